//! What the build publishes for the composer: the means to make a page, and the course's lessons to start from.

use crate::assets::{Assets, Names};
use crate::markdown::Asked;
use crate::page::Page;
use crate::syllabus::{Course, OUTLINE};
use crate::{Fault, Files, Program, SIMULATED_DAY, search, text};
use serde::{Deserialize, Serialize};
use sheet::with_plain_breaks;
use std::collections::BTreeMap;

pub const PLAYGROUND: &str = "pages/playground.md";
/// A lesson's labs open in the playground, which links to the language.
const COMPANIONS: [&str; 2] = [PLAYGROUND, "pages/language.md"];
/// Lessons to start from that are no part of the course.
pub const STARTERS: &str = "compose/";

#[derive(Serialize, Deserialize)]
pub struct Kit {
    /// The templates, the outline and the companions, by their paths.
    pub sources: BTreeMap<String, String>,
    pub assets: Names,
    pub program: Program,
    /// The published files that a lesson or homework needs beside it.
    pub shipped: Vec<String>,
    /// The course's files that do not go with it.
    pub absent: Vec<String>,
    /// Only the composer's page reads these.
    #[serde(skip_deserializing)]
    starters: BTreeMap<String, String>,
    #[serde(skip_deserializing)]
    lessons: Vec<Lesson>,
}

#[derive(Serialize)]
struct Lesson {
    name: String,
    /// As in "5. Euler’s method".
    heading: String,
    /// With its title in its front matter.
    markdown: String,
    questions: Vec<Asked>,
}

impl Kit {
    pub fn gather(
        sources: &Files,
        pages: &[Page],
        course: &Course,
        assets: &Assets,
        program: &Program,
    ) -> Result<Self, Fault> {
        let texts = |is_wanted: &dyn Fn(&str) -> bool| -> Result<BTreeMap<_, _>, Fault> {
            let paths = sources.keys().filter(|path| is_wanted(path));
            paths.map(|path| Ok((path.clone(), with_plain_breaks(text(sources, path)?)))).collect()
        };
        let mut lessons = Vec::new();
        for lesson in course.parts.iter().flat_map(|part| &part.lessons) {
            let Some(page) = pages.iter().find(|page| page.name == lesson.name) else { continue };
            let (markdown, title) =
                (with_plain_breaks(text(sources, &page.path)?), toml::Value::from(page.title.as_str()));
            let is_titled = markdown.split("+++").nth(1).is_some_and(|front| front.contains("\ntitle"));
            lessons.push(Lesson {
                name: lesson.name.clone(),
                heading: lesson
                    .number
                    .map_or(page.title.clone(), |number| format!("{number}. {}", page.title)),
                markdown: markdown.replacen("+++", &format!("+++\ntitle = {title}"), usize::from(!is_titled)),
                questions: page.body.questions.clone(),
            });
        }
        let left_behind = pages.iter().filter(|page| !COMPANIONS.contains(&page.path.as_str()));
        Ok(Self {
            sources: texts(&|path| {
                path.starts_with("templates/") || path == OUTLINE || COMPANIONS.contains(&path)
            })?,
            starters: texts(&|path| path.starts_with(STARTERS) && path.ends_with(".md"))?,
            assets: assets.names.clone(),
            program: Program { reload: String::new(), ..program.clone() },
            shipped: shipped(sources, assets, program),
            absent: left_behind.map(|page| page.address.clone()).chain([SIMULATED_DAY.into()]).collect(),
            lessons,
        })
    }

    pub fn to_json(&self) -> Vec<u8> {
        serde_json::to_vec(self).unwrap_or_default()
    }
}

fn shipped(sources: &Files, assets: &Assets, program: &Program) -> Vec<String> {
    let is_wanted =
        |plain: &str| plain != search::INDEX && !sources.contains_key(&format!("{STARTERS}{plain}"));
    let hashed = assets.names.iter().filter(|(plain, _)| is_wanted(plain)).map(|(_, published)| published);
    let licences = assets.files.keys().filter(|name| name.ends_with(".txt"));
    hashed.chain(licences).chain([&program.wasm, &program.glue]).chain(&program.tools).cloned().collect()
}
