//! Deciding the outcome of a run that can go no further.

use super::stepping::Fault;
use super::{Flow, Pace, Run, end};
use crate::diagnosis::blow_up::{
    Divergence, divergence, doubt_at_end, largest_unknown, pole_beyond_overflow,
};
use crate::diagnosis::divisor::is_harmless;
use crate::diagnosis::referee::Referee;
use crate::diagnosis::undefined_at;
use crate::rhs::Rhs;
use crate::sparsity::is_too_large;
use crate::{Complex, Ending, Instability, Limit, Outcome};
use numeric::linear::{all_finite, largest};

/// The square of a number beyond this is about to overflow.
const HUGE: f64 = 1e150;
const HUGE_IN_SINGLE_PRECISION: f64 = 1e18;
/// How far past a collapse to look, in shortest steps.
const LEAP: f64 = 1024.0;
const MAX_LEAPS: u32 = 32;

impl Run {
    /// The run has reached the end of the span.
    pub(super) fn arrive(&mut self, rhs: &mut Rhs) -> Flow {
        let t = self.step.t;
        if matches!(self.pace, Pace::Adaptive(_))
            && let Some(pole) = divergence(rhs, doubt_at_end(rhs)).filter(|pole| pole.feeds_itself)
        {
            return end(t, Ending::BlowUp { unknown: pole.unknown });
        }
        end(t, Ending::Finished)
    }

    /// The solution is about to leave the range of the numbers.
    pub(super) fn overflowed(&self, rhs: &Rhs) -> Flow {
        let unknown = largest_unknown(&rhs.context.path);
        match pole_beyond_overflow(&rhs.context.path) {
            Some(t) if (t - rhs.context.end) * rhs.context.direction <= 0.0 => {
                end(t, Ending::BlowUp { unknown })
            }
            _ => end(self.step.t, Ending::Limit(Limit::Range(unknown))),
        }
    }

    /// An adaptive step has shrunk to nothing.
    pub(super) fn collapse(&mut self, rhs: &mut Rhs) -> Flow {
        let (t, shortest) = (self.step.t, rhs.context.shortest_step(self.step.t));
        // Rounding in t stops a tight tolerance further from the pole.
        let pole =
            [256.0, 16384.0, 1048576.0].into_iter().find_map(|steps| divergence(rhs, steps * shortest));
        let blow_up = |unknown: usize| end(t, Ending::BlowUp { unknown });
        let is_divisors = |pole: &Divergence| pole.is_faint && self.watch.vanishing_divisor().is_some();
        if let Some(pole) = pole.as_ref().filter(|pole| pole.is_power && !is_divisors(pole)) {
            return blow_up(pole.unknown);
        } else if largest(&self.step.y) > HUGE {
            return self.overflowed(rhs);
        }

        // A guard or switch may lie on the very edge of the domain, where no whole step can reach it.
        let reach = (LEAP * shortest).max(4.0 * self.step.h.abs()).min((rhs.context.end - t).abs());
        self.lay_straight(rhs, reach);
        if let Pace::Adaptive(adaptive) = &mut self.pace
            && adaptive.leaps < MAX_LEAPS
            && all_finite(&self.step.result)
            && let Some(crossing) = self.watch.scan(rhs, &self.step.piece(), true, false)
        {
            adaptive.leaps += 1;
            adaptive.controller.restart();
            return self.keep_step(rhs, Some(crossing));
        }
        if let Some(pole) = pole {
            // A logarithm is still small here, so a divisor that causes it is the better explanation.
            return match self.watch.vanishing_divisor() {
                None => blow_up(pole.unknown),
                divisor => self.undefined_here(rhs, divisor),
            };
        }
        self.lay_straight(rhs, reach);
        if let Some(undefined) = undefined_at(rhs, self.step.end, &self.step.result, None) {
            return end(t, undefined);
        }
        if let Pace::Adaptive(adaptive) = &mut self.pace
            && adaptive.trap.is_pushed_back(rhs, &self.step, self.step.h)
        {
            return end(t, Ending::Chatter { switch: None });
        }
        // A bounded jump can be too sharp for any step to cross within the tolerance.
        let divisor = self.watch.vanishing_divisor();
        if let Pace::Adaptive(adaptive) = &mut self.pace
            && adaptive.leaps < MAX_LEAPS
            && divisor.is_some_and(|divisor| is_harmless(rhs, &self.step.piece(), divisor))
        {
            adaptive.leaps += 1;
            adaptive.controller.restart();
            self.step.has_end_slope = false;
            self.keep_step(rhs, None)?;
            return self.restart(rhs, None, true);
        }
        self.undefined_here(rhs, divisor)
    }

