//! What books print and other programs write, rewritten as the language's own characters and tokens.
//!
//! Whatever is rewritten keeps its place in the typed text, and yields to the model's own names.

mod differentials;
mod dots;
pub mod functions;
mod orders;
pub mod pasted;
pub mod wolfram;

use std::collections::HashSet;

use super::lines::Line;
use super::scope::{Name, Scope};
use super::token::{Kind, Token};
use crate::diagnostic::{Fault, Span};

/// Makes `k_{1}` the `k1` of a model that has one, and no `k_1`.
pub fn match_subscripts(tokens: &mut [Token], text: &str, scope: &Scope) {
    let is_braced = |token: &Token| token.span.of(text).contains("_{");
    let name = |token: &Token| if let Kind::Word(name) = token.kind { Some(name) } else { None };
    let plain: HashSet<Name> = tokens.iter().filter(|token| !is_braced(token)).filter_map(name).collect();
    for token in tokens.iter_mut().filter(|token| is_braced(token)) {
        let is_numbered =
            token.span.of(text).trim_end_matches('}').ends_with(|last: char| last.is_ascii_digit());
        let braced = name(token).filter(|braced| is_numbered && !plain.contains(braced));
        if let Some(other) = braced.and_then(|braced| scope.find(&scope.spelling(braced).replace('_', ""))) {
            token.kind = Kind::Word(other);
        }
    }
}

/// Gives primes to `ẋ`, `y^(4)` and the `dy` of a differential form.
pub fn derivatives(lines: &mut [Line], text: &str, scope: &mut Scope) -> Result<(), Fault> {
    dots::rewrite(lines, text, scope);
    orders::rewrite(lines, scope);
    differentials::rewrite(lines, text, scope)
}

/// The word that is these bytes of a longer one.
fn part_of(word: Token, bytes: std::ops::Range<usize>, text: &str, scope: &mut Scope) -> Token {
    let start = word.span.range().start;
    let span = Span::new(start + bytes.start, start + bytes.end);
    Token { kind: Kind::Word(scope.intern(span.of(text))), span, spaced: word.spaced && bytes.start == 0 }
}
