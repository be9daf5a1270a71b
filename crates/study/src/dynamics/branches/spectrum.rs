//! The eigenvalues at a point of a branch, by how fast each grows.

use super::equations::Equations;
use super::finding::Stability;
use numeric::linear::eigenvalues;
use numeric::{Complex, Sort};

/// A rate of growth cannot be told from 0 below these shares of its own eigenvalue and of the largest.
const OF_ITSELF: f64 = 1e-11;
const OF_THE_LARGEST: f64 = 1e-14;

/// The k-th fastest rate of growth is continuous along a branch, so each is a test function. Unlike a trace or a
/// bialternate product, none vanishes at a neutral saddle.
#[derive(Clone)]
pub struct Spectrum {
    /// The fastest first. They are NaN where the Jacobian is not finite.
    pub modes: Vec<Mode>,
}

#[derive(Clone, Copy)]
pub struct Mode {
    pub value: Complex,
    /// The real part, or for a map the modulus less 1.
    pub growth: f64,
    /// That of the growth, or 0 if it is round-off.
    pub sign: f64,
}

impl Spectrum {
    /// Along a branch that is `upright`, keeping one value of the parameter, one mode is always neutral.
    pub fn at(equations: &Equations, point: &[f64], is_upright: bool) -> Self {
        let (n, mut jacobian) = (equations.n, vec![0.0; equations.n * equations.n]);
        equations.varying.jacobian(point[n], &point[..n], &mut jacobian);
        let values = eigenvalues(&jacobian, n).unwrap_or_else(|| vec![f64::NAN.into(); n]);
        let largest = values.iter().map(|value| value.l1_norm()).fold(0.0, f64::max);
        let mode = |value: Complex| {
            let growth = if equations.is_map { libm::hypot(value.re, value.im) - 1.0 } else { value.re };
            let is_clear = growth.abs() > OF_ITSELF * value.l1_norm() + OF_THE_LARGEST * largest;
            Mode { value, growth, sign: if is_clear { growth.signum() } else { 0.0 } }
        };
        let mut modes: Vec<Mode> = values.into_iter().map(mode).collect();
        modes.order_by(|a, b| b.growth.total_cmp(&a.growth));
        if is_upright {
            let slowest = modes.iter_mut().min_by(|a, b| a.growth.abs().total_cmp(&b.growth.abs()));
            slowest.into_iter().for_each(|mode| mode.sign = 0.0);
        }
        Self { modes }
    }

    pub fn stability(&self) -> Stability {
        match self.modes[0].sign {
            1.0 => Stability::Unstable,
            -1.0 => Stability::Stable,
            _ => Stability::Neutral,
        }
    }

    /// How many steps like the last would bring a rate of growth to 0, if it went on as it has from `before`.
    pub fn steps_to_crossing(&self, before: &Self) -> f64 {
        let pairs = self.modes.iter().zip(&before.modes).filter(|(now, then)| now.sign * then.sign > 0.0);
        let steps = pairs.map(|(now, then)| now.growth / (then.growth - now.growth));
        steps.filter(|&steps| steps > 0.0).fold(f64::INFINITY, f64::min)
    }

    /// Whether a mode has become neutral, as when a step lands on a special point and so would hide it.
    pub fn has_stalled(&self, before: &Self) -> bool {
        self.modes.iter().zip(&before.modes).any(|(now, then)| now.sign == 0.0 && then.sign != 0.0)
    }
}
