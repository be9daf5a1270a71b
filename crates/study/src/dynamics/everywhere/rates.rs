//! The equations of rest: f(x) = 0 for a flow, and f(x) − x = 0 for a map.

use crate::dynamics::field::jacobian;
use lang::Model;
use numeric::linear::irregular;
use numeric::newton::System;

pub fn rates(model: &Model, at: &[f64]) -> Vec<f64> {
    let mut rates = vec![0.0; at.len()];
    model.slope(model.initial_time(), at, &mut rates);
    if model.is_discrete() {
        rates.iter_mut().zip(at).for_each(|(next, now)| *next -= now);
    }
    rates
}

/// For each unknown, whether it stays 0 once it is, as a population does.
pub fn invariant_planes(model: &Model) -> Vec<bool> {
    let n = model.unknowns().len();
    let stays = |j: usize, size: f64| {
        let at: Vec<f64> = (0..n).map(|k| if k == j { 0.0 } else { size * irregular(k) }).collect();
        rates(model, &at)[j] == 0.0
    };
    (0..n).map(|j| stays(j, 0.3) && stays(j, 2.0)).collect()
}

pub struct Rates<'a> {
    model: &'a Model,
    scales: Vec<f64>,
    /// Unknowns whose equation is just x = 0.
    absent: Vec<usize>,
    /// Unknowns whose rate is divided by themselves.
    per_head: Vec<usize>,
}

impl<'a> Rates<'a> {
    pub fn new(model: &'a Model, scales: Vec<f64>) -> Self {
        Self { model, scales, absent: Vec::new(), per_head: Vec::new() }
    }

    /// Keeps the iteration on the invariant planes that hold the seed, and off the others, whose roots would draw it.
    pub fn deflate(&mut self, invariant: &[bool], seed: &[f64]) {
        (self.absent, self.per_head) =
            (0..seed.len()).filter(|&j| invariant[j]).partition(|&j| seed[j] == 0.0);
    }
}

impl System for Rates<'_> {
    fn values(&self, at: &[f64]) -> Vec<f64> {
        let mut values = rates(self.model, at);
        self.absent.iter().for_each(|&j| values[j] = at[j]);
        self.per_head.iter().for_each(|&j| values[j] /= at[j]);
        values
    }

    fn jacobian(&self, at: &[f64]) -> Vec<f64> {
        let (n, mut matrix) = (at.len(), jacobian(self.model, at));
        if self.model.is_discrete() {
            (0..n).for_each(|j| matrix[j * n + j] -= 1.0);
        }
        for &j in &self.absent {
            (0..n).for_each(|k| matrix[j * n + k] = f64::from(j == k));
        }
        let values = if self.per_head.is_empty() { Vec::new() } else { self.values(at) };
        for &j in &self.per_head {
            matrix[j * n + j] -= values[j];
            matrix[j * n..][..n].iter_mut().for_each(|entry| *entry /= at[j]);
        }
        matrix
    }

    fn scales(&self) -> &[f64] {
        &self.scales
    }
}
