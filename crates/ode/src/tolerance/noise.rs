//! The error that rounding in f puts into a step, which no shorter step would cure.

use crate::cruise::Memory;
use crate::methods::Step;
use crate::rhs::{Branches, Rhs};
use numeric::linear::irregular;

/// While noise matters to no unknown, it is measured at one attempt in this many, and after a rejection.
const INTERVAL: u32 = 32;
/// Noise matters once it is this share of the error allowed.
const MATTERS: f64 = 0.01;
/// An error estimate magnifies the noise in its slopes by less than this.
const GAIN: f64 = 2.0;
/// The error allowed is this many times the noise. Both grow with the step, so under a lower one the step would not grow.
const HEADROOM: f64 = 16.0;
/// The integral of noise is noise. It is followed through this many equations.
const DEPTH: usize = 4;
/// About the least share of a step at which a method samples f.
const FIRST_STAGE: f64 = 0.1;
/// Rounding changes a delayed slope by less than this share of it.
const JUMP: f64 = 1e-3;

pub struct Noise {
    /// Zero for an unknown to which it does not matter.
    floors: Vec<f64>,
    /// What the same noise would come to over the whole span.
    drifts: Vec<f64>,
    /// The highest that each floor has been.
    pub loudest: Vec<f64>,
    /// How many more attempts need no measurement.
    calm: u32,
    doubts: Vec<f64>,
    in_slope: Vec<f64>,
    /// A nearby state, and what is found there.
    moved: Vec<f64>,
    other: Vec<f64>,
}

impl Noise {
    pub fn new(n: usize) -> Self {
        let [floors, drifts, loudest, doubts, in_slope, moved, other] = std::array::from_fn(|_| vec![0.0; n]);
        Noise { floors, drifts, loudest, calm: 0, doubts, in_slope, moved, other }
    }

    #[inline]
    pub fn floor(&self, i: usize) -> f64 {
        HEADROOM * self.floors[i]
    }

    #[inline]
    pub fn drift(&self, i: usize) -> f64 {
        self.drifts[i]
    }

    /// While it is calm, it matters to no unknown.
    pub fn carry(&mut self, memory: &mut Memory) {
        memory.count(&mut self.calm);
    }

    /// Has the next attempt measure it.
    pub fn suspect(&mut self) {
        self.calm = 0;
    }

    #[inline]
    pub fn update(&mut self, rhs: &mut Rhs, step: &Step) {
        match self.calm.checked_sub(1) {
            Some(calm) => self.calm = calm,
            None => self.measure(rhs, step),
        }
    }

    #[inline(never)]
    fn measure(&mut self, rhs: &mut Rhs, step: &Step) {
        let (h, tolerance) = (step.h.abs(), rhs.tolerance());
        self.floors.fill(0.0);
        self.drifts.fill(0.0);
        self.calm = INTERVAL;
        for _ in 0..DEPTH {
            for ((doubt, y), floor) in self.doubts.iter_mut().zip(&step.y).zip(&self.floors) {
                *doubt = f64::EPSILON * y.abs() + floor;
            }
            self.measure_in_slope(rhs, step);
            let mut spreads = false;
            // An unknown's floor is set once, or it would feed on itself.
            for (i, floor) in self.floors.iter_mut().enumerate().filter(|(_, floor)| **floor == 0.0) {
                // A stiff unknown forgets its noise long before the step is over.
                let damping = if step.method.is_implicit() { rhs.context.damping[i] } else { 0.0 };
                let [noise, drift] =
                    [h, rhs.context.span].map(|time| GAIN * self.in_slope[i] * time / (1.0 + time * damping));
                let allowed = tolerance.relative_to(i, step.y[i].abs() + h * step.slope[i].abs());
                if noise.is_finite() && noise > MATTERS * allowed + f64::MIN_POSITIVE {
                    (*floor, self.drifts[i], self.calm) = (noise, drift, 0);
                    self.loudest[i] = self.loudest[i].max(noise);
                    spreads |= noise > tolerance.relative * step.y[i].abs();
                }
            }
            if !spreads {
                break;
            }
        }
    }

    /// Asks the system or, if it cannot say, sees what a change in the last bits does.
    fn measure_in_slope(&mut self, rhs: &mut Rhs, step: &Step) {
        let Noise { doubts, in_slope, moved, other, .. } = self;
        let is_told =
            rhs.ask(step.t, &step.y, Branches::Frozen, |system, at| system.rounding(at, doubts, in_slope));
        if !is_told {
            in_slope.fill(0.0);
        } else if step.y.contains(&0.0) && step.t == rhs.context.start {
            // A start at 0/0 is exact, but the stages beside it are not.
            for (i, moved) in moved.iter_mut().enumerate() {
                *moved = step.y[i] + FIRST_STAGE * step.h * step.slope[i];
            }
            let t = step.time(FIRST_STAGE);
            rhs.ask(t, moved, Branches::Frozen, |system, at| system.rounding(at, doubts, other));
            in_slope.iter_mut().zip(&*other).for_each(|(noise, &other)| *noise = noise.max(other));
        }
        // A system cannot know what rounding in t does to the past that it is given.
        if !is_told || !rhs.context.past.values.is_empty() {
            for (i, moved) in moved.iter_mut().enumerate() {
                *moved = step.y[i] + 4.0 * irregular(i) * doubts[i];
            }
            rhs.probe(
                step.t + (4.0 * f64::EPSILON * step.t).copysign(step.h),
                moved,
                Branches::Frozen,
                other,
            );
            for (i, noise) in in_slope.iter_mut().enumerate() {
                let change = (other[i] - step.slope[i]).abs();
                // So great a change is a jump in the past, which is no noise.
                if !is_told || change < JUMP * step.slope[i].abs() {
                    *noise = noise.max(change);
                }
            }
        }
    }
}
