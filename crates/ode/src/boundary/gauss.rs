//! Collocation at Gauss's points: the weights that make a polynomial from its slopes there.

use numeric::linear::solve;
use std::array::from_fn;

/// An even number leaves the stability function no real pole, on which a growing mode could land.
pub const STAGES: usize = 6;
pub const BENDS: usize = STAGES - 1;

/// The positive zeros of Legendre's polynomial of degree 6, and their weights on −1..1.
const ZEROS: [f64; 3] = [0.932_469_514_203_152, 0.661_209_386_466_264_5, 0.238_619_186_083_196_9];
const WEIGHTS: [f64; 3] = [0.171_324_492_379_170_36, 0.360_761_573_048_138_6, 0.467_913_934_572_691_04];

/// One for each stage's slope.
pub type Weights = [f64; STAGES];

pub struct Gauss {
    pub a: [Weights; STAGES],
    pub b: Weights,
    pub c: Weights,
    /// The polynomial's bends, as `path` defines them.
    pub bends: [Weights; BENDS],
}

impl Gauss {
    pub fn new() -> Self {
        let mirrored = |k: usize| k.min(STAGES - 1 - k);
        let c = from_fn(|k| 0.5 + if k < STAGES / 2 { -0.5 } else { 0.5 } * ZEROS[mirrored(k)]);
        let b = from_fn(|k| 0.5 * WEIGHTS[mirrored(k)]);
        let mut gauss = Self { a: Default::default(), b, c, bends: Default::default() };
        gauss.a = c.map(|theta| gauss.rise(theta));
        let places: [f64; BENDS] = from_fn(|k| c[k].midpoint(c[k + 1]));
        let basis = places.map(|theta| {
            from_fn::<_, BENDS, _>(|k| theta.powi((k as i32 + 3) / 2) * (1.0 - theta).powi(k as i32 / 2 + 1))
        });
        for (stage, weight) in b.into_iter().enumerate() {
            let departures = places.map(|theta| gauss.rise(theta)[stage] - theta * weight);
            let bends = solve(basis.as_flattened(), &departures).expect("the places differ");
            (0..BENDS).for_each(|k| gauss.bends[k][stage] = bends[k]);
        }
        gauss
    }

    /// For the slope a share θ of the way: Lagrange's polynomials.
    pub fn slope(&self, theta: f64) -> Weights {
        let c = &self.c;
        from_fn(|l| (0..STAGES).filter(|&m| m != l).map(|m| (theta - c[m]) / (c[l] - c[m])).product())
    }

    /// For the rise so far: their integrals, which the quadrature gives exactly.
    pub fn rise(&self, theta: f64) -> Weights {
        let slopes = self.c.map(|c| self.slope(theta * c));
        from_fn(|l| theta * (0..STAGES).map(|m| self.b[m] * slopes[m][l]).sum::<f64>())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use numeric::linear::dot;

    #[test]
    fn the_quadrature_has_order_twelve_and_the_top_bend_is_the_top_coefficient() {
        let gauss = Gauss::new();
        for power in 0..12 {
            let sum = dot(&gauss.b, &gauss.c.map(|c| c.powi(power)));
            assert!((sum * f64::from(power + 1) - 1.0).abs() < 4e-15, "{power}");
        }
        assert!((dot(&gauss.bends[BENDS - 1], &gauss.c.map(|c| 6.0 * c.powi(5))) + 1.0).abs() < 1e-10);
    }
}
