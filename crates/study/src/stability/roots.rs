//! The characteristic roots of a multistep method or a difference equation.

use super::verdict::Standing;
use numeric::Sort;
use ode::{Complex, Method};

/// Sizes this close are equal. A double root is found to only half the digits.
const SAME_SIZE: f64 = 1e-7;
/// Of two conjugate roots that are as near, this favours the upper one.
const UPWARD_BIAS: f64 = 1e-9;

/// The root nearest to the factor that a step should have, and the rest.
pub struct Split {
    pub principal: Complex,
    pub parasitic: Vec<Complex>,
}

impl Split {
    /// `None` unless the roots are finite.
    pub fn nearest(wanted: Complex, mut roots: Vec<Complex>) -> Option<Self> {
        let distance = |root: &Complex| (root - wanted).norm() - UPWARD_BIAS * root.im;
        let nearest =
            (0..roots.len()).min_by(|&a, &b| distance(&roots[a]).total_cmp(&distance(&roots[b])))?;
        let are_finite = roots.iter().all(|root| root.is_finite());
        are_finite.then(|| Self { principal: roots.remove(nearest), parasitic: roots })
    }

    /// Those of a multistep method at z = hλ.
    pub fn of(method: Method, z: Complex) -> Option<Self> {
        Self::nearest(z.exp(), method.roots(z)?)
    }

    /// The largest parasitic root, against the unit circle.
    pub fn worst(&self) -> Option<(Complex, Standing)> {
        let worst = self.parasitic.iter().copied().max_by(|a, b| a.norm_sqr().total_cmp(&b.norm_sqr()))?;
        Some((worst, Standing::of(worst.norm(), SAME_SIZE)))
    }

    pub fn principal_grows(&self) -> bool {
        self.principal.norm() > 1.0 + SAME_SIZE
    }

    pub fn principal_dominates(&self) -> bool {
        self.parasitic.iter().all(|root| root.norm() <= self.principal.norm() + SAME_SIZE)
    }
}

/// The sizes of a multistep method's roots at z = hλ, smallest first.
pub fn root_sizes(method: Method, z: Complex) -> Vec<f64> {
    let mut sizes: Vec<f64> = method.roots(z).iter().flatten().map(|root| root.norm()).collect();
    sizes.order_by(f64::total_cmp);
    sizes
}
