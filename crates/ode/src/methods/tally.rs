//! Sums of products of coefficients that know how much of them is rounding.

use std::iter::Sum;
use std::ops::{Add, Mul};

/// The share of its terms' size by which rounding may move a sum, the coefficients' own included.
const ROUNDING: f64 = 64.0 * f64::EPSILON;

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub value: f64,
    /// The same sum with every term taken positive.
    pub size: f64,
}

impl Tally {
    pub fn dot<'a>(weights: impl IntoIterator<Item = &'a f64>, terms: &[Tally]) -> Tally {
        weights.into_iter().zip(terms).map(|(&weight, &term)| term * weight).sum()
    }

    /// Whether it is `wanted`, but for rounding and `slack`.
    pub fn is(self, wanted: f64, slack: f64) -> bool {
        self.size.is_finite() && (self.value - wanted).abs() <= slack + ROUNDING * self.size
    }

    /// Its value, or 0 if that is only rounding.
    pub fn cleaned(self) -> f64 {
        if self.is(0.0, 0.0) { 0.0 } else { self.value }
    }
}

impl From<f64> for Tally {
    fn from(value: f64) -> Tally {
        Tally { value, size: value.abs() }
    }
}

impl Add for Tally {
    type Output = Tally;
    fn add(self, other: Tally) -> Tally {
        Tally { value: self.value + other.value, size: self.size + other.size }
    }
}

impl<T: Into<Tally>> Mul<T> for Tally {
    type Output = Tally;
    fn mul(self, other: T) -> Tally {
        let other = other.into();
        Tally { value: self.value * other.value, size: self.size * other.size }
    }
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Tally>>(terms: I) -> Tally {
        terms.fold(Tally::default(), Add::add)
    }
}
