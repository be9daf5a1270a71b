//! An explicit Runge–Kutta step in a cruise, from the tasks of its tableau.
//!
//! Sums do not begin from 0, as the integrator's do. That changes only the sign of a zero, which is lost on adding a
//! state that is not −0, and no cruise sets out from one that is.

use super::{Start, Term, Tried, Vector};
use crate::Task;
use crate::methods::{COARSE, Interpolant, Tableau};
use crate::tolerance::ToleranceInCruise;

/// Halving a slope could lose a digit that shows in an unknown under this size.
const TINY: f64 = 1e-270;

pub struct Stages<'a, 's> {
    tableau: &'static Tableau,
    start: &'a Start<'s>,
    /// The time, state and slope of each stage.
    taken: Vec<(Term<'s>, Vector<'s>, Vector<'s>)>,
    result: Vector<'s>,
    end_slope: Vector<'s>,
    /// The error estimates.
    sums: Vec<Vector<'s>>,
    halves_the_step: bool,
}

impl<'a, 's> Stages<'a, 's> {
    /// Takes the stages of a step, and finds the slope at its end.
    pub fn attempt(tableau: &'static Tableau, start: &'a Start<'s>) -> Self {
        let (scribe, taken) = (start.scribe, vec![(start.t, start.y.clone(), start.slope.clone())]);
        let (result, end_slope, sums) = Default::default();
        let mut stages = Self { tableau, start, taken, result, end_slope, sums, halves_the_step: false };
        start.count(tableau.evaluations()[0]);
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
                let t = self.start.time(fraction);
                let state = self.stage(weights);
                let slope = self.start.scribe.slope(t, &state);
                self.taken.push((t, state, slope));
            }
            // A weight of 0 matters only for a slope that is not finite, and the result alone need show that.
            Task::Result(weights) => self.result = self.moved(self.weigh(weights, true)),
            Task::EndStage(_) if self.end_slope.is_empty() => {
                self.end_slope = self.start.scribe.slope(self.start.end, &self.result);
                self.taken.push((self.start.end, self.result.clone(), self.end_slope.clone()));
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
                let half = self.start.h * 0.5;
                self.moved(self.taken[index].2.iter().map(|&slope| half * slope).collect())
            }
            _ => self.moved(self.weigh(weights, false)),
        }
    }

    fn moved(&self, by: Vector<'s>) -> Vector<'s> {
        self.start.y.iter().zip(by).map(|(&y, by)| y + by).collect()
    }

    /// h·Σ weight·slope.
    fn weigh(&self, weights: &'static [f64], takes_zeros: bool) -> Vector<'s> {
        let entry = |i: usize| {
            let terms = weights.iter().zip(&self.taken).filter(|(weight, _)| takes_zeros || **weight != 0.0);
            let products = terms.map(|(weight, stage)| {
                if *weight == 1.0 { stage.2[i] } else { stage.2[i] * self.start.scribe.weight(weight) }
            });
            self.start.h
                * products
                    .reduce(|sum, product| sum + product)
                    .unwrap_or_else(|| self.start.scribe.number(0.0))
        };
        (0..self.start.y.len()).map(entry).collect()
    }
}

impl<'s> Tried<'s> for Stages<'_, 's> {
    fn result(&self) -> Vector<'s> {
        self.result.clone()
    }

    fn error(&self, tolerance: &ToleranceInCruise<'s>) -> Term<'s> {
        let (&Start { scribe, ref y, .. }, n) = (self.start, self.result.len());
        let allowed: Vector = (0..n).map(|i| tolerance.over(i, y[i], self.result[i])).collect();
        let squares = |estimate: &Vector<'s>| {
            scribe.sum_of_squares(&(0..n).map(|i| estimate[i] / allowed[i]).collect::<Vector>())
        };
        let (fine, coarse) = (squares(&self.sums[0]), self.sums.get(1).map(squares));
        let blend = fine + coarse.unwrap_or(fine) * COARSE;
        scribe.stop_unless_finite(&[blend]);
        if coarse.is_none() {
            return (fine / n as f64).sqrt();
        }
        scribe.stop_unless(!blend.below(f64::MIN_POSITIVE));
        fine / (blend * n as f64).sqrt()
    }

    fn accept(&self) -> Vector<'s> {
        self.start.count(self.tableau.evaluations()[1]);
        self.end_slope.clone()
    }

    fn bends(&mut self) -> Vector<'s> {
        let (&Start { scribe, h, ref y, .. }, estimates) = (self.start, self.sums.len());
        self.tableau.interpolation().into_iter().for_each(|task| self.carry_out(task));
        self.start.count(self.tableau.evaluations()[2]);
        let (first, last) = (&self.taken[0].2, &self.taken[self.tableau.c.len() - 1].2);
        let arriving =
            if matches!(self.tableau.interpolant, Interpolant::LastStage) { last } else { &self.end_slope };
        let rises: Vector = self.result.iter().zip(y).map(|(&result, &y)| result - y).collect();
        let mut bends: Vector = rises.iter().zip(first).map(|(&rise, &slope)| h * slope - rise).collect();
        for (i, &rise) in rises.iter().enumerate() {
            bends.push(rise - h * arriving[i] - bends[i]);
        }
        bends.extend(self.sums[estimates..].iter().flatten());
        bends.truncate(self.tableau.bends() * y.len());
        scribe.stop_unless_finite(&bends);
        bends
    }

    fn fastest_rate(&self, tolerance: &ToleranceInCruise<'s>) -> Term<'s> {
        let (&Start { scribe, ref y, .. }, n) = (self.start, self.result.len());
        let Some((_, state, slope)) = self.tableau.twin().map(|twin| &self.taken[twin]) else {
            return scribe.number(f64::NAN);
        };
        let weights: Vector = (0..n).map(|i| tolerance.over(i, y[i], self.result[i]).reciprocal()).collect();
        let apart = |one: &[Term<'s>], other: &[Term<'s>]| {
            scribe.sum_of_squares(&(0..n).map(|i| (one[i] - other[i]) * weights[i]).collect::<Vector>())
        };
        (apart(&self.end_slope, slope) / apart(&self.result, state)).sqrt()
    }

    fn middle(&self) -> Option<(f64, Term<'s>, Vector<'s>)> {
        let stage = self.tableau.middle_stage();
        Some((self.tableau.c[stage], self.taken[stage].0, self.taken[stage].1.clone()))
    }
}
