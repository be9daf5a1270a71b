//! Tells a decimal comma from one that separates arguments.

use super::characters::{plain, spelling};
use super::scope::{Role, Scope};
use super::token::{Keyword, Kind, Token};
use crate::diagnostic::{Cause, Fault, Span, fault};

pub fn is_between_digits(comma: Span, text: &str) -> bool {
    let digit = |c: Option<char>| c.is_some_and(|c| plain(c).is_ascii_digit());
    digit(text[..comma.start as usize].chars().next_back())
        && digit(text[comma.end as usize..].chars().next())
}

/// Makes one number of `0,5`, except directly inside brackets that hold a list.
pub fn join_decimals(tokens: &[Token], text: &str, scope: &Scope) -> Result<Vec<Token>, Fault> {
    let mut joined: Vec<Token> = Vec::with_capacity(tokens.len());
    let mut holds_list = Vec::new();
    let mut rest = tokens;
    while let [token, after @ ..] = rest {
        rest = after;
        match (token.kind, joined.last_mut(), after.first()) {
            (super::lists::OPEN, ..) => holds_list.push(true),
            (Kind::Open(_), last, _) => {
                holds_list.push(last.is_some_and(|last| takes_list(last.kind, scope)))
            }
            (Kind::Close(_), ..) => drop(holds_list.pop()),
            (Kind::Comma, Some(whole @ Token { kind: Kind::Number(_), .. }), Some(fraction))
                if holds_list.last() != Some(&true) && is_between_digits(token.span, text) =>
            {
                let mut span = whole.span.to(fraction.span);
                rest = &after[1..];
                while let [comma @ Token { kind: Kind::Comma, .. }, group, later @ ..] = rest
                    && is_between_digits(comma.span, text)
                {
                    (span, rest) = (span.to(group.span), later);
                }
                *whole = Token { kind: Kind::Number(decimal(span, text)?), span, spaced: whole.spaced };
                continue;
            }
            _ => {}
        }
        joined.push(*token);
    }
    Ok(joined)
}

fn takes_list(before_bracket: Kind, scope: &Scope) -> bool {
    match before_bracket {
        Kind::Builtin(builtin) => builtin.arity().1 > 1,
        Kind::Defined(name) => matches!(scope[name].role, Role::Function { arity: 2.., .. }),
        other => other == Kind::Keyword(Keyword::In),
    }
}

fn decimal(span: Span, text: &str) -> Result<f64, Fault> {
    let typed = spelling(span.of(text));
    let (whole, fraction) = typed.split_once(',').unwrap_or_default();
    let (pointed, grouped) = (typed.replace(',', "."), typed.replace(',', ""));
    let shown = span.quote(text);
    let Ok(value) = pointed.parse() else {
        let message = format!(
            "The number {shown} is ambiguous: it has more than one point or comma. Write thousands without a separator."
        );
        let error = fault(span, message).because(Cause::Ambiguous);
        let is_grouped =
            fraction.split('.').next().is_some_and(|groups| groups.split(',').all(|group| group.len() == 3));
        return Err(if is_grouped && !whole.contains('.') { error.replace(span, grouped) } else { error });
    };
    if whole.len() <= 3
        && !whole.starts_with('0')
        && fraction.bytes().take_while(u8::is_ascii_digit).count() == 3
    {
        let message = format!("{shown} is ambiguous: it could mean {grouped} or {pointed}.");
        return Err(fault(span, message)
            .because(Cause::Ambiguous)
            .replace(span, grouped)
            .replace(span, pointed));
    }
    Ok(value)
}
