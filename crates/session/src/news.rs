//! What a screen reader is told once a lab has come to rest: only what it has not heard.

use crate::Lab;
use lab::{Check, Html, Kind, Tone, html};

/// The rest is on the page, for those who want it.
const MOST_SENTENCES: usize = 4;

/// A lab's words at one moment.
#[derive(Default)]
pub struct Words {
    sentences: Vec<Html>,
    descriptions: Vec<Html>,
    /// The check's mark while all is well. It is news only as the end of a doubt.
    assurance: Option<Html>,
    has_doubt: bool,
}

impl Words {
    pub fn of(lab: &Lab) -> Self {
        let mut sentences = Vec::from_iter(lab.points.problem.clone().map(|(_, problem)| problem));
        sentences.extend(Some(lab.export_note.clone()).filter(|note| !note.is_empty()));
        if lab.is_stale() {
            let mistake = lab.editor.errors.first();
            sentences.extend(mistake.map(|error| html!("Line {}: {}", error.line, error.message)));
            sentences.extend(lab.problems().map(|problem| html!("{}", problem)));
            // With no descriptions heard, the mended lab has something to say even if it has no notes.
            return Self { sentences, ..Self::default() };
        }
        let steppers = lab.display.controls.iter();
        let steppers =
            steppers.filter(|control| matches!(control.kind, Kind::Stepper { .. } | Kind::Walk { .. }));
        sentences.extend(steppers.map(|control| control.label.clone()));
        let (doubt, assurance) = match &lab.display.check {
            Check::Done(mark) if mark.tone == Tone::Warning => (Some(mark.text.clone()), None),
            Check::Done(mark) => (None, Some(mark.text.clone())),
            _ => (None, None),
        };
        let has_doubt = doubt.is_some();
        sentences.extend(doubt);
        sentences.extend(lab.display.notes.iter().map(|note| note.text.clone()));
        let plots = lab.display.panels.iter().filter_map(|panel| panel.as_plot());
        Self {
            sentences,
            descriptions: plots.map(|plot| html!("{}", plot.description)).collect(),
            assurance,
            has_doubt,
        }
    }

    /// The new sentences or, if there are none, the first description that changed. Formulas stay MathML.
    pub fn news_since(&self, heard: &Self) -> Html {
        let fresh = self.sentences.iter().filter(|sentence| !heard.sentences.contains(sentence));
        let mut news: Vec<&Html> = fresh.take(MOST_SENTENCES).collect();
        if news.is_empty() {
            news.extend(self.descriptions.iter().find(|words| !heard.descriptions.contains(words)));
        }
        news.extend(self.assurance.iter().filter(|_| heard.has_doubt));
        news.iter().map(|sentence| html!("<p>{}</p>", sentence)).collect()
    }
}
