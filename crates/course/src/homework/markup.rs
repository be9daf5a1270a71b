//! A question of a homework, as HTML.

use super::Script;
use super::paper::marks;
use lab::markup::disabled;
use lab::{Html, html, number};

/// Everything inside the question's form.
pub fn form(script: &Script, index: usize) -> Html {
    let (filled, answer) = (script.filled(index), &script.attempt.answers[index]);
    let is_open = script.is_open(index);
    let solution = script.attempt.submitted.then(|| {
        html!(
            r#"<details class="solution" open><summary>Worked solution</summary><div data-plain><span class="label">Worked solution</span> {}</div></details>"#,
            filled.variant.solution
        )
    });
    html!(
        r#"<p class="question-head"><span class="label" id="{}-name">Question {}</span>{}</p><div class="prompt" data-plain>{}</div><fieldset{}>{}</fieldset>{}{}{}{}"#,
        filled.id,
        index + 1,
        badge(script, index),
        filled.variant.prompt,
        (!is_open).then_some(" disabled"),
        filled.fields(),
        (!script.attempt.submitted).then(|| buttons(script, index)),
        filled.verdict(if is_open { "Not yet." } else { "Not right." }),
        filled.hints(answer.hints),
        solution,
    )
}

fn badge(script: &Script, index: usize) -> Html {
    let (paper, answer) = (&script.paper, &script.attempt.answers[index]);
    let whole = number::counted(paper.items[index].marks as u64, "mark");
    let class = if answer.right { "solved" } else { "standing" };
    let share = match script.is_open(index) {
        true if paper.worth(index, answer.hints) == paper.worth(index, 0) => None,
        true => Some(html!("Worth {} of ", marks(paper.worth(index, answer.hints)))),
        false => Some(html!("{} of ", marks(paper.earned(index, answer)))),
    };
    html!(r#"<span class="{}">{}{}</span>"#, class, share, whole)
}

/// They stay when the question closes, so that the keyboard keeps its place.
fn buttons(script: &Script, index: usize) -> Html {
    let (paper, answer) = (&script.paper, &script.attempt.answers[index]);
    let is_open = script.is_open(index);
    let has_hint = is_open && answer.hints < script.variant(index).hints.len();
    let cost = paper.worth(index, answer.hints) - paper.worth(index, answer.hints + 1);
    let tries = match paper.items[index].tries - answer.tries {
        _ if answer.right => None,
        0 => Some(html!("No tries left")),
        1 => Some(html!("1 try left")),
        left => Some(html!("{} tries left", left)),
    };
    html!(
        r#"<div class="question-buttons"><button type="button" class="primary" data-press="check"{}>Check</button><button type="button" class="quiet" data-press="hint"{}>Hint{}</button><span class="tries">{}</span></div>"#,
        disabled(!is_open),
        disabled(!has_hint),
        (has_hint && cost > 0).then(|| html!(" (costs {})", marks(cost))),
        tries,
    )
}
