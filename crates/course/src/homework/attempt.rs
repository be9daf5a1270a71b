//! All that one student has done on a homework.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    /// The paper's [key](super::Paper::key).
    pub homework: String,
    pub student: String,
    pub submitted: bool,
    /// One for each question.
    pub answers: Vec<Answer>,
}

/// What is empty is not written, since a platform keeps little.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Answer {
    #[serde(skip_serializing_if = "is_default")]
    pub tries: usize,
    #[serde(skip_serializing_if = "is_default")]
    pub hints: usize,
    #[serde(skip_serializing_if = "is_default")]
    pub right: bool,
    /// The entries of each try, the latest last. Those of a goal end with its lab's setup.
    #[serde(skip_serializing_if = "is_default")]
    pub given: Vec<Vec<String>>,
    /// What is in the fields, if that is not the last try.
    #[serde(skip_serializing_if = "is_default")]
    pub typed: Vec<String>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Answer {
    /// What stands in so many fields.
    pub fn entries(&self, fields: usize) -> Vec<String> {
        let shown = self.given.last().filter(|_| self.typed.is_empty()).unwrap_or(&self.typed);
        (0..fields).map(|field| shown.get(field).cloned().unwrap_or_default()).collect()
    }
}

/// Why suspended data or a receipt gives no attempt.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unreadable {
    Damaged,
    /// It is whole, but does not match its check sum.
    Edited,
    /// Written by a later release.
    Newer,
    /// Of another homework, or another student.
    Foreign,
}

/// Ids that differ only in case or spacing are one student's.
pub(super) fn plain_id(student: &str) -> String {
    student.chars().filter(|sign| !sign.is_whitespace()).map(|sign| sign.to_ascii_lowercase()).collect()
}

pub(super) fn check_sum(text: &str) -> String {
    format!("{:08x}", crc32fast::hash(text.as_bytes()))
}
