//! The row of things to save.

use super::buttons::{named, quiet};
use crate::Lab;
use crate::export::{LONGEST_CAPTION, pictures};
use lab::{Command, Field, Html, Save, html, key};

fn group(title: &str, buttons: Html) -> Html {
    html!(r#"<span class="export"><span>{}</span>{}</span>"#, title, buttons)
}

pub(super) fn downloads(lab: &Lab) -> Option<Html> {
    let tables = lab.display.downloads.iter().map(|download| format!("{}.csv", download.name)).enumerate();
    let mut buttons: Html =
        tables.map(|(index, name)| quiet(Command::Save(Save::Table(index)), &name)).collect();
    buttons.push(lab.spec.exports.then(|| exports(lab)));
    (!buttons.is_empty() && !lab.is_stale()).then(|| {
            html!(
                r#"<div class="lab-downloads" role="group" aria-label="Save"><span class="words">Save</span>{}{}<div class="export-note">{}</div></div>"#,
                buttons,
                script_remark(lab),
                lab.export_note
            )
        })
}

/// A student who has chosen Euler's method would otherwise expect its numbers from the script.
fn script_remark(lab: &Lab) -> Option<Html> {
    let has_method = lab.editor.model.as_ref().is_some_and(lab::settings::has_methods);
    (lab.spec.exports && lab.spec.has_equations() && has_method).then(|| {
            html!(
                r#"<p class="export-remark words">The SciPy script solves the model accurately, whatever method and step are chosen here.</p>"#
            )
        })
}

fn field(lab: &Lab, key: &str, label: &str) -> Html {
    html!(
        r#"<label><span class="words">{}</span><input type="text" name="{}" value="{}" maxlength="{}" autocomplete="off"></label>"#,
        label,
        Field::Words(key.into()),
        lab.state.typed(key),
        LONGEST_CAPTION
    )
}

fn exports(lab: &Lab) -> Html {
    let mut groups = Html::default();
    if lab.spec.has_equations() {
        groups.push(group("Solution", named(Command::Save(Save::Csv), "Solution as CSV", "CSV")));
        let script = named(Command::Save(Save::Scipy), "Model as a SciPy script", "SciPy script");
        groups.push(group("Model", script));
    }
    let pictures = pictures(lab);
    if !pictures.is_empty() {
        let fields = [(key::TITLE, "Title of the figure"), (key::AUTHOR, "Your name")]
            .map(|(key, label)| field(lab, key, label));
        groups.push(html!(r#"<div class="export-caption">{}</div>"#, fields.into_iter().collect::<Html>()));
    }
    for (panel, title) in pictures {
        let formats = [(Save::Svg(panel), "SVG"), (Save::Png(panel), "PNG")]
            .map(|(save, words)| named(Command::Save(save), &format!("{title} as {words}"), words));
        groups.push(group(&title, formats.into_iter().collect()));
    }
    groups
}
