//! The field for the student's own solution, with the verdict under it.

use crate::Lab;
use lab::markup::AS_TYPED;
use lab::{Control, Field, Html, html, key};

pub(super) fn solution_field(lab: &Lab, control: &Control, example: &str) -> Html {
    let typed = lab.state.typed(key::SOLUTION);
    html!(
        r#"<div class="solution-field" data-key="solution"><textarea name="{}" aria-label="{}" rows="{}" placeholder="{}" {}>{}</textarea><div class="solution-verdict{}" role="status">{}</div></div>"#,
        Field::Words(key::SOLUTION.into()),
        control.label.plain(),
        typed.split('\n').count().max(example.lines().count()),
        example,
        Html::trusted(AS_TYPED),
        // HTML drops one line break at the start of a text area.
        format!("\n{typed}"),
        lab.busy.then_some(" waiting"),
        lab.display.verdict,
    )
}
