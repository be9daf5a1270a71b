//! A homework as one student works it.

use super::{Answer, Attempt, Paper};
use crate::progress::LONGEST_ENTRY;
use crate::question::{Filled, Grade, Variant, Verdict};
use lab::{Bench, html};

pub struct Script {
    pub paper: Paper,
    pub attempt: Attempt,
    variants: Vec<usize>,
    verdicts: Vec<Option<Verdict>>,
}

impl Script {
    /// The paper [admits](Paper::admits) the attempt.
    pub fn new(paper: Paper, attempt: Attempt) -> Self {
        let variants = paper.variants(&attempt.student);
        let mut script = Self { paper, attempt, variants, verdicts: Vec::new() };
        script.verdicts = (0..script.variants.len()).map(|index| script.last_verdict(index)).collect();
        script
    }

    /// On the try that is in the fields. A goal's lab has not been kept, so it has none.
    fn last_verdict(&self, index: usize) -> Option<Verdict> {
        let (answer, task) = (&self.attempt.answers[index], &self.variant(index).task);
        answer.given.last().filter(|_| answer.typed.is_empty() && task.lab().is_none())?;
        Some(task.mark(&answer.entries(task.fields()), None))
    }

    pub fn variant(&self, index: usize) -> &Variant {
        &self.paper.items[index].question.variants[self.variants[index]]
    }

    pub fn filled(&self, index: usize) -> Filled<'_> {
        let variant = self.variant(index);
        Filled {
            id: &self.paper.items[index].question.id,
            variant,
            entries: self.attempt.answers[index].entries(variant.task.fields()),
            verdict: self.verdicts[index].as_ref(),
        }
    }

    /// Whether a question can still be answered.
    pub fn is_open(&self, index: usize) -> bool {
        let answer = &self.attempt.answers[index];
        !self.attempt.submitted && !answer.right && answer.tries < self.paper.items[index].tries
    }

    /// In hundredths of a mark.
    pub fn earned(&self) -> usize {
        self.attempt.answers.iter().enumerate().map(|(index, answer)| self.paper.earned(index, answer)).sum()
    }

    pub fn enter(&mut self, index: usize, field: usize, text: &str) {
        let mut entries = self.filled(index).entries;
        if self.is_open(index) && field < entries.len() {
            entries[field] = text.into();
            (self.attempt.answers[index].typed, self.verdicts[index]) = (entries, None);
        }
    }

    pub fn hint(&mut self, index: usize) {
        if self.is_open(index) && self.attempt.answers[index].hints < self.variant(index).hints.len() {
            self.attempt.answers[index].hints += 1;
        }
    }

    /// Spends a try, unless the answer cannot be marked or has been tried before.
    pub fn check(&mut self, index: usize, lab: Option<&dyn Bench>) {
        if !self.is_open(index) {
            return;
        }
        let mut given = self.filled(index).entries;
        let verdict = self.mark(index, &given, lab);
        given.extend(lab.map(|lab| lab.setup()));
        let Answer { tries, right, given: earlier, typed, .. } = &mut self.attempt.answers[index];
        if verdict.grade != Grade::Unread {
            *right = verdict.grade == Grade::Right;
            match earlier.iter().position(|old| *old == given) {
                Some(repeated) => drop(earlier.remove(repeated)),
                None => *tries += 1,
            }
            earlier.push(given);
            typed.clear();
        }
        self.verdicts[index] = Some(verdict);
    }

    /// What costs no try must not tell which of the other fields are right.
    fn mark(&self, index: usize, entries: &[String], lab: Option<&dyn Bench>) -> Verdict {
        if entries.len() > 1 && entries.iter().any(|entry| entry.trim().is_empty()) {
            return Verdict::new(Grade::Unread, html!("Fill in every field first."));
        }
        if entries.iter().any(|entry| entry.len() > LONGEST_ENTRY) {
            return Verdict::new(Grade::Unread, html!("An answer may have 2,000 characters at most."));
        }
        let mut verdict = self.variant(index).task.mark(entries, lab);
        if verdict.grade == Grade::Unread {
            verdict.fields.iter_mut().for_each(|grade| *grade = grade.filter(|own| *own == Grade::Unread));
        }
        verdict
    }

    /// Whether a question has an answer in its fields that a try could still be spent on.
    pub fn is_unchecked(&self, index: usize) -> bool {
        self.is_open(index) && self.attempt.answers[index].typed.iter().any(|entry| !entry.trim().is_empty())
    }
}
