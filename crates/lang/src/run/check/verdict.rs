//! What a check found.

use serde::Serialize;

use crate::run::Solved;

/// The names and the order of the serialised fields are released.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Checked {
    /// The significant digits that hold from the initial time to `until`.
    pub digits: u32,
    /// The horizon: where the run ends or, if it is in doubt, the last time with three digits.
    pub until: f64,
    /// The work of the check, beyond that of the run whose rows are returned.
    pub evaluations: u64,
    /// The horizon on the way back, for a run that starts inside its span. Otherwise the initial time.
    #[serde(skip)]
    pub since: f64,
    /// Why the run is not vouched for past a horizon. `None` if all of it is.
    #[serde(skip)]
    pub cause: Option<Doubt>,
}

/// What a verdict rests on.
#[non_exhaustive]
pub struct Evidence {
    /// The solution that the run was compared with. It is the looser one if the check has tightened the run.
    pub second: Solved,
    /// Onward and on the way back: each number of digits that the two share, falling, as `[until, digits]`.
    pub digits: [Vec<[f64; 2]>; 2],
    /// The unknown that agrees least.
    pub weakest: usize,
}

/// Why fewer than three digits can be vouched for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// Neighbouring solutions part again and again, while all stay bounded.
    Chaos,
    /// The solution repels its neighbours, so the least error carries a run off it.
    UnstableSolution,
    /// The time is so far from 0 that its numbers are too coarse for the solution.
    Offset,
    /// Nothing magnifies errors, yet rounding decides the result, as where a guard is only grazed.
    Rounding,
    /// The fixed step is too long.
    StepTooLong,
    /// The tolerance is too loose, or the steps that it allows pass over something.
    ToleranceTooLoose,
    /// The second solution could not get as far within the effort allowed.
    OutOfEffort,
}
