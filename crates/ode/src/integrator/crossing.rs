//! Keeping a step, and acting on what it runs into: events, switches, divisors and breakpoints.

use super::{Flow, Pace, Run, end};
use crate::diagnosis::undefined_at;
use crate::events::{Change, Crossing, Role, zeno};
use crate::rhs::{Branches, Rhs};
use crate::{Action, Concern, Ending, Event};
use numeric::linear::{all_finite, irregular};

impl Run {
    /// Stores the step, up to the crossing if there is one, and makes its end the start of the next.
    #[inline(always)]
    pub(super) fn keep_step(&mut self, rhs: &mut Rhs, crossing: Option<Crossing>) -> Flow {
        if let Some((guard, t)) = self.watch.sunk.take() {
            self.heed_sinking(rhs, guard, t)?;
        }
        if let Some(Crossing { t, .. }) = crossing.filter(|crossing| crossing.t != self.step.end) {
            self.cut_step(rhs, t)?;
        }
        let step = &mut self.step;
        rhs.context.path.push(step.end, &step.result, step.piece().bends);
        rhs.context.stats.steps += 1;
        rhs.context.past.begin_step(f64::INFINITY);
        step.t = step.end;
        std::mem::swap(&mut step.y, &mut step.result);

        let jumps = if crossing.is_some() { self.cross(rhs)? } else { false };
        if self.step.t == rhs.context.end {
            return self.arrive(rhs);
        }
        let at_breakpoint =
            matches!(&mut self.pace, Pace::Adaptive(adaptive) if adaptive.breakpoints.is_due(self.step.t));
        if crossing.is_some() || at_breakpoint {
            return self.restart(rhs, crossing.as_ref(), jumps);
        }
        let step = &mut self.step;
        // The slope at the end of a step reads the past from the near side of any jump in it.
        if step.has_end_slope
            && (rhs.context.past.values.is_empty() || matches!(self.pace, Pace::Adaptive(_)))
        {
            std::mem::swap(&mut step.slope, &mut step.end_slope);
        } else {
            rhs.slope(step.t, &step.y, &mut step.slope);
        }
        Ok(())
    }

    fn cut_step(&mut self, rhs: &Rhs, t: f64) -> Flow {
        let step = &mut self.step;
        let bends = &mut self.scratch[..step.bends.len()];
        step.piece().cut(t, bends);
        let mut state = std::mem::take(&mut step.end_slope);
        step.piece().state_at(t, &mut state);
        step.end_slope = std::mem::replace(&mut step.result, state);
        step.bends.copy_from_slice(bends);
        step.end = t;
        if all_finite(&step.result) { Ok(()) } else { self.overflowed(rhs) }
    }

    fn heed_sinking(&mut self, rhs: &Rhs, guard: usize, t: f64) -> Flow {
        match zeno::lost_in_rounding(rhs.context, &self.watch.tracks[guard].times) {
            Some(limit) if !self.options.ignore_zeno => {
                return end(limit, Ending::Zeno { guard: Some(guard) });
            }
            _ if self.watch.tracks[guard].far_side() == 0.0 => {
                self.warn(rhs.context.start, Concern::PastGuard { guard, at_start: true });
            }
            _ => self.warn(t, Concern::PastGuard { guard, at_start: false }),
        }
        Ok(())
    }

    /// Acts on the crossing that the run has reached. Returns whether the state or its slope may jump.
    fn cross(&mut self, rhs: &mut Rhs) -> Flow<bool> {
        let t = self.step.t;
        let crossing = self.watch.tracks.iter().filter(|track| track.fires);
        let first = crossing.clone().next().map(|track| (track.role, track.index));
        let events = crossing.clone().filter(|track| track.is_guard()).count();
        let resets =
            crossing.clone().filter(|track| matches!(track.role, Role::Guard(guard) if guard.resets)).count();
        let switches = crossing.clone().any(|track| track.role == Role::Switch);
        // Guards and switches come first, and may well take the zero of a divisor away.
        if let Some((Role::Divisor, divisor)) = first {
            return self.undefined_here(rhs, Some(divisor));
        }
        self.make_room(rhs.context, resets, events)?;
        if matches!(self.pace, Pace::Fixed(_)) && resets > 0 {
            // A coarse interpolant can run against the field.
            rhs.probe(t, &self.step.y, Branches::Live, &mut self.watch.arrival);
        }
        self.fire_guards(rhs)?;
        let change = if switches { self.compare_branches(rhs) } else { Change::Negligible };
        for track in self.watch.tracks.iter_mut().filter(|track| track.fires && track.role != Role::Divisor) {
            if track.role == Role::Switch && track.flip(t, rhs.context.span, change) {
                return end(t, Ending::Chatter { switch: Some(track.index) });
            }
            if self.options.ignore_zeno
                || track.role == Role::Switch && (track.rebounds > 0 || change != Change::Jump)
            {
                continue;
            }
            track.times.push(t);
            self.crossings += 1;
            if let Some(limit) = zeno::accumulation(rhs.context, &track.times) {
                return end(limit, Ending::Zeno { guard: track.is_guard().then_some(track.index) });
            }
        }
        Ok(resets > 0 || switches)
    }

