//! Remembers the reader's place in a lesson, and shows progress on the contents page.

use crate::dom;
use crate::storage::Area::Local;
use course::progress::{self, Place};
use lab::store::Trouble;
use web_sys::Element;

/// A section is being read once its heading is this near the top of the window, in CSS pixels.
const READING_LINE: f64 = 240.0;

pub fn follow(lesson: String) {
    let headings = dom::all(&dom::root(), "main h2[id]");
    let mut saved = None;
    let mut note_place = move || {
        let passed = headings.iter().rfind(|heading| heading.get_bounding_client_rect().top() < READING_LINE);
        let here = Place { lesson: lesson.clone(), section: passed.map(Element::id).unwrap_or_default() };
        if saved.as_ref() != Some(&here) {
            // The contents page says so if the place cannot be kept.
            let _ = progress::save_place(&Local, saved.insert(here), false);
        }
    };
    note_place();
    dom::listen(&dom::window(), "scroll", Box::new(move |_| note_place()));
}

pub fn keep_contents(resume: Element) {
    show_contents(&resume);
    // Other tabs save too, and the back button may bring this page back as it was left.
    for name in ["storage", "pageshow"] {
        let resume = resume.clone();
        dom::listen(&dom::window(), name, Box::new(move |_| show_contents(&resume)));
    }
    let Some(button) = dom::find(&resume, "button") else { return };
    let start_afresh = move |_| {
        let _ = progress::save_place(&Local, &Place { lesson: String::new(), section: String::new() }, true);
        show_contents(&resume);
    };
    dom::listen(&button, "click", Box::new(start_afresh));
}

/// The name of the lesson that an entry stands for, and the ids of its questions.
pub fn lesson_in_contents(entry: &Element) -> (String, Vec<String>) {
    let [lesson, questions] =
        ["data-lesson", "data-questions"].map(|name| entry.get_attribute(name).unwrap_or_default());
    (lesson, questions.split_whitespace().map(String::from).collect())
}

pub fn show_contents(resume: &Element) {
    let place = progress::place(&Local);
    for entry in dom::all(&dom::root(), ".contents [data-lesson]") {
        let (lesson, questions) = lesson_in_contents(&entry);
        if let Some(tally) = dom::find(&entry, ".tally") {
            tally.set_inner_html(
                progress::tally(&Local, &lesson, &questions.iter().map(String::as_str).collect::<Vec<_>>())
                    .as_str(),
            );
        }
        let here = place.as_ref().ok().and_then(Option::as_ref).filter(|place| place.lesson == lesson);
        if let (Some(place), Some(link), Some(title)) = (here, dom::find(resume, "a"), dom::find(&entry, "a"))
        {
            dom::set(&link, "href", &format!("{lesson}.html#{}", place.section));
            link.set_text_content(Some(&format!(
                "Continue where you left off: {}",
                title.text_content().unwrap_or_default()
            )));
        }
    }
    for item in dom::all(&dom::root(), ".revise [data-revise]") {
        let name = item.get_attribute("data-revise").unwrap_or_default();
        let is_due =
            name.split_once('/').is_some_and(|(lesson, id)| progress::is_to_revise(&Local, lesson, id));
        let _ = item.toggle_attribute_with_force("hidden", !is_due);
    }
    let trouble = place.err();
    if let (Some(notice), Some(button)) = (dom::find(resume, ".unsaved"), dom::find(resume, "button")) {
        notice.set_text_content(trouble.map(Trouble::sentence));
        let _ = button.toggle_attribute_with_force("hidden", trouble != Some(Trouble::Damaged));
    }
}
