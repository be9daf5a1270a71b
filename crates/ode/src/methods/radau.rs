//! The three-stage Radau IIA method, of order 5 (Hairer and Wanner, Solving Ordinary Differential Equations
//! II, section IV.8). The unknowns of a step are Z, the stages less the starting state.

use super::step::{NewtonFailed, Step, Stepper, weigh};
use crate::linear::{Lu, largest, spectral_radius};
use crate::path::Piece;
use crate::rhs::Rhs;
use crate::{Complex, Method, NewtonIterate};

const ROOT_6: f64 = 2.449489742783178;
const NODES: [f64; 3] = [(4.0 - ROOT_6) / 10.0, (4.0 + ROOT_6) / 10.0, 1.0];
const ERROR: [f64; 3] = [(-13.0 - 7.0 * ROOT_6) / 3.0, (-13.0 + 7.0 * ROOT_6) / 3.0, -1.0 / 3.0];

/// The eigenvalues of the inverse of the method's matrix, and the changes of basis that split Newton's
/// equations into one real system and one complex one.
const REAL: f64 = 3.637834252744496;
const COMPLEX: Complex = Complex::new(2.6810828736277523, -3.050430199247411);
const TO_STAGES: [[f64; 3]; 3] = [
    [0.09443876248897524, -0.1412552950209542, 0.03002919410514742],
    [0.2502131229653333, 0.20412935229379994, -0.3829421127572619],
    [1.0, 1.0, 0.0],
];
const FROM_STAGES: [[f64; 3]; 3] = [
    [4.178718591551904, 0.32768282076106237, 0.5233764454994495],
    [-4.178718591551904, -0.32768282076106237, 0.47662355450055044],
    [0.5028726349457868, -2.571926949855605, 0.5960392048282249],
];

/// The largest value in a step of `node_polynomial`, to which the interpolant's error is proportional.
const NODE_POLYNOMIAL_PEAK: f64 = 0.0183;

fn node_polynomial(theta: f64) -> f64 {
    theta * NODES.iter().map(|node| theta - node).product::<f64>()
}

/// An adaptive run gives up early and halves the step; a fixed one has nothing else to try.
const ADAPTIVE_ITERATIONS: u32 = 7;
const FIXED_ITERATIONS: u32 = 100;

pub struct Radau {
    adapts: bool,
    z: Vec<f64>,
    real: Vec<f64>,
    complex: Vec<Complex>,
    jacobian: Vec<f64>,
    /// Whether the Jacobian is to be formed again, and whether it belongs to this step's start.
    stale: bool,
    fresh: bool,
    radius: Option<f64>,
    real_lu: Lu<f64>,
    complex_lu: Lu<Complex>,
    factored_step: f64,
    /// The last accepted step, if the method has not restarted since: its length, start and bends.
    previous_step: Option<f64>,
    previous_state: Vec<f64>,
    previous_bends: Vec<f64>,
    slow: bool,
    retrying: bool,
}

impl Radau {
    pub fn new(n: usize, adapts: bool) -> Self {
        Radau {
            adapts,
            z: vec![0.0; 3 * n],
            real: vec![0.0; n],
            complex: vec![Complex::ZERO; n],
            jacobian: vec![0.0; n * n],
            stale: true,
            fresh: false,
            radius: None,
            real_lu: Lu::new(n),
            complex_lu: Lu::new(n),
            factored_step: f64::NAN,
            previous_step: None,
            previous_state: vec![0.0; n],
            previous_bends: vec![0.0; 2 * n],
            slow: false,
            retrying: false,
        }
    }

    fn form_jacobian(&mut self, rhs: &mut Rhs, t: f64, y: &[f64]) {
        rhs.counted_jacobian(t, y, &mut self.jacobian);
        (self.stale, self.fresh, self.radius, self.factored_step) = (false, true, None, f64::NAN);
    }

    fn factor(&mut self, h: f64) {
        if self.factored_step != h {
            self.real_lu.factor(REAL / h, &self.jacobian);
            self.complex_lu.factor(COMPLEX / h, &self.jacobian);
            self.factored_step = h;
        }
    }

