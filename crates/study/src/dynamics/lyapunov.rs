//! The first Lyapunov coefficient: whether the terms that linearisation leaves out damp an oscillation or feed it.
//!
//! The formula is the projection method's, in Kuznetsov, Elements of Applied Bifurcation Theory, section 5.4.

use super::field::jacobian;
use lang::Model;
use numeric::Complex;
use numeric::linear::{Band, Lu, eigenvalues, irregular};

/// The relative error of the equilibrium and of each term, generously.
const ROUND_OFF: f64 = 1e-10;
/// A pair that is off the axis by a share of its frequency puts each term in doubt by this many such shares.
const OFF_AXIS: f64 = 10.0;
/// Inverse iteration is shifted this share off the eigenvalue, so that its matrix is not singular.
const SHIFT: f64 = 1e-9;

#[derive(Clone, Debug)]
pub struct Lyapunov {
    /// Negative if small oscillations die away. Its size is for an eigenvector of length 1.
    pub coefficient: f64,
    /// How far rounding may have moved it.
    pub rounding: f64,
    /// In radians per unit of time.
    pub frequency: f64,
    /// Of the eigenvalue i × frequency.
    pub eigenvector: Vec<Complex>,
}

impl Lyapunov {
    /// At an equilibrium, for the complex pair that is nearest the imaginary axis in angle. `None` if there is no
    /// pair, if another eigenvalue is 0 or twice that one, or if the field is not smooth.
    pub fn at(model: &Model, state: &[f64]) -> Option<Self> {
        let mut found = Self::unperturbed(model, state)?;
        let moved: Vec<f64> = (0..state.len()).map(|j| state[j] * (1.0 + ROUND_OFF * irregular(j))).collect();
        found.rounding += (Self::unperturbed(model, &moved)?.coefficient - found.coefficient).abs();
        Some(found)
    }

    /// Whether small oscillations die away, so that a Hopf point is supercritical. `None` if the coefficient cannot
    /// be told from 0.
    pub fn is_damping(&self) -> Option<bool> {
        (self.coefficient.abs() > self.rounding).then_some(self.coefficient < 0.0)
    }

    fn unperturbed(model: &Model, state: &[f64]) -> Option<Self> {
        let (n, t, matrix) = (state.len(), model.initial_time(), jacobian(model, state));
        let off_axis = |value: &Complex| (value.re / value.im).abs();
        let pairs = eigenvalues(&matrix, n)?.into_iter().filter(|value| value.im > 0.0);
        let value = pairs.min_by(|a, b| off_axis(a).total_cmp(&off_axis(b)))?;
        let transposed: Vec<f64> = (0..n * n).map(|k| matrix[k % n * n + k / n]).collect();
        let (q, p) = (eigenvector(&matrix, value), eigenvector(&transposed, value));
        let conjugate: Vec<Complex> = q.iter().map(Complex::conj).collect();

        let second = |u: &[Complex], v: &[Complex]| {
            multilinear([u, v], |parts, out| model.second_derivative(t, state, parts, out))
        };
        let mean = resolvent(&matrix, Complex::ZERO, second(&q, &conjugate));
        let harmonic = resolvent(&matrix, Complex::new(0.0, 2.0 * value.im), second(&q, &q));
        let cubic =
            multilinear([&q, &q, &conjugate], |parts, out| model.third_derivative(t, state, parts, out));
        let terms = [(1.0, cubic), (2.0, second(&q, &mean)), (1.0, second(&conjugate, &harmonic))];

        let divisor = 2.0 * value.im * p.iter().zip(&q).map(|(p, q)| p * q).sum::<Complex>();
        let (mut coefficient, mut size) = (0.0, 0.0);
        for (weight, term) in terms {
            for part in p.iter().zip(term).map(|(p, entry)| weight * p * entry / divisor) {
                coefficient += part.re;
                size += libm::hypot(part.re, part.im);
            }
        }
        let rounding = size * (ROUND_OFF + OFF_AXIS * off_axis(&value));
        rounding.is_finite().then_some(Self { coefficient, rounding, frequency: value.im, eigenvector: q })
    }
}

/// (shift − matrix)⁻¹ times a vector.
fn resolvent(matrix: &[f64], shift: Complex, mut vector: Vec<Complex>) -> Vec<Complex> {
    let (mut lu, band) = (Lu::new(vector.len()), Band::full(vector.len()));
    lu.is_unit_free = true;
    lu.factor(shift, matrix, &band);
    lu.solve(&mut vector, &band);
    vector
}

/// By inverse iteration, and of length 1.
pub(super) fn eigenvector(matrix: &[f64], value: Complex) -> Vec<Complex> {
    let first = (0..matrix.len().isqrt()).map(|j| irregular(j).into()).collect();
    (0..4).fold(first, |vector, _| {
        let next = resolvent(matrix, value * (1.0 + SHIFT), vector);
        let length = next.iter().fold(0.0, |sum, entry| libm::hypot(sum, libm::hypot(entry.re, entry.im)));
        next.iter().map(|entry| entry / length).collect()
    })
}

/// A real multilinear form, extended to complex vectors.
fn multilinear<const K: usize>(
    vectors: [&[Complex]; K],
    form: impl Fn([&[f64]; K], &mut [f64]),
) -> Vec<Complex> {
    let n = vectors[0].len();
    let parts: [[Vec<f64>; 2]; K] =
        vectors.map(|vector| [vector.iter().map(|z| z.re).collect(), vector.iter().map(|z| z.im).collect()]);
    let (mut sum, mut out) = (vec![Complex::ZERO; n], vec![0.0; n]);
    for choice in 0..1_usize << K {
        form(std::array::from_fn(|k| &parts[k][choice >> k & 1][..]), &mut out);
        let factor = Complex::I.powu(choice.count_ones());
        sum.iter_mut().zip(&out).for_each(|(sum, &entry)| *sum += factor * entry);
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(text: &str, state: &[f64]) -> Lyapunov {
        Lyapunov::at(&lang::compile_open(text, &[]).unwrap(), state).unwrap()
    }

    #[test]
    fn the_normal_form_has_twice_its_cubic_coefficient_over_its_frequency() {
        let found = at("s = x^2 + y^2; x' = -3s x - 2y; y' = -3s y + 2x", &[0.0; 2]);
        assert!(
            (found.coefficient + 3.0).abs() < 1e-12 && (found.frequency - 2.0).abs() < 1e-14,
            "{found:?}"
        );
    }

    #[test]
    fn quadratic_terms_decide_in_any_units_and_dimension() {
        let brusselator = "u = 1e9 x; x' = 1e-9 (1 + u^2 y - 3u); y' = 2u - u^2 y";
        assert_eq!(at(brusselator, &[1e-9, 2.0]).is_damping(), Some(true));
        let (z, lorenz) = (451.0 / 19.0, "x' = 10(y - x); y' = x(470/19 - z) - y; z' = x y - 8z/3");
        let x = f64::sqrt(8.0 * z / 3.0);
        assert_eq!(at(lorenz, &[x, x, z]).is_damping(), Some(false));
    }

    #[test]
    fn a_true_centre_has_none_that_can_be_told_from_zero() {
        assert_eq!(at("x' = 1.1x - 0.4x y; y' = 0.1x y - 0.3y", &[3.0, 2.75]).is_damping(), None);
        assert_eq!(at("x'' = sin(x)", &[std::f64::consts::PI, 0.0]).is_damping(), None);
        assert_eq!(at("x'' = -x", &[0.0; 2]).is_damping(), None);
    }
}
