//! Rewrites `dy/dt`, `d^2x/dt^2`, `d/dt (m v)` and `diff(y, t)` with primes.

use super::characters::{canonical, plain, spelling, starts_name, stem};
use super::scope::{Name, Scope};
use super::token::{Kind, Token, closing, kind_at};
use crate::diagnostic::{Cause, Fault, Span, fault};

/// The longest index looked for in `dx[k]/dt`, in tokens.
const LONGEST_INDEX: usize = 64;

pub fn rewrite(tokens: &[Token], text: &str, scope: &mut Scope) -> Result<Vec<Token>, Fault> {
    let mut rewritten = Vec::with_capacity(tokens.len());
    let mut at = 0;
    while at < tokens.len() {
        let rest = &tokens[at..];
        let reader = || Reader { tokens: rest, at: 0, text, scope };
        let Some(mut found) = reader().derivative().or_else(|| reader().call()) else {
            rewritten.push(tokens[at]);
            at += 1;
            continue;
        };
        let whole = rest[0].span.to(rest[found.length - 1].span);
        if found.order != found.lower_order {
            return Err(fault(
                whole,
                "The orders above and below the line differ. Write it as in d^2x/dt^2.",
            ));
        }
        if found.name.is_none() && found.rest.is_empty() {
            let operand = Reader { at: found.length, ..reader() }.operand(&mut found);
            operand.ok_or_else(|| {
                let shown = whole.quote(text);
                let message = format!(
                    "It is ambiguous how far {shown} reaches. Put all that it acts on in brackets, as in {shown} (m v)."
                );
                fault(whole, message).because(Cause::Ambiguous)
            })?;
        }
        let whole = whole.to(rest[found.length - 1].span);
        let variable = scope.intern(found.variable.of(text));
        // Further along a line, a second variable is that of a partial derivative or the chain rule.
        name_independent(scope, variable, found.variable).map_err(|error| error.fixable_if(at == 0))?;
        // The first span starts at the d, so that errors and fixes cover the whole derivative.
        let first = |kind| Token { kind, span: whole.before(), spaced: rest[0].spaced };
        let last = |kind| Token { kind, span: whole, spaced: false };
        if let Some(name) = found.name {
            rewritten.push(first(Kind::Word(scope.intern(name.of(text)))));
            rewritten.extend_from_slice(&rest[found.rest]);
        } else {
            rewritten.push(first(Kind::Open('{')));
            rewritten.extend(rewrite(&rest[found.rest], text, scope)?);
            rewritten.push(last(Kind::Close('}')));
        }
        let typed = rewritten.pop_if(|token| matches!(token.kind, Kind::Primes(_))).map(|token| token.kind);
        let order = found.order + if let Some(Kind::Primes(more)) = typed { more } else { 0 };
        rewritten.push(last(Kind::Primes(order)));
        at += found.length;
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

#[derive(Default)]
struct Derivative {
    name: Option<Span>,
    /// The name's index and primes or, with no name, the expression that is differentiated.
    rest: std::ops::Range<usize>,
    variable: Span,
    order: u32,
    lower_order: u32,
    /// How many tokens it covers.
    length: usize,
}

struct Reader<'a> {
    tokens: &'a [Token],
    at: usize,
    text: &'a str,
    scope: &'a Scope,
}

impl Reader<'_> {
    /// `dy/dt`, `d(xy)/dt` or `d/dt`, perhaps as a fraction of LaTeX's or with each half in brackets.
    fn derivative(&mut self) -> Option<Derivative> {
        let is_stacked = [0, 1].map(|at| kind_at(self.tokens, at)) == [Kind::Open('{'); 2];
        // A model's own d makes products of `d t` and `(d y)`.
        let is_loose = |reader: &Self| is_stacked || !reader.is_own("d");
        let is_bracketed = is_stacked || self.peek() == Kind::Open('(') && is_loose(self);
        let (open, close) = if is_stacked { ('{', '}') } else { ('(', ')') };
        self.at = usize::from(is_stacked) + usize::from(is_bracketed);

        let mut found = Derivative { order: 1, ..Derivative::default() };
        let mut name = self.after_d()?;
        if name.start == name.end {
            found.order = self.exponent().unwrap_or(1);
            match self.peek() {
                Kind::Word(_) => found.name = Some(self.word()?.1),
                Kind::Open('(') => self.group(&mut found)?,
                _ => {}
            }
        } else {
            if name.of(self.text).starts_with(['2', '3', '4']) {
                // A pasted d²x/dt² often arrives as d2x/dt2.
                found.order = u32::from(name.of(self.text).as_bytes()[0] - b'0');
                name.start += 1;
            }
            found.name = Some(name);
        }
        let argument =
            if found.rest.is_empty() && found.name.is_some() { self.after_name(&mut found) } else { None };
        let line = [Kind::Close(close), Kind::Slash, Kind::Open(open)];
        line[if is_bracketed { 0..3 } else { 1..2 }].iter().try_for_each(|&kind| self.take(kind))?;

        let mut variable = self.after_d()?;
        if variable.start == variable.end && is_loose(self) {
            variable = self.word()?.1;
        }
        let order = found.order.to_string();
        found.lower_order = if found.order > 1 && variable.of(self.text).ends_with(&order) {
            variable.end -= order.len() as u32;
            found.order
        } else {
            self.exponent().unwrap_or(1)
        };
        (0..usize::from(is_stacked) + usize::from(is_bracketed))
            .try_for_each(|_| self.take(Kind::Close(close)))?;

        // `drag/dist` is a quotient with a misspelt name, not the derivative of `rag`.
        let typed = variable.of(self.text);
        let plausible = canonical(typed).chars().count() == 1 || self.is_own(typed) || typed == "time";
        let is_name = |span: Span| spelling(span.of(self.text)).starts_with(starts_name);
        let is_of_variable = argument.is_none_or(|name| self.scope.find(typed) == Some(name));
        let is_quotient = found.name.is_none()
            && found.rest.is_empty()
            && matches!(self.peek(), Kind::End | Kind::Plus | Kind::Minus | Kind::Times | Kind::Comma);
        (plausible && !is_quotient && is_of_variable && found.name.is_none_or(is_name) && is_name(variable))
            .then_some(Derivative { variable, length: self.at, ..found })
    }

    /// MATLAB's `diff(y, t, 2)` and Mathematica's `D[y[t], {t, 2}]`.
    fn call(&mut self) -> Option<Derivative> {
        let function = self.word()?.1.of(self.text);
        if !matches!((function, self.peek()), ("diff", Kind::Open('(')) | ("D", Kind::Open('[')))
            || self.is_own(function)
        {
            return None;
        }
        let mut found = Derivative { order: 1, length: closing(self.tokens, 1) + 1, ..Derivative::default() };
        self.at += 1;
        found.name = Some(self.word()?.1);
        let argument = match [0, 1, 2].map(|ahead| kind_at(self.tokens, self.at + ahead)) {
            [Kind::Open(_), Kind::Word(argument), Kind::Close(_)] => Some(argument),
            _ => None,
        };
        self.at += if argument.is_some() { 3 } else { 0 };
        self.take(Kind::Comma)?;
        let is_listed = self.take(Kind::Open('{')).is_some();
        let (variable, span) = self.word()?;
        if let (Kind::Comma, Kind::Number(order)) = (self.peek(), kind_at(self.tokens, self.at + 1)) {
            found.order = as_order(order)?;
            self.at += 2;
        }
        let is_whole =
            self.at + usize::from(is_listed) + 1 == found.length && found.length <= self.tokens.len();
        (is_whole && argument.is_none_or(|name| name == variable)).then_some(Derivative {
            variable: span,
            lower_order: found.order,
            ..found
        })
    }

    /// What `d/dt` acts on, if no factor after it leaves that in doubt.
    fn operand(mut self, found: &mut Derivative) -> Option<()> {
        if let Kind::Open(_) = self.peek() {
            self.group(found)?;
        } else {
            let (start, (name, span)) = (self.at, self.word()?);
            let argument = self.after_name(found);
            let entry = &self.scope[name];
            let is_of_variable =
                argument.is_none_or(|name| self.scope.find(found.variable.of(self.text)) == Some(name));
            let is_letter = stem(&entry.canonical).0.chars().count() == 1;
            let is_alone = self.peek() == Kind::Equals && argument.is_none();
            if !(is_letter || entry.heads_statement || is_alone && !self.ends_in_own_name(&entry.spelling)) {
                // `xy` and `sin(t)` are differentiated whole.
                found.rest = start..self.at;
            } else if is_of_variable {
                found.name = Some(span);
            } else {
                return None;
            }
        }
        found.length = self.at;
        use Kind::*;
        (!matches!(self.peek(), Word(_) | Number(_) | Open(_) | Root | Caret | Times | Slash)).then_some(())
    }

    /// An expression in brackets, which may be just a name.
    fn group(&mut self, found: &mut Derivative) -> Option<()> {
        let close = closing(self.tokens, self.at);
        match *self.tokens.get(self.at + 1..close).filter(|_| close < self.tokens.len())? {
            [] => return None,
            [Token { kind: Kind::Word(name), span, .. }]
                if stem(&self.scope[name].canonical).0.chars().count() == 1 =>
            {
                found.name = Some(span)
            }
            _ => found.rest = self.at + 1..close,
        }
        self.at = close + 1;
        Some(())
    }

    /// Takes a name's index and primes, and gives the `t` of `y(t)`.
    fn after_name(&mut self, found: &mut Derivative) -> Option<Name> {
        let start = self.at;
        if self.peek() == Kind::Open('[') {
            self.at = closing(&self.tokens[..self.tokens.len().min(start + LONGEST_INDEX)], start) + 1;
        }
        self.at += usize::from(matches!(self.peek(), Kind::Primes(_)));
        self.at = self.at.min(self.tokens.len());
        found.rest = start..self.at;
        let [Kind::Open('('), Kind::Word(argument), Kind::Close(_)] =
            [0, 1, 2].map(|ahead| kind_at(self.tokens, self.at + ahead))
        else {
            return None;
        };
        self.at += 3;
        Some(argument)
    }

    fn is_own(&self, typed: &str) -> bool {
        self.scope.find(typed).is_some_and(|name| self.scope[name].heads_statement)
    }

    fn ends_in_own_name(&self, word: &str) -> bool {
        word.char_indices().next_back().is_some_and(|(last, _)| self.is_own(&word[last..]))
    }

    fn peek(&self) -> Kind {
        kind_at(self.tokens, self.at)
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
        as_order(order).inspect(|_| self.at += length)
    }
}

pub fn as_order(number: f64) -> Option<u32> {
    ((1.0..1e6).contains(&number) && number.fract() == 0.0).then_some(number as u32)
}
