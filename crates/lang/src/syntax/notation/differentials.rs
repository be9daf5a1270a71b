//! Reads `M dx + N dy = 0` as `M + N y' = 0`.

use std::collections::HashSet;

use super::part_of;
use crate::diagnostic::{Fault, Span, fault};
use crate::syntax::ast::{ReadAs, Reading};
use crate::syntax::characters::{canonical, starts_name};
use crate::syntax::declare::heads;
use crate::syntax::leibniz::name_independent;
use crate::syntax::lines::Line;
use crate::syntax::scope::{Name, Scope};
use crate::syntax::token::{Kind, Token, closing, has_primes, kind_at};

/// The `dx` that is a word, ends one as in `ydx`, or is two as in `d\theta`.
struct Differential {
    at: usize,
    length: usize,
    /// The bytes of the word that come before its d.
    factor: usize,
    variable: Span,
}

pub fn rewrite(lines: &mut [Line], text: &str, scope: &mut Scope) -> Result<(), Fault> {
    if scope.find("d").is_some_and(|name| scope[name].heads_statement) {
        return Ok(());
    }
    let heads_of_all = lines.iter().flat_map(|line| heads(line.body()));
    let started: HashSet<Name> =
        heads_of_all.filter(|head| head.arguments.is_some()).map(|head| head.name).collect();
    for line in lines.iter_mut().filter(|line| !matches!(line.tokens[0].kind, Kind::Keyword(_))) {
        if has_primes(&line.tokens) || !line.tokens.iter().any(|token| token.kind == Kind::Equals) {
            continue;
        }
        let found: Vec<Differential> =
            (0..line.tokens.len()).filter_map(|at| differential(line, at, text, scope)).collect();
        // Only `dy = …` has a head. In any other definition, `dx` is a name.
        if !heads(&line.tokens).is_empty() && found.first().is_none_or(|first| first.at > 0) {
            continue;
        }
        let names: Vec<Name> = found.iter().map(|found| scope.intern(found.variable.of(text))).collect();
        let Some(&other) = names.iter().find(|&&name| name != names[0]) else { continue };
        if names.iter().any(|name| ![names[0], other].contains(name)) {
            continue;
        }
        let variable = independent([names[0], other], &started, scope);
        let place = |is_variable: bool| {
            names
                .iter()
                .position(|&name| (name == variable) == is_variable)
                .map_or(Span::default(), |at| found[at].variable)
        };
        let mut marks = vec![false; line.tokens.len()];
        found.iter().for_each(|found| marks[found.at] = true);
        if degree(&line.tokens, &marks) != Some(1) {
            let message = "Each term of a differential form needs one differential, as in y dx + x dy = 0.";
            return Err(fault(line.tokens[0].span.to(line.tokens[marks.len() - 1].span), message));
        }
        name_independent(scope, variable, place(true)).map_err(|error| error.fixable_if(false))?;
        line.readings.push(Reading { span: place(false), name: place(true), read_as: ReadAs::FunctionOf });
        line.tokens = divided(&line.tokens, &found, variable, text, scope);
    }
    Ok(())
}

fn differential(line: &Line, at: usize, text: &str, scope: &Scope) -> Option<Differential> {
    let Token { kind: Kind::Word(name), span, .. } = line.tokens[at] else { return None };
    // `dy = y dx` defines nothing.
    if scope[name].heads_statement && !(at == 0 && heads(&line.tokens).len() == 1) {
        return None;
    }
    let is_letter = |typed: &str| {
        let name = canonical(typed);
        name.starts_with(starts_name) && name.chars().skip(1).all(|sign| sign.is_ascii_digit() || sign == '_')
    };
    let word = span.of(text);
    let factor = word.rfind(['d', 'ⅆ', '𝑑'])?;
    let rest = factor + word[factor..].chars().next()?.len_utf8();
    let (variable, length) = match line.tokens.get(at + 1) {
        Some(&Token { kind: Kind::Word(_), span, .. }) if rest == word.len() => (span, 2),
        _ => (Span { start: span.start + rest as u32, ..span }, 1),
    };
    is_letter(variable.of(text)).then_some(Differential { at, length, factor, variable })
}

