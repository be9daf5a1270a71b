//! How cycles move and change as one parameter goes through its range.
//!
//! `births` starts a branch at each Hopf point and period doubling, and `seeds` finds cycles on other branches.
//! `tracer` follows each as a `curve`, and `special` finds what happens on each step. `crossing` gives the cycles
//! at one value.

mod births;
mod crossing;
mod curve;
mod finding;
mod seeds;
mod special;
mod tracer;
pub mod words;

pub use crossing::{Crossing, CyclesAt};
pub use finding::{
    CycleBifurcation, CycleBranch, CycleBranches, CycleDoubt, CycleEnd, CycleKind, CyclePoint,
};

use super::cycle::{Cycle, Stability};
use super::effort::Effort;
use super::track::Track;
use crate::dynamics::branches::{Branches, BranchesOver, Kind};
use crate::dynamics::overview::OverviewOf;
use crate::dynamics::plane::Plane;
use crate::dynamics::unsuited::Unsuited;
use crate::{Analysis, Quantity, Studied, Study};
use births::Doubling;
use curve::{Family, Loops};
use lang::Varying;
use numeric::{Interval, Sort};
use std::collections::VecDeque;
use std::mem::discriminant;
use tracer::Trace;

/// For one branch, and for the search at one value of the parameter, for every few unknowns.
const BUDGET: u64 = 24_000_000;
const SEARCH_BUDGET: u64 = 1_500_000;
const UNKNOWNS_PER_BUDGET: usize = 6;
/// A seed keeps this share of the range from its ends, or rounding might put it outside.
const INSIDE: f64 = 1e-3;
/// A portrait is between these multiples of its unknown's size across. If not, it reaches `REACH` sizes from 0.
const FITTING: std::ops::Range<f64> = 0.02..500.0;
const REACH: f64 = 3.0;
const MOST_BRANCHES: usize = 12;
/// Branches are followed up to four times the period of the first.
const MOST_DOUBLINGS: usize = 2;
/// Special points are one if they agree to this share of the range and of the period.
const SAME: f64 = 1e-4;

/// Finds nothing for a map, or a model that has no branches of equilibria.
#[derive(Clone, Debug, PartialEq)]
pub struct CycleBranchesOver(pub BranchesOver);

impl Analysis for CycleBranchesOver {
    type Finding = CycleBranches;

    fn run(&self, study: &mut Study) -> Studied<CycleBranches> {
        let (model, equilibria) = (study.model.clone(), study.find(self.0.clone())?);
        let may_cycle = Unsuited::for_cycles(&model).is_none() && model.unknowns().len() > 1;
        let (Ok(equilibria), Ok(varying), true) =
            (&*equilibria, Varying::new(&model, &self.0.parameter), may_cycle)
        else {
            return Ok(CycleBranches::default());
        };
        let sizes = sizes(&varying, equilibria);
        let (plane, range) = (overview(study, &sizes)?, self.0.range);
        let units = plane.as_ref().map_or(sizes, |plane| plane.widths().into());
        let setting = Setting { varying: &varying, range, units: &units };
        let hopfs = setting.within(study, BUDGET, 0.0, |family| {
            let points = equilibria.bifurcations.iter().filter_map(|one| match one.kind {
                Kind::Hopf { frequency, .. } => {
                    Some(births::at_rest(family, one.parameter, &one.state, frequency))
                }
                _ => None,
            });
            points.collect::<Vec<_>>()
        })?;
        let own = model.parameters()[varying.index()].value.clamp(range.at(INSIDE), range.at(1.0 - INSIDE));
        let others = seeds::SHARES.map(|share| range.at(share));
        // In space the search is costly, so where there are Hopf points only the model's own solution is followed.
        let values = match plane.is_some() || hopfs.is_empty() {
            true => [&[own], &others[..]].concat(),
            false => model.has_start().then_some(own).into_iter().collect(),
        };
        let mut survey = Survey {
            setting,
            equilibria,
            hopfs,
            doublings: VecDeque::new(),
            found: CycleBranches::default(),
        };
        survey.follow_births(study)?;
        for value in values {
            let search = |family: Family| seeds::at(family, value, equilibria, plane.as_ref());
            for cycle in setting.within(study, SEARCH_BUDGET, survey.progress(), search)? {
                survey.follow_seed(study, value, cycle)?;
                survey.follow_births(study)?;
            }
        }
        survey.found.bifurcations.order_by(|a, b| a.point.parameter.total_cmp(&b.point.parameter));
        Ok(survey.found)
    }
}

