//! Decides which derivative each equation gives, and solves for it.

use numeric::Sort;
use std::collections::HashSet;

use super::coupled::Paired;
use super::{Builder, Instance, Member};
use crate::diagnostic::{Fault, Span, fault};
use crate::graph::{Id, Op, uses};
use crate::limits;
use crate::syntax::ast::{Body, Expr, Form};
use crate::syntax::scope::Role;

pub(super) struct Equation {
    pub left: Id,
    pub right: Id,
    pub mode: Option<usize>,
    pub span: Span,
    /// The derivatives in it, or just the one that stands alone on its left.
    pub candidates: Vec<Derivative>,
    is_lone: bool,
    /// Its place in written order.
    pub position: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Derivative {
    pub unknown: usize,
    pub order: u32,
}

impl Builder {
    /// Gives each unknown its rates, and returns the unknowns in the order of their equations.
    pub(super) fn solve_equations(&mut self, instances: &[Instance]) -> Result<Vec<usize>, Fault> {
        let statements = self.statements.clone();
        let mut pending = Vec::new();
        for (position, instance) in instances.iter().enumerate() {
            let statement = &statements[instance.statement];
            if let Body::Equation { left, right } = &statement.body {
                pending.push(self.equation([left, right], instance, statement.span, position)?);
            }
        }
        // In `2y' = x'` the derivative that no other equation gives is meant, so the plain ones go first.
        pending.order_by_key(|equation| (!equation.is_lone, equation.candidates.len()));
        let mut solved = Vec::new();
        while !pending.is_empty() {
            let count = pending.len();
            for equation in std::mem::take(&mut pending) {
                self.graph.effort += equation.candidates.len();
                self.charge(0, equation.span)?;
                match self.highest(&equation)[..] {
                    [only] => {
                        let unknown = self.solve_for(&equation, only)?;
                        solved.push(Paired { equation, unknown, partners: Vec::new() });
                    }
                    _ => pending.push(equation),
                }
            }
            if pending.len() == count {
                solved.extend(self.share_out(&mut pending)?);
            }
            if pending.len() == count {
                return Err(self.undecided(&pending[0]));
            }
        }
        self.solve_together(&solved)?;
        solved.order_by_key(|one| one.equation.position);
        let mut listed = HashSet::new();
        let mut order: Vec<usize> =
            solved.iter().map(|one| one.unknown).filter(|&unknown| listed.insert(unknown)).collect();
        if self.scope.has_lists {
            // A matrix on the left may give a vector's entries in any order.
            let member = |unknown: &usize| self.unknowns[*unknown].member;
            order
                .chunk_by_mut(|a, b| member(a).name == member(b).name)
                .for_each(|run| run.order_by_key(|one| member(one).index));
        }
        Ok(order)
    }

    fn equation(
        &mut self,
        sides: [&Expr; 2],
        instance: &Instance,
        span: Span,
        position: usize,
    ) -> Result<Equation, Fault> {
        if let Form::Call { function, primes: 1.., .. } = &*sides[0].form
            && let Some(&statement) = self.functions.get(function)
            && !sides[1].any(&mut |expr| matches!(&*expr.form, Form::Reference(name) if name.primes > 0))
        {
            return Err(self.solved_twice(self.scope.spelling(*function), self.statements[statement].span));
        }
        let (mut left, mut right) = (
            self.node_with_impulses(sides[0], &instance.locals)?,
            self.node_with_impulses(sides[1], &instance.locals)?,
        );
        if self.scope.discrete {
            // x[n] = x[n-1] + x[n-2] is solved as x[n+2] = x[n+1] + x[n].
            let earliest = self.derivatives(&[left, right]).iter().map(|found| found.order as i32).min();
            let steps = -earliest.unwrap_or(0).min(0);
            left = self.transform(span, &|graph| graph.shift(left, steps))?;
            right = self.transform(span, &|graph| graph.shift(right, steps))?;
        }
        let node = self.graph.node(left);
        let is_lone = node.op == Op::Unknown
            && (node.fields[1] > 0 || self.scope.discrete && !self.graph.uses(right, uses::PRIMED));
        // The left side may name a quantity that equals an unknown, and not the unknown itself.
        let own_name = (node.op == Op::Unknown).then(|| self.unknowns[node.fields[0] as usize].member.name);
        if let Form::Reference(name) = &*sides[0].form
            && own_name != Some(name.name)
            && name.primes > 0
            && name.at.as_ref().is_none_or(|time| !matches!(*time.form, Form::Sum(_)))
        {
            let member = self.member_for(name, instance)?;
            return Err(self.not_an_unknown(member, sides[0].span));
        }
        let candidates = match is_lone {
            true => vec![Derivative { unknown: node.fields[0] as usize, order: node.fields[1] }],
            false => self.derivatives(&[left, right]),
        };
        Ok(Equation { left, right, mode: instance.mode, span, candidates, is_lone, position })
    }

