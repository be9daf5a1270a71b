//! The points of an answer at one time: one for a formula, and as many as it has branches for a relation.

use super::times;
use lang::{Answer, Place, Sides};
use numeric::approach::Sample;
use numeric::significance::MARGIN;
use numeric::{Point, Sort, roots};

/// A relation is searched for its unknown over these powers of ten, on both sides of 0.
const POWERS: std::ops::Range<i32> = -16..14;
/// Near 1 the heights are closer, since most curves are there.
const EVEN_HEIGHTS: i32 = 16;
const EVEN_SPACING: f64 = 0.371;
/// Keeps the heights off round numbers, where a relation may have a pole.
const OFFSET: f64 = 1.093;
/// How deep a dip must be to be searched for a small closed curve.
const DIP: f64 = 1.5;
/// A periodic relation has endless branches. Those nearest to the initial value, or to 0, are kept.
const MOST_BRANCHES: usize = 4;

pub struct Spots<'a> {
    answer: &'a Answer,
    constants: &'a [f64],
    /// In increasing order. Empty for a formula.
    heights: Vec<f64>,
    centre: f64,
}

impl<'a> Spots<'a> {
    pub fn new(answer: &'a Answer, constants: &'a [f64]) -> Self {
        let centre = Some(answer.model().initial_state()[0]).filter(|start| start.is_finite()).unwrap_or(0.0);
        let mut heights = Vec::new();
        if answer.is_implicit() {
            let sizes = (2 * POWERS.start..2 * POWERS.end)
                .map(|half| OFFSET * libm::pow(10.0, f64::from(half) / 2.0));
            let sizes = sizes.chain((1..=EVEN_HEIGHTS).map(|count| EVEN_SPACING * f64::from(count)));
            heights.extend(sizes.flat_map(|size| [size, -size]));
            heights.extend(times::beside_numbers(answer).into_iter().skip(8).step_by(3));
            heights.extend([centre / OFFSET, centre * OFFSET].into_iter().filter(|&height| height != 0.0));
            heights.order_by(f64::total_cmp);
            heights.dedup();
        }
        Self { answer, constants, heights, centre }
    }

    /// In increasing order of the unknown.
    pub fn at(&self, t: f64) -> Vec<Place<'a>> {
        let place = |height| Place { t, height, constants: self.constants };
        if !self.answer.is_implicit() {
            return vec![place(f64::NAN)];
        }
        let relation = |height| {
            Some(self.answer.relation(place(height))).filter(|value| value.is_finite()).unwrap_or(f64::NAN)
        };
        let samples: Vec<Point> = self.heights.iter().map(|&height| [height, relation(height)]).collect();
        let mut found: Vec<f64> =
            roots::scan(&relation, &samples, DIP).into_iter().filter_map(|mark| mark.root()).collect();
        found.order_by(|a, b| (a - self.centre).abs().total_cmp(&(b - self.centre).abs()));
        found.truncate(MOST_BRANCHES);
        found.order_by(f64::total_cmp);
        found.into_iter().map(place).collect()
    }

    /// `sides` at a place, where they have values. The doubt in an implicit answer's unknown is added to their noise.
    pub fn sides(&self, place: Place, sides: &dyn Fn(Place) -> Option<Sides>) -> Option<Sides> {
        let mut here = sides(place).filter(Sides::has_value)?;
        if self.answer.is_implicit() {
            let (gap, steepness) = (self.answer.outline(place)[0], self.answer.gradient(place, None)[0]);
            let doubt = (gap.value.abs() + gap.noise) / steepness.value.abs();
            let is_steep = steepness.value.abs() > MARGIN * steepness.noise;
            let near = sides(Place { height: place.height + doubt, ..place }).filter(|_| is_steep)?;
            let widen = |own: &mut [Sample], moved: &[Sample]| {
                own.iter_mut()
                    .zip(moved)
                    .for_each(|(own, moved)| own.noise += (moved.value - own.value).abs())
            };
            widen(&mut here.state, &near.state);
            widen(&mut here.own, &near.own);
            widen(&mut here.asked, &near.asked);
        }
        Some(here).filter(Sides::has_value)
    }
}
