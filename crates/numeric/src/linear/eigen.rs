//! Eigenvalues and eigenvectors of real matrices.

use super::{Band, Scalar, irregular, largest};
use crate::{Complex, Sort};

/// Balancing need only be rough, and most of it happens in the first pass.
const BALANCING_PASSES: usize = 4;
/// An eigenvalue usually splits off in two or three sweeps.
const MAX_SWEEPS: u32 = 100;
/// A symmetric spectrum can hold the usual shift in a cycle, so now and then it is pushed in an odd direction.
const SWEEPS_BETWEEN_KICKS: u32 = 10;
const KICK: Complex = Complex::new(0.7, 0.4);
/// Subtraction loses digits of an eigenvalue below this share of the other. The determinant keeps them.
const MUCH_SMALLER: f64 = 0.01;
/// What elimination leaves below this share of a matrix counts as zero. A repeated eigenvalue may have only half its digits.
const LEFT_OVER: f64 = 1e-7;

/// The eigenvalues of an `n` by `n` matrix, in order of real and then imaginary part.
///
/// `None` if the matrix has the wrong size or an entry that is not finite, or if the iteration does not converge.
pub fn eigenvalues(matrix: &[f64], n: usize) -> Option<Vec<Complex>> {
    if n.checked_mul(n) != Some(matrix.len()) {
        return None;
    }
    let (mut work, mut values) = (vec![Complex::ZERO; n * n], vec![Complex::ZERO; n]);
    if !eigenvalues_into(matrix, &mut work, &mut values) {
        return None;
    }
    // Adding zero turns −0 into 0.
    values.iter_mut().for_each(|value| *value += Complex::ZERO);
    values.order_by(|a, b| a.re.total_cmp(&b.re).then(a.im.total_cmp(&b.im)));
    Some(values)
}

/// A basis of the eigenvectors of a real eigenvalue: the null space of A − λI, by elimination with full pivoting.
///
/// `None` unless there are just `multiplicity` of them.
pub fn eigenvectors(matrix: &[f64], eigenvalue: f64, multiplicity: usize) -> Option<Vec<Vec<f64>>> {
    let (n, mut pivots) = (matrix.len().isqrt(), Vec::new());
    let (rank, mut a) = (n.checked_sub(multiplicity)?, matrix.to_vec());
    (0..n).for_each(|i| a[i * n + i] -= eigenvalue);
    for k in 0..rank {
        let pivot = (k * n..n * n).max_by(|&p, &q| a[p].abs().total_cmp(&a[q].abs()))?;
        let (row, column) = (pivot / n, pivot % n);
        let lead: Vec<f64> = (0..n).map(|j| a[row * n + j] / a[pivot]).collect();
        (0..n).for_each(|j| a.swap(k * n + j, row * n + j));
        for row in a.chunks_mut(n) {
            let multiple = row[column];
            row.iter_mut().zip(&lead).for_each(|(entry, lead)| *entry -= multiple * lead);
        }
        a[k * n..][..n].copy_from_slice(&lead);
        pivots.push(column);
    }
    let vector = |free: usize| {
        let entry =
            |j| pivots.iter().position(|&p| p == j).map_or(f64::from(j == free), |k| -a[k * n + free]);
        (0..n).map(entry).collect()
    };
    let is_sound = largest(&a).is_finite() && largest(&a[rank * n..]) <= LEFT_OVER * largest(matrix);
    is_sound.then(|| (0..n).filter(|column| !pivots.contains(column)).map(vector).collect())
}

/// The passes of the power method that only turn the vector towards the fastest mode, and those that count.
pub const POWER_PASSES: [u32; 2] = [2, 6];

/// Roughly the size of the largest eigenvalue, by the power method. `scratch` holds three vectors.
pub fn spectral_radius(matrix: &[f64], band: &Band, scratch: &mut [f64]) -> f64 {
    let (n, [warm_up, counted]) = (scratch.len() / 3, POWER_PASSES);
    let (vector, image) = scratch[..2 * n].split_at_mut(n);
    vector.iter_mut().enumerate().for_each(|(i, x)| *x = irregular(i));
    let mut log_growth = 0.0;
    for pass in 0..warm_up + counted {
        image.iter_mut().enumerate().for_each(|(row, x)| *x = band.product(matrix, row, vector));
        let growth = largest(image);
        if growth == 0.0 {
            return 0.0;
        }
        vector.iter_mut().zip(&*image).for_each(|(x, image)| *x = image / growth);
        log_growth += if pass < warm_up { 0.0 } else { libm::log(growth) };
    }
    libm::exp(log_growth / f64::from(counted))
}

