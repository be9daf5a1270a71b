//! An adaptive step of [`Radau`] in a cruise, which stops at any iteration that fails.

use super::coefficients::*;
use super::elimination::{Entry, Factors};
use super::{ADAPTIVE_ITERATIONS, ROUNDING, Radau, SLOW, aim};
use crate::cruise::{Memory, Scribe, Start, Term, Tried, Vector};
use crate::rhs::Context;
use crate::tolerance::ToleranceInCruise;
use crate::{Function, Scaling};
use numeric::linear::{POWER_PASSES, irregular};

/// A larger matrix is factorised in a band, which is not known beforehand.
pub const MOST_UNKNOWNS: usize = 3;

type Triples<'s> = Vec<[Term<'s>; 3]>;

impl Radau {
    pub(super) fn carry_state(&mut self, memory: &mut Memory, context: &mut Context) -> Option<()> {
        let mut radius = self.radius.unwrap_or(f64::NAN);
        let [jacobians] = memory.tallies();
        // The cruise has factors of its own.
        memory.given([aim(context.tolerance.relative), f64::NAN]).number(self.previous_step.as_mut()?);
        memory.flag(&mut self.stale).flag(&mut self.fresh).flag(&mut self.retrying).number(&mut radius);
        memory.numbers(&mut self.jacobian.entries);
        self.previous.iter_mut().for_each(|last| _ = memory.number(&mut last.start).numbers(&mut last.bends));
        self.radius = Some(radius).filter(|radius| !radius.is_nan());
        if jacobians > 0 {
            self.factored_step = f64::NAN;
            self.jacobian.report(context, jacobians);
        }
        Some(())
    }
}

pub struct RadauInCruise<'s> {
    jacobians: Term<'s>,
    aim: Term<'s>,
    factored_step: Term<'s>,
    previous_step: Term<'s>,
    stale: Term<'s>,
    fresh: Term<'s>,
    retrying: Term<'s>,
    /// NaN until it is needed.
    radius: Term<'s>,
    jacobian: Vector<'s>,
    /// Each unknown's start and bends.
    previous: Triples<'s>,
    is_unit_free: bool,
}

/// A step whose stages have been found.
pub struct Solved<'a, 's> {
    radau: &'a RadauInCruise<'s>,
    start: &'a Start<'s>,
    real_lu: Factors<'s>,
    z: Triples<'s>,
    slow: Term<'s>,
    result: Vector<'s>,
    bends: Vector<'s>,
}

