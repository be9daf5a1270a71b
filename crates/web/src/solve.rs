//! `window.slopewise.solve`, on the path that the labs use.

use crate::runner::{News, Runner};
use js_sys::{Array, ArrayBuffer, Function, JSON, Promise};
use lab::{Answer, Job};
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

/// Resolves to the result or the errors, in the form that the command line prints as JSON.
#[wasm_bindgen]
pub fn solve(text: &JsValue, options: &JsValue) -> Promise {
    let job = Job::Solve { text: text.as_string().unwrap_or_default(), options: as_json(options) };
    Promise::new(&mut |resolve: Function, reject: Function| {
        let settle = Rc::new(move |answer: Option<Answer>| {
            let _ = match answer {
                Some(Answer::Json(json)) => {
                    JSON::parse(&json).and_then(|result| resolve.call1(&JsValue::NULL, &result))
                }
                _ => reject.call1(&JsValue::NULL, &js_sys::Error::new("The worker for this run was lost.")),
            };
        });
        // The runner keeps itself alive until it has its answer.
        let alive: Rc<RefCell<Option<Rc<Runner>>>> = Rc::default();
        let (held, settle_later) = (alive.clone(), settle.clone());
        let runner = Runner::new(Box::new(move |news| {
            match news {
                News::Progress(_) => return,
                News::Answer(answer, _) => settle_later(Some(answer)),
                News::Lost => settle_later(None),
            }
            held.take();
        }));
        match runner.run(&job) {
            Ok(None) => drop(alive.replace(Some(runner))),
            done => settle(done.ok().flatten()),
        }
    })
}

fn as_json(options: &JsValue) -> String {
    if options.is_null() || options.is_undefined() {
        return "{}".into();
    }
    // Left alone, NaN would become null and pass for "use the default", and a typed array an object.
    let replacer =
        Closure::<dyn Fn(JsValue, JsValue) -> JsValue>::new(|_, value: JsValue| match value.as_f64() {
            Some(number) if !number.is_finite() => number.to_string().into(),
            _ if ArrayBuffer::is_view(&value) => Array::from(&value).into(),
            _ => value,
        });
    let json = JSON::stringify_with_replacer(options, replacer.as_ref());
    json.ok().and_then(|json| json.as_string()).unwrap_or_default()
}
