//! Play, pause, step, scrub and speed.

use super::buttons::{option, tick_box, with_icon};
use crate::Lab;
use lab::{Change, Command, Html, Transport, html, key};

const SPEEDS: [(f64, &str); 5] = [(0.25, "¼×"), (0.5, "½×"), (1.0, "1×"), (2.0, "2×"), (4.0, "4×")];

/// Gives a workbench a clock, or takes it away.
pub(super) fn animation_switch(lab: &Lab) -> Html {
    let dial = key::dial(key::ANIMATE);
    let is_on = lab.state.number(&dial).map_or(lab.display.clock.is_some(), |value| value != 0.0);
    tick_box(Change::Set(dial, f64::from(!is_on)), is_on, &html!("Animate"))
}

pub(super) fn transport(lab: &Lab) -> Option<Html> {
    let clock = lab.display.clock.as_ref()?;
    let button =
        |transport, class, name, icon| with_icon(Command::Clock(transport), class, name, icon, false);
    let play = match lab.player.playing {
        true => button(Transport::Play, "primary", "Pause", "M3.5 2.5h3.2v11H3.5zM9.3 2.5h3.2v11H9.3z"),
        false => button(Transport::Play, "primary", "Play", "M4.5 2l9.5 6-9.5 6z"),
    };
    let speeds = SPEEDS.iter().map(|&(speed, label)| option(speed, speed == lab.player.speed, label));
    Some(html!(
        r#"<div class="lab-transport" data-key="transport">{}{}{}<input type="range" {} aria-label="Time" aria-valuetext="{}" min="0" max="{}" step="1" value="{}" data-live><select {} aria-label="Speed">{}</select></div><div class="lab-reading" data-key="reading"><div class="reading" data-plain data-live>{}</div><button type="button" class="quiet" {}{} data-live>Save as GIF</button></div>"#,
        play,
        button(Transport::Back, "", "Step back", "M3 3h2v10H3zM13 3v10L5.5 8z"),
        button(Transport::Forward, "", "Step forward", "M11 3h2v10h-2zM3 3v10l7.5-5z"),
        Command::Clock(Transport::Scrub),
        clock.reading(lab.player.frame).plain(),
        clock.last_frame() as usize,
        libm::round(lab.player.frame) as usize,
        Command::Clock(Transport::Speed),
        speeds.collect::<Html>(),
        clock.reading(lab.player.frame),
        Command::Clock(Transport::Gif),
        lab::markup::disabled(lab.status() != "ready"),
    ))
}
