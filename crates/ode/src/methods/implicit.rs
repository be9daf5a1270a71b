//! Backward Euler, the trapezoid rule and BDF2. Each step solves Y = known + γh·f(t + h, Y) by Newton's method.

use super::newton::{Equations, Newton};
use super::scheme::{Scheme, SchemeError};
use super::step::{NewtonFailed, Step, Stepper};
use crate::rhs::Rhs;
use crate::{Method, System};

#[derive(Clone, Copy, PartialEq)]
pub enum Rule {
    BackwardEuler,
    Trapezoid,
    Bdf2,
}

impl Rule {
    pub fn scheme(self) -> Result<Scheme, SchemeError> {
        match self {
            Rule::BackwardEuler => Scheme::multistep(&[-1.0, 1.0], &[0.0, 1.0]),
            Rule::Trapezoid => Scheme::multistep(&[-1.0, 1.0], &[0.5, 0.5]),
            Rule::Bdf2 => Scheme::multistep(&[1.0, -4.0, 3.0], &[0.0, 0.0, 2.0]),
        }
    }
}

pub struct Implicit {
    method: Method,
    rule: Rule,
    /// The rule of the step in hand, since the trapezoid rule starts BDF2.
    applied: Rule,
    /// The state one regular step ago, if `has_previous`.
    previous: Vec<f64>,
    has_previous: bool,
    newton: Newton,
}

impl Implicit {
    pub fn new(method: Method, rule: Rule, system: &dyn System, n: usize) -> Self {
        Implicit {
            method,
            rule,
            applied: rule,
            previous: vec![0.0; n],
            has_previous: false,
            newton: Newton::new(system, 1, n),
        }
    }

    /// Sets the known part of the step's equation, and returns γ.
    fn set_up(&mut self, step: &mut Step) -> f64 {
        let is_starting = self.rule == Rule::Bdf2 && !(self.has_previous && step.regular);
        (step.method, self.applied) =
            if is_starting { (Method::TRAPEZOID, Rule::Trapezoid) } else { (self.method, self.rule) };
        for (i, known) in self.newton.known.iter_mut().enumerate() {
            *known = match self.applied {
                Rule::BackwardEuler => step.y[i],
                Rule::Trapezoid => step.y[i] + 0.5 * step.h * step.slope[i],
                Rule::Bdf2 => step.y[i] + (step.y[i] - self.previous[i]) / 3.0,
            };
        }
        match self.applied {
            Rule::BackwardEuler => 1.0,
            Rule::Trapezoid => 0.5,
            Rule::Bdf2 => 2.0 / 3.0,
        }
    }
}

impl Stepper for Implicit {
    fn attempt(&mut self, rhs: &mut Rhs, step: &mut Step) -> Result<(), NewtonFailed> {
        let weights = &[self.set_up(step)];
        let equations = Equations { t: step.t, h: step.h, y: &step.y, times: &[step.end], weights };
        let solved = self.newton.solve(rhs, &equations, &mut step.result, &mut step.end_slope);
        step.has_end_slope = true;
        let uses_start = self.applied == Rule::Trapezoid;
        step.stage_from_start(0);
        step.stage_from_end(rhs, usize::from(uses_start));
        step.stages = 1 + usize::from(uses_start);
        solved
    }

    fn interpolate(&mut self, _: &mut Rhs, step: &mut Step) {
        match self.applied {
            Rule::BackwardEuler => {}
            Rule::Trapezoid => {
                // The rule's own parabola swings far out along a stiff mode. Passing its bend through
                // (I − γhJ)⁻¹ damps that and leaves the order as it is.
                step.bend_to_start();
                self.newton.damp(&mut step.bends[..step.y.len()]);
            }
            Rule::Bdf2 => {
                for (i, bend) in step.bends.iter_mut().enumerate() {
                    *bend = 0.5 * ((step.y[i] - self.previous[i]) - (step.result[i] - step.y[i]));
                }
            }
        }
    }

    fn accept(&mut self, step: &Step) {
        self.previous.copy_from_slice(&step.y);
        self.has_previous = step.regular;
    }

    fn restart(&mut self) {
        self.has_previous = false;
    }
}
