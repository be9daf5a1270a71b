//! One lab on the page: owns its parts, and keeps them in step with its state.

use crate::announcer::Announcer;
use crate::checker::Checker;
use crate::framing::Pull;
use crate::pace::Pace;
use crate::painter::Painter;
use crate::playback::Playback;
use crate::pointer::Grip;
use crate::recording::Recording;
use crate::runner::{self, NO_TOOLS, News, NoWorker, Runner, Work};
use crate::{dom, events, export, field, morph, playback, share};
use errand::{Errand, Reply};
use lab::{Bench, Html};
use session::share::{Desk, Keeper};
use session::{Action, Answer, Job, Lab, PackedBlock, wire};
use std::cell::RefCell;
use std::rc::{Rc, Weak};
use web_sys::Element;

const CANCELLED: &str = "The run was cancelled. Try a larger step, a shorter span or another method.";
const LOST: &str = "The run was too long to do at once, and the background worker for it failed. \
    Change anything, or press Reset, to try again.";

pub type Shared = Rc<RefCell<Mounted>>;

/// How a callback finds its way back to its lab.
#[derive(Clone)]
pub struct Handle(Weak<RefCell<Mounted>>);

impl Handle {
    pub fn with(&self, work: impl FnOnce(&mut Mounted)) {
        if let Some(shared) = self.0.upgrade() {
            work(&mut shared.borrow_mut());
        }
    }

    /// One whose news comes to this lab.
    pub fn runner<W: Work>(&self, hear: fn(&mut Mounted, News<W::Answer>)) -> Rc<Runner<W>> {
        let handle = self.clone();
        Runner::new(Box::new(move |news| handle.with(|mounted| hear(mounted, news))))
    }
}

pub struct Mounted {
    pub handle: Handle,
    pub element: Element,
    pub lab: Lab,
    /// Keeps the playground's drafts.
    pub desk: Option<Desk>,
    /// Keeps what is typed into a lesson's lab.
    pub keeper: Option<Keeper>,
    /// Whether the last click moved other things under the pointer, so that its double must do nothing.
    pub is_click_spent: bool,
    /// The section that has just been switched on, and is to be brought into view once it is there.
    pub awaited: Option<String>,
    pub recording: Option<Box<Recording>>,
    pub playback: Playback,
    pub announcer: Announcer,
    pub checker: Checker,
    pub grip: Option<Grip>,
    pub pull: Option<Pull>,
    pub painter: Painter,
    pub pace: Pace,
    /// What the element was last brought in line with. None if that is not known.
    written: Option<Html>,
    runner: Rc<Runner<Job>>,
    /// Runs the errands that come before a job.
    reader: Rc<Runner<Errand>>,
    /// Solves for files, so that saving one does not disturb the display.
    pub exporter: Rc<Runner<Job>>,
}

thread_local!(static LABS: RefCell<Vec<Shared>> = const { RefCell::new(Vec::new()) });

/// The lab on this page that has this id.
pub fn find(id: &str) -> Option<Shared> {
    LABS.with_borrow(|labs| labs.iter().find(|mounted| mounted.borrow().lab.spec.id == id).cloned())
}

/// Lends a lab, if there is one, to the marking of a goal.
pub fn as_bench(lab: Option<Shared>, mark: impl FnOnce(Option<&dyn Bench>)) {
    let lab = lab.as_ref().map(|lab| lab.borrow());
    mark(lab.as_ref().map(|mounted| &mounted.lab as &dyn Bench));
}

pub fn mount(element: Element) {
    let Some(block) =
        element.get_attribute("data-spec").and_then(|text| wire::from_text::<PackedBlock>(&text))
    else {
        return;
    };
    let shared = Rc::new_cyclic(|this: &Weak<RefCell<Mounted>>| {
        let handle = Handle(this.clone());
        RefCell::new(Mounted {
            lab: Lab::new(block),
            desk: None,
            keeper: None,
            is_click_spent: false,
            awaited: None,
            recording: None,
            playback: Playback::new(handle.clone()),
            announcer: Announcer::new(handle.clone()),
            checker: Checker::new(handle.clone()),
            grip: None,
            pull: None,
            painter: Painter::new(handle.clone(), element.clone()),
            pace: Pace::new(handle.clone()),
            written: None,
            runner: handle.runner(Mounted::hear),
            reader: handle.runner(Mounted::hear_reader),
            exporter: handle.runner(export::hear),
            handle,
            element,
        })
    });
    events::listen(&shared);
    shared.borrow_mut().wake();
    LABS.with_borrow_mut(|labs| labs.push(shared));
}

impl Mounted {
    /// Starts from the page as built, with anything that was typed before the wasm arrived.
    fn wake(&mut self) {
        share::arrive(self);
        for field in dom::all(&self.element, "input[name], textarea[name]") {
            let built = field.get_attribute("value").or(field.text_content()).unwrap_or_default();
            if let Some(value) = field::value(&field).filter(|now| *now != built) {
                // It was typed over the page as built, not over the work that has just come back.
                if let Some(desk) = &mut self.desk {
                    desk.leave(&mut self.lab);
                }
                if let Some(keeper) = self.keeper.as_mut().filter(|_| field.tag_name() == "TEXTAREA") {
                    keeper.leave();
                }
                self.apply(Action::Enter {
                    field: lab::Field::named(&field.get_attribute("name").unwrap_or_default()),
                    text: value,
                });
            }
        }
        self.update();
    }

