//! Expressions to nodes.

use std::f64::consts::{E, PI};

use super::{Builder, Halt, Lowered, Task};
use crate::diagnostic::{Span, fault};
use crate::graph::{Id, ONE, Op, TIME, ZERO, uses};
use crate::limits;
use crate::print::number;
use crate::syntax::ast::{Body, Constant, Expr, Form, Loop, Part, Relation};
use crate::syntax::scope::Name;

/// The depth of recursion beyond which a definition is lowered from the top instead.
const DEFER_AT: usize = 48;

pub(super) type Locals<'a> = &'a [(Name, Id)];

impl Builder {
    pub(super) fn lower(&mut self, expr: &Expr, locals: Locals) -> Lowered {
        self.charge(0, expr.span)?;
        self.depth += 1;
        let lowered = match &*expr.form {
            Form::Number(value) => Ok(self.graph.number(*value)),
            Form::Constant(Constant::E) => Ok(self.graph.number(E)),
            Form::Constant(Constant::Pi) => Ok(self.graph.number(PI)),
            Form::Independent => Ok(TIME),
            Form::Local(name) => self.local(*name, locals, expr.span),
            Form::Reference(reference) => self.reference(reference, locals),
            Form::Negative(inner) => {
                self.lower(inner, locals).and_then(|id| self.operation(Op::Negate, id, 0, expr.span))
            }
            Form::Sum(terms) => self.chain(terms, [Op::Add, Op::Subtract], locals),
            Form::Product(factors) => self.chain(factors, [Op::Multiply, Op::Divide], locals),
            Form::Power(base, exponent) => self.power(base, exponent, locals, expr.span),
            Form::Derivative(inner, primes) => {
                self.lower(inner, locals).and_then(|id| self.derivative(id, *primes, expr.span))
            }
            Form::Builtin(builtin, arguments) => self.builtin(*builtin, arguments, locals, expr.span),
            Form::Call { function, primes, arguments } => {
                self.call(*function, *primes, arguments, locals, expr.span)
            }
            Form::Compare(first, rest) => self.comparison(first, rest, locals),
            Form::Not(inner) => {
                self.truth(inner, locals).and_then(|id| self.operation(Op::Subtract, ONE, id, expr.span))
            }
            Form::All(parts) => self.connective(parts, ZERO, locals),
            Form::Any(parts) => self.connective(parts, ONE, locals),
            Form::If { condition, then, otherwise } => self.choice(condition, [then, otherwise], locals),
            Form::Matrix(_) | Form::Transpose(_) => Err(not_single(expr.span)),
            Form::SumOver(over, term) => self.sum_over(over, term, locals, expr.span),
        };
        self.depth -= 1;
        lowered
    }

    pub(super) fn operation(&mut self, op: Op, a: Id, b: Id, at: Span) -> Lowered {
        self.charge(1, at)?;
        self.graph.origin = at;
        Ok(self.graph.binary(op, a, b))
    }

    #[inline(never)]
    fn local(&mut self, name: Name, locals: Locals, at: Span) -> Lowered {
        self.local_reads += 1;
        let found = locals.iter().rev().find(|local| local.0 == name).map(|local| local.1);
        match found {
            Some(id) => Ok(id),
            // Outside its sum, an index's name means what it does in the rest of the model.
            None if name == self.scope.independent() => Ok(TIME),
            None if self.scope[name].is_defined() => {
                self.member_value(super::Member { name, index: None }, at)
            }
            None => Err(fault(at, format!("{} is not defined outside its sum.", self.quote(at))).into()),
        }
    }

    #[inline(never)]
    fn chain(&mut self, parts: &[Part], ops: [Op; 2], locals: Locals) -> Lowered {
        let mut total = self.lower(&parts[0].expr, locals)?;
        for part in &parts[1..] {
            let next = self.lower(&part.expr, locals)?;
            total = self.operation(
                ops[usize::from(part.inverted)],
                total,
                next,
                parts[0].expr.span.to(part.expr.span),
            )?;
        }
        Ok(total)
    }