    fn fire_guards(&mut self, rhs: &mut Rhs) -> Flow {
        let (t, mut stopped) = (self.step.t, None);
        for index in 0..self.watch.tracks.len() {
            let (track, step) = (&self.watch.tracks[index], &mut self.step);
            let (Role::Guard(guard), true) = (track.role, track.fires) else { continue };
            step.result.copy_from_slice(&step.y);
            if rhs.ask(t, &step.y, Branches::Live, |system, at| system.fire(index, at, &mut step.result))
                == Action::Stop
            {
                stopped.get_or_insert(index);
            }
            rhs.round(&mut step.result);
            let (before, finite) = (rhs.context.path.len() - 1, all_finite(&step.result));
            if guard.resets {
                std::mem::swap(&mut step.y, &mut step.result);
                if finite {
                    rhs.context.path.push(t, &step.y, &[]);
                    self.reset_row = before + 1;
                }
            }
            self.events.push(Event { t, guard: index, before, after: rhs.context.path.len() - 1 });
            if guard.resets && !finite {
                return self.undefined_here(rhs, None);
            }
        }
        stopped.map_or(Ok(()), |guard| end(t, Ending::Stopped { guard }))
    }

    /// Compares the branches just left with those now entered, which it freezes.
    fn compare_branches(&mut self, rhs: &mut Rhs) -> Change {
        let (n, tolerance, step) = (self.step.y.len(), rhs.tolerance(), &mut self.step);
        let later = step.t + rhs.context.direction * 1e5 * rhs.context.shortest_step(step.t);
        (0..n).for_each(|i| step.result[i] = step.y[i] + irregular(i) * tolerance.at(i, step.y[i]));
        for slopes in step.stage_slopes.chunks_mut(2 * n).take(2) {
            let (here, nearby) = slopes.split_at_mut(n);
            rhs.probe(step.t, &step.y, Branches::Frozen, here);
            rhs.probe(later, &step.result, Branches::Frozen, nearby);
            rhs.freeze(step.t, &step.y);
        }
        let slopes = &step.stage_slopes;
        let [here, nearby] =
            [0, n].map(|k| tolerance.norm_at(&step.y, |i| slopes[k + i] - slopes[2 * n + k + i]));
        if here * rhs.context.span <= 10.0 {
            Change::Negligible
        } else if nearby > 30.0 * here {
            Change::Kink
        } else {
            Change::Jump
        }
    }

    pub(super) fn undefined_here<T>(&mut self, rhs: &mut Rhs, divisor: Option<usize>) -> Flow<T> {
        let ending = undefined_at(rhs, self.step.t, &self.step.y, divisor);
        // A time that the run cannot tell from zero would be reported as 1.6e-31 or the like.
        let t = if self.step.t.abs() < rhs.context.shortest_step(0.0) { 0.0 } else { self.step.t };
        end(t, ending.unwrap_or(Ending::Stalled { newton: false }))
    }

    /// Starts the method afresh from the present state, at which the solution or its slope `jumps` or not.
    pub(super) fn restart(&mut self, rhs: &mut Rhs, crossing: Option<&Crossing>, jumps: bool) -> Flow {
        let step = &mut self.step;
        self.stepper.restart();
        rhs.freeze(step.t, &step.y);
        rhs.slope(step.t, &step.y, &mut step.slope);
        if !all_finite(&step.slope) {
            return self.undefined_here(rhs, None);
        }
        if let Some(gauge) = &mut self.gauge {
            gauge.restart(rhs, step);
        }
        if let Pace::Adaptive(adaptive) = &mut self.pace {
            adaptive.divisors.arm(rhs, step, None);
            adaptive.breakpoints.pass(step.t);
            if jumps {
                adaptive.breakpoints.add_jump(step.t, 0);
            }
            // Radau's first step has no earlier one to check its interpolant against, so it must be short.
            if self.reset_row == rhs.context.path.len() - 1 || step.method.is_implicit() {
                adaptive.controller.restart();
            }
        }
        self.watch.arm(rhs, step, crossing);
        Ok(())
    }
}
