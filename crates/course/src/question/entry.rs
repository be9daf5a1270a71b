//! The sides of a typed answer, and why one cannot be read.

use lab::{Html, html};
use lang::{Cause, Diagnostic};

/// The independent variable of a model that is only there to give names a meaning. Students never see it.
pub(super) const CLOCK: &str = "clock";
/// Longer signs first.
const EQUALS: [&str; 8] = ["~=", "=~", ":=", "≈", "≃", "≅", "~", "＝"];

/// What stands between the signs of equality. A sign at the very start only repeats the label's.
pub(super) fn sides(entry: &str) -> Vec<String> {
    let entry = entry.trim().trim_end_matches(['.', '…', ';']);
    let entry = EQUALS.iter().fold(entry.to_owned(), |entry, sign| entry.replace(sign, "="));
    let entry = entry.replace("<=", "≤").replace(">=", "≥").replace("!=", "≠");
    entry.strip_prefix('=').unwrap_or(&entry).split('=').map(|side| side.trim().into()).collect()
}

/// The language's own messages advise someone who is writing a model, so they are worded afresh.
pub(super) fn explain(text: &str, errors: &[Diagnostic]) -> Html {
    let Some(error) = errors.first() else { return Html::default() };
    let part = text.get(error.span.clone()).unwrap_or_default();
    let fixes = error.fixes.iter().filter(|fix| fix.replacement != CLOCK);
    let fixes = Html::join(fixes.map(|fix| html!("<code>{}</code>", fix.corrected)), " or ");
    let offer = (!fixes.is_empty()).then(|| html!(" Did you mean {}?", fixes));
    let count = |brackets: [char; 3]| text.matches(brackets).count();
    match error.cause {
        Cause::Ambiguous => html!("“{}” is ambiguous.{}", part, offer),
        Cause::Undefined => html!("“{}” has no meaning here.{}", part, offer),
        _ if count(['(', '[', '{']) != count([')', ']', '}']) => {
            html!("The brackets do not pair up.")
        }
        _ if part.trim().is_empty() => html!("Something is missing from “{}”.", text),
        _ => html!("It cannot be read at “{}”.{}", part, offer),
    }
}

pub(super) fn unmarkable() -> Html {
    html!("This question cannot be marked.")
}

pub(super) fn unequal_sides() -> Html {
    html!("The two sides of “=” are not equal. Type only the answer that you mean.")
}

/// The language gives `t > 2` and `2 or 3` the value 1, which might pass for the answer. After `if` they are meant.
pub(super) fn refuse_condition(text: &str) -> Result<(), Html> {
    let has =
        |word: &str| text.split(|sign: char| !sign.is_alphabetic()).any(|own| own.eq_ignore_ascii_case(word));
    let is_condition =
        text.contains(['<', '>', '≤', '≥', '≠', '⩽', '⩾', '±']) || ["and", "or", "not"].into_iter().any(has);
    match is_condition && !has("if") {
        true => Err(html!("Give one answer, not several or an inequality.")),
        false => Ok(()),
    }
}
