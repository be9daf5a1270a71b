//! What a run has computed.

use crate::{Outcome, Warning};

/// Counts of the work done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Evaluations of the right side made by the method. The few made to check on the run are not counted.
    pub evaluations: u64,
    /// Accepted steps.
    pub steps: u64,
    /// Rejected steps.
    pub rejected: u64,
    /// Jacobians formed by an implicit method.
    pub jacobians: u64,
}

impl std::ops::AddAssign for Stats {
    fn add_assign(&mut self, other: Stats) {
        self.evaluations += other.evaluations;
        self.steps += other.steps;
        self.rejected += other.rejected;
        self.jacobians += other.jacobians;
    }
}

/// One firing of a guard.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// When it fired.
    pub t: f64,
    /// Which guard fired.
    pub guard: usize,
    /// The row that holds the state before it.
    pub before: usize,
    /// The row that holds the state after it: the next one if the guard [resets](crate::Guard::resets),
    /// and otherwise the same.
    pub after: usize,
}

/// A finished run: rows in the order computed, starting with the initial state, and a curve through them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// How the run ended.
    pub outcome: Outcome,
    /// Reasons to doubt it.
    pub warnings: Vec<Warning>,
    /// The work done.
    pub stats: Stats,
    /// Every firing of a guard, in order.
    pub events: Vec<Event>,
    pub(crate) path: crate::path::Path,
    pub(crate) noise: Vec<f64>,
}

impl Solution {
    /// A solution of one row.
    pub fn point(t: f64, y: &[f64]) -> Self {
        let (outcome, path) =
            (Outcome { t, ending: crate::Ending::Finished }, crate::path::Path::new(t, y, 0, 1.0));
        Self {
            outcome,
            warnings: Vec::new(),
            stats: Stats::default(),
            events: Vec::new(),
            path,
            noise: Vec::new(),
        }
    }

    /// Carries on with a run that starts at the last row, and takes its ending.
    pub fn extend(&mut self, next: Solution) {
        let offset = self.path.extend(&next.path);
        let moved =
            |event: Event| Event { before: event.before + offset, after: event.after + offset, ..event };
        self.events.extend(next.events.into_iter().map(moved));
        self.warnings.extend(next.warnings);
        self.stats += next.stats;
        self.outcome = next.outcome;
    }

    /// The most error that rounding in its slope may have put into one step of an unknown, in the steps where that
    /// came near its tolerance. It is 0 with [`Scaling::Absolute`](crate::Scaling::Absolute).
    pub fn noise(&self, unknown: usize) -> f64 {
        self.noise.get(unknown).copied().unwrap_or(0.0)
    }

    /// The number of rows: at least 1.
    #[allow(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.path.len()
    }

    /// The time of a row. Panics if there is no such row.
    pub fn time(&self, row: usize) -> f64 {
        self.path.time(row)
    }

    /// The state in a row, always finite. Panics if there is no such row.
    pub fn state(&self, row: usize) -> &[f64] {
        self.path.state(row)
    }

    /// The state in the last row.
    pub fn last(&self) -> &[f64] {
        self.state(self.len() - 1)
    }

    /// The last row at or before `t` along the run, or `None` where the run did not reach.
    /// A time within rounding of a row counts as that row's.
    pub fn row_at(&self, t: f64) -> Option<usize> {
        self.path.row_at(t)
    }

    /// The same, but with no search if it is the row `guess` or the next.
    pub fn row_near(&self, t: f64, guess: usize) -> Option<usize> {
        self.path.row_near(t, guess)
    }

    /// Writes the state at any time, from the method's own interpolant; at an event, the state after it.
    /// Returns false where the run did not reach.
    pub fn state_at(&self, t: f64, out: &mut [f64]) -> bool {
        let Some(row) = self.row_at(t) else { return false };
        self.path.piece(row).state_at(t, out);
        true
    }

    /// Writes the interpolant of the step that leaves `row`, continued if `t` lies outside that step.
    /// Panics if there is no such row.
    pub fn state_in_step(&self, row: usize, t: f64, out: &mut [f64]) {
        self.path.piece(row).state_at(t, out);
    }

    /// One unknown of [`state_at`](Solution::state_at).
    pub fn value_at(&self, unknown: usize, t: f64) -> Option<f64> {
        self.row_at(t).map(|row| self.path.piece(row).value_at(unknown, t))
    }

    /// The bytes stored, as counted against [`Options::max_memory`](crate::Options::max_memory).
    pub fn bytes(&self) -> usize {
        self.path.bytes() + size_of_val(&self.events[..])
    }
}
