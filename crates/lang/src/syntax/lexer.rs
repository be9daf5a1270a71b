//! Characters to tokens.

use super::ast::Relation;
use super::characters::{continues_name, is_invisible, is_line_break, lowered, plain, starts_name};
use super::notation;
use super::scope::Scope;
use super::token::{Keyword, Kind, Token};
use crate::diagnostic::{Fault, Span};
use crate::limits;

const RESERVED: [(&str, Keyword); 7] = [
    ("if", Keyword::If),
    ("then", Keyword::Then),
    ("else", Keyword::Else),
    ("and", Keyword::And),
    ("or", Keyword::Or),
    ("not", Keyword::Not),
    ("in", Keyword::In),
];

/// A visible character in its plain form.
#[derive(Clone, Copy)]
pub struct Character {
    pub plain: char,
    pub raised: bool,
    pub span: Span,
}

/// Parts two words that touch, as in `\omega\tau`. Being invisible, it is never among the typed characters.
pub const WORD_BREAK: char = '\u{200b}';

pub fn tokens(text: &str, scope: &mut Scope) -> Result<Vec<Token>, Fault> {
    if text.len() > limits::TEXT_BYTES {
        return Err(limits::too_long());
    }
    let characters: Vec<Character> = (text.char_indices().filter(|&(_, c)| !is_invisible(c)))
        .map(|(at, c)| Character {
            plain: lowered(c).unwrap_or(plain(c)),
            raised: lowered(c).is_some(),
            span: Span::new(at, at + c.len_utf8()),
        })
        .collect();
    let characters = notation::pasted::clean(&characters);

    let mut tokens: Vec<Token> = Vec::new();
    let (mut at, mut spaced, mut raised) = (0, true, false);
    loop {
        // A run of superscripts reads as one bracketed exponent.
        let next = characters.get(at);
        if raised != next.is_some_and(|c| c.raised) {
            raised = !raised;
            let span = if raised { characters[at].span.before() } else { characters[at - 1].span.after() };
            let kinds: &[Kind] = if raised { &[Kind::Caret, Kind::Open('(')] } else { &[Kind::Close(')')] };
            tokens.extend(kinds.iter().map(|&kind| Token { kind, span, spaced: false }));
        }
        let Some(first) = next else {
            let mut tokens = notation::subscripts::put_before_primes(&tokens, text, scope);
            notation::subscripts::match_braced(&mut tokens, text, scope);
            return Ok(tokens);
        };
        if first.plain.is_whitespace() && !is_line_break(first.plain) || first.plain == WORD_BREAK {
            (at, spaced) = (at + 1, spaced || first.plain != WORD_BREAK);
            continue;
        }
        let (kind, length) = token(&characters[at..], scope);
        tokens.push(Token { kind, span: first.span.to(characters[at + length - 1].span), spaced });
        (at, spaced) = (at + length, kind == Kind::Newline);
    }
}

/// The token at the start of the characters, and how many of them it takes.
fn token(rest: &[Character], scope: &mut Scope) -> (Kind, usize) {
    let peek = |at: usize| rest.get(at).filter(|c| c.raised == rest[0].raised).map_or('\0', |c| c.plain);
    let run = |from: usize, test: fn(char) -> bool| (from..).find(|&at| !test(peek(at))).unwrap_or(from);
    let text = |length: usize| rest[..length].iter().map(|c| c.plain).collect::<String>();
    let digit = |c: char| c.is_ascii_digit();

    match (peek(0), peek(1)) {
        ('#', _) => (Kind::Comment, rest.iter().take_while(|c| !is_line_break(c.plain)).count()),
        ('0'..='9', _) | ('.', '0'..='9') => {
            let mut end = run(0, digit);
            if peek(end) == '.' && peek(end + 1) != '.' {
                end = run(end + 1, digit);
            }
            let exponent = end + 1 + usize::from(matches!(peek(end + 1), '+' | '-'));
            if matches!(peek(end), 'e' | 'E') && digit(peek(exponent)) {
                end = run(exponent, digit);
            }
            (Kind::Number(text(end).parse().unwrap_or(f64::INFINITY)), end)
        }
        (first, _) if starts_name(first) => {
            let word = text(run(1, continues_name));
            let reserved = RESERVED.iter().find(|(keyword, _)| keyword.eq_ignore_ascii_case(&word));
            let kind =
                reserved.map_or_else(|| Kind::Word(scope.intern(&word)), |entry| Kind::Keyword(entry.1));
            (kind, word.chars().count())
        }
        (first, _) if primes(first) > 0 => {
            let end = run(0, |c| primes(c) > 0);
            (Kind::Primes((0..end).map(|at| primes(peek(at))).sum()), end)
        }
        ('.', '.') => (Kind::Dots, 2 + usize::from(peek(2) == '.')),
        ('*', '*') => (Kind::Caret, 2),
        (':', '=') => (Kind::Assign, 2),
        ('<', '=') => (Kind::Relation(Relation::AtMost), 2),
        ('>', '=') => (Kind::Relation(Relation::AtLeast), 2),
        ('=', '=') => (Kind::Relation(Relation::Equal), 2),
        ('!', '=') => (Kind::Relation(Relation::Unequal), 2),
        (single, _) => (symbol(single), 1),
    }
}

fn primes(c: char) -> u32 {
    match c {
        '\'' | '˙' => 1,
        '"' | '¨' => 2,
        '‴' => 3,
        '⁗' => 4,
        _ => 0,
    }
}

fn symbol(c: char) -> Kind {
    match c {
        '(' | '[' | '{' => Kind::Open(c),
        ')' | ']' | '}' => Kind::Close(c),
        '|' => Kind::Bar,
        '√' => Kind::Root,
        '!' => Kind::Factorial,
        '+' => Kind::Plus,
        '-' => Kind::Minus,
        '*' => Kind::Times,
        '/' => Kind::Slash,
        '^' => Kind::Caret,
        '<' => Kind::Relation(Relation::Less),
        '>' => Kind::Relation(Relation::Greater),
        '≤' => Kind::Relation(Relation::AtMost),
        '≥' => Kind::Relation(Relation::AtLeast),
        '≠' => Kind::Relation(Relation::Unequal),
        '=' => Kind::Equals,
        '≔' => Kind::Assign,
        ':' => Kind::Colon,
        ',' => Kind::Comma,
        ';' => Kind::Semicolon,
        '…' | '‥' => Kind::Dots,
        '∈' => Kind::Keyword(Keyword::In),
        '½' => Kind::Number(0.5),
        '¼' => Kind::Number(0.25),
        '¾' => Kind::Number(0.75),
        _ if is_line_break(c) => Kind::Newline,
        _ => Kind::Stray(c),
    }
}
