//! The composer: a lecturer's own lesson or homework, made in the browser by the steps that make the course.

mod archive;
mod homework;
mod kit;
mod lab_block;
mod marking;
mod message;

pub use homework::{Homework, Set};
pub(crate) use kit::{Kit, STARTERS};
pub use marking::{Marked, Upload};

use crate::markdown::{Asked, Cache, Setting};
use crate::page::{OWN_PATH, Page};
use crate::syllabus::Course;
use crate::templates::Templates;
use crate::{Fault, Faults, Files, links, text};
use minijinja::{Value, context, value::Serde};
use serde::Serialize;

pub(crate) const PAGE: &str = "compose.html";
pub(crate) const KIT: &str = "kit.json";
/// About twenty times the course's longest lesson.
const LONGEST_LESSON: usize = 1_000_000;
const LICENCE: &str = include_str!("../../../../LICENSE");

/// Is told each place as work on it begins: a line of a lesson, or the number of a question or a file.
pub type Report<'a> = &'a dyn Fn(usize);

pub struct Composer {
    kit: Kit,
    sources: Files,
    course: Course,
    /// The pages that go with every lesson, for its labs to open in.
    companions: Files,
    cache: Cache,
}

/// A page as it would look, keeping nothing in the browser.
#[derive(Default, Serialize)]
pub struct Preview {
    pub html: String,
    pub title: String,
    /// In a homework, a fault's line is the number of its question.
    pub faults: Vec<Fault>,
    pub questions: Vec<Asked>,
    /// Of a homework: how many different papers there are.
    pub papers: f64,
}

impl Composer {
    /// `None` unless `kit` is the JSON that the build published.
    pub fn new(kit: &[u8]) -> Option<Self> {
        let kit: Kit = serde_json::from_slice(kit).ok()?;
        let sources: Files =
            kit.sources.iter().map(|(path, text)| (path.clone(), text.clone().into())).collect();
        let mut course = Course::read(&sources).ok()?;
        (course.alone, course.absent) = (true, kit.absent.clone());
        let mut composer = Self { kit, sources, course, companions: Files::new(), cache: Cache::default() };
        composer.companions = composer.make_companions().ok()?;
        Some(composer)
    }

    fn make_companions(&self) -> Result<Files, Faults> {
        let page = |path: &String| {
            let page =
                Page::read(path, text(&self.sources, path)?, &Setting::of(&self.course, &Cache::default()))?;
            Ok((page.address.clone(), self.render(&page, context! {})?.into_bytes()))
        };
        self.sources.keys().filter(|path| path.ends_with(".md")).map(page).collect()
    }

    fn setting<'a>(&'a self, report: Report<'a>) -> Setting<'a> {
        Setting { is_foreign: true, report, ..Setting::of(&self.course, &self.cache) }
    }

    fn render(&self, page: &Page, more: Value) -> Result<String, Fault> {
        Templates::load(&self.sources)?.render(page, &self.course, &self.kit.assets, &self.kit.program, more)
    }

    pub fn preview_lesson(&self, markdown: &str, report: Report) -> Preview {
        self.lesson(markdown, true, report)
    }

    fn lesson(&self, markdown: &str, is_preview: bool, report: Report) -> Preview {
        if markdown.len() > LONGEST_LESSON {
            let fault = Fault::new(OWN_PATH, 1, "a lesson may be 1 MB at most: part it in two");
            return Preview { faults: vec![fault], ..Preview::default() };
        }
        let (page, mut faults) = Page::draft(markdown, &self.setting(report));
        let html = self.render(&page, context! { preview => is_preview });
        let html = html.map_err(|fault| faults.push(fault)).unwrap_or_default();
        let mut site = self.companions.clone();
        site.insert(page.address.clone(), html.clone().into_bytes());
        // A block that failed would make every link to it look broken.
        if faults.is_empty() {
            faults.extend(
                links::check(std::slice::from_ref(&page), &site).err().into_iter().flat_map(|all| all.0),
            );
        }
        faults.sort_by_key(|fault| fault.line);
        Preview { html, title: page.title, faults, questions: page.body.questions, papers: 0.0 }
    }

    /// The files that were made for a lesson. Its folder also needs those that the kit lists as shipped.
    ///
    /// # Errors
    /// If anything is wrong with it.
    pub fn lesson_files(&self, markdown: &str, report: Report) -> Result<Files, Faults> {
        let Preview { html, faults, .. } = self.lesson(markdown, false, report);
        Faults::check(faults)?;
        let own = [("index.html", html.as_str()), (OWN_PATH, markdown), ("licence.txt", LICENCE)];
        Ok(self
            .companions
            .clone()
            .into_iter()
            .chain(own.map(|(name, text)| (name.into(), text.into())))
            .collect())
    }

    pub fn preview_homework(&self, homework: &Homework, report: Report) -> Preview {
        let made = homework.assemble(&self.setting(report)).and_then(|assembled| {
            let html = self
                .render(&assembled.page, context! { preview => true, homework => Serde(&assembled.terms) })?;
            Ok(Preview { html, papers: assembled.paper.count(), ..Preview::default() })
        });
        let preview = made.unwrap_or_else(|Faults(faults)| Preview { faults, ..Preview::default() });
        Preview { title: homework.title.clone(), ..preview }
    }

    /// As [`Self::lesson_files`], for a SCORM 1.2 package that also runs on any static host.
    ///
    /// # Errors
    /// If anything is wrong with it.
    pub fn homework_files(&self, homework: &Homework, report: Report) -> Result<Files, Faults> {
        let assembled = homework.assemble(&self.setting(report))?;
        let page = self.render(&assembled.page, context! { homework => Serde(&assembled.terms) })?;
        let own =
            [("index.html", page), (homework::SEALED, homework.sealed()), ("licence.txt", LICENCE.into())];
        let mut files: Files = own.map(|(name, text)| (name.into(), text.into())).into();
        let names: Vec<_> = files.keys().chain(&self.kit.shipped).collect();
        let values =
            context! { title => homework.title.trim(), key => assembled.paper.key, files => Serde(names) };
        let manifest = Templates::load(&self.sources)?.fill("imsmanifest.xml", values)?;
        files.insert("imsmanifest.xml".into(), manifest.into_bytes());
        Ok(files)
    }

    /// Marks receipts against the homework that most of them are for, among those `known` and those in the uploads.
    pub fn mark(&self, known: &[String], uploads: Vec<Upload>, report: Report) -> Marked {
        marking::mark(known, uploads, &self.setting(report))
    }

    /// The `lab` block for the state in a playground's link, with an id that `markdown` does not use.
    ///
    /// # Errors
    /// A clause that says why there is none.
    pub fn lab_block(&self, fragment: &str, markdown: &str) -> Result<String, String> {
        lab_block::write(text(&self.sources, kit::PLAYGROUND).unwrap_or_default(), fragment, markdown)
    }

    /// Answers a message from the composer's page; see [`message`]. `None` is a fault of the sender's.
    pub fn answer(&self, message: &[u8], report: Report) -> Option<Vec<u8>> {
        message::answer(self, message, report)
    }
}
