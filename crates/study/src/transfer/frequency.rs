//! Where a transfer function's gain is worth looking at, and where it peaks.

use super::function::TransferFunction;
use numeric::Complex;
use numeric::bisection::crossing;

/// A step is at most this share of the frequency, and this share of the distance to the nearest root.
const STRIDES: [f64; 2] = [0.03, 0.12];
/// It is at least this share of the frequency, so that it passes a root on the axis.
const SHORTEST: f64 = 1e-6;
/// The gain is on its asymptotes beyond this factor from the smallest root and the largest.
const MARGIN: f64 = 100.0;
/// A sum below this share of its terms may have either sign.
const FLAT: f64 = 1e-10;
const MOST_FREQUENCIES: usize = 20_000;

/// A local maximum of the gain. An undamped one is infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Peak {
    pub frequency: f64,
    pub gain: f64,
}

/// The sizes of the zeros and poles that are not 0, where the gain changes its course.
pub fn corners(function: &TransferFunction) -> Vec<f64> {
    function.factors().map(|(root, _)| root.norm()).filter(|&size| size > 0.0).collect()
}

/// Frequencies from one positive number to another, close enough to draw the sharpest resonance.
pub fn frequencies(function: &TransferFunction, [from, to]: [f64; 2]) -> Vec<f64> {
    let next = |&omega: &f64| {
        let distances = function.factors().map(|(root, _)| (Complex::new(0.0, omega) - root).norm());
        let step = (STRIDES[1] * distances.fold(f64::INFINITY, f64::min)).min(STRIDES[0] * omega);
        (omega < to).then(|| to.min(omega + step.max(SHORTEST * omega)))
    };
    std::iter::successors(Some(from), next).take(MOST_FREQUENCIES).collect()
}

/// From the lowest frequency up. The gain at ω = 0 is not counted.
pub fn peaks(function: &TransferFunction) -> Vec<Peak> {
    let corners = corners(function);
    if corners.is_empty() {
        return Vec::new();
    }
    let (least, most) =
        corners.iter().fold((f64::MAX, 0.0), |ends, &size| (size.min(ends.0), size.max(ends.1)));
    let (mut peaks, mut rising) = (Vec::new(), None);
    for omega in frequencies(function, [least / MARGIN, most * MARGIN]) {
        let [rise, size] = slope(function, omega);
        if rise > FLAT * size {
            rising = Some(omega);
        } else if let Some(from) = rising.take_if(|_| rise < -FLAT * size) {
            let undamped = function
                .poles
                .iter()
                .find(|pole| pole.value.re == 0.0 && (from..omega).contains(&pole.value.im));
            let frequency = undamped.map_or_else(
                || crossing(&|omega| slope(function, omega)[0], from, omega),
                |pole| pole.value.im,
            );
            peaks.push(Peak { frequency, gain: function.gain(frequency) });
        }
    }
    peaks
}

/// The derivative of the gain's logarithm, and the sum of the sizes of its terms.
fn slope(function: &TransferFunction, omega: f64) -> [f64; 2] {
    function.factors().fold([0.0; 2], |[sum, size], (root, power)| {
        let term = f64::from(power) * (omega - root.im) / (Complex::new(0.0, omega) - root).norm_sqr();
        [sum + term, size + term.abs()]
    })
}
