//! Whether the Lipschitz condition fails at the initial value.

use crate::rhs::{Branches, Rhs};
use numeric::linear::irregular;

/// Larger systems are probed in this many groups of unknowns, which keeps the cost linear.
const GROUPS: usize = 16;

/// The solution is followed for this share of the span, to see whether it leaves the bad point.
const DEPARTURE: f64 = 1e-7;

/// An unknown in which f is infinitely steep at (t, y), and still is a moment later. A solution that is carried
/// straight off the point, as a tank's level is by an inflow, has no time there in which to branch.
pub fn branching_unknown(rhs: &mut Rhs, t: f64, y: &[f64]) -> Option<usize> {
    let later = t + rhs.context.direction * DEPARTURE * rhs.context.span;
    let (mut moved, mut slope) = (y.to_vec(), y.to_vec());
    // One step of the midpoint rule.
    for (from, to) in [(0.0, 0.5), (0.5, 1.0)] {
        rhs.probe(t + from * (later - t), &moved, Branches::Live, &mut slope);
        (0..y.len()).for_each(|i| moved[i] = y[i] + to * (later - t) * slope[i]);
    }
    // For a solution at rest the later point is enough: t·∛y is not yet steep at t = 0.
    steep_unknown(rhs, later, &moved).filter(|_| moved == y || steep_unknown(rhs, t, y).is_some())
}

/// An unknown with respect to which f is continuous but infinitely steep at (t, y).
///
/// Over moves of 10⁻⁶, 10⁻⁹ and 10⁻¹² the change in f must shrink, but by much less than the move does.
fn steep_unknown(rhs: &mut Rhs, t: f64, y: &[f64]) -> Option<usize> {
    let n = y.len();
    let mut slope_after = |group: usize, size: f64| {
        let scale = |y: f64| if y == 0.0 { 1.0 } else { y.abs() };
        let shift =
            |i: usize| if i % GROUPS == group { size * irregular(i).abs() * scale(y[i]) } else { 0.0 };
        let (moved, mut slope): (Vec<f64>, _) = ((0..n).map(|i| y[i] + shift(i)).collect(), vec![0.0; n]);
        rhs.probe(t, &moved, Branches::Live, &mut slope);
        slope
    };
    let here = slope_after(0, 0.0);
    for (group, side) in (0..n.min(GROUPS)).flat_map(|group| [(group, 1.0), (group, -1.0)]) {
        let slopes = [1e-6, 1e-9, 1e-12].map(|size| slope_after(group, side * size));
        let steep = |wide: f64, narrow: f64| (1.5..800.0).contains(&(wide / narrow));
        for (i, here) in here.iter().enumerate() {
            let [wide, middle, narrow] = [0, 1, 2].map(|k| (slopes[k][i] - here).abs());
            // Rounding also stops a change from shrinking, but not at one steady rate.
            let steady = (0.3..3.0).contains(&(wide / middle / (middle / narrow)));
            if !(steep(wide, middle)
                && steep(middle, narrow)
                && steady
                && narrow > 100.0 * f64::EPSILON * here.abs())
            {
                continue;
            }
            // At zero we can look far closer, and see a curve that is steep but smooth straighten out.
            let [close, closer] =
                [1e-60, 1e-63].map(|size| (slope_after(group, side * size)[i] - here).abs());
            if closer == 0.0 || steep(close, closer) {
                return Some(if n <= GROUPS { group } else { i });
            }
        }
    }
    None
}
