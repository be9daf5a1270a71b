//! What the arrows go through while presenting: the saved models, after one that was on show and is not saved.

use super::Snapshot;
use super::shelf::{Entry, MODEL, Storage};

/// That first model, as it was when the presenter turned from it.
const TAB_OPENING: &str = "slopewise.tab-opening";

pub(super) enum Slide {
    Unsaved(Snapshot),
    Saved(Entry),
}

pub(super) struct Slides {
    pub all: Vec<Slide>,
    /// Of the one on show.
    pub index: usize,
}

impl Slides {
    /// `own` is the saved model that `present` was opened or saved as.
    pub fn around(storage: &Storage, own: Option<&Entry>, present: &Snapshot) -> Self {
        let mut saved = storage.entries(MODEL);
        saved.retain(|entry| entry.record().is_ok());
        let place = saved.iter().position(|entry| own.is_some_and(|own| own.key == entry.key));
        let opening = match place {
            Some(_) => storage.noted(TAB_OPENING).and_then(|noted| Some(noted.record().ok()?.state)),
            None => Some(present.clone()),
        };
        let opening = opening.filter(|state| !state.text.trim().is_empty() || place.is_none());
        let index = place.map_or(0, |place| place + usize::from(opening.is_some()));
        let all = opening.map(Slide::Unsaved).into_iter().chain(saved.into_iter().map(Slide::Saved));
        Self { all: all.collect(), index }
    }

    /// Forgets the first model of an earlier presentation.
    pub fn begin(storage: &Storage) {
        storage.note(TAB_OPENING, "");
    }

    /// The neighbour of the one on show, if it has one.
    pub fn turn(self, storage: &Storage, by: isize) -> Option<Slide> {
        if let Slide::Unsaved(state) = &self.all[self.index] {
            storage.note(TAB_OPENING, &state.write("", 0.0));
        }
        self.all.into_iter().nth(self.index.checked_add_signed(by)?)
    }
}
