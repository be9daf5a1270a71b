//! Bisecting a step for a pulse in f, or a gap in its domain, that the stages have missed.

use super::Bounds;
use crate::path::Piece;
use crate::rhs::{Branches, Rhs};
use crate::{Sweep, System};
use numeric::linear::all_finite;

/// Stretches are cut off centre, so that the cuts keep no rhythm and avoid round numbers.
const CUT: f64 = 0.4862;
/// The most stretches cut in one step.
const MOST_CUTS: u32 = 500;
/// A bound that is still infinite over this share of the step is taken for a divisor's zero, and waits its turn.
const NARROW: f64 = 1e-3;
/// What a sample stands for is no wider than this share of the step, since the stages see anything wider.
const WIDEST: f64 = 0.125;
/// A sample counts if it would move the result by this many tolerances. The interpolant's own error does less.
const TELLING: f64 = 10.0;
/// The interpolant may stray from the domain by this many tolerances where the solution does not.
const STRAY: f64 = 100.0;

/// A stretch that its bounds did not clear, and in which one sample found nothing.
struct Doubt {
    from: f64,
    cut: f64,
    to: f64,
    /// How much of f may be hidden there, in tolerances per unit of time.
    height: f64,
}

pub struct Search {
    bounds: Bounds,
    slopes: Vec<Sweep>,
    /// The stretches still to be cleared, tallest last.
    doubts: Vec<Doubt>,
    y: Vec<f64>,
    slope: Vec<f64>,
    rate: Vec<f64>,
    noise: Vec<f64>,
}

impl Search {
    pub fn new(system: &dyn System, n: usize) -> Self {
        Search {
            bounds: Bounds::new(system, n),
            slopes: vec![Sweep::constant(0.0); n],
            doubts: Vec::new(),
            y: vec![0.0; n],
            slope: vec![0.0; n],
            rate: vec![0.0; n],
            noise: vec![0.0; n],
        }
    }

    /// If the step has missed something, the length of one that leads up to it.
    ///
    /// The stretch that may hide the tallest pulse is cut first. A real pulse keeps its height as its stretch
    /// narrows, so a formula whose bounds stay loose cannot draw all the effort away from it.
    pub fn shorter_step(&mut self, rhs: &mut Rhs, piece: &Piece) -> Option<f64> {
        self.bounds.earn(rhs, piece);
        self.doubts.clear();
        let allowance = self.bounds.allowance;
        let mut missed = self.examine(rhs, piece, (piece.t0, piece.t1));
        for _ in 0..MOST_CUTS {
            if missed.is_some() {
                // Only searches that find nothing are charged for.
                self.bounds.allowance = allowance;
                break;
            }
            let Doubt { from, cut, to, .. } = self.doubts.pop()?;
            missed = self.examine(rhs, piece, (from, cut)).or_else(|| self.examine(rhs, piece, (cut, to)));
        }
        missed
    }

    /// Bounds a stretch. If it may hold a gap or hide enough to matter, samples it, and either returns the length
    /// of a better step or keeps it among the doubts.
    fn examine(&mut self, rhs: &mut Rhs, piece: &Piece, (from, to): (f64, f64)) -> Option<f64> {
        let (slopes, length) = (&mut self.slopes, (to - from).abs());
        self.bounds.ask(rhs, piece, (from, to), |system, over| system.bound_slope(over, slopes))?;
        let height = rhs.tolerance().norm(piece.y0, piece.y1, |i| slopes[i].hidden);
        if !(height * length > 1.0 || slopes.iter().any(|slope| slope.range.has_gap)) {
            return None;
        }
        let cut = from + CUT * (to - from);
        if self.was_missed(rhs, piece, cut, length) {
            return Some((from - piece.t0).abs().max(0.25 * length));
        }
        let is_at_zero = height.is_infinite() && length < NARROW * (piece.t1 - piece.t0).abs();
        let height = if is_at_zero { 0.0 } else { height };
        let place = self.doubts.partition_point(|other| other.height <= height);
        self.doubts.insert(place, Doubt { from, cut, to, height });
        None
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
        let tells = |rhs: &Rhs, noise: &[f64]| {
            let defect = |i: usize| ((self.slope[i] - self.rate[i]).abs() - noise[i]).max(0.0);
            rhs.tolerance().norm(piece.y0, piece.y1, |i| width * defect(i).min(self.slopes[i].hidden))
                > TELLING
        };
        self.noise.fill(0.0);
        tells(rhs, &self.noise) && {
            // Beside 0/0, cancellation makes a spike of its own.
            let exact = vec![0.0; self.y.len()];
            rhs.ask(t, &self.y, Branches::Frozen, |system, at| system.rounding(at, &exact, &mut self.noise));
            tells(rhs, &self.noise)
        }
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
