//! Operands: numbers, names, brackets and functions.
//!
//! ```text
//! operand   = (number | reference | "(" expression ")" | "|" expression "|" | call | "√" power | choice) ["!"] {"'"}
//! reference = name ["[" expression "]"] {"'"} ["(" time ")"]
//! call      = function ["^" exponent] ("(" expression {"," expression} ")" | unspaced product)
//! choice    = "if" expression "then" expression "else" expression
//! ```

use super::ast::{Expr, Form, Interval, Loop, Part, ReadAs, Reading, Reference};
use super::builtin::Builtin;
use super::expression::gather;
use super::lines::partner;
use super::parser::{Parsed, Parser};
use super::powers_of_ten::power_at;
use super::scope::{Name, Role};
use super::token::{Keyword, Kind};
use crate::diagnostic::{Cause, Fault, Span, fault};
use crate::graph::Op;

#[derive(Clone, Copy)]
enum Function {
    Builtin(Builtin),
    Own { name: Name, primes: u32, arity: usize, of_time: bool },
}

impl Parser<'_> {
    pub fn operand(&mut self) -> Parsed<Expr> {
        let operand = match self.peek() {
            super::lists::OPEN => self.matrix(),
            Kind::Open(_) => self.bracketed(),
            Kind::Bar => self.absolute(),
            Kind::Root => self.root(),
            Kind::Keyword(Keyword::If) => self.nested(Self::choice),
            Kind::Builtin(Builtin::Sum) => self.sum_over(),
            _ if self.starts_function() => self.call(),
            Kind::Defined(_) => self.variable(),
            _ => self.atom(),
        }?;
        self.with_suffixes(operand)
    }

    #[inline(never)]
    fn with_suffixes(&mut self, mut operand: Expr) -> Parsed<Expr> {
        let start = operand.span;
        if self.eat(Kind::Factorial) {
            operand = Expr::new(Form::Builtin(Builtin::Factorial, vec![operand]), self.since(start));
        }
        if self.eat(Kind::Factorial) {
            let message =
                "The double factorial is not built in. For the factorial of a factorial, use brackets.";
            return Err(fault(self.since(start), message));
        }
        let operand = self.transposed(operand);
        Ok(match self.primes() {
            0 => operand,
            primes => Expr::new(Form::Derivative(operand, primes), self.since(start)),
        })
    }

    #[inline(never)]
    fn atom(&mut self) -> Parsed<Expr> {
        let form = match self.peek() {
            Kind::Number(value) => return self.number(value),
            Kind::Independent => Form::Independent,
            Kind::Constant(constant) => Form::Constant(constant),
            Kind::Local(name) => Form::Local(name),
            _ => return Err(self.no_value()),
        };
        self.at += 1;
        Ok(Expr::new(form, self.previous()))
    }

    fn number(&mut self, mut value: f64) -> Parsed<Expr> {
        let start = self.here();
        self.at += 1;
        if let Kind::PowerOfTen(exponent) = self.peek() {
            // Read as digits, it is rounded once, as 1.2e-4 is.
            value = format!("{value}e{exponent}").parse().unwrap_or(f64::INFINITY);
            self.at += 1;
            self.readings.push(Reading {
                span: self.since(start),
                name: start,
                read_as: ReadAs::Number(value),
            });
        } else if let Some(power) =
            power_at(self.tokens, self.at, self.text, self.scope).filter(|_| !self.is_tight())
        {
            let span = start.to(self.tokens[self.at + power.length - 1].span);
            self.readings.push(Reading { span, name: self.here(), read_as: ReadAs::ProductNotNumber });
        }
        if !value.is_finite() {
            return Err(fault(self.since(start), "This number is too large: the limit is about 1.8e308."));
        }
        Ok(Expr::new(Form::Number(value), self.since(start)))
    }

    /// Parses between the bracket that comes next and its partner.
    pub fn inside<T>(&mut self, parse: fn(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let (Kind::Open(bracket), open) = (self.peek(), self.here()) else { return Err(self.unexpected()) };
        self.at += 1;
        let in_bars = std::mem::replace(&mut self.in_bars, false);
        let inner = self.nested(parse)?;
        self.in_bars = in_bars;
        match self.eat(Kind::Close(partner(bracket))) {
            true => Ok(inner),
            false if self.peek() == Kind::End => Err(fault(open, "This bracket is never closed.")),
            false => Err(self.unexpected()),
        }
    }

    pub fn bracketed(&mut self) -> Parsed<Expr> {
        let start = self.here();
        let inner = self.inside(Self::expression)?;
        Ok(Expr { span: self.since(start), bracketed: true, ..inner })
    }

    #[inline(never)]
    fn absolute(&mut self) -> Parsed<Expr> {
        let start = self.here();
        self.at += 1;
        let in_bars = std::mem::replace(&mut self.in_bars, true);
        let inner = self.nested(Self::sum)?;
        self.in_bars = in_bars;
        if !self.eat(Kind::Bar) {
            let unclosed = fault(
                start,
                "The bracket | is never closed. For one absolute value inside another, use abs( ).",
            );
            let is_one_term = !matches!(*inner.form, Form::Sum(_));
            return Err(unclosed.offer("Add |", self.previous().after(), "|").fixable_if(is_one_term));
        }
        Ok(Expr::new(Form::Builtin(Builtin::Abs, vec![inner]), self.since(start)))
    }

    #[inline(never)]
    fn root(&mut self) -> Parsed<Expr> {
        let start = self.here();
        self.at += 1;
        let inner =
            if matches!(self.peek(), Kind::Open(_)) { self.bracketed() } else { self.nested(Self::signed) }?;
        if !inner.bracketed && self.starts_tight_factor() {
            return Err(self.ambiguous_radical(start, inner.span));
        }
        Ok(Expr::new(Form::Builtin(Builtin::Direct(Op::Sqrt), vec![inner]), self.since(start)))
    }

    #[inline(never)]
    fn choice(&mut self) -> Parsed<Expr> {
        let start = self.here();
        self.at += 1;
        let condition = self.condition()?;
        self.expect(
            Kind::Keyword(Keyword::Then),
            "The word then must follow the condition, as in if t < 1 then 5 else 0.",
        )?;
        let then = self.expression()?;
        if !self.eat_keyword(Keyword::Else) {
            let error = fault(start, "This if has no else, so it has no value when its condition fails.");
            return Err(error.offer("Add else 0", then.span.after(), " else 0"));
        }
        let otherwise = self.expression()?;
        Ok(Expr::new(Form::If { condition, then, otherwise }, self.since(start)))
    }

    pub fn condition(&mut self) -> Parsed<Expr> {
        let condition = self.expression()?;
        if self.peek() == Kind::Equals {
            return Err(
                fault(self.here(), "A condition tests for equality with ==.").replace(self.here(), "==")
            );
        }
        Ok(condition)
    }

    #[inline(never)]
    fn sum_over(&mut self) -> Parsed<Expr> {
        const USAGE: &str = "A sum is written as in sum(k in 1..n, w[k]).";
        let start = self.here();
        self.at += 1;
        if self.peek() != Kind::Open('(') {
            return Err(fault(start, USAGE));
        }
        let form = self.inside(|parser| {
            let over = parser.index_range(USAGE)?;
            parser.expect(Kind::Comma, USAGE)?;
            Ok(Box::new(Form::SumOver(over, parser.expression()?)))
        })?;
        Ok(Expr { form, span: self.since(start), bracketed: false })
    }

    /// `k in 1..n`
    pub fn index_range(&mut self, usage: &str) -> Parsed<Loop> {
        let Kind::Local(index) = self.peek() else { return Err(self.missing(usage)) };
        self.at += 1;
        self.expect(Kind::Keyword(Keyword::In), usage)?;
        let from = self.sum()?;
        self.expect(Kind::Dots, usage)?;
        Ok(Loop { index, range: Interval { from, to: self.sum()? } })
    }

    fn has_index(&self, name: Name) -> bool {
        let entry = &self.scope[name];
        self.peek() == Kind::Open('[')
            && (entry.family != Role::Undefined || self.scope.discrete && entry.role == Role::Unknown)
    }

    /// A defined name with its index and primes.
    pub fn reference(&mut self) -> Parsed<Reference> {
        let (Kind::Defined(name), start) = (self.peek(), self.here()) else {
            return Err(match self.peek() {
                Kind::Word(_) => self.unexpected(),
                _ => self.missing("The name of an unknown or a parameter is needed here."),
            });
        };
        self.at += 1;
        let mut primes = self.primes();
        let index = if self.has_index(name) { Some(self.inside(Self::expression)?) } else { None };
        primes += self.primes();
        Ok(Reference { name, index, primes, at: None, span: self.since(start) })
    }

    #[inline(never)]
    fn variable(&mut self) -> Parsed<Expr> {
        let mut reference = self.reference()?;
        if self.in_condition {
            self.point_after(&mut reference)
        } else {
            self.bracket_after(&mut reference)
        }?;
        let span = reference.span;
        Ok(Expr::new(Form::Reference(reference), span))
    }

    pub fn starts_function(&self) -> bool {
        match self.peek() {
            Kind::Defined(name) => matches!(self.scope[name].role, Role::Function { .. }),
            kind => matches!(kind, Kind::Builtin(_) | Kind::Root),
        }
    }

    #[inline(never)]
    fn call(&mut self) -> Parsed<Expr> {
        let start = self.here();
        let (function, exponent) = self.function()?;
        let name = self.since(start);
        let arguments = match function {
            Function::Own { of_time: true, .. } if self.peek() == super::lists::OPEN => {
                vec![Expr::new(Form::Independent, name)]
            }
            _ if matches!(self.peek(), Kind::Open(_)) => self.inside(Self::arguments)?,
            Function::Own { of_time: true, .. } if !self.starts_factor() => {
                vec![Expr::new(Form::Independent, name)]
            }
            _ => vec![self.bare_argument(function, name)?],
        };
        self.applied(function, exponent, arguments, start)
    }

    /// A function's name, with the exponent of `sin^2` or the inversion of `sin^-1`.
    #[inline(never)]
    fn function(&mut self) -> Parsed<(Function, Option<Expr>)> {
        let (kind, start) = (self.peek(), self.here());
        self.at += 1;
        let function = match kind {
            Kind::Builtin(builtin) => Function::Builtin(builtin),
            Kind::Defined(name) => match self.scope[name].role {
                Role::Function { arity, of_time, .. } => {
                    Function::Own { name, primes: self.primes(), arity, of_time }
                }
                _ => return Err(self.unexpected()),
            },
            _ => return Err(self.unexpected()),
        };
        if !self.eat(Kind::Caret) {
            return Ok((function, None));
        }
        let sign = self.here();
        let negative = self.eat(Kind::Minus);
        let mut exponent = match self.peek() {
            Kind::Open(_) => self.bracketed()?,
            Kind::Defined(_) => {
                self.reference().map(|name| Expr::new(Form::Reference(name), self.previous()))?
            }
            _ => self.atom()?,
        };
        if negative {
            exponent = Expr::new(Form::Negative(exponent), self.since(sign));
        }
        if exponent.signed_number() != Some(-1.0) {
            return Ok((function, Some(exponent)));
        }
        if let Function::Builtin(builtin) = function
            && let Some(inverse) = builtin.inverse()
        {
            return Ok((Function::Builtin(inverse), None));
        }
        let (whole, name) = (self.since(start), start.quote(self.text));
        let message = format!(
            "{} is ambiguous: it could mean one over {name}, or an inverse function that is not built in.",
            whole.quote(self.text)
        );
        Err(fault(whole, message).because(Cause::Ambiguous))
    }

    fn arguments(&mut self) -> Parsed<Vec<Expr>> {
        let mut arguments = Vec::new();
        while !matches!(self.peek(), Kind::Close(_)) && (arguments.is_empty() || self.eat(Kind::Comma)) {
            arguments.push(self.expression()?);
        }
        Ok(arguments)
    }

    /// The `2t` of `sin 2t`.
    #[inline(never)]
    fn bare_argument(&mut self, function: Function, name: Span) -> Parsed<Expr> {
        if !self.starts_factor() && self.peek() != Kind::Minus {
            let shown = name.quote(self.text);
            return Err(fault(
                name,
                format!(
                    "{shown} is a function, so it needs brackets and something to act on, as in {shown}(x)."
                ),
            ));
        }
        let argument = self.nested(|parser| {
            let mut factors = vec![Part { inverted: false, expr: parser.signed()? }];
            while parser.starts_tight_factor()
                && (!parser.starts_function() || factors.iter().all(|factor| factor.expr.is_literal()))
            {
                factors.push(Part { inverted: false, expr: parser.next_factor()? });
            }
            Ok(gather(factors, Form::Product))
        })?;
        if matches!(function, Function::Own { of_time: true, .. })
            && !argument.any(&mut |expr| self.is_time(expr))
        {
            return Err(self.ambiguous_application(name, argument.span));
        }
        let goes_on = self.starts_factor()
            && self.peek() != super::lists::OPEN
            && (self.is_tight() || !self.starts_function());
        if goes_on || self.peek() == Kind::Times && self.is_tight() && argument.is_literal() {
            return Err(self.ambiguous_argument(name, argument.span));
        }
        Ok(argument)
    }

    #[inline(never)]
    fn applied(
        &self,
        function: Function,
        exponent: Option<Expr>,
        mut arguments: Vec<Expr>,
        start: Span,
    ) -> Parsed<Expr> {
        let (span, count) = (self.since(start), arguments.len());
        let (form, arity) = match function {
            Function::Builtin(Builtin::Direct(Op::Power)) if count == 2 => {
                (Form::Power(arguments.remove(0), arguments.remove(0)), (2, 2))
            }
            Function::Builtin(builtin) => (Form::Builtin(builtin, arguments), builtin.arity()),
            Function::Own { name, primes, arity, .. } => {
                (Form::Call { function: name, primes, arguments }, (arity, arity))
            }
        };
        if count < arity.0 || count > arity.1 {
            return Err(wrong_count(span, &start.quote(self.text), arity, count));
        }
        let call = Expr::new(form, span);
        Ok(match exponent {
            Some(exponent) => Expr::new(Form::Power(call, exponent), span),
            None => call,
        })
    }
}

fn wrong_count(span: Span, name: &str, (fewest, most): (usize, usize), count: usize) -> Fault {
    let bound = if fewest == most { "" } else { "at least " };
    let plural = if fewest == 1 { "" } else { "s" };
    fault(span, format!("{name} takes {bound}{fewest} argument{plural}, but here it has {count}."))
}
