//! Newton's method from one start to an equilibrium.
//!
//! Most starts fail or find what is known, so the iteration gives up early and allocates nothing. It may move the
//! parameter too, which draws it to a small isola from afar.

use super::equations::Equations;
use numeric::linear::{Band, Lu, eigenvalues, irregular, larger};

const MOST_ITERATIONS: usize = 25;
/// Towards a multiple root, or a cluster of far smaller ones, each iteration gains only a fraction of a digit.
const MOST_CREEPING: usize = 160;
const MOST_DAMPINGS: usize = 5;
/// Steps, as shares of the unknowns' sizes: one that ends a fast iteration, and one at which a slow one has stalled.
const CONVERGED: f64 = 1e-8;
const STALLED: f64 = 1e-6;
/// An iterate that agrees with a known point to this share will end there.
const KNOWN: f64 = 1e-4;
/// What is below this share of the numbers that it came from is round-off.
const ROUND_OFF: f64 = 1e-13;
/// An unknown below this share of its unit may be noise. It is tried by moving it the second share of itself.
const SMALL: f64 = 1e-5;
const PUSH: f64 = 1e-2;
/// A simple root draws the iteration back from this share of itself away.
const NUDGE: f64 = 1e-7;

pub enum Reached {
    Simple,
    Singular,
    Nothing,
}

pub struct Newton {
    /// The iterate, and the sizes by which its steps are measured.
    pub at: Vec<f64>,
    pub sizes: Vec<f64>,
    /// The sizes that the equations give the unknowns. Those of a start may be far too large.
    pub units: Vec<f64>,
    trial: Vec<f64>,
    step: Vec<f64>,
    /// How the state moves with the parameter.
    drift: Vec<f64>,
    jacobian: Vec<f64>,
    lu: Lu<f64>,
    band: Band,
}

impl Newton {
    pub fn new(units: Vec<f64>) -> Self {
        let n = units.len();
        let ([at, trial, step], [sizes, drift]) =
            ([(); 3].map(|()| vec![0.0; n + 1]), [(); 2].map(|()| vec![0.0; n]));
        let (jacobian, mut lu) = (vec![0.0; n * n], Lu::new(n));
        lu.is_unit_free = true;
        Self { at, sizes, units, trial, step, drift, jacobian, lu, band: Band::full(n) }
    }

    /// Newton's method from `at`, damped by the test of natural monotonicity. With the parameter free, each step is
    /// the shortest that solves the linearised equations.
    pub fn iterate(&mut self, equations: &Equations, is_free: bool, known: &[Vec<f64>]) -> Reached {
        let (n, mut last) = (equations.n, f64::INFINITY);
        for iteration in 0..MOST_CREEPING {
            if self.is_among(known) {
                return Reached::Nothing;
            }
            equations.jacobian(&self.at, &mut self.jacobian);
            // With no shift, the factors are those of −J.
            self.lu.factor(0.0, &self.jacobian, &self.band);
            if is_free {
                equations.by_parameter(&self.at, &mut self.drift);
                self.lu.solve(&mut self.drift, &self.band);
            }
            self.trial.copy_from_slice(&self.at);
            let stride = self.correction(equations, is_free);
            if stride <= CONVERGED && stride <= 0.01 * last && (iteration > 0 || stride == 0.0) {
                if self.settle() {
                    return self.judge(equations, known);
                }
                last = f64::INFINITY;
                continue;
            } else if !stride.is_finite() {
                equations.values(&self.at, &mut self.drift);
                let is_at_rest = self.drift.iter().all(|&value| value == 0.0);
                let is_no_underflow = last < STALLED || self.at[..n].iter().all(|&value| value == 0.0);
                return if is_at_rest && is_no_underflow { Reached::Singular } else { Reached::Nothing };
            } else if iteration >= MOST_ITERATIONS && (stride > 0.9 * last || stride > 1e-3) {
                break;
            }
            if !self.damped_step(equations, is_free, stride) {
                last = stride;
                if stride <= ROUND_OFF {
                    return if self.settle() { self.judge(equations, known) } else { Reached::Nothing };
                }
                break;
            }
            last = stride;
        }
        if last < STALLED && self.holds_beyond(equations) { Reached::Singular } else { Reached::Nothing }
    }

    /// Whether a root is still near, two steps on. Damped steps creep up to a jump as they do to a multiple root.
    fn holds_beyond(&mut self, equations: &Equations) -> bool {
        self.trial.copy_from_slice(&self.at);
        self.correction(equations, false);
        self.trial.iter_mut().zip(&self.step).for_each(|(trial, step)| *trial += 2.0 * step);
        self.correction(equations, false);
        self.is_beside_root()
    }

