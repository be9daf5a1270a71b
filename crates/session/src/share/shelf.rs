//! Drafts and named models in the browser's storage. Each has a key of its own, so that tabs cannot erase
//! each other's and one damaged entry costs nothing else.

use super::snapshot::{Flaw, Record, Snapshot};
use lab::store::{Store, Trouble};
use numeric::Sort;

pub const DRAFT: &str = "slopewise.draft/";
pub const MODEL: &str = "slopewise.model/";
const LONGEST_NAME: usize = 80;

/// A store that can be listed and cleared.
pub trait Shelf: Store {
    /// Every key, or none if the store is blocked.
    fn list(&self) -> Vec<String>;

    fn remove(&self, key: &str);
}

/// An entry as a tab last saw it. The tab may write over it only while it is still just that.
#[derive(Clone)]
pub struct Entry {
    pub key: String,
    pub text: String,
}

impl Entry {
    pub fn record(&self) -> Result<Record, Flaw> {
        Record::read(&self.text)
    }

    pub fn holds(&self, state: &Snapshot) -> bool {
        self.record().is_ok_and(|record| record.state == *state)
    }

    pub fn model_name(&self) -> Option<&str> {
        self.key.strip_prefix(MODEL)
    }

    pub fn title(&self) -> String {
        let first_line = || self.record().map_or("A draft".into(), |record| record.state.title());
        self.model_name().map_or_else(first_line, String::from)
    }
}

/// Where one tab keeps things.
pub struct Storage {
    pub shelf: Box<dyn Shelf>,
    /// Outlives a reload, and belongs to one tab.
    pub tab: Box<dyn Store>,
    /// Milliseconds since 1970.
    pub now: fn() -> f64,
}

impl Storage {
    /// Notes something for a reload of this tab. If that fails, what was noted before must not come back.
    pub(super) fn note(&self, key: &str, text: &str) {
        if self.tab.set(key, text).is_err() {
            let _ = self.tab.set(key, "");
        }
    }

    pub(super) fn noted(&self, key: &str) -> Option<Entry> {
        Some(Entry { key: key.into(), text: self.tab.get(key).ok()?? })
    }

    pub(super) fn entry(&self, key: &str) -> Option<Entry> {
        Some(Entry { key: key.into(), text: self.shelf.get(key).ok()?? })
    }

    /// In the order of their keys, with "week 2" before "week 10".
    pub(super) fn entries(&self, prefix: &str) -> Vec<Entry> {
        let mut keys = self.shelf.list();
        keys.retain(|key| key.starts_with(prefix));
        keys.order_by_key(|key| with_numbers_aligned(key));
        keys.iter().filter_map(|key| self.entry(key)).collect()
    }

    /// Writes under `key`, or else `key (2)` and so on: the first that is free, is `own`, or holds the same.
    pub(super) fn put(
        &self,
        key: &str,
        own: Option<&Entry>,
        state: &Snapshot,
        now: f64,
    ) -> Result<Entry, Trouble> {
        let mut count = 1;
        loop {
            let key = if count == 1 { key.into() } else { format!("{key} ({count})") };
            let there = self.shelf.get(&key)?.map(|text| Entry { key: key.clone(), text });
            let is_own = |there: &Entry| own.is_some_and(|own| own.key == key && own.text == there.text);
            match there {
                Some(there) if !is_own(&there) && there.holds(state) => return Ok(there),
                Some(there) if !is_own(&there) => count += 1,
                _ => {
                    let text = state.write(key.strip_prefix(MODEL).unwrap_or_default(), now);
                    return self.shelf.set(&key, &text).map(|()| Entry { key, text });
                }
            }
        }
    }
}

/// Each run of digits is padded to one length, so that it sorts as a number does.
fn with_numbers_aligned(key: &str) -> Vec<u8> {
    let mut aligned = Vec::new();
    for run in key.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        let padding = if run[0].is_ascii_digit() { LONGEST_NAME.saturating_sub(run.len()) } else { 0 };
        aligned.extend(std::iter::repeat_n(b'0', padding).chain(run.iter().copied()));
    }
    aligned
}

/// The key for a name as it was typed or read. A model with no name is called by its first line.
pub fn model_key(name: &str, state: &Snapshot) -> String {
    let name = if name.trim().is_empty() { state.title() } else { name.into() };
    let name: String =
        name.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(LONGEST_NAME).collect();
    format!("{MODEL}{}", name.trim_end())
}
