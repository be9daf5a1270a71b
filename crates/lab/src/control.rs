//! The controls that set a lab's numbers.

use crate::{Change, Html, number};
use serde::{Deserialize, Serialize};

/// The values that a slider runs through. Its field accepts others too.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Track {
    Linear([f64; 2]),
    Log([f64; 2]),
    Whole([f64; 2]),
    Stops(Vec<f64>),
}

impl Track {
    /// The least and greatest position of the slider, and the distance between notches.
    pub fn notches(&self) -> [f64; 3] {
        match self {
            Self::Linear([low, high]) => {
                [*low, *high, number::round_down((high - low).abs().max(1e-300) / 200.0)]
            }
            Self::Log([low, high]) => [libm::log10(*low), libm::log10(*high), 0.01],
            Self::Whole([low, high]) => [*low, *high, 1.0],
            Self::Stops(stops) => [0.0, stops.len().saturating_sub(1) as f64, 1.0],
        }
    }

    pub fn position(&self, value: f64) -> f64 {
        let [low, high, _] = self.notches();
        let position = match self {
            Self::Linear(_) | Self::Whole(_) => value,
            Self::Log(_) => libm::log10(value),
            Self::Stops(stops) => number::nearest(stops, value),
        };
        position.max(low).min(high)
    }

    pub fn value(&self, position: f64) -> f64 {
        match self {
            Self::Linear([low, _]) => {
                let notch = self.notches()[2];
                let value = low + libm::round((position - low) / notch) * notch;
                if value.abs() < 1e-6 * notch { 0.0 } else { number::as_typed(value) }
            }
            Self::Log(_) => number::round_to(libm::pow(10.0, position), 3),
            Self::Whole(_) => libm::round(position),
            Self::Stops(stops) => stops.get(libm::round(position) as usize).copied().unwrap_or(position),
        }
    }

    /// Whether it runs through whole numbers only.
    pub fn counts(&self) -> bool {
        match self {
            Self::Whole(_) => true,
            Self::Stops(stops) => stops.iter().all(|stop| stop.fract() == 0.0),
            Self::Linear(_) | Self::Log(_) => false,
        }
    }

    /// The value on the track that is nearest to `value`.
    pub fn nearest(&self, value: f64) -> f64 {
        self.value(self.position(value))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Control {
    pub key: String,
    pub label: Html,
    pub value: f64,
    pub kind: Kind,
    /// Shown by the plots rather than among the settings.
    pub in_front: bool,
    /// The index of the view that added it.
    pub view: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Slider(Track),
    /// Back and next buttons over the positions `0..count`; the label says where we are.
    Stepper {
        count: usize,
    },
    /// A stepper that can also skip to either end. At the far end it stays there, however `count` changes.
    Walk {
        count: usize,
    },
    /// One of several buttons, by index.
    Choice(Vec<Html>),
    /// One entry of a menu, by index.
    Menu(Vec<Entry>),
    /// 0 or 1.
    Toggle,
    /// The field for [`State::table`](crate::State::table).
    Table,
    /// The field for the student’s own solution, with an example of what to type.
    Solution(String),
    Button(Change),
}

/// One entry of a menu. Links hold its key, which is permanent, so that its words and its place are free to change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub key: String,
    pub words: String,
}

impl Entry {
    /// The key of the entry that chooses nothing. No model can name a thing so.
    pub const NONE: &str = "-";

    pub fn new(key: impl Into<String>, words: impl Into<String>) -> Self {
        Self { key: key.into(), words: words.into() }
    }

    /// For a name in the model, which is its own key.
    pub fn named(name: impl AsRef<str>) -> Self {
        Self::new(name.as_ref(), name.as_ref())
    }
}
