//! A second opinion on a fixed-step run that has broken down.
//!
//! Its own numbers cannot say whether the equation or the method is to blame, so the stretch since the last
//! reset is solved again with error control.

use crate::path::Path;
use crate::rhs::Rhs;
use crate::{Delay, Integrator, Options, Outcome, Point, Sparsity, System};

/// The system in its present mode, without its guards, and with the run so far for a history.
struct Stretch<'a> {
    system: &'a mut dyn System,
    path: &'a Path,
}

impl System for Stretch<'_> {
    fn slope(&mut self, at: &Point, out: &mut [f64]) {
        self.system.slope(at, out);
    }
    fn jacobian(&mut self, at: &Point, out: &mut [f64]) -> bool {
        self.system.jacobian(at, out)
    }
    fn sparsity(&self) -> Option<&Sparsity> {
        self.system.sparsity()
    }
    fn sparse_jacobian(&mut self, at: &Point, out: &mut [f64]) -> bool {
        self.system.sparse_jacobian(at, out)
    }
    fn rounding(&mut self, at: &Point, doubts: &[f64], out: &mut [f64]) -> bool {
        self.system.rounding(at, doubts, out)
    }
    fn delays(&self) -> &[Delay] {
        self.system.delays()
    }
    fn history(&mut self, unknown: usize, t: f64) -> Option<f64> {
        Some(match self.path.rows_until(t).checked_sub(1) {
            Some(row) => self.path.piece(row).value_at(unknown, t),
            None => self.system.history(unknown, t).unwrap_or(self.path.state(0)[unknown]),
        })
    }
}

pub struct Referee {
    run: Box<Integrator>,
}

impl Referee {
    /// Starts from a row and aims for `until`.
    pub fn new(rhs: &mut Rhs, row: usize, until: f64, max_memory: usize) -> Option<Self> {
        let path = &rhs.context.path;
        let max_steps = (1_000_000 / path.state(0).len() as u64).clamp(500, 50_000);
        let options = Options { max_steps, max_memory, scaling: rhs.context.scaling, ..Options::default() };
        let mut stretch = Stretch { system: rhs.system, path };
        let run = Integrator::new(&mut stretch, (path.time(row), until), path.state(row), &options).ok()?;
        Some(Referee { run: Box::new(run) })
    }

    pub fn path(&self) -> &Path {
        self.run.path()
    }

    /// Attempts one more step, and gives the outcome once there is one.
    pub fn advance(&mut self, rhs: &mut Rhs) -> Option<&Outcome> {
        self.run.advance(&mut Stretch { system: rhs.system, path: &rhs.context.path }, 1);
        self.run.outcome()
    }
}
