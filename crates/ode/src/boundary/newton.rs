//! The damped Newton iteration on one mesh.
//!
//! A step is kept if the next correction, by the same Jacobian, is shorter: Deuflhard's natural monotonicity test, which
//! a stiff equation does not sway (Ascher, Mattheij and Russell, *Numerical Solution of Boundary Value Problems*, §8.1).

use numeric::linear::{all_finite, larger};

use super::curve::Curve;
use super::equations::{Equations, Undefined};
use super::units;

const MOST_ITERATIONS: usize = 40;
const LEAST_DAMPING: f64 = 1.0 / 1024.0;
/// Corrections are measured against each unknown's peak. One of the second size that does not shrink is rounding.
const CONVERGED: f64 = 1e-11;
const NOISE: f64 = 1e-6;
/// A curve that has shrunk to this share of its first size is tending to 0.
const VANISHED: f64 = 1e-12;

pub struct Root {
    pub units: Vec<f64>,
    /// If the equations are singular, by what share of the solution's size they are missed.
    pub miss: Option<f64>,
}

/// Moves the curve to a root. The error has a place if the equations have no value on the curve as it was given.
pub fn solve(
    equations: &mut Equations,
    curve: &mut Curve,
    is_linear: bool,
) -> Result<Root, Option<Undefined>> {
    let (gauss, first_peaks) = (equations.gauss, curve.peaks());
    let (mut residuals, mut damping) = (equations.residuals(curve)?, 1.0_f64);
    for _ in 0..MOST_ITERATIONS {
        let mut linearisation = equations.linearise(curve);
        let (correction, _) = linearisation.correction(gauss, &residuals);
        if !all_finite(&correction) {
            break;
        }
        let peaks: Vec<f64> = curve
            .peaks()
            .into_iter()
            .zip(moved(curve, &correction, 1.0).peaks())
            .map(|(a, b)| larger(a, b))
            .collect();
        let sizes = units::floors(&peaks, &linearisation.units, 1.0);
        let stride = norm(&correction, &sizes);
        damping = (4.0 * damping).min(1.0);
        let (next, miss) = loop {
            let trial = moved(curve, &correction, damping);
            if let Ok(found) = equations.residuals(&trial) {
                let (next, miss) = linearisation.correction(gauss, &found);
                if is_linear || stride <= NOISE || norm(&next, &sizes) <= (1.0 - damping / 4.0) * stride {
                    (*curve, residuals) = (trial, found);
                    break (next, miss);
                }
            }
            damping /= 2.0;
            if damping < LEAST_DAMPING {
                return Err(None);
            }
        };
        let (left, peaks) = (norm(&next, &sizes), curve.peaks());
        let is_stuck = stride <= NOISE && left > stride / 2.0;
        if damping == 1.0 && (is_linear || left <= CONVERGED || is_stuck) {
            *curve = moved(curve, &next, 1.0);
            let (units, peaks) = (linearisation.units, curve.peaks());
            let amplitude = units::amplitude(&peaks, &units);
            if amplitude < VANISHED * units::amplitude(&first_peaks, &units) {
                let zero = moved(curve, &curve.values, -1.0);
                if equations.residuals(&zero).is_ok_and(|found| found.iter().all(|&residual| residual == 0.0))
                {
                    *curve = zero;
                }
            }
            let miss = linearisation.chain.is_singular().then(|| miss / (amplitude + f64::MIN_POSITIVE));
            return if all_finite(&curve.values) { Ok(Root { units, miss }) } else { Err(None) };
        } else if !all_finite(&peaks) {
            break;
        }
    }
    Err(None)
}

fn moved(curve: &Curve, change: &[f64], share: f64) -> Curve {
    let mut moved = curve.clone();
    moved.values.iter_mut().zip(change).for_each(|(value, change)| *value += share * change);
    moved
}

/// The root mean square.
fn norm(change: &[f64], sizes: &[f64]) -> f64 {
    let squares = change.iter().zip(sizes.iter().cycle()).map(|(change, size)| (change / size).powi(2));
    (squares.sum::<f64>() / change.len() as f64).sqrt()
}
