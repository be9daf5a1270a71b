//! The responses from rest to a unit impulse and a unit step, in closed form by partial fractions.

use super::function::TransferFunction;
use numeric::linear::largest;
use numeric::{Complex, Point};
use std::f64::consts::TAU;

/// A response is shown for so many time constants of a decay, or of a growth, but for at most so many swings.
const DECAYS: f64 = 5.0;
const GROWTHS: f64 = 3.0;
const SWINGS: f64 = 12.0;
/// After so many time constants, a term is too small to need samples of its own.
const LIFETIME: f64 = 12.0;
/// The longest step, in radians or time constants of the fastest term that is alive.
const STRIDE: f64 = 0.15;
/// The least and the most points of a curve.
const POINTS: [usize; 2] = [400, 8000];
/// A part of a weight below this share of the whole is round-off.
const DUST: f64 = 1e-12;
/// A curve is not drawn if cancellation among its terms may leave an error of this share of its size.
const VISIBLE: f64 = 1e-3;

/// The real part of weight · t^power · e^(rate t). One term stands for both of a complex pair.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub weight: Complex,
    pub power: i32,
    pub rate: Complex,
}

impl Term {
    fn at(&self, t: f64) -> Complex {
        let (sine, cosine) = libm::sincos(self.rate.im * t);
        self.weight * Complex::new(cosine, sine) * (t.powi(self.power) * libm::exp(self.rate.re * t))
    }
}

/// A response for t > 0.
pub struct Transient {
    pub terms: Vec<Term>,
    /// The highest derivative of an impulse that it also holds at t = 0, if it holds one.
    pub impulse: Option<i32>,
}

pub fn impulse_response(function: &TransferFunction) -> Transient {
    Transient::of(function.scale(), &function.factors().collect::<Vec<_>>())
}

/// The impulse response of H(s)/s.
pub fn step_response(function: &TransferFunction) -> Transient {
    let (at_origin, mut factors): (Vec<_>, Vec<_>) =
        function.factors().partition(|factor| factor.0 == Complex::ZERO);
    factors.insert(0, (Complex::ZERO, at_origin.first().map_or(0, |factor| factor.1) - 1));
    Transient::of(function.scale(), &factors)
}

/// How long the responses take to show what they do, if the poles set any scale of time.
pub fn duration(function: &TransferFunction) -> Option<f64> {
    let (mut longest, mut limit) = (0.0_f64, f64::INFINITY);
    for pole in function.poles.iter().filter(|pole| pole.value != Complex::ZERO) {
        let (Complex { re, im }, extra) = (pole.value, 2.0 * (pole.multiplicity - 1) as f64);
        let time = (if re > 0.0 { GROWTHS } else { DECAYS + extra } / re.abs()).min(SWINGS * TAU / im.abs());
        longest = longest.max(time);
        if re > 0.0 {
            limit = limit.min(GROWTHS / re);
        }
    }
    Some(longest.min(limit)).filter(|time| time.is_normal())
}

impl Transient {
    /// The inverse Laplace transform of scale · Π(s − root)^power.
    fn of(scale: f64, factors: &[(Complex, i32)]) -> Self {
        let mut terms = Vec::new();
        for (place, &(rate, power)) in
            factors.iter().enumerate().filter(|(_, one)| one.1 < 0 && one.0.im >= 0.0)
        {
            // The Taylor series at this pole of all the other factors.
            let mut series = vec![Complex::ZERO; -power as usize];
            series[0] = Complex::from(if rate.im == 0.0 { scale } else { 2.0 * scale });
            for (_, &(root, power)) in factors.iter().enumerate().filter(|(other, _)| *other != place) {
                (0..power.abs()).for_each(|_| apply_factor(&mut series, rate - root, power > 0));
            }
            let mut factorial = 1.0;
            for (power, weight) in (0..).zip(series.iter().rev()) {
                let clean =
                    |part: f64| if part.abs() <= DUST * weight.norm() { 0.0 } else { part / factorial };
                let weight =
                    Complex::new(clean(weight.re), if rate.im == 0.0 { 0.0 } else { clean(weight.im) });
                terms.extend((weight != Complex::ZERO).then_some(Term { weight, power, rate }));
                factorial *= f64::from(power + 1);
            }
        }
        let excess = factors.iter().map(|factor| factor.1).sum();
        Self { terms, impulse: (excess >= 0).then_some(excess) }
    }

    pub fn at(&self, t: f64) -> f64 {
        self.terms.iter().map(|term| term.at(t).re).sum()
    }

    /// Its graph from 0 to `end`, or for as long as its fastest swings can be drawn. `None` if rounding would show.
    pub fn curve(&self, end: f64) -> Option<Vec<Point>> {
        let next = |&t: &f64| {
            let alive =
                self.terms.iter().filter(|term| -term.rate.re * t < LIFETIME + f64::from(2 * term.power));
            let fastest = alive.map(|term| term.rate.norm()).fold(0.0, f64::max);
            (t < end).then(|| end.min(t + (STRIDE / fastest).min(end / POINTS[0] as f64)))
        };
        let times: Vec<f64> = std::iter::successors(Some(0.0), next).take(POINTS[1]).collect();
        let values: Vec<f64> = times.iter().map(|&t| self.at(t)).collect();
        let size = |&t: &f64| self.terms.iter().map(|term| term.at(t).norm()).sum();
        let noise = f64::EPSILON * largest(&times.iter().step_by(8).map(size).collect::<Vec<_>>());
        let is_sound = noise <= VISIBLE * largest(&values) && noise.is_finite();
        is_sound.then(|| times.into_iter().zip(values).map(Point::from).collect())
    }
}

/// Multiplies a series in h by (offset + h), or divides it.
fn apply_factor(series: &mut [Complex], offset: Complex, multiplies: bool) {
    let mut previous = Complex::ZERO;
    for term in series {
        if multiplies {
            previous = std::mem::replace(term, *term * offset + previous);
        } else {
            *term = (*term - previous) / offset;
            previous = *term;
        }
    }
}