    #[inline(never)]
    fn power(&mut self, base: &Expr, exponent: &Expr, locals: Locals, at: Span) -> Lowered {
        let op = real_root(exponent).unwrap_or(Op::Power);
        let (base, exponent) = (self.lower(base, locals)?, self.lower(exponent, locals)?);
        match self.graph.as_number(base) {
            Some(E) => self.operation(Op::Exp, exponent, 0, at),
            _ => self.operation(op, base, exponent, at),
        }
    }

    #[inline(never)]
    pub(super) fn derivative(&mut self, mut id: Id, primes: u32, at: Span) -> Lowered {
        if primes > 0 && self.scope.discrete {
            return Err(fault(
                at,
                "A difference equation has no derivatives, and one model cannot hold both kinds of equation.",
            )
            .into());
        }
        for _ in 0..primes {
            id = self.advance_with_impulses(id, at)?;
        }
        Ok(id)
    }

    #[inline(never)]
    fn comparison(&mut self, first: &Expr, rest: &[(Relation, Expr)], locals: Locals) -> Lowered {
        let (mut left, mut left_span, mut all) = (self.lower(first, locals)?, first.span, ONE);
        for (relation, expr) in rest {
            let (right, at) = (self.lower(expr, locals)?, left_span.to(expr.span));
            let (larger, smaller) = if matches!(relation, Relation::Less | Relation::AtMost) {
                (right, left)
            } else {
                (left, right)
            };
            let excess = self.operation(Op::Subtract, larger, smaller, at)?;
            let holds = match relation {
                Relation::Less | Relation::Greater => self.graph.unary(Op::Positive, excess),
                Relation::AtMost | Relation::AtLeast => self.graph.unary(Op::NotNegative, excess),
                Relation::Unequal => self.is_nonzero(excess),
                Relation::Equal => {
                    let differs = self.is_nonzero(excess);
                    self.graph.binary(Op::Subtract, ONE, differs)
                }
            };
            (left, left_span, all) = (right, expr.span, self.graph.select(all, holds, ZERO));
        }
        Ok(all)
    }

    fn is_nonzero(&mut self, id: Id) -> Id {
        let sign = self.graph.unary(Op::Sign, id);
        self.graph.binary(Op::Multiply, sign, sign)
    }

    /// A condition as 0 or 1. One on an index is decided now, so that the other branch may name a member
    /// that does not exist.
    #[inline(never)]
    pub(super) fn truth(&mut self, expr: &Expr, locals: Locals) -> Lowered {
        let reads = self.local_reads;
        let mut id = self.lower(expr, locals)?;
        if !matches!(*expr.form, Form::Compare(..) | Form::Not(_) | Form::All(_) | Form::Any(_)) {
            self.graph.origin = expr.span;
            id = self.is_nonzero(id);
        }
        if self.local_reads > reads && !self.graph.uses(id, uses::VARYING) && !self.graph.value(id).is_nan() {
            self.pin(id);
            id = self.graph.number(self.graph.value(id));
        }
        Ok(id)
    }

    /// `and` is decided by the first part that is 0, and `or` by the first that is 1.
    #[inline(never)]
    fn connective(&mut self, parts: &[Expr], decisive: Id, locals: Locals) -> Lowered {
        let mut result = self.truth(&parts[0], locals)?;
        for part in &parts[1..] {
            if result == decisive {
                break;
            }
            let next = self.truth(part, locals)?;
            self.charge(1, part.span)?;
            let (then, otherwise) = if decisive == ZERO { (next, ZERO) } else { (ONE, next) };
            result = self.graph.select(result, then, otherwise);
        }
        Ok(result)
    }