    /// The error for an equation for something that has a definition.
    fn not_an_unknown(&self, member: Member, at: Span) -> Fault {
        let Some(definition) = self.definition_of.get(&member).map(|&index| &self.definitions[index]) else {
            return self.not_defined(member, at);
        };
        let (name, line) = (self.member_name(member), self.line(at));
        if member.index.is_none() && self.scope[member.name].role == Role::Quantity {
            return self.solved_twice(&name, definition.span);
        }
        let message = format!(
            "{name} is defined twice: by a value here, and by the equation on line {line}. An initial value is written {name}(0)."
        );
        fault(definition.span, message)
            .replace(definition.span, format!("{}(0)", definition.span.of(&self.text)))
    }

    pub(super) fn derivatives(&mut self, roots: &[Id]) -> Vec<Derivative> {
        let nodes = self.graph.nodes_using(roots, uses::PRIMED).filter(|node| node.op == Op::Unknown);
        nodes.map(|node| Derivative { unknown: node.fields[0] as usize, order: node.fields[1] }).collect()
    }

    fn has_rate(&self, unknown: usize, mode: Option<usize>) -> bool {
        self.unknowns[unknown].rates.iter().any(|rate| rate.0.is_none() || mode.is_none() || rate.0 == mode)
    }

    /// Its derivatives of unknowns that have no equation yet.
    pub(super) fn open(&self, equation: &Equation) -> Vec<Derivative> {
        equation
            .candidates
            .iter()
            .copied()
            .filter(|found| !self.has_rate(found.unknown, equation.mode))
            .collect()
    }

    /// The highest derivatives that no other equation gives or, failing that, the first that one does.
    fn highest(&self, equation: &Equation) -> Vec<Derivative> {
        let mut open = self.open(equation);
        if open.is_empty() {
            open.extend(equation.candidates.iter().max_by_key(|found| found.order));
        }
        let order = open.iter().map(|found| found.order).max();
        open.retain(|found| Some(found.order) == order);
        open
    }

    fn undecided(&self, equation: &Equation) -> Fault {
        let names: Vec<String> = self
            .highest(equation)
            .iter()
            .take(2)
            .map(|found| self.derivative_name(found.unknown, found.order))
            .collect();
        let message = match &names[..] {
            [first, second] => format!("This equation has more than one highest derivative: {first} and {second}. There must be as many equations as unknowns."),
            _ => "This equation has no derivative in it. Write y' = … for a rate, x[n+1] = … for a sequence, or a single name on the left to define it.".into(),
        };
        fault(equation.span, message)
    }

    /// Refuses a second equation for an unknown, or one of another order.
    pub(super) fn check_order(
        &self,
        equation: &Equation,
        Derivative { unknown, order }: Derivative,
    ) -> Result<(), Fault> {
        let (span, name) = (equation.span, self.member_name(self.unknowns[unknown].member));
        if order as usize > limits::UNKNOWNS {
            return Err(limits::too_many_unknowns(span));
        }
        match self.unknowns[unknown].equation {
            Some((_, earlier)) if self.has_rate(unknown, equation.mode) => {
                let (first, second) =
                    if earlier.start <= span.start { (earlier, span) } else { (span, earlier) };
                return Err(self.twice(&format!("The equation for {name} is given"), first, second));
            }
            Some((other, earlier)) if other != order => {
                let line = self.line(earlier);
                return Err(fault(
                    span,
                    format!(
                        "The equation for {name} has order {order} here but {other} on line {line}. It must have the same order in every mode."
                    ),
                ));
            }
            _ => {}
        }
        Ok(())
    }

    fn solve_for(
        &mut self,
        equation: &Equation,
        Derivative { unknown, order }: Derivative,
    ) -> Result<usize, Fault> {
        self.check_order(equation, Derivative { unknown, order })?;
        let span = equation.span;
        let inside = self.derivatives(&[equation.right]);
        let shown = self.derivative_name(unknown, order);
        if let Some(higher) = inside.iter().find(|found| found.unknown == unknown && found.order > order) {
            let higher = self.derivative_name(unknown, higher.order.min(order + 9));
            return Err(fault(
                span,
                format!(
                    "This equation gives {shown}, but its right side holds the higher {higher}. Put {higher} on the left."
                ),
            ));
        }
        let rate = if equation.is_lone && !inside.contains(&Derivative { unknown, order }) {
            Some(equation.right)
        } else {
            let leaf = self.graph.leaf(Op::Unknown, unknown as u32, order);
            self.graph.origin = span;
            self.graph.solve(equation.left, equation.right, leaf)
        };
        self.charge(0, span)?;
        let rate = rate.ok_or_else(|| fault(span, format!("This equation is not linear in {shown}, so it cannot be solved for it. Rewrite it as {shown} = ….")))?;
        self.unknowns[unknown].equation.get_or_insert((order, span));
        self.unknowns[unknown].rates.push((equation.mode, rate));
        Ok(unknown)
    }
}
