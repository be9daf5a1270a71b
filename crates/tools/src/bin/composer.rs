//! `site` as wasm, for the composer. It is a module of its own, so that no student's page loads it.

use site::compose::Composer;
use std::cell::RefCell;
use wasm_bindgen::prelude::*;

thread_local!(static COMPOSER: RefCell<Option<Composer>> = const { RefCell::new(None) });

/// The first message is the kit, and each later one a request. `report` is told each place as work on it begins.
#[wasm_bindgen]
pub fn work(message: &[u8], report: &js_sys::Function) -> Option<Vec<u8>> {
    console_error_panic_hook::set_once();
    COMPOSER.with_borrow_mut(|composer| match composer {
        Some(composer) => {
            composer.answer(message, &|place| drop(report.call1(&JsValue::NULL, &place.into())))
        }
        None => {
            *composer = Some(Composer::new(message)?);
            Some(Vec::new())
        }
    })
}

fn main() {}
