//! Solves a linear system whose coefficients are expressions.
//!
//! A choice of pivot would be a switch that stops the run, and a fixed one may pass through zero. Both methods
//! here need none: they divide only by what vanishes when the system is singular.

use super::{Graph, Id, ONE, Op, ZERO};

/// Up to this size Cramer's rule is the shorter, and gives the formulas that books print.
const LARGEST_BY_DETERMINANTS: usize = 3;

impl Graph {
    /// The x for which A x = b. Each row holds a row of A, and then its entry of b.
    pub fn solve_linear(&mut self, rows: &[Vec<Id>]) -> Vec<Id> {
        if rows.len() <= LARGEST_BY_DETERMINANTS { self.cramer(rows) } else { self.gram_schmidt(rows) }
    }

    fn times(&mut self, a: Id, b: Id) -> Id {
        if a == ZERO || b == ZERO { ZERO } else { self.binary(Op::Multiply, a, b) }
    }

    fn cramer(&mut self, rows: &[Vec<Id>]) -> Vec<Id> {
        let all: Vec<usize> = (0..rows.len()).collect();
        let determinant = self.determinant(rows, &all);
        let entry = |&index: &usize| {
            let above = self.determinant(rows, &[&all[..index], &[rows.len()], &all[index + 1..]].concat());
            self.binary(Op::Divide, above, determinant)
        };
        all.iter().map(entry).collect()
    }

    fn determinant(&mut self, rows: &[Vec<Id>], columns: &[usize]) -> Id {
        let Some((first, below)) = rows.split_first() else { return ONE };
        (0..columns.len()).fold(ZERO, |total, at| {
            let minor = self.determinant(below, &[&columns[..at], &columns[at + 1..]].concat());
            let term = self.times(first[columns[at]], minor);
            self.binary(if at % 2 == 0 { Op::Add } else { Op::Subtract }, total, term)
        })
    }

    /// Modified Gram–Schmidt on the columns of A and b together, which is backward stable.
    fn gram_schmidt(&mut self, rows: &[Vec<Id>]) -> Vec<Id> {
        let n = rows.len();
        let mut columns = vec![Vec::new(); n + 1];
        for row in rows {
            // Equations in very different units would otherwise drown one another.
            let square = self.dot(&row[..n], &row[..n]);
            let length = self.unary(Op::Sqrt, square);
            for (column, &entry) in columns.iter_mut().zip(row) {
                column.push(if entry == ZERO { ZERO } else { self.binary(Op::Divide, entry, length) });
            }
        }
        // shares[k][j] is how much of column k was taken from column j.
        let mut shares = vec![vec![ZERO; n + 1]; n];
        for k in 0..n {
            let pivot = std::mem::take(&mut columns[k]);
            let square = self.dot(&pivot, &pivot);
            for j in k + 1..=n {
                let along = self.dot(&pivot, &columns[j]);
                shares[k][j] = if along == ZERO { ZERO } else { self.binary(Op::Divide, along, square) };
                for (entry, &own) in columns[j].iter_mut().zip(&pivot) {
                    let part = self.times(shares[k][j], own);
                    *entry = self.binary(Op::Subtract, *entry, part);
                }
            }
        }
        let mut x = vec![ZERO; n];
        for k in (0..n).rev() {
            let known = self.dot(&shares[k][k + 1..n], &x[k + 1..]);
            x[k] = self.binary(Op::Subtract, shares[k][n], known);
        }
        x
    }

    fn dot(&mut self, a: &[Id], b: &[Id]) -> Id {
        a.iter().zip(b).fold(ZERO, |total, (&a, &b)| {
            let term = self.times(a, b);
            self.binary(Op::Add, total, term)
        })
    }
}
