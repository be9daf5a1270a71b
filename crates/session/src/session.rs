//! One lab as the student works it: the state, the last good display, and what is wrong just now.

use crate::backlog::{Backlog, Unseen};
use crate::editor::Editor;
use crate::fields::{Fields, Typed};
use crate::history::{Cause, History};
use crate::inbox::Inbox;
use crate::points::Points;
use crate::share::{Effect, MOST_METHODS, Sharing, Snapshot, capture, link};
use crate::{Action, Answer, Job, PackedBlock, frames, methods, pointer};
use errand::{Errand, Reply};
use lab::{
    AXIS, Change, Check, Control, Display, Field, Html, Kind, Placed, Player, Plot, Share, Spec, State, key,
    settings,
};
use numeric::SortedSet;
use plot::Point;
use std::rc::Rc;
use views::AnyView;

/// Owns the parts, and does what concerns several of them.
pub struct Lab {
    block: PackedBlock,
    /// These two are the block's own.
    pub spec: Rc<Spec>,
    pub views: Rc<[Placed<AnyView>]>,
    pub state: State,
    /// The last good one. It stays, dimmed, while something is wrong.
    pub display: Display,
    /// Why the last job gave no display.
    pub refusal: Vec<String>,
    /// Work is under way elsewhere.
    pub busy: bool,
    pub player: Player,
    pub editor: Editor,
    pub history: History,
    pub sharing: Sharing,
    pub inbox: Inbox,
    pub backlog: Backlog,
    pub(crate) fields: Fields,
    pub(crate) points: Points,
    /// The panels that are shown as words and numbers.
    pub(crate) as_data: SortedSet<usize>,
    /// How the last export went.
    pub(crate) export_note: Html,
}

impl Lab {
    pub fn new(block: impl Into<PackedBlock>) -> Self {
        let block = block.into();
        let mut lab = Self {
            state: capture::opening(&block.spec, &block.views),
            spec: block.spec.clone(),
            views: block.views.clone(),
            block,
            display: Display::default(),
            refusal: Vec::new(),
            busy: false,
            player: Player::opening(None, None),
            editor: Editor::default(),
            history: History::default(),
            sharing: Sharing::default(),
            inbox: Inbox::default(),
            backlog: Backlog::default(),
            fields: Fields::default(),
            points: Points::default(),
            as_data: SortedSet::new(),
            export_note: Html::default(),
        };
        lab.compile();
        lab
    }

    pub fn block(&self) -> PackedBlock {
        self.block.clone()
    }

    /// What must be read before the [job](Self::job).
    pub fn errand(&self) -> Option<Errand> {
        self.inbox.errand(&self.state)
    }

    /// A file's text comes back as if it were typed, so that it is kept as typing is.
    #[must_use]
    pub fn receive(&mut self, reply: Reply) -> Option<Action> {
        let text = self.inbox.receive(&mut self.state, reply)?;
        Some(Action::Enter { field: Field::Table, text })
    }

    /// Runs them here and now, which the browser must leave to the tools.
    pub fn run_errands(&mut self) {
        while let Some(reply) = self.errand().and_then(|errand| errand.run(&mut |_| {})) {
            self.receive(reply).into_iter().for_each(|action| self.act(action));
        }
    }

    /// The work that brings the display up to date, unless the input is wrong.
    pub fn job(&self) -> Option<Job> {
        let state = || self.inbox.for_job(&self.state);
        (!self.is_wrong() && !self.is_blank()).then(|| Job::Lab(Box::new((self.block(), state()))))
    }

    /// Whether the display is up to date, but from a quick pass.
    pub fn is_check_due(&self) -> bool {
        self.display.check == Check::Due && !self.busy && !self.is_stale()
    }

    /// The work that checks the display, if that is due.
    pub fn check_job(&self) -> Option<Job> {
        let Job::Lab(work) = self.job().filter(|_| self.is_check_due())? else { return None };
        Some(Job::Check(work))
    }

    /// Takes the answer to that, or `None` if it was lost. The quick display stays unless there is a better.
    pub fn accept_check(&mut self, answer: Option<Answer>) {
        match answer {
            Some(answer @ Answer::Display(_)) => self.accept(answer),
            _ => self.display.check = Check::Lost,
        }
    }

    /// Whether the editor of a workbench is empty, which is no mistake.
    pub fn is_blank(&self) -> bool {
        self.spec.is_workbench() && self.state.text.trim().is_empty()
    }

