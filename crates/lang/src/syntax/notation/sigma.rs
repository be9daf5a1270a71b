//! Reads `∑_{k=1}^{n} δ(t - k)` as a `sum`, which reaches to the end of its term.

use crate::diagnostic::Span;
use crate::syntax::scope::Scope;
use crate::syntax::token::{self, Kind, Token, closing, kind_at};

pub fn rewrite(tokens: &[Token], text: &str, scope: &mut Scope) -> Vec<Token> {
    let (mut out, mut at): (Vec<Token>, usize) = (Vec::with_capacity(tokens.len()), 0);
    // The depth of brackets at which each unfinished sum began.
    let (mut open, mut depth) = (Vec::new(), 0);
    let sign = |kind, span: Span| Token { kind, span, spaced: false };
    while at <= tokens.len() {
        use Kind::*;
        let ends_term = match kind_at(tokens, at) {
            Plus | Minus => {
                !matches!(kind_at(&out, out.len().wrapping_sub(1)), Caret | Times | Slash | Comma)
            }
            kind => matches!(kind, End | Close(_) | Equals | Comma | Semicolon | Relation(_) | Keyword(_)),
        };
        while open.pop_if(|begun| ends_term && *begun == depth).is_some() {
            out.push(sign(Close(')'), tokens[at - 1].span.after()));
        }
        let Some(&token) = tokens.get(at) else { break };
        let Some(Limits { index, from, to, length }) = limits(&tokens[at..], text) else {
            depth += i32::from(matches!(token.kind, Open(_))) - i32::from(matches!(token.kind, Close(_)));
            out.push(token);
            at += 1;
            continue;
        };
        let (before, after) = (index.span.before(), tokens[at + length - 1].span.after());
        out.extend([Token { kind: Word(scope.intern("sum")), ..token }, sign(Open('('), before), index]);
        out.push(sign(Kind::Keyword(token::Keyword::In), index.span.after()));
        out.extend([from, &[sign(Dots, to[0].span.before())], to, &[sign(Comma, after)]].concat());
        open.push(depth);
        at += length;
    }
    out
}

struct Limits<'a> {
    index: Token,
    from: &'a [Token],
    to: &'a [Token],
    /// How many tokens they take, with the sign.
    length: usize,
}

fn limits<'a>(tokens: &'a [Token], text: &str) -> Option<Limits<'a>> {
    if !["\\sum", "∑", "Σ"].contains(&tokens[0].span.of(text).trim_end_matches('_')) {
        return None;
    }
    let lower = 1 + usize::from(kind_at(tokens, 1) == Kind::Stray('_'));
    let [Kind::Open(_), Kind::Word(_), Kind::Equals] = [0, 1, 2].map(|ahead| kind_at(tokens, lower + ahead))
    else {
        return None;
    };
    let close = closing(tokens, lower);
    let upper = close + 2;
    let last = if matches!(kind_at(tokens, upper), Kind::Open(_)) { closing(tokens, upper) } else { upper };
    let is_bound = !matches!(kind_at(tokens, upper), Kind::Close(_) | Kind::Minus);
    (kind_at(tokens, close + 1) == Kind::Caret && is_bound && last < tokens.len()).then(|| Limits {
        index: tokens[lower + 1],
        from: &tokens[lower + 3..close],
        to: &tokens[upper..=last],
        length: last + 1,
    })
}
