//! The members of a family such as `x[k]`, sampled along a run.

use crate::profile::member_of;
use crate::{Analysis, Halt, Quantity, Studied, Study, sample};
use lang::{Model, Settings, Solved};
use numeric::{Point, Sort, bisection, golden_section};
use std::rc::Rc;

/// Enough for a curve to look smooth.
const FEWEST_SAMPLES: usize = 400;
/// Eight megabytes.
const MOST_VALUES: usize = 1_000_000;
/// A rate is in doubt by this share of its mean over the run.
const RATE_ERROR: f64 = 1e-5;
/// A gap below this share of the first one is a touch: an event finds its guard only to round-off.
const TOUCHING: f64 = 1e-9;

/// Finds a family's values along a run, unless they are too many.
#[derive(PartialEq)]
pub struct Members {
    pub name: String,
    /// In increasing order.
    pub indices: Vec<i64>,
    settings: Settings,
}

pub struct Family {
    pub name: String,
    /// In increasing order.
    pub indices: Vec<i64>,
    pub members: Vec<Quantity>,
    pub solved: Rc<Solved>,
    /// Every step of the run, and some times inside each.
    pub times: Vec<f64>,
    /// For each member, its value at each of `times`.
    pub columns: Vec<Vec<f64>>,
}

/// The first time that a member touches the one before it or, if none does, the nearest that one comes.
pub struct Approach {
    /// The place in the family of the one behind.
    pub behind: usize,
    pub t: f64,
    /// Exactly 0 for a touch.
    pub gap: f64,
}

impl Members {
    /// The `wanted` family or, if the model has none of that name, its first.
    pub fn of(model: &Model, wanted: &str, settings: Settings) -> Option<Self> {
        let all =
            || model.columns().iter().filter_map(|column| member_of(column)).filter(|member| member.2 == 0);
        let (name, ..) = all().find(|(name, ..)| *name == wanted).or(all().next())?;
        let mut indices: Vec<i64> = all().filter(|member| member.0 == name).map(|member| member.1).collect();
        indices.order();
        Some(Self { name: name.into(), indices, settings })
    }
}

impl Analysis for Members {
    type Finding = Option<Rc<Family>>;

    fn run(&self, study: &mut Study) -> Studied<Self::Finding> {
        let (name, indices) = (self.name.clone(), self.indices.clone());
        let members = indices.iter().map(|index| Quantity::new(&study.model, &format!("{name}[{index}]")));
        let members = members.collect::<Result<Vec<_>, _>>().map_err(Halt::Refused)?;
        let solved = study.run(self.settings.clone())?;
        let parts = if study.model.is_discrete() { 1 } else { FEWEST_SAMPLES.div_ceil(solved.len()).max(2) };
        if solved.len() * parts * members.len() > MOST_VALUES {
            return Ok(None);
        }
        let mut times = vec![solved.time(0)];
        for row in 1..solved.len() {
            let (from, to) = (solved.time(row - 1), solved.time(row));
            times.extend((0..parts).rev().map(|left| to - (to - from) * left as f64 / parts as f64));
        }
        times.dedup();
        let columns = sample::columns_at(study, &solved, &members, &times)?;
        Ok(Some(Rc::new(Family { name, indices, members, solved, times, columns })))
    }
}

impl Family {
    /// Each member's index and greatest value or, with a `sign` of −1, its least.
    pub fn extremes(&self, study: &mut Study, sign: f64) -> Studied<Vec<Point>> {
        let mut points = Vec::new();
        for (member, column) in self.columns.iter().enumerate() {
            study.tick(member as f64 / self.columns.len() as f64)?;
            let best = (0..column.len()).max_by(|&a, &b| (sign * column[a]).total_cmp(&(sign * column[b])));
            let [_, height] =
                golden_section::peak_near(&|t| sign * self.value(member, t), &self.times, best.unwrap_or(0));
            points.push([self.indices[member] as f64, sign * height]);
        }
        Ok(points)
    }

    /// How much faster a member is than the one before it.
    pub fn closing_speed(&self, behind: usize, t: f64) -> f64 {
        let speed = |member: usize| self.solved.value_at(&self.members[member].formula.derivative(), t);
        speed(behind).zip(speed(behind - 1)).map_or(f64::NAN, |(own, other)| own - other)
    }

