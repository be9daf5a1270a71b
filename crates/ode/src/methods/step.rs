//! The step being attempted, and what every method must be able to do to it.

use crate::cruise::Memory;
use crate::path::Piece;
use crate::rhs::{Context, Rhs};
use crate::{Attempt, Method};

/// The most slopes that any method samples in a step, its interpolant included.
pub const MAX_SLOTS: usize = 32;

/// An implicit step's equation could not be solved.
pub struct NewtonFailed;

/// A method's working state.
pub trait Stepper {
    /// Fills in the step's method, result, stages and error estimate, given its start and slope.
    /// It may be called again for the same start, so it must not move on.
    fn attempt(&mut self, rhs: &mut Rhs, step: &mut Step) -> Result<(), NewtonFailed>;

    /// Fills in the bends of the step just attempted.
    fn interpolate(&mut self, rhs: &mut Rhs, step: &mut Step);

    /// Stands in for [`interpolate`](Stepper::interpolate) where the inside of the step will not be read.
    fn join_ends(&mut self, rhs: &mut Rhs, step: &mut Step) {
        self.interpolate(rhs, step);
    }

    /// The method, if a cruise can take its steps.
    fn in_cruise(&self, _adapts: bool) -> Option<Method> {
        None
    }

    /// What it keeps from step to step, for an adaptive cruise. `None` if it is not ready for one.
    fn carry(&mut self, _memory: &mut Memory, _context: &mut Context) -> Option<()> {
        Some(())
    }

    /// The step was kept.
    fn accept(&mut self, _step: &Step) {}

    /// The past is no guide to what comes next.
    fn restart(&mut self) {}

    /// The size of the largest eigenvalue of ∂f/∂y, if the step just attempted gives it for nothing.
    fn fastest_rate(&mut self, _rhs: &Rhs, _step: &Step) -> Option<f64> {
        None
    }
}

/// The buffers of one step, made once.
pub struct Step {
    pub method: Method,
    pub t: f64,
    pub h: f64,
    /// `t + h`, but exactly on the mesh point or stop that the step aims for.
    pub end: f64,
    /// Whether the step runs from one point of a fixed mesh to the next.
    pub regular: bool,
    pub y: Vec<f64>,
    pub slope: Vec<f64>,
    pub result: Vec<f64>,
    pub end_slope: Vec<f64>,
    pub has_end_slope: bool,
    pub error: Vec<f64>,
    /// In tolerances. If it is set and the run is observed, so is `error`.
    pub error_norm: Option<f64>,
    pub bends: Vec<f64>,
    /// Whether the step has been left without an interpolant, so that `bends` mean nothing.
    pub is_straight: bool,
    /// How many stages an observer is shown.
    pub stages: usize,
    pub stage_times: [f64; MAX_SLOTS],
    pub stage_states: Vec<f64>,
    pub stage_slopes: Vec<f64>,
}

/// The weighted sum of entry `i` of vectors of length `n` that lie one after another.
#[inline]
pub fn weigh(weights: &[f64], vectors: &[f64], n: usize, i: usize) -> f64 {
    let mut sum = 0.0;
    for (j, weight) in weights.iter().enumerate() {
        sum += weight * vectors[j * n + i];
    }
    sum
}

/// `out = y + h·Σ weight·slope`.
#[inline]
fn combine(rhs: &Rhs, y: &[f64], h: f64, weights: &[f64], slopes: &[f64], out: &mut [f64]) {
    let n = y.len();
    for (i, (out, y)) in out.iter_mut().zip(y).enumerate() {
        *out = y + h * weigh(weights, slopes, n, i);
    }
    rhs.round(out);
}

