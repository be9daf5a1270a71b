//! `docs/language.md`, without its opening, made fit for a page of the site.

use session::share::{Snapshot, link};

const MANUAL: &str = include_str!("../../../docs/language.md");
/// Stands in a page where the reference should go.
const MARKER: &str = "<!-- docs/language.md -->";
const FIRST_HEADING: &str = "\n## Statements\n";

pub fn insert_into(page: &str) -> String {
    if page.contains(MARKER) { page.replace(MARKER, &markdown()) } else { page.to_owned() }
}

/// Each example opens in the playground, which shows what the manual's command line prints.
fn markdown() -> String {
    let manual = sheet::with_plain_breaks(MANUAL);
    let part = &manual[manual.find(FIRST_HEADING).unwrap_or(0)..];
    let piece = |(index, piece): (usize, &str)| match piece.split_once('\n') {
        _ if index % 2 == 0 => without_links_to_docs(piece),
        Some(("model" | "text", model)) => {
            let address = link::to_playground(&Snapshot::of_text(model.trim_end())).unwrap_or_default();
            format!(
                "```\n{model}```\n\n<p class=\"example-link\"><a href=\"{address}\">Open in the playground</a></p>\n"
            )
        }
        _ => String::new(),
    };
    part.split("```").enumerate().map(piece).collect()
}

/// The other pages of the manual are not on the site, so a sentence that points to one is left out.
fn without_links_to_docs(prose: &str) -> String {
    let lines = prose.split('\n').map(|line| {
        line.split_inclusive(". ")
            .filter(|sentence| !sentence.contains(".md)") && !sentence.contains(".md#"))
            .collect()
    });
    lines.collect::<Vec<String>>().join("\n")
}
