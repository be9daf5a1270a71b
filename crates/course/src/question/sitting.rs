//! One question as the student works it.

use super::{Filled, Grade, Question, Variant, Verdict};
use crate::progress::{self, Answered, Standing};
use lab::Bench;
use lab::store::{Store, Trouble};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Button {
    Check,
    Hint,
    Solution,
    Another,
    /// Sets a damaged record aside.
    Replace,
}

impl Button {
    /// The button whose `data-press` this is.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "check" => Self::Check,
            "hint" => Self::Hint,
            "solution" => Self::Solution,
            "another" => Self::Another,
            "replace" => Self::Replace,
            _ => return None,
        })
    }
}

pub struct Sitting {
    pub question: Question,
    pub verdict: Option<Verdict>,
    pub hints_shown: usize,
    pub is_solution_shown: bool,
    /// Why the work is not being saved.
    pub trouble: Option<Trouble>,
    work: Answered,
    /// The work as the store last had it, which tells this tab's changes from another's.
    stored: Answered,
    /// What is in the fields has been found right.
    is_shown_right: bool,
    /// Since the variant in view came up: something has been typed; and it has been missed, or needed its solution.
    is_typed: bool,
    has_faltered: bool,
}

impl Sitting {
    pub fn new(question: Question) -> Self {
        Self {
            question,
            verdict: None,
            hints_shown: 0,
            is_solution_shown: false,
            trouble: None,
            work: Answered::default(),
            stored: Answered::default(),
            is_shown_right: false,
            is_typed: false,
            has_faltered: false,
        }
    }

    /// A saved variant that the question no longer has gives way to the first.
    fn variant(&self) -> usize {
        if self.work.variant < self.question.variants.len() { self.work.variant } else { 0 }
    }

    pub fn current(&self) -> &Variant {
        &self.question.variants[self.variant()]
    }

    /// One for each field. Saved entries that no longer fit the question are not shown.
    pub fn entries(&self) -> Vec<String> {
        let fields = self.current().task.fields();
        let saved = self.work.entries.get(&self.variant()).filter(|entries| entries.len() == fields);
        saved.cloned().unwrap_or_else(|| vec![String::new(); fields])
    }

    pub fn filled(&self) -> Filled<'_> {
        let verdict = self.verdict.as_ref();
        Filled { id: &self.question.id, variant: self.current(), entries: self.entries(), verdict }
    }

    pub fn standing(&self) -> Standing {
        self.work.standing
    }

    /// Whether the standing speaks of what is in view, and not of some earlier answer. A goal has no answer in
    /// view until it is checked.
    pub(super) fn is_shown_right(&self) -> bool {
        self.is_shown_right || self.lab().is_some() && self.verdict.is_none()
    }

    /// The id of the lab that marking needs.
    pub fn lab(&self) -> Option<&str> {
        self.current().task.lab()
    }

    pub fn enter(&mut self, field: usize, text: String) {
        let mut entries = self.entries();
        if let Some(entry) = entries.get_mut(field).filter(|entry| **entry != text) {
            *entry = text;
            self.work.set_entries(self.variant(), entries);
            (self.verdict, self.is_shown_right, self.is_typed) = (None, false, true);
        }
    }

    pub fn press(&mut self, button: Button, lab: Option<&dyn Bench>) {
        match button {
            Button::Check => {
                let verdict = self.current().task.mark(&self.entries(), lab);
                self.is_shown_right = verdict.grade == Grade::Right;
                if self.is_shown_right {
                    self.work.solve(self.variant());
                    let is_afresh = self.is_typed || self.current().task.fields() == 0;
                    self.work.is_to_revise &= self.has_faltered || !is_afresh;
                } else if verdict.grade == Grade::Wrong {
                    (self.work.is_to_revise, self.has_faltered) = (true, true);
                }
                self.verdict = Some(verdict);
            }
            Button::Hint => self.hints_shown = self.current().hints.len().min(self.hints_shown + 1),
            Button::Solution => {
                self.is_solution_shown = !self.is_solution_shown;
                self.work.solutions_seen.insert(self.variant());
                if self.is_solution_shown && !self.is_shown_right {
                    (self.work.is_to_revise, self.has_faltered) = (true, true);
                }
            }
            Button::Another => {
                self.work.variant = (self.variant() + 1) % self.question.variants.len();
                (self.hints_shown, self.is_solution_shown) = (0, false);
                (self.is_typed, self.has_faltered) = (false, false);
                self.review();
            }
            Button::Replace => {}
        }
    }

    /// Looks at entries that were not just typed, so that "Solved" never stands above a wrong answer.
    fn review(&mut self) {
        let is_claimed = self.work.standing != Standing::Open && self.lab().is_none();
        let verdict = is_claimed.then(|| self.current().task.mark(&self.entries(), None));
        self.is_shown_right = verdict.as_ref().is_some_and(|verdict| verdict.grade == Grade::Right);
        self.verdict = verdict.filter(|verdict| verdict.grade == Grade::Wrong);
    }

    /// Takes up what another tab or an import has saved, and keeps what has been changed here.
    /// Says whether there was anything new.
    pub fn load(&mut self, store: &dyn Store, lesson: &str) -> bool {
        let saved = match progress::answered(store, lesson, &self.question.id) {
            Ok(Some(saved)) if saved != self.stored => saved,
            Ok(saved) => {
                self.stored = saved.unwrap_or_default();
                return false;
            }
            // A blocked store is mentioned once there is work to lose.
            Err(Trouble::Blocked) => return false,
            Err(trouble) => return self.trouble.replace(trouble) != Some(trouble),
        };
        let (variant, entries, standing) = (self.variant(), self.entries(), self.standing());
        self.work.rebase(&self.stored, &saved);
        self.stored = saved;
        if variant != self.variant() {
            (self.hints_shown, self.is_solution_shown) = (0, false);
        }
        let is_newly_solved = standing != self.standing() && self.verdict.is_none();
        if variant != self.variant() || entries != self.entries() || is_newly_solved {
            self.review();
        }
        true
    }

    /// A damaged record is replaced only if the student has asked for that.
    pub fn save(&mut self, store: &dyn Store, lesson: &str, replace: bool) {
        self.load(store, lesson);
        if replace || self.work != self.stored {
            self.trouble = progress::save(store, lesson, &self.question.id, &self.work, replace).err();
            if self.trouble.is_none() {
                // Read back, since the store keeps only the start of a very long entry.
                let saved = progress::answered(store, lesson, &self.question.id);
                self.stored = saved.ok().flatten().unwrap_or_default();
            }
        }
    }
}
