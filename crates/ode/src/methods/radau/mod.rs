//! The three-stage Radau IIA method, of order 5 (Hairer and Wanner, Solving Ordinary Differential Equations
//! II, section IV.8). The unknowns of a step are Z, the stages less the starting state.

pub(super) mod coefficients;
mod cruise;
mod elimination;

pub use cruise::RadauInCruise;

use super::jacobian::Jacobian;
use super::step::{NewtonFailed, Step, Stepper};
use crate::cruise::Memory;
use crate::rhs::{Branches, Context, Rhs};
use crate::sparsity::SMALL;
use crate::{Complex, Method, NewtonIterate, Scaling};
use coefficients::*;
use numeric::linear::{Lu, Scalar, all_finite, larger};

/// An adaptive run gives up early and halves the step; a fixed one has nothing else to try.
const ADAPTIVE_ITERATIONS: u32 = 7;
const FIXED_ITERATIONS: u32 = 100;
/// An iteration that rounding has brought to a halt is good enough within this many tolerances.
const HALTED: f64 = 0.1;

/// A correction under this share of an unknown is rounding.
const ROUNDING: f64 = 10.0 * f64::EPSILON;
/// If corrections shrink by less than this factor, the next step forms a new Jacobian.
const SLOW: f64 = 1e-3;

/// How many tolerances an adaptive run's iteration may leave.
fn aim(rtol: f64) -> f64 {
    rtol.sqrt().clamp(0.0, 0.03)
}

/// The first three vectors of length `n`.
#[inline]
fn thirds(vectors: &mut [f64], n: usize) -> [&mut [f64]; 3] {
    let (first, rest) = vectors.split_at_mut(n);
    let (second, rest) = rest.split_at_mut(n);
    [first, second, &mut rest[..n]]
}

/// One unknown over the last accepted step.
#[derive(Clone, Copy, Default)]
struct Previous {
    start: f64,
    bends: [f64; 2],
}

pub struct Radau {
    method: Method,
    adapts: bool,
    z: Vec<Triple>,
    real: Vec<f64>,
    complex: Vec<Complex>,
    jacobian: Jacobian,
    /// Whether the Jacobian is to be formed again, and whether it belongs to this step's start.
    stale: bool,
    fresh: bool,
    radius: Option<f64>,
    real_lu: Lu<f64>,
    complex_lu: Lu<Complex>,
    factored_step: f64,
    /// The length of the last accepted step, if the method has not restarted since.
    previous_step: Option<f64>,
    previous: Vec<Previous>,
    slow: bool,
    retrying: bool,
}

impl Radau {
    pub fn new(method: Method, jacobian: Jacobian, adapts: bool) -> Self {
        let n = jacobian.band.order.len();
        Radau {
            method,
            adapts,
            z: vec![[0.0; 3]; n],
            real: vec![0.0; n],
            complex: vec![Complex::ZERO; n],
            jacobian,
            stale: true,
            fresh: false,
            radius: None,
            real_lu: Lu::new(n),
            complex_lu: Lu::new(n),
            factored_step: f64::NAN,
            previous_step: None,
            previous: vec![Previous::default(); n],
            slow: false,
            retrying: false,
        }
    }

    fn form_jacobian(&mut self, rhs: &mut Rhs, t: f64, y: &[f64]) {
        self.jacobian.form(rhs, t, y);
        self.jacobian.band.fit(&self.jacobian.entries);
        let is_unit_free = self.adapts && rhs.context.scaling == Scaling::Relative;
        (self.real_lu.is_unit_free, self.complex_lu.is_unit_free) = (is_unit_free, is_unit_free);
        (self.stale, self.fresh, self.radius, self.factored_step) = (false, true, None, f64::NAN);
    }

    fn factor(&mut self, h: f64) {
        if self.factored_step != h {
            self.real_lu.factor(REAL / h, &self.jacobian.entries, &self.jacobian.band);
            self.complex_lu.factor(COMPLEX / h, &self.jacobian.entries, &self.jacobian.band);
            self.factored_step = h;
        }
    }

