//! The derivatives of the logarithm of the gamma function.

use std::f64::consts::PI;

/// B₂, B₄, … for the asymptotic series.
const BERNOULLI: [f64; 7] =
    [1.0 / 6.0, -1.0 / 30.0, 1.0 / 42.0, -1.0 / 30.0, 5.0 / 66.0, -691.0 / 2730.0, 7.0 / 6.0];
/// From here on, plus the order, the series is good to rounding.
const LARGE: f64 = 15.0;
/// Above this order the values overflow nearly everywhere.
const HIGHEST_ORDER: u32 = 100;

/// ψ⁽ⁿ⁾(x), of which order 0 is the digamma function Γ′/Γ. It has no value at 0 and the negative whole numbers.
pub fn polygamma(order: u32, mut x: f64) -> f64 {
    if x.is_nan() || x <= 0.0 && x == x.floor() || order > HIGHEST_ORDER {
        return f64::NAN;
    }
    let (n, sign) = (f64::from(order), if order.is_multiple_of(2) { -1.0 } else { 1.0 });
    if x < 0.0 {
        return -sign * polygamma(order, 1.0 - x) - libm::pow(PI, n + 1.0) * cotangent(order, PI * x.fract());
    }
    let mut sum = 0.0;
    while x < LARGE + n {
        sum += libm::pow(x, -n - 1.0);
        x += 1.0;
    }
    // The rest of Σ 1/(x + k)ⁿ⁺¹, by the Euler–Maclaurin formula.
    let power = libm::pow(x, -n);
    sum += if order == 0 { -libm::log(x) } else { power / n } + 0.5 * power / x;
    let (mut factor, mut k) = (0.5 * (n + 1.0) * power / (x * x), 2.0);
    for bernoulli in BERNOULLI {
        sum += bernoulli * factor;
        factor *= (n + k) * (n + k + 1.0) / ((k + 1.0) * (k + 2.0) * x * x);
        k += 2.0;
    }
    sign * libm::tgamma(n + 1.0) * sum
}

/// A derivative of the cotangent, which is a polynomial in the cotangent.
fn cotangent(order: u32, angle: f64) -> f64 {
    let mut coefficients = vec![0.0, 1.0];
    for _ in 0..order {
        let mut next = vec![0.0; coefficients.len() + 1];
        for (power, coefficient) in coefficients.iter().enumerate().skip(1) {
            next[power - 1] -= power as f64 * coefficient;
            next[power + 1] -= power as f64 * coefficient;
        }
        coefficients = next;
    }
    let value = 1.0 / libm::tan(angle);
    coefficients.iter().rev().fold(0.0, |sum, coefficient| sum * value + coefficient)
}

#[cfg(test)]
mod tests {
    use std::f64::consts::LN_2;

    use super::*;

    #[test]
    fn it_meets_the_closed_forms() {
        const EULER: f64 = 0.577_215_664_901_532_9;
        const APERY: f64 = 1.202_056_903_159_594_2;
        for (order, x, value) in [
            (0, 1.0, -EULER),
            (0, 0.5, -EULER - 2.0 * LN_2),
            (0, -0.75, -EULER - PI / 2.0 - 3.0 * LN_2 + 4.0 / 3.0),
            (1, 1.0, PI * PI / 6.0),
            (1, -0.5, PI * PI / 2.0 + 4.0),
            (2, 1.0, -2.0 * APERY),
            (2, -0.5, -14.0 * APERY + 16.0),
            (3, 1.0, PI.powi(4) / 15.0),
        ] {
            assert!((polygamma(order, x) / value - 1.0).abs() < 1e-12, "{order} at {x}");
        }
        assert!(polygamma(0, -3.0).is_nan());
    }
}
