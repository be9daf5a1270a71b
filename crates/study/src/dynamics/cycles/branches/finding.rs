//! What is found of the branches of cycles.

use crate::dynamics::cycles::cycle::{Cycle, Stability};

#[derive(Debug, Default)]
pub struct CycleBranches {
    pub branches: Vec<CycleBranch>,
    /// In order of the parameter.
    pub bifurcations: Vec<CycleBifurcation>,
    pub doubts: Vec<CycleDoubt>,
}

#[derive(Debug)]
pub struct CycleBranch {
    /// In order along the branch, close enough to join by straight lines. A Hopf point is among them, as a cycle of no
    /// size. So is each bifurcation. Their stability is `Undecided`.
    pub points: Vec<CyclePoint>,
    pub ends: [CycleEnd; 2],
}

#[derive(Clone, Debug)]
pub struct CyclePoint {
    pub parameter: f64,
    pub cycle: Cycle,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CycleEnd {
    /// It shrinks on to an equilibrium.
    Hopf,
    /// At a period doubling of another branch, whose cycle it runs twice.
    Doubling,
    /// It joins another branch at a branch point.
    Branch,
    /// At an end of the parameter's range.
    Range,
    /// It meets its other end.
    Closed,
    /// The period grows without bound, as the orbit nears a saddle or a saddle-node.
    InfinitePeriod,
    /// The orbit grows without bound.
    Infinity,
    /// No step succeeds.
    Lost,
    /// It goes on for more steps than are taken.
    TooLong,
}

#[derive(Clone, Debug)]
pub struct CycleBifurcation {
    pub kind: CycleKind,
    pub point: CyclePoint,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CycleKind {
    /// Two cycles meet and vanish.
    Fold,
    PeriodDoubling,
    /// Another branch crosses, as where a symmetry breaks. It is not followed.
    Branch,
    /// A pair of multipliers crosses the unit circle.
    Torus,
}

/// Why the branches may be incomplete. Each has a value of the parameter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CycleDoubt {
    Lost(f64),
    TooLong(f64),
    /// The cycles born at this Hopf point or period doubling could not be started.
    Unstarted(f64),
    /// The cycles born here are beyond the number of doublings or branches that are followed.
    Unfollowed(f64),
    /// Closed orbits fill a region here, so they form no branch.
    Family(f64),
}

impl CycleBranch {
    /// Stretches end to end, each with whether its cycles attract. Neighbours share a point.
    pub fn stretches(&self) -> Vec<(bool, &[CyclePoint])> {
        let attracts = |pair: &[CyclePoint]| {
            let mut kinds =
                pair.iter().map(|point| point.cycle.stability).filter(|&kind| kind != Stability::Undecided);
            kinds.next().map(|first| first == Stability::Attracting && kinds.all(|kind| kind == first))
        };
        // A step that is undecided at both ends, as beside a Hopf point, goes with its neighbours.
        let mut known = self.points.windows(2).find_map(attracts).unwrap_or(false);
        let steps = self.points.windows(2).map(|pair| {
            known = attracts(pair).unwrap_or(known);
            known
        });
        let (steps, mut first) = (steps.collect::<Vec<_>>(), 0);
        let stretches = steps.chunk_by(|a, b| a == b).map(|run| {
            first += run.len();
            (run[0], &self.points[first - run.len()..=first])
        });
        stretches.collect()
    }
}

/// A cycle lies on a step if its period and extremes are within this share of those between the step's ends.
const ON_THE_STEP: f64 = 0.02;

impl CyclePoint {
    pub(super) fn lies_between(&self, from: &Self, to: &Self) -> bool {
        let is_between = |value: &dyn Fn(&Self) -> f64, slack: f64| {
            let (a, b) = (value(from), value(to));
            (a.min(b) - slack..=a.max(b) + slack).contains(&value(self))
        };
        let widths = self.cycle.widths(None);
        let is_alike = |j: usize| {
            let slack = ON_THE_STEP * widths[j];
            (0..2).all(|end| is_between(&|point| point.cycle.extremes[j][end], slack))
        };
        // An unknown that keeps still on the cycle differs by round-off, which is all its width.
        let widest = widths.iter().copied().fold(0.0, f64::max);
        is_between(&|point| point.parameter, ON_THE_STEP * (to.parameter - from.parameter).abs())
            && is_between(&|point| point.cycle.period, ON_THE_STEP * self.cycle.period)
            && (0..widths.len()).all(|j| is_alike(j) || self.cycle.extents()[j] < 1e-7 * widest)
    }
}
