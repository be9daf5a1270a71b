//! The playground's drafts, in the storage or, if that will not take them, in memory.

use super::Snapshot;
use super::shelf::{DRAFT, Entry, Storage};
use lab::store::Trouble;
use numeric::Sort;

#[derive(Default)]
pub struct Drafts {
    /// The one that this tab writes to.
    pub own: Option<Entry>,
    /// The one that was last left, to go back to.
    pub left: Option<Entry>,
    /// Those that the storage would not take. They last as long as the page.
    unkept: Vec<Entry>,
}

impl Drafts {
    /// The latest first.
    pub fn all(&self, storage: &Storage) -> Vec<Entry> {
        let mut drafts = storage.entries(DRAFT);
        drafts.retain(|draft| self.unkept(&draft.key).is_none());
        drafts.extend(self.unkept.iter().cloned());
        drafts.order_by_key(|draft| draft.record().map_or(0, |record| -(record.saved as i64)));
        drafts
    }

    pub fn unkept(&self, key: &str) -> Option<&Entry> {
        self.unkept.iter().find(|entry| entry.key == key)
    }

    /// Tells why the storage did not take it, if it did not.
    pub fn write(&mut self, storage: &Storage, state: &Snapshot) -> Option<Trouble> {
        let now = (storage.now)();
        // A draft that is only in memory keeps its place there, so its key must differ from the others'.
        let fresh = || format!("{DRAFT}{}", now + self.unkept.len() as f64);
        let key = self.own.as_ref().map_or_else(fresh, |own| own.key.clone());
        // When the storage filled up, it kept this draft as it was before.
        let own = self.own.take().filter(|_| self.unkept(&key).is_none());
        self.unkept.retain(|entry| entry.key != key);
        let written = storage.put(&key, own.as_ref(), state, now);
        let trouble = written.as_ref().err().copied();
        self.own = Some(written.unwrap_or_else(|_| Entry { key, text: state.write("", now) }));
        self.unkept.extend(trouble.and(self.own.clone()));
        trouble
    }

    /// Keeps in memory what the storage would not take.
    pub fn hold(&mut self, entry: Entry) {
        self.unkept.retain(|unkept| unkept.key != entry.key);
        self.unkept.push(entry);
    }

    pub fn forget(&mut self, key: &str) {
        self.unkept.retain(|unkept| unkept.key != key);
        self.left.take_if(|left| left.key == key);
    }
}
