//! The eigenvalues of ∂f/∂y that decide stability, at a cost linear in the number of unknowns.

use crate::Complex;
use crate::rhs::{Branches, Rhs};
use numeric::linear::{self, dot, irregular, largest};

/// Up to this many unknowns, all the eigenvalues are found from the Jacobian.
const DENSE: usize = 16;
/// Beyond it, Arnoldi's method estimates the outermost from spaces of these two dimensions.
const KRYLOV: usize = 12;
const SMALLER_KRYLOV: usize = 9;

pub struct Spectrum {
    matrix: Vec<f64>,
    work: Vec<Complex>,
    values: [Complex; DENSE],
    basis: Vec<f64>,
    moved: Vec<f64>,
    slope: Vec<f64>,
}

impl Spectrum {
    pub fn new(n: usize) -> Self {
        let (size, long) = if n <= DENSE { (n, 0) } else { (KRYLOV, n) };
        Spectrum {
            matrix: vec![0.0; size * size],
            work: vec![Complex::ZERO; size * size],
            values: [Complex::ZERO; DENSE],
            basis: vec![0.0; (KRYLOV + 1) * long],
            moved: vec![0.0; long],
            slope: vec![0.0; long],
        }
    }

    /// The eigenvalues at a point; none if they cannot be found.
    pub fn at(&mut self, rhs: &mut Rhs, t: f64, y: &[f64]) -> &[Complex] {
        let n = y.len();
        let count = if n <= DENSE {
            rhs.jacobian(t, y, None, &mut self.matrix);
            if linear::eigenvalues_into(&self.matrix, &mut self.work, &mut self.values[..n]) { n } else { 0 }
        } else {
            let size = self.project(rhs, t, y);
            self.ritz_values(size)
        };
        &self.values[..count]
    }

    /// Arnoldi's process, multiplying by ∂f/∂y through differences. Returns the dimension reached.
    fn project(&mut self, rhs: &mut Rhs, t: f64, y: &[f64]) -> usize {
        let n = y.len();
        rhs.probe(t, y, Branches::Frozen, &mut self.slope);
        // A mode that is being amplified soon dominates the slope.
        let speed = largest(&self.slope).max(f64::MIN_POSITIVE);
        (0..n).for_each(|i| self.basis[i] = self.slope[i] / speed + 0.01 * irregular(i));
        let reach = 1e-7 * largest(y).max(1e-3);
        self.matrix.fill(0.0);
        for k in 0..KRYLOV {
            let (known, rest) = self.basis.split_at_mut((k + 1) * n);
            let (newest, image) = (&mut known[k * n..], &mut rest[..n]);
            let length = dot(newest, newest).sqrt();
            if k > 0 {
                if !length.is_finite() || length <= 1e-6 * largest(&self.matrix) {
                    return k;
                }
                self.matrix[k * KRYLOV + k - 1] = length;
            }
            for ((entry, moved), y) in newest.iter_mut().zip(&mut self.moved).zip(y) {
                *entry /= length;
                *moved = y + reach * *entry;
            }
            rhs.probe(t, &self.moved, Branches::Frozen, image);
            image.iter_mut().zip(&self.slope).for_each(|(image, slope)| *image = (*image - slope) / reach);
            for (j, vector) in known.chunks_exact(n).enumerate() {
                let along = dot(vector, image);
                self.matrix[j * KRYLOV + k] = along;
                image.iter_mut().zip(vector).for_each(|(image, entry)| *image -= along * entry);
            }
        }
        KRYLOV
    }

    fn leading_eigenvalues(&mut self, size: usize) -> Option<[Complex; KRYLOV]> {
        let mut values = [Complex::ZERO; KRYLOV];
        (0..size * size)
            .for_each(|k| self.work[k] = Complex::from(self.matrix[k / size * KRYLOV + k % size]));
        linear::hessenberg_eigenvalues(&mut self.work[..size * size], &mut values[..size]).then_some(values)
    }

    /// Keeps the estimates on which the two spaces agree, and of their real parts only what is certain.
    fn ritz_values(&mut self, size: usize) -> usize {
        let smaller = if size < KRYLOV { size } else { SMALLER_KRYLOV };
        let (Some(fine), Some(coarse)) = (self.leading_eigenvalues(size), self.leading_eigenvalues(smaller))
        else {
            return 0;
        };
        let mut count = 0;
        for value in fine {
            let doubt = coarse.iter().map(|other| (value - other).norm()).fold(f64::INFINITY, f64::min);
            if doubt < 0.05 * value.norm() {
                let certain =
                    |part: f64| if part.abs() > 10.0 * doubt + 1e-4 * value.norm() { part } else { 0.0 };
                self.values[count] = Complex::new(certain(value.re), certain(value.im));
                count += 1;
            }
        }
        count
    }
}
