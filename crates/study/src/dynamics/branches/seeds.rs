//! Points on the branches, by Newton's method from many starts.
//!
//! Most starts fail or find what is known, so the iteration gives up early and allocates nothing. It may move the
//! parameter too, which draws it to a small isola from afar.

use super::equations::Equations;
use super::finding::Doubt;
use crate::{Studied, Study};
use numeric::kronecker::coordinate;
use numeric::linear::{Band, Lu, all_finite, eigenvalues, irregular, larger};

/// Shares of the range at which every scale is searched. None is round, since special points often are.
const SHARES: [f64; 5] = [0.5437, 0.1913, 0.8371, 0.999_87, 0.000_11];
/// Starts at each of them, and between them, for each unknown up to `MOST_COUNTED`.
const STARTS: u32 = 12;
const STARTS_BETWEEN: u32 = 24;
const MOST_COUNTED: u32 = 10;
/// While nothing is found, there are up to this many times as many.
const PERSISTENCE: u32 = 5;
/// Sizes from 10⁻¹² to 10¹² are tried.
const DECADES: f64 = 12.0;
/// More than so many at one value of the parameter may go on for ever. Those are then dropped that are `FARTHEST` times
/// further from 0 than the `NEAREST` few, since they would set the scale.
const MANY: usize = 9;
const NEAREST: usize = 3;
const FARTHEST: f64 = 10.0;
const MOST_ITERATIONS: usize = 25;
/// Towards a multiple root, or a cluster of far smaller ones, each iteration gains only a fraction of a digit.
const MOST_CREEPING: usize = 160;
const MOST_DAMPINGS: usize = 5;
/// Steps, as shares of the unknowns' sizes: one that ends a fast iteration, and one at which a slow one has stalled.
const CONVERGED: f64 = 1e-8;
const STALLED: f64 = 1e-6;
/// An iterate that agrees with a known point to this share will end there.
const KNOWN: f64 = 1e-4;
/// What is below this share of the numbers that it came from is round-off.
const ROUND_OFF: f64 = 1e-13;

enum Reached {
    Simple,
    Singular,
    Nothing,
}

pub struct Search {
    /// A guess at each unknown's size, from its window or its initial value.
    pub hints: Vec<f64>,
    has_met_degenerate: bool,
    has_dropped: bool,
    initial: Vec<f64>,
    /// The iterate, and the sizes by which its steps are measured.
    at: Vec<f64>,
    sizes: Vec<f64>,
    trial: Vec<f64>,
    step: Vec<f64>,
    /// How the state moves with the parameter.
    drift: Vec<f64>,
    jacobian: Vec<f64>,
    lu: Lu<f64>,
    band: Band,
}

impl Search {
    pub fn new(equations: &Equations) -> Self {
        let (n, model) = (equations.n, equations.varying.model());
        // As typed, so that dragging the start does not change the diagram.
        let typed = crate::compiled(model.text()).ok().filter(|typed| typed.unknowns().len() == n);
        let initial = typed.as_ref().unwrap_or(model).initial_state().to_vec();
        let hint = |j: usize| match equations.scaling.windows[j] {
            Some(window) => window.low().abs().max(window.high().abs()) / 2.0,
            None if initial[j].is_normal() => initial[j].abs(),
            None => 1.0,
        };
        let ([at, trial, step], [sizes, drift]) =
            ([(); 3].map(|()| vec![0.0; n + 1]), [(); 2].map(|()| vec![0.0; n]));
        let (hints, jacobian, mut lu) = ((0..n).map(hint).collect(), vec![0.0; n * n], Lu::new(n));
        lu.is_unit_free = true;
        let band = Band::full(n);
        Self {
            hints,
            has_met_degenerate: false,
            has_dropped: false,
            initial,
            at,
            sizes,
            trial,
            step,
            drift,
            jacobian,
            lu,
            band,
        }
    }

    /// The equilibria at a few values of the parameter.
    pub fn at_every_scale(&mut self, study: &mut Study, equations: &Equations) -> Studied<Vec<Vec<f64>>> {
        let (n, mut all, mut draw) = (equations.n, Vec::<Vec<f64>>::new(), 0);
        let starts = STARTS * (n as u32).clamp(2, MOST_COUNTED);
        let hints = self.hints.clone();
        let size = |at: &Vec<f64>| at.iter().zip(&hints).map(|(x, hint)| (x / hint).abs()).sum::<f64>();
        for (index, share) in SHARES.into_iter().enumerate() {
            let (value, first) = (equations.scaling.value(share), all.len());
            for start in 0..PERSISTENCE * starts {
                if start >= starts && !all.is_empty() {
                    break;
                } else if start.is_multiple_of(STARTS) {
                    study.tick(0.08 * index as f64)?;
                }
                draw += 1;
                self.place(equations, start, draw, &all);
                self.at[n] = value;
                match self.iterate(equations, false, &all[first..]) {
                    Reached::Simple => all.push(self.at.clone()),
                    Reached::Singular if start == 0 => self.has_met_degenerate = true,
                    _ => {}
                }
            }

            all[first..].sort_by(|a, b| size(a).total_cmp(&size(b)));
            if all.len() > first + MANY {
                let bound = FARTHEST * size(&all[first + NEAREST]);
                let kept = first + all[first..].partition_point(|at| size(at) <= bound);
                self.has_dropped |= kept < all.len();
                all.truncate(kept);
            }
        }
        all.sort_by(|a, b| size(a).total_cmp(&size(b)));
        Ok(all)
    }

