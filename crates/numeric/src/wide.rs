//! Floating-point numbers that neither overflow nor underflow, so that e¹⁰⁰⁰/(1 + e¹⁰⁰⁰) is 1.

use std::f64::consts::LN_2;
use std::ops::{Add, Div, Mul, Neg, Sub};

/// The product or quotient of two mantissas in this range is an ordinary number.
const MANTISSAS: std::ops::Range<f64> = 1e-150..1e150;
/// A shift by this many binary places takes any mantissa out of the range of `f64`.
const LONGEST_SHIFT: f64 = 4000.0;

/// `mantissa` × 2^`exponent`. It is infinite only as 1/0 is.
#[derive(Clone, Copy, Debug)]
pub struct Wide {
    mantissa: f64,
    exponent: f64,
}

impl Wide {
    fn new(mantissa: f64, exponent: f64) -> Wide {
        if MANTISSAS.contains(&mantissa.abs()) {
            Wide { mantissa, exponent }
        } else if mantissa == 0.0 || !mantissa.is_finite() {
            Wide { mantissa, exponent: 0.0 }
        } else {
            let (mantissa, more) = libm::frexp(mantissa);
            Wide { mantissa, exponent: exponent + f64::from(more) }
        }
    }

    /// The nearest `f64`, which may be 0 or infinite.
    pub fn narrow(self) -> f64 {
        self.over_power_of_two(0.0)
    }

    fn over_power_of_two(self, exponent: f64) -> f64 {
        if self.exponent == exponent {
            return self.mantissa;
        }
        libm::scalbn(self.mantissa, (self.exponent - exponent).clamp(-LONGEST_SHIFT, LONGEST_SHIFT) as i32)
    }

    pub fn is_zero(self) -> bool {
        self.mantissa == 0.0
    }

    pub fn is_finite(self) -> bool {
        self.mantissa.is_finite()
    }

    /// −1, 0, 1 or NaN.
    pub fn sign(self) -> f64 {
        if self.is_zero() { 0.0 } else { self.mantissa.signum() }
    }

    pub fn abs(self) -> Wide {
        Wide { mantissa: self.mantissa.abs(), ..self }
    }

    pub fn ln(self) -> f64 {
        libm::log(self.mantissa) + self.exponent * LN_2
    }

    pub fn exp(x: f64) -> Wide {
        let exponent = libm::round(x / LN_2);
        if !exponent.is_finite() {
            return libm::exp(x).into();
        }
        // Beyond 2⁵³ the remainder is only rounding.
        Wide::new(libm::exp((x - exponent * LN_2).clamp(-1.0, 1.0)), exponent)
    }

    pub fn pow(self, power: f64) -> Wide {
        let sign = if self.mantissa < 0.0 { libm::pow(-1.0, power) } else { 1.0 };
        Wide::from(sign) * Wide::exp(power * self.abs().ln())
    }
}

impl From<f64> for Wide {
    fn from(value: f64) -> Wide {
        Wide::new(value, 0.0)
    }
}

impl Neg for Wide {
    type Output = Wide;
    fn neg(self) -> Wide {
        Wide { mantissa: -self.mantissa, ..self }
    }
}

impl Add for Wide {
    type Output = Wide;
    fn add(self, other: Wide) -> Wide {
        let leads = other.is_zero() || !self.is_zero() && self.exponent > other.exponent;
        let exponent = if leads { self.exponent } else { other.exponent };
        Wide::new(self.over_power_of_two(exponent) + other.over_power_of_two(exponent), exponent)
    }
}

impl Sub for Wide {
    type Output = Wide;
    fn sub(self, other: Wide) -> Wide {
        self + -other
    }
}

impl Mul for Wide {
    type Output = Wide;
    fn mul(self, other: Wide) -> Wide {
        Wide::new(self.mantissa * other.mantissa, self.exponent + other.exponent)
    }
}

impl Div for Wide {
    type Output = Wide;
    fn div(self, other: Wide) -> Wide {
        Wide::new(self.mantissa / other.mantissa, self.exponent - other.exponent)
    }
}

#[cfg(test)]
mod tests {
    use super::Wide;

    #[test]
    fn arithmetic_goes_beyond_the_range_and_back() {
        let (one, huge) = (Wide::from(1.0), Wide::exp(5000.0));
        assert_eq!((huge / (one + huge)).narrow(), 1.0);
        assert_eq!([huge.narrow(), (one / huge).narrow()], [f64::INFINITY, 0.0]);
        assert!(((huge * huge - huge).ln() - 1e4).abs() < 1e-11);
        assert!((((-huge).pow(3.0) / Wide::exp(14999.0)).narrow() + 1f64.exp()).abs() < 1e-10);
        assert_eq!((Wide::from(0.0) + one / huge).sign(), 1.0);
        assert!((Wide::from(0.0) / Wide::from(0.0)).narrow().is_nan() && (-huge).pow(0.5).narrow().is_nan());
    }
}
