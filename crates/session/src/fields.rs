//! Number fields, whose text is kept as it was typed.

use lab::{Control, Kind, number, settings};
use numeric::SortedMap;

pub(crate) struct Typed {
    pub text: String,
    pub problem: Option<String>,
}

impl Typed {
    /// With the number, if the field of this key can take it.
    pub fn read(key: &str, text: String, controls: &[Control]) -> (Self, Option<f64>) {
        let counts = |control: &Control| matches!(&control.kind, Kind::Slider(track) if track.counts());
        let is_count = controls.iter().any(|control| control.key == key && counts(control));
        let read = number::read(&number::ungrouped(&text, is_count)).and_then(|value| {
            settings::objection_to_typed(key, value).map_or(Ok(value), |objection| Err(objection.into()))
        });
        let value = read.as_ref().ok().copied();
        (Self { text, problem: read.err() }, value)
    }
}

#[derive(Default)]
pub(crate) struct Fields {
    /// By the key of the number.
    pub typed: SortedMap<String, Typed>,
}

impl Fields {
    pub fn problems(&self) -> impl Iterator<Item = &String> {
        self.typed.values().filter_map(|typed| typed.problem.as_ref())
    }

    /// Those whose keys start so.
    pub fn forget(&mut self, prefix: &str) {
        self.typed.retain(|key, _| !key.starts_with(prefix));
    }

    /// A field that is no longer on the page cannot be corrected, so it must not hold the lab up.
    pub fn keep_only(&mut self, shown: &[Control]) {
        self.typed.retain(|key, _| shown.iter().any(|control| control.key == *key));
    }
}
