//! Following one branch of cycles one way, to its end. The loop is cut afresh after each step.

use super::births::{Doubling, OFF_THE_PERIOD, OFF_THE_POINT};
use super::curve::{Family, Loops, TOLERANCE, parameter, trend};
use super::finding::{CycleBifurcation, CycleEnd, CycleKind, CyclePoint};
use super::special;
use crate::dynamics::cycles::cycle::Stability;
use numeric::continuation::{Control, Station, Walk};
use numeric::linear::{eigenvalues, solve};

const CONTROL: Control =
    Control { first: 0.02, longest: 0.1, shortest: 1e-6, turn: 0.4, tolerance: TOLERANCE };
const MOST_POINTS: usize = 500;
/// The period grows without bound if the parameter moves by less than this share of its range for each factor of e
/// in it, and it has either grown `LONG` times or passes within `GRAZING` of its size of a saddle.
const SETTLED: f64 = 3e-6;
const LONG: f64 = 100.0;
const GRAZING: f64 = 1e-3;
/// The same is concluded of a branch that is lost within this factor of those marks.
const NEARLY: f64 = 30.0;
/// It is also concluded once the period has grown `SLOWER` times, within `BESIDE` of a saddle, while the parameter kept
/// within `WINDING` of its range and each width within `SAME_SHAPE`.
const SLOWER: f64 = 1.2;
const BESIDE: f64 = 0.2;
const WINDING: f64 = 1e-5;
const SAME_SHAPE: f64 = 0.01;
/// A cycle this many times the largest unit has gone to infinity. One this share of its greatest size has vanished.
const HUGE: f64 = 1e5;
const VANISHED: f64 = 1e-5;
/// No step along one branch multiplies both the period and a width by as much as these.
const JUMP: [f64; 2] = [1.25, 1.5];

#[derive(Default)]
pub struct Trace {
    pub points: Vec<CyclePoint>,
    pub bifurcations: Vec<CycleBifurcation>,
    pub doublings: Vec<Doubling>,
}

impl Trace {
    /// A branch that ends at one of the Hopf points still to be followed takes it from the list.
    pub fn follow(&mut self, mut loops: Loops, first: Station, hopfs: &mut Vec<CyclePoint>) -> CycleEnd {
        let (family, is_rising, opening) = (loops.family, trend(&first)[1] > 0.0, self.points.len());
        if !family.range.contains(parameter(&first)) {
            return CycleEnd::Range;
        }
        let Some(point) = loops.point(&first) else { return CycleEnd::Lost };
        self.points.push(point);
        let mut walk = Walk::new(first, CONTROL);
        while self.points.len() < MOST_POINTS {
            let Ok(left) = walk.advance(&mut loops);
            let Some(left) = left else { return self.why_stuck(family, &walk.here) };
            let (value, previous) = (parameter(&walk.here), self.points[self.points.len() - 1].clone());
            let edge = value.clamp(family.range.low(), family.range.high());
            if edge != value {
                walk.here = loops.locate([&left, &walk.here], &|_, station| parameter(station) - edge);
            }
            let (Some(mut point), Some(shot)) = (loops.point(&walk.here), loops.shot(&walk.here.at)) else {
                return self.why_stuck(family, &left);
            };
            if has_jumped(&previous, &point) {
                return self.why_stuck(family, &left);
            }
            let passes_one =
                [&previous, &point].map(|end| special::product(&end.cycle.multipliers, 1.0) > 0.0);
            // On the side branch of a pitchfork, a multiplier touches 1 and the parameter turns back.
            if left.orientation != walk.here.orientation
                && passes_one[0] == passes_one[1]
                && trend(&left)[1] * trend(&walk.here)[1] < 0.0
            {
                let tip = loops.locate([&left, &walk.here], &|_, station| trend(station)[1]);
                self.points.extend(loops.point(&tip));
                return CycleEnd::Branch;
            }
            let has_closed = self.points.len() > opening + 3
                && is_rising == (value > previous.parameter)
                && self.points[0].lies_between(&previous, &point);
            self.note_bifurcations(&mut loops, [&left, &walk.here], [&previous, &point]);
            if has_closed {
                self.points.push(self.points[0].clone());
                return CycleEnd::Closed;
            }
            if edge != value {
                point.parameter = if (point.parameter - edge).abs() < TOLERANCE * family.range.width() {
                    edge
                } else {
                    point.parameter
                };
                self.points.push(point);
                return CycleEnd::Range;
            }
            self.points.push(point);
            if let Some(end) = self.end(family, &walk.here, &previous, hopfs) {
                return end;
            }
            if let Some((fresh, station)) = Loops::through(family, &shot.track(), value) {
                let ([a, b], [c, d]) = (trend(&walk.here), trend(&station));
                let agrees = a * c + (b / family.range.width()) * (d / family.range.width()) > 0.0;
                (loops, walk.here) = (fresh, if agrees { station } else { station.reversed() });
            }
        }
        CycleEnd::TooLong
    }

    fn note_bifurcations(&mut self, loops: &mut Loops, ends: [&Station; 2], points: [&CyclePoint; 2]) {
        for (kind, station, point) in special::between(loops, ends, points) {
            // So near its birth a cycle's multiplier is 1 but for the solver's error, which may have either sign.
            let (birth, width) = (&self.points[0], loops.family.range.width());
            let is_newborn = birth.cycle.stability == Stability::Undecided
                && (point.parameter - birth.parameter).abs() < OFF_THE_POINT[0] * width
                && (point.cycle.period / birth.cycle.period - 1.0).abs() < OFF_THE_PERIOD / 10.0;
            if is_newborn && matches!(kind, CycleKind::Fold | CycleKind::Branch) {
                self.points.truncate(1);
                continue;
            }
            if kind == CycleKind::PeriodDoubling {
                self.doublings.push(Doubling {
                    sections: loops.sections.clone(),
                    at: station.at,
                    point: point.clone(),
                });
            }
            self.points.push(point.clone());
            self.bifurcations.push(CycleBifurcation { kind, point });
        }
    }

