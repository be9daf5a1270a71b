//! A lab's state as lines of text that every later release must read. `docs/sharing.md` is their definition.

use lab::{Entry, Window, key, settings};
use numeric::SortedMap;
use ode::Method;
use plot::{Interval, Point};
use sheet::with_plain_breaks;

pub const VERSION: u32 = 1;
pub(crate) const MOST_METHODS: usize = 5;
const HEADING: &str = "slopewise";
/// Far more than any lab has controls or plots.
const MOST_SETTINGS: usize = 5000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Snapshot {
    pub text: String,
    pub methods: Vec<String>,
    pub adapt: bool,
    pub numbers: Vec<(String, f64)>,
    /// The key of the entry that stands in each menu.
    pub choices: Vec<(String, String)>,
    /// Kinds of view whose sections a workbench should open.
    pub shown: Vec<String>,
    /// By the name of a view.
    pub points: Vec<(String, Vec<Point>)>,
    /// By the name of a view and the place of a panel within it.
    pub windows: Vec<(String, usize, Window)>,
    pub table: String,
    /// By the keys of [`key::TEXTS`].
    pub texts: SortedMap<String, String>,
}

/// A snapshot as it is stored or filed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    pub name: String,
    /// Milliseconds since 1970, or 0.
    pub saved: f64,
    pub state: Snapshot,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    Cut,
    Newer,
    /// With the line that cannot be read, if one is to blame.
    Damaged(Option<usize>),
    TooLarge,
}

impl Flaw {
    /// Follows "because".
    pub fn cause(self) -> String {
        match self {
            Self::Cut => "its end has been cut off".into(),
            Self::Newer => "it was made by a newer Slopewise".into(),
            Self::Damaged(Some(line)) => format!("it is damaged in line {line}"),
            Self::Damaged(None) => "it is damaged".into(),
            Self::TooLarge => "it is too large".into(),
        }
    }
}

impl Snapshot {
    pub fn of_text(text: &str) -> Self {
        Self { text: text.into(), adapt: true, ..Self::default() }
    }

    /// The first line that says anything.
    pub fn title(&self) -> String {
        let mut lines = self.text.lines().map(|line| line.trim().trim_start_matches(['#', ' ']));
        lines.find(|line| !line.is_empty()).unwrap_or("Untitled").chars().take(60).collect()
    }

    /// As a [`Record`] with this name and time.
    pub fn write(&self, name: &str, saved: f64) -> String {
        let mut out = format!("{HEADING} {VERSION}\n");
        let mut line =
            |key: &str, rest: &str| out.extend([key, if rest.is_empty() { "" } else { " " }, rest, "\n"]);
        let numbers = |values: &[f64]| values.iter().map(|value| format!(" {value:?}")).collect::<String>();
        if !name.is_empty() {
            line("name", name);
        }
        if saved > 0.0 {
            line("saved", &saved.to_string());
        }
        let texts = self.texts.iter().map(|(key, text)| (key.as_str(), text));
        for (key, text) in [("model", &self.text), ("table", &self.table)].into_iter().chain(texts) {
            if !text.is_empty() {
                with_plain_breaks(text).split('\n').for_each(|row| line(key, row));
            }
        }
        for name in &self.methods {
            line(if Method::from_name(name).is_some() { "method" } else { "own-method" }, name);
        }
        line("steps", if self.adapt { "adaptive" } else { "fixed" });
        self.numbers.iter().for_each(|(key, value)| line("number", &format!("{key}{}", numbers(&[*value]))));
        self.choices.iter().for_each(|(menu, entry)| line("choice", &format!("{menu} {entry}")));
        self.shown.iter().for_each(|kind| line("show", kind));
        for (view, points) in &self.points {
            line("points", &format!("{view}{}", numbers(points.as_flattened())));
        }
        for (view, panel, [x, y]) in &self.windows {
            line("window", &format!("{view} {panel}{}", numbers(&[x.low(), x.high(), y.low(), y.high()])));
        }
        line("end", "");
        out
    }
}

