//! A chain of links A x + B x₊ = r, with conditions that tie some of its nodes together.
//!
//! Marching along the chain would magnify errors as fast as its quickest mode grows. So the nodes between two marks are
//! eliminated by Householder's reflections, which is stable however the modes grow and decay (Wright, SIAM J. Sci.
//! Stat. Comput. 13, 1992). What is left is a small system in the marked nodes, and it shows the rank.

use super::{CompletePivoting, dot};

/// A stack has blocks of columns for the node that goes, the mark behind, the node ahead, and the two right sides.
const BLOCKS: usize = 5;

pub struct Staircase {
    n: usize,
    marks: Vec<usize>,
    /// For each node that is no mark, 2n rows of `BLOCKS` · n.
    stacks: Vec<f64>,
    reduced: CompletePivoting,
}

impl Staircase {
    /// `links` holds for each link n rows of A beside B. `marks` are nodes in rising order, from the first to the last. Each of the n rows of
    /// `conditions` has n entries for each mark.
    pub fn new(n: usize, links: &[f64], marks: &[usize], conditions: &[f64], negligible: f64) -> Self {
        let (width, size) = (BLOCKS * n, marks.len() * n);
        let (mut stacks, mut reduced) = (Vec::new(), conditions.to_vec());
        for (segment, ends) in marks.windows(2).enumerate() {
            // Each row of `carried` ties the mark behind to the present node.
            let mut carried = links[2 * n * n * ends[0]..][..2 * n * n].to_vec();
            for node in ends[0] + 1..ends[1] {
                let start = stacks.len();
                stacks.resize(start + 2 * n * width, 0.0);
                let stack = &mut stacks[start..];
                for (i, row) in carried.chunks(2 * n).enumerate() {
                    let (upper, lower) = (i * width, (n + i) * width);
                    for j in 0..n {
                        (stack[upper + j], stack[upper + n + j]) = (row[n + j], row[j]);
                        let link = &links[2 * n * (node * n + i)..];
                        (stack[lower + j], stack[lower + 2 * n + j]) = (link[j], link[n + j]);
                    }
                    (stack[upper + 3 * n + i], stack[lower + 4 * n + i]) = (1.0, 1.0);
                }
                triangulate(stack, width, n);
                for (row, below) in carried.chunks_mut(2 * n).zip(stack[n * width..].chunks(width)) {
                    row.copy_from_slice(&below[n..3 * n]);
                }
            }
            for row in carried.chunks(2 * n) {
                let start = reduced.len();
                reduced.resize(start + size, 0.0);
                reduced[start + segment * n..][..2 * n].copy_from_slice(row);
            }
        }
        Self { n, marks: marks.to_vec(), stacks, reduced: CompletePivoting::new(reduced, size, negligible) }
    }

    pub fn is_singular(&self) -> bool {
        self.reduced.rank < self.marks.len() * self.n
    }

    /// Every node, given each r and the right sides of the conditions. If the system is singular, this is one solution
    /// of the equations that are independent, and the number is the most by which it misses another.
    pub fn solve(&self, offsets: &[f64], conditions: &[f64]) -> (Vec<f64>, f64) {
        let (n, width) = (self.n, BLOCKS * self.n);
        let (mut x, mut reduced, mut both) =
            (vec![0.0; offsets.len() + n], conditions.to_vec(), vec![0.0; 2 * n]);
        let mut stacks = self.stacks.chunks(2 * n * width);
        for ends in self.marks.windows(2) {
            let mut carried = offsets[ends[0] * n..][..n].to_vec();
            for (node, stack) in (ends[0] + 1..ends[1]).zip(&mut stacks) {
                both[..n].copy_from_slice(&carried);
                both[n..].copy_from_slice(&offsets[node * n..][..n]);
                let targets = x[node * n..][..n].iter_mut().chain(&mut carried);
                targets
                    .zip(stack.chunks(width))
                    .for_each(|(target, row)| *target = dot(&row[3 * n..], &both));
            }
            reduced.extend(carried);
        }
        let (marked, miss) = self.reduced.solve(&reduced);
        self.marks
            .iter()
            .zip(marked.chunks(n))
            .for_each(|(mark, own)| x[mark * n..][..n].copy_from_slice(own));
        let mut stacks = self.stacks.chunks(2 * n * width).rev();
        for ends in self.marks.windows(2).rev() {
            for (node, stack) in (ends[0] + 1..ends[1]).rev().zip(&mut stacks) {
                for (i, row) in stack.chunks(width).enumerate().take(n).rev() {
                    let known = dot(&row[i + 1..n], &x[node * n + i + 1..])
                        + dot(&row[n..2 * n], &x[ends[0] * n..])
                        + dot(&row[2 * n..3 * n], &x[(node + 1) * n..]);
                    x[node * n + i] = (x[node * n + i] - known) / row[i];
                }
            }
        }
        (x, miss)
    }
}

/// Reflects the rows until the first `count` columns are upper triangular.
fn triangulate(matrix: &mut [f64], width: usize, count: usize) {
    let mut mirror = vec![0.0; matrix.len() / width];
    for k in 0..count {
        let mirror = &mut mirror[k..];
        mirror.iter_mut().enumerate().for_each(|(i, entry)| *entry = matrix[(k + i) * width + k]);
        let length = dot(mirror, mirror).sqrt().copysign(mirror[0]);
        if length == 0.0 {
            continue;
        }
        mirror[0] += length;
        for j in k..width {
            let along: f64 =
                mirror.iter().enumerate().map(|(i, entry)| entry * matrix[(k + i) * width + j]).sum();
            let share = along / (length * mirror[0]);
            mirror.iter().enumerate().for_each(|(i, entry)| matrix[(k + i) * width + j] -= share * entry);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::linear::irregular;

    #[test]
    fn modes_that_grow_and_decay_past_the_range_of_numbers_lose_no_digits() {
        let (count, link) = (900, [-2.0, -1.5, 1.0, 0.0, -2.0, -2.0, 0.0, 1.0]);
        let truth: Vec<f64> = (0..2 * count + 2).map(irregular).collect();
        let offset = |k: usize| dot(&link[k % 2 * 4..][..4], &truth[k / 2 * 2..]);
        let offsets: Vec<f64> = (0..2 * count).map(offset).collect();
        let conditions = [[1.0, 0.0, 0.0, 0.0, 2.0, 0.0], [0.0, 1.0, 0.5, 0.0, 0.0, 1.0]];
        let marked = [0, 1, 600, 601, 1800, 1801].map(|k| truth[k]);
        let chain =
            Staircase::new(2, &link.repeat(count), &[0, 300, count], conditions.as_flattened(), 1e-12);
        let (x, _) = chain.solve(&offsets, &conditions.map(|row| dot(&row, &marked)));
        assert!(!chain.is_singular() && x.iter().zip(&truth).all(|(x, truth)| (x - truth).abs() < 1e-12));
    }

    #[test]
    fn a_closed_chain_that_cannot_close_says_by_how_much() {
        let chain = Staircase::new(1, &[-1.0, 1.0].repeat(3), &[0, 3], &[1.0, -1.0], 1e-12);
        assert!(chain.is_singular() && chain.solve(&[1.0, -3.0, 2.0], &[0.0]).1 < 1e-15);
        assert!((chain.solve(&[1.0, 1.0, 1.0], &[0.0]).1 - 3.0).abs() < 1e-14);
    }
}
