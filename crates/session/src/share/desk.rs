//! The playground's memory. Each change is kept in a draft, and whatever replaces the model starts another.

use super::drafts::Drafts;
use super::file::{self, Contents};
use super::models::{self, Models};
use super::shelf::{self, DRAFT, Entry, MODEL, Storage};
use super::slides::{Slide, Slides};
use super::{Effect, Record, Snapshot, Tray, link};
use crate::{Action, Lab};
use lab::{Change, Command, Share, Tone, html, number};

/// What this tab shows, under the name of its draft's key if it is a draft.
const TAB: &str = "slopewise.tab";
/// The named model that this tab holds, as the tab last saw it.
const TAB_MODEL: &str = "slopewise.tab-model";

pub struct Desk {
    storage: Storage,
    present: Snapshot,
    /// Whether `present` is the student's work, rather than something opened and not yet changed.
    is_work: bool,
    drafts: Drafts,
    models: Models,
}

impl Desk {
    /// Brings back what this tab showed, or else the latest draft, and then follows any link in `fragment`.
    pub fn open(storage: Storage, lab: &mut Lab, fragment: &str) -> Self {
        let (drafts, models) = Default::default();
        let mut desk = Self { storage, present: lab.snapshot(), is_work: false, drafts, models };
        desk.resume(lab);
        desk.follow(lab, fragment);
        desk.count_slides(lab);
        desk
    }

    fn resume(&mut self, lab: &mut Lab) {
        let drafts = self.drafts.all(&self.storage);
        self.drafts.left = drafts.iter().find(|draft| draft.record().is_ok()).cloned();
        let shown = self.storage.noted(TAB).and_then(|noted| noted.record().ok());
        if let Some(Record { name, state, .. }) = shown {
            self.drafts.own = self.storage.entry(&name).filter(|draft| draft.holds(&state));
            self.settle(lab, &state, !name.is_empty());
            self.resume_named(lab);
        } else if let Some(Ok(record)) = self.drafts.left.as_ref().map(Entry::record) {
            // Another tab may be at work on it, so a change here starts a new draft.
            self.settle(lab, &record.state, true);
        } else if !drafts.is_empty() {
            let text = html!("A draft here cannot be read. It has been left as it is, under My models.");
            lab.sharing.say(Tone::Warning, text);
        }
        self.secure(lab);
    }

    fn resume_named(&mut self, lab: &mut Lab) -> Option<()> {
        let noted = self.storage.noted(TAB_MODEL)?;
        lab.sharing.name = noted.record().ok()?.name;
        self.models.own = Some(Entry { key: format!("{MODEL}{}", lab.sharing.name), ..noted });
        Some(())
    }

    /// Opens the link in a fragment. Tells whether the lab has changed.
    pub fn follow(&mut self, lab: &mut Lab, fragment: &str) -> bool {
        match link::read(fragment) {
            Some(Ok(state)) => {
                self.replace(lab, &state);
                self.count_slides(lab);
                return true;
            }
            Some(Err(flaw)) => lab.sharing.say(
                Tone::Failure,
                html!("This link cannot be opened, because {}. What you see is not the link’s model, and nothing of yours has changed.", flaw.cause()),
            ),
            None => {}
        }
        false
    }

    /// Does what the student did, and keeps the result. Tells whether there was anything to keep.
    pub fn act(&mut self, lab: &mut Lab, action: Action) -> bool {
        if matches!(action, Action::Press(Change::Reset | Change::Preset(_))) {
            let mut fresh = Lab::new(lab.block());
            fresh.act(action);
            self.replace(lab, &fresh.snapshot());
            return true;
        }
        lab.act(action);
        let state = lab.snapshot();
        if state == self.present {
            return false;
        }
        if lab.is_blank() {
            self.leave(lab);
        }
        (self.present, self.is_work) = (state, !lab.is_blank());
        if self.is_work {
            lab.sharing.trouble = self.drafts.write(&self.storage, &self.present);
        }
        self.remember(lab);
        true
    }

