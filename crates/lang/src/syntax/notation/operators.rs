//! Reads the operator D: `Dy`, `D²y`, `(D - 1)(D + 2)y`.
//!
//! It is the operator only in a model that has no other equation, and no D of its own.

use super::part_of;
use crate::diagnostic::{Cause, Fault, Span, fault};
use crate::limits;
use crate::syntax::ast::{ReadAs, Reading};
use crate::syntax::characters::{canonical, starts_name};
use crate::syntax::declare::{check_depth, heads};
use crate::syntax::leibniz::as_order;
use crate::syntax::lines::Line;
use crate::syntax::scope::{Name, Scope};
use crate::syntax::token::{Head, Kind, Token, closing, has_primes, kind_at};

/// Each factor of an operator multiplies the length of what it acts on. All the lines may grow by so many tokens.
const MOST_TOKENS: usize = 100_000;

pub fn rewrite(lines: &mut [Line], text: &str, scope: &mut Scope) -> Result<(), Fault> {
    let is_own = scope.find("D").is_some_and(|name| scope[name].heads_statement);
    if is_own || !text.contains(['D', '𝐷']) || lines.iter().any(is_other_equation) {
        return Ok(());
    }
    let operator = Kind::Word(scope.intern("D"));
    let identity = scope.find("I").filter(|&name| !scope[name].heads_statement).map(Kind::Word);
    let mut expander = Expander { operator, identity, room: MOST_TOKENS };
    for line in lines.iter_mut().filter(|line| !matches!(line.tokens[0].kind, Kind::Keyword(_))) {
        let mut tokens = Vec::new();
        line.tokens.iter().for_each(|&token| split(token, operator, text, scope, &mut tokens));
        let is_changed =
            tokens.len() > line.tokens.len() || tokens.iter().any(|token| token.kind == operator);
        if is_changed {
            let span = tokens[0].span.to(tokens[tokens.len() - 1].span);
            line.readings.push(Reading { span, name: span, read_as: ReadAs::Operator });
            line.tokens = expander.sum(&tokens, None)?;
        }
    }
    Ok(())
}

/// Whether it has primes or an index, and is no initial value.
fn is_other_equation(line: &Line) -> bool {
    let is_number = |token: &Token| !matches!(token.kind, Kind::Word(name) if name != Name::PI);
    let is_start = |head: &Head| head.arguments.is_some_and(|time| time.iter().all(is_number));
    let heads = heads(line.body());
    let has_index = line.tokens.windows(2).any(|pair| {
        matches!(pair[0].kind, Kind::Word(_)) && pair[1].kind == Kind::Open('[') && !pair[1].spaced
    });
    (has_primes(&line.tokens) || has_index) && !heads.first().is_some_and(is_start)
}

/// Writes `Dy` and MATLAB's `D2y` with primes, and parts them and D from a letter before, as in `xD`.
fn split(token: Token, operator: Kind, text: &str, scope: &mut Scope, out: &mut Vec<Token>) {
    let word = token.span.of(text);
    let found = word.char_indices().take(2).find(|letter| matches!(letter.1, 'D' | '𝐷'));
    let (Kind::Word(name), Some((at, letter))) = (token.kind, found) else { return out.push(token) };
    let rest = &word[at + letter.len_utf8()..];
    let subject = rest.trim_start_matches(|sign: char| sign.is_ascii_digit());
    let order = if subject == rest {
        Some(1)
    } else {
        rest[..rest.len() - subject.len()].parse().ok().and_then(as_order)
    };
    let spelt = canonical(subject);
    let is_letter = spelt.starts_with(starts_name)
        && spelt.chars().skip(1).all(|sign| sign.is_ascii_digit() || sign == '_');
    let is_own = at > 0 && scope[name].heads_statement;
    let Some(order) = order.filter(|_| !is_own && (is_letter || rest.is_empty())) else {
        return out.push(token);
    };
    out.extend((at > 0).then(|| part_of(token, 0..at, text, scope)));
    let part = |kind| Token {
        kind,
        span: Span { start: token.span.start + at as u32, ..token.span },
        spaced: token.spaced && at == 0,
    };
    match is_letter {
        true => out.extend([part(Kind::Word(scope.intern(subject))), part(Kind::Primes(order))]),
        false => out.push(part(operator)),
    }
}