    #[inline(never)]
    fn choice(&mut self, condition: &Expr, [then, otherwise]: [&Expr; 2], locals: Locals) -> Lowered {
        self.charge(1, condition.span)?;
        match self.truth(condition, locals)? {
            ONE => self.lower(then, locals),
            ZERO => self.lower(otherwise, locals),
            holds => {
                let (then, otherwise) = (self.lower(then, locals)?, self.lower(otherwise, locals)?);
                Ok(self.graph.select(holds, then, otherwise))
            }
        }
    }

    #[inline(never)]
    fn sum_over(&mut self, over: &Loop, term: &Expr, locals: Locals, at: Span) -> Lowered {
        let (mut inner, mut total) = ([locals, &[(over.index, ZERO)]].concat(), ZERO);
        for index in self.bounds(over, locals)? {
            inner[locals.len()].1 = self.graph.number(index as f64);
            let next = self.lower(term, &inner)?;
            total = self.operation(Op::Add, total, next, at)?;
        }
        Ok(total)
    }

    pub(super) fn bounds(&mut self, over: &Loop, locals: Locals) -> Lowered<std::ops::RangeInclusive<i64>> {
        let (from, to) =
            (self.whole_number(&over.range.from, locals)?, self.whole_number(&over.range.to, locals)?);
        if to - from >= limits::OPERATIONS as i64 {
            return Err(limits::too_many_operations(over.range.from.span.to(over.range.to.span)).into());
        }
        Ok(from..=to)
    }

    /// An index or a bound. Its arithmetic is done now, so it is not among the model's operations.
    pub(super) fn whole_number(&mut self, expr: &Expr, locals: Locals) -> Lowered<i64> {
        let operations = self.operations;
        let id = self.lower(expr, locals)?;
        if !self.graph.uses(id, uses::VARYING) {
            self.operations = operations;
        }
        self.as_whole_number(id, expr.span)
    }

    #[inline(never)]
    pub(super) fn as_whole_number(&mut self, id: Id, at: Span) -> Lowered<i64> {
        self.require(
            id,
            uses::VARYING,
            at,
            "An index or a bound must be a whole number made from parameters",
        )?;
        let value = self.graph.value(id);
        // 0.3/0.1 is meant as 3.
        if !(value.abs() < 1e15 && (value - value.round()).abs() <= 1e-9) {
            let message = match value.abs() >= 1e15 {
                true => format!("{} is past the limit of 1e15 for an index or a bound.", self.quote(at)),
                false => {
                    format!("An index or a bound must be a whole number, but here it is {}.", number(value))
                }
            };
            return Err(fault(at, message).into());
        }
        if self.pin(id) {
            self.whole.push(id);
        }
        Ok(value.round() as i64)
    }

    /// Notes that the model must be built again if this node's value changes, and says whether it can.
    pub(super) fn pin(&mut self, id: Id) -> bool {
        let can_change = self.graph.uses(id, uses::PARAMETER);
        self.pinned.extend(can_change.then_some(id));
        can_change
    }

    #[inline(never)]
    fn call(&mut self, function: Name, primes: u32, arguments: &[Expr], locals: Locals, at: Span) -> Lowered {
        let arguments = self.lower_all(arguments, locals)?;
        if primes == 0 {
            return self.obtain(&Task::Call(function, arguments), at);
        }
        self.primed_call(function, primes, &arguments, at)
    }

