//! An answer that is typed apart from its model, as the `exact` lines that it stands for.

use std::ops::Range;

use crate::diagnostic::{Diagnostic, Fault, Span, fault};
use crate::model::Model;
use crate::syntax::characters::canonical;

pub struct Entry<'a> {
    typed: &'a str,
    /// The model, with the answer in place of any `exact` lines of its own.
    pub text: String,
    /// Where each statement starts in `text`, and its bytes in `typed`.
    places: Vec<(usize, Range<usize>)>,
}

/// The bytes of each statement, and whether it has an = sign.
fn statements(typed: &str) -> Vec<(Range<usize>, bool)> {
    let (mut found, mut start, mut depth, mut has_sign, mut in_comment) = (Vec::new(), 0, 0, false, false);
    for (at, sign) in typed.char_indices() {
        let (before, after) = (&typed[..at], &typed[at + sign.len_utf8()..]);
        let is_digit = |sign: char| sign.is_ascii_digit();
        in_comment = sign == '#' || in_comment && sign != '\n';
        match sign {
            _ if in_comment => {}
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            '=' | '＝' => has_sign |= !before.ends_with(['<', '>', '!', '=']) && !after.starts_with('='),
            ',' | ';' if before.ends_with('\\') => {}
            ',' if before.ends_with(is_digit) && after.starts_with(is_digit) => {}
            '\n' if before.trim_end().ends_with(['+', '-', '−', '*', '/', '=']) => {}
            ',' | ';' | '\n' if depth <= 0 => {
                found.push((start..at, has_sign));
                (start, has_sign) = (at + 1, false);
            }
            _ => {}
        }
    }
    found.push((start..typed.len(), has_sign));
    found
}

/// The `x > 0` of `y = ln x, x > 0`.
fn is_interval(statement: &str) -> bool {
    let code = statement.split('#').next().unwrap_or_default();
    code.contains(['<', '>', '≤', '≥']) && !code.contains(['(', '[', '{']) && !code.contains("if")
}

/// What a bare formula is for: the first unknown or, if the formula stands alone, the vector that holds it.
fn subject(model: &Model, is_alone: bool) -> &str {
    let first = &model.unknowns()[0];
    first
        .split('[')
        .next()
        .filter(|_| is_alone && model.shape.builder.borrow().scope.has_lists)
        .unwrap_or(first)
}

/// The entry `x[1]` that a statement calls `x1` or `x_1`, as books do, and the formula for it.
fn numbered<'a>(model: &'a Model, statement: &'a str) -> Option<(&'a str, &'a str)> {
    let (left, formula) = statement.split_once('=')?;
    let left = left.trim().trim_end_matches(&format!("({})", model.independent()));
    let name = canonical(left).replace('_', "");
    let is_taken = model.unknowns().iter().any(|own| own.replace('_', "") == name);
    let entry = model.unknowns().iter().find(|own| !is_taken && own.replace(['[', ']'], "") == name)?;
    Some((entry, formula))
}

impl<'a> Entry<'a> {
    pub fn new(model: &Model, typed: &'a str) -> Result<Self, Fault> {
        let mut text = model.text().to_owned();
        for statement in model.shape.builder.borrow().statements.iter().filter(|own| own.is_answer()) {
            text.replace_range(statement.span.range(), &" ".repeat(statement.span.range().len()));
        }
        let mut places = Vec::new();
        let mut all = statements(typed);
        all.retain(|(bytes, _)| !typed[bytes.clone()].trim().is_empty());
        let is_alone = all.len() == 1;
        for (bytes, has_sign) in all {
            let whole = typed[bytes.clone()].trim_start();
            let bare = whole.strip_prefix("exact ").or(whole.strip_prefix('='));
            let is_formula = !has_sign || whole.starts_with('=');
            let statement = bare.unwrap_or(whole);
            if statement.is_empty() || statement.starts_with('#') {
                continue;
            }
            if is_formula && is_interval(statement) {
                let name = model.independent();
                let message = format!(
                    "Leave the interval out, since points where the answer has no value are passed over. To have it judged on an interval, give the model a span, as in {name} in 1..5."
                );
                return Err(fault(Span::new(bytes.end - statement.len(), bytes.end), message));
            }
            text += "\nexact ";
            let named = if is_formula {
                Some((subject(model, is_alone), statement))
            } else {
                numbered(model, statement)
            };
            text.extend(named.into_iter().flat_map(|named| [named.0, " = "]));
            let statement = named.map_or(statement, |named| named.1);
            places.push((text.len(), bytes.end - statement.len()..bytes.end));
            text += statement;
        }
        Ok(Entry { typed, text, places })
    }

    fn place(&self, span: &Range<usize>) -> Option<Range<usize>> {
        let (start, bytes) = self.places.iter().rfind(|place| place.0 <= span.start)?;
        let [from, to] = [span.start, span.end].map(|at| bytes.start + at - start);
        (to <= bytes.end).then_some(from..to)
    }

    /// An error with its places in what was typed. One that has no place there is put on the whole of it.
    pub fn relocate(&self, mut error: Diagnostic) -> Diagnostic {
        error.span = self.place(&error.span).unwrap_or(0..self.typed.len());
        error.fixes.retain_mut(|fix| {
            let Some(span) = self.place(&fix.span).filter(|_| !fix.replacement.contains('\n')) else {
                return false;
            };
            fix.span = span;
            fix.corrected = fix.apply(self.typed);
            true
        });
        error
    }
}
