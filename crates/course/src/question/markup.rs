//! A question for practice, as HTML. Buttons carry a `data-press`.

use super::Sitting;
use crate::progress::Standing;
use lab::markup::disabled;
use lab::store::Trouble;
use lab::{Html, html};

/// Everything inside the question's form.
pub fn form(sitting: &Sitting) -> Html {
    let filled = sitting.filled();
    // Without JavaScript the style sheet shows the solution's summary, so that it can still be opened.
    html!(
        r#"<p class="question-head"><span class="label" id="{}-name">Question {}</span>{}</p><div class="prompt" data-plain>{}</div>{}{}{}{}<details class="solution" data-key="solution {}"{}><summary>Worked solution</summary><div data-plain><span class="label">Worked solution</span> {}</div></details>{}"#,
        sitting.question.id,
        sitting.question.number,
        badge(sitting),
        filled.variant.prompt,
        filled.fields(),
        buttons(sitting),
        filled.verdict("Not yet."),
        filled.hints(sitting.hints_shown),
        sitting.is_solution_shown.to_string(),
        sitting.is_solution_shown.then_some(" open"),
        filled.variant.solution,
        sitting.trouble.map(trouble),
    )
}

fn badge(sitting: &Sitting) -> Option<Html> {
    let (class, words) = match (sitting.standing(), sitting.is_shown_right()) {
        (Standing::Open, _) => return None,
        (Standing::Solved, true) => ("solved", "Solved"),
        (Standing::AfterSolution, true) => ("standing", "Solved after seeing the solution"),
        (Standing::Solved, false) => ("standing", "An earlier answer was right"),
        (Standing::AfterSolution, false) => ("standing", "Right earlier, with the solution"),
    };
    Some(html!(r#"<span class="{}">{}</span>"#, class, words))
}

fn buttons(sitting: &Sitting) -> Html {
    let hints = sitting.current().hints.len();
    let another = (sitting.question.variants.len() > 1)
        .then(|| html!(r#"<button type="button" class="quiet" data-press="another">Try another</button>"#));
    html!(
        r#"<div class="question-buttons"><button type="button" class="primary" data-press="check">Check</button><button type="button" class="quiet" data-press="hint"{}>Hint</button><button type="button" class="quiet" data-press="solution" aria-expanded="{}">Solution</button>{}</div>"#,
        disabled(sitting.hints_shown == hints),
        sitting.is_solution_shown.to_string(),
        another,
    )
}

fn trouble(trouble: Trouble) -> Html {
    let replace = (trouble == Trouble::Damaged).then(|| {
        html!(r#" <button type="button" data-press="replace">Set it aside and save afresh</button>"#)
    });
    html!(r#"<p class="note warning unsaved">{}{}</p>"#, trouble.sentence(), replace)
}
