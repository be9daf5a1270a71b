//! The closed orbits of a phase portrait. Each surrounds an equilibrium that is no saddle, so it crosses a ray from
//! there, at a point that the return map leaves where it is.

use super::closing::close;
use super::course::Course;
use super::cycle::{Cycle, Stability};
use super::effort::Effort;
use super::flow::Flow;
use super::track::{Track, distance};
use crate::dynamics::equilibria::EquilibriaIn;
use crate::dynamics::linearisation::Kind;
use crate::dynamics::plane::Plane;
use crate::dynamics::unsuited::Unsuited;
use crate::{Analysis, Studied, Study};
use numeric::{Point, Sort};

const BUDGET: u64 = 4_000_000;
/// Equilibria count up to this many windows outside, and an orbit is left at `ASTRAY`.
const MARGIN: f64 = 0.5;
const ASTRAY: f64 = 4.0;
const MOST_RAYS: usize = 8;
/// A ray is tried at so many even steps, and at so many halvings of the first of them.
const EVEN_STEPS: i32 = 20;
const HALVINGS: i32 = 6;
/// A gap between neighbours that may hide a cycle is halved so often.
const REFINEMENTS: usize = 8;
const MOST_STEPS: u64 = 2500;
/// An orbit has come to rest this near an equilibrium, as a share of how far off it started.
const AT_REST: f64 = 1e-4;
/// An orbit that is back within this share of its distance along the ray has closed, as far as a rough run can tell.
const CLOSED: f64 = 1e-6;
/// Orbits that pass this near each other, with periods this alike, are one.
const SAME: [f64; 2] = [2e-3, 1e-4];

/// The closed orbits that reach into the window of a plane.
#[derive(PartialEq)]
pub struct CyclesIn(pub Plane);

#[derive(Debug, Default)]
pub struct Cycles {
    /// Those round one equilibrium go from the inside out. One orbit stands for each family. States are in the
    /// model's order, not the plane's.
    pub cycles: Vec<Cycle>,
    /// The search gave up with more to try.
    pub is_cut_short: bool,
}

impl Analysis for CyclesIn {
    type Finding = Cycles;

    fn run(&self, study: &mut Study) -> Studied<Cycles> {
        let plane = &self.0;
        if Unsuited::for_cycles(&plane.model).is_some() {
            return Ok(Cycles::default());
        }
        let all = study.find(EquilibriaIn(plane.through(plane.window.map(|side| side.padded(MARGIN)))))?;
        let is_linear = plane.is_linear();
        let may_be_circled = |kind: Kind| if is_linear { kind == Kind::Centre } else { kind != Kind::Saddle };
        let circled = all.points.iter().filter(|one| may_be_circled(one.linearisation.kind));
        let mut centres: Vec<Point> = circled.map(|one| one.point()).collect();
        centres.order_by(|a, b| {
            plane.distance(*a, plane.middle()).total_cmp(&plane.distance(*b, plane.middle()))
        });
        Effort::within(study, BUDGET, |effort| {
            let flow = Flow { effort, model: &plane.model, varied: None };
            let mut cycles = around(flow, plane, &centres, &|share| effort.reach(share));
            cycles.retain(|cycle| cycle.states.iter().any(|state| plane.holds(plane.ordered(state), 0.0)));
            Cycles { cycles, is_cut_short: centres.len() > MOST_RAYS || effort.is_spent() }
        })
    }
}

/// The closed orbits round the first few `centres`. `reach` is told the share that is done.
pub fn around(flow: Flow, plane: &Plane, centres: &[Point], reach: &dyn Fn(f64)) -> Vec<Cycle> {
    let (count, mut cycles) = (centres.len().min(MOST_RAYS), Vec::new());
    for (index, &centre) in centres[..count].iter().enumerate() {
        let reach = |share: f64| reach((index as f64 + share) / count as f64);
        Ray::new(flow, plane, centre, centres).search(&reach, &mut cycles);
    }
    cycles
}

struct Ray<'a> {
    flow: Flow<'a>,
    plane: &'a Plane,
    from: Point,
    /// To the farthest corner of the window, in windows.
    way: Point,
    rests: &'a [Point],
}

/// What becomes of the orbit through a point of the ray.
struct Probe {
    along: f64,
    /// How far out it moves in a turn, as a share of `along`. NaN if it comes back neither way.
    drift: f64,
    turn: Option<Track>,
}

impl Probe {
    /// 1 outward, −1 inward, and 0 if it closes.
    fn heading(&self) -> Option<i8> {
        self.turn.as_ref().map(|_| i8::from(self.drift > CLOSED) - i8::from(self.drift < -CLOSED))
    }
}

impl<'a> Ray<'a> {
    fn new(flow: Flow<'a>, plane: &'a Plane, from: Point, rests: &'a [Point]) -> Self {
        let way = [0, 1].map(|axis| {
            let offset = (plane.middle()[axis] - from[axis]) / plane.widths()[axis];
            // Lines of symmetry are often orbits, so the ray keeps off the diagonal.
            (offset.abs() + 0.5).copysign(offset + 1e-9) * [1.0, 0.93][axis]
        });
        Self { flow, plane, from, way, rests }
    }

