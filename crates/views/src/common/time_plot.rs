//! What plots against time share.

use super::truth;
use lab::{Context, Plot, Shown, Style, curve, style};
use plot::{Axis, Colour, Figure, Interval, Mark, Motion, Point, Shape};
use study::accuracy::Truth;

/// With more steps than this, markers would only thicken the line.
pub const MOST_MARKERS: usize = 60;

/// The time axis of the lab's model.
pub fn time_axis(context: &Context) -> Axis {
    let (from, to) = context.model.span();
    let axis = Axis::linear(style::caption(context.model.independent()), Interval::new(from, to));
    if context.model.is_discrete() { axis.counting() } else { axis }
}

/// A plot against time, to be framed once its curves are known.
pub fn empty(context: &Context, label: String) -> Plot {
    Plot::new(Figure::new(time_axis(context), Axis::linear(label, Interval::default())))
}

/// Frames the methods' curves on the true one, so that one that explodes leaves the picture.
pub fn frame(truth: Option<Interval>, runs: Option<Interval>) -> Interval {
    let shown = match (truth, runs) {
        (Some(truth), Some(runs)) => truth.union(runs).within(truth.padded(0.75)),
        _ => truth.or(runs).unwrap_or_default(),
    };
    shown.padded(0.06)
}

pub fn widen(extent: &mut Option<Interval>, more: Option<Interval>) {
    *extent = extent.zip(more).map(|(a, b)| a.union(b)).or(*extent).or(more);
}

/// Draws the true solution, and gives its extent.
pub fn add_truth(context: &mut Context, plot: &mut Plot, truth: &Truth) -> Shown<Option<Interval>> {
    let points = truth::curve(context, truth)?;
    let extent = truth.run().map_or(curve::extent(&points, 1), |solved| curve::calm_extent(&points, solved));
    plot.figure.add(truth::mark(points));
    if plot.legend.iter().all(|(_, label)| *label != truth::name(truth)) {
        plot.name(Style::EXACT, truth::name(truth));
    }
    Ok(extent)
}

/// A vertical line at the clock's time, if the lab has a clock.
pub fn add_cursor(context: &Context, plot: &mut Plot) {
    if let Some(clock) = &context.display.clock
        && let (Some(&first), Some(&last)) = (clock.times.first(), clock.times.last())
    {
        let cursor = Mark::new(Shape::Verticals, vec![[first, 0.0], [last, 0.0]], Colour::Muted);
        plot.figure.add(cursor.opacity(0.6).motion(Motion::Frames(vec![first, last])));
    }
}

/// Dots for a table's rows. When they are too many to draw they still light up.
pub fn linked(style: Style, points: Vec<Point>) -> plot::Mark {
    let rows = (0..points.len() as u32).collect();
    let opacity = if points.len() > MOST_MARKERS { 0.0 } else { 1.0 };
    style.dots(points).size(3.0).rows(rows).opacity(opacity)
}
