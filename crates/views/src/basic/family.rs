//! A family of solutions of one equation, spread over its field.

use crate::common::samples;
use crate::common::scalar::Solution;
use lab::{Context, Plot, Shown, Style, Window, html};
use plot::{Colour, Dash, Point};
use study::scalar::{Feature, PhaseLine};
use study::spread::Spread;

/// About the shape of a plot on the screen.
const ASPECT: f64 = 1.8;
const MOST_CONSTANT: usize = 12;
const CONSTANT: Style = Style::stroke(Colour::Ink, Dash::Dashed);

pub fn add(context: &mut Context, plot: &mut Plot, window: Window) -> Shown {
    let (mut spread, constants) = (Spread::new(window, ASPECT), constant_solutions(context, window));
    constants.iter().for_each(|level| spread.avoid(level));
    let mut curves = Vec::new();
    for _ in 0..samples::MOST {
        let Some(start) = spread.emptiest(samples::GAP_BETWEEN) else { break };
        if study::scalar::slope(&context.model, start).is_finite() {
            let points = Solution::through(context, start)?.points;
            spread.avoid(&points);
            curves.push(points);
        }
    }
    samples::add(context, plot, &curves, "solution");
    if !constants.is_empty() {
        plot.figure.add(CONSTANT.line(samples::joined(&constants)).width(1.3));
        plot.name(CONSTANT, html!("equilibrium"));
    }
    Ok(())
}

fn constant_solutions(context: &Context, [span, values]: Window) -> Vec<Vec<Point>> {
    let line = context.model.is_autonomous().then(|| PhaseLine::new(&context.model, values));
    let levels = line.into_iter().flat_map(|line| line.features).filter_map(|feature| match feature {
        Feature::Equilibrium(y, _) => Some(vec![[span.low(), y], [span.high(), y]]),
        _ => None,
    });
    Some(levels.collect::<Vec<_>>()).filter(|levels| levels.len() <= MOST_CONSTANT).unwrap_or_default()
}