    #[inline(never)]
    fn primed_call(&mut self, function: Name, primes: u32, arguments: &[Id], at: Span) -> Lowered {
        let &[argument] = arguments else {
            return Err(fault(at, "Only a function of one argument can take a prime.").into());
        };
        let symbol =
            self.graph.leaf(Op::Symbol, self.functions.get(&function).map_or(0, |&index| index as u32), 0);
        let mut id = self.obtain(&Task::Call(function, vec![symbol]), at)?;
        let leaf = self.graph.node(symbol);
        let applied = |builder: &mut Builder, id: Id| {
            builder.transform(at, &|graph| {
                graph.substitute(id, uses::SYMBOL, &mut |_, node| (node == leaf).then_some(argument))
            })
        };
        let pace = self.graph.zero_in_time(argument).filter(|_| !self.scope.discrete).map(|line| line.1);
        let (mut value, mut jumps) = (applied(self, id)?, ZERO);
        for _ in 0..primes {
            if let Some(pace) = pace {
                let whole = self.graph.binary(Op::Add, value, jumps);
                jumps = self.jumps_of(whole, at);
                jumps = if jumps == ZERO { ZERO } else { self.graph.binary(Op::Divide, jumps, pace) };
            }
            id = self.transform(at, &|graph| graph.partial_derivative(id, symbol))?;
            value = applied(self, id)?;
        }
        Ok(self.graph.binary(Op::Add, value, jumps))
    }

    pub(super) fn lower_all(&mut self, list: &[Expr], locals: Locals) -> Lowered<Vec<Id>> {
        let mut ids = Vec::with_capacity(list.len());
        for expr in list {
            ids.push(self.lower(expr, locals)?);
        }
        Ok(ids)
    }

    /// The node for a definition or a call, which is lowered the first time it is needed.
    pub(super) fn obtain(&mut self, task: &Task, at: Span) -> Lowered {
        if let Some(&id) = self.done.get(task) {
            return Ok(id);
        }
        if self.under_way.contains(&task.marker()) {
            return Err(self.circular(task, at));
        }
        if self.depth > DEFER_AT {
            return Err(Halt::First(Box::new((task.clone(), at))));
        }
        self.under_way.insert(task.marker());
        let (reads, draws) = (self.local_reads, self.draws);
        let lowered = match task {
            Task::Definition(index) => self.definition(*index),
            Task::Call(function, arguments) => self.function_body(*function, arguments, at),
        };
        self.local_reads = reads;
        self.under_way.remove(&task.marker());
        // Each call of a function that holds random() draws afresh.
        if let (Ok(id), true) = (&lowered, matches!(task, Task::Definition(_)) || self.draws == draws) {
            self.done.insert(task.clone(), *id);
        }
        lowered
    }

    fn function_body(&mut self, function: Name, values: &[Id], at: Span) -> Lowered {
        self.charge(1, at)?;
        let statements = self.statements.clone();
        match self.functions.get(&function).map(|&index| &statements[index].body) {
            Some(Body::Function { arguments, value, .. }) => {
                self.lower(value, &arguments.iter().copied().zip(values.iter().copied()).collect::<Vec<_>>())
            }
            _ => Err(fault(at, format!("{} is not defined.", self.quote(at))).into()),
        }
    }

    #[cold]
    fn circular(&self, task: &Task, at: Span) -> Halt {
        let (name, cause) = match *task {
            Task::Definition(index) => {
                (self.member_name(self.definitions[index].member), "working it out needs its own value")
            }
            Task::Call(function, _) => {
                (self.scope.spelling(function).into(), "a function cannot be recursive, calling itself")
            }
        };
        let message = format!("The definition of {name} is circular: {cause}.");
        fault(at, message).into()
    }
}

#[cold]
fn not_single(at: Span) -> Halt {
    fault(at, "A single number is needed here, not something of a larger size.").into()
}

/// The power that has a real value at negative numbers, if the exponent is written as a fraction with an odd
/// denominator.
fn real_root(exponent: &Expr) -> Option<Op> {
    match &*exponent.form {
        Form::Negative(inner) => real_root(inner),
        Form::Product(parts) => {
            let [above, below @ Part { inverted: true, .. }] = &parts[..] else { return None };
            let (above, below) = (above.expr.signed_number()?.abs(), below.expr.signed_number()?.abs());
            let is_root = above.fract() == 0.0 && below % 2.0 == 1.0 && above % below != 0.0;
            is_root.then_some(if above % 2.0 == 0.0 { Op::EvenPower } else { Op::OddPower })
        }
        _ => None,
    }
}
