//! What a name stands for: a parameter, a quantity or an unknown, now or in the past.

use super::lower::Locals;
use super::{Builder, Instance, Lag, Lowered, Member, Task, Unknown};
use crate::diagnostic::{Fault, Span, fault, shorten};
use crate::graph::{Id, NAN, Op, TIME, ZERO, uses};
use crate::limits;
use crate::syntax::ast::{Body, Expr, Form, Reference};
use crate::syntax::characters::canonical;
use crate::syntax::scope::Role;

impl Builder {
    pub(super) fn member_name(&self, member: Member) -> String {
        let name = self.scope.spelling(member.name);
        member.index.map_or(name.into(), |index| format!("{name}[{index}]"))
    }

    /// `x''` or, in a difference equation, `x[n+2]`.
    pub(super) fn derivative_name(&self, unknown: usize, order: u32) -> String {
        let name = self.member_name(self.unknowns[unknown].member);
        match self.scope.discrete && order > 0 {
            true => format!("{name}[{}+{order}]", self.scope.spelling(self.scope.independent())),
            false => name + &"'".repeat(order as usize),
        }
    }

    /// Each name that is worked out from a definition, with its node in terms of the state.
    pub fn quantities(&self) -> Vec<(String, Id)> {
        let derived = self.definitions.iter().enumerate().filter(|(_, known)| known.parameter.is_none());
        let named = derived.filter_map(|(index, definition)| {
            let id = self.done.get(&Task::Definition(index))?;
            Some((self.member_name(definition.member), *self.closed.get(id).unwrap_or(id)))
        });
        named.collect()
    }

    pub(super) fn is_sequence(&self, reference: &Reference) -> bool {
        self.scope.discrete && self.scope[reference.name].role == Role::Unknown
    }

    pub(super) fn member(&mut self, reference: &Reference, locals: Locals) -> Lowered<Member> {
        let index = match &reference.index {
            Some(index) if !self.is_sequence(reference) => Some(self.whole_number(index, locals)?),
            _ => None,
        };
        Ok(Member { name: reference.name, index })
    }

    #[inline(never)]
    pub(super) fn reference(&mut self, reference: &Reference, locals: Locals) -> Lowered {
        let member = self.member(reference, locals)?;
        let mut id = self.member_value(member, reference.span)?;
        if let (Some(index), true) = (&reference.index, self.is_sequence(reference)) {
            let steps = self.steps_ahead(index, locals)?;
            id = self.transform(reference.span, &|graph| graph.shift(id, steps))?;
        }
        let id = self.derivative(id, reference.primes, reference.span)?;
        match &reference.at {
            Some(time) if self.points.is_some() => {
                let time = super::Placed { node: self.lower(time, locals)?, span: time.span };
                Ok(self.at_point(id, time)?)
            }
            Some(time) => self.at_time(id, time, reference.span, locals),
            None => Ok(id),
        }
    }

    pub(super) fn member_value(&mut self, member: Member, at: Span) -> Lowered {
        if let Some(&index) = self.definition_of.get(&member) {
            return self.obtain(&Task::Definition(index), at);
        }
        let unknown = self.unknown(member, at)?;
        self.graph.origin = at;
        Ok(self.graph.leaf(Op::Unknown, unknown as u32, 0))
    }

    /// The number of an unknown. Whether it has an equation is checked once all have been read.
    #[inline(never)]
    pub(super) fn unknown(&mut self, member: Member, at: Span) -> Result<usize, Fault> {
        if let Some(&index) = self.unknown_of.get(&member) {
            return Ok(index);
        }
        if self.is_complete || self.scope[member.name].role(member.index.is_some()) != Role::Unknown {
            return Err(self.not_defined(member, at));
        }
        // Some slack, so that one member too many at the end of a full family is reported as that.
        if self.unknowns.len() > 2 * limits::UNKNOWNS {
            return Err(limits::too_many_unknowns(at));
        }
        self.unknowns.push(Unknown { member, first_use: at, equation: None, rates: Vec::new(), offset: 0 });
        self.unknown_of.insert(member, self.unknowns.len() - 1);
        Ok(self.unknowns.len() - 1)
    }

    pub(super) fn not_defined(&self, member: Member, at: Span) -> Fault {
        let name = shorten(&self.member_name(member));
        let message = match member.index {
            Some(_) => format!(
                "{name} is not defined. Give it an equation or a value, as in {name} = 0, or change the bounds."
            ),
            None if self.scope[member.name].family != Role::Undefined => {
                format!("{name} is a family, so it needs an index, as in {name}[1].")
            }
            None => format!("{name} is not defined."),
        };
        fault(at, message)
    }

