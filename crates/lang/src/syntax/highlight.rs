//! What each part of a text is, for an editor to colour. It does its best with a text that is wrong.

use super::builtin::Builtin;
use super::scope::{Name, Role, Scope};
use super::token::{Kind, Token};
use super::{declare, lexer, lines, method};

/// How many lines with unmatched brackets are set aside, so that the rest keep their colours.
const MOST_BROKEN_LINES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Highlight {
    Plain,
    Comment,
    Number,
    Keyword,
    Function,
    Unknown,
    Parameter,
}

/// One for each byte of the text.
pub fn highlight(text: &str) -> Vec<Highlight> {
    let mut scope = Scope::default();
    let tokens = lexer::tokens(text, &mut scope).unwrap_or_default();
    let (mut sound, mut statements) = (tokens.clone(), Vec::new());
    let cuts = method::cut(&mut sound, text);
    for _ in 0..=MOST_BROKEN_LINES {
        match lines::split(&sound, text, &mut scope) {
            Ok(lines) => {
                statements = lines;
                break;
            }
            Err(fault) => {
                let line = fault.line_span(text);
                sound.retain(|token| !line.contains(&token.span.range().start));
            }
        }
    }
    // What was declared before a fault still holds.
    let _ = declare::declare(&mut statements, text, &mut scope);

    let mut highlights = vec![Highlight::Plain; text.len()];
    let mut paint = |tokens: &[Token]| {
        let mut last = Highlight::Plain;
        for token in tokens {
            last = of_kind(token.kind, last, &scope);
            if let Some(bytes) = highlights.get_mut(token.span.range()) {
                bytes.fill(last);
            }
        }
    };
    paint(&tokens);
    statements.iter().for_each(|statement| paint(&statement.tokens));
    for cut in &cuts {
        let is_own = |token: &&Token| ["t", "y", "h", "f", "n"].contains(&token.span.of(text));
        let own = cut.body.iter().filter(is_own).map(|token| (token, Highlight::Plain));
        for (token, highlight) in
            own.chain(cut.end.iter().chain([&cut.keyword]).map(|word| (word, Highlight::Keyword)))
        {
            highlights[token.span.range()].fill(highlight);
        }
    }
    highlights
}

fn of_kind(kind: Kind, last: Highlight, scope: &Scope) -> Highlight {
    match kind {
        Kind::Comment => Highlight::Comment,
        Kind::Number(_) | Kind::PowerOfTen(_) | Kind::Constant(_) => Highlight::Number,
        Kind::Keyword(_) => Highlight::Keyword,
        Kind::Builtin(_) | Kind::Root => Highlight::Function,
        Kind::Word(name) | Kind::Defined(name) => of_name(name, scope),
        Kind::Primes(_) => last,
        _ => Highlight::Plain,
    }
}

fn of_name(name: Name, scope: &Scope) -> Highlight {
    let entry = &scope[name];
    match entry.role(entry.role == Role::Undefined) {
        Role::Unknown => Highlight::Unknown,
        Role::Constant => Highlight::Parameter,
        Role::Function { .. } => Highlight::Function,
        Role::Undefined if Builtin::named(&entry.canonical).is_some() => Highlight::Function,
        Role::Undefined | Role::Quantity => Highlight::Plain,
    }
}
