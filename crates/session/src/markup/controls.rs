//! Sliders with their number fields, steppers, toggles and the menus of methods.

use super::buttons::{option, plain, pressable, tick_box};
use super::solution_field::solution_field;
use super::table_field::table_field;
use crate::Lab;
use lab::markup::{AS_TYPED, disabled};
use lab::{Change, Command, Control, Html, Kind, Track, html, key, number, settings};

pub(super) fn control_group(lab: &Lab, controls: &[Control]) -> Html {
    controls.iter().map(|each| control(lab, each)).collect()
}

fn control(lab: &Lab, control: &Control) -> Html {
    let Control { key, label, value, .. } = control;
    let set = |value: f64| Change::Set(key.clone(), value);
    let press = |value: f64| Command::Change(set(value));
    match &control.kind {
        Kind::Slider(track) => slider(lab, control, track),
        Kind::Table => table_field(lab, control),
        Kind::Solution(example) => solution_field(lab, control, example),
        Kind::Toggle => tick_box(set(1.0 - value), *value != 0.0, label),
        Kind::Button(change) => {
            html!(r#"<div class="control">{}</div>"#, plain(Command::Change(change.clone()), label))
        }
        Kind::Stepper { count } | Kind::Walk { count } => {
            let last = count.saturating_sub(1) as f64;
            let skip = matches!(control.kind, Kind::Walk { .. }).then(|| {
                let (to, words) = if *value < last { (1e15, "To the end") } else { (0.0, "To the start") };
                html!(r#"<button type="button" class="leap" {}>{}</button>"#, press(to), words)
            });
            html!(
                r#"<div class="control stepper"><button type="button" {}{}>Back</button><button type="button" class="primary" {}{}>Next</button>{}<span class="words">{}</span></div>"#,
                press((value - 1.0).max(0.0)),
                disabled(*value <= 0.0),
                press((value + 1.0).min(last)),
                disabled(*value >= last),
                skip,
                label,
            )
        }
        Kind::Menu(entries) => {
            let entries = entries.iter().enumerate();
            let options = entries.map(|(index, entry)| option(index, index as f64 == *value, &entry.words));
            html!(
                r#"<label class="control menu" data-key="{}"><span class="words">{}</span><select name="{}"{}>{}</select></label>"#,
                key,
                label,
                key,
                label.as_name(),
                options.collect::<Html>()
            )
        }
        Kind::Choice(options) => {
            let button = |(index, words)| pressable(set(index as f64), index as f64 == *value, words);
            let options: Html = options.iter().enumerate().map(button).collect();
            html!(
                r#"<div class="control choice" role="group" aria-label="{}"><span class="words">{}</span>{}</div>"#,
                label.spoken(),
                label,
                options
            )
        }
    }
}

fn slider(lab: &Lab, control: &Control, track: &Track) -> Html {
    let Control { key, label, value, .. } = control;
    let is_idle = key == key::STEP
        && lab
            .state
            .methods(lab.editor.model.as_ref())
            .into_iter()
            .all(|method| settings::adapts(&lab.state, method));
    let shown = number::typed(number::round_to(*value, 8));
    let typed = lab.fields.typed.get(key);
    let text = typed.map_or(if is_idle { "" } else { &shown }, |typed| &typed.text);
    let is_invalid = typed.is_some_and(|typed| typed.problem.is_some());
    let [low, high, notch] = track.notches().map(|number| number.to_string());
    let spoken = label.spoken();
    html!(
        r#"<div class="control slider{}" data-key="{}"><span class="name">{}</span><input type="range" data-slide="{}" aria-label="{}" aria-valuetext="{}" min="{}" max="{}" step="{}" value="{}"><input type="text" name="{}" aria-label="{}, as a number" aria-invalid="{}" placeholder="{}" value="{}" {}></div>"#,
        is_idle.then_some(" idle"),
        key,
        label,
        key,
        spoken,
        shown,
        low,
        high,
        notch,
        track.position(*value).to_string(),
        key,
        spoken,
        is_invalid.to_string(),
        is_idle.then_some("auto"),
        text,
        Html::trusted(AS_TYPED),
    )
}
