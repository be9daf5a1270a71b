//! Answers a job within the frame if it can, and otherwise in a worker. Errands always go to a worker.

use crate::dom::{self, now};
use errand::{Errand, Reply};
use js_sys::{Array, Uint8Array};
use session::{Answer, Job, Message};
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};
use study::Meter;
use wasm_bindgen::prelude::*;
use web_sys::{Element, MessageEvent, Worker, WorkerOptions, WorkerType};

/// How long a stretch of work may hold the page's thread.
const BUDGET_MS: f64 = 20.0;
/// A lab's job gets longer, since giving up near its end costs a worker's start and the whole job again.
const ATTEMPT_MS: f64 = 30.0;
/// A run on course to take this long will not be saved by warming up.
const HOPELESS_MS: f64 = 100.0;
/// A run's pace is not judged on less than this.
const FAIR_TRIAL_MS: f64 = 5.0;
/// More numbers than this cannot be written out within the budget.
const BUDGET_NUMBERS: usize = 30_000;
/// A job younger than this may finish before its successor starts, so that a drag still shows motion.
const PATIENCE_MS: f64 = 150.0;
/// The same for a worker that keeps findings, which would end with it.
const KEPT_PATIENCE_MS: f64 = 700.0;
/// A wasm memory never shrinks, so a worker is let go after a job that ran longer than this.
const RETIRE_AFTER_MS: f64 = 1000.0;

const LAST_RESORT_MS: f64 = 1000.0;

/// Why an errand had no reply, as a clause.
pub const NO_TOOLS: &str = "the part of Slopewise that reads and writes files did not load, or stopped. \
    Check your connection and try again";

thread_local!(static PROGRAM: OnceCell<Array> = const { OnceCell::new() });

pub fn configure(module: js_sys::WebAssembly::Module, glue_url: String) {
    PROGRAM.with(|program| drop(program.set(Array::of2(&module, &glue_url.into()))));
}

/// What a worker can be given.
pub trait Work: Message + 'static {
    type Answer: Message;
    /// A worker that the browser kills says nothing, so one that is silent for this many seconds is given up.
    const LONGEST_SILENCE: u32;

    /// The wasm that does it, compiled or by its address, and the address of its script.
    fn program(boot: &Element) -> Option<Array>;

    /// Whether the worker that gave this answer keeps what the next job will need.
    fn is_worth_keeping(_: &Self::Answer) -> bool {
        false
    }
}

impl Work for Job {
    type Answer = Answer;
    const LONGEST_SILENCE: u32 = 15;

    fn program(_: &Element) -> Option<Array> {
        PROGRAM.with(|program| program.get().cloned())
    }

    fn is_worth_keeping(answer: &Answer) -> bool {
        matches!(answer, Answer::Display(display) if display.is_recalled)
    }
}

impl Work for Errand {
    type Answer = Reply;
    /// The tools may have to be fetched, and a workbook is opened in one step.
    const LONGEST_SILENCE: u32 = 120;

    fn program(boot: &Element) -> Option<Array> {
        let address = |name| Some(JsValue::from(format!("./{}", boot.get_attribute(name)?)));
        Some(Array::of2(&address("data-tools-wasm")?, &address("data-tools-glue")?))
    }
}

pub struct Deadline(f64);

impl Deadline {
    pub fn after(start: f64) -> Self {
        Self(start + BUDGET_MS)
    }
}

/// A try in the page, which is also given up once its present run plainly cannot end in time.
struct Attempt {
    deadline: Deadline,
    /// When the present run first reported some progress, by which time its kernels are compiled.
    under_way: Option<f64>,
    progress: f64,
}

impl Meter for Attempt {
    fn proceed(&mut self, progress: f64) -> bool {
        let now = now();
        let is_starting = progress < std::mem::replace(&mut self.progress, progress) || progress <= 0.0;
        self.under_way = (!is_starting).then(|| self.under_way.unwrap_or(now));
        let spent = now - self.under_way.unwrap_or(now);
        now < self.deadline.0 && (spent < FAIR_TRIAL_MS || spent < HOPELESS_MS * progress)
    }

