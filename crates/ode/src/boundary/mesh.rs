//! Where to cut the intervals of a mesh. It is only ever refined.

use std::cell::RefCell;

use numeric::Sort;
use numeric::bisection::bisect;
use numeric::linear::{all_finite, eigenvalues, larger};

use super::curve::Curve;
use super::gauss::{BENDS, Gauss, STAGES};
use crate::{Complex, Integrator, Method, Options, Point, Region, Scaling, Sweep, System};

/// For each interval, the shares of it at which it is cut.
pub type Cuts = Vec<Vec<f64>>;

const FIRST_INTERVALS: f64 = 12.0;
/// A mode that changes by more than e to this power in an interval at an end may make a layer.
const LAYER: f64 = 16.0;
/// A polynomial of degree 6 is within this share of its top coefficient of one of degree 5, by Chebyshev's bound.
const TOP_TERM: f64 = 1.0 / 2048.0;
/// One round leaves alone the intervals whose error is less than this share of the worst, which may be causing it.
const FOCUS: f64 = 1e-3;
const MOST_PARTS: f64 = 4.0;
/// No interval is shorter than this share of the mesh, or of its distance from 0.
const SHORTEST: f64 = 1e-13;
/// A switch within this share of an interval's end is at the end.
const EDGE: f64 = 1e-9;
/// An interval's error vanishes at its middle, and is near its greatest at this share of it.
pub const ASIDE: f64 = 0.4;
/// The search for pulses keeps this share of the mesh from an end at which the equations are singular.
const CLEARANCE: f64 = 1e-4;
const SCOUTING_TOLERANCE: f64 = 1e-6;
const MOST_SCOUTING_STEPS: u64 = 4000;

/// An even mesh that has the points among its nodes, and an interval of no length for each jump.
pub fn first(points: &[f64], jumps: &[(f64, usize)]) -> (Vec<f64>, Vec<Option<usize>>) {
    let mut stops: Vec<f64> = points.iter().copied().chain(jumps.iter().map(|jump| jump.0)).collect();
    stops.order_by(f64::total_cmp);
    stops.dedup();
    let (last, mut times, mut guards) = (stops[stops.len() - 1], Vec::new(), Vec::new());
    for ends in stops.windows(2) {
        for jump in jumps.iter().filter(|jump| jump.0 == ends[0]) {
            times.push(ends[0]);
            guards.push(Some(jump.1));
        }
        let parts = libm::ceil(FIRST_INTERVALS * (ends[1] - ends[0]) / (last - stops[0]));
        times.extend((0..parts as usize).map(|k| ends[0] + (ends[1] - ends[0]) * k as f64 / parts));
        guards.resize(times.len(), None);
    }
    times.push(last);
    (times, guards)
}

pub fn count(cuts: &Cuts) -> usize {
    cuts.iter().map(Vec::len).sum()
}

fn is_divisible(curve: &Curve, i: usize, share: f64) -> bool {
    share * curve.length(i) > SHORTEST * larger(curve.extent(), curve.times[i].abs())
}

fn evenly(curve: &Curve, i: usize, parts: f64) -> Vec<f64> {
    (1..parts as usize).filter(|_| is_divisible(curve, i, 1.0 / parts)).map(|k| k as f64 / parts).collect()
}

/// Each interval's error as a share of the unknowns' sizes there, judged by its polynomial's last term.
pub fn errors(curve: &Curve, gauss: &Gauss, floors: &[f64]) -> Vec<f64> {
    let error = |i: usize, j: usize| {
        TOP_TERM * curve.weigh(i, j, &gauss.bends[BENDS - 1]).abs() / larger(floors[j], curve.size(i, j))
    };
    (0..curve.intervals()).map(|i| (0..curve.n).map(|j| error(i, j)).fold(0.0, larger)).collect()
}

pub fn for_errors(curve: &Curve, errors: &[f64], tolerance: f64) -> Cuts {
    let open = errors.iter().enumerate().filter(|error| is_divisible(curve, error.0, 1.0 / MOST_PARTS));
    let least = larger(tolerance, FOCUS * open.map(|error| *error.1).fold(0.0, larger));
    let parts = |error: f64| libm::ceil(libm::pow(error / tolerance, 1.0 / STAGES as f64)).min(MOST_PARTS);
    errors
        .iter()
        .enumerate()
        .map(|(i, &error)| evenly(curve, i, if error > least { parts(error) } else { 1.0 }))
        .collect()
}

pub fn everywhere(curve: &Curve) -> Cuts {
    (0..curve.intervals())
        .map(|i| is_divisible(curve, i, ASIDE).then_some(ASIDE).into_iter().collect())
        .collect()
}

