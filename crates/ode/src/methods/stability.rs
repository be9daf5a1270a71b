//! Where a method keeps solutions of y′ = λy from growing.

use numeric::bisection::bisect;
use numeric::golden_section::peak;

use super::recurrence::Recurrence;
use crate::Complex;

/// Growth by less than this is rounding, as where |R| only touches 1, or is 1 all along the imaginary axis.
const NEUTRAL: f64 = 1e-9;
/// Rounding parts a double root by about this much at most.
const DOUBLE: f64 = 1e-6;
/// A ray is sampled at this stride, and further out at this share of the distance, up to `FAR`.
const STRIDE: f64 = 0.05;
const SHARE: f64 = 0.005;
const FAR: f64 = 1e7;

/// The root condition: no root of ρ outside the unit circle, and none on it twice. Gives a root that breaks it.
pub fn unstable_root(recurrence: &Recurrence) -> Option<Complex> {
    let roots = recurrence.roots(Complex::ZERO);
    let twin = |root: Complex| roots.iter().filter(move |other| (*other - root).norm() < DOUBLE);
    let breaks =
        |root: &Complex| root.norm() > 1.0 + NEUTRAL || root.norm() > 1.0 - DOUBLE && twin(*root).count() > 1;
    roots.iter().copied().filter(breaks).max_by(|a, b| a.norm().total_cmp(&b.norm()))
}

/// The growth is largest on the boundary of a region that holds no pole, so the imaginary axis decides.
pub fn is_a_stable(recurrence: &Recurrence) -> bool {
    // A pole that the numerators share is none.
    let is_pole = |z: &Complex| recurrence.growth(z * (1.0 + DOUBLE)) > 1.0 + NEUTRAL;
    unstable_root(recurrence).is_none()
        && !recurrence.poles().iter().any(|z| z.re <= 0.0 && is_pole(z))
        && first_growth(&|y| recurrence.growth(Complex::new(0.0, y)), 1.0 + NEUTRAL).is_none()
}

/// How far from 0 a method stays stable in a direction that has length 1 and no positive real part.
/// `None` if there is no end.
pub fn stable_reach(growth: &dyn Fn(Complex) -> f64, direction: Complex) -> Option<f64> {
    let along = |reach: f64| growth(direction * reach);
    // On the imaginary axis the growth near 0 is 1 to within rounding, so the least excess must tell.
    let (allowed, telling) =
        if direction.re < 0.0 { (1.0, 1.0 + NEUTRAL) } else { (1.0 + 1e-14, 1.0 + 1e-14) };
    let [inside, outside] = first_growth(&along, telling)?;
    if direction.re == 0.0 && outside <= 2.0 * STRIDE {
        return Some(0.0);
    }
    let reach = bisect(&|reach| along(reach) <= allowed, [inside, outside])[0];
    Some(if reach < NEUTRAL { 0.0 } else { reach })
}

/// A bracket of the first place at which the growth passes `allowed`. Humps between samples are climbed.
fn first_growth(growth: &dyn Fn(f64) -> f64, allowed: f64) -> Option<[f64; 2]> {
    let (mut before, mut last) = ([0.0, f64::INFINITY], [0.0, growth(0.0)]);
    while last[0] < FAR {
        let reach = last[0] + STRIDE.max(SHARE * last[0]);
        let next = [reach, growth(reach)];
        if next[1] > allowed || next[1].is_nan() {
            return Some([last[0], reach]);
        }
        if last[1] > before[1].min(next[1]) + NEUTRAL && last[1] >= before[1].max(next[1]) {
            let [place, height] = peak(growth, before[0], reach);
            if height > allowed {
                return Some([before[0], place]);
            }
        }
        (before, last) = (last, next);
    }
    None
}
