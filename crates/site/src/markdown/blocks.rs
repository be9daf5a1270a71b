//! Headings, callouts, labs and questions.

use std::ops::Range;

use course::question::Question;
use pulldown_cmark::{Event, HeadingLevel, TagEnd};

use super::{Asked, Renderer, Section};
use crate::author::prediction::{Prediction, answer_opening};
use crate::author::{self, Problem};
use crate::html::{slug, without_tags};

pub const CALLOUT: &str = ":::";
const CALLOUT_LABELS: [(&str, &str); 5] = [
    ("example", "Worked example"),
    ("theorem", "Theorem"),
    ("slip", "A common slip"),
    ("try", "Try it"),
    ("summary", "Summary"),
];

const NEEDS_JAVASCRIPT: &str = "<noscript><p class=\"lab-unavailable\">This lab needs JavaScript. \
    Turn it on and reload; in a frame, the sandbox must allow scripts. \
    The lessons can be read without their labs.</p></noscript>";

impl Renderer<'_> {
    pub(super) fn heading(&mut self, level: HeadingLevel, id: Option<&str>, at: usize) -> String {
        let html = self.html_until(Some(TagEnd::Heading(level)));
        let id = slug(id.unwrap_or(&without_tags(&html)));
        match level {
            HeadingLevel::H1 => {
                self.fault(at, "the title is the only first-level heading: begin sections with ##")
            }
            HeadingLevel::H2 => self.body.sections.push(Section { id: id.clone(), html: html.clone() }),
            _ => {}
        }
        format!("<{level} id=\"{id}\">{html}</{level}>\n")
    }

    /// The paragraph that opens or closes a callout.
    pub(super) fn callout(&mut self, range: Range<usize>) -> String {
        let at = range.start;
        self.events.find(|(event, _)| *event == Event::End(TagEnd::Paragraph));
        let marker = &self.source[range][CALLOUT.len()..].trim_end();
        self.callout_html(marker, at).unwrap_or_else(|message| {
            self.fault(at, message);
            String::new()
        })
    }

    fn callout_html(&mut self, marker: &str, at: usize) -> Result<String, String> {
        if marker.is_empty() {
            self.open_callout.take().ok_or("there is no callout to close here")?;
            return Ok("</div>\n".to_owned());
        }
        if self.open_callout.replace(at).is_some() {
            return Err("close the callout above first, with ::: between blank lines".to_owned());
        }
        if marker.contains('\n') {
            return Err("leave a blank line after a line of :::".to_owned());
        }
        let (kind, title) = marker.trim().split_once(' ').unwrap_or((marker.trim(), ""));
        if kind == "answer" {
            let (_, prediction) = self.predictions.last().ok_or("an answer needs a prediction above it")?;
            return Ok(self.set_apart(answer_opening(&prediction.id) + "\n", "<div>".into()));
        }
        let (_, label) = CALLOUT_LABELS.iter().find(|(known, _)| *known == kind).ok_or_else(|| {
            format!("`{kind}` is not a callout: use {}", CALLOUT_LABELS.map(|(known, _)| known).join(", "))
        })?;

        let head = if kind == "summary" {
            self.body.sections.push(Section { id: kind.to_owned(), html: (*label).to_owned() });
            format!("<h2 id=\"{kind}\">{label}</h2>")
        } else {
            let title = self.setting.fragment(title)?;
            self.note_links_in(&title, at);
            format!(
                "<p class=\"callout-head\"><span class=\"label\">{label}</span> <strong>{title}</strong></p>"
            )
        };
        Ok(format!("<div class=\"callout callout-{kind}\">\n{head}\n"))
    }

    /// A fenced block whose `language` is `lab`, `question` or `prediction`.
    pub(super) fn declared(&mut self, language: &str, at: usize) -> String {
        let text = |(event, _)| if let Event::Text(text) = event { Some(text.into_string()) } else { None };
        let source: String = self.events.by_ref().map_while(text).collect();
        (self.setting.report)(self.line(at));
        let html = match language {
            "lab" => self.lab(&source, at),
            "question" => self.question(&source, at),
            _ => self.prediction(&source, at),
        };
        html.unwrap_or_else(|problem| {
            self.has_bad_lab |= language == "lab";
            self.fault_below(at, problem.line, format!("bad {language}: {}", problem.message));
            String::new()
        })
    }

    fn lab(&mut self, source: &str, at: usize) -> Result<String, Problem> {
        let (block, mut html) = self.setting.lab(source)?.as_ref().clone();
        let mut predictions = self.predictions.iter_mut().map(|entry| &mut entry.1);
        if let Some(prediction) = predictions.find(|own| own.lab.as_ref() == Some(&block.spec.id)) {
            if prediction.is_sketched() && !html.contains(" drawable") {
                return Err(Problem {
                    line: 1,
                    message: "the prediction above needs a view to sketch in".into(),
                });
            }
            html.insert_str(html.find(" data-state").unwrap_or_default(), &prediction.lab_attributes());
            prediction.lab = None;
        }
        self.body.labs.push(block);
        self.lab_sources.push(source.into());
        self.note_links_in(&html, at);
        let caption = html.split_once("</figcaption>").map(|(head, _)| head.replace(">Reset<", ">: <"));
        Ok(self.set_apart(with_notice(html), caption.unwrap_or_default()))
    }

    fn question(&mut self, source: &str, at: usize) -> Result<String, Problem> {
        let number = self.body.questions.len() + 1;
        let question = self.setting.question(source)?;
        let (id, first) = (question.id.clone(), &question.variants[0]);
        self.goals.extend(first.task.lab().map(|lab| (number - 1, at, lab.into())));
        let (prompt, variants) = (first.prompt.clone(), question.variants.len());
        self.body.questions.push(Asked { id, prompt, variants, source: source.into(), lab: None });
        let numbered = || Ok(author::question_html(Question { number, ..Question::clone(&question) }));
        let html = self.setting.cache.question_html.get(&format!("{number} {source}"), numbered)?.to_string();
        self.note_links_in(html.split("<script").next().unwrap_or_default(), at);
        Ok(self.set_apart(html + "\n", String::new()))
    }

    /// Each prediction and goal that names a lab must have found it.
    pub(super) fn join_to_labs(&mut self) {
        // A lab takes its name from the prediction that it follows.
        for (at, prediction) in std::mem::take(&mut self.predictions) {
            if let Some(lab) = prediction.lab {
                self.fault(at, format!("no lab `{lab}` follows this prediction"));
            }
        }
        for (question, at, id) in std::mem::take(&mut self.goals) {
            match self.body.labs.iter().position(|block| block.spec.id == id) {
                Some(lab) => self.body.questions[question].lab = Some(self.lab_sources[lab].clone()),
                None => self.fault(at, format!("bad question: this page has no lab `{id}`")),
            }
        }
    }

    fn prediction(&mut self, source: &str, at: usize) -> Result<String, Problem> {
        let prediction = Prediction::read(source, &|fragment| self.setting.fragment(fragment))?;
        let html = prediction.html();
        self.predictions.push((at, prediction));
        self.note_links_in(&html, at);
        Ok(self.set_apart(html, String::new()))
    }

    /// Notes that the search should see `words` in place of `html`.
    fn set_apart(&mut self, html: String, words: String) -> String {
        self.workings.push((html.clone(), words + " "));
        html
    }
}

/// Puts the notice for readers without JavaScript at the top of a figure, after a leading caption.
fn with_notice(mut figure: String) -> String {
    let after = |text: &str| figure.find(text).map_or(0, |offset| offset + text.len());
    let inside = after(">");
    let caption_leads = figure[inside..].trim_start().starts_with("<figcaption");
    let place = if caption_leads { after("</figcaption>") } else { inside };
    figure.insert_str(place, NEEDS_JAVASCRIPT);
    figure + "\n"
}