struct Expander {
    operator: Kind,
    /// The I of `D - 2I`.
    identity: Option<Kind>,
    room: usize,
}

/// D, or a bracket with a D that has nothing to act on.
struct Factor<'a> {
    polynomial: Option<&'a [Token]>,
    power: u32,
    length: usize,
}

/// The position after a token or, if it opens a bracket, after its partner.
fn after(tokens: &[Token], at: usize) -> usize {
    let last = if matches!(tokens[at].kind, Kind::Open(_)) { closing(tokens, at) } else { at };
    tokens.len().min(last + 1)
}

/// The terms of a sum or an equation, each with the sign after it.
fn terms(tokens: &[Token]) -> Vec<(&[Token], Option<Token>)> {
    let (mut terms, mut start, mut at) = (Vec::new(), 0, 0);
    while at < tokens.len() {
        let is_sign = matches!(tokens[at].kind, Kind::Plus | Kind::Minus | Kind::Equals | Kind::Comma);
        if is_sign && !matches!(kind_at(tokens, at.wrapping_sub(1)), Kind::Caret | Kind::Times | Kind::Slash)
        {
            terms.push((&tokens[start..at], Some(tokens[at])));
            start = at + 1;
        }
        at = after(tokens, at);
    }
    terms.push((&tokens[start..], None));
    terms
}

fn enclosed(tokens: Vec<Token>, span: Span) -> Vec<Token> {
    let [open, close] = [Kind::Open('{'), Kind::Close('}')].map(|kind| Token { kind, span, spaced: true });
    [vec![open], tokens, vec![close]].concat()
}

fn unclear(span: Span) -> Fault {
    let message = "It is ambiguous what the operator D acts on here. Put one name or one bracket after it, as in \
                   (D^2 + 1)y or D(x y). If D is a number, give it a value.";
    fault(span, message).because(Cause::Ambiguous)
}

impl Expander {
    /// Whether some D in a bracket is followed by nothing but powers and divisors.
    fn is_polynomial(&self, inside: &[Token]) -> bool {
        let acts_on_nothing = |at: usize| {
            let rest = &inside[at + 1..];
            let next = kind_at(rest, power(rest).map_or(0, |power| power.1));
            matches!(next, Kind::End | Kind::Close(_) | Kind::Plus | Kind::Minus | Kind::Slash)
        };
        (0..inside.len()).any(|at| inside[at].kind == self.operator && acts_on_nothing(at))
            && !self.ends_in_operand(inside)
    }

    /// Whether the operators of a bracket act inside it, as in `2((D + 1)y - x)`.
    fn ends_in_operand(&self, inside: &[Token]) -> bool {
        terms(inside).iter().any(|(term, _)| {
            let last = term.iter().rposition(|token| token.kind == self.operator);
            let close = term.iter().rposition(|token| matches!(token.kind, Kind::Close(_)));
            last < close && last.is_some() && matches!(term[term.len() - 1].kind, Kind::Word(_))
        })
    }

