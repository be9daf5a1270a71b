//! An order of the unknowns that brings the entries of a Jacobian close to its diagonal.

use std::ops::Range;

use super::{Pattern, dot};

/// Up to this many unknowns, there is nothing to gain.
const SMALL: usize = 3;

#[derive(Clone, Debug)]
pub struct Band {
    /// The unknown at each place.
    pub order: Vec<usize>,
    /// In that order, no entry is further than this from the diagonal.
    pub width: usize,
    /// Where its matrices have entries, and the place of each unknown. `None` if they are written in full.
    pub(super) sparse: Option<(Pattern, Vec<usize>)>,
}

impl Band {
    /// For matrices that are written in full. It must be [fitted](Band::fit) to each.
    pub fn new(n: usize) -> Self {
        Band { order: (0..n).collect(), width: if n <= SMALL { n - 1 } else { 0 }, sparse: None }
    }

    /// The band that every matrix fits.
    pub fn full(n: usize) -> Self {
        Band { width: n - 1, ..Band::new(n) }
    }

    /// For matrices of a pattern. `None` if no narrow band is found.
    pub fn of(pattern: Pattern) -> Option<Self> {
        let (order, width) = narrow(pattern.size(), pattern.pairs()).filter(|_| pattern.size() > SMALL)?;
        Some(Band { sparse: Some((pattern, places(&order))), order, width })
    }

    /// For matrices of `count` by `count` blocks, each like one of this band's.
    pub fn of_blocks(&self, count: usize) -> Self {
        let n = self.order.len();
        let Some((pattern, _)) = &self.sparse else { return Band::new(count * n) };
        let mut pairs = Vec::new();
        for row in 0..count * n {
            for block in 0..count {
                pairs.extend(pattern.row(row % n).iter().map(|column| (row, block * n + column)));
            }
        }
        let order: Vec<usize> = (0..count * n).map(|k| k % count * n + self.order[k / count]).collect();
        let sparse = Some((Pattern::bucketed(count * n, &pairs), places(&order)));
        Band { order, width: count * (self.width + 1) - 1, sparse }
    }

    pub fn pattern(&self) -> Option<&Pattern> {
        self.sparse.as_ref().map(|sparse| &sparse.0)
    }

    /// The length of a matrix.
    pub fn entries(&self) -> usize {
        self.row(self.order.len() - 1).end
    }

    /// Where a row is in a matrix.
    #[inline]
    pub fn row(&self, row: usize) -> Range<usize> {
        let n = self.order.len();
        self.pattern().map_or(row * n..(row + 1) * n, |pattern| pattern.places(row))
    }

    #[inline]
    pub fn diagonal(&self, matrix: &[f64], row: usize) -> f64 {
        let column = match self.pattern() {
            Some(pattern) => pattern.row(row).iter().position(|&column| column == row),
            None => Some(row),
        };
        column.map_or(0.0, |column| matrix[self.row(row).start + column])
    }

    /// An entry of the product of a matrix and a vector.
    #[inline]
    pub fn product(&self, matrix: &[f64], row: usize, vector: &[f64]) -> f64 {
        let entries = &matrix[self.row(row)];
        match self.pattern() {
            Some(pattern) => entries.iter().zip(pattern.row(row)).map(|(entry, &j)| entry * vector[j]).sum(),
            None => dot(entries, vector),
        }
    }

    /// Keeps the order if the matrix fits it, and otherwise finds another.
    pub fn fit(&mut self, matrix: &[f64]) {
        let n = self.order.len();
        if self.width + 1 == n || self.sparse.is_some() || self.holds(matrix) {
            return;
        }
        let pairs = (0..n * n).filter(|&k| matrix[k] != 0.0).map(|k| (k / n, k % n));
        (self.order, self.width) = narrow(n, pairs.collect()).unwrap_or_else(|| ((0..n).collect(), n - 1));
    }

    /// Whether as many entries are within the band as are in the matrix.
    fn holds(&self, matrix: &[f64]) -> bool {
        let (n, mut inside) = (self.order.len(), 0);
        for (place, row) in self.order.iter().enumerate() {
            let near = &self.order[place.saturating_sub(self.width)..n.min(place + self.width + 1)];
            inside += near.iter().filter(|&column| matrix[row * n + column] != 0.0).count();
        }
        inside == matrix.iter().filter(|&&entry| entry != 0.0).count()
    }
}

fn places(order: &[usize]) -> Vec<usize> {
    let mut places = vec![0; order.len()];
    order.iter().enumerate().for_each(|(place, &unknown)| places[unknown] = place);
    places
}

/// An order for entries at these rows and columns, and its width. `None` if that is half the matrix or more: such a
/// band saves little, and the typed order may have zeros that elimination can skip.
fn narrow(n: usize, mut pairs: Vec<(usize, usize)>) -> Option<(Vec<usize>, usize)> {
    (0..pairs.len()).for_each(|k| pairs.push((pairs[k].1, pairs[k].0)));
    let order = cuthill_mckee(&Pattern::new(n, &pairs));
    let places = places(&order);
    let width = pairs.iter().fold(0, |width, &(i, j)| width.max(places[i].abs_diff(places[j])));
    (2 * width < n).then_some((order, width))
}

/// Cuthill and McKee's order of a symmetric pattern: breadth first, taking the least tied unknown whenever there is a
/// choice. It takes time in proportion to the entries.
fn cuthill_mckee(ties: &Pattern) -> Vec<usize> {
    let n = ties.size();
    let counts: Vec<_> = (0..n).map(|unknown| (ties.row(unknown).len(), unknown)).collect();
    let ranked = Pattern::bucketed(n + 1, &counts).pairs();
    let mut pairs = Vec::new();
    ranked.iter().for_each(|&(_, i)| pairs.extend(ties.row(i).iter().map(|&j| (j, i))));
    let neighbours = Pattern::bucketed(n, &pairs);

    // The unknowns at places before `open` have no neighbours left to place.
    let (mut order, mut is_placed, mut open) = (Vec::with_capacity(n), vec![false; n], 0);
    for (_, root) in ranked {
        let mut next = &[root][..];
        loop {
            order.extend(next.iter().filter(|&&unknown| !std::mem::replace(&mut is_placed[unknown], true)));
            let Some(&unknown) = order.get(open) else { break };
            (next, open) = (neighbours.row(unknown), open + 1);
        }
    }
    order
}
