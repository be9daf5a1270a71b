//! Divides tokens into statements, and marks the keywords that depend on their place.

use super::ast::Reading;
use super::builtin::Builtin;
use super::commas::is_between_digits;
use super::scope::Scope;
use super::token::{Keyword, Kind, Token, kind_at};
use crate::diagnostic::{Fault, Span, fault};

/// What kind of statement a line holds, where no keyword says so.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Keyword,
    Span,
    Window,
    Define,
    Function,
    Initial,
    Condition,
    Equation,
}

/// The tokens of one statement.
pub struct Line {
    pub tokens: Vec<Token>,
    pub comment: Option<Span>,
    pub purpose: Purpose,
    /// The choices made before it is parsed.
    pub readings: Vec<Reading>,
}

impl Line {
    pub fn new(tokens: Vec<Token>) -> Line {
        Line { tokens, comment: None, purpose: Purpose::Keyword, readings: Vec::new() }
    }

    /// What follows its `for`s.
    pub fn body(&self) -> &[Token] {
        let mut body = &self.tokens[..];
        while kind_at(body, 0) == Kind::Keyword(Keyword::For) {
            let colon = body.iter().position(|token| token.kind == Kind::Colon);
            body = &body[colon.map_or(body.len(), |colon| colon + 1)..];
        }
        body
    }
}

pub fn split(tokens: &[Token], text: &str, scope: &mut Scope) -> Result<Vec<Line>, Fault> {
    let tokens = &super::notation::wolfram::unwrap(tokens, scope)[..];
    let mut lines = Vec::new();
    let mut current: Vec<Token> = Vec::new();
    let mut brackets = Brackets::default();
    let (mut in_event, mut at_head, mut in_loop_head, mut has_sign) = (false, true, false, false);
    let own = ["exact", "find", "guess"].map(|word| {
        tokens.windows(2).any(|pair| {
            let is_call = matches!(pair[1].kind, Kind::Open(_)) && !pair[1].spaced;
            pair[0].span.of(text) == word
                && (is_call || matches!(pair[1].kind, Kind::Equals | Kind::Primes(_)))
        })
    });

    for (at, &token) in tokens.iter().enumerate() {
        let last = current.last().map_or(Kind::End, |token| token.kind);
        let ends = match token.kind {
            Kind::Newline | Kind::Comment => {
                !goes_on(last, &tokens[at..]) || breaks_off(last, has_sign, &tokens[at..])
            }
            Kind::Semicolon => true,
            Kind::Comma => !in_event && !is_between_digits(token.span, text),
            Kind::Colon => current.len() == 2 && current[0].kind == Kind::Keyword(Keyword::Mode),
            _ => false,
        };
        brackets.follow(token, current.last(), text)?;
        if ends && brackets.open.is_empty() {
            if !current.is_empty() {
                lines.push(Line::new(std::mem::take(&mut current)));
            }
            let trails = at > 0 && tokens[at - 1].kind != Kind::Newline;
            if let (Kind::Comment, true, Some(line)) = (token.kind, trails, lines.last_mut()) {
                line.comment = Some(token.span);
            }
            (in_event, at_head, in_loop_head, has_sign) = (false, true, false, false);
        } else if !matches!(token.kind, Kind::Newline | Kind::Comment) {
            let names_mode = matches!(last, Kind::Keyword(Keyword::Mode | Keyword::Goto))
                || current.len() >= 2 && current[current.len() - 2].kind == Kind::Keyword(Keyword::Start);
            let word = || token.span.of(text).to_ascii_lowercase();
            let kind = match token.kind {
                Kind::Word(_) | Kind::Number(_) if names_mode => {
                    Kind::ModeName(scope.intern(token.span.of(text)))
                }
                Kind::Word(_) if at_head => {
                    leading_keyword(&word(), &tokens[at + 1..], own).map_or(token.kind, Kind::Keyword)
                }
                Kind::Word(_) if in_event => {
                    event_keyword(&word(), last, kind_at(tokens, at + 1)).map_or(token.kind, Kind::Keyword)
                }
                other => other,
            };
            has_sign |= kind == Kind::Equals;
            in_event |= kind == Kind::Keyword(Keyword::When);
            at_head = in_loop_head && kind == Kind::Colon;
            in_loop_head = in_loop_head && !at_head || kind == Kind::Keyword(Keyword::For);
            current.push(Token { kind, ..token });
        }
    }
    brackets.finish(current.last())?;
    if !current.is_empty() {
        lines.push(Line::new(current));
    }
    Ok(lines)
}

