//! The flow from one section to the next, with its variational equations.

use super::flow::Flow;
use super::sections::{Leg, Section, Sections, separation};
use super::track::Track;
use numeric::linear::dot;
use ode::{Action, Direction, Ending, Guard, Limit, Method, Options, Point, Solution, System};

/// For the explicit method, and for the implicit one, whose estimate of its error is much too large.
const TOLERANCES: [f64; 2] = [1e-11, 1e-9];
const MOST_STEPS: [u64; 2] = [1500, 5000];
/// Derivatives are carried at this share of their size, so that they are held to a looser tolerance.
const WEIGHT: f64 = 1e-2;
/// A passage is given up after so many times the time expected, or this far from the loop.
const PATIENCE: f64 = 50.0;
const ASTRAY: f64 = 1e3;
/// Where the field may jump, derivatives are taken by differences of this size.
pub const DIFFERENCE: f64 = 1e-4;
/// Chords this short look like a curve.
const CHORD: f64 = 0.02;

pub struct Passage {
    /// The coordinates in the section at its end, and then the time taken, which is positive.
    pub arrival: Vec<f64>,
    /// The derivatives of those by each coordinate at the start, and then by the parameter, if there is one.
    pub derivatives: Vec<Vec<f64>>,
    /// The integral of the field's divergence, in the order of time.
    pub expansion: f64,
    /// In the order of time.
    pub track: Track,
}

impl Passage {
    pub fn new(flow: Flow, sections: &Sections, leg: &Leg, from: &[f64]) -> Option<Self> {
        if flow.is_smooth() {
            return Self::carry(flow, sections, leg, from, from.len() + usize::from(flow.varied.is_some()));
        }
        let derivative = |k: usize| {
            let [before, after] = [-DIFFERENCE, DIFFERENCE].map(|offset| {
                let mut moved = from.to_vec();
                moved[k] += offset;
                Self::carry(flow, sections, leg, &moved, 0).map(|passage| passage.arrival)
            });
            Some(
                after?
                    .iter()
                    .zip(before?)
                    .map(|(after, before)| (after - before) / (2.0 * DIFFERENCE))
                    .collect(),
            )
        };
        let passage = Self::carry(flow, sections, leg, from, 0)?;
        Some(Self { derivatives: (0..from.len()).map(derivative).collect::<Option<_>>()?, ..passage })
    }

    /// Carries a point with so many derivatives.
    fn carry(flow: Flow, sections: &Sections, leg: &Leg, from: &[f64], columns: usize) -> Option<Self> {
        let (n, [first, last]) = (from.len() + 1, leg.ends.map(|end| &sections.planes[end]));
        let mut start = first.place(from);
        start.extend(first.basis.iter().take(columns).flatten().map(|entry| WEIGHT * entry));
        start.resize(n * (1 + columns) + 1, 0.0);
        let mut system = Variational {
            flow,
            sections,
            leg,
            goal: last,
            guards: [Guard::new(Direction::Rising, false); 2],
            state: vec![0.0; n],
            jacobian: vec![0.0; n * n],
        };
        let mut solve = |is_stiff: bool| {
            let (method, k) = (if is_stiff { Method::RADAU5 } else { Method::DOP853 }, usize::from(is_stiff));
            let options = Options::new(method).with_tolerances(TOLERANCES[k], TOLERANCES[k]);
            flow.effort.run(&mut system, PATIENCE, &start, &options.with_max_steps(MOST_STEPS[k]))
        };
        let mut run = solve(leg.is_stiff)?;
        if !leg.is_stiff && matches!(run.outcome.ending, Ending::Limit(Limit::Steps(_))) {
            run = solve(true)?;
        }
        if !matches!(run.outcome.ending, Ending::Stopped { guard: 0, .. }) {
            return None;
        }
        let (end, mut velocity) = (run.last(), vec![0.0; n]);
        sections.chart.rates(flow, &sections.chart.state(&end[..n]), &mut velocity);
        // A neighbour meets the plane a little earlier or later, and moves on with the flow meanwhile.
        let derivative = |column: &[f64]| {
            let delay = -dot(&last.normal, column) / dot(&last.normal, &velocity);
            let across = last.basis.iter().map(|way| dot(way, column) + delay * dot(way, &velocity));
            across.chain([delay * leg.duration.signum()]).map(|entry| entry / WEIGHT).collect()
        };
        let mut arrival = last.coordinates(&end[..n]);
        arrival.push(run.outcome.t * leg.duration.abs());
        Some(Self {
            arrival,
            derivatives: end[n..].chunks_exact(n).map(derivative).collect(),
            expansion: end[end.len() - 1] / WEIGHT * leg.duration.signum(),
            track: track(sections, leg, &run, n).with_the_flow(),
        })
    }
}

