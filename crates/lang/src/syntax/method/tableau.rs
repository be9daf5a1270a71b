//! A method written as a Butcher tableau.

use super::{Own, is_operator, resolve, span_of};
use crate::diagnostic::{Fault, Span, fault};
use crate::syntax::ast::{Expr, Form};
use crate::syntax::parser::Parser;
use crate::syntax::scope::Scope;
use crate::syntax::token::{Kind, Token};

#[derive(Debug, Default)]
pub struct Tableau {
    /// Each node, with its row.
    pub stages: Vec<(Expr, Vec<Expr>)>,
    /// One row, or two for a pair.
    pub weights: Vec<Vec<Expr>>,
}

impl Tableau {
    pub fn entries(&self) -> impl Iterator<Item = &Expr> {
        let stages = self.stages.iter().flat_map(|(node, row)| [node].into_iter().chain(row));
        stages.chain(self.weights.iter().flatten())
    }
}

pub fn is_bar(kind: Kind) -> bool {
    matches!(kind, Kind::Bar | Kind::Stray('│' | '┃'))
}

pub fn parse(
    lines: &[&[Token]],
    header: Span,
    own: &Own,
    text: &str,
    scope: &mut Scope,
) -> Result<Tableau, Fault> {
    let mut entry = |tokens: &[Token]| {
        let tokens = resolve(tokens, &own.locals().into(), own, text, scope)?;
        let is_own = |token: &&Token| match token.kind {
            Kind::Defined(name) => [own.times, own.values, own.slopes, own.function].contains(&name),
            kind => matches!(kind, Kind::Local(_)),
        };
        if let Some(token) = tokens.iter().find(is_own) {
            let shown = token.span.quote(text);
            return Err(fault(
                token.span,
                format!("A tableau holds numbers and parameters, but {shown} is the method's own name."),
            ));
        }
        let mut parser = Parser::new(&tokens, text, scope);
        parser.expression().and_then(|expr| parser.finish().map(|()| expr))
    };
    let (mut tableau, mut places) = (Tableau::default(), Vec::new());
    for &line in lines {
        let place = span_of(line);
        let Some(bar) = line.iter().position(|token| is_bar(token.kind)) else {
            return Err(fault(
                place,
                "Each row of a tableau has a bar: after its node, or before the weights.",
            ));
        };
        let node = (bar > 0).then(|| entry(&line[..bar])).transpose()?;
        let row = entries(&line[bar + 1..]).into_iter().map(&mut entry).collect::<Result<Vec<_>, _>>()?;
        match node {
            Some(_) if !tableau.weights.is_empty() => {
                return Err(fault(place, "The weights come last in a tableau, after every stage."));
            }
            Some(_) if tableau.stages.len() == ode::MAX_STAGES => {
                return Err(fault(place, ode::SchemeError::TooManyStages.to_string()));
            }
            Some(node) => tableau.stages.push((node, row)),
            None if row.is_empty() => continue,
            None if tableau.weights.len() == 2 => {
                return Err(fault(place, "A tableau has one row of weights, or two for a pair."));
            }
            None => tableau.weights.push(row),
        }
        places.push(place);
    }
    if tableau.weights.is_empty() {
        return Err(fault(
            header,
            "This tableau has no weights, so it gives no new value. End it with a row such as | 1/2 1/2.",
        ));
    }
    check_shape(&tableau, &places).map(|()| tableau)
}

/// Parts a row at spaces, except those on both sides of a sign: `1 -1` is two entries, and `1 - a` is one.
fn entries(row: &[Token]) -> Vec<&[Token]> {
    let (mut entries, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    for (at, token) in row.iter().enumerate() {
        let is_followed_by_space = row.get(at + 1).is_none_or(|next| next.spaced);
        let is_sign = matches!(token.kind, Kind::Plus | Kind::Minus) && !is_followed_by_space;
        let is_joined = is_operator(token.kind) && !is_sign || at > 0 && is_operator(row[at - 1].kind);
        if depth == 0 && token.kind == Kind::Comma && is_followed_by_space {
            entries.push(&row[std::mem::replace(&mut start, at + 1)..at]);
        } else if depth == 0 && token.spaced && !is_joined {
            entries.push(&row[std::mem::replace(&mut start, at)..at]);
        }
        depth = match token.kind {
            Kind::Open(_) => depth + 1,
            Kind::Close(_) => depth.saturating_sub(1),
            _ => depth,
        };
    }
    entries.push(&row[start..]);
    entries.retain(|entry| !entry.is_empty());
    entries
}

/// The rows all stop before the diagonal, or all on it, or are all whole. So an entry too many or too few is a
/// slip, and not another method. Zeros may follow, and the first row may always be empty.
fn check_shape(Tableau { stages, weights }: &Tableau, places: &[Span]) -> Result<(), Fault> {
    let count = stages.len();
    let counted = |count: usize| format!("{count} {}", if count == 1 { "entry" } else { "entries" });
    let shapes: [&dyn Fn(usize) -> usize; 3] = [&|row| row, &|row| row + 1, &|_| count];
    let misfits = shapes.map(|length| {
        let fits = |row: usize, entries: &[Expr]| {
            let is_zero = |entry: &Expr| matches!(*entry.form, Form::Number(0.0));
            row == 0 && entries.is_empty()
                || entries.len() <= count
                    && entries.get(length(row)..).is_some_and(|rest| rest.iter().all(is_zero))
        };
        (0..count).filter(|&row| !fits(row, &stages[row].1)).map(|row| (row, length(row))).collect::<Vec<_>>()
    });
    if let Some(&(row, wanted)) =
        misfits.iter().min_by_key(|misfits| misfits.len()).and_then(|fewest| fewest.first())
    {
        let message = format!(
            "The tableau is ragged: this row has {}, where it needs {wanted}. Spaces part the entries; write 0 for a gap.",
            counted(stages[row].1.len())
        );
        return Err(fault(places[row], message));
    }
    match weights.iter().zip(&places[count..]).find(|(row, _)| row.len() != count) {
        Some((row, &place)) => Err(fault(
            place,
            format!(
                "The tableau is ragged: these weights have {}, where they need {count}, one for each stage.",
                counted(row.len())
            ),
        )),
        None => Ok(()),
    }
}
