//! The slope at a point, and the solution through it.

use crate::study::within;
use crate::{Studied, Study};
use lang::{Formula, Model, Settings, Solved};
use numeric::Point;

/// There may be dozens of curves, and one that needs more steps than this is no longer a curve to the eye.
const MOST_STEPS: u64 = 5000;
const MOST_TIGHT_STEPS: u64 = 50_000;
/// Slopes that agree to this share differ by round-off alone.
const AGREEMENT: f64 = 1e-8;

pub fn slope(model: &Model, [t, y]: Point) -> f64 {
    let mut slope = [0.0];
    model.slope(t, &[y], &mut slope);
    slope[0]
}

pub fn start(model: &Model) -> Point {
    [model.initial_time(), model.initial_state()[0]]
}

/// NaN where the solution does not reach.
pub fn value_at(solved: &Solved, t: f64) -> f64 {
    let mut value = [0.0];
    if solved.state_at(t, &mut value) { value[0] } else { f64::NAN }
}

/// An accurate solution, both ways across the span. A point outside the span is moved onto its end.
pub fn through(study: &mut Study, point: Point) -> Studied<Solved> {
    across(study, point, study.model.span())
}

/// The same across another span.
pub fn across(study: &mut Study, [t, y]: Point, (from, to): (f64, f64)) -> Studied<Solved> {
    let model = study.model.starting_from(t.clamp(from.min(to), from.max(to)), &[y], (from, to));
    // A tiny start must be followed to as many figures as any other.
    let atol = (y != 0.0).then(|| (1e-8 * y.abs()).clamp(1e-40, 1e-10));
    study.solve(&model, &Settings { atol, max_steps: Some(MOST_STEPS), ..Settings::default() }, None)
}

/// The value at `t` by two tight runs, the tighter first, or twice from the exact solution.
/// It is followed in proportion down to the least of `sizes`, since it may start tiny or die away.
pub fn tight_values(study: &mut Study, t: f64, sizes: &[f64]) -> Studied<[f64; 2]> {
    let model = study.model.clone();
    if let Some(exact) = model.exact(0).map(|exact| exact.value(t, &[f64::NAN])).filter(|y| !y.is_nan()) {
        return Ok([exact; 2]);
    }
    let size = sizes.iter().filter(|&&size| size != 0.0).fold(1.0, |least: f64, size| least.min(size.abs()));
    let mut run = |rtol: f64| {
        let settings = within(rtol, (rtol * size).max(1e-300), MOST_TIGHT_STEPS);
        study.solve(&model, &settings, None).map(|solved| value_at(&solved, t))
    };
    Ok([run(1e-12)?, run(1e-10)?])
}

/// Whether a formula's derivative agrees with the field along its `graph`, wherever both have values.
pub fn is_solution(model: &Model, formula: &Formula, graph: &[Point]) -> bool {
    let rate = formula.derivative();
    let slopes = graph.iter().map(|&[t, y]| (rate.value(t, &[y]), slope(model, [t, y])));
    let mut slopes = slopes.filter(|(own, asked)| own.is_finite() && asked.is_finite()).peekable();
    slopes.peek().is_some()
        && slopes.all(|(own, asked)| (own - asked).abs() <= AGREEMENT * (1.0 + asked.abs()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_solution_through_a_point_and_its_tight_value_are_the_closed_form() {
        let (model, mut meter) =
            (lang::compile("y' = t - y; y(0) = 1; t in -1..3").unwrap(), crate::Unlimited);
        let mut study = Study::new(model.clone(), &mut meter);
        let solved = through(&mut study, [1.0, -1.0]).unwrap();
        assert!(
            [-1.0, 3.0].iter().all(|&t| (value_at(&solved, t) - (t - 1.0 - libm::exp(1.0 - t))).abs() < 1e-6)
        );
        assert!(value_at(&solved, 4.0).is_nan());
        assert!(
            (tight_values(&mut study, 3.0, &[]).unwrap()[0] - (2.0 + 2.0 * libm::exp(-3.0))).abs() < 1e-11
        );
        let solves = |text, y| is_solution(&model, &model.formula(text).unwrap(), &[[2.0, y]]);
        assert!(solves("t - 1", 1.0) && !solves("t", 2.0));
    }
}
