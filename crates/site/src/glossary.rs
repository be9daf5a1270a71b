//! The terms of `pages/glossary.md`, which lessons link to where they first use them.
//!
//! Each `## heading` lists a term's spellings, parted by commas. The lesson that its entry links to first is the
//! one that defines it, and needs no link back.

use crate::html::slug;
use crate::{Files, text};
use std::ops::Range;

const SOURCE: &str = "pages/glossary.md";

#[derive(Clone)]
pub struct Term {
    pub address: String,
    spellings: Vec<String>,
    pub defined_in: String,
}

pub fn terms(sources: &Files) -> Vec<Term> {
    let term = |entry: &str| {
        let heading = entry.lines().next().unwrap_or_default();
        let lesson = entry.split_once("(lesson:").and_then(|(_, rest)| rest.split([')', '#']).next());
        Term {
            address: format!("glossary.html#{}", slug(heading)),
            spellings: heading.split(',').map(|spelling| spelling.trim().to_ascii_lowercase()).collect(),
            defined_in: lesson.unwrap_or_default().into(),
        }
    };
    text(sources, SOURCE).unwrap_or_default().split("\n## ").skip(1).map(term).collect()
}

impl Term {
    /// Where it first stands in `text` as whole words, singular or plural.
    pub fn find(&self, text: &str) -> Option<Range<usize>> {
        let lower = text.to_ascii_lowercase();
        let is_inside = |sign: char| sign.is_alphanumeric() || ['-', '–'].contains(&sign);
        let places = self.spellings.iter().flat_map(|spelling| lower.match_indices(spelling.as_str()));
        let places = places.map(|(at, found)| {
            at..at + found.len() + usize::from(lower[at + found.len()..].starts_with('s'))
        });
        places
            .filter(|place| {
                !lower[..place.start].ends_with(is_inside) && !lower[place.end..].starts_with(is_inside)
            })
            .min_by_key(|place| place.start)
    }
}
