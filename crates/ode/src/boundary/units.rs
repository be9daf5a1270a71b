//! Sizes for the unknowns, so that neither the pivots nor the tests depend on the units of the model.

use numeric::linear::larger;

use super::curve::Curve;
use super::gauss::STAGES;

const SWEEPS: usize = 20;
/// An unknown that the others would suggest is larger by more than this factor may be only their rounding.
const NOISE: f64 = 1e-6;

/// Units in which each unknown drives the others at about the rate at which they change by themselves. This is Curtis and
/// Reid's scaling, by least squares in the logarithms, of the Jacobian's mean along the curve.
pub fn balance(curve: &Curve, jacobians: &[f64]) -> Vec<f64> {
    let n = curve.n;
    // The mean of the root is swayed neither by a singular end nor by a stretch where the entry all but vanishes.
    let mean = |entry: usize| {
        let root = |i: usize| jacobians[(i * STAGES + STAGES / 2) * n * n + entry].abs().sqrt();
        let mean = (0..curve.intervals()).map(|i| curve.length(i) * root(i)).sum::<f64>() / curve.extent();
        mean.is_normal().then(|| 2.0 * libm::log(mean))
    };
    let means: Vec<Option<f64>> = (0..n * n).map(mean).collect();
    let slowest = -libm::log(curve.extent());
    let rate = |j: usize| larger(slowest, means[j * n + j].unwrap_or(slowest));
    // By how much the logarithm of the driven unit should exceed that of the driver.
    let excess =
        |driven: usize, driver: usize| Some(means[driven * n + driver]? - larger(rate(driven), rate(driver)));
    let mut powers: Vec<f64> =
        curve.peaks().iter().map(|&peak| if peak.is_normal() { libm::log(peak) } else { 0.0 }).collect();
    for j in (0..n).cycle().take(SWEEPS * n) {
        let (mut sum, mut count) = (0.0, 0.0);
        for k in (0..n).filter(|&k| k != j) {
            for offset in excess(j, k).into_iter().chain(excess(k, j).map(|excess| -excess)) {
                (sum, count) = (sum + powers[k] + offset, count + 1.0);
            }
        }
        if count > 0.0 {
            powers[j] = sum / count;
        }
    }
    powers.into_iter().map(libm::exp).collect()
}

/// The largest of the peaks, in their units.
pub fn amplitude(peaks: &[f64], units: &[f64]) -> f64 {
    peaks.iter().zip(units).map(|(peak, unit)| peak / unit).fold(0.0, larger)
}

/// For each unknown, this share of its peak, but more if it is all but 0 beside the others.
pub fn floors(peaks: &[f64], units: &[f64], share: f64) -> Vec<f64> {
    let noise = NOISE * amplitude(peaks, units);
    peaks
        .iter()
        .zip(units)
        .map(|(peak, unit)| larger(share * peak, noise * unit) + f64::MIN_POSITIVE)
        .collect()
}