    /// Makes the step one of Euler's, of the given length.
    fn lay_straight(&mut self, rhs: &Rhs, length: f64) {
        let (step, context) = (&mut self.step, &rhs.context);
        step.end = if length >= (context.end - step.t).abs() {
            context.end
        } else {
            step.t + context.direction * length
        };
        step.h = step.end - step.t;
        (0..step.y.len()).for_each(|i| step.result[i] = step.y[i] + step.h * step.slope[i]);
        step.bends.fill(0.0);
    }

    /// What a failed fixed step shows by itself.
    fn breakdown(&mut self, rhs: &mut Rhs, fault: Fault) -> Ending {
        let step = &self.step;
        let stability = if let Pace::Fixed(fixed) = &self.pace { fixed.stability.as_ref() } else { None };
        let attempt = step.as_attempt(false);
        let start = (step.t, &step.y[..], &step.slope[..]);
        let stages = attempt.stages().map(|stage| (stage.t, stage.y, stage.slope));
        let culprit = std::iter::once(start).chain(stages).find(|(_, _, slope)| !all_finite(slope));
        let huge = if self.options.single_precision { HUGE_IN_SINGLE_PRECISION } else { HUGE };
        let overflow = match culprit {
            // A function such as exp overflows long before its argument is huge.
            Some((_, y, slope)) => {
                let amplified = stability.is_some_and(|stability| stability.warning().is_some());
                let grown = largest(y) > 10.0 * largest(rhs.context.path.state(self.reset_row));
                largest(&step.y) > huge
                    || fault == Fault::NotFinite && largest(y) > huge
                    || amplified && grown && slope.iter().any(|slope| slope.is_infinite())
            }
            None => fault == Fault::NotFinite || largest(&step.y) > huge,
        };
        if overflow {
            let range = Ending::Limit(Limit::Range(largest_unknown(&rhs.context.path)));
            let (method, eigenvalue) = (self.options.method, Complex::ZERO);
            let at_any_step = Instability {
                is_too_large: is_too_large(rhs.system, self.step.y.len()),
                method,
                step: step.h.abs(),
                eigenvalue,
                largest_stable_step: 0.0,
            };
            let cause = stability.and_then(|stability| stability.explanation());
            return cause
                .or((!method.is_zero_stable()).then_some(at_any_step))
                .map_or(range, Ending::Unstable);
        }
        // Where a diverging iteration has flown off to says nothing about the equation.
        let nearby = |y: &[f64]| {
            largest(y) <= if fault == Fault::Unsolved { 1e6 * (1.0 + largest(&step.y)) } else { f64::MAX }
        };
        let undefined =
            culprit.filter(|(_, y, _)| nearby(y)).and_then(|(t, y, _)| undefined_at(rhs, t, y, None));
        undefined.unwrap_or(Ending::Stalled { newton: self.options.method.is_implicit() })
    }

    /// A fixed step has failed. Before blaming the method, ask whether the true solution has a pole there.
    pub(super) fn begin_review(&mut self, rhs: &mut Rhs, fault: Fault) -> Flow {
        let outcome = Outcome { t: self.step.t, ending: self.breakdown(rhs, fault) };
        // An explicit method overflows after the pole. An implicit one loses its root some steps before.
        let ahead = if self.options.method.is_implicit() { 30.0 } else { 2.0 } * self.step.h;
        let until = if ahead.abs() < (rhs.context.end - outcome.t).abs() {
            outcome.t + ahead
        } else {
            rhs.context.end
        };
        let Some(referee) = Referee::new(rhs, self.reset_row, until, self.options.max_memory / 4) else {
            return Err(outcome);
        };
        self.review = Some((referee, outcome));
        Ok(())
    }

    pub(super) fn continue_review(&mut self, rhs: &mut Rhs) -> Flow {
        let Some((referee, own)) = &mut self.review else { return Ok(()) };
        let Some(opinion) = referee.advance(rhs) else { return Ok(()) };
        match opinion.ending {
            Ending::BlowUp { .. } => return Err(opinion.clone()),
            Ending::Limit(Limit::Range(_)) => return end(own.t, opinion.ending.clone()),
            _ => {}
        }
        if let (Ending::Unstable(_) | Ending::Limit(_), Pace::Fixed(fixed)) = (&own.ending, &mut self.pace)
            && let Some(stability) = &mut fixed.stability
            && let Some(cause) = stability.explain_from(rhs, referee.path(), self.step.h.abs())
        {
            own.ending = Ending::Unstable(cause);
        }
        Err(own.clone())
    }
}