    fn allows(&mut self, numbers: usize) -> bool {
        self.deadline.allows(numbers)
    }
}

impl Meter for Deadline {
    fn proceed(&mut self, _: f64) -> bool {
        now() < self.0
    }

    fn allows(&mut self, numbers: usize) -> bool {
        numbers <= BUDGET_NUMBERS
    }
}

/// For when there is no worker: a short wait is better than no picture.
pub fn run_in_page(job: &Job) -> Option<Answer> {
    job.run(&mut Deadline(now() + LAST_RESORT_MS)).ok()
}

/// What comes back from a worker.
pub enum News<A> {
    Progress(f64),
    /// An answer, and whether it is to the latest job. Answers come in the order of their jobs.
    Answer(A, bool),
    Lost,
}

type Done<A> = Box<dyn FnOnce(Option<A>)>;

struct Hired {
    worker: Worker,
    _listener: Closure<dyn FnMut(JsValue)>,
}

impl Drop for Hired {
    fn drop(&mut self) {
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
    }
}

#[derive(Default)]
struct Desk {
    hired: Option<Hired>,
    /// When the job in hand was sent.
    started: Option<f64>,
    waiting: Option<Vec<u8>>,
    /// Seconds since the worker last spoke, while that is being counted.
    silence: Option<u32>,
    /// The last job was well past the budget, so one much like it is not worth trying in the page.
    is_heavy: bool,
    /// The worker keeps what the next job will need.
    is_kept: bool,
}

pub struct Runner<W: Work> {
    desk: RefCell<Desk>,
    tell: Box<dyn Fn(News<W::Answer>)>,
}

/// The job could not be done here, and no worker could be started.
pub struct NoWorker;

impl Runner<Job> {
    /// Takes the place of any earlier job. With no answer here and now, one comes later as [`News`].
    pub fn run(self: &Rc<Self>, job: &Job) -> Result<Option<Answer>, NoWorker> {
        if !self.desk.borrow().is_heavy
            && let Ok(answer) = job.run(&mut Attempt {
                deadline: Deadline(now() + ATTEMPT_MS),
                under_way: None,
                progress: 0.0,
            })
        {
            self.cancel();
            return Ok(Some(answer));
        }
        self.send(job).map(|()| None)
    }
}

impl<W: Work> Runner<W> {
    pub fn new(tell: Box<dyn Fn(News<W::Answer>)>) -> Rc<Self> {
        Rc::new(Self { desk: RefCell::default(), tell })
    }

    /// Does one piece of work in a worker of its own. `done` is called later, with `None` if that was lost.
    pub fn once(work: &W, done: impl FnOnce(Option<W::Answer>) + 'static) {
        // The runner keeps itself alive until it has its answer.
        let pending = Rc::new(Cell::new(None::<(Rc<Self>, Done<W::Answer>)>));
        let held = pending.clone();
        let runner = Self::new(Box::new(move |news| {
            let answer = match news {
                News::Progress(_) => return,
                News::Answer(answer, _) => Some(answer),
                News::Lost => None,
            };
            if let Some((_runner, done)) = held.take() {
                done(answer);
            }
        }));
        pending.set(Some((runner.clone(), Box::new(done))));
        if runner.send(work).is_err() {
            dom::later(move || (runner.tell)(News::Lost));
        }
    }

    pub fn is_busy(&self) -> bool {
        self.desk.borrow().started.is_some()
    }

    /// Takes the place of any earlier work. The answer comes later, as [`News`].
    pub fn send(self: &Rc<Self>, job: &W) -> Result<(), NoWorker> {
        self.desk.borrow_mut().waiting = Some(job.to_bytes());
        self.dispatch()
    }

    /// The next job may be nothing like the last.
    pub fn expect_anything(&self) {
        self.desk.borrow_mut().is_heavy = false;
    }

