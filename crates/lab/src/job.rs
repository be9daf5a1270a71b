//! A piece of work that can be tried on the page's thread and, if it is long, sent to a worker.

use crate::meter::{self, Interrupted, Meter};
use crate::{Display, Export, File, Spec, State, evaluate, export};
use lang::{Diagnostic, Model, Request, report};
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
    Json(String),
    File(File),
}

impl Job {
    /// # Errors
    /// When the meter calls the work off.
    pub fn run(&self, meter: &mut dyn Meter) -> Result<Answer, Interrupted> {
        match self {
            Self::Lab(lab) => evaluate::evaluate(&lab.0, &lab.1, meter),
            Self::Export(lab, kind) => export::run(&lab.0, &lab.1, *kind, meter),
            Self::Solve { text, options } => solve(text, options, meter).map(Answer::Json),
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

fn solve(text: &str, options: &str, meter: &mut dyn Meter) -> Result<String, Interrupted> {
    let prepare = || {
        let request: Request = serde_json::from_str(options).map_err(|problem| {
            let message = format!("The options cannot be read: {problem}.");
            vec![Diagnostic { span: 0..0, line: 1, column: 1, message, fixes: Vec::new() }]
        })?;
        Ok::<_, Vec<Diagnostic>>((request.start(text)?, request.at))
    };
    match prepare() {
        Ok((run, at)) => {
            let unknowns = run.model().unknowns().len();
            let solved = meter::finish(run, unknowns, None, meter)?;
            // Writing many rows is slow too, so a meter with a deadline gets its say.
            let figures = at.as_ref().map_or(solved.len(), Vec::len) * (unknowns + 1);
            if !meter.allows(figures) {
                return Err(Interrupted);
            }
            Ok(report::solved_json(&solved, at.as_deref()))
        }
        Err(errors) => Ok(report::errors_json(&errors)),
    }
}
