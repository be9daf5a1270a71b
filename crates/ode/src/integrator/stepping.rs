//! Attempting a step, and accepting or rejecting it.

use super::{Flow, Pace, Run, end};
use crate::control::BLIND;
use crate::diagnosis::rest::RestFinder;
use crate::diagnosis::stiffness::SURVEY_INTERVAL;
use crate::diagnosis::trap::Crawl;
use crate::diagnosis::uniqueness::branching_unknown;
use crate::methods::NewtonFailed;
use crate::rhs::Rhs;
use crate::sparsity::{SMALL, is_too_large};
use crate::tolerance::Gauge;
use crate::{Concern, Ending, Limit, Method};
use numeric::linear::all_finite;

/// The most passes over a step that reads its own interior through a short delay.
const MAX_PASSES: u32 = 10;

/// Why an attempt is no good.
#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    /// Its error is this many tolerances.
    Inaccurate(f64),
    /// It met a value that is not finite, or the zero of a divisor.
    NotFinite,
    /// An iteration did not converge.
    Unsolved,
}

impl Run {
    /// Does one attempt's worth of work.
    pub(super) fn attempt(&mut self, rhs: &mut Rhs) -> Flow {
        if self.review.is_some() {
            return self.continue_review(rhs);
        }
        if !std::mem::replace(&mut self.started, true) {
            self.warn_of_method();
            self.restart(rhs, None, true)?;
            if !rhs.system.is_lipschitz()
                && let Some(unknown) = branching_unknown(rhs, self.step.t, &self.step.y)
            {
                self.warn(self.step.t, Concern::NotUnique { unknown });
            }
        }
        if rhs.context.stats.steps >= self.options.max_steps {
            return end(self.step.t, Ending::Limit(Limit::Steps(self.options.max_steps)));
        }
        if rhs.context.path.len() >= self.thinning.due {
            self.thin(rhs.context);
        }
        self.make_room(rhs.context, 1, 0)?;
        if let Some(close_up) = self.close_up.take() {
            return self.follow(rhs, close_up);
        }
        match self.pace {
            Pace::Fixed(_) => self.attempt_fixed(rhs),
            Pace::Adaptive(_) => self.attempt_adaptive(rhs),
        }
    }

    /// A method that cannot converge still runs.
    fn warn_of_method(&mut self) {
        let method = self.options.method;
        let Some(theory) = Some(method).filter(|method| !method.is_built_in()).and_then(Method::theory)
        else {
            return;
        };
        if method.order() == 0 {
            self.warn(self.step.t, Concern::Inconsistent { method });
        } else if let Some(root) = theory.unstable_root() {
            self.warn(self.step.t, Concern::NotZeroStable { method, root });
        }
    }

    #[inline(never)]
    fn attempt_fixed(&mut self, rhs: &mut Rhs) -> Flow {
        if let Pace::Fixed(fixed) = &mut self.pace {
            if !fixed.mesh.propose(rhs.context, &mut self.step) {
                return end(self.step.t, Ending::Stalled { newton: false });
            }
            if let Some(stability) = &mut fixed.stability {
                stability.before_step(rhs, &self.step);
            }
        }
        let fault = self.try_step(rhs, false).err();
        rhs.show(|observer| observer.attempt(&self.step.as_attempt(fault.is_none())));
        if let Some(fault) = fault {
            return self.begin_review(rhs, fault);
        }
        self.stepper.accept(&self.step);
        let crossing = self.watch.scan(rhs, &self.step.piece(), true, false);
        self.keep_step(rhs, crossing)
    }

