//! Tells screen readers of a lab's changes, once it has come to rest.

use crate::dom;
use crate::mount::Handle;
use session::{Lab, Words};
use web_sys::Element;

/// Longer than the pause between keys, when typing or holding an arrow.
const REST_MS: i32 = 800;
/// Then the announcement goes, or it would be met again in reading the page.
const KEPT_MS: i32 = 8000;

pub struct Announcer {
    timer: dom::Timer,
    /// `None` until the lab has first been shown, which is no news.
    heard: Option<Words>,
    /// A pointer is down on the lab.
    pub is_held: bool,
}

impl Announcer {
    pub fn new(owner: Handle) -> Self {
        let timer = dom::Timer::new(move || {
            owner.with(|mounted| mounted.announcer.announce(&mounted.lab, &mounted.element));
        });
        Self { timer, heard: None, is_held: false }
    }

    /// If the lab has not changed since it was first shown, the next change is part of that showing.
    pub fn pass_over_opening(&mut self) {
        if !self.timer.was_ever_set() {
            self.heard = None;
        }
    }

    /// Call after every change.
    pub fn announce_at_rest(&mut self, lab: &Lab) {
        match self.heard {
            None => self.heard = Some(Words::of(lab)),
            Some(_) => self.timer.set(REST_MS),
        }
    }

    fn announce(&mut self, lab: &Lab, element: &Element) {
        // A mistake cannot wait for an animation, which may never end.
        if self.is_held || lab.busy || (lab.player.playing && !lab.is_stale()) {
            return;
        }
        let words = Words::of(lab);
        let news = words.news_since(&self.heard.take().unwrap_or_default());
        self.heard = Some(words);
        if let Some(region) = dom::find(element, ".announcer") {
            region.set_inner_html(news.as_str());
        }
        if !news.is_empty() {
            self.timer.set(KEPT_MS);
        }
    }

    pub fn release(&mut self) -> Option<()> {
        std::mem::take(&mut self.is_held).then(|| self.timer.set(REST_MS))
    }
}
