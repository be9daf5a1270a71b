//! Finds the size of each name: from its value if it has one, and otherwise from what it is added to or
//! multiplied by. Sizes that do not fit are passed over here, and refused when the statement is written out.

use std::collections::HashMap;

use super::algebra::Size;
use super::is_sequence;
use crate::diagnostic::Fault;
use crate::limits;
use crate::syntax::ast::{Body, Expr, Form, Part, Reference, Statement};
use crate::syntax::scope::{Name, Role, Scope};

/// Expressions visited, beyond which a model is refused.
const EFFORT: usize = 10 * limits::OPERATIONS;

pub fn infer(statements: &[Statement], scope: &Scope) -> Result<HashMap<Name, Size>, Fault> {
    let mut sizes = Sizes { scope, known: HashMap::new(), evidence: Evidence::Values, effort: 0 };
    let mut rank = 0;
    while let Some(&evidence) = [Evidence::Values, Evidence::Neighbours, Evidence::Nothing].get(rank) {
        let before = sizes.known.len();
        sizes.evidence = evidence;
        for statement in statements {
            sizes.learn(&statement.body);
            if sizes.effort > EFFORT {
                return Err(limits::too_many_operations(statement.span));
            }
        }
        rank = if sizes.known.len() > before { 0 } else { rank + 1 };
    }
    Ok(sizes.known)
}

/// What may settle a size, best first.
#[derive(Clone, Copy, PartialEq)]
enum Evidence {
    Values,
    Neighbours,
    /// An unknown of which nothing else is known is a single number.
    Nothing,
}

struct Sizes<'a> {
    scope: &'a Scope,
    known: HashMap<Name, Size>,
    evidence: Evidence,
    effort: usize,
}

impl Sizes<'_> {
    fn learn(&mut self, body: &Body) {
        let (targets, value) = match body {
            Body::Define { targets, value, .. } | Body::Initial { targets, value } => (&targets[..], value),
            // An `exact` line says nothing of sizes, since it may be a wrong answer.
            Body::History { target, value } | Body::Find { target, value } => {
                (std::slice::from_ref(target), value)
            }
            Body::Function { name, value, .. } => {
                if let Some(size) = self.of(value) {
                    self.known.entry(*name).or_insert(size);
                }
                return;
            }
            Body::Equation { left, right } => {
                self.common(&[left, right]);
                return;
            }
            _ => return,
        };
        let is_any_zero = value.signed_number() == Some(0.0) && !matches!(body, Body::Define { .. });
        if let Some(size) = self.of(value).filter(|_| !is_any_zero) {
            targets.iter().for_each(|target| self.settle(target, size));
        }
    }

    fn is_whole(&self, reference: &Reference) -> bool {
        reference.index.is_none() || is_sequence(reference.name, self.scope)
    }

    fn settle(&mut self, reference: &Reference, size: Size) {
        if self.is_whole(reference) {
            let is_unknown = self.scope[reference.name].role == Role::Unknown;
            self.known.entry(reference.name).or_insert(if is_unknown { size.upright() } else { size });
        }
    }

    fn of(&mut self, expr: &Expr) -> Option<Size> {
        self.effort += 1;
        match &*expr.form {
            Form::Matrix(rows) => Some(Size { rows: rows.len(), columns: rows[0].len() }),
            Form::Reference(reference) if self.is_whole(reference) => {
                if self.evidence == Evidence::Nothing && self.scope[reference.name].role == Role::Unknown {
                    self.settle(reference, Size::SINGLE);
                }
                self.known.get(&reference.name).copied()
            }
            Form::Call { function, .. } => self.known.get(function).copied(),
            Form::Transpose(inner) => self.of(inner).map(Size::transposed),
            Form::Negative(inner)
            | Form::Derivative(inner, _)
            | Form::Power(inner, _)
            | Form::SumOver(_, inner) => self.of(inner),
            Form::Sum(terms) => self.common(&terms.iter().map(|term| &term.expr).collect::<Vec<_>>()),
            Form::If { then, otherwise, .. } => self.common(&[then, otherwise]),
            Form::Product(factors) => self.product(factors),
            _ => Some(Size::SINGLE),
        }
    }

    /// The size of things that must be alike.
    fn common(&mut self, all: &[&Expr]) -> Option<Size> {
        let sizes: Vec<Option<Size>> = all.iter().map(|expr| self.of(expr)).collect();
        let mut large = sizes.iter().flatten().copied().filter(|size| !size.is_single());
        let Some(first) = large.next() else {
            return sizes.iter().all(Option::is_some).then_some(Size::SINGLE);
        };
        let size = if large.all(|other| other == first) { first } else { first.upright() };
        all.iter().zip(&sizes).filter(|pair| pair.1.is_none()).for_each(|pair| self.expect(pair.0, size));
        sizes.iter().all(Option::is_some).then_some(size)
    }

    fn product(&mut self, factors: &[Part]) -> Option<Size> {
        let sizes: Vec<Option<Size>> = factors.iter().map(|factor| self.of(&factor.expr)).collect();
        let mut total = Size::SINGLE;
        for (at, size) in sizes.iter().enumerate() {
            let Some(size) = *size else {
                // The x of `A x`, if no later factor could be the vector.
                if total.is_matrix() && sizes[at + 1..].iter().all(|later| *later == Some(Size::SINGLE)) {
                    self.expect(&factors[at].expr, Size { rows: total.columns, columns: 1 });
                }
                return None;
            };
            total = total.times(size).unwrap_or(size);
        }
        Some(total)
    }

    /// Gives a size to the unknown that decides an expression's.
    fn expect(&mut self, expr: &Expr, size: Size) {
        if self.evidence != Evidence::Neighbours || self.effort > EFFORT {
            return;
        }
        self.effort += 1;
        match &*expr.form {
            Form::Reference(reference) if self.scope[reference.name].role == Role::Unknown => {
                self.settle(reference, size)
            }
            Form::Negative(inner) | Form::Derivative(inner, _) => self.expect(inner, size),
            Form::Sum(terms) => terms.iter().for_each(|term| self.expect(&term.expr, size)),
            Form::Product(factors) => {
                let others: Vec<&Part> =
                    factors.iter().filter(|factor| self.of(&factor.expr) != Some(Size::SINGLE)).collect();
                if let [only] = others[..] {
                    self.expect(&only.expr, size);
                }
            }
            _ => {}
        }
    }
}