    /// NaN where the run has no value.
    pub fn value(&self, member: usize, t: f64) -> f64 {
        self.solved.value_at(&self.members[member].formula, t).unwrap_or(f64::NAN)
    }

    /// `None` unless there are two or more members, and each starts behind the one before.
    pub fn approach(&self) -> Option<Approach> {
        let gap = |behind: usize, at: usize| self.columns[behind - 1][at] - self.columns[behind][at];
        let gap_at = |behind: usize, t: f64| self.value(behind - 1, t) - self.value(behind, t);
        let followers = 1..self.members.len();
        if followers.is_empty() || !followers.clone().all(|behind| gap(behind, 0) > 0.0) {
            return None;
        }
        let mut nearest = (1, 0);
        for at in 1..self.times.len() {
            let touching = followers.clone().filter(|&behind| gap(behind, at) <= TOUCHING * gap(behind, 0));
            let touches = touching.map(|behind| {
                let t = bisection::crossing(&|t| gap_at(behind, t), self.times[at - 1], self.times[at]);
                Approach { behind, t, gap: 0.0 }
            });
            if let Some(first) = touches.min_by(|a, b| a.t.total_cmp(&b.t)) {
                return Some(first);
            }
            for behind in followers.clone() {
                if gap(behind, at) < gap(nearest.0, nearest.1) {
                    nearest = (behind, at);
                }
            }
        }
        let (behind, at) = nearest;
        let [t, lack] = golden_section::peak_near(&|t| -gap_at(behind, t), &self.times, at);
        Some(Approach { behind, t, gap: (-lack).max(0.0) })
    }
}

/// For each of `times`, whether the position's rate on the way there is below `limit`.
pub fn slow_spells(times: &[f64], positions: &[f64], limit: f64) -> Vec<bool> {
    let rate = |from: usize, to: usize| (positions[to] - positions[from]) / (times[to] - times[from]);
    // A car at rest must not be slower than 0 through the solver's error.
    let margin = RATE_ERROR * rate(0, times.len() - 1).abs();
    let is_slow = |to: usize| rate(to - 1, to) < limit - margin;
    (0..times.len()).map(|at| times.len() > 1 && is_slow(at.max(1))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Unlimited;

    /// The gap between the two is `lead` − sin t.
    fn pair(lead: f64) -> Rc<Family> {
        let text = format!("for k in 1..2: x[k]' = (k - 1) cos(t)\nx[1](0) = {lead}; x[2](0) = 0; t in 0..3");
        let model = lang::compile(&text).unwrap();
        let members = Members::of(&model, "", Settings::default()).unwrap();
        Option::clone(&Study::new(model, &mut Unlimited).find(members).unwrap()).unwrap()
    }

    #[test]
    fn the_nearest_approach_and_the_extremes_are_found_between_samples() {
        let family = pair(1.5);
        let Approach { behind, t, gap } = family.approach().unwrap();
        assert!(behind == 1 && (t - std::f64::consts::FRAC_PI_2).abs() < 1e-3 && (gap - 0.5).abs() < 1e-6);
        let extremes = |sign| {
            family.extremes(&mut Study::new(family.solved.model().clone(), &mut Unlimited), sign).unwrap()[1]
        };
        assert!((extremes(1.0)[1] - 1.0).abs() < 1e-6);
        assert_eq!(extremes(-1.0), [2.0, 0.0]);
    }

    #[test]
    fn a_touch_has_its_time_and_closing_speed() {
        let family = pair(0.5);
        let Approach { behind, t, gap } = family.approach().unwrap();
        assert!(gap == 0.0 && (t - 0.5_f64.asin()).abs() < 1e-6);
        assert!((family.closing_speed(behind, t) - 0.75_f64.sqrt()).abs() < 1e-6);
        assert!(pair(-1.0).approach().is_none());
    }

    #[test]
    fn standing_still_is_not_rolling_backward() {
        let spells = slow_spells(&[0.0, 1.0, 2.0, 3.0], &[0.0, 5.0, 5.0 - 1e-9, 4.0], 0.0);
        assert_eq!(spells, [false, false, false, true]);
    }
}