/// For the free modes of the linearised equations. A layer that dies away from an end gets intervals that double in length.
/// Elsewhere none spans over a radian of an oscillation, or has over `most` parts: the solution may not show such a mode, but
/// whether there is resonance depends on it.
pub fn for_modes(curve: &Curve, jacobians: &[f64], most: usize) -> Cuts {
    let size = curve.n * curve.n;
    let cuts = |i: usize| {
        let values =
            eigenvalues(&jacobians[(i * STAGES + STAGES / 2) * size..][..size], curve.n).unwrap_or_default();
        let fastest = |part: fn(&Complex) -> f64| curve.length(i) * values.iter().map(part).fold(0.0, larger);
        let doubling = |rate: f64| {
            let shares = std::iter::successors(Some(0.5), |share| Some(share / 2.0));
            shares
                .take_while(move |&share| rate > LAYER && share * rate > 1.0 && is_divisible(curve, i, share))
        };
        let mut cuts: Vec<f64> = match i {
            0 => doubling(fastest(|value| -value.re)).collect::<Vec<_>>().into_iter().rev().collect(),
            _ if i + 1 == curve.intervals() => {
                doubling(fastest(|value| value.re)).map(|share| 1.0 - share).collect()
            }
            _ => Vec::new(),
        };
        if cuts.is_empty() {
            cuts = evenly(curve, i, libm::ceil(fastest(|value| value.im)).min(most as f64));
        }
        cuts
    };
    (0..curve.intervals()).map(cuts).collect()
}

/// Where the right side changes from one branch to another.
pub fn for_switches(curve: &Curve, gauss: &Gauss, system: &mut dyn System) -> Cuts {
    let (count, system) = (system.switches(), RefCell::new(system));
    let cuts = |i: usize| {
        let branches = |theta: f64| {
            let (mut state, mut branches) = (vec![0.0; curve.n], vec![0.0; count]);
            curve.state(i, &gauss.rise(theta), &mut state);
            system.borrow_mut().choose_branches(&Point::new(curve.time(i, theta), &state), &mut branches);
            branches.into_iter().map(f64::to_bits).collect::<Vec<_>>()
        };
        let places = [&[EDGE], &gauss.c[..], &[1.0 - EDGE]].concat();
        let gaps = places.windows(2).filter(|_| count > 0 && curve.jumps[i].is_none()).filter_map(|ends| {
            let first = branches(ends[0]);
            (branches(ends[1]) != first)
                .then(|| bisect(&|theta| branches(theta) == first, [ends[0], ends[1]])[1])
        });
        gaps.filter(|theta| is_divisible(curve, i, theta.min(1.0 - theta))).collect()
    };
    (0..curve.intervals()).map(cuts).collect()
}

/// A pulse in the right side may fall between the stages of every mesh. So with the state held still, the right side is
/// integrated by a bounded run, which finds pulses, and the mesh is cut at its steps.
pub fn for_pulses(curve: &Curve, system: &mut dyn System) -> Cuts {
    let (mut cuts, n) = (vec![Vec::new(); curve.intervals()], curve.n);
    if !system.bounds_slope() {
        return cuts;
    }
    let state = curve.node((ASIDE * curve.intervals() as f64) as usize);
    let mut held =
        Held { system, state, sweeps: state.iter().map(|&value| Sweep::constant(value)).collect() };
    let [from, to] = [(0, 1.0), (curve.intervals(), -1.0)].map(|(node, inward)| {
        let mut slope = vec![0.0; n];
        held.slope(&Point::new(curve.times[node], state), &mut slope);
        curve.times[node] + if all_finite(&slope) { 0.0 } else { inward * CLEARANCE * curve.extent() }
    });
    let options = Options::new(Method::DOP853).with_tolerances(SCOUTING_TOLERANCE, SCOUTING_TOLERANCE);
    let options = Options {
        bounded: true,
        ..options.with_scaling(Scaling::Relative).with_max_steps(MOST_SCOUTING_STEPS)
    };
    let Ok(mut run) = Integrator::new(&mut held, (from, to), &vec![0.0; n], &options) else { return cuts };
    while !run.advance(&mut held, u64::MAX) {}
    let run = run.finish();
    for row in 1..run.len() - 1 {
        let (t, step) = (run.time(row), run.time(row + 1) - run.time(row - 1));
        let i = curve.times.partition_point(|&node| node <= t).min(curve.intervals()) - 1;
        let theta = (t - curve.times[i]) / curve.length(i);
        let room = (theta - cuts[i].last().unwrap_or(&0.0)).min(1.0 - theta);
        if step < curve.length(i) && is_divisible(curve, i, room) {
            cuts[i].push(theta);
        }
    }
    cuts
}

/// A right side as a function of time alone.
struct Held<'a> {
    system: &'a mut dyn System,
    state: &'a [f64],
    sweeps: Vec<Sweep>,
}

impl System for Held<'_> {
    fn slope(&mut self, at: &Point, out: &mut [f64]) {
        self.system.slope(&Point::new(at.t, self.state), out);
    }

    fn is_lipschitz(&self) -> bool {
        true
    }

    fn bounds_slope(&self) -> bool {
        true
    }

    fn bound_slope(&mut self, over: &Region, out: &mut [Sweep]) {
        self.system.bound_slope(&Region::new(over.t, &self.sweeps, &[]), out);
    }
}
