//! A table's numbers, on a model's line of time.

use crate::Quantity;
use lang::{Model, Solved};
use numeric::{Point, Sort};
use sheet::table::{Cell, Holds};
use sheet::{LeftOut, Table};
use std::fmt;

/// A model with no span is not run up to times that start further off than this many of their own lengths, as
/// calendar years do. They are counted from the first row.
const FURTHEST_START: f64 = 2.0;
const HOURS_IN_A_DAY: f64 = 24.0;

/// One quantity's observed values, in order of time.
#[derive(Clone, PartialEq)]
pub struct Series {
    pub quantity: Quantity,
    pub points: Vec<Point>,
}

impl Series {
    /// Model minus observation, at each time. NaN where the run did not reach.
    pub fn residuals(&self, solved: &Solved) -> Vec<Point> {
        let model = |t| solved.value_at(&self.quantity.formula, t).unwrap_or(f64::NAN);
        self.points.iter().map(|&[t, observed]| [t, model(t) - observed]).collect()
    }

    /// The root mean square of the values, or 1 if all are 0.
    pub fn size(&self) -> f64 {
        let sum: f64 = self.points.iter().map(|[_, value]| value * value).sum();
        if sum > 0.0 { f64::sqrt(sum / self.points.len() as f64) } else { 1.0 }
    }
}

/// Which of the two values of a [`Cell::Ambiguous`] is meant, for numbers and for dates.
#[derive(Clone, Copy, Default)]
pub struct Conventions {
    pub decimal: Option<usize>,
    pub date_order: Option<usize>,
}

/// A cell that the conventions do not settle.
#[derive(Debug)]
pub struct Ambiguous {
    pub line: usize,
    pub text: String,
    pub values: [f64; 2],
    pub is_date: bool,
}

/// What was decided about the times, which the user must be told.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Choice {
    /// The earliest date stands at this time of the model.
    Days {
        from: f64,
    },
    Clock,
    /// The earliest time of the table stands at the model's initial time.
    Shifted {
        earliest: f64,
        to: f64,
    },
    Span(f64, f64),
}

impl fmt::Display for Choice {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Days { from } => write!(out, "Dates are counted in days, with the earliest at {from}."),
            Self::Clock => {
                write!(out, "Clock times are counted in their first unit, so 1:30 and 1:30:00 are both 1.5.")
            }
            Self::Shifted { earliest, to } => {
                write!(
                    out,
                    "No time lies in the model’s span, so times are counted from the first row: {earliest} is taken as {to}."
                )
            }
            Self::Span(from, to) => {
                write!(out, "The model gives no span, so it takes the table’s, from {from} to {to}.")
            }
        }
    }
}

pub struct Observations {
    /// Those with at least one point.
    pub series: Vec<Series>,
    /// The span to solve over, if it is not the model's own.
    pub span: Option<(f64, f64)>,
    pub choices: Vec<Choice>,
    pub left_out: LeftOut,
}

/// A cell's value, or why it has none.
type Value = Result<f64, &'static str>;

fn value(cell: &Cell, holds: Holds, line: usize, conventions: Conventions) -> Result<Value, Ambiguous> {
    let is_date = holds == Holds::Dates;
    Ok(match cell {
        Cell::Value(value) => Ok(*value),
        Cell::Ambiguous(text, values) => {
            match if is_date { conventions.date_order } else { conventions.decimal } {
                Some(which) => Ok(values[which]),
                None => return Err(Ambiguous { line, text: text.clone(), values: *values, is_date }),
            }
        }
        Cell::Empty => Err("is missing"),
        Cell::InAnotherUnit => Err("is in another unit"),
        Cell::Unreadable if is_date => Err("is not a date"),
        Cell::Unreadable => Err("is not a number"),
    })
}

