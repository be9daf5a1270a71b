//! What a lesson's lab and a workbench both have: a head, examples, a progress bar and notes.

use super::buttons::{pressable, quiet};
use crate::Lab;
use lab::markup::note;
use lab::{Change, Command, Html, Tone, html};

pub(super) fn head(lab: &Lab) -> Html {
    let spec = &lab.spec;
    let caption = (!spec.caption.is_empty()).then(|| html!("<p class=\"lab-caption\">{}</p>", spec.caption));
    html!(
        r#"<figcaption class="lab-head"><span class="lab-title">{}</span>{}{}</figcaption>{}"#,
        spec.title,
        quiet(Command::Change(Change::Reset), "Reset"),
        caption,
        presets(lab),
    )
}

pub(super) fn presets(lab: &Lab) -> Option<Html> {
    if lab.spec.is_workbench() && lab.sharing.embedded.is_some() {
        return None;
    }
    let buttons = lab.spec.presets.iter().enumerate().map(|(index, preset)| {
        let is_chosen = lab.state.text == lab.spec.preset_model(preset);
        pressable(Change::Preset(index), is_chosen, &preset.title)
    });
    let buttons: Html = buttons.collect();
    (!buttons.is_empty())
        .then(|| html!(r#"<div class="lab-presets" role="group" aria-label="Examples">{}</div>"#, buttons))
}

pub(super) fn progress(lab: &Lab) -> Html {
    html!(
        r#"<div class="lab-progress"{}><span>{}</span><progress aria-label="Progress of the run" max="1" data-own></progress><button type="button" {}>Cancel</button></div>"#,
        (!lab.busy).then_some(" hidden"),
        lab.activity(),
        Command::Cancel,
    )
}

/// An element of this name and class that waits for a drag to rest.
pub(super) fn left_alone(name: &'static str, class: &'static str) -> Html {
    html!(r#"<{} class="{}" data-own></{}>"#, name, class, name)
}

/// Notes in their place.
pub(super) fn prose(lab: &Lab, notes: &dyn Fn() -> Html) -> Html {
    match lab.backlog.unseen {
        Some(_) => left_alone("div", "lab-notes"),
        None => html!(r#"<div class="lab-notes">{}</div>"#, notes()),
    }
}

/// The notes of the views that are wanted. There are none while the input is wrong.
pub(super) fn view_notes(lab: &Lab, is_wanted: impl Fn(Option<usize>) -> bool) -> Html {
    let wanted = lab.display.notes.iter().filter(|shown| is_wanted(shown.view) && !lab.is_stale());
    wanted.map(|shown| note(shown.tone, &shown.text)).collect()
}

/// The notes of the views that are wanted or, while the input is wrong, what is wrong.
pub(super) fn notes(lab: &Lab, is_wanted: fn(Option<usize>) -> bool) -> Html {
    if !lab.is_stale() {
        return view_notes(lab, is_wanted);
    }
    let mut notes: Html = lab.problems().map(|problem| note(Tone::Failure, &html!("{}", problem))).collect();
    if let Some(error) = lab.editor.errors.first() {
        notes.push(note(Tone::Failure, &html!("The equations have a mistake in line {}.", error.line)));
    }
    if !lab.display.panels.is_empty() {
        notes.push(note(Tone::Plain, &html!("The dimmed picture is the last good result, not this one.")));
    }
    notes
}
