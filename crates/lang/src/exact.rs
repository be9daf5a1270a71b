//! Checks `exact` lines against the equations and the initial values.

use numeric::significance::exceeds;

use crate::answer::substitution::Substitution;
use crate::build::Placed;
use crate::diagnostic::{Fault, Span, fault};
use crate::graph::{Id, NAN, Op, Program, Slots, uses};
use crate::model::Model;
use crate::print::rounded;
use crate::run::{Run, Settings};

/// Relative to the size of the terms compared.
const FORMULA_TOLERANCE: f64 = 1e-7;
/// A residual below this is let pass, whatever the terms.
const FLOOR: f64 = 1e-14;
const NUMERICAL_TOLERANCE: f64 = 1e-4;
const SAMPLES: usize = 24;
const TRIAL_STEPS: u64 = 2_000;

pub fn mismatch(model: &Model) -> Option<Fault> {
    let shape = &model.shape;
    let known: Vec<(usize, Span)> =
        shape.exact.iter().enumerate().filter_map(|(index, curve)| Some((index, (*curve)?.span))).collect();
    let curves = Placed::nodes(&shape.exact);
    if known.is_empty() {
        return None;
    }
    let values = Program::new(&mut shape.builder.borrow_mut().graph, &curves, &Slots::default());
    let check = Check { model, known, values };
    // With every curve known, a boundary-value problem's conditions can be tested without solving it.
    let is_whole = model.boundary().is_none() || check.known.len() == curves.len();
    let is_direct = check.is_self_contained() && is_whole;
    let found = if is_direct { check.by_substitution(&curves) } else { check.by_solving() };
    found
        .or_else(|| check.initial_values())
        .or_else(|| check.conditions().filter(|_| is_direct))
        .map(|(span, cause)| fault(span, format!("This exact solution {cause}")).offer("Remove it", span, ""))
}

struct Check<'a> {
    model: &'a Model,
    /// The entries of the state that have an exact solution, and its statement.
    known: Vec<(usize, Span)>,
    values: Program,
}