impl Step {
    pub fn new(method: Method, t: f64, y: &[f64]) -> Self {
        let vectors = |count: usize| vec![0.0; count * y.len()];
        Step {
            method,
            t,
            h: 0.0,
            end: t,
            regular: false,
            y: y.to_vec(),
            slope: vectors(1),
            result: y.to_vec(),
            end_slope: vectors(1),
            has_end_slope: false,
            error: vectors(1),
            error_norm: None,
            bends: vectors(method.bends()),
            is_straight: false,
            stages: 0,
            stage_times: [t; MAX_SLOTS],
            stage_states: vectors(method.slots()),
            stage_slopes: vectors(method.slots()),
        }
    }

    /// Where vector `index` lies among the stages or bends.
    #[inline]
    pub fn slot(&self, index: usize) -> std::ops::Range<usize> {
        index * self.y.len()..(index + 1) * self.y.len()
    }

    /// The time at a fraction of the step.
    #[inline]
    pub fn time(&self, fraction: f64) -> f64 {
        if fraction == 1.0 { self.end } else { self.t + fraction * self.h }
    }

    /// Makes the start of the step stage `index`.
    #[inline]
    pub fn stage_from_start(&mut self, index: usize) {
        let slot = self.slot(index);
        self.stage_times[index] = self.t;
        self.stage_states[slot.clone()].copy_from_slice(&self.y);
        self.stage_slopes[slot].copy_from_slice(&self.slope);
    }

    /// Makes the end of the step stage `index`, evaluating the slope there.
    pub fn stage_from_end(&mut self, rhs: &mut Rhs, index: usize) {
        self.find_end_slope(rhs);
        let slot = self.slot(index);
        self.stage_times[index] = self.end;
        self.stage_states[slot.clone()].copy_from_slice(&self.result);
        self.stage_slopes[slot].copy_from_slice(&self.end_slope);
    }

    /// Takes the stage that follows those weighed by `weights`.
    #[inline]
    pub fn take_stage(&mut self, rhs: &mut Rhs, fraction: f64, weights: &[f64]) {
        let (t, slot) = (self.time(fraction), self.slot(weights.len()));
        self.stage_times[weights.len()] = t;
        let state = &mut self.stage_states[slot.clone()];
        combine(rhs, &self.y, self.h, weights, &self.stage_slopes, state);
        rhs.slope(t, state, &mut self.stage_slopes[slot]);
    }

    /// Sets the result from the stages' slopes.
    #[inline]
    pub fn advance_by(&mut self, rhs: &Rhs, weights: &[f64]) {
        combine(rhs, &self.y, self.h, weights, &self.stage_slopes, &mut self.result);
    }

    #[inline]
    pub fn find_end_slope(&mut self, rhs: &mut Rhs) {
        if !self.has_end_slope {
            rhs.slope(self.end, &self.result, &mut self.end_slope);
            self.has_end_slope = true;
        }
    }

    /// Sets the first bend so that the curve leaves with the slope at the start.
    pub fn bend_to_start(&mut self) {
        for i in 0..self.y.len() {
            self.bends[i] = self.h * self.slope[i] - (self.result[i] - self.y[i]);
        }
    }

    /// Sets the first two bends to those of Hermite's cubic, which also arrives with `end_slope`.
    pub fn bend_to_both_ends(&mut self) {
        self.bend_to_start();
        let n = self.y.len();
        for i in 0..n {
            self.bends[n + i] = (self.result[i] - self.y[i]) - self.h * self.end_slope[i] - self.bends[i];
        }
    }

    #[inline]
    pub fn piece(&self) -> Piece<'_> {
        let bends = if self.is_straight { &[] } else { &self.bends[..] };
        Piece { t0: self.t, t1: self.end, y0: &self.y, y1: &self.result, bends }
    }

    pub fn as_attempt(&self, accepted: bool) -> Attempt<'_> {
        Attempt {
            method: self.method,
            t: self.t,
            h: self.h,
            y: &self.y,
            result: &self.result,
            accepted,
            error: self.error_norm.map(|_| &self.error[..]),
            error_norm: self.error_norm,
            stage_times: &self.stage_times[..self.stages],
            stage_states: &self.stage_states,
            stage_slopes: &self.stage_slopes,
        }
    }
}
