//! `slopewise fit`: the fit, with an account of how the table was read.

use std::io::{self, Write};

use lang::{Diagnostic, Model, Settings};
use serde_json::{Map, Value, json};
use sheet::Table;
use study::fit::{self, Ambiguous, Conventions, Fit, Fitted, MOST_PARAMETERS, Observations, TIME, Unfit};
use study::{Quantity, Study, Unlimited};

use crate::arguments::{self, Format};
use crate::output::{figures, printable};
use crate::{Refusable, halted, input, refusal};

const UNUSED: &str = "_";

#[derive(Default)]
pub struct Report {
    /// Each parameter with its value and standard error.
    estimates: Vec<(String, f64, f64)>,
    sum_of_squares: f64,
    observations: usize,
    pub converged: bool,
    notes: Vec<String>,
    /// Each with its kind.
    warnings: Vec<(&'static str, String)>,
}

pub fn run(command: &arguments::Fit, text: &str) -> Refusable<Report> {
    if command.file == command.table {
        return Err(refusal("The model and the table must come from different places."));
    }
    let model = lang::compile_with(text, &command.set)?;
    let parameters = varied(&command.vary, &model)?;
    let mut report = Report::default();
    let Observations { series, span, .. } = report.read(command, &model)?;
    let fit = Fit { parameters, series, is_weighted: command.weigh, span, settings: Settings::default() };
    let found = Study::new(model, &mut Unlimited).find(fit.clone()).map_err(halted)?;
    report.judge(&fit, (*found).as_ref().map_err(|unfit| refusal(objection(*unfit)))?);
    Ok(report)
}

fn varied(asked: &[String], model: &Model) -> Refusable<Vec<String>> {
    let free: Vec<&str> =
        model.parameters().iter().filter(|known| !known.whole).map(|known| &known.name[..]).collect();
    let mut names = if asked.is_empty() { fit::usual_parameters(model) } else { Vec::new() };
    for name in asked.iter().map(|name| name.trim().to_owned()) {
        if !free.contains(&&name[..]) {
            let known = if free.is_empty() {
                "none".into()
            } else {
                free[..free.len().min(MOST_PARAMETERS)].join(", ")
            };
            return Err(refusal(format!(
                "There is no parameter {name} to vary. The model has {known}. To fit an initial value, write y(0) = y0 and give y0 a value."
            )));
        } else if !names.contains(&name) {
            names.push(name);
        }
    }
    Ok(names)
}

fn objection(unfit: Unfit) -> String {
    match unfit {
        Unfit::NoParameter => "The model has no parameter to fit. Give it one, as in k = 1.".into(),
        Unfit::TooManyParameters => {
            format!("At most {MOST_PARAMETERS} parameters can be fitted. Choose them with --vary.")
        }
        Unfit::TooFewObservations => "A fit needs at least as many observations as parameters.".into(),
        Unfit::NoStart => {
            "The model has no value at some of the observations. Start from other values with --set.".into()
        }
    }
}

fn question(Ambiguous { line, text, is_date, .. }: Ambiguous) -> Vec<Diagnostic> {
    let flags = if is_date {
        "--dates day-first or --dates month-first"
    } else {
        "--decimal point or --decimal comma"
    };
    refusal(format!("{text} on line {line} of the table can be read in two ways. Give {flags}."))
}

impl Report {
    /// The column of times, and each column of values with its quantity.
    fn columns(
        &mut self,
        given: &[String],
        table: &Table,
        model: &Model,
    ) -> Refusable<(usize, Vec<(usize, Quantity)>)> {
        if given.len() > table.fields.len() {
            return Err(refusal(format!(
                "--columns names {} columns, but only {} can be used.",
                given.len(),
                table.fields.len()
            )));
        }
        let (mut times, mut values, mut account) = (Vec::new(), Vec::new(), Vec::new());
        for (index, found) in fit::match_columns(table, model).into_iter().enumerate() {
            let found = found.filter(|_| given.is_empty());
            let name = found
                .map(|found| &model.columns()[found.place])
                .or(given.get(index))
                .map_or(UNUSED, |name| name.trim());
            let heading = &table.fields[index].heading;
            let label =
                if heading.is_empty() { format!("column {}", index + 1) } else { format!("“{heading}”") };
            let how = if found.is_some_and(|found| found.is_guess) { " (by its order)" } else { "" };
            account.push(format!("{label} is {}{how}", if name == UNUSED { "not used" } else { name }));
            if name == model.columns()[TIME] {
                times.push(index);
            } else if name != UNUSED {
                let unknown = |_| refusal(format!("--columns names {name}, which the model does not give."));
                values.push((index, Quantity::new(model, name).map_err(unknown)?));
            }
        }
        let account = format!("In the table, {}.", account.join(", "));
        let (&[time], [_, ..]) = (&times[..], &values[..]) else {
            let needed =
                format!("One column must be {}, and another a quantity of the model", model.independent());
            return Err(refusal(format!("{account} {needed}. Name them with --columns.")));
        };
        self.notes.push(account);
        Ok((time, values))
    }

