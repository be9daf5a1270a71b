//! The buttons that keep and share a lab, and the trays that they pull out.

use super::buttons::{named, quiet};
use super::common::{head, presets};
use super::presenter::present_button;
use crate::Lab;
use crate::share::{Listed, Tray, link, persistence};
use lab::markup::{AS_TYPED, note};
use lab::{Change, Command, Html, Share, Tone, html};

fn button(share: Share, words: &str) -> Html {
    quiet(Command::Share(share), words)
}

fn opener(lab: &Lab, share: Share, words: &str, tray: Tray) -> Html {
    let (command, is_open) = (Command::Share(share), (lab.sharing.tray == Some(tray)).to_string());
    html!(r#"<button type="button" class="quiet" {} aria-expanded="{}">{}</button>"#, command, is_open, words)
}

/// The playground's top bar, with what it pulls out.
pub(super) fn bench_bar(lab: &Lab) -> Html {
    if lab.sharing.embedded.is_some() {
        return html!("{}{}", head(lab), share_notice(lab));
    }
    let trouble = lab.sharing.trouble.map(|trouble| note(Tone::Warning, &html!("{}", trouble.sentence())));
    html!(
        r#"<figcaption class="bench-bar"><span class="lab-title">{}</span><span class="bench-files">{}<a class="in-course" href="gallery.html"{}>Gallery</a>{}<a href="language.html" target="_blank">Language</a></span>{}<span class="bench-sharing">{}{}{}{}{}</span></figcaption>{}{}<div class="share-trouble" role="status">{}</div>"#,
        lab.spec.title,
        button(Share::New, "New"),
        // Leaving the page would lose work that could not be stored.
        trouble.as_ref().map(|_| html!(" target=\"_blank\"")),
        opener(lab, Share::Models, "My models", Tray::Models),
        presets(lab),
        button(Share::Link, "Copy link"),
        opener(lab, Share::Embed, "Embed", Tray::Embed),
        add_as_a_lab(lab),
        quiet(Command::Change(Change::Reset), "Reset"),
        present_button(lab),
        tray(lab),
        share_notice(lab),
        trouble,
    )
}

/// The composer names its tab, so the lab goes to the lesson that is open there.
fn add_as_a_lab(lab: &Lab) -> Option<Html> {
    let state = link::field(&lab.snapshot()).filter(|_| !lab.is_blank())?;
    Some(html!(
        r#"<a class="in-course" href="compose.html#{}" target="slopewise-composer">Add as a lab</a>"#,
        state
    ))
}

/// The last line of a lesson's lab, or of any lab in a frame.
pub(super) fn share_line(lab: &Lab) -> Html {
    let is_embedded = lab.sharing.embedded.is_some();
    if lab.spec.is_workbench() && !is_embedded {
        return Html::default();
    }
    let address = lab.spec.has_equations().then(|| link::to_playground(&lab.for_playground())).flatten();
    let playground = address.map(|address| html!(r#"<a href="{}">Open in the playground</a>"#, address));
    let (last, tray) = match is_embedded {
        true => (html!(r#"<a href="{}#lab-{}">From Slopewise</a>"#, lab.sharing.page, lab.spec.id), None),
        false => (opener(lab, Share::Embed, "Embed", Tray::Embed), tray(lab)),
    };
    html!(r#"<div class="lab-share">{}{}</div>{}"#, playground, last, tray)
}

pub(super) fn share_notice(lab: &Lab) -> Html {
    let notice = lab.sharing.notice.as_ref().map(|notice| {
        let offer = notice.offer.clone().map(|(command, words)| quiet(command, words));
        let dismiss = named(Command::Share(Share::Dismiss), "Dismiss", "×");
        note(notice.tone, &html!("<span>{} {}</span>{}", notice.text, offer, dismiss))
    });
    html!(r#"<div class="share-notice" role="status">{}</div>"#, notice)
}

fn tray(lab: &Lab) -> Option<Html> {
    let contents = match lab.sharing.tray? {
        Tray::Link => copier(lab, "Link", "It holds the model, settings and views as they are now."),
        Tray::Embed if lab.state.upload.is_some() => {
            copier(lab, "HTML to embed", "It does not include your file.")
        }
        Tray::Embed => {
            copier(lab, "HTML to embed", "Paste it into a web page to show this lab as it is now.")
        }
        Tray::Models => models(lab),
    };
    Some(html!(r#"<div class="share-tray">{}</div>"#, contents))
}

fn copier(lab: &Lab, label: &str, purpose: &str) -> Html {
    let Some(text) = lab.sharing.offered_text(&lab.spec, &lab.snapshot()) else {
        let words = html!(
            "This is too large for a link, which holds 300 kB. In the playground, export it as a file from My models. {}",
            button(Share::Close, "Close")
        );
        return note(Tone::Warning, &words);
    };
    let outcome = match lab.sharing.copied {
        Some(true) => "Copied.",
        Some(false) => "The browser did not let the page copy it, so copy it from the field.",
        None => "",
    };
    html!(
        r#"<div class="share-row"><input type="text" class="share-text" readonly aria-label="{}" value="{}"><button type="button" {}>Copy</button>{}</div><p class="words"><b role="status">{}</b> {}</p>"#,
        label,
        text,
        Command::Share(Share::Copy),
        button(Share::Close, "Close"),
        outcome,
        purpose
    )
}

fn models(lab: &Lab) -> Html {
    let (sharing, export_all) = (&lab.sharing, button(Share::ExportAll, "Export all"));
    html!(
        r#"<div class="share-row"><input type="text" class="share-name" aria-label="Name" placeholder="A name for this model" maxlength="80" value="{}" {} data-own><button type="button" class="primary" {}>Save</button><button type="button" {}>Export</button><label class="file-picker">Import…<input type="file" data-import></label></div><div class="share-lists">{}{}</div><p class="words">{}</p>"#,
        sharing.name,
        Html::trusted(AS_TYPED),
        Command::Share(Share::Save),
        Command::Share(Share::Export),
        list("Saved", &sharing.models, "Nothing yet. Saved models stay in this browser.", Some(export_all)),
        list("Drafts", &sharing.drafts, "Whatever you change is kept here by itself.", None),
        persistence::MAY_BE_ERASED,
    )
}

fn list(heading: &str, entries: &[Listed], if_empty: &str, action: Option<Html>) -> Html {
    let row = |Listed { key, title, remark, is_readable }: &Listed| {
        let act = |share, words: &str| named(Command::Share(share), &format!("{words} {title}"), words);
        let name = if *is_readable {
            button(Share::Open(key.clone()), title)
        } else {
            html!("<span>{}</span>", title)
        };
        html!(
            r#"<li data-key="{}"><span class="share-title">{}<span class="words">{}</span></span>{}{}</li>"#,
            key,
            name,
            remark,
            act(Share::ExportOne(key.clone()), "Export"),
            act(Share::Delete(key.clone()), "Delete")
        )
    };
    let rows = match entries {
        [] => html!(r#"<p class="words">{}</p>"#, if_empty),
        _ => html!("<ul>{}</ul>", entries.iter().map(row).collect::<Html>()),
    };
    html!(
        r#"<div role="group" aria-label="{}"><div class="share-heading"><span class="label">{}</span>{}</div>{}</div>"#,
        heading,
        heading,
        action.filter(|_| !entries.is_empty()),
        rows
    )
}

/// In place of the views, while the editor is empty.
pub(super) fn prompt() -> Html {
    html!(
        r#"<div class="bench-prompt"><p>Type an equation and its starting value, as they stand in your textbook:</p><pre>k = 0.5 in 0..2
y' = -k y + sin(t)
y(0) = 1
t in 0..20</pre><p>A number with a name gets a slider. The <a href="language.html" target="_blank">language reference</a> has systems, events, delays and maps<span class="in-course">, and the <a href="gallery.html">gallery</a> has models to start from</span>.</p></div>"#
    )
}