    /// The number of unknowns, which is `N` unless that is 0. Loops of a known length unroll.
    #[inline(always)]
    fn size<const N: usize>(&self) -> usize {
        if N == 0 { self.z.len() } else { N }
    }

    /// Guesses the stages by carrying on the last step's cubic.
    fn guess<const N: usize>(&mut self, step: &mut Step) {
        let n = self.size::<N>();
        let (y, previous) = (&step.y[..n], &self.previous[..n]);
        let ratio = self.previous_step.filter(|_| self.adapts).map(|h| step.h / h);
        let stages = thirds(&mut step.stage_states, n);
        for (i, z) in self.z[..n].iter_mut().enumerate() {
            let Previous { start, bends } = previous[i];
            let carried = |beyond: f64| {
                beyond * (y[i] - start - (1.0 + beyond) * (bends[0] + (1.0 + beyond) * bends[1]))
            };
            for k in 0..3 {
                z[k] = ratio.map_or(0.0, |ratio| carried(ratio * NODES[k]));
                stages[k][i] = y[i] + z[k];
            }
        }
    }

    /// Improves Z once, and returns the size of the correction in tolerances.
    fn iterate<const N: usize>(&mut self, rhs: &mut Rhs, step: &mut Step, iteration: u32) -> f64 {
        let (n, tolerance) = (self.size::<N>(), rhs.tolerance());
        let (stages, slopes) = (thirds(&mut step.stage_states, n), thirds(&mut step.stage_slopes, n));
        for k in 0..3 {
            rhs.slope(step.stage_times[k], stages[k], slopes[k]);
        }
        let (z, real, complex) = (&mut self.z[..n], &mut self.real[..n], &mut self.complex[..n]);
        let (y, result, per_step) = (&step.y[..n], &mut step.result[..n], 1.0 / step.h);
        let mut residual = 0.0;
        for i in 0..n {
            let f = transform(&FROM_STAGES, [slopes[0][i], slopes[1][i], slopes[2][i]]);
            let w = transform(&FROM_STAGES, z[i]);
            real[i] = f[0] - REAL * per_step * w[0];
            complex[i] = Complex::new(f[1], f[2]) - COMPLEX * per_step * Complex::new(w[1], w[2]);
            residual = larger(larger(residual, real[i].abs()), complex[i].size());
        }
        self.real_lu.solve(real, &self.jacobian.band);
        self.complex_lu.solve(complex, &self.jacobian.band);
        let (mut correction, mut squares) = (0.0, 0.0);
        for i in 0..n {
            let change = transform(&TO_STAGES, [real[i], complex[i].re, complex[i].im]);
            result[i] = stages[2][i];
            for k in 0..3 {
                z[i][k] += change[k];
                stages[k][i] = y[i] + z[i][k];
            }
            let weight = 1.0 / tolerance.over(i, y[i], stages[2][i]);
            for change in change {
                correction = larger(correction, change.abs());
                let weighed = if change.abs() < tolerance.noise(i) { 0.0 } else { change * weight };
                squares += weighed * weighed;
            }
        }
        let (t, h) = (step.t, step.h);
        let (y, residual) = (&*result, h.abs() * residual);
        rhs.show(|observer| observer.newton(&NewtonIterate { t, h, iteration, y, residual, correction }));
        (squares / (3 * n) as f64).sqrt()
    }

