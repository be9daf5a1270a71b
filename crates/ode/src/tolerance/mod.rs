//! How much error is allowed in each unknown.
//!
//! With [`Scaling::Absolute`] that never changes. Otherwise `gauge` sets it before each attempt, from the sizes
//! that the unknowns have had and the `noise` in their slopes.

mod cruise;
mod gauge;
mod noise;

use std::rc::Rc;

pub use cruise::ToleranceInCruise;
pub use gauge::{Gauge, GaugeInCruise};

use crate::Options;

/// What is allowed in one unknown.
#[derive(Clone, Copy)]
struct Allowance {
    relative: f64,
    /// The error that a step may make however small the unknown is.
    floor: f64,
    /// An amount that is slight beside the unknown's usual size. It may be far above the floor.
    play: f64,
    /// The part of the floor that is due to rounding.
    noise: f64,
}

/// A clone is a cheap view, to be dropped before the next attempt.
#[derive(Clone)]
pub struct Tolerance {
    /// As it was asked for.
    pub relative: f64,
    /// The least relative tolerance of any unknown.
    pub tightest: f64,
    each: Rc<[Allowance]>,
}

impl Tolerance {
    /// Rounding makes a tighter relative tolerance meaningless.
    const TIGHTEST: f64 = 1e-14;

    pub fn new(options: &Options, n: usize) -> Self {
        let (relative, absolute) = (options.rtol.max(Self::TIGHTEST), options.atol.max(f64::MIN_POSITIVE));
        let each = vec![Allowance { relative, floor: absolute, play: absolute, noise: 0.0 }; n].into();
        Tolerance { relative, tightest: relative, each }
    }

    /// A change in unknown `i` that is slight at any value.
    #[inline]
    pub fn play(&self, i: usize) -> f64 {
        self.each[i].play
    }

    /// A change in unknown `i` that is slight at this value. It is the yardstick of events and diagnoses.
    #[inline]
    pub fn at(&self, i: usize, y: f64) -> f64 {
        self.each[i].play + self.each[i].relative * y.abs()
    }

    /// A change in unknown `i` that no iteration can be relied on to get under.
    #[inline]
    pub fn noise(&self, i: usize) -> f64 {
        self.each[i].noise
    }

    /// The error allowed in unknown `i` at this size, were there no floor.
    fn relative_to(&self, i: usize, size: f64) -> f64 {
        self.each[i].relative * size
    }

    /// The error allowed in a step of unknown `i` from one value to another.
    #[inline]
    pub fn over(&self, i: usize, from: f64, to: f64) -> f64 {
        let Allowance { relative, floor, .. } = self.each[i];
        floor + relative * if from.abs() > to.abs() { from } else { to }.abs()
    }

    /// The root mean square of a vector, in tolerances, over a step from `from` to `to`.
    #[inline]
    pub fn norm(&self, from: &[f64], to: &[f64], entry: impl Fn(usize) -> f64) -> f64 {
        root_mean_square(from.len(), |i| entry(i) / self.over(i, from[i], to[i]))
    }

    /// The same, in changes that are slight at `y`.
    pub fn norm_at(&self, y: &[f64], entry: impl Fn(usize) -> f64) -> f64 {
        root_mean_square(y.len(), |i| entry(i) / self.at(i, y[i]))
    }
}

#[inline]
fn root_mean_square(n: usize, entry: impl Fn(usize) -> f64) -> f64 {
    ((0..n).map(entry).fold(0.0, |squares, entry| squares + entry * entry) / n as f64).sqrt()
}
