//! One attempted step, as it concerns one unknown.

use lang::Model;
use numeric::Point;
use ode::Method;

/// Points are a time and the unknown's value.
pub struct Attempt {
    /// The method that took it, which may be standing in for the run's.
    pub method: Method,
    /// How many steps were accepted before it.
    pub index: usize,
    pub h: f64,
    pub from: Point,
    pub to: Point,
    pub accepted: bool,
    /// Every unknown at the start.
    pub state: Vec<f64>,
    /// The mesh point before the start.
    pub previous: Point,
    pub stages: Vec<Stage>,
    pub iterates: Vec<NewtonIterate>,
    /// The method's own estimate of its error.
    pub estimate: Option<f64>,
    /// The estimates of all unknowns over the error allowed. NaN if the attempt failed before it had one.
    pub error_ratio: f64,
}

#[derive(Clone, Copy)]
pub struct Stage {
    pub at: Point,
    pub slope: f64,
}

/// A guess at the result. The sizes are the largest over all unknowns.
#[derive(Clone, Copy)]
pub struct NewtonIterate {
    pub value: f64,
    pub residual: f64,
    pub correction: f64,
}

impl Attempt {
    /// The built-in method whose stages it has, if it is a typed copy of one that needs no past. Otherwise its own.
    pub fn kind(&self) -> Method {
        self.method.built_in_twin().filter(|twin| twin.steps() == 1).unwrap_or(self.method)
    }

    /// An Adams step has the four latest mesh points for stages, and then this one if it corrects.
    pub fn prediction(&self) -> Option<Stage> {
        self.stages.last().copied().filter(|_| self.method == Method::ABM4)
    }

    /// The cubic through the slopes of four stages from `first` on, at `t`, in Lagrange's form.
    pub fn cubic(&self, first: usize, t: f64) -> f64 {
        let nodes = &self.stages[first..first + 4];
        let time = |i: usize| nodes[i].at[0];
        let basis =
            |j: usize| (0..4).filter(move |&i| i != j).map(move |i| (t - time(i)) / (time(j) - time(i)));
        (0..4).map(|j| nodes[j].slope * basis(j).product::<f64>()).sum()
    }
}

/// Of every unknown, for taking a step again.
pub(super) fn slope(model: &Model, t: f64, y: &[f64]) -> Vec<f64> {
    let mut slope = vec![0.0; y.len()];
    model.slope(t, y, &mut slope);
    slope
}
