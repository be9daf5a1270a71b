//! Functions whose names a model may well use for its own things: `u(t - 2)`, `δ(t)`, `gamma(x)`, `erf`.
//!
//! Only a word that has no other reading is one of them, so `erf` is a product in a model with an r and an f.

use crate::diagnostic::Span;
use crate::graph::Op;
use crate::syntax::ast::{ReadAs, Reading};
use crate::syntax::builtin::Builtin;
use crate::syntax::characters::{greek_letter, spelling, stem};
use crate::syntax::token::{Kind, Token, closing, kind_at};
use crate::syntax::words::Vocabulary;

/// A factor before a function's name is short, as in `tu(t - 1)` and `F0δ(t)`.
const LONGEST_FACTOR: usize = 8;

struct Call {
    builtin: Builtin,
    /// The `a` of `u_a(t)`.
    shift: Vec<Token>,
    /// Where the function's bracket or argument starts.
    next: usize,
}

/// Replaces the undefined words that are such functions.
pub fn resolve(
    tokens: &[Token],
    vocabulary: &Vocabulary,
    text: &str,
    readings: &mut Vec<Reading>,
) -> Vec<Token> {
    let (mut resolved, mut at) = (Vec::with_capacity(tokens.len()), 0);
    // The shifts that wait for the end of their bracket, innermost last.
    let mut waiting: Vec<(usize, Vec<Token>)> = Vec::new();
    while let Some(&token) = tokens.get(at) {
        if let Some((_, shift)) = waiting.pop_if(|waiting| waiting.0 == at) {
            let sign = |kind| Token { kind, span: token.span.before(), spaced: false };
            resolved.extend([sign(Kind::Minus), sign(Kind::Open('{'))].into_iter().chain(shift));
            resolved.push(sign(Kind::Close('}')));
        }
        let Some((factor, name, call)) = read(tokens, at, vocabulary, text) else {
            resolved.push(token);
            at += 1;
            continue;
        };
        resolved.extend(factor);
        resolved.push(Token {
            kind: Kind::Builtin(call.builtin),
            span: name,
            spaced: token.spaced && factor.is_none(),
        });
        at = call.next;
        if let (Kind::Open(_), Builtin::Heaviside | Builtin::Direct(Op::Impulse | Op::Gamma)) =
            (kind_at(tokens, at), call.builtin)
        {
            let close = closing(tokens, at);
            let span = tokens.get(close).map_or(name, |last| name.to(last.span));
            readings.push(Reading { span, name, read_as: ReadAs::Function(call.builtin) });
            waiting.extend((!call.shift.is_empty()).then_some((close, call.shift)));
        }
    }
    resolved
}

/// A factor that starts the word, if there is one, then the function's name and its call.
fn read(
    tokens: &[Token],
    at: usize,
    vocabulary: &Vocabulary,
    text: &str,
) -> Option<(Option<Token>, Span, Call)> {
    let Token { kind: Kind::Word(name), span, spaced } = tokens[at] else { return None };
    let (whole, word) = (vocabulary.scope.spelling(name), span.of(text));
    if let Some(call) = call(whole, word, tokens, at, vocabulary, text) {
        return Some((None, span, call));
    }
    let cuts =
        word.char_indices().skip(1).take(LONGEST_FACTOR).filter(|_| greek_letter(stem(whole).0).is_none());
    cuts.map(|cut| cut.0).find_map(|cut| {
        let kind = vocabulary.piece(&word[..cut], false).filter(|kind| !matches!(kind, Kind::Builtin(_)))?;
        let call = call(&spelling(&word[cut..]), &word[cut..], tokens, at, vocabulary, text)?;
        let middle = span.start + cut as u32;
        Some((
            Some(Token { kind, span: Span { end: middle, ..span }, spaced }),
            Span { start: middle, ..span },
            call,
        ))
    })
}

fn call(
    name: &str,
    typed: &str,
    tokens: &[Token],
    at: usize,
    vocabulary: &Vocabulary,
    text: &str,
) -> Option<Call> {
    let plain = |builtin| Some(Call { builtin, shift: Vec::new(), next: at + 1 });
    let is_time = |kind| matches!(kind, Kind::Independent | Kind::Local(_));
    // After a space, the bracket of `u (1 - t)` is more likely a factor.
    let is_called = |open: usize| {
        matches!(kind_at(tokens, open), Kind::Open(_))
            && (!tokens[open].spaced || is_time(kind_at(tokens, open + 1)))
    };
    let is_of_time = |open: usize| {
        is_called(open) && tokens[open..closing(tokens, open)].iter().any(|token| is_time(token.kind))
    };
    let is_shifted = || is_of_time(at + 1) && closing(tokens, at + 1) > at + 3;
    match name {
        "u" if is_of_time(at + 1) => return plain(Builtin::Heaviside),
        "U" | "𝒰" if is_shifted() => return plain(Builtin::Heaviside),
        "H" | "step" | "Step" if is_called(at + 1) => return plain(Builtin::Heaviside),
        "δ" | "delta" | "Delta" if is_of_time(at + 1) => return plain(Builtin::Direct(Op::Impulse)),
        "Γ" | "gamma" | "Gamma" | "GAMMA" if is_called(at + 1) => return plain(Builtin::Direct(Op::Gamma)),
        "pow" | "power" | "Power" if is_called(at + 1) => return plain(Builtin::Direct(Op::Power)),
        _ => {}
    }
    if let Some(builtin) = Builtin::added(name) {
        return plain(builtin);
    }
    let letters = [
        ("u", Builtin::Heaviside),
        ("δ", Builtin::Direct(Op::Impulse)),
        ("delta", Builtin::Direct(Op::Impulse)),
    ];
    let (rest, builtin) =
        letters.into_iter().find_map(|(letter, builtin)| Some((name.strip_prefix(letter)?, builtin)))?;
    // In `u2(t)` the 2 may only number an input.
    let is_lowered = typed.contains(|sign| matches!(sign, '₀'..='₉' | 'π'));
    let subscript = rest.strip_prefix('_').or(is_lowered.then_some(rest))?;
    let (shift, next) = shift(subscript, tokens, at, vocabulary, text)?;
    is_of_time(next).then_some(Call { builtin, shift, next })
}

/// The subscript of `u_2pi`, `u_1.5` or `u_{pi/2}` as tokens, and the position after it.
fn shift(
    subscript: &str,
    tokens: &[Token],
    at: usize,
    vocabulary: &Vocabulary,
    text: &str,
) -> Option<(Vec<Token>, usize)> {
    let (word, next) = (tokens[at], *tokens.get(at + 1)?);
    let token = |kind| Token { kind, spaced: false, ..word };
    let (digits, name) =
        subscript.split_at(subscript.find(|sign: char| !sign.is_ascii_digit()).unwrap_or(subscript.len()));
    match next.kind {
        Kind::Open(_) if subscript.is_empty() => {
            let close = closing(tokens, at + 1);
            Some((tokens[at + 2..close].to_vec(), close + 1)).filter(|found| !found.0.is_empty())
        }
        Kind::Number(_) if name.is_empty() && !next.spaced => {
            let value = format!("{digits}{}", next.span.of(text)).parse().ok()?;
            Some((vec![token(Kind::Number(value))], at + 2))
        }
        _ => {
            let name = if name.is_empty() { None } else { Some(vocabulary.piece(name, false)?) };
            let kinds = digits.parse().ok().map(Kind::Number).into_iter().chain(name);
            Some((kinds.map(token).collect(), at + 1))
        }
    }
}
