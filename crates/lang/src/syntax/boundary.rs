//! The statements of a boundary-value problem: `find`, `guess`, and conditions such as `y'(1) + y(1) = 0`.

use super::ast::{Body, Expr, Reference};
use super::lines::{Line, Purpose};
use super::parser::{Parsed, Parser};
use super::scope::{Name, Role, Scope};
use super::token::{Keyword, Kind, Token, closing, is_indexed, kind_at};
use crate::diagnostic::fault;

/// Until the words are resolved, what `find` names counts as a parameter.
pub fn declare_found(lines: &[Line], scope: &mut Scope) -> Vec<Name> {
    let named = lines.iter().filter_map(|line| match [0, 1].map(|at| kind_at(line.body(), at)) {
        [Kind::Keyword(Keyword::Find), Kind::Word(name)] => Some(name),
        _ => None,
    });
    let found: Vec<Name> = named.collect();
    for &name in &found {
        let entry = &mut scope[name];
        (entry.role, entry.is_found, entry.heads_statement) = (Role::Constant, true, true);
        entry.definitions += 1;
    }
    found
}

/// Marks the lines that read the solution only at fixed points, other than plain values such as `y(0) = 1`.
pub fn mark_conditions(lines: &mut [Line], scope: &Scope) {
    // Without a fellow, `y'(a + b) = y(1 + a)` is the equation for y, and its brackets are factors.
    let mut solved_for = Vec::new();
    for line in lines.iter().filter(|line| line.purpose == Purpose::Equation) {
        solved_for
            .extend(varying(line.body(), scope).filter(|name| !name.is_at_a_point).map(|name| name.name));
    }
    for line in lines.iter_mut().filter(|_| !scope.discrete) {
        let body = line.body();
        let is_sign = |token: &&Token| token.kind == Kind::Equals;
        let read = match (line.purpose, body.iter().filter(is_sign).count()) {
            (Purpose::Equation, 1) => body,
            (Purpose::Initial, 1) => &body[body.iter().take_while(|token| !is_sign(token)).count()..],
            _ => continue,
        };
        let is_known = |name: Name| scope[name].role == Role::Quantity || solved_for.contains(&name);
        if body.iter().all(|token| token.kind != Kind::Independent)
            && varying(read, scope).any(|name| name.is_at_a_point)
            && varying(body, scope).all(|name| name.is_at_a_point && is_known(name.name) || !name.is_unknown)
        {
            line.purpose = Purpose::Condition;
        }
    }
}

struct Mention {
    name: Name,
    is_unknown: bool,
    is_at_a_point: bool,
}

fn varying_role(tokens: &[Token], at: usize, scope: &Scope) -> Option<(Name, Role)> {
    let Kind::Defined(name) = tokens[at].kind else { return None };
    let role = scope[name].role(is_indexed(tokens, at) && scope[name].family != Role::Undefined);
    (matches!(role, Role::Unknown | Role::Quantity) && !scope[name].is_found).then_some((name, role))
}

/// The unknowns and the quantities among some tokens.
fn varying<'a>(tokens: &'a [Token], scope: &'a Scope) -> impl Iterator<Item = Mention> + 'a {
    (0..tokens.len()).filter_map(|at| {
        let ((name, role), mut next) = (varying_role(tokens, at, scope)?, at + 1);
        loop {
            next = match kind_at(tokens, next) {
                Kind::Primes(_) => next + 1,
                Kind::Open('[') => closing(tokens, next) + 1,
                _ => break,
            };
        }
        let is_fixed = |inner: usize| {
            tokens[inner].kind != Kind::Independent && varying_role(tokens, inner, scope).is_none()
        };
        let is_at_a_point =
            kind_at(tokens, next) == Kind::Open('(') && (next..closing(tokens, next)).all(is_fixed);
        Some(Mention { name, is_unknown: role == Role::Unknown, is_at_a_point })
    })
}

impl Parser<'_> {
    pub fn boundary_condition(&mut self) -> Parsed<Body> {
        self.in_condition = true;
        let left = self.sum()?;
        self.expect(Kind::Equals, "A condition has an = sign here.")?;
        Ok(Body::Condition { left, right: self.expression()? })
    }

    /// Takes the bracket after a name as the point at which it is read.
    pub fn point_after(&mut self, reference: &mut Reference) -> Parsed<()> {
        let entry = &self.scope[reference.name];
        if self.peek() == Kind::Open('(')
            && entry.role(reference.index.is_some()) != Role::Constant
            && !entry.is_found
        {
            reference.at = Some(self.inside(Self::expression)?);
            reference.span = self.since(reference.span);
        }
        Ok(())
    }

    /// What follows `find` or `guess`.
    pub fn guess(&mut self) -> Parsed<(Reference, Expr)> {
        let mut target = self.reference()?;
        self.point_after(&mut target)?;
        target.at.take_if(|time| self.is_time(time));
        self.expect(
            Kind::Equals,
            "A first guess is needed here, as in find k = 1, guess y = t(1 - t) or guess y'(0) = 10.",
        )?;
        let value = self.expression()?;
        if self.peek() == Kind::Keyword(Keyword::In) {
            let message = "A guess takes no range. For a slider, name it: k0 = 35 in 1..100; find k = k0.";
            return Err(fault(self.here(), message));
        }
        Ok((target, value))
    }
}
