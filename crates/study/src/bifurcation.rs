//! The late values of a map, or the late maxima of a differential equation, over a sweep.

use crate::maps::orbit::{Orbit, distance};
use crate::study::within;
use crate::sweep::Input;
use crate::{Quantity, Studied, Study, sample};
use lang::{Model, OutcomeKind, Solved};
use numeric::{Interval, Sort, golden_section};
use std::cell::RefCell;
use std::rc::Rc;

/// A map is given up to this many rounds of `KEPT` steps to settle.
const ROUNDS: usize = 8;
/// Has many divisors, so that most short cycles come back to where a round began.
const KEPT: usize = 120;
/// A round that ends within this share of where it began has settled.
const SETTLED: f64 = 1e-9;
pub const MOST_STEPS: u64 = 20_000;

#[derive(Default)]
pub struct Diagram {
    pub columns: Vec<Column>,
    /// The numbers of runs that failed, and that took too many steps. Neither kind has a column.
    pub failed: usize,
    pub too_long: usize,
}

pub struct Column {
    pub at: f64,
    /// In increasing order, and never empty.
    pub values: Vec<f64>,
    /// The maxima were still all rising or all falling.
    pub drifts: bool,
}

/// The number of equal steps in a sweep. A map's runs are far cheaper.
pub fn pieces(model: &Model) -> u32 {
    if model.is_discrete() { 500 } else { 200 }
}

/// The last diagram is recalled, so that moving the swept parameter's own slider repeats nothing.
pub fn diagram(
    study: &mut Study,
    input: &Input,
    range: Interval,
    quantity: &Quantity,
) -> Studied<Rc<Diagram>> {
    /// The model's text, its other parameters, and the arguments.
    type Question = (String, Vec<f64>, Input, Interval, String);
    thread_local!(static LAST: RefCell<Option<(Question, Rc<Diagram>)>> = const { RefCell::new(None) });
    let model = study.model.clone();
    let others = model.parameters().iter().filter(|other| *input != Input::Parameter(other.name.clone()));
    let others = others.map(|other| other.value).collect();
    let question = (model.text().into(), others, input.clone(), range, quantity.name.clone());
    if let Some((_, known)) = LAST.with_borrow(|last| last.clone().filter(|(asked, _)| *asked == question)) {
        return Ok(known);
    }
    // Enough for a picture.
    let settings = within(1e-6, 1e-9, MOST_STEPS);
    let mut diagram = Diagram::default();
    let places: Vec<f64> = range.grid(pieces(&model)).collect();
    let mut runs = input.runs(&model, &places, &settings);
    for &at in &places {
        study.tick((at - range.low()) / range.width())?;
        let mut values = match model.is_discrete() {
            true => input.set(&model, at).map_or(Vec::new(), |model| late_values(&model, quantity)),
            false => match runs.next(study)? {
                Ok(solved) if solved.outcome.kind == OutcomeKind::Finished => {
                    late_maxima(study, &solved, quantity)?
                }
                Ok(solved) if solved.stats.steps >= MOST_STEPS => {
                    diagram.too_long += 1;
                    continue;
                }
                _ => Vec::new(),
            },
        };
        if values.is_empty() || !values.iter().all(|value| value.is_finite()) {
            diagram.failed += 1;
            continue;
        }
        let drifts = !model.is_discrete() && (values.is_sorted() || values.iter().rev().is_sorted());
        values.order_by(f64::total_cmp);
        values.dedup();
        diagram.columns.push(Column { at, values, drifts });
    }
    let diagram = Rc::new(diagram);
    LAST.set(Some((question, diagram.clone())));
    Ok(diagram)
}

fn late_values(model: &Model, quantity: &Quantity) -> Vec<f64> {
    let mut orbit = Orbit::new(model);
    for _ in 0..ROUNDS {
        let before = orbit.state.clone();
        orbit.advance(KEPT);
        let size: f64 = before.iter().map(|value| value.abs()).sum();
        if model.is_autonomous() && distance(&before, &orbit.state) <= SETTLED * size {
            break;
        }
    }
    // A formula holds the parameters of the model that it came from.
    let formula = quantity.unknown.is_none().then(|| model.formula(&quantity.name).ok()).flatten();
    let next = |_| {
        orbit.advance(1);
        let own = quantity.unknown.map_or(f64::NAN, |unknown| orbit.state[unknown]);
        formula.as_ref().map_or(own, |formula| formula.value(orbit.n, &orbit.state))
    };
    (0..KEPT).map(next).collect()
}

/// The maxima in the second half of a run, or its last value if there are none.
fn late_maxima(study: &mut Study, solved: &Solved, quantity: &Quantity) -> Studied<Vec<f64>> {
    let [from, to] = sample::reach(solved);
    let mut times = Vec::new();
    // A long step of a method of high order can hold a whole hump.
    for row in (1..solved.len()).filter(|&row| (solved.time(row) - from) / (to - from) >= 0.5) {
        let (before, t) = (solved.time(row - 1), solved.time(row));
        times.extend([0.75, 0.5, 0.25, 0.0].map(|left| t - left * (t - before)));
    }
    times.dedup();
    let values = sample::values_at(study, solved, quantity, &times)?;
    let height = |t: f64| solved.value_at(&quantity.formula, t).unwrap_or(f64::NAN);
    let tops = (1..values.len().saturating_sub(1))
        .filter(|&at| values[at - 1] < values[at] && values[at] >= values[at + 1]);
    let maxima: Vec<f64> =
        tops.rev().take(KEPT).map(|at| golden_section::peak_near(&height, &times, at)[1]).collect();
    Ok(if maxima.is_empty() { vec![height(to)] } else { maxima })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn over_r(text: &str, range: [f64; 2]) -> Rc<Diagram> {
        let model = lang::compile(text).unwrap();
        let (x, r) = (Quantity::new(&model, "x").unwrap(), Input::Parameter("r".into()));
        diagram(&mut Study::new(model, &mut crate::Unlimited), &r, range.into(), &x).unwrap()
    }

    #[test]
    fn a_map_has_its_fixed_point_and_a_driven_flow_its_amplitude() {
        let logistic = over_r("r = 2; x[n+1] = r x[n] (1 - x[n]); x[0] = 0.2", [1.5, 2.9]);
        let is_on = |column: &Column, due: f64| column.values.iter().all(|x| (x - due).abs() < 1e-4);
        assert!(logistic.columns.len() == 501 && logistic.columns.iter().all(|c| is_on(c, 1.0 - 1.0 / c.at)));
        let driven = over_r("r = 1; x' = cos(t) - r x; x(0) = 0; t in 0..30", [1.0, 2.0]);
        assert!(
            driven.columns.len() == 201
                && driven.columns.iter().all(|c| is_on(c, 1.0 / libm::hypot(1.0, c.at)))
        );
    }
}
