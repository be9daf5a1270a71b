//! This course's part of the browser's storage, which may be blocked or full.

use crate::dom;
use lab::store::{Store, Trouble};
use session::share::{Scoped, Shelf, persistence};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(thread_local_v2, js_namespace = location, js_name = pathname)]
    static PATH: JsValue;
    /// Throws where the page is not secure, since there is then no `navigator.storage`.
    #[wasm_bindgen(catch, js_namespace = ["navigator", "storage"])]
    fn persist() -> Result<js_sys::Promise, JsValue>;
}

pub enum Area {
    Local,
    /// The part that belongs to one tab.
    Session,
}

/// All that the host's pages have stored.
struct Host(web_sys::Storage);

impl Store for Host {
    fn get(&self, key: &str) -> Result<Option<String>, Trouble> {
        self.0.get_item(key).map_err(|_| Trouble::Blocked)
    }

    fn set(&self, key: &str, text: &str) -> Result<(), Trouble> {
        self.0.set_item(key, text).map_err(|_| Trouble::Full)
    }
}

impl Shelf for Host {
    fn list(&self) -> Vec<String> {
        (0..self.0.length().unwrap_or(0)).filter_map(|index| self.0.key(index).ok()?).collect()
    }

    fn remove(&self, key: &str) {
        let _ = self.0.remove_item(key);
    }
}

impl Area {
    /// `None` on a page that keeps nothing: a preview, or a homework, whose browser the next student may share.
    fn open(&self) -> Result<Option<Scoped<Host>>, Trouble> {
        if dom::root().has_attribute("data-transient") {
            return Ok(None);
        }
        let storage = match self {
            Self::Local => dom::window().local_storage(),
            Self::Session => dom::window().session_storage(),
        };
        let host = Host(storage.ok().flatten().ok_or(Trouble::Blocked)?);
        Ok(Some(Scoped::new(host, &PATH.with(JsValue::as_string).unwrap_or_default())))
    }
}

impl Store for Area {
    fn get(&self, key: &str) -> Result<Option<String>, Trouble> {
        self.open()?.map_or(Ok(None), |store| store.get(key))
    }

    fn set(&self, key: &str, text: &str) -> Result<(), Trouble> {
        let Some(store) = self.open()? else { return Ok(()) };
        store.set(key, text)?;
        if matches!(self, Self::Local)
            && persistence::is_time_to_ask(&store, key)
            && let Ok(answer) = persist()
        {
            // A refusal changes nothing, but must not be reported as an error.
            dom::when_settled(&answer, drop);
        }
        Ok(())
    }
}

impl Shelf for Area {
    fn list(&self) -> Vec<String> {
        self.open().ok().flatten().map(|store| store.list()).unwrap_or_default()
    }

    fn remove(&self, key: &str) {
        if let Ok(Some(store)) = self.open() {
            store.remove(key);
        }
    }
}
