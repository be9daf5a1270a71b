//! A model run again and again as one number goes through a range: each whole run, or only how each one ends up.

pub mod bifurcation;
pub mod sweep;

use lab::{Context, Shown, Stop};
use plot::Interval;

/// Differences below this share may be the solver's error, and must not be magnified into a pattern.
const LEAST_HEIGHT: f64 = 1e-3;

/// The model from its text alone, so that the ranges on offer do not shift as sliders move.
fn unmoved_model(context: &Context) -> Shown<lang::Model> {
    study::compiled(&context.state.text).map_err(Stop::Refused)
}

/// The window for the results of a sweep, if any is finite.
fn window(results: impl Iterator<Item = f64>, padding: f64) -> Option<Interval> {
    let held = Interval::holding(results)?;
    let least = LEAST_HEIGHT * held.low().abs().max(held.high().abs());
    Some(Interval::new(held.low() - least, held.high() + least).padded(padding))
}
