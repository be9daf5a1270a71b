//! Whether the zero of a divisor does any harm. The system judges that, from points that close in on it.

use std::cell::RefCell;

use crate::Point;
use crate::path::Piece;
use crate::rhs::{Branches, Rhs};
use numeric::approach::ZOOM;
use numeric::golden_section;
use numeric::linear::irregular;

/// The nearest point is this many times as far from the zero as rounding may have moved it.
const CLEARANCE: f64 = 64.0;
const MOST_POINTS: usize = 24;
/// A neighbouring path lies this share of a step away, and meets the zero within `NEARBY` of a step.
const ASIDE: f64 = 1e-4;
const NEARBY: f64 = 1e-2;

/// The time, within `reach` of `t`, at which a divisor is least along a path.
fn least(rhs: &mut Rhs, divisor: usize, (t, reach): (f64, f64), path: &dyn Fn(f64) -> Vec<f64>) -> f64 {
    let (count, rhs) = (rhs.system.divisors(), RefCell::new(rhs));
    let nearness = |t: f64| {
        let mut values = vec![0.0; count];
        rhs.borrow_mut()
            .ask(t, &path(t), Branches::Live, |system, at| system.divisor_values(at, &mut values));
        if values[divisor].is_nan() { f64::NEG_INFINITY } else { -values[divisor].abs() }
    };
    golden_section::fine_peak(&nearness, t - reach, t + reach)[0]
}

/// Whether f is bounded on both sides of time `t`, along a path.
fn is_bounded(rhs: &mut Rhs, t: f64, step: f64, path: &dyn Fn(f64) -> Vec<f64>) -> bool {
    let nearest = CLEARANCE * rhs.context.shortest_step(t).max(4.0 * f64::EPSILON * step.abs());
    let farthest = rhs.context.span.max(ZOOM.powi(4) * nearest);
    [1.0, -1.0].into_iter().all(|side| {
        let distances = std::iter::successors(Some(nearest), |distance| Some(ZOOM * distance));
        let place = |distance: f64| {
            let (t, y) = (t + side * distance, path(t + side * distance));
            let delayed = rhs.ask(t, &y, Branches::Live, |_, at| at.delayed.to_vec());
            (t, y, delayed)
        };
        let places: Vec<_> =
            distances.take_while(|&distance| distance <= farthest).take(MOST_POINTS).map(place).collect();
        let points: Vec<Point> =
            places.iter().rev().map(|(t, y, delayed)| Point { delayed, ..Point::new(*t, y) }).collect();
        rhs.system.stays_bounded(&points)
    })
}

/// Whether f is bounded about the zero that a divisor has at time `t` of a step.
///
/// One path is not enough: p/(p + q) is bounded along a line through the origin, but has a pole on every other.
pub fn is_harmless_at(rhs: &mut Rhs, piece: &Piece, divisor: usize, t: f64) -> bool {
    let (step, n) = (piece.t1 - piece.t0, rhs.context.path.state(0).len());
    let (mut y, mut velocity) = (vec![0.0; n], vec![0.0; n]);
    piece.state_at(t, &mut y);
    piece.rate_at(t, &mut velocity);
    let tangent = |time: f64| (0..n).map(|i| y[i] + (time - t) * velocity[i]).collect();
    let aside = |i: usize| {
        let stride = if velocity[i] == 0.0 { ASIDE * y[i].abs() + f64::EPSILON } else { step * velocity[i] };
        y[i] + ASIDE * irregular(i) * stride
    };
    let neighbour = |time: f64| (0..n).map(|i| aside(i) + (time - t) * velocity[i]).collect();
    is_bounded(rhs, t, step, &tangent) && {
        let t = least(rhs, divisor, (t, NEARBY * step.abs()), &neighbour);
        is_bounded(rhs, t, step, &neighbour)
    }
}

/// The same, for a zero that lies somewhere in the step and may be only touched.
pub fn is_harmless(rhs: &mut Rhs, piece: &Piece, divisor: usize) -> bool {
    let n = rhs.context.path.state(0).len();
    let curve = |t: f64| (0..n).map(|i| piece.value_at(i, t)).collect();
    let t = least(rhs, divisor, (0.5 * (piece.t0 + piece.t1), 0.5 * (piece.t1 - piece.t0).abs()), &curve);
    is_harmless_at(rhs, piece, divisor, t)
}
