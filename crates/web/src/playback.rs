//! Runs a lab's clock and particles while they move and are on screen.

use crate::mount::{Handle, Mounted};
use crate::{dom, recording};
use lab::{Player, Transport};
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
}

impl Playback {
    pub fn new(owner: Handle) -> Self {
        let on_frame = dom::forever(move |now: f64| owner.with(|mounted| on_frame(mounted, now)));
        Self { on_frame, is_requested: false, last_frame_ms: None, has_started: false, is_on_screen: true }
    }

    pub fn start_if_endless(&mut self, player: &mut Player) {
        if player.endless && !std::mem::replace(&mut self.has_started, true) {
            player.playing = !dom::prefers(dom::REDUCED_MOTION);
        }
    }
}

pub fn keep_playing(Mounted { playback, lab, painter, .. }: &mut Mounted) {
    if !(lab.player.playing || painter.particles_move()) || !playback.is_on_screen {
        playback.last_frame_ms = None;
    } else if !std::mem::replace(&mut playback.is_requested, true) {
        let _ = dom::window().request_animation_frame(&playback.on_frame);
    }
}

/// Works a button or field of the transport.
pub fn command(mounted: &mut Mounted, transport: Transport, value: Option<f64>) {
    let Some(clock) = &mounted.lab.display.clock else { return };
    let player = &mut mounted.lab.player;
    let was_playing = player.playing;
    match (transport, value) {
        (Transport::Play, None) => player.toggle(clock),
        (Transport::Back | Transport::Forward, None) => player.step(clock, transport == Transport::Forward),
        (Transport::Gif, None) => return recording::toggle(mounted),
        (Transport::Scrub, Some(frame)) => player.seek(clock, frame),
        (Transport::Speed, Some(speed)) => player.speed = speed,
        _ => return,
    }
    if player.playing == was_playing { show_time(mounted) } else { mounted.render() }
}

fn on_frame(mounted: &mut Mounted, now: f64) {
    mounted.playback.is_requested = false;
    let seconds = mounted.playback.last_frame_ms.replace(now).map_or(0.0, |last| (now - last) / 1000.0);
    if mounted.painter.particles_move() {
        mounted.painter.move_particles(&mounted.lab, seconds);
    }
    let Some(clock) = mounted.lab.display.clock.as_ref().filter(|_| mounted.lab.player.playing) else {
        return keep_playing(mounted);
    };
    mounted.lab.player.advance(clock, seconds.min(LONGEST_FRAME_SECONDS));
    if mounted.lab.player.playing {
        show_time(mounted);
        keep_playing(mounted);
    } else {
        mounted.render();
    }
}

fn show_time(mounted: &mut Mounted) {
    let Some(clock) = &mounted.lab.display.clock else { return };
    let frame = mounted.lab.player.frame;
    let reading = clock.reading(frame);
    if let Some(scrubber) = dom::find(&mounted.element, "[data-clock=scrub]") {
        scrubber.unchecked_ref::<HtmlInputElement>().set_value_as_number(frame.round());
        if !mounted.lab.player.playing {
            dom::set(&scrubber, "aria-valuetext", &reading.plain());
        }
    }
    if let Some(element) = dom::find(&mounted.element, ".reading") {
        element.set_inner_html(reading.as_str());
    }
    mounted.painter.draw(&mounted.lab, plot::Figure::moves);
}
