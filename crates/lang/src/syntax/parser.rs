//! The parser's place in one statement, and its plainest errors.

use super::ast::Reading;
use super::scope::Scope;
use super::token::{Keyword, Kind, Token, kind_at};
use super::undefined::undefined;
use crate::diagnostic::{Fault, Span, fault};
use crate::limits;

pub type Parsed<T> = Result<T, Fault>;

pub struct Parser<'a> {
    pub tokens: &'a [Token],
    pub at: usize,
    pub text: &'a str,
    pub scope: &'a Scope,
    /// Directly inside `|…|`, where a bar after a value closes and does not open.
    pub in_bars: bool,
    /// In a boundary condition, where the bracket after an unknown holds a point.
    pub in_condition: bool,
    pub readings: Vec<Reading>,
    depth: usize,
}

impl<'a> Parser<'a> {
    pub fn new(tokens: &'a [Token], text: &'a str, scope: &'a Scope) -> Self {
        Parser {
            tokens,
            at: 0,
            text,
            scope,
            in_bars: false,
            in_condition: false,
            readings: Vec::new(),
            depth: 0,
        }
    }

    pub fn peek(&self) -> Kind {
        kind_at(self.tokens, self.at)
    }

    /// Whether the next token touches the one before.
    pub fn is_tight(&self) -> bool {
        self.tokens.get(self.at).is_some_and(|token| !token.spaced)
    }

    /// The span of the next token, or of the last one at the end.
    pub fn here(&self) -> Span {
        self.tokens.get(self.at).or(self.tokens.last()).map_or(Span::default(), |token| token.span)
    }

    pub fn previous(&self) -> Span {
        self.tokens.get(self.at.wrapping_sub(1)).map_or(Span::default(), |token| token.span)
    }

    pub fn since(&self, start: Span) -> Span {
        start.to(self.previous())
    }

    pub fn eat(&mut self, kind: Kind) -> bool {
        let found = self.peek() == kind;
        self.at += usize::from(found);
        found
    }

    pub fn eat_keyword(&mut self, keyword: Keyword) -> bool {
        self.eat(Kind::Keyword(keyword))
    }

    pub fn primes(&mut self) -> u32 {
        let mut count = 0;
        while let Kind::Primes(more) = self.peek() {
            count += more;
            self.at += 1;
        }
        count
    }

    /// Takes a token that must come next, or explains what is missing.
    pub fn expect(&mut self, kind: Kind, message: &str) -> Parsed<()> {
        if self.eat(kind) { Ok(()) } else { Err(self.missing(message)) }
    }

    pub fn missing(&self, message: &str) -> Fault {
        match self.peek() {
            Kind::Stray(_) => self.unexpected(),
            _ => fault(self.here(), message),
        }
    }

    /// Parses something one level deeper.
    pub fn nested<T>(&mut self, parse: fn(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == limits::NESTING {
            return Err(limits::too_deep(self.here()));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    pub fn finish(&self) -> Parsed<()> {
        if self.peek() == Kind::End { Ok(()) } else { Err(self.unexpected()) }
    }

    /// The error for a token that cannot come where it does.
    #[cold]
    pub fn unexpected(&self) -> Fault {
        let (span, shown) = (self.here(), self.here().quote(self.text));
        let message = match self.peek() {
            Kind::Word(name) => return undefined(self.tokens, self.at, name, self.text, self.scope),
            Kind::Stray('\\') => format!("The LaTeX command {shown} is not read here. Write it as plain text."),
            Kind::Stray('%') => "The sign % has no meaning here. Start a comment with #, and write mod(a, b) for a remainder.".into(),
            Kind::Stray('.') => "This full stop is not part of a number. Write a product with * or a space.".into(),
            Kind::Stray('∞') => "Infinity cannot be used as a number. Use a large one.".into(),
            Kind::Stray('\u{fffd}') => "A character was lost here when the text was saved. Type it again, and save as UTF-8.".into(),
            Kind::Stray(c) if c.is_control() => format!("The control character U+{:04X} cannot be part of a model.", c as u32),
            Kind::Stray(_) => format!("The character {shown} has no meaning in a model."),
            Kind::Equals => "There is a second = here. Put each statement on its own line, or separate them with ;.".into(),
            Kind::Assign => return fault(span, "The sign := is only for the actions of a when. Use = here.").replace(span, "="),
            Kind::Comma => "This comma separates nothing here. Write decimals with a point, and put ; between statements.".into(),
            Kind::Dots => "A range needs the word in before it, as in t in 0..10 or a = 1 in 0..3.".into(),
            Kind::Keyword(Keyword::If) => "A condition comes first, as in if t < 1 then 5 else 0.".into(),
            _ => format!("{shown} was not expected here."),
        };
        fault(span, message)
    }

    /// The error for a place that needs a value and has none.
    #[cold]
    pub fn no_value(&self) -> Fault {
        match self.peek() {
            Kind::Word(_) | Kind::Stray(_) => self.unexpected(),
            _ if self.tokens.is_empty() => {
                fault(Span::default(), "There is nothing here. Type an expression.")
            }
            _ if self.at == 0 => {
                fault(self.here(), format!("A value is missing before {}.", self.here().quote(self.text)))
            }
            _ => fault(
                self.previous(),
                format!("A value is missing after {}.", self.previous().quote(self.text)),
            ),
        }
    }
}