    /// Guesses the stages by carrying on the last step's cubic.
    fn guess(&mut self, step: &Step) {
        let Some(h) = self.previous_step.filter(|_| self.adapts) else { return self.z.fill(0.0) };
        let last =
            Piece { t0: -h, t1: 0.0, y0: &self.previous_state, y1: &step.y, bends: &self.previous_bends };
        for (z, node) in self.z.chunks_mut(step.y.len()).zip(NODES) {
            last.state_at(node * step.h, z);
            z.iter_mut().zip(&step.y).for_each(|(z, y)| *z -= y);
        }
    }

    fn place_stages(&self, step: &mut Step) {
        let n = step.y.len();
        for (stage, z) in step.stage_states.chunks_mut(n).zip(self.z.chunks(n)) {
            (0..n).for_each(|i| stage[i] = step.y[i] + z[i]);
        }
        step.result.copy_from_slice(&step.stage_states[2 * n..3 * n]);
    }

    /// Improves Z once, and returns the size of the correction in tolerances.
    fn iterate(&mut self, rhs: &mut Rhs, step: &mut Step, iteration: u32) -> f64 {
        let n = step.y.len();
        for (k, node) in NODES.into_iter().enumerate() {
            let slot = step.slot(k);
            step.stage_times[k] = step.time(node);
            rhs.slope(step.stage_times[k], &step.stage_states[slot.clone()], &mut step.stage_slopes[slot]);
        }
        let mut residual = 0.0_f64;
        for i in 0..n {
            let [f, w] =
                [&step.stage_slopes, &self.z].map(|stages| FROM_STAGES.map(|row| weigh(&row, stages, n, i)));
            self.real[i] = f[0] - REAL / step.h * w[0];
            self.complex[i] = Complex::new(f[1], f[2]) - COMPLEX / step.h * Complex::new(w[1], w[2]);
            residual = residual.max(step.h.abs() * self.real[i].abs().max(self.complex[i].l1_norm()));
        }
        self.real_lu.solve(&mut self.real);
        self.complex_lu.solve(&mut self.complex);
        let change = |row: &[f64; 3], i: usize| {
            row[0] * self.real[i] + row[1] * self.complex[i].re + row[2] * self.complex[i].im
        };
        let mut correction = 0.0_f64;
        for (z, row) in self.z.chunks_mut(n).zip(&TO_STAGES) {
            for (i, z) in z.iter_mut().enumerate() {
                *z += change(row, i);
                correction = correction.max(change(row, i).abs());
            }
        }
        rhs.observer.newton(&NewtonIterate {
            t: step.t,
            h: step.h,
            iteration,
            y: &step.result,
            residual,
            correction,
        });
        self.place_stages(step);
        let norms =
            TO_STAGES.iter().map(|row| rhs.tolerance().norm(&step.y, &step.result, |i| change(row, i)));
        let squares: f64 = norms.map(|norm| norm * norm).sum();
        libm::sqrt(squares / 3.0)
    }

    /// Solves for Z with the Jacobian in hand or, as a fixed step's `last_resort`, a new one at every iterate.
    fn newton(&mut self, rhs: &mut Rhs, step: &mut Step, last_resort: bool) -> Result<(), NewtonFailed> {
        let rtol = rhs.tolerance().relative;
        let rounding = 10.0 * f64::EPSILON / rtol;
        let target = if self.adapts { libm::sqrt(rtol).min(0.03).max(rounding) } else { 10.0 * rounding };
        let limit = if self.adapts { ADAPTIVE_ITERATIONS } else { FIXED_ITERATIONS };
        self.guess(step);
        self.place_stages(step);
        let mut last = f64::NAN;
        for iteration in 0..limit {
            self.factor(step.h);
            let norm = self.iterate(rhs, step, iteration);
            // NaN on the first pass: one correction says nothing of convergence.
            let rate = norm / std::mem::replace(&mut last, norm);
            let left = norm * rate / (1.0 - rate);
            let stagnant = iteration > 0 && norm <= rounding || last_resort && rate >= 1.0 && norm <= 1e-3;
            if norm == 0.0 || stagnant || rate < 1.0 && left <= target {
                self.slow = iteration > 1 && rate > 1e-3;
                return Ok(());
            }
            let hopeless = rate >= 1.0 || left * libm::pow(rate, f64::from(limit - 1 - iteration)) > target;
            if !norm.is_finite() || hopeless && !last_resort {
                break;
            } else if last_resort {
                let middle = step.slot(1);
                self.form_jacobian(rhs, step.stage_times[1], &step.stage_states[middle]);
            }
        }
        Err(NewtonFailed)
    }

