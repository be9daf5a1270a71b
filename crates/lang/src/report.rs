//! The one JSON contract for the command line and `window.slopewise.solve`.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::diagnostic::shorten;
use crate::{Diagnostic, Model, Run, Settings, Solved, compile, compile_with};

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
            let known = "method, step, rtol, atol, maxSteps, at, set, seed, singlePrecision, eventTolerance and ignoreZeno";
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

/// Reads, solves and reports in one call.
pub fn solve_json(text: &str, request: &Request) -> String {
    match request.start(text) {
        Ok(run) => solved_json(&run.complete(), request.at.as_deref()),
        Err(errors) => errors_json(&errors),
    }
}

pub fn solved_json(solved: &Solved, at: Option<&[f64]>) -> String {
    let mut bytes = Vec::new();
    // Writing to memory cannot fail.
    let _ = write_json(solved, at, &mut bytes);
    String::from_utf8(bytes).unwrap_or_default()
}

/// The same as [`solved_json`], without holding the whole text in memory.
pub fn write_json(solved: &Solved, at: Option<&[f64]>, out: &mut dyn Write) -> io::Result<()> {
    let outcome = &solved.outcome;
    write!(
        out,
        r#"{{"outcome":{{"kind":"{}","t":{},"message":{}}}"#,
        outcome.kind.name(),
        number(outcome.t),
        string(&outcome.message)
    )?;
    write!(out, r#","columns":{},"rows":["#, list(solved.model().columns(), |name| string(name)))?;
    let mut separator = "";
    solved.try_for_each_row(at, &mut |row| {
        out.write_all(std::mem::replace(&mut separator, ",").as_bytes())?;
        Ok(serde_json::to_writer(&mut *out, row)?)
    })?;
    let events =
        list(&solved.events, |event| format!(r#"{{"t":{},"line":{}}}"#, number(event.t), event.line));
    let warnings = list(&solved.warnings, |warning| {
        format!(r#"{{"kind":"{}","message":{}}}"#, warning.kind.name(), string(&warning.message))
    });
    let ode::Stats { evaluations, steps, rejected, .. } = solved.stats;
    write!(
        out,
        r#"],"events":{events},"warnings":{warnings},"stats":{{"evaluations":{evaluations},"steps":{steps},"rejected":{rejected}}}}}"#
    )
}

pub fn errors_json(errors: &[Diagnostic]) -> String {
    let error = |Diagnostic { line, column, message, fixes, .. }: &Diagnostic| {
        let fixes = list(fixes, |fix| string(&fix.corrected));
        format!(r#"{{"line":{line},"column":{column},"message":{},"fixes":{fixes}}}"#, string(message))
    };
    format!(r#"{{"errors":{}}}"#, list(errors, error))
}

fn string(text: &str) -> String {
    serde_json::to_string(text).unwrap_or_default()
}

fn number(value: f64) -> String {
    serde_json::to_string(&value).unwrap_or_default()
}

fn list<T>(items: &[T], json: impl Fn(&T) -> String) -> String {
    let mut text = String::from("[");
    for item in items {
        text += if text.len() > 1 { "," } else { "" };
        text += &json(item);
    }
    text + "]"
}
