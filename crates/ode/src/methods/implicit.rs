//! Backward Euler, the trapezoid rule and BDF2. Each step solves Y = known + γh·f(t + h, Y) by Newton's method.

use super::step::{NewtonFailed, Step, Stepper};
use crate::rhs::Rhs;
use crate::{Method, NewtonIterate, Scaling};
use numeric::linear::{Band, Lu, largest};

const MAX_ITERATIONS: u32 = 60;
/// A correction this small, relative to the unknown that it corrects, ends the iteration.
const CONVERGED: f64 = 1e-12;
/// So does one this small, relative to the whole state, if rounding keeps it from shrinking further.
const STAGNANT: f64 = 1e-9;

#[derive(Clone, Copy, PartialEq)]
pub enum Rule {
    BackwardEuler,
    Trapezoid,
    Bdf2,
}

pub struct Implicit {
    rule: Rule,
    /// The state one regular step ago, if `has_previous`.
    previous: Vec<f64>,
    has_previous: bool,
    known: Vec<f64>,
    residual: Vec<f64>,
    correction: Vec<f64>,
    jacobian: Vec<f64>,
    /// I/γh − J, and the Jacobian and γh that it was made from.
    band: Band,
    lu: Lu<f64>,
    factored: (Vec<f64>, f64),
}

impl Implicit {
    pub fn new(rule: Rule, n: usize) -> Self {
        Implicit {
            rule,
            previous: vec![0.0; n],
            has_previous: false,
            known: vec![0.0; n],
            residual: vec![0.0; n],
            correction: vec![0.0; n],
            jacobian: vec![0.0; n * n],
            band: Band::new(n),
            lu: Lu::new(n),
            factored: (vec![0.0; n * n], f64::NAN),
        }
    }

    /// Sets the known part of the step's equation, and returns γ.
    fn set_up(&mut self, step: &mut Step) -> f64 {
        let (method, gamma) = match self.rule {
            Rule::BackwardEuler => (Method::BACKWARD_EULER, 1.0),
            Rule::Bdf2 if self.has_previous && step.regular => (Method::BDF2, 2.0 / 3.0),
            _ => (Method::TRAPEZOID, 0.5),
        };
        step.method = method;
        for (i, known) in self.known.iter_mut().enumerate() {
            *known = match method {
                Method::BDF2 => step.y[i] + (step.y[i] - self.previous[i]) / 3.0,
                Method::TRAPEZOID => step.y[i] + 0.5 * step.h * step.slope[i],
                _ => step.y[i],
            };
        }
        gamma
    }

    fn newton(&mut self, rhs: &mut Rhs, step: &mut Step, weight: f64) -> Result<(), NewtonFailed> {
        let n = step.y.len();
        step.result.copy_from_slice(&step.y);
        self.correction.fill(0.0);
        let mut last = f64::INFINITY;
        for iteration in 0..MAX_ITERATIONS {
            rhs.slope(step.end, &step.result, &mut step.end_slope);
            for i in 0..n {
                self.residual[i] = self.known[i] + weight * step.end_slope[i] - step.result[i];
            }
            let residual = largest(&self.residual);
            if !residual.is_finite() {
                if iteration == 0 {
                    break;
                }
                // The last correction left the domain of f: take half of it back.
                for (y, correction) in step.result.iter_mut().zip(&mut self.correction) {
                    *correction *= 0.5;
                    *y -= *correction;
                }
                continue;
            }
            let is_slight = |i: usize| self.residual[i].abs() <= 1e-6 * rhs.context.tolerance.play(i);
            if iteration > MAX_ITERATIONS / 2 && (0..n).all(is_slight) {
                // The root is on the edge of the domain, where the iteration only creeps.
                return Ok(());
            }
            rhs.counted_jacobian(step.end, &step.result, &mut self.jacobian);
            if self.factored.1 != weight || self.factored.0 != self.jacobian {
                self.band.fit(&self.jacobian);
                self.lu.factor(1.0 / weight, &self.jacobian, &self.band);
                self.factored.0.copy_from_slice(&self.jacobian);
                self.factored.1 = weight;
            }
            for (correction, residual) in self.correction.iter_mut().zip(&self.residual) {
                *correction = residual / weight;
            }
            self.lu.solve(&mut self.correction, &self.band);
            let correction = largest(&self.correction);
            let iterate =
                NewtonIterate { t: step.t, h: step.h, iteration, y: &step.result, residual, correction };
            rhs.show(|observer| observer.newton(&iterate));
            if !correction.is_finite() {
                break;
            } else if correction < f64::MIN_POSITIVE {
                return Ok(());
            }
            let small =
                |i: usize| self.correction[i].abs() <= CONVERGED * step.result[i].abs() + f64::MIN_POSITIVE;
            let size = largest(&step.result).max(largest(&step.y));
            // The rounding of a large unknown must not hide that a small one is still far off.
            let settled = |i: usize| {
                let own = STAGNANT * step.result[i].abs() + rhs.context.tolerance.play(i);
                rhs.context.scaling == Scaling::Absolute || self.correction[i].abs() <= own
            };
            let stagnant = (0.9 * last..=STAGNANT * size).contains(&correction);
            let converged = (0..n).all(small) || stagnant && (0..n).all(settled);
            (0..n).for_each(|i| step.result[i] += self.correction[i]);
            if converged {
                return Ok(());
            }
            last = correction;
        }
        Err(NewtonFailed)
    }
}

impl Stepper for Implicit {
    fn attempt(&mut self, rhs: &mut Rhs, step: &mut Step) -> Result<(), NewtonFailed> {
        let weight = self.set_up(step) * step.h;
        let solved = self.newton(rhs, step, weight);
        step.has_end_slope = true;
        let uses_start = step.method == Method::TRAPEZOID;
        step.stage_from_start(0);
        step.stage_from_end(rhs, usize::from(uses_start));
        step.stages = 1 + usize::from(uses_start);
        solved
    }

    fn interpolate(&mut self, _: &mut Rhs, step: &mut Step) {
        if step.method == Method::BDF2 {
            for (i, bend) in step.bends.iter_mut().enumerate() {
                *bend = 0.5 * ((step.y[i] - self.previous[i]) - (step.result[i] - step.y[i]));
            }
        } else if step.method == Method::TRAPEZOID {
            // The rule's own parabola swings far out along a stiff mode. Passing its bend through
            // (I − γhJ)⁻¹ damps that and leaves the order as it is.
            step.bend_to_start();
            step.bends.iter_mut().for_each(|bend| *bend /= self.factored.1);
            self.lu.solve(&mut step.bends[..self.correction.len()], &self.band);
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