    pub fn cancel(&self) {
        let mut desk = self.desk.borrow_mut();
        (desk.waiting, desk.is_heavy) = (None, false);
        if desk.started.take().is_some() {
            desk.hired = None;
        }
    }

    /// Sends the waiting job, unless the one in hand may be about to finish.
    fn dispatch(self: &Rc<Self>) -> Result<(), NoWorker> {
        let mut desk = self.desk.borrow_mut();
        let patience = if desk.is_kept { KEPT_PATIENCE_MS } else { PATIENCE_MS };
        if desk.started.is_some_and(|started| now() - started < patience) {
            return Ok(());
        }
        let Some(job) = desk.waiting.take() else { return Ok(()) };
        if desk.started.take().is_some() {
            (desk.hired, desk.is_kept) = (None, false);
        }
        let hired = desk.hired.take().or_else(|| hire(Rc::downgrade(self))).ok_or(NoWorker)?;
        hired.worker.post_message(&Uint8Array::from(&job[..])).map_err(|_| NoWorker)?;
        (desk.hired, desk.started) = (Some(hired), Some(now()));
        if desk.silence.replace(0).is_none() {
            self.listen_for_silence();
        }
        Ok(())
    }

    /// Counts ticks rather than reading the clock, so that a computer's sleep is not taken for silence.
    fn listen_for_silence(self: &Rc<Self>) {
        let runner = Rc::downgrade(self);
        dom::after(1000, move || {
            let Some(runner) = runner.upgrade() else { return };
            let mut desk = runner.desk.borrow_mut();
            let silence = desk.started.and(desk.silence).map(|seconds| seconds + 1);
            desk.silence = silence.filter(|&seconds| seconds < W::LONGEST_SILENCE);
            drop(desk);
            match silence {
                Some(seconds) if seconds == W::LONGEST_SILENCE => runner.hear(&JsValue::NULL),
                Some(_) => runner.listen_for_silence(),
                None => {}
            }
        });
    }

    fn hear(self: &Rc<Self>, message: &JsValue) {
        self.desk.borrow_mut().silence.iter_mut().for_each(|seconds| *seconds = 0);
        let answer = || W::Answer::from_bytes(&message.dyn_ref::<Uint8Array>()?.to_vec());
        let news = if let Some(progress) = message.as_f64() {
            News::Progress(progress)
        } else if let Some(answer) = answer() {
            let mut desk = self.desk.borrow_mut();
            let took = desk.started.take().map_or(0.0, |started| now() - started);
            desk.is_kept = W::is_worth_keeping(&answer);
            desk.is_heavy = desk.is_kept || took > 1.3 * ATTEMPT_MS;
            if took > RETIRE_AFTER_MS && !desk.is_kept {
                desk.hired = None;
            }
            News::Answer(answer, desk.waiting.is_none())
        } else {
            let silence = self.desk.take().silence;
            self.desk.borrow_mut().silence = silence;
            News::Lost
        };
        let sent = self.dispatch();
        (self.tell)(if sent.is_ok() { news } else { News::Lost });
    }
}

fn hire<W: Work>(runner: Weak<Runner<W>>) -> Option<Hired> {
    let boot = dom::find(&dom::root(), "script[data-worker]")?;
    let address = boot.get_attribute("data-worker")?;
    let options = WorkerOptions::new();
    options.set_type(WorkerType::Module);
    let worker = Worker::new_with_options(&address, &options).ok()?;
    let listener = Closure::<dyn FnMut(JsValue)>::new(move |event: JsValue| {
        if let Some(runner) = runner.upgrade() {
            runner.hear(&event.dyn_ref::<MessageEvent>().map_or(JsValue::NULL, MessageEvent::data));
        }
    });
    worker.set_onmessage(Some(listener.as_ref().unchecked_ref()));
    worker.set_onerror(Some(listener.as_ref().unchecked_ref()));
    let hired = Hired { worker, _listener: listener };
    hired.worker.post_message(&W::program(&boot)?.into()).ok()?;
    Some(hired)
}
