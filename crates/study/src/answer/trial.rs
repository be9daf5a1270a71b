//! One member of an answer's family, put into the equations.

use super::spots::Spots;
use super::{Flaw, Residual, ending, jumps, times};
use crate::{Studied, Study};
use lang::{Answer, Place, Sides};
use numeric::Interval;
use numeric::rounding::as_typed;
use numeric::significance::{exceeds, rank};

/// A point tells in an answer's favour only if the state there is known to this share of its size.
const RESOLVED: f64 = 1e-9;
/// A formula may have a value at a lone point, which shows nothing.
const FEWEST_POINTS: usize = 3;
/// A residual within this share of its terms everywhere may come from a coefficient rounded to three figures.
const CLOSE: f64 = 2e-3;
/// Where rounding hides the Wronskian's rank at one point it may not at another, but it is not tried for ever.
const RANK_EVERY: usize = 4;
/// Each point of an implicit answer takes a search, so most of its members are tried at only some of the times.
const IMPLICIT_STRIDE: usize = 3;
/// The scales after so many joins are searched for transients.
const MOST_TRANSIENTS: usize = 4;

pub struct Trial<'a> {
    pub answer: &'a Answer,
    pub constants: &'a [f64],
    pub within: f64,
    /// Where it must be one curve, with no gap that it jumps across and no other sign of a root in the equation.
    pub strict: Option<Interval>,
}

#[derive(Default)]
pub struct Passed {
    pub has_value: bool,
    /// Whether it was seen to hold at enough points.
    pub is_telling: bool,
    pub independent: usize,
    /// A point outside the strict times at which it needs the other sign of a root.
    pub other_root: Option<Residual>,
}

/// The first entry whose residual is more than rounding and a share of the terms in it.
pub fn failing_entry(sides: &Sides, within: f64) -> Option<usize> {
    let largest = sides.state.iter().fold(0.0, |largest: f64, entry| largest.max(entry.value.abs()));
    (0..sides.state.len()).find(|&entry| {
        let (residual, own) = (sides.residual(entry), sides.own[entry].value.abs());
        let terms = (residual.noise / f64::EPSILON).min(largest.max(own));
        exceeds(residual, within * terms)
    })
}

fn is_resolved(sides: &Sides) -> bool {
    let largest = sides.state.iter().fold(0.0, |largest: f64, entry| largest.max(entry.value.abs()));
    sides.state.iter().all(|entry| entry.noise <= RESOLVED * largest)
}

impl Trial<'_> {
    pub fn run(&self, study: &mut Study, is_thorough: bool) -> Studied<Result<Passed, Flaw>> {
        let (answer, model) = (self.answer, self.answer.model());
        let spots = Spots::new(answer, self.constants);
        let mut times = times::all(answer, is_thorough);
        let joins = jumps::joins(answer, &spots, &times);
        if answer.is_implicit() && !is_thorough {
            times = times.into_iter().step_by(IMPLICIT_STRIDE).collect();
        }
        times.extend(joins.windows(2).map(|pair| pair[0].t.midpoint(pair[1].t)));
        times.extend(joins.iter().take(MOST_TRANSIENTS).flat_map(|join| times::about(join.t)));
        let end = ending::first(answer);
        times.retain(|&t| times::is_claimed(answer, t) && ending::is_before(answer, end, t));

        let (mut passed, mut holding, mut first, mut is_close) = (Passed::default(), 0_usize, None, true);
        let (mut is_ever_lost, mut is_ever_seen) = (false, false);
        let most_independent = self.constants.len().min(model.unknowns().len());
        for (index, &t) in times.iter().enumerate() {
            study.tick(index as f64 / times.len() as f64)?;
            for place in spots.at(t) {
                let Some(sides) = spots.sides(place, &|place| Some(answer.sides_in_range(place))) else {
                    continue;
                };
                passed.has_value = true;
                let Some(entry) = failing_entry(&sides, self.within) else {
                    is_ever_lost |= !is_resolved(&sides);
                    if is_resolved(&sides) {
                        is_ever_seen |= sides.state.iter().any(|entry| entry.value.is_normal());
                        if passed.independent < most_independent && holding.is_multiple_of(RANK_EVERY) {
                            passed.independent = passed.independent.max(self.rank(place));
                        }
                        holding += 1;
                    }
                    continue;
                };
                if jumps::is_a_join(answer, place) {
                    continue;
                }
                let other = spots.sides(place, &|place| answer.sides_by_other_roots(place));
                let is_other_root = other.is_some_and(|other| failing_entry(&other, self.within).is_none());
                let (height, own, asked) =
                    (sides.state[0].value, sides.own[entry].value, sides.asked[entry].value);
                let residual = Residual {
                    t,
                    height,
                    entry,
                    own,
                    asked,
                    is_close: false,
                    is_other_root,
                    is_rescaled: sides.is_rescaled,
                };
                if is_other_root && !self.strict.is_some_and(|span| span.contains(t)) {
                    passed.other_root.get_or_insert(residual);
                    continue;
                }
                first.get_or_insert(residual);
                is_close &= failing_entry(&sides, CLOSE).is_none() || !times::span(model).contains(t);
            }
            if !is_close {
                break;
            }
        }
        if let Some(residual) = first {
            let is_close = is_close && times::span(model).contains(residual.t);
            return Ok(Err(Flaw::Residual(Residual { is_close, ..residual })));
        }
        // Where a lost value and its rounding have both underflowed, it only seems to be an exact 0.
        passed.is_telling =
            holding >= FEWEST_POINTS.min(times.len()).max(1) && (is_ever_seen || !is_ever_lost);
        let is_reached = |flaw: &Flaw| flaw.time().is_some_and(|t| ending::is_before(answer, end, t));
        Ok(self.jump(&joins).filter(is_reached).map_or(Ok(passed), Err))
    }

    fn jump(&self, joins: &[Place]) -> Option<Flaw> {
        let is_strict = |t| self.strict.is_some_and(|span| span.contains(t));
        let flaw = |join: Place| jumps::flaw(self.answer, join, self.within, is_strict(join.t));
        joins.iter().copied().find_map(flaw).or_else(|| {
            let breaks = self.strict.map(|_| jumps::breaks(self.answer, self.constants)).unwrap_or_default();
            let places = breaks.into_iter().map(|t| Place { t, height: f64::NAN, constants: self.constants });
            let is_new = |place: &Place| {
                is_strict(place.t) && !joins.iter().any(|join| as_typed(join.t) == as_typed(place.t))
            };
            places.filter(is_new).find_map(flaw)
        })
    }

    /// Of the derivatives of the state by the constants.
    fn rank(&self, place: Place) -> usize {
        rank((0..self.constants.len()).map(|constant| self.answer.direction(place, constant)).collect())
    }
}
