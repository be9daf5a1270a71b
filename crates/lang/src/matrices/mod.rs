//! Statements about matrices and vectors, written out entry by entry.
//!
//! A vector `x` becomes the family `x[1]`, `x[2]`, and a matrix `A` a family for each row: `A_1[2]`. A function
//! or a sequence has its bracket in use, so its entries get names: `F_1(t)`, `x_1[n]`. `sizes` finds how large
//! each name is, `entries` writes out an expression, and `algebra` does the sums and products.

mod algebra;
mod entries;
mod sizes;

use std::collections::HashMap;

use algebra::{Matrix, Size};

use crate::diagnostic::{Fault, Span, fault};
use crate::limits;
use crate::syntax::ast::{Action, Body, Expr, Form, Reference, Statement};
use crate::syntax::scope::{Name, Role, Scope};

/// The same statements, about single numbers only.
pub fn write_out(statements: &[Statement], text: &str, scope: &mut Scope) -> Result<Vec<Statement>, Fault> {
    let sizes = sizes::infer(statements, scope)?;
    let mut writer = Writer { text, scope, sizes, parts: HashMap::new(), numbers: HashMap::new(), made: 0 };
    writer.find_numbers(statements);
    let mut written = Vec::new();
    for statement in statements {
        let Statement { loops, span, label, readings, .. } = statement;
        let mut readings = readings.clone();
        for body in writer.bodies(&statement.body, *span)? {
            writer.made +=
                loops.iter().map(|over| count(&over.range.from) + count(&over.range.to)).sum::<usize>();
            writer.charge(&[], *span)?;
            let is_parameter =
                matches!(&body, Body::Define { value, range, .. } if range.is_some() || value.is_literal());
            let (loops, label, readings) =
                (loops.clone(), label.clone().filter(|_| is_parameter), std::mem::take(&mut readings));
            written.push(Statement { loops, body, span: *span, label, readings });
        }
    }
    Ok(written)
}

struct Writer<'a> {
    text: &'a str,
    scope: &'a mut Scope,
    sizes: HashMap<Name, Size>,
    /// The names made for rows and entries.
    parts: HashMap<(Name, String), Name>,
    /// The entries of named matrices that are plain numbers. They are written in place, so a zero adds no term.
    numbers: HashMap<(Name, usize), f64>,
    /// How many parts of expressions have been written.
    made: usize,
}

fn count(expr: &Expr) -> usize {
    let mut count = 0;
    expr.any(&mut |_| {
        count += 1;
        false
    });
    count
}

fn has_derivative(expr: &Expr) -> bool {
    expr.any(&mut |inner| {
        matches!(&*inner.form, Form::Reference(Reference { primes: 1.., .. }) | Form::Derivative(..))
    })
}

