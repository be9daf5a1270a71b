//! A call of `window.slopewise.solve`, which can be paused.

use lang::{Diagnostic, Request, Run, Solved, report};
use serde::{Deserialize, Serialize};
use study::{Interrupted, Meter, meter};

/// How many times faster numbers are handed over as they are than written out.
const AS_THEY_ARE: usize = 8;
/// Up to so many are sooner written out than given an array of their own.
const FEW: usize = 16;

/// What the command line would print as JSON. Unless its rows are few, they are taken out and laid end to end.
#[derive(Serialize, Deserialize)]
pub struct Report {
    pub json: String,
    pub rows: Vec<f64>,
}

pub struct Solving {
    run: Run,
    at: Option<Vec<f64>>,
}

impl Solving {
    /// `options` are JSON.
    ///
    /// # Errors
    /// The report of what is wrong with the text or the options.
    pub fn begin(text: &str, options: &str) -> Result<Self, Report> {
        let refusal = |errors: &[Diagnostic]| Report { json: report::errors_json(errors), rows: Vec::new() };
        let request: Request = serde_json::from_str(options).map_err(|problem| {
            refusal(&[Diagnostic::new(format!("The options cannot be read: {problem}."))])
        })?;
        let known = study::compiled(text).ok().filter(lang::Model::has_start);
        let run = request.start_from(text, known).map_err(|errors| refusal(&errors))?;
        Ok(Self { run, at: request.at })
    }

    /// Runs to the end.
    ///
    /// # Errors
    /// When the meter calls the work off. Another call carries on from there.
    pub fn advance(&mut self, meter: &mut dyn Meter) -> Result<(), Interrupted> {
        meter::advance(&mut self.run, None, meter)
    }

    pub fn progress(&self) -> f64 {
        self.run.progress()
    }

    /// # Errors
    /// When the meter has no time for so many rows.
    pub fn report(self, meter: &mut dyn Meter) -> Result<Report, Interrupted> {
        let (solved, at) = (self.run.finish(), self.at.as_deref());
        let numbers = at.map_or(solved.len(), <[f64]>::len) * solved.model().columns().len();
        if !meter.allows(numbers / AS_THEY_ARE) {
            return Err(Interrupted);
        }
        if numbers <= FEW {
            return Ok(Report { json: report::solved_json(&solved, at), rows: Vec::new() });
        }
        Ok(Report { json: report::solved_json(&solved, Some(&[])), rows: rows_end_to_end(&solved, at) })
    }
}

/// At the times `at`, or at every step.
pub(crate) fn rows_end_to_end(solved: &Solved, at: Option<&[f64]>) -> Vec<f64> {
    let mut rows = Vec::with_capacity(at.map_or(solved.len(), <[f64]>::len) * solved.model().columns().len());
    let Ok(()) = solved.try_for_each_row(at, &mut |row| {
        rows.extend_from_slice(row);
        Ok::<_, std::convert::Infallible>(())
    });
    rows
}
