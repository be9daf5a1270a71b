//! What Markdown is rendered among, and the blocks that can be made from that alone.

use super::{Cache, render};
use crate::author::{self, Problem};
use crate::syllabus::Course;
use course::question::Question;
use std::rc::Rc;
use views::Block;

#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub course: &'a Course,
    pub cache: &'a Cache,
    /// It comes from outside the project, and must pass the [guard](super::guard).
    pub is_foreign: bool,
    /// Is told the line of each formula and block as work on it begins.
    pub report: &'a dyn Fn(usize),
}

impl<'a> Setting<'a> {
    pub fn of(course: &'a Course, cache: &'a Cache) -> Self {
        Self { course, cache, is_foreign: false, report: &|_| {} }
    }

    /// Renders a title or caption, without the paragraph around it.
    pub fn fragment(&self, source: &str) -> Result<String, String> {
        let (body, faults) = render("", 1, source, &Self { report: &|_| {}, ..*self });
        if !faults.is_empty() {
            return Err(faults.into_iter().map(|fault| fault.message).collect::<Vec<_>>().join("; "));
        }
        let html = body.html.trim_end();
        let inner = html.strip_prefix("<p>").and_then(|rest| rest.strip_suffix("</p>"));
        Ok(inner.filter(|inner| !inner.contains("<p>")).unwrap_or(html).to_owned())
    }

    /// With its HTML.
    pub fn lab(&self, source: &str) -> Result<Rc<(Block, String)>, Problem> {
        self.cache.labs.get(source, || {
            let block = author::read_spec(source, &|fragment| self.fragment(fragment))?;
            author::lab_html(&block, source).map(|html| (block, html))
        })
    }

    pub fn question(&self, source: &str) -> Result<Rc<Question>, Problem> {
        self.cache
            .questions
            .get(source, || author::read_question(source, 1, &|fragment| self.fragment(fragment)))
    }
}
