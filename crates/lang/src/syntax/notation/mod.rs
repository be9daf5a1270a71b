//! What books print and other programs write, rewritten as the language's own characters and tokens.
//!
//! Whatever is rewritten keeps its place in the typed text, and yields to the model's own names.

mod cases;
mod differentials;
mod dots;
pub mod functions;
mod operators;
mod orders;
pub mod pasted;
mod prose;
mod sigma;
pub mod subscripts;
pub mod wolfram;

use super::lines::Line;
use super::scope::Scope;
use super::token::{Kind, Token};
use crate::diagnostic::{Fault, Span};

/// Reads the words between statements, cases in a brace, and the sign of a sum.
pub fn sentences(lines: &mut Vec<Line>, text: &str, scope: &mut Scope) -> Result<(), Fault> {
    prose::unlink(lines, text, scope);
    for line in lines {
        line.tokens = sigma::rewrite(&cases::rewrite(&line.tokens, text)?, text, scope);
    }
    Ok(())
}

/// Gives primes to `ẋ`, `y^(4)`, `Dy` and the `dy` of a differential form, and reads what waited for them.
pub fn derivatives(lines: &mut Vec<Line>, text: &str, scope: &mut Scope) -> Result<(), Fault> {
    dots::rewrite(lines, text, scope);
    orders::read_numerals(lines, scope);
    orders::rewrite(lines, scope);
    differentials::rewrite(lines, text, scope)?;
    operators::rewrite(lines, text, scope)?;
    prose::place_conditions(lines, text, scope)?;
    prose::set_remarks_aside(lines, text, scope)
}

/// The word that is these bytes of a longer one.
fn part_of(word: Token, bytes: std::ops::Range<usize>, text: &str, scope: &mut Scope) -> Token {
    let start = word.span.range().start;
    let span = Span::new(start + bytes.start, start + bytes.end);
    Token { kind: Kind::Word(scope.intern(span.of(text))), span, spaced: word.spaced && bytes.start == 0 }
}