    /// More points, from starts at every value of the parameter and of the sizes that are now known.
    pub fn between_values(
        &mut self,
        study: &mut Study,
        equations: &Equations,
        known: &[Vec<f64>],
    ) -> Studied<Vec<Vec<f64>>> {
        let (n, mut found) = (equations.n, Vec::new());
        let starts = STARTS_BETWEEN
            * (n as u32).clamp(2, MOST_COUNTED)
            * if known.is_empty() { PERSISTENCE } else { 1 };
        let mut singular_values = Vec::new();
        for draw in 1..=starts {
            if draw.is_multiple_of(STARTS) {
                study.tick(0.4 + 0.1 * f64::from(draw) / f64::from(starts))?;
            }
            for (j, extent) in equations.scaling.extents.iter().enumerate() {
                let size = if draw.is_multiple_of(3) { extent.floor } else { extent.reach };
                self.at[j] = extent.centre + size * spread(draw, j + 1, 4.0 * size <= extent.centre.abs());
                self.sizes[j] = extent.floor;
            }
            self.at[n] = equations.scaling.value(coordinate(draw, 0));
            let is_free = draw % 4 != 0;
            match self.iterate(equations, is_free, &[]) {
                Reached::Simple => found.push(self.at.clone()),
                Reached::Singular if !is_free => singular_values.push(self.at[n]),
                _ => {}
            }
        }
        self.has_met_degenerate |= singular_values.len() > 1;
        Ok(found)
    }

    pub fn doubts(&self) -> impl Iterator<Item = Doubt> {
        [self.has_met_degenerate.then_some(Doubt::Degenerate), self.has_dropped.then_some(Doubt::CutShort)]
            .into_iter()
            .flatten()
    }

    pub fn is_singular_everywhere(&mut self, equations: &Equations) -> bool {
        (1..=STARTS).all(|draw| {
            (0..equations.n).for_each(|j| self.at[j] = self.hints[j] * coordinate(draw, j + 1));
            self.at[equations.n] = equations.scaling.value(coordinate(draw, 0));
            equations.jacobian(&self.at, &mut self.jacobian);
            self.is_singular()
        })
    }

    /// Chooses a start: the origin, the initial state, and then by turns near what is known and at any scale.
    fn place(&mut self, equations: &Equations, start: u32, draw: u32, known: &[Vec<f64>]) {
        let n = equations.n;
        let decade = |reach: f64, axis: usize| libm::exp10(reach * (2.0 * coordinate(draw, axis) - 1.0));
        let pick = |axis: usize| known.get((coordinate(draw, axis) * known.len() as f64) as usize);
        let (one, other, common) =
            (pick(n + 1), pick(n + 2), decade(if start % 12 == 3 { DECADES } else { 3.0 }, n));
        for j in 0..n {
            let usual = one.map(|one| one[j].abs()).filter(|&size| size > 0.0).unwrap_or(self.hints[j]);
            let (value, size) = match (start, start % 6, one.zip(other), equations.scaling.windows[j]) {
                (0, ..) => (0.0, usual),
                (1, ..) if self.initial[j].is_finite() => (self.initial[j], usual),
                (_, 2, Some((one, other)), _) if one[..n] != other[..n] => (one[j].midpoint(other[j]), usual),
                (.., Some(window)) => (window.at(coordinate(draw, j)), self.hints[j]),
                (_, kind, ..) => {
                    let size = match kind {
                        3 => common,
                        5 if known.is_empty() || start % 12 == 5 => decade(DECADES, j + n),
                        4 | 5 => usual * decade(1.5, j + n),
                        0 => self.hints[j] * decade(1.0, n),
                        _ => usual,
                    };
                    (size * spread(draw, j, false), size)
                }
            };
            (self.at[j], self.sizes[j]) = (value, size.min(usual));
        }
    }

