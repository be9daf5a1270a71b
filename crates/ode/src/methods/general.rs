//! The step of any [`Scheme`]: multistep formulas, predictor–corrector pairs and implicit Runge–Kutta methods.
//!
//! The mesh points, oldest first, and then the stages fill the step's slots.

use std::ops::Range;

use numeric::linear::solve;

use super::newton::{Equations, Newton};
use super::scheme::{Combination, Scheme};
use super::step::{NewtonFailed, Step, Stepper, weigh};
use crate::rhs::Rhs;
use crate::{Method, System};

/// A node nearer than this to another, or to an end of the step, would bend the curve through them wildly.
const APART: f64 = 0.1;

/// A [`Combination`] by slots.
struct Row {
    values: Vec<f64>,
    slopes: Vec<f64>,
}

impl Row {
    /// It leaves out the slopes from slot `end` on.
    fn new(combination: &Combination, end: usize) -> Row {
        let values = combination.values.iter().rev().copied().collect();
        Row { values, slopes: combination.in_slots().into_iter().take(end).collect() }
    }

    fn entry(&self, step: &Step, i: usize) -> f64 {
        let n = step.y.len();
        weigh(&self.values, &step.stage_states, n, i) + step.h * weigh(&self.slopes, &step.stage_slopes, n, i)
    }
}

/// Stages that are taken together.
struct Block {
    slots: Range<usize>,
    nodes: Vec<f64>,
    /// The part of each stage that is known beforehand.
    known: Vec<Row>,
    /// Their weights in one another, and the iteration that solves for them, unless the stage is explicit.
    implicit: Option<(Vec<f64>, Newton)>,
    /// The columns of the inverse of those weights, if there is one and the block does not give the result.
    inverse: Option<Vec<Vec<f64>>>,
}

impl Block {
    fn new(
        scheme: &Scheme,
        (range, is_implicit): (Range<usize>, bool),
        system: &dyn System,
        n: usize,
    ) -> Block {
        let (stages, size) = (&scheme.stages()[range.clone()], range.len());
        let slots = scheme.steps() + range.start..scheme.steps() + range.end;
        let weights: Vec<f64> =
            stages.iter().flat_map(|(_, row)| &row.stages[range.clone()]).copied().collect();
        let column = |j| solve(&weights, &(0..size).map(|i| f64::from(i == j)).collect::<Vec<_>>());
        let gives_result = range.end == scheme.stages().len() && scheme.ends_at_result();
        Block {
            nodes: stages.iter().map(|stage| stage.0).collect(),
            known: stages.iter().map(|(_, row)| Row::new(row, slots.start)).collect(),
            inverse: (0..size).map(column).collect::<Option<_>>().filter(|_| !gives_result),
            implicit: is_implicit.then(|| (weights, Newton::new(system, size, n))),
            slots,
        }
    }

    fn take(&mut self, rhs: &mut Rhs, step: &mut Step) -> Result<(), NewtonFailed> {
        let n = step.y.len();
        let entries = self.slots.start * n..self.slots.end * n;
        for (slot, &node) in self.slots.clone().zip(&self.nodes) {
            step.stage_times[slot] = step.time(node);
        }
        let Some((weights, newton)) = &mut self.implicit else {
            (0..n).for_each(|i| step.stage_states[entries.start + i] = self.known[0].entry(step, i));
            let (t, state) = (step.stage_times[self.slots.start], &mut step.stage_states[entries.clone()]);
            rhs.round(state);
            rhs.slope(t, state, &mut step.stage_slopes[entries]);
            return Ok(());
        };
        for (row, known) in self.known.iter().zip(newton.known.chunks_mut(n)) {
            known.iter_mut().enumerate().for_each(|(i, known)| *known = row.entry(step, i));
        }
        let (states, slopes) = (&mut step.stage_states[entries.clone()], &mut step.stage_slopes[entries]);
        let times = &step.stage_times[self.slots.clone()];
        newton.solve(rhs, &Equations { t: step.t, h: step.h, y: &step.y, times, weights }, states, slopes)?;
        // On a stiff problem f would magnify the states' rounding (Hairer and Wanner II, IV.8).
        if let Some(columns) = &self.inverse {
            for (entry, slope) in slopes.iter_mut().enumerate() {
                let rise = |j: usize| states[j * n + entry % n] - newton.known[j * n + entry % n];
                *slope =
                    columns.iter().enumerate().map(|(j, column)| column[entry / n] * rise(j)).sum::<f64>()
                        / step.h;
            }
        }
        Ok(())
    }
}

/// How a step estimates its error.
pub enum Estimate {
    None,
    /// These weights of the slopes.
    Weights(Vec<f64>),
    /// Milne's device: this times the result less the last stage.
    Milne(f64),
}

pub struct General {
    method: Method,
    blocks: Vec<Block>,
    result: Row,
    /// Whether the result is the last stage, and has been solved for.
    is_solved: bool,
    estimate: Estimate,
    /// Takes the steps for which the past is not known, and whether it took the last one.
    starter: Option<Box<dyn Stepper>>,
    is_starting: bool,
    /// The mesh points before the present one, and how many of them are known.
    times: Vec<f64>,
    states: Vec<f64>,
    slopes: Vec<f64>,
    known: usize,
    /// The slots, and their fractions of the step, that a stiff step's curve passes through.
    anchors: Vec<(usize, f64)>,
}

