//! Gaussian elimination with complete pivoting, for equations that may be too few, too many or dependent.

use super::largest;

pub struct CompletePivoting {
    /// The multipliers and the upper triangle, each entry where it began.
    entries: Vec<f64>,
    width: usize,
    /// What each row has been divided by.
    sizes: Vec<f64>,
    /// The rows and the columns, those of the pivots first.
    rows: Vec<usize>,
    columns: Vec<usize>,
    pub rank: usize,
}

impl CompletePivoting {
    /// Elimination stops once all that is left of each row is below the share `negligible` of what it was.
    pub fn new(mut entries: Vec<f64>, width: usize, negligible: f64) -> Self {
        let mut sizes = Vec::new();
        for row in entries.chunks_mut(width) {
            let size = Some(largest(row)).filter(|size| size.is_normal()).unwrap_or(1.0);
            row.iter_mut().for_each(|entry| *entry /= size);
            sizes.push(size);
        }
        let (mut rows, mut columns): (Vec<usize>, Vec<usize>) =
            ((0..sizes.len()).collect(), (0..width).collect());
        let mut rank = 0;
        loop {
            let (mut best, mut place) = (negligible, None);
            for (i, row) in rows.iter().enumerate().skip(rank) {
                for (j, column) in columns.iter().enumerate().skip(rank) {
                    if entries[row * width + column].abs() > best {
                        (best, place) = (entries[row * width + column].abs(), Some((i, j)));
                    }
                }
            }
            let Some((i, j)) = place else { return Self { entries, width, sizes, rows, columns, rank } };
            rows.swap(rank, i);
            columns.swap(rank, j);
            let (top, left) = (rows[rank] * width, columns[rank]);
            rank += 1;
            for start in rows[rank..].iter().map(|row| row * width) {
                let multiplier = entries[start + left] / entries[top + left];
                entries[start + left] = multiplier;
                columns[rank..].iter().for_each(|j| entries[start + j] -= multiplier * entries[top + j]);
            }
        }
    }

    /// The solution whose free unknowns are 0, and the most by which it misses one of the dependent rows.
    pub fn solve(&self, right: &[f64]) -> (Vec<f64>, f64) {
        let entry = |i: usize, j: usize| self.entries[self.rows[i] * self.width + self.columns[j]];
        let mut right: Vec<f64> = self.rows.iter().map(|&row| right[row] / self.sizes[row]).collect();
        for k in 0..self.rank {
            (k + 1..right.len()).for_each(|i| right[i] -= entry(i, k) * right[k]);
        }
        let mut x = vec![0.0; self.width];
        for k in (0..self.rank).rev() {
            let known: f64 = (k + 1..self.rank).map(|j| entry(k, j) * x[self.columns[j]]).sum();
            x[self.columns[k]] = (right[k] - known) / entry(k, k);
        }
        (x, largest(&right[self.rank..]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dependent_rows_are_counted_and_their_miss_is_told() {
        let factors = CompletePivoting::new(vec![1.0, 2.0, 1e-9, 2e-9], 2, 1e-12);
        assert_eq!((factors.rank, factors.solve(&[4.0, 4e-9])), (1, (vec![0.0, 2.0], 0.0)));
        assert!((factors.solve(&[4.0, 6e-9]).1 - 1.0).abs() < 1e-12);
    }

    #[test]
    fn a_wide_system_is_solved_by_its_largest_columns() {
        let factors = CompletePivoting::new(vec![0.0, 1.0, 0.1, 2.0, 2.0, 0.1], 3, 1e-12);
        assert_eq!((factors.rank, factors.solve(&[1.0, 6.0])), (2, (vec![2.0, 1.0, 0.0], 0.0)));
    }
}
