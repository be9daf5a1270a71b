//! Reads `{t, 0 ≤ t < 1; 0, t ≥ 1}` as `if t < 1 then t else 0`.

use crate::diagnostic::{Fault, Span, fault};
use crate::syntax::ast::Relation;
use crate::syntax::builtin::Builtin;
use crate::syntax::characters::is_line_break;
use crate::syntax::token::{Keyword, Kind, Token, closing, kind_at};

pub fn rewrite(tokens: &[Token], text: &str) -> Result<Vec<Token>, Fault> {
    let (mut out, mut at): (Vec<Token>, usize) = (Vec::with_capacity(tokens.len()), 0);
    while let Some(&token) = tokens.get(at) {
        let is_call = out.last().is_some_and(|last| Builtin::named(last.span.of(text)).is_some());
        out.push(token);
        at += 1;
        if token.kind != Kind::Open('{') || is_call {
            continue;
        }
        let close = closing(tokens, at - 1);
        let inside = rewrite(&tokens[at..close], text)?;
        let span = token.span.to(tokens[close.min(tokens.len() - 1)].span);
        match cases(&inside, text) {
            Some(cases) => write_choice(&cases, span, text, &mut out)?,
            None if token.span.of(text).starts_with("\\begin") => {
                let message =
                    "Each case needs a value and then its condition, as in {5, t < 1; 0, otherwise}.";
                return Err(fault(span, message));
            }
            None => out.extend(inside),
        }
        at = close;
    }
    Ok(out)
}

struct Case<'a> {
    value: &'a [Token],
    /// Empty for `otherwise`.
    condition: &'a [Token],
}

fn is_relation(token: &Token) -> bool {
    matches!(token.kind, Kind::Relation(_))
}

/// The rows of a brace, if they are values and conditions by turns.
fn cases<'a>(inside: &'a [Token], text: &str) -> Option<Vec<Case<'a>>> {
    let says = |at: usize, words: &[&str]| words.contains(&inside[at].span.of(text));
    let starts_row = |at: usize| {
        let between = inside[at - 1].span.after().to(inside[at].span.before()).of(text);
        between.contains(is_line_break)
            && matches!(inside[at - 1].kind, Kind::Number(_) | Kind::Word(_) | Kind::Close(_))
    };
    let (mut parts, mut start, mut at) = (Vec::new(), 0, 0);
    while at < inside.len() {
        let is_rest = says(at, &["otherwise", "elsewhere", "else"]);
        let parts_here = is_rest
            || matches!(inside[at].kind, Kind::Comma | Kind::Semicolon)
            || says(at, &["if", "for", "when"]);
        if parts_here || parts.len() % 2 == 1 && at > start && starts_row(at) {
            parts.extend((start < at).then_some(&inside[start..at]));
            parts.extend(is_rest.then_some(&inside[..0]));
            start = at + usize::from(parts_here);
        }
        at = match inside[at].kind {
            Kind::Keyword(Keyword::Then) => return None,
            Kind::Open(_) => closing(inside, at) + 1,
            _ => at + 1,
        };
    }
    parts.extend((start < inside.len()).then(|| &inside[start..]));
    let (rows, []) = parts.as_chunks() else { return None };
    let fits = |(row, [value, condition]): (usize, &[&[Token]; 2])| {
        !value.is_empty()
            && (condition.iter().any(is_relation) || condition.is_empty() && row + 1 == rows.len())
    };
    (rows.len() > 1 && rows.iter().enumerate().all(fits))
        .then(|| rows.iter().map(|&[value, condition]| Case { value, condition }).collect())
}

fn write_choice(cases: &[Case], span: Span, text: &str, out: &mut Vec<Token>) -> Result<(), Fault> {
    let (last, others) = (&cases[cases.len() - 1], &cases[..cases.len() - 1]);
    let conditions = match last.condition {
        [] => others.iter().map(|case| case.condition).collect(),
        _ => borders(cases, text).ok_or_else(|| {
            let message = "These cases do not plainly cover every value. Put them in order, each starting where the one before \
                           ends, or end with one for the rest, as in {5, 1 < t < 2; 0, otherwise}.";
            fault(span, message)
        })?,
    };
    let word = |word, before: &[Token]| Token {
        kind: Kind::Keyword(word),
        span: before[0].span.before(),
        spaced: true,
    };
    for (case, condition) in others.iter().zip(conditions) {
        out.push(word(Keyword::If, case.value));
        out.extend(condition);
        out.push(word(Keyword::Then, case.value));
        out.extend(case.value);
        out.push(word(Keyword::Else, case.value));
    }
    out.extend(last.value);
    Ok(())
}

/// One comparison of a condition.
struct Link<'a> {
    tokens: &'a [Token],
    lesser: &'a [Token],
    greater: &'a [Token],
}

/// The one or two inequalities of `t ≥ 1` or `0 ≤ t < 1`, but for any with infinity.
fn links(condition: &[Token]) -> Option<Vec<Link<'_>>> {
    let sides: Vec<&[Token]> = condition.split(is_relation).collect();
    let (mut links, mut start) = (Vec::new(), 0);
    for pair in sides.windows(2) {
        let sign = start + pair[0].len();
        let (lesser, greater) = match condition[sign].kind {
            Kind::Relation(Relation::Less | Relation::AtMost) => (pair[0], pair[1]),
            Kind::Relation(Relation::Greater | Relation::AtLeast) => (pair[1], pair[0]),
            _ => return None,
        };
        links.push(Link { tokens: &condition[start..=sign + pair[1].len()], lesser, greater });
        start = sign + 1;
    }
    links.retain(|link| link.tokens.iter().all(|token| token.kind != Kind::Stray('∞')));
    let is_compound = condition.iter().any(|token| matches!(token.kind, Kind::Keyword(_)));
    (!is_compound && sides.iter().all(|side| !side.is_empty())).then_some(links)
}

/// For each case but the last, the comparison that parts it from the next, if the cases leave nothing out. Books
/// give no case for the time before 0, so the first is carried on there.
fn borders<'a>(cases: &[Case<'a>], text: &str) -> Option<Vec<&'a [Token]>> {
    let same = |one: &[Token], other: &[Token]| {
        one.iter().map(|token| token.kind).eq(other.iter().map(|token| token.kind))
    };
    let mut open = links(cases[0].condition)?;
    let is_origin = |link: &Link| link.lesser.len() == 1 && kind_at(link.lesser, 0) == Kind::Number(0.0);
    if open.len() == 2 {
        open.retain(|link| !is_origin(link) || !["t", "x"].contains(&link.greater[0].span.of(text)));
    }
    let mut borders = Vec::new();
    for case in &cases[1..] {
        let [border] = &open[..] else { return None };
        let mut next = links(case.condition)?;
        let across = |link: &Link| same(link.lesser, border.greater) && same(link.greater, border.lesser);
        next.remove(next.iter().position(across)?);
        borders.push(border.tokens);
        open = next;
    }
    open.is_empty().then_some(borders)
}
