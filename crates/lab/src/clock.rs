//! One clock for all of a lab's panels.

use crate::{Html, number};
use serde::{Deserialize, Serialize};

/// Frames for each second of play. Drawing glides between them.
const FRAME_RATE: f64 = 30.0;

/// The least time that is written as a plain decimal.
const PLAIN: f64 = 0.01;

/// How a lesson asks for a clock.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Animation {
    /// How long the whole span takes to play.
    pub seconds: f64,
    /// The time at which the lab opens. Default: the end.
    pub start: Option<f64>,
    /// How far the step buttons move. Default: about a hundredth of the span.
    pub stride: Option<f64>,
    /// Starts by itself and repeats, unless the reader prefers reduced motion.
    pub endless: bool,
    pub readouts: Vec<Readout>,
}

impl Default for Animation {
    fn default() -> Self {
        Self { seconds: 12.0, start: None, stride: None, endless: false, readouts: Vec::new() }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Readout {
    pub title: Html,
    pub value: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Clock {
    /// The name of the independent variable.
    pub symbol: Html,
    /// Evenly spaced, but for the last. Never empty.
    pub times: Vec<f64>,
    /// Frames for each second of play.
    pub rate: f64,
    /// Frames for each press of a step button.
    pub stride: usize,
    /// Labels, each with a value for every frame.
    pub readouts: Vec<(Html, Vec<f64>)>,
}

impl Clock {
    /// A clock from `from` to `to`, the part of a span of `length` that the run reached.
    pub fn new(animation: &Animation, symbol: Html, [from, to]: [f64; 2], length: f64, whole: bool) -> Self {
        let seconds = animation.seconds.clamp(1.0, 60.0);
        let reached = (to - from).abs();
        // A run that ends very early is slowed down, so that it can still be watched.
        let length = length.min(5.0 * reached).max(1e-290);
        let rough = length / (seconds * FRAME_RATE);
        // A stride that suited the lesson's span gives way if the student makes the span very different.
        let stride = animation.stride.filter(|stride| (rough / 2.0..length / 4.0).contains(stride));
        let stride = stride.unwrap_or(number::round_down(length / 100.0)).max(f64::from(whole));
        let spacing = (stride
            / [1.0, 2.0, 5.0, 10.0, 20.0].into_iter().find(|parts| stride / parts <= rough).unwrap_or(20.0))
        .max(f64::from(whole));
        let before_end = libm::ceil(reached / spacing - 1e-9) as usize;
        let times = (0..before_end).map(|frame| from + (frame as f64 * spacing).copysign(to - from));
        Self {
            symbol,
            times: times.chain([to]).collect(),
            rate: length / spacing / seconds,
            stride: (libm::round(stride / spacing) as usize).max(1),
            readouts: Vec::new(),
        }
    }

    pub fn last_frame(&self) -> f64 {
        (self.times.len() - 1) as f64
    }

    pub fn time(&self, frame: f64) -> f64 {
        let before = self.times[(frame as usize).min(self.times.len() - 1)];
        let after = self.times.get(frame as usize + 1).copied().unwrap_or(before);
        before + (after - before) * frame.fract()
    }

    /// The time and the readouts, all at the one frame nearest to `frame`.
    pub fn reading(&self, frame: f64) -> Html {
        let frame = (libm::round(frame) as usize).min(self.times.len() - 1);
        let pair = |label: &Html, value: Html| {
            html!("<span><span class=\"words\">{}</span> <b>{}</b></span>", label, value)
        };
        let [now, second, first] = [frame, 1.min(self.times.len() - 1), 0].map(|frame| self.times[frame]);
        // The early times of a short run are written like its later ones, and not as powers of ten.
        let later = if second.abs().max(now.abs()) < PLAIN && self.time(self.last_frame()).abs() >= PLAIN {
            PLAIN
        } else {
            now
        };
        let time = pair(
            &html!("{} =", self.symbol),
            number::Column::brief(&[now, second, first, later], 7).write(now),
        );
        let readouts = self.readouts.iter().map(|(label, values)| {
            let is_count = values.iter().all(|value| value.fract() == 0.0);
            let shown = [values[frame], 1.0];
            let column =
                if is_count { number::Column::brief(&shown, 5) } else { number::Column::fitting(shown, 5) };
            pair(label, column.write(values[frame]))
        });
        [time].into_iter().chain(readouts).collect()
    }
}

/// Where the clock stands and how it moves. Changing it recomputes nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Player {
    pub frame: f64,
    pub playing: bool,
    pub speed: f64,
    pub endless: bool,
}

impl Player {
    pub fn opening(animation: Option<&Animation>, clock: Option<&Clock>) -> Self {
        let start = animation.and_then(|animation| animation.start);
        let frame = clock.map_or(0.0, |clock| {
            start.map_or(clock.last_frame(), |time| number::nearest(&clock.times, time))
        });
        let endless = animation.is_some_and(|animation| animation.endless);
        Self { frame, playing: false, speed: 1.0, endless }
    }

    /// Keeps the time across a change of clock; a clock that had run out stays at its end.
    pub fn carry(&mut self, old: &Clock, new: &Clock) {
        let ended = self.frame >= old.last_frame();
        self.frame = if ended { new.last_frame() } else { number::nearest(&new.times, old.time(self.frame)) };
    }

    pub fn toggle(&mut self, clock: &Clock) {
        self.playing = !self.playing;
        self.frame =
            if self.playing && self.frame >= clock.last_frame() { 0.0 } else { libm::round(self.frame) };
    }

    pub fn seek(&mut self, clock: &Clock, frame: f64) {
        self.playing = false;
        self.frame = libm::round(frame).max(0.0).min(clock.last_frame());
    }

    /// Moves to the next or the previous multiple of the stride.
    pub fn step(&mut self, clock: &Clock, forward: bool) {
        let strides = libm::round(self.frame) / clock.stride as f64;
        let next = if forward { libm::floor(strides) + 1.0 } else { libm::ceil(strides) - 1.0 };
        self.seek(clock, next * clock.stride as f64);
    }

    pub fn advance(&mut self, clock: &Clock, seconds: f64) {
        self.frame += seconds * self.speed * clock.rate;
        if self.frame >= clock.last_frame() {
            self.frame = if self.endless { 0.0 } else { clock.last_frame() };
            self.playing = self.endless;
        }
    }
}
