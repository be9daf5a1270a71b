//! Formulas judged as the solution of a model: the general one if it has no initial values.

use super::entry::{explain, unmarkable};
use super::scope::Scope;
use super::{Grade, Verdict};
use lab::{Html, html};
use lang::Answer;

fn unknowns(scope: &Scope) -> impl Iterator<Item = &String> {
    scope.model.unknowns().iter().filter(|name| !name.ends_with('\''))
}

/// A field's formula with the name of its unknown.
pub(super) fn statement(scope: &Scope, field: usize, formula: &str) -> String {
    format!("{} = {formula}", unknowns(scope).nth(field).map_or("", String::as_str))
}

fn read(scope: &Scope, statements: &[String]) -> Result<Answer, Html> {
    let text = statements.join("\n");
    let answer = Answer::typed(&scope.model, &text).map_err(|errors| explain(&text, &errors))?;
    // A word is more likely a unit or a slip than a constant.
    let is_word = |name: &&String| lang::canonical_name(name).chars().nth(1).is_some_and(char::is_alphabetic);
    match (answer.constants().iter().find(is_word), answer.constants().first()) {
        (Some(word), _) => {
            Err(html!("“{}” has no meaning here. Call an arbitrary constant by one letter.", word))
        }
        (_, Some(name)) if study::is_posed(&scope.model) => {
            let given = if scope.model.has_start() { "initial values" } else { "conditions" };
            Err(html!("Use the {} to find “{}”.", given, name))
        }
        _ => Ok(answer),
    }
}

/// How one field's statement is read, whatever the others hold.
pub(super) fn reading(scope: &Scope, field: usize, own: &str) -> Result<Html, Html> {
    let each = |other| if other == field { own.into() } else { statement(scope, other, "0") };
    let statements: Vec<String> = (0..unknowns(scope).count()).map(each).collect();
    read(scope, &statements)?.mathml().into_iter().nth(field).map(Html::trusted).ok_or_else(unmarkable)
}

/// An error says why they cannot be read.
pub(super) fn mark(scope: &Scope, statements: &[String], within: f64) -> Result<Verdict, Html> {
    let answer = read(scope, statements)?;
    let judged = study::answer::judge(&answer, within).map_err(|_| unmarkable())?;
    let says = lab::answer::worded(&answer, &judged, &|words| match judged.verdict.is_right() {
        true => format!("{} {}", words.headline(), words.reasons()),
        false => words.reasons(),
    });
    Ok(match judged.is_complete(&answer) {
        true => Verdict::new(Grade::Right, Html::default()),
        false if judged.verdict == study::answer::Verdict::Undecided => Verdict::new(Grade::Unread, says),
        false => Verdict::new(Grade::Wrong, says),
    })
}
