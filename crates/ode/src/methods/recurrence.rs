//! The linear recurrence that a method becomes on y′ = λy, as a function of z = hλ.

use numeric::linear::hessenberg_eigenvalues;

use super::scheme::{MAX_STAGES, MAX_STEPS, Scheme};
use super::tally::Tally;
use crate::Complex;

/// Q(z)·y\[n+1\] = Σ Pⱼ(z)·y\[n−j\]. For a one-step method, R(z) = P₀(z)/Q(z). Each polynomial is given by its
/// coefficients, lowest power first, with no 0 at the end.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Recurrence {
    /// Q, which is det(I − zA).
    pub denominator: Vec<f64>,
    /// Pⱼ for each mesh point, newest first.
    pub numerators: Vec<Vec<f64>>,
}

fn horner(polynomial: &[f64], z: Complex) -> Complex {
    polynomial.iter().rev().fold(Complex::ZERO, |sum, coefficient| sum * z + coefficient)
}

fn trimmed(terms: &[Tally]) -> Vec<f64> {
    let length = terms.iter().rposition(|term| term.cleaned() != 0.0).map_or(0, |last| last + 1);
    terms[..length].iter().map(|term| term.cleaned()).collect()
}

/// The roots of ζᵏ = Σ weight(j)·ζᵏ⁻¹⁻ʲ, from its companion matrix. They are infinite if they cannot be found.
fn companion_roots(weight: &dyn Fn(usize) -> Complex, matrix: &mut [Complex], roots: &mut [Complex]) {
    let k = roots.len();
    (0..k).for_each(|j| matrix[j] = weight(j));
    (1..k).for_each(|row| matrix[row * k + row - 1] = Complex::ONE);
    if !hessenberg_eigenvalues(&mut matrix[..k * k], roots) {
        roots.fill(f64::INFINITY.into());
    }
}

impl Recurrence {
    pub(super) fn of(scheme: &Scheme) -> Recurrence {
        let (stages, result) = (scheme.stages(), scheme.result());
        let count = stages.len();
        let times_a = |vector: &[Tally]| -> Vec<Tally> {
            stages.iter().map(|(_, row)| Tally::dot(&row.stages, vector)).collect()
        };

        // Newton's identities give the determinant from the traces of the powers of A.
        let mut columns: Vec<Vec<Tally>> =
            (0..count).map(|j| (0..count).map(|i| f64::from(i == j).into()).collect()).collect();
        let (mut traces, mut denominator) = (Vec::<Tally>::new(), vec![Tally::from(1.0)]);
        for power in 1..=if scheme.is_implicit() { count } else { 0 } {
            columns = columns.iter().map(|column| times_a(column)).collect();
            traces.push((0..count).map(|i| columns[i][i]).sum());
            denominator.push(convolve(&traces, &denominator, power - 1) * (-1.0 / power as f64));
        }

        // The weight of y[n−j] is a power series in z, which Q turns into a polynomial.
        let numerator = |j: usize| {
            let mut series: Vec<Tally> = vec![result.values[j].into(), result.slopes[j].into()];
            let mut states: Vec<Tally> = stages.iter().map(|(_, row)| row.values[j].into()).collect();
            series[1] = series[1] + Tally::dot(&result.stages, &states);
            for power in 2..count + 2 {
                states = times_a(&states);
                if power == 2 {
                    states
                        .iter_mut()
                        .zip(stages)
                        .for_each(|(state, (_, row))| *state = *state + row.slopes[j].into());
                }
                series.push(Tally::dot(&result.stages, &states));
            }
            trimmed(&(0..count + 2).map(|power| convolve(&denominator, &series, power)).collect::<Vec<_>>())
        };
        Recurrence {
            numerators: (0..scheme.steps()).map(numerator).collect(),
            denominator: trimmed(&denominator),
        }
    }

    fn roots_into<'a>(&self, z: Complex, roots: &'a mut [Complex; MAX_STEPS]) -> &'a [Complex] {
        let (below, roots) = (horner(&self.denominator, z), &mut roots[..self.numerators.len()]);
        let weight = |j: usize| horner(&self.numerators[j], z) / below;
        companion_roots(&weight, &mut [Complex::ZERO; MAX_STEPS * MAX_STEPS], roots);
        roots
    }

    /// The roots of its characteristic polynomial, in no order. They are not finite if they cannot be found.
    pub fn roots(&self, z: Complex) -> Vec<Complex> {
        self.roots_into(z, &mut [Complex::ZERO; MAX_STEPS]).into()
    }

    /// The largest of their sizes.
    pub fn growth(&self, z: Complex) -> f64 {
        match &self.numerators[..] {
            [only] => horner(only, z).norm() / horner(&self.denominator, z).norm(),
            _ => self
                .roots_into(z, &mut [Complex::ZERO; MAX_STEPS])
                .iter()
                .map(|root| root.norm())
                .fold(0.0, f64::max),
        }
    }

    /// The zeros of Q.
    pub(super) fn poles(&self) -> Vec<Complex> {
        // Their reciprocals are the roots of Q read backward, which begins with 1.
        let mut reciprocals = vec![Complex::ZERO; self.denominator.len().saturating_sub(1)];
        let weight = |j: usize| (-self.denominator[j + 1]).into();
        companion_roots(&weight, &mut [Complex::ZERO; MAX_STAGES * MAX_STAGES], &mut reciprocals);
        reciprocals.iter().map(Complex::inv).collect()
    }
}

/// One coefficient of the product of two power series.
fn convolve(a: &[Tally], b: &[Tally], power: usize) -> Tally {
    (0..=power).filter_map(|i| Some(*a.get(i)? * *b.get(power - i)?)).sum()
}
