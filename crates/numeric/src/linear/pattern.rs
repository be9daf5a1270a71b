//! Where a square matrix may have entries that are not zero.

use std::ops::Range;

/// A matrix that has a pattern is a slice of those entries alone, row by row and from left to right.
#[derive(Clone, Debug)]
pub struct Pattern {
    /// Where each row starts among the entries, and where the last ends.
    starts: Vec<usize>,
    columns: Vec<usize>,
}

impl Pattern {
    /// From pairs of a row and a column under `n`, in any order and perhaps repeated.
    pub fn new(n: usize, pairs: &[(usize, usize)]) -> Self {
        let flipped: Vec<_> = pairs.iter().map(|&(row, column)| (column, row)).collect();
        let mut sorted = Pattern::bucketed(n, &flipped).transposed().pairs();
        sorted.dedup();
        Pattern::bucketed(n, &sorted)
    }

    /// A counting sort by row, which keeps the order within each.
    pub(super) fn bucketed(rows: usize, pairs: &[(usize, usize)]) -> Self {
        let (mut starts, mut columns) = (vec![0; rows + 1], vec![0; pairs.len()]);
        pairs.iter().for_each(|&(row, _)| starts[row] += 1);
        (0..rows).for_each(|row| starts[row + 1] += starts[row]);
        for &(row, column) in pairs.iter().rev() {
            starts[row] -= 1;
            columns[starts[row]] = column;
        }
        Pattern { starts, columns }
    }

    fn transposed(&self) -> Self {
        let mut pairs = self.pairs();
        pairs.iter_mut().for_each(|pair| *pair = (pair.1, pair.0));
        Pattern::bucketed(self.size(), &pairs)
    }

    /// The number of rows.
    pub fn size(&self) -> usize {
        self.starts.len() - 1
    }

    /// The places of a row's entries.
    #[inline]
    pub fn places(&self, row: usize) -> Range<usize> {
        self.starts[row]..self.starts[row + 1]
    }

    /// The columns of a row's entries.
    #[inline]
    pub fn row(&self, row: usize) -> &[usize] {
        &self.columns[self.places(row)]
    }

    /// The row and column of every entry.
    pub fn pairs(&self) -> Vec<(usize, usize)> {
        let mut pairs = Vec::with_capacity(self.columns.len());
        (0..self.size()).for_each(|row| pairs.extend(self.row(row).iter().map(|&column| (row, column))));
        pairs
    }

    /// A group for each column, such that no row has two entries in one group. So one product with a vector gives
    /// the entries of a whole group (Curtis, Powell and Reid, 1974). Columns take the first group that is free, in `order`.
    pub fn column_groups(&self, order: &[usize]) -> Vec<usize> {
        let (n, readers) = (self.size(), self.transposed());
        // Group n stands for none yet. Each group notes the last column that it was closed to.
        let (mut groups, mut closed_to) = (vec![n; n], vec![n; n + 1]);
        for &column in order {
            for &row in readers.row(column) {
                self.row(row).iter().for_each(|&other| closed_to[groups[other]] = column);
            }
            groups[column] = closed_to.iter().take_while(|&&closed| closed == column).count();
        }
        groups
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_are_put_in_order_once_each() {
        let pattern = Pattern::new(4, &[(3, 1), (0, 2), (3, 0), (0, 2), (0, 0)]);
        assert_eq!(pattern.pairs(), [(0, 0), (0, 2), (3, 0), (3, 1)]);
        assert_eq!((pattern.row(1), pattern.places(3)), (&[][..], 2..4));
    }

    #[test]
    fn no_row_meets_a_group_twice_and_a_ring_needs_few_groups() {
        let ring = |n: usize| (0..3 * n).map(|k| (k / 3, (k / 3 + k % 3) % n)).collect::<Vec<_>>();
        for (n, count) in [(3, 3), (300, 3), (301, 4), (302, 5)] {
            let pattern = Pattern::new(n, &ring(n));
            let groups = pattern.column_groups(&(0..n).collect::<Vec<_>>());
            assert_eq!(groups.iter().max(), Some(&(count - 1)));
            for row in 0..n {
                let [a, b, c] = [0, 1, 2].map(|k| groups[pattern.row(row)[k]]);
                assert!(a != b && b != c && a != c);
            }
        }
    }
}