    /// The embedded estimate, with `slope` for f at the start. Solving with it damps the stiff modes.
    fn estimate_error(&self, rhs: &Rhs, step: &mut Step, slope: fn(&Step) -> &[f64]) -> f64 {
        let n = step.y.len();
        for i in 0..n {
            step.error[i] = slope(step)[i] + weigh(&ERROR, &self.z, n, i) / step.h;
        }
        self.real_lu.solve(&mut step.error);
        rhs.tolerance().norm(&step.y, &step.result, |i| step.error[i])
    }

    fn set_bends(&self, step: &mut Step) {
        let n = step.y.len();
        for i in 0..n {
            let off_chord =
                |k: usize| (self.z[k * n + i] - NODES[k] * self.z[2 * n + i]) / (NODES[k] * (1.0 - NODES[k]));
            step.bends[n + i] = (off_chord(1) - off_chord(0)) / (NODES[1] - NODES[0]);
            step.bends[i] = off_chord(0) - NODES[0] * step.bends[n + i];
        }
        step.bends[2 * n..].fill(0.0);
    }

    /// On a very stiff problem the ends of a step can be right however long it is, while the cubic between
    /// them is wrong. How far the cubic, carried back, misses the previous point measures that.
    fn interpolation_error(&self, rhs: &Rhs, step: &Step) -> f64 {
        let Some(h) = self.previous_step else { return 0.0 };
        let piece = Piece { t0: 0.0, t1: step.h, ..step.piece() };
        let miss =
            rhs.tolerance().norm(&step.y, &step.result, |i| piece.value_at(i, -h) - self.previous_state[i]);
        miss * NODE_POLYNOMIAL_PEAK / node_polynomial(-h / step.h).abs().max(0.1 * NODE_POLYNOMIAL_PEAK)
    }
}

impl Stepper for Radau {
    fn attempt(&mut self, rhs: &mut Rhs, step: &mut Step) -> Result<(), NewtonFailed> {
        step.method = Method::RADAU5;
        step.stages = NODES.len();
        let retrying = std::mem::replace(&mut self.retrying, true);
        if self.stale {
            self.form_jacobian(rhs, step.t, &step.y);
        }
        let mut solved = self.newton(rhs, step, false);
        if solved.is_err() && !self.fresh {
            self.form_jacobian(rhs, step.t, &step.y);
            solved = self.newton(rhs, step, false);
        }
        if solved.is_err() && !self.adapts {
            solved = self.newton(rhs, step, true);
        }
        solved?;
        self.set_bends(step);
        let mut norm = self.estimate_error(rhs, step, |step| &step.slope);
        if norm > 1.0 && retrying && self.adapts && self.previous_step.is_some() {
            // The estimate does not vanish for very stiff modes; a second pass through f makes it.
            (0..step.y.len()).for_each(|i| self.real[i] = step.y[i] + step.error[i]);
            rhs.slope(step.t, &self.real, &mut step.end_slope);
            if largest(&step.end_slope).is_finite() {
                norm = self.estimate_error(rhs, step, |step| &step.end_slope);
            }
        }
        let between = self.interpolation_error(rhs, step);
        step.error_norm = Some(if between > norm { between } else { norm });
        Ok(())
    }

    fn interpolate(&mut self, rhs: &mut Rhs, step: &mut Step) {
        // The next step needs this anyway, and a result outside the domain of f must not be accepted.
        step.find_end_slope(rhs);
    }

    fn accept(&mut self, step: &Step) {
        self.previous_step = Some(step.h);
        self.previous_state.copy_from_slice(&step.y);
        self.previous_bends.copy_from_slice(&step.bends[..2 * step.y.len()]);
        (self.stale, self.fresh, self.retrying) = (self.slow, false, false);
    }

    fn restart(&mut self) {
        (self.previous_step, self.stale, self.retrying) = (None, true, false);
    }

    fn fastest_rate(&mut self, _: &Rhs, _: &Step) -> Option<f64> {
        Some(*self.radius.get_or_insert_with(|| spectral_radius(&self.jacobian, &mut self.z)))
    }
}
