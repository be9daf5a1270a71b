//! The way from one guess to a solution, a mesh at a time.

use numeric::linear::larger;

use super::curve::Curve;
use super::equations::Equations;
use super::gauss::Gauss;
use super::mesh::{self, Cuts};
use super::newton::{self, Root};
use super::{Failure, Found, Guess, units};

/// The most intervals, and the most of them times the square of the unknowns. A linearisation then takes 120 MB.
const MOST_INTERVALS: usize = 30_000;
const MOST_ENTRIES: usize = 250_000;
/// Below this share of its peak an unknown has died away, and is measured against that share.
const FADED: f64 = 1e-4;
/// A polynomial's last term is this many times its error, or more.
const LAST_TERM: f64 = 10.0;
/// Guesses, and solutions on the way to full strength, are resolved only this well.
const ROUGH: f64 = 1e-4;
const MOST_ROUNDS_FOR_A_GUESS: usize = 8;
/// A switch that depends on the state moves a little with each mesh.
const MOST_ROUNDS_FOR_SWITCHES: usize = 20;
/// The strength changes by at most the first factor. Continuation has met a fold if even the second fails.
const FACTORS: [f64; 2] = [4.0, 1.01];
const WEAKEST: f64 = 1e-7;
/// Singular equations hold if they are missed by less than this share of the solution.
const CONSISTENT: f64 = 1e-9;
/// A finer mesh that does not shrink the gap this many times shows that the gap is rounding.
const PROGRESS: f64 = 3.0;

pub struct Attempt {
    curve: Curve,
    /// If it is gradual.
    climb: Option<Climb>,
    strength: f64,
    has_scouted: bool,
    switch_rounds: usize,
    /// The solution that the next is to be compared with, and the gap at the last comparison.
    coarse: Option<Curve>,
    gap: f64,
}

struct Climb {
    /// The last solution and its strength, or the guess.
    base: Curve,
    reached: Option<f64>,
    factor: f64,
}

type Ended = Option<Result<Found, Failure>>;

fn most_intervals(n: usize) -> usize {
    MOST_INTERVALS.min(MOST_ENTRIES / (n * n))
}

impl Attempt {
    pub fn new(equations: &mut Equations, guess: Guess) -> Self {
        let setup = equations.setup;
        let (is_gradual, gauss, n) = (matches!(guess, Guess::Gradual(_)), equations.gauss, setup.unknowns);
        let (Guess::Direct(sketch) | Guess::Gradual(sketch)) = guess;
        let mut curve = Curve::through(gauss, n, mesh::first(&setup.points, &setup.jumps), &sketch);
        for round in 0..=MOST_ROUNDS_FOR_A_GUESS {
            let room = most_intervals(n) / 4;
            let cuts = match round {
                0 => mesh::for_modes(&curve, &equations.jacobians(&curve), room / (curve.intervals() + 1)),
                _ => {
                    let floors: Vec<f64> =
                        curve.peaks().iter().map(|peak| peak + f64::MIN_POSITIVE).collect();
                    mesh::for_errors(&curve, &mesh::errors(&curve, gauss, &floors), ROUGH)
                }
            };
            if (1..room.saturating_sub(curve.intervals())).contains(&mesh::count(&cuts)) {
                let finer = curve.split(gauss, &cuts);
                curve = Curve::through(gauss, n, (finer.times, finer.jumps), &sketch);
            }
        }
        Self {
            climb: is_gradual.then(|| Climb { base: curve.clone(), reached: None, factor: FACTORS[0] }),
            curve,
            strength: if is_gradual { 1.0 / FACTORS[0] } else { 1.0 },
            has_scouted: false,
            switch_rounds: 0,
            coarse: None,
            gap: f64::INFINITY,
        }
    }

    pub fn intervals(&self) -> usize {
        self.curve.intervals()
    }

    pub fn advance(&mut self, equations: &mut Equations) -> Ended {
        let setup = equations.setup;
        equations.strength = self.strength;
        match newton::solve(equations, &mut self.curve, setup.is_linear) {
            Ok(root) if setup.is_linear || root.miss.is_none_or(|miss| miss <= CONSISTENT) => {
                self.improve(equations, root)
            }
            Err(Some((t, state))) if setup.is_linear || self.climb.is_none() && !self.has_scouted => {
                Some(Err(Failure::Undefined(t, state)))
            }
            _ => self.retreat(),
        }
    }