/// Scales rows and columns by powers of two until they have like sizes, which keeps the eigenvalues and
/// lets them be found accurately when the unknowns have very different units.
fn balance(a: &mut [Complex], n: usize) {
    for i in (0..n).cycle().take(BALANCING_PASSES * n) {
        let others = (0..n).filter(|&j| j != i);
        let (row, column) =
            others.fold((0.0, 0.0), |sums, j| (sums.0 + a[i * n + j].size(), sums.1 + a[j * n + i].size()));
        if (row / column).is_normal() {
            let factor = libm::scalbn(1.0, libm::ilogb(row / column) / 2);
            for j in 0..n {
                a[i * n + j] /= factor;
                a[j * n + i] *= factor;
            }
        }
    }
}

/// Replaces A by G·A·G*, where G turns the pair `(x, y)` in rows `k` and `k + 1` into `(r, 0)`.
fn rotate(a: &mut [Complex], n: usize, block: std::ops::Range<usize>, k: usize, (x, y): (Complex, Complex)) {
    if y == Complex::ZERO {
        return;
    }
    let size = x.size() + y.size();
    let length = size * f64::sqrt((x / size).norm_sqr() + (y / size).norm_sqr());
    let (c, s) = (x / length, y / length);
    for j in block.clone() {
        let (upper, lower) = (a[k * n + j], a[(k + 1) * n + j]);
        a[k * n + j] = c.conj() * upper + s.conj() * lower;
        a[(k + 1) * n + j] = c * lower - s * upper;
    }
    for i in block {
        let (left, right) = (a[i * n + k], a[i * n + k + 1]);
        a[i * n + k] = left * c + right * s;
        a[i * n + k + 1] = right * c.conj() - left * s.conj();
    }
}

/// The eigenvalues of the 2 by 2 block that starts at row `k`, the larger first.
fn block_eigenvalues(a: &[Complex], n: usize, k: usize) -> [Complex; 2] {
    let [p, q, r, s] = [a[k * n + k], a[k * n + k + 1], a[(k + 1) * n + k], a[(k + 1) * n + k + 1]];
    let (mean, half) = ((p + s) / 2.0, (p - s) / 2.0);
    let root = (half * half + q * r).sqrt();
    let root = if (mean + root).size() < (mean - root).size() { -root } else { root };
    let (larger, smaller) = (mean + root, mean - root);
    [
        larger,
        if smaller.size() < MUCH_SMALLER * larger.size() {
            (p * s - q * r) * larger.reciprocal()
        } else {
            smaller
        },
    ]
}

/// The shifted QR algorithm (Golub and Van Loan, §7.5) on an upper Hessenberg matrix, which it destroys.
/// False if it does not converge.
pub fn hessenberg_eigenvalues(a: &mut [Complex], out: &mut [Complex]) -> bool {
    let n = out.len();
    let (mut end, mut sweeps) = (n, 0);
    while end > 0 {
        let negligible = |k: usize| {
            let beside = a[k * n + k].size() + a[(k - 1) * n + k - 1].size() + a[(k - 1) * n + k].size();
            a[k * n + k - 1].size() <= f64::EPSILON * beside + f64::MIN_POSITIVE
        };
        let start = (1..end).rev().find(|&k| negligible(k)).unwrap_or(0);
        match end - start {
            1 => out[start] = a[start * n + start],
            2 => out[start..end].copy_from_slice(&block_eigenvalues(a, n, start)),
            _ if sweeps == MAX_SWEEPS => return false,
            _ => {
                sweeps += 1;
                let corner = a[(end - 1) * (n + 1)];
                let [first, second] = block_eigenvalues(a, n, end - 2);
                let mut shift =
                    if (first - corner).size() < (second - corner).size() { first } else { second };
                if sweeps % SWEEPS_BETWEEN_KICKS == 0 {
                    shift += KICK * a[(end - 1) * (n + 1) - 1].size();
                    // The round-off that sweeps leave under the subdiagonal can keep it from becoming negligible.
                    (2..n).for_each(|row| a[row * n..][..row - 1].fill(Complex::ZERO));
                }
                rotate(a, n, start..end, start, (a[start * n + start] - shift, a[(start + 1) * n + start]));
                for k in start + 1..end - 1 {
                    rotate(a, n, start..end, k, (a[k * n + k - 1], a[(k + 1) * n + k - 1]));
                }
                continue;
            }
        }
        (end, sweeps) = (start, 0);
    }
    out.iter().all(|value| value.is_finite())
}