impl Writer<'_> {
    fn find_numbers(&mut self, statements: &[Statement]) {
        for statement in statements {
            if let Body::Define { targets, value, .. } = &statement.body
                && let ([Reference { name, index: None, .. }], Form::Matrix(rows)) =
                    (&targets[..], &*value.form)
                && self.size(*name).is_matrix()
                && self.scope[*name].definitions == 1
                && !self.scope[*name].assigned
            {
                let entries = rows.iter().flatten().enumerate();
                self.numbers
                    .extend(entries.filter_map(|(at, entry)| Some(((*name, at), entry.signed_number()?))));
            }
        }
    }

    fn size(&self, name: Name) -> Size {
        self.sizes.get(&name).copied().unwrap_or(Size::SINGLE)
    }

    /// Counts expressions that are about to be copied against the limit.
    fn charge(&mut self, copied: &[Expr], at: Span) -> Result<(), Fault> {
        self.made += copied.iter().map(count).sum::<usize>();
        // An operation has two operands.
        if self.made > 2 * limits::OPERATIONS { Err(limits::too_many_operations(at)) } else { Ok(()) }
    }

    fn bodies(&mut self, body: &Body, span: Span) -> Result<Vec<Body>, Fault> {
        Ok(match body {
            Body::Equation { left, right } => self.equations(left, right, span)?,
            Body::Define { targets, value, range } => {
                let each = self.assignments(targets, value)?;
                if range.is_some() && each.len() > 1 {
                    let message = "A slider is a single number, so it has no size. Name the entry, as in a = 1 in 0..3, and use that name here.";
                    return Err(fault(span, message));
                }
                let is_in_place = |at: usize| self.numbers.contains_key(&(targets[0].name, at));
                let kept = each.into_iter().enumerate().filter(|entry| !is_in_place(entry.0));
                kept.map(|(_, (targets, value))| Body::Define { targets, value, range: range.clone() })
                    .collect()
            }
            Body::Initial { targets, value } => {
                let each = self.assignments(targets, value)?.into_iter();
                each.map(|(targets, value)| Body::Initial { targets, value }).collect()
            }
            Body::Exact { target, value }
            | Body::History { target, value }
            | Body::Guess { target, value } => {
                let curve = |(mut targets, value): (Vec<Reference>, Expr)| match (body, targets.remove(0)) {
                    (Body::Exact { .. }, target) => Body::Exact { target, value },
                    (Body::Guess { .. }, target) => Body::Guess { target, value },
                    (_, target) => Body::History { target, value },
                };
                self.assignments(std::slice::from_ref(target), value)?.into_iter().map(curve).collect()
            }
            Body::Condition { left, right } => {
                let sides = [self.entries(left)?, self.entries(right)?];
                let [lefts, rights] = self.alike(sides, "The two sides must be of one size")?;
                lefts
                    .entries
                    .into_iter()
                    .zip(rights.entries)
                    .map(|(left, right)| Body::Condition { left, right })
                    .collect()
            }
            Body::Implicit { left, right } => self.answers(left, right)?,
            Body::Function { name, arguments, value } => {
                let value = self.entries(value)?;
                let function = |(at, entry)| Body::Function {
                    name: self.entry_name(*name, value.size, at),
                    arguments: arguments.clone(),
                    value: entry,
                };
                value.entries.into_iter().enumerate().map(function).collect()
            }
            Body::When { guard, direction, level, actions: typed } => {
                let mut actions = Vec::new();
                for action in typed {
                    let Action::Set(target, value) = action else {
                        actions.push(action.clone());
                        continue;
                    };
                    let each = self.assignments(std::slice::from_ref(target), value)?.into_iter();
                    actions.extend(each.map(|(mut targets, value)| Action::Set(targets.remove(0), value)));
                }
                let (guard, level) = (self.single(guard)?, self.single(level)?);
                vec![Body::When { guard, direction: *direction, level, actions }]
            }
            Body::Window { target, ends } => {
                let entries = 0..self.size_of(target)?.count();
                let window = |at| {
                    self.charge(&[ends.from.clone(), ends.to.clone()], span)?;
                    Ok(Body::Window { target: self.entry(target, at)?, ends: ends.clone() })
                };
                entries.map(window).collect::<Result<_, Fault>>()?
            }
            Body::Start { mode, condition: Some(condition) } => {
                vec![Body::Start { mode: *mode, condition: Some(self.single(condition)?) }]
            }
            other => vec![other.clone()],
        })
    }

    fn equations(&mut self, left: &Expr, right: &Expr, span: Span) -> Result<Vec<Body>, Fault> {
        let (lefts, rights) = (self.entries(left)?, self.entries(right)?);
        let [lefts, rights] = self.alike([lefts, rights], "The two sides must be of one size")?;
        let is_differential = has_derivative(left) || has_derivative(right);
        let is_quantity =
            matches!(&*left.form, Form::Reference(name) if self.scope[name.name].role == Role::Quantity);
        let is_of_others = is_quantity && !lefts.size.is_single();
        let equation = |(mut left, right): (Expr, Expr)| {
            // With `u = [x; y]`, an equation for u' is one for x' and y', and no second definition of u.
            if is_of_others {
                left = Expr::new(Form::Derivative(left, 0), span);
            }
            if is_differential && !has_derivative(&left) && !has_derivative(&right) {
                let message = "The matrix that multiplies the derivative is singular: a row of it is 0, so that equation has no derivative in it.";
                return Err(fault(span, message));
            }
            Ok(Body::Equation { left, right })
        };
        lefts.entries.into_iter().zip(rights.entries).map(equation).collect()
    }

    /// `exact [x, y] = …` is a formula for each name.
    fn answers(&mut self, left: &Expr, right: &Expr) -> Result<Vec<Body>, Fault> {
        let sides = [self.entries(left)?, self.entries(right)?];
        let [lefts, rights] = self.alike(sides, "The two sides must be of one size")?;
        let is_list = !lefts.size.is_single();
        let answer = |(left, right): (Expr, Expr)| match &*left.form {
            Form::Reference(target)
                if is_list && target.at.iter().all(|at| matches!(*at.form, Form::Independent)) =>
            {
                Body::Exact { target: Reference { at: None, ..target.clone() }, value: right }
            }
            _ => Body::Implicit { left, right },
        };
        Ok(lefts.entries.into_iter().zip(rights.entries).map(answer).collect())
    }

    /// Each entry of a value, with that entry of every target.
    fn assignments(
        &mut self,
        targets: &[Reference],
        value: &Expr,
    ) -> Result<Vec<(Vec<Reference>, Expr)>, Fault> {
        let mut values = self.entries(value)?;
        for target in targets {
            let size = self.size_of(target)?;
            let named = Matrix::zero(size, target.span);
            if size.is_single() && !values.size.is_single() || !size.fits(values.size) && !values.is_zero() {
                return Err(self.mismatch("The two sides must be of one size", &named, &values));
            }
            if !size.fits(values.size) {
                values = Matrix::zero(size, value.span);
            }
        }
        // A slider rewrites one number of the text, so it must be the whole of an entry, and of one target's.
        let is_plain = targets.len() == 1 && values.is_as_typed;
        let mut each = Vec::new();
        for (at, entry) in values.entries.into_iter().enumerate() {
            let span = if is_plain { entry.span } else { value.span };
            let targets = targets.iter().map(|target| self.entry(target, at)).collect::<Result<_, _>>()?;
            each.push((targets, Expr { span, ..entry }));
        }
        Ok(each)
    }

    /// The size of a name as it is used here, where an index picks one entry.
    fn size_of(&self, reference: &Reference) -> Result<Size, Fault> {
        let size = self.size(reference.name);
        let Some(index) = reference.index.as_ref().filter(|_| !is_sequence(reference.name, self.scope))
        else {
            return Ok(size);
        };
        let is_within =
            index.signed_number().is_none_or(|index| (1.0..=size.count() as f64).contains(&index));
        if size.is_single() || is_within && !size.is_matrix() {
            return Ok(Size::SINGLE);
        }
        let (shown, name) = (reference.span.quote(self.text), self.scope.spelling(reference.name));
        Err(fault(
            reference.span,
            format!("{shown} is not an entry of {name}, which is {}.", size.in_words()),
        ))
    }

    /// One entry of a name, counted row by row.
    fn entry(&mut self, reference: &Reference, at: usize) -> Result<Reference, Fault> {
        let (size, mut entry) = (self.size_of(reference)?, reference.clone());
        for inner in entry.index.iter_mut().chain(&mut entry.at) {
            *inner = self.single(inner)?;
        }
        self.charge(&[], reference.span)?;
        self.made += 1;
        if is_sequence(reference.name, self.scope) {
            entry.name = self.entry_name(reference.name, size, at);
        } else if !size.is_single() {
            let (role, mut index) = (self.scope[reference.name].role, at);
            if size.is_matrix() {
                entry.name = self.part(reference.name, format!("_{}", at / size.columns + 1));
                index = at % size.columns;
            }
            self.scope[entry.name].family = role;
            entry.index = Some(algebra::number(index as f64 + 1.0, reference.span));
        }
        Ok(entry)
    }

    /// The name of one entry of a function or a sequence.
    fn entry_name(&mut self, name: Name, size: Size, at: usize) -> Name {
        let suffix = match size.is_matrix() {
            _ if size.is_single() => return name,
            true => format!("_{}_{}", at / size.columns + 1, at % size.columns + 1),
            false => format!("_{}", at + 1),
        };
        let part = self.part(name, suffix);
        self.scope[part].role = self.scope[name].role;
        part
    }

    /// A name that the model does not have already.
    fn part(&mut self, name: Name, suffix: String) -> Name {
        let (scope, mut word) = (&mut *self.scope, String::new());
        *self.parts.entry((name, suffix)).or_insert_with_key(|(_, suffix)| {
            word = format!("{}{suffix}", scope.spelling(name));
            while scope.find(&word).is_some() {
                word.push('_');
            }
            let part = scope.intern(&word);
            (scope[part].assigned, scope[part].is_read) = (scope[name].assigned, true);
            part
        })
    }
}

fn is_sequence(name: Name, scope: &Scope) -> bool {
    scope.discrete && scope[name].role == Role::Unknown
}
