//! The values and the span that are worth showing of one equation, when no solution says where to look.

use super::solution::slope;
use lang::Model;
use numeric::roots::{self, Landmark};
use numeric::rounding::round_to;
use numeric::{Interval, Sort};

/// Roots are sought up to each of these powers of 10 in turn, and down to the one before.
const POWERS: [i32; 10] = [-7, -5, -3, -1, 1, 3, 5, 7, 9, 11];
/// More than the first may go on for ever, as a sine's do. The nearest few then stand for them.
const MOST_HELD: usize = 8;
const NEAREST: usize = 5;
/// A break further out than this is more likely an overflow than a pole.
const FARTHEST_BREAK: f64 = 100.0;
/// How far the window reaches from 0, where nothing gives a scale.
const UNIT_REACH: f64 = 4.0;
const MARGIN: f64 = 0.4;
/// Where the slope depends on time, its zeros are sought at these shares of the span after the initial time.
const TIMES: [f64; 3] = [0.011, 0.07, 0.13];
/// The span of a variable that is not time.
const BOTH_WAYS: (f64, f64) = (-6.0, 6.0);
/// A field whose middling slope is above `STEEP` is seen through this smaller window, if that eases it to `EASED` of it.
const CLOSE: [(f64, f64); 2] = [(-4.0, 4.0), (-3.0, 3.0)];
const STEEP: f64 = 4.0;
const EASED: f64 = 0.6;
/// A span lets a solution of middling slope cross the window so many times.
const CROSSINGS: f64 = 1.2;
/// The usual span is kept unless the natural one differs from it by more than this factor.
const NEARLY: f64 = 2.5;

/// The zeros and poles of a function at every scale, nearest to 0 first.
pub fn landmarks(f: &dyn Fn(f64) -> f64) -> Vec<f64> {
    let (mut found, mut searched) = (Vec::from_iter((f(0.0) == 0.0).then_some(0.0)), 1e-9);
    for reach in POWERS.map(|power| 1.01 * libm::exp10(power.into())) {
        found.extend(roots::find(f, Interval::new(-reach, reach)).into_iter().filter_map(
            |mark| match mark {
                Landmark::Root(at, _) if at.abs() > searched => Some(at),
                Landmark::Break(at, _) if (searched..FARTHEST_BREAK).contains(&at.abs()) => Some(at),
                _ => None,
            },
        ));
        found.order_by(|a, b| a.abs().total_cmp(&b.abs()));
        if found.len() > MOST_HELD {
            found.truncate(NEAREST);
            break;
        }
        searched = reach;
    }
    found
}

/// Holds 0 and the values at which the slope vanishes or breaks.
pub fn natural_values(model: &Model) -> Interval {
    let (start, length) = (model.initial_time(), crate::far_end(model) - model.initial_time());
    let times = &TIMES[..if model.is_autonomous() { 1 } else { TIMES.len() }];
    let at = |share: &f64| landmarks(&|y| slope(model, [start + share * length, y]));
    let values: Vec<f64> = times.iter().flat_map(at).chain([0.0]).collect();
    let size = numeric::linear::largest(&values);
    match size == 0.0 || !model.is_autonomous() && size < UNIT_REACH {
        true if model.span() == CLOSE[0] => Interval::new(CLOSE[1].0, CLOSE[1].1),
        true => Interval::new(-UNIT_REACH, UNIT_REACH),
        false => Interval::holding(values).unwrap_or_default().padded(MARGIN),
    }
}

/// For a model with no span and no initial value: one in which its solutions have time to do something.
pub fn natural_span(model: &Model) -> (f64, f64) {
    if !model.is_autonomous() {
        let usual = if model.independent() == "t" { model.span() } else { BOTH_WAYS };
        let [wide, close] =
            [[usual, (-UNIT_REACH, UNIT_REACH)], CLOSE].map(|window| middling_slope(model, window));
        return if wide > STEEP && close < EASED * wide { CLOSE[0] } else { usual };
    }
    let values = model.window(0).unwrap_or_else(|| natural_values(model));
    let length =
        CROSSINGS * values.width() / middling_slope(model, [model.span(), (values.low(), values.high())]);
    let is_usual = (1.0 / NEARLY..=NEARLY).contains(&(length / crate::span_length(model)));
    if is_usual || !length.is_normal() { model.span() } else { (0.0, round_to(length, 1)) }
}

/// The median size of the slopes in a window that are finite and not 0, or NaN if there are none.
fn middling_slope(model: &Model, window: [(f64, f64); 2]) -> f64 {
    let [times, values] = window.map(|(from, to)| Interval::new(from, to));
    let slopes = times.grid(15).flat_map(|t| values.grid(25).map(move |y| slope(model, [t, y]).abs()));
    let mut slopes: Vec<f64> = slopes.filter(|slope| slope.is_normal()).collect();
    slopes.order_by(f64::total_cmp);
    slopes.get(slopes.len() / 2).copied().unwrap_or(f64::NAN)
}
