//! Reads the letter x of `1.2 x 10^-4` as a times sign, in a model that has no other use for it.

use super::builtin::Builtin;
use super::lines::Line;
use super::scope::{Name, Scope};
use super::token::{Kind, Token, kind_at};

/// A times sign typed as a letter, with the power of ten after it.
pub struct Power {
    letter: Name,
    exponent: i32,
    /// How many tokens it covers.
    pub length: usize,
}

/// Makes one token of each `x 10^-4` that follows a number.
pub fn join(lines: &mut [Line], text: &str, scope: &Scope) {
    let letters = ["x", "X", "x10", "X10"].into_iter().filter_map(|letter| scope.find(letter));
    let free: Vec<Name> = letters.filter(|&letter| !is_used(letter, lines, text, scope)).collect();
    for line in lines {
        let (mut joined, mut at) = (Vec::with_capacity(line.tokens.len()), 0);
        while let Some(&token) = line.tokens.get(at) {
            let power = power_at(&line.tokens, at, text, scope).filter(|power| free.contains(&power.letter));
            at += power.as_ref().map_or(1, |power| power.length);
            let kind = power.map_or(token.kind, |power| Kind::PowerOfTen(power.exponent));
            joined.push(Token { kind, span: token.span.to(line.tokens[at - 1].span), ..token });
        }
        line.tokens = joined;
    }
}

/// Whether the letter stands anywhere else, alone or in what may be a product such as `xy`.
fn is_used(letter: Name, lines: &[Line], text: &str, scope: &Scope) -> bool {
    let holds_letter = |name: Name| {
        let entry = &scope[name];
        name == letter
            || entry.canonical.contains(&scope[letter].canonical)
                && !entry.heads_statement
                && Builtin::named(&entry.canonical).is_none()
    };
    let in_line = |Line { tokens, .. }: &Line| {
        (0..tokens.len()).any(|at| {
            matches!(tokens[at].kind, Kind::Word(name) if holds_letter(name))
                && power_at(tokens, at, text, scope).is_none()
        })
    };
    scope.named_independent == Some(letter) || lines.iter().any(in_line)
}

pub fn power_at(tokens: &[Token], at: usize, text: &str, scope: &Scope) -> Option<Power> {
    let kind = |at: usize| kind_at(tokens, at);
    if !matches!(kind(at.checked_sub(1)?), Kind::Number(_)) || kind(at.wrapping_sub(2)) == Kind::Caret {
        return None;
    }
    let letter = scope.find(tokens.get(at)?.span.of(text))?;
    let mut end = match &scope[letter].canonical[..] {
        "x" | "X" if kind(at + 1) == Kind::Number(10.0) => at + 2,
        "x10" | "X10" => at + 1,
        _ => return None,
    };
    let mut take = |test: fn(Kind) -> bool| {
        let found = Some(kind(end)).filter(|&next| test(next));
        end += usize::from(found.is_some());
        found
    };
    take(|next| next == Kind::Caret)?;
    let is_bracketed = take(|next| matches!(next, Kind::Open(_))).is_some();
    let is_negative = take(|next| matches!(next, Kind::Plus | Kind::Minus)) == Some(Kind::Minus);
    let Kind::Number(size) = take(|_| true)? else { return None };
    if is_bracketed {
        take(|next| matches!(next, Kind::Close(_)))?;
    }
    let exponent = if is_negative { -size } else { size } as i32;
    (size.fract() == 0.0 && kind(end) != Kind::Caret).then_some(Power { letter, exponent, length: end - at })
}
