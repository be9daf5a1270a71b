//! The menus about a file: each is filled from what the file plainly says, or left for the student.

use crate::units::{Unit, is_spelling, words};
use numeric::SortedMap;
use serde::{Deserialize, Serialize};
use sheet::Column;
use sheet::number::{self, Decimal};

/// The option that the student chose, by the key of each [`Ask`].
pub type Answers = SortedMap<String, usize>;

/// One thing for the student to confirm or choose.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ask {
    pub key: String,
    pub label: String,
    pub options: Vec<String>,
    /// `None` until it is answered.
    pub chosen: Option<usize>,
}

pub(crate) struct Interview<'a> {
    pub answers: &'a Answers,
    pub columns: &'a [Column],
    pub asks: Vec<Ask>,
}

/// A column of numbers.
#[derive(Clone, Copy)]
pub(crate) struct Measured {
    pub column: usize,
    /// That of the cells that do not give their own, which may be any of `units`.
    pub unit: Unit,
    pub units: &'static [Unit],
}

pub(crate) fn is_named(column: &Column, names: &[&str]) -> bool {
    let words = words(&column.heading);
    // A letter names a column only when it comes first: `v (km/h)`, but not `delta t`.
    let matches =
        |(place, word): (usize, &String)| names.contains(&word.as_str()) && (place == 0 || word.len() > 1);
    words.iter().enumerate().any(matches)
}

pub(crate) fn only(candidates: &[usize]) -> Option<usize> {
    candidates.first().copied().filter(|_| candidates.len() == 1)
}

impl Interview<'_> {
    pub fn ask(
        &mut self,
        key: &str,
        label: &str,
        options: Vec<String>,
        plain: Option<usize>,
    ) -> Option<usize> {
        let chosen = self.answers.get(key).copied().filter(|&index| index < options.len()).or(plain);
        self.asks.push(Ask { key: key.into(), label: label.into(), options, chosen });
        chosen
    }

    pub fn those(&self, suits: impl Fn(&Column) -> bool) -> Vec<usize> {
        (0..self.columns.len()).filter(|&index| suits(&self.columns[index])).collect()
    }

    /// Offers the columns, and after them `other`.
    pub fn column(
        &mut self,
        key: &str,
        label: &str,
        other: Option<&str>,
        plain: Option<usize>,
    ) -> Option<usize> {
        let short = |text: &str| text.chars().take(28).collect::<String>();
        let title = |(index, column): (usize, &Column)| match (&column.heading[..], &column.example[..]) {
            ("", "") => format!("column {}", index + 1),
            ("", example) => format!("column {} ({})", index + 1, short(example)),
            (heading, _) => short(heading),
        };
        let options = self.columns.iter().enumerate().map(title).chain(other.map(String::from)).collect();
        self.ask(key, label, options, plain)
    }

    /// A column that the file may lack, and does if there is no candidate. The outer `None` is an open question.
    pub fn optional(&mut self, key: &str, label: &str, candidates: &[usize]) -> Option<Option<usize>> {
        let none = self.columns.len();
        let plain = if candidates.is_empty() { Some(none) } else { only(candidates) };
        self.column(key, label, Some("none"), plain).map(|index| (index < none).then_some(index))
    }

    /// As [`Self::optional`], with no menu unless there is a candidate.
    pub fn rare(&mut self, key: &str, label: &str, candidates: &[usize]) -> Option<Option<usize>> {
        if candidates.is_empty() { Some(None) } else { self.optional(key, label, candidates) }
    }

    /// The decimal mark of a number that has two readings.
    pub fn decimal(&mut self, cell: &str, line: usize) -> Option<Decimal> {
        let marks = [Decimal::Point, Decimal::Comma];
        let meaning = |mark| match number::read(cell, Some(mark)).unwrap_or_default() {
            value if value.abs() < 1000.0 => format!("a little over {}", value.trunc()),
            value => format!("{value}, in the thousands"),
        };
        let label = format!("{cell} on line {line} is");
        Some(marks[self.ask("decimal", &label, marks.map(meaning).to_vec(), None)?])
    }

    pub fn unit(&mut self, name: &str, column: usize, units: &'static [Unit]) -> Option<Measured> {
        let mut words = words(&self.columns[column].heading);
        // A unit given in the name and again in a row of units is not `mm`.
        words.dedup();
        let phrases = (1..=3).flat_map(|count| words.windows(count).map(<[String]>::concat));
        let phrases: Vec<String> = phrases.chain([self.columns[column].unit().into()]).collect();
        let is_named = |unit: &usize| phrases.iter().any(|phrase| is_spelling(units[*unit], phrase));
        let named: Vec<usize> = (0..units.len()).filter(is_named).collect();
        // The answer belongs to this column: choosing another must not carry it over.
        let (key, options) =
            (format!("{name}-unit-{column}"), units.iter().map(|unit| unit.0.into()).collect());
        let unit = self.ask(&key, &format!("{name} in"), options, only(&named))?;
        Some(Measured { column, unit: units[unit], units })
    }
}