/// The portrait of a model of two unknowns, which holds its start if it has one.
fn overview(study: &mut Study, sizes: &[f64]) -> Studied<Option<Plane>> {
    let model = study.model.clone();
    let [across, up] = [0, 1].map(|j| Quantity::new(&model, &model.unknowns()[j]).ok());
    let plane = across.zip(up).and_then(|axes| Plane::new(&model, &axes.into(), Default::default()));
    let Some(plane) = plane else { return Ok(None) };
    let found = study.find(OverviewOf(plane.clone()))?.window;
    // Round a lone equilibrium the overview has nothing to go by.
    let window = [0, 1].map(|j| match FITTING.contains(&(found[j].width() / sizes[j])) {
        true => found[j],
        false => Interval::new(-REACH * sizes[j], REACH * sizes[j]),
    });
    Ok(Some(plane.through([0, 1].map(|j| {
        let start = Some(model.initial_state()[j]).filter(|_| model.has_start());
        let natural = Interval::holding([window[j].low(), window[j].high()].into_iter().chain(start));
        model.window(j).or(natural).unwrap_or(window[j])
    }))))
}

/// The middling size of each unknown among the equilibria and the initial values. One that is always 0 goes by the equations.
fn sizes(varying: &Varying, equilibria: &Branches) -> Vec<f64> {
    let start = varying.model().initial_state();
    let median = |mut sizes: Vec<f64>| {
        sizes.retain(|size| size.is_normal());
        sizes.order_by(f64::total_cmp);
        sizes.get(sizes.len() / 2).copied()
    };
    let size = |j: usize| {
        median(equilibria.sample.iter().map(|at| at[j].abs()).collect()).unwrap_or(0.0).max(start[j].abs())
    };
    (0..start.len())
        .map(|j| Some(size(j)).filter(|size| size.is_normal()).unwrap_or(equilibria.units[j]))
        .collect()
}

#[derive(Clone, Copy)]
struct Setting<'a> {
    varying: &'a Varying,
    range: Interval,
    units: &'a [f64],
}

impl Setting<'_> {
    fn within<T>(
        self,
        study: &mut Study,
        budget: u64,
        progress: f64,
        work: impl FnOnce(Family) -> T,
    ) -> Studied<T> {
        let Self { varying, range, units } = self;
        Effort::within(study, budget * units.len().div_ceil(UNKNOWNS_PER_BUDGET) as u64, |effort| {
            effort.reach(progress);
            work(Family { effort, varying, range, units })
        })
    }
}

struct Survey<'a> {
    setting: Setting<'a>,
    equilibria: &'a Branches,
    /// Those whose cycles are still to be followed. Each doubling has the number that lead to its branch.
    hopfs: Vec<CyclePoint>,
    doublings: VecDeque<(usize, Doubling)>,
    found: CycleBranches,
}