/// The one that the model names, else the one with no initial value, else the one that books would choose.
fn independent(pair: [Name; 2], started: &HashSet<Name>, scope: &Scope) -> Name {
    let rank = |&name: &Name| {
        let custom = ["t", "x", "θ"].iter().position(|&usual| usual == scope[name].canonical);
        let has_span = scope[name].heads_statement;
        (
            Some(name) != scope.named_independent,
            started.contains(&name),
            custom.unwrap_or(usize::MAX),
            !has_span,
        )
    };
    if rank(&pair[1]) < rank(&pair[0]) { pair[1] } else { pair[0] }
}

/// How many differentials multiply each term, if that is the same for all but a lone 0.
fn degree(tokens: &[Token], marks: &[bool]) -> Option<i32> {
    let (mut common, mut term, mut start, mut at) = (None, 0, 0, 0);
    while at <= tokens.len() {
        let before = kind_at(tokens, at.wrapping_sub(1));
        let sign = if before == Kind::Slash { -1 } else { 1 };
        match kind_at(tokens, at) {
            Kind::Open(_) => {
                let close = closing(tokens, at);
                term += sign * degree(&tokens[at + 1..close], &marks[at + 1..close])?;
                at = close;
            }
            Kind::Plus | Kind::Minus if matches!(before, Kind::Caret | Kind::Times | Kind::Slash) => {}
            Kind::Plus | Kind::Minus | Kind::Equals | Kind::End => {
                let is_nothing = tokens[start..at].iter().all(|token| token.kind == Kind::Number(0.0));
                if !is_nothing && *common.get_or_insert(term) != term {
                    return None;
                }
                (term, start) = (0, at + 1);
            }
            _ if marks[at] && (before == Kind::Caret || kind_at(tokens, at + 1) == Kind::Caret) => {
                return None;
            }
            _ => term += sign * i32::from(marks[at]),
        }
        at += 1;
    }
    Some(common.unwrap_or(0))
}

/// The statement divided by the differential of the independent variable.
fn divided(
    tokens: &[Token],
    found: &[Differential],
    variable: Name,
    text: &str,
    scope: &mut Scope,
) -> Vec<Token> {
    let (mut out, mut next): (Vec<Token>, usize) = (Vec::new(), 0);
    for &Differential { at, length, factor, variable: letter } in found {
        if at < next {
            continue;
        }
        out.extend(&tokens[next..at]);
        if factor > 0 {
            out.push(part_of(tokens[at], 0..factor, text, scope));
        }
        let span = Span { start: tokens[at].span.start + factor as u32, end: letter.end };
        let token = |kind| Token { kind, span, spaced: true };
        next = at + length;
        out.pop_if(|last| last.kind == Kind::Times);
        let ends_factor =
            |last: &Token| matches!(last.kind, Kind::Word(_) | Kind::Number(_) | Kind::Close(_));
        let follows = out.last().is_some_and(ends_factor);
        let precedes = matches!(kind_at(tokens, next), Kind::Word(_) | Kind::Number(_) | Kind::Open(_));
        let name = scope.intern(letter.of(text));
        if name != variable || !follows {
            let is_after_bar = out.last().is_some_and(|last| last.kind == Kind::Bar);
            out.extend((follows || is_after_bar).then(|| token(Kind::Times)));
            match name == variable {
                true => out.push(token(Kind::Number(1.0))),
                false => out.extend([token(Kind::Word(name)), token(Kind::Primes(1))]),
            }
        }
        out.extend(precedes.then(|| token(Kind::Times)));
    }
    out.extend(&tokens[next..]);
    out
}
