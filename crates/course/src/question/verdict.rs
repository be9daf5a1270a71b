//! What marking says of an answer.

use lab::Html;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grade {
    Right,
    Wrong,
    /// There is nothing to mark yet, or it cannot be read. This is not a wrong answer.
    Unread,
}

impl Grade {
    pub fn name(self) -> &'static str {
        match self {
            Self::Right => "right",
            Self::Wrong => "wrong",
            Self::Unread => "unread",
        }
    }
}

/// What is said of a wrong number that no slip explains.
pub const UNEXPLAINED: &str = "Go through your working again, or take a hint.";

#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    pub grade: Grade,
    pub says: Html,
    /// The grade of each field, where there are several.
    pub fields: Vec<Option<Grade>>,
}

impl Verdict {
    pub(crate) fn new(grade: Grade, says: Html) -> Self {
        Self { grade, says, fields: Vec::new() }
    }
}
