//! Text with two readings between which the language does not decide, so it offers both.

use super::parser::Parser;
use super::token::{Kind, kind_at};
use crate::diagnostic::{Cause, Fault, Span, fault, shorten};

impl Parser<'_> {
    fn two_readings(&self, span: Span, first: String, second: String) -> Fault {
        let (shown, one, other) = (span.quote(self.text), shorten(&first), shorten(&second));
        let error = fault(span, format!("{shown} is ambiguous: it could mean {one} or {other}."));
        error.because(Cause::Ambiguous).replace(span, first).replace(span, second)
    }

    /// Takes the factors that follow without a space, and offers two ways to group them with what came before.
    fn regroup(&mut self, start: Span, readings: &dyn Fn(&str) -> [String; 2]) -> Fault {
        let from = self.previous().after();
        loop {
            if let Err(error) = self.nested(Self::next_factor) {
                return error;
            }
            if !self.starts_tight_factor() {
                let [first, second] = readings(self.since(from).of(self.text));
                return self.two_readings(self.since(start), first, second);
            }
        }
    }

    /// `1/2x`
    #[cold]
    pub fn ambiguous_divisor(&mut self, start: Span, divisor: Span) -> Fault {
        let (before, divisor) = (start.to(divisor.before()).of(self.text), divisor.of(self.text));
        self.regroup(start, &|rest| {
            [format!("({before}{divisor}){rest}"), format!("{before}({divisor}{rest})")]
        })
    }

    /// `e^-2t`
    #[cold]
    pub fn ambiguous_exponent(&mut self, base: Span, exponent: Span) -> Fault {
        let (before, exponent) = (base.to(exponent.before()).of(self.text), exponent.of(self.text));
        self.regroup(base, &|rest| {
            [format!("{before}({exponent}{rest})"), format!("{before}({exponent})*{rest}")]
        })
    }

    /// `x^1/2`
    #[cold]
    pub fn ambiguous_root(&mut self, base: Span, exponent: Span) -> Fault {
        self.at += 1;
        let divisor = match self.nested(Self::signed) {
            Ok(divisor) => divisor.span.of(self.text),
            Err(error) => return error,
        };
        let (before, exponent) = (base.to(exponent.before()).of(self.text), exponent.of(self.text));
        self.two_readings(
            self.since(base),
            format!("{before}({exponent}/{divisor})"),
            format!("({before}{exponent})/{divisor}"),
        )
    }

    /// `√2y`
    #[cold]
    pub fn ambiguous_radical(&mut self, sign: Span, inner: Span) -> Fault {
        let inner = inner.of(self.text);
        self.regroup(sign, &|rest| [format!("√({inner}{rest})"), format!("√({inner}){rest}")])
    }

    /// `sin w t`
    #[cold]
    pub fn ambiguous_argument(&mut self, function: Span, argument: Span) -> Fault {
        let (name, argument) = (function.of(self.text), argument.of(self.text));
        let sign = if self.eat(Kind::Times) { "*" } else { "" };
        self.regroup(function, &|rest| {
            [format!("{name}({argument}{sign}{rest})"), format!("{name}({argument}){sign}{rest}")]
        })
    }

    /// `p y`, where the model defines `p(t)`.
    #[cold]
    pub fn ambiguous_application(&self, function: Span, argument: Span) -> Fault {
        let (name, typed) = (function.of(self.text), argument.of(self.text));
        let time = self.scope.spelling(self.scope.independent());
        self.two_readings(
            function.to(argument),
            format!("{name}({time}) {typed}"),
            format!("{name}({typed})"),
        )
    }

    /// `1 000`
    #[cold]
    pub fn adjacent_numbers(&self) -> Fault {
        let (first, second) = (self.previous().of(self.text), self.here().of(self.text));
        let span = self.previous().to(self.here());
        let error =
            fault(span, format!("{} is two numbers with no sign between them.", span.quote(self.text)));
        let is_group = second.len() == 3
            && [first, second].iter().all(|part| part.bytes().all(|byte| byte.is_ascii_digit()));
        if is_group {
            return error.replace(span, format!("{first}{second}"));
        }
        // `1.2.3`, `1. 5` and the mixed number `2 1/2` are no products.
        let is_one_number = self.is_tight()
            || first.ends_with('.')
            || second.starts_with('.')
            || kind_at(self.tokens, self.at + 1) == Kind::Slash;
        if is_one_number { error } else { error.replace(span, format!("{first}*{second}")) }
    }
}
