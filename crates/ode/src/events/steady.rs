//! Passing a watch of divisors over an explicit step without its curve, by the step's middle stage and its end.

use super::Watch;
use crate::methods::Step;
use crate::rhs::Rhs;

/// A divisor is steady while it stays within this factor of its value at the start.
pub(super) const SWING: f64 = 4.0;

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

pub(super) fn ratio(share: f64) -> f64 {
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
}
