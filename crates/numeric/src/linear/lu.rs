//! Gaussian elimination with partial pivoting, within a band.

use super::{Band, Scalar, all_finite};

/// The x for which A x = b. `None` if A is singular or not square with b, or if an entry is not finite.
pub fn solve(matrix_row_major: &[f64], right: &[f64]) -> Option<Vec<f64>> {
    let n = right.len();
    if matrix_row_major.len() != n * n || !all_finite(matrix_row_major) {
        return None;
    }
    // With no shift, the factors are those of −A.
    let mut x: Vec<f64> = right.iter().map(|b| -b).collect();
    if n > 0 {
        let (mut lu, band) = (Lu::new(n), Band::full(n));
        lu.factor(0.0, matrix_row_major, &band);
        lu.solve(&mut x, &band);
    }
    all_finite(&x).then_some(x)
}

pub struct Lu<T> {
    /// In the band's order: the multipliers, the reciprocals of the pivots, and the upper triangle.
    entries: Vec<T>,
    /// Entry (i, j) is at i·stride + j. In a narrow band that packs each row's part of it against the next.
    stride: usize,
    rows: Vec<Row>,
    /// A right side, in the band's order.
    ordered: Vec<T>,
    /// Whether pivots are chosen by a test that the units of the unknowns do not sway.
    pub is_unit_free: bool,
}

#[derive(Clone, Copy)]
struct Row {
    /// The row that it changed places with.
    swap: usize,
    /// From this column on, it is zero.
    end: usize,
}

impl Lu<f64> {
    /// The sign of the determinant of what was factorised, and the logarithm of its size.
    pub fn log_determinant(&self) -> (f64, f64) {
        self.rows.iter().enumerate().fold((1.0, 0.0), |(sign, logarithm), (k, row)| {
            let reciprocal = self.entries[k * self.stride + k];
            let flips = (reciprocal < 0.0) != (row.swap != k);
            (if flips { -sign } else { sign }, logarithm - libm::log(reciprocal.abs()))
        })
    }
}

impl<T: Scalar> Lu<T> {
    pub fn new(n: usize) -> Self {
        let zero = T::from(0.0);
        Lu {
            entries: vec![zero; if n <= 3 { n * n } else { 0 }],
            stride: n,
            rows: vec![Row { swap: 0, end: 0 }; n],
            ordered: vec![zero; n],
            is_unit_free: false,
        }
    }

    /// Factorises `shift·I − matrix`, which must fit the band. If that is singular, solutions come out not
    /// finite.
    pub fn factor(&mut self, shift: T, matrix: &[f64], band: &Band) {
        match self.rows.len() {
            2 => self.factor_small::<2>(shift, matrix),
            3 => self.factor_small::<3>(shift, matrix),
            _ => self.factor_banded(shift, matrix, band),
        }
    }

    /// `band` is the one that the factors were made with.
    #[inline]
    pub fn solve(&mut self, x: &mut [T], band: &Band) {
        match x.len() {
            2 => self.solve_small::<2>(x),
            3 => self.solve_small::<3>(x),
            _ => self.solve_banded(x, band),
        }
    }

    /// The loops have fixed lengths, so they unroll.
    fn factor_small<const N: usize>(&mut self, shift: T, matrix: &[f64]) {
        let (a, matrix) = (&mut self.entries[..N * N], &matrix[..N * N]);
        (0..N * N).for_each(|k| a[k] = T::from(-matrix[k]));
        (0..N).for_each(|k| a[k * N + k] = shift - T::from(matrix[k * N + k]));
        for k in 0..N {
            let best = pivot(a, N, k, N, self.is_unit_free);
            self.rows[k].swap = best;
            if best != k {
                (k..N).for_each(|j| a.swap(k * N + j, best * N + j));
            }
            a[k * N + k] = a[k * N + k].reciprocal();
            for i in k + 1..N {
                a[i * N + k] = a[i * N + k] * a[k * N + k];
                (k + 1..N).for_each(|j| a[i * N + j] -= a[i * N + k] * a[k * N + j]);
            }
        }
    }

    #[inline]
    fn solve_small<const N: usize>(&self, x: &mut [T]) {
        let (a, rows, x) = (&self.entries[..N * N], &self.rows[..N], &mut x[..N]);
        for k in 0..N - 1 {
            if rows[k].swap != k {
                x.swap(k, rows[k].swap);
            }
            (k + 1..N).for_each(|i| x[i] -= a[i * N + k] * x[k]);
        }
        for i in (0..N).rev() {
            x[i] = (i + 1..N).fold(x[i], |sum, j| sum - a[i * N + j] * x[j]) * a[i * N + i];
        }
    }

