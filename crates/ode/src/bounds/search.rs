//! Bisecting a step for a pulse in f, or a gap in its domain, that the stages have missed.

use super::Bounds;
use crate::path::Piece;
use crate::rhs::{Branches, Rhs};
use crate::{Sweep, System};
use numeric::linear::all_finite;

/// Stretches are cut off centre, so that the cuts keep no rhythm and avoid round numbers.
const CUT: f64 = 0.4862;
/// The most stretches bounded in one step.
const MOST_STRETCHES: u32 = 1000;
/// What a sample stands for is no wider than this share of the step, since the stages see anything wider.
const WIDEST: f64 = 0.125;
/// A sample counts if it would move the result by this many tolerances. The interpolant's own error does less.
const TELLING: f64 = 10.0;
/// The interpolant may stray from the domain by this many tolerances where the solution does not.
const STRAY: f64 = 100.0;

pub struct Search {
    bounds: Bounds,
    slopes: Vec<Sweep>,
    /// The ends of the stretches still to be cleared, latest first.
    ends: Vec<f64>,
    y: Vec<f64>,
    slope: Vec<f64>,
    rate: Vec<f64>,
}

impl Search {
    pub fn new(system: &dyn System, n: usize) -> Self {
        Search {
            bounds: Bounds::new(system, n),
            slopes: vec![Sweep::constant(0.0); n],
            ends: Vec::new(),
            y: vec![0.0; n],
            slope: vec![0.0; n],
            rate: vec![0.0; n],
        }
    }

    /// If the step has missed something, the length of one that leads up to it.
    pub fn shorter_step(&mut self, rhs: &mut Rhs, piece: &Piece) -> Option<f64> {
        self.bounds.earn();
        self.ends.clear();
        self.ends.push(piece.t1);
        let (mut from, allowance) = (piece.t0, self.bounds.allowance);
        for _ in 0..MOST_STRETCHES {
            let to = *self.ends.last()?;
            if !self.is_in_doubt(rhs, piece, (from, to)) {
                from = self.ends.pop()?;
                continue;
            }
            let (cut, length) = (from + CUT * (to - from), (to - from).abs());
            if self.was_missed(rhs, piece, cut, length) {
                // Only searches that find nothing are charged for.
                self.bounds.allowance = allowance;
                return Some((from - piece.t0).abs().max(0.25 * length));
            }
            self.ends.push(cut);
        }
        None
    }

    /// Whether a stretch may hold a gap, or hide enough to matter.
    fn is_in_doubt(&mut self, rhs: &mut Rhs, piece: &Piece, stretch: (f64, f64)) -> bool {
        let (slopes, length) = (&mut self.slopes, stretch.1 - stretch.0);
        self.bounds.ask(rhs, piece, stretch, |system, over| system.bound_slope(over, slopes)).is_some()
            && slopes.iter().any(|slope| slope.hidden > 0.0 || slope.range.has_gap)
            && (slopes.iter().any(|slope| slope.range.has_gap)
                || rhs.tolerance().norm(piece.y0, piece.y1, |i| length * slopes[i].hidden) > 1.0)
    }

    /// Whether f, at a time in the stretch just bounded, is not what the step took it to be.
    fn was_missed(&mut self, rhs: &mut Rhs, piece: &Piece, t: f64, length: f64) -> bool {
        piece.state_at(t, &mut self.y);
        rhs.probe(t, &self.y, Branches::Frozen, &mut self.slope);
        if !all_finite(&self.slope) {
            return !self.has_strayed(rhs, piece, t);
        }
        piece.rate_at(t, &mut self.rate);
        let width = length.min(WIDEST * (piece.t1 - piece.t0).abs());
        let defect = |i: usize| (self.slope[i] - self.rate[i]).abs().min(self.slopes[i].hidden);
        rhs.tolerance().norm(piece.y0, piece.y1, |i| width * defect(i)) > TELLING
    }

    /// Whether f has a value after all, once a slight overshoot of the step's ends is taken back.
    fn has_strayed(&mut self, rhs: &mut Rhs, piece: &Piece, t: f64) -> bool {
        for (i, y) in self.y.iter_mut().enumerate() {
            let (y0, y1) = (piece.y0[i], piece.y1[i]);
            let inside = y.max(y0.min(y1)).min(y0.max(y1));
            if rhs.tolerance().norm(piece.y0, piece.y1, |k| if k == i { *y - inside } else { 0.0 }) < STRAY {
                *y = inside;
            }
        }
        rhs.probe(t, &self.y, Branches::Frozen, &mut self.slope);
        all_finite(&self.slope)
    }
}