    fn attempt_adaptive(&mut self, rhs: &mut Rhs) -> Flow {
        let Pace::Adaptive(adaptive) = &mut self.pace else { return Ok(()) };
        let stop = adaptive.breakpoints.next().map_or(rhs.context.end, |next| next.min(rhs.context.end));
        let moves = adaptive.controller.propose(rhs, &mut self.step, stop);
        let blind =
            self.step.end != stop && self.step.h.abs() < BLIND * rhs.context.shortest_step(self.step.t);
        if !moves || blind && self.watch.vanishing_divisor().is_some() {
            return self.look_closer(rhs, stop);
        }
        let tried = self.try_step(rhs, true);
        if tried.is_ok() && self.rejects_unseen(rhs) {
            return Ok(());
        }
        let meets_zero = tried.and_then(|()| self.doubt_divisors(rhs));
        let fault = meets_zero.err();
        rhs.show(|observer| observer.attempt(&self.step.as_attempt(fault.is_none())));
        let Pace::Adaptive(adaptive) = &mut self.pace else { return Ok(()) };
        let error = if let Some(Fault::Inaccurate(error)) = fault { Some(error) } else { None };
        rhs.context.stats.rejected += u64::from(fault.is_some());
        match adaptive.trap.after_attempt(
            rhs,
            &self.step,
            fault.is_some(),
            fault.is_some() && error.is_none(),
        ) {
            Some(Crawl::Trapped(since)) => return end(since, Ending::Chatter { switch: None }),
            Some(Crawl::AtEdge) => return self.collapse(rhs),
            None if fault.is_some() => {
                adaptive.controller.reject(&self.step, error);
                self.gauge.iter_mut().for_each(Gauge::reject);
                return Ok(());
            }
            None => {}
        }
        adaptive.leaps = 0;
        adaptive.controller.accept(&self.step);
        if let Some(gauge) = &mut self.gauge {
            gauge.accept(&rhs.context.tolerance, &self.step);
        }
        self.stepper.accept(&self.step);
        let touched_zero = adaptive.divisors.touched_zero.filter(|_| meets_zero == Ok(true));
        let searched = self.watch.tracks.is_empty()
            || meets_zero == Ok(false) && self.watch.follow(&adaptive.divisors, self.step.end);
        self.weigh_stiffness(rhs);
        let is_last = self.step.end == rhs.context.end;
        let crossing = if searched { None } else { self.watch.scan(rhs, &self.step.piece(), is_last, true) };
        if let Some(crossing) = &crossing {
            self.watch.vet(rhs, &mut self.step, crossing);
        } else if touched_zero.is_some() {
            return self.undefined_here(rhs, touched_zero);
        }
        let from = self.step.t;
        self.keep_step(rhs, crossing)?;
        if RestFinder::is_due(rhs.context, self.step.t - from) {
            self.seek_rest(rhs)?;
        }
        Ok(())
    }

    /// Rejects a step whose stages have missed something that the system's bounds lead to.
    #[inline]
    fn rejects_unseen(&mut self, rhs: &mut Rhs) -> bool {
        let Pace::Adaptive(adaptive) = &mut self.pace else { return false };
        let Some(search) = &mut adaptive.search else { return false };
        let Some(size) = search.shorter_step(rhs, &self.step.piece()) else { return false };
        rhs.show(|observer| observer.attempt(&self.step.as_attempt(false)));
        rhs.context.stats.rejected += 1;
        adaptive.controller.shorten(size);
        true
    }

    fn seek_rest(&mut self, rhs: &mut Rhs) -> Flow {
        let Pace::Adaptive(adaptive) = &mut self.pace else { return Ok(()) };
        if !adaptive.rest.settle(rhs, &mut self.step) {
            return Ok(());
        }
        self.make_room(rhs.context, 1, 0)?;
        rhs.context.path.push(self.step.t, &self.step.y, &[]);
        self.restart(rhs, None, false)
    }

    /// A divisor smaller than the tolerance can change sign by error alone. So the step is rejected, and
    /// the zero is believed only if it is still there in steps a thousand times shorter. Returns whether it is.
    fn doubt_divisors(&mut self, rhs: &mut Rhs) -> Result<bool, Fault> {
        let (Pace::Adaptive(adaptive), step) = (&mut self.pace, &mut self.step) else { return Ok(false) };
        if adaptive.divisors.tracks.is_empty() {
            return Ok(false);
        }
        if self.readings.is_some() && adaptive.divisors.passes_steadily(rhs, step) {
            return Ok(false);
        }
        if step.is_straight {
            step.is_straight = false;
            self.stepper.interpolate(rhs, step);
            if !all_finite(&step.bends) {
                return Err(Fault::NotFinite);
            }
        }
        if !adaptive.divisors.finds_zero(rhs, &step.piece()) {
            return Ok(false);
        }
        adaptive.divisors.arm(rhs, step, None);
        adaptive.doubted.take_if(|(end, _)| (step.t - *end) * step.h >= 0.0);
        let (_, first) = *adaptive.doubted.get_or_insert((step.end, step.h));
        if step.h / first > 1e-3 { Err(Fault::NotFinite) } else { Ok(true) }
    }

