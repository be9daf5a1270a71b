//! What the course's questions cover, and that those released still stand as saved progress knows them.

use super::questions::QUESTIONS;
use crate::sources;
use course::question::Task;
use toml::Table;

/// A row for each question of the first release: its name, and the numbers of each variant.
const RELEASED: &str = include_str!("released-questions.txt");

#[test]
fn every_question_with_numbers_has_twenty_variants() {
    let is_short = |(_, question): &&(String, course::question::Question)| {
        let first = &question.variants[0];
        let has_numbers = match &first.task {
            Task::Choice(_) | Task::Method(_) => !first.given.is_empty(),
            Task::Goal(goal) => goal.first.is_some() || !first.given.is_empty(),
            _ => true,
        };
        has_numbers && question.variants.len() < 20
    };
    let name = |(page, question): &(String, course::question::Question)| {
        format!("{page}/{} has {}", question.id, question.variants.len())
    };
    assert_eq!(QUESTIONS.iter().filter(is_short).map(name).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn every_outcome_names_a_question_of_its_lesson() {
    let sources = sources();
    let course: Table = str::from_utf8(&sources["course.toml"]).unwrap().parse().unwrap();
    let lessons =
        course["parts"].as_array().unwrap().iter().flat_map(|part| part["lessons"].as_array().unwrap());
    for lesson in lessons.filter(|lesson| lesson.get("problems").is_none()) {
        let name = lesson["name"].as_str().unwrap();
        if sources.contains_key(&format!("lessons/{name}.md")) {
            let outcomes = lesson["outcomes"].as_array().filter(|list| !list.is_empty()).expect(name);
            for id in outcomes.iter().map(|outcome| outcome["question"].as_str().unwrap()) {
                assert!(
                    QUESTIONS.iter().any(|(page, question)| page == name && question.id == id),
                    "{name}/{id}"
                );
            }
        }
    }
}

#[test]
fn released_questions_keep_their_ids_and_their_variants_keep_their_places() {
    let sources = sources();
    for row in RELEASED.lines() {
        let (name, variants) = row.split_once(' ').unwrap_or((row, ""));
        let (lesson, id) = name.split_once('/').unwrap();
        if !sources.contains_key(&format!("lessons/{lesson}.md")) && std::env::var("ONLY_PAGES").is_ok() {
            continue;
        }
        let (_, question) = QUESTIONS.iter().find(|(page, own)| page == lesson && own.id == id).expect(name);
        for (index, numbers) in variants.split(' ').enumerate() {
            for (key, value) in numbers.split(',').filter_map(|number| number.split_once('=')) {
                assert_eq!(
                    question.variants[index].given.get(key),
                    Some(&value.parse().unwrap()),
                    "{name}, variant {index}: {key}"
                );
            }
        }
    }
}
