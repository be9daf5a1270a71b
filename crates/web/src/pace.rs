//! Lets a drag be answered once in a frame, however often the pointer reports, and in full only once it rests.

use crate::mount::{Handle, Mounted};
use crate::{dom, sight};
use session::Unseen;
use web_sys::Element;

/// Longer than the gap between two moves of a slow drag, and too short to be waited for.
const REST_MS: i32 = 120;

pub struct Pace {
    on_frame: js_sys::Function,
    /// An input has been answered in this frame.
    is_spent: bool,
    /// A later one has not.
    pub is_owed: bool,
    rest: dom::Timer,
    /// None unless a pointer is on the move.
    pub unseen: Option<Unseen>,
}

impl Pace {
    pub fn new(owner: Handle) -> Self {
        let resting = owner.clone();
        Self {
            on_frame: dom::forever(move |_: f64| owner.with(on_frame)),
            is_spent: false,
            is_owed: false,
            rest: dom::Timer::new(move || resting.with(rest)),
            unseen: None,
        }
    }

    /// Whether an input may be answered now. Otherwise the latest is, in the next frame.
    pub fn admits(&mut self) -> bool {
        self.is_owed = self.is_spent;
        if !self.is_spent {
            self.is_spent = dom::window().request_animation_frame(&self.on_frame).is_ok();
        }
        !self.is_owed
    }

    /// Call at each input, with whether it is from a pointer that is dragging.
    pub fn follow(&mut self, lab: &Element, is_moving: bool) {
        self.unseen = is_moving.then(|| self.unseen.take().unwrap_or_else(|| sight::unseen(lab)));
        if is_moving {
            self.rest.set(REST_MS);
        }
    }

    /// Call once the lab has been laid out.
    pub fn look_again(&mut self, lab: &Element) {
        self.unseen.iter_mut().for_each(|unseen| *unseen = sight::unseen(lab));
    }
}

/// Writes whatever has waited.
pub fn rest(mounted: &mut Mounted) {
    if mounted.pace.unseen.take().is_some() {
        mounted.render();
    }
}

fn on_frame(mounted: &mut Mounted) {
    mounted.pace.is_spent = false;
    if mounted.pace.is_owed {
        mounted.update();
    }
}
