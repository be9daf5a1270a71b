//! The step of any explicit Runge–Kutta method.
//!
//! The tableau becomes two lists of tasks, one to attempt a step and one to interpolate it. A system may do
//! a whole list itself; otherwise the tasks are done here, one at a time.

use super::step::{NewtonFailed, Step, Stepper, weigh};
use super::tableau::{Interpolant, Tableau};
use crate::rhs::Rhs;
use crate::{Batch, Method, Task};
use numeric::linear::all_finite;

/// The weight of the coarse estimate's square beside the fine one's.
pub const COARSE: f64 = 0.01;

pub struct Explicit {
    method: Method,
    tableau: &'static Tableau,
    attempt: Plan,
    interpolation: Plan,
    /// The error estimate, then the coarse one.
    estimates: Vec<f64>,
    /// A stage at the end time whose state is not the result.
    twin: Option<usize>,
}

struct Plan {
    number: usize,
    tasks: Vec<Task>,
    evaluations: u64,
    finds_end_slope: bool,
}

impl Plan {
    fn new(number: usize, tasks: Vec<Task>) -> Plan {
        let evaluates = |task: &&Task| matches!(task, Task::Stage(..) | Task::EndStage(_));
        let evaluations = tasks.iter().filter(evaluates).count() as u64;
        let finds_end_slope = tasks.iter().any(|task| matches!(task, Task::EndStage(_)));
        Plan { number, tasks, evaluations, finds_end_slope }
    }

    /// A value that is not finite has everything done again, since each evaluation then needs looking into.
    fn carry_out(&self, rhs: &mut Rhs, step: &mut Step, sums: &mut [f64]) {
        if self.hand_over(rhs, step, sums) && all_finite(&step.result) && all_finite(sums) {
            self.count(rhs, step);
        } else {
            self.work_through(rhs, step, sums);
        }
    }

    #[inline]
    fn count(&self, rhs: &mut Rhs, step: &mut Step) {
        // An end slope that was known already is not counted again.
        rhs.context.stats.evaluations +=
            self.evaluations - u64::from(self.finds_end_slope && step.has_end_slope);
        step.has_end_slope |= self.finds_end_slope;
    }

    #[inline(always)]
    fn hand_over(&self, rhs: &mut Rhs, step: &mut Step, sums: &mut [f64]) -> bool {
        let mut batch = Batch {
            number: self.number,
            tasks: &self.tasks,
            t: step.t,
            h: step.h,
            end: step.end,
            branches: &rhs.context.branches,
            y: &step.y,
            slope: &step.slope,
            result: &mut step.result,
            end_slope: &mut step.end_slope,
            stage_times: &mut step.stage_times,
            stage_states: &mut step.stage_states,
            stage_slopes: &mut step.stage_slopes,
            sums,
        };
        rhs.context.is_plain() && rhs.system.run_batch(&mut batch)
    }

    fn work_through(&self, rhs: &mut Rhs, step: &mut Step, sums: &mut [f64]) {
        let n = step.y.len();
        for &task in &self.tasks {
            match task {
                Task::StartStage => step.stage_from_start(0),
                Task::Stage(weights, fraction) => step.take_stage(rhs, fraction, weights),
                Task::Result(weights) => step.advance_by(rhs, weights),
                Task::EndStage(index) => step.stage_from_end(rhs, index),
                Task::Sum(index, weights) => {
                    for (i, sum) in sums[step.slot(index)].iter_mut().enumerate() {
                        *sum = step.h * weigh(weights, &step.stage_slopes, n, i);
                    }
                }
            }
        }
    }
}

impl Explicit {
    pub fn new(method: Method, tableau: &'static Tableau, n: usize) -> Self {
        Explicit {
            method,
            tableau,
            attempt: Plan::new(2 * method.index(), tableau.attempt()),
            interpolation: Plan::new(2 * method.index() + 1, tableau.interpolation()),
            estimates: vec![0.0; n * tableau.estimates().count()],
            twin: tableau.twin(),
        }
    }

