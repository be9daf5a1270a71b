//! Following an orbit whose pace and stiffness are not known, to see where it goes.

use super::flow::Flow;
use super::track::Track;
use numeric::linear::{eigenvalues, largest};
use ode::{Direction, Method, Options, Problem, Scaling};

/// The pace of an orbit is not known beforehand, so a run may last this many times the time scale at its start.
const HORIZON: f64 = 1e10;
const TOLERANCE: f64 = 1e-8;
const FINE_TOLERANCE: f64 = 1e-12;

/// A function of the state that ends a run as it rises through zero.
pub type Stop<'a> = &'a dyn Fn(&[f64]) -> f64;

pub struct Course<'a> {
    /// 1 to go with the flow, and −1 to go against it.
    pub sense: f64,
    /// An unknown that is kept at its initial value.
    pub held: Option<usize>,
    /// If it is known, how long the run need last. It is then made to nearly all the digits.
    pub duration: Option<f64>,
    pub stops: &'a [Stop<'a>],
}

impl Course<'_> {
    pub fn new(sense: f64) -> Self {
        Self { sense, held: None, duration: None, stops: &[] }
    }

    /// The track has two points for each step. Also gives which of the stops ended it.
    pub fn run(self, flow: Flow, start: &[f64], most_steps: u64) -> Option<(Track, Option<usize>)> {
        let (Self { sense, held, duration, stops }, n) = (self, start.len());
        let factor = sense / pace(flow, start)?;
        let mut problem = Problem::new(|_, state, out| {
            flow.slope(state, out);
            out.iter_mut().for_each(|rate| *rate *= factor);
            held.into_iter().for_each(|j| out[j] = 0.0);
        })
        .with_jacobian(|_, state, out| {
            flow.jacobian(state, out);
            out.iter_mut().for_each(|entry| *entry *= factor);
            held.into_iter().for_each(|j| out[j * n..][..n].fill(0.0));
        });
        for stop in stops {
            problem = problem.stop_when(Direction::Rising, |_, state| stop(state));
        }
        let (end, tolerance) =
            duration.map_or((HORIZON, TOLERANCE), |time| (time / factor.abs(), FINE_TOLERANCE));
        let options = Options::new(Method::AUTO).with_tolerances(tolerance, tolerance / 100.0);
        let options = options.with_scaling(Scaling::Relative).with_max_steps(most_steps);
        let run = flow.effort.run(&mut problem, end, start, &options)?;
        let mut track = Track::default();
        track.push(0.0, start.to_vec());
        for row in 1..run.len() {
            let (middle, mut state) = (run.time(row - 1).midpoint(run.time(row)), start.to_vec());
            run.state_in_step(row - 1, middle, &mut state);
            track.push(factor * middle, state);
            track.push(factor * run.time(row), run.state(row).to_vec());
        }
        Some((track, run.events.last().map(|event| event.guard)))
    }
}

/// The reciprocal of a time in which the state changes markedly. `None` if it does not move.
fn pace(flow: Flow, state: &[f64]) -> Option<f64> {
    let (mut rates, mut jacobian) = (vec![0.0; state.len()], vec![0.0; state.len().pow(2)]);
    flow.slope(state, &mut rates);
    flow.jacobian(state, &mut jacobian);
    let values = eigenvalues(&jacobian, state.len()).unwrap_or_default();
    let turning = values.iter().map(|value| value.norm()).fold(0.0, f64::max);
    let paces = [turning, largest(&rates) / largest(state), 1.0];
    paces.into_iter().find(|pace| pace.is_normal()).filter(|_| largest(&rates).is_normal())
}
