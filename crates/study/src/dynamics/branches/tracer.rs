//! Follows the branch through each seed both ways to its ends, and then the branches that cross it.

use super::equations::Equations;
use super::finding::{Bifurcation, Branch, Branches, Doubt, End, Kind, Piece, SLACK, Stability, tidied};
use super::special::{self, Cut, Stop, TOGETHER, TOLERANCE};
use super::spectrum::Spectrum;
use super::switching;
use crate::{Studied, Study};
use numeric::Sort;
use numeric::continuation::{Control, Station, Walk, between, start};
use numeric::linear::irregular;

const CONTROL: Control =
    Control { first: 0.02, longest: 0.13, shortest: 1e-9, turn: 0.3, tolerance: TOLERANCE };
const MOST_BRANCHES: usize = 40;
/// Each way from a seed.
const MOST_STEPS: usize = 2500;
const MOST_SPECIAL_POINTS: usize = 24;
/// A step takes far less than a frame over so many unknowns, all steps counted.
const UNKNOWNS_BETWEEN_TICKS: usize = 64;
/// A step goes this much further than to where a rate of growth is heading for 0. It so closes in on a brief
/// excursion that a longer step would pass over, down to `BRIEFEST`.
const OVERSHOOT: f64 = 1.3;
const BRIEFEST: f64 = 1e-3;
/// A step that leaps to another branch is taken again, down to this length.
const SHORTEST_LEAP: f64 = 1e-6;
/// So many times further out than any seed, steps may be `STRIDE` long. At the second, a branch has left for good.
const REMOTE: [f64; 2] = [20.0, 1e6];
const STRIDE: f64 = 0.6;
/// Points of the curve this near each other are the same.
const SAME: f64 = 1e-5;

pub struct Tracer {
    equations: Equations,
    found: Branches,
    /// Points on branches that cross those already followed.
    pending: Vec<Station>,
}

/// One way from a seed: each station, with the stability of the arc that leads to it.
type Path = Vec<(Station, Stability)>;

impl Tracer {
    pub fn new(equations: Equations) -> Self {
        Self { equations, found: Branches::default(), pending: Vec::new() }
    }

    pub fn follow(&mut self, study: &mut Study, seed: &[f64], progress: f64) -> Studied {
        let n = self.equations.n;
        if !self.is_known(seed) {
            // The parameter is held if it can be, which at a fold it cannot.
            let scales = self.equations.scaling.at(seed);
            let station = [0.0, 1.0].into_iter().find_map(|slant| {
                let across: Vec<f64> =
                    (0..=n).map(|j| scales[j] * if j == n { 1.0 } else { slant * irregular(j) }).collect();
                let Ok(station) = start(&mut self.equations, seed, &across, TOLERANCE);
                station
            });
            if station.is_none() {
                self.doubt(Doubt::Degenerate);
                return Ok(());
            }
            self.pending.extend(station);
        }
        self.found.sample.push(seed.to_vec());
        while let Some(station) = self.pending.pop() {
            if self.is_known(&station.at) {
                continue;
            } else if self.found.branches.len() == MOST_BRANCHES {
                self.doubt(Doubt::CutShort);
                continue;
            }
            let known = self.found.bifurcations.len();
            let (forward, last) = self.walk(study, station.clone(), progress)?;
            let (backward, first) = match last {
                End::Closed => (Vec::new(), last),
                _ => self.walk(study, station.reversed(), progress)?,
            };
            let is_level =
                |arc: &(Station, _)| (arc.0.at[n] - station.at[n]).abs() < SLACK * station.scales[n];
            if forward.iter().chain(&backward).all(is_level) {
                // A branch that keeps one value of the parameter turns back only by round-off.
                let new = self.found.bifurcations.split_off(known);
                self.found.bifurcations.extend(new.into_iter().filter(|one| one.kind != Kind::Fold));
            }
            let pieces = join(station, backward, forward);
            if !pieces.is_empty() {
                self.found.branches.push(Branch { pieces, ends: [first, last] });
            }
        }
        Ok(())
    }

    pub fn finish(mut self, doubts: impl Iterator<Item = Doubt>) -> Branches {
        doubts.for_each(|doubt| self.doubt(doubt));
        if self.found.branches.is_empty() && self.found.doubts.is_empty() {
            self.doubt(Doubt::NoneFound);
        }
        self.found.doubts.extend(self.equations.periodic.iter().map(|&unknown| Doubt::Periodic(unknown)));
        self.found.bifurcations.order_by(|a, b| a.parameter.total_cmp(&b.parameter));
        self.found
    }