    fn read(&mut self, command: &arguments::Fit, model: &Model) -> Refusable<Observations> {
        let (table, choice) = input::read_table(&command.table).map_err(refusal)?;
        self.notes.extend(choice);
        if table.skipped_lines > 0 {
            self.notes.push(format!("Lines passed over above the table: {}.", table.skipped_lines));
        }
        if table.width > table.fields.len() {
            let words = format!(
                "Only the first {} of the table’s {} columns can be used.",
                table.fields.len(),
                table.width
            );
            self.warnings.push(("wide-table", words));
        }
        if let Some(line) = table.second_table {
            let words = format!(
                "Line {line} looks like other headings, but the rows under it are read by the first ones."
            );
            self.warnings.push(("second-table", words));
        }
        let (time, values) = self.columns(&command.columns, &table, model)?;
        let conventions = Conventions {
            decimal: command.decimal.map(|mark| mark as usize),
            date_order: command.dates.map(|order| order as usize),
        };
        let read = Observations::read(&table, time, &values, conventions, model).map_err(question)?;
        self.notes.extend(read.choices.iter().map(ToString::to_string));
        if read.series.is_empty() {
            return Err(refusal(format!("No row of the table can be used. Left out: {}.", read.left_out)));
        } else if read.left_out.total() > 0 {
            self.warnings.push(("left-out", format!("Left out: {}.", read.left_out)));
        }
        Ok(read)
    }

    fn judge(&mut self, fit: &Fit, Fitted { minimum, is_poor, .. }: &Fitted) {
        let doubts = [
            (
                !minimum.has_converged,
                "not-converged",
                "The search did not settle on a minimum. These are the values at which it gave up.",
            ),
            (
                *is_poor,
                "poor-fit",
                "This fit is little or no better than a level line. It may be a false minimum: start from other values with --set.",
            ),
            (
                minimum.standard_errors.iter().any(|error| error.is_nan()),
                "no-spare-data",
                "The fit uses up every observation, so none is left to test it or to estimate its error.",
            ),
        ];
        self.warnings
            .extend(doubts.into_iter().filter(|doubt| doubt.0).map(|(_, kind, words)| (kind, words.into())));
        for (index, name) in fit.parameters.iter().enumerate() {
            self.estimates.push((name.clone(), minimum.values[index], minimum.standard_errors[index]));
            let loose = || {
                format!(
                    "These observations do not pin down {name}: quite different values fit about as well."
                )
            };
            self.warnings.extend(minimum.is_loose[index].then(|| ("not-determined", loose())));
        }
        (self.sum_of_squares, self.observations, self.converged) =
            (minimum.sum_of_squares, fit.observations(), minimum.has_converged);
    }

    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Json => writeln!(out, "{}", self.json()),
            Format::Csv => {
                let cell = |value: f64| if value.is_finite() { format!("{value:?}") } else { String::new() };
                writeln!(out, "parameter,value,standard_error")?;
                for (name, value, error) in &self.estimates {
                    writeln!(out, "{name},{},{}", cell(*value), cell(*error))?;
                }
                self.summary(&mut io::stderr())
            }
            Format::Table => {
                writeln!(out, "{:<12} {:<18} standard error", "parameter", "value")?;
                for (name, value, error) in &self.estimates {
                    let error =
                        if error.is_finite() { format!("{error:.1e}") } else { "not determined".into() };
                    writeln!(out, "{name:<12} {:<18} {error}", figures(*value))?;
                }
                writeln!(out)?;
                self.summary(out)
            }
        }
    }

    fn summary(&self, out: &mut dyn Write) -> io::Result<()> {
        self.notes.iter().try_for_each(|note| writeln!(out, "note: {}", printable(note)))?;
        self.warnings.iter().try_for_each(|(kind, words)| writeln!(out, "warning ({kind}): {words}"))?;
        writeln!(out, "observations: {}, sum of squares: {}", self.observations, figures(self.sum_of_squares))
    }

    fn json(&self) -> Value {
        let (values, errors): (Map<_, _>, Map<_, _>) = self
            .estimates
            .iter()
            .map(|(name, value, error)| ((name.clone(), json!(value)), (name.clone(), json!(error))))
            .unzip();
        let warnings: Vec<_> =
            self.warnings.iter().map(|(kind, words)| json!({ "kind": kind, "message": words })).collect();
        json!({
            "parameters": values,
            "standard_errors": errors,
            "sum_of_squares": self.sum_of_squares,
            "observations": self.observations,
            "converged": self.converged,
            "notes": self.notes,
            "warnings": warnings,
        })
    }
}
