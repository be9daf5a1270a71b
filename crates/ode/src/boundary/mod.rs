//! Boundary-value problems, by collocation at six Gauss points with error control.
//!
//! The curve has order 7, and order 12 at the nodes. No stage lies on a node, so the equations may be singular at an end.
//! The mesh is refined until each polynomial's last term is small, and the result is then compared with one on a mesh twice
//! as fine. To find a parameter, make it an unknown whose slope is 0.

mod attempt;
mod curve;
mod equations;
mod gauss;
mod mesh;
mod newton;
mod units;

use crate::{Solution, Stats, System};
use attempt::Attempt;
use equations::Equations;
use gauss::Gauss;

/// The work grows as the cube of the unknowns.
pub const MAX_UNKNOWNS: usize = 30;
/// Of intervals linearised, each counted by its cost beside that of two unknowns.
const BUDGET: u64 = 600_000;

/// As many conditions as there are unknowns. They read the states at the problem's points, one after another.
pub trait Conditions {
    /// Writes by how much each is missed.
    fn misses(&mut self, states: &[f64], out: &mut [f64]);

    /// Writes a row for each, of its derivatives by all those states.
    fn jacobian(&mut self, states: &[f64], out: &mut [f64]);
}

/// Writes the state at a time.
pub type Sketch = Box<dyn Fn(f64, &mut [f64])>;

/// One way to seek the solution.
#[non_exhaustive]
pub enum Guess {
    /// Newton's method from this curve.
    Direct(Sketch),
    /// The same with a right side that is weakened, which is then brought back to strength by continuation.
    Gradual(Sketch),
}

/// All of a problem but its equations. The system must give its [Jacobian](System::jacobian), and have no delays.
#[non_exhaustive]
pub struct Setup {
    /// From 1 to [`MAX_UNKNOWNS`].
    pub unknowns: usize,
    /// The times at which the conditions read the state. There is at least one, and the outermost bound the solution.
    pub points: Vec<f64>,
    /// Fixed times at which a guard [fires](System::fire). A condition reads the state before it.
    pub jumps: Vec<(f64, usize)>,
    /// The unknowns whose slope is just another unknown. A [gradual](Guess::Gradual) search leaves those at full
    /// strength, so that weakening y″ = f/ε is the same as making ε larger.
    pub chained: Vec<usize>,
    /// Whether the equations, the jumps and the conditions are all linear. Default: no.
    pub is_linear: bool,
    /// The share of each unknown's size to which two meshes must agree. Default: 1e-8.
    pub tolerance: f64,
}

impl Setup {
    /// A problem with no jumps.
    pub fn new(unknowns: usize, points: Vec<f64>) -> Self {
        Self { unknowns, points, jumps: Vec::new(), chained: Vec::new(), is_linear: false, tolerance: 1e-8 }
    }
}

/// A solution, and the evidence for it.
#[non_exhaustive]
pub struct Found {
    /// On the finer mesh.
    pub solution: Solution,
    /// On the coarser.
    pub second: Solution,
    /// The greatest share of its size by which an unknown differs between them.
    pub gap: f64,
    /// That unknown.
    pub weakest: usize,
    /// Whether the linearised equations are singular. A linear problem then has infinitely many solutions.
    pub is_singular: bool,
}

/// Why there is no solution to give.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Failure {
    /// The problem is linear, and has none.
    Inconsistent,
    /// Newton's method converged from no guess.
    NotFound,
    /// The right side has no value at this time and state of the first guess, and no other guess did better.
    Undefined(f64, Vec<f64>),
    /// The solution changes too sharply near this time for the shortest interval.
    Singular(f64),
    /// It needs more intervals than this.
    TooFine(usize),
}

/// A search in progress.
pub struct Collocation {
    setup: Setup,
    gauss: Gauss,
    guesses: Box<dyn Iterator<Item = Guess>>,
    attempt: Option<Attempt>,
    stats: Stats,
    /// The solution, or the most telling failure so far.
    result: Option<Result<Found, Failure>>,
}

impl Collocation {
    /// The guesses are tried in turn. A linear problem needs only one.
    pub fn new(mut setup: Setup, guesses: Box<dyn Iterator<Item = Guess>>) -> Self {
        let points = &setup.points;
        setup.jumps.retain(|jump| points.iter().any(|&t| t <= jump.0) && points.iter().any(|&t| t > jump.0));
        Self { setup, gauss: Gauss::new(), guesses, attempt: None, stats: Stats::default(), result: None }
    }

    /// Solves on one more mesh, and returns whether the search is over.
    pub fn advance(&mut self, system: &mut dyn System, conditions: &mut dyn Conditions) -> bool {
        let is_settled = self.result.as_ref().is_some_and(|result| result.is_ok() || self.setup.is_linear);
        if is_settled || self.progress() == 1.0 {
            return true;
        }
        let (setup, gauss, stats) = (&self.setup, &self.gauss, &mut self.stats);
        let mut equations = Equations { system, conditions, gauss, setup, strength: 1.0, stats };
        let Some(attempt) = &mut self.attempt else {
            self.attempt = self.guesses.next().map(|guess| Attempt::new(&mut equations, guess));
            return self.attempt.is_none();
        };
        if let Some(result) = attempt.advance(&mut equations) {
            self.attempt = None;
            let is_news =
                matches!((&self.result, &result), (None | Some(Err(Failure::Undefined(..))), _) | (_, Ok(_)));
            if is_news && !(self.result.is_some() && matches!(result, Err(Failure::Undefined(..)))) {
                self.result = Some(result);
            }
        }
        false
    }

    /// The share that is spent of the work allowed.
    pub fn progress(&self) -> f64 {
        let cost = self.setup.unknowns.pow(2).div_ceil(4) as u64;
        (((self.stats.jacobians / gauss::STAGES as u64) * cost) as f64 / BUDGET as f64).min(1.0)
    }

    /// The work so far.
    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// What has been found.
    pub fn finish(self) -> Result<Found, Failure> {
        let unfinished = self
            .attempt
            .filter(|_| self.setup.is_linear)
            .map(|attempt| Failure::TooFine(attempt.intervals()));
        self.result.unwrap_or(Err(unfinished.unwrap_or(Failure::NotFound)))
    }
}
