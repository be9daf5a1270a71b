//! A transfer function in lowest terms, and its gain and phase.

use numeric::Complex;
use numeric::polynomial::{Polynomial, Root};
use std::f64::consts::{FRAC_PI_2, PI};

/// H(s): the input e^(st) has the output H(s) e^(st).
pub struct TransferFunction {
    pub numerator: Polynomial,
    pub denominator: Polynomial,
    pub zeros: Vec<Root>,
    pub poles: Vec<Root>,
    /// Whether some characteristic root is not a pole, because the input does not stir it or the output does not show it.
    pub is_reduced: bool,
}

impl TransferFunction {
    pub(super) fn in_lowest_terms(
        mut parts: [Polynomial; 2],
        mut zeros: Vec<Root>,
        mut poles: Vec<Root>,
    ) -> Self {
        let mut is_reduced = false;
        for zero in &mut zeros {
            for pole in
                poles.iter_mut().filter(|pole| (pole.value - zero.value).norm() <= pole.error + zero.error)
            {
                let shared = zero.multiplicity.min(pole.multiplicity);
                (zero.multiplicity, pole.multiplicity) =
                    (zero.multiplicity - shared, pole.multiplicity - shared);
                is_reduced = true;
            }
        }
        for (part, roots) in parts.iter_mut().zip([&mut zeros, &mut poles]).filter(|_| is_reduced) {
            roots.retain(|root| root.multiplicity > 0);
            *part = Polynomial::from_roots(part.leading(), roots);
        }
        let [numerator, denominator] = parts;
        Self { numerator, denominator, zeros, poles, is_reduced }
    }

    /// Whether the input never reaches the output.
    pub fn is_zero(&self) -> bool {
        self.numerator.leading() == 0.0
    }

    /// The K of K Π(s − zero) / Π(s − pole).
    pub fn scale(&self) -> f64 {
        self.numerator.leading() / self.denominator.leading()
    }

    /// The degree of the numerator less that of the denominator.
    pub fn excess(&self) -> i32 {
        self.factors().map(|(_, power)| power).sum()
    }

    /// Each zero and pole, with the power of its factor.
    pub(super) fn factors(&self) -> impl Iterator<Item = (Complex, i32)> + Clone {
        let zeros = self.zeros.iter().map(|zero| (zero.value, zero.multiplicity as i32));
        zeros.chain(self.poles.iter().map(|pole| (pole.value, -(pole.multiplicity as i32))))
    }

    /// |H(iω)|, which is infinite at a pole on the imaginary axis.
    pub fn gain(&self, omega: f64) -> f64 {
        let at = Complex::new(0.0, omega);
        let is_here = |root: &Root| (root.value - at).norm() <= root.error;
        if self.poles.iter().any(is_here) {
            return f64::INFINITY;
        } else if self.zeros.iter().any(is_here) {
            return 0.0;
        }
        self.factors().fold(self.scale().abs(), |gain, (root, power)| gain * (at - root).norm().powi(power))
    }

    /// The angle of H(iω), unwrapped from low frequencies, where a change of sign counts as −π. Past a root on the
    /// imaginary axis it is the limit of light damping.
    pub fn phase(&self, omega: f64) -> f64 {
        let (mut phase, mut is_negative) = (0.0, self.scale() < 0.0);
        for (root, power) in self.factors().filter(|(root, _)| root.im >= 0.0) {
            let angle = match root {
                Complex::ZERO => FRAC_PI_2,
                Complex { re, im: 0.0 } => libm::atan(-omega / re),
                Complex { re, im } => {
                    libm::atan2(0.0 - 2.0 * re * omega, re * re + (im - omega) * (im + omega))
                }
            };
            phase += f64::from(power) * angle;
            is_negative ^= root.im == 0.0 && root.re > 0.0 && power % 2 != 0;
        }
        if is_negative { phase - PI } else { phase }
    }
}
