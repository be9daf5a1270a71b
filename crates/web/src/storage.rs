//! The browser's local storage, which may be blocked or full.

use crate::dom;
use lab::progress::{Store, Trouble};

pub struct Local;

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
