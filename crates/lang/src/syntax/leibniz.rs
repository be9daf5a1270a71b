//! Rewrites `dy/dt` and `d^2x/dt^2` with primes.

use super::characters::{plain, starts_name};
use super::scope::{Name, Scope};
use super::token::{Kind, Token, closing, kind_at};
use crate::diagnostic::{Fault, Span, fault};

/// The longest index looked for in `dx[k]/dt`, in tokens.
const LONGEST_INDEX: usize = 64;

pub fn rewrite(tokens: &[Token], text: &str, scope: &mut Scope) -> Result<Vec<Token>, Fault> {
    let mut rewritten = Vec::with_capacity(tokens.len());
    let mut at = 0;
    while at < tokens.len() {
        let mut reader = Reader { tokens: &tokens[at..], at: 0, text, scope };
        let Some(found) = reader.derivative() else {
            rewritten.push(tokens[at]);
            at += 1;
            continue;
        };
        let length = reader.at;
        let whole = tokens[at].span.to(tokens[at + length - 1].span);
        if found.order != found.lower_order {
            return Err(fault(
                whole,
                "The orders above and below the line differ. Write it as in d^2x/dt^2.",
            ));
        }
        let variable = scope.intern(found.variable.of(text));
        // Further along a line, a second variable is that of a partial derivative or the chain rule.
        name_independent(scope, variable, found.variable).map_err(|error| error.fixable_if(at == 0))?;
        let name = Kind::Word(scope.intern(found.name.of(text)));
        // The name's span starts at the d, so that errors and fixes cover the whole derivative.
        rewritten.push(Token { kind: name, span: whole.before(), spaced: tokens[at].spaced });
        rewritten.extend_from_slice(&tokens[at..][found.index]);
        rewritten.push(Token { kind: Kind::Primes(found.order), span: whole, spaced: false });
        at += length;
    }
    Ok(rewritten)
}

/// Records the independent variable, which must be the same wherever it is named.
pub fn name_independent(scope: &mut Scope, variable: Name, at: Span) -> Result<(), Fault> {
    let earlier = *scope.named_independent.get_or_insert(variable);
    if earlier == variable {
        return Ok(());
    }
    let (earlier, here) = (scope.spelling(earlier), scope.spelling(variable));
    let message =
        format!("The independent variable is {earlier} elsewhere but {here} here, and a model has only one.");
    Err(fault(at, message).replace(at, earlier))
}

struct Derivative {
    name: Span,
    index: std::ops::Range<usize>,
    variable: Span,
    order: u32,
    lower_order: u32,
}

struct Reader<'a> {
    tokens: &'a [Token],
    at: usize,
    text: &'a str,
    scope: &'a Scope,
}

impl Reader<'_> {
    fn derivative(&mut self) -> Option<Derivative> {
        let (mut name, mut order) = (self.after_d()?, 1);
        if name.start == name.end {
            order = self.exponent().unwrap_or(1);
            name = self.word()?.1;
        } else if name.of(self.text).starts_with(['2', '3', '4']) {
            // A pasted d²x/dt² often arrives as d2x/dt2.
            order = u32::from(name.of(self.text).as_bytes()[0] - b'0');
            name.start += 1;
        }
        let start = self.at;
        if kind_at(self.tokens, start) == Kind::Open('[') {
            self.at = closing(&self.tokens[..self.tokens.len().min(start + LONGEST_INDEX)], start) + 1;
        }
        let index = start..self.at;
        self.take(Kind::Slash)?;
        let mut variable = self.after_d()?;
        let lower_order = if order > 1 && variable.of(self.text).ends_with(&order.to_string()) {
            variable.end -= order.to_string().len() as u32;
            order
        } else {
            self.exponent().unwrap_or(1)
        };

        // `drag/dist` is a quotient with a misspelt name, not the derivative of `rag`.
        let letters = super::characters::canonical(variable.of(self.text)).chars().count();
        let heads =
            self.scope.find(variable.of(self.text)).is_some_and(|name| self.scope[name].heads_statement);
        let plausible = letters == 1 || heads || variable.of(self.text) == "time";
        let is_name = |span: Span| span.of(self.text).chars().next().map(plain).is_some_and(starts_name);
        (plausible && is_name(name) && is_name(variable)).then_some(Derivative {
            name,
            index,
            variable,
            order,
            lower_order,
        })
    }

    fn take(&mut self, kind: Kind) -> Option<()> {
        (kind_at(self.tokens, self.at) == kind).then(|| self.at += 1)
    }

    fn word(&mut self) -> Option<(Name, Span)> {
        let Kind::Word(name) = kind_at(self.tokens, self.at) else { return None };
        self.at += 1;
        Some((name, self.tokens[self.at - 1].span))
    }

    /// The rest of a word that starts with d and is not one of the model's names.
    fn after_d(&mut self) -> Option<Span> {
        let (name, span) = self.word()?;
        // Phones capitalise the start of a line.
        let first = span.of(self.text).chars().next().filter(|&c| matches!(plain(c), 'd' | 'D'))?;
        let rest = Span { start: span.start + first.len_utf8() as u32, ..span };
        (rest.start == rest.end || !self.scope[name].heads_statement).then_some(rest)
    }

    fn exponent(&mut self) -> Option<u32> {
        let kinds: [Kind; 4] = std::array::from_fn(|offset| kind_at(self.tokens, self.at + offset));
        let (order, length) = match kinds {
            [Kind::Caret, Kind::Number(order), ..] => (order, 2),
            [Kind::Caret, Kind::Open(_), Kind::Number(order), Kind::Close(_)] => (order, 4),
            _ => return None,
        };
        ((1.0..1e6).contains(&order) && order.fract() == 0.0).then(|| {
            self.at += length;
            order as u32
        })
    }
}
