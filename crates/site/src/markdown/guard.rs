//! What Markdown from outside the project may hold. It is shown in the composer's origin, so nothing in it may run.

/// Tags that do nothing, when they have no attributes.
const INERT_TAGS: [&str; 10] = ["b", "br", "code", "em", "i", "kbd", "small", "strong", "sub", "sup"];
const SCHEMES: [&str; 3] = ["https://", "http://", "mailto:"];

pub const NO_HTML: &str =
    "HTML is shown as text: write Markdown. Only <sub>, <sup>, <br> and the like may be used";
pub const NO_PICTURES: &str =
    "a lesson that is made here cannot hold pictures: draw with a lab, or give a link";

/// What may be passed on of some raw HTML, if any of it may. A comment is passed on as nothing.
pub fn inert(html: &str) -> Option<&str> {
    let tag = html.trim();
    if tag.starts_with("<!--") && tag.find("-->").is_some_and(|end| end + "-->".len() == tag.len()) {
        return Some("");
    }
    let name = tag.strip_prefix('<')?.strip_suffix('>')?.trim_matches(['/', ' ']);
    INERT_TAGS.contains(&name.to_ascii_lowercase().as_str()).then_some(html)
}

pub fn leads_elsewhere(target: &str) -> bool {
    SCHEMES.iter().any(|scheme| target.starts_with(scheme))
}

/// Whether a link leads to a page, rather than running a script or carrying a document.
pub fn is_a_place(target: &str) -> bool {
    leads_elsewhere(target) || !target.split(['?', '#']).next().unwrap_or_default().contains(':')
}
