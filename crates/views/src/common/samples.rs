//! Solutions from starts that the student did not give. They are thin, and always named as samples.

use lab::{Context, Html, Plot, Shown, Style, html};
use lang::Solved;
use plot::{Colour, Dash, GAP, Mark, Point};
use std::rc::Rc;

pub const STYLE: Style = Style::stroke(Colour::Sky, Dash::Solid);
/// The student's own curves stand out from the samples.
pub const CLICKED: Style = Style::stroke(Colour::Vermilion, Dash::Solid);
/// A field recedes behind them.
pub const FIELD_OPACITY: f64 = 0.38;
/// Curves are spread until no place is further than this from one, in heights of the plot, or there are so many.
pub const GAP_BETWEEN: f64 = 0.075;
pub const MOST: usize = 22;

/// A few solutions if the model has no start, and otherwise none.
pub fn runs(context: &mut Context) -> Shown<Rc<Vec<Solved>>> {
    Ok(if study::is_posed(&context.model) {
        Rc::default()
    } else {
        context.study.find(study::starts::Samples)?
    })
}

pub fn joined(curves: &[Vec<Point>]) -> Vec<Point> {
    curves.iter().flat_map(|curve| curve.iter().copied().chain([GAP])).collect()
}

pub fn line(curves: &[Vec<Point>]) -> Mark {
    STYLE.line(joined(curves)).width(1.2).opacity(0.8)
}

/// Offers to make a point that the student has clicked the start of a model that has none.
pub fn offer_start(context: &Context, t: f64, state: &[f64]) -> Option<Html> {
    let tidy = |value: &f64| lab::number::round_to(*value, 3);
    let state: Vec<f64> = state.iter().map(tidy).collect();
    study::starts::is_bare(&context.model).then(|| lab::start::offer(&context.model, tidy(&t), &state))
}

/// `noun` is what one is called.
pub fn add(context: &mut Context, plot: &mut Plot, curves: &[Vec<Point>], noun: &str) {
    plot.figure.add(line(curves));
    plot.name(STYLE, html!("sample {}s", noun));
    let count = lab::number::counted(curves.len() as u64, &format!("sample {noun}"));
    plot.description += &format!(" It shows {count}.");
    context.measure("samples", curves.len() as f64);
}
