//! A Runge–Kutta step's formulas, written from its tableau.

use crate::{Html, number};

/// Past this, a common denominator is harder to read than decimals.
const LARGEST_DENOMINATOR: u32 = 100;

pub fn slope_name(stage: usize) -> Html {
    html!("<var>s</var><sub>{}</sub>", stage + 1)
}

fn common_denominator(weights: &[f64]) -> Option<f64> {
    let is_whole = |value: f64| (value - libm::round(value)).abs() < 1e-9;
    (1..=LARGEST_DENOMINATOR)
        .map(f64::from)
        .find(|denominator| weights.iter().all(|weight| is_whole(weight * denominator)))
}

fn over(denominator: f64) -> Option<Html> {
    (denominator != 1.0).then(|| html!("/{}", denominator))
}

/// ` + h/2`, for a stage at this share of the step.
pub fn time_offset(share: f64) -> Html {
    let denominator = common_denominator(&[share]).unwrap_or(1.0);
    let times = number::round_to(share * denominator, 9);
    match times {
        0.0 => Html::default(),
        _ => html!(" + {}<var>h</var>{}", (times != 1.0).then_some(times), over(denominator)),
    }
}

/// ` + h(s₁ + 2s₂ + 2s₃ + s₄)/6`, for these weights of the slopes.
pub fn increment(weights: &[f64]) -> Html {
    let denominator = common_denominator(weights).unwrap_or(1.0);
    let terms: Vec<(usize, f64)> = weights
        .iter()
        .map(|weight| number::round_to(weight * denominator, 9))
        .enumerate()
        .filter(|(_, weight)| *weight != 0.0)
        .collect();
    let sum = terms.iter().enumerate().map(|(place, &(stage, weight))| {
        let sign = [["", "−"], [" + ", " − "]][place.min(1)][usize::from(weight < 0.0)];
        html!("{}{}{}", sign, (weight.abs() != 1.0).then_some(weight.abs()), slope_name(stage))
    });
    let sum: Html = sum.collect();
    match terms[..] {
        [] => Html::default(),
        [(_, 1.0)] => html!(" + <var>h</var>{}{}", sum, over(denominator)),
        _ => html!(" + <var>h</var>({}){}", sum, over(denominator)),
    }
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
        assert_eq!(increment(&[0.0, 0.5]).plain(), " + hs2/2");
        assert_eq!(increment(&[-1.0, 2.0]).plain(), " + h(−s1 + 2s2)");
        assert_eq!([0.0, 0.3, 1.0].map(|share| time_offset(share).plain()), ["", " + 3h/10", " + h"]);
    }
}
