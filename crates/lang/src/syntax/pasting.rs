//! What a copy from a printed page leaves in a statement that still runs: the number of an exercise or an equation,
//! and an exponent that has dropped to the line. Such text keeps its meaning, with a warning.

use super::ast::{Constant, ReadAs, Reading};
use super::characters::spelling;
use super::lines::{Line, Purpose};
use super::token::{Kind, Token};

/// A wider gap than one space sets an equation's number apart.
const GAP: usize = 2;

/// The line's words are resolved.
pub fn note_traces(line: &mut Line, text: &str) {
    let tokens = &line.tokens[..];
    let mut note = |first: &Token, last: &Token, read_as| {
        let span = first.span.to(last.span);
        line.readings.push(Reading { span, name: span, read_as });
    };
    if let [number @ Token { kind: Kind::Number(_), .. }, next, ..] = tokens
        && line.purpose == Purpose::Equation
        && number.span.of(text).ends_with('.')
        && next.spaced
    {
        note(number, number, ReadAs::ProductNotLabel);
    }
    if let [.., before, open, Token { kind: Kind::Number(_), .. }, close] = tokens
        && open.kind == Kind::Open('(')
        && ends_value(before.kind)
        && before.span.after().to(open.span.before()).of(text).chars().count() >= GAP
    {
        note(open, close, ReadAs::ProductNotLabel);
    }
    if let Some((at, length)) =
        (0..tokens.len()).find_map(|at| Some((at, dropped_exponent(&tokens[at..], text)?)))
    {
        note(&tokens[at], &tokens[at + length - 1], ReadAs::NoExponent);
    }
}

fn ends_value(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, Number(_) | Defined(_) | Independent | Constant(_) | Primes(_) | Close(_))
}

/// The length of the `ex`, `e−2t` or `3e−2t` with which the tokens begin.
fn dropped_exponent(tokens: &[Token], text: &str) -> Option<usize> {
    const LONGEST: usize = 4;
    let touching =
        tokens.iter().enumerate().take(LONGEST).take_while(|(at, token)| *at == 0 || !token.spaced);
    let kinds: Vec<Kind> = touching.map(|(_, token)| token.kind).collect();
    let is_time = |at: usize| kinds.get(at) == Some(&Kind::Independent);
    match kinds[0] {
        Kind::Constant(Constant::E) => {
            let signed = 1 + usize::from(kinds.get(1) == Some(&Kind::Minus));
            let scaled =
                signed + usize::from(matches!(kinds.get(signed), Some(Kind::Number(_) | Kind::Defined(_))));
            is_time(scaled).then_some(scaled + 1)
        }
        // No book writes a coefficient of 1.
        Kind::Number(_) if is_time(1) => {
            let typed = spelling(tokens[0].span.of(text));
            typed.split_once('e').filter(|(factor, _)| *factor != "1").map(|_| 2)
        }
        _ => None,
    }
}