/// As [`eigenvalues`], in no order and with no allocation, given a `work` matrix. False if they cannot be found.
pub fn eigenvalues_into(matrix: &[f64], work: &mut [Complex], out: &mut [Complex]) -> bool {
    let (n, size) = (out.len(), largest(matrix));
    if !size.is_finite() {
        return false;
    }
    let scale = if size.is_normal() { libm::scalbn(1.0, libm::ilogb(size)) } else { 1.0 };
    work.iter_mut().zip(matrix).for_each(|(entry, x)| *entry = Complex::from(x / scale));
    balance(work, n);
    for column in 0..n {
        for k in (column + 1..n - 1).rev() {
            rotate(work, n, 0..n, k, (work[k * n + column], work[(k + 1) * n + column]));
        }
    }
    let converged = hessenberg_eigenvalues(work, out);
    // Complex arithmetic leaves rounding where a real matrix has exact conjugates.
    for i in 0..n {
        let distance = |j: &usize| (out[*j] - out[i].conj()).size();
        let twin = (0..n).fold(i, |best, j| if distance(&j) < distance(&best) { j } else { best });
        let mean = (out[i] + out[twin].conj()) / 2.0;
        (out[twin], out[i]) = (mean.conj(), mean);
    }
    out.iter_mut().for_each(|value| *value *= scale);
    converged
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::f64::consts::PI;

    #[test]
    fn round_off_under_the_subdiagonal_does_not_stall_the_sweeps() {
        let mut companion = vec![0.0; 49];
        companion[..7].copy_from_slice(&[-3.0, 1.0, -2.0, -1.0, -23.0, -15.0, -4.0]);
        (1..7).for_each(|row| companion[8 * row - 1] = 1.0);
        let product: Complex = eigenvalues(&companion, 7).unwrap().iter().product();
        assert!((product + 4.0).size() < 1e-12);
    }

    #[test]
    fn a_chain_of_springs_has_sines_for_its_modes() {
        let n = 6;
        let entry = |k: usize| [2.0, -1.0, 0.0][(k / n).abs_diff(k % n).min(2)];
        let matrix: Vec<f64> = (0..n * n).map(entry).collect();
        for (value, mode) in eigenvalues(&matrix, n).unwrap().iter().zip(1..) {
            let angle = f64::from(mode) * PI / 7.0;
            assert!((value - (2.0 - 2.0 * angle.cos())).size() < 1e-13, "{value}");
            let vector = &eigenvectors(&matrix, value.re, 1).unwrap()[0];
            for (entry, mass) in vector.iter().zip(1..) {
                assert!((entry / vector[0] - (f64::from(mass) * angle).sin() / angle.sin()).abs() < 1e-12);
            }
        }
        assert!((3.0..4.0).contains(&spectral_radius(&matrix, &Band::full(6), &mut [0.0; 18])));
    }

    #[test]
    fn eigenvectors_are_given_only_if_there_are_as_many_as_asked() {
        let (star, shear) = ([2.0, 0.0, 0.0, 2.0], [2.0, 1.0, 0.0, 2.0]);
        assert_eq!(eigenvectors(&star, 2.0, 2).unwrap(), [[1.0, 0.0], [0.0, 1.0]]);
        assert_eq!(eigenvectors(&shear, 2.0, 1).unwrap(), [[1.0, 0.0]]);
        for (matrix, value, count) in [(star, 2.0, 1), (shear, 2.0, 2), (shear, 3.0, 1), (star, 2.0, 3)] {
            assert_eq!(eigenvectors(&matrix, value, count), None);
        }
    }
}
