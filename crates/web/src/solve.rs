//! `window.slopewise.solve`, on the path that the labs use.

use crate::dom::now;
use crate::runner::{Deadline, News, Runner};
use js_sys::{Array, ArrayBuffer, Float64Array, Function, JSON, Promise, Reflect};
use lab::{Answer, Job, Report, Solving};
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::MessageChannel;

/// A run that looks like ending within this time carries on where it is, a budget at a time. A longer one
/// loses little by starting again in a worker.
const NEARLY_DONE_MS: f64 = 250.0;

struct Call {
    job: Job,
    began: f64,
    resolve: Function,
    reject: Function,
}

/// Resolves to the result or the errors, in the form that the command line prints as JSON, except that the
/// rows lie end to end in `numbers`.
#[wasm_bindgen]
pub fn solve(text: &JsValue, options: &JsValue) -> Promise {
    Promise::new(&mut |resolve, reject| {
        let (text, options, began) = (text.as_string().unwrap_or_default(), as_json(options), now());
        let solving = Solving::begin(&text, &options);
        let call = Call { job: Job::Solve { text, options }, began, resolve, reject };
        match solving {
            Ok(solving) => call.carry_on(solving),
            Err(refusal) => call.settle(Some(refusal)),
        }
    })
}

impl Call {
    fn carry_on(self, mut solving: Solving) {
        let mut deadline = Deadline::from_now();
        if solving.advance(&mut deadline).is_ok() {
            match solving.report(&mut deadline) {
                Ok(report) => self.settle(Some(report)),
                Err(_) => self.send_away(),
            }
        } else if now() - self.began < NEARLY_DONE_MS * solving.progress()
            && let Ok(channel) = MessageChannel::new()
        {
            // A timer would wait 4 ms, or a second in a hidden tab.
            let port = channel.port1();
            let resume = Closure::once_into_js(move || {
                port.close();
                self.carry_on(solving);
            });
            channel.port1().set_onmessage(Some(resume.unchecked_ref()));
            let _ = channel.port2().post_message(&JsValue::NULL);
        } else {
            self.send_away();
        }
    }

    fn send_away(self) {
        // The runner keeps itself alive until it has its answer.
        let (call, alive) = (Rc::new(self), Rc::<RefCell<Option<Rc<Runner>>>>::default());
        let (waiting, held) = (call.clone(), alive.clone());
        let runner = Runner::new(Box::new(move |news| {
            match news {
                News::Progress(_) => return,
                News::Answer(Answer::Report(report), _) => waiting.settle(Some(report)),
                _ => waiting.settle(None),
            }
            held.take();
        }));
        match runner.send(&call.job) {
            Ok(()) => drop(alive.replace(Some(runner))),
            Err(_) => call.settle(None),
        }
    }

    fn settle(&self, report: Option<Report>) {
        let _ = match report {
            Some(Report { json, rows }) => JSON::parse(&json).and_then(|result| {
                Reflect::set(&result, &"numbers".into(), &Float64Array::from(&rows[..]))?;
                self.resolve.call1(&JsValue::NULL, &result)
            }),
            None => {
                self.reject.call1(&JsValue::NULL, &js_sys::Error::new("The worker for this run was lost."))
            }
        };
    }
}

fn as_json(options: &JsValue) -> String {
    // Left alone, NaN would become null and pass for "use the default", and a typed array an object.
    thread_local!(static REPLACER: Closure<dyn Fn(JsValue, JsValue) -> JsValue> =
    Closure::new(|_, value: JsValue| match value.as_f64() {
        Some(number) if !number.is_finite() => number.to_string().into(),
        None if ArrayBuffer::is_view(&value) => Array::from(&value).into(),
        _ => value,
    }));
    if options.is_null() || options.is_undefined() {
        return "{}".into();
    }
    let json = REPLACER.with(|replacer| JSON::stringify_with_replacer(options, replacer.as_ref()));
    json.ok().and_then(|json| json.as_string()).unwrap_or_default()
}
