//! Which column is which, and in what unit: read from the headings where they say, and asked where they do not.

use serde::{Deserialize, Serialize};
use sheet::{Column, number, time};
use std::collections::BTreeMap;

/// The option that the student chose, by the key of each [`Ask`].
pub type Answers = BTreeMap<String, usize>;

/// One thing for the student to confirm or choose.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ask {
    pub key: String,
    pub label: String,
    pub options: Vec<String>,
    /// `None` until it is answered.
    pub chosen: Option<usize>,
}

/// A name, its size in seconds and metres, and its spellings with the signs left out.
pub(crate) type Unit = (&'static str, f64, &'static [&'static str]);

const TIME_UNITS: [Unit; 5] = [
    ("seconds", 1.0, &["s", "sec", "secs", "second", "seconds"]),
    ("milliseconds", 1e-3, &["ms", "msec", "millis", "milliseconds"]),
    ("minutes", 60.0, &["min", "mins", "minutes"]),
    ("hours", 3600.0, &["h", "hr", "hours"]),
    ("days", crate::DAY, &["days"]),
];
const SPEED_UNITS: [Unit; 4] = [
    ("km/h", 1.0 / 3.6, &["kmh", "kph", "kmph", "kmhr", "kmperh"]),
    ("mph", 0.44704, &["mph", "mih"]),
    ("m/s", 1.0, &["ms", "mps", "msec", "mpers"]),
    ("ft/s", 0.3048, &["fts", "fps"]),
];
const LENGTH_UNITS: [Unit; 5] = [
    ("metres", 1.0, &["m", "metres", "meters", "metre", "meter"]),
    ("decimetres", 0.1, &["dm"]),
    ("centimetres", 0.01, &["cm"]),
    ("millimetres", 0.001, &["mm"]),
    ("feet", 0.3048, &["ft", "feet"]),
];

/// A column of numbers.
#[derive(Clone, Copy)]
pub(crate) struct Measured {
    pub column: usize,
    /// `None` for clock times and timestamps.
    pub unit: Option<Unit>,
}

pub(crate) struct Fields {
    pub time: Measured,
    pub speed: Measured,
    pub length: Measured,
    pub date: Option<usize>,
    /// The lane, and whatever else parts one stream of vehicles from another.
    pub lane: [Option<usize>; 2],
}

/// Collects the questions, with the student's answers or else with what the file plainly says.
pub(crate) struct Interview<'a> {
    pub answers: &'a Answers,
    pub asks: Vec<Ask>,
}

/// `speedKmh` and `Speed (km/h)` are both `speed`, `kmh`.
fn words(heading: &str) -> Vec<String> {
    let (mut spaced, mut follows_small) = (String::new(), false);
    for sign in heading.chars().filter(|&sign| sign != '/') {
        spaced.extend((follows_small && sign.is_uppercase()).then_some(' '));
        spaced.extend(sign.to_lowercase());
        follows_small = sign.is_lowercase();
    }
    spaced
        .split(|sign: char| !sign.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(String::from)
        .collect()
}

pub(crate) fn is_spelling(unit: Unit, text: &str) -> bool {
    unit.2.contains(&words(text).concat().as_str())
}

fn is_mostly(column: &Column, kind: fn(&str) -> bool) -> bool {
    2 * column.samples.iter().filter(|cell| kind(cell)).count() > column.samples.len()
}

fn holds_clocks(column: &Column) -> bool {
    is_mostly(column, |cell| time::stamp(cell).is_some_and(|stamp| stamp.seconds > 0.0))
}

fn is_named(column: &Column, names: &[&str]) -> bool {
    let words = words(&column.heading);
    // A letter names a column only when it comes first: `v (km/h)`, but not `delta t`.
    let matches =
        |(place, word): (usize, &String)| names.contains(&word.as_str()) && (place == 0 || word.len() > 1);
    words.iter().enumerate().any(matches)
}

fn only(mut candidates: impl Iterator<Item = usize>) -> Option<usize> {
    candidates.next().filter(|_| candidates.next().is_none())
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

    /// With `none`, there is one more option, which is taken when nothing `suits` and `may_lack` holds.
    fn column(
        &mut self,
        key: &str,
        label: &str,
        columns: &[Column],
        suits: &dyn Fn(&Column) -> bool,
        none: Option<(&str, bool)>,
    ) -> Option<usize> {
        let short = |text: &str| text.chars().take(28).collect::<String>();
        let title =
            |(index, column): (usize, &Column)| match (column.heading.as_str(), column.samples.first()) {
                ("", Some(first)) => format!("column {} ({})", index + 1, short(first)),
                ("", None) => format!("column {}", index + 1),
                (heading, _) => short(heading),
            };
        let options =
            columns.iter().enumerate().map(title).chain(none.map(|(words, _)| words.into())).collect();
        let candidates = || (0..columns.len()).filter(|&index| suits(&columns[index]));
        let lacks = none.is_some_and(|(_, may_lack)| may_lack) && candidates().next().is_none();
        self.ask(key, label, options, if lacks { Some(columns.len()) } else { only(candidates()) })
    }

    fn measured(
        &mut self,
        name: &str,
        columns: &[Column],
        suits: &dyn Fn(&Column) -> bool,
        units: &[Unit],
    ) -> Option<Measured> {
        let index = self.column(name, name, columns, suits, None)?;
        let column = &columns[index];
        if name == "time" && holds_clocks(column) {
            return Some(Measured { column: index, unit: None });
        }
        let mut words = words(&column.heading);
        // A unit given in the name and again in a row of units is not `mm`.
        words.dedup();
        let written = column.samples.first().map_or("", |cell| number::split_unit(cell).1);
        let phrases = (1..=3).flat_map(|count| words.windows(count).map(<[String]>::concat));
        let phrases: Vec<String> = phrases.chain([written.into()]).collect();
        let named =
            (0..units.len()).filter(|&unit| phrases.iter().any(|phrase| is_spelling(units[unit], phrase)));
        // The answer belongs to this column: choosing another must not carry it over.
        let (key, options) =
            (format!("{name}-unit-{index}"), units.iter().map(|unit| unit.0.into()).collect());
        let unit = self.ask(&key, &format!("{name} in"), options, only(named))?;
        Some(Measured { column: index, unit: Some(units[unit]) })
    }

    /// `None` while a question is open.
    pub fn fields(&mut self, columns: &[Column]) -> Option<Fields> {
        let is_date = |column: &Column| {
            let is_dated = |cell: &str| {
                time::date(cell).is_some()
                    && cell.contains(['-', '/', '.', ' '])
                    && number::read(cell, None).is_err()
            };
            !holds_clocks(column)
                && (is_mostly(column, is_dated)
                    || is_named(column, &["date", "day"]) && !is_named(column, &["time", "seconds"]))
        };
        let has_clocks = columns.iter().any(holds_clocks);
        let is_time = |column: &Column| match has_clocks {
            true => holds_clocks(column),
            false => {
                is_named(column, &["time", "timestamp", "t", "seconds"])
                    && !is_named(column, &["gap", "headway"])
            }
        };
        let time = self.measured("time", columns, &is_time, &TIME_UNITS);
        let is_speed =
            |column: &Column| is_named(column, &["speed", "velocity", "v"]) && !is_named(column, &["limit"]);
        let speed = self.measured("speed", columns, &is_speed, &SPEED_UNITS);
        let length = self.measured(
            "length",
            columns,
            &|column| is_named(column, &["length", "len", "l"]),
            &LENGTH_UNITS,
        );
        let lane = self.column(
            "lane",
            "lane",
            columns,
            &|column| is_named(column, &["lane"]),
            Some(("there is only one", false)),
        );
        let is_stream = |column: &Column| {
            is_named(column, &["direction", "dir", "site", "station", "detector"])
                && column.samples.iter().any(|cell| *cell != column.samples[0])
        };
        let stream = self.column("stream", "direction or site", columns, &is_stream, Some(("none", true)));
        let date = self.column("date", "date", columns, &is_date, Some(("none apart", true)));
        let given = |index: usize| (index < columns.len()).then_some(index);
        Some(Fields {
            time: time?,
            speed: speed?,
            length: length?,
            date: given(date?),
            lane: [given(lane?), given(stream?)],
        })
    }
}
