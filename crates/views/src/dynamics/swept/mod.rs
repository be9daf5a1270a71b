//! A model as one number goes through a range: each whole run, how each one ends up, or where it can rest.

pub mod bifurcation;
pub mod continuation;
mod curves;
mod cycle_curves;
mod late_values;
mod special_points;
pub mod sweep;

use lab::{Context, Html, Shown, Stop, Track, html, settings, style};
use lang::Parameter;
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

/// The parameter that a lesson names, or else the one that the student chooses.
fn swept_parameter(context: &mut Context, over: &Option<String>) -> Shown<Parameter> {
    let mut all: Vec<Parameter> =
        context.model.parameters().iter().filter(|one| !one.whole).cloned().collect();
    if let Some(wanted) = all.iter().find(|one| Some(&one.name) == over.as_ref()) {
        return Ok(wanted.clone());
    }
    if all.iter().any(|one| one.range.is_some()) {
        all.retain(|one| one.range.is_some());
    }
    all.truncate(8);
    let names: Vec<Html> = all.iter().map(|one| style::symbol(&one.name)).collect();
    let chosen = if all.len() > 1 { context.dials.choice("sweep", html!("sweep"), names) } else { 0 };
    all.into_iter().nth(chosen).ok_or_else(|| {
        Stop::Unsuited(html!(
            "A bifurcation diagram needs a parameter to sweep, such as <code>r = 3 in 2..4</code>."
        ))
    })
}

/// The ends of a parameter's slider, as the text gives it.
fn ends_of(context: &Context, parameter: &Parameter) -> Shown<[f64; 2]> {
    let typed = unmoved_model(context)?;
    let typed = typed.parameters().iter().find(|other| other.name == parameter.name).unwrap_or(parameter);
    Ok(match settings::track(typed) {
        Track::Linear(ends) | Track::Log(ends) => ends,
        _ => [0.0, 1.0],
    })
}

/// The range `x` that a lesson gives for the parameter `over`, for as long as the equations are its own.
fn declared_ends(
    context: &Context,
    parameter: &Parameter,
    over: &Option<String>,
    x: Option<Interval>,
) -> Option<[f64; 2]> {
    x.filter(|_| over.as_ref() == Some(&parameter.name) && context.is_as_declared()).map(Into::into)
}