    /// The 1 of `x[n+1]`.
    #[inline(never)]
    fn steps_ahead(&mut self, index: &Expr, locals: Locals) -> Lowered<i32> {
        let id = self.lower(index, locals)?;
        let at = |builder: &mut Builder, n: f64| {
            let n = builder.graph.number(n);
            builder.graph.substitute(id, uses::TIME, &mut |_, node| (node.op == Op::Time).then_some(n))
        };
        let samples = [0.0, 1.0, 7.0].map(|n| (n, at(self, n)));
        let offset = self.graph.value(samples[0].1);
        if samples.iter().any(|&(n, id)| self.graph.value(id) - n != offset) {
            let n = self.scope.spelling(self.scope.independent());
            return Err(fault(
                index.span,
                format!(
                    "In a difference equation an index is {n} plus or minus a whole number, as in x[{n}+1]."
                ),
            )
            .into());
        }
        let steps = self.as_whole_number(samples[0].1, index.span)?;
        if steps.unsigned_abs() > limits::UNKNOWNS as u64 {
            return Err(limits::too_many_unknowns(index.span).into());
        }
        Ok(steps as i32)
    }

    /// `y(t)` or `y(t - d)`; the parser has seen that the time starts with t.
    #[inline(never)]
    fn at_time(&mut self, id: Id, time: &Expr, whole: Span, locals: Locals) -> Lowered {
        let (first, rest) = match &*time.form {
            Form::Sum(terms) => (&terms[0].expr, &terms[1..]),
            _ => (time, &[][..]),
        };
        if self.lower(first, locals)? != TIME {
            return Err(fault(
                whole,
                format!(
                    "{} is used at another time. Write the delay in the equation itself.",
                    self.quote(whole)
                ),
            )
            .into());
        }
        if rest.is_empty() {
            return Ok(id);
        }
        let mut lag = ZERO;
        for term in rest {
            let next = self.lower(&term.expr, locals)?;
            self.require(next, uses::VARYING, term.expr.span, "A delay must be constant")?;
            lag = self.graph.binary(if term.inverted { Op::Add } else { Op::Subtract }, lag, next);
        }
        if self.lags.last().is_none_or(|last| (last.node, last.span) != (lag, whole)) {
            let before_time = whole.to(time.span.before()).of(&self.text);
            let name =
                Span { end: whole.start + before_time.rfind(['(', '（', '[']).unwrap_or(0) as u32, ..whole };
            self.lags.push(Lag { node: lag, span: whole, name });
        }
        Ok(self.transform(whole, &|graph| graph.delay(id, lag, whole))?)
    }

    pub(super) fn definition(&mut self, index: usize) -> Lowered {
        let (statements, cases) = (self.statements.clone(), self.definitions[index].cases.clone());
        let mut id = NAN;
        for (position, Instance { statement, locals, mode }) in cases.iter().enumerate() {
            let Body::Define { value, .. } = &statements[*statement].body else { continue };
            let case = self.lower(value, locals)?;
            id = match mode {
                Some(mode) if position > 0 => self.graph.when(Op::Mode, *mode, case, id),
                _ => case,
            };
        }
        self.settable(index, id)
    }

    /// Makes a leaf of a parameter, and applies a value that was set from outside.
    #[inline(never)]
    fn settable(&mut self, index: usize, id: Id) -> Lowered {
        let (member, parameter) = (self.definitions[index].member, self.definitions[index].parameter);
        let given = match self.overrides.is_empty() {
            true => None,
            false => self.overrides.get(&canonical(&self.member_name(member))).copied(),
        };
        let Some(parameter) = parameter else {
            return Ok(given
                .filter(|_| !self.graph.uses(id, uses::VARYING))
                .map_or(id, |value| self.graph.number(value)));
        };
        let at = self.parameters[parameter].value_span.clone();
        let at = Span::new(at.start, at.end);
        self.require(id, uses::VARYING & !uses::EVENTS, at, "A parameter must be a constant")?;
        if self.graph.uses(id, uses::PARAMETER) {
            self.made.push((parameter, id));
        }
        let value = given.unwrap_or(self.graph.value(id));
        if !value.is_finite() {
            return Err(fault(
                at,
                format!(
                    "{} is not a finite number, so it cannot be the value of {}.",
                    self.quote(at),
                    self.member_name(member)
                ),
            )
            .into());
        }
        self.parameters[parameter].value = value;
        Ok(self.graph.parameter(parameter, value, self.scope[member.name].assigned))
    }
}
