//! The ways in which a subscript is typed: `k_{1}`, `x′₁`.

use std::collections::HashSet;

use super::part_of;
use crate::syntax::characters::{canonical, spelling};
use crate::syntax::scope::{Name, Scope};
use crate::syntax::token::{Kind, Token};

/// Makes the `x₁′` of `x′₁` and `x'_1`, where a book prints one above the other.
pub fn put_before_primes(tokens: &[Token], text: &str, scope: &mut Scope) -> Vec<Token> {
    let (mut out, mut rest) = (Vec::with_capacity(tokens.len()), tokens);
    while let [word, after @ ..] = rest {
        rest = after;
        let (Kind::Word(name), [primes @ Token { kind: Kind::Primes(_), .. }, after @ ..]) =
            (word.kind, after)
        else {
            out.push(*word);
            continue;
        };
        let Some((subscript, length)) = subscript(after, text) else {
            out.push(*word);
            continue;
        };
        // The x of `m₁x″₁`.
        let (typed, mut word) = (word.span.of(text), *word);
        let is_whole =
            canonical(typed).chars().count() == 1 || scope.find(&format!("{typed}{subscript}")).is_some();
        let mut stem = scope.spelling(name).to_string();
        if let Some((last, letter)) =
            typed.char_indices().next_back().filter(|last| !is_whole && last.0 > 0 && last.1.is_alphabetic())
        {
            out.push(part_of(word, 0..last, text, scope));
            (word, stem) = (part_of(word, last..typed.len(), text, scope), letter.into());
        }
        let span = word.span.to(after[length - 1].span);
        out.push(Token { kind: Kind::Word(scope.intern(&(stem + &subscript))), span, ..word });
        out.push(Token { span, ..*primes });
        rest = &after[length..];
    }
    out
}

/// The subscript that starts the tokens, and how many of them it takes.
fn subscript(tokens: &[Token], text: &str) -> Option<(String, usize)> {
    let first = tokens.first().filter(|first| !first.spaced)?;
    let (typed, length) = match (first.kind, tokens.get(1)) {
        (Kind::Number(_), _) if first.span.of(text).chars().all(|sign| matches!(sign, '₀'..='₉')) => {
            (first.span, 1)
        }
        (Kind::Stray('_'), Some(&Token { kind: Kind::Number(_) | Kind::Word(_), span, spaced: false })) => {
            (first.span.to(span), 2)
        }
        _ => return None,
    };
    let spelt = spelling(typed.of(text));
    spelt.chars().all(|sign| sign.is_alphanumeric() || sign == '_').then_some((spelt, length))
}

/// Makes `k_{1}` the `k1` of a model that has one, and no `k_1`.
pub fn match_braced(tokens: &mut [Token], text: &str, scope: &Scope) {
    let is_braced = |token: &Token| token.span.of(text).contains("_{");
    let name = |token: &Token| if let Kind::Word(name) = token.kind { Some(name) } else { None };
    let plain: HashSet<Name> = tokens.iter().filter(|token| !is_braced(token)).filter_map(name).collect();
    for token in tokens.iter_mut().filter(|token| is_braced(token)) {
        let is_numbered =
            token.span.of(text).trim_end_matches('}').ends_with(|last: char| last.is_ascii_digit());
        let braced = name(token).filter(|braced| is_numbered && !plain.contains(braced));
        if let Some(other) = braced.and_then(|braced| scope.find(&scope.spelling(braced).replace('_', ""))) {
            token.kind = Kind::Word(other);
        }
    }
}
