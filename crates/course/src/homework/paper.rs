//! A homework as it was set: its questions, what they are worth, and who gets which numbers.

use super::attempt::{Answer, Attempt, plain_id};
use crate::question::{Question, Task};
use numeric::split_mix;

#[derive(Clone, Debug)]
pub struct Paper {
    /// A check sum of all that was set, which ties attempts to it.
    pub key: String,
    /// The percentage of a question's marks that each hint costs.
    pub hint_cost: usize,
    pub items: Vec<Item>,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub question: Question,
    pub marks: usize,
    pub tries: usize,
}

impl Item {
    /// A choice gets fewer tries than it has options, since its last would be a gift.
    pub fn new(question: Question, marks: usize, tries: usize) -> Self {
        let most = match &question.variants[0].task {
            Task::Choice(options) => options.len().saturating_sub(1).max(1),
            _ => tries,
        };
        Self { question, marks, tries: tries.min(most) }
    }
}

impl Paper {
    /// The variant of each question that a student gets. Receipts depend on this, so it never changes.
    ///
    /// The id's digits are read as a number in the mixed radix of the variants' counts, and each place is shifted by a
    /// hash of the rest of the id and the places before. That is one to one, so ids that are numbered in sequence get
    /// different papers for as long as there are any, which a plain hash would not promise.
    pub fn variants(&self, student: &str) -> Vec<usize> {
        let id = plain_id(student);
        let (digits, stem): (String, String) = id.chars().partition(char::is_ascii_digit);
        let mut number = digits
            .bytes()
            .fold(0, |number: u64, digit| number.wrapping_mul(10).wrapping_add((digit - b'0').into()));
        let mut state = u64::from(crc32fast::hash(format!("{}/{stem}", self.key).as_bytes()));
        let place = |item: &Item| {
            let count = item.question.variants.len() as u64;
            state = split_mix::draw(state);
            let variant = (number % count + state % count) % count;
            (number, state) = (number / count, state ^ variant);
            variant as usize
        };
        self.items.iter().map(place).collect()
    }

    /// How many different papers there are.
    pub fn count(&self) -> f64 {
        self.items.iter().map(|item| item.question.variants.len() as f64).product()
    }

    pub fn total(&self) -> usize {
        self.items.iter().map(|item| item.marks).sum()
    }

    /// What a right answer to a question earns after so many hints, in hundredths of a mark.
    pub fn worth(&self, index: usize, hints: usize) -> usize {
        self.items[index].marks * 100_usize.saturating_sub(self.hint_cost.saturating_mul(hints))
    }

    /// In hundredths of a mark.
    pub fn earned(&self, index: usize, answer: &Answer) -> usize {
        if answer.right { self.worth(index, answer.hints) } else { 0 }
    }

    /// Hundredths of a mark as a percentage of the total, to two decimals.
    pub fn percent(&self, hundredths: usize) -> f64 {
        (100.0 * hundredths as f64 / self.total().max(1) as f64).round() / 100.0
    }

    pub fn blank_attempt(&self, student: &str) -> Attempt {
        let answers = vec![Answer::default(); self.items.len()];
        Attempt { homework: self.key.clone(), student: student.trim().into(), submitted: false, answers }
    }

    /// Whether an attempt is at this paper, and within its rules.
    pub fn admits(&self, attempt: &Attempt) -> bool {
        let is_within = |(item, answer): (&Item, &Answer)| {
            answer.given.len() <= answer.tries && answer.tries <= item.tries
        };
        attempt.homework == self.key
            && attempt.answers.len() == self.items.len()
            && self.items.iter().zip(&attempt.answers).all(is_within)
    }
}

/// Hundredths of a mark as marks, with no needless digits.
pub(super) fn marks(hundredths: usize) -> String {
    (hundredths as f64 / 100.0).to_string()
}
