//! What a lab's buttons ask for. Each is written into an attribute and read back here alone.

use crate::html::Part;
use serde::{Deserialize, Serialize};

const PRESS: &str = "data-press";
const SWITCH: &str = "data-switch";
const CLOCK: &str = "data-clock";
const EXPORT: &str = "data-export";
const SHARE: &str = "data-share";

/// In HTML it stands as a whole attribute, as in `<button {}>`.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Change(Change),
    /// Calls off the work that is under way.
    Cancel,
    /// Switches a panel between its picture and its words and numbers.
    Data(usize),
    Clock(Transport),
    Save(Save),
    Share(Share),
}

/// A change to the lab's state.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Change {
    Reset,
    Undo,
    Redo,
    Preset(usize),
    /// One of the fixes that the editor offers, counted through all its mistakes.
    Fix(usize),
    /// Adds lines to the end of the text.
    Append(String),
    /// Puts a statement in place of the guesses of a boundary-value problem.
    Guess(String),
    /// Of a panel.
    Frame(usize, Framing),
    /// The one that has been typed for a view.
    AddPoint(usize),
    /// The points of a view.
    Clear(usize),
    Adapt,
    AddMethod,
    RemoveMethod(usize),
    /// Writes a copy of the built-in method of this name into the text, and chooses it.
    EditMethod(String),
    /// A number, by its [`key`](crate::key).
    Set(String, f64),
    SetAll(Vec<(String, f64)>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Framing {
    Left,
    Right,
    Up,
    Down,
    Fit,
    Out,
    In,
}

/// The clock's buttons, and its two fields.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Transport {
    Play,
    Back,
    Forward,
    Gif,
    Scrub,
    Speed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Save {
    Csv,
    Scipy,
    /// One of the display's downloads.
    Table(usize),
    /// Of a panel.
    Svg(usize),
    Png(usize),
}

/// A string is the key of a draft or a named model in the storage.
#[derive(Clone, Debug, PartialEq)]
pub enum Share {
    Link,
    Embed,
    Copy,
    Close,
    Dismiss,
    New,
    /// To the draft that was last left.
    Back,
    Models,
    Save,
    /// Of a deletion, or of a Save that replaced something.
    Undo,
    Export,
    ExportAll,
    /// Begins a presentation, whose slides are the saved models.
    Present,
    Previous,
    Next,
    ExportOne(String),
    Open(String),
    Delete(String),
}

impl Command {
    /// Those that carry a command.
    pub const ATTRIBUTES: [&str; 5] = [PRESS, SWITCH, CLOCK, EXPORT, SHARE];

    /// The attribute that carries it, and the text there.
    pub fn written(&self) -> (&'static str, String) {
        match self {
            Self::Change(change) => (PRESS, change.text()),
            Self::Cancel => (PRESS, "cancel".into()),
            Self::Data(panel) => (SWITCH, panel.to_string()),
            Self::Clock(transport) => (CLOCK, transport.word().into()),
            Self::Save(save) => (EXPORT, save.text()),
            Self::Share(command) => (SHARE, command.text()),
        }
    }

    /// The command that is [written](Self::written) so.
    pub fn read(attribute: &str, text: &str) -> Option<Self> {
        match attribute {
            PRESS if text == "cancel" => Some(Self::Cancel),
            PRESS => Change::named(text).map(Self::Change),
            SWITCH => text.parse().ok().map(Self::Data),
            CLOCK => Transport::ALL.into_iter().find(|transport| transport.word() == text).map(Self::Clock),
            EXPORT => Save::named(text).map(Self::Save),
            SHARE => Share::named(text).map(Self::Share),
            _ => None,
        }
    }
}

impl Part for Command {
    fn write(&self, markup: &mut String) {
        let (attribute, text) = self.written();
        html!("{}=\"{}\"", attribute, text).write(markup);
    }
}

impl Change {
    pub fn text(&self) -> String {
        match self {
            Self::Reset => "reset".into(),
            Self::Undo => "undo".into(),
            Self::Redo => "redo".into(),
            Self::Preset(index) => format!("preset {index}"),
            Self::Fix(index) => format!("fix {index}"),
            Self::Append(lines) => format!("append {lines}"),
            Self::Guess(statement) => format!("guess {statement}"),
            Self::Frame(panel, framing) => format!("frame {panel} {}", framing.word()),
            Self::AddPoint(view) => format!("add-point {view}"),
            Self::Clear(view) => format!("clear {view}"),
            Self::Adapt => "adapt".into(),
            Self::AddMethod => "add-method".into(),
            Self::RemoveMethod(index) => format!("remove-method {index}"),
            Self::EditMethod(name) => format!("edit-method {name}"),
            Self::Set(key, value) => format!("set {key} {value}"),
            Self::SetAll(all) => {
                all.iter().fold("set-all".into(), |text, (key, value)| format!("{text} {key} {value}"))
            }
        }
    }

    /// The change that has this [`text`](Self::text).
    pub fn named(text: &str) -> Option<Self> {
        let (verb, rest) = text.split_once(' ').unwrap_or((text, ""));
        let (index, pair) = (rest.parse().ok(), rest.rsplit_once(' '));
        Some(match verb {
            "reset" => Self::Reset,
            "undo" => Self::Undo,
            "redo" => Self::Redo,
            "preset" => Self::Preset(index?),
            "fix" => Self::Fix(index?),
            "append" => Self::Append(rest.into()),
            "guess" => Self::Guess(rest.into()),
            "frame" => {
                let (panel, word) = pair?;
                Self::Frame(panel.parse().ok()?, Framing::ALL.into_iter().find(|way| way.word() == word)?)
            }
            "add-point" => Self::AddPoint(index?),
            "clear" => Self::Clear(index?),
            "adapt" => Self::Adapt,
            "add-method" => Self::AddMethod,
            "remove-method" => Self::RemoveMethod(index?),
            "edit-method" => Self::EditMethod(rest.into()),
            "set" => Self::Set(pair?.0.into(), pair?.1.parse().ok()?),
            "set-all" => {
                let words: Vec<&str> = rest.split(' ').collect();
                let setting = |pair: &[&str]| Some((pair[0].into(), pair.get(1)?.parse().ok()?));
                Self::SetAll(words.chunks(2).map(setting).collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }
}

impl Framing {
    const ALL: [Self; 7] = [Self::Left, Self::Right, Self::Up, Self::Down, Self::Fit, Self::Out, Self::In];

    pub fn word(self) -> &'static str {
        ["left", "right", "up", "down", "fit", "out", "in"][self as usize]
    }
}

impl Transport {
    const ALL: [Self; 6] = [Self::Play, Self::Back, Self::Forward, Self::Gif, Self::Scrub, Self::Speed];

    fn word(self) -> &'static str {
        ["play", "back", "forward", "gif", "scrub", "speed"][self as usize]
    }
}

impl Save {
    fn text(self) -> String {
        match self {
            Self::Csv => "csv".into(),
            Self::Scipy => "scipy".into(),
            Self::Table(index) => format!("table {index}"),
            Self::Svg(panel) => format!("svg {panel}"),
            Self::Png(panel) => format!("png {panel}"),
        }
    }

    fn named(text: &str) -> Option<Self> {
        let index = text.split_once(' ').and_then(|(_, index)| index.parse().ok()).unwrap_or(0);
        let all = [Self::Csv, Self::Scipy, Self::Table(index), Self::Svg(index), Self::Png(index)];
        all.into_iter().find(|save| save.text() == text)
    }
}

impl Share {
    const WORDS: [(Self, &str); 15] = [
        (Self::Link, "link"),
        (Self::Embed, "embed"),
        (Self::Copy, "copy"),
        (Self::Close, "close"),
        (Self::Dismiss, "dismiss"),
        (Self::New, "new"),
        (Self::Back, "back"),
        (Self::Models, "models"),
        (Self::Save, "save"),
        (Self::Undo, "undo"),
        (Self::Export, "export"),
        (Self::ExportAll, "export all"),
        (Self::Present, "present"),
        (Self::Previous, "previous"),
        (Self::Next, "next"),
    ];

    fn text(&self) -> String {
        match self {
            Self::ExportOne(key) => format!("export {key}"),
            Self::Open(key) => format!("open {key}"),
            Self::Delete(key) => format!("delete {key}"),
            _ => Self::WORDS.into_iter().filter(|(share, _)| share == self).map(|(_, words)| words).collect(),
        }
    }

    pub fn named(text: &str) -> Option<Self> {
        let key = text.split_once(' ').map_or("", |(_, key)| key);
        let keyed = [Self::ExportOne, Self::Open, Self::Delete].map(|share| share(key.into()));
        Self::WORDS.into_iter().map(|(share, _)| share).chain(keyed).find(|share| share.text() == text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_reads_back_as_it_was_written() {
        use Change::*;
        let numbers = vec![("set:x(0)".to_owned(), -1e-7), ("set:k".to_owned(), 1.0 / 3.0)];
        let changes = [Reset, Undo, Redo, Adapt, AddMethod, Set("dial:a b".into(), 1e15), SetAll(numbers)];
        let indexed = [Preset, Fix, AddPoint, Clear, RemoveMethod].map(|change| change(12));
        let changes = changes
            .into_iter()
            .chain([
                Append("y(0) = 1\nt in 0..2".into()),
                EditMethod("rk4".into()),
                Guess("find k = 2".into()),
            ])
            .chain(indexed)
            .chain(Framing::ALL.map(|way| Frame(3, way)));
        let keyed = [Share::ExportOne, Share::Open, Share::Delete].map(|share| share("a/Week 1 (2)".into()));
        let commands = (changes.map(Command::Change).chain([Command::Cancel, Command::Data(4)]))
            .chain(Transport::ALL.map(Command::Clock))
            .chain([Save::Csv, Save::Scipy, Save::Table(1), Save::Svg(2), Save::Png(3)].map(Command::Save))
            .chain(Share::WORDS.into_iter().map(|(share, _)| share).chain(keyed).map(Command::Share));
        for command in commands {
            let (attribute, text) = command.written();
            assert_eq!(Command::read(attribute, &text), Some(command));
        }
    }

    #[test]
    fn other_text_is_no_command() {
        for text in ["", "check", "preset", "fix -1", "frame 0 round", "set k", "set k x", "set-all k", "svg"]
        {
            assert_eq!(
                Command::ATTRIBUTES.map(|name| Command::read(name, text)),
                [const { None }; 5],
                "{text}"
            );
        }
    }

    #[test]
    fn a_key_cannot_leave_its_attribute() {
        let command = Command::Share(Share::Open("\"><b>".into()));
        assert_eq!(html!("{}", command).as_str(), "data-share=\"open &quot;&gt;&lt;b&gt;\"");
    }
}