    pub fn accept(&mut self, answer: Answer) {
        match answer {
            Answer::Display(display) => {
                match (&self.display.clock, &display.clock) {
                    (Some(old), Some(new)) => self.player.carry(old, new),
                    (_, new) => self.player = Player::opening(self.spec.clock.as_ref(), new.as_ref()),
                }
                self.display = *display;
                self.refusal.clear();
            }
            Answer::Refusal(errors) => self.refusal = errors.into_iter().map(|error| error.message).collect(),
            Answer::Report(_) | Answer::Errand(_) => {}
        }
    }

    /// Records that the work has gone elsewhere.
    pub fn begin(&mut self) {
        self.busy = true;
        self.refusal.clear();
    }

    /// Records that the work was cancelled or lost, in a sentence.
    pub fn fail(&mut self, reason: &str) {
        self.busy = false;
        self.refusal = vec![reason.into()];
    }

    /// Does the work here and now, however long it takes.
    pub fn refresh(&mut self) {
        self.run_errands();
        if let Some(Ok(answer)) = self.job().map(|job| job.run(&mut study::Unlimited)) {
            self.accept(answer);
        }
    }

    fn is_wrong(&self) -> bool {
        !self.editor.errors.is_empty() || self.fields.problems().next().is_some()
    }

    /// Whether the display no longer belongs to what the controls say.
    pub fn is_stale(&self) -> bool {
        self.is_wrong() || !self.refusal.is_empty()
    }

    /// What is wrong with the fields, and why the last job gave no display.
    pub(crate) fn problems(&self) -> impl Iterator<Item = &String> {
        self.fields.problems().chain(&self.refusal)
    }

    /// Decides what the next markup may leave as it stands. During a drag it is told what cannot be seen.
    pub fn prepare_markup(&mut self, unseen: Option<Unseen>) {
        self.backlog.prepare((!self.is_stale()).then_some(&self.display.notes), unseen);
    }

