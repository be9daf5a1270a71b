//! What the integrator asks of a system of equations.

use crate::{Batch, Cruise, Sparsity, Sweep};

/// Everything that a system's functions may depend on.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Point<'a> {
    /// The time.
    pub t: f64,
    /// The state.
    pub y: &'a [f64],
    /// One past value for each of [`System::delays`], in that order.
    pub delayed: &'a [f64],
    /// The branch to take at each switch, as [`System::choose_branches`] wrote it, whatever the
    /// conditions say here. `None` means that branches are live: every condition decides for itself.
    pub branches: Option<&'a [f64]>,
}

impl<'a> Point<'a> {
    /// A point with no past and with live branches.
    pub fn new(t: f64, y: &'a [f64]) -> Self {
        Point { t, y, delayed: &[], branches: None }
    }
}

/// A [`Point`] that moves over a stretch of a step.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Region<'a> {
    /// The time.
    pub t: Sweep,
    /// The state.
    pub y: &'a [Sweep],
    /// One past value for each of [`System::delays`].
    pub delayed: &'a [Sweep],
    /// The frozen branch at each switch. Empty if branches are live.
    pub branches: &'a [f64],
}

impl<'a> Region<'a> {
    /// A region with live branches.
    pub fn new(t: Sweep, y: &'a [Sweep], delayed: &'a [Sweep]) -> Self {
        Region { t, y, delayed, branches: &[] }
    }
}

/// The way a guard must pass through zero to fire, read along the run (also when that is backward).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// From below zero to zero or above.
    Rising,
    /// From above zero to zero or below.
    Falling,
    /// Either of these.
    Either,
}

/// A function of the state whose zeros are events.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Guard {
    /// Which crossings count.
    pub direction: Direction,
    /// Whether firing sets a value or a mode, as against only recording or stopping.
    pub resets: bool,
}

impl Guard {
    /// A guard with the given direction, which does or does not set a value or a mode.
    pub fn new(direction: Direction, resets: bool) -> Self {
        Guard { direction, resets }
    }
}

/// What the run does after an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// Carry on.
    Continue,
    /// End the run, once the other events of this instant have fired.
    Stop,
}

/// A past value that the system reads: `y[unknown]` at `t - lag`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Delay {
    /// An index into the state.
    pub unknown: usize,
    /// Constant, and zero or more. Delays with equal lags share one search of the past.
    pub lag: f64,
}

impl Delay {
    /// The value of `y[unknown]` a time `lag` ago.
    pub fn new(unknown: usize, lag: f64) -> Self {
        Delay { unknown, lag }
    }
}

/// A system y′ = f(t, y). Only [`slope`](System::slope) is required.
///
/// Lists and counts are read once, when the run is set up. Modes and other discrete state belong to the
/// system and may change only in [`fire`](System::fire); the other methods take `&mut self` for scratch
/// space, and are called at trial points in any order. Each must fill the whole of `out`.
#[allow(unused_variables)]
pub trait System {
    /// Writes f. Where it has no value, write NaN or an infinity.
    fn slope(&mut self, at: &Point, out: &mut [f64]);

    /// Writes ∂f/∂y row by row, with the delayed values held fixed, and returns true.
    /// Returning false leaves the integrator to use differences.
    fn jacobian(&mut self, at: &Point, out: &mut [f64]) -> bool {
        false
    }

    /// The entries of ∂f/∂y that may be other than zero, in any mode. It is asked for only when a large system
    /// may need an implicit method, and must be the same each time.
    fn sparsity(&self) -> Option<&Sparsity> {
        None
    }

    /// Writes those entries alone, row by row and from left to right, and returns true. Where the sparsity is used,
    /// this is asked in place of [`jacobian`](System::jacobian). Returning false leaves the integrator to use
    /// differences, which cost one evaluation for each of the [groups](Sparsity::groups).
    fn sparse_jacobian(&mut self, at: &Point, out: &mut [f64]) -> bool {
        false
    }

    /// Writes how far rounding may have moved each entry of f, if each unknown is itself uncertain by its entry of
    /// `doubts`, and returns true. Returning false leaves the integrator to estimate that by sampling.
    /// A [bounded](crate::Options::bounded) run also asks, so as not to take rounding for a pulse.
    fn rounding(&mut self, at: &Point, doubts: &[f64], out: &mut [f64]) -> bool {
        false
    }

    /// Does a whole batch of an explicit step's arithmetic, to the same bits as calls of
    /// [`slope`](System::slope) would give, and returns true. Returning false leaves it to the integrator.
    /// Where a slope is not finite, it is enough that the result or a sum is not. Systems with delays, and
    /// runs in single precision, are never asked.
    fn run_batch(&mut self, batch: &mut Batch) -> bool {
        false
    }

