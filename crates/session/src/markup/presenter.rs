//! Presenting the playground: the button that begins it, a heading, and a bar that turns to other models.

use crate::Lab;
use crate::share::link;
use lab::markup::disabled;
use lab::{Command, Html, Share, html};

/// Only the playground has a page to itself.
fn is_presentable(lab: &Lab) -> bool {
    link::PLAYGROUND.strip_suffix(".html") == Some(&lab.spec.id) && lab.sharing.embedded.is_none()
}

pub(super) fn present_button(lab: &Lab) -> Option<Html> {
    let command = Command::Share(Share::Present);
    is_presentable(lab)
        .then(|| html!(r#"<button type="button" class="quiet" data-present {}>Present</button>"#, command))
}

/// The name that the model is saved under or, failing that, the comment that it opens with.
pub(super) fn heading(lab: &Lab) -> Option<Html> {
    let comment = lab.state.text.trim_start().strip_prefix('#').and_then(|rest| rest.lines().next());
    let name = Some(lab.sharing.name.as_str()).filter(|name| !name.is_empty()).or(comment)?;
    is_presentable(lab).then(|| html!(r#"<h2 class="slide-title">{}</h2>"#, name))
}

/// `www/present.js` shows it, as it does a lesson's.
pub(super) fn presenter(lab: &Lab) -> Option<Html> {
    let [index, count] = lab.sharing.slide;
    let turn = |share, way: &str, words: &str, is_last: bool| {
        let command = Command::Share(share);
        html!(
            r#"<button type="button" data-turn="{}" {}{}>{}</button>"#,
            way,
            command,
            disabled(is_last),
            words
        )
    };
    let turning = (count > 1).then(|| {
        html!(
            r#"{}<span role="status"><span class="unseen">{} </span>{} of {}</span>{}"#,
            turn(Share::Previous, "prev", "← Back", index == 0),
            lab.sharing.name,
            index + 1,
            count,
            turn(Share::Next, "next", "Onward →", index + 1 == count),
        )
    });
    is_presentable(lab).then(|| {
        html!(
            r#"<div class="presenter" role="group" aria-label="Presentation">{}<button type="button" data-key="leave" data-leave>Leave</button></div>"#,
            turning
        )
    })
}
