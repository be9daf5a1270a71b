//! Results and errors for people and for spreadsheets.

use std::io::{self, Write};

use lang::{Checked, Diagnostic, Solved};
use numeric::rounding;
use unicode_width::UnicodeWidthStr;

const FIGURES: usize = 10;
const EVENTS_LISTED: usize = 20;
/// The most characters of a line shown on each side of an error's start.
const CONTEXT: usize = 60;

/// A number to ten figures, without trailing zeros.
pub fn figures(value: f64) -> String {
    if !value.is_finite() {
        return "none".into();
    }
    shortest(rounding::round_to(value, FIGURES))
}

fn shortest(value: f64) -> String {
    rounding::shortest(value, 1e10)
}

/// The parts of a number before and from its decimal point.
fn halves(number: &str) -> (&str, &str) {
    number.split_at(number.find(['.', 'e']).filter(|_| number != "none").unwrap_or(number.len()))
}

/// Columns aligned on their decimal points. The rows are worked out twice so that none need be kept.
pub fn table(solved: &Solved, at: Option<&[f64]>, out: &mut dyn Write) -> io::Result<()> {
    let names = solved.model().columns();
    let mut widths = vec![(1, 0); names.len()];
    solved.try_for_each_row::<io::Error>(at, &mut |row| {
        for (width, &value) in widths.iter_mut().zip(row) {
            let number = figures(value);
            let (whole, rest) = halves(&number);
            *width = (width.0.max(whole.len()), width.1.max(rest.len()));
        }
        Ok(())
    })?;
    let mut write_line = |cells: &mut dyn Iterator<Item = String>| {
        writeln!(out, "{}", cells.collect::<Vec<_>>().join("   ").trim_end())
    };
    for (width, name) in widths.iter_mut().zip(names) {
        width.0 = width.0.max(name.width().saturating_sub(width.1));
    }
    write_line(&mut names.iter().zip(&widths).map(|(name, (whole, rest))| {
        let before = whole.saturating_sub(name.width());
        format!("{:before$}{name}{:after$}", "", "", after = whole + rest - before - name.width())
    }))?;
    write_line(&mut widths.iter().map(|(whole, rest)| "-".repeat(whole + rest)))?;
    solved.try_for_each_row(at, &mut |row| {
        write_line(&mut row.iter().zip(&widths).map(|(&value, &(before, after))| {
            let number = figures(value);
            let (whole, rest) = halves(&number);
            format!("{whole:>before$}{rest:<after$}")
        }))
    })
}

/// Every digit, and an empty cell for a value that is not finite. A name starts with a letter and holds no
/// comma or quotation mark, so none needs quoting.
pub fn csv(solved: &Solved, at: Option<&[f64]>, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", solved.model().columns().join(","))?;
    solved.try_for_each_row(at, &mut |row| {
        let cells: Vec<String> = row
            .iter()
            .map(|&value| if value.is_finite() { shortest(value) } else { String::new() })
            .collect();
        writeln!(out, "{}", cells.join(","))
    })
}

pub fn summary(solved: &Solved, at: Option<&[f64]>, out: &mut dyn Write) -> io::Result<()> {
    let variable = solved.model().independent();
    for event in solved.events.iter().take(EVENTS_LISTED) {
        writeln!(out, "event: line {} at {variable} = {}", event.line, figures(event.t))?;
    }
    if solved.events.len() > EVENTS_LISTED {
        writeln!(out, "event: and {} more, which --format json lists", solved.events.len() - EVENTS_LISTED)?;
    }
    let mut state = solved.model().initial_state().to_vec();
    let missed: Vec<String> =
        at.into_iter().flatten().filter(|&&t| !solved.state_at(t, &mut state)).map(|&t| figures(t)).collect();
    if !missed.is_empty() {
        writeln!(out, "note: The run has no values at {variable} = {}.", missed.join(", "))?;
    }
    for warning in &solved.warnings {
        writeln!(out, "warning ({}): {}", warning.kind, warning.message)?;
    }
    writeln!(out, "{}: {}", solved.outcome.kind, solved.outcome.message)?;
    let ode::Stats { steps, rejected, evaluations, .. } = solved.stats;
    writeln!(out, "steps: {steps}, rejected: {rejected}, evaluations: {evaluations}")?;
    let Some(Checked { digits, until, evaluations, .. }) = solved.checked else { return Ok(()) };
    let until = figures(until);
    writeln!(out, "checked: {digits} digits until {variable} = {until}, with {evaluations} more evaluations")
}

/// Text that cannot move a terminal's cursor.
pub fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { ' ' } else { c }).collect()
}

fn clipped(text: &str, most: usize) -> String {
    let kept: String = text.chars().take(most).collect();
    printable(&kept) + if kept.len() < text.len() { "…" } else { "" }
}

/// Each error with its line, a caret under the place, and the line as each fix would leave it.
pub fn errors(errors: &[Diagnostic], text: &str, name: &str, out: &mut dyn Write) -> io::Result<()> {
    for (position, error) in errors.iter().enumerate() {
        writeln!(out, "{}error: {}", if position > 0 { "\n" } else { "" }, printable(&error.message))?;
        if !error.has_place() {
            continue;
        }
        let (line, number) = (error.line_span(text), error.line.to_string());
        let backward: String = text[line.start..error.span.start].chars().rev().collect();
        let before: String = clipped(&backward, CONTEXT).chars().rev().collect();
        let marked = clipped(&text[error.span.start..error.span.end.min(line.end)], CONTEXT);
        let margin = " ".repeat(number.len());
        writeln!(out, "{margin}--> {}:{}:{}", printable(name), error.line, error.column)?;
        writeln!(out, "{number} | {before}{}", clipped(&text[error.span.start..line.end], CONTEXT))?;
        writeln!(out, "{margin} | {}{}", " ".repeat(before.width()), "^".repeat(marked.width().max(1)))?;
        for (position, fix) in error.fixes.iter().enumerate() {
            let is_short = !fix.corrected.is_empty() && fix.corrected.len() <= 2 * CONTEXT;
            let shown = if is_short { &fix.corrected } else { &fix.label };
            for (row, line) in shown.lines().enumerate() {
                let lead = if row > 0 {
                    ""
                } else if position > 0 {
                    "or:"
                } else {
                    "try:"
                };
                writeln!(out, "{margin} {lead:>4} {}", printable(line))?;
            }
        }
    }
    Ok(())
}
