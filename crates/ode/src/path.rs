//! Storage for the rows of a run and the polynomials between them.
//!
//! Every method writes its interpolant in one form. With θ running from 0 to 1 over the step,
//!
//! y(θ) = (1 − θ)·y₀ + θ·y₁ + θ(1 − θ)·(b₀ + θ·(b₁ + (1 − θ)·(b₂ + θ·(b₃ + …)))).
//!
//! The vectors b are the step's *bends*. A straight line has none and a cubic has two, and whatever they
//! are the curve passes exactly through both rows.

use crate::cruise::Term;
use crate::{Enclosure, Sweep};

/// The most bends that any method writes.
pub(crate) const MAX_BENDS: usize = 6;

/// The solution over one step.
#[derive(Clone, Copy)]
pub(crate) struct Piece<'a> {
    pub t0: f64,
    pub t1: f64,
    pub y0: &'a [f64],
    pub y1: &'a [f64],
    /// One vector after another.
    pub bends: &'a [f64],
}

/// The nested sum of the bends of one unknown.
#[inline]
fn nest(count: usize, theta: f64, bend: impl Fn(usize) -> f64) -> f64 {
    (0..count).rev().fold(0.0, |sum, k| bend(k) + sum * if k % 2 == 0 { theta } else { 1.0 - theta })
}

#[inline]
fn between(y0: f64, y1: f64, theta: f64, bend: f64) -> f64 {
    let rise = y1 - y0;
    // Measuring from the nearer end keeps the digits of a value that is close to zero there.
    if theta <= 0.5 {
        y0 + theta * (rise + (1.0 - theta) * bend)
    } else {
        y1 - (1.0 - theta) * (rise - theta * bend)
    }
}

impl Piece<'_> {
    fn fraction(&self, t: f64) -> f64 {
        if self.t1 == self.t0 { 0.0 } else { (t - self.t0) / (self.t1 - self.t0) }
    }

    #[inline]
    fn value(&self, i: usize, theta: f64, count: usize) -> f64 {
        let n = self.y0.len();
        between(self.y0[i], self.y1[i], theta, nest(count, theta, |k| self.bends[k * n + i]))
    }

    pub fn value_at(&self, unknown: usize, t: f64) -> f64 {
        self.value(unknown, self.fraction(t), self.bends.len() / self.y0.len())
    }

    pub fn state_at(&self, t: f64, out: &mut [f64]) {
        let (theta, count) = (self.fraction(t), self.bends.len() / self.y0.len());
        if count == MAX_BENDS {
            // With the count known, the longest nest is written out and needs no checks of its bounds.
            let n = self.y0.len();
            let bends: [&[f64]; MAX_BENDS] = std::array::from_fn(|k| &self.bends[k * n..][..n]);
            for (i, (out, y1)) in out.iter_mut().zip(&self.y1[..n]).enumerate() {
                *out = between(self.y0[i], *y1, theta, nest(MAX_BENDS, theta, |k| bends[k][i]));
            }
            return;
        }
        for (i, out) in out.iter_mut().enumerate().take(self.y0.len()) {
            *out = self.value(i, theta, count);
        }
    }

    /// Bounds an unknown between two times in the step.
    pub fn sweep(&self, unknown: usize, from: f64, to: f64) -> Sweep {
        // By θ, the first bend's term has the second derivative −2b, and no other's exceeds 4|b|.
        let mut bends = self.bends.iter().skip(unknown).step_by(self.y0.len());
        let (steady, varying) =
            (-2.0 * bends.next().unwrap_or(&0.0), bends.map(|b| 4.0 * b.abs()).sum::<f64>());
        if (from, to) == (self.t0, self.t1) {
            let bend = Enclosure::between(steady - varying, steady + varying);
            return Sweep::arc(self.y0[unknown], self.y1[unknown], bend);
        }
        let part = (self.fraction(to) - self.fraction(from)).powi(2);
        let bend = Enclosure::between(part * (steady - varying), part * (steady + varying));
        Sweep::arc(self.value_at(unknown, from), self.value_at(unknown, to), bend)
    }

    /// Writes the curve's derivative with respect to time.
    pub fn rate_at(&self, t: f64, out: &mut [f64]) {
        let (n, theta) = (self.y0.len(), self.fraction(t));
        for (i, out) in out.iter_mut().enumerate() {
            let (mut bend, mut turn) = (0.0, 0.0);
            for k in (0..self.bends.len() / n).rev() {
                let (factor, sign) = if k % 2 == 0 { (theta, 1.0) } else { (1.0 - theta, -1.0) };
                (bend, turn) = (self.bends[k * n + i] + bend * factor, turn * factor + bend * sign);
            }
            let rise = self.y1[i] - self.y0[i];
            *out = (rise + (1.0 - 2.0 * theta) * bend + theta * (1.0 - theta) * turn) / (self.t1 - self.t0);
        }
    }

    /// Writes the bends of the same polynomial over the shorter step that ends at `t`.
    pub fn cut(&self, t: f64, out: &mut [f64]) {
        let (n, part) = (self.y0.len(), self.fraction(t));
        let count = self.bends.len() / n;
        for i in 0..n {
            // With θ = part·s, expand the curve's departure from the chord in powers of s.
            let mut powers = [0.0; MAX_BENDS + 2];
            let times = |powers: &mut [f64; MAX_BENDS + 2], constant: f64, linear: f64| {
                for j in (0..MAX_BENDS + 2).rev() {
                    powers[j] = constant * powers[j] + if j > 0 { linear * powers[j - 1] } else { 0.0 };
                }
            };
            for k in (0..count).rev() {
                powers[0] += self.bends[k * n + i];
                if k % 2 == 0 { times(&mut powers, 1.0, -part) } else { times(&mut powers, 0.0, part) }
            }
            times(&mut powers, 0.0, part);
            // Divide by s and by 1 − s in turn. The first two remainders are the new chord.
            let mut rest = &mut powers[1..];
            for k in 0..=count {
                let remainder = if k % 2 == 0 {
                    for j in (0..rest.len() - 1).rev() {
                        rest[j] += rest[j + 1];
                    }
                    rest[1..].iter_mut().for_each(|power| *power = -*power);
                    rest[0]
                } else {
                    rest[0]
                };
                rest = &mut rest[1..];
                if k > 0 {
                    out[(k - 1) * n + i] = remainder;
                }
            }
        }
    }
}

