//! Noticing when stability, and not accuracy, sets the step of an adaptive method.

use super::spectrum::Spectrum;
use crate::cruise::{Memory, Term, Test};
use crate::methods::Step;
use crate::rhs::Rhs;
use crate::{Complex, Method};
use numeric::linear::lesser;

/// How many more steps must speak for a change of method than against it.
const TO_SWITCH: u32 = 15;
/// A warning waits longer, since a few such steps at the end of a decay cost nothing.
const TO_WARN: u32 = 60;
/// The explicit method would be comfortable with steps under this share of its limit.
const COMFORTABLE: f64 = 0.1;
/// Far from the limit, a run that only warns looks at one step in this many.
const CALM_INTERVAL: u32 = 8;
/// A large system's eigenvalues are estimated once in this many explicit steps.
pub const SURVEY_INTERVAL: u64 = 128;
/// A step that has come to this share of its limit is held by it.
const HELD: f64 = 0.75;
/// The weight of the latest step in the running mean.
const LATEST: f64 = 0.25;

pub struct StiffnessWatch {
    /// The explicit method's limit on h|λ|, and the share of it that accuracy alone would not reach.
    limit: f64,
    share: f64,
    /// A running mean of h|λ|, since a step held by stability tends to swing about the limit.
    reach: f64,
    score: u32,
    /// How many more steps need no look.
    calm: u32,
    /// Made at the first survey.
    spectrum: Option<Box<Spectrum>>,
}

impl StiffnessWatch {
    pub fn new(explicit: Method, rtol: f64) -> Self {
        let limit = explicit.largest_stable_step(-Complex::ONE).unwrap_or(f64::INFINITY);
        // A step that resolves a mode to the tolerance has h|λ| of about rtol to the error's exponent.
        let share = (4.0 * libm::pow(rtol, explicit.error_exponent())).clamp(0.25, 0.6);
        StiffnessWatch { limit, share, reach: 0.0, score: 0, calm: 0, spectrum: None }
    }

    /// Whether this step may pass without a look.
    #[inline]
    pub fn skips(&mut self) -> bool {
        self.calm = self.calm.saturating_sub(1);
        self.calm > 0
    }

    /// Takes in h|λ| for the fastest mode of an accepted step.
    pub fn note(&mut self, reach: f64, is_implicit: bool) {
        if self.score == 0 && reach < 0.5 * self.share * self.limit {
            self.calm = CALM_INTERVAL;
        }
        self.reach += LATEST * (lesser(reach, 2.0 * self.limit) - self.reach);
        let reach = self.reach;
        let misfit =
            if is_implicit { reach < COMFORTABLE * self.limit } else { reach > self.share * self.limit };
        self.score = if misfit { self.score.saturating_add(1) } else { self.score.saturating_sub(1) };
    }

    pub fn carry(&mut self, memory: &mut Memory, is_auto: bool, is_warned: bool) {
        let alarm = if is_auto {
            TO_SWITCH
        } else if is_warned {
            u32::MAX
        } else {
            TO_WARN
        };
        // `auto` looks at every step.
        let rest = if is_auto { 0 } else { CALM_INTERVAL };
        self.calm = self.calm.min(rest);
        memory.number(&mut self.reach).count(&mut self.score).count(&mut self.calm);
        memory.given([rest.into(), alarm.into(), self.limit, self.share]);
    }

    /// As [`skips`](Self::skips) and [`note`](Self::note), but stops short of a switch or a warning. `is_unhindered` is
    /// `None` for an implicit step, and `rate` gives the size of the fastest eigenvalue.
    pub fn cruise<'s>(
        carried: [Term<'s>; 7],
        h: Term<'s>,
        is_unhindered: Option<Test<'s>>,
        rate: &dyn Fn() -> Term<'s>,
    ) {
        let ([mean, score, calm, rest, alarm, limit, share], scribe) = (carried, h.scribe());
        let [new_mean, new_score, new_calm] =
            [mean, score, (calm - 1.0).larger(0.0)].map(|now| scribe.variable(now));
        scribe.when(new_calm.equals(0.0), &mut || {
            let reach = scribe.variable(0.0);
            let mut look = || reach.set(rate() * h.abs());
            match is_unhindered {
                Some(is_unhindered) => scribe.when(!is_unhindered, &mut look),
                None => look(),
            }
            scribe.stop_unless_finite(&[reach]);
            scribe.when(score.equals(0.0) & reach.below(share * 0.5 * limit), &mut || new_calm.set(rest));
            new_mean.set(mean + (reach.lesser(limit * 2.0) - mean) * LATEST);
            let misfit = match is_unhindered {
                Some(_) => new_mean.above(share * limit),
                None => new_mean.below(limit * COMFORTABLE),
            };
            new_score.set(scribe.choose(misfit, score + 1.0, (score - 1.0).larger(0.0)));
            scribe.stop_unless(new_score.below(alarm));
        });
        mean.keep(new_mean);
        score.keep(new_score);
        calm.keep(new_calm);
    }

    /// Looks for a fast mode that the stages do not show. As heat enters a cold rod, they show only the front,
    /// where tiny values grow.
    #[cold]
    pub fn survey(&mut self, rhs: &mut Rhs, step: &Step) {
        let spectrum = self.spectrum.get_or_insert_with(|| Box::new(Spectrum::new(step.y.len())));
        let modes = spectrum.at(rhs, step.t, &step.y);
        if modes.iter().any(|mode| mode.norm() * step.h.abs() > HELD * self.limit) {
            (self.score, self.reach) = (self.score.max(TO_WARN), self.limit);
        }
    }

    pub fn merits_warning(&self) -> bool {
        self.score >= TO_WARN
    }

    /// Whether the other kind of method would do better.
    pub fn merits_switch(&self) -> bool {
        self.score >= TO_SWITCH
    }

    pub fn start_again(&mut self) {
        self.score = 0;
    }
}
