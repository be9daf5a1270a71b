//! A few steps of fixed length round a fold of one equation, with every iterate kept, to show how continuation works.
//!
//! Points here are `[parameter, unknown]`, as a diagram places them.

use super::BranchesOver;
use super::equations::Equations;
use super::finding::{Branches, Kind, Stability};
use super::special::TOLERANCE;
use lang::Model;
use numeric::continuation::{Curve, Station, start, step};
use numeric::rounding::round_down;
use numeric::{Interval, Point};
use std::convert::Infallible;

pub const STEPS: usize = 6;
/// The usual step is at most these shares of the fold's radius of curvature, and of the range.
const OF_RADIUS: f64 = 0.75;
const OF_RANGE: f64 = 0.45;
/// The first point is so many usual steps before the fold.
const LEAD: f64 = 2.6;
/// The way back from the fold is walked in so many pieces.
const PIECES: u32 = 60;
/// A branch whose height and width differ by more than this has them in different units.
const MOST_ASPECT: f64 = 4.0;

pub struct Step {
    pub from: Point,
    /// The prediction, and then each correction.
    pub iterates: Vec<Point>,
    /// `None` if the corrections do not settle.
    pub to: Option<Point>,
    /// It has passed a fold.
    pub has_turned: bool,
}

pub struct Rounding {
    /// Holds the steps of the usual length.
    pub window: [Interval; 2],
    /// In the parameter's units.
    pub usual_length: f64,
    /// Both axes have one unit, so that a right angle can be drawn as one.
    pub is_isometric: bool,
    curve: Evenly,
    first: Station,
}

/// The equations, with scales that are the same everywhere.
struct Evenly(Equations, [f64; 2]);

impl Curve for Evenly {
    type Error = Infallible;

    fn evaluate(&mut self, at: &[f64], values: &mut [f64], jacobian: &mut [f64]) -> Result<(), Infallible> {
        self.0.evaluate(at, values, jacobian)
    }

    fn scales(&self, _: &[f64]) -> Vec<f64> {
        self.1.to_vec()
    }
}

impl Rounding {
    /// Round the last fold that has been `found`, from its stable side. `None` if there is none.
    pub fn new(model: &Model, over: &BranchesOver, found: &Branches) -> Option<Self> {
        let fold = found.bifurcations.iter().rfind(|one| one.kind == Kind::Fold && one.state.len() == 1)?;
        let height = Interval::holding(found.sample.iter().map(|at| at[0]))?.width();
        let aspect = height / over.range.width();
        let is_isometric = (1.0 / MOST_ASPECT..=MOST_ASPECT).contains(&aspect);
        let unit = if is_isometric { 1.0 } else { aspect };
        let mut curve = Evenly(Equations::new(model, &over.parameter, over.range).ok()?, [unit, 1.0]);

        let stable = found
            .branches
            .iter()
            .flat_map(|branch| &branch.pieces)
            .filter(|piece| piece.stability == Stability::Stable);
        let beside = stable
            .flat_map(|piece| piece.stations.windows(2))
            .flat_map(|pair| [[&pair[0], &pair[1]], [&pair[1], &pair[0]]]);
        let offset = |station: &Station| station.distance(&station.at, &[fold.state[0], fold.parameter]);
        let nearest = beside.min_by(|a, b| offset(a[0]).total_cmp(&offset(b[0])));
        let side = nearest.map_or(1.0, |[near, far]| (far.at[0] - near.at[0]).signum());
        let (tolerance, probe) = (TOLERANCE * over.range.width(), 1e-4 * over.range.width());
        let Ok(here) = start(&mut curve, &[fold.state[0], fold.parameter], &[side, 0.0], tolerance);
        let mut here = here?;
        let Ok(near) = step(&mut curve, &here, probe, tolerance, None);
        let radius = probe / here.angle(&near?.tangent);
        let usual_length = round_down((OF_RADIUS * radius).min(OF_RANGE * over.range.width()));
        for _ in 0..PIECES {
            let Ok(next) = step(&mut curve, &here, LEAD * usual_length / f64::from(PIECES), tolerance, None);
            let Some(next) = next else { break };
            here = next;
        }
        let mut rounding =
            Self { window: Default::default(), usual_length, is_isometric, curve, first: here.reversed() };
        let steps = rounding.steps(usual_length, false);
        let held = steps.iter().flat_map(|step| [step.from, step.iterates[0], step.to.unwrap_or(step.from)]);
        let held: Vec<Point> = held.collect();
        rounding.window = [(0, 0.3), (1, 0.1)].map(|(axis, margin)| {
            Interval::holding(held.iter().map(|at| at[axis])).unwrap_or_default().padded(margin)
        });
        Some(rounding)
    }

    /// Up to the first that fails. They go along the tangent, or else `by_parameter` alone, which is then held.
    pub fn steps(&mut self, length: f64, by_parameter: bool) -> Vec<Step> {
        let (mut here, mut steps) = (self.first.clone(), Vec::new());
        let (placed, forward) = (|at: &[f64]| [at[1], at[0]], here.tangent[1].signum());
        while steps.len() < STEPS {
            if by_parameter {
                here.tangent = vec![0.0, forward];
            }
            let mut iterates = Vec::new();
            let Ok(next) =
                step(&mut self.curve, &here, length, TOLERANCE * self.usual_length, Some(&mut iterates));
            steps.push(Step {
                from: placed(&here.at),
                iterates: iterates.iter().map(|at| placed(at)).collect(),
                to: next.as_ref().map(|next| placed(&next.at)),
                has_turned: next.as_ref().is_some_and(|next| next.tangent[1] * here.tangent[1] < 0.0),
            });
            let Some(next) = next else { break };
            here = next;
        }
        steps
    }
}
