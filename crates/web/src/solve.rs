//! `window.slopewise.solve`, on the path that the labs use.

use crate::dom::now;
use crate::runner::{Deadline, Runner};
use js_sys::{Array, Float64Array, Function, Promise};
use session::{Answer, Job, Report, Solving};
use wasm_bindgen::prelude::*;
use web_sys::MessageChannel;

/// A run that looks like ending within this time carries on where it is, a budget at a time. A longer one
/// loses little by starting again in a worker.
const NEARLY_DONE_MS: f64 = 250.0;

/// A call that could not be answered at once.
struct Call {
    job: Job,
    began: f64,
    resolve: Function,
    reject: Function,
}

/// What one budget of the page's time came to.
enum Spell {
    Done(Report),
    Paused(Box<Solving>),
    TooLong,
}

/// Gives a [`Report`], or a promise of one: its JSON alone, or a pair of that and its rows. `options` are JSON.
#[wasm_bindgen]
pub fn solve(text: String, options: String) -> JsValue {
    let began = now();
    let mut spell = match Solving::begin(&text, &options)
        .map_or_else(Spell::Done, |solving| work(solving, began, began))
    {
        Spell::Done(report) => return handed_over(&report),
        unfinished => Some((unfinished, Job::Solve { text, options })),
    };
    let promise = Promise::new(&mut |resolve, reject| {
        if let Some((spell, job)) = spell.take() {
            Call { job, began, resolve, reject }.follow(spell);
        }
    });
    promise.into()
}

fn work(mut solving: Solving, began: f64, resumed: f64) -> Spell {
    let mut deadline = Deadline::after(resumed);
    if solving.advance(&mut deadline).is_ok() {
        solving.report(&mut deadline).map_or(Spell::TooLong, Spell::Done)
    } else if now() - began < NEARLY_DONE_MS * solving.progress() {
        Spell::Paused(Box::new(solving))
    } else {
        Spell::TooLong
    }
}

fn handed_over(Report { json, rows }: &Report) -> JsValue {
    if rows.is_empty() {
        json.into()
    } else {
        Array::of2(&json.into(), &Float64Array::from(&rows[..])).into()
    }
}

impl Call {
    fn follow(self, spell: Spell) {
        match spell {
            Spell::Done(report) => self.settle(Some(report)),
            Spell::Paused(solving) => self.resume_soon(*solving),
            Spell::TooLong => self.send_away(),
        }
    }

    /// A timer would wait 4 ms, or a second in a hidden tab.
    fn resume_soon(self, solving: Solving) {
        let Ok(channel) = MessageChannel::new() else { return self.send_away() };
        let port = channel.port1();
        let resume = Closure::once_into_js(move || {
            port.close();
            let spell = work(solving, self.began, now());
            self.follow(spell);
        });
        channel.port1().set_onmessage(Some(resume.unchecked_ref()));
        let _ = channel.port2().post_message(&JsValue::NULL);
    }

    fn send_away(self) {
        Runner::once(&self.job.clone(), move |answer| match answer {
            Some(Answer::Report(report)) => self.settle(Some(report)),
            _ => self.settle(None),
        });
    }

    fn settle(&self, report: Option<Report>) {
        let _ = match report {
            Some(report) => self.resolve.call1(&JsValue::NULL, &handed_over(&report)),
            None => {
                self.reject.call1(&JsValue::NULL, &js_sys::Error::new("The worker for this run was lost."))
            }
        };
    }
}
