//! Tests of the course as it stands in `www/`. Those that need a browser are in `browser/`.
#![cfg(test)]

mod theme;

use site::{Files, Program};

fn sources() -> Files {
    site::read_folder(concat!(env!("CARGO_MANIFEST_DIR"), "/../www").as_ref()).unwrap()
}

fn built() -> Files {
    site::build(&sources(), &Program::default()).unwrap_or_else(|faults| panic!("{faults}"))
}

#[test]
fn the_contents_list_twenty_lessons_and_link_the_written_ones() {
    let home = String::from_utf8(built().remove("index.html").unwrap()).unwrap();
    let written = sources().keys().filter(|path| path.starts_with("lessons/")).count();
    assert_eq!(home.matches("<li class=\"written\">").count(), written);
    assert_eq!(home.matches("in preparation").count(), 20 - written);
}

#[test]
fn all_the_fonts_together_stay_within_170_kb() {
    let bytes: usize =
        built().iter().filter(|(name, _)| name.ends_with(".woff2")).map(|(_, font)| font.len()).sum();
    assert!((1..=170_000).contains(&bytes), "{bytes} bytes");
}
