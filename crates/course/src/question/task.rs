//! A question, its variants, and the kinds of task that one can set.

use super::{Blanks, Design, Formulas, Goal, Grade, Verdict};
use lab::{Bench, Html, html};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Question {
    pub id: String,
    /// Its place among the lesson's questions, from 1.
    pub number: usize,
    /// The same question with different numbers. Never empty.
    pub variants: Vec<Variant>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Variant {
    pub prompt: Html,
    pub hints: Vec<Html>,
    pub solution: Html,
    pub task: Task,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Task {
    /// One number, a matrix, or a table of steps.
    Blanks(Blanks),
    Formulas(Formulas),
    Choice(Vec<Choice>),
    Goal(Goal),
    Method(Design),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Choice {
    pub text: Html,
    #[serde(default)]
    pub right: bool,
    /// Why it is right or wrong.
    pub says: Html,
}

impl Question {
    pub fn from_json(json: &str) -> Option<Self> {
        serde_json::from_str(json).ok().filter(|question: &Self| !question.variants.is_empty())
    }
}

impl Task {
    /// How many entries the student fills in.
    pub fn fields(&self) -> usize {
        match self {
            Self::Blanks(blanks) => blanks.blanks.len(),
            Self::Formulas(formulas) => formulas.labels.len(),
            Self::Choice(_) | Self::Method(_) => 1,
            Self::Goal(_) => 0,
        }
    }

    /// `lab` is the lab that a goal is set in.
    pub fn mark(&self, entries: &[String], lab: Option<&dyn Bench>) -> Verdict {
        match self {
            Self::Blanks(blanks) => blanks.mark(entries),
            Self::Formulas(formulas) => formulas.mark(entries),
            Self::Goal(goal) => goal.mark(lab),
            Self::Method(design) => design.mark(entries.first().map_or("", String::as_str)),
            Self::Choice(choices) => {
                match entries.first().and_then(|entry| choices.get(entry.parse::<usize>().ok()?)) {
                    Some(choice) if choice.right => Verdict::new(Grade::Right, choice.says.clone()),
                    Some(choice) => Verdict::new(Grade::Wrong, choice.says.clone()),
                    None => Verdict::new(Grade::Unread, html!("Choose one of the answers first.")),
                }
            }
        }
    }
}