impl Check<'_> {
    fn at(&self, t: f64) -> Vec<f64> {
        self.values.values(&self.model.inputs(t, &[]))
    }

    /// Times spread unevenly over the span, so that no period fits them all, and some close to the start.
    fn times(&self) -> impl Iterator<Item = f64> {
        let ((from, to), start) = (self.model.span(), self.model.initial_time());
        let spread =
            (1..=SAMPLES).map(move |k| from + (to - from) * (k as f64 * 0.618_033_988_749_895).fract());
        let far = if start == to { from } else { to };
        spread.chain([1.1e-2, 1.7e-4, 1.3e-6].map(|share| start + (far - start) * share))
    }

    fn initial_values(&self) -> Option<(Span, String)> {
        let t = self.model.initial_time();
        let given = self.model.after_impulses(t, self.model.initial_state());
        let exact = self.at(t);
        let scale = self.known.iter().map(|&(index, _)| given[index].abs()).fold(1e-3, f64::max);
        // A formula such as sin(t)/t has no value at the very start, and is not wrong for that.
        let &(index, span) =
            self.known.iter().find(|&&(index, _)| (exact[index] - given[index]).abs() > 1e-9 * scale)?;
        let (name, gives, wanted) =
            (&self.model.unknowns()[index], rounded(exact[index]), rounded(given[index]));
        Some((
            span,
            format!(
                "does not fit the initial values of the equation: it starts at {name} = {gives}, not {wanted}."
            ),
        ))
    }

    fn conditions(&self) -> Option<(Span, String)> {
        let boundary = self.model.boundary()?;
        let states: Vec<f64> = boundary.points().iter().flat_map(|&t| self.at(t)).collect();
        let curves: Vec<Vec<f64>> = self.times().map(|t| self.at(t)).collect();
        let size = |k: usize| curves.iter().map(|state| state[k % state.len()].abs()).fold(0.0, f64::max);
        let (misses, jacobian) = (boundary.misses(&states), boundary.jacobian(&states));
        let scale = |row: &[f64]| row.iter().enumerate().map(|(k, entry)| entry.abs() * size(k)).sum::<f64>();
        let mut rows = misses.iter().zip(jacobian.chunks(states.len()));
        let missed = rows.position(|(miss, row)| miss.abs() > FORMULA_TOLERANCE * scale(row))?;
        let typed =
            crate::diagnostic::shorten(&self.model.text()[boundary.conditions()[missed].span.clone()]);
        Some((
            self.known[0].1,
            format!("does not meet the condition {typed}: it misses by {}.", rounded(misses[missed])),
        ))
    }

    /// Whether the equations of the known entries use nothing else.
    fn is_self_contained(&self) -> bool {
        let (shape, model) = (&self.model.shape, self.model);
        let graph = &mut shape.builder.borrow_mut().graph;
        let rates: Vec<Id> = self.known.iter().map(|&(index, _)| shape.rates[index]).collect();
        let mut inputs = graph.nodes_using(&rates, uses::STATE);
        let is_known =
            inputs.all(|node| node.op != Op::State || shape.exact[node.fields[0] as usize].is_some());
        is_known && !model.has_delays() && shape.events.is_empty()
    }

    fn by_substitution(&self, curves: &[Id]) -> Option<(Span, String)> {
        let (model, n) = (self.model, curves.len());
        let substitution = {
            let builder = &mut *model.shape.builder.borrow_mut();
            builder.begin_afresh();
            let advanced: Vec<Id> =
                curves.iter().map(|&curve| builder.advance(curve, Span::default()).unwrap_or(NAN)).collect();
            Substitution::new(model, &mut builder.graph, &model.shape.rates, curves, &advanced)
        };
        let mut has_value = vec![false; n];
        for t in self.times().map(|t| if model.is_discrete() { t.floor() } else { t }) {
            let sides = substitution.at(&model.inputs(t, &[f64::NAN, 1.0]), false);
            for &(index, span) in &self.known {
                let (left, right) = (sides.own[index].value, sides.asked[index].value);
                has_value[index] |= sides.state[index].value.is_finite();
                if exceeds(sides.residual(index), FORMULA_TOLERANCE * (left.abs() + right.abs()) + FLOOR) {
                    let (variable, t, left, right) =
                        (model.independent(), rounded(t), rounded(left), rounded(right));
                    return Some((
                        span,
                        format!(
                            "does not satisfy the equation: at {variable} = {t} the left side is {left} and the right side is {right}."
                        ),
                    ));
                }
            }
        }
        let &(_, span) = self.known.iter().find(|&&(index, _)| !has_value[index])?;
        Some((span, "has no value on the span, so it cannot satisfy the equation.".into()))
    }

    /// For delays, events and solutions known only in part: compares with the start of an accurate run.
    fn by_solving(&self) -> Option<(Span, String)> {
        let settings = Settings {
            rtol: Some(1e-10),
            atol: Some(1e-12),
            max_steps: Some(TRIAL_STEPS),
            ..Settings::default()
        };
        let solved = Run::new(self.model, &settings).ok()?.complete();
        if solved.is_blank() {
            return None;
        }
        let rows = (0..solved.len()).step_by(solved.len().div_ceil(SAMPLES));
        let size = |index: usize| rows.clone().map(|row| solved.state(row)[index].abs()).fold(1e-6, f64::max);
        let sizes: Vec<f64> = self.known.iter().map(|&(index, _)| size(index)).collect();
        for row in rows {
            let (t, computed) = (solved.time(row), solved.state(row));
            let exact = self.at(t);
            for (&(index, span), size) in self.known.iter().zip(&sizes) {
                let is_at_event = || solved.events.iter().any(|event| event.t == t);
                if (exact[index] - computed[index]).abs() > NUMERICAL_TOLERANCE * size && !is_at_event() {
                    let (variable, name) = (self.model.independent(), &self.model.unknowns()[index]);
                    let (t, gives, wanted) = (rounded(t), rounded(exact[index]), rounded(computed[index]));
                    return Some((
                        span,
                        format!(
                            "does not satisfy the equation: at {variable} = {t} it gives {name} = {gives}, but solving gives {wanted}."
                        ),
                    ));
                }
            }
        }
        None
    }
}