impl General {
    pub fn new(
        method: Method,
        scheme: &Scheme,
        estimate: Estimate,
        starter: Option<Box<dyn Stepper>>,
        system: &dyn System,
        n: usize,
    ) -> Self {
        let memory = scheme.steps() - 1;
        let past = (0..memory).rev().map(|slot| (slot, slot as f64 - memory as f64));
        let stages = scheme.stages().iter().enumerate().map(|(i, stage)| (memory + 1 + i, stage.0));
        let mut anchors: Vec<(usize, f64)> = Vec::new();
        for (slot, theta) in past.chain(stages) {
            let mut taken = anchors.iter().map(|anchor| anchor.1).chain([0.0, 1.0]);
            if anchors.len() < 2 && taken.all(|other| (other - theta).abs() >= APART) {
                anchors.push((slot, theta));
            }
        }
        let blocks: Vec<Block> =
            scheme.blocks().into_iter().map(|block| Block::new(scheme, block, system, n)).collect();
        General {
            method,
            is_solved: scheme.ends_at_result() && !blocks.is_empty(),
            blocks,
            result: Row::new(scheme.result(), usize::MAX),
            estimate,
            starter,
            is_starting: false,
            times: vec![0.0; memory],
            states: vec![0.0; memory * n],
            slopes: vec![0.0; memory * n],
            known: 0,
            anchors,
        }
    }

    fn estimate_error(&self, rhs: &Rhs, step: &mut Step) {
        let (n, last) = (step.y.len(), step.slot(step.stages - 1).start);
        for i in 0..n {
            step.error[i] = match &self.estimate {
                Estimate::None => return,
                Estimate::Weights(weights) => step.h * weigh(weights, &step.stage_slopes, n, i),
                Estimate::Milne(factor) => factor * (step.result[i] - step.stage_states[last + i]),
            };
        }
        step.error_norm = Some(rhs.tolerance().norm(&step.y, &step.result, |i| step.error[i]));
    }

    fn bend_through_anchors(&self, step: &mut Step) {
        let n = step.y.len();
        for i in 0..n {
            let bend = |&(slot, theta): &(usize, f64)| {
                let line = step.y[i] + theta * (step.result[i] - step.y[i]);
                (step.stage_states[slot * n + i] - line) / (theta * (1.0 - theta))
            };
            (step.bends[i], step.bends[n + i]) = match &self.anchors[..] {
                [first, second] => {
                    let rate = (bend(second) - bend(first)) / (second.1 - first.1);
                    (bend(first) - first.1 * rate, rate)
                }
                fewer => (fewer.first().map_or(0.0, bend), 0.0),
            };
        }
    }
}

impl Stepper for General {
    fn attempt(&mut self, rhs: &mut Rhs, step: &mut Step) -> Result<(), NewtonFailed> {
        let memory = self.times.len();
        if let Some(starter) = &mut self.starter {
            self.is_starting = self.known < memory || !step.regular;
            if self.is_starting {
                return starter.attempt(rhs, step);
            }
        }
        (step.method, step.stages) = (self.method, self.result.slopes.len());
        step.stage_times[..memory].copy_from_slice(&self.times);
        step.stage_states[..self.states.len()].copy_from_slice(&self.states);
        step.stage_slopes[..self.slopes.len()].copy_from_slice(&self.slopes);
        step.stage_from_start(memory);
        self.blocks.iter_mut().try_for_each(|block| block.take(rhs, step))?;
        if self.is_solved {
            let last = step.slot(step.stages - 1);
            step.result.copy_from_slice(&step.stage_states[last.clone()]);
            step.end_slope.copy_from_slice(&step.stage_slopes[last]);
            step.has_end_slope = true;
        } else {
            (0..step.y.len()).for_each(|i| step.result[i] = self.result.entry(step, i));
            rhs.round(&mut step.result);
        }
        self.estimate_error(rhs, step);
        Ok(())
    }

    fn interpolate(&mut self, rhs: &mut Rhs, step: &mut Step) {
        if let Some(starter) = self.starter.as_mut().filter(|_| self.is_starting && self.method.is_implicit())
        {
            return starter.interpolate(rhs, step);
        }
        // Along a stiff mode the slopes at the ends say nothing of the curve between them.
        let newton = self.blocks.iter_mut().rev().find_map(|block| block.implicit.as_mut());
        if newton.is_some_and(|(_, newton)| newton.is_stiff(step.h)) {
            self.bend_through_anchors(step);
        } else {
            step.find_end_slope(rhs);
            step.bend_to_both_ends();
        }
    }

    fn accept(&mut self, step: &Step) {
        let Some(starter) = &mut self.starter else { return };
        if self.is_starting {
            starter.accept(step)
        } else {
            starter.restart()
        }
        let (n, memory) = (step.y.len(), self.times.len());
        self.known = if step.regular { memory.min(self.known + 1) } else { 0 };
        for (past, newest) in [(&mut self.states, &step.y), (&mut self.slopes, &step.slope)] {
            past.copy_within(n.., 0);
            past[(memory - 1) * n..].copy_from_slice(newest);
        }
        self.times.rotate_left(1);
        self.times[memory - 1] = step.t;
    }

    fn restart(&mut self) {
        self.known = 0;
        self.starter.iter_mut().for_each(|starter| starter.restart());
    }
}
