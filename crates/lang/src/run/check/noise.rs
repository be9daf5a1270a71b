//! Unknowns that are nothing but rounding, and so have no digits to lose.

use numeric::linear::{irregular, larger};

use super::sizes::{Extent, surveyed_rows};
use crate::run::Solved;
use crate::run::solved::Leg;

/// No solution knows the other unknowns better than to this share.
const BLUR: f64 = 1e-11;
/// A slope within this many times what that blur does to it is noise.
const MARGIN: f64 = 16.0;
/// Noise that is integrated again is still noise. It is followed through this many equations.
const DEEPEST: usize = 4;
/// A start that is this many times the run's length from 0 has a coarse clock.
const FAR: f64 = 1e3;

/// Which unknowns two solutions dispute only because their slopes are no larger than their own rounding and
/// the change that comes of blurring the other unknowns. Noise that an equation magnifies is not among them.
pub fn find(solved: &Solved, leg: &Leg, extents: &[Extent]) -> Vec<bool> {
    let (solution, n) = (&leg.solution, extents.len());
    let length = (solution.time(solution.len() - 1) - solution.time(0)).abs();
    let mut is_noise = vec![false; n];
    if !extents.iter().any(|extent| extent.is_disputed()) {
        return is_noise;
    }
    let (start, is_far) = (solution.time(0), solution.time(0).abs() > FAR * length);
    let [mut blurred, mut slope, mut other, mut rounding, mut near_zero] = [(); 5].map(|()| vec![0.0; n]);
    for _ in 0..DEEPEST {
        let (mut steepest, mut spread) = (vec![0.0; n], vec![0.0; n]);
        for row in surveyed_rows(solution) {
            let (t, state) = (solution.time(row), solution.state(row));
            for (i, (blurred, &value)) in blurred.iter_mut().zip(state).enumerate() {
                *blurred = match (is_noise[i], extents[i].is_disputed()) {
                    (true, _) => 0.0,
                    (false, true) => value,
                    (false, false) => value * (1.0 + BLUR * irregular(i)),
                };
            }
            solved.slope_near(leg, row, t, state, &mut slope);
            solved.slope_near(leg, row, t, &blurred, &mut other);
            // A coarse clock would make noise of any quick forcing, so rounding is also judged near t = 0.
            solved.rounding_near(leg, row, t, &mut rounding);
            solved.rounding_near(leg, row, t - start, &mut near_zero);
            for i in (0..n).filter(|&i| (slope[i] - other[i]).is_finite()) {
                let rounding = if is_far { rounding[i].min(near_zero[i]) } else { rounding[i] };
                steepest[i] = larger(steepest[i], slope[i].abs());
                spread[i] = larger(spread[i], MARGIN * (slope[i] - other[i]).abs() + 2.0 * rounding);
            }
        }
        let mut has_grown = false;
        for (i, extent) in extents.iter().enumerate() {
            let is_within = larger(steepest[i], extent.greatest / length) <= spread[i];
            if extent.is_disputed() && is_within {
                has_grown |= !std::mem::replace(&mut is_noise[i], true);
            }
        }
        if !has_grown {
            break;
        }
    }
    is_noise
}
