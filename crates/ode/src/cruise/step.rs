//! The step being attempted in a cruise, and what a method must be able to write about it.

use super::{Scribe, Term};
use crate::tolerance::ToleranceInCruise;

pub type Vector<'s> = Vec<Term<'s>>;

/// What is known of a step before the method takes it.
pub struct Start<'s> {
    pub scribe: &'s Scribe,
    pub t: Term<'s>,
    pub h: Term<'s>,
    pub end: Term<'s>,
    pub y: Vector<'s>,
    pub slope: Vector<'s>,
    /// A variable: the cruise's evaluations of f, with this attempt's.
    pub evaluations: Term<'s>,
}

impl<'s> Start<'s> {
    /// The time at a fraction of the step.
    pub fn time(&self, fraction: f64) -> Term<'s> {
        if fraction == 1.0 { self.end } else { self.t + self.h * fraction }
    }

    pub fn count(&self, evaluations: u64) {
        if evaluations > 0 {
            self.evaluations.set(self.evaluations + evaluations as f64);
        }
    }

    pub fn write_bends(&self, bends: &[Term]) {
        self.scribe.write(1 + self.y.len(), bends);
    }

    pub fn write_row(&self, result: &[Term<'s>], width: usize) {
        self.scribe.write(0, &[&[self.end], result].concat());
        self.scribe.advance(width);
    }

    /// Makes the end of the step the start of the next, at the commit.
    pub fn move_to(&self, result: &[Term], end_slope: &[Term]) {
        self.t.keep(self.end);
        Term::keep_all(&self.y, result);
        Term::keep_all(&self.slope, end_slope);
    }
}

/// As a [`Stepper`](crate::methods::Stepper) that has made its attempt. Each of these stops at a value that is not finite.
pub trait Tried<'s> {
    fn result(&self) -> Vector<'s>;

    /// In tolerances.
    fn error(&self, tolerance: &ToleranceInCruise<'s>) -> Term<'s>;

    fn reject(&self) {}

    /// Keeps the step, and gives the slope at its end.
    fn accept(&self) -> Vector<'s>;

    fn bends(&mut self) -> Vector<'s>;

    /// NaN if the method does not show it.
    fn fastest_rate(&self, tolerance: &ToleranceInCruise<'s>) -> Term<'s>;

    /// The share of the step, the time and the state of a stage near its middle, if it has one to show.
    fn middle(&self) -> Option<(f64, Term<'s>, Vector<'s>)> {
        None
    }
}
