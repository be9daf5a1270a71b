//! Passing a watch of divisors over an explicit step without its curve, by the step's middle stage and its end.

use super::Watch;
use crate::cruise::{Memory, Stages, Term};
use crate::methods::Step;
use crate::rhs::Rhs;

/// A divisor is steady while it stays within this factor of its value at the start.
const SWING: f64 = 4.0;

/// Whether a divisor keeps clear of zero, given its values at the start, in the middle and at the end. The middle parts
/// the step in the `ratio` of before to after. A dip is convex, and so lies above the continuations of its chords.
#[inline]
fn keeps_clear([start, middle, end]: [f64; 3], ratio: f64) -> bool {
    let per_start = 1.0 / start;
    let (middle, end) = (middle * per_start, end * per_start);
    let [behind, ahead] = [middle - (end - middle) * ratio, middle + (middle - 1.0) * (1.0 / ratio)];
    behind > 0.5
        && ahead > 0.5 * end
        && [middle, end].iter().all(|value| (1.0 / SWING..SWING).contains(value))
}

fn ratio(share: f64) -> f64 {
    share / (1.0 - share)
}

impl Watch {
    /// Moves on over the step if it shows every divisor clear of zero. Returns whether it does.
    pub fn passes_steadily(&mut self, rhs: &mut Rhs, step: &Step) -> bool {
        let Some(tableau) = step.method.tableau() else { return false };
        let (stage, [ends, middles, _]) = (tableau.middle_stage(), &mut self.spare);
        self.sampler.sample_at(rhs, step.end, &step.result, ends);
        self.sampler.sample_at(rhs, step.stage_times[stage], &step.stage_states[step.slot(stage)], middles);
        let ratio = ratio(tableau.c[stage]);
        let steady = self.values.iter().zip(&*middles).zip(&*ends).all(|((&start, &middle), &end)| {
            keeps_clear([start, middle, end], ratio) || start.is_nan() && middle.is_nan() && end.is_nan()
        });
        if steady {
            std::mem::swap(&mut self.values, &mut self.spare[0]);
        }
        steady
    }

    /// Each divisor's value, and then the greatest size of each.
    pub fn put(&self, memory: &mut Memory) {
        memory.put(&self.values);
        self.values.iter().for_each(|_| _ = memory.put(&[0.0]));
    }

    /// The run's own `watch` follows this one to time `t`.
    pub fn resume(&mut self, memory: &mut Memory, watch: &mut Watch, t: f64) {
        memory.take_into(&mut self.values);
        for (track, value) in watch.tracks.iter_mut().zip(&self.values) {
            track.move_to(memory.take::<1>()[0].copysign(*value));
        }
        watch.follow(self, t);
    }

    /// As [`passes_steadily`](Self::passes_steadily), and stops unless it does. `share` is the place of `stage` in the step.
    pub fn cruise<'s>(carried: &[Term<'s>], stages: &Stages<'s>, (stage, share): (usize, f64)) {
        let ((values, sizes), scribe) = (carried.split_at(carried.len() / 2), stages.t.scribe());
        let ends = scribe.divisors(values.len(), stages.end, &stages.result);
        let middles = scribe.divisors(values.len(), stages.taken[stage].0, &stages.taken[stage].1);
        for (k, &start) in values.iter().enumerate() {
            let per_start = scribe.number(1.0) / start;
            let (middle, end) = (middles[k] * per_start, ends[k] * per_start);
            let (behind, ahead) =
                (middle - (end - middle) * ratio(share), middle + (middle - 1.0) * (1.0 / ratio(share)));
            scribe.stop_unless(behind.above(0.5) & ahead.above(end * 0.5));
            scribe.stop_unless(!middle.lesser(end).below(1.0 / SWING) & middle.larger(end).below(SWING));
            start.keep(ends[k]);
            sizes[k].keep(sizes[k].larger(ends[k].abs()));
        }
    }
}
