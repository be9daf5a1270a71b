//! An interpolant for any explicit Runge–Kutta method, by bootstrapping (Enright, Jackson, Nørsett and Thomsen,
//! Interpolants for Runge–Kutta formulas, 1986): slopes sampled on a curve of one order give a curve of the next.

use numeric::linear::solve;

use crate::path::MAX_BENDS;

/// What [`Interpolant::Hermite`](super::tableau::Interpolant::Hermite) holds.
#[derive(Default)]
pub struct Extension {
    pub a: Vec<Vec<f64>>,
    pub c: Vec<f64>,
    pub bends: Vec<Vec<f64>>,
}

/// The polynomial that goes with a bend, and its derivative.
fn basis(bend: usize, theta: f64) -> [f64; 2] {
    let (p, q) = (bend.div_ceil(2) as f64 + 1.0, (bend / 2) as f64 + 1.0);
    let value = libm::pow(theta, p) * libm::pow(1.0 - theta, q);
    [value, value * (p / theta - q / (1.0 - theta))]
}

/// `sum += factor·weights`, which may be the longer.
fn add(sum: &mut Vec<f64>, factor: f64, weights: &[f64]) {
    sum.resize(sum.len().max(weights.len()), 0.0);
    sum.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += factor * weight);
}

fn unit(slot: usize) -> Vec<f64> {
    (0..=slot).map(|index| f64::from(index == slot)).collect()
}

/// The curve has one order less than the method, which keeps the order of the whole solution.
/// `end` is the place of the slope at the result.
pub fn bootstrap(b: &[f64], end: usize, order: u32) -> Extension {
    // Hermite's cubic. Like every curve here, it is known by the weights of the slopes in each bend.
    let (mut first, mut second) = (unit(0), b.to_vec());
    add(&mut first, -1.0, b);
    add(&mut second, -1.0, &unit(end));
    add(&mut second, -1.0, &first);
    let cubic = [first, second];
    let curve = |line: f64, bends: &[Vec<f64>], theta: f64, derivative: usize| {
        let mut weights: Vec<f64> = b.iter().map(|weight| line * weight).collect();
        for (k, bend) in cubic.iter().chain(bends).enumerate() {
            add(&mut weights, basis(k, theta)[derivative], bend);
        }
        weights
    };

    let mut extension = Extension::default();
    for count in 1..=(order as usize).saturating_sub(4).min(MAX_BENDS - 2) {
        // Nodes that lay evenly about the middle could leave the new bends undetermined.
        let nodes: Vec<f64> = (1..=count).map(|i| i as f64 / (count + 3) as f64).collect();
        let mut misses = Vec::new();
        for &theta in &nodes {
            let slot = end + 1 + extension.c.len();
            let (mut state, mut miss) = (curve(theta, &extension.bends, theta, 0), unit(slot));
            state.resize(slot, 0.0);
            add(&mut miss, -1.0, &curve(1.0, &[], theta, 1));
            extension.a.push(state);
            extension.c.push(theta);
            misses.push(miss);
        }
        let rates: Vec<f64> =
            nodes.iter().flat_map(|&theta| (0..count).map(move |k| basis(2 + k, theta)[1])).collect();
        extension.bends = vec![Vec::new(); count];
        for (node, miss) in misses.iter().enumerate() {
            let picked: Vec<f64> = (0..count).map(|other| f64::from(other == node)).collect();
            for (bend, share) in extension.bends.iter_mut().zip(solve(&rates, &picked).unwrap_or_default()) {
                add(bend, share, miss);
            }
        }
    }
    extension
}
