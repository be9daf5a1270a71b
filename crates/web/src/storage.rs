//! The browser's local storage, which may be blocked or full.

use crate::dom;
use lab::progress::{Store, Trouble};
use lab::share::Shelf;

pub struct Local;
/// The part that belongs to one tab.
pub struct Session;

fn storage() -> Result<web_sys::Storage, Trouble> {
    dom::window().local_storage().ok().flatten().ok_or(Trouble::Blocked)
}

impl Store for Local {
    fn get(&self, key: &str) -> Result<Option<String>, Trouble> {
        storage()?.get_item(key).map_err(|_| Trouble::Blocked)
    }

    fn set(&self, key: &str, text: &str) -> Result<(), Trouble> {
        storage()?.set_item(key, text).map_err(|_| Trouble::Full)
    }
}

impl Shelf for Local {
    fn list(&self) -> Vec<String> {
        let Ok(storage) = storage() else { return Vec::new() };
        (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?).collect()
    }

    fn remove(&self, key: &str) {
        let _ = storage().map(|storage| storage.remove_item(key));
    }
}

fn session() -> Result<web_sys::Storage, Trouble> {
    dom::window().session_storage().ok().flatten().ok_or(Trouble::Blocked)
}

impl Store for Session {
    fn get(&self, key: &str) -> Result<Option<String>, Trouble> {
        session()?.get_item(key).map_err(|_| Trouble::Blocked)
    }

    fn set(&self, key: &str, text: &str) -> Result<(), Trouble> {
        session()?.set_item(key, text).map_err(|_| Trouble::Full)
    }
}
