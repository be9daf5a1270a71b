//! The browser shell: DOM, canvas and worker. What a lab does is decided in `lab`.

mod announcer;
mod brush;
mod checker;
mod dom;
mod download;
mod editing;
mod events;
mod export;
mod field;
mod focus;
mod framing;
mod homework;
mod kernels;
mod morph;
mod mount;
mod pace;
mod painter;
mod particles;
mod playback;
mod pointer;
mod question;
mod reading;
mod recording;
mod runner;
mod share;
mod sight;
mod solve;
mod stage;
mod storage;
mod surface;
mod theme;
mod transfer;
mod upload;
mod worker;

use wasm_bindgen::prelude::*;

const CRASHED: &str = "Slopewise has hit a fault of its own, and the labs on this page have stopped. \
    Copy any equations that you want to keep, then reload the page.";

/// Wakes the page's labs. Workers instantiate `module` again, through the script at `glue_url`.
#[wasm_bindgen]
pub fn start(module: js_sys::WebAssembly::Module, glue_url: String) {
    std::panic::set_hook(Box::new(|panic| {
        console_error_panic_hook::hook(panic);
        for lab in dom::all(&dom::root(), "[data-lab]") {
            dom::set(&lab, "data-state", "error");
            let _ = lab
                .insert_adjacent_html("afterbegin", &format!("<p class=\"lab-unavailable\">{CRASHED}</p>"));
        }
    }));
    kernels::allow();
    runner::configure(module, glue_url);
    for element in dom::all(&dom::root(), "[data-lab]") {
        // One task for each, so that the page can scroll in between.
        dom::later(move || mount::mount(element));
    }
    let lesson =
        dom::find(&dom::root(), "header[data-lesson]").and_then(|header| header.get_attribute("data-lesson"));
    for element in dom::all(&dom::root(), "[data-question]:not([data-marks])") {
        let lesson = lesson.clone().unwrap_or_default();
        dom::later(move || _ = question::mount(element, lesson));
    }
    if let Some(lesson) = lesson {
        reading::follow(lesson);
    }
    if let Some(resume) = dom::find(&dom::root(), ".resume") {
        transfer::offer(resume.clone());
        reading::keep_contents(resume);
    }
}