    /// Solves for Z with the Jacobian in hand or, as a fixed step's `last_resort`, a new one at every iterate.
    fn newton<const N: usize>(
        &mut self,
        rhs: &mut Rhs,
        step: &mut Step,
        last_resort: bool,
    ) -> Result<(), NewtonFailed> {
        let rtol = rhs.tolerance().relative;
        let rounding = ROUNDING / rhs.context.tolerance.tightest;
        let target = if self.adapts { larger(aim(rtol), rounding) } else { 10.0 * rounding };
        let limit = if self.adapts { ADAPTIVE_ITERATIONS } else { FIXED_ITERATIONS };
        self.guess::<N>(step);
        let mut last = f64::NAN;
        for iteration in 0..limit {
            self.factor(step.h);
            let norm = self.iterate::<N>(rhs, step, iteration);
            // NaN on the first pass: one correction says nothing of convergence.
            let rate = norm / std::mem::replace(&mut last, norm);
            let left = norm * rate / (1.0 - rate);
            let stagnant = iteration > 0 && norm <= rounding || last_resort && rate >= 1.0 && norm <= 1e-3;
            if norm == 0.0 || stagnant || rate < 1.0 && left <= target {
                self.slow = iteration > 1 && rate > SLOW;
                return Ok(());
            }
            let hopeless = rate >= 1.0 || (iteration + 1..limit).fold(left, |left, _| left * rate) > target;
            if hopeless && norm <= HALTED && self.size::<N>() > SMALL && self.is_rounding(rhs, step) {
                self.slow = false;
                return Ok(());
            } else if !norm.is_finite() || hopeless && !last_resort {
                break;
            } else if last_resort {
                let middle = step.slot(1);
                self.form_jacobian(rhs, step.stage_times[1], &step.stage_states[middle]);
            }
        }
        Err(NewtonFailed)
    }

    /// Whether what is left of the equations is within the rounding of f. That of a long sum is common to all the
    /// unknowns that read it, so their stiffness does not damp it.
    #[cold]
    fn is_rounding(&mut self, rhs: &mut Rhs, step: &mut Step) -> bool {
        let (n, Step { t, h, y, stage_slopes, error, .. }) = (self.z.len(), step);
        self.real.iter_mut().zip(&*y).for_each(|(doubt, y)| *doubt = f64::EPSILON * y.abs());
        rhs.ask(*t, y, Branches::Frozen, |system, at| system.rounding(at, &self.real, error))
            && (0..n).all(|i| {
                let slopes = [0, 1, 2].map(|k| stage_slopes[k * n + i]);
                (0..3).all(|k| (*h * weigh(&MATRIX[k], slopes) - self.z[i][k]).abs() <= h.abs() * error[i])
            })
    }

    /// The embedded estimate, with `slope` or `end_slope` for f at the start. Solving with it damps the stiff modes.
    fn estimate_error(&mut self, rhs: &Rhs, step: &mut Step, from_end_slope: bool) -> f64 {
        let (slope, per_step) = (if from_end_slope { &step.end_slope } else { &step.slope }, 1.0 / step.h);
        for ((error, slope), z) in step.error.iter_mut().zip(slope).zip(&self.z) {
            *error = slope + weigh(&ERROR, *z) * per_step;
        }
        self.real_lu.solve(&mut step.error, &self.jacobian.band);
        rhs.tolerance().norm(&step.y, &step.result, |i| step.error[i])
    }

    /// Sets the result and the bends.
    fn conclude<const N: usize>(&self, step: &mut Step) {
        let n = self.size::<N>();
        let (first, rest) = step.bends.split_at_mut(n);
        let (second, rest) = rest.split_at_mut(n);
        let (y, result) = (&step.y[..n], &mut step.result[..n]);
        for (i, z) in self.z[..n].iter().enumerate() {
            let off_chord = |k: usize| (z[k] - NODES[k] * z[2]) * (1.0 / (NODES[k] * (1.0 - NODES[k])));
            second[i] = (off_chord(1) - off_chord(0)) * (1.0 / (NODES[1] - NODES[0]));
            first[i] = off_chord(0) - NODES[0] * second[i];
            result[i] = y[i] + z[2];
        }
        if !rest.is_empty() {
            rest.fill(0.0);
        }
    }

