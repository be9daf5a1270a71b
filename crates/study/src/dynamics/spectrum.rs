//! The eigenvectors of a linearisation.

use super::linearisation::Linearisation;
use super::lyapunov;
use numeric::Complex;
use numeric::linear::{eigenvectors, largest};

/// Eigenvalues that agree to this share are one, repeated.
const REPEATED: f64 = 1e-6;
/// An entry below this share of the others is round-off.
const DUST: f64 = 1e-12;

pub struct Eigenspace {
    /// Of a complex pair, the one above the real axis.
    pub value: Complex,
    pub multiplicity: usize,
    /// Each has 1 for its first entry that is not 0. A repeated complex eigenvalue is given only one.
    pub vectors: Vec<Vec<Complex>>,
}

/// One for each distinct eigenvalue, by real part.
pub fn eigenspaces(case: &Linearisation) -> Vec<Eigenspace> {
    let mut spaces: Vec<Eigenspace> = Vec::new();
    for &value in case.eigenvalues.iter().filter(|value| value.im >= 0.0) {
        if spaces.iter().any(|space| are_one(space.value, value)) {
            continue;
        }
        let multiplicity = multiplicity(case, value);
        let vectors: Vec<Vec<Complex>> = if value.im == 0.0 {
            let basis =
                (1..=multiplicity).rev().find_map(|count| eigenvectors(&case.jacobian, value.re, count));
            basis
                .into_iter()
                .flatten()
                .map(|vector| vector.into_iter().map(Complex::from).collect())
                .collect()
        } else {
            vec![lyapunov::eigenvector(&case.jacobian, value)]
        };
        spaces.push(Eigenspace {
            value,
            multiplicity,
            vectors: vectors.iter().map(|one| tidied(one)).collect(),
        });
    }
    spaces
}

/// Whether an eigenvalue has fewer eigenvectors than its multiplicity.
pub(super) fn is_defective(case: &Linearisation, value: Complex) -> bool {
    let (count, matrix, n) = (multiplicity(case, value), &case.jacobian, case.eigenvalues.len());
    if value.im == 0.0 {
        return count > 1 && eigenvectors(matrix, value.re, count).is_none();
    }
    // The pair's real and imaginary parts span the null space of A² − 2 Re(λ) A + |λ|².
    let square = |k: usize| (0..n).map(|j| matrix[k / n * n + j] * matrix[j * n + k % n]).sum::<f64>();
    let real: Vec<f64> = (0..n * n).map(|k| square(k) - 2.0 * value.re * matrix[k]).collect();
    count > 1 && eigenvectors(&real, -value.norm_sqr(), 2 * count).is_none()
}

fn are_one(a: Complex, b: Complex) -> bool {
    (a - b).norm() <= REPEATED * a.norm()
}

fn multiplicity(case: &Linearisation, value: Complex) -> usize {
    case.eigenvalues.iter().filter(|&&other| are_one(value, other)).count()
}

fn tidied(vector: &[Complex]) -> Vec<Complex> {
    let least = DUST * largest(&vector.iter().map(|entry| entry.norm()).collect::<Vec<_>>());
    let first = vector.iter().copied().find(|entry| entry.norm() > least).unwrap_or(Complex::ONE);
    let clean = |part: f64| if part.abs() * first.norm() > least { part } else { 0.0 };
    vector
        .iter()
        .map(|entry| entry / first)
        .map(|entry| Complex::new(clean(entry.re), clean(entry.im)))
        .collect()
}
