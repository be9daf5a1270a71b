//! Orbits in a plane, followed for as long as they have something to show, and the time that one takes to close.
//!
//! Lengths are in windows.

use super::equilibria::{EquilibriaIn, Equilibrium};
use super::linearisation::Kind;
use super::plane::Plane;
use crate::study::within;
use crate::{Studied, Study, sample, span_length};
use lang::{OutcomeKind, Settings, Solved};
use numeric::bisection::bisect;
use numeric::linear::largest;
use numeric::{GAP, Point};
use ode::Method;

/// An orbit is left once it is this long, or this far outside the window.
const LONGEST: f64 = 14.0;
const MARGIN: f64 = 0.6;
/// Chords this short look like a curve. A step that would need more than `MOST_CHORDS` is leaving anyway.
const CHORD: f64 = 0.005;
const MOST_CHORDS: usize = 80;
/// As far as the eye can tell, an orbit this close to an equilibrium has arrived.
const ARRIVED: f64 = 2e-3;
/// Tolerances, relative and absolute, for an orbit that is drawn. It has closed if it is back within `DRAWN_GAP`.
const DRAWN: [f64; 2] = [1e-8, 1e-10];
const DRAWN_GAP: f64 = 2e-6;
const MOST_STEPS: u64 = 1500;
/// An orbit's pace is not known beforehand, so each leg lasts `LEG_GROWTH` times as long as the one before.
const MOST_LEGS: usize = 16;
const LEG_GROWTH: f64 = 3.0;
/// A saddle this far outside the window may still send a separatrix through it.
const SADDLE_MARGIN: f64 = 0.5;
pub const MOST_SADDLES: usize = 12;
/// A line that reaches this far each way from a node crosses the whole window.
const EIGENVECTOR_REACH: f64 = 3.0;
/// Tolerances for an orbit that is timed. It has closed within a share of its size, plus the round-off.
const TIMED: [f64; 2] = [1e-13, 1e-14];
const TIMED_GAP: [f64; 2] = [1e-7, 1e-12];
const MOST_TIMED_STEPS: u64 = 10_000;
/// An orbit smaller than this is an equilibrium and its round-off.
const STILL: f64 = 1e-9;

/// The whole orbit through a point, in the order of time. Events cannot be undone, so they allow no past.
pub fn orbit(study: &mut Study, plane: &Plane, through: Point) -> Studied<Vec<Point>> {
    let ends = &study.find(EquilibriaIn(plane.clone()))?.points;
    let (future, is_closed) = follow(study, plane, through, 1.0, ends)?;
    if is_closed || plane.model.has_events() {
        return Ok(future);
    }
    let (past, _) = follow(study, plane, through, -1.0, ends)?;
    Ok(past.into_iter().skip(1).rev().chain(future).collect())
}

/// The orbit from a point on, until it leaves the window.
pub fn ahead(study: &mut Study, plane: &Plane, from: Point) -> Studied<Vec<Point>> {
    let ends = &study.find(EquilibriaIn(plane.clone()))?.points;
    let (future, _) = follow(study, plane, from, 1.0, ends)?;
    Ok(future.into_iter().take_while(|&at| plane.holds(at, 0.0)).collect())
}

#[derive(Default)]
pub struct Separatrices {
    /// The two orbits that enter each saddle and the two that leave it, in the order of time.
    pub branches: Vec<Vec<Point>>,
    /// The straight orbits of a linear node, which has no separatrix.
    pub eigenvectors: Vec<Vec<Point>>,
    /// The window has more than [`MOST_SADDLES`].
    pub is_cut_short: bool,
}

pub fn separatrices(study: &mut Study, plane: &Plane) -> Studied<Separatrices> {
    let wider = plane.through(plane.window.map(|side| side.padded(SADDLE_MARGIN)));
    let ends = &study.find(EquilibriaIn(wider))?.points;
    let saddles = ends.iter().filter(|end| end.linearisation.kind == Kind::Saddle);
    let (inside, outside): (Vec<_>, Vec<_>) = saddles.partition(|saddle| plane.holds(saddle.point(), 0.0));
    let mut found = Separatrices { is_cut_short: inside.len() > MOST_SADDLES, ..Separatrices::default() };
    let either_side = |from: &Equilibrium, way: &[f64], distance: f64| {
        let share = distance / plane.length([way[0], way[1]]);
        [-share, share].map(|share| [0, 1].map(|axis| from.at[axis] + share * way[axis]))
    };
    for saddle in inside.into_iter().chain(outside).take(MOST_SADDLES).filter(|_| !plane.model.has_events()) {
        for (eigenvalue, way) in saddle.linearisation.eigenvectors() {
            for start in either_side(saddle, &way, ARRIVED / 10.0) {
                let (mut branch, _) = follow(study, plane, start, eigenvalue.signum(), ends)?;
                if eigenvalue < 0.0 {
                    branch.reverse();
                }
                found.branches.push(branch);
            }
        }
    }
    if let [node] = &ends[..]
        && node.linearisation.kind == Kind::Node
        && plane.is_linear()
    {
        let ways = node.linearisation.eigenvectors();
        found.eigenvectors = ways.map(|(_, way)| either_side(node, &way, EIGENVECTOR_REACH).into()).collect();
    }
    Ok(found)
}

#[derive(Debug, PartialEq)]
pub enum Period {
    Closed(f64),
    AtRest,
    /// It had not come back by this time.
    Open(f64),
}

