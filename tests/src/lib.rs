//! Tests of the course as it stands in `www/`. Those that need a browser are in `browser/`.
#![cfg(test)]

mod architecture;
mod course;
mod lab;
mod memory;
mod session;
mod site;
mod views;

use ::session::{Action, Lab};
use ::site::{Files, Program};
use std::sync::LazyLock;

/// `ONLY_PAGES=euler,errors` leaves the other lessons out, for an author in a hurry.
fn sources() -> Files {
    let mut files = ::site::read_folder("../www".as_ref()).unwrap();
    if let Ok(wanted) = std::env::var("ONLY_PAGES") {
        let is_wanted = |path: &str| wanted.split(',').any(|name| path == format!("lessons/{name}.md"));
        for name in wanted.split(',') {
            let is_page =
                ["lessons", "pages"].iter().any(|folder| files.contains_key(&format!("{folder}/{name}.md")));
            assert!(is_page, "ONLY_PAGES names `{name}`, and there is no such page");
        }
        files.retain(|path, _| !path.starts_with("lessons/") || is_wanted(path));
    }
    files
}

fn built() -> Files {
    static SITE: LazyLock<Files> = LazyLock::new(|| {
        ::site::build(&sources(), &Program::default()).unwrap_or_else(|faults| panic!("{faults}"))
    });
    SITE.clone()
}

/// The name and the Markdown of every lesson and page.
fn pages() -> Vec<(String, String)> {
    let page = |(path, bytes): (String, Vec<u8>)| {
        Some((path.rsplit('/').next()?.strip_suffix(".md")?.to_owned(), String::from_utf8(bytes).ok()?))
    };
    sources().into_iter().filter(|(path, _)| !path.starts_with("compose/")).filter_map(page).collect()
}

/// The text of each block fenced as `kind`.
fn blocks<'a>(markdown: &'a str, kind: &str) -> Vec<&'a str> {
    let fenced = markdown.split("\n```").filter_map(|block| block.strip_prefix(kind)?.strip_prefix('\n'));
    fenced.collect()
}

/// A lab as it opens, with its Markdown left as it is.
fn open(source: &str) -> Lab {
    let mut lab = Lab::new(::site::author::read_spec(source, &|text| Ok(text.into())).unwrap());
    lab.refresh();
    lab
}

fn labs_of(markdown: &str) -> impl Iterator<Item = Lab> {
    blocks(markdown, "lab").into_iter().map(open)
}

/// A lab's HTML, whether or not there is anything to undo.
fn looks(lab: &Lab) -> String {
    ::session::html(lab).as_str().replace(r#"title="Undo" aria-disabled="true""#, r#"title="Undo""#)
}

/// Fields and buttons go by the names that the HTML gives them.
fn typing(name: &str, text: &str) -> Action {
    Action::Enter { field: ::lab::Field::named(name), text: text.into() }
}

fn pressing(name: &str) -> Action {
    Action::Press(::lab::Change::named(name).expect(name))
}

fn enter(lab: &mut Lab, name: &str, text: &str) {
    lab.act(typing(name, text));
    lab.refresh();
}

fn press(lab: &mut Lab, name: &str) {
    lab.act(pressing(name));
    lab.refresh();
}

/// Whether there are items, and `holds` is true of each. `Iterator::all` would pass an empty picture.
fn each<T>(items: impl IntoIterator<Item = T>, holds: impl Fn(T) -> bool) -> bool {
    let mut items = items.into_iter().peekable();
    items.peek().is_some() && items.all(holds)
}

#[test]
fn the_contents_list_every_lesson_of_the_outline_and_link_the_written_ones() {
    let mut sources = sources();
    let outline = sources.get_mut("course.toml").unwrap();
    outline.extend(b"\n[[parts.lessons]]\nname = 'unwritten'\ntitle = 'Unwritten'\ntopics = 'None.'\n");
    let outline: toml::Table = str::from_utf8(outline).unwrap().parse().unwrap();
    let parts = outline["parts"].as_array().unwrap();
    let listed: usize = parts.iter().map(|part| part["lessons"].as_array().unwrap().len()).sum();
    let written = sources.keys().filter(|path| path.starts_with("lessons/")).count();
    let site = ::site::build(&sources, &Program::default()).unwrap_or_else(|faults| panic!("{faults}"));
    let home = str::from_utf8(&site["index.html"]).unwrap();
    assert_eq!(home.matches("<li class=\"written\"").count(), written);
    assert_eq!(home.matches("in preparation").count(), listed - written);
}

#[test]
fn every_lesson_has_labs_questions_an_example_and_a_summary_and_every_problem_set_a_model() {
    for (path, bytes) in sources().into_iter().filter(|(path, _)| path.starts_with("lessons/")) {
        let markdown = String::from_utf8(bytes).unwrap();
        if path.starts_with("lessons/problems-") {
            assert!(
                blocks(&markdown, "question").len() >= 9 && markdown.contains("kind = \"model\""),
                "{path}"
            );
            continue;
        }
        assert!(blocks(&markdown, "lab").len() >= 2 && blocks(&markdown, "question").len() >= 4, "{path}");
        assert!(markdown.contains("::: example") && markdown.contains("::: summary"), "{path}");
    }
}

#[test]
fn all_the_fonts_together_stay_within_170_kb() {
    let bytes: usize =
        built().iter().filter(|(name, _)| name.ends_with(".woff2")).map(|(_, font)| font.len()).sum();
    assert!((1..=170_000).contains(&bytes), "{bytes} bytes");
}
