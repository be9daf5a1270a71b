//! The little linear algebra that steps need, working in buffers made once.

mod band;
mod lu;

use std::ops::{Mul, Sub, SubAssign};

use crate::Complex;
pub use band::Band;
pub use lu::Lu;

/// `f64::max` and `min` are calls in wasm. These give `a` if either is NaN.
#[inline]
pub fn larger(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
}

#[inline]
pub fn lesser(a: f64, b: f64) -> f64 {
    if b < a { b } else { a }
}

/// The largest magnitude, or infinity if any entry is not finite.
#[inline]
pub fn largest(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |most, x| {
        if x.abs() <= most {
            most
        } else if x.is_nan() {
            f64::INFINITY
        } else {
            x.abs()
        }
    })
}

#[inline]
pub fn all_finite(values: &[f64]) -> bool {
    values.iter().fold(true, |finite, x| finite & x.is_finite())
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Entry `i` of a fixed vector with no pattern that a model could share, between 1 and 2 in magnitude.
pub fn irregular(i: usize) -> f64 {
    let bits = (i as u32).wrapping_add(1).wrapping_mul(0x9E37_79B9);
    let size = 1.0 + f64::from(bits) / f64::from(u32::MAX);
    if bits.count_ones().is_multiple_of(2) { size } else { -size }
}

pub trait Scalar: Copy + PartialEq + From<f64> + Sub<Output = Self> + Mul<Output = Self> + SubAssign {
    fn size(self) -> f64;
    fn reciprocal(self) -> Self;
}

impl Scalar for f64 {
    #[inline]
    fn size(self) -> f64 {
        self.abs()
    }
    fn reciprocal(self) -> f64 {
        1.0 / self
    }
}

impl Scalar for Complex {
    #[inline]
    fn size(self) -> f64 {
        self.re.abs() + self.im.abs()
    }
    fn reciprocal(self) -> Complex {
        // Scaled, so that squaring does not overflow.
        let shrink = 1.0 / self.size();
        let unit = self * shrink;
        unit.conj() * (shrink / unit.norm_sqr())
    }
}

/// Roughly the size of the largest eigenvalue, by the power method. `scratch` holds three vectors.
pub fn spectral_radius(matrix: &[f64], scratch: &mut [f64]) -> f64 {
    const WARM_UP: u32 = 2;
    const COUNTED: u32 = 6;
    let n = scratch.len() / 3;
    let (vector, image) = scratch[..2 * n].split_at_mut(n);
    vector.iter_mut().enumerate().for_each(|(i, x)| *x = irregular(i));
    let mut log_growth = 0.0;
    for pass in 0..WARM_UP + COUNTED {
        image.iter_mut().zip(matrix.chunks_exact(n)).for_each(|(x, row)| *x = dot(row, vector));
        let growth = largest(image);
        if growth == 0.0 {
            return 0.0;
        }
        vector.iter_mut().zip(&*image).for_each(|(x, image)| *x = image / growth);
        log_growth += if pass < WARM_UP { 0.0 } else { libm::log(growth) };
    }
    libm::exp(log_growth / f64::from(COUNTED))
}

/// Scales rows and columns by powers of two until they have like sizes, which keeps the eigenvalues and
/// lets them be found accurately when the unknowns have very different units.
fn balance(a: &mut [Complex], n: usize) {
    for i in (0..n).cycle().take(4 * n) {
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
    // Subtraction loses the digits of a much smaller eigenvalue; the determinant keeps them.
    [
        larger,
        if smaller.size() < 0.01 * larger.size() { (p * s - q * r) * larger.reciprocal() } else { smaller },
    ]
}

/// The shifted QR algorithm on an upper Hessenberg matrix, which it destroys. False if it does not settle.
pub fn hessenberg_eigenvalues(a: &mut [Complex], out: &mut [Complex]) -> bool {
    const MAX_SWEEPS: u32 = 100;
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
                if sweeps % 10 == 0 {
                    // A symmetric spectrum can hold the usual shift in a cycle.
                    shift += Complex::new(0.7, 0.4) * a[(end - 1) * (n + 1) - 1].size();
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

/// The eigenvalues of a real matrix, given a `work` matrix of its size. False if they cannot be found.
pub fn eigenvalues(matrix: &[f64], work: &mut [Complex], out: &mut [Complex]) -> bool {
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
    let settled = hessenberg_eigenvalues(work, out);
    // Complex arithmetic leaves rounding where a real matrix has exact conjugates.
    for i in 0..n {
        let distance = |j: &usize| (out[*j] - out[i].conj()).size();
        let twin = (0..n).fold(i, |best, j| if distance(&j) < distance(&best) { j } else { best });
        let mean = (out[i] + out[twin].conj()) / 2.0;
        (out[twin], out[i]) = (mean.conj(), mean);
    }
    out.iter_mut().for_each(|value| *value *= scale);
    settled
}
