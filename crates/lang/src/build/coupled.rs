//! Equations that need one another's highest derivatives, and are solved together.

use numeric::{Sort, SortedSet};
use std::collections::HashMap;

use super::Builder;
use super::equations::{Derivative, Equation};
use crate::diagnostic::{Fault, Span, fault};
use crate::graph::{Id, Inputs, NAN, Op, Program, Slots};
use crate::limits;

/// A solution this many times the size of its right side has lost all but its last digits.
const SINGULAR_GROWTH: f64 = 1e13;

/// An equation, and the unknown whose rate it has been chosen to give.
pub(super) struct Paired {
    pub equation: Equation,
    pub unknown: usize,
    /// The unknowns that were shared out with this one at random, since no equation could be solved alone.
    pub partners: Vec<usize>,
}

/// Equations that were solved together.
pub(super) struct Block {
    coefficients: Vec<Id>,
    mode: usize,
    span: Span,
    names: String,
}

/// What it takes to tell whether a block is singular, for any values of the parameters.
pub struct Coupling {
    coefficients: Program,
    block: Block,
}

impl Builder {
    /// Takes the first of some equations, none of which can be solved alone, with all that share its derivatives,
    /// and gives each an unknown. Gives none unless there is one for each.
    pub(super) fn share_out(&mut self, pending: &mut Vec<Equation>) -> Result<Vec<Paired>, Fault> {
        let (mut members, mut orders) = (vec![0], HashMap::<usize, u32>::new());
        let (mut mode, mut next) = (pending[0].mode, 0);
        while let Some(&member) = members.get(next) {
            next += 1;
            for found in self.open(&pending[member]) {
                let order = orders.entry(found.unknown).or_default();
                *order = found.order.max(*order);
            }
            for (index, other) in pending.iter().enumerate() {
                self.graph.effort += other.candidates.len();
                let is_alongside = other.mode.is_none() || mode.is_none() || other.mode == mode;
                if is_alongside
                    && !members.contains(&index)
                    && self.open(other).iter().any(|found| orders.contains_key(&found.unknown))
                {
                    members.push(index);
                    mode = mode.or(other.mode);
                }
            }
            self.charge(0, pending[0].span)?;
            if members.len() > limits::COUPLED {
                return Err(limits::too_many_coupled(pending[0].span));
            }
        }
        if members.len() != orders.len() {
            return Ok(Vec::new());
        }
        let mut partners: Vec<usize> = orders.keys().copied().collect();
        partners.order();
        members.order();
        let mut equations: Vec<Equation> = members.iter().rev().map(|&index| pending.remove(index)).collect();
        equations.order_by_key(|equation| equation.position);
        let mut paired = Vec::new();
        for (equation, &unknown) in equations.into_iter().zip(&partners) {
            self.check_order(&equation, Derivative { unknown, order: orders[&unknown] })?;
            self.unknowns[unknown].equation.get_or_insert((orders[&unknown], equation.span));
            self.unknowns[unknown].rates.push((equation.mode, NAN));
            paired.push(Paired { equation, unknown, partners: partners.clone() });
        }
        Ok(paired)
    }

    /// Solves each set of equations whose rates would otherwise be circular.
    pub(super) fn solve_together(&mut self, paired: &[Paired]) -> Result<(), Fault> {
        let mut linked = Vec::new();
        for one in paired {
            let mut needs = one.partners.clone();
            for Derivative { unknown, order } in self.derivatives(&[one.equation.left, one.equation.right]) {
                let is_highest = self.unknowns[unknown].equation.is_some_and(|equation| equation.0 == order);
                needs.extend((is_highest && unknown != one.unknown).then_some(unknown));
            }
            linked.extend((!needs.is_empty()).then_some((one, needs)));
        }
        let mut solved = SortedSet::new();
        for mode in 0..self.modes.len().max(1) {
            let active: Vec<_> =
                linked.iter().filter(|link| link.0.equation.mode.is_none_or(|own| own == mode)).collect();
            let place: HashMap<usize, usize> =
                active.iter().enumerate().map(|(at, link)| (link.0.unknown, at)).collect();
            let edges: Vec<Vec<usize>> = active
                .iter()
                .map(|link| link.1.iter().filter_map(|unknown| place.get(unknown).copied()).collect())
                .collect();
            self.graph.effort += linked.len() + edges.iter().map(Vec::len).sum::<usize>();
            for component in strong_components(&edges) {
                let mut block: Vec<&Paired> = component.iter().map(|&at| active[at].0).collect();
                block.order_by_key(|one| one.equation.position);
                self.charge(0, block[0].equation.span)?;
                let positions: Vec<usize> = block.iter().map(|one| one.equation.position).collect();
                if (block.len() > 1 || !block[0].partners.is_empty()) && solved.insert(positions) {
                    self.solve_block(&block, mode)?;
                }
            }
        }
        Ok(())
    }

