//! The conditions of a boundary-value problem: whether an answer meets them, and with which constants.

use super::{Miss, members};
use crate::{Studied, Study};
use lang::{Answer, Boundary, Place};
use numeric::approach::Sample;
use numeric::linear::{CompletePivoting, dot};
use numeric::significance::{MARGIN, is_known};

/// Gauss and Newton's method starts from the constants of so many members, and takes so many steps.
const STARTS: usize = 10;
const STEPS: usize = 30;
const NEGLIGIBLE: f64 = 1e-12;
/// Where a formula has no value at a point, as sin(x)/x has none at 0, it is read this share of the span inside.
const INSIDE: f64 = 1e-7;
/// A condition is met to this share of what it reads, as far as that reaches anywhere between the points.
const MET: f64 = 1e-9;
const SAMPLES: u32 = 8;

/// The constants with which the answer meets the conditions.
pub fn meet(
    study: &mut Study,
    answer: &Answer,
    boundary: &Boundary,
    within: f64,
) -> Studied<Result<Vec<f64>, Miss>> {
    let (count, conditions) = (answer.constants().len(), Conditions { answer, boundary });
    if count == 0 {
        return Ok(conditions.miss(&[], within).map_or(Ok(Vec::new()), Err));
    }
    for member in 0..STARTS {
        study.tick(member as f64 / STARTS as f64)?;
        let mut constants = members::constants(member, count);
        for _ in 0..STEPS {
            conditions.improve(&mut constants);
        }
        if conditions.miss(&constants, within).is_none() {
            return Ok(Ok(constants));
        }
    }
    Ok(Err(Miss::Point))
}

struct Conditions<'a> {
    answer: &'a Answer,
    boundary: &'a Boundary,
}

impl Conditions<'_> {
    /// Some values at each point in turn, each with its noise.
    fn at_points(&self, constants: &[f64], values: &dyn Fn(Place) -> Vec<Sample>) -> Vec<Sample> {
        let ((from, to), at) = (self.boundary.ends(), |t| values(Place { t, height: f64::NAN, constants }));
        let read = |&t: &f64| {
            let offset = INSIDE * if t == to { from - to } else { to - from };
            let (near, further) = (at(t + offset), at(t + 2.0 * offset));
            let limit = |j: usize| {
                let change = further[j].value - near[j].value;
                Sample { value: near[j].value - change, noise: near[j].noise + INSIDE * change.abs() }
            };
            at(t)
                .into_iter()
                .enumerate()
                .map(|(j, own)| if is_known(own) { own } else { limit(j) })
                .collect::<Vec<_>>()
        };
        self.boundary.points().iter().flat_map(read).collect()
    }

    fn improve(&self, constants: &mut [f64]) {
        let states = values(&self.at_points(constants, &|place| self.answer.outline(place)));
        let column =
            |k: usize| values(&self.at_points(constants, &|place| self.answer.gradient(place, Some(k))));
        let (columns, by_state): (Vec<_>, _) =
            ((0..constants.len()).map(column).collect(), self.boundary.jacobian(&states));
        let matrix =
            by_state.chunks(states.len()).flat_map(|row| columns.iter().map(|column| dot(row, column)));
        let factors = CompletePivoting::new(matrix.collect(), constants.len(), NEGLIGIBLE);
        let (change, _) = factors.solve(&self.boundary.misses(&states));
        constants.iter_mut().zip(change).for_each(|(constant, change)| *constant -= change);
    }

    fn miss(&self, constants: &[f64], within: f64) -> Option<Miss> {
        let (samples, (from, to)) =
            (self.at_points(constants, &|place| self.answer.outline(place)), self.boundary.ends());
        let (states, mut sizes) = (values(&samples), vec![0.0_f64; self.answer.model().unknowns().len()]);
        for t in (0..SAMPLES).map(|k| from + (to - from) * numeric::kronecker::coordinate(k + 1, 0)) {
            let outline = self.answer.outline(Place { t, height: f64::NAN, constants });
            sizes.iter_mut().zip(outline).for_each(|(size, sample)| *size = size.max(sample.value.abs()));
        }
        let share = MET.max(within);
        let doubts = samples
            .iter()
            .zip(sizes.iter().cycle())
            .map(|(sample, size)| MARGIN * sample.noise + share * size);
        let (doubts, jacobian): (Vec<f64>, _) = (doubts.collect(), self.boundary.jacobian(&states));
        let at_rest = self.boundary.misses(&vec![0.0; states.len()]);
        let rows = self.boundary.misses(&states).into_iter().zip(jacobian.chunks(states.len()));
        rows.enumerate().find_map(|(condition, (by, row))| {
            let read = row.iter().zip(&doubts).filter(|term| *term.0 != 0.0);
            let slack: f64 = read.map(|(entry, doubt)| entry.abs() * doubt).sum();
            // Constants that resonance has made huge must not excuse a miss of the very value that is asked for.
            let is_ignored = at_rest[condition] != 0.0 && slack > at_rest[condition].abs() / 2.0;
            (by.is_nan() || by.abs() > slack || is_ignored && !constants.is_empty())
                .then_some(Miss::Condition { condition, by })
        })
    }
}

fn values(samples: &[Sample]) -> Vec<f64> {
    samples.iter().map(|sample| sample.value).collect()
}
