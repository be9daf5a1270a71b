//! The joins of a piecewise answer. Each piece may solve the equation, and the whole not.

use super::spots::Spots;
use super::{Flaw, times};
use lang::{Answer, Place};
use numeric::Sort;
use numeric::bisection::bisect;
use numeric::linear::all_finite;
use numeric::rounding::as_typed;
use numeric::significance::{difference, exceeds, is_known};

/// A square wave has endless joins. The search goes outward from the initial time, and stops at so many.
const MOST_JOINS: usize = 48;
/// The span is searched for breaks in so many pieces, and for no more than so many in all.
const PIECES: u32 = 300;
const MOST_BREAKS: usize = 12;
/// Each side of a join is read this share of its time away, which is clear of rounding; or at least this far.
const ASIDE: f64 = 1e-12;
const LEAST_ASIDE: f64 = 1e-30;
/// Beside a 0/0, as in |t − 1|/(t − 1), rounding reaches this many times further.
const ACROSS_A_GAP: f64 = 1e5;
/// A jump is this many times the change just before and just after it. Across a pole or a cusp the ratio is about 2.
const SUDDEN: f64 = 20.0;

fn aside(t: f64) -> f64 {
    (ASIDE * t.abs()).max(LEAST_ASIDE)
}

fn are_alike(first: &[f64], second: &[f64]) -> bool {
    first.iter().zip(second).all(|(a, b)| a == b || a.is_nan() && b.is_nan())
}

/// At the very time of a join, the answer may have taken one side and the equation the other.
pub fn is_a_join(answer: &Answer, place: Place) -> bool {
    let [before, after] =
        [-1.0, 1.0].map(|side| answer.branches(Place { t: place.t + side * aside(place.t), ..place }));
    !answer.model().is_discrete() && !are_alike(&before, &after)
}

/// Where the answer or the equation changes branch between `times`, and where impulses act. In increasing order.
pub fn joins<'a>(answer: &Answer, spots: &Spots<'a>, times: &[f64]) -> Vec<Place<'a>> {
    let model = answer.model();
    // A relation is followed along one height: if it jumps there, so do its curves.
    let Some(any) = times.iter().find_map(|&t| spots.at(t).pop()).filter(|_| !model.is_discrete()) else {
        return Vec::new();
    };
    let branches = |t| answer.branches(Place { t, ..any });
    let mut found = model.impulse_times();
    let mut sorted = times.to_vec();
    sorted.order_by(f64::total_cmp);
    let mut pairs: Vec<&[f64]> = sorted.windows(2).filter(|_| !branches(any.t).is_empty()).collect();
    let distance = |pair: &[f64]| (pair[0] - model.initial_time()).abs();
    pairs.order_by(|a, b| distance(a).total_cmp(&distance(b)));
    let most = found.len() + MOST_JOINS;
    for pair in pairs {
        let (mut from, last) = (pair[0], branches(pair[1]));
        while found.len() < most && from < pair[1] {
            let first = branches(from);
            let is_same = |other: &[f64]| are_alike(&first, other);
            if is_same(&last) {
                break;
            }
            let t = bisect(&|t| is_same(&branches(t)), [from, pair[1]])[1];
            from = t + aside(t);
            if found.iter().all(|known| (known - t).abs() > 2.0 * aside(t)) {
                found.push(if t.abs() < LEAST_ASIDE { 0.0 } else { t });
            }
        }
    }
    found.retain(|&t| [t - 3.0 * aside(t), t + 3.0 * aside(t)].iter().all(|&t| times::is_claimed(answer, t)));
    found.order_by(f64::total_cmp);
    found.dedup();
    found.into_iter().map(|t| Place { t, ..any }).collect()
}

/// The times inside the span at which a formula may jump or end with no step in it, as arctan(tan t) does. Those
/// nearest to the initial time come first.
pub fn breaks(answer: &Answer, constants: &[f64]) -> Vec<f64> {
    let (model, span) = (answer.model(), times::span(answer.model()));
    let signs = |t| answer.hazards(Place { t, height: f64::NAN, constants });
    let start = model.initial_time();
    if model.is_discrete() || signs(start).is_empty() {
        return Vec::new();
    }
    let mut grid: Vec<f64> =
        span.grid(PIECES).chain(times::about(start).filter(|&t| span.contains(t))).collect();
    grid.order_by(f64::total_cmp);
    let mut pairs: Vec<&[f64]> = grid.windows(2).collect();
    pairs.order_by(|a, b| (a[0] - start).abs().total_cmp(&(b[0] - start).abs()));
    let change = |pair: &[f64]| {
        let first = signs(pair[0]);
        let is_same = |t| are_alike(&first, &signs(t));
        let t = (!is_same(pair[1])).then(|| bisect(&is_same, [pair[0], pair[1]])[1])?;
        let is_inside = [-3.0, 3.0].iter().all(|side| span.contains(t + side * aside(t)));
        (is_inside && (t - start).abs() > 3.0 * aside(t)).then_some(if t.abs() < LEAST_ASIDE {
            0.0
        } else {
            t
        })
    };
    pairs.into_iter().filter_map(change).take(MOST_BREAKS).collect()
}

/// What is wrong with the way that the state crosses a join, if anything. If it `is_one_curve`, its pieces must
/// meet even where it has no value.
pub fn flaw(answer: &Answer, join: Place, within: f64, is_one_curve: bool) -> Option<Flaw> {
    let (model, t) = (answer.model(), join.t);
    // Where the answer or the equation has no value, the pieces belong to different solutions.
    let there = answer.sides(Place { t: as_typed(t), ..join });
    let values: Vec<f64> = there.state.iter().map(|entry| entry.value).collect();
    let is_gap = is_one_curve && !all_finite(&values);
    let reach = aside(t) * if is_gap { ACROSS_A_GAP } else { 1.0 };
    let [earlier, before, after, later] =
        [-2.0, -1.0, 1.0, 2.0].map(|side| answer.outline(Place { t: t + side * reach, ..join }));
    let state: Vec<f64> = before.iter().map(|entry| entry.value).collect();
    let kicked = model.after_impulses(t, &state);
    let values = if is_gap { state.clone() } else { values };
    let mut slope = vec![0.0; values.len()];
    model.slope(as_typed(t), &values, &mut slope);
    if !all_finite(&values) || !all_finite(&slope) {
        return None;
    }
    (0..state.len()).find_map(|entry| {
        let (own, asked) = (difference(after[entry], before[entry]), kicked[entry] - state[entry]);
        let drift = (before[entry].value - earlier[entry].value).abs()
            + (later[entry].value - after[entry].value).abs();
        let slack = SUDDEN * drift + within * after[entry].value.abs().max(state[entry].abs());
        let excess = difference(own, numeric::significance::exact(asked));
        (is_known(excess) && exceeds(excess, slack)).then_some(Flaw::Jump {
            t: as_typed(t),
            entry,
            own: own.value,
            asked,
        })
    })
}
