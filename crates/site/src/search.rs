//! The index that `search.js` reads: the words of each section, without the workings of its labs and questions.

use crate::course::Course;
use crate::html::on_one_line;
use crate::page::Page;
use serde::Serialize;

pub const INDEX: &str = "search.json";

#[derive(Serialize)]
struct Entry {
    address: String,
    page: String,
    heading: String,
    text: String,
}

pub fn index(pages: &[Page], course: &Course) -> Vec<u8> {
    let mut pages: Vec<_> =
        pages.iter().map(|page| (course.place(&page.name).map(|place| place.lesson.number), page)).collect();
    pages.sort_by_key(|(number, _)| number.unwrap_or(usize::MAX));
    let mut entries = Vec::new();
    for (number, page) in
        pages.into_iter().filter(|(_, page)| !["home", "search"].contains(&page.layout.as_str()))
    {
        let title = number.map_or(page.title.clone(), |number| format!("Lesson {number}: {}", page.title));
        let mut entry = |address, heading: &str, html: &str| {
            entries.push(Entry { address, page: title.clone(), heading: words(heading), text: words(html) });
        };
        let mut sections = page.body.prose.split("<h2 id=\"");
        entry(
            page.address.clone(),
            &page.title,
            &format!("{} {}", page.description, sections.next().unwrap_or_default()),
        );
        for (id, rest) in sections.filter_map(|section| section.split_once("\">")) {
            let (heading, html) = rest.split_once("</h2>").unwrap_or_default();
            entry(format!("{}#{id}", page.address), heading, html);
        }
    }
    serde_json::to_vec(&entries).unwrap_or_default()
}

/// A displayed formula makes no sense as a row of letters, so it is left out.
fn words(html: &str) -> String {
    let mut pieces = html.split("<span class=\"formula");
    let first = pieces.next().unwrap_or_default().to_owned();
    let html =
        pieces.fold(first, |html, piece| html + " … " + piece.split_once("</span>").unwrap_or_default().1);
    let text = on_one_line(&html.replace("</t", " </t"));
    let entities = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&amp;", "&")];
    let text = entities.iter().fold(text, |text, (entity, sign)| text.replace(entity, sign));
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