fn track(sections: &Sections, leg: &Leg, run: &Solution, n: usize) -> Track {
    let mut track = Track::default();
    track.push(0.0, sections.chart.state(&run.state(0)[..n]));
    for row in 1..run.len() {
        let (from, to) = (run.time(row - 1), run.time(row));
        let parts =
            libm::ceil(separation(&run.state(row - 1)[..n], &run.state(row)[..n]) / CHORD).clamp(1.0, 50.0);
        for part in 1..=parts as usize {
            let t = (from + (to - from) * part as f64 / parts).min(to);
            let value = |j: usize| sections.chart.value(j, run.value_at(j, t).unwrap_or(run.state(row)[j]));
            track.push(t * leg.duration, (0..n).map(value).collect());
        }
    }
    track
}

/// The unknowns are a place in the chart, its derivatives, and the integral of the divergence. Time is in legs.
struct Variational<'a> {
    flow: Flow<'a>,
    sections: &'a Sections,
    leg: &'a Leg,
    goal: &'a Section,
    /// For arriving, and for going astray.
    guards: [Guard; 2],
    state: Vec<f64>,
    jacobian: Vec<f64>,
}

impl Variational<'_> {
    /// Moves to a place and writes the rates there. Gives the divergence.
    fn linearise(&mut self, place: &[f64], rates: &mut [f64]) -> f64 {
        let (chart, flow) = (&self.sections.chart, self.flow);
        self.state.iter_mut().enumerate().for_each(|(j, value)| *value = chart.value(j, place[j]));
        chart.rates(flow, &self.state, rates);
        chart.jacobian(flow, &self.state, rates, &mut self.jacobian)
    }
}

impl System for Variational<'_> {
    fn slope(&mut self, at: &Point, out: &mut [f64]) {
        let (n, last) = (self.state.len(), out.len() - 1);
        out[n..].fill(0.0);
        out[last] = WEIGHT * self.linearise(at.y, &mut out[..n]);
        if let Some((varying, value)) = self.flow.varied.filter(|_| last > n * n) {
            let column = &mut out[n * n..last];
            varying.by_parameter(value, &self.state, column);
            (0..n).for_each(|j| column[j] *= WEIGHT / self.sections.chart.stretch(j, &self.state));
        }
        for (rates, column) in out[n..].chunks_exact_mut(n).zip(at.y[n..].chunks_exact(n)) {
            rates.iter_mut().zip(self.jacobian.chunks(n)).for_each(|(rate, row)| *rate += dot(row, column));
        }
        out.iter_mut().for_each(|rate| *rate *= self.leg.duration);
    }

    /// The second derivatives are left out. They lie below the diagonal blocks, so they cost only an iteration.
    fn jacobian(&mut self, at: &Point, out: &mut [f64]) -> bool {
        let (n, size) = (self.state.len(), at.y.len());
        self.linearise(at.y, &mut vec![0.0; n]);
        out.fill(0.0);
        for row in 0..size - 1 {
            let block = &mut out[row * size + row / n * n..][..n];
            (0..n).for_each(|j| block[j] = self.leg.duration * self.jacobian[row % n * n + j]);
        }
        true
    }

    fn is_lipschitz(&self) -> bool {
        true
    }

    fn guards(&self) -> &[Guard] {
        &self.guards
    }

    fn guard_values(&mut self, at: &Point, out: &mut [f64]) {
        out[0] = self.leg.duration.signum() * self.goal.along(&self.goal.normal, at.y);
        out[1] = separation(&self.goal.origin, at.y) - ASTRAY;
    }

    fn fire(&mut self, guard: usize, at: &Point, _: &mut [f64]) -> Action {
        let is_elsewhere = guard == 0 && separation(&self.goal.origin, at.y) > self.leg.reach;
        if is_elsewhere { Action::Continue } else { Action::Stop }
    }
}
