//! The initial values: whether an answer has them, and with which constants.

use super::trial::Trial;
use super::{Miss, members};
use crate::{Studied, Study, far_end, span_length};
use lang::{Answer, Place};
use numeric::approach::{self, Sample, ZOOM};
use numeric::significance::{MARGIN, difference, exact, exceeds, is_known};
use numeric::{Interval, linear, newton};

/// Newton's method starts from the constants of so many members.
const STARTS: usize = 10;
/// How many distances lead up to a limit.
const ZOOMS: i32 = 24;
/// A limit's error is estimated, not bounded, so it is allowed this many times over.
const LIMIT_MARGIN: f64 = 10.0;
/// The share of the span over which a member must take the equation's own sign of a root.
const SETTING_OFF: f64 = 1e-6;

/// The constants with which the answer has the initial values.
pub fn meet(study: &mut Study, answer: &Answer, within: f64) -> Studied<Result<Vec<f64>, Miss>> {
    let (model, count) = (answer.model(), answer.constants().len());
    let mut conditions = Conditions::new(answer);
    if count == 0 {
        return Ok(conditions.miss(&[], within).map_or(Ok(Vec::new()), Err));
    }
    let (start, reach) = (model.initial_time(), SETTING_OFF * span_length(model));
    for (member, is_scaled) in (0..STARTS).flat_map(|member| [(member, false), (member, true)]) {
        study.tick(member as f64 / STARTS as f64)?;
        let mut guess = members::constants(member, count);
        conditions.scales.fill(1.0);
        if is_scaled {
            conditions.rescale(&guess);
            guess.iter_mut().zip(&conditions.scales).for_each(|(constant, scale)| *constant *= scale);
        }
        guess.resize(conditions.scales.len(), 0.0);
        let Some(mut constants) = newton::root(&conditions, &guess, f64::INFINITY) else { continue };
        constants.truncate(count);
        let strict = Some(Interval::new(start - reach, start + reach));
        if conditions.miss(&constants, within).is_none()
            && (Trial { answer, constants: &constants, within, strict }).run(study, false)?.is_ok()
        {
            return Ok(Ok(constants));
        }
    }
    Ok(Err(Miss::Point))
}

/// As equations in the constants, with idle equations or unknowns added to make them as many.
struct Conditions<'a> {
    answer: &'a Answer,
    /// Entries of the answer's outline, and what each must be.
    wanted: Vec<(usize, f64)>,
    scales: Vec<f64>,
}

impl<'a> Conditions<'a> {
    fn new(answer: &'a Answer) -> Self {
        let model = answer.model();
        let state = model.after_impulses(model.initial_time(), model.initial_state());
        let mut wanted: Vec<(usize, f64)> =
            state.into_iter().enumerate().filter(|given| given.1.is_finite()).collect();
        if answer.is_implicit() {
            wanted[0].1 = 0.0;
        }
        let scales = vec![1.0; wanted.len().max(answer.constants().len())];
        Self { answer, wanted, scales }
    }

    /// Some values at the initial time or, if they have none or a branch ends there, their limits from within the span.
    fn at_start(&self, constants: &[f64], values: &dyn Fn(Place) -> Vec<Sample>) -> Vec<Sample> {
        let model = self.answer.model();
        let (start, constants) = (model.initial_time(), &constants[..self.answer.constants().len()]);
        let place = |t| Place { t, height: model.initial_state()[0], constants };
        let distances = (1..=ZOOMS).map(|zoom| (far_end(model) - start) / ZOOM.powi(zoom));
        let times: Vec<f64> =
            distances.map(|distance| start + distance).take_while(|&t| t != start).collect();
        let here = values(place(start));
        let branches = |t| self.answer.branches(place(t)).into_iter().map(f64::to_bits);
        let is_smooth = times.last().is_none_or(|&next| branches(next).eq(branches(start)));
        if model.is_discrete() || is_smooth && here.iter().all(|&value| is_known(value)) {
            return here;
        }
        let rows: Vec<Vec<Sample>> = times.iter().map(|&t| values(place(t))).collect();
        let limit = |(entry, &here): (usize, &Sample)| {
            let limit = approach::limit(&rows.iter().map(|row| row[entry]).collect::<Vec<_>>());
            match limit {
                _ if is_smooth && is_known(here) => here,
                Some(limit) => Sample { noise: limit.noise * LIMIT_MARGIN / MARGIN, ..limit },
                // A formula that is steep at the start has its value there, though no limit can be extrapolated.
                None if is_smooth && here.value.is_finite() => exact(here.value),
                None => exact(f64::NAN),
            }
        };
        here.iter().enumerate().map(limit).collect()
    }

    fn outline(&self, constants: &[f64]) -> Vec<Sample> {
        self.at_start(constants, &|place| self.answer.outline(place))
    }

    /// The derivatives of the conditions by one constant.
    fn column(&self, constants: &[f64], constant: usize) -> Vec<f64> {
        let gradient = self.at_start(constants, &|place| self.answer.gradient(place, Some(constant)));
        self.wanted.iter().map(|&(entry, _)| gradient[entry].value).collect()
    }

    /// Makes each constant's scale what it would take to reach the initial values with that one alone.
    fn rescale(&mut self, constants: &[f64]) {
        let sizes: Vec<f64> = self.wanted.iter().map(|wanted| wanted.1).collect();
        let size = Some(linear::largest(&sizes)).filter(|size| size.is_normal());
        let size = size
            .unwrap_or_else(|| linear::largest(&newton::System::values(self, &vec![0.0; self.scales.len()])));
        for constant in 0..constants.len() {
            let scale = size / linear::largest(&self.column(constants, constant));
            self.scales[constant] = if scale.is_normal() { scale } else { 1.0 };
        }
    }

    fn miss(&self, constants: &[f64], within: f64) -> Option<Miss> {
        let outline = self.outline(constants);
        let largest = self.wanted.iter().fold(0.0, |largest: f64, wanted| largest.max(wanted.1.abs()));
        self.wanted.iter().find_map(|&(entry, asked)| {
            let gap = difference(outline[entry], exact(asked));
            let slack = within * (gap.noise / f64::EPSILON).min(largest.max(1.0));
            let miss = match entry == 0 && self.answer.is_implicit() {
                true => Miss::Point,
                false => Miss::Value { entry, own: outline[entry].value, asked },
            };
            (!is_known(gap) || exceeds(gap, slack)).then_some(miss)
        })
    }
}

impl newton::System for Conditions<'_> {
    fn values(&self, constants: &[f64]) -> Vec<f64> {
        let outline = self.outline(constants);
        let gap = |&(entry, asked): &(usize, f64)| {
            let gap = difference(outline[entry], exact(asked));
            // A condition that no constant enters must hold exactly, or the iteration could never meet it.
            if gap.value.abs() <= gap.noise { 0.0 } else { gap.value }
        };
        let mut gaps: Vec<f64> = self.wanted.iter().map(gap).collect();
        gaps.resize(self.scales.len(), 0.0);
        gaps
    }

    fn jacobian(&self, constants: &[f64]) -> Vec<f64> {
        let size = self.scales.len();
        let mut jacobian = vec![0.0; size * size];
        for constant in 0..self.answer.constants().len() {
            for (row, derivative) in self.column(constants, constant).into_iter().enumerate() {
                jacobian[row * size + constant] = derivative;
            }
        }
        jacobian
    }

    fn scales(&self) -> &[f64] {
        &self.scales
    }
}
