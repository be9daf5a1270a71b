//! The questions of a homework. `www/homework/` drives them, and keeps the work.

use crate::{dom, morph, mount};
use course::homework::{self, Item, Paper, Receipt, Script, Unreadable};
use course::question::Question;
use session::wire;
use wasm_bindgen::prelude::*;
use web_sys::Element;

#[wasm_bindgen]
pub struct Homework {
    elements: Vec<Element>,
    script: Script,
}

fn count(element: &Element, attribute: &str) -> Option<usize> {
    element.get_attribute(attribute)?.parse().ok()
}

fn read_paper(root: &Element, questions: &[Element]) -> Option<Paper> {
    let item = |element: &Element| {
        let json: String = wire::from_text(&dom::find(element, "script")?.text_content()?)?;
        Some(Item::new(
            Question::from_json(&json)?,
            count(element, "data-marks")?,
            count(element, "data-tries")?,
        ))
    };
    let items = questions.iter().map(item).collect::<Option<_>>()?;
    Some(Paper {
        key: root.get_attribute("data-homework")?,
        hint_cost: count(root, "data-hint-cost")?,
        items,
    })
}

#[wasm_bindgen]
impl Homework {
    /// Shows a student's questions within `root`, as `suspended` left them.
    ///
    /// # Errors
    /// The word `damaged`, `newer` or `foreign`, if that cannot be read.
    pub fn open(root: &Element, student: &str, suspended: &str) -> Result<Homework, String> {
        let elements = dom::all(root, "[data-marks]");
        let paper = read_paper(root, &elements).ok_or("damaged")?;
        let attempt = homework::resume(&paper, student, suspended).map_err(|cause| match cause {
            Unreadable::Damaged | Unreadable::Edited => "damaged",
            Unreadable::Newer => "newer",
            Unreadable::Foreign => "foreign",
        })?;
        let opened = Self { elements, script: Script::new(paper, attempt) };
        opened.render_all();
        Ok(opened)
    }

    pub fn enter(&mut self, index: usize, field: usize, text: &str) {
        self.script.enter(index, field, text);
        self.render(index);
    }

    pub fn hint(&mut self, index: usize) {
        self.script.hint(index);
        self.render(index);
    }

    pub fn check(&mut self, index: usize) {
        let lab = self.script.variant(index).task.lab().and_then(mount::find);
        mount::as_bench(lab, |lab| self.script.check(index, lab));
        self.render(index);
    }

    /// Answers that are typed and not yet checked are checked first.
    pub fn submit(&mut self) {
        for index in 0..self.elements.len() {
            if self.script.is_unchecked(index) {
                self.check(index);
            }
        }
        self.script.attempt.submitted = true;
        self.render_all();
    }

    pub fn is_submitted(&self) -> bool {
        self.script.attempt.submitted
    }

    /// The numbers of the questions that can still be answered.
    pub fn unfinished(&self) -> Vec<usize> {
        (1..=self.elements.len()).filter(|number| self.script.is_open(number - 1)).collect()
    }

    pub fn marks(&self) -> f64 {
        self.script.earned() as f64 / 100.0
    }

    pub fn percent(&self) -> f64 {
        self.script.paper.percent(self.script.earned())
    }

    pub fn suspended(&self, room: usize) -> String {
        homework::suspend(&self.script.attempt, room).text
    }

    /// The numbers of the questions whose answers that leaves out.
    pub fn shortened(&self, room: usize) -> Vec<usize> {
        homework::suspend(&self.script.attempt, room).shortened.iter().map(|index| index + 1).collect()
    }

    pub fn receipt(&self, title: String, saved: String) -> String {
        Receipt::new(title, saved, &self.script.attempt).write()
    }

    fn render_all(&self) {
        (0..self.elements.len()).for_each(|index| self.render(index));
    }

    fn render(&self, index: usize) {
        let element = &self.elements[index];
        dom::set(element, "data-state", self.script.filled(index).state());
        if let Some(form) = dom::find(element, "form") {
            morph::morph(&form, homework::form(&self.script, index).as_str());
        }
    }
}