/// A [`Piece`] in a cruise.
pub(crate) struct PieceInCruise<'a, 's> {
    pub t0: Term<'s>,
    pub t1: Term<'s>,
    pub y0: &'a [Term<'s>],
    pub y1: &'a [Term<'s>],
    pub bends: &'a [Term<'s>],
}

impl<'s> PieceInCruise<'_, 's> {
    pub fn state_at(&self, t: Term<'s>) -> Vec<Term<'s>> {
        let (scribe, n) = (t.scribe(), self.y0.len());
        let theta = (t - self.t0) / (self.t1 - self.t0);
        let (rest, is_early) = (scribe.number(1.0) - theta, theta.at_most(0.5));
        let value = |i: usize| {
            let nested = |sum: Term<'s>, k: usize| {
                self.bends[k * n + i] + sum * if k.is_multiple_of(2) { theta } else { rest }
            };
            let bend = (0..self.bends.len() / n).rev().fold(scribe.number(0.0), nested);
            let rise = self.y1[i] - self.y0[i];
            scribe.choose(
                is_early,
                self.y0[i] + theta * (rise + rest * bend),
                self.y1[i] - rest * (rise - theta * bend),
            )
        };
        (0..n).map(value).collect()
    }
}

/// In wasm a block copy is a call out of the module, which costs more than moving a few numbers. Adding 0
/// keeps the compiler from making one, and changes no number but −0.
#[inline]
fn copy(from: &[f64], to: &mut [f64]) {
    to.iter_mut().zip(from).for_each(|(to, from)| *to = from + 0.0);
}

/// Rows are kept in blocks of about this many numbers, so that a long run never copies what it has
/// stored or holds much more memory than it uses.
const BLOCK: usize = 1 << 16;

/// Rows of (t, y, bends of the step that led here).
#[derive(Clone, Debug)]
pub(crate) struct Path {
    unknowns: usize,
    width: usize,
    /// A block holds 2 to this power rows.
    shift: u32,
    blocks: Vec<Vec<f64>>,
    rows: usize,
    /// 1 forward, −1 backward.
    direction: f64,
}

impl Path {
    pub fn new(t: f64, y: &[f64], bends: usize, direction: f64) -> Self {
        let width = 1 + y.len() * (1 + bends);
        let shift = (BLOCK / width).max(1).ilog2();
        let mut path = Path { unknowns: y.len(), width, shift, blocks: Vec::new(), rows: 0, direction };
        path.push(t, y, &[]);
        path
    }

    /// Adds a row. Bends that are not given are zero.
    #[inline]
    pub fn push(&mut self, t: f64, y: &[f64], bends: &[f64]) {
        let width = self.width;
        let row = &mut self.spare()[..width];
        row[0] = t;
        let (state, curve) = row[1..].split_at_mut(y.len());
        copy(y, state);
        copy(bends, curve);
        self.rows += 1;
    }

