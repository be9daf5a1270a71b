//! The model as a system of first order, worked as a book would.

use lab::{Context, Html, Panel, Shown, Stop, View, html};
use lang::Unwritten;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FirstOrder {}

impl View for FirstOrder {
    fn needs_start(&self) -> bool {
        false
    }

    fn takes_boundary(&self) -> bool {
        true
    }

    fn show(&self, context: &mut Context) -> Shown {
        let model = &context.model;
        let written = model.first_order().map_err(|reason| {
            Stop::Unsuited(match reason {
                Unwritten::TooManyUnknowns => {
                    html!("A system is written out for at most {} unknowns.", lang::limits::WRITTEN_UNKNOWNS)
                }
                Unwritten::TooLong => html!("The right sides of this system are too long to write out."),
            })
        })?;
        let mut steps = Html::default();
        let is_renamed = !written.substitutions.is_empty();
        if is_renamed {
            steps.push(step(html!("Let"), "abreast", &written.substitutions));
        }
        for (index, system) in written.systems.iter().enumerate() {
            let words = match model.modes().get(index) {
                Some(mode) => html!("In the mode <i>{}</i>", mode),
                None if is_renamed => html!("Then"),
                None => html!("It is of first order already"),
            };
            steps.push(step(words, "stacked", &system.equations));
            steps.push(step(html!("In matrix form"), "stacked", system.matrix_form.as_slice()));
        }
        steps.push(step(html!("Starting from"), "abreast", &written.initial_values));
        let events =
            written.has_events.then(|| html!("<p class=\"words\">These equations hold between events.</p>"));
        let content = html!("<dl class=\"derivation\">{}</dl>{}", steps, events);
        context.show(Panel::text(html!("As a first-order system"), content));
        Ok(())
    }
}

/// Nothing, if there are no formulas.
fn step(words: Html, layout: &str, formulas: &[String]) -> Option<Html> {
    let all: Html = formulas.iter().map(Html::trusted).collect();
    (!formulas.is_empty()).then(|| html!("<dt>{}</dt><dd class=\"{}\">{}</dd>", words, layout, all))
}
