//! Points on the branches, by Newton's method from many starts.

use super::equations::Equations;
use super::finding::Doubt;
use super::newton::{Newton, Reached};
use super::units;
use crate::{Studied, Study};
use numeric::Sort;
use numeric::kronecker::coordinate;

/// Shares of the range at which every scale is searched. None is round, since special points often are.
const SHARES: [f64; 5] = [0.5437, 0.1913, 0.8371, 0.999_87, 0.000_11];
/// Starts at each of them, and between them, for each unknown up to `MOST_COUNTED`.
const STARTS: u32 = 12;
const STARTS_BETWEEN: u32 = 24;
const MOST_COUNTED: u32 = 10;
/// While nothing is found, there are up to this many times as many.
const PERSISTENCE: u32 = 5;
/// Sizes from 10⁻¹² to 10¹² of an unknown's unit are tried.
const DECADES: f64 = 12.0;
/// More than so many at one value of the parameter may go on for ever. Those are then dropped that are `FARTHEST` times
/// further from 0 than the `NEAREST` few, since they would set the scale.
const MANY: usize = 9;
const NEAREST: usize = 3;
const FARTHEST: f64 = 10.0;
pub struct Search {
    /// A guess at each unknown's size, from its window, its initial value or the equations.
    hints: Vec<f64>,
    has_met_degenerate: bool,
    has_dropped: bool,
    initial: Vec<f64>,
    newton: Newton,
}

impl Search {
    pub fn new(equations: &Equations) -> Self {
        let (n, model) = (equations.n, equations.varying.model());
        // As typed, so that dragging the start does not change the diagram.
        let typed = crate::compiled(model.text()).ok().filter(|typed| typed.unknowns().len() == n);
        let initial = typed.as_ref().unwrap_or(model).initial_state().to_vec();
        let (mut hints, mut units) = (Vec::new(), Vec::new());
        for (j, own) in units::of_unknowns(equations).into_iter().enumerate() {
            let window =
                equations.scaling.windows[j].map(|ends| ends.low().abs().max(ends.high().abs()) / 2.0);
            let hint =
                window.or(Some(initial[j].abs()).filter(|size| size.is_normal())).or(own).unwrap_or(1.0);
            hints.push(hint);
            units.push(own.unwrap_or(hint).min(window.unwrap_or(f64::INFINITY)));
        }
        Self { hints, has_met_degenerate: false, has_dropped: false, initial, newton: Newton::new(units) }
    }

    /// The size of each unknown by the equations, or else by its hint.
    pub fn units(&self) -> &[f64] {
        &self.newton.units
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
                self.newton.at[n] = value;
                match self.newton.iterate(equations, false, &all[first..]) {
                    Reached::Simple => all.push(self.newton.at.clone()),
                    Reached::Singular if start == 0 => self.has_met_degenerate = true,
                    _ => {}
                }
            }

            all[first..].order_by(|a, b| size(a).total_cmp(&size(b)));
            if all.len() > first + MANY {
                let bound = FARTHEST * size(&all[first + NEAREST]);
                let kept = first + all[first..].partition_point(|at| size(at) <= bound);
                self.has_dropped |= kept < all.len();
                all.truncate(kept);
            }
        }
        all.order_by(|a, b| size(a).total_cmp(&size(b)));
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
                self.newton.at[j] =
                    extent.centre + size * spread(draw, j + 1, 4.0 * size <= extent.centre.abs());
                self.newton.sizes[j] = extent.floor;
            }
            self.newton.at[n] = equations.scaling.value(coordinate(draw, 0));
            let is_free = draw % 4 != 0;
            match self.newton.iterate(equations, is_free, &[]) {
                Reached::Simple => found.push(self.newton.at.clone()),
                Reached::Singular if !is_free => singular_values.push(self.newton.at[n]),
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
            (0..equations.n).for_each(|j| self.newton.at[j] = self.hints[j] * coordinate(draw, j + 1));
            self.newton.at[equations.n] = equations.scaling.value(coordinate(draw, 0));
            self.newton.is_singular(equations) == Some(true)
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
                        3 => self.units()[j] * common,
                        5 if known.is_empty() || start % 12 == 5 => self.units()[j] * decade(DECADES, j + n),
                        4 | 5 => usual * decade(1.5, j + n),
                        0 => self.hints[j] * decade(1.0, n),
                        _ => usual,
                    };
                    (size * spread(draw, j, false), size)
                }
            };
            (self.newton.at[j], self.newton.sizes[j]) = (value, size.min(usual));
        }
    }
}

/// A coordinate of a start, of about 1. Every other start is all positive, as populations and concentrations are.
fn spread(draw: u32, axis: usize, is_centred: bool) -> f64 {
    let share = coordinate(draw + 97 * (axis / 12) as u32, axis);
    if !is_centred && coordinate(draw, 11) < 0.5 { 2.0 * share } else { 5.0 * share - 2.5 }
}
