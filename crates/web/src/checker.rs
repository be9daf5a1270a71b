//! Has a lab's runs checked, once its input rests.

use crate::dom;
use crate::mount::{Handle, Mounted};
use crate::runner::{News, NoWorker, Runner};
use session::{Answer, Job};
use std::rc::Rc;

/// Longer than the gap between two moves of a drag or two repeats of a key.
const REST_MS: i32 = 250;

pub struct Checker {
    rest: dom::Timer,
    /// Its own, so that a long check neither delays a quick job nor marks it as heavy.
    runner: Rc<Runner<Job>>,
}

impl Checker {
    pub fn new(owner: Handle) -> Self {
        let runner = owner.runner(hear);
        Self { rest: dom::Timer::new(move || owner.with(begin)), runner }
    }

    /// Call whenever the lab's state or display changes. Any check in hand is called off.
    pub fn start_over(&mut self) {
        self.runner.cancel();
        self.rest.set(REST_MS);
    }
}

fn begin(mounted: &mut Mounted) {
    // A pause in a drag is no rest.
    if mounted.announcer.is_held && mounted.lab.is_check_due() {
        return mounted.checker.rest.set(REST_MS);
    }
    match mounted.lab.check_job().map(|job| mounted.checker.runner.run(&job)) {
        Some(Ok(Some(answer))) => finish(mounted, Some(answer)),
        Some(Err(NoWorker)) => finish(mounted, None),
        Some(Ok(None)) | None => {}
    }
}

fn hear(mounted: &mut Mounted, news: News<Answer>) {
    match news {
        News::Progress(_) => {}
        News::Answer(answer, _) => finish(mounted, Some(answer)),
        News::Lost => finish(mounted, None),
    }
}

fn finish(mounted: &mut Mounted, answer: Option<Answer>) {
    mounted.lab.accept_check(answer);
    mounted.announcer.pass_over_opening();
    mounted.render();
}