/// Whether a statement carries on past a line break.
fn goes_on(last: Kind, rest: &[Token]) -> bool {
    use super::token::Keyword::{And, Else, In, Not, Or, Then};
    use super::token::Kind::*;
    let next = || rest.iter().take(8).map(|token| token.kind).find(|kind| !matches!(kind, Newline | Comment));
    matches!(
        last,
        Plus | Minus | Times | Slash | Caret | Relation(_) | Equals | Assign | Colon | Comma | Dots
    ) || matches!(last, Keyword(Then | Else | And | Or | Not | In))
        || matches!(next(), Some(Keyword(Then | Else)))
}

/// Whether an operator is left dangling before a line that is a statement of its own.
fn breaks_off(last: Kind, has_sign: bool, rest: &[Token]) -> bool {
    let ends =
        |token: &&Token| matches!(token.kind, Kind::Newline | Kind::Comment | Kind::Semicolon | Kind::Comma);
    matches!(last, Kind::Plus | Kind::Minus | Kind::Times | Kind::Slash | Kind::Caret)
        && rest[0].kind == Kind::Newline
        && has_sign
        && rest[1..].iter().take_while(|token| !ends(token)).any(|token| token.kind == Kind::Equals)
}

/// The flags say whether the model has a name of its own that is spelt as each of three keywords.
fn leading_keyword(
    word: &str,
    rest: &[Token],
    [has_own_exact, has_own_find, has_own_guess]: [bool; 3],
) -> Option<Keyword> {
    let next = kind_at(rest, 0);
    let is_name = matches!(next, Kind::Equals | Kind::Primes(_));
    let before_word = matches!(next, Kind::Word(_));
    let before_value = matches!(next, Kind::Number(_) | Kind::Open(_) | Kind::Minus | Kind::Bar | Kind::Root)
        && rest[0].spaced;
    let is_last = |at| {
        matches!(kind_at(rest, at), Kind::End | Kind::Newline | Kind::Comment | Kind::Semicolon | Kind::Comma)
    };
    let alone = is_last(0);
    Some(match word {
        "for" if before_word => Keyword::For,
        "exact" if before_word || before_value && !has_own_exact => Keyword::Exact,
        "history" if before_word => Keyword::History,
        "find" if before_word && (kind_at(rest, 1) == Kind::Equals || is_last(1)) && !has_own_find => {
            Keyword::Find
        }
        "guess" if before_word && !has_own_guess => Keyword::Guess,
        "mode" if before_word || alone || matches!(next, Kind::Number(_)) => Keyword::Mode,
        "end" if alone || before_word => Keyword::End,
        "start" if next == Kind::Keyword(Keyword::In) => Keyword::Start,
        "when" if !is_name => Keyword::When,
        _ => return None,
    })
}

fn event_keyword(word: &str, last: Kind, next: Kind) -> Option<Keyword> {
    let starts_action = matches!(last, Kind::Colon | Kind::Comma)
        && !matches!(next, Kind::Assign | Kind::Primes(_) | Kind::Open(_) | Kind::Close(_));
    Some(match word {
        "rises" => Keyword::Rises,
        "falls" => Keyword::Falls,
        "crosses" => Keyword::Crosses,
        "to" if matches!(last, Kind::Keyword(Keyword::Rises | Keyword::Falls)) => Keyword::To,
        "goto" if starts_action => Keyword::Goto,
        "stop" if starts_action => Keyword::Stop,
        "record" if starts_action => Keyword::Record,
        _ => return None,
    })
}