    /// Zeroed room for at least one more row. [`advance`](Self::advance) takes in those that are written there.
    #[inline]
    pub fn spare(&mut self) -> &mut [f64] {
        let (index, start) = self.place(self.rows);
        if self.blocks.get(index).is_none_or(|block| block.len() == start) {
            self.grow(index);
        }
        &mut self.blocks[index][start..]
    }

    pub fn advance(&mut self, rows: usize) {
        self.rows += rows;
    }

    /// Drops every other row, and joins those that were apart by straight lines. `rows` rise.
    pub fn keep_only(&mut self, rows: &[usize]) {
        let (width, mut moved) = (self.width, vec![0.0; self.width]);
        for (place, &row) in rows.iter().enumerate().filter(|(place, row)| place != *row) {
            let is_joined = place > 0 && rows[place - 1] + 1 == row;
            copy(self.row(row), &mut moved);
            moved[1 + self.unknowns..].iter_mut().filter(|_| !is_joined).for_each(|bend| *bend = 0.0);
            let (index, start) = self.place(place);
            copy(&moved, &mut self.blocks[index][start..start + width]);
        }
        self.rows = rows.len();
        let (index, start) = self.place(self.rows);
        for (block, from) in
            self.blocks.iter_mut().skip(index).zip([start].into_iter().chain(std::iter::repeat(0)))
        {
            block[from..].fill(0.0);
        }
    }

    /// Adds the rows of a path that starts at the time of the last. Returns the row that its first became.
    pub fn extend(&mut self, next: &Path) -> usize {
        if next.state(0) != self.state(self.rows - 1) {
            self.push(next.time(0), next.state(0), &[]);
        }
        let offset = self.rows - 1;
        for piece in (0..next.rows - 1).map(|row| next.piece(row)) {
            self.push(piece.t1, piece.y1, piece.bends);
        }
        offset
    }

    /// Adds zeroed rows to a block. The first block doubles as needed, since most runs are short.
    #[cold]
    fn grow(&mut self, index: usize) {
        match self.blocks.get_mut(index) {
            Some(first) => first.resize(2 * first.len(), 0.0),
            None => {
                self.blocks
                    .push(vec![0.0; self.width << if index == 0 { self.shift.min(6) } else { self.shift }])
            }
        }
    }

    /// A row's block, and where in it the row starts.
    #[inline]
    fn place(&self, row: usize) -> (usize, usize) {
        (row >> self.shift, (row & ((1 << self.shift) - 1)) * self.width)
    }

    fn row(&self, row: usize) -> &[f64] {
        let (index, start) = self.place(row);
        &self.blocks[index][start..start + self.width]
    }

    pub fn len(&self) -> usize {
        self.rows
    }

    pub fn bytes(&self) -> usize {
        self.rows * self.row_bytes()
    }

    /// The numbers in a row.
    pub fn width(&self) -> usize {
        self.width
    }

    pub fn row_bytes(&self) -> usize {
        self.width * size_of::<f64>()
    }

    pub fn time(&self, row: usize) -> f64 {
        self.row(row)[0]
    }

    pub fn state(&self, row: usize) -> &[f64] {
        &self.row(row)[1..=self.unknowns]
    }

    /// The step that leaves a row; for the last row, one of no length.
    pub fn piece(&self, row: usize) -> Piece<'_> {
        let (from, to) = (self.row(row), self.row((row + 1).min(self.rows - 1)));
        let (y1, bends) = to[1..].split_at(self.unknowns);
        Piece { t0: from[0], t1: to[0], y0: &from[1..=self.unknowns], y1, bends }
    }

    /// The number of rows at or before `t` along the run.
    pub fn rows_until(&self, t: f64) -> usize {
        let (mut low, mut high) = (0, self.rows);
        while low < high {
            let middle = low + (high - low) / 2;
            if (self.time(middle) - t) * self.direction <= 0.0 { low = middle + 1 } else { high = middle }
        }
        low
    }

    /// A time this near to a row's counts as that row's.
    fn slack(&self, t: f64) -> f64 {
        8.0 * f64::EPSILON * t.abs() * self.direction
    }

    pub fn row_at(&self, t: f64) -> Option<usize> {
        let slack = self.slack(t);
        let row = self.rows_until(t + slack).checked_sub(1)?;
        let beyond = (t - slack - self.time(self.rows - 1)) * self.direction > 0.0;
        (t.is_finite() && !beyond).then_some(row)
    }

    pub fn row_near(&self, t: f64, guess: usize) -> Option<usize> {
        let slack = self.slack(t);
        let ahead = |row: usize| (self.time(row) - (t + slack)) * self.direction;
        let mut near = (guess..self.rows - 1).take(2);
        near.find(|&row| ahead(row + 1) > 0.0).filter(|&row| ahead(row) <= 0.0).or_else(|| self.row_at(t))
    }
}