    /// The words beside the progress bar.
    pub fn activity(&self) -> &'static str {
        let is_reading = !self.spec.has_equations() || (self.busy && self.errand().is_some());
        if is_reading { "Reading…" } else { "Solving…" }
    }

    /// The value of `data-state`.
    pub fn status(&self) -> &'static str {
        match (self.busy, self.is_stale()) {
            (true, _) => "running",
            (_, true) => "error",
            _ => "ready",
        }
    }

    pub(crate) fn controls(&self) -> Vec<Control> {
        let sliders =
            self.editor.model.iter().flat_map(|model| settings::sliders(&self.spec, &self.state, model));
        self.display.controls.iter().cloned().chain(sliders).collect()
    }

    /// The equations as the editor shows them.
    pub fn text(&self) -> String {
        self.editor.text(&self.state)
    }

    /// The time at which the plots stand.
    pub fn time(&self) -> f64 {
        self.display.clock.as_ref().map_or(f64::INFINITY, |clock| clock.time(self.player.frame))
    }

    pub fn plot(&self, panel: usize) -> Option<&Plot> {
        self.display.panels.get(panel)?.as_plot()
    }

    /// The name of the section that an action switches on, if it does.
    pub fn section_opened_by(&self, action: &Action) -> Option<String> {
        let Action::Press(Change::Set(key, 1.0)) = action else { return None };
        self.spec.sections.iter().find(|section| section.key() == *key).map(|section| section.name.clone())
    }

    /// Whether the student may pan and zoom this panel.
    pub fn can_frame(&self, panel: usize) -> bool {
        frames::is_free(&self.spec, &self.display, panel)
    }

    /// Whether dragging a handle to a place would take any of its sliders to another notch.
    pub fn would_move(&self, panel: usize, handle: usize, to: Point) -> bool {
        let Some(handle) = pointer::handle(&self.display, panel, handle) else { return false };
        let controls = self.controls();
        pointer::notches(handle, &controls, to) != pointer::notches(handle, &controls, handle.at)
    }

    /// Whether an action only lengthens a stroke that will be written into the model, so that nothing needs solving.
    pub fn only_traces(&self, action: &Action) -> bool {
        let Action::Point { panel, .. } = action else { return false };
        pointer::is_written(&self.views, &self.display, &self.state, *panel)
    }

    /// Switches a plot between its picture and its words and numbers. Nothing needs solving again.
    pub fn toggle_data(&mut self, panel: usize) {
        if !self.as_data.remove(&panel) {
            self.as_data.insert(panel);
        }
    }

    /// All that the student has chosen, except a file.
    pub fn snapshot(&self) -> Snapshot {
        capture::snapshot(&self.views, &self.state)
    }

    /// The model, methods and settings, as the playground would hold them.
    pub fn for_playground(&self) -> Snapshot {
        capture::for_playground(&self.spec, &self.views, &self.state, &self.text())
    }

    /// Takes on a snapshot, less whatever names a view, a parameter or an initial value that is not here.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        (self.editor, self.display, self.refusal, self.export_note) = Default::default();
        self.start_from(capture::state(&self.spec, &self.views, snapshot));
        let settable = self.editor.settable();
        self.state.numbers.retain(|key, _| !key.starts_with(key::SET) || settable.contains(key));
        (self.sharing.is_restored, self.sharing.copied) = (true, None);
    }

    /// Carries out a command of those that need no storage.
    pub fn share(&mut self, command: &Share) -> Effect {
        self.sharing.command(command, &self.spec, &self.snapshot())
    }

    /// Makes this the only lab in a frame, if the page's fragment asks for that.
    pub fn embed(&mut self, fragment: &str) -> bool {
        if link::value(fragment, "embed") != Some(&self.spec.id) {
            return false;
        }
        match link::read(fragment) {
            Some(Ok(state)) => self.restore(&state),
            Some(Err(flaw)) => self.sharing.refuse_frame(flaw),
            None => {}
        }
        self.sharing.embedded = Some(self.snapshot());
        true
    }

    /// Applies an action, and remembers how things stood if it can be undone.
    pub fn act(&mut self, action: Action) {
        (self.export_note, self.sharing.copied) = Default::default();
        if !self.spec.has_equations() || matches!(action, Action::Press(Change::Undo | Change::Redo)) {
            self.apply(action);
            return;
        }
        let (cause, before, old) = (Cause::of(&action), self.state.clone(), self.text());
        self.apply(action);
        self.history.record(cause, before, &self.state, [&old, &self.text()]);
    }

    /// `None` if the action is for something that is no longer there.
    fn apply(&mut self, action: Action) -> Option<()> {
        match action {
            Action::Enter { field, text } => self.enter(field, text),
            Action::Slide { name, position } => {
                self.set(&name, pointer::track(&self.controls(), &name)?.value(position))
            }
            Action::Press(change) => self.change(change)?,
            Action::Drag { panel, handle, to } => self.drag(panel, handle, to)?,
            Action::Point { panel, at, begins } => {
                let view = self.display.panels.get(panel)?.view;
                self.points.add(&mut self.state, &self.display, view, at, begins);
                if self.only_traces(&action) {
                    pointer::trace(&mut self.display, &self.state, panel)?;
                }
            }
            Action::Lift { panel } => self.write_stroke(self.display.panels.get(panel)?.view, true)?,
            Action::Frame { panel, window } => {
                frames::set(&self.spec, &mut self.state, &self.display, panel, Some(window))
            }
            Action::Load { name, bytes } => self.state.load(name, bytes),
            Action::LoadTable { name, bytes } => self.inbox.put(name, bytes),
        }
        Some(())
    }

    fn enter(&mut self, field: Field, text: String) {
        match field {
            Field::Equations => self.edit(text),
            Field::Table => {
                self.state.table = text;
                self.inbox.forget_file();
            }
            Field::Words(key) => self.state.enter(key, text),
            Field::Point { view, axis } => self.points.enter(view, axis, text),
            Field::Method(index) => {
                let block = self.editor.model.as_ref().and_then(|model| methods::ready(&text, model));
                if let Some(method) = self.state.methods.get_mut(index) {
                    *method = text;
                    block.iter().for_each(|block| self.append(block));
                }
                self.fields.keep_only(&self.controls());
            }
            Field::Number(key) => {
                let (typed, value) = Typed::read(&key, text, &self.controls());
                if let Some(value) = value {
                    self.set(&key, value);
                }
                self.fields.typed.insert(key, typed);
            }
        }
    }

    fn change(&mut self, change: Change) -> Option<()> {
        let methods = self.state.methods.len();
        match change {
            Change::Reset => self.reset(),
            Change::Undo | Change::Redo => {
                let state = self.history.travel(&self.state, change == Change::Undo)?;
                self.fields.typed.clear();
                self.edit(state.text.clone());
                self.state = state;
            }
            Change::Preset(index) => {
                self.edit(self.spec.preset_model(self.spec.presets.get(index)?).into());
                self.points.clear(&mut self.state, None);
                self.state.windows.clear();
            }
            Change::Fix(index) => self.edit(self.editor.fixed(&self.state.text, index)?),
            Change::Append(lines) => self.append(&lines),
            Change::Guess(statement) => {
                self.edit(study::compiled(&self.text()).ok()?.boundary()?.text_guessing(&statement))
            }
            Change::EditMethod(name) => {
                let block = methods::copy(&mut self.state, &name, self.editor.model.as_ref()?)?;
                self.append(&block);
            }
            Change::Frame(panel, framing) => {
                let window = frames::moved(&self.state, &self.display, panel, framing);
                frames::set(&self.spec, &mut self.state, &self.display, panel, window);
            }
            Change::AddPoint(view) => {
                // It goes on the end of a stroke, so that a curve can be given by its corners.
                let at = self.points.typed(&self.display, view)?;
                self.points.add(&mut self.state, &self.display, view, at, false);
                self.write_stroke(view, false)?;
            }
            Change::Clear(view) => self.points.clear(&mut self.state, Some(view)),
            Change::Adapt => {
                self.state.adapt = !self.state.adapt;
                self.fields.typed.clear();
            }
            Change::AddMethod if methods < MOST_METHODS => {
                let unused = methods::unused(&self.state, self.editor.model.as_ref())?;
                self.state.methods.push(unused.name().into());
            }
            Change::RemoveMethod(index) if methods > 1 && index < methods => {
                self.state.methods.remove(index);
                self.fields.keep_only(&self.controls());
            }
            Change::AddMethod | Change::RemoveMethod(_) => {}
            Change::Set(key, value) => self.set(&key, value),
            Change::SetAll(numbers) => numbers.iter().for_each(|(key, value)| self.set(key, *value)),
        }
        Some(())
    }

    fn reset(&mut self) {
        if let Some(embedded) = self.sharing.embedded.clone() {
            return self.restore(&embedded);
        }
        self.player = Player::opening(self.spec.clock.as_ref(), self.display.clock.take().as_ref());
        self.start_from(capture::opening(&self.spec, &self.views));
    }

    fn start_from(&mut self, state: State) {
        (self.state, self.fields, self.points) = (state, Fields::default(), Points::default());
        self.inbox.forget_file();
        self.compile();
    }

    /// The editor's text holds the sliders' values, so the text takes over from them.
    fn edit(&mut self, text: String) {
        self.state.text = text;
        self.state.numbers.retain(|name, _| !name.starts_with(key::SET));
        self.fields.forget(key::SET);
        let before = methods::names(self.editor.model.as_ref());
        self.compile();
        if let Some(model) = self.editor.model.as_ref().filter(|_| self.editor.errors.is_empty()) {
            methods::follow(&mut self.state, &before, model);
        }
    }

    fn append(&mut self, lines: &str) {
        self.edit(format!("{}\n{lines}", self.text().trim_end()));
    }

    fn compile(&mut self) {
        if self.is_blank() {
            (self.editor, self.display, self.refusal) = Default::default();
        } else if !(self.editor.compile(&self.state.text, !self.spec.is_workbench())
            && self.spec.is_workbench())
        {
            return;
        }
        // The unknowns are others, so the axes stand for something else.
        let axis = key::dial(AXIS);
        self.state.forget_places(|_| true);
        self.state.numbers.retain(|name, _| !name.starts_with(&axis));
        self.state.choices.retain(|name, _| !name.starts_with(&axis));
        self.fields.forget(&axis);
    }

    fn set(&mut self, key: &str, value: f64) {
        self.fields.typed.remove(key);
        if !value.is_finite() {
            return;
        }
        self.state.numbers.insert(key.into(), value);
        self.state.choices.remove(key);
        if let Some(control) = self.display.controls.iter_mut().find(|control| control.key == key) {
            // It must not spring back while a worker finds the answer.
            control.value = value;
            if let Kind::Menu(entries) = &control.kind
                && let Some(entry) = entries.get(value as usize)
            {
                self.state.choices.insert(key.into(), entry.key.clone());
            }
            if key.starts_with(&key::dial(AXIS)) {
                self.state.forget_places(|view| Some(view) == control.view);
            }
        }
        if key == key::STEP
            && self.state.methods(self.editor.model.as_ref()).iter().all(|method| method.is_adaptive())
        {
            self.state.adapt = false;
            self.fields.keep_only(&self.controls());
        }
    }

    fn drag(&mut self, panel: usize, handle: usize, to: Point) -> Option<()> {
        let notches = pointer::notches(pointer::handle(&self.display, panel, handle)?, &self.controls(), to);
        notches.iter().for_each(|(key, value)| self.set(key, *value));
        // A scene's handles stand where things start, so the thing itself must be brought there.
        if pointer::owner(&self.views, &self.display, panel)?.rewinds() {
            self.player.frame = 0.0;
        }
        Some(())
    }

    fn write_stroke(&mut self, view: usize, is_finished: bool) -> Option<()> {
        let Self { views, display, editor, state, .. } = self;
        let (text, time) = pointer::with_stroke(views, display, editor, state, view, is_finished)?;
        self.edit(text);
        self.player.seek(self.display.clock.as_ref()?, time);
        Some(())
    }
}
