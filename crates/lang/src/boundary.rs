//! A model's boundary conditions, at the present values of its parameters.

use std::ops::Range;

use crate::build::{self, Settable, Shape};
use crate::diagnostic::{Fault, Span, fault, shorten};
use crate::graph::Inputs;
use crate::model::Model;
use crate::print::number;
use crate::start::{DEFAULT_LENGTH, is_close, setting_key};
use crate::syntax::ast::Body;

/// The conditions of a boundary-value problem: one for each entry of the state.
#[derive(Clone)]
pub struct Boundary(Model);

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Condition {
    /// Its bytes in the text.
    pub span: Range<usize>,
    /// Its place among [`Boundary::points`], if it reads only one.
    pub point: Option<usize>,
}

impl Boundary {
    pub(crate) fn of(model: &Model) -> Option<Boundary> {
        (!model.start.points.is_empty()).then(|| Boundary(model.clone()))
    }

    pub(crate) fn model(&self) -> &Model {
        &self.0
    }

    pub(crate) fn shape(&self) -> &build::Boundary {
        self.0.shape.boundary.as_ref().expect("only such a shape has points")
    }

    /// The times that the conditions read, in no order. The least is the model's initial time.
    pub fn points(&self) -> &[f64] {
        &self.0.start.points[..self.shape().fixed_points]
    }

    /// The least and the greatest of them.
    pub fn ends(&self) -> (f64, f64) {
        ends(self.points())
    }

    pub fn conditions(&self) -> Vec<Condition> {
        let rules = self.shape().rules.iter().take(self.0.unknowns().len());
        rules.map(|rule| Condition { span: rule.miss.span.range(), point: rule.point }).collect()
    }

    /// The entries of the state that `find` names. Their slopes are 0.
    pub fn found(&self) -> &[usize] {
        &self.shape().found
    }

    /// Whether the equations and the conditions are linear in the unknowns, those to be found included.
    pub fn is_linear(&self) -> bool {
        self.shape().is_linear
    }

    /// Each condition's left side less its right, given the state at each point in turn.
    pub fn misses(&self, states: &[f64]) -> Vec<f64> {
        self.all_misses(states).into_iter().take(self.0.unknowns().len()).collect()
    }

    /// A row for each condition, of its derivatives by those states.
    pub fn jacobian(&self, states: &[f64]) -> Vec<f64> {
        self.all_derivatives(states).into_iter().take(self.0.unknowns().len() * states.len()).collect()
    }

    /// The state at a time on the typed guesses, or on the simplest curves that meet the conditions.
    pub fn first_guess(&self, t: f64) -> Vec<f64> {
        crate::run::first_guess(self, t)
    }

    /// The statement that guesses an entry of the state at a time: a `guess`, or the `find` of a constant.
    pub fn guess_statement(&self, entry: usize, t: f64, value: f64) -> String {
        let (name, [t, value]) = (&self.0.unknowns()[entry], [t, value].map(number));
        if self.found().contains(&entry) {
            format!("find {name} = {value}")
        } else {
            format!("guess {name}({t}) = {value}")
        }
    }

    /// The text with such a statement in place of its guesses, and of any `find` of the same name.
    pub fn text_guessing(&self, statement: &str) -> String {
        let (mut text, builder) = (self.0.text().to_owned(), self.0.shape.builder.borrow());
        let head = |statement: &str| {
            statement.split('=').take(1).flat_map(str::split_whitespace).collect::<String>()
        };
        let replaced = builder.statements.iter().filter(|old| match old.body {
            Body::Find { .. } => head(&text[old.span.range()]) == head(statement),
            ref other => matches!(other, Body::Guess { .. }),
        });
        let places: Vec<Range<usize>> = replaced.map(|old| old.span.range()).collect();
        if places.is_empty() {
            return format!("{}\n{statement}", text.trim_end());
        }
        for (index, place) in places.into_iter().enumerate().rev() {
            text.replace_range(place, if index == 0 { statement } else { "" });
        }
        text
    }

