//! What a lab says and offers when the model lacks initial values.

use crate::{Change, Command, Html, number};
use lang::Model;
use study::{Studied, Study};

/// A longer line is better written with a `for`.
const MOST_OFFERED: usize = 8;
/// Of the span of a model that gives none.
const USUAL_LENGTH: f64 = 10.0;

/// A button that writes a start into the text. A span that the lab chose is written too, so that the plots stay.
pub fn offer(model: &Model, t: f64, state: &[f64]) -> Html {
    if model.unstarted().len() > MOST_OFFERED {
        return Html::default();
    }
    let statements = model.starting_statements(t, state).join("; ");
    let (from, to) = model.span();
    let is_implied = model.has_span() || model.unknowns().len() > 1 || from == t && to - from == USUAL_LENGTH;
    let span = format!("\n{} in {}..{}", model.independent(), number::typed(from), number::typed(to));
    let is_inside = from.min(to) <= t && t <= from.max(to);
    if model.has_span() && !is_inside {
        return Html::default();
    }
    let added = format!("{statements}{}", if is_implied || !is_inside { "" } else { &span });
    html!(r#" <button type="button" {}>Add {}</button>"#, Command::Change(Change::Append(added)), statements)
}

fn suggestion(study: &mut Study) -> Studied<Html> {
    let (t, state) = study::starts::suggested(study)?;
    Ok(offer(&study.model, t, &state))
}

/// Stands above the plots.
pub(crate) fn notice(study: &mut Study) -> Studied<Html> {
    let lack = match study.model.require_start().err().filter(|_| !study::starts::is_bare(&study.model)) {
        Some(errors) => format!("{} The curves are samples.", errors[0].message),
        None => "With no initial values, the curves are samples.".into(),
    };
    Ok(html!("{}{}", lack, suggestion(study)?))
}

/// Stands in place of a view.
pub(crate) fn needed(study: &mut Study) -> Studied<Html> {
    Ok(html!("This follows one solution, so it needs initial values.{}", suggestion(study)?))
}