    /// After a failure, tries a weaker right side if it may.
    fn retreat(&mut self) -> Ended {
        let Some(climb) = &mut self.climb else { return Some(Err(Failure::NotFound)) };
        self.strength = match climb.reached {
            Some(reached) => {
                climb.factor = (self.strength / reached).sqrt();
                reached * climb.factor
            }
            None => self.strength / FACTORS[0],
        };
        (self.curve, self.coarse, self.has_scouted) = (climb.base.clone(), None, false);
        (climb.factor < FACTORS[1] || self.strength < WEAKEST).then_some(Err(Failure::NotFound))
    }

    /// Decides what to solve next, now that there is a solution on this mesh.
    fn improve(&mut self, equations: &mut Equations, root: Root) -> Ended {
        let setup = equations.setup;
        let (gauss, floors) = (equations.gauss, units::floors(&self.curve.peaks(), &root.units, FADED));
        if let Some(coarse) = self.coarse.take() {
            let (gap, weakest) = compare(gauss, [&coarse, &self.curve], &floors);
            let is_last = PROGRESS * gap > self.gap || 2 * self.intervals() > most_intervals(setup.unknowns);
            if root.miss.is_some_and(|miss| miss > CONSISTENT) && (self.gap.is_finite() || is_last) {
                return Some(Err(Failure::Inconsistent));
            } else if root.miss.is_none_or(|miss| miss <= CONSISTENT) && (gap <= setup.tolerance || is_last) {
                let [solution, second] =
                    [&self.curve, &coarse].map(|curve| curve.solution(gauss, *equations.stats));
                return Some(Ok(Found { solution, second, gap, weakest, is_singular: root.miss.is_some() }));
            }
            self.gap = gap;
        }
        let errors = mesh::errors(&self.curve, gauss, &floors);
        let mut cuts = self.for_features(equations);
        if mesh::count(&cuts) == 0 {
            let tolerance = if self.strength < 1.0 { ROUGH } else { ROUGH.min(LAST_TERM * setup.tolerance) };
            cuts = mesh::for_errors(&self.curve, &errors, tolerance);
        }
        if mesh::count(&cuts) == 0 {
            if let Some(i) = errors.iter().position(|&error| error > ROUGH) {
                return Some(Err(Failure::Singular(self.curve.times[i])));
            } else if let Some(climb) = self.climb.as_mut().filter(|_| self.strength < 1.0) {
                let factor = (climb.factor * climb.factor.sqrt()).min(FACTORS[0]);
                *climb = Climb { base: self.curve.clone(), reached: Some(self.strength), factor };
                self.strength = (self.strength * factor).min(1.0);
                return None;
            }
            (cuts, self.coarse) = (mesh::everywhere(&self.curve), Some(self.curve.clone()));
        }
        if self.intervals() + mesh::count(&cuts) > most_intervals(setup.unknowns) {
            return Some(Err(Failure::TooFine(most_intervals(setup.unknowns))));
        }
        self.curve = self.curve.split(gauss, &cuts);
        None
    }

    /// For what the right side does between the stages, which no estimate of the error would show.
    fn for_features(&mut self, equations: &mut Equations) -> Cuts {
        let mut cuts = Cuts::new();
        if self.strength < 1.0 {
            return cuts;
        }
        if self.switch_rounds < MOST_ROUNDS_FOR_SWITCHES {
            cuts = mesh::for_switches(&self.curve, equations.gauss, equations.system);
            self.switch_rounds += usize::from(mesh::count(&cuts) > 0);
        }
        if mesh::count(&cuts) == 0 && !std::mem::replace(&mut self.has_scouted, true) {
            cuts = mesh::for_pulses(&self.curve, equations.system);
        }
        cuts
    }
}

/// The widest gap at the nodes of the finer curve, as a share of the unknown's size there, and that unknown.
fn compare(gauss: &Gauss, [coarse, fine]: [&Curve; 2], floors: &[f64]) -> (f64, usize) {
    let (same, mut widest) = (coarse.split(gauss, &mesh::everywhere(coarse)), (0.0, 0));
    for node in 0..=fine.intervals() {
        for (j, (a, b)) in same.node(node).iter().zip(fine.node(node)).enumerate() {
            let beside = (node.saturating_sub(1)..fine.intervals().min(node + 1)).map(|i| fine.size(i, j));
            let gap = (a - b).abs() / beside.fold(floors[j], larger);
            if gap > widest.0 {
                widest = (gap, j);
            }
        }
    }
    widest
}