    fn end(
        &mut self,
        family: Family,
        here: &Station,
        previous: &CyclePoint,
        hopfs: &mut Vec<CyclePoint>,
    ) -> Option<CycleEnd> {
        let last = &self.points[self.points.len() - 1];
        let size = |point: &CyclePoint| {
            point
                .cycle
                .extents()
                .iter()
                .zip(family.units)
                .map(|(extent, unit)| extent / unit)
                .fold(0.0, f64::max)
        };
        let widths = last.cycle.widths(Some(family.units));
        let is_reached = |hopf: &CyclePoint| {
            let is_inside =
                |j: usize| (hopf.cycle.states[0][j] - last.cycle.states[0][j]).abs() < 2.0 * widths[j];
            (hopf.parameter - last.parameter).abs() < OFF_THE_POINT[1] * family.range.width()
                && (hopf.cycle.period / last.cycle.period - 1.0).abs() < OFF_THE_PERIOD
                && (0..widths.len()).all(is_inside)
        };
        let greatest = self.points.iter().map(size).fold(0.0, f64::max);
        if size(last) < size(previous).min(greatest / 4.0) {
            if let Some(index) = hopfs.iter().position(is_reached) {
                self.points.push(hopfs.remove(index));
                return Some(CycleEnd::Hopf);
            } else if size(last) < VANISHED * greatest {
                return Some(CycleEnd::Hopf);
            }
        }
        if size(last) > HUGE {
            return Some(CycleEnd::Infinity);
        }
        (self.period_is_unbounded(family, here, 1.0) || self.only_slows(family))
            .then_some(CycleEnd::InfinitePeriod)
    }

    /// Beside a saddle-focus the branch winds to and fro for ever, so its tangent never settles, though the orbit does.
    fn only_slows(&self, family: Family) -> bool {
        let last = &self.points[self.points.len() - 1];
        let (extents, widths) = (last.cycle.extents(), last.cycle.widths(Some(family.units)));
        let is_alike = |point: &&CyclePoint| {
            let own = point.cycle.extents();
            (point.parameter - last.parameter).abs() < WINDING * family.range.width()
                && (0..own.len()).all(|j| (own[j] - extents[j]).abs() < SAME_SHAPE * widths[j])
        };
        let mut alike = self.points.iter().rev().take_while(is_alike);
        alike.any(|point| last.cycle.period > SLOWER * point.cycle.period)
            && grazes_a_saddle(family, last, BESIDE)
    }

    fn why_stuck(&self, family: Family, here: &Station) -> CycleEnd {
        let (value, range) = (parameter(here), family.range);
        match () {
            _ if family.effort.is_spent() => CycleEnd::TooLong,
            _ if self.period_is_unbounded(family, here, NEARLY) => CycleEnd::InfinitePeriod,
            // The equations may have no value beyond.
            _ if (value - range.low()).min(range.high() - value) < SETTLED * range.width() => CycleEnd::Range,
            _ => CycleEnd::Lost,
        }
    }

    fn period_is_unbounded(&self, family: Family, here: &Station, slack: f64) -> bool {
        let ([growth, drift], last) = (trend(here), &self.points[self.points.len() - 1]);
        let shortest = self.points.iter().map(|point| point.cycle.period).fold(f64::INFINITY, f64::min);
        // In a canard explosion too the parameter stands still, but there is no saddle.
        drift.abs() < slack * SETTLED * family.range.width() * growth
            && (last.cycle.period > LONG / slack.sqrt() * shortest
                || grazes_a_saddle(family, last, slack * GRAZING))
    }
}

/// Beside a saddle, two quite different orbits can cut the same sections at nearly the same points.
fn has_jumped(before: &CyclePoint, after: &CyclePoint) -> bool {
    let has_doubled =
        before.cycle.extents().iter().zip(after.cycle.extents()).any(|(old, new)| new > JUMP[1] * old);
    after.cycle.period > JUMP[0] * before.cycle.period && has_doubled
}

/// Whether a step of Newton's method, from where the orbit is slowest, comes to a saddle within `reach`.
fn grazes_a_saddle(family: Family, point: &CyclePoint, reach: f64) -> bool {
    let (flow, widths) = (family.flow(point.parameter), point.cycle.widths(Some(family.units)));
    let n = widths.len();
    let length = |vector: &[f64]| {
        vector.iter().zip(&widths).map(|(entry, width)| entry / width).fold(0.0, libm::hypot)
    };
    let rates = |state: &[f64]| {
        let mut rates = vec![0.0; n];
        flow.slope(state, &mut rates);
        rates
    };
    let slowest = point.cycle.states.iter().min_by(|a, b| length(&rates(a)).total_cmp(&length(&rates(b))));
    slowest.is_some_and(|state| {
        let mut matrix = vec![0.0; n * n];
        flow.jacobian(state, &mut matrix);
        let is_saddle =
            eigenvalues(&matrix, n).is_some_and(|values| values[0].re < 0.0 && values[n - 1].re > 0.0);
        is_saddle && solve(&matrix, &rates(state)).is_some_and(|step| length(&step) < reach)
    })
}