    fn factor_banded(&mut self, shift: T, matrix: &[f64], band: &Band) {
        self.load(shift, matrix, band);
        let (n, width, stride, zero) = (band.order.len(), band.width, self.stride, T::from(0.0));
        let (a, rows) = (&mut self.entries[..], &mut self.rows[..n]);
        for k in 0..n {
            let (bottom, right) = (n.min(k + width + 1), n.min(k + 2 * width + 1));
            let swap = pivot(a, stride, k, bottom, self.is_unit_free);
            if swap != k {
                (k..right).for_each(|j| a.swap(k * stride + j, swap * stride + j));
            }
            let (pivot_row, below) = a[k * stride + k..].split_at_mut(right - k);
            let reciprocal = pivot_row[0].reciprocal();
            pivot_row[0] = reciprocal;
            let length = 1 + pivot_row.iter().rposition(|&entry| entry != zero).unwrap_or(0);
            rows[k] = Row { swap, end: k + length };
            for down in 1..bottom - k {
                let row = &mut below[down * stride - pivot_row.len()..][..length];
                if row[0] != zero {
                    let multiplier = row[0] * reciprocal;
                    row[0] = multiplier;
                    for (entry, &above) in row[1..].iter_mut().zip(&pivot_row[1..length]) {
                        *entry -= multiplier * above;
                    }
                }
            }
        }
    }

    /// Writes `shift·I − matrix` in the band's order.
    fn load(&mut self, shift: T, matrix: &[f64], band: &Band) {
        let (order, width, n, zero) = (&band.order, band.width, band.order.len(), T::from(0.0));
        // Swaps can push a row out to twice the width on the right.
        self.stride = n.min(3 * width);
        self.entries.resize((n - 1) * self.stride + n, zero);
        for (i, &unknown) in order.iter().enumerate() {
            let (row, given) = (&mut self.entries[i * self.stride..], &matrix[band.row(unknown)]);
            let near = i.saturating_sub(width)..n.min(i + 2 * width + 1);
            if let Some((pattern, places)) = &band.sparse {
                row[near].fill(zero);
                pattern
                    .row(unknown)
                    .iter()
                    .zip(given)
                    .for_each(|(&j, given)| row[places[j]] = T::from(-given));
            } else {
                row[near.clone()]
                    .iter_mut()
                    .zip(&order[near])
                    .for_each(|(entry, &j)| *entry = T::from(-given[j]));
            }
            row[i] = shift - T::from(band.diagonal(matrix, unknown));
        }
    }

    fn solve_banded(&mut self, given: &mut [T], Band { order, width, .. }: &Band) {
        let (n, stride) = (order.len(), self.stride);
        let (a, rows, x) = (&self.entries[..], &self.rows[..n], &mut self.ordered[..n]);
        x.iter_mut().zip(order).for_each(|(x, &unknown)| *x = given[unknown]);
        for k in 0..n {
            x.swap(rows[k].swap, k);
            let known = x[k];
            for i in k + 1..n.min(k + width + 1) {
                x[i] -= a[i * stride + k] * known;
            }
        }
        for i in (0..n).rev() {
            let mut sum = x[i];
            // The newest value comes last, so that the rest need not wait for it.
            for j in (i + 1..n.min(rows[i].end)).rev() {
                sum -= a[i * stride + j] * x[j];
            }
            x[i] = sum * a[i * stride + i];
            given[order[i]] = x[i];
        }
    }
}