/// Times the true orbit from the model's start, for as long as the model's span.
pub fn period(study: &mut Study, plane: &Plane) -> Studied<Period> {
    let (start, settings) = (plane.start(), settings(Method::DOP853, TIMED, MOST_TIMED_STEPS));
    let solved = solve(study, plane, start, span_length(&plane.model), &settings)?;
    let distances = (0..solved.len()).map(|row| plane.distance(start, plane.ordered(solved.state(row))));
    let size = distances.fold(0.0, f64::max);
    if size < STILL && solved.outcome.kind == OutcomeKind::Finished {
        return Ok(Period::AtRest);
    }
    let closing = return_time(plane, &solved, start, TIMED_GAP[0] * size.min(1.0) + TIMED_GAP[1]);
    Ok(closing.map_or(Period::Open(plane.model.initial_time() + sample::reach(&solved)[1]), Period::Closed))
}

/// The share by which an orbit round the middle of the window has grown after a turn, if it makes one in this time.
pub(super) fn drift_in_a_turn(
    study: &mut Study,
    plane: &Plane,
    start: Point,
    time: f64,
) -> Studied<Option<f64>> {
    let tolerances = [TIMED[0], TIMED[1] * plane.widths()[0].min(plane.widths()[1])];
    let solved = solve(study, plane, start, time, &settings(Method::DOP853, tolerances, MOST_STEPS))?;
    let flow = plane.field(start);
    let across = |from: Point, to: Point| flow[0] * (to[1] - from[1]) - flow[1] * (to[0] - from[0]);
    let end = return_time(plane, &solved, start, f64::INFINITY).map(|t| point_at(plane, &solved, t));
    Ok(end.map(|end| across(start, end) / across(plane.middle(), start)))
}

fn settings(method: Method, [rtol, atol]: [f64; 2], most_steps: u64) -> Settings {
    within(rtol, atol, most_steps).by(method)
}

fn solve(study: &mut Study, plane: &Plane, from: Point, time: f64, settings: &Settings) -> Studied<Solved> {
    study.solve(&plane.model.starting_from(0.0, &plane.ordered(&from), (0.0, time)), settings, None)
}

fn point_at(plane: &Plane, solved: &Solved, t: f64) -> Point {
    let mut state = GAP;
    solved.state_at(t, &mut state);
    plane.ordered(&state)
}

/// Goes forward or backward until the orbit leaves, arrives or closes, and says whether it closed.
fn follow(
    study: &mut Study,
    plane: &Plane,
    start: Point,
    sense: f64,
    ends: &[Equilibrium],
) -> Studied<(Vec<Point>, bool)> {
    let (speed, turning) = (plane.length(plane.field(start)), largest(&plane.jacobian(start)));
    let (mut points, mut here, mut length, mut steps) = (vec![start], start, 0.0, 0);
    let mut time = sense * 2.0 / if turning.is_finite() { speed + turning } else { speed };
    let tolerances = [DRAWN[0], DRAWN[1] * plane.widths()[0].min(plane.widths()[1])];
    let is_at_end = |at: Point| ends.iter().any(|end| plane.distance(end.point(), at) < ARRIVED);
    // Not `auto`, which would take hundreds of steps over even the shortest leg.
    let mut method = Method::DOPRI5;
    for _ in 0..MOST_LEGS {
        if !(speed > 0.0 && time.is_normal()) || steps >= MOST_STEPS {
            break;
        }
        let solved = solve(study, plane, here, time, &settings(method, tolerances, MOST_STEPS / 3))?;
        let closing = return_time(plane, &solved, start, DRAWN_GAP);
        for row in 1..solved.len() {
            let (from, to, end) = (solved.time(row - 1), solved.time(row), plane.ordered(solved.state(row)));
            if from == to {
                points.extend([GAP, end]);
                here = end;
                continue;
            }
            let parts = (libm::ceil(plane.distance(here, end) / CHORD) as usize).clamp(1, MOST_CHORDS);
            for part in 1..=parts {
                let t = from + (to - from) * part as f64 / parts as f64;
                if closing.is_some_and(|closing| t >= closing) {
                    points.push(start);
                    return Ok((points, true));
                }
                let next = if part == parts { end } else { point_at(plane, &solved, t) };
                points.push(next);
                length += plane.distance(here, next);
                if length > LONGEST || !plane.holds(next, MARGIN) || is_at_end(next) && !is_at_end(here) {
                    return Ok((points, false));
                }
                here = next;
            }
        }
        match solved.outcome.kind {
            OutcomeKind::Finished => {}
            // So many steps over so little ground mean stiffness.
            OutcomeKind::Limit => method = Method::RADAU5,
            _ => break,
        }
        (time, steps) = (LEG_GROWTH * time, steps + solved.stats.steps);
    }
    Ok((points, false))
}

/// When a forward run first crosses the line through `start` at right angles to the flow, within `gap` of it.
fn return_time(plane: &Plane, solved: &Solved, start: Point, gap: f64) -> Option<f64> {
    let (flow, widths) = (plane.field(start), plane.widths());
    let term = |at: Point, axis: usize| (at[axis] - start[axis]) / widths[axis] * flow[axis] / widths[axis];
    let is_behind = |at: Point| term(at, 0) + term(at, 1) < 0.0;
    let was_behind = |row: usize| is_behind(plane.ordered(solved.state(row)));
    let rows = (1..solved.len()).filter(|&row| solved.time(row) > 0.0);
    rows.filter(|&row| was_behind(row - 1) && !was_behind(row)).find_map(|row| {
        let step = [solved.time(row - 1), solved.time(row)];
        let [_, after] = bisect(&|t| is_behind(point_at(plane, solved, t)), step);
        (plane.distance(point_at(plane, solved, after), start) <= gap).then_some(after)
    })
}
