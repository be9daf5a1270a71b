//! A quantity over a stretch of time: its range, and how much of it a few samples could miss.
//!
//! Each function has a *reach*: the change in its argument over which it is much like a polynomial of low
//! degree. While every argument stays within reach, a few samples show all that a formula does. Where one
//! does not, that function's whole range is *hidden*, and this is carried through the rest of the formula.
//! So a background, however large or loosely bounded, neither masks a pulse nor passes for one.

use std::ops::{Add, Div, Mul, Neg, Sub};

use super::Enclosure;
use super::enclosure::product;
use crate::linear::{larger, lesser};
use crate::polygamma::polygamma;

/// The reach of the exponential and its kin, which have no singular point to set one.
const EXPONENTIAL_REACH: f64 = 2.0;
/// Whole powers up to this are polynomials of low degree.
const LOW_DEGREE: f64 = 6.0;

/// What a quantity does while time runs over a stretch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sweep {
    pub range: Enclosure,
    /// How much of its variation may fall between samples.
    pub hidden: f64,
    /// It stays within `slack` of the line `centre + tilt·s`, as s runs from −1 to 1. Through these, terms
    /// that move together cancel, which their ranges alone cannot (affine arithmetic).
    centre: f64,
    tilt: f64,
    slack: f64,
}

impl From<Enclosure> for Sweep {
    #[inline]
    fn from(range: Enclosure) -> Self {
        let centre = 0.5 * range.low + 0.5 * range.high;
        Sweep { range, hidden: 0.0, centre, tilt: 0.0, slack: 0.5 * range.width() }
    }
}

impl Sweep {
    #[inline]
    pub fn constant(value: f64) -> Self {
        Enclosure::between(value, value).into()
    }

    /// A steady change from one value to another.
    pub fn line(from: f64, to: f64) -> Self {
        Sweep::arc(from, to, Enclosure::between(0.0, 0.0))
    }

    /// A curve from one value to another, given its second derivative on a stretch of length 1.
    #[inline]
    pub fn arc(from: f64, to: f64, bend: Enclosure) -> Self {
        let (below, above) = (larger(bend.high, 0.0) / 8.0, larger(-bend.low, 0.0) / 8.0);
        let mut range = Enclosure::between(from, to);
        let may_turn = 2.0 * range.width() < bend.magnitude();
        if may_turn {
            (range.low, range.high) = (range.low - below, range.high + above);
        }
        let centre = 0.5 * (from + to + above - below);
        Sweep { range, hidden: 0.0, centre, tilt: 0.5 * (to - from), slack: 0.5 * (above + below) }
    }

    /// A quantity that may be anywhere in a range at any time.
    pub fn erratic(range: Enclosure) -> Self {
        Sweep { hidden: range.width(), ..range.into() }
    }

    /// The share of its variation that is hidden.
    fn hidden_share(self) -> f64 {
        if self.hidden == 0.0 { 0.0 } else { (self.hidden / self.range.width()).min(1.0) }
    }

    /// A function of this quantity, given the function's range and its reach there.
    #[inline]
    pub fn through(self, range: Enclosure, reach: f64) -> Self {
        let share = if self.range.width() <= reach { self.hidden_share() } else { 1.0 };
        Sweep { hidden: product(share, range.width()), ..range.into() }
    }

    /// Narrows the range to what the line allows, and what is hidden to the range.
    #[inline]
    fn tightened(mut self) -> Self {
        self.slack += f64::EPSILON * (self.centre.abs() + self.tilt.abs());
        let radius = self.tilt.abs() + self.slack;
        let (low, high) = (self.centre - radius, self.centre + radius);
        if low <= self.range.high && high >= self.range.low {
            (self.range.low, self.range.high) = (larger(self.range.low, low), lesser(self.range.high, high));
        }
        self.hidden = lesser(self.hidden, self.range.width());
        self
    }

    /// Unlike a product of two quantities, this is never negative.
    #[inline]
    pub fn square(self) -> Self {
        Sweep { range: self.range.abs().monotone(|x| x * x), ..self * self }.tightened()
    }

    /// A monotone function on the domain from `low` to `high`, singular at its ends.
    pub fn on_domain(self, low: f64, high: f64, f: impl Fn(f64) -> f64) -> Self {
        let reach = (self.range.low - low).min(high - self.range.high);
        self.through(self.range.within(low, high).monotone(f), reach)
    }

    /// A monotone function whose nearest singular point is `offset` from 0 in the complex plane.
    pub fn singular_near_zero(self, offset: f64, f: impl Fn(f64) -> f64) -> Self {
        self.through(self.range.monotone(f), larger(offset, self.range.distance_to(0.0)))
    }

    /// A function made of exponentials, real or complex, given its range.
    pub fn exponential(self, range: Enclosure) -> Self {
        self.through(range, EXPONENTIAL_REACH)
    }

    pub fn tan(self) -> Self {
        self.through(self.range.tan(), self.range.cos().distance_to(0.0))
    }

    pub fn pow(self, exponent: Self) -> Self {
        let power = exponent.range.low;
        if power == exponent.range.high {
            let is_low = power.fract() == 0.0 && (0.0..=LOW_DEGREE).contains(&power);
            let reach = self.range.distance_to(0.0) * lesser(1.0, EXPONENTIAL_REACH / power.abs());
            let range = self.range.powf(power).or_gap(exponent.range);
            return self.through(range, if is_low { f64::INFINITY } else { reach });
        }
        let logarithm = exponent * self.on_domain(0.0, f64::INFINITY, libm::log);
        logarithm.exponential(logarithm.range.monotone(libm::exp))
    }

    pub fn hypot(self, other: Self) -> Self {
        self.polar(other, self.range.hypot(other.range))
    }

    pub fn atan2(self, x: Self) -> Self {
        let range = self.range.atan2(x.range);
        let may_jump = range.width() > std::f64::consts::PI;
        if may_jump { Sweep::erratic(range) } else { self.polar(x, range) }
    }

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

    /// A function of a point that is singular at the origin, given its range.
    fn polar(self, other: Self, range: Enclosure) -> Self {
        let travel = Enclosure::between(0.0, self.range.width() + other.range.width());
        Sweep { hidden: self.hidden + other.hidden, ..travel.into() }
            .through(range, self.range.hypot(other.range).low)
    }
}

impl Neg for Sweep {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Sweep { range: -self.range, centre: -self.centre, tilt: -self.tilt, ..self }
    }
}

impl Add for Sweep {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Sweep {
            range: self.range + other.range,
            hidden: self.hidden + other.hidden,
            centre: self.centre + other.centre,
            tilt: self.tilt + other.tilt,
            slack: self.slack + other.slack,
        }
        .tightened()
    }
}

impl Sub for Sweep {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Sweep {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        let (a, b) = (self, other);
        // The term in s² lies between 0 and twice this.
        let bow = 0.5 * a.tilt * b.tilt;
        Sweep {
            range: a.range * b.range,
            hidden: product(a.hidden, b.range.magnitude()) + product(b.hidden, a.range.magnitude()),
            centre: a.centre * b.centre + bow,
            tilt: a.centre * b.tilt + b.centre * a.tilt,
            slack: bow.abs()
                + a.slack * (b.centre.abs() + b.tilt.abs() + b.slack)
                + b.slack * (a.centre.abs() + a.tilt.abs()),
        }
        .tightened()
    }
}

impl Div for Sweep {
    type Output = Self;

    #[inline]
    fn div(self, other: Self) -> Self {
        self.mul(other.through(other.range.recip(), other.range.distance_to(0.0)))
    }
}
