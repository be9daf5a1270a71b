//! Resolves words, reading an undefined one as a product of known names where just one reading exists.

use std::collections::HashSet;

use super::ast::{Constant, Reading};
use super::builtin::Builtin;
use super::characters::{greek_letter, spelling, stem};
use super::scope::{Name, Role, Scope};
use super::token::{Keyword, Kind, Token, is_indexed, kind_at};
use crate::diagnostic::Span;

/// Longer words are not split, which keeps the search quick.
const LONGEST_PRODUCT: usize = 32;

/// The local names of a statement.
pub type Locals = HashSet<Name>;

/// The indices that `for` and `sum` bring in.
pub fn indices(tokens: &[Token]) -> Locals {
    let index = |window: &[Token]| match (window[0].kind, window[1].kind, window[2].kind) {
        (Kind::Keyword(Keyword::For) | Kind::Open(_), Kind::Word(name), Kind::Keyword(Keyword::In)) => {
            Some(name)
        }
        _ => None,
    };
    tokens.windows(3).filter_map(index).collect()
}

/// What words mean in one statement.
pub struct Vocabulary<'a> {
    pub scope: &'a Scope,
    pub locals: &'a Locals,
    pub independent: Name,
}

impl Vocabulary<'_> {
    pub fn meaning(&self, name: Name, indexed: bool) -> Option<Kind> {
        let entry = &self.scope[name];
        Some(match name {
            _ if indexed && entry.family != Role::Undefined => Kind::Defined(name),
            _ if self.locals.contains(&name) => Kind::Local(name),
            _ if name == self.independent => Kind::Independent,
            _ if entry.is_defined() => Kind::Defined(name),
            Name::E => Kind::Constant(Constant::E),
            Name::PI => Kind::Constant(Constant::Pi),
            _ => Kind::Builtin(Builtin::named(&entry.canonical)?),
        })
    }

    pub fn piece(&self, typed: &str, indexed: bool) -> Option<Kind> {
        match self.scope.find(typed) {
            Some(name) => self.meaning(name, indexed),
            None => Builtin::named(&spelling(typed)).map(Kind::Builtin),
        }
    }

    /// Every way to read the word at a position as two or three known names.
    pub fn readings(&self, tokens: &[Token], at: usize, text: &str) -> Vec<Vec<Token>> {
        let Token { span, spaced, .. } = tokens[at];
        let word = span.of(text);
        let mut readings = Vec::new();
        if word.chars().nth(LONGEST_PRODUCT).is_some() || greek_letter(stem(&spelling(word)).0).is_some() {
            return readings;
        }
        let piece = |from: usize, to: usize| {
            let kind = self.piece(&word[from..to], to == word.len() && is_indexed(tokens, at))?;
            let span = Span::new(span.start as usize + from, span.start as usize + to);
            Some(Token { kind, span, spaced: spaced && from == 0 })
        };
        let cuts = || word.char_indices().skip(1).map(|(cut, _)| cut);
        for (cut, first) in cuts().filter_map(|cut| Some((cut, piece(0, cut)?))) {
            readings.extend(piece(cut, word.len()).map(|second| vec![first, second]));
            for later in cuts().filter(|&later| later > cut) {
                readings.extend(
                    piece(cut, later).and_then(|second| Some(vec![first, second, piece(later, word.len())?])),
                );
            }
        }
        // `sine(t)` and `loge(t)` are misspelt functions, not sin(e t) and log(e t).
        let is_applied = tokens.get(at + 1).is_some_and(|next| next.kind == Kind::Open('(') && !next.spaced);
        // Nor is `sech^2(t)` a secant, in a model with an h.
        let takes_more =
            matches!(kind_at(tokens, at + 1), Kind::Caret | Kind::Open(_) | Kind::Word(_) | Kind::Number(_));
        let is_applied = is_applied || takes_more && Builtin::added(word).is_some();
        let is_function = |piece: &Token| matches!(piece.kind, Kind::Builtin(_));
        readings.retain(|pieces| {
            !is_applied || pieces.last().is_some_and(is_function) || !pieces.iter().any(is_function)
        });
        readings
    }
}

/// Replaces each word by its meaning. Undefined words stay, for the parser to report.
pub fn resolve(
    tokens: &[Token],
    locals: &Locals,
    text: &str,
    scope: &Scope,
    readings: &mut Vec<Reading>,
) -> Vec<Token> {
    let vocabulary = Vocabulary { scope, locals, independent: scope.independent() };
    let mut resolved = Vec::with_capacity(tokens.len());
    for (at, &token) in tokens.iter().enumerate() {
        let Kind::Word(name) = token.kind else {
            resolved.push(token);
            continue;
        };
        match vocabulary.meaning(name, is_indexed(tokens, at)) {
            Some(kind) => resolved.push(Token { kind, ..token }),
            None => match &vocabulary.readings(tokens, at, text)[..] {
                [only] => resolved.extend_from_slice(only),
                _ => resolved.push(token),
            },
        }
    }
    super::notation::functions::resolve(&resolved, &vocabulary, text, readings)
}