    /// Newton's method from `at`, damped by the test of natural monotonicity. With the parameter free, each step is
    /// the shortest that solves the linearised equations.
    fn iterate(&mut self, equations: &Equations, is_free: bool, known: &[Vec<f64>]) -> Reached {
        let (n, mut last) = (equations.n, f64::INFINITY);
        for iteration in 0..MOST_CREEPING {
            if known
                .iter()
                .any(|known| (0..n).all(|j| (known[j] - self.at[j]).abs() <= KNOWN * known[j].abs()))
            {
                return Reached::Nothing;
            }
            equations.jacobian(&self.at, &mut self.jacobian);
            // With no shift, the factors are those of −J.
            self.lu.factor(0.0, &self.jacobian, &self.band);
            if is_free {
                equations.by_parameter(&self.at, &mut self.drift);
                self.lu.solve(&mut self.drift, &self.band);
            }
            self.trial.copy_from_slice(&self.at);
            let stride = self.correction(equations, is_free);
            if stride <= CONVERGED && stride <= 0.01 * last && (iteration > 0 || stride == 0.0) {
                if self.settle() {
                    return self.judge(equations, known);
                }
                last = f64::INFINITY;
                continue;
            } else if !stride.is_finite() {
                equations.values(&self.at, &mut self.drift);
                let is_at_rest = self.drift.iter().all(|&value| value == 0.0);
                let is_no_underflow = last < STALLED || self.at[..n].iter().all(|&value| value == 0.0);
                return if is_at_rest && is_no_underflow { Reached::Singular } else { Reached::Nothing };
            } else if iteration >= MOST_ITERATIONS && (stride > 0.9 * last || stride > 1e-3) {
                break;
            }
            if !self.damped_step(equations, is_free, stride) {
                last = stride;
                if stride <= ROUND_OFF {
                    return if self.settle() { self.judge(equations, known) } else { Reached::Nothing };
                }
                break;
            }
            last = stride;
        }
        if last < STALLED { Reached::Singular } else { Reached::Nothing }
    }

    /// Writes the step from `trial` by the present factors, and gives its length.
    fn correction(&mut self, equations: &Equations, is_free: bool) -> f64 {
        let n = equations.n;
        equations.values(&self.trial, &mut self.step[..n]);
        self.lu.solve(&mut self.step[..n], &self.band);
        let size = |j: usize| larger(self.sizes[j], self.at[j].abs());
        let mut squares = 0.0;
        self.step[n] = 0.0;
        if is_free {
            let scale = equations.scaling.of_parameter(self.at[n]);
            let product =
                |with: &[f64]| (0..n).map(|j| self.drift[j] * with[j] / size(j).powi(2)).sum::<f64>();
            let shift = -product(&self.step) / (product(&self.drift) + scale.powi(-2));
            (0..n).for_each(|j| self.step[j] += shift * self.drift[j]);
            (self.step[n], squares) = (shift, (shift / scale).powi(2));
        }
        (0..n).fold(squares, |sum, j| sum + (self.step[j] / size(j)).powi(2)).sqrt()
    }

    fn damped_step(&mut self, equations: &Equations, is_free: bool, stride: f64) -> bool {
        self.trial.iter_mut().zip(&self.step).for_each(|(trial, step)| *trial += step);
        for _ in 0..MOST_DAMPINGS {
            if self.correction(equations, is_free) < stride {
                std::mem::swap(&mut self.at, &mut self.trial);
                return true;
            }
            self.trial.iter_mut().zip(&self.at).for_each(|(trial, at)| *trial = at + 0.3 * (*trial - at));
        }
        false
    }

    /// Takes the last step, and makes 0 of what is only round-off. If the step was short only because an unknown is
    /// far smaller than was thought, that size is corrected, and the point has not settled.
    fn settle(&mut self) -> bool {
        let (n, mut has_settled) = (self.sizes.len(), true);
        for (i, row) in self.jacobian.chunks(n).enumerate() {
            self.drift[i] = irregular(i) * row.iter().zip(&self.at).map(|(a, x)| (a * x).abs()).sum::<f64>();
        }
        self.lu.solve(&mut self.drift, &self.band);
        self.at[n] += self.step[n];
        for j in 0..n {
            self.at[j] += self.step[j];
            if self.at[j].abs() <= self.step[j].abs() + ROUND_OFF * self.drift[j].abs() {
                self.at[j] = 0.0;
            } else if self.step[j].abs() > KNOWN * self.at[j].abs() {
                (self.sizes[j], has_settled) = (self.at[j].abs(), false);
            }
        }
        has_settled
    }

    fn judge(&mut self, equations: &Equations, known: &[Vec<f64>]) -> Reached {
        let n = equations.n;
        let is_known =
            |known: &Vec<f64>| (0..n).all(|j| (known[j] - self.at[j]).abs() <= KNOWN * known[j].abs());
        if equations.scaling.outside(&self.at) > 0.0 || known.iter().any(is_known) {
            return Reached::Nothing;
        }
        equations.jacobian(&self.at, &mut self.jacobian);
        match all_finite(&self.jacobian) {
            false => Reached::Nothing,
            true if self.is_singular() => Reached::Singular,
            true => Reached::Simple,
        }
    }

    fn is_singular(&self) -> bool {
        eigenvalues(&self.jacobian, self.sizes.len()).is_some_and(|values| {
            let sizes = values.iter().map(|value| value.l1_norm());
            sizes.clone().fold(f64::MAX, f64::min) <= 0.1 * ROUND_OFF * sizes.fold(0.0, f64::max)
        })
    }
}

/// A coordinate of a start, of about 1. Every other start is all positive, as populations and concentrations are.
fn spread(draw: u32, axis: usize, is_centred: bool) -> f64 {
    let share = coordinate(draw + 97 * (axis / 12) as u32, axis);
    if !is_centred && coordinate(draw, 11) < 0.5 { 2.0 * share } else { 5.0 * share - 2.5 }
}
