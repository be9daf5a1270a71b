//! A homework as the lecturer sets it, and the page and paper that it becomes.

use crate::markdown::{Body, Setting};
use crate::page::Page;
use crate::{Fault, Faults, author};
use course::homework::{Item, Paper};
use course::question::{Question, Task};
use lab::{Html, html};
use serde::{Deserialize, Serialize};
use session::wire;
use std::ops::RangeInclusive;
use views::Block;

const FORMAT: &str = "slopewise-homework";
const VERSION: u32 = 1;
/// The homework itself, within its package, from which receipts can be marked.
pub const SEALED: &str = "homework.dat";
/// The standing of so many questions always fits in a platform's 4,096 characters.
const QUESTIONS: RangeInclusive<usize> = 1..=40;
const MARKS: RangeInclusive<usize> = 1..=100;
const TRIES: RangeInclusive<usize> = 1..=20;
/// SCORM 1.2 allows a title no more.
const LONGEST_TITLE: usize = 200;

/// It holds the text of its questions, so that it can be marked whatever becomes of their lessons.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Homework {
    pub format: String,
    pub version: u32,
    pub title: String,
    /// Markdown.
    pub instructions: String,
    /// The percentage of a question's marks that each hint costs.
    pub hint_cost: usize,
    pub questions: Vec<Set>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Set {
    /// Where it came from, in words.
    pub from: String,
    /// The text of its `question` block, and of the `lab` block that it is set in.
    pub source: String,
    pub lab: Option<String>,
    pub marks: usize,
    pub tries: usize,
}

pub struct Assembled {
    pub paper: Paper,
    /// By their ids in the paper.
    pub labs: Vec<Block>,
    pub page: Page,
    pub terms: Terms,
}

/// What the page's template tells the student.
#[derive(Serialize)]
pub struct Terms {
    key: String,
    hint_cost: usize,
    total: usize,
    questions: usize,
    instructions: String,
}

impl Homework {
    /// From its JSON, or from the file in its package. `None` if the text never was a homework.
    pub fn read(text: &str) -> Option<Result<Self, &'static str>> {
        let json = wire::from_text(text.trim()).unwrap_or_else(|| text.to_owned());
        json.contains(FORMAT).then(|| {
            let value: serde_json::Value =
                serde_json::from_str(&json).or(Err("it is a homework, but is damaged"))?;
            if value["version"].as_u64().is_some_and(|version| version > VERSION.into()) {
                return Err("it is a homework that was set with a newer Slopewise");
            }
            serde_json::from_value(value).or(Err("it is a homework, but is damaged"))
        })
    }

    /// Not a secret, but not to be read at a glance by a student who opens the package.
    pub(super) fn sealed(&self) -> String {
        wire::to_text(&serde_json::to_string(self).unwrap_or_default())
    }

    /// A check sum of all that bears on a student's numbers and marks. Receipts depend on it, so it never changes.
    pub fn key(&self) -> String {
        let sets = self.questions.iter().map(|set| (&set.source, &set.lab, set.marks, set.tries));
        let json = serde_json::to_string(&(self.title.trim(), self.hint_cost, sets.collect::<Vec<_>>()));
        format!("{:08x}", crc32fast::hash(json.unwrap_or_default().as_bytes()))
    }

    fn objection(&self) -> Option<String> {
        let title = self.title.trim();
        Some(if title.is_empty() || title.chars().count() > LONGEST_TITLE || title.contains(is_unprintable) {
            format!("a homework needs a title, of one line and at most {LONGEST_TITLE} characters")
        } else if !QUESTIONS.contains(&self.questions.len()) {
            format!("a homework has from {} to {} questions", QUESTIONS.start(), QUESTIONS.end())
        } else if self.hint_cost > 100 {
            "a hint costs from 0 to 100% of its question’s marks".into()
        } else {
            return None;
        })
    }

    /// A fault's line is the number of its question.
    pub(super) fn assemble(&self, setting: &Setting) -> Result<Assembled, Faults> {
        if let Some(objection) = self.objection() {
            return Err(Fault::in_file(SEALED, objection).into());
        }
        let (mut items, mut labs, mut faults, mut html) = (Vec::new(), Vec::new(), Vec::new(), String::new());
        for (number, set) in (1..).zip(&self.questions) {
            (setting.report)(number);
            match set.make(number, setting) {
                Ok((item, lab)) => {
                    html.extend(lab.iter().map(|(_, figure)| figure.as_str()));
                    html += element(&item).as_str();
                    labs.extend(lab.map(|(block, _)| block));
                    items.push(item);
                }
                Err(message) => faults.push(Fault::new(SEALED, number, message)),
            }
        }
        let instructions = setting.fragment(&self.instructions).unwrap_or_else(|message| {
            faults.push(Fault::in_file(SEALED, format!("in the instructions: {message}")));
            String::new()
        });
        Faults::check(faults)?;
        let paper = Paper { key: self.key(), hint_cost: self.hint_cost, items };
        let (key, total, questions) = (paper.key.clone(), paper.total(), paper.items.len());
        let terms = Terms { key, hint_cost: self.hint_cost, total, questions, instructions };
        let body = Body { html, ..Body::default() };
        let page = Page::alone(self.title.trim().into(), "Marked homework.".into(), "homework", body);
        Ok(Assembled { paper, labs, page, terms })
    }
}

/// XML has no way to write these.
fn is_unprintable(sign: char) -> bool {
    sign.is_control() || ['\u{fffe}', '\u{ffff}'].contains(&sign)
}

impl Set {
    /// Lessons may use the same ids, so a question and its lab are named by its number.
    fn make(&self, number: usize, setting: &Setting) -> Result<(Item, Option<(Block, String)>), String> {
        for (name, value, range) in [("marks", self.marks, MARKS), ("tries", self.tries, TRIES)] {
            if !range.contains(&value) {
                return Err(format!(
                    "its {name} must be a whole number from {} to {}",
                    range.start(),
                    range.end()
                ));
            }
        }
        let id = format!("q{number}");
        let read = setting.question(&self.source).map_err(|problem| problem.message)?;
        let mut question = Question { id: id.clone(), number, variants: read.variants.clone() };
        let mut needs_lab = false;
        let context = author::context(&self.source, &|text| setting.fragment(text)).ok().flatten();
        for variant in &mut question.variants {
            variant.prompt = html!("{}{}", context, variant.prompt);
            if let Task::Goal(goal) = &mut variant.task {
                (goal.lab, needs_lab) = (id.clone(), true);
            }
        }
        let lab = needs_lab.then(|| {
            let source = self.lab.as_ref().ok_or("it lacks the lab that it is set in")?;
            let mut block = setting.lab(source).map_err(|problem| problem.message)?.0.clone();
            block.spec.id = id;
            let figure = author::lab_html(&block, source).map_err(|problem| problem.message)?;
            Ok::<_, String>((block, figure))
        });
        Ok((Item::new(question, self.marks, self.tries), lab.transpose()?))
    }
}

/// Empty until a student's id chooses its numbers. Its answers are encoded, so that the page's source does not show them.
fn element(Item { question, marks, tries }: &Item) -> Html {
    html!(
        r#"<section class="question" id="question-{}" data-question="{}" data-state="idle" data-marks="{}" data-tries="{}" aria-label="Question {}"><form autocomplete="off"></form><script type="text/plain">{}</script></section>"#,
        question.id,
        question.id,
        marks,
        tries,
        question.number,
        wire::to_text(&question.to_json()),
    )
}
