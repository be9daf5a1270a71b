//! Following a solution that changes faster than the numbers near t can count.
//!
//! At t = 1.7e9 they are 2e-7 apart. When the step collapses, the next moment is solved on a clock that starts at
//! 0, where there is no such limit, and the run is given a row at every time that it can hold.

use super::{Flow, Pace, Run, end};
use crate::rhs::{Branches, Rhs};
use crate::{Ending, Integrator, Method, Options, Outcome, Point, Scaling, Solution, Sparsity, System};

/// The length of a close-up, in shortest steps.
const LENGTH: f64 = 64.0;
/// The most close-ups in a run. A solution that is always too fast for its clock needs another clock.
const MOST: u32 = 256;
/// Enough for one unknown to cross the whole range of the numbers.
const MOST_STEPS: u64 = 20_000;
/// A right side that bends by more than this share over a close-up is singular in t, which no clock will cure.
const STRAIGHT: f64 = 1e-3;
/// A time has an offset if it is this many times as far from 0 as from the start.
const OFFSET: f64 = 16.0;

/// The system with its branches and its past held, and with time counted from `origin.t`.
struct Shifted<'a> {
    system: &'a mut dyn System,
    origin: Point<'a>,
}

impl<'a> Shifted<'a> {
    fn point<'b>(&self, at: &Point<'b>) -> Point<'b>
    where
        'a: 'b,
    {
        Point { t: self.origin.t + at.t, y: at.y, ..self.origin }
    }
}

impl System for Shifted<'_> {
    fn slope(&mut self, at: &Point, out: &mut [f64]) {
        self.system.slope(&self.point(at), out);
    }
    fn jacobian(&mut self, at: &Point, out: &mut [f64]) -> bool {
        self.system.jacobian(&self.point(at), out)
    }
    fn sparsity(&self) -> Option<&Sparsity> {
        self.system.sparsity()
    }
    fn sparse_jacobian(&mut self, at: &Point, out: &mut [f64]) -> bool {
        self.system.sparse_jacobian(&self.point(at), out)
    }
    fn rounding(&mut self, at: &Point, doubts: &[f64], out: &mut [f64]) -> bool {
        self.system.rounding(&self.point(at), doubts, out)
    }
    fn divisors(&self) -> usize {
        self.system.divisors()
    }
    fn divisor_values(&mut self, at: &Point, out: &mut [f64]) {
        self.system.divisor_values(&self.point(at), out);
    }
}

pub struct CloseUp {
    origin: f64,
    end: f64,
    solution: Solution,
}

impl Run {
    /// The step has shrunk to nothing. Goes on if only the clock was at fault, and otherwise finds the outcome.
    #[cold]
    pub(super) fn look_closer(&mut self, rhs: &mut Rhs, stop: f64) -> Flow {
        let (origin, shortest) = (self.step.t, rhs.context.shortest_step(self.step.t));
        let until = origin + rhs.context.direction * LENGTH * shortest;
        let until = if (stop - until) * rhs.context.direction < 0.0 { stop } else { until };
        let Some(solution) = self.solve_close_up(rhs, until) else { return self.collapse(rhs) };
        self.close_ups += 1;
        if solution.outcome.ending == Ending::Finished && self.close_ups <= MOST {
            self.close_up = Some(Box::new(CloseUp { origin, end: until, solution }));
            return Ok(());
        }
        // Unless the run began far from 0, no other origin would have served it better.
        let is_offset = origin.abs() > OFFSET * (origin - rhs.context.start).abs();
        match (self.collapse(rhs), solution.outcome.ending) {
            (Err(Outcome { ending: Ending::Stalled { .. }, .. }), ending @ Ending::BlowUp { .. }) => {
                end(origin + solution.outcome.t, ending)
            }
            (Err(Outcome { ending: Ending::Stalled { .. }, .. }), Ending::Finished | Ending::Limit(_))
                if is_offset =>
            {
                end(origin, Ending::CoarseClock)
            }
            (flow, _) => flow,
        }
    }

    /// None if a nearer clock could not help.
    fn solve_close_up(&mut self, rhs: &mut Rhs, until: f64) -> Option<Solution> {
        let origin = self.step.t;
        let is_rounding = origin.abs() * f64::EPSILON * 8.0 > rhs.context.shortest_step(origin);
        if self.gauge.is_none() || !is_rounding || !self.is_straight_in_time(rhs, until) {
            return None;
        }
        let options = Options {
            rtol: self.options.rtol,
            scaling: Scaling::Relative,
            max_steps: MOST_STEPS,
            max_memory: self.options.max_memory / 4,
            ..Options::default()
        };
        let solution = rhs.ask(origin, &self.step.y, Branches::Frozen, |system, at| {
            let mut shifted = Shifted { system, origin: *at };
            let mut run = Integrator::new(&mut shifted, (0.0, until - origin), at.y, &options).ok()?;
            run.advance(&mut shifted, u64::MAX);
            Some(run.finish())
        })?;
        // One that fails is only a diagnosis, and those are not counted.
        if solution.outcome.ending == Ending::Finished {
            rhs.context.stats.evaluations += solution.stats.evaluations;
        }
        Some(solution)
    }

    /// Whether f, with the state held, is all but linear in time up to `until`.
    fn is_straight_in_time(&mut self, rhs: &mut Rhs, until: f64) -> bool {
        let step = &mut self.step;
        let middle = step.t.midpoint(until);
        let share = (middle - step.t) / (until - step.t);
        rhs.probe(middle, &step.y, Branches::Frozen, &mut step.result);
        rhs.probe(until, &step.y, Branches::Frozen, &mut step.end_slope);
        step.slope.iter().zip(&step.result).zip(&step.end_slope).all(|((first, middle), last)| {
            (middle - first - share * (last - first)).abs() <= STRAIGHT * first.abs().max(last.abs())
        })
    }

    /// Steps along a close-up to the next number after t.
    #[cold]
    pub(super) fn follow(&mut self, rhs: &mut Rhs, close_up: Box<CloseUp>) -> Flow {
        let step = &mut self.step;
        step.end = if rhs.context.direction > 0.0 { step.t.next_up() } else { step.t.next_down() };
        (step.h, step.has_end_slope, step.is_straight) = (step.end - step.t, false, false);
        for (i, result) in step.result.iter_mut().enumerate() {
            *result = close_up.solution.value_at(i, step.end - close_up.origin).unwrap_or(step.y[i]);
        }
        step.bends.fill(0.0);
        let (is_over, is_last) = (step.end == close_up.end, step.end == rhs.context.end);
        let crossing = self.watch.scan(rhs, &self.step.piece(), is_last, false);
        self.keep_step(rhs, crossing)?;
        if crossing.is_none() && !is_over {
            self.close_up = Some(close_up);
            return Ok(());
        }
        // What was too fast for the clock has either died away, leaving a stiff problem, or will collapse again.
        if self.options.method == Method::AUTO && !self.step.method.is_implicit() {
            self.change_method(rhs);
        }
        if let Pace::Adaptive(adaptive) = &mut self.pace {
            adaptive.controller.restart();
        }
        if crossing.is_none() { self.restart(rhs, None, false) } else { Ok(()) }
    }
}
