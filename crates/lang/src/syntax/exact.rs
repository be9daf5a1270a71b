//! What follows `exact`: a formula for an unknown, or a relation that the unknown obeys.

use super::ast::{Body, Expr, Form};
use super::parser::{Parsed, Parser};
use super::scope::Role;
use super::token::{Kind, closing, kind_at, outermost};

impl Parser<'_> {
    pub fn exact(&mut self) -> Parsed<Body> {
        if !self.names_its_subject() {
            let left = self.sum()?;
            self.expect(Kind::Equals, "An = sign is needed here, as in y = C e^t or x^2 + y^2 = C.")?;
            return Ok(Body::Implicit { left, right: self.expression()? });
        }
        let (target, value) = self.known_curve()?;
        let mut is_unknown = |expr: &Expr| matches!(&*expr.form, Form::Reference(name) if self.scope[name.name].role(name.index.is_some()) == Role::Unknown);
        if !value.any(&mut is_unknown) {
            return Ok(Body::Exact { target, value });
        }
        let span = target.span;
        Ok(Body::Implicit { left: Expr::new(Form::Reference(target), span), right: value })
    }

    /// Whether the left side is one name, with any index, primes and `(t)`.
    fn names_its_subject(&self) -> bool {
        let rest = &self.tokens[self.at..];
        let end = outermost(rest).find(|&at| rest[at].kind == Kind::Equals).unwrap_or(rest.len());
        let Kind::Defined(name) = kind_at(rest, 0) else { return false };
        let mut at = 1;
        while at < end {
            at = match rest[at].kind {
                Kind::Primes(_) => at + 1,
                Kind::Open('[') => closing(rest, at) + 1,
                Kind::Open('(') if at + 3 == end => end,
                _ => return false,
            };
        }
        match self.scope[name].role {
            Role::Quantity | Role::Function { .. } => self.scope.constants.is_empty(),
            _ => true,
        }
    }
}