    /// One pass of the method over the step, with its interpolant if the step is any good.
    #[inline(always)]
    fn pass(&mut self, rhs: &mut Rhs, adapts: bool) -> Result<(), Fault> {
        let step = &mut self.step;
        (step.has_end_slope, step.error_norm, step.is_straight) = (false, None, false);
        self.stepper.attempt(rhs, step).map_err(|NewtonFailed| Fault::Unsolved)?;
        if !all_finite(&step.result) || adapts && step.error_norm.is_some_and(f64::is_nan) {
            return Err(Fault::NotFinite);
        }
        // While the past that the step reads is still a guess, so is its error.
        if !rhs.context.past.overlapped {
            self.judge(adapts)?;
        }
        let step = &mut self.step;
        if self.readings.as_mut().is_none_or(|readings| readings.needs_curve(rhs, step, adapts)) {
            self.stepper.interpolate(rhs, step);
        } else {
            self.stepper.join_ends(rhs, step);
        }
        if !all_finite(step.piece().bends) || step.has_end_slope && !all_finite(&step.end_slope) {
            if adapts {
                return Err(Fault::NotFinite);
            }
            step.bends.fill(0.0);
        }
        Ok(())
    }

    #[inline]
    fn judge(&self, adapts: bool) -> Result<(), Fault> {
        self.step
            .error_norm
            .filter(|&error| adapts && error > 1.0)
            .map_or(Ok(()), |error| Err(Fault::Inaccurate(error)))
    }

    #[inline(always)]
    fn try_step(&mut self, rhs: &mut Rhs, adapts: bool) -> Result<(), Fault> {
        if let Some(gauge) = &mut self.gauge {
            gauge.prepare(rhs, &self.step);
        }
        if rhs.context.past.values.is_empty() {
            self.pass(rhs, adapts)
        } else {
            self.try_delayed_step(rhs, adapts)
        }
    }

    /// If a delay is shorter than the step, the attempt is repeated on its own interpolant until the two agree.
    #[inline(never)]
    fn try_delayed_step(&mut self, rhs: &mut Rhs, adapts: bool) -> Result<(), Fault> {
        rhs.context.past.begin_step(self.step.time(0.5));
        let mut last_change = f64::INFINITY;
        for _ in 0..MAX_PASSES {
            self.pass(rhs, adapts)?;
            let (step, tolerance, past) = (&self.step, rhs.tolerance(), &mut rhs.context.past);
            let change = past
                .guessed_result()
                .map(|guess| tolerance.norm(&step.y, &step.result, |i| step.result[i] - guess[i]));
            past.guess(step);
            if !past.overlapped || change.is_some_and(|change| change <= 0.05) {
                return self.judge(adapts);
            } else if change.is_some_and(|change| change >= std::mem::replace(&mut last_change, change)) {
                return Err(Fault::Unsolved);
            }
        }
        // A fixed step that is still converging is as good as it will get.
        if adapts { Err(Fault::Unsolved) } else { Ok(()) }
    }

    /// Takes up the other of `auto`'s two methods, if the system is small enough for it.
    pub(super) fn change_method(&mut self, rhs: &Rhs) {
        let Pace::Adaptive(adaptive) = &mut self.pace else { return };
        let n = self.step.y.len();
        let other = adaptive.reserve.take().or_else(|| Method::RADAU5.stepper(rhs.system, n, true).ok());
        adaptive.reserve = other.map(|other| std::mem::replace(&mut self.stepper, other));
        self.stepper.restart();
    }

    /// Warns of stiffness or, for `auto`, changes method.
    #[inline]
    fn weigh_stiffness(&mut self, rhs: &mut Rhs) {
        let (Pace::Adaptive(adaptive), step) = (&mut self.pace, &self.step) else { return };
        let (is_auto, is_implicit) = (self.options.method == Method::AUTO, step.method.is_implicit());
        if !is_auto && (is_implicit || adaptive.stiffness.skips()) {
            return;
        }
        // No method could step further, so stability holds nothing back.
        let unhindered = !is_implicit && adaptive.controller.is_near_longest(step.h);
        let rate = if unhindered { Some(0.0) } else { self.stepper.fastest_rate(rhs, step) };
        let Some(rate) = rate else { return };
        adaptive.stiffness.note(rate * step.h.abs(), is_implicit);
        let is_due = step.y.len() > SMALL && (rhs.context.stats.steps + 1).is_multiple_of(SURVEY_INTERVAL);
        if is_due && is_auto && !is_implicit && !unhindered {
            adaptive.stiffness.survey(rhs, step);
        }
        if is_auto && adaptive.stiffness.merits_switch() && !is_too_large(rhs.system, step.y.len()) {
            adaptive.stiffness.start_again();
            self.change_method(rhs);
        } else if adaptive.stiffness.merits_warning() {
            let is_too_large = is_too_large(rhs.system, step.y.len());
            self.warn(step.t, Concern::Stiff { method: step.method, step: step.h.abs(), is_too_large });
        }
    }
}