impl Survey<'_> {
    fn progress(&self) -> f64 {
        let done = self.found.branches.len();
        done as f64 / (done + self.hopfs.len() + self.doublings.len() + 1) as f64
    }

    /// Notes a doubt, unless there is one of its kind.
    fn doubt_once(&mut self, doubt: CycleDoubt) {
        if self.found.doubts.iter().all(|known| discriminant(known) != discriminant(&doubt)) {
            self.found.doubts.push(doubt);
        }
    }

    fn follow_births(&mut self, study: &mut Study) -> Studied {
        while !self.hopfs.is_empty() {
            let hopf = self.hopfs.remove(0);
            let may_be_centre = self.equilibria.bifurcations.iter().any(|one| {
                one.parameter == hopf.parameter
                    && matches!(one.kind, Kind::Hopf { is_supercritical: None, .. })
            });
            self.follow(study, (CycleEnd::Hopf, 0), hopf.clone(), |family| {
                births::beside_hopf(family, &hopf, may_be_centre)
            })?;
        }
        while let Some((depth, doubling)) = self.doublings.pop_front() {
            if doubling.is_of_a_saddle() {
                self.doubt_once(CycleDoubt::Unfollowed(doubling.point.parameter));
                continue;
            }
            let unstarted = CycleDoubt::Unstarted(doubling.point.parameter);
            let birth = (CycleEnd::Doubling, depth);
            self.follow(study, birth, doubling.twice(), |family| doubling.beside(family).ok_or(unstarted))?;
        }
        Ok(())
    }

    fn follow(
        &mut self,
        study: &mut Study,
        (birth, depth): (CycleEnd, usize),
        first: CyclePoint,
        start: impl Fn(Family) -> Result<(Loops, numeric::continuation::Station), CycleDoubt>,
    ) -> Studied {
        if depth > MOST_DOUBLINGS || self.found.branches.len() >= MOST_BRANCHES {
            self.doubt_once(CycleDoubt::Unfollowed(first.parameter));
            return Ok(());
        }
        let mut trace = Trace { points: vec![first], ..Trace::default() };
        let end = self.setting.within(study, BUDGET, self.progress(), |family| {
            start(family).map(|(loops, station)| trace.follow(loops, station, &mut self.hopfs))
        })?;
        match end {
            Ok(end) => self.keep(trace, [birth, end], depth),
            Err(doubt) => self.found.doubts.push(doubt),
        }
        Ok(())
    }

    /// Follows a cycle both ways, unless it is on a branch already.
    fn follow_seed(&mut self, study: &mut Study, value: f64, cycle: Cycle) -> Studied {
        let seed = CyclePoint { parameter: value, cycle };
        let mut steps = self.found.branches.iter().flat_map(|branch| branch.points.windows(2));
        if seed.cycle.stability == Stability::Family {
            self.doubt_once(CycleDoubt::Family(value));
            return Ok(());
        } else if steps.any(|step| seed.lies_between(&step[0], &step[1])) {
            return Ok(());
        } else if self.found.branches.len() >= MOST_BRANCHES {
            self.doubt_once(CycleDoubt::Unfollowed(value));
            return Ok(());
        }
        let track = Track { times: seed.cycle.times, states: seed.cycle.states };
        let (mut trace, mut ends) = (Trace::default(), [CycleEnd::Lost; 2]);
        for side in 0..2 {
            ends[side] = self.setting.within(study, BUDGET, self.progress(), |family| {
                let Some((loops, station)) = Loops::through(family, &track, value) else {
                    return CycleEnd::Lost;
                };
                // The seed is the last point so far, and is made again.
                trace.points.reverse();
                trace.points.pop();
                trace.follow(loops, if side == 0 { station.reversed() } else { station }, &mut self.hopfs)
            })?;
            if ends[side] == CycleEnd::Closed {
                ends = [CycleEnd::Closed; 2];
                break;
            }
        }
        if trace.points.is_empty() {
            self.found.doubts.push(CycleDoubt::Lost(value));
        }
        self.keep(trace, ends, 0);
        Ok(())
    }

    fn keep(
        &mut self,
        Trace { mut points, bifurcations, doublings }: Trace,
        mut ends: [CycleEnd; 2],
        depth: usize,
    ) {
        let width = self.setting.range.width();
        let is_same = |a: &CyclePoint, b: &CyclePoint, within: f64| {
            (a.parameter - b.parameter).abs() < within * width
                && (a.cycle.period / b.cycle.period - 1.0).abs() < within
        };
        for (side, end) in ends.iter_mut().enumerate() {
            let Some(point) = (if side == 0 { points.first_mut() } else { points.last_mut() }) else {
                return;
            };
            let halved = self
                .doublings
                .iter()
                .position(|(_, doubling)| is_same(&doubling.twice(), point, 100.0 * SAME));
            match *end {
                CycleEnd::Lost => self.found.doubts.push(CycleDoubt::Lost(point.parameter)),
                CycleEnd::TooLong => self.found.doubts.push(CycleDoubt::TooLong(point.parameter)),
                CycleEnd::Branch => {
                    point.cycle.stability = Stability::Undecided;
                    if let Some((_, doubling)) = halved.and_then(|index| self.doublings.remove(index)) {
                        (*end, *point) = (CycleEnd::Doubling, doubling.twice());
                    }
                }
                _ => {}
            }
        }
        let first = self.found.bifurcations.len();
        for new in bifurcations {
            // The last step of a closed branch overlaps the first.
            let mut own = self.found.bifurcations[first..].iter();
            if !(ends[1] == CycleEnd::Closed
                && own.any(|known| known.kind == new.kind && is_same(&known.point, &new.point, SAME)))
            {
                self.found.bifurcations.push(new);
            }
        }
        // On a doubled branch the first doubling carries the cascade on. There may be no end to the others.
        let next = |index: usize| if depth > 0 && index > 0 { MOST_DOUBLINGS + 1 } else { depth + 1 };
        self.doublings.extend(doublings.into_iter().enumerate().map(|(index, it)| (next(index), it)));
        if points.len() > 1 {
            self.found.branches.push(CycleBranch { points, ends });
        }
    }
}
