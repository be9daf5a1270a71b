//! Nonlinear least squares, by the method of Levenberg and Marquardt.

use crate::context::Shown;

const MOST_ROUNDS: usize = 100;
/// Central differences over this share of a value stay well clear of a solver's noise.
const NUDGE: f64 = 1e-5;
/// Added to a unit diagonal, so that values with the same effect still give a step.
const LEAST_DAMPING: f64 = 1e-12;
const MOST_DAMPING: f64 = 1e9;

/// The residuals at some values, always as many. One that is not finite rules those values out.
pub type Residuals<'a> = &'a mut dyn FnMut(&[f64]) -> Shown<Vec<f64>>;

/// The best values that a search found.
pub struct Least {
    pub values: Vec<f64>,
    pub sum: f64,
    /// Whether no nearby values do better. If not, the search gave up on the way.
    pub is_settled: bool,
    /// Whether the residuals hardly depend on each value, once the others are free to make up for it.
    pub is_loose: Vec<bool>,
}

pub fn sum_of_squares(residuals: &[f64]) -> f64 {
    dot(residuals, residuals)
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Goes downhill from `start` to a local minimum. `None` if the residuals have no value there.
pub fn minimise(start: &[f64], residuals: Residuals) -> Shown<Option<Least>> {
    let (mut values, mut present) = (start.to_vec(), residuals(start)?);
    if !sum_of_squares(&present).is_finite() {
        return Ok(None);
    }
    let (mut damping, mut is_settled, mut is_loose) = (1e-3, false, Vec::new());
    for _ in 0..MOST_ROUNDS {
        let sum = sum_of_squares(&present);
        let sizes: Vec<f64> = values.iter().zip(start).map(|(value, start)| size(*value, *start)).collect();
        let tangent = Tangent::at(&values, &sizes, &present, residuals)?;
        is_loose = tangent.loose_values(&sizes, &present);
        let (full_step, gain) = tangent.step(LEAST_DAMPING);
        let is_within = |share: f64| {
            gain <= share * share * sum
                || full_step.iter().zip(&sizes).all(|(step, size)| step.abs() <= 1e-3 * share * size)
        };
        is_settled = is_within(1e-3);
        if is_within(1e-6) {
            break;
        }
        while damping <= MOST_DAMPING {
            let trial: Vec<f64> =
                values.iter().zip(tangent.step(damping).0).map(|(value, step)| value + step).collect();
            let tried = residuals(&trial)?;
            if sum_of_squares(&tried) < sum {
                (values, present, damping) = (trial, tried, (damping / 10.0).max(LEAST_DAMPING));
                break;
            }
            damping *= 10.0;
        }
        if damping > MOST_DAMPING {
            break;
        }
    }
    Ok(Some(Least { values, sum: sum_of_squares(&present), is_settled, is_loose }))
}

/// What a change in a value is measured against, also as it passes through zero.
fn size(value: f64, start: f64) -> f64 {
    value.abs().max(if start == 0.0 { 1e-2 } else { 1e-2 * start.abs() })
}

/// The linearised problem, with each column of the Jacobian scaled to unit length so that units do not matter.
struct Tangent {
    lengths: Vec<f64>,
    normal: Vec<Vec<f64>>,
    downhill: Vec<f64>,
}

impl Tangent {
    fn at(values: &[f64], sizes: &[f64], present: &[f64], residuals: Residuals) -> Shown<Self> {
        let (mut lengths, mut columns) = (Vec::new(), Vec::new());
        for (index, size) in sizes.iter().enumerate() {
            let mut nudged = values.to_vec();
            nudged[index] = values[index] + NUDGE * size;
            let above = residuals(&nudged)?;
            nudged[index] = values[index] - NUDGE * size;
            let mut column: Vec<f64> = above.iter().zip(residuals(&nudged)?).map(|(a, b)| a - b).collect();
            let length = libm::sqrt(sum_of_squares(&column)).max(f64::MIN_POSITIVE);
            column.iter_mut().for_each(|entry| *entry /= length);
            lengths.push(length / (2.0 * NUDGE * size));
            columns.push(column);
        }
        let normal = columns.iter().map(|a| columns.iter().map(|b| dot(a, b)).collect()).collect();
        Ok(Self { lengths, normal, downhill: columns.iter().map(|column| -dot(column, present)).collect() })
    }

    /// The step, and about how much it should take off the sum.
    fn step(&self, damping: f64) -> (Vec<f64>, f64) {
        let scaled = self.solve(damping, self.downhill.clone());
        let step = scaled.iter().zip(&self.lengths).map(|(step, length)| step / length).collect();
        (step, dot(&scaled, &self.downhill))
    }

    /// A value is loose if its standard error is more than half its size, or if others can stand in for it.
    fn loose_values(&self, sizes: &[f64], present: &[f64]) -> Vec<bool> {
        let variance = sum_of_squares(present) / present.len().saturating_sub(sizes.len()).max(1) as f64;
        let is_loose = |index: usize| {
            let unit = (0..sizes.len()).map(|other| f64::from(other == index)).collect();
            let inflation = self.solve(LEAST_DAMPING, unit)[index];
            inflation > 1e8 || libm::sqrt(variance * inflation) > 0.5 * sizes[index] * self.lengths[index]
        };
        (0..sizes.len()).map(is_loose).collect()
    }

    /// Gauss–Jordan elimination, which needs no pivoting because the matrix is positive definite.
    fn solve(&self, damping: f64, mut right: Vec<f64>) -> Vec<f64> {
        let mut rows = self.normal.clone();
        for index in 0..rows.len() {
            rows[index][index] += damping;
            let pivot = rows[index].clone();
            for other in (0..rows.len()).filter(|&other| other != index) {
                let factor = rows[other][index] / pivot[index];
                rows[other].iter_mut().zip(&pivot).for_each(|(entry, pivot)| *entry -= factor * pivot);
                right[other] -= factor * right[index];
            }
        }
        right.iter().enumerate().map(|(index, entry)| entry / rows[index][index]).collect()
    }
}