    fn solve_block(&mut self, block: &[&Paired], mode: usize) -> Result<(), Fault> {
        let span = block.iter().fold(block[0].equation.span, |span, one| span.cover(one.equation.span));
        if block.len() > limits::COUPLED {
            return Err(limits::too_many_coupled(block[0].equation.span));
        }
        let highest: Vec<Derivative> = block
            .iter()
            .map(|one| Derivative { unknown: one.unknown, order: self.unknowns[one.unknown].order() })
            .collect();
        let names = self.listed(&highest);
        let mut rows = Vec::new();
        for Paired { equation, .. } in block {
            let row = self.row(equation, &highest).ok_or_else(|| {
                let message = format!(
                    "This equation is not linear in {names} together, so the equations are circular. Solve them for their derivatives first."
                );
                fault(equation.span, message)
            })?;
            self.charge(0, equation.span)?;
            rows.push(row);
        }
        let before = self.graph.len();
        self.graph.origin = span;
        let rates = self.graph.solve_linear(&rows);
        let made = (before..self.graph.len()).filter(|&id| self.graph.as_number(id as Id).is_none()).count();
        self.charge(made, span)?;

        let own_mode = block.iter().find_map(|one| one.equation.mode);
        for (one, rate) in block.iter().zip(rates) {
            let rates = &mut self.unknowns[one.unknown].rates;
            match rates.iter_mut().find(|known| known.0 == own_mode) {
                Some(known) => known.1 = rate,
                None => rates.push((own_mode, rate)),
            }
        }
        let coefficients = rows.iter().flat_map(|row| &row[..block.len()]).copied().collect();
        self.blocks.push(Block { coefficients, mode, span, names });
        Ok(())
    }

    /// The coefficient of each derivative, and then the right side.
    fn row(&mut self, equation: &Equation, highest: &[Derivative]) -> Option<Vec<Id>> {
        self.graph.origin = equation.span;
        let (mut rest, mut row) =
            (self.graph.binary(Op::Subtract, equation.left, equation.right), Vec::new());
        for found in highest {
            let leaf = self.graph.leaf(Op::Unknown, found.unknown as u32, found.order);
            let coefficient;
            (coefficient, rest) = self.graph.linear_parts(rest, leaf)?;
            row.push(coefficient);
        }
        let is_linear = !self.derivatives(&row).iter().any(|found| highest.contains(found));
        row.push(self.graph.unary(Op::Negate, rest));
        is_linear.then_some(row)
    }

    fn listed(&self, derivatives: &[Derivative]) -> String {
        let name = |found: &Derivative| self.derivative_name(found.unknown, found.order);
        match derivatives {
            [first, second] => format!("{} and {}", name(first), name(second)),
            [first, second, third] => format!("{}, {} and {}", name(first), name(second), name(third)),
            [first, .., last] => format!("{} to {}", name(first), name(last)),
            _ => derivatives.iter().map(name).collect(),
        }
    }

    pub(super) fn couplings(&mut self) -> Result<Vec<Coupling>, Fault> {
        let mut couplings = Vec::new();
        for block in std::mem::take(&mut self.blocks) {
            let closed: Vec<Id> =
                block.coefficients.iter().map(|&id| self.close(id, block.span)).collect::<Result<_, _>>()?;
            couplings.push(Coupling {
                coefficients: Program::new(&mut self.graph, &closed, &Slots::default()),
                block,
            });
        }
        Ok(couplings)
    }
}

impl Coupling {
    /// Refuses equations that are singular at the start and at other points too. At a lone singular point it is
    /// for the run to say what happens.
    pub fn check(&self, t: f64, state: &[f64], parameters: &[f64]) -> Result<(), Fault> {
        let is_regular = |shift: f64| {
            let moved = |(at, value): (usize, &f64)| if value.is_nan() { 0.0 } else { *value } + shift / (at as f64 + 1.5).sqrt();
            let state: Vec<f64> = state.iter().enumerate().map(moved).collect();
            let matrix =
                self.coefficients.values(&Inputs::new(t + shift, &state, parameters, self.block.mode));
            !matrix.iter().all(|entry| entry.is_finite()) || !is_singular(matrix)
        };
        if [0.0, 0.618, -1.414].into_iter().any(is_regular) {
            return Ok(());
        }
        let message = format!(
            "These equations do not determine {}: the matrix of their coefficients is singular. One of them may repeat or contradict the others, or they may be circular.",
            self.block.names
        );
        Err(fault(self.block.span, message))
    }
}

/// Whether a square matrix is singular but for rounding, whatever the units of its rows and columns.
fn is_singular(mut matrix: Vec<f64>) -> bool {
    let n = matrix.len().isqrt();
    for (along, across) in [(1, n), (n, 1)] {
        for line in 0..n {
            let places = (0..n).map(|at| line * across + at * along);
            let largest = places.clone().map(|at| matrix[at].abs()).fold(0.0, f64::max);
            places.for_each(|at| matrix[at] /= largest);
        }
    }
    // No rational combination of these vanishes, so they are in the range of no matrix that people type.
    let right: Vec<f64> = (1..=n).map(|at| (at as f64).sin()).collect();
    numeric::linear::solve(&matrix, &right)
        .is_none_or(|x| !x.iter().all(|entry| entry.abs() < SINGULAR_GROWTH))
}

/// Kosaraju's algorithm: the sets of vertices that can all be reached from one another.
fn strong_components(edges: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut reversed = vec![Vec::new(); edges.len()];
    for (from, ends) in edges.iter().enumerate() {
        ends.iter().for_each(|&to| reversed[to].push(from));
    }
    let mut seen = vec![false; edges.len()];
    let finished: Vec<usize> = (0..edges.len()).flat_map(|root| postorder(edges, root, &mut seen)).collect();
    seen.fill(false);
    let components = finished.into_iter().rev().map(|root| postorder(&reversed, root, &mut seen));
    components.filter(|component| !component.is_empty()).collect()
}

fn postorder(edges: &[Vec<usize>], root: usize, seen: &mut [bool]) -> Vec<usize> {
    let (mut pending, mut finished) = (vec![(root, false)], Vec::new());
    while let Some((vertex, is_done)) = pending.pop() {
        if is_done {
            finished.push(vertex);
        } else if !std::mem::replace(&mut seen[vertex], true) {
            pending.push((vertex, true));
            pending.extend(edges[vertex].iter().map(|&next| (next, false)));
        }
    }
    finished
}
