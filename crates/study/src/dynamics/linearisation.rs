//! What the Jacobian says of an equilibrium, and when it says nothing.
//!
//! A number counts as zero if moving the point and the Jacobian within their errors changes it by its own size.
//! That needs no unit, so a slow mode beside a fast one is not taken for zero.

use numeric::Complex;
use numeric::linear::{self, irregular};
use numeric::newton::System;

/// A multiple root is in doubt by a share of itself and a share of its scale, up to a greater share of its scale.
const DOUBT_OF_VALUE: f64 = 1e-4;
const DOUBT_OF_SCALE: [f64; 2] = [1e-7, 1e-5];
/// A simple root is known this much more closely.
const SIMPLE_ROOT: f64 = 1e-5;
/// The relative error of a computed number, generously.
const ROUND_OFF: f64 = 1e-12;
/// A function jumps if, over this many times the distance, it changes by less than twice as much.
const FARTHER: f64 = 100.0;
/// A change below this share of a value is no jump.
const LEAST_JUMP: f64 = 1e-9;
/// A repeated eigenvalue is split by the square root of the round-off.
const REPEATED: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Saddle,
    Node,
    /// A node whose eigenvalues are all one.
    RepeatedNode,
    Spiral,
    Centre,
    /// The linearisation is a centre, but the terms left out may turn it into a spiral.
    ImaginaryPair,
    ZeroEigenvalue,
    /// The field has a jump or a corner, or is infinitely steep.
    NotSmooth,
}

#[derive(Clone, Debug)]
pub struct Linearisation {
    pub jacobian: Vec<f64>,
    /// By real part. A part that cannot be told from zero is zero. Empty where the field is not smooth.
    pub eigenvalues: Vec<Complex>,
    pub kind: Kind,
}

/// How far from `at` a multiple root might really be, along one axis.
pub fn doubt(field: &dyn System, at: &[f64], axis: usize) -> f64 {
    let (size, [least, most]) = (at[axis].abs(), DOUBT_OF_SCALE.map(|share| share * field.scales()[axis]));
    (DOUBT_OF_VALUE * size + least).min(most).max(ROUND_OFF * size)
}

impl Linearisation {
    pub fn at(field: &dyn System, at: &[f64], is_linear: bool) -> Self {
        let jacobian = field.jacobian(at);
        let is_smooth = !jumps(field, at, &|at| [field.values(at), field.jacobian(at)].concat());
        let mut eigenvalues =
            is_smooth.then(|| sure_eigenvalues(field, at, &jacobian)).flatten().unwrap_or_default();
        let mean = eigenvalues.iter().map(|value| value.re).sum::<f64>() / at.len() as f64;
        let any = |is_so: &dyn Fn(Complex) -> bool| eigenvalues.iter().any(|&value| is_so(value));
        let kind = match () {
            _ if eigenvalues.is_empty() => Kind::NotSmooth,
            _ if any(&|value| value == Complex::ZERO) => Kind::ZeroEigenvalue,
            _ if any(&|value| value.re < 0.0) && any(&|value| value.re > 0.0) => Kind::Saddle,
            _ if is_linear && !any(&|value| value.re != 0.0) => Kind::Centre,
            _ if any(&|value| value.re == 0.0) => Kind::ImaginaryPair,
            _ if !any(&|value| (value - mean).norm() > REPEATED * mean.abs()) => Kind::RepeatedNode,
            _ if any(&|value| value.im != 0.0) => Kind::Spiral,
            _ => Kind::Node,
        };
        if kind == Kind::RepeatedNode {
            eigenvalues.fill(mean.into());
        }
        Self { jacobian, eigenvalues, kind }
    }

    pub fn is_singular(&self) -> bool {
        matches!(self.kind, Kind::ZeroEigenvalue | Kind::NotSmooth)
    }

    /// How many eigenvalues have a negative real part, and how many a positive one.
    pub fn decaying_and_growing(&self) -> (usize, usize) {
        [-1.0, 1.0].map(|sign| self.eigenvalues.iter().filter(|value| sign * value.re > 0.0).count()).into()
    }

