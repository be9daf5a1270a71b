//! The step of any explicit Runge–Kutta method.

use super::step::{NewtonFailed, Step, Stepper, weigh};
use super::tableau::{Interpolant, Tableau};
use crate::Method;
use crate::rhs::Rhs;

pub struct Explicit {
    method: Method,
    tableau: &'static Tableau,
    ends_at_result: bool,
    /// A stage at the end time whose state is not the result.
    twin: Option<usize>,
}

impl Explicit {
    pub fn new(method: Method, tableau: &'static Tableau) -> Self {
        let twin = tableau.c.iter().position(|&c| c == 1.0);
        Explicit { method, tableau, ends_at_result: tableau.ends_at_result(), twin }
    }

    fn estimate_error(&self, rhs: &Rhs, step: &mut Step) {
        let n = step.y.len();
        let mut estimate = |weights: &[f64]| {
            for (i, error) in step.error.iter_mut().enumerate() {
                *error = step.h * weigh(weights, &step.stage_slopes, n, i);
            }
            rhs.tolerance().norm(&step.y, &step.result, |i| step.error[i])
        };
        let coarse = (!self.tableau.coarse_error.is_empty()).then(|| estimate(self.tableau.coarse_error));
        let mut norm = estimate(self.tableau.error);
        if let Some(coarse) = coarse.filter(|_| norm > 0.0) {
            // Estimates of orders 5 and 3 together behave as one of order 7.
            let share = norm / libm::hypot(norm, 0.1 * coarse);
            step.error.iter_mut().for_each(|error| *error *= share);
            norm *= share;
        }
        step.error_norm = Some(norm);
    }
}

impl Stepper for Explicit {
    fn attempt(&mut self, rhs: &mut Rhs, step: &mut Step) -> Result<(), NewtonFailed> {
        let Tableau { a, b, c, error, .. } = self.tableau;
        step.method = self.method;
        step.stages = c.len();
        step.stage_from_start(0);
        let before_result = c.len() - usize::from(self.ends_at_result);
        for i in 1..before_result {
            step.take_stage(rhs, c[i], a[i]);
        }
        step.advance_by(rhs, &b[..before_result]);
        if self.ends_at_result {
            step.stage_from_end(rhs, before_result);
        }
        if !error.is_empty() {
            self.estimate_error(rhs, step);
        }
        Ok(())
    }

    fn interpolate(&mut self, rhs: &mut Rhs, step: &mut Step) {
        match self.tableau.interpolant {
            Interpolant::Line => {}
            Interpolant::Parabola => step.bend_to_start(),
            Interpolant::LastStage => {
                let last = step.slot(step.stages - 1);
                step.end_slope.copy_from_slice(&step.stage_slopes[last]);
                step.bend_to_both_ends();
            }
            Interpolant::Hermite { a, c, bends } => {
                if !self.ends_at_result {
                    step.stage_from_end(rhs, step.stages);
                }
                for (weights, &fraction) in a.iter().zip(c) {
                    step.take_stage(rhs, fraction, weights);
                }
                step.bend_to_both_ends();
                let n = step.y.len();
                for (k, weights) in bends.iter().enumerate() {
                    for i in 0..n {
                        step.bends[(k + 2) * n + i] = step.h * weigh(weights, &step.stage_slopes, n, i);
                    }
                }
            }
        }
    }

    /// Two slopes at one time differ by about ∂f/∂y times the difference of their states, and the fastest
    /// mode dominates that difference (Hairer and Wanner II, IV.2).
    fn fastest_rate(&mut self, rhs: &Rhs, step: &Step) -> Option<f64> {
        let twin = step.slot(self.twin.filter(|_| step.has_end_slope)?).start;
        let size = |ours: &[f64], theirs: &[f64]| {
            rhs.tolerance().norm(&step.y, &step.result, |i| ours[i] - theirs[twin + i])
        };
        Some(size(&step.end_slope, &step.stage_slopes) / size(&step.result, &step.stage_states))
            .filter(|rate| rate.is_finite())
    }
}
