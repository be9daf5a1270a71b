//! A lab as HTML. The build writes it into the page, and the browser keeps the page in step with it.
//!
//! Buttons carry a [`Command`](lab::Command), fields the name of a [`Field`](lab::Field), and sliders a `data-slide`.

mod buttons;
mod common;
mod controls;
mod downloads;
mod editor;
mod method_menus;
mod panels;
mod points;
mod presenter;
mod share;
mod solution_field;
mod table_field;
mod transport;
mod workbench;

pub(crate) use panels::swatch_shapes;

use crate::Lab;
use common::{head, left_alone, notes, progress, prose};
use controls::control_group;
use downloads::downloads;
use editor::editor;
use lab::{Control, Html, html};
use method_menus::method_menus;
use panels::panels;
use points::point_rows;
use share::{share_line, share_notice};
use transport::transport;
use workbench::workbench;

/// Everything inside the lab's element.
pub fn html(lab: &Lab) -> Html {
    html_with_pictures(lab, &[])
}

/// The same, with what stands over each panel's canvas until that is painted. A workbench has none.
pub fn html_with_pictures(lab: &Lab, pictures: &[Html]) -> Html {
    let parts = if lab.spec.is_workbench() { workbench(lab) } else { in_a_lesson(lab, pictures) };
    html!(r#"{}<div class="announcer" role="status" data-own></div>"#, parts)
}

fn in_a_lesson(lab: &Lab, pictures: &[Html]) -> Html {
    let spec = &lab.spec;
    let (front, back): (Vec<_>, Vec<_>) = lab.controls().into_iter().partition(|control| control.in_front);
    let methods = spec.choose_methods.then(|| method_menus(lab));
    let front = html!("{}{}{}", control_group(lab, &front), methods, point_rows(lab, &|_| true));
    html!(
        r#"{}{}{}{}<div class="lab-body{}">{}{}{}<div class="lab-controls">{}</div>{}{}</div>{}{}"#,
        head(lab),
        (lab.sharing.embedded.is_some() || lab.sharing.notice.is_some()).then(|| share_notice(lab)),
        spec.editor_first.then(|| editor(lab)),
        lab.display.preface,
        lab.is_stale().then_some(" stale"),
        panels(lab, pictures, &|_| true),
        progress(lab),
        transport(lab),
        front,
        prose(lab, &|| notes(lab, |_| true)),
        downloads(lab),
        spec.has_equations().then(|| drawer(lab, &back)),
        share_line(lab),
    )
}

/// Whatever a lesson does not set in front.
fn drawer(lab: &Lab, controls: &[Control]) -> Html {
    if lab.backlog.hides_drawer() {
        return left_alone("details", "lab-drawer");
    }
    html!(
        r#"<details class="lab-drawer"><summary>{}</summary>{}<div class="lab-controls">{}{}</div></details>"#,
        if lab.spec.editor_first { "Method and step" } else { "Equations and settings" },
        (!lab.spec.editor_first).then(|| editor(lab)),
        control_group(lab, controls),
        (!lab.spec.choose_methods).then(|| method_menus(lab)),
    )
}
