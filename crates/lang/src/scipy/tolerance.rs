//! SciPy's absolute tolerance is fixed, so each unknown's is fitted to the sizes that it had in a trial run.

use crate::Solved;

/// The power of ten that serves an unknown of size 1 or more.
pub const USUAL: i32 = -13;
/// Sizes are rounded up to steps of this many decades, so that an ordinary model has one tolerance.
const DECADES: f64 = 3.0;
/// SciPy squares the ratio of a slope to a tolerance, which must not overflow.
const LEAST: f64 = -140.0;
/// An unknown has been through a trough if it grows this many times over without changing sign.
const RECOVERY: f64 = 1e3;

/// The power of ten for each unknown.
pub fn powers(trial: &Solved) -> Vec<i32> {
    let power = |unknown: usize| {
        let size = size_that_matters((0..trial.len()).map(|row| trial.state(row)[unknown]));
        let decades = if size > 0.0 { DECADES * (libm::log10(size) / DECADES).ceil() } else { 0.0 };
        let noise = libm::log10(trial.noise(unknown)).ceil();
        ((f64::from(USUAL) + decades).max(noise).max(LEAST) as i32).min(USUAL)
    };
    (0..trial.model().initial_state().len()).map(power).collect()
}

/// The deepest trough of values that keep one sign. Otherwise, their greatest size.
fn size_that_matters(values: impl Iterator<Item = f64>) -> f64 {
    let (mut low, mut high, mut trough) = (f64::INFINITY, f64::NEG_INFINITY, f64::INFINITY);
    for value in values {
        (low, high) = (low.min(value), high.max(value));
        let least = low.abs().min(high.abs());
        if value.abs() > RECOVERY * least {
            trough = least;
        }
    }
    let peak = high.max(-low);
    if low > 0.0 || high < 0.0 { trough.min(peak) } else { peak }
}
