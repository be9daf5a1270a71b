//! The index that `search.js` reads: the words of each section, without the workings of its labs and questions.

use crate::fault::parse_toml;
use crate::page::Page;
use crate::syllabus::Course;
use crate::{Fault, Files, text};
use lab::Html;
use serde::{Deserialize, Serialize};

pub const INDEX: &str = "search.json";
const SYNONYMS: &str = "synonyms.toml";

#[derive(Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Index {
    /// Each group lists names for one thing.
    synonyms: Vec<Vec<String>>,
    #[serde(skip_deserializing)]
    entries: Vec<Entry>,
}

#[derive(Serialize)]
struct Entry {
    address: String,
    page: String,
    heading: Passage,
    text: Passage,
}

/// Plain text and MathML by turns, beginning with text.
type Passage = Vec<String>;

pub fn index(sources: &Files, pages: &[Page], course: &Course) -> Result<Vec<u8>, Fault> {
    let mut index = match sources.contains_key(SYNONYMS) {
        true => parse_toml(SYNONYMS, 1, text(sources, SYNONYMS)?)?,
        false => Index::default(),
    };
    let mut pages: Vec<_> = pages
        .iter()
        .map(|page| (course.place(&page.name).and_then(|place| place.lesson.number), page))
        .collect();
    pages.sort_by_key(|(number, _)| number.unwrap_or(usize::MAX));
    for (number, page) in
        pages.into_iter().filter(|(_, page)| !["home", "search"].contains(&page.layout.as_str()))
    {
        let title = number.map_or(page.title.clone(), |number| format!("Lesson {number}: {}", page.title));
        let mut entry = |address, heading: &str, html: &str| {
            let (heading, text) = (passage(heading), passage(html));
            index.entries.push(Entry { address, page: title.clone(), heading, text });
        };
        let mut sections = page.body.prose.split("<h2 id=\"");
        let opening = format!("{} {}", page.description, sections.next().unwrap_or_default());
        entry(page.address.clone(), &page.title, &opening);
        for (id, rest) in sections.filter_map(|section| section.split_once("\">")) {
            let (heading, html) = rest.split_once("</h2>").unwrap_or_default();
            entry(format!("{}#{id}", page.address), heading, html);
        }
    }
    Ok(serde_json::to_vec(&index).unwrap_or_default())
}

/// A displayed formula is too large for an excerpt, so it is left out.
fn passage(html: &str) -> Passage {
    let mut pieces = html.split("<span class=\"formula");
    let first = pieces.next().unwrap_or_default().to_owned();
    let html =
        pieces.fold(first, |html, piece| html + " … " + piece.split_once("</span>").unwrap_or_default().1);
    let (mut passage, mut rest) = (Vec::new(), html.as_str());
    while let Some((through_formula, after)) = rest.split_once("</math>") {
        let (before, formula) = through_formula.split_once("<math").unwrap_or_default();
        passage.extend([words(before), format!("<math{formula}</math>")]);
        rest = after;
    }
    passage.push(words(rest));
    passage
}

fn words(html: &str) -> String {
    Html::trusted(html.replace("</t", " </t").replace("<sup>", "")).plain().replace('\n', " ")
}

#[test]
fn a_passage_keeps_its_inline_formulas_apart_from_its_text() {
    let formula = "<math><msub><mi>y</mi><mi>k</mi></msub></math>";
    let html = format!("<p>So <em>now</em>\n{formula} &lt;b&gt;<span class=\"formula\">{formula}</span></p>");
    assert_eq!(passage(&html), ["So now ", formula, " <b> … "]);
}
