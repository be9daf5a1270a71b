//! The range of a function over an interval (Moore, Interval Analysis, 1966).

use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::ops::{Add, Mul, Neg};

use crate::linear::{larger, lesser};

/// Holds every value that a quantity takes, to within rounding. Its ends may be infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Enclosure {
    pub low: f64,
    pub high: f64,
    /// Whether it may have no value somewhere, because an argument leaves a function's domain.
    pub has_gap: bool,
}

impl Enclosure {
    /// A quantity that has no value anywhere.
    pub const EMPTY: Self = Self { low: f64::INFINITY, high: f64::NEG_INFINITY, has_gap: true };
    pub const ALL: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY, has_gap: false };

    /// From one number to another, in either order. Empty if one is NaN.
    #[inline]
    pub fn between(a: f64, b: f64) -> Self {
        match (a <= b, b < a) {
            (true, _) => Self { low: a, high: b, has_gap: false },
            (_, true) => Self { low: b, high: a, has_gap: false },
            _ => Self::EMPTY,
        }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    #[inline]
    pub fn contains(self, value: f64) -> bool {
        self.low <= value && value <= self.high
    }

    #[inline]
    pub fn width(self) -> f64 {
        if self.high > self.low { self.high - self.low } else { 0.0 }
    }

    /// The greatest absolute value.
    #[inline]
    pub fn magnitude(self) -> f64 {
        larger(-self.low, self.high)
    }

    /// How near it comes to a number.
    #[inline]
    pub fn distance_to(self, value: f64) -> f64 {
        larger(larger(self.low - value, value - self.high), 0.0)
    }

    pub fn hull(self, other: Self) -> Self {
        Self { low: lesser(self.low, other.low), high: larger(self.high, other.high), ..self }.or_gap(other)
    }

    /// With a gap also if `other` has one.
    #[inline]
    pub fn or_gap(self, other: Self) -> Self {
        Self { has_gap: self.has_gap || other.has_gap, ..self }
    }

    /// The part inside a function's domain. What is cut off leaves a gap.
    pub fn within(self, low: f64, high: f64) -> Self {
        let has_gap = self.has_gap || self.low < low || self.high > high;
        let part = Self { low: larger(self.low, low), high: lesser(self.high, high), has_gap };
        if part.is_empty() { Self::EMPTY } else { part }
    }

    /// The range of a function that only rises or only falls.
    #[inline]
    pub fn monotone(self, f: impl Fn(f64) -> f64) -> Self {
        if self.is_empty() { self } else { Self::between(f(self.low), f(self.high)).or_gap(self) }
    }

    #[inline]
    pub fn abs(self) -> Self {
        if self.is_empty() {
            self
        } else {
            Self { low: self.distance_to(0.0), high: self.magnitude(), ..self }
        }
    }

    pub fn recip(self) -> Self {
        match (self.low, self.high) {
            (low, high) if low < 0.0 && high > 0.0 => Self::ALL.or_gap(self),
            (low, _) if low < 0.0 => -self.abs().monotone(f64::recip),
            _ => self.monotone(|x| x.abs().recip()),
        }
    }

    /// A constant power. Only a whole one of a negative number has a value.
    pub fn powf(self, exponent: f64) -> Self {
        let power = |x: f64| libm::pow(x, exponent);
        if exponent.fract() != 0.0 {
            self.within(0.0, f64::INFINITY).monotone(power)
        } else if exponent < 0.0 {
            self.recip().powf(-exponent)
        } else if (exponent / 2.0).fract() == 0.0 {
            self.abs().monotone(power)
        } else {
            self.monotone(power)
        }
    }

    /// Whether it holds `phase` plus some whole number of periods.
    fn meets(self, phase: f64, period: f64) -> bool {
        libm::ceil((self.low - phase) / period) <= (self.high - phase) / period
    }

    /// The range of a sinusoid that has a crest at the given phase.
    fn wave(self, f: fn(f64) -> f64, crest: f64) -> Self {
        let ends = self.monotone(f);
        let low = if self.meets(crest + PI, TAU) { -1.0 } else { ends.low };
        Self { low, high: if self.meets(crest, TAU) { 1.0 } else { ends.high }, ..ends }
    }

    pub fn sin(self) -> Self {
        self.wave(libm::sin, FRAC_PI_2)
    }

    pub fn cos(self) -> Self {
        self.wave(libm::cos, 0.0)
    }

    pub fn tan(self) -> Self {
        if self.meets(FRAC_PI_2, PI) { Self::ALL.or_gap(self) } else { self.monotone(libm::tan) }
    }

    pub fn hypot(self, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return Self::EMPTY;
        }
        let (a, b) = (self.abs(), other.abs());
        Self::between(libm::hypot(a.low, b.low), libm::hypot(a.high, b.high)).or_gap(a).or_gap(b)
    }

    /// The angles of a box's points. Off the cut along the negative axis, the extremes are at corners.
    pub fn atan2(self, x: Self) -> Self {
        if x.is_empty() {
            x
        } else if x.low <= 0.0 && self.contains(0.0) {
            Self::between(-PI, PI).or_gap(self).or_gap(x)
        } else {
            let [left, right] = [x.low, x.high].map(|x| self.monotone(|y| libm::atan2(y, x)));
            left.hull(right).or_gap(x)
        }
    }
}

impl Neg for Enclosure {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self { low: -self.high, high: -self.low, ..self }
    }
}

impl Add for Enclosure {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return Self::EMPTY;
        }
        let (low, high) = (self.low + other.low, self.high + other.high);
        // Overflows of opposite signs could be anything.
        if low <= high { Self { low, high, ..self } } else { Self::ALL.or_gap(self) }.or_gap(other)
    }
}

/// A product in which 0 outweighs infinity, which stands for a number too large to hold.
#[inline]
pub(super) fn product(a: f64, b: f64) -> f64 {
    let product = a * b;
    if product.is_nan() { 0.0 } else { product }
}

impl Mul for Enclosure {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return Self::EMPTY;
        }
        let (a, b) = (product(self.low, other.low), product(self.low, other.high));
        let (c, d) = (product(self.high, other.low), product(self.high, other.high));
        let (low, high) = (lesser(lesser(a, b), lesser(c, d)), larger(larger(a, b), larger(c, d)));
        Self { low, high, ..self }.or_gap(other)
    }
}