    fn doubt(&mut self, doubt: Doubt) {
        if !self.found.doubts.contains(&doubt) {
            self.found.doubts.push(doubt);
        }
    }

    fn is_known(&mut self, point: &[f64]) -> bool {
        let pieces = self.found.branches.iter().flat_map(|branch| &branch.pieces);
        let mut arcs = pieces.flat_map(|piece| piece.stations.windows(2));
        arcs.any(|arc| is_on(&mut self.equations, [&arc[0], &arc[1]], point))
    }

    fn walk(&mut self, study: &mut Study, first: Station, progress: f64) -> Studied<(Path, End)> {
        let (n, is_upright) = (self.equations.n, special::is_upright(&first));
        let mut from =
            Stop { spectrum: Spectrum::at(&self.equations, &first.at, is_upright), station: first.clone() };
        let (mut walk, mut path) = (Walk::new(first.clone(), CONTROL), Path::new());
        let (mut may_retry, known) = (true, self.found.bifurcations.len());
        for count in 0..MOST_STEPS {
            if count * n % UNKNOWNS_BETWEEN_TICKS < n {
                study.tick(progress)?;
            }
            let Ok(Some(left)) = walk.advance(&mut self.equations) else {
                return Ok((path, self.dead_end(&walk.here)));
            };
            let spectrum = Spectrum::at(&self.equations, &walk.here.at, is_upright);
            let (to, length) = (Stop { station: walk.here.clone(), spectrum }, left.ahead(&walk.here.at));
            if to.spectrum.has_stalled(&from.spectrum) && std::mem::take(&mut may_retry) {
                walk.retreat(left);
                continue;
            }
            let Some(cuts) = special::cuts(&mut self.equations, [&from, &to]) else {
                walk.retreat(left);
                if length < SHORTEST_LEAP {
                    return Ok((path, self.dead_end(&walk.here)));
                }
                continue;
            };
            let is_closed = path.len() > 2
                && left.dot(&left.tangent, &first.tangent) > 0.0
                && is_on(&mut self.equations, [&left, &to.station], &first.at);
            let exit =
                if is_closed { Some((first.clone(), End::Closed)) } else { self.exit([&left, &to.station]) };
            self.extend(&mut path, [&from, &to], cuts, exit.as_ref().map(|exit| &exit.0));
            let remoteness = self.equations.scaling.remoteness(&to.station.at);
            if let Some((_, end)) = exit {
                return Ok((path, end));
            } else if remoteness > REMOTE[1] {
                return Ok((path, End::Infinity));
            } else if self.found.bifurcations.len() > known + MOST_SPECIAL_POINTS {
                break;
            }
            walk.control.longest = if remoteness > REMOTE[0] { STRIDE } else { CONTROL.longest };
            // A mode that fades for ever, as on the way to infinity, would hold every step back.
            if remoteness <= REMOTE[0] {
                let ahead = OVERSHOOT * length * to.spectrum.steps_to_crossing(&from.spectrum);
                walk.length = walk.length.min(ahead.max(BRIEFEST));
            }
            (from, may_retry) = (to, true);
        }
        self.doubt(Doubt::CutShort);
        Ok((path, End::TooLong))
    }

    /// Where a step leaves the range or a window.
    fn exit(&mut self, ends: [&Station; 2]) -> Option<(Station, End)> {
        let (n, mut exit) = (self.equations.n, None::<(Station, usize)>);
        // Edge by edge, since a branch may run along one of them.
        for j in 0..=n {
            let past = |equations: &Equations, at: &Station| equations.scaling.past_edge(&at.at, j);
            if past(&self.equations, exit.as_ref().map_or(ends[1], |exit| &exit.0)) > SLACK {
                let is_inside = past(&self.equations, ends[0]) < 0.0;
                exit = Some((
                    if is_inside {
                        special::zero(&mut self.equations, ends, past).0
                    } else {
                        ends[0].clone()
                    },
                    j,
                ));
            }
        }
        let ((mut last, edge), scaling) = (exit?, &self.equations.scaling);
        let (is_range, range) = (edge == n || scaling.past_range(&last.at) > -SLACK, scaling.range);
        if is_range && scaling.past_range(&last.at).abs() < SLACK {
            last.at[n] = if last.at[n] < range.at(0.5) { range.low() } else { range.high() };
        }
        Some((special::straightened(last, ends), if is_range { End::Range } else { End::Window }))
    }

