//! An answer that is typed apart from its model, as the `exact` lines that it stands for.

use std::ops::Range;

use crate::diagnostic::Diagnostic;
use crate::model::Model;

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

impl<'a> Entry<'a> {
    pub fn new(model: &Model, typed: &'a str) -> Self {
        let mut text = model.text().to_owned();
        for statement in model.shape.builder.borrow().statements.iter().filter(|own| own.is_answer()) {
            text.replace_range(statement.span.range(), &" ".repeat(statement.span.range().len()));
        }
        let mut places = Vec::new();
        for (bytes, has_sign) in statements(typed) {
            let whole = typed[bytes.clone()].trim_start();
            let bare = whole.strip_prefix("exact ").or(whole.strip_prefix('='));
            let is_formula = !has_sign || whole.starts_with('=');
            let statement = bare.unwrap_or(whole);
            if statement.is_empty() || statement.starts_with('#') {
                continue;
            }
            text += "\nexact ";
            if is_formula {
                text.extend([&model.unknowns()[0], " = "]);
            }
            places.push((text.len(), bytes.end - statement.len()..bytes.end));
            text += statement;
        }
        Entry { typed, text, places }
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