    /// Each simple real eigenvalue, with an eigenvector.
    pub fn eigenvectors(&self) -> impl Iterator<Item = (f64, Vec<f64>)> {
        let real = self.eigenvalues.iter().filter(|value| value.im == 0.0);
        real.filter_map(|value| Some((value.re, linear::eigenvectors(&self.jacobian, value.re, 1)?.pop()?)))
    }

    /// The Jacobian for showing: a diagonal entry that is round-off beside the eigenvalues is 0.
    pub fn tidy_jacobian(&self) -> Vec<f64> {
        let least = self.eigenvalues.iter().map(|value| value.norm()).fold(f64::INFINITY, f64::min);
        let is_dust = |k: usize, entry: f64| {
            k.is_multiple_of(self.eigenvalues.len() + 1) && entry.abs() <= ROUND_OFF * least
        };
        self.jacobian
            .iter()
            .enumerate()
            .map(|(k, &entry)| if is_dust(k, entry) { 0.0 } else { entry })
            .collect()
    }

    /// `None` unless it is smooth and has two unknowns.
    pub fn trace_and_determinant(&self) -> Option<[f64; 2]> {
        let [a, b, c, d] = self.jacobian[..].try_into().ok().filter(|_| self.kind != Kind::NotSmooth)?;
        let trace = if self.decaying_and_growing() == (0, 0) { 0.0 } else { a + d };
        Some([trace, if self.is_singular() { 0.0 } else { a * d - b * c }])
    }
}

/// Two points on either side of `at`, in no special direction, about `reach` times its doubt away.
fn beside(field: &dyn System, at: &[f64], reach: f64) -> [Vec<f64>; 2] {
    let offset = |axis: usize| reach * doubt(field, at, axis) * irregular(axis) / 2.0;
    [-1.0, 1.0].map(|side| (0..at.len()).map(|axis| at[axis] + side * offset(axis)).collect())
}

fn jumps(field: &dyn System, at: &[f64], function: &dyn Fn(&[f64]) -> Vec<f64>) -> bool {
    let [near, far] = [1.0, FARTHER].map(|reach| beside(field, at, reach).map(|point| function(&point)));
    function(at).iter().enumerate().any(|(k, here)| {
        let change =
            |sides: &[Vec<f64>; 2]| sides.iter().map(|side| (side[k] - here).abs()).fold(0.0, f64::max);
        !here.is_finite() || change(&near) > change(&far) / 2.0 + LEAST_JUMP * here.abs()
    })
}

fn sure_eigenvalues(field: &dyn System, at: &[f64], jacobian: &[f64]) -> Option<Vec<Complex>> {
    let (n, values) = (at.len(), linear::eigenvalues(jacobian, at.len())?);
    let rounded = [-ROUND_OFF, ROUND_OFF].map(|error| {
        jacobian.iter().enumerate().map(|(k, entry)| entry * (1.0 + error * irregular(k))).collect()
    });
    let spectra_within = |reach: f64| -> Vec<Vec<Complex>> {
        let moved = beside(field, at, reach).map(|point| field.jacobian(&point));
        moved.iter().chain(&rounded).filter_map(|matrix| linear::eigenvalues(matrix, n)).collect()
    };
    let determinant = |values: &[Complex]| values.iter().product::<Complex>().re;
    let (own, mut others) = (determinant(&values), spectra_within(1.0));
    if others.iter().all(|other| (determinant(other) - own).abs() < own.abs()) {
        others = spectra_within(SIMPLE_ROOT);
    }
    // Two eigenvalues come from a formula. More come from the QR algorithm, in which the largest blurs the rest.
    let blur =
        if n > 2 { ROUND_OFF * values.iter().map(|value| value.norm()).fold(0.0, f64::max) } else { 0.0 };
    let cleaned = |value: &Complex| {
        let with_conjugate = (0..n).filter(|&k| values[k].re == value.re);
        let changes =
            with_conjugate.flat_map(|k| others.iter().map(move |other| (other[k].re - value.re).abs()));
        let error = changes.fold(blur, f64::max);
        let [re, im] = [value.re, value.im].map(|part| if part.abs() <= error { 0.0 } else { part });
        Complex::new(re, im)
    };
    Some(values.iter().map(cleaned).collect())
}
