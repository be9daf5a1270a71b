//! The closed orbits of a portrait, from branches that are known already. That spares the search for them.

use super::finding::{CycleBranches, CyclePoint};
use crate::dynamics::cycles::closing::close;
use crate::dynamics::cycles::cycle::{Cycle, Stability};
use crate::dynamics::cycles::effort::Effort;
use crate::dynamics::cycles::flow::Flow;
use crate::dynamics::cycles::planar::{Cycles, CyclesIn};
use crate::dynamics::cycles::track::Track;
use crate::dynamics::plane::Plane;
use crate::{Analysis, Studied, Study};
use numeric::Interval;
use std::rc::Rc;

/// A tenth of the search's, which takes over if this is spent.
const BUDGET: u64 = 400_000;
/// Within this share of the range of a bifurcation, the branches cannot say which cycles there are.
const BESIDE: f64 = 1e-4;
/// Within this share the parameter is at a Hopf point, whose cycle has no size.
const AT: f64 = 1e-9;

/// Branches over a range of a parameter, and the value that the model gives it.
#[derive(Clone)]
pub struct Crossing {
    pub branches: Rc<CycleBranches>,
    pub range: Interval,
    pub value: f64,
}

impl PartialEq for Crossing {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.branches, &other.branches) && self.value == other.value
    }
}

/// As [`CyclesIn`], and as exact, but blind to a cycle that is on no branch. Where the branches leave doubt, it searches.
#[derive(PartialEq)]
pub struct CyclesAt(pub Crossing, pub Plane);

impl Analysis for CyclesAt {
    type Finding = Rc<Cycles>;

    fn run(&self, study: &mut Study) -> Studied<Rc<Cycles>> {
        let Self(crossing, plane) = self;
        let closed = Effort::within(study, BUDGET, |effort| {
            crossing
                .cycles(Flow { effort, model: &plane.model, varied: None }, &plane.ordered(&plane.widths()))
        })?;
        let Some(mut cycles) = closed else { return study.find(CyclesIn(plane.clone())) };
        cycles.retain(|cycle| cycle.states.iter().any(|state| plane.holds(plane.ordered(state), 0.0)));
        Ok(Rc::new(Cycles { cycles, is_cut_short: false }))
    }
}

impl Crossing {
    /// The smallest first. `None` unless each is found where its branch says.
    fn cycles(&self, flow: Flow, units: &[f64]) -> Option<Vec<Cycle>> {
        let (CycleBranches { branches, doubts, .. }, parameter) = (&*self.branches, self.value);
        if branches.is_empty() || !doubts.is_empty() || !self.range.contains(parameter) {
            return None;
        }
        let is_within =
            |share: f64, point: &CyclePoint| (point.parameter - parameter).abs() < share * self.range.width();
        let is_unborn = |point: &CyclePoint| is_within(AT, point) && point.cycle.extents()[0] == 0.0;
        let mut found: Vec<CyclePoint> = Vec::new();
        for step in branches.iter().flat_map(|branch| branch.points.windows(2)) {
            let (from, to) = (&step[0], &step[1]);
            if step.iter().any(is_unborn) {
                continue;
            } else if step
                .iter()
                .any(|end| end.cycle.stability == Stability::Undecided && is_within(BESIDE, end))
            {
                return None;
            }
            let share = (parameter - from.parameter) / (to.parameter - from.parameter);
            if !(0.0..=1.0).contains(&share) {
                continue;
            }
            let cycle = close(flow, &between(&from.cycle, &to.cycle, share), units)?;
            let point = CyclePoint { parameter, cycle };
            let is_like = |other: &CyclePoint| other.cycle.stability == point.cycle.stability;
            if !point.lies_between(from, to) || !step.iter().any(is_like) {
                return None;
            }
            // A cycle at the end of a step also begins the next.
            if !found.iter().any(|known| is_like(known) && point.lies_between(known, known)) {
                let place =
                    found.partition_point(|known| known.cycle.extents()[0] < point.cycle.extents()[0]);
                found.insert(place, point);
            }
        }
        Some(found.into_iter().map(|point| point.cycle).collect())
    }
}

/// The nearer of two cycles, moved and stretched a `share` of the way from the first to the second.
fn between(from: &Cycle, to: &Cycle, share: f64) -> Track {
    let mixed = |a: f64, b: f64| a + share * (b - a);
    let near = if share < 0.5 && from.extents()[0] > 0.0 || to.extents()[0] == 0.0 { from } else { to };
    let [starts, ends, own] = [from, to, near].map(Cycle::extents);
    let middle = |cycle: &Cycle, j: usize| cycle.extremes[j][0].midpoint(cycle.extremes[j][1]);
    let moved = |(j, value): (usize, &f64)| {
        // Beside a Hopf point it is the square of the size that goes evenly.
        let stretch = mixed(starts[j].powi(2), ends[j].powi(2)).sqrt() / own[j];
        mixed(middle(from, j), middle(to, j)) + stretch * (value - middle(near, j))
    };
    Track {
        times: near.times.iter().map(|t| t * mixed(from.period, to.period) / near.period).collect(),
        states: near.states.iter().map(|state| state.iter().enumerate().map(moved).collect()).collect(),
    }
}