    /// Sets the error's norm. Returns whether the result and the estimates are finite, as far as one sum can tell.
    #[inline(always)]
    fn measure_error(&self, rhs: &Rhs, step: &mut Step) -> bool {
        let (n, tolerance) = (step.y.len(), &rhs.context.tolerance);
        let is_paired = self.estimates.len() > n;
        let (fine, coarse) = (&self.estimates[..n], &self.estimates[self.estimates.len() - n..]);
        let (mut squares, mut total) = ([0.0; 2], 0.0);
        for (i, (((&from, &to), fine), coarse)) in
            step.y.iter().zip(&step.result).zip(fine).zip(coarse).enumerate()
        {
            let allowed = tolerance.over(i, from, to);
            let [fine, coarse] = [fine / allowed, coarse / allowed];
            squares = [squares[0] + fine * fine, squares[1] + coarse * coarse];
            total += to;
        }
        // Estimates of orders 5 and 3 together behave as one of order 7.
        let blend = squares[0] + COARSE * squares[1];
        let blends = is_paired && blend.is_normal();
        let norm =
            if blends { squares[0] / (blend * n as f64).sqrt() } else { (squares[0] / n as f64).sqrt() };
        step.error_norm = Some(norm);
        if rhs.observer.is_some() || rhs.context.reads_error {
            let share = if blends { (squares[0] / blend).sqrt() } else { 1.0 };
            step.error.iter_mut().zip(fine).for_each(|(error, fine)| *error = fine * share);
        }
        (total + blend).is_finite()
    }
}

impl Stepper for Explicit {
    fn in_cruise(&self, adapts: bool) -> Option<Method> {
        (!adapts || self.tableau.matches_both_slopes()).then_some(self.method)
    }

    fn attempt(&mut self, rhs: &mut Rhs, step: &mut Step) -> Result<(), NewtonFailed> {
        step.method = self.method;
        step.stages = self.tableau.c.len();
        if self.estimates.is_empty() {
            self.attempt.carry_out(rhs, step, &mut []);
        } else if self.attempt.hand_over(rhs, step, &mut self.estimates) && self.measure_error(rhs, step) {
            self.attempt.count(rhs, step);
        } else {
            self.attempt.work_through(rhs, step, &mut self.estimates);
            self.measure_error(rhs, step);
        }
        Ok(())
    }

    fn interpolate(&mut self, rhs: &mut Rhs, step: &mut Step) {
        match self.tableau.interpolant {
            Interpolant::Line => {}
            Interpolant::Parabola => step.bend_to_start(),
            Interpolant::LastStage => {
                let last = step.slot(step.stages - 1);
                step.end_slope.copy_from_slice(&step.stage_slopes[last]);
                step.bend_to_both_ends();
            }
            Interpolant::Hermite { .. } => {
                let (mut bends, n) = (std::mem::take(&mut step.bends), step.y.len());
                self.interpolation.carry_out(rhs, step, &mut bends[2 * n..]);
                step.bends = bends;
                step.bend_to_both_ends();
            }
        }
    }

    fn join_ends(&mut self, rhs: &mut Rhs, step: &mut Step) {
        step.find_end_slope(rhs);
        step.is_straight = true;
    }

    /// Two slopes at one time differ by about ∂f/∂y times the difference of their states, and the fastest
    /// mode dominates that difference (Hairer and Wanner II, IV.2).
    fn fastest_rate(&mut self, rhs: &Rhs, step: &Step) -> Option<f64> {
        let twin = step.slot(self.twin.filter(|_| step.has_end_slope)?);
        let slopes = step.end_slope.iter().zip(&step.stage_slopes[twin.clone()]);
        let states = step.y.iter().zip(&step.result).zip(&step.stage_states[twin]);
        let (mut turned, mut moved) = (0.0, 0.0);
        for (i, ((slope, other_slope), ((&from, &state), other_state))) in slopes.zip(states).enumerate() {
            let weight = 1.0 / rhs.context.tolerance.over(i, from, state);
            let [turn, gap] = [slope - other_slope, state - other_state].map(|change| change * weight);
            (turned, moved) = (turned + turn * turn, moved + gap * gap);
        }
        Some((turned / moved).sqrt()).filter(|rate| rate.is_finite())
    }
}
