//! Mathematica's statements: `DSolve[{y'[t] == -y[t], y[0] == 1}, y, t]`. MATLAB's `==` is the same.

use std::collections::HashSet;

use crate::syntax::ast::Relation;
use crate::syntax::declare::heads;
use crate::syntax::lines::Line;
use crate::syntax::scope::{Name, Scope};
use crate::syntax::token::{Keyword, Kind, Token, closing, has_primes, kind_at, outermost};
use crate::syntax::words;

const SOLVERS: [&str; 4] = ["DSolve", "NDSolve", "DSolveValue", "NDSolveValue"];
const EQUAL: Kind = Kind::Relation(Relation::Equal);

/// Takes equations out of the list, or the call of a solver, that holds them.
pub fn unwrap(tokens: &[Token], scope: &Scope) -> Vec<Token> {
    let (mut unwrapped, mut at) = (Vec::with_capacity(tokens.len()), 0);
    // Where a bracket that held no equations ends. What is inside it is not searched again.
    let mut searched = 0;
    while let Some(&token) = tokens.get(at) {
        let starts =
            matches!(kind_at(tokens, at.wrapping_sub(1)), Kind::End | Kind::Newline | Kind::Semicolon);
        // The name that `sol = NDSolve[…]` gives the solution is of no use here.
        let call = if kind_at(tokens, at + 1) == Kind::Equals { at + 2 } else { at };
        let is_solver = matches!(kind_at(tokens, call), Kind::Word(name) if SOLVERS.contains(&scope.spelling(name)))
            && kind_at(tokens, call + 1) == Kind::Open('[');
        if starts && at >= searched && (is_solver || token.kind == Kind::Open('{')) {
            let open = if is_solver { call + 1 } else { at };
            searched = closing(tokens, open);
            let is_whole = searched < tokens.len()
                && matches!(
                    kind_at(tokens, searched + 1),
                    Kind::End | Kind::Newline | Kind::Comment | Kind::Semicolon
                );
            let inside = &tokens[open + 1..searched];
            let holds_equation =
                || outermost(inside).any(|at| [EQUAL, Kind::Equals].contains(&inside[at].kind));
            if is_whole && (is_solver || holds_equation() && has_primes(inside)) {
                if is_solver {
                    solver_call(inside, &mut unwrapped)
                } else {
                    unwrapped.extend(inside)
                }
                at = searched + 1;
                continue;
            }
        }
        unwrapped.push(token);
        at += 1;
    }
    unwrapped
}

fn items(list: &[Token]) -> Vec<&[Token]> {
    let mut start = 0;
    let ends = outermost(list).filter(|&at| list[at].kind == Kind::Comma).chain([list.len()]);
    ends.map(|end| &list[std::mem::replace(&mut start, end + 1)..end]).collect()
}

fn without_braces(tokens: &[Token]) -> &[Token] {
    match tokens {
        [Token { kind: Kind::Open('{'), .. }, inside @ .., Token { kind: Kind::Close('}'), .. }] => inside,
        _ => tokens,
    }
}

/// The equations, and the span that `{t, 0, 10}` gives.
fn solver_call(arguments: &[Token], out: &mut Vec<Token>) {
    let arguments: Vec<Token> =
        arguments.iter().copied().filter(|token| token.kind != Kind::Newline).collect();
    let arguments = items(&arguments);
    out.extend(without_braces(arguments[0]));
    if let Some(&[&[variable], from, to]) =
        arguments.get(2).map(|range| items(without_braces(range))).as_deref()
    {
        let sign = |kind| Token { kind, span: variable.span, spaced: true };
        out.extend([sign(Kind::Semicolon), variable, sign(Kind::Keyword(Keyword::In))]);
        out.extend(from.iter().chain(&[sign(Kind::Dots)]).chain(to));
    }
}

/// Whether a statement starts with a `diff(y, t)` or a `D[y[t], t]` that cannot be the head of a definition.
pub fn starts_with_derivative(body: &[Token], text: &str) -> bool {
    if !matches!(
        (body.first().map(|word| word.span.of(text)), kind_at(body, 1)),
        (Some("diff" | "D"), Kind::Open(_))
    ) {
        return false;
    }
    let close = closing(body, 1);
    let holds = |test: fn(Kind) -> bool| body[2..close].iter().any(|token| test(token.kind));
    holds(|kind| kind == Kind::Comma)
        && (holds(|kind| matches!(kind, Kind::Open(_) | Kind::Number(_)))
            || body.get(close + 1).is_some_and(|sign| sign.span.of(text) == "=="))
}

/// Reads `==` as a statement's one sign, `y[…]` as `y(…)` where the model has `y'[t]`, and `E` and `Pi` there.
pub fn rewrite(lines: &mut [Line], scope: &Scope) {
    let mut defined = HashSet::new();
    for line in lines.iter_mut() {
        let (start, body) = (line.tokens.len() - line.body().len(), line.body());
        let signs = |kind: Kind| outermost(body).filter(move |&at| body[at].kind == kind);
        if !matches!(kind_at(body, 0), Kind::Keyword(_)) && signs(Kind::Equals).next().is_none() {
            for at in signs(EQUAL).collect::<Vec<_>>() {
                line.tokens[start + at].kind = Kind::Equals;
            }
        }
        defined.extend(heads(line.body()).iter().filter(|head| head.length == 1).map(|head| head.name));
        defined.extend(words::indices(&line.tokens));
    }
    let mut applied = HashSet::new();
    // In a function, the index of `x'[i]` may be an argument.
    let is_function = |line: &&Line| {
        heads(line.body()).first().is_some_and(|head| head.arguments.is_some() && head.primes == 0)
    };
    for window in lines.iter().filter(|line| !is_function(line)).flat_map(|line| line.tokens.windows(5)) {
        use Kind::{Close, Open, Primes, Word};
        let (name, variable) = match [0, 1, 2, 3, 4].map(|at| window[at].kind) {
            [Word(name), Primes(_), Open('['), Word(variable), Close(']')] => (name, variable),
            [Word(d), Open('['), Word(name), Open('['), Word(variable)] if scope.spelling(d) == "D" => {
                (name, variable)
            }
            _ => continue,
        };
        applied.extend((!defined.contains(&variable)).then_some(name));
    }
    if applied.is_empty() {
        return;
    }
    for tokens in lines.iter_mut().map(|line| &mut line.tokens) {
        for at in 0..tokens.len() {
            let Kind::Word(name) = tokens[at].kind else { continue };
            let open = at + 1 + usize::from(matches!(kind_at(tokens, at + 1), Kind::Primes(_)));
            if applied.contains(&name) && kind_at(tokens, open) == Kind::Open('[') {
                let close = closing(tokens, open);
                tokens[open].kind = Kind::Open('(');
                tokens.get_mut(close).into_iter().for_each(|token| token.kind = Kind::Close(')'));
            } else if !defined.contains(&name) && !applied.contains(&name) {
                match scope.spelling(name) {
                    "E" if kind_at(tokens, open) == Kind::Caret => tokens[at].kind = Kind::Word(Name::E),
                    "Pi" => tokens[at].kind = Kind::Word(Name::PI),
                    _ => {}
                }
            }
        }
    }
}
