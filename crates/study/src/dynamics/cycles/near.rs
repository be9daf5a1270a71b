//! The closed orbit near a model's initial values: one that passes close by, or that the solution tends to, forward
//! or backward.

use super::closing::close;
use super::course::Course;
use super::cycle::{Cycle, Stability};
use super::effort::Effort;
use super::flow::Flow;
use super::planar::CyclesIn;
use super::track::{Track, distance};
use crate::dynamics::plane::Plane;
use crate::dynamics::unsuited::Unsuited;
use crate::{Analysis, Halt, Quantity, Studied, Study};
use lang::Model;
use numeric::Interval;

const BUDGET: u64 = 6_000_000;
/// The solution is followed in stretches of so many steps, until it has settled.
const STRETCHES: [u64; 3] = [2000, 5000, 10_000];
/// The widest gap of a loop that is tried, and the most turns in it: from the start, and at the end of a stretch.
const EARLY: (f64, usize) = (0.3, 4);
const LATE: (f64, usize) = (0.02, 32);
/// An orbit passes close by if it comes within this share of its size.
const CLOSE_BY: f64 = 0.1;
/// Chaos has saddle cycles all through it. There one counts only if it is this close, and no longer than a few turns.
const AIMED_AT: f64 = 0.01;
const LONGEST: f64 = 16.0;
/// A solution that ends this near a cycle has settled on it, whatever its kind.
const SETTLED: f64 = 3e-4;
/// Up to this many unknowns, each is held still in turn, in case it alone runs away from a saddle cycle.
const MOST_HELD: usize = 4;
/// The unit of an unknown that is held, as a multiple of its value.
const HELD_UNIT: f64 = 1e4;
/// Round a slow spiral in a plane, a cycle is sought this many times its size away.
const AROUND: f64 = 10.0;

#[derive(PartialEq)]
pub struct CycleNear;

#[derive(Debug)]
pub enum Near {
    Found(Cycle),
    /// The initial values are an equilibrium.
    AtRest,
    NotFound,
    /// The search ran out of steps.
    GivenUp,
    Unsuited(Unsuited),
}

impl Analysis for CycleNear {
    type Finding = Near;

    fn run(&self, study: &mut Study) -> Studied<Near> {
        let model = study.model.clone();
        if let Some(reason) = Unsuited::for_cycles(&model) {
            return Ok(Near::Unsuited(reason));
        }
        model.require_start().map_err(Halt::Refused)?;
        let (start, mut rates) = (model.initial_state(), model.initial_state().to_vec());
        model.slope(model.initial_time(), start, &mut rates);
        if rates.iter().all(|&rate| rate == 0.0) {
            return Ok(Near::AtRest);
        }
        let (search, is_spent) = Effort::within(study, BUDGET, |effort| {
            (Search::from(Flow { effort, model: &model, varied: None }, start), effort.is_spent())
        })?;
        let mut found = search.found;
        if let Some(plane) =
            search.turn.filter(|_| found.is_empty()).and_then(|turn| plane_around(&model, &turn))
        {
            let all = study.find(CyclesIn(plane))?;
            found.extend(all.cycles.iter().filter(|cycle| cycle.stability != Stability::Family).cloned());
        }
        let widths = found.first().map_or(Vec::new(), |cycle| cycle.widths(None));
        let far = |cycle: &Cycle| distance(start, &cycle.states, &widths);
        let nearest = found.into_iter().min_by(|a, b| far(a).total_cmp(&far(b)));
        Ok(nearest.map_or(if is_spent { Near::GivenUp } else { Near::NotFound }, Near::Found))
    }
}

#[derive(Default)]
pub struct Search {
    pub found: Vec<Cycle>,
    /// A first turn of the solution, if it nearly closes.
    turn: Option<Track>,
    /// The solution keeps coming back without settling.
    wanders: bool,
}

impl Search {
    pub fn from(flow: Flow, start: &[f64]) -> Self {
        let (mut search, n) = (Self::default(), start.len());
        if n == 1 {
            return search;
        }
        let begin = |course: Course| Some(course.run(flow, start, STRETCHES[0])?.0);
        let mut beginnings = Vec::new();
        for sense in [1.0, -1.0] {
            let Some(track) = begin(Course::new(sense)) else { continue };
            if search.passes_close_by(flow, &track, None) {
                return search;
            }
            beginnings.push((sense, track));
        }
        for (sense, track) in beginnings {
            search.follow_to_its_limit(flow, track, sense);
        }
        if search.wanders && n > 2 {
            search.found.clear();
        } else if (3..=MOST_HELD).contains(&n) && search.found.is_empty() {
            let mut tracks =
                (0..n).filter_map(|j| Some((j, begin(Course { held: Some(j), ..Course::new(1.0) })?)));
            tracks.any(|(j, track)| search.passes_close_by(flow, &track, Some(j)));
        }
        search
    }

