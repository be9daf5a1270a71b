//! One Markdown file: front matter in TOML between `+++` lines, then the body.

use serde::{Deserialize, Serialize};

use crate::fault::parse_toml;
use crate::markdown::{self, Body};
use crate::syllabus::{Course, OUTLINE};
use crate::{Fault, Faults, reference};

const FENCE: &str = "+++\n";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FrontMatter {
    /// A lesson takes its title from the outline instead.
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
    pub fn read(path: &str, text: &str, course: &Course) -> Result<Self, Faults> {
        let fault = |message: &str| Faults::from(Fault::new(path, 1, message));
        let text = sheet::with_plain_breaks(text.trim_start_matches('\u{feff}'));
        let (front, body) = text
            .strip_prefix(FENCE)
            .and_then(|rest| rest.split_once(FENCE))
            .ok_or_else(|| fault("a page begins with its front matter, between two lines of +++"))?;
        let matter: FrontMatter = parse_toml(path, 2, front)?;

        let (folder, name) = path.trim_end_matches(".md").rsplit_once('/').unwrap_or_default();
        let (title, layout) = match (folder, course.place(name), matter.title) {
            ("lessons", Some(place), None) => (place.lesson.title.clone(), "lesson"),
            ("lessons", Some(_), Some(_)) => {
                return Err(fault(&format!("a lesson's title belongs in {OUTLINE}")));
            }
            ("lessons", None, _) => return Err(fault(&format!("{OUTLINE} has no lesson named `{name}`"))),
            ("pages", _, Some(title)) => (title, "page"),
            ("pages", _, None) => return Err(fault("the front matter needs a `title`")),
            _ => return Err(fault("Markdown belongs in lessons/ or pages/")),
        };
        Ok(Self {
            path: path.to_owned(),
            name: name.to_owned(),
            address: format!("{name}.html"),
            title,
            description: matter.description,
            layout: matter.layout.unwrap_or_else(|| layout.to_owned()),
            body: markdown::render(path, front.lines().count() + 3, &reference::insert_into(body), course)?,
        })
    }
}
