//! The picture of a step, with an arrow for each slope that its working has reached.

use super::recipe::{Drawing, LINES_THAT_FIT, Line};
use crate::common::{slopes, truth};
use lab::{Context, Plot, Shown, Style, curve, html, style};
use plot::{Axis, Colour, Dash, Figure, Mark, Marker, Point, Shape, Side};
use study::accuracy::Truth;
use study::steps::Attempt;

/// A stage's slope is drawn this share of the step to each side.
const TANGENT: f64 = 0.13;

fn tangent(step: &Attempt, [t, y]: Point, slope: f64) -> [Point; 2] {
    // An Adams step's picture is four steps wide.
    let reach = if step.method.steps() > 2 { 2.5 * TANGENT } else { TANGENT };
    [-reach, reach].map(|share| [t + share * step.h, y + share * step.h * slope])
}

pub fn picture(
    context: &mut Context,
    step: &Attempt,
    lines: &[Line],
    present: usize,
    local: Option<&Truth>,
    label: &str,
) -> Shown<Plot> {
    let mut held = vec![step.from, step.to];
    held.extend(local.map(|local| [step.to[0], local.at(step.to[0])]));
    for drawing in lines.iter().flat_map(|line| &line.drawings) {
        match drawing {
            Drawing::Slope(at, slope, ..) => held.extend(tangent(step, *at, *slope)),
            Drawing::Guess(at, _) => held.push(*at),
            Drawing::Trial(..) | Drawing::Result => {}
        }
    }
    let window = [0, 1].map(|axis| curve::extent(&held, axis).unwrap_or_default().padded([0.07, 0.1][axis]));
    let x = Axis::linear(style::caption(context.model.independent()), window[0]);
    let mut plot = Plot::new(Figure::new(x, Axis::linear(label, window[1])));
    if let Some(local) = local {
        if context.model.unknowns().len() == 1 {
            plot.figure.add(slopes::of_scalar(&context.model, window, [16, 11]).opacity(0.3));
        }
        plot.figure.add(truth::mark(truth::curve(context, local)?));
        plot.name(Style::EXACT, html!("true solution from this point"));
    }
    for (place, line) in lines.iter().enumerate().take(present + 1) {
        let is_bright = place == present || present + 1 == lines.len() && lines.len() <= LINES_THAT_FIT;
        line.drawings.iter().for_each(|drawing| draw(&mut plot, step, drawing, is_bright));
    }
    plot.figure.add(Mark::dots(vec![step.from], Marker::Disc, Colour::Ink).size(4.0));
    plot.description = html!(
        "Step {} of {} from {} at {}, with an arrow for each slope so far. The arithmetic gives every number.",
        step.index + 1,
        step.method.title(),
        step.from[1],
        step.from[0]
    )
    .plain();
    Ok(plot)
}

fn draw(plot: &mut Plot, step: &Attempt, drawing: &Drawing, is_bright: bool) {
    let (figure, opacity) = (&mut plot.figure, if is_bright { 1.0 } else { 0.6 });
    match drawing {
        Drawing::Trial(to, colour) => {
            let trial = Mark::line(vec![step.from, *to], *colour);
            figure.add(trial.width(1.25).dash(Dash::Dashed).opacity(opacity));
        }
        Drawing::Slope(at, slope, label, colour) => {
            let arrow = Mark::new(Shape::Arrows, tangent(step, *at, *slope).into(), *colour);
            figure.add(arrow.width(2.5).opacity(opacity));
            figure.add(Mark::dots(vec![*at], Marker::Ring, *colour).size(4.0));
            let is_over = |other: &Point| (other[0] - at[0]).abs() < 0.2 * step.h.abs() && other[1] > at[1];
            let is_under = step.stages.iter().map(|stage| &stage.at).chain([&step.to]).any(is_over);
            let side = if is_under { Side::Below } else { Side::Above };
            figure.add(Mark::label(*at, label, side, *colour).size(10.0));
        }
        Drawing::Guess(at, label) => {
            figure.add(Mark::dots(vec![*at], Marker::Diamond, Colour::Blue).size(4.0).opacity(opacity));
            let side = if label.len() > 1 { Side::Below } else { Side::Above };
            figure.add(Mark::label(*at, label, side, Colour::Blue).size(10.0));
        }
        Drawing::Result => {
            figure.add(Mark::line(vec![step.from, step.to], Colour::Ink).width(2.0));
            figure.add(Mark::dots(vec![step.to], Marker::Disc, Colour::Ink).size(4.5));
            let style = Style { marker: Some(Marker::Disc), ..Style::stroke(Colour::Ink, Dash::Solid) };
            plot.name(style, html!("the step"));
        }
    }
}
