//! A model as the first-order system that is really solved.

use super::pen::Pen;
use super::terms::{Reader, expr, joined, named, written_size};
use crate::build::{Event, Shape, Target};
use crate::graph::{Graph, Id, Op, ZERO, uses};
use crate::limits;
use crate::model::{Model, Parameter};
use crate::syntax::ast::{Expr, Form};
use crate::syntax::scope::{Name, Scope};

/// A longer right side would run for several lines, and say nothing.
const LONGEST_SIDE: usize = 400;
/// A wider matrix does not fit a page.
const LARGEST_MATRIX: usize = 8;

/// Every string is a whole, escaped `<math>` element.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FirstOrder {
    /// Such as u₂ = y′. There are none if the model is of first order as it stands.
    pub substitutions: Vec<String>,
    /// One for each of [`Model::modes`], or just one.
    pub systems: Vec<FirstOrderSystem>,
    pub initial_values: Vec<String>,
    /// Whether a `when` acts on it, which the equations do not show.
    pub has_events: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FirstOrderSystem {
    pub equations: Vec<String>,
    /// For a linear system that is not too wide.
    pub matrix_form: Option<String>,
}

/// Why a model is not written out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unwritten {
    TooManyUnknowns,
    TooLong,
}

pub fn first_order(model: &Model) -> Result<FirstOrder, Unwritten> {
    if model.unknowns().len() > limits::WRITTEN_UNKNOWNS {
        return Err(Unwritten::TooManyUnknowns);
    }
    let builder = &mut *model.shape.builder.borrow_mut();
    let mut scope = Scope::default();
    scope.named_independent = Some(scope.intern(model.independent()));
    let parameters: Vec<Name> =
        model.parameters().iter().map(|parameter| symbol(&parameter.name, &mut scope)).collect();
    let typed = typed_entries(model, &mut scope);
    let is_renamed = typed.iter().any(|entry| entry.1 > 0);
    let letter = free_letter(&builder.scope);
    let new_name = |(at, entry): (usize, &(Name, u32))| {
        if is_renamed { scope.intern(&format!("{letter}{}", at + 1)) } else { entry.0 }
    };
    let state: Vec<Name> = typed.iter().enumerate().map(new_name).collect();
    let page =
        Page { scope: &scope, state: &state, parameters: &parameters, is_discrete: model.is_discrete() };

    let has_events = model.shape.events.iter().any(|event| !event.is_impulse());
    let mut written = FirstOrder { has_events, ..FirstOrder::default() };
    for mode in 0..model.modes().len().max(1) {
        let rates = rates_in(&model.shape, mode, &mut builder.graph);
        written.systems.push(page.system(&rates, &mut builder.graph)?);
    }
    let reader = page.reader(&builder.graph);
    for ((&name, &(old, order)), &value) in state.iter().zip(&typed).zip(model.initial_state()) {
        if is_renamed {
            written.substitutions.push(page.equation(page.derivative(name, 0), page.derivative(old, order)));
        }
        let time = Some(reader.number(model.initial_time()));
        let target = if page.is_discrete { named(name, time, 0, None) } else { named(name, None, 0, time) };
        written.initial_values.extend(value.is_finite().then(|| page.equation(target, reader.number(value))));
    }
    Ok(written)
}

/// A node that holds no unknown as a whole `<math>` element, unless it is too long.
pub fn node(graph: &mut Graph, id: Id, parameters: &[Parameter], independent: &str) -> Option<String> {
    if written_size(graph, id, LONGEST_SIDE) == LONGEST_SIDE || !Reader::can_write(graph, &[id]) {
        return None;
    }
    let mut scope = Scope::default();
    scope.named_independent = Some(scope.intern(independent));
    let parameters: Vec<Name> = parameters.iter().map(|one| symbol(&one.name, &mut scope)).collect();
    let mut pen = Pen::new(&scope, true);
    pen.expression(&Reader { graph, state: &[], parameters: &parameters, is_discrete: false }.read(id));
    Some(super::math(&pen.out))
}

/// A name that is typeset with its index, if it has one, as a subscript.
fn symbol(name: &str, scope: &mut Scope) -> Name {
    scope.intern(&name.replace('[', if name.contains('_') { "," } else { "_" }).replace(']', ""))
}

/// The unknown of each entry of the state, and which of its derivatives or later values the entry is.
fn typed_entries(model: &Model, scope: &mut Scope) -> Vec<(Name, u32)> {
    let mut entries: Vec<(Name, u32)> = Vec::new();
    for unknown in model.unknowns() {
        let is_later = unknown.ends_with(if model.is_discrete() { ']' } else { '\'' });
        let previous = entries.last().copied().filter(|_| is_later);
        entries.push(previous.map_or_else(|| (symbol(unknown, scope), 0), |(name, order)| (name, order + 1)));
    }
    entries
}

/// A letter that the model has not used, bare or with a number.
fn free_letter(scope: &Scope) -> char {
    let is_free = |letter: &char| {
        let mut names =
            scope.entries().iter().filter(|entry| entry.is_defined()).map(|entry| &entry.canonical);
        let independent = &scope[scope.independent()].canonical;
        let is_it = |name: &String| {
            name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_').chars().eq([*letter])
        };
        !names.any(is_it) && !is_it(independent)
    };
    "uvwzqpsξη".chars().find(is_free).unwrap_or('ϒ')
}

