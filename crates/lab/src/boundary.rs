//! What a lab says of a boundary-value problem.

use crate::{Context, Html, Tone, number, style};
use lang::Solved;

/// Of a constant that is found, unless the check vouches for fewer.
const DIGITS: u32 = 7;

pub(crate) fn needs_initial_values() -> Html {
    html!("This is for a problem with initial values, and the model is a boundary-value problem.")
}

/// States the constants that `find` names, and measures each as `found_NAME`.
pub(crate) fn report_found(context: &mut Context, solved: &Solved) {
    let Some(boundary) = context.model.boundary().filter(|_| !solved.is_blank()) else { return };
    let digits = solved.checked.map_or(DIGITS, |checked| checked.digits.min(DIGITS));
    let mut values = Vec::new();
    for &entry in boundary.found() {
        let (name, value) = (&solved.model().unknowns()[entry], solved.state(0)[entry]);
        context.measure(&format!("found_{name}"), value);
        values.push(html!(
            "{}\u{a0}=\u{a0}<b>{}</b>",
            style::symbol(name),
            number::rounded(value, digits as usize)
        ));
    }
    if !values.is_empty() {
        context.say(Tone::Plain, html!("The conditions are met with {}.", Html::join(values, ", ")));
    }
}