    /// Writes the step from `trial` by the present factors, and gives its length.
    fn correction(&mut self, equations: &Equations, is_free: bool) -> f64 {
        let n = equations.n;
        equations.values(&self.trial, &mut self.step[..n]);
        self.lu.solve(&mut self.step[..n], &self.band);
        let size = |j: usize| larger(self.sizes[j], self.at[j].abs());
        let mut squares = 0.0;
        self.step[n] = 0.0;
        if is_free {
            let scale = equations.scaling.of_parameter(self.at[n]);
            let product =
                |with: &[f64]| (0..n).map(|j| self.drift[j] * with[j] / size(j).powi(2)).sum::<f64>();
            let shift = -product(&self.step) / (product(&self.drift) + scale.powi(-2));
            (0..n).for_each(|j| self.step[j] += shift * self.drift[j]);
            (self.step[n], squares) = (shift, (shift / scale).powi(2));
        }
        (0..n).fold(squares, |sum, j| sum + (self.step[j] / size(j)).powi(2)).sqrt()
    }

    fn damped_step(&mut self, equations: &Equations, is_free: bool, stride: f64) -> bool {
        self.trial.iter_mut().zip(&self.step).for_each(|(trial, step)| *trial += step);
        for _ in 0..MOST_DAMPINGS {
            if self.correction(equations, is_free) < stride {
                std::mem::swap(&mut self.at, &mut self.trial);
                return true;
            }
            self.trial.iter_mut().zip(&self.at).for_each(|(trial, at)| *trial = at + 0.3 * (*trial - at));
        }
        false
    }

    /// Takes the last step, and makes 0 of what is only round-off. If the step was short only because an unknown is
    /// far smaller than was thought, that size is corrected, and the point has not settled.
    fn settle(&mut self) -> bool {
        let (n, mut has_settled) = (self.sizes.len(), true);
        for (i, row) in self.jacobian.chunks(n).enumerate() {
            self.drift[i] = irregular(i) * row.iter().zip(&self.at).map(|(a, x)| (a * x).abs()).sum::<f64>();
        }
        self.lu.solve(&mut self.drift, &self.band);
        self.at[n] += self.step[n];
        for j in 0..n {
            self.at[j] += self.step[j];
            if self.at[j].abs() <= self.step[j].abs() + ROUND_OFF * self.drift[j].abs() {
                self.at[j] = 0.0;
            } else if self.step[j].abs() > KNOWN * self.at[j].abs() {
                (self.sizes[j], has_settled) = (self.at[j].abs(), false);
            }
        }
        has_settled
    }

    fn judge(&mut self, equations: &Equations, known: &[Vec<f64>]) -> Reached {
        self.clear_noise(equations);
        if equations.scaling.outside(&self.at) > 0.0 || self.is_among(known) {
            return Reached::Nothing;
        }
        let mut is_drawn_from = |nudge: f64| {
            self.trial.copy_from_slice(&self.at);
            (0..equations.n).for_each(|j| self.trial[j] *= 1.0 + nudge * irregular(j));
            self.correction(equations, false);
            self.is_beside_root()
        };
        // Beside a multiple root the Jacobian is all but 0, and throws a neighbour far off.
        match (is_drawn_from(0.0), is_drawn_from(NUDGE), self.is_singular(equations)) {
            (false, ..) | (.., None) => Reached::Nothing,
            (_, true, Some(false)) => Reached::Simple,
            _ => Reached::Singular,
        }
    }

    fn is_among(&self, known: &[Vec<f64>]) -> bool {
        let n = self.sizes.len();
        known.iter().any(|known| (0..n).all(|j| (known[j] - self.at[j]).abs() <= KNOWN * known[j].abs()))
    }

    /// Makes 0 of a small unknown that the equations do not hold in place, as where 1 + x has rounded it away.
    fn clear_noise(&mut self, equations: &Equations) {
        for j in 0..equations.n {
            if self.at[j] != 0.0 && self.at[j].abs() < SMALL * self.units[j] {
                let push = PUSH * self.at[j];
                self.trial.copy_from_slice(&self.at);
                self.trial[j] += push;
                self.correction(equations, false);
                if (self.step[j] + push).abs() > 0.5 * push.abs() {
                    self.at[j] = 0.0;
                }
            }
        }
    }

    /// Whether the last correction was slight. Short steps also lead up to a jump, as of `sign`, and to a dip that
    /// is far smaller than the start.
    fn is_beside_root(&self) -> bool {
        let size = |j: usize| larger(self.sizes[j].min(self.units[j]), self.at[j].abs());
        (0..self.sizes.len()).all(|j| self.step[j].abs() <= KNOWN * size(j))
    }

    /// Of the Jacobian at the iterate. `None` if that is not finite.
    pub fn is_singular(&mut self, equations: &Equations) -> Option<bool> {
        equations.jacobian(&self.at, &mut self.jacobian);
        eigenvalues(&self.jacobian, equations.n).map(|values| {
            let sizes = values.iter().map(|value| value.l1_norm());
            sizes.clone().fold(f64::MAX, f64::min) <= 0.1 * ROUND_OFF * sizes.fold(0.0, f64::max)
        })
    }
}
