//! The memory of a lesson's lab, which is kept for as long as it holds equations or a table of the student's own.

use super::shelf::{Entry, Storage};
use super::{Record, declared};
use crate::{Action, Lab};
use lab::{Change, Command, Tone, html};

const LAB: &str = "slopewise.lab/";

pub struct Keeper {
    storage: Storage,
    /// Starts the key of each of this lab's entries. What the tab shows is noted under it, named by its entry's key.
    stem: String,
    /// `stem` and a check sum of the lesson's equations, by which a change in the lesson shows.
    key: String,
    /// What this tab last stored, or brought back.
    own: Option<Entry>,
    /// Whether the lab holds the student's work.
    has_work: bool,
    /// Whether the notice offers an Undo, which holds only until the next action.
    offers_undo: bool,
}

impl Keeper {
    /// Brings back what this tab showed or, if it has not worked on the lab, the latest work of any tab.
    pub fn open(storage: Storage, lab: &mut Lab) -> Self {
        let page = lab.sharing.page.rsplit('/').next().unwrap_or_default().trim_end_matches(".html");
        let stem = format!("{LAB}{}/{}/", if page.is_empty() { "index" } else { page }, lab.spec.id);
        let key = format!("{stem}{:08x}", crc32fast::hash(lab.spec.model.as_bytes()));
        let mut keeper = Self { storage, stem, key, own: None, has_work: false, offers_undo: false };
        keeper.resume(lab);
        keeper
    }

    fn resume(&mut self, lab: &mut Lab) {
        let shown = self.storage.noted(&self.stem).and_then(|noted| noted.record().ok());
        let Some(Record { name: key, state, .. }) = shown.or_else(|| self.latest(lab)) else { return };
        if key.is_empty() {
            return;
        }
        self.own = self.storage.entry(&key).filter(|entry| entry.holds(&state));
        lab.restore(&state);
        self.has_work = has_typed_work(lab);
        if self.has_work {
            let text = html!(
                "This lab shows what you typed earlier.{}",
                (!key.starts_with(&self.key)).then_some(" The lesson’s own equations have changed since.")
            );
            let reset = (Command::Change(Change::Reset), "Back to the lesson’s own");
            lab.sharing.offer(Tone::Plain, text, Some(reset));
        }
        match &self.own {
            Some(own) => self.remember(lab, &own.key),
            // Another tab has changed or cleared the entry, or there was no room for it.
            None => self.keep(lab),
        }
    }

    /// Named by its key. An entry that cannot be read is left as it is, with a notice.
    fn latest(&self, lab: &mut Lab) -> Option<Record> {
        let read = |entry: Entry| match entry.record() {
            Ok(record) => Some(Record { name: entry.key, ..record }),
            Err(flaw) => {
                let text = html!("What you typed here earlier cannot be shown, because {}.", flaw.cause());
                lab.sharing.say(Tone::Warning, text);
                None
            }
        };
        let records = self.storage.entries(&self.stem).into_iter().filter_map(read);
        records.max_by(|a, b| a.saved.total_cmp(&b.saved))
    }

    /// Does what the student did, and keeps the result.
    pub fn act(&mut self, lab: &mut Lab, action: Action) {
        let is_typing = matches!(action, Action::Enter { .. });
        lab.act(action);
        if std::mem::take(&mut self.offers_undo) {
            lab.sharing.notice = None;
        }
        let had_work = std::mem::replace(&mut self.has_work, has_typed_work(lab));
        if self.has_work {
            self.keep(lab);
        } else if had_work {
            self.clear(lab);
            // The editor's own Undo may be out of sight, in the drawer.
            self.offers_undo = lab.sharing.notice.take().is_some() && !is_typing;
            if self.offers_undo {
                let text = html!("These are the lesson’s own equations.");
                lab.sharing.offer(Tone::Plain, text, Some((Command::Change(Change::Undo), "Back to mine")));
            }
        }
    }

    /// What comes next is other work, which must not replace what was brought back.
    pub fn leave(&mut self) {
        self.own = None;
    }

    fn keep(&mut self, lab: &mut Lab) {
        let written = self.storage.put(&self.key, self.own.as_ref(), &lab.snapshot(), (self.storage.now)());
        let trouble = written.as_ref().err().copied();
        if std::mem::replace(&mut lab.sharing.trouble, trouble) != trouble {
            lab.sharing.notice = None;
            trouble.inspect(|trouble| lab.sharing.say(Tone::Warning, html!("{}", trouble.sentence())));
        }
        if let Ok(entry) = &written
            && let Some(earlier) = self.own.replace(entry.clone()).filter(|earlier| earlier.key != entry.key)
        {
            self.discard(&earlier);
        }
        self.remember(lab, written.as_ref().map_or(&self.key, |entry| &entry.key));
    }

    fn clear(&mut self, lab: &mut Lab) {
        if let Some(own) = self.own.take() {
            self.discard(&own);
        }
        lab.sharing.trouble = None;
        self.remember(lab, "");
    }

    /// Unless another tab has written to it since.
    fn discard(&self, entry: &Entry) {
        if self.storage.entry(&entry.key).is_some_and(|there| there.text == entry.text) {
            self.storage.shelf.remove(&entry.key);
        }
    }

    /// With no key, the tab shows the lesson's own. If this fails, a reload brings the latest work instead.
    fn remember(&self, lab: &Lab, key: &str) {
        self.storage.note(&self.stem, &lab.snapshot().write(key, 0.0));
    }
}

fn has_typed_work(Lab { spec, state, .. }: &Lab) -> bool {
    let text = &state.text;
    let is_given = *text == spec.text() || spec.presets.iter().any(|preset| preset.model == *text);
    let is_own_table = |table: &String| declared(spec).is_ok_and(|given| given.table == *table);
    !(is_given || text.trim().is_empty()) || !(state.table.trim().is_empty() || is_own_table(&state.table))
}
