//! The browser shell: DOM, canvas and worker.

use wasm_bindgen::prelude::*;

/// Called by the page loader once the module is instantiated. There are no labs to start yet.
#[wasm_bindgen]
pub fn start(_module: JsValue, _glue_url: &str) {}
