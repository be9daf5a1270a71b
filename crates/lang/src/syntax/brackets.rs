//! A bracket that touches a name: the name's time, its arguments, or a factor.
//!
//! The choice is made from tokens wherever brackets can nest, so that none is parsed again and again.

use super::ast::{Expr, Form, Part, ReadAs, Reading, Reference};
use super::expression::gather;
use super::parser::{Parsed, Parser};
use super::scope::Role;
use super::token::{Kind, Token, closing, is_indexed, kind_at};
use super::usage::{Variable, depends_only_on, variable_at};
use crate::diagnostic::{Cause, Fault, Span, fault, shorten};
use numeric::Sort;

impl Parser<'_> {
    /// Takes the bracket after a name if it belongs to the name, and leaves it if it is a factor.
    #[inline(never)]
    pub fn bracket_after(&mut self, reference: &mut Reference) -> Parsed<()> {
        let Kind::Open(bracket @ ('(' | '[')) = self.peek() else { return Ok(()) };
        let (tokens, close) = (self.tokens, closing(self.tokens, self.at));
        let (Some(last), true) = (tokens.get(close), self.is_tight()) else { return Ok(()) };
        let (inside, name) = (&tokens[self.at + 1..close], reference.span);
        let entry = &self.scope[reference.name];
        let role = if entry.is_found { Role::Constant } else { entry.role(reference.index.is_some()) };
        let is_round = bracket == '(';
        let is_now = matches!(inside, [only] if self.is_time_token(only));
        let variables = self.variables(inside).filter(|_| is_round && role == Role::Quantity && !is_now);
        let is_applied = variables.as_ref().is_some_and(|variables| {
            reference.primes == 0 && depends_only_on(reference.name, variables, self.scope)
        });
        let reading = |read_as| Reading { span: name.to(last.span), name, read_as };

        if is_applied || is_now && role == Role::Constant && (is_round || !self.scope.discrete) {
            self.readings.push(reading(ReadAs::Name));
            self.at = close + 1;
        } else if self.scope.discrete {
            if is_round && is_now && reference.index.is_none() {
                reference.at = Some(self.inside(Self::expression)?);
            }
        } else if role == Role::Unknown && entry.has_history && self.is_a_time(inside) {
            reference.at = Some(self.delay(name)?);
        } else if role != Role::Constant {
            if is_round && !self.holds_varying_name(inside) {
                reference.at = self.time_argument(name, role)?;
            }
            let may_name_time =
                entry.has_history && inside.len() == 1 && self.role_at(inside, 0) == Role::Quantity;
            if reference.at.is_none() && variables.is_some() {
                self.readings.push(reading(ReadAs::ProductNotCall));
            } else if reference.at.is_none() && (is_now || may_name_time || self.looks_like_delay(inside)) {
                self.readings.push(reading(ReadAs::ProductNotDelay));
            }
        }
        reference.span = self.since(name);
        Ok(())
    }

    fn is_time_token(&self, token: &Token) -> bool {
        token.kind == Kind::Independent || token.kind == Kind::Local(self.scope.independent())
    }

    fn role_at(&self, tokens: &[Token], at: usize) -> Role {
        let Kind::Defined(name) = kind_at(tokens, at) else { return Role::Undefined };
        let entry = &self.scope[name];
        entry.role(is_indexed(tokens, at) && entry.family != Role::Undefined)
    }

    fn holds_varying_name(&self, tokens: &[Token]) -> bool {
        (0..tokens.len()).any(|at| matches!(self.role_at(tokens, at), Role::Unknown | Role::Quantity))
    }

    /// The `y` of `f(y)` or the `t, x'` of `f(t, x')`.
    fn variables(&self, inside: &[Token]) -> Option<Vec<Variable>> {
        let variable = |item: &[Token]| {
            let item = match item {
                [name @ .., Token { kind: Kind::Open('('), .. }, time, _] if self.is_time_token(time) => name,
                _ => item,
            };
            let varies = self.holds_varying_name(item) || kind_at(item, 0) == Kind::Independent;
            variable_at(item, 0, self.scope)
                .filter(|found| varies && item.len() == 1 + usize::from(found.1 > 0))
        };
        inside.split(|token| token.kind == Kind::Comma).map(variable).collect()
    }

    /// `t - …` or `-… + t`
    fn looks_like_delay(&self, inside: &[Token]) -> bool {
        match inside {
            [time, Token { kind: Kind::Minus, .. }, ..]
            | [Token { kind: Kind::Minus, .. }, .., Token { kind: Kind::Plus, .. }, time] => {
                self.is_time_token(time)
            }
            _ => false,
        }
    }

    /// Whether a bracket holds t. One that holds a delay, and t only as an argument, is a factor all the
    /// same, as in the delayed logistic equation's `y(1 - y(t - 1))`.
    fn is_a_time(&self, inside: &[Token]) -> bool {
        let holds_time = |tokens: &[Token]| tokens.iter().any(|token| self.is_time_token(token));
        let (mut at, mut owner, mut holds_delay) = (0, None, false);
        while let Some(token) = inside.get(at) {
            match (token.kind, owner) {
                (Kind::Open(_), Some(role)) => {
                    let close = closing(inside, at);
                    let argument = &inside[at + 1..close];
                    holds_delay |= role == Role::Unknown && argument.len() > 1 && holds_time(argument);
                    at = close;
                }
                (Kind::Primes(_), _) => {}
                (Kind::Builtin(_), _) => owner = Some(Role::Undefined),
                (Kind::Defined(_), _) => {
                    let is_now = inside.get(at + 2).is_some_and(|next| self.is_time_token(next))
                        && kind_at(inside, at + 3) == Kind::Close(')');
                    owner = Some(self.role_at(inside, at)).filter(|&role| role != Role::Constant || is_now);
                }
                _ if self.is_time_token(token) && owner != Some(Role::Undefined) => return true,
                _ => owner = None,
            }
            at += 1;
        }
        !holds_delay && holds_time(inside)
    }

    /// The time of an unknown that has a history, as t and then constant terms.
    fn delay(&mut self, name: Span) -> Parsed<Expr> {
        let time = self.inside(Self::expression)?;
        let (span, mut terms) = (time.span, Vec::new());
        self.spread(Part { inverted: false, expr: time }, &mut terms);
        terms.order_by_key(|term| self.is_constant(&term.expr));
        if !terms[0].inverted && self.is_shifted_time(&terms) {
            return Ok(Expr { span, ..gather(terms, Form::Sum) });
        }
        let (whole, variable) = (self.since(name), self.scope.spelling(self.scope.independent()));
        let (shown, name) = (whole.quote(self.text), name.quote(self.text));
        let message = format!(
            "{shown} is a delay, since {name} has a history, but it is not constant. Only a constant delay, as in \
             {name}({variable} - 1), can be solved. For a product, put * before the bracket."
        );
        Err(fault(whole, message))
    }

    /// Opens the sums and signs round whatever varies.
    fn spread(&self, Part { inverted, expr }: Part, terms: &mut Vec<Part>) {
        let varies = !self.is_constant(&expr);
        match *expr.form {
            Form::Sum(parts) if varies => {
                for part in parts {
                    self.spread(Part { inverted: inverted != part.inverted, ..part }, terms);
                }
            }
            Form::Negative(inner) => self.spread(Part { inverted: !inverted, expr: inner }, terms),
            form => terms.push(Part { inverted, expr: Expr { form: Box::new(form), ..expr } }),
        }
    }

    pub fn is_time(&self, expr: &Expr) -> bool {
        match *expr.form {
            Form::Local(name) => name == self.scope.independent(),
            ref form => matches!(form, Form::Independent),
        }
    }

    fn is_shifted_time(&self, terms: &[Part]) -> bool {
        self.is_time(&terms[0].expr) && terms[1..].iter().all(|term| self.is_constant(&term.expr))
    }

    pub fn is_constant(&self, expr: &Expr) -> bool {
        !expr.any(&mut |inner| match &*inner.form {
            Form::Reference(name) => self.scope[name.name].role(name.index.is_some()) != Role::Constant,
            Form::Call { function, .. } => {
                matches!(self.scope[*function].role, Role::Function { varies: true, .. })
            }
            _ => self.is_time(inner),
        })
    }

    /// Whether it is the time multiplied or divided by constants, as in `2t`, `t/2` and `-t`.
    fn is_scaled_time(&self, expr: &Expr) -> bool {
        match &*expr.form {
            Form::Negative(inner) => self.is_scaled_time(inner),
            Form::Product(factors) => {
                let mut varying = factors.iter().filter(|factor| !self.is_constant(&factor.expr));
                varying.next().is_some_and(|factor| !factor.inverted && self.is_scaled_time(&factor.expr))
                    && varying.next().is_none()
            }
            _ => self.is_time(expr),
        }
    }

    /// With no history to go by: the time of `y(t)` or `y(t - d)`, or `None`, taking nothing, for a factor.
    fn time_argument(&mut self, name: Span, role: Role) -> Parsed<Option<Expr>> {
        let (open, readings) = (self.at, self.readings.len());
        let time = self.inside(Self::expression)?;
        let is_shifted = matches!(&*time.form, Form::Sum(terms) if self.is_shifted_time(terms));
        if self.is_time(&time) || is_shifted && role == Role::Unknown {
            return Ok(Some(time));
        }
        let is_one_value = !matches!(*time.form, Form::Sum(_)) && self.is_constant(&time);
        if is_shifted || is_one_value || self.is_scaled_time(&time) {
            return Err(self.ambiguous_time(name, &time, role));
        }
        self.at = open;
        self.readings.truncate(readings);
        Ok(None)
    }

    /// `y(0)`, `y(2t)`, or `p(t - 1)` for a quantity.
    #[cold]
    fn ambiguous_time(&self, name: Span, time: &Expr, role: Role) -> Fault {
        let (whole, name, typed) = (self.since(name), name.of(self.text), time.span.of(self.text));
        let variable = self.scope.spelling(self.scope.independent());
        let advice = match role {
            Role::Unknown if self.is_constant(time) => {
                "To use an initial value, give it a name of its own.".into()
            }
            Role::Unknown => {
                format!("Only a constant delay, as in {}({variable} - 1), can be solved.", shorten(name))
            }
            _ => format!("To use it at other times, define it as a function of {variable}."),
        };
        let message = format!(
            "{} is ambiguous: it could mean the product {}, or the value of {} at {}. {advice}",
            whole.quote(self.text),
            shorten(&format!("{name}*({typed})")),
            shorten(name),
            shorten(typed)
        );
        // The product is the less likely reading, and the only one that would run, so it is no fix.
        fault(whole, message).because(Cause::Ambiguous)
    }
}
