//! The one JSON contract for the command line and `window.slopewise.solve`.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::de::IgnoredAny;
use serde::ser::SerializeSeq;
use serde::{Deserialize, Serialize, Serializer};

use crate::diagnostic::shorten;
use crate::{Checked, Diagnostic, Model, Outcome, Run, Settings, Solved, Warning, compile, compile_with};

/// The options of a solve.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Request {
    #[serde(flatten)]
    pub settings: Settings,
    /// The times to report. Without them, every accepted step is a row.
    pub at: Option<Vec<f64>>,
    /// Values for parameters and initial values.
    pub set: BTreeMap<String, f64>,
    /// Whatever else was given. It is refused, since a misspelt option would otherwise pass for one obeyed.
    #[serde(flatten, skip_serializing)]
    pub unknown: BTreeMap<String, IgnoredAny>,
}

impl Request {
    /// Reads a model and sets up its run. An `exact` line that is wrong as typed is refused; one that only
    /// the set values spoil gives a warning.
    pub fn start(&self, text: &str) -> Result<Run, Vec<Diagnostic>> {
        self.start_from(text, None)
    }

    /// The same, sparing the compiling if given what the text compiles to.
    pub fn start_from(&self, text: &str, as_typed: Option<Model>) -> Result<Run, Vec<Diagnostic>> {
        if let Some(name) = self.unknown.keys().next() {
            let known = "method, step, rtol, atol, maxSteps, at, set, seed, singlePrecision, eventTolerance, ignoreZeno and check";
            let message =
                format!("There is no option called \"{}\". The options are {known}.", shorten(name));
            return Err(vec![Diagnostic::new(message)]);
        }
        if self.at.iter().flatten().any(|t| !t.is_finite()) {
            return Err(vec![Diagnostic::new("The times to report must be finite numbers.")]);
        }
        let set: Vec<(String, f64)> = self.set.iter().map(|(name, value)| (name.clone(), *value)).collect();
        let known =
            as_typed.and_then(|model| if set.is_empty() { Some(model) } else { model.with(&set).ok() });
        let model = known.map_or_else(|| compile_with(text, &set), Ok)?;
        let mismatches = model.check_exact();
        let is_right = |as_typed: Model| as_typed.check_exact().is_empty();
        if !mismatches.is_empty() && (set.is_empty() || !compile(text).is_ok_and(is_right)) {
            return Err(mismatches.to_vec());
        }
        let mut run = Run::reporting(&model, &self.settings, self.at.as_deref())?;
        mismatches.iter().for_each(|mismatch| run.warn_of_exact(mismatch));
        Ok(run)
    }
}

pub fn solved_json(solved: &Solved, at: Option<&[f64]>) -> String {
    const USUAL: usize = 512;
    let mut bytes = Vec::with_capacity(USUAL);
    // Writing to memory cannot fail.
    let _ = write_json(solved, at, &mut bytes);
    String::from_utf8(bytes).unwrap_or_default()
}

/// The same as [`solved_json`], without holding the whole text in memory. What is not finite is `null`.
pub fn write_json(solved: &Solved, at: Option<&[f64]>, out: &mut dyn Write) -> io::Result<()> {
    let Solved { outcome, warnings, events, .. } = solved;
    let ode::Stats { evaluations, steps, rejected, .. } = solved.stats;
    let report = Report {
        outcome,
        columns: solved.model().columns(),
        rows: Rows { solved, at },
        events: events.iter().map(|event| Firing { t: event.t, line: event.line }).collect(),
        warnings,
        stats: Stats { evaluations, steps, rejected },
        checked: solved.checked,
    };
    Ok(serde_json::to_writer(out, &report)?)
}

pub fn errors_json(errors: &[Diagnostic]) -> String {
    let errors = errors.iter().map(|Diagnostic { line, column, message, fixes, .. }| {
        let fixes = fixes.iter().map(|fix| &fix.corrected[..]).collect();
        Error { line: *line, column: *column, message, fixes }
    });
    serde_json::to_string(&Refusal { errors: errors.collect() }).unwrap_or_default()
}

// The names and the order of the fields below are released.

#[derive(Serialize)]
struct Report<'a> {
    outcome: &'a Outcome,
    columns: &'a [String],
    rows: Rows<'a>,
    events: Vec<Firing>,
    warnings: &'a [Warning],
    stats: Stats,
    #[serde(skip_serializing_if = "Option::is_none")]
    checked: Option<Checked>,
}

#[derive(Serialize)]
struct Firing {
    t: f64,
    line: usize,
}

#[derive(Serialize)]
struct Stats {
    evaluations: u64,
    steps: u64,
    rejected: u64,
}

#[derive(Serialize)]
struct Refusal<'a> {
    errors: Vec<Error<'a>>,
}

#[derive(Serialize)]
struct Error<'a> {
    line: usize,
    column: usize,
    message: &'a str,
    fixes: Vec<&'a str>,
}

/// Each row is worked out as it is written.
struct Rows<'a> {
    solved: &'a Solved,
    at: Option<&'a [f64]>,
}

impl Serialize for Rows<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut rows = serializer.serialize_seq(None)?;
        self.solved.try_for_each_row(self.at, &mut |row| rows.serialize_element(row))?;
        rows.end()
    }
}
