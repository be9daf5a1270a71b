//! Where one curve stops being a solution: at a pole, at a vertical tangent, or at the edge of its domain.

use super::jumps;
use lang::{Answer, Place};
use numeric::rounding::as_typed;
use numeric::significance::{difference, exceeds};

/// The curve is read at these shares of the time from the start, before and after a break.
const NEAR: f64 = 1e-9;
const FAR: f64 = 1e-6;
/// A derivative that grows so many times over between the two has no bound.
const GROWTH: f64 = 5.0;

/// The first such time in the span, if the answer is one formula from given initial values.
pub fn first(answer: &Answer) -> Option<f64> {
    if !answer.model().has_start() || !answer.constants().is_empty() {
        return None;
    }
    let (start, place) = (answer.model().initial_time(), |t| Place { t, height: f64::NAN, constants: &[] });
    let ends_at = |&t: &f64| {
        let [far, near, after] =
            [-FAR, -NEAR, NEAR].map(|share| answer.sides(place(t + share * (t - start))));
        let is_steep = far.own.iter().zip(&near.own).any(|(&far, &near)| {
            near.value.abs() > GROWTH * far.value.abs() && exceeds(difference(near, far), 0.0)
        });
        far.has_value() && (is_steep || after.state.iter().any(|entry| entry.value.is_nan()))
    };
    jumps::breaks(answer, &[]).into_iter().find(ends_at).map(as_typed)
}

/// Whether a time is short of the end, if there is one. Past it there is no solution for a formula to miss.
pub fn is_before(answer: &Answer, end: Option<f64>, t: f64) -> bool {
    let start = answer.model().initial_time();
    end.is_none_or(|end| (t - start) / (end - start) < 1.0 - NEAR)
}
