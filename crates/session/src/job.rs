//! A piece of work that can be tried on the page's thread and, if it is long, sent to a worker.

use crate::export::{Export, prepare};
use crate::{PackedBlock, Report, Solving};
use errand::Errand;
use lab::{Display, Pass, State, Stop};
use lang::Diagnostic;
use serde::{Deserialize, Serialize};
use study::{Halt, Interrupted, Meter};

#[derive(Clone, Serialize, Deserialize)]
pub enum Job {
    Lab(Box<(PackedBlock, State)>),
    /// The same again with its runs checked, once the input rests.
    Check(Box<(PackedBlock, State)>),
    Export(Box<(PackedBlock, State)>, Export),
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
    /// That writes the file which was asked for.
    Errand(Errand),
}

impl Job {
    /// # Errors
    /// When the meter calls the work off.
    pub fn run(&self, meter: &mut dyn Meter) -> Result<Answer, Interrupted> {
        let pass = if matches!(self, Self::Lab(_)) { Pass::Quick } else { Pass::Checked };
        match self {
            Self::Lab(lab) | Self::Check(lab) => {
                match lab::evaluate(&lab.0.spec, &lab.0.views, &lab.1, pass, meter) {
                    Ok(display) => Ok(Answer::Display(Box::new(display))),
                    Err(Halt::Refused(errors)) => Ok(Answer::Refusal(errors)),
                    Err(Halt::Interrupted) => Err(Interrupted),
                }
            }
            Self::Export(lab, kind) => match prepare(&lab.0.spec, &lab.1, *kind, meter) {
                Ok(errand) => Ok(Answer::Errand(errand)),
                Err(Stop::Refused(errors)) => Ok(Answer::Refusal(errors)),
                Err(Stop::Unsuited(reason)) => Ok(Answer::Refusal(vec![Diagnostic::new(reason.plain())])),
                Err(Stop::Interrupted) => Err(Interrupted),
            },
            Self::Solve { text, options } => match Solving::begin(text, options) {
                Ok(mut solving) => {
                    solving.advance(meter).and_then(|()| solving.report(meter)).map(Answer::Report)
                }
                Err(refusal) => Ok(Answer::Report(refusal)),
            },
        }
    }
}
