//! An explicit Runge–Kutta step in a cruise, from the tasks of its tableau.
//!
//! Sums do not begin from 0, as the integrator's do. That changes only the sign of a zero, which is lost on adding a
//! state that is not −0, and no cruise sets out from one that is.

use super::{Scribe, Term};
use crate::Task;
use crate::methods::{Interpolant, Tableau};

/// Halving a slope could lose a digit that shows in an unknown under this size.
const TINY: f64 = 1e-270;

type Vector<'s> = Vec<Term<'s>>;

pub struct Stages<'s> {
    scribe: &'s Scribe,
    tableau: &'static Tableau,
    pub t: Term<'s>,
    pub h: Term<'s>,
    pub end: Term<'s>,
    pub y: Vector<'s>,
    /// The time, state and slope of each stage.
    pub taken: Vec<(Term<'s>, Vector<'s>, Vector<'s>)>,
    pub result: Vector<'s>,
    pub end_slope: Vector<'s>,
    /// The error estimates.
    pub sums: Vec<Vector<'s>>,
    halves_the_step: bool,
}

impl<'s> Stages<'s> {
    /// Takes the stages of a step from `t` to `end`, and finds the slope there.
    pub fn attempt(
        tableau: &'static Tableau,
        [t, h, end]: [Term<'s>; 3],
        y: &[Term<'s>],
        slope: &[Term<'s>],
    ) -> Self {
        let (scribe, taken) = (t.scribe(), vec![(t, y.to_vec(), slope.to_vec())]);
        let (result, end_slope, sums) = Default::default();
        let y = y.to_vec();
        let mut stages =
            Self { scribe, tableau, t, h, end, y, taken, result, end_slope, sums, halves_the_step: false };
        tableau.attempt().into_iter().for_each(|task| stages.carry_out(task));
        if stages.end_slope.is_empty() {
            stages.carry_out(Task::EndStage(stages.taken.len()));
        }
        scribe.stop_unless_finite(&[&stages.result[..], &stages.end_slope].concat());
        if stages.halves_the_step {
            for value in stages.result.iter().map(|value| value.abs()) {
                scribe.when(value.below(TINY), &mut || scribe.stop_unless(value.equals(0.0)));
            }
        }
        stages
    }

    /// Whether a cruise may set out from this value of an unknown.
    pub fn admits(value: f64) -> bool {
        value.abs() >= TINY || value.to_bits() == 0
    }

    fn carry_out(&mut self, task: Task) {
        match task {
            Task::Stage(weights, fraction) => {
                let t = if fraction == 1.0 { self.end } else { self.t + self.h * fraction };
                let state = self.stage(weights);
                let slope = self.scribe.slope(t, &state);
                self.taken.push((t, state, slope));
            }
            // A weight of 0 matters only for a slope that is not finite, and the result alone need show that.
            Task::Result(weights) => self.result = self.moved(self.weigh(weights, true)),
            Task::EndStage(_) if self.end_slope.is_empty() => {
                self.end_slope = self.scribe.slope(self.end, &self.result);
                self.taken.push((self.end, self.result.clone(), self.end_slope.clone()));
            }
            Task::Sum(_, weights) => self.sums.push(self.weigh(weights, false)),
            Task::StartStage | Task::EndStage(_) => {}
        }
    }

    /// Where one slope is halved, the step is halved instead, so that the next stage waits for one product less.
    fn stage(&mut self, weights: &'static [f64]) -> Vector<'s> {
        match weights.iter().enumerate().filter(|(_, weight)| **weight != 0.0).collect::<Vec<_>>()[..] {
            [(index, 0.5)] => {
                self.halves_the_step = true;
                let half = self.h * 0.5;
                self.moved(self.taken[index].2.iter().map(|&slope| half * slope).collect())
            }
            _ => self.moved(self.weigh(weights, false)),
        }
    }

    fn moved(&self, by: Vector<'s>) -> Vector<'s> {
        self.y.iter().zip(by).map(|(&y, by)| y + by).collect()
    }

    /// h·Σ weight·slope.
    fn weigh(&self, weights: &'static [f64], takes_zeros: bool) -> Vector<'s> {
        let entry = |i: usize| {
            let terms = weights.iter().zip(&self.taken).filter(|(weight, _)| takes_zeros || **weight != 0.0);
            let products =
                terms.map(
                    |(weight, stage)| {
                        if *weight == 1.0 { stage.2[i] } else { stage.2[i] * self.scribe.weight(weight) }
                    },
                );
            self.h * products.reduce(|sum, product| sum + product).unwrap_or_else(|| self.scribe.number(0.0))
        };
        (0..self.y.len()).map(entry).collect()
    }

    /// Writes the step's bends into the next row. This is the last thing that may stop an attempt, since that row must
    /// otherwise be left as it was.
    pub fn write_curve(&mut self) {
        let estimates = self.sums.len();
        self.tableau.interpolation().into_iter().for_each(|task| self.carry_out(task));
        let (first, last) = (&self.taken[0].2, &self.taken[self.tableau.c.len() - 1].2);
        let arriving =
            if matches!(self.tableau.interpolant, Interpolant::LastStage) { last } else { &self.end_slope };
        let rises: Vector = self.result.iter().zip(&self.y).map(|(&result, &y)| result - y).collect();
        let mut bends: Vector =
            rises.iter().zip(first).map(|(&rise, &slope)| self.h * slope - rise).collect();
        for (i, &rise) in rises.iter().enumerate() {
            bends.push(rise - self.h * arriving[i] - bends[i]);
        }
        bends.extend(self.sums[estimates..].iter().flatten());
        bends.truncate(self.tableau.bends() * self.y.len());
        self.scribe.stop_unless_finite(&bends);
        self.scribe.write(1 + self.y.len(), &bends);
    }

    pub fn write_row(&self, width: usize) {
        self.scribe.write(0, &[&[self.end][..], &self.result].concat());
        self.scribe.advance(width);
    }

    /// Makes the end of the step the start of the next, at the commit.
    pub fn keep(&self) {
        self.t.keep(self.end);
        let (start, end) = (self.y.iter().chain(&self.taken[0].2), self.result.iter().chain(&self.end_slope));
        start.zip(end).for_each(|(start, &end)| start.keep(end));
    }
}
