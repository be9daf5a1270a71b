//! The gallery: the classics of `gallery.toml`, then every distinct model of the course, by lesson.

use std::collections::BTreeSet;

use crate::author::{Classic, Exhibit};
use serde::{Deserialize, Serialize};

use crate::fault::parse_toml;
use crate::page::Page;
use crate::syllabus::Course;
use crate::{Fault, Files, text};

const CLASSICS: &str = "gallery.toml";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Classics {
    classic: Vec<Classic>,
}

/// The cards of one lesson, or of the classics.
#[derive(Serialize)]
pub struct Room {
    name: String,
    title: String,
    /// The lesson's, or 0.
    number: usize,
    cards: Vec<String>,
}

pub fn rooms(sources: &Files, course: &Course, pages: &[Page]) -> Result<Vec<Room>, Fault> {
    let Classics { classic } = parse_toml(CLASSICS, 1, text(sources, CLASSICS)?)?;
    let mut seen = BTreeSet::new();
    let mut cards = |path: &str, mut exhibits: Vec<Exhibit>| {
        exhibits.retain(|exhibit| seen.insert(exhibit.identity()));
        exhibits
            .iter()
            .map(Exhibit::card)
            .collect::<Result<_, _>>()
            .map_err(|cause| Fault::in_file(path, cause))
    };
    let classics = cards(CLASSICS, classic.into_iter().map(Exhibit::from).collect())?;
    let mut rooms =
        vec![Room { name: "classics".into(), title: "Classics".into(), number: 0, cards: classics }];
    for lesson in course.parts.iter().flat_map(|part| &part.lessons) {
        let Some(page) = pages.iter().find(|page| page.name == lesson.name) else { continue };
        let cards = cards(&page.path, page.body.labs.iter().flat_map(Exhibit::all_of).collect())?;
        rooms.push(Room {
            name: lesson.name.clone(),
            title: lesson.title.clone(),
            number: lesson.number.unwrap_or_default(),
            cards,
        });
    }
    rooms.retain(|room| !room.cards.is_empty());
    Ok(rooms)
}
