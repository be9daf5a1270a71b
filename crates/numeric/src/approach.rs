//! What a function does on the way to a point, from values at distances that shrink by a steady factor.
//!
//! Each value comes with a bound on its rounding error. So the distances may cover every scale, and the verdict
//! rests on the nearest ones that still mean something.

/// Each distance is this many times the next.
pub const ZOOM: f64 = 8.0;
/// Towards a logarithmic pole each zoom adds as much as the last did, and towards any other it adds more.
const UNDIMINISHED: f64 = 0.95;
/// A change is real if it is this many times the rounding in it.
const CLEAR: f64 = 4.0;
/// How many powers of the distance Richardson's extrapolation removes.
const POWERS: usize = 3;
/// A limit must be known to this share of the largest value on the way.
const SETTLED: f64 = 1e-5;

#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub value: f64,
    /// A bound on the error in the value. NaN if rounding has left it with no meaning.
    pub noise: f64,
}

impl Sample {
    pub fn agrees_with(self, other: Sample) -> bool {
        (self.value - other.value).abs() <= CLEAR * (self.noise + other.noise)
    }
}

/// The last unbroken run of samples that mean something. It is empty if the nearest is not finite.
fn nearest(samples: &[Sample]) -> &[Sample] {
    let end = samples.iter().rposition(|sample| !sample.noise.is_nan()).map_or(0, |last| last + 1);
    let gap = samples[..end].iter().rposition(|sample| !(sample.value + sample.noise).is_finite());
    &samples[gap.map_or(0, |gap| gap + 1)..end]
}

/// Whether the function has a value all the way in, and does not head for infinity.
pub fn is_bounded(samples: &[Sample]) -> bool {
    let samples = nearest(samples);
    let change = |k: usize| (samples[k].value - samples[k - 1].value).abs();
    let noise = |k: usize| samples[k].noise + samples[k - 1].noise;
    let last_real = (2..samples.len()).rev().find(|&k| change(k) > CLEAR * noise(k));
    let grows = |k: usize| {
        let levels_off = k + 1 < samples.len() && change(k + 1) + noise(k + 1) < UNDIMINISHED * change(k);
        change(k) >= UNDIMINISHED * change(k - 1) && !levels_off
    };
    samples.len() > 2 && !last_real.is_some_and(grows)
}

/// Whether the function is seen to stay away from 0.
pub fn is_clear_of_zero(samples: &[Sample]) -> bool {
    let mut pairs = nearest(samples).windows(2).rev();
    let known = pairs.find(|pair| pair[1].value.abs() > CLEAR * pair[1].noise);
    known.is_some_and(|pair| pair[1].value.abs() > UNDIMINISHED * pair[0].value.abs())
}

/// The limit, with a bound on its error, if there is one.
pub fn limit(samples: &[Sample]) -> Option<Sample> {
    let near = Some(nearest(samples)).filter(|_| is_bounded(samples))?;
    let (mut table, mut factor) = (near.to_vec(), 1.0);
    for _ in 0..POWERS {
        factor *= ZOOM;
        let extrapolate = |pair: &[Sample]| Sample {
            value: pair[1].value + (pair[1].value - pair[0].value) / (factor - 1.0),
            noise: pair[1].noise + (pair[1].noise + pair[0].noise) / (factor - 1.0),
        };
        table = table.windows(2).map(extrapolate).collect();
    }
    let mut estimates = table
        .windows(2)
        .rev()
        .map(|pair| Sample { noise: pair[1].noise + (pair[1].value - pair[0].value).abs(), ..pair[1] });
    // Further out there is less rounding, but the function may do something else altogether.
    let mut best = estimates.next()?;
    for estimate in estimates {
        if !estimate.agrees_with(best) || estimate.noise > ZOOM * ZOOM * best.noise {
            break;
        } else if estimate.noise < best.noise {
            best = estimate;
        }
    }
    if best.value.abs() <= CLEAR * best.noise {
        best.value = 0.0;
    }
    let known = near.iter().filter(|sample| sample.value.abs() > CLEAR * sample.noise);
    let largest = known.map(|sample| sample.value.abs()).reduce(f64::max);
    largest.is_none_or(|largest| best.noise <= SETTLED * largest).then_some(best)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The function, and the size of the terms whose rounding it feels.
    fn towards_zero(f: fn(f64) -> (f64, f64)) -> Vec<Sample> {
        let sample = |(value, size): (f64, f64)| Sample { value, noise: f64::EPSILON * size.abs() };
        (0..30).map(|k| sample(f(1e3 / ZOOM.powi(k)))).collect()
    }

    #[test]
    fn limits_are_found_through_cancellation() {
        let found = |f| limit(&towards_zero(f)).unwrap().value;
        assert!((found(|x| (x.sin() / x, 1.0)) - 1.0).abs() < 1e-15);
        assert!((found(|x| ((1.0 - x.cos()) / (x * x), 1.0 / (x * x))) - 0.5).abs() < 1e-8);
        assert_eq!(found(|x| (x * x.ln(), x * x.ln())), 0.0);
        assert_eq!(found(|x| ((1e-9 / x).tanh(), 1.0)), 1.0);
    }

    #[test]
    fn the_weakest_poles_are_unbounded() {
        assert!(!is_bounded(&towards_zero(|x| (x.ln(), x.ln()))));
        assert!(!is_bounded(&towards_zero(|x| (1.0 + 1e-30 / x, 1.0))));
        assert!(!is_bounded(&towards_zero(|x| ((x - 1e-9).sqrt(), 1.0))));
    }
}
