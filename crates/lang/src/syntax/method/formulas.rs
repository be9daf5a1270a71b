//! A method written as stages and a formula for the new value.

use super::{Own, is_operator, resolve, span_of};
use crate::diagnostic::{Fault, Span, fault};
use crate::limits;
use crate::syntax::ast::Expr;
use crate::syntax::parser::Parser;
use crate::syntax::scope::{Name, Scope};
use crate::syntax::token::{Kind, Token, closing, kind_at, outermost};
use crate::syntax::words::Locals;

#[derive(Debug)]
pub struct Formula {
    /// The name that is the whole of its left side, if that is none of the method's own.
    pub defines: Option<Name>,
    pub left: Expr,
    pub right: Expr,
}

pub fn parse(lines: &[&[Token]], own: &Own, text: &str, scope: &mut Scope) -> Result<Vec<Formula>, Fault> {
    let statements: Vec<Vec<Token>> = statements(lines)
        .iter()
        .map(|tokens| index_brackets(index_subscripts(tokens, own, text, scope), own))
        .collect();
    if let Some(extra) = statements.get(limits::METHOD_LINES) {
        return Err(limits::too_many_method_lines(span_of(extra)));
    }
    let defined = |tokens: &[Token]| match [0, 1].map(|at| kind_at(tokens, at)) {
        [Kind::Word(name), Kind::Equals] => Some(name).filter(|name| !own.locals().contains(name)),
        _ => None,
    };
    let mut locals: Locals = own.locals().into();
    for tokens in &statements {
        let shown = tokens[0].span.quote(text);
        if defined(tokens).is_some_and(|name| !locals.insert(name)) {
            return Err(fault(tokens[0].span, format!("{shown} is defined twice in this method.")));
        } else if [0, 1].map(|at| kind_at(tokens, at)) == [Kind::Word(own.h), Kind::Equals] {
            return Err(fault(span_of(tokens), "The step h belongs to the run, so a method cannot set it."));
        }
    }
    let formula = |tokens: &Vec<Token>| {
        let resolved = resolve(tokens, &locals, own, text, scope)?;
        let mut parser = Parser::new(&resolved, text, scope);
        let left = parser.expression()?;
        parser.expect(
            Kind::Equals,
            "A line of a method is an equation, as in k1 = f(t, y) or y[n+1] = y + h k1.",
        )?;
        let right = parser.expression()?;
        parser.finish().map(|()| Formula { defines: defined(tokens), left, right })
    };
    statements.iter().map(formula).collect()
}

/// Joins the lines of a formula that is broken, and parts those that share a line with commas between.
fn statements(lines: &[&[Token]]) -> Vec<Vec<Token>> {
    let mut joined: Vec<Vec<Token>> = Vec::new();
    for line in lines {
        let continues = is_operator(line[0].kind) || line.iter().all(|token| token.kind != Kind::Equals);
        let is_broken = |last: &&mut Vec<Token>| {
            let ending = kind_at(last, last.len() - 1);
            continues && (is_operator(line[0].kind) || is_operator(ending) || ending == Kind::Comma)
        };
        match joined.last_mut().filter(is_broken) {
            Some(last) => last.extend(*line),
            None => joined.push(line.to_vec()),
        }
    }
    let parted = |tokens: &Vec<Token>| {
        let is_stop = |&at: &usize| {
            matches!(tokens[at].kind, Kind::Comma | Kind::Stray('.'))
                && tokens.get(at + 1).is_none_or(|next| next.spaced)
        };
        let mut start = 0;
        let ends = outermost(tokens).filter(is_stop).chain([tokens.len()]);
        ends.map(|end| tokens[std::mem::replace(&mut start, end + 1).min(end)..end].to_vec())
            .collect::<Vec<_>>()
    };
    joined.iter().flat_map(parted).filter(|tokens| !tokens.is_empty()).collect()
}

/// Reads `y(n+1)`, as programs write it, as `y[n+1]`.
fn index_brackets(mut tokens: Vec<Token>, own: &Own) -> Vec<Token> {
    for open in 1..tokens.len() {
        let is_indexed = [own.t, own.y, own.f].map(Kind::Word).contains(&tokens[open - 1].kind);
        if is_indexed
            && tokens[open].kind == Kind::Open('(')
            && kind_at(&tokens, open + 1) == Kind::Word(own.n)
        {
            let close = closing(&tokens, open);
            if let Some(last) = tokens.get_mut(close).filter(|last| last.kind == Kind::Close(')')) {
                (last.kind, tokens[open].kind) = (Kind::Close(']'), Kind::Open('['));
            }
        }
    }
    tokens
}

/// Reads `y_n`, `y_{n+1}` and `fₙ₋₁` as `y[n]`, `y[n+1]` and `f[n-1]`.
fn index_subscripts(tokens: &[Token], own: &Own, text: &str, scope: &mut Scope) -> Vec<Token> {
    let (mut out, mut at) = (Vec::new(), 0);
    while let Some(&token) = tokens.get(at) {
        at += 1;
        let typed = token.span.of(text);
        let cut = typed
            .find(['_', 'ₙ'])
            .filter(|&cut| matches!(token.kind, Kind::Word(_)) && typed[..cut].ends_with(['t', 'y', 'f']));
        let made = |kind| Token { kind, span: token.span, spaced: false };
        let index = match (cut.map(|cut| &typed[cut..]), kind_at(tokens, at), kind_at(tokens, at + 1)) {
            (Some("ₙ"), Kind::Stray(sign @ ('₊' | '₋')), Kind::Number(_)) => {
                at += 2;
                vec![
                    made(Kind::Local(own.n)),
                    made(if sign == '₊' { Kind::Plus } else { Kind::Minus }),
                    tokens[at - 1],
                ]
            }
            (Some("ₙ" | "_n" | "_{n}"), ..) => vec![made(Kind::Local(own.n))],
            (Some("_"), Kind::Open(_), _) if closing(tokens, at) < tokens.len() => {
                let open = at;
                at = closing(tokens, open) + 1;
                tokens[open + 1..at - 1].to_vec()
            }
            _ => {
                out.push(token);
                continue;
            }
        };
        let stem = Span::new(token.span.range().start, token.span.range().start + cut.unwrap_or(0));
        out.extend([
            Token { kind: Kind::Word(scope.intern(stem.of(text))), span: stem, ..token },
            made(Kind::Open('[')),
        ]);
        out.extend(index);
        out.push(Token { span: tokens[at - 1].span, ..made(Kind::Close(']')) });
    }
    out
}
