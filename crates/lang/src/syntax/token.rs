//! Tokens, and ways to look along them.

use super::ast::{Constant, Relation};
use super::builtin::Builtin;
use super::scope::Name;
use crate::diagnostic::Span;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
    /// Whether white space comes before it.
    pub spaced: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Number(f64),
    /// The `x 10^-4` that ends a number.
    PowerOfTen(i32),
    /// A word not yet resolved or, once the parser sees it, undefined.
    Word(Name),
    /// A name that the model defines.
    Defined(Name),
    /// An index of `for` or `sum`, or an argument of a function.
    Local(Name),
    ModeName(Name),
    Independent,
    Constant(Constant),
    Builtin(Builtin),
    Keyword(Keyword),
    Primes(u32),
    Open(char),
    Close(char),
    Bar,
    Root,
    Factorial,
    Plus,
    Minus,
    Times,
    Slash,
    Caret,
    /// `^T`
    Transposed,
    Relation(Relation),
    Equals,
    Assign,
    Colon,
    Comma,
    Semicolon,
    Dots,
    Newline,
    Comment,
    /// A character that has no place in the language.
    Stray(char),
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyword {
    // Reserved everywhere.
    If,
    Then,
    Else,
    And,
    Or,
    Not,
    In,
    // Keywords only where a statement needs them, so `start` and `end` can still be names.
    For,
    Exact,
    History,
    Find,
    Guess,
    When,
    Rises,
    Falls,
    Crosses,
    To,
    Goto,
    Stop,
    Record,
    Mode,
    End,
    Start,
}

pub fn kind_at(tokens: &[Token], at: usize) -> Kind {
    tokens.get(at).map_or(Kind::End, |token| token.kind)
}

/// The position of the bracket that closes the one at `open`, or the length if there is none.
pub fn closing(tokens: &[Token], open: usize) -> usize {
    let mut depth = 0;
    let closes = |token: &Token| {
        depth += match token.kind {
            Kind::Open(_) => 1,
            Kind::Close(_) => -1,
            _ => 0,
        };
        depth <= 0
    };
    tokens[open..].iter().position(closes).map_or(tokens.len(), |offset| open + offset)
}

/// The positions of tokens that are outside all brackets and the conditions of all `if`s.
pub fn outermost(tokens: &[Token]) -> impl Iterator<Item = usize> {
    let mut depth = 0;
    (0..tokens.len()).filter(move |&at| {
        match tokens[at].kind {
            Kind::Open(_) | Kind::Keyword(Keyword::If) => depth += 1,
            Kind::Close(_) | Kind::Keyword(Keyword::Then) => depth -= 1,
            _ => return depth == 0,
        }
        false
    })
}

pub fn has_primes(tokens: &[Token]) -> bool {
    tokens.iter().any(|token| matches!(token.kind, Kind::Primes(_)))
}

/// Whether the name at this position has an index in square brackets.
pub fn is_indexed(tokens: &[Token], at: usize) -> bool {
    let after = if matches!(kind_at(tokens, at + 1), Kind::Primes(_)) { at + 2 } else { at + 1 };
    kind_at(tokens, after) == Kind::Open('[')
}

/// A name with its index, primes and bracketed arguments, as in `x[k]'(0)`.
pub struct Head<'a> {
    pub name: Name,
    pub index: Option<&'a [Token]>,
    pub primes: u32,
    pub arguments: Option<&'a [Token]>,
    /// How many tokens it covers.
    pub length: usize,
}

impl<'a> Head<'a> {
    /// The head with which the tokens begin.
    pub fn leading(tokens: &'a [Token]) -> Option<Head<'a>> {
        let Kind::Word(name) = kind_at(tokens, 0) else { return None };
        let mut head = Head { name, index: None, primes: 0, arguments: None, length: 1 };
        while head.arguments.is_none() {
            let part = match kind_at(tokens, head.length) {
                Kind::Primes(count) => {
                    head.primes += count;
                    head.length += 1;
                    continue;
                }
                Kind::Open('[') if head.index.is_none() => &mut head.index,
                Kind::Open('(') => &mut head.arguments,
                _ => break,
            };
            let close = closing(tokens, head.length);
            *part = Some(&tokens[head.length + 1..close]);
            head.length = close + 1;
        }
        Some(head)
    }

    /// The head that is all of these tokens.
    pub fn whole(tokens: &'a [Token]) -> Option<Head<'a>> {
        Head::leading(tokens).filter(|head| head.length == tokens.len())
    }
}
