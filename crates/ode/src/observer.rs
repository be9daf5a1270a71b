//! A window on the work inside each step.

use crate::Method;

/// Sees the work of a run as it is done. Observing never changes the result.
#[allow(unused_variables)]
pub trait Observer {
    /// A step was attempted, and accepted or rejected.
    fn attempt(&mut self, attempt: &Attempt) {}
    /// Newton's iteration took a step. These come before the attempt that they belong to.
    fn newton(&mut self, iterate: &NewtonIterate) {}
    /// The Illinois method tried a point. These come after the attempt that they belong to.
    fn crossing(&mut self, iterate: &CrossingIterate) {}
}

/// Observes nothing.
impl Observer for () {}

/// One attempted step, whole: an event may afterwards cut it short.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Attempt<'a> {
    /// The method that took this step: for `auto`, or while a multistep method starts, the one standing in.
    pub method: Method,
    /// The time at the start.
    pub t: f64,
    /// The step, negative in a backward run.
    pub h: f64,
    /// The state at the start.
    pub y: &'a [f64],
    /// The state at `t + h`.
    pub result: &'a [f64],
    /// Whether the run kept it.
    pub accepted: bool,
    /// The estimated local error of each unknown, if the method makes an estimate.
    pub error: Option<&'a [f64]>,
    /// The size of that estimate, where 1 is the tolerance.
    pub error_norm: Option<f64>,
    pub(crate) stage_times: &'a [f64],
    pub(crate) stage_states: &'a [f64],
    pub(crate) stage_slopes: &'a [f64],
}

impl<'a> Attempt<'a> {
    /// The slopes that the step combined. For the Adams methods and those of the caller's own these are the mesh
    /// points, oldest first, and then any stages, such as the predictor of `abm4`.
    pub fn stages(&self) -> impl Iterator<Item = Stage<'a>> + use<'a> {
        let n = self.y.len();
        let points = self.stage_states.chunks(n).zip(self.stage_slopes.chunks(n));
        self.stage_times.iter().zip(points).map(|(&t, (y, slope))| Stage { t, y, slope })
    }
}

/// A point at which a step sampled the slope.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Stage<'a> {
    /// The time.
    pub t: f64,
    /// The state.
    pub y: &'a [f64],
    /// The slope there.
    pub slope: &'a [f64],
}

/// One iterate of Newton's method in an implicit step.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct NewtonIterate<'a> {
    /// The time at the start of the step.
    pub t: f64,
    /// The step.
    pub h: f64,
    /// 0 for the first guess.
    pub iteration: u32,
    /// The present guess for the state at `t + h`.
    pub y: &'a [f64],
    /// The largest entry of the residual of the step's equation at this guess.
    pub residual: f64,
    /// The largest entry of the correction computed from it.
    pub correction: f64,
}

/// One iterate of the Illinois method, locating a guard's zero.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CrossingIterate {
    /// The guard.
    pub guard: usize,
    /// Time and value at the end of the bracket before the crossing. The value may have been halved.
    pub before: (f64, f64),
    /// The same at the end after the crossing.
    pub after: (f64, f64),
    /// The new time, and the guard's value there.
    pub trial: (f64, f64),
}
