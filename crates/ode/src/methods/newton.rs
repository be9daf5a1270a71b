//! Newton's method for the stages of an implicit step: Yᵢ = knownᵢ + h·Σ aᵢⱼ·f(tⱼ, Yⱼ).

use super::jacobian::Jacobian;
use super::step::NewtonFailed;
use crate::rhs::Rhs;
use crate::{NewtonIterate, Scaling, System};
use numeric::linear::{Band, Lu, largest};

const MAX_ITERATIONS: u32 = 60;
/// A correction this small, relative to the unknown that it corrects, ends the iteration.
const CONVERGED: f64 = 1e-12;
/// So does one this small, relative to the whole state, if rounding keeps it from shrinking further.
const STAGNANT: f64 = 1e-9;
/// A step does not resolve a mode for which h|λ| is more than this.
const STIFF: f64 = 2.0;

pub struct Equations<'a> {
    /// The step, and its start, which is the first guess for every stage.
    pub t: f64,
    pub h: f64,
    pub y: &'a [f64],
    /// The time of each stage.
    pub times: &'a [f64],
    /// The matrix a, row by row.
    pub weights: &'a [f64],
}

pub struct Newton {
    /// One vector for each stage, as in the next two.
    pub known: Vec<f64>,
    residual: Vec<f64>,
    correction: Vec<f64>,
    /// ∂f/∂y at one stage, and for several the matrix of blocks aᵢⱼ·∂f/∂y(Yⱼ).
    jacobian: Jacobian,
    blocks: Vec<f64>,
    /// I/w − M, and the M and w that it was made from. For one stage these are ∂f/∂y and ah.
    band: Band,
    lu: Lu<f64>,
    factored: (Vec<f64>, f64),
    /// The size of the largest eigenvalue of ∂f/∂y, if it has been found since the factors were made.
    radius: Option<f64>,
    scratch: Vec<f64>,
}

impl Newton {
    pub fn new(system: &dyn System, stages: usize, n: usize) -> Self {
        let (size, jacobian) = (stages * n, Jacobian::new(system, n));
        let band = jacobian.band.of_blocks(stages);
        Newton {
            known: vec![0.0; size],
            residual: vec![0.0; size],
            correction: vec![0.0; size],
            jacobian,
            blocks: vec![0.0; if stages > 1 { band.entries() } else { 0 }],
            factored: (vec![0.0; band.entries()], f64::NAN),
            band,
            lu: Lu::new(size),
            radius: None,
            scratch: vec![0.0; 3 * n],
        }
    }

    /// Factorises the derivative of the equations, unless it is the last one again.
    fn linearise(
        &mut self,
        rhs: &mut Rhs,
        Equations { h, y, times, weights, .. }: &Equations,
        states: &[f64],
    ) {
        let (n, count) = (y.len(), times.len());
        for (j, (&t, state)) in times.iter().zip(states.chunks(n)).enumerate() {
            self.jacobian.form(rhs, t, state);
            for row in (0..count * n).take_while(|_| count > 1) {
                let own = &self.jacobian.entries[self.jacobian.band.row(row % n)];
                let (weight, block) =
                    (weights[row / n * count + j], self.band.row(row).start + j * own.len());
                self.blocks[block..].iter_mut().zip(own).for_each(|(entry, own)| *entry = weight * own);
            }
        }
        let (matrix, weight) =
            if count == 1 { (&self.jacobian.entries, weights[0] * h) } else { (&self.blocks, *h) };
        if self.factored.1 != weight || self.factored.0 != *matrix {
            self.band.fit(matrix);
            self.lu.factor(1.0 / weight, matrix, &self.band);
            self.factored.0.copy_from_slice(matrix);
            (self.factored.1, self.radius) = (weight, None);
        }
    }

    /// Passes a vector through the inverse of the last derivative, which for one stage is (I − ahJ)⁻¹.
    pub fn damp(&mut self, vector: &mut [f64]) {
        vector.iter_mut().for_each(|entry| *entry /= self.factored.1);
        self.lu.solve(vector, &self.band);
    }

    /// Whether the last Jacobian has a mode that a step does not resolve.
    pub fn is_stiff(&mut self, h: f64) -> bool {
        h.abs() * *self.radius.get_or_insert_with(|| self.jacobian.radius(&mut self.scratch)) > STIFF
    }

    /// Writes the stages' states, and their slopes from before the last, slight correction.
    pub fn solve(
        &mut self,
        rhs: &mut Rhs,
        equations: &Equations,
        states: &mut [f64],
        slopes: &mut [f64],
    ) -> Result<(), NewtonFailed> {
        let &Equations { t, h, y, times, weights } = equations;
        let (n, entries) = (y.len(), states.len());
        states.chunks_mut(n).for_each(|state| state.copy_from_slice(y));
        self.correction.fill(0.0);
        let mut last = f64::INFINITY;
        for iteration in 0..MAX_ITERATIONS {
            self.residual.copy_from_slice(&self.known);
            for (j, (state, slope)) in states.chunks(n).zip(slopes.chunks_mut(n)).enumerate() {
                rhs.slope(times[j], state, slope);
                for (residual, row) in self.residual.chunks_mut(n).zip(weights.chunks(times.len())) {
                    residual.iter_mut().zip(&*slope).for_each(|(sum, slope)| *sum += row[j] * h * slope);
                }
            }
            self.residual.iter_mut().zip(&*states).for_each(|(residual, state)| *residual -= state);
            let residual = largest(&self.residual);
            if !residual.is_finite() {
                if iteration == 0 {
                    break;
                }
                // The last correction left the domain of f: take half of it back.
                for (y, correction) in states.iter_mut().zip(&mut self.correction) {
                    *correction *= 0.5;
                    *y -= *correction;
                }
                continue;
            }
            let is_slight = |i: usize| self.residual[i].abs() <= 1e-6 * rhs.context.tolerance.play(i % n);
            if iteration > MAX_ITERATIONS / 2 && (0..entries).all(is_slight) {
                // The root is on the edge of the domain, where the iteration only creeps.
                return Ok(());
            }
            self.linearise(rhs, equations, states);
            for (correction, residual) in self.correction.iter_mut().zip(&self.residual) {
                *correction = residual / self.factored.1;
            }
            self.lu.solve(&mut self.correction, &self.band);
            let correction = largest(&self.correction);
            let iterate = NewtonIterate { t, h, iteration, y: &states[entries - n..], residual, correction };
            rhs.show(|observer| observer.newton(&iterate));
            if !correction.is_finite() {
                break;
            } else if correction < f64::MIN_POSITIVE {
                return Ok(());
            }
            let small =
                |i: usize| self.correction[i].abs() <= CONVERGED * states[i].abs() + f64::MIN_POSITIVE;
            let size = largest(states).max(largest(y));
            // The rounding of a large unknown must not hide that a small one is still far off.
            let settled = |i: usize| {
                let own = STAGNANT * states[i].abs() + rhs.context.tolerance.play(i % n);
                rhs.context.scaling == Scaling::Absolute || self.correction[i].abs() <= own
            };
            let stagnant = (0.9 * last..=STAGNANT * size).contains(&correction);
            let converged = (0..entries).all(small) || stagnant && (0..entries).all(settled);
            states.iter_mut().zip(&self.correction).for_each(|(state, correction)| *state += correction);
            if converged {
                return Ok(());
            }
            last = correction;
        }
        Err(NewtonFailed)
    }
}