    /// `name` is what stands in the field for a model's name.
    pub fn command(&mut self, lab: &mut Lab, command: &Share, name: &str) -> Effect {
        let mut effect = Effect::Nothing;
        match command {
            Share::New => effect = self.replace(lab, &Snapshot::of_text("")),
            Share::Back => effect = self.reopen(lab, self.drafts.left.clone()),
            Share::Open(key) => effect = self.reopen(lab, self.find(key)),
            Share::Save => self.save(lab, name),
            Share::Delete(key) => self.delete(lab, key),
            Share::Undo => self.undo(lab),
            Share::Export => {
                let name = &shelf::model_key(name, &self.present)[MODEL.len()..];
                effect = file::download(name, self.present.write(name, (self.storage.now)()));
            }
            Share::ExportAll => {
                let readable = self.storage.entries(MODEL).into_iter().filter(|entry| entry.record().is_ok());
                effect = file::download("models", readable.map(|entry| entry.text + "\n").collect());
            }
            Share::ExportOne(key) => {
                effect = self.find(key).map_or(effect, |entry| file::download(&entry.title(), entry.text))
            }
            Share::Present => Slides::begin(&self.storage),
            Share::Previous => effect = self.turn(lab, -1),
            Share::Next => effect = self.turn(lab, 1),
            _ => effect = lab.share(command),
        }
        self.list(lab);
        self.count_slides(lab);
        effect
    }

    fn slides(&self) -> Slides {
        Slides::around(&self.storage, self.models.own.as_ref(), &self.present)
    }

    fn count_slides(&self, lab: &mut Lab) {
        let Slides { all, index } = self.slides();
        lab.sharing.slide = [index, all.len()];
    }

    fn turn(&mut self, lab: &mut Lab, by: isize) -> Effect {
        match self.slides().turn(&self.storage, by) {
            Some(Slide::Unsaved(state)) => self.replace(lab, &state),
            Some(Slide::Saved(entry)) => self.reopen(lab, Some(entry)),
            None => Effect::Nothing,
        }
    }

    fn save(&mut self, lab: &mut Lab, name: &str) {
        lab.sharing.name = name.into();
        if lab.is_blank() {
            return lab.sharing.say(Tone::Warning, html!("There is nothing to save yet."));
        }
        self.models.save(&self.storage, name, &self.present, &mut lab.sharing);
        self.remember(lab);
    }

    fn delete(&mut self, lab: &mut Lab, key: &str) {
        let Some(entry) = self.find(key) else { return };
        if self.is_draft_on_show(&entry) {
            (self.is_work, self.drafts.own) = (false, None);
        }
        self.drafts.forget(key);
        self.models.delete(&self.storage, entry, &mut lab.sharing);
        self.remember(lab);
    }

    fn undo(&mut self, lab: &mut Lab) {
        match self.models.undo(&self.storage, &mut lab.sharing) {
            Some(Ok(entry)) if !self.is_work && self.is_draft_on_show(&entry) => {
                (self.is_work, self.drafts.own) = (true, Some(entry))
            }
            Some(Err(entry)) => self.drafts.hold(entry),
            _ => {}
        }
        self.remember(lab);
    }

    fn is_draft_on_show(&self, entry: &Entry) -> bool {
        entry.model_name().is_none() && entry.holds(&self.present)
    }

    /// Takes in a file: its text, or why that could not be had. Nothing that is here is replaced.
    pub fn import(&mut self, lab: &mut Lab, name: &str, text: Result<String, String>) -> Effect {
        match text.and_then(|text| file::read(&text)) {
            Ok(Contents::Equations(text)) => self.replace(lab, &Snapshot::of_text(&text)),
            Ok(Contents::Records(records)) => self.merge(lab, &records),
            Err(cause) => {
                lab.sharing
                    .say(Tone::Failure, html!("Cannot import {}: {}. Nothing has changed.", name, cause));
                Effect::Nothing
            }
        }
    }

