//! The outline of the course, from `course.toml`.

use serde::{Deserialize, Serialize};

use crate::fault::parse_toml;
use crate::glossary::{self, Term};
use crate::{Fault, Files, text};

pub const OUTLINE: &str = "course.toml";

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Course {
    /// The titles of the weeks in the lecturers' plan.
    #[serde(default)]
    pub weeks: Vec<String>,
    pub parts: Vec<Part>,
    /// Whether one lesson or homework is being made to stand alone, without the course around it.
    #[serde(skip_deserializing)]
    pub alone: bool,
    /// The course's files that are then left behind.
    #[serde(skip)]
    pub absent: Vec<String>,
    #[serde(skip)]
    terms: Vec<Term>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Part {
    pub numeral: String,
    pub title: String,
    pub lessons: Vec<Lesson>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Lesson {
    /// The name of its Markdown file and of its page, without the extension.
    pub name: String,
    pub title: String,
    pub topics: String,
    /// For the plan: its week from 1, how long it takes, and the end of "The student can …".
    #[serde(default)]
    pub week: usize,
    #[serde(default)]
    pub minutes: usize,
    #[serde(default)]
    pub outcomes: Outcomes,
    /// A set of problems stands among the lessons, but has no number.
    #[serde(default)]
    pub problems: bool,
    /// Counted from 1 through the whole course.
    #[serde(skip_deserializing)]
    pub number: Option<usize>,
    /// As in "Lesson 5".
    #[serde(skip_deserializing)]
    pub label: String,
    /// Whether its Markdown file exists. Only then is it linked.
    #[serde(skip_deserializing)]
    pub written: bool,
    /// The ids of its questions, by which progress is counted.
    #[serde(skip_deserializing)]
    pub questions: Vec<String>,
}

#[derive(Deserialize, Serialize)]
#[serde(untagged, expecting = "`outcomes` is a sentence, or a list of { can = \"…\", question = \"…\" }")]
pub enum Outcomes {
    Sentence(String),
    Tested(Vec<Outcome>),
}

impl Default for Outcomes {
    fn default() -> Self {
        Self::Tested(Vec::new())
    }
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Outcome {
    pub can: String,
    /// The id of a question in the same lesson.
    pub question: String,
}

/// Where a lesson stands in the course. Its neighbours are the nearest written lessons.
#[derive(Serialize)]
pub struct Place<'a> {
    pub part: &'a Part,
    pub lesson: &'a Lesson,
    pub previous: Option<&'a Lesson>,
    pub next: Option<&'a Lesson>,
}

impl Course {
    pub fn read(sources: &Files) -> Result<Self, Fault> {
        let mut course: Self = parse_toml(OUTLINE, 1, text(sources, OUTLINE)?)?;
        let mut numbers = 1..;
        for lesson in course.parts.iter_mut().flat_map(|part| &mut part.lessons) {
            lesson.number = if lesson.problems { None } else { numbers.next() };
            lesson.label = lesson.number.map_or("Problems".into(), |number| format!("Lesson {number}"));
            lesson.written = sources.contains_key(&format!("lessons/{}.md", lesson.name));
        }
        course.terms = glossary::terms(sources);
        Ok(course)
    }

    /// The terms that the file at `path` should link: none, unless it is a lesson.
    pub fn terms_for(&self, path: &str) -> impl Iterator<Item = &Term> {
        let lesson = path.strip_prefix("lessons/").and_then(|name| name.strip_suffix(".md"));
        self.terms.iter().filter(move |term| lesson.is_some_and(|lesson| lesson != term.defined_in))
    }

    /// In reading order.
    fn lessons(&self) -> impl DoubleEndedIterator<Item = &Lesson> {
        self.parts.iter().flat_map(|part| &part.lessons)
    }

    pub fn place(&self, name: &str) -> Option<Place<'_>> {
        let lessons =
            || self.parts.iter().flat_map(|part| part.lessons.iter().map(move |lesson| (part, lesson)));
        let (part, lesson) = lessons().find(|(_, lesson)| lesson.name == name)?;
        let is_other = |other: &&Lesson| other.name != name;
        Some(Place {
            part,
            lesson,
            previous: self.lessons().rev().skip_while(is_other).skip(1).find(|other| other.written),
            next: self.lessons().skip_while(is_other).skip(1).find(|other| other.written),
        })
    }
}
