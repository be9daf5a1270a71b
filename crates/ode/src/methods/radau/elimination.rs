//! The arithmetic of [`Lu`](numeric::linear::Lu) on up to three unknowns, written out for a cruise.

use std::ops::{Mul, Sub};

use crate::cruise::{Scribe, Term};

/// A real number, or a complex one.
#[derive(Clone, Copy)]
pub struct Entry<'s> {
    pub re: Term<'s>,
    pub im: Option<Term<'s>>,
}

impl<'s> Entry<'s> {
    fn map(self, change: &dyn Fn(Term<'s>) -> Term<'s>) -> Self {
        Entry { re: change(self.re), im: self.im.map(change) }
    }

    /// A real number, of the same kind as this.
    fn like(self, re: Term<'s>) -> Self {
        Entry { re, im: self.im.map(|_| re.scribe().number(0.0)) }
    }

    fn variable(self) -> Self {
        self.map(&|part| part.scribe().variable(part))
    }

    fn set(self, value: Self) {
        self.re.set(value.re);
        self.im.zip(value.im).into_iter().for_each(|(part, value)| part.set(value));
    }

    fn swap(self, other: Self) {
        let first = self.variable();
        self.set(other);
        other.set(first);
    }

    fn size(self) -> Term<'s> {
        self.im.map_or_else(|| self.re.abs(), |im| self.re.abs() + im.abs())
    }

    fn reciprocal(self) -> Self {
        let Some(im) = self.im else { return self.map(&Term::reciprocal) };
        let shrink = self.size().reciprocal();
        let (re, im) = (self.re * shrink, im * shrink);
        let scale = shrink / (re * re + im * im);
        Entry { re: re * scale, im: Some(-im * scale) }
    }
}

impl Sub for Entry<'_> {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Entry { re: self.re - other.re, im: self.im.zip(other.im).map(|(a, b)| a - b) }
    }
}

impl Mul for Entry<'_> {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        match self.im.zip(other.im) {
            Some((a, b)) => Entry { re: self.re * other.re - a * b, im: Some(self.re * b + a * other.re) },
            None => Entry { re: self.re * other.re, im: None },
        }
    }
}

/// Factors that last from one attempt to the next.
pub struct Factors<'s> {
    scribe: &'s Scribe,
    n: usize,
    entries: Vec<Entry<'s>>,
    /// The row that each changed places with.
    swaps: Vec<Term<'s>>,
}

impl<'s> Factors<'s> {
    pub fn new(scribe: &'s Scribe, n: usize, is_complex: bool) -> Self {
        let entry = |_| Entry { re: scribe.fresh(), im: is_complex.then(|| scribe.fresh()) };
        Factors { scribe, n, entries: (0..n * n).map(entry).collect(), swaps: scribe.carried_vector(n - 1) }
    }

    /// Factorises `shift·I − matrix`.
    pub fn factor(&self, shift: Entry<'s>, matrix: &[Term<'s>], is_unit_free: bool) {
        let (n, a) = (self.n, &self.entries);
        for (k, &given) in matrix.iter().enumerate() {
            a[k].set(if k % (n + 1) == 0 { shift - shift.like(given) } else { shift.like(-given) });
        }
        for k in 0..n {
            if k + 1 < n {
                self.choose_pivot(k, is_unit_free);
            }
            self.with_swap(k, &|i| (k..n).for_each(|j| a[k * n + j].swap(a[i * n + j])));
            a[k * n + k].set(a[k * n + k].reciprocal());
            for i in k + 1..n {
                a[i * n + k].set(a[i * n + k] * a[k * n + k]);
                (k + 1..n).for_each(|j| a[i * n + j].set(a[i * n + j] - a[i * n + k] * a[k * n + j]));
            }
        }
    }

    fn choose_pivot(&self, k: usize, is_unit_free: bool) {
        let (n, scribe) = (self.n, self.scribe);
        let size = |i: usize, j: usize| self.entries[i * n + j].size();
        // The sizes in the best row so far, from column k on.
        let best: Vec<Term> = (k..n).map(|j| scribe.variable(size(k, j))).collect();
        self.swaps[k].set(k as f64);
        for i in k + 1..n {
            let mut is_better = size(i, k).above(best[0]);
            if is_unit_free {
                let (is_measured, is_larger) =
                    (best[0].above(0.0), (size(i, k) * best[i - k]).above(best[0] * size(i, i)));
                is_better = (is_measured & is_larger) | (!is_measured & is_better);
            }
            scribe.when(is_better, &mut || {
                self.swaps[k].set(i as f64);
                (k..n).for_each(|j| best[j - k].set(size(i, j)));
            });
        }
    }

    /// Does something with the row that row `k` changed places with, if it did.
    fn with_swap(&self, k: usize, swap: &dyn Fn(usize)) {
        (k + 1..self.n).for_each(|i| self.scribe.when(self.swaps[k].equals(i as f64), &mut || swap(i)));
    }

    pub fn solve(&self, right: &[Entry<'s>]) -> Vec<Entry<'s>> {
        let (n, a) = (self.n, &self.entries);
        let mut x: Vec<Entry> = right.iter().map(|entry| entry.variable()).collect();
        for k in 0..n - 1 {
            self.with_swap(k, &|i| x[k].swap(x[i]));
            (k + 1..n).for_each(|i| x[i].set(x[i] - a[i * n + k] * x[k]));
        }
        for i in (0..n).rev() {
            x[i] = (i + 1..n).fold(x[i], |sum, j| sum - a[i * n + j] * x[j]) * a[i * n + i];
        }
        x
    }
}
