//! One course's part of a storage that every page of a host shares.
//!
//! The first release's keys name no course, so nobody can tell whose they are. They stay where they are, and each
//! copy of the course reads one until it has a value of its own there. That needs no room and cannot stop half way.

use super::Shelf;
use lab::store::{Store, Trouble};
use numeric::Sort;

/// Starts each key of the first release.
const RELEASED: &str = "slopewise.";
/// Stands for a deleted entry, which would otherwise show its released value again.
const DELETED: &str = "";

pub struct Scoped<S> {
    host: S,
    /// The course's folder and a space, which no path holds.
    prefix: String,
}

impl<S: Shelf> Scoped<S> {
    /// `path` is that of any of the course's pages, as in its address.
    pub fn new(host: S, path: &str) -> Self {
        Self { host, prefix: format!("{}/ ", path.rsplit_once('/').map_or("", |(folder, _)| folder)) }
    }

    fn own(&self, key: &str) -> String {
        format!("{}{key}", self.prefix)
    }

    fn is_deleted(&self, key: &str) -> bool {
        self.host.get(&self.own(key)).is_ok_and(|text| text.as_deref() == Some(DELETED))
    }

    /// Frees the room of the released entries that the student has deleted here.
    fn reclaim(&self) {
        for key in self.host.list().iter().filter(|key| self.is_deleted(key)) {
            self.host.remove(key);
            self.host.remove(&self.own(key));
        }
    }
}

impl<S: Shelf> Store for Scoped<S> {
    fn get(&self, key: &str) -> Result<Option<String>, Trouble> {
        match self.host.get(&self.own(key))? {
            Some(text) => Ok((text != DELETED).then_some(text)),
            None => self.host.get(key),
        }
    }

    fn set(&self, key: &str, text: &str) -> Result<(), Trouble> {
        self.host.set(&self.own(key), text).or_else(|_| {
            self.reclaim();
            self.host.set(&self.own(key), text)
        })
    }
}

impl<S: Shelf> Shelf for Scoped<S> {
    fn list(&self) -> Vec<String> {
        let all = self.host.list();
        let ours = all.iter().map(|key| key.strip_prefix(&self.prefix).unwrap_or(key));
        let mut keys: Vec<String> =
            ours.filter(|key| key.starts_with(RELEASED) && !self.is_deleted(key)).map(String::from).collect();
        keys.order();
        keys.dedup();
        keys
    }

    fn remove(&self, key: &str) {
        self.host.remove(&self.own(key));
        let is_released = matches!(self.host.get(key), Ok(Some(_)));
        if is_released && self.set(key, DELETED).is_err() {
            self.host.remove(key);
        }
    }
}