    fn factor<'a>(&self, tokens: &'a [Token]) -> Option<Factor<'a>> {
        let end = tokens.first().map(|_| after(tokens, 0))?;
        let polynomial = tokens.get(1..end - 1).filter(|inside| self.is_polynomial(inside));
        let (power, length) = power(&tokens[end..]).unwrap_or((1, 0));
        (polynomial.is_some() || tokens[0].kind == self.operator).then_some(Factor {
            polynomial,
            power,
            length: end + length,
        })
    }

    /// A sum with its operators applied. Given an operand, the sum is itself an operator.
    fn sum(&mut self, tokens: &[Token], operand: Option<&[Token]>) -> Result<Vec<Token>, Fault> {
        let mut out = Vec::new();
        for (term, sign) in terms(tokens) {
            if !term.is_empty() {
                out.extend(self.term(term, operand)?);
            }
            out.extend(sign);
        }
        Ok(out)
    }

    fn term(&mut self, term: &[Token], operand: Option<&[Token]>) -> Result<Vec<Token>, Fault> {
        let span = term[0].span.to(term[term.len() - 1].span);
        let (mut coefficient, mut at) = (Vec::new(), 0);
        while at < term.len() && self.factor(&term[at..]).is_none() {
            let end = after(term, at);
            coefficient.extend(self.unit(&term[at..end])?);
            at = end;
        }
        let mut factors = Vec::new();
        while let Some(factor) = self.factor(&term[at..]) {
            at += factor.length;
            at += usize::from(kind_at(term, at) == Kind::Times);
            factors.push(factor);
        }
        let rest = &term[at..];
        let (mut result, divisor) = match operand {
            None if factors.is_empty() => return Ok(coefficient),
            Some(operand) if matches!(kind_at(rest, 0), Kind::End | Kind::Slash) => (operand.to_vec(), rest),
            None if Head::whole(rest).is_some() => (rest.to_vec(), &[][..]),
            None if matches!(kind_at(rest, 0), Kind::Open(_)) && after(rest, 0) == rest.len() => {
                (self.unit(rest)?, &[][..])
            }
            _ => return Err(unclear(span)),
        };
        if coefficient.last().is_some_and(|last| matches!(last.kind, Kind::Slash | Kind::Caret)) {
            return Err(unclear(span));
        }
        self.spend(result.len(), span)?;
        for factor in factors.iter().rev() {
            result = self.apply(factor, result, span)?;
        }
        coefficient.pop_if(|last| Some(last.kind) == self.identity);
        coefficient.pop_if(|last| last.kind == Kind::Times);
        if matches!(coefficient[..], [] | [Token { kind: Kind::Number(1.0), .. }]) {
            coefficient.clear();
        } else {
            coefficient.push(Token { kind: Kind::Times, span, spaced: true });
        }
        Ok([&coefficient[..], &result, divisor].concat())
    }

    /// One token, or a bracket with the operators inside it applied.
    fn unit(&mut self, tokens: &[Token]) -> Result<Vec<Token>, Fault> {
        let [open, inside @ .., close] = tokens else { return Ok(tokens.to_vec()) };
        Ok([vec![*open], self.sum(inside, None)?, vec![*close]].concat())
    }

    fn apply(&mut self, factor: &Factor, mut operand: Vec<Token>, span: Span) -> Result<Vec<Token>, Fault> {
        if let Some(polynomial) = factor.polynomial {
            for _ in 0..factor.power {
                operand = enclosed(self.sum(polynomial, Some(&operand))?, span);
                check_depth(&operand)?;
            }
            return Ok(operand);
        }
        // The primes of `y(t)` go before its bracket.
        let is_bracketed_name =
            matches!(operand[..], [Token { kind: Kind::Open(_), .. }, Token { kind: Kind::Word(_), .. }, _]);
        if is_bracketed_name {
            operand = vec![operand[1]];
        }
        let at = if matches!(operand[0].kind, Kind::Word(_)) { 1 } else { after(&operand, 0) };
        match operand.get_mut(at) {
            Some(Token { kind: Kind::Primes(count), .. }) => {
                *count = count.saturating_add(factor.power).min(MOST_TOKENS as u32)
            }
            _ => operand.insert(at, Token { kind: Kind::Primes(factor.power), span, spaced: false }),
        }
        Ok(operand)
    }

    fn spend(&mut self, tokens: usize, span: Span) -> Result<(), Fault> {
        self.room = self.room.checked_sub(tokens).ok_or_else(|| limits::too_many_operations(span))?;
        Ok(())
    }
}

/// The whole number of `^2` or `^(2)`, and how many tokens it takes.
fn power(tokens: &[Token]) -> Option<(u32, usize)> {
    match std::array::from_fn(|at| kind_at(tokens, at)) {
        [Kind::Caret, Kind::Number(power), _, _] => Some((as_order(power)?, 2)),
        [Kind::Caret, Kind::Open(_), Kind::Number(power), Kind::Close(_)] => Some((as_order(power)?, 4)),
        _ => None,
    }
}
