//! Lets a drag be answered once in a frame, however often the pointer reports.

use crate::dom;
use crate::mount::{Handle, Mounted};

pub struct Pace {
    on_frame: js_sys::Function,
    /// An input has been answered in this frame.
    is_spent: bool,
    /// A later one has not.
    pub is_owed: bool,
}

impl Pace {
    pub fn new(owner: Handle) -> Self {
        Self { on_frame: dom::forever(move |_: f64| owner.with(on_frame)), is_spent: false, is_owed: false }
    }

    /// Whether an input may be answered now. Otherwise the latest is, in the next frame.
    pub fn admits(&mut self) -> bool {
        self.is_owed = self.is_spent;
        if !self.is_spent {
            self.is_spent = dom::window().request_animation_frame(&self.on_frame).is_ok();
        }
        !self.is_owed
    }
}

fn on_frame(mounted: &mut Mounted) {
    mounted.pace.is_spent = false;
    if mounted.pace.is_owed {
        mounted.update();
    }
}