    fn search(&self, reach: &dyn Fn(f64), found: &mut Vec<Cycle>) {
        let steps =
            (-HALVINGS..0).map(|power| libm::scalbn(1.0, power)).chain((1..=EVEN_STEPS).map(f64::from));
        let mut probes = Vec::new();
        for step in steps {
            reach(probes.len() as f64 / f64::from(2 * (HALVINGS + EVEN_STEPS)));
            probes.push(self.probe(step / f64::from(EVEN_STEPS)));
        }
        self.look_into_dips(&mut probes, found);
        let runs: Vec<&[Probe]> = probes.chunk_by(|a, b| a.heading() == b.heading()).collect();
        for (index, run) in runs.iter().enumerate() {
            reach(0.5 + 0.5 * index as f64 / runs.len() as f64);
            let last = &run[run.len() - 1];
            if last.heading() == Some(0) {
                self.keep(run[run.len() / 2].turn.as_ref(), found);
            }
            let Some(next) = runs.get(index + 1).map(|run| &run[0]) else { break };
            if last.heading() != Some(0) && next.heading() != Some(0) {
                self.narrow([last, next], REFINEMENTS, found);
            }
        }
    }

    /// Where the drift dips towards zero, there may be two cycles close together, or one that is semi-stable.
    fn look_into_dips(&self, probes: &mut Vec<Probe>, found: &mut Vec<Cycle>) {
        for k in (1..probes.len() - 1).rev() {
            let mut middle = k;
            for refinement in 0..=REFINEMENTS {
                let [a, b, c] = [middle - 1, middle, middle + 1].map(|k| &probes[k]);
                let is_alike =
                    a.heading() == b.heading() && b.heading() == c.heading() && b.heading() != Some(0);
                let [before, least, after] = [a, b, c].map(|probe| probe.drift.abs());
                if !(is_alike && least < before.min(after) && 2.0 * least < before.max(after)) {
                    break;
                }
                if refinement == REFINEMENTS {
                    self.keep(b.turn.as_ref(), found);
                    break;
                }
                let [inner, outer] = [a, c].map(|side| self.probe(side.along.midpoint(b.along)));
                probes.insert(middle + 1, outer);
                probes.insert(middle, inner);
                let size = |k: &usize| probes[*k].drift.abs();
                middle = (middle..middle + 3).min_by(|a, b| size(a).total_cmp(&size(b))).unwrap_or(middle);
            }
        }
    }

    /// Bisects between neighbours that head different ways, or of which only one comes back.
    fn narrow(&self, [inner, outer]: [&Probe; 2], halvings: usize, found: &mut Vec<Cycle>) {
        let is_bracket = inner.turn.is_some() && outer.turn.is_some();
        // Newton's method mostly needs no more than a bracket, and a few turns the way that draws the orbit in.
        let drawn_in = || {
            let sense = inner.drift.signum();
            let (along, _) = self.turn(inner.along, sense).or_else(|| self.turn(outer.along, sense))?;
            self.turn(along, sense).map(|(_, turn)| turn)
        };
        let is_due = is_bracket && [REFINEMENTS - 2, 0].contains(&halvings);
        if is_due && self.keep(drawn_in().as_ref(), found) || halvings == 0 {
            return;
        }
        let middle = self.probe(inner.along.midpoint(outer.along));
        if middle.heading() == Some(0) {
            self.keep(middle.turn.as_ref(), found);
            return;
        }
        for pair in [[inner, &middle], [&middle, outer]] {
            if pair[0].heading() != pair[1].heading() {
                self.narrow(pair, halvings - 1, found);
            }
        }
    }

    /// Whether there is a closed orbit by this turn.
    fn keep(&self, turn: Option<&Track>, found: &mut Vec<Cycle>) -> bool {
        let units = self.plane.ordered(&self.plane.widths());
        let Some(cycle) = turn.and_then(|turn| close(self.flow, turn, &units)) else { return false };
        let is_same = |known: &Cycle| {
            distance(&cycle.states[0], &known.states, &known.widths(None)) < SAME[0]
                && (known.period / cycle.period - 1.0).abs() < SAME[1]
                && (known.stability == cycle.stability || known.stability == Stability::SemiStable)
        };
        if !found.iter().any(is_same) {
            found.push(cycle);
        }
        true
    }

    fn probe(&self, along: f64) -> Probe {
        let drift =
            |sense: f64| self.turn(along, sense).map(|(next, turn)| (sense * (next / along - 1.0), turn));
        let (drift, turn) = drift(1.0).or_else(|| drift(-1.0)).unzip();
        Probe { along, drift: drift.unwrap_or(f64::NAN), turn }
    }

    /// Where the orbit from a point of the ray next crosses it the same way, and its track so far.
    fn turn(&self, along: f64, sense: f64) -> Option<(f64, Track)> {
        let (plane, way, widths) = (self.plane, self.way, self.plane.widths());
        let start = [0, 1].map(|axis| self.from[axis] + along * way[axis] * widths[axis]);
        let offset =
            |state: &[f64]| [0, 1].map(|axis| (plane.ordered(state)[axis] - self.from[axis]) / widths[axis]);
        let across = |[x, y]: Point| way[0] * y - way[1] * x;
        let velocity = plane.field(start);
        let side = (sense * across([velocity[0] / widths[0], velocity[1] / widths[1]])).signum();
        // The start may lie behind the ray by round-off.
        let lead = (side * across(offset(&plane.ordered(&start)))).min(0.0) - 1e-12 * along;
        let returns = |state: &[f64]| side * across(offset(state)) - lead;
        let strays = |state: &[f64]| plane.distance(plane.ordered(state), plane.middle()) - ASTRAY;
        let rests = |state: &[f64]| {
            let distances = self.rests.iter().map(|&rest| plane.distance(plane.ordered(state), rest));
            AT_REST * along - distances.fold(f64::INFINITY, f64::min)
        };
        let course = Course { stops: &[&returns, &strays, &rests], ..Course::new(sense) };
        let (track, stop) = course.run(self.flow, &plane.ordered(&start), MOST_STEPS)?;
        let [x, y] = offset(track.last());
        let next = (x * way[0] + y * way[1]) / (way[0] * way[0] + way[1] * way[1]);
        (stop == Some(0) && next > 0.0).then(|| (next, track.with_the_flow()))
    }
}
