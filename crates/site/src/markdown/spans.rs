//! Formulas, method names, and links to lessons and to the glossary.

use std::ops::Range;

use lab::{Html, style};
use math_core::{LatexToMathML, MathDisplay};
use pulldown_cmark::{Event, TagEnd};

use super::Renderer;
use crate::fault::lines_before;
use crate::syllabus::OUTLINE;

pub const STRAY_DOLLAR: &str = "bad maths: this $ has no partner. A formula has no space just inside a single $ \
    and no line that begins with + or -. Write \\$ for a dollar";

/// An error comes with its offset in `latex`.
fn to_mathml(latex: &str, display: MathDisplay) -> Result<String, (usize, String)> {
    // The library panics where a style such as \textstyle runs on into the next cell.
    let converted =
        std::panic::catch_unwind(|| LatexToMathML::default().convert_with_local_state(latex, display))
            .map_err(|_| {
                (
                    0,
                    "bad maths: it cannot be set. In a cell, put braces round \\textstyle and its terms"
                        .to_owned(),
                )
            })?
            .map_err(|error| (error.0.start, format!("bad maths: {}", error.error_message())))?;
    if converted.warnings.has_any() {
        return Err((0, "bad maths: it refers to something that is not defined".to_owned()));
    }
    Ok(converted.mathml)
}

impl Renderer<'_> {
    pub(super) fn display_formula(&mut self, latex: &str, at: usize) -> String {
        (self.setting.report)(self.line(at));
        // Formulas side by side are set apart so that a phone can stack them. If the \qquad is inside
        // a bracket or an environment the pieces do not convert, and the formula stays whole.
        let pieces: Result<String, _> =
            latex.split("\\qquad").map(|piece| to_mathml(piece, MathDisplay::Block)).collect();
        let mathml = pieces.unwrap_or_else(|_| self.mathml(latex, MathDisplay::Block, at));
        format!("<span class=\"formula scrolls\">{mathml}</span>")
    }

    pub(super) fn mathml(&mut self, latex: &str, display: MathDisplay, at: usize) -> String {
        (self.setting.report)(self.line(at));
        to_mathml(latex, display).unwrap_or_else(|(offset, message)| {
            self.fault_below(at, lines_before(latex, offset), message);
            String::new()
        })
    }

    /// The parser hands over a `$` that opens no formula as a text of its own.
    pub(super) fn is_stray_dollar(&self, range: Range<usize>) -> bool {
        !self.source[..range.start].ends_with('\\') && &self.source[range] == "$"
    }

    /// Links each term of the glossary where the lesson first uses it.
    pub(super) fn link_terms(&mut self, mut text: &str, at: usize, out: &mut Vec<Event>) {
        let plain = |text: &str| Event::Text(text.to_owned().into());
        loop {
            let places =
                self.unlinked.iter().enumerate().filter_map(|(index, term)| Some((index, term.find(text)?)));
            let Some((index, place)) = places.min_by_key(|(_, place)| place.start) else {
                return out.push(plain(text));
            };
            let address = &self.unlinked.remove(index).address;
            self.note_link(address, at);
            let opening = Event::InlineHtml(format!("<a class=\"term\" href=\"{address}\">").into());
            out.extend([
                plain(&text[..place.start]),
                opening,
                plain(&text[place.clone()]),
                Event::InlineHtml("</a>".into()),
            ]);
            text = &text[place.end..];
        }
    }

    pub(super) fn method(&mut self, name: &str, at: usize) -> String {
        let words = self.html_until(Some(TagEnd::Link));
        match crate::author::method(name) {
            Ok(method) => return style::method_named(method, &Html::trusted(words)).as_str().into(),
            Err(message) => self.fault(at, message),
        }
        words
    }

    pub(super) fn lesson_link(&mut self, target: &str, at: usize) -> String {
        let words = self.html_until(Some(TagEnd::Link));
        let (name, fragment) = target.split_at(target.find('#').unwrap_or(target.len()));
        match self.setting.course.place(name) {
            Some(place) if place.lesson.written => {
                let address = format!("{name}.html{fragment}");
                self.note_link(&address, at);
                return format!("<a href=\"{address}\">{words}</a>");
            }
            Some(_) => {}
            None => self.fault(at, format!("broken link: {OUTLINE} has no lesson named `{name}`")),
        }
        words
    }
}

/// Browsers break a line on either side of a formula, which would strand a comma or a bracket.
pub fn bind_punctuation(events: &mut [Event]) {
    for index in 0..events.len() {
        let (before, [Event::InlineHtml(formula), after @ ..]) = events.split_at_mut(index) else { continue };
        if !formula.starts_with("<math") {
            continue;
        }
        let (mut opening, mut closing) = (String::new(), String::new());
        if let Some(Event::Text(text)) = before.last_mut() {
            let rest = text.trim_end_matches(['(', '“']).to_owned();
            opening = text[rest.len()..].to_owned();
            *text = rest.into();
        }
        if let Some(Event::Text(text)) = after.first_mut() {
            let rest = text.trim_start_matches(['.', ',', ';', ':', '?', '!', ')', '”', '-']).to_owned();
            closing = text[..text.len() - rest.len()].to_owned();
            *text = rest.into();
        }
        if !opening.is_empty() || !closing.is_empty() {
            *formula = format!("<span class=\"unbroken\">{opening}{formula}{closing}</span>").into();
        }
    }
}
