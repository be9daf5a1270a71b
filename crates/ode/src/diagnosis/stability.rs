//! Watching a fixed explicit step for modes that it amplifies and the equation does not.

use super::spectrum::Spectrum;
use crate::methods::Step;
use crate::rhs::Rhs;
use crate::{Complex, Instability, Method};

/// A real part under this share of an eigenvalue is rounding.
const NEUTRAL: f64 = 1e-6;

/// A mode that a step amplifies.
#[derive(Clone, Copy)]
struct Amplified {
    t: f64,
    step: f64,
    eigenvalue: Complex,
    growth: f64,
}

pub struct StabilityWatch {
    method: Method,
    spectrum: Spectrum,
    steps: u64,
    next_check: u64,
    early_checks: u64,
    last_speed: f64,
    /// When a lightly damped mode began to be amplified at every check.
    swelling_since: Option<Amplified>,
    /// The latest mode that was amplified without growing in truth, whether or not that merits a warning.
    suspect: Option<Amplified>,
    proven: Option<Amplified>,
}

impl StabilityWatch {
    pub fn new(method: Method, n: usize) -> Self {
        StabilityWatch {
            method,
            spectrum: Spectrum::new(n),
            steps: 0,
            next_check: 0,
            early_checks: 0,
            last_speed: f64::INFINITY,
            swelling_since: None,
            suspect: None,
            proven: None,
        }
    }

    /// Called before each step. Eigenvalues cost many steps, so they are found ever more rarely while all is
    /// calm, and at once when the slope surges.
    pub fn before_step(&mut self, rhs: &mut Rhs, step: &Step) {
        if self.proven.is_some() {
            return;
        }
        let speed = crate::linear::largest(&step.slope);
        let surges = speed > 1.5 * std::mem::replace(&mut self.last_speed, speed)
            && self.early_checks < 32 + self.steps / 256;
        if self.steps >= self.next_check || surges || step.end == rhs.context.end {
            self.early_checks += u64::from(surges);
            let near_the_edge = self.check(rhs, step);
            let wait = if near_the_edge { (self.steps / 64).min(64) } else { (self.steps / 4).min(1024) };
            self.next_check = self.steps + 1 + wait;
        }
        self.steps += 1;
    }

    /// Returns whether any mode is within reach of the edge of the stability region.
    fn check(&mut self, rhs: &mut Rhs, step: &Step) -> bool {
        let (h, direction, method) = (step.h.abs(), rhs.context.direction, self.method);
        let (mut worst, mut worst_damped, mut near_the_edge) = (None::<Amplified>, None::<Amplified>, false);
        for &value in self.spectrum.at(rhs, step) {
            let (mut eigenvalue, size) = (Complex::new(direction * value.re, value.im.abs()), value.norm());
            near_the_edge |= h * size > 0.2;
            if eigenvalue.re.abs() <= NEUTRAL * size {
                eigenvalue.re = 0.0;
            }
            // Verlet's method has no growth factor, but fails once hω passes 2.
            let growth = method.growth(h * eigenvalue).unwrap_or(0.5 * h * eigenvalue.im);
            if eigenvalue.re <= 0.0 && growth > 1.0 + 1e-9 {
                let mode = Amplified { t: step.t, step: h, eigenvalue, growth };
                let worse =
                    |known: Option<Amplified>| known.filter(|known| known.growth >= growth).or(Some(mode));
                worst = worse(worst);
                if eigenvalue.re < 0.0 {
                    worst_damped = worse(worst_damped);
                }
            }
        }
        self.suspect = worst.or(self.suspect);
        self.swelling_since = worst_damped.and(self.swelling_since.or(worst_damped));
        let damped = worst_damped
            .filter(|mode| self.truly_decays(mode, step.end == rhs.context.end, rhs.context.start));
        // Euler's slow spiral is an error of accuracy. Passing a method's own limit on an oscillation is not.
        let outrun = |mode: &Amplified| {
            h * mode.eigenvalue.im > 2.0
                && method.largest_stable_step(mode.eigenvalue).is_some_and(|limit| limit > 0.0)
        };
        self.proven = damped.or(worst.filter(outrun));
        near_the_edge
    }

    /// Round a closed orbit the eigenvalues stray to both sides of the imaginary axis, and nothing decays.
    /// So light damping counts only if it lasts a whole turn, or never changes.
    fn truly_decays(&self, mode: &Amplified, is_last_step: bool, start: f64) -> bool {
        let Some(first) = self.swelling_since else { return false };
        let Complex { re, im } = mode.eigenvalue;
        let constant = is_last_step && first.t == start && (first.eigenvalue.re - re).abs() <= -1e-4 * re;
        -re >= im || (mode.t - first.t).abs() * im >= std::f64::consts::TAU || constant
    }

    fn describe(&self, mode: Amplified) -> (f64, Instability) {
        let Amplified { t, step, eigenvalue, .. } = mode;
        let largest_stable_step = self.method.largest_stable_step(eigenvalue).unwrap_or(0.0);
        (t, Instability { method: self.method, step, eigenvalue, largest_stable_step })
    }

    /// The instability to warn of, and when it was found.
    pub fn warning(&self) -> Option<(f64, Instability)> {
        self.proven.map(|mode| self.describe(mode))
    }

    /// The best explanation for an overflow that the equation does not account for.
    pub fn explanation(&self) -> Option<Instability> {
        self.proven.or(self.suspect).map(|mode| self.describe(mode).1)
    }
}