/// The row, from `k` up to `bottom`, that has the largest entry in column `k`.
///
/// The `unit_free` test measures two rows by their entries in a second column. It never mixes the rounding of a large
/// unknown into a small one that does not depend on it. It bounds growth less well, so it suits only an iteration.
#[inline]
fn pivot<T: Scalar>(a: &[T], stride: usize, k: usize, bottom: usize, unit_free: bool) -> usize {
    let (mut best, mut largest) = (k, a[k * stride + k].size());
    for i in k + 1..bottom {
        let size = a[i * stride + k].size();
        let is_better = match unit_free && largest > 0.0 {
            true => size * a[best * stride + i].size() > largest * a[i * stride + i].size(),
            false => size > largest,
        };
        if is_better {
            (best, largest) = (i, size);
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Complex;
    use crate::linear::{Pattern, dot, irregular};

    fn matrix(n: usize, has_entry: impl Fn(usize, usize) -> bool) -> Vec<f64> {
        (0..n * n).map(|k| if has_entry(k / n, k % n) { irregular(k) } else { 0.0 }).collect()
    }

    /// The small shift leaves the diagonal weak, so rows have to be swapped.
    fn assert_solves(lu: &mut Lu<Complex>, band: &mut Band, matrix: &[f64]) {
        let (n, shift) = (band.order.len(), Complex::new(0.01, 0.02));
        let truth: Vec<_> = (0..n).map(|i| Complex::new(irregular(i), 1.0)).collect();
        let product = |i: usize| (0..n).map(|j| matrix[i * n + j] * truth[j]).sum::<Complex>();
        let mut x: Vec<_> = (0..n).map(|i| shift * truth[i] - product(i)).collect();
        let sparse =
            band.pattern().map(|pattern| pattern.pairs().iter().map(|(i, j)| matrix[i * n + j]).collect());
        let entries: Vec<f64> = sparse.unwrap_or(matrix.to_vec());
        band.fit(&entries);
        lu.factor(shift, &entries, band);
        lu.solve(&mut x, band);
        assert!(x.iter().zip(&truth).all(|(x, truth)| (x - truth).size() < 1e-9), "{n} unknowns: {x:?}");
    }

    #[test]
    fn a_plain_system_is_solved_unless_it_is_singular() {
        for n in 0..8 {
            let (matrix, truth) =
                (matrix(n, |i, j| i != j || n == 1), (0..n).map(irregular).collect::<Vec<_>>());
            let right: Vec<f64> = (0..n).map(|i| dot(&matrix[i * n..], &truth)).collect();
            let x = solve(&matrix, &right).unwrap();
            assert!(
                x.len() == n && x.iter().zip(&truth).all(|(x, truth)| (x - truth).abs() < 1e-10),
                "{x:?}"
            );
        }
        assert_eq!(solve(&[1.0, 2.0, 2.0, 4.0], &[1.0, 2.0]), None);
        assert_eq!(solve(&[1.0; 25], &[1.0; 5]), None);
        assert_eq!(solve(&[f64::INFINITY], &[1.0]).or(solve(&[1.0], &[1.0, 2.0])), None);
    }

    #[test]
    fn full_systems_of_every_size_are_solved() {
        for n in 1..8 {
            assert_solves(&mut Lu::new(n), &mut Band::new(n), &matrix(n, |i, j| i != j));
        }
    }

    #[test]
    fn unit_free_pivots_solve_any_system_and_keep_a_tiny_unknown_clean() {
        let unit_free = |n: usize| Lu { is_unit_free: true, ..Lu::<Complex>::new(n) };
        for n in 1..8 {
            assert_solves(&mut unit_free(n), &mut Band::new(n), &matrix(n, |i, j| i != j));
        }
        let (mut lu, band, mut x) = (unit_free(2), Band::new(2), [3e-200, 1.0].map(Complex::from));
        lu.factor(Complex::from(1.0), &[-2.0, 0.0, 7e9, -0.3], &band);
        lu.solve(&mut x, &band);
        assert!((x[0].re / 1e-200 - 1.0).abs() < 1e-15, "{x:?}");
    }

    #[test]
    fn two_species_in_a_row_of_cells_make_a_narrow_band_that_widens_when_it_must() {
        let (mut lu, mut band) = (Lu::new(40), Band::new(40));
        let neighbours = |i: usize, j: usize| i.abs_diff(j) == 1 && i / 20 == j / 20;
        assert_solves(&mut lu, &mut band, &matrix(40, neighbours));
        assert_eq!(band.width, 1);
        assert_solves(&mut lu, &mut band, &matrix(40, |i, j| neighbours(i, j) || i.abs_diff(j) == 20));
        assert_eq!(band.width, 2);
        assert_solves(&mut lu, &mut band, &matrix(40, |i, j| neighbours(i, j) || i == 7));
        assert_eq!(band.width, 39);
    }

    #[test]
    fn a_shuffled_ring_and_blocks_of_it_are_solved_in_the_room_of_their_bands() {
        const N: usize = 101;
        let on_ring = |i: usize, j: usize| [37, N - 37].contains(&(i % N).abs_diff(j % N));
        let pairs: Vec<_> = (0..N * N).map(|k| (k / N, k % N)).filter(|&(i, j)| on_ring(i, j)).collect();
        let ring = Band::of(Pattern::new(N, &pairs)).unwrap();
        for (mut band, width) in [(ring.of_blocks(3), 8), (ring, 2)] {
            let n = band.order.len();
            let mut lu = Lu::new(n);
            assert_solves(&mut lu, &mut band, &matrix(n, on_ring));
            assert!(band.width == width && lu.entries.len() <= n * (3 * width + 1));
        }
        let mut apart = Band::of(Pattern::new(9, &[(4, 4)])).unwrap();
        assert_solves(&mut Lu::new(9), &mut apart, &matrix(9, |i, j| (i, j) == (4, 4)));
    }
}
