//! The course's Markdown: CommonMark with tables, and
//!
//! | Written | Meaning |
//! |---|---|
//! | `$…$`, `$$…$$` | LaTeX, set as MathML; on a narrow screen a display may break at `\qquad` |
//! | a fenced block marked `lab`, `question` or `prediction` | one of those, declared in TOML |
//! | `::: answer` … `:::` | paragraphs that wait for the last prediction |
//! | `::: example Title` … `:::`, each a paragraph | a callout: `example`, `theorem`, `slip`, `try` or `summary` |
//! | `[RK4](method:rk4)` | a method's name, in its colour |
//! | `[lesson 5](lesson:euler)` | a link once that lesson is written, plain words until then |
//! | `## Heading {#id}` | a section; the id is by default made from its words |

mod blocks;
mod cache;
mod guard;
mod setting;
mod spans;

use std::ops::Range;

use math_core::MathDisplay;
use pulldown_cmark::{CodeBlockKind, Event, OffsetIter, Options, Parser, Tag, TagEnd};
use serde::Serialize;

use crate::Fault;
use crate::author::prediction::Prediction;
use crate::fault::lines_before;
use crate::glossary::Term;
pub use cache::Cache;
pub use guard::leads_elsewhere;
pub use setting::Setting;

const OPTIONS: Options = Options::ENABLE_MATH
    .union(Options::ENABLE_TABLES)
    .union(Options::ENABLE_SMART_PUNCTUATION)
    .union(Options::ENABLE_HEADING_ATTRIBUTES);

#[derive(Default, Serialize)]
pub struct Body {
    pub html: String,
    pub sections: Vec<Section>,
    #[serde(skip)]
    pub questions: Vec<Asked>,
    #[serde(skip)]
    pub links: Vec<Link>,
    /// The HTML without its questions, and with only the captions of its labs.
    #[serde(skip)]
    pub prose: String,
    #[serde(skip)]
    pub labs: Vec<views::Block>,
}

impl Body {
    pub fn question_ids(&self) -> Vec<String> {
        self.questions.iter().map(|asked| asked.id.clone()).collect()
    }
}

/// A question, as a homework may take it.
#[derive(Clone, Serialize)]
pub struct Asked {
    pub id: String,
    /// Of its first variant.
    pub prompt: lab::Html,
    pub variants: usize,
    /// The text of its block, and of the lab that it is set in.
    pub source: String,
    pub lab: Option<String>,
}

#[derive(Serialize)]
pub struct Section {
    pub id: String,
    pub html: String,
}

pub struct Link {
    pub target: String,
    pub line: usize,
}

/// Renders Markdown that begins on `first_line` of the file at `path`. A part that is at fault is left out.
pub fn render(path: &str, first_line: usize, source: &str, setting: &Setting) -> (Body, Vec<Fault>) {
    let mut renderer = Renderer {
        path,
        first_line,
        source,
        setting,
        events: Parser::new_ext(source, OPTIONS).into_offset_iter(),
        open_callout: None,
        workings: Vec::new(),
        predictions: Vec::new(),
        unlinked: setting.course.terms_for(path).collect(),
        lab_sources: Vec::new(),
        goals: Vec::new(),
        has_bad_lab: false,
        body: Body::default(),
        faults: Vec::new(),
    };
    renderer.body.html = renderer.html_until(None);
    let replace = |html: String, (working, words): &(String, String)| html.replacen(working, words, 1);
    renderer.body.prose = renderer.workings.iter().fold(renderer.body.html.clone(), replace);
    if let Some(offset) = renderer.open_callout {
        renderer.fault(offset, "this callout is never closed with :::");
    }
    // A lab that failed would look missing too.
    if !renderer.has_bad_lab {
        renderer.join_to_labs();
    }
    renderer.faults.dedup();
    (renderer.body, renderer.faults)
}

/// Turns the parser's events into HTML, noting faults as it goes so that an author sees them all at once.
struct Renderer<'a> {
    path: &'a str,
    first_line: usize,
    source: &'a str,
    setting: &'a Setting<'a>,
    events: OffsetIter<'a>,
    /// The offset at which the current callout began.
    open_callout: Option<usize>,
    /// The HTML of each lab and question, and what stands for it in [`Body::prose`].
    workings: Vec<(String, String)>,
    /// The glossary's terms that have not been met yet.
    unlinked: Vec<&'a Term>,
    /// So far, each with its offset.
    predictions: Vec<(usize, Prediction)>,
    /// The text of each of the body's labs.
    lab_sources: Vec<String>,
    /// For each question that is set in a lab: its index, its offset and the lab's id.
    goals: Vec<(usize, usize, String)>,
    has_bad_lab: bool,
    body: Body,
    faults: Vec<Fault>,
}

impl<'a> Renderer<'a> {
    /// Renders up to the given closing tag, which is consumed, or else to the end.
    fn html_until(&mut self, end: Option<TagEnd>) -> String {
        let mut events = Vec::new();
        while let Some((event, range)) = self.events.next() {
            if end.is_some_and(|end| event == Event::End(end)) {
                break;
            }
            self.translate(event, range, end.is_some(), &mut events);
        }
        spans::bind_punctuation(&mut events);
        let mut html = String::new();
        pulldown_cmark::html::push_html(&mut html, events.into_iter());
        html
    }

