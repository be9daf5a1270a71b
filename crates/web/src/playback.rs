//! Runs a lab's clock and particles while they move and are on screen.

use crate::dom;
use crate::mount::Mounted;
use crate::recording::Recording;
use std::cell::RefCell;
use std::rc::Weak;
use wasm_bindgen::JsCast;
use web_sys::HtmlInputElement;

/// After a stall the clock carries on from where it was, rather than leaping.
const LONGEST_FRAME_SECONDS: f64 = 0.1;

pub struct Playback {
    on_frame: js_sys::Function,
    is_requested: bool,
    last_frame_ms: Option<f64>,
    has_started: bool,
    pub is_on_screen: bool,
    pub recording: Option<Box<Recording>>,
}

impl Playback {
    pub fn new(lab: Weak<RefCell<Mounted>>) -> Self {
        let on_frame = dom::forever(move |now: f64| {
            if let Some(lab) = lab.upgrade() {
                lab.borrow_mut().on_frame(now);
            }
        });
        Self {
            on_frame,
            is_requested: false,
            last_frame_ms: None,
            has_started: false,
            is_on_screen: true,
            recording: None,
        }
    }
}

impl Mounted {
    pub fn start_if_endless(&mut self) {
        if self.lab.player.endless && !std::mem::replace(&mut self.playback.has_started, true) {
            self.lab.player.playing = !dom::prefers(dom::REDUCED_MOTION);
        }
    }

    pub fn keep_playing(&mut self) {
        if !(self.lab.player.playing || self.particles_move()) || !self.playback.is_on_screen {
            self.playback.last_frame_ms = None;
        } else if !std::mem::replace(&mut self.playback.is_requested, true) {
            let _ = dom::window().request_animation_frame(&self.playback.on_frame);
        }
    }

    /// Works a button or field of the transport.
    pub fn command(&mut self, name: &str, value: Option<f64>) {
        let Some(clock) = &self.lab.display.clock else { return };
        let player = &mut self.lab.player;
        let was_playing = player.playing;
        match (name, value) {
            ("play", None) => player.toggle(clock),
            ("back" | "forward", None) => player.step(clock, name == "forward"),
            ("gif", None) => return self.toggle_recording(),
            ("scrub", Some(frame)) => player.seek(clock, frame),
            ("speed", Some(speed)) => player.speed = speed,
            _ => return,
        }
        if player.playing == was_playing { self.show_time() } else { self.render() }
    }

    fn on_frame(&mut self, now: f64) {
        self.playback.is_requested = false;
        let seconds = self.playback.last_frame_ms.replace(now).map_or(0.0, |last| (now - last) / 1000.0);
        if self.particles_move() {
            self.move_particles(seconds);
        }
        let Some(clock) = self.lab.display.clock.as_ref().filter(|_| self.lab.player.playing) else {
            return self.keep_playing();
        };
        self.lab.player.advance(clock, seconds.min(LONGEST_FRAME_SECONDS));
        if self.lab.player.playing {
            self.show_time();
            self.keep_playing();
        } else {
            self.render();
        }
    }

    fn show_time(&self) {
        let Some(clock) = &self.lab.display.clock else { return };
        let frame = self.lab.player.frame;
        let reading = clock.reading(frame);
        if let Some(scrubber) = dom::find(&self.element, "[data-clock=scrub]") {
            scrubber.unchecked_ref::<HtmlInputElement>().set_value_as_number(frame.round());
            if !self.lab.player.playing {
                dom::set(&scrubber, "aria-valuetext", &reading.plain());
            }
        }
        if let Some(element) = dom::find(&self.element, ".reading") {
            element.set_inner_html(reading.as_str());
        }
        self.draw(plot::Figure::moves);
    }
}
