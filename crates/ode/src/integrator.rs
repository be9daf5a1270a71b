//! The resumable loop. Only its signatures are here so far.
#![allow(unused_variables)]

use crate::{Observer, Options, SetupError, Solution, Stats, System};

/// A run in progress. It does not own its system: pass the same one to every call.
pub struct Integrator {}

impl Integrator {
    /// Sets up a run from `span.0`, where the state is `y0`, to `span.1`, which may be earlier or equal.
    pub fn new(
        system: &mut dyn System,
        span: (f64, f64),
        y0: &[f64],
        options: &Options,
    ) -> Result<Self, SetupError> {
        unimplemented!()
    }
    /// Attempts at most `budget` steps, and returns whether the run has ended.
    pub fn advance(&mut self, system: &mut dyn System, budget: u64) -> bool {
        unimplemented!()
    }
    /// The same as [`advance`](Self::advance), showing the work to an observer.
    pub fn advance_observed(
        &mut self,
        system: &mut dyn System,
        budget: u64,
        observer: &mut dyn Observer,
    ) -> bool {
        unimplemented!()
    }
    /// The time reached.
    pub fn time(&self) -> f64 {
        unimplemented!()
    }
    /// The share of the span covered, from 0 to 1.
    pub fn progress(&self) -> f64 {
        unimplemented!()
    }
    /// The work done so far.
    pub fn stats(&self) -> Stats {
        unimplemented!()
    }
    /// What has been computed. A run that has not ended is reported as out of steps.
    pub fn finish(self) -> Solution {
        unimplemented!()
    }
}
