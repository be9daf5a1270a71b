//! Finding what falls between the samples of a step, from the system's bounds over stretches of it.
//!
//! A bound only says where to look. A step is refused for a value of f actually found there, so a loose
//! bound costs a search and never a shorter step.

mod search;

pub use search::Search;

use crate::path::Piece;
use crate::rhs::Rhs;
use crate::{Region, Sweep, System};

/// A run starts with this many bounds in hand. It earns as many again over its span, so that none of it goes
/// unsearched, and a few with each step. Ordinary steps take one.
const FIRST_ALLOWANCE: u32 = 20_000;
const EARNINGS: u32 = 16;
/// No stretch under this share of its step is looked into.
const FINEST: f64 = 1e-9;
/// Nor is one of fewer shortest steps than this, in which time itself is too coarse.
const COARSE: f64 = 16.0;

/// Puts questions to the system about stretches of a step, within a bounded effort.
pub struct Bounds {
    y: Vec<Sweep>,
    delayed: Vec<Sweep>,
    allowance: u32,
}

impl Bounds {
    pub fn new(system: &dyn System, n: usize) -> Self {
        let sweeps = |count: usize| vec![Sweep::constant(0.0); count];
        Bounds { y: sweeps(n), delayed: sweeps(system.delays().len()), allowance: FIRST_ALLOWANCE }
    }

    pub fn earn(&mut self, rhs: &Rhs, piece: &Piece) {
        let share = ((piece.t1 - piece.t0) / rhs.context.span).abs().min(1.0);
        let earned = EARNINGS + (share * f64::from(FIRST_ALLOWANCE)) as u32;
        self.allowance = self.allowance.saturating_add(earned);
    }

    /// Asks about the stretch between two times, unless it is too short to matter or the allowance is spent.
    pub fn ask<R>(
        &mut self,
        rhs: &mut Rhs,
        piece: &Piece,
        (from, to): (f64, f64),
        question: impl FnOnce(&mut dyn System, &Region) -> R,
    ) -> Option<R> {
        let (context, length) = (&*rhs.context, (to - from).abs());
        if length < FINEST * (piece.t1 - piece.t0).abs() || length < COARSE * context.shortest_step(to) {
            return None;
        }
        self.allowance = self.allowance.checked_sub(1)?;
        self.y.iter_mut().enumerate().for_each(|(unknown, y)| *y = piece.sweep(unknown, from, to));
        context.past.bound(rhs.system, &context.path, piece, (from, to), &mut self.delayed);
        let (t, branches) = (Sweep::line(from, to), &context.branches[..]);
        Some(question(rhs.system, &Region { t, y: &self.y, delayed: &self.delayed, branches }))
    }
}