fn weigh<'s>(weights: &'static Triple, values: [Term<'s>; 3]) -> Term<'s> {
    let product = |k: usize| values[k] * values[k].scribe().weight(&weights[k]);
    product(0) + product(1) + product(2)
}

fn transform<'s>(matrix: &'static [Triple; 3], values: [Term<'s>; 3]) -> [Term<'s>; 3] {
    matrix.each_ref().map(|weights| weigh(weights, values))
}

impl<'s> RadauInCruise<'s> {
    pub fn carried(scribe: &'s Scribe, n: usize, scaling: Scaling) -> Self {
        let [jacobians, aim, factored_step, previous_step, stale, fresh, retrying, radius] = scribe.carried();
        let (jacobian, previous) = (scribe.carried_vector(n * n), (0..n).map(|_| scribe.carried()).collect());
        let is_unit_free = scaling == Scaling::Relative;
        Self {
            jacobians,
            aim,
            factored_step,
            previous_step,
            stale,
            fresh,
            retrying,
            radius,
            jacobian,
            previous,
            is_unit_free,
        }
    }

    pub fn attempt<'a>(&'a self, start: &'a Start<'s>, tolerance: &ToleranceInCruise<'s>) -> Solved<'a, 's> {
        let (&Start { scribe, h, ref y, .. }, n) = (start, start.y.len());
        // This need not wait for the commit: the attempt would begin the same way if it were made again.
        scribe.when(self.stale.above(0.0), &mut || {
            let formed = scribe.evaluate(Function::Jacobian, n * n, start.t, y);
            scribe.stop_unless_finite(&formed);
            self.jacobian.iter().zip(formed).for_each(|(entry, value)| entry.set(value));
            self.jacobians.set(self.jacobians + 1.0);
            self.stale.set(0.0);
            self.fresh.set(1.0);
            self.radius.set(f64::NAN);
            self.factored_step.set(f64::NAN);
        });
        let lus = [false, true].map(|is_complex| Factors::new(scribe, n, is_complex));
        scribe.when(!self.factored_step.equals(h), &mut || {
            for (lu, shift) in lus.iter().zip(eigenvalues(&|part| scribe.number(part) / h)) {
                lu.factor(shift, &self.jacobian, self.is_unit_free);
            }
            self.factored_step.set(h);
        });
        let z = self.guess(start);
        let slow = self.newton(start, tolerance, &|| iterate(start, tolerance, &lus, &z));

        let off_chord =
            |i: usize, k: usize| (z[i][k] - z[i][2] * NODES[k]) * (1.0 / (NODES[k] * (1.0 - NODES[k])));
        let second: Vector =
            (0..n).map(|i| (off_chord(i, 1) - off_chord(i, 0)) * (1.0 / (NODES[1] - NODES[0]))).collect();
        let first: Vector = (0..n).map(|i| off_chord(i, 0) - second[i] * NODES[0]).collect();
        let (result, [real_lu, _]) = ((0..n).map(|i| y[i] + z[i][2]).collect(), lus);
        Solved { radau: self, start, real_lu, z, slow, result, bends: [first, second].concat() }
    }

    /// As variables.
    fn guess(&self, start: &Start<'s>) -> Triples<'s> {
        let ratio = start.h / self.previous_step;
        let beyond = NODES.map(|node| (ratio * node, ratio * node + 1.0));
        let carried = |(&y, &[from, first, second]): (&Term<'s>, &[Term<'s>; 3])| {
            beyond.map(|(beyond, whole)| {
                start.scribe.variable(beyond * (y - from - whole * (first + whole * second)))
            })
        };
        start.y.iter().zip(&self.previous).map(carried).collect()
    }

    /// Iterates to convergence, and gives 1 if that was slow.
    fn newton(
        &self,
        start: &Start<'s>,
        tolerance: &ToleranceInCruise<'s>,
        iterate: &dyn Fn() -> Term<'s>,
    ) -> Term<'s> {
        let scribe = start.scribe;
        let rounding = scribe.number(ROUNDING) / tolerance.tightest;
        let target = self.aim.larger(rounding);
        let [iteration, last, slow] = [0.0, f64::NAN, 0.0].map(|first| scribe.variable(first));
        scribe.repeat(&mut || {
            let norm = iterate();
            scribe.stop_unless_finite(&[norm]);
            let (rate, is_later) = (norm / last, iteration.above(0.0));
            let left = norm * rate / (scribe.number(1.0) - rate);
            let is_done = norm.equals(0.0)
                | (is_later & norm.at_most(rounding))
                | (rate.below(1.0) & left.at_most(target));
            scribe.when(is_later & !is_done, &mut || {
                let later =
                    |left: Term<'s>, k: u32| scribe.choose(iteration.below(f64::from(k)), left * rate, left);
                scribe.stop_unless(
                    rate.below(1.0) & (2..ADAPTIVE_ITERATIONS).fold(left, later).at_most(target),
                );
            });
            scribe.when(is_done & iteration.above(1.0) & rate.above(SLOW), &mut || slow.set(1.0));
            last.set(norm);
            iteration.set(iteration + 1.0);
            !is_done
        });
        slow
    }
}

/// The real one and the complex one, with something done to each part.
fn eigenvalues<'s>(change: &dyn Fn(f64) -> Term<'s>) -> [Entry<'s>; 2] {
    [Entry { re: change(REAL), im: None }, Entry { re: change(COMPLEX.re), im: Some(change(COMPLEX.im)) }]
}

fn iterate<'s>(
    start: &Start<'s>,
    tolerance: &ToleranceInCruise<'s>,
    lus: &[Factors<'s>; 2],
    z: &Triples<'s>,
) -> Term<'s> {
    let (&Start { scribe, ref y, .. }, n) = (start, z.len());
    let slopes = [0, 1, 2]
        .map(|k| scribe.slope(start.time(NODES[k]), &(0..n).map(|i| y[i] + z[i][k]).collect::<Vector>()));
    start.count(3);
    let per_step = start.h.reciprocal();
    let shifts = eigenvalues(&|part| per_step * part);
    let split = |[real, re, im]: [Term<'s>; 3]| [Entry { re: real, im: None }, Entry { re, im: Some(im) }];
    let mut right = [Vec::new(), Vec::new()];
    for i in 0..n {
        let [f, w] =
            [[0, 1, 2].map(|k| slopes[k][i]), z[i]].map(|stages| split(transform(&FROM_STAGES, stages)));
        (0..2).for_each(|part| right[part].push(f[part] - shifts[part] * w[part]));
    }
    let [real, complex] = [0, 1].map(|part| lus[part].solve(&right[part]));
    let mut weighed = Vec::new();
    for i in 0..n {
        let change =
            transform(&TO_STAGES, [real[i].re, complex[i].re, complex[i].im.unwrap_or(complex[i].re)]);
        (0..3).for_each(|k| z[i][k].set(z[i][k] + change[k]));
        let weight = tolerance.over(i, y[i], y[i] + z[i][2]).reciprocal();
        weighed.extend(change.map(|change| change * weight));
    }
    scribe.root_mean_square(&weighed)
}

