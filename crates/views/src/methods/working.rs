//! A step's formulas, written from its weights, and the list that they stand in.

use lab::{Html, html, number};
use numeric::rounding::common_denominator;
use ode::Method;
use std::cmp::Ordering;

/// Past this, a common denominator is harder to read than decimals.
const LARGEST_DENOMINATOR: u32 = 100;

pub fn slope_name(stage: usize) -> Html {
    html!("<var>s</var><sub>{}</sub>", stage + 1)
}

fn over(denominator: f64) -> Option<Html> {
    (denominator != 1.0).then(|| html!("/{}", denominator))
}

/// A number that multiplies another: in brackets if it is negative.
pub fn factor(value: f64, digits: usize) -> Html {
    let figure = number::rounded(value, digits);
    if value < 0.0 { html!("({})", figure) } else { figure }
}

/// `= 0.68 + 0.2 × (−0.28) = 0.624`: the numbers of a step from `old` to `new`.
pub fn advance([old, new]: [f64; 2], h: f64, slope: Html, digits: usize) -> Html {
    let [old, new] = [old, new].map(|value| number::rounded(value, digits));
    html!("= {} + {} × {} = <b>{}</b>", old, factor(h, digits), slope, new)
}

/// ` + h/2`, for a stage at this share of the step.
pub fn time_offset(share: f64) -> Html {
    let (times, denominator) = cleared(&[share]);
    match times[0] {
        0.0 => Html::default(),
        times => {
            let sign = if times < 0.0 { " − " } else { " + " };
            html!("{}{}<var>h</var>{}", sign, (times.abs() != 1.0).then_some(times.abs()), over(denominator))
        }
    }
}

/// `55f₃ − 59f₂`: a sum of multiples. Long weights are rounded.
fn terms(terms: impl Iterator<Item = (f64, Html)>) -> Html {
    let term = |(place, (weight, name)): (usize, (f64, Html))| {
        let sign = [["", "−"], [" + ", " − "]][place.min(1)][usize::from(weight < 0.0)];
        html!("{}{}{}", sign, (weight.abs() != 1.0).then_some(weight.abs()), name)
    };
    terms.enumerate().map(term).collect()
}

/// The weights as whole numbers if they have a small common denominator, and that denominator.
fn cleared(weights: &[f64]) -> (Vec<f64>, f64) {
    let denominator = common_denominator(weights, LARGEST_DENOMINATOR).unwrap_or(1.0);
    (weights.iter().map(|weight| number::round_to(weight * denominator, 9)).collect(), denominator)
}

/// ` + h(s₁ + 2s₂ + 2s₃ + s₄)/6`, for these weights of the slopes.
pub fn increment(weights: &[f64]) -> Html {
    named_increment(weights.iter().copied().zip((0..).map(slope_name)))
}

/// ` + h(55f₃ − 59f₂ + 37f₁ − 9f₀)/24`, for an Adams method and the name of each stage's slope.
pub fn adams_increment(method: Method, name: impl Fn(usize) -> Html) -> Html {
    let weights = method.weights().unwrap_or_default().iter().enumerate();
    named_increment(weights.rev().map(|(stage, weight)| (*weight, name(stage))))
}

/// `(4y₁ − y₀)/3`, for these weights of some values.
pub fn blend(values: impl Iterator<Item = (f64, Html)>) -> Html {
    let (weights, names): (Vec<f64>, Vec<Html>) = values.filter(|(weight, _)| *weight != 0.0).unzip();
    let (weights, denominator) = cleared(&weights);
    let sum = terms(weights.iter().copied().zip(names));
    match weights.len() {
        0 => html!("0"),
        2.. if denominator != 1.0 => html!("({}){}", sum, over(denominator)),
        _ => html!("{}{}", sum, over(denominator)),
    }
}

pub fn named_increment(slopes: impl Iterator<Item = (f64, Html)>) -> Html {
    let (weights, names): (Vec<f64>, Vec<Html>) = slopes.filter(|(weight, _)| *weight != 0.0).unzip();
    let (weights, denominator) = cleared(&weights);
    let sum = terms(weights.iter().copied().zip(names.iter().cloned()));
    match weights[..] {
        [] => Html::default(),
        [1.0] => html!(" + <var>h</var>{}{}", sum, over(denominator)),
        [weight] if weight > 1.0 && weight.fract() == 0.0 => {
            html!(" + {}<var>h</var>{}{}", weight, names.first(), over(denominator))
        }
        _ => html!(" + <var>h</var>({}){}", sum, over(denominator)),
    }
}

/// Line number `place` of some working. Its numbers show once the `present` line has reached it.
pub fn item(place: usize, present: usize, formula: &Html, numbers: &Html) -> Html {
    let class = match place.cmp(&present) {
        Ordering::Less => "done",
        Ordering::Equal => "present",
        Ordering::Greater => "coming",
    };
    let numbers = (place <= present).then_some(numbers);
    html!("<li class=\"{}\"><span>{}</span> <span>{}</span></li>", class, formula, numbers)
}

/// `(−1 − 1.6 − 1.64 − 0.636)/6`: the weighted slopes, if there are several and the weights are simple.
pub fn weighted(weights: &[f64], slopes: &[f64], digits: usize) -> Option<Html> {
    let (weights, denominator) = cleared(weights);
    let products = weights.iter().zip(slopes).filter(|(weight, _)| **weight != 0.0).map(|(weight, slope)| {
        let product = weight * slope;
        (1.0_f64.copysign(product + 0.0), number::rounded(product.abs(), digits))
    });
    (denominator != 1.0).then(|| html!("({}){}", terms(products), over(denominator)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_read_as_in_a_textbook() {
        assert_eq!(
            increment(&[1.0 / 6.0, 1.0 / 3.0, 1.0 / 3.0, 1.0 / 6.0]).plain(),
            " + h(s1 + 2s2 + 2s3 + s4)/6"
        );
        assert_eq!(weighted(&[0.25, 0.0, 0.75], &[-1.0, 5.0, -0.5], 7).unwrap().plain(), "(−1 − 1.5)/4");
        assert_eq!(adams_increment(Method::ABM4, slope_name).plain(), " + h(9s5 + 19s4 − 5s3 + s2)/24");
        assert_eq!(increment(&[0.0, 0.5]).plain(), " + hs2/2");
        assert_eq!(increment(&[-1.0, 2.0]).plain(), " + h(−s1 + 2s2)");
        assert_eq!([0.0, 0.3, 1.0].map(|share| time_offset(share).plain()), ["", " + 3h/10", " + h"]);
    }
}