    /// With the guessed values after the conditions.
    pub(crate) fn all_misses(&self, states: &[f64]) -> Vec<f64> {
        self.shape().misses.values(&self.0.inputs(f64::NAN, &self.padded(states)))
    }

    pub(crate) fn all_derivatives(&self, states: &[f64]) -> Vec<f64> {
        let (padded, mut matrix) = (self.padded(states), vec![0.0; self.shape().rules.len() * states.len()]);
        for selected in 0..states.len() {
            let column = self.shape().column.values(&Inputs { selected, ..self.0.inputs(f64::NAN, &padded) });
            matrix.chunks_mut(states.len()).zip(column).for_each(|(row, entry)| row[selected] = entry);
        }
        matrix
    }

    fn padded(&self, states: &[f64]) -> Vec<f64> {
        let mut padded = states.to_vec();
        padded.resize(self.0.start.points.len() * self.0.unknowns().len(), f64::NAN);
        padded
    }
}

impl ode::boundary::Conditions for Boundary {
    fn misses(&mut self, states: &[f64], out: &mut [f64]) {
        out.copy_from_slice(&Boundary::misses(self, states));
    }

    fn jacobian(&mut self, states: &[f64], out: &mut [f64]) {
        out.copy_from_slice(&Boundary::jacobian(self, states));
    }
}

fn ends(points: &[f64]) -> (f64, f64) {
    points.iter().fold((f64::INFINITY, f64::NEG_INFINITY), |(from, to), &t| (from.min(t), to.max(t)))
}

/// The times of a shape's points, if it has any. Those that differ only by rounding are made one.
pub(crate) fn points(shape: &Shape, values: &[f64]) -> Result<Vec<f64>, Fault> {
    let Some(boundary) = &shape.boundary else { return Ok(Vec::new()) };
    let mut times = boundary.times.values(&Inputs::new(f64::NAN, &[], values, 0));
    for (k, point) in boundary.points.iter().enumerate() {
        if !(times[k] - times[0]).is_finite() {
            return Err(fault(point.span, "The point of a condition must be a finite number."));
        }
        times[k] =
            times[..k].iter().copied().find(|&earlier| is_close(earlier, times[k])).unwrap_or(times[k]);
    }
    Ok(times)
}

/// The first point, and the span, which rises and holds them all.
pub(crate) fn span(shape: &Shape, points: &[f64], typed: (f64, f64)) -> Result<(f64, (f64, f64)), Fault> {
    let (first, last) = ends(points);
    let Some([from, to]) = shape.span else {
        return Ok((first, (first, if first < last { last } else { first + DEFAULT_LENGTH })));
    };
    let snap = |end: f64, point: f64| if is_close(end, point) { point } else { end };
    let (low, high) = (snap(typed.0.min(typed.1), first), snap(typed.0.max(typed.1), last));
    if (typed.1 - typed.0).is_normal() && low <= first && last <= high {
        return Ok((first, (low, high)));
    }
    let (name, first, last) = (&shape.independent, number(first), number(last));
    let message = format!(
        "The span must hold every condition, and they run from {name} = {first} to {last}. Widen it, or leave it out."
    );
    Err(fault(from.span.cover(to.span), message))
}

/// A boundary-value problem has no initial values to set, and what it finds is no parameter.
pub(crate) fn refuse_settings(shape: &Shape, name: Option<&str>) -> Result<(), Fault> {
    let Some(name) = name else { return Ok(()) };
    let advice = match shape.settable.get(&setting_key(name)) {
        Some(Settable::State(_)) => "It is solved for.",
        _ => "To vary a condition, give its value a name, as in a = 1; y(0) = a.",
    };
    Err(fault(Span::default(), format!("There is no parameter {} to set. {advice}", shorten(name))))
}
