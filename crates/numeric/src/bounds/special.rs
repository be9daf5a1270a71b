//! Bounds on real odd roots, and on the gamma function and its kin.

use super::{Enclosure, Sweep};
use crate::polygamma::polygamma;

impl Sweep {
    /// |x|ᵖ.
    pub fn even_power(self, exponent: f64) -> Self {
        self.real_power(self.range.abs().powf(exponent), exponent)
    }

    /// |x|ᵖ with the sign of x.
    pub fn odd_power(self, exponent: f64) -> Self {
        let range = match exponent < 0.0 && self.range.contains(0.0) {
            true => Enclosure::ALL.or_gap(self.range),
            false => self.range.monotone(|x| libm::pow(x.abs(), exponent).copysign(x)),
        };
        self.real_power(range, exponent)
    }

    fn real_power(self, range: Enclosure, exponent: f64) -> Self {
        self.through(range, self.range.distance_to(0.0) / exponent.abs().max(1.0))
    }

    /// Between poles ln|Γ| is convex, so it lies above its tangent and is greatest at an end.
    pub fn gamma(self) -> Self {
        self.between_poles(libm::tgamma, &|x| polygamma(0, x), &|x, width| {
            libm::tgamma(x) * libm::exp(polygamma(0, x) * width)
        })
    }

    /// Between poles an even order rises, and an odd one is convex and positive.
    pub fn polygamma(self, order: u32) -> Self {
        self.between_poles(|x| polygamma(order, x), &|x| polygamma(order + 1, x), &|_, _| 0.0)
    }

    /// A function with poles at 0, −1, … and at most one turn between them, where `turn` bounds it.
    fn between_poles(
        self,
        f: impl Fn(f64) -> f64,
        rise: &dyn Fn(f64) -> f64,
        turn: &dyn Fn(f64, f64) -> f64,
    ) -> Self {
        let Enclosure { low, high, .. } = self.range;
        if self.range.is_empty() {
            return self;
        }
        let (below, above) = if low > 0.0 { (0.0, f64::INFINITY) } else { (low.ceil() - 1.0, low.ceil()) };
        if high >= above && low <= 0.0 {
            return Sweep::erratic(Enclosure::ALL.or_gap(self.range));
        }
        let mut range = self.range.monotone(f);
        if rise(low) * rise(high) < 0.0 {
            let bound = turn(low, high - low);
            range = range.hull(Enclosure::between(bound, bound));
        }
        self.through(range, (low - below).min(above - high).min(1.0))
    }
}
