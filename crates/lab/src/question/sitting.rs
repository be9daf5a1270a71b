//! One question as the student works it.

use super::{Grade, Question, Task, Variant, Verdict};
use crate::Lab;
use crate::progress::{Answered, Trouble};

pub struct Sitting {
    pub question: Question,
    pub variant: usize,
    pub entries: Vec<String>,
    pub verdict: Option<Verdict>,
    pub hints_shown: usize,
    pub is_solution_shown: bool,
    /// Some variant has been answered rightly, now or on an earlier visit.
    pub is_solved: bool,
    /// Why the work is not being saved.
    pub trouble: Option<Trouble>,
}

impl Sitting {
    pub fn new(question: Question) -> Self {
        let entries = vec![String::new(); question.variants[0].task.fields()];
        Self {
            question,
            variant: 0,
            entries,
            verdict: None,
            hints_shown: 0,
            is_solution_shown: false,
            is_solved: false,
            trouble: None,
        }
    }

    pub fn current(&self) -> &Variant {
        &self.question.variants[self.variant]
    }

    /// The id of the lab that marking needs.
    pub fn lab(&self) -> Option<&str> {
        match &self.current().task {
            Task::Goal(goal) => Some(&goal.lab),
            _ => None,
        }
    }

    pub fn enter(&mut self, field: usize, text: String) {
        if let Some(entry) = self.entries.get_mut(field) {
            *entry = text;
            self.verdict = None;
        }
    }

    /// Works one of the question's buttons.
    pub fn press(&mut self, name: &str, lab: Option<&Lab>) {
        match name {
            "check" => {
                let verdict = self.current().task.mark(&self.entries, lab);
                self.is_solved |= verdict.grade == Grade::Right;
                self.verdict = Some(verdict);
            }
            "hint" => self.hints_shown = self.current().hints.len().min(self.hints_shown + 1),
            "solution" => self.is_solution_shown = !self.is_solution_shown,
            "another" => self.turn_to((self.variant + 1) % self.question.variants.len()),
            _ => {}
        }
    }

    fn turn_to(&mut self, variant: usize) {
        (self.variant, self.verdict, self.hints_shown, self.is_solution_shown) = (variant, None, 0, false);
        self.entries = vec![String::new(); self.current().task.fields()];
    }

    pub fn record(&self) -> Answered {
        Answered { solved: self.is_solved, variant: self.variant, entries: self.entries.clone() }
    }

    /// Takes up saved work. Entries that no longer fit the question are left aside.
    pub fn resume(&mut self, saved: Answered) {
        self.is_solved |= saved.solved;
        let fits = self
            .question
            .variants
            .get(saved.variant)
            .is_some_and(|variant| variant.task.fields() == saved.entries.len());
        if fits {
            self.turn_to(saved.variant);
            self.entries = saved.entries;
        }
    }
}