/// Each record's time. A column of dates takes its hours from a column of clock times right after it.
fn times(table: &Table, column: usize, conventions: Conventions) -> Result<Vec<Value>, Ambiguous> {
    let holds = |column: usize| table.fields.get(column).map_or(Holds::Text, |field| field.holds);
    let has_hours = holds(column) == Holds::Dates && holds(column + 1) == Holds::Clocks;
    let time = |line, cells: &[Cell]| {
        let read = |column: usize| value(&cells[column], holds(column), line, conventions);
        let hours = if has_hours { read(column + 1)? } else { Ok(0.0) };
        Ok(read(column)?.and_then(|time| Ok(time + hours? / HOURS_IN_A_DAY)))
    };
    table
        .records
        .iter()
        .map(|record| record.cells.as_ref().map_or(Ok(Err("is missing")), |cells| time(record.line, cells)))
        .collect()
}

impl Observations {
    /// `time` and each of `values` name a column of the table.
    ///
    /// # Errors
    /// At the first cell that could mean two things.
    pub fn read(
        table: &Table,
        time: usize,
        values: &[(usize, Quantity)],
        conventions: Conventions,
        model: &Model,
    ) -> Result<Self, Ambiguous> {
        let mut times = times(table, time, conventions)?;
        let series =
            values.iter().map(|(_, quantity)| Series { quantity: quantity.clone(), points: Vec::new() });
        let mut read =
            Self { series: series.collect(), span: None, choices: Vec::new(), left_out: LeftOut::default() };
        read.align(&mut times, table.fields[time].holds, model);
        let (from, to) = read.span.unwrap_or(model.span());
        for (record, t) in table.records.iter().zip(times) {
            let t = t.and_then(|t| match t {
                _ if t < from.min(to) || t > from.max(to) => Err("is outside the model’s span"),
                _ if model.is_discrete() && t.fract() != 0.0 => Err("is not a whole number"),
                _ => Ok(t),
            });
            let mut leave_out = |words| read.left_out.add(record.line, words, "");
            match (&record.cells, t) {
                (Err(misfit), _) => leave_out(misfit.clone()),
                (_, Err(why)) => leave_out(format!("the time {why}")),
                (Ok(cells), Ok(t)) => {
                    for (series, &(column, _)) in read.series.iter_mut().zip(values) {
                        match value(&cells[column], table.fields[column].holds, record.line, conventions)? {
                            Ok(value) => series.points.push([t, value]),
                            Err(why) => leave_out(format!("column {} {why}", column + 1)),
                        }
                    }
                }
            }
        }
        read.series.retain(|series| !series.points.is_empty());
        read.series.iter_mut().for_each(|series| series.points.order_by(|a, b| a[0].total_cmp(&b[0])));
        Ok(read)
    }

    /// Moves the times to the model's, and lengthens a span that was never given until it holds them.
    fn align(&mut self, times: &mut [Value], holds: Holds, model: &Model) {
        let earliest = times.iter().flatten().fold(f64::INFINITY, |least, t| t.min(least));
        let latest = times.iter().flatten().fold(f64::NEG_INFINITY, |most, t| t.max(most));
        let (start, (from, to)) = (model.initial_time(), model.span());
        let is_in_span = |t: &f64| (from.min(to)..=from.max(to)).contains(t);
        let is_far = model.has_span() || (earliest - start).abs() > FURTHEST_START * (latest - earliest);
        // One time alone would land on the initial value, and say nothing.
        let is_shifted = earliest < latest && is_far && !times.iter().flatten().any(is_in_span);
        self.choices.extend((holds == Holds::Clocks).then_some(Choice::Clock));
        if holds == Holds::Dates || is_shifted {
            times.iter_mut().flatten().for_each(|t| *t = (*t - earliest) + start);
            self.choices.push(match holds {
                Holds::Dates => Choice::Days { from: start },
                _ => Choice::Shifted { earliest, to: start },
            });
        }
        if !model.has_span() && !times.iter().flatten().all(is_in_span) {
            let runs_backward = !model.is_discrete() && !model.has_delays();
            let from = times.iter().flatten().filter(|_| runs_backward).fold(start, |least, t| t.min(least));
            let to = times.iter().flatten().fold(start, |most, t| t.max(most));
            self.span =
                Some((from, if model.is_discrete() { libm::ceil(to) } else { to })).filter(|_| from < to);
            self.choices.extend(self.span.map(|(from, to)| Choice::Span(from, to)));
        }
    }
}
