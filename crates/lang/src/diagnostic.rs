//! Errors, with their place, cause and fixes.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::limits;
use crate::syntax::characters::{BYTE_ORDER_MARK, is_line_break};

/// Why a model or a run is refused.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagnostic {
    /// Bytes of the original text. Empty, at the start, when the fault lies in a setting.
    pub span: Range<usize>,
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1, in characters.
    pub column: usize,
    pub message: String,
    pub fixes: Vec<Fix>,
    pub cause: Cause,
}

/// The kinds of error that a caller may want to word in its own way.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cause {
    /// The text has several readings, which are its fixes.
    Ambiguous,
    /// A name has no meaning.
    Undefined,
    /// An initial value is missing.
    NoStart,
    Other,
}

/// An edit that mends an error.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fix {
    /// Short enough for a button.
    pub label: String,
    pub span: Range<usize>,
    pub replacement: String,
    /// The lines that the edit touches, as they read after it.
    pub corrected: String,
}

impl Fix {
    /// The whole text after the edit.
    pub fn apply(&self, text: &str) -> String {
        match (text.get(..self.span.start), text.get(self.span.end..)) {
            (Some(before), Some(after)) => [before, &self.replacement, after].concat(),
            _ => text.into(),
        }
    }
}

impl Diagnostic {
    /// An error that has no place in the text, such as a bad setting.
    pub fn new(message: impl Into<String>) -> Self {
        Diagnostic {
            span: 0..0,
            line: 1,
            column: 1,
            message: message.into(),
            fixes: Vec::new(),
            cause: Cause::Other,
        }
    }

    /// Whether it points at some part of the text.
    pub fn has_place(&self) -> bool {
        self.span != (0..0)
    }

    /// The bytes of the line on which it starts.
    pub fn line_span(&self, text: &str) -> Range<usize> {
        whole_lines(text, &within(text, &(self.span.start..self.span.start)))
    }

    pub(crate) fn because(mut self: Box<Self>, cause: Cause) -> Fault {
        self.cause = cause;
        self
    }

    /// Withdraws its fixes unless they are sure to keep the model's meaning. A fix that guesses is worse than
    /// none, since the different model that it makes may run.
    pub(crate) fn fixable_if(mut self: Box<Self>, is_sure: bool) -> Fault {
        self.fixes.retain(|_| is_sure);
        self
    }

    /// Offers a replacement that is its own label.
    pub(crate) fn replace(self: Box<Self>, span: Span, replacement: impl Into<String>) -> Fault {
        let replacement = replacement.into();
        self.offer(shorten(&replacement), span, replacement)
    }

    pub(crate) fn offer(
        mut self: Box<Self>,
        label: impl Into<String>,
        span: Span,
        text: impl Into<String>,
    ) -> Fault {
        let (label, replacement) = (label.into(), text.into());
        self.fixes.push(Fix { label, span: span.range(), replacement, corrected: String::new() });
        self
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "line {}, column {}: {}", self.line, self.column, self.message)
    }
}

impl std::error::Error for Diagnostic {}

/// A diagnostic whose line and column are still to be worked out. Boxed to keep the parser's frames small.
pub(crate) type Fault = Box<Diagnostic>;

impl From<Fault> for Vec<Fault> {
    fn from(fault: Fault) -> Self {
        vec![fault]
    }
}

pub(crate) fn fault(span: Span, message: impl Into<String>) -> Fault {
    Box::new(Diagnostic { span: span.range(), ..Diagnostic::new(message) })
}

/// Bytes of the original text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Span {
        Span { start: start as u32, end: end as u32 }
    }

    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end.max(self.start) }
    }

    pub fn cover(self, other: Span) -> Span {
        Span { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    pub fn before(self) -> Span {
        Span { end: self.start, ..self }
    }

    pub fn after(self) -> Span {
        Span { start: self.end, ..self }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn of(self, text: &str) -> &str {
        text.get(self.range()).unwrap_or_default()
    }

    /// The text, cut to a length that suits a message.
    pub fn quote(self, text: &str) -> String {
        shorten(self.of(text))
    }
}

pub(crate) fn shorten(text: &str) -> String {
    const LONGEST: usize = 60;
    let mut words: String = text
        .split_whitespace()
        .flat_map(|word| " ".chars().chain(word.chars()))
        .skip(1)
        .take(LONGEST + 1)
        .collect();
    if words.chars().count() > LONGEST {
        words.pop();
        words.push('…');
    }
    words
}

/// Where each line of a text starts.
#[derive(Default)]
pub(crate) struct Lines(Vec<usize>);

impl Lines {
    pub fn new(text: &str) -> Lines {
        let ends_line = |&(at, c): &(usize, char)| is_line_break(c) && !text[at..].starts_with("\r\n");
        let starts = text.char_indices().filter(ends_line).map(|(at, c)| at + c.len_utf8());
        Lines([0].into_iter().chain(starts).collect())
    }

    /// The line that holds a byte, counted from 1.
    pub fn number(&self, byte: usize) -> usize {
        self.0.partition_point(|&start| start <= byte)
    }
}

fn within(text: &str, span: &Range<usize>) -> Range<usize> {
    if text.get(span.clone()).is_some() { span.clone() } else { 0..0 }
}

fn whole_lines(text: &str, span: &Range<usize>) -> Range<usize> {
    let before = text[..span.start].rsplit(is_line_break).next().unwrap_or_default();
    let after = text[span.end..].split(is_line_break).next().unwrap_or_default();
    span.start - before.trim_start_matches(BYTE_ORDER_MARK).len()..span.end + after.len()
}

/// Puts faults in written order and completes their lines, columns and corrected text.
pub(crate) fn locate(text: &str, mut faults: Vec<Fault>) -> Vec<Diagnostic> {
    let lines = Lines::new(text);
    faults.truncate(limits::ERRORS);
    let mut located: Vec<Diagnostic> = Vec::new();
    for mut fault in faults {
        fault.span = within(text, &fault.span);
        fault.line = lines.number(fault.span.start);
        fault.column = text[fault.line_span(text).start..fault.span.start].chars().count() + 1;
        for fix in &mut fault.fixes {
            fix.span = within(text, &fix.span);
            let around = whole_lines(text, &fix.span);
            let parts =
                [&text[around.start..fix.span.start], &fix.replacement, &text[fix.span.end..around.end]];
            fix.corrected = parts.concat().trim().into();
        }
        if located.iter().all(|earlier| earlier.message != fault.message || earlier.span != fault.span) {
            located.insert(located.partition_point(|earlier| earlier.span.start <= fault.span.start), *fault);
        }
    }
    located
}
