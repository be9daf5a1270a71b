//! One Markdown file: front matter in TOML between `+++` lines, then the body.

use serde::{Deserialize, Serialize};

use crate::fault::{lines_before, parse_toml};
use crate::markdown::{self, Body, Setting};
use crate::syllabus::OUTLINE;
use crate::{Fault, Faults, reference};

const FENCE: &str = "+++";
/// The name of a lecturer's own lesson, in its faults and its download.
pub const OWN_PATH: &str = "lesson.md";
const UNTITLED: &str = "Untitled lesson";

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct FrontMatter {
    /// A lesson of the course takes its title from the outline.
    title: Option<String>,
    /// Stands under the title, and in search results.
    description: String,
    /// The name of a template; by default `lesson` or `page`, by the file's folder.
    layout: Option<String>,
}

#[derive(Serialize)]
pub struct Page {
    pub path: String,
    pub name: String,
    pub address: String,
    pub title: String,
    pub description: String,
    pub layout: String,
    pub body: Body,
}

impl Page {
    pub fn read(path: &str, text: &str, setting: &Setting) -> Result<Self, Faults> {
        let fault = |message: &str| Faults::from(Fault::new(path, 1, message));
        let text = plain(text);
        let (matter, first_line, body) = part(path, &text);
        let matter = matter?;
        let (folder, name) = path.trim_end_matches(".md").rsplit_once('/').unwrap_or_default();
        let (title, layout) = match (folder, setting.course.place(name), matter.title) {
            ("lessons", Some(place), Some(title)) if title != place.lesson.title => {
                return Err(fault(&format!("a lesson's title belongs in {OUTLINE}, which gives another")));
            }
            ("lessons", Some(place), _) => (place.lesson.title.clone(), "lesson"),
            ("lessons", None, _) => return Err(fault(&format!("{OUTLINE} has no lesson named `{name}`"))),
            ("pages", _, Some(title)) => (title, "page"),
            ("pages", _, None) => return Err(fault("the front matter needs a `title`")),
            _ => return Err(fault("Markdown belongs in lessons/ or pages/")),
        };
        let (body, faults) = markdown::render(path, first_line, &reference::insert_into(body), setting);
        Faults::check(faults)?;
        Ok(Self {
            path: path.to_owned(),
            name: name.to_owned(),
            address: format!("{name}.html"),
            title,
            description: matter.description,
            layout: matter.layout.unwrap_or_else(|| layout.to_owned()),
            body,
        })
    }

    /// A lesson that stands alone: as much of it as can be made, and what is wrong with the rest.
    pub fn draft(text: &str, setting: &Setting) -> (Self, Vec<Fault>) {
        let text = plain(text);
        let (matter, first_line, body) = part(OWN_PATH, &text);
        let (body, mut faults) = markdown::render(OWN_PATH, first_line, body, setting);
        faults.splice(..0, matter.as_ref().err().cloned());
        let FrontMatter { title, description, .. } = matter.unwrap_or_default();
        (Self::alone(title.unwrap_or_else(|| UNTITLED.into()), description, "lesson", body), faults)
    }

    /// The front page of a folder of its own.
    pub fn alone(title: String, description: String, layout: &str, body: Body) -> Self {
        let (path, name, address) = (OWN_PATH.into(), "own-lesson".into(), "index.html".into());
        Self { path, name, address, title, description, layout: layout.into(), body }
    }
}

fn plain(text: &str) -> String {
    let text = sheet::with_plain_breaks(text.trim_start_matches('\u{feff}'));
    text.split_inclusive('\n').map(with_plain_space).collect()
}

/// Where `#` is typed with Option held, the space after it often comes out as a no-break one, which would spoil a heading
/// or an item of a list.
fn with_plain_space(line: &str) -> String {
    let is_mark = |sign: char| sign.is_ascii_digit() || "#-*+>. ".contains(sign);
    match line.split_once('\u{a0}') {
        Some((marks, rest))
            if marks.ends_with(['#', '-', '*', '+', '>', '.']) && marks.chars().all(is_mark) =>
        {
            format!("{marks} {rest}")
        }
        _ => line.into(),
    }
}

#[test]
fn a_no_break_space_is_plain_after_a_mark_and_kept_in_the_words() {
    assert_eq!(plain("##\u{a0}A\u{a0}b\r\n1.\u{a0}c\n5\u{a0}kg"), "## A\u{a0}b\n1. c\n5\u{a0}kg");
}

/// The front matter, the line on which the body begins, and the body.
fn part<'a>(path: &str, text: &'a str) -> (Result<FrontMatter, Fault>, usize, &'a str) {
    let mut lines = text.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        Some((line.trim(), *end - line.len()..*end))
    });
    let opening = lines.find(|(line, _)| !line.is_empty()).filter(|(line, _)| *line == FENCE);
    let Some(((_, opening), (_, closing))) = opening.zip(lines.find(|(line, _)| *line == FENCE)) else {
        return (
            Err(Fault::new(path, 1, "a page begins with its front matter, between two lines of +++")),
            1,
            text,
        );
    };
    let line_at = |offset| 1 + lines_before(text, offset);
    let matter = parse_toml(path, line_at(opening.end), &text[opening.end..closing.start]);
    (matter, line_at(closing.end), &text[closing.end..])
}
