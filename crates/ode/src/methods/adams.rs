//! The fourth-order Adams–Bashforth method, alone or with the Adams–Moulton corrector (PECE).

use super::explicit::Explicit;
use super::step::{NewtonFailed, Step, Stepper};
use super::tableau::RK4;
use crate::Method;
use crate::rhs::Rhs;

/// The weights of the slopes at the last four mesh points, oldest first.
pub const PREDICTOR: [f64; 4] = [-9.0 / 24.0, 37.0 / 24.0, -59.0 / 24.0, 55.0 / 24.0];
/// The same, and then the weight of the slope at the predicted point.
pub const CORRECTOR: [f64; 5] = [0.0, 1.0 / 24.0, -5.0 / 24.0, 19.0 / 24.0, 9.0 / 24.0];
/// Milne's estimate: the corrector's error is about this times corrector less predictor.
const MILNE: f64 = 19.0 / 270.0;
/// The mesh points needed before the present one.
const MEMORY: usize = 3;

pub struct Adams {
    method: Method,
    corrects: bool,
    starter: Explicit,
    known: usize,
    times: [f64; MEMORY],
    states: Vec<f64>,
    slopes: Vec<f64>,
}

impl Adams {
    pub fn new(method: Method, corrects: bool, n: usize) -> Self {
        let (states, slopes) = (vec![0.0; MEMORY * n], vec![0.0; MEMORY * n]);
        let starter = Explicit::new(Method::RK4, &RK4, n);
        Adams { method, corrects, starter, known: 0, times: [0.0; MEMORY], states, slopes }
    }
}

impl Stepper for Adams {
    fn attempt(&mut self, rhs: &mut Rhs, step: &mut Step) -> Result<(), NewtonFailed> {
        if self.known < MEMORY || !step.regular {
            return self.starter.attempt(rhs, step);
        }
        step.method = self.method;
        step.stage_times[..MEMORY].copy_from_slice(&self.times);
        step.stage_states[..self.states.len()].copy_from_slice(&self.states);
        step.stage_slopes[..self.slopes.len()].copy_from_slice(&self.slopes);
        step.stage_from_start(MEMORY);
        if !self.corrects {
            step.stages = PREDICTOR.len();
            step.advance_by(rhs, &PREDICTOR);
            return Ok(());
        }
        step.stages = CORRECTOR.len();
        step.take_stage(rhs, 1.0, &PREDICTOR);
        step.advance_by(rhs, &CORRECTOR);
        let predicted = &step.stage_states[step.slot(PREDICTOR.len())];
        for ((error, corrected), predicted) in step.error.iter_mut().zip(&step.result).zip(predicted) {
            *error = MILNE * (corrected - predicted);
        }
        step.error_norm = Some(rhs.tolerance().norm(&step.y, &step.result, |i| step.error[i]));
        Ok(())
    }

    fn interpolate(&mut self, rhs: &mut Rhs, step: &mut Step) {
        step.find_end_slope(rhs);
        step.bend_to_both_ends();
    }

    fn accept(&mut self, step: &Step) {
        self.known = if step.regular { MEMORY.min(self.known + 1) } else { 0 };
        let n = step.y.len();
        for (past, newest) in [(&mut self.states, &step.y), (&mut self.slopes, &step.slope)] {
            past.copy_within(n.., 0);
            past[(MEMORY - 1) * n..].copy_from_slice(newest);
        }
        self.times = [self.times[1], self.times[2], step.t];
    }

    fn restart(&mut self) {
        self.known = 0;
    }
}