impl<'s> Tried<'s> for Solved<'_, 's> {
    fn result(&self) -> Vector<'s> {
        self.result.clone()
    }

    fn error(&self, tolerance: &ToleranceInCruise<'s>) -> Term<'s> {
        let (&Start { scribe, h, ref y, ref slope, .. }, n) = (self.start, self.z.len());
        let per_step = h.reciprocal();
        let estimate = |i: usize| Entry { re: slope[i] + weigh(&ERROR, self.z[i]) * per_step, im: None };
        let error = self.real_lu.solve(&(0..n).map(estimate).collect::<Vec<_>>());
        let norm = tolerance.norm(y, &self.result, &|i| error[i].re);
        scribe.stop_unless(!(norm.above(1.0) & self.radau.retrying.above(0.0)));

        let theta = -self.radau.previous_step / h;
        let miss = tolerance.norm(y, &self.result, &|i| {
            let bend = self.bends[i] + theta * self.bends[n + i];
            y[i] + theta * (self.z[i][2] + (scribe.number(1.0) - theta) * bend) - self.radau.previous[i][0]
        });
        let polynomial = theta * ((theta - NODES[0]) * (theta - NODES[1]) * (theta - NODES[2]));
        let between = miss * NODE_POLYNOMIAL_PEAK / polynomial.abs().larger(0.1 * NODE_POLYNOMIAL_PEAK);
        scribe.stop_unless_finite(&[&self.result[..], &[norm, between]].concat());
        norm.larger(between)
    }

    fn reject(&self) {
        self.radau.retrying.keep(1.0);
    }

    fn accept(&self) -> Vector<'s> {
        let (radau, start, n) = (self.radau, self.start, self.z.len());
        let end_slope = start.scribe.slope(start.end, &self.result);
        start.count(1);
        start.scribe.stop_unless_finite(&[&end_slope[..], &self.bends].concat());
        for (i, previous) in radau.previous.iter().enumerate() {
            Term::keep_all(previous, &[start.y[i], self.bends[i], self.bends[n + i]]);
        }
        radau.previous_step.keep(start.h);
        radau.stale.keep(self.slow);
        radau.fresh.keep(0.0);
        radau.retrying.keep(0.0);
        end_slope
    }

    fn bends(&mut self) -> Vector<'s> {
        self.bends.clone()
    }

    /// As [`spectral_radius`](numeric::linear::spectral_radius).
    fn fastest_rate(&self, _: &ToleranceInCruise<'s>) -> Term<'s> {
        let (RadauInCruise { radius, jacobian, .. }, scribe, n) =
            (self.radau, self.start.scribe, self.z.len());
        scribe.when(radius.is_nan(), &mut || {
            let [warm_up, counted] = POWER_PASSES.map(f64::from);
            let vector: Vector = (0..n).map(|i| scribe.variable(irregular(i))).collect();
            let [pass, log_growth] = [0.0; 2].map(|first| scribe.variable(first));
            scribe.repeat(&mut || {
                let product =
                    |row: &[Term<'s>]| scribe.sum(&(0..n).map(|j| row[j] * vector[j]).collect::<Vector>());
                let image: Vector = jacobian.chunks(n).map(product).collect();
                scribe.stop_unless_finite(&image);
                let growth = image.iter().fold(scribe.number(0.0), |most, entry| most.larger(entry.abs()));
                scribe.stop_unless(growth.above(0.0));
                vector.iter().zip(image).for_each(|(entry, image)| entry.set(image / growth));
                scribe.when(!pass.below(warm_up), &mut || log_growth.set(log_growth + growth.ln()));
                pass.set(pass + 1.0);
                pass.below(warm_up + counted)
            });
            radius.set((log_growth / counted).exp());
        });
        *radius
    }
}
