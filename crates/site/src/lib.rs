//! Builds the pages from Markdown.
//!
//! [`build`] turns the files of `www/` into the files of the site, in memory.
//! [`publish`] does so between folders, beside the wasm that Trunk has built.
//! [`compose`] makes a lecturer's own lesson or homework by the same steps, in the browser.

mod assets;
pub mod author;
pub mod compose;
mod fault;
mod folder;
mod gallery;
mod glossary;
mod html;
mod links;
mod markdown;
mod offline;
mod page;
mod reference;
mod search;
mod syllabus;
mod templates;

use std::collections::BTreeMap;

use assets::Assets;
pub use fault::{Fault, Faults};
pub use folder::{publish, read_folder};
use markdown::{Cache, Setting};
use minijinja::{context, value::Serde};
use page::Page;
use syllabus::Course;
use templates::Templates;

/// A file for the project's students to try.
const SIMULATED_DAY: &str = "simulated-day.csv";

/// File contents by path, relative to their folder and with `/` between the parts.
pub type Files = BTreeMap<String, Vec<u8>>;

/// What Trunk built, which every page loads.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Program {
    /// The file name of the wasm module.
    pub wasm: String,
    /// The file name of wasm-bindgen's JavaScript.
    pub glue: String,
    /// The file names of the second wasm and of its JavaScript, which are fetched on first use.
    pub tools: [String; 2],
    /// The same for the composer.
    pub composer: [String; 2],
    /// The live-reload script of `trunk serve`; empty in a build.
    pub reload: String,
}

/// Makes the site from the files of `www/`, or lists everything that is wrong with them.
pub fn build(sources: &Files, program: &Program) -> Result<Files, Faults> {
    let mut course = Course::read(sources)?;
    let mut assets = Assets::collect(sources)?;
    let templates = Templates::load(sources)?;

    let mut faults = Vec::new();
    let mut pages = Vec::new();
    for path in sources.keys().filter(|path| path.ends_with(".md") && !path.starts_with(compose::STARTERS)) {
        match Page::read(path, text(sources, path)?, &Setting::of(&course, &Cache::default())) {
            Ok(page) => pages.push(page),
            Err(Faults(more)) => faults.extend(more),
        }
    }
    // A page that failed would make every link to it look broken.
    Faults::check(faults)?;

    for lesson in course.parts.iter_mut().flat_map(|part| &mut part.lessons) {
        let page = pages.iter().find(|page| page.name == lesson.name);
        lesson.questions = page.map(|page| page.body.question_ids()).unwrap_or_default();
    }

    assets.add_hashed(search::INDEX, search::index(sources, &pages, &course)?);
    let has_gallery = pages.iter().any(|page| page.layout == "gallery");
    let gallery = if has_gallery { gallery::rooms(sources, &course, &pages)? } else { Vec::new() };

    let kit = compose::Kit::gather(sources, &pages, &course, &assets, program)?;
    assets.add_apart(compose::KIT, kit.to_json());

    let mut site = assets.files.clone();
    site.insert(SIMULATED_DAY.into(), survey::simulation::csv().into_bytes());
    for page in &pages {
        let html = templates.render(
            page,
            &course,
            &assets.names,
            program,
            context! { gallery => Serde(&gallery) },
        )?;
        if site.insert(page.address.clone(), html.into_bytes()).is_some() {
            return Err(Fault::new(&page.path, 1, format!("another page is also {}", page.address)).into());
        }
    }
    links::check(&pages, &site)?;
    offline::stamp(&mut site, &assets.apart, program);
    Ok(site)
}

fn text<'a>(sources: &'a Files, path: &str) -> Result<&'a str, Fault> {
    let bytes = sources.get(path).ok_or_else(|| Fault::in_file(path, "this file is missing"))?;
    str::from_utf8(bytes).map_err(|_| Fault::in_file(path, "this file is not UTF-8 text"))
}

/// The file names directly or indirectly inside `folder`, each with its whole path.
fn files_in<'a>(sources: &'a Files, folder: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    sources
        .keys()
        .filter_map(move |path| Some((path.strip_prefix(folder)?.strip_prefix('/')?, path.as_str())))
}
