//! Which steps need a curve through them, when the caller has said where the solution will be read.

use crate::cruise::{Memory, Term, Test};
use crate::diagnosis::blow_up::{REACH, doubt_at_end};
use crate::methods::Step;
use crate::rhs::Rhs;
use numeric::Sort;
use numeric::linear::larger;

/// Steps under this share of the time may be closing on a pole, which is recognised from their curves.
const SHORT: f64 = 1e-5;

pub struct Readings {
    /// Those not yet passed, times the direction of the run, latest first.
    ahead: Vec<f64>,
}

impl Readings {
    pub fn new(times: &[f64], direction: f64) -> Self {
        let mut ahead: Vec<f64> = times.iter().map(|t| t * direction).filter(|t| !t.is_nan()).collect();
        ahead.order_by(|a, b| b.total_cmp(a));
        Readings { ahead }
    }

    /// The first that this step or a later one may be read at, times the direction of the run.
    #[inline]
    pub fn next(&mut self, rhs: &Rhs, step: &Step) -> Option<f64> {
        // A time just short of a row is read from the step that leaves the row.
        let earliest = step.t * rhs.context.direction - 4.0 * rhs.context.shortest_step(step.t);
        while self.ahead.pop_if(|t| *t < earliest).is_some() {}
        self.ahead.last().copied()
    }

    /// Only a run that `adapts` looks for a pole in its curves.
    #[inline]
    pub fn needs_curve(&mut self, rhs: &Rhs, step: &Step, adapts: bool) -> bool {
        let context = &rhs.context;
        let (from, to) = (step.t * context.direction, step.end * context.direction);
        self.next(rhs, step).is_some_and(|t| t <= to)
            || adapts
                && (to - from < SHORT * larger(step.t.abs(), context.start.abs())
                    || (context.end - step.end).abs() <= REACH * doubt_at_end(rhs))
    }

    pub fn carry(&mut self, memory: &mut Memory, rhs: &Rhs, step: &Step) {
        let next = self.next(rhs, step).unwrap_or(f64::INFINITY);
        memory.given([next, rhs.context.start.abs(), REACH * doubt_at_end(rhs)]);
    }

    /// Stops before a step that is read, and otherwise tells whether it needs its curve.
    pub fn cruise<'s>(
        [next, origin, reach]: [Term<'s>; 3],
        [t, end, stop, direction]: [Term<'s>; 4],
    ) -> Test<'s> {
        let (from, to) = (t * direction, end * direction);
        t.scribe().stop_unless(to.below(next));
        (to - from).below(t.abs().larger(origin) * SHORT) | (stop - end).abs().at_most(reach)
    }
}
