//! A model's rates at its initial time, as equations for Newton's method.

use lang::Model;
use numeric::linear::irregular;
use numeric::newton::System;

/// A field that is this close to its linearisation differs only by round-off.
pub(super) const LINEAR: f64 = 1e-9;

/// Some of the rates, as functions of as many of the unknowns. The other unknowns are 0.
pub struct Field<'a> {
    pub model: &'a Model,
    /// Places in the state.
    pub unknowns: Vec<usize>,
    pub rates: Vec<usize>,
    pub scales: Vec<f64>,
}

impl<'a> Field<'a> {
    pub fn whole(model: &'a Model, scales: Vec<f64>) -> Self {
        let all: Vec<usize> = (0..model.unknowns().len()).collect();
        Self { model, unknowns: all.clone(), rates: all, scales }
    }

    pub fn state(&self, at: &[f64]) -> Vec<f64> {
        let mut state = vec![0.0; self.model.unknowns().len()];
        self.unknowns.iter().zip(at).for_each(|(&place, &value)| state[place] = value);
        state
    }

    /// With each unknown measured in its scale.
    pub fn distance(&self, from: &[f64], to: &[f64]) -> f64 {
        distance(&self.scales, from, to)
    }
}

pub(super) fn distance(scales: &[f64], from: &[f64], to: &[f64]) -> f64 {
    (0..from.len()).map(|j| (to[j] - from[j]) / scales[j]).fold(0.0, libm::hypot)
}

impl System for Field<'_> {
    fn values(&self, at: &[f64]) -> Vec<f64> {
        let mut all = vec![0.0; self.model.unknowns().len()];
        self.model.slope(self.model.initial_time(), &self.state(at), &mut all);
        self.rates.iter().map(|&rate| all[rate]).collect()
    }

    fn jacobian(&self, at: &[f64]) -> Vec<f64> {
        let (n, all) = (self.model.unknowns().len(), &jacobian(self.model, &self.state(at)));
        self.rates
            .iter()
            .flat_map(|row| self.unknowns.iter().map(move |column| all[row * n + column]))
            .collect()
    }

    fn scales(&self) -> &[f64] {
        &self.scales
    }
}

pub fn jacobian(model: &Model, state: &[f64]) -> Vec<f64> {
    let mut entries = vec![0.0; state.len() * state.len()];
    model.jacobian(model.initial_time(), state, &mut entries);
    entries
}

/// Whether each state has one velocity for all time.
pub fn is_a_field(model: &Model) -> bool {
    model.is_autonomous() && !model.is_discrete() && !model.has_delays() && model.modes().is_empty()
}

/// Whether one linearisation holds at every scale. A jump such as `sign` does not show in the Jacobian.
pub fn is_linear(model: &Model) -> bool {
    let n = model.unknowns().len();
    let (field, origin) = (Field::whole(model, Vec::new()), vec![0.0; n]);
    let (constant, matrix) = (field.values(&origin), jacobian(model, &origin));
    [1.0, -1.0, 1e-6, -0.03, 7.0, -40.0, 1e6, -1e9].into_iter().enumerate().all(|(k, size)| {
        let at: Vec<f64> = (0..n).map(|j| size * irregular(j + k)).collect();
        let fits = |(row, rate): (usize, &f64)| {
            let terms = (0..n).map(|j| matrix[row * n + j] * at[j]).chain([constant[row]]);
            (rate - terms.clone().sum::<f64>()).abs() <= LINEAR * terms.map(f64::abs).sum::<f64>()
        };
        jacobian(model, &at) == matrix && field.values(&at).iter().enumerate().all(fits)
    })
}
