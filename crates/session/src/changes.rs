//! What differs between two versions of a lab's markup, so that the browser need parse and compare only that.
//!
//! This reads only what [`html`](crate::html()) writes. A browser may still build other nodes from it than are counted
//! here, so every change says what it expects to find, and carries the markup to fall back on.

use lab::Html;

/// Elements with no closing tag.
const VOID: [&str; 6] = ["input", "br", "img", "hr", "wbr", "col"];
/// The browser reads their content by rules of its own.
const RAW: [&str; 3] = ["textarea", "pre", "noscript"];
/// Marks an element that a script also writes in, so that the old markup does not tell what it holds.
const LIVE: &str = " data-live";
/// Marks one that is left as it stands.
const OWN: &str = " data-own";

/// How the children of one element change.
#[derive(Debug, PartialEq)]
pub struct Changes<'a> {
    /// How many it had.
    pub count: usize,
    /// So many at the start stay in their places.
    pub kept: usize,
    /// Those of them that change, by place.
    pub changed: Vec<(usize, Change<'a>)>,
    /// The markup of all that come after them.
    pub rest: &'a str,
    pub whole: &'a str,
}

#[derive(Debug, PartialEq)]
pub enum Change<'a> {
    Text(&'a str),
    Element {
        name: &'a str,
        attributes: Attributes<'a>,
        /// Whether it is marked `data-plain`.
        is_plain: bool,
        content: Option<Changes<'a>>,
    },
}

#[derive(Debug, PartialEq)]
pub enum Attributes<'a> {
    /// The names and new values of those that change, if nothing else does.
    Set(Vec<(&'a str, &'a str)>),
    /// The opening tag, for the browser to read.
    Tag(&'a str),
}

/// Text has no tag.
#[derive(Clone, Copy)]
struct Node<'a> {
    tag: &'a str,
    content: &'a str,
    /// Where it ends among its siblings, in bytes.
    end: usize,
}

pub fn changes<'a>(old: &Html, new: &'a Html) -> Changes<'a> {
    between(old.as_str(), new.as_str(), false)
}

fn between<'a>(old: &str, new: &'a str, is_plain: bool) -> Changes<'a> {
    let mut changes = Changes { count: 0, kept: 0, changed: Vec::new(), rest: new, whole: new };
    let (Some(before), Some(after)) = (nodes(old), nodes(new)) else { return changes };
    changes.count = before.len();
    for (place, (old, node)) in before.into_iter().zip(after).enumerate() {
        let differs = old.tag != node.tag || old.content != node.content || node.has_live_parts();
        if differs && !(node.tag.contains(OWN) && old.is_same_as(node, is_plain)) {
            let Some(change) = change(old, node, is_plain) else { break };
            changes.changed.push((place, change));
        }
        (changes.kept, changes.rest) = (place + 1, &new[node.end..]);
    }
    changes
}

/// `None` unless the one can be made into the other where it stands.
fn change<'a>(old: Node, new: Node<'a>, is_within_plain: bool) -> Option<Change<'a>> {
    let name = name(new.tag);
    // Nothing tells what an element holds that has been left alone.
    if !old.is_same_as(new, is_within_plain) || old.tag.contains(OWN) {
        return None;
    }
    if name.is_empty() {
        return is_literal(new.content).then_some(Change::Text(new.content));
    }
    let (is_live, is_plain) = (new.tag.contains(LIVE), is_within_plain || new.tag.contains(" data-plain"));
    let differs = is_live || old.content != new.content || new.content.contains(LIVE);
    if differs && RAW.contains(&name) {
        return None;
    }
    let content = differs.then(|| between(if is_live { "" } else { old.content }, new.content, is_plain));
    let attributes =
        new_values(old.tag, new.tag).filter(|_| !is_live).map_or(Attributes::Tag(new.tag), Attributes::Set);
    Some(Change::Element { name, attributes, is_plain, content })
}

/// Whether the browser would read it as it is written.
fn is_literal(text: &str) -> bool {
    !text.contains(['&', '\r', '\0'])
}

/// `None` unless the tags differ only in the literal values of attributes.
fn new_values<'a>(old: &str, new: &'a str) -> Option<Vec<(&'a str, &'a str)>> {
    let (mut old, mut new, mut values) = (old.split('"'), new.split('"'), Vec::new());
    loop {
        let before = new.next().filter(|&before| Some(before) == old.next())?;
        match (old.next(), new.next()) {
            (None, None) => return Some(values),
            (old, new) if old == new => {}
            (old, new) => values.push((
                before.strip_suffix('=')?.rsplit(' ').next()?,
                old.and(new).filter(|new| is_literal(new))?,
            )),
        }
    }
}

impl<'a> Node<'a> {
    fn is_same_as(self, other: Node, is_within_plain: bool) -> bool {
        name(self.tag) == name(other.tag) && (is_within_plain || self.key() == other.key())
    }

    fn has_live_parts(self) -> bool {
        !self.tag.is_empty() && (self.tag.contains(LIVE) || self.content.contains(LIVE))
    }

    /// What tells it from others of its name.
    fn key(self) -> Option<&'a str> {
        let value = |start: &str| self.tag.split_once(start)?.1.split('"').next();
        value(" data-key=\"").or_else(|| value(" class=\"")?.split(' ').next())
    }
}