/// The rates in one mode, with the impulses that a run treats as events put back.
fn rates_in(shape: &Shape, mode: usize, graph: &mut Graph) -> Vec<Id> {
    let mut rates = shape.rates.clone();
    let is_kick = |event: &&Event| event.is_impulse() && event.direction == ode::Direction::Rising;
    for event in shape.events.iter().filter(is_kick) {
        for &(target, after) in &event.sets {
            let (Target::State(index), node) = (target, graph.node(after)) else { continue };
            let size = if node.op == Op::Add { node.fields[1] } else { ZERO };
            let impulse = graph.unary(Op::Impulse, event.guard);
            let term = graph.binary(Op::Multiply, size, impulse);
            rates[index] = graph.binary(Op::Add, rates[index], term);
        }
    }
    let mode = graph.number(mode as f64);
    let in_mode = |&rate: &Id| {
        graph.substitute(rate, uses::EVENTS, &mut |_, node| (node.op == Op::Mode).then_some(mode))
    };
    rates.iter().map(in_mode).collect()
}

/// The coefficient of each entry of the state in a rate, and the rest, if it is linear.
fn linear_row(rate: Id, state: &[Id], graph: &mut Graph) -> Option<(Vec<Id>, Id)> {
    let (mut coefficients, mut rest) = (Vec::new(), rate);
    for &entry in state {
        let coefficient;
        (coefficient, rest) = graph.linear_parts(rest, entry)?;
        coefficients.push(coefficient);
    }
    let is_linear = !coefficients.iter().chain([&rest]).any(|&id| graph.uses(id, uses::STATE | uses::PAST));
    is_linear.then_some((coefficients, rest))
}

struct Page<'a> {
    scope: &'a Scope,
    state: &'a [Name],
    parameters: &'a [Name],
    is_discrete: bool,
}

impl Page<'_> {
    fn reader<'a>(&'a self, graph: &'a Graph) -> Reader<'a> {
        Reader { graph, state: self.state, parameters: self.parameters, is_discrete: self.is_discrete }
    }

    /// y″ or, in a difference equation, yₙ₊₂.
    fn derivative(&self, name: Name, order: u32) -> Expr {
        if !self.is_discrete {
            return named(name, None, order, None);
        }
        let step = [expr(Form::Independent)]
            .into_iter()
            .chain((order > 0).then(|| expr(Form::Number(order.into()))));
        named(name, Some(joined(Form::Sum, step.map(|term| (false, term)).collect())), 0, None)
    }

    fn equation(&self, left: Expr, right: Expr) -> String {
        let mut pen = Pen::new(self.scope, true);
        pen.expression(&left);
        pen.sign(" = ", "=");
        pen.expression(&right);
        format!(r#"<math displaystyle="true">{}</math>"#, pen.out)
    }

    fn system(&self, rates: &[Id], graph: &mut Graph) -> Result<FirstOrderSystem, Unwritten> {
        if rates.iter().any(|&rate| written_size(graph, rate, LONGEST_SIDE) == LONGEST_SIDE)
            || !Reader::can_write(graph, rates)
        {
            return Err(Unwritten::TooLong);
        }
        let state: Vec<Id> = (0..rates.len()).map(|index| graph.leaf(Op::State, index as u32, 0)).collect();
        let rows: Option<Vec<_>> = rates.iter().map(|&rate| linear_row(rate, &state, graph)).collect();
        let reader = self.reader(graph);
        let right = |index: usize| match &rows {
            Some(rows) => {
                let terms: Vec<(Id, Id)> = rows[index].0.iter().copied().zip(state.iter().copied()).collect();
                reader.combination(&terms, rows[index].1)
            }
            None => reader.read(rates[index]),
        };
        let equations = (0..rates.len())
            .map(|index| self.equation(self.derivative(self.state[index], 1), right(index)))
            .collect();
        let rows = rows.filter(|rows| (2..=LARGEST_MATRIX).contains(&rows.len()));
        Ok(FirstOrderSystem { equations, matrix_form: rows.map(|rows| self.matrix_form(&rows, &reader)) })
    }

    fn matrix_form(&self, rows: &[(Vec<Id>, Id)], reader: &Reader) -> String {
        let vector = |order| {
            expr(Form::Matrix(self.state.iter().map(|&name| vec![self.derivative(name, order)]).collect()))
        };
        let matrix = rows.iter().map(|row| row.0.iter().map(|&entry| reader.read(entry)).collect()).collect();
        let mut terms = vec![(
            false,
            joined(Form::Product, vec![(false, expr(Form::Matrix(matrix))), (false, vector(0))]),
        )];
        let forcing: Vec<Vec<Expr>> = rows.iter().map(|row| vec![reader.read(row.1)]).collect();
        if forcing.iter().any(|row| row[0].signed_number() != Some(0.0)) {
            terms.push((false, expr(Form::Matrix(forcing))));
        }
        self.equation(vector(1), joined(Form::Sum, terms))
    }
}
