//! The steps that a search may take. Once they are spent, or the meter calls it off, every run fails at once.

use crate::{Halt, Studied, Study};
use ode::{Integrator, Options, Solution, System};
use std::cell::{Cell, RefCell};

/// Work is counted in steps times unknowns, plus this much for the step itself.
const STEP_OVERHEAD: u64 = 8;
const WORK_BETWEEN_TICKS: u64 = 2000;

pub struct Effort<'a> {
    proceed: &'a dyn Fn(f64) -> bool,
    budget: u64,
    spent: Cell<u64>,
    progress: Cell<f64>,
}

impl Effort<'_> {
    pub fn within<T>(study: &mut Study, budget: u64, search: impl FnOnce(&Effort) -> T) -> Studied<T> {
        let (study, is_off) = (RefCell::new(study), Cell::new(false));
        let proceed = |progress| {
            is_off.set(is_off.get() || study.borrow_mut().tick(progress).is_err());
            !is_off.get()
        };
        let found = search(&Effort { proceed: &proceed, budget, spent: 0.into(), progress: 0.0.into() });
        if is_off.get() { Err(Halt::Interrupted) } else { Ok(found) }
    }

    pub fn is_spent(&self) -> bool {
        self.spent.get() >= self.budget
    }

    /// Notes the share of the search that is done.
    pub fn reach(&self, progress: f64) {
        self.progress.set(progress);
    }

    /// A run from time 0, whatever its outcome.
    pub fn run(
        &self,
        system: &mut dyn System,
        end: f64,
        start: &[f64],
        options: &Options,
    ) -> Option<Solution> {
        if self.is_spent() {
            return None;
        }
        let mut run = Integrator::new(system, (0.0, end), start, options).ok()?;
        let (cost, mut counted) = (start.len() as u64 + STEP_OVERHEAD, 0);
        loop {
            let progress = self.progress.get().max(self.spent.get() as f64 / self.budget as f64);
            if self.is_spent() || !(self.proceed)(progress) {
                self.spent.set(self.budget);
                return None;
            }
            let is_done = run.advance(system, WORK_BETWEEN_TICKS.div_ceil(cost));
            let attempts = run.stats().steps + run.stats().rejected;
            self.spent.set(self.spent.get() + cost * (attempts - counted + 1));
            counted = attempts;
            if is_done {
                return Some(run.finish());
            }
        }
    }
}
