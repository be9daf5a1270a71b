//! Everything that the student has chosen in one lab.

use crate::upload::{ANSWER, Upload};
use lang::{Diagnostic, Model};
use numeric::SortedMap;
use ode::Method;
use plot::{Interval, Point};
use serde::{Deserialize, Serialize};
use survey::{Answers, Reading};

/// Starts the name of each dial that changes what an axis means, and so ends a zoom.
pub const AXIS: &str = "axis-";

/// Across and up, as [`plot::Axis::shown`].
pub type Window = [Interval; 2];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub text: String,
    pub methods: Vec<String>,
    /// Whether adaptive methods choose their own steps.
    pub adapt: bool,
    /// The numbers that have been moved from their defaults, by the keys in [`key`].
    pub numbers: SortedMap<String, f64>,
    /// The key of the entry that was chosen from each menu, which outlasts a change in the others.
    pub choices: SortedMap<String, String>,
    /// What has been typed in fields of words or formulas, by the keys in [`key`]. None is empty.
    pub texts: SortedMap<String, String>,
    /// What has been clicked or drawn on each view, by its index.
    pub points: SortedMap<usize, Vec<Point>>,
    /// Where the student has panned or zoomed, by a view's index and a panel's place within the view.
    pub windows: SortedMap<(usize, usize), Window>,
    pub upload: Option<Upload>,
    /// The observations to fit, as they were typed, pasted or loaded.
    pub table: String,
    /// What `table` holds. It is filled only in the copy that a job gets, so that no view needs a reader.
    pub table_read: sheet::Table,
}

/// Names of the numbers in a [`State`], which are also the names of their controls.
pub mod key {
    pub const STEP: &str = "step";
    pub const TOLERANCE: &str = "tolerance";
    /// If set, the tolerance is the absolute one too, as in a lab that declares it.
    pub const ABSOLUTE: &str = "absolute";
    pub const SEED: &str = "seed";
    pub const EVENT_TOLERANCE: &str = "event_tolerance";
    pub const DETECT_ZENO: &str = "detect_zeno";
    pub const SET: &str = "set:";
    /// The dial that shows the answer to what the student draws. A fresh stroke turns it off.
    pub const REVEAL: &str = "reveal";
    /// The dial that gives a workbench a clock.
    pub const ANIMATE: &str = "animate";

    /// Of texts: the student’s own solution, and the title and name on a saved figure.
    pub const SOLUTION: &str = "answer";
    pub const TITLE: &str = "title";
    pub const AUTHOR: &str = "author";
    pub const TEXTS: [&str; 3] = [SOLUTION, TITLE, AUTHOR];

    /// A parameter.
    pub fn set(name: &str) -> String {
        format!("{SET}{name}")
    }

    /// A number that belongs to a view. Views that use one name share it.
    pub fn dial(name: &str) -> String {
        format!("dial:{name}")
    }
}

impl State {
    /// Those that are chosen, among the built-in ones and the model's own.
    pub fn methods(&self, model: Option<&Model>) -> Vec<Method> {
        let method = |name: &String| model.map_or(Method::from_name(name), |model| model.method(name).ok());
        self.methods.iter().map(|name| method(name).unwrap_or_default()).collect()
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        self.numbers.get(key).copied()
    }

    pub fn typed(&self, key: &str) -> &str {
        self.texts.get(key).map_or("", String::as_str)
    }

    pub fn enter(&mut self, key: String, text: String) {
        self.texts.insert(key, text);
        self.texts.retain(|_, text| !text.is_empty());
    }

    /// Windows and clicks mean nothing once a view's axes stand for something else.
    pub fn forget_places(&mut self, is_changed: impl Fn(usize) -> bool) {
        self.windows.retain(|(view, _), _| !is_changed(*view));
        self.points.retain(|view, _| !is_changed(*view));
    }

    /// The parameters that sliders have moved.
    pub fn moved(&self) -> Vec<(String, f64)> {
        let named = |(key, value): (&String, &f64)| Some((key.strip_prefix(key::SET)?.into(), *value));
        self.numbers.iter().filter_map(named).collect()
    }

    /// The model of the text, given compiled, with the sliders' values in it.
    pub fn apply(&self, model: &Model) -> Result<Model, Vec<Diagnostic>> {
        let moved = self.moved();
        if moved.is_empty() { Ok(model.clone()) } else { model.with(&moved) }
    }

    /// The text with the sliders' values written into it, as the editor shows it.
    pub fn written(&self, model: &Model) -> String {
        model.written(&|name| self.number(&key::set(name)).map(crate::number::typed))
    }

    /// A menu's first option is its prompt, which is no answer.
    pub fn answers(&self) -> Answers {
        let prefix = key::dial(ANSWER);
        let answer = |(name, value): (&String, &f64)| {
            Some((name.strip_prefix(&prefix)?.to_owned(), (*value as usize).checked_sub(1)?))
        };
        self.numbers.iter().filter_map(answer).collect()
    }

    /// `bytes` is why the file could not be had, if it could not.
    pub fn load(&mut self, name: String, bytes: Result<Vec<u8>, String>) {
        self.numbers.retain(|name, _| !name.starts_with(&key::dial(ANSWER)));
        let reading =
            bytes.as_ref().err().map(|cause| Reading { refusal: Some(cause.clone()), ..Reading::default() });
        self.upload = Some(Upload { name, bytes: bytes.unwrap_or_default().into(), reading });
    }
}