fn name(tag: &str) -> &str {
    tag.get(1..).and_then(|rest| rest.split([' ', '>', '/']).next()).unwrap_or_default()
}

/// The outermost nodes, unless the tags do not pair off.
fn nodes(markup: &str) -> Option<Vec<Node<'_>>> {
    let (mut nodes, mut open) = (Vec::new(), 0..0);
    let (mut depth, mut at) = (0_usize, 0);
    while at < markup.len() {
        let start = markup[at..].find('<').map_or(markup.len(), |offset| at + offset);
        if start > at {
            nodes.extend((depth == 0).then(|| Node { tag: "", content: &markup[at..start], end: start }));
            at = start;
            continue;
        }
        at = start + markup[start..].find('>')? + 1;
        let tag = &markup[start..at];
        if depth == 0 {
            open = start..at;
        }
        if tag.starts_with("</") {
            depth = depth.checked_sub(1)?;
        } else if !tag.ends_with("/>") && !VOID.contains(&name(tag)) {
            depth += 1;
        }
        if depth == 0 {
            nodes.push(Node {
                tag: &markup[open.clone()],
                content: &markup[open.end.min(start)..start],
                end: at,
            });
        }
    }
    (depth == 0).then_some(nodes)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each change as its path of places and what is written there.
    fn listed(old: &str, new: &str) -> Vec<String> {
        fn list(changes: &Changes, path: &str, lines: &mut Vec<String>) {
            for (place, change) in &changes.changed {
                let path = format!("{path}{place}.");
                match change {
                    Change::Text(text) => lines.push(format!("{path} {text}")),
                    Change::Element { attributes, content, .. } => {
                        match attributes {
                            Attributes::Set(values) => lines
                                .extend(values.iter().map(|(name, value)| format!("{path} {name}={value}"))),
                            Attributes::Tag(tag) => lines.push(format!("{path} {tag}")),
                        }
                        content.iter().for_each(|content| list(content, &path, lines));
                    }
                }
            }
            if changes.kept < changes.count || !changes.rest.is_empty() {
                lines.push(format!("{path}{}+ {}", changes.kept, changes.rest));
            }
        }
        let mut lines = Vec::new();
        list(&between(old, new, false), "", &mut lines);
        lines
    }

    #[test]
    fn only_what_differs_is_listed() {
        let page = |value: &str, cell: &str| {
            format!(r#"<p>a<br>b<svg><path d="M0 0"/></svg></p><input value="{value}"><b>é<i>{cell}</i></b>"#)
        };
        assert!(listed(&page("1", "x"), &page("1", "x")).is_empty());
        assert_eq!(listed(&page("1", "x"), &page("2", "y")), ["1. value=2", "2.1.0. y"]);
        assert_eq!(listed(&page("1", "x"), &page("1", "")), ["2.1.0+ "]);
    }

    #[test]
    fn a_table_grows_and_shrinks_at_its_end() {
        let table = |cells: &[&str]| {
            let rows = cells.iter().map(|cell| format!(r#"<tr class="r{cell}"><td>{cell}</td></tr>"#));
            format!("<tbody data-plain>{}</tbody>", rows.collect::<String>())
        };
        let longer = ["0.1. class=r3", "0.1.0.0. 3", r#"0.2+ <tr class="r4"><td>4</td></tr>"#];
        assert_eq!(listed(&table(&["1", "2"]), &table(&["1", "3", "4"])), longer);
        assert_eq!(listed(&table(&["1", "2"]), &table(&["1"])), ["0.1+ "]);
    }

    #[test]
    fn what_is_not_plain_to_see_is_left_to_the_browser() {
        for (old, new) in [
            ("a", "a &lt; b"),
            (r#"<p class="one">a</p>"#, r#"<p class="other">a</p>"#),
            (r#"<p class="one" data-key="a">a</p>"#, r#"<p class="one" data-key="b">a</p>"#),
            ("<textarea>\na</textarea>", "<textarea>\nb</textarea>"),
            ("<p data-own></p>", "<p></p>"),
            ("<p>a</p>", "<p>a"),
            ("<p>a</p>", "a</p><"),
        ] {
            assert_eq!(listed(old, new), [format!("0+ {new}")]);
        }
    }

    #[test]
    fn a_tag_is_left_to_the_browser_if_attributes_come_or_go_or_hold_entities() {
        for new in
            [r#"<input value="&lt;">"#, r#"<input value="1" checked>"#, r#"<input name="1">"#, "<input>"]
        {
            assert_eq!(listed(r#"<input value="1">"#, new), [format!("0. {new}")]);
        }
        assert_eq!(
            listed(r#"<input a="1" b c="2" d="">"#, r#"<input a="1" b c="" d="3 4">"#),
            ["0. c=", "0. d=3 4"]
        );
    }

    #[test]
    fn what_is_left_alone_does_not_change() {
        let new = r#"<p class="a" data-own></p><p>y</p>"#;
        assert_eq!(listed(r#"<p class="a">words</p><p>x</p>"#, new), ["1.0. y"]);
    }

    #[test]
    fn what_a_script_writes_in_is_always_written_again() {
        let page = "<div><p>a</p><p data-live>b</p></div>";
        assert_eq!(listed(page, page), ["0.1. <p data-live>", "0.1.0+ b"]);
    }
}
