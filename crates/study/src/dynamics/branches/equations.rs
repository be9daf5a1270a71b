//! The equations of an equilibrium or a fixed point, in the state and one parameter.

use super::scaling::Scaling;
use crate::dynamics::unsuited::Unsuited;
use lang::{Model, Varying};
use numeric::Interval;
use numeric::continuation::Curve;
use numeric::linear::{all_finite, irregular};
use std::convert::Infallible;
use std::f64::consts::TAU;

/// The periods for which an unknown is tried, and how far from 0 it is then searched, in periods.
const PERIODS: [f64; 3] = [1.0, 2.0, TAU];
const REACH_IN_PERIODS: f64 = 0.6;
/// Values that agree to this share are the same but for round-off.
const SAME: f64 = 1e-10;

/// Its unknowns are the state and then the parameter.
pub struct Equations {
    pub(super) varying: Varying,
    pub(super) scaling: Scaling,
    /// The unknowns that have been given a window because the equations repeat in them.
    pub(super) periodic: Vec<usize>,
    pub(super) n: usize,
    pub(super) is_map: bool,
    scratch: Vec<f64>,
}

impl Equations {
    pub fn new(model: &Model, parameter: &str, range: Interval) -> Result<Self, Unsuited> {
        Unsuited::of(model).map_or(Ok(()), Err)?;
        let (varying, n) =
            (Varying::new(model, parameter).map_err(Unsuited::Parameter)?, model.unknowns().len());
        let windows = (0..n).map(|j| model.window(j)).collect();
        let (scaling, is_map) = (Scaling::new(range, windows), model.is_discrete());
        let mut equations =
            Self { varying, scaling, periodic: Vec::new(), n, is_map, scratch: vec![0.0; n * n] };
        for j in 0..n {
            if let (None, Some(period)) = (model.window(j), equations.period(j)) {
                let reach = REACH_IN_PERIODS * period;
                equations.scaling.windows[j] = Some(Interval::new(-reach, reach));
                equations.periodic.push(j);
            }
        }
        Ok(equations)
    }

    pub(super) fn values(&self, at: &[f64], out: &mut [f64]) {
        self.varying.slope(at[self.n], &at[..self.n], out);
        if self.is_map {
            out.iter_mut().zip(at).for_each(|(next, now)| *next -= now);
        }
    }

    pub(super) fn has_values(&self, at: &[f64]) -> bool {
        let mut values = vec![0.0; self.n];
        self.values(at, &mut values);
        all_finite(&values)
    }

    /// By the state alone.
    pub(super) fn jacobian(&self, at: &[f64], out: &mut [f64]) {
        self.varying.jacobian(at[self.n], &at[..self.n], out);
        if self.is_map {
            out.iter_mut().step_by(self.n + 1).for_each(|diagonal| *diagonal -= 1.0);
        }
    }

    pub(super) fn by_parameter(&self, at: &[f64], out: &mut [f64]) {
        self.varying.by_parameter(at[self.n], &at[..self.n], out);
    }

    fn period(&self, unknown: usize) -> Option<f64> {
        let shifted = |by: f64| {
            let state = (0..self.n).map(|j| irregular(j).abs() + if j == unknown { by } else { 0.0 });
            let mut values = vec![0.0; self.n];
            self.values(&state.chain([self.scaling.value(0.618)]).collect::<Vec<_>>(), &mut values);
            values
        };
        let here = shifted(0.0);
        let repeats = |by: f64| shifted(by).iter().zip(&here).all(|(a, b)| (a - b).abs() <= SAME * b.abs());
        PERIODS.into_iter().find(|&period| repeats(period) && !repeats(0.37 * period))
    }
}

impl Curve for Equations {
    type Error = Infallible;

    fn evaluate(&mut self, at: &[f64], values: &mut [f64], jacobian: &mut [f64]) -> Result<(), Infallible> {
        let (n, mut scratch) = (self.n, std::mem::take(&mut self.scratch));
        self.jacobian(at, &mut scratch);
        self.by_parameter(at, values);
        for (i, row) in jacobian.chunks_mut(n + 1).enumerate() {
            row[..n].copy_from_slice(&scratch[i * n..][..n]);
            row[n] = values[i];
        }
        self.values(at, values);
        self.scratch = scratch;
        Ok(())
    }

    fn scales(&self, at: &[f64]) -> Vec<f64> {
        self.scaling.at(at)
    }
}