    /// A file of one model is opened too, even if it cannot be stored.
    fn merge(&mut self, lab: &mut Lab, records: &[Record]) -> Effect {
        let count = || self.storage.entries(MODEL).len();
        let before = count();
        let stored = records.iter().try_fold(None, |_, Record { name, saved, state }| {
            self.storage.put(&shelf::model_key(name, state), None, state, *saved).map(Some)
        });
        let added = count().saturating_sub(before);
        let effect = match (records, &stored) {
            ([_], Ok(entry)) => self.reopen(lab, entry.clone()),
            ([record], Err(_)) => self.replace(lab, &record.state),
            _ => Effect::Nothing,
        };
        let summary = html!("Imported {}", number::counted(added as u64, "model"));
        let (tone, text) = match (stored, records.len().saturating_sub(added)) {
            (Ok(_), 0) => (Tone::Good, html!("{}.", summary)),
            (Ok(_), known) => (Tone::Good, html!("{}; you already had {}.", summary, known)),
            (Err(trouble), _) => {
                (Tone::Failure, html!("{} of {}. {}", summary, records.len(), trouble.sentence()))
            }
        };
        lab.sharing.say(tone, text);
        self.list(lab);
        effect
    }

    /// Brings the lists up to date, if they are on show.
    pub fn list(&self, lab: &mut Lab) {
        if lab.sharing.tray != Some(Tray::Models) {
            return;
        }
        let listed = |entry: &Entry| models::listed(entry, (self.storage.now)());
        lab.sharing.models = self.storage.entries(MODEL).iter().map(listed).collect();
        lab.sharing.drafts = self.drafts.all(&self.storage).iter().map(listed).collect();
    }

    /// Ends the present draft, which stays on the shelf, and offers it back.
    pub fn leave(&mut self, lab: &mut Lab) {
        if self.is_work {
            self.drafts.left = self.secure(lab);
        }
        (self.is_work, self.drafts.own, self.models.own) = (false, None, None);
        lab.sharing.name.clear();
        lab.sharing.notice = None;
        if let Some(Ok(left)) = self.drafts.left.as_ref().map(Entry::record) {
            let text = html!("Your draft “{}” is kept under My models.", left.state.title());
            lab.sharing.offer(Tone::Plain, text, Some((Command::Share(Share::Back), "Go back to it")));
        }
    }

    fn replace(&mut self, lab: &mut Lab, state: &Snapshot) -> Effect {
        self.leave(lab);
        if *state != self.present {
            lab.history.checkpoint(&lab.state);
        }
        self.settle(lab, state, false);
        if self.drafts.left.as_ref().is_some_and(|left| left.holds(&self.present)) {
            lab.sharing.notice = None;
        }
        lab.sharing.tray = None;
        self.remember(lab);
        Effect::Solve
    }

    fn reopen(&mut self, lab: &mut Lab, entry: Option<Entry>) -> Effect {
        let Some((Ok(record), entry)) = entry.map(|entry| (entry.record(), entry)) else {
            lab.sharing.say(Tone::Warning, html!("That is no longer here. Another tab may have deleted it."));
            return Effect::Nothing;
        };
        self.replace(lab, &record.state);
        match entry.model_name() {
            Some(name) => (lab.sharing.name, self.models.own) = (name.into(), Some(entry)),
            None => (self.is_work, self.drafts.own) = (true, Some(entry)),
        }
        self.remember(lab);
        Effect::Solve
    }

    fn settle(&mut self, lab: &mut Lab, state: &Snapshot, is_work: bool) {
        lab.restore(state);
        (self.present, self.is_work) = (lab.snapshot(), is_work);
    }

    /// Makes sure that the student's work is in some draft, whatever other tabs have done, and gives that.
    fn secure(&mut self, lab: &mut Lab) -> Option<Entry> {
        if !self.is_work {
            return None;
        }
        let kept = self.drafts.all(&self.storage).into_iter().find(|draft| draft.holds(&self.present));
        kept.or_else(|| {
            lab.sharing.trouble = self.drafts.write(&self.storage, &self.present);
            self.drafts.own.clone()
        })
    }

    /// Notes what this tab shows, for a reload. If that fails, a reload brings the latest draft instead.
    fn remember(&self, lab: &mut Lab) {
        let name = if self.is_work { self.drafts.own.as_ref().map_or(DRAFT, |draft| &draft.key) } else { "" };
        let named = self.models.own.as_ref().map_or("", |named| &named.text);
        self.storage.note(TAB, &self.present.write(name, 0.0));
        self.storage.note(TAB_MODEL, named);
        self.list(lab);
    }

    fn find(&self, key: &str) -> Option<Entry> {
        self.drafts.unkept(key).cloned().or_else(|| self.storage.entry(key))
    }
}