pub fn partner(open: char) -> char {
    match open {
        '(' => ')',
        '[' => ']',
        '⟦' => '⟧',
        _ => '}',
    }
}

/// The brackets still open.
#[derive(Default)]
struct Brackets {
    open: Vec<Open>,
    /// How many were open at a semicolon, and the error if that ended a statement and not a matrix's row.
    parted: Option<(usize, Fault)>,
}

struct Open {
    bracket: char,
    span: Span,
    /// Where its statement would have ended without it.
    line_end: Option<Span>,
    /// At how many places it could close: after a function's first term, or a group's second, or any later one.
    places: usize,
    /// Whether it is a brace of cases, which a book leaves open, and no other statement has begun.
    in_cases: bool,
}

impl Brackets {
    fn follow(&mut self, token: Token, last: Option<&Token>, text: &str) -> Result<(), Fault> {
        if let Some(brace) = self.open.last_mut().filter(|open| open.bracket == '{') {
            match token.kind {
                Kind::Relation(_) if brace.line_end.is_none() => (brace.in_cases, brace.places) = (true, 0),
                Kind::Newline | Kind::Comment | Kind::Comma if brace.in_cases => {
                    brace.line_end = last.map(|token| token.span.after())
                }
                Kind::Equals => brace.in_cases = false,
                _ => {}
            }
        }
        match token.kind {
            Kind::Open(bracket) => {
                let is_call = last.is_some_and(|last| {
                    last.kind == Kind::Caret || Builtin::named(last.span.of(text)).is_some()
                });
                self.open.push(Open {
                    bracket,
                    span: token.span,
                    line_end: None,
                    places: usize::from(is_call),
                    in_cases: false,
                });
            }
            Kind::Plus | Kind::Minus if last.is_some_and(|last| !matches!(last.kind, Kind::Open(_))) => {
                if let Some(open) = self.open.last_mut().filter(|open| open.line_end.is_none()) {
                    open.places += 1;
                }
            }
            Kind::Close(bracket) => match self.open.pop() {
                None => {
                    // Only the writer knows where it opened, and without it `2) y' = y` would run.
                    let message = format!(
                        "This closing bracket {} has no opening bracket. Add one, or remove this.",
                        token.span.of(text)
                    );
                    return Err(fault(token.span, message));
                }
                Some(Open { bracket: open, .. }) if partner(open) != bracket => {
                    let message =
                        format!("The bracket {open} is closed by {bracket}, which does not match it.");
                    return Err(fault(token.span, message).replace(token.span, partner(open)));
                }
                Some(_) => drop(self.parted.take_if(|parted| parted.0 > self.open.len())),
            },
            Kind::Stray('\u{1b}') => {
                // The code that follows holds a bracket, which would otherwise get the blame.
                return Err(fault(
                    token.span,
                    "This is a terminal's colour code. Copy the model as plain text.",
                ));
            }
            Kind::Semicolon if self.parted.is_none() => {
                // A matrix that is left open does not end at its first row.
                let has_rows = self.open.last().is_some_and(|open| open.bracket == '[' || open.in_cases);
                self.parted =
                    self.finish(last).err().map(|unclosed| (self.open.len(), unclosed.fixable_if(!has_rows)));
            }
            Kind::Equals if self.parted.is_some() => self.finish(last)?,
            Kind::Newline | Kind::Comment => {
                for open in self.open.iter_mut().rev().take_while(|open| open.line_end.is_none()) {
                    open.line_end = last.map(|token| token.span.after());
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn finish(&self, last: Option<&Token>) -> Result<(), Fault> {
        if let Some((_, unclosed)) = &self.parted {
            return Err(unclosed.clone());
        }
        let (Some(&Open { bracket, span, line_end, places, in_cases }), Some(last)) =
            (self.open.last(), last)
        else {
            return Ok(());
        };
        let close = partner(bracket);
        let unclosed = fault(span, format!("The bracket {bracket} is never closed."));
        Err(unclosed
            .offer(format!("Add {close}"), line_end.filter(|_| !in_cases).unwrap_or(last.span.after()), close)
            .fixable_if(places <= 1))
    }
}
