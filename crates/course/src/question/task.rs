//! A question, its variants, and the kinds of task that one can set.

use super::{Behaviour, Blanks, Design, Formulas, Goal, Grade, Verdict};
use lab::{Bench, Html, html};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug)]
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
    /// The numbers that it was made from. A page does not carry them.
    #[serde(skip)]
    pub given: lab::number::Known,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Task {
    /// One number, a matrix, or a table of steps.
    Blanks(Blanks),
    Formulas(Formulas),
    Choice(Vec<Choice>),
    Goal(Goal),
    Method(Design),
    Model(Behaviour),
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
    /// As a page carries it.
    pub fn to_json(&self) -> String {
        super::packed::write(&self.id, self.number, &self.variants)
    }

    pub fn from_json(json: &str) -> Option<Self> {
        super::packed::read(json).map(|(id, number, variants)| Self { id, number, variants })
    }
}

impl Task {
    /// How many entries the student fills in.
    pub fn fields(&self) -> usize {
        match self {
            Self::Blanks(blanks) => blanks.blanks.len(),
            Self::Formulas(formulas) => formulas.labels.len(),
            Self::Choice(_) | Self::Method(_) | Self::Model(_) => 1,
            Self::Goal(goal) => goal.first.as_ref().map_or(0, |first| first.blanks.len()),
        }
    }

    /// The id of the lab that marking needs.
    pub fn lab(&self) -> Option<&str> {
        match self {
            Self::Goal(goal) => Some(&goal.lab),
            _ => None,
        }
    }

    /// `lab` is the lab that a goal is set in.
    pub fn mark(&self, entries: &[String], lab: Option<&dyn Bench>) -> Verdict {
        match self {
            Self::Blanks(blanks) => blanks.mark(entries),
            Self::Formulas(formulas) => formulas.mark(entries),
            Self::Goal(goal) => goal.mark(entries, lab),
            Self::Model(behaviour) => behaviour.mark(entries.first().map_or("", String::as_str)),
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
