//! Tells when a solution grows so fast that a picture of all of it would show nothing but its end.

use crate::sample::CALM;
use lang::{OutcomeKind, Solved};
use numeric::Interval;
use numeric::linear::largest;

/// A runaway grows by more than a cubic would over the second half of its run, and by this much in its last fifth.
const SECOND_HALF: f64 = 12.0;
const LAST_FIFTH: f64 = 1.5;
/// What is worth seeing lasts until the solution is this many times the size that it starts with.
const TAME: f64 = 30.0;
/// One that starts at 0 is measured against its size after this share of its run.
const EARLY: f64 = 0.05;

#[derive(Clone, Copy, Debug)]
pub struct Runaway {
    /// The greatest size of any unknown, short of the very end of an explosion, and how many times its first size that is.
    pub size: f64,
    pub growth: f64,
    /// The times before it has grown out of sight.
    pub tame: Interval,
}

/// `None` unless the solution is still growing exponentially, or faster, as its run ends.
pub fn runaway(solved: &Solved) -> Option<Runaway> {
    let start = solved.model().initial_time();
    let rows = || (0..solved.len()).map(|row| ((solved.time(row) - start).abs(), largest(solved.state(row))));
    let rows = || rows().filter(|(_, size)| size.is_finite());
    let length = rows().map(|(elapsed, _)| elapsed).fold(0.0, f64::max);
    let size_by =
        |share: f64| rows().filter(|row| row.0 <= share * length).map(|row| row.1).fold(0.0, f64::max);
    let explodes = solved.outcome.kind == OutcomeKind::BlowUp;
    let size = size_by(if explodes { CALM } else { 1.0 });
    if !(explodes || size > SECOND_HALF * size_by(0.5) && size > LAST_FIFTH * size_by(0.8)) {
        return None;
    }
    let first = [0.0, EARLY].map(size_by).into_iter().find(|&size| size > 0.0)?;
    let until = rows().filter(|row| row.1 > TAME * first).map(|row| row.0).reduce(f64::min)?;
    Some(Runaway { size, growth: size / first, tame: Interval::new(start - until, start + until) })
}
