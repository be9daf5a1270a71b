//! Operators. Operands are in `operand`.
//!
//! ```text
//! expression = all {"or" all}
//! all        = negation {"and" negation}
//! negation   = "not" negation | sum {relation sum}
//! sum        = product {("+" | "-") product}
//! product    = signed {("*" | "/") signed | power}
//! signed     = ("+" | "-") signed | power
//! power      = operand ["^" signed]
//! ```

use super::ast::{Constant, Expr, Form, Part};
use super::parser::{Parsed, Parser};
use super::scope::Name;
use super::token::{Keyword, Kind, closing, kind_at};

impl Parser<'_> {
    pub fn expression(&mut self) -> Parsed<Expr> {
        self.joined(Keyword::Or, Self::all, Form::Any)
    }

    fn all(&mut self) -> Parsed<Expr> {
        self.joined(Keyword::And, Self::negation, Form::All)
    }

    fn joined(
        &mut self,
        word: Keyword,
        part: fn(&mut Self) -> Parsed<Expr>,
        form: fn(Vec<Expr>) -> Form,
    ) -> Parsed<Expr> {
        let first = part(self)?;
        if self.peek() != Kind::Keyword(word) {
            return Ok(first);
        }
        let (start, mut parts) = (first.span, vec![first]);
        while self.eat_keyword(word) {
            parts.push(part(self)?);
        }
        Ok(Expr::new(form(parts), self.since(start)))
    }

    fn negation(&mut self) -> Parsed<Expr> {
        let start = self.here();
        if self.eat_keyword(Keyword::Not) {
            let inner = self.nested(Self::negation)?;
            return Ok(Expr::new(Form::Not(inner), self.since(start)));
        }
        let (first, mut rest) = (self.sum()?, Vec::new());
        while let Kind::Relation(relation) = self.peek() {
            self.at += 1;
            rest.push((relation, self.sum()?));
        }
        Ok(if rest.is_empty() { first } else { Expr::new(Form::Compare(first, rest), self.since(start)) })
    }

    pub fn sum(&mut self) -> Parsed<Expr> {
        let mut terms = vec![Part { inverted: false, expr: self.product()? }];
        while let sign @ (Kind::Plus | Kind::Minus) = self.peek() {
            self.at += 1;
            terms.push(Part { inverted: sign == Kind::Minus, expr: self.product()? });
        }
        Ok(gather(terms, Form::Sum))
    }

    fn product(&mut self) -> Parsed<Expr> {
        let start = self.here();
        let mut factors = vec![Part { inverted: false, expr: self.signed()? }];
        loop {
            let inverted = self.peek() == Kind::Slash;
            let expr = if self.eat(Kind::Times) || self.eat(Kind::Slash) {
                self.signed()?
            } else if self.starts_factor() {
                self.next_factor()?
            } else {
                return Ok(gather(factors, Form::Product));
            };
            if inverted && self.starts_tight_factor() {
                return Err(self.ambiguous_divisor(start, expr.span));
            }
            factors.push(Part { inverted, expr });
        }
    }

    pub fn starts_factor(&self) -> bool {
        use Kind::*;
        match self.peek() {
            Number(_) | Word(_) | Defined(_) | Local(_) | Independent | Constant(_) | Builtin(_)
            | Open(_) | Root => true,
            Bar => !self.in_bars,
            _ => false,
        }
    }

    pub fn starts_tight_factor(&self) -> bool {
        // A matrix is never part of a divisor, an exponent or an argument, however closely it follows.
        self.starts_factor() && self.is_tight() && self.peek() != super::lists::OPEN
    }

    /// A factor that follows another with no sign between them.
    pub fn next_factor(&mut self) -> Parsed<Expr> {
        if let (Kind::Number(_), Kind::Number(_)) = (self.tokens[self.at - 1].kind, self.peek()) {
            return Err(self.adjacent_numbers());
        }
        self.power()
    }

    pub fn signed(&mut self) -> Parsed<Expr> {
        let start = self.here();
        if self.eat(Kind::Plus) {
            self.nested(Self::signed).map(|inner| Expr { span: self.since(start), bracketed: false, ..inner })
        } else if self.eat(Kind::Minus) {
            self.nested(Self::signed).map(|inner| Expr::new(Form::Negative(inner), self.since(start)))
        } else {
            self.power()
        }
    }

    pub fn power(&mut self) -> Parsed<Expr> {
        let base = self.operand()?;
        if !self.eat(Kind::Caret) {
            return Ok(base);
        }
        let (is_signed, is_bracketed) =
            (matches!(self.peek(), Kind::Plus | Kind::Minus), matches!(self.peek(), Kind::Open(_)));
        // An exponent in brackets is one level, not two.
        let exponent = if is_bracketed { self.bracketed_exponent() } else { self.nested(Self::signed) }?;
        if !exponent.bracketed {
            let is_exponential = match &*base.form {
                Form::Reference(reference) => reference.name == Name::E,
                form => matches!(form, Form::Number(_) | Form::Constant(Constant::E)),
            };
            if (is_signed || is_exponential) && self.starts_tight_factor() {
                return Err(self.ambiguous_exponent(base.span, exponent.span));
            }
            if self.peek() == Kind::Slash && exponent.signed_number().is_some_and(|value| value.abs() == 1.0)
            {
                return Err(self.ambiguous_root(base.span, exponent.span));
            }
        }
        let span = self.since(base.span);
        Ok(Expr::new(Form::Power(base, exponent), span))
    }

    fn bracketed_exponent(&mut self) -> Parsed<Expr> {
        let after = closing(self.tokens, self.at) + 1;
        if kind_at(self.tokens, after) == Kind::Caret { self.nested(Self::power) } else { self.power() }
    }
}

/// One expression from terms or factors, of which there is at least one.
pub fn gather(mut parts: Vec<Part>, form: fn(Vec<Part>) -> Form) -> Expr {
    let span = parts[0].expr.span.to(parts[parts.len() - 1].expr.span);
    if parts.len() == 1 { parts.remove(0).expr } else { Expr::new(form(parts), span) }
}