    /// `is_plain` within headings, links and code, where a term is not linked.
    fn translate(&mut self, event: Event<'a>, range: Range<usize>, is_plain: bool, out: &mut Vec<Event<'a>>) {
        let raw = |html: String| Event::InlineHtml(html.into());
        let at = range.start;
        match event {
            Event::InlineMath(latex) => out.push(raw(self.mathml(&latex, MathDisplay::Inline, at))),
            Event::DisplayMath(latex) => out.push(raw(self.display_formula(&latex, at))),
            Event::Start(Tag::Heading { level, id, .. }) => {
                out.push(raw(self.heading(level, id.as_deref(), at)))
            }
            Event::Start(Tag::Paragraph) if self.source[at..].starts_with(blocks::CALLOUT) => {
                out.push(raw(self.callout(range)));
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info)))
                if matches!(info.trim(), "lab" | "question" | "prediction") =>
            {
                out.push(raw(self.declared(info.trim(), at)))
            }
            Event::Start(Tag::Table(_)) => out.extend([raw("<div class=\"table scrolls\">".into()), event]),
            Event::End(TagEnd::Table) => out.extend([event, raw("</div>".into())]),
            Event::Start(Tag::Link { ref dest_url, .. }) => match dest_url.split_once(':') {
                Some(("method", name)) => out.push(raw(self.method(name, at))),
                Some(("lesson", target)) => out.push(raw(self.lesson_link(target, at))),
                _ if !self.admits_link(dest_url, at) => out.push(raw(self.html_until(Some(TagEnd::Link)))),
                _ => out.extend([event, raw(self.html_until(Some(TagEnd::Link))), Event::End(TagEnd::Link)]),
            },
            Event::Start(Tag::CodeBlock(_)) => out.extend([
                event,
                raw(self.html_until(Some(TagEnd::CodeBlock))),
                Event::End(TagEnd::CodeBlock),
            ]),
            Event::Start(Tag::Image { .. }) if self.setting.is_foreign => {
                self.fault(at, guard::NO_PICTURES);
                out.push(raw(self.html_until(Some(TagEnd::Image))));
            }
            Event::Start(Tag::HtmlBlock) if self.setting.is_foreign => {
                self.events.find(|(event, _)| *event == Event::End(TagEnd::HtmlBlock));
                out.extend([
                    raw("<div>".into()),
                    self.guarded(&self.source[range], at),
                    raw("</div>".into()),
                ]);
            }
            Event::Html(html) | Event::InlineHtml(html) if self.setting.is_foreign => {
                out.push(self.guarded(&html, at))
            }
            Event::Start(Tag::Image { ref dest_url, .. }) => {
                self.note_link(dest_url, at);
                out.push(event);
            }
            Event::Html(ref html) | Event::InlineHtml(ref html) => {
                self.note_links_in(html, at);
                out.push(event);
            }
            Event::Text(_) if self.is_stray_dollar(range) => self.fault(at, spans::STRAY_DOLLAR),
            Event::Text(text) if !is_plain => self.link_terms(&text, at, out),
            _ => out.push(event),
        }
    }

    fn guarded(&mut self, html: &str, at: usize) -> Event<'a> {
        let passed = guard::inert(html).map(|inert| Event::InlineHtml(inert.to_owned().into()));
        passed.unwrap_or_else(|| {
            self.fault(at, guard::NO_HTML);
            Event::Text(html.to_owned().into())
        })
    }

    /// Notes a link for checking, unless only its words are to be shown.
    fn admits_link(&mut self, target: &str, at: usize) -> bool {
        if self.setting.is_foreign && !guard::is_a_place(target) {
            self.fault(
                at,
                format!("broken link `{target}`: a link elsewhere begins with https:// or mailto:"),
            );
            return false;
        }
        let file = target.split(['?', '#']).next();
        let is_present = !self.setting.course.absent.iter().any(|absent| Some(absent.as_str()) == file);
        if is_present {
            self.note_link(target, at);
        }
        is_present
    }

    fn note_link(&mut self, target: &str, offset: usize) {
        self.body.links.push(Link { target: target.to_owned(), line: self.line(offset) });
    }

    fn note_links_in(&mut self, html: &str, offset: usize) {
        for target in crate::html::attributes(html, "href") {
            self.note_link(target, offset);
        }
    }

    fn line(&self, offset: usize) -> usize {
        self.first_line + lines_before(self.source, offset)
    }

    fn fault(&mut self, offset: usize, message: impl Into<String>) {
        self.fault_below(offset, 0, message);
    }

    /// A fault so many lines below the one that holds `offset`.
    fn fault_below(&mut self, offset: usize, lines: usize, message: impl Into<String>) {
        self.faults.push(Fault::new(self.path, self.line(offset) + lines, message));
    }
}