    /// On a very stiff problem the ends of a step can be right however long it is, while the cubic between
    /// them is wrong. How far the cubic, carried back, misses the previous point measures that.
    fn interpolation_error<const N: usize>(&self, rhs: &Rhs, step: &Step) -> f64 {
        let Some(h) = self.previous_step else { return 0.0 };
        let (n, theta) = (self.size::<N>(), -h / step.h);
        let miss = rhs.tolerance().norm(&step.y, &step.result, |i| {
            let bend = step.bends[i] + theta * step.bends[n + i];
            step.y[i] + theta * (self.z[i][2] + (1.0 - theta) * bend) - self.previous[i].start
        });
        miss * NODE_POLYNOMIAL_PEAK / larger(node_polynomial(theta).abs(), 0.1 * NODE_POLYNOMIAL_PEAK)
    }

    fn attempt_of<const N: usize>(&mut self, rhs: &mut Rhs, step: &mut Step) -> Result<(), NewtonFailed> {
        step.method = self.method;
        step.stages = NODES.len();
        (0..3).for_each(|k| step.stage_times[k] = step.time(NODES[k]));
        let retrying = std::mem::replace(&mut self.retrying, true);
        if self.stale {
            self.form_jacobian(rhs, step.t, &step.y);
        }
        let mut solved = self.newton::<N>(rhs, step, false);
        if solved.is_err() && !self.fresh {
            self.form_jacobian(rhs, step.t, &step.y);
            solved = self.newton::<N>(rhs, step, false);
        }
        if solved.is_err() && !self.adapts {
            solved = self.newton::<N>(rhs, step, true);
        }
        self.conclude::<N>(step);
        solved?;
        let mut norm = self.estimate_error(rhs, step, false);
        if norm > 1.0 && retrying && self.adapts && self.previous_step.is_some() {
            // The estimate does not vanish for very stiff modes; a second pass through f makes it.
            (0..step.y.len()).for_each(|i| self.real[i] = step.y[i] + step.error[i]);
            rhs.slope(step.t, &self.real, &mut step.end_slope);
            if all_finite(&step.end_slope) {
                norm = self.estimate_error(rhs, step, true);
            }
        }
        let between = self.interpolation_error::<N>(rhs, step);
        step.error_norm = Some(if between > norm { between } else { norm });
        Ok(())
    }
}

impl Stepper for Radau {
    fn attempt(&mut self, rhs: &mut Rhs, step: &mut Step) -> Result<(), NewtonFailed> {
        match self.z.len() {
            2 => self.attempt_of::<2>(rhs, step),
            3 => self.attempt_of::<3>(rhs, step),
            _ => self.attempt_of::<0>(rhs, step),
        }
    }

    fn interpolate(&mut self, rhs: &mut Rhs, step: &mut Step) {
        // The next step needs this anyway, and a result outside the domain of f must not be accepted.
        step.find_end_slope(rhs);
    }

    fn accept(&mut self, step: &Step) {
        self.previous_step = Some(step.h);
        let n = self.previous.len();
        for (i, previous) in self.previous.iter_mut().enumerate() {
            *previous = Previous { start: step.y[i], bends: [step.bends[i], step.bends[n + i]] };
        }
        (self.stale, self.fresh, self.retrying) = (self.slow, false, false);
    }

    fn in_cruise(&self, adapts: bool) -> Option<Method> {
        (adapts && self.z.len() <= cruise::MOST_UNKNOWNS).then_some(self.method)
    }

    fn carry(&mut self, memory: &mut Memory, context: &mut Context) -> Option<()> {
        self.carry_state(memory, context)
    }

    fn restart(&mut self) {
        (self.previous_step, self.stale, self.retrying) = (None, true, false);
    }

    fn fastest_rate(&mut self, _: &Rhs, _: &Step) -> Option<f64> {
        Some(*self.radius.get_or_insert_with(|| self.jacobian.radius(self.z.as_flattened_mut())))
    }
}