    /// Why no step can be taken from a station.
    fn dead_end(&mut self, here: &Station) -> End {
        let scaling = &self.equations.scaling;
        let has_no_value = |reach: f64| {
            let beyond: Vec<f64> =
                here.at.iter().zip(&here.tangent).map(|(at, way)| at + reach * way).collect();
            !self.equations.has_values(&beyond)
        };
        if special::is_upright(here) && scaling.remoteness(&here.at) > REMOTE[0] {
            End::Infinity
        } else if scaling.past_range(&here.at) > -SAME {
            End::Range
        } else if [1e-7, 1e-5, 1e-3].into_iter().any(has_no_value) {
            End::Domain
        } else {
            let is_here =
                |doubt: &Doubt| matches!(doubt, Doubt::Lost(at) if here.distance(at, &here.at) < TOGETHER);
            if !self.found.doubts.iter().any(is_here) {
                self.found.doubts.push(Doubt::Lost(tidied(here)));
            }
            End::Lost
        }
    }

    /// Adds a step to a path, as far as `last` if the branch ends within it, and notes its special points.
    fn extend(&mut self, path: &mut Path, [from, to]: [&Stop; 2], cuts: Vec<Cut>, last: Option<&Station>) {
        let place = |station: &Station| from.station.ahead(&station.at);
        let (end, length) = (last.unwrap_or(&to.station), place(&to.station));
        let (mut stability, mut reached) = (from.spectrum.stability(), 0.0);
        let mut reach = |station: &Station, stability: Stability| {
            if place(station) > reached + SLACK {
                reached = place(station);
                path.push((station.clone(), stability));
            }
        };
        for (index, cut) in cuts.iter().enumerate() {
            if self.equations.scaling.outside(&cut.station.at) <= SLACK {
                self.note(cut, &from.station);
            }
            if place(&cut.station) < place(end) {
                reach(&cut.station, stability);
                stability = cuts.get(index + 1).map_or(to.spectrum.stability(), |next| {
                    let middle = place(&cut.station).midpoint(place(&next.station)) / length;
                    Spectrum::at(&self.equations, &from.station.towards(&to.station, middle), false)
                        .stability()
                });
            }
        }
        reach(end, stability);
    }

    fn note(&mut self, cut: &Cut, beside: &Station) {
        // Along an asymptote the parameter is lost in round-off. A branch that crosses an upright one finds that itself.
        let Some(kind) = cut.kind.filter(|&kind| kind != Kind::Branch || !special::is_upright(beside)) else {
            return;
        };
        let mut state = tidied(&cut.station);
        if !self.equations.has_values(&state) {
            // As at the 0/0 of x y/(x + y), where the Jacobian depends on the way in.
            return;
        }
        let parameter = state.pop().unwrap_or_default();
        let is_steady = |kind: Kind| matches!(kind, Kind::Fold | Kind::Branch);
        let is_same = |known: &&mut Bifurcation| {
            let point = [&known.state[..], &[known.parameter]].concat();
            is_steady(known.kind) == is_steady(kind)
                && cut.station.distance(&point, &cut.station.at) <= TOGETHER
        };
        let new = Bifurcation { kind, parameter, state };
        match self.found.bifurcations.iter_mut().find(is_same) {
            Some(known) if known.kind == Kind::Fold && kind == Kind::Branch => *known = new,
            Some(_) => return,
            None => self.found.bifurcations.push(new),
        }
        if cut.is_multiple {
            self.doubt(Doubt::Multiple(parameter));
        }
        if kind == Kind::Branch {
            self.pending.extend(switching::others(&mut self.equations, cut, beside));
        }
    }
}

/// Whether a point of the curve is on this arc, and not on another branch close by.
fn is_on(equations: &mut Equations, [from, to]: [&Station; 2], point: &[f64]) -> bool {
    from.passes(to, point).is_some_and(|share| {
        from.distance(&from.towards(to, share), point) <= SAME || {
            let Ok(there) = between(equations, [from, to], share, TOLERANCE);
            there.is_none_or(|there| from.distance(&there.at, point) <= SAME)
        }
    })
}

/// The two paths from a seed as one, in pieces of one stability.
fn join(seed: Station, backward: Path, forward: Path) -> Vec<Piece> {
    let mut stations: Vec<Station> = backward.iter().rev().map(|(station, _)| station.reversed()).collect();
    let arcs: Vec<Stability> = backward.iter().rev().chain(&forward).map(|arc| arc.1).collect();
    stations.extend([seed].into_iter().chain(forward.into_iter().map(|arc| arc.0)));
    let mut stations = stations.into_iter();
    let mut shared = stations.next();
    let piece = |run: &[Stability]| {
        let stations: Vec<Station> =
            shared.take().into_iter().chain(stations.by_ref().take(run.len())).collect();
        shared = stations.last().cloned();
        Piece { stability: run[0], stations }
    };
    arcs.chunk_by(|a, b| a == b).map(piece).collect()
}
