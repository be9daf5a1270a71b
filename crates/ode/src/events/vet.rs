//! Telling a guard that crosses its level from one that only the method's error carries across.
//!
//! A solution of x′ = −x never reaches 0, but once it is under the tolerance its interpolant may.

use super::{Crossing, Watch};
use crate::methods::Step;
use crate::rhs::{Branches, Rhs};
use numeric::linear::irregular;

/// A guard is in doubt only if it began the step within this many tolerances of its level.
const NEAR: f64 = 100.0;
/// The field is sampled this share of the way back from the crossing to the start of the step. A rate that
/// fades in proportion never arrives; one that fades as a root, like a draining tank's, does.
const SHORT_OF: f64 = 1e-4;
const FADED: f64 = 10.0 * SHORT_OF;
/// A narrow guard's rate is found over no less than this share of the usual time, to stay clear of rounding.
const BRIEFEST: f64 = 1e-6;

impl Watch {
    /// How fast guard `k` nears its level, along the run, at a point that moves with the given velocity.
    fn rate(&mut self, rhs: &mut Rhs, k: usize, point: (f64, &[f64]), velocity: &[f64], dt: f64) -> f64 {
        let [ahead, behind] = [dt, -dt].map(|dt| {
            self.sampler.sample_moved(rhs, point, dt, &|i| dt * velocity[i], &mut self.spare[2]);
            self.spare[2][k]
        });
        self.tracks[k].side * rhs.context.direction * (behind - ahead) / (2.0 * dt)
    }

    /// Unmarks the guards that f does not drive through their level here. They fire later, if they go on
    /// through by more than the tolerance. The step's stages are used as scratch space.
    pub fn vet(&mut self, rhs: &mut Rhs, step: &mut Step, crossing: &Crossing) {
        if !self.tracks.iter().any(|track| track.fires && track.is_guard()) {
            return;
        }
        let (t, n, tolerance) = (crossing.t, step.y.len(), rhs.tolerance());
        let mut scratch = std::mem::take(&mut step.stage_states);
        let [root, short, slope, arrival] = std::array::from_fn({
            let mut vectors = scratch.chunks_mut(n);
            move |_| vectors.next().unwrap_or_default()
        });
        step.piece().state_at(t, root);
        self.measure_change(rhs, (t, root), 0.0, &|i| irregular(i) * tolerance.at(i, root[i]));
        self.sampler.sample_moved(rhs, (step.t, &step.y), 0.0, &|_| 0.0, &mut self.spare[1]);
        (0..n).for_each(|i| short[i] = root[i] + SHORT_OF * (step.y[i] - root[i]));
        arrival.copy_from_slice(&self.arrival);
        let (just_before, dt) =
            (t + SHORT_OF * (step.t - t), 0.01 * step.h.abs().max(1e-3 * rhs.context.span));
        // A difference over `dt` would reach right across a guard that is narrower than that.
        let brief = (0.01 * self.window).max(BRIEFEST * dt).min(dt);
        for k in 0..self.sampler.guards {
            let (play, distance) = (self.spare[0][k], (self.spare[1][k] - self.tracks[k].level()).abs());
            if !(self.tracks[k].fires && (distance < NEAR * play || self.tracks[k].slack > 0.0)) {
                continue;
            }
            rhs.probe(just_before, short, Branches::Frozen, slope);
            let driven = self.rate(rhs, k, (just_before, short), slope, dt);
            let at_start = self
                .rate(rhs, k, (step.t, &step.y), &step.slope, dt)
                .abs()
                .max(distance / (t - step.t).abs());
            let fades = driven.abs() <= FADED * at_start
                && self.rate(rhs, k, (t, root), slope, brief)
                    <= 0.5 * self.rate(rhs, k, (t, root), arrival, brief).abs();
            if fades || self.tracks[k].slack > 0.0 && driven < 0.0 {
                let track = &mut self.tracks[k];
                (track.fires, track.slack) = (false, 2.0 * track.slack + 10.0 * play);
            }
        }
        step.stage_states = scratch;
    }
}