impl Record {
    /// Every record in a text.
    ///
    /// # Errors
    /// If any of them cannot be read.
    pub fn read_all(text: &str) -> Result<Vec<Self>, Flaw> {
        let (mut records, mut open, mut is_newer) = (Vec::new(), None::<Self>, false);
        for (index, line) in with_plain_breaks(text).lines().enumerate() {
            let method = line
                .trim()
                .split_once(char::is_whitespace)
                .filter(|(key, _)| key.eq_ignore_ascii_case("method"));
            is_newer |= method.is_some_and(|(_, name)| Method::from_name(name.trim()).is_none());
            let damaged = Flaw::Damaged(Some(index + 1));
            match (&mut open, line.trim(), version(line)) {
                (_, "", _) => {}
                (None, _, Some(VERSION)) => {
                    open = Some(Self { state: Snapshot::of_text(""), ..Self::default() })
                }
                (None, _, Some(later)) if later > VERSION => return Err(Flaw::Newer),
                (None, ..) | (_, _, Some(_)) => return Err(damaged),
                (Some(_), "end", _) => records.extend(open.take().map(Self::finished)),
                (Some(record), ..) => record.take(line.trim_start()).ok_or(damaged)?,
            }
        }
        match open {
            Some(_) => Err(Flaw::Cut),
            None if is_newer => Err(Flaw::Newer),
            None => Ok(records),
        }
    }

    /// # Errors
    /// Unless the text is exactly one record.
    pub fn read(text: &str) -> Result<Self, Flaw> {
        let mut records = Self::read_all(text)?;
        records.pop().filter(|_| records.is_empty()).ok_or(Flaw::Damaged(None))
    }

    /// A key that is not known is skipped, so that a later release can add what an earlier one may ignore.
    fn take(&mut self, line: &str) -> Option<()> {
        let (key, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let (state, words) = (&mut self.state, rest.trim());
        match key.to_ascii_lowercase().as_str() {
            "name" => self.name = words.into(),
            "saved" => self.saved = finite(words)?,
            "model" => state.text.extend([rest, "\n"]),
            "table" => state.table.extend([rest, "\n"]),
            known if key::TEXTS.contains(&known) => {
                state.texts.get_or_insert_with(known.into(), String::new).extend([rest, "\n"])
            }
            "method" | "own-method" => state.methods.push(words.into()),
            "steps" => state.adapt = ["fixed", "adaptive"].iter().position(|word| *word == words)? == 1,
            "number" => {
                let (key, value) = words.rsplit_once(char::is_whitespace)?;
                let value = finite(value).filter(|value| settings::objection(key, *value).is_none())?;
                state.numbers.push((key.into(), value));
            }
            "choice" => {
                let (menu, entry) = words.split_once(char::is_whitespace)?;
                state.choices.push((menu.into(), entry_key(&entry.replace(char::is_whitespace, " "))));
            }
            "show" => state.shown.push(words.into()),
            "points" => {
                let (view, values) = view_and_numbers(words)?;
                let (points, []) = values.as_chunks() else { return None };
                state.points.push((view, points.to_vec()));
            }
            "window" => {
                let (view, values) = view_and_numbers(words)?;
                let [panel, left, right, bottom, top] = values[..] else { return None };
                let window = [Interval::new(left, right), Interval::new(bottom, top)];
                state.windows.push((view, panel as usize, window));
            }
            // No release writes such a key, and an unseen character may be hiding a known one.
            _ if !key.chars().all(|sign| sign.is_ascii_graphic()) => return None,
            _ => {}
        }
        let Snapshot { numbers, choices, shown, points, windows, methods, .. } = state;
        let settings = numbers.len() + choices.len() + shown.len() + points.len() + windows.len();
        (settings <= MOST_SETTINGS && methods.len() <= MOST_METHODS).then_some(())
    }

    /// Lines are separated, not ended, by their breaks.
    fn finished(mut self) -> Self {
        self.state.text.pop();
        self.state.table.pop();
        self.state.texts.retain(|_, text| text.pop().is_some() && !text.is_empty());
        self
    }
}

/// The version that a record's first line gives, if this is one.
pub fn version(line: &str) -> Option<u32> {
    line.trim().strip_prefix(HEADING)?.trim_start().parse().ok()
}

/// The first release named a menu's entry by its words. Most were names in the model, and so are keys too.
fn entry_key(entry: &str) -> String {
    match entry.split_once(' ').unwrap_or((entry, "")) {
        ("not", "used") | ("Choose…", "") => Entry::NONE.into(),
        ("first", unknown) if !unknown.is_empty() => format!("start:{unknown}"),
        ("between", ends) if ends.contains(" and ") => "fraction".into(),
        (_, "in the thousands") => "thousands".into(),
        _ => entry.into(),
    }
}

fn finite(text: &str) -> Option<f64> {
    text.parse().ok().filter(|value: &f64| value.is_finite())
}

fn view_and_numbers(words: &str) -> Option<(String, Vec<f64>)> {
    let mut words = words.split_whitespace();
    Some((words.next()?.into(), words.map(finite).collect::<Option<_>>()?))
}