    pub fn act(&mut self, action: Action) {
        if matches!(action, Action::Load { .. } | Action::LoadTable { .. }) {
            // The reading of an earlier file must not be taken for this one's.
            self.reader.cancel();
        }
        if self.lab.only_traces(&action) {
            self.apply(action);
            return self.painter.lay_out(&self.lab);
        }
        self.exporter.cancel();
        self.awaited = self.lab.section_opened_by(&action);
        let is_dragged = matches!(action, Action::Slide { .. } | Action::Drag { .. } | Action::Frame { .. });
        self.pace.follow(&self.element, is_dragged && self.announcer.is_held);
        self.apply(action);
        if !is_dragged {
            self.runner.expect_anything();
        } else if !self.pace.admits() {
            self.checker.start_over();
            self.lab.begin();
            return dom::set(&self.element, "data-state", self.lab.status());
        }
        self.update();
    }

    fn apply(&mut self, action: Action) {
        match (&mut self.desk, &mut self.keeper) {
            (Some(desk), _) => {
                if desk.act(&mut self.lab, action) {
                    share::drop_link();
                }
            }
            (_, Some(keeper)) => keeper.act(&mut self.lab, action),
            _ => self.lab.act(action),
        }
    }

    /// Solves a state that has nothing to do with the last, whose answer must not arrive now.
    pub fn start_over(&mut self) {
        self.reader.cancel();
        self.runner.cancel();
        self.exporter.cancel();
        self.update();
    }

    pub fn cancel(&mut self) {
        self.reader.cancel();
        if let Some(Errand::TableFile(_) | Errand::Table(_)) = self.lab.errand() {
            self.lab.inbox.abandon(&mut self.lab.state, "the reading was cancelled");
            return self.update();
        }
        self.runner.cancel();
        self.lab.fail(if self.lab.spec.has_equations() { CANCELLED } else { "The reading was cancelled." });
        self.render();
    }

    pub fn update(&mut self) {
        self.pace.is_owed = false;
        self.checker.start_over();
        self.lab.busy = false;
        if let Some(errand) = self.lab.errand() {
            self.runner.cancel();
            // An errand in hand may still be fetching the tools. Once it is back, the lab asks again for what it lacks.
            if !self.reader.is_busy() && self.reader.send(&errand).is_err() {
                return self.hear_reader(News::Lost);
            }
            self.lab.begin();
            return self.write();
        }
        self.reader.cancel();
        match self.lab.job().map(|job| self.runner.run(&job)) {
            Some(Ok(Some(answer))) => self.lab.accept(answer),
            Some(Ok(None)) => {
                self.lab.begin();
                // The plots are as they were.
                return self.write();
            }
            Some(Err(NoWorker)) => self.do_without_worker(),
            None => self.runner.cancel(),
        }
        self.render();
    }

    fn do_without_worker(&mut self) {
        self.lab.busy = false;
        match self.lab.job().and_then(|job| runner::run_in_page(&job)) {
            Some(answer) => self.lab.accept(answer),
            None => self.lab.fail(LOST),
        }
    }

    fn show_progress(&self, share: f64) {
        if let Some(bar) = dom::find(&self.element, "progress") {
            dom::set(&bar, "value", &share.to_string());
        }
    }

    fn hear_reader(&mut self, news: News<Reply>) {
        match news {
            News::Progress(share) => return self.show_progress(share),
            News::Answer(reply, _) => {
                self.lab.receive(reply).into_iter().for_each(|action| self.apply(action))
            }
            News::Lost => self.lab.inbox.abandon(&mut self.lab.state, NO_TOOLS),
        }
        self.update();
    }

    fn hear(&mut self, news: News<Answer>) {
        match news {
            News::Progress(share) => return self.show_progress(share),
            News::Answer(answer, is_latest) => {
                self.lab.accept(answer);
                self.lab.busy = !is_latest || self.pace.is_owed;
            }
            News::Lost => self.do_without_worker(),
        }
        self.checker.start_over();
        self.render();
    }

    pub fn render(&mut self) {
        self.playback.start_if_endless(&mut self.lab.player);
        self.write();
        self.painter.lay_out(&self.lab);
        self.pace.look_again(&self.element);
        let awaited = self.awaited.take_if(|_| !self.lab.busy);
        let with_its_pair = |name| format!("section[data-key='{name}'], section:has(> [data-key='{name}'])");
        if let Some(section) = awaited.and_then(|name| dom::find(&self.element, &with_its_pair(name))) {
            dom::reveal(&section);
        }
        playback::keep_playing(self);
    }

    fn write(&mut self) {
        dom::set(&self.element, "data-state", self.lab.status());
        let _ = self.element.toggle_attribute_with_force("data-checking", self.lab.is_check_due());
        let is_as_built = self.lab.display.panels.is_empty() && self.lab.display.preface.is_empty();
        if self.lab.busy && is_as_built && !self.lab.sharing.is_restored {
            // The page as built already shows the first result's tables and sentences.
            if let Some(progress) = dom::find(&self.element, ".lab-progress") {
                dom::set_text(&progress, "span", self.lab.activity());
                let _ = progress.remove_attribute("hidden");
            }
            self.written = None;
            return;
        }
        self.lab.prepare_markup(self.pace.unseen.clone());
        let backlog = &self.lab.backlog;
        for (name, is_so) in
            [("data-dragging", backlog.unseen.is_some()), ("data-behind", backlog.is_prose_behind)]
        {
            let _ = self.element.toggle_attribute_with_force(name, is_so);
        }
        let html = session::html(&self.lab);
        match &self.written {
            Some(written) => morph::apply(&self.element, &session::changes(written, &html)),
            None => morph::morph(&self.element, html.as_str()),
        }
        self.written = Some(html);
        self.announcer.announce_at_rest(&self.lab);
    }
}