    /// Carries out a cruise's instructions until they stop, and returns true. Returning false, with nothing
    /// changed, leaves every step of the run to the integrator.
    fn cruise(&mut self, cruise: &mut Cruise) -> bool {
        false
    }

    /// The same for two cruises of one number, as [`Integrator::advance_abreast`](crate::Integrator::advance_abreast)
    /// offers them. They go through the instructions together, and both end when either stops. Returning false has each
    /// offered alone.
    fn cruise_abreast(systems: [&mut Self; 2], cruises: [&mut Cruise; 2]) -> bool
    where
        Self: Sized,
    {
        false
    }

    /// Whether f is known never to change infinitely fast with the state where it has a value, as a root does.
    /// That spares the test of uniqueness at the start.
    fn is_lipschitz(&self) -> bool {
        false
    }

    /// The guards of all modes, in the order in which simultaneous events fire.
    fn guards(&self) -> &[Guard] {
        &[]
    }

    /// Writes each guard's value less its level, or NaN for one that is off in the present mode.
    /// Branches are always live here.
    fn guard_values(&mut self, at: &Point, out: &mut [f64]) {}

    /// Carries out an event. `before` is the state that earlier events of this instant left, and `y`
    /// starts as a copy of it. The n-th call is the n-th of [`Solution::events`](crate::Solution::events).
    fn fire(&mut self, guard: usize, before: &Point, y: &mut [f64]) -> Action {
        Action::Continue
    }

    /// The number of switches: places where f picks a branch, such as a comparison, `abs` or `floor`.
    /// Adaptive runs freeze the branches during a step, and end the step where one changes.
    fn switches(&self) -> usize {
        0
    }

    /// Writes for each switch a number of the system's own choosing that names the branch that holds at
    /// this point (say 0 or 1 for a comparison, −1, 0 or 1 for `sign`, the integer for `floor`).
    /// Branches are live here. The numbers come back in [`Point::branches`].
    fn choose_branches(&mut self, at: &Point, out: &mut [f64]) {}

    /// Writes for each switch how far this point is inside the frozen branch: a continuous function that
    /// is zero or more while the branch holds and negative once it does not. For `u < v` that is `v - u`
    /// if frozen true and `u - v` if false; for `sign(u)` frozen at s it is `s·u`, or `-|u|` if s is 0;
    /// for `floor(u)` frozen at k it is `min(u - k, k + 1 - u)`. Write NaN for a switch that is not in
    /// use (another mode, a branch not taken). Branches are always frozen here.
    fn margins(&mut self, at: &Point, out: &mut [f64]) {}

    /// The number of divisors in f that can vary. An adaptive run ends where one reaches 0, unless f
    /// [stays bounded](System::stays_bounded) there.
    fn divisors(&self) -> usize {
        0
    }

    /// Writes each divisor's value, or NaN for one that is not in use (another mode, a branch not taken).
    fn divisor_values(&mut self, at: &Point, out: &mut [f64]) {}

    /// Whether f has a value and stays bounded along these points, each 8 times nearer than the last to the
    /// zero of a divisor, as it does for sin(t)/t. The run then goes on through the zero.
    fn stays_bounded(&mut self, approach: &[Point]) -> bool {
        false
    }

    /// The past values that the system reads from [`Point::delayed`].
    fn delays(&self) -> &[Delay] {
        &[]
    }

    /// The value of an unknown at a time before the start. `None` means its initial value.
    fn history(&mut self, unknown: usize, t: f64) -> Option<f64> {
        None
    }

    /// Whether a [bounded](crate::Options::bounded) run is to ask for [`bound_slope`](System::bound_slope) over
    /// each step, and shorten one that has missed a pulse or a gap in the domain.
    fn bounds_slope(&self) -> bool {
        false
    }

    /// Writes f over a region.
    fn bound_slope(&mut self, over: &Region, out: &mut [Sweep]) {}

    /// Whether a bounded run is to ask [`may_hide_crossing`](System::may_hide_crossing) as it looks for events.
    fn bounds_crossings(&self) -> bool {
        false
    }

    /// Whether a guard or a margin may reach zero in a region in a way that a few samples would not show.
    fn may_hide_crossing(&mut self, over: &Region) -> bool {
        false
    }

    /// The [`history`](System::history) over a stretch of time. A system that has both a history and bounds
    /// must give this too.
    fn bound_history(&mut self, unknown: usize, t: Sweep) -> Option<Sweep> {
        None
    }

    /// For Verlet's method: the (position, velocity) indices, which must cover the whole state, if the
    /// system is of second order and its forces do not depend on velocity.
    fn second_order(&self) -> Option<&[(usize, usize)]> {
        None
    }
}