    /// Tries the first loops of a track, and says whether that settles the matter.
    fn passes_close_by(&mut self, flow: Flow, track: &Track, held: Option<usize>) -> bool {
        let start = &track.states[0];
        for rough in track.loops(None, EARLY.0, if start.len() == 2 { 1 } else { EARLY.1 }) {
            let mut units = units(&rough);
            held.into_iter().for_each(|j| units[j] *= HELD_UNIT);
            let closed = close(flow, &rough, &units);
            self.turn.get_or_insert(rough);
            let Some(cycle) = closed else { continue };
            let widths = cycle.widths(Some(&units));
            let far = distance(start, &cycle.states, &widths);
            if cycle.stability == Stability::Family {
                self.found
                    .extend((far < AIMED_AT).then(|| through(flow, start, &cycle, &units).unwrap_or(cycle)));
            } else if start.len() == 2 || far < CLOSE_BY && length(&cycle.states, &widths) < LONGEST {
                self.found.push(cycle);
            } else {
                continue;
            }
            if far < AIMED_AT {
                return true;
            }
        }
        false
    }

    /// Carries a track on until it has settled on a cycle, or ends.
    fn follow_to_its_limit(&mut self, flow: Flow, mut track: Track, sense: f64) {
        let (units, due) =
            (units(&track), if sense > 0.0 { Stability::Attracting } else { Stability::Repelling });
        for (stretch, &steps) in STRETCHES.iter().enumerate() {
            if stretch > 0 {
                let Some((further, _)) = Course::new(sense).run(flow, track.last(), steps) else { return };
                track = further;
            }
            let late = track.clone().reversed();
            let loops = late.loops(Some(&units), LATE.0, if units.len() == 2 { 1 } else { LATE.1 });
            let is_limit = |cycle: &Cycle| {
                [due, Stability::SemiStable].contains(&cycle.stability)
                    || distance(track.last(), &cycle.states, &cycle.widths(Some(&units))) < SETTLED
            };
            if let Some(cycle) = loops.iter().filter_map(|rough| close(flow, rough, &units)).find(is_limit) {
                return self.found.push(cycle);
            } else if track.times.len() < 2 * steps as usize {
                return;
            }
            let is_last = stretch + 1 == STRETCHES.len() && sense > 0.0;
            self.wanders |= is_last && !late.loops(Some(&units), EARLY.0, LATE.1).is_empty();
        }
    }
}

/// The orbit of a family that goes through the start itself. From a rough track, Newton's method finds a neighbour.
fn through(flow: Flow, start: &[f64], neighbour: &Cycle, units: &[f64]) -> Option<Cycle> {
    let (track, _) = Course { duration: Some(1.2 * neighbour.period), ..Course::new(1.0) }.run(
        flow,
        start,
        STRETCHES[2],
    )?;
    close(flow, track.loops(None, LATE.0, EARLY.1).last()?, units)
}

fn length(line: &[Vec<f64>], scales: &[f64]) -> f64 {
    let chord = |ends: &[Vec<f64>]| {
        (0..scales.len()).map(|j| (ends[1][j] - ends[0][j]) / scales[j]).fold(0.0, libm::hypot)
    };
    line.windows(2).map(chord).sum()
}

/// How much each unknown moves along a track, or failing that how large it is.
fn units(track: &Track) -> Vec<f64> {
    let unit = |(extent, value): (f64, &f64)| [extent, value.abs()].into_iter().find(|size| size.is_normal());
    track.extents().into_iter().zip(track.last()).map(|both| unit(both).unwrap_or(1.0)).collect()
}

fn plane_around(model: &Model, turn: &Track) -> Option<Plane> {
    let [across, up] = [0, 1].map(|j| Quantity::new(model, &model.unknowns()[j]).ok());
    let extremes = turn.extremes();
    Plane::new(
        model,
        &[across?, up?],
        [0, 1].map(|j| Interval::new(extremes[j][0], extremes[j][1]).padded(AROUND)),
    )
}
