//! The worker's side of a long job.

use crate::dom::now;
use session::{Job, Message};
use study::Meter;
use wasm_bindgen::prelude::*;

const REPORT_EVERY_MS: f64 = 50.0;

struct Reporter<'a> {
    report: &'a js_sys::Function,
    due: f64,
}

impl Meter for Reporter<'_> {
    fn proceed(&mut self, progress: f64) -> bool {
        if now() >= self.due {
            self.due = now() + REPORT_EVERY_MS;
            let _ = self.report.call1(&JsValue::NULL, &progress.into());
        }
        true
    }
}

/// Does a job to its end, calling `report` with its progress. The page cancels it by ending the worker.
#[wasm_bindgen]
pub fn work(job: &[u8], report: &js_sys::Function) -> Option<Vec<u8>> {
    console_error_panic_hook::set_once();
    crate::kernels::allow();
    let job = Job::from_bytes(job)?;
    let answer = job.run(&mut Reporter { report, due: now() + REPORT_EVERY_MS }).ok()?;
    Some(answer.to_bytes())
}
