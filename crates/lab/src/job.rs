//! A piece of work that can be tried on the page's thread and, if it is long, sent to a worker.

use crate::meter::{Interrupted, Meter};
use crate::{Display, Export, File, Report, Solving, Spec, State, evaluate, export};
use lang::{Diagnostic, Model};
use serde::{Deserialize, Serialize};
use std::cell::RefCell;

/// About one for each lab on a page.
const MODELS_KEPT: usize = 8;

#[derive(Clone, Serialize, Deserialize)]
pub enum Job {
    Lab(Box<(Spec, State)>),
    Export(Box<(Spec, State)>, Export),
    /// A call of `window.slopewise.solve`, with its options as JSON.
    Solve {
        text: String,
        options: String,
    },
}

#[derive(Serialize, Deserialize)]
pub enum Answer {
    Display(Box<Display>),
    Refusal(Vec<Diagnostic>),
    Report(Report),
    File(File),
}

impl Job {
    /// # Errors
    /// When the meter calls the work off.
    pub fn run(&self, meter: &mut dyn Meter) -> Result<Answer, Interrupted> {
        match self {
            Self::Lab(lab) => evaluate::evaluate(&lab.0, &lab.1, meter),
            Self::Export(lab, kind) => export::run(&lab.0, &lab.1, *kind, meter),
            Self::Solve { text, options } => match Solving::begin(text, options) {
                Ok(mut solving) => {
                    solving.advance(meter).and_then(|()| solving.report(meter)).map(Answer::Report)
                }
                Err(refusal) => Ok(Answer::Report(refusal)),
            },
        }
    }
}

/// Compiles a text, or recalls it, so that moving a slider compiles nothing.
pub(crate) fn compiled(text: &str) -> Result<Model, Vec<Diagnostic>> {
    thread_local!(static RECENT: RefCell<Vec<(String, Model)>> = const { RefCell::new(Vec::new()) });
    RECENT.with_borrow_mut(|recent| {
        let entry = match recent.iter().position(|(known, _)| known == text) {
            Some(index) => recent.remove(index),
            None => (text.into(), lang::compile(text)?),
        };
        let model = entry.1.clone();
        recent.insert(0, entry);
        recent.truncate(MODELS_KEPT);
        Ok(model)
    })
}
