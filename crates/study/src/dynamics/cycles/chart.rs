//! Coordinates in which a loop is about one unit across each way, whatever the units of the model.

use super::flow::Flow;
use super::track::{Track, scales};

/// A population that varies by more than e to this power is measured by its logarithm, so its troughs keep their digits.
const WIDE: f64 = 4.0;

#[derive(Clone, Copy)]
struct Axis {
    origin: f64,
    scale: f64,
    /// If it is logarithmic, the sign of its unknown.
    sign: Option<f64>,
}

#[derive(Clone)]
pub struct Chart(Vec<Axis>);

impl Chart {
    /// `units` are the sizes of the unknowns in the model at large.
    pub fn around(flow: Flow, track: &Track, units: &[f64]) -> Self {
        let (scales, first) = (scales(&track.extents(), units), &track.states[0]);
        let axis = |j: usize| {
            let values = || track.states.iter().map(|state| state[j]);
            let (low, high) = (values().fold(f64::MAX, f64::min), values().fold(f64::MIN, f64::max));
            let (width, drift) = (libm::log(high / low).abs(), libm::log(track.last()[j] / first[j]).abs());
            let (mut on_axis, mut rates) = (first.clone(), first.clone());
            on_axis[j] = 0.0;
            flow.slope(&on_axis, &mut rates);
            if rates[j] == 0.0 && width.is_finite() && width > WIDE && drift < width / 2.0 {
                let origin = libm::log(low.abs()).midpoint(libm::log(high.abs()));
                return Axis { origin, scale: width, sign: Some(low.signum()) };
            }
            Axis { origin: low.midpoint(high), scale: scales[j], sign: None }
        };
        Self((0..first.len()).map(axis).collect())
    }

    pub fn place(&self, state: &[f64]) -> Vec<f64> {
        let along = |(axis, &value): (&Axis, &f64)| {
            (axis.sign.map_or(value, |sign| libm::log(sign * value)) - axis.origin) / axis.scale
        };
        self.0.iter().zip(state).map(along).collect()
    }

    pub fn value(&self, j: usize, coordinate: f64) -> f64 {
        let value = self.0[j].origin + self.0[j].scale * coordinate;
        self.0[j].sign.map_or(value, |sign| sign * libm::exp(value))
    }

    pub fn state(&self, place: &[f64]) -> Vec<f64> {
        place.iter().enumerate().map(|(j, &coordinate)| self.value(j, coordinate)).collect()
    }

    /// The change in an unknown for a unit of its coordinate.
    pub fn stretch(&self, j: usize, state: &[f64]) -> f64 {
        self.0[j].scale * self.0[j].sign.map_or(1.0, |_| state[j])
    }

    /// Writes the model's rates in these coordinates.
    pub fn rates(&self, flow: Flow, state: &[f64], rates: &mut [f64]) {
        flow.slope(state, rates);
        rates.iter_mut().enumerate().for_each(|(j, rate)| *rate /= self.stretch(j, state));
    }

    /// Writes the Jacobian of those `rates`, and gives the trace of the model's own.
    pub fn jacobian(&self, flow: Flow, state: &[f64], rates: &[f64], jacobian: &mut [f64]) -> f64 {
        flow.jacobian(state, jacobian);
        let (n, mut trace) = (state.len(), 0.0);
        for (i, row) in jacobian.chunks_mut(n).enumerate() {
            trace += row[i];
            let own = self.stretch(i, state);
            row.iter_mut().enumerate().for_each(|(j, entry)| *entry *= self.stretch(j, state) / own);
            row[i] -= self.0[i].sign.map_or(0.0, |_| rates[i] * self.0[i].scale);
        }
        trace
    }

    /// Whether each axis is within a factor of two of the other chart's.
    pub fn is_like(&self, other: &Self) -> bool {
        self.0
            .iter()
            .zip(&other.0)
            .all(|(a, b)| a.sign == b.sign && (0.5..2.0).contains(&(a.scale / b.scale)))
    }
}
