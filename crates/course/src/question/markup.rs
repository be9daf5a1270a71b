//! A question as HTML. Fields carry a `data-field` and buttons a `data-press`.

use super::{Blanks, Choice, Formulas, Grade, Sitting, Task, behaviour, method};
use crate::progress::Standing;
use lab::markup::{AS_TYPED, disabled};
use lab::store::Trouble;
use lab::{Html, html};

/// Everything inside the question's form.
pub fn form(sitting: &Sitting) -> Html {
    let variant = sitting.current();
    let task = match &variant.task {
        Task::Blanks(blanks) => blanks_html(sitting, blanks),
        Task::Formulas(formulas) => formulas_html(sitting, formulas),
        Task::Choice(choices) => choices_html(sitting, choices),
        Task::Method(_) => lines_html(sitting, &METHOD),
        Task::Model(_) => lines_html(sitting, &MODEL),
        Task::Goal(goal) => html!(
            r##"{}<p class="accuracy">{} this up in <a href="#lab-{}">the lab</a>, {} check it here.</p>"##,
            goal.first.as_ref().map(|first| blanks_html(sitting, first)),
            if goal.first.is_some() { "Then set" } else { "Set" },
            goal.lab,
            if goal.first.is_some() { "and" } else { "then" },
        ),
    };
    let hints = variant.hints[..sitting.hints_shown].iter().enumerate().map(|(index, hint)| {
        let place = (variant.hints.len() > 1).then(|| html!(" {} of {}", index + 1, variant.hints.len()));
        html!(r#"<div class="hint"><span class="label">Hint{}</span> {}</div>"#, place, hint)
    });
    // Without JavaScript the style sheet shows the solution's summary, so that it can still be opened.
    html!(
        r#"<p class="question-head"><span class="label" id="{}-name">Question {}</span>{}</p><div class="prompt" data-plain>{}</div>{}{}<div class="verdict" role="status">{}</div><div class="hints" aria-live="polite">{}</div><details class="solution" data-key="solution {}"{}><summary>Worked solution</summary><div data-plain><span class="label">Worked solution</span> {}</div></details>{}"#,
        sitting.question.id,
        sitting.question.number,
        badge(sitting),
        variant.prompt,
        task,
        buttons(sitting),
        verdict(sitting),
        hints.collect::<Html>(),
        sitting.is_solution_shown.to_string(),
        sitting.is_solution_shown.then_some(" open"),
        variant.solution,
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

fn verdict(sitting: &Sitting) -> Option<Html> {
    let verdict = sitting.verdict.as_ref()?;
    let (class, opening) = match verdict.grade {
        Grade::Right => ("good", "Right."),
        Grade::Wrong => ("failure", "Not yet."),
        Grade::Unread => ("plain", "Not marked."),
    };
    Some(html!(r#"<div class="note {}"><b>{}</b> {}</div>"#, class, opening, verdict.says))
}

fn field(sitting: &Sitting, index: usize, name: &Html) -> Html {
    let grade = sitting.verdict.as_ref().and_then(|verdict| verdict.fields.get(index).copied().flatten());
    html!(
        r#"<input type="text" data-field="{}" data-grade="{}" aria-invalid="{}" aria-label="{}" value="{}" {}>"#,
        index,
        grade.map(|grade| ["right", "wrong", "unread"][grade as usize]),
        (grade == Some(Grade::Wrong)).to_string(),
        name.spoken(),
        sitting.entries()[index],
        Html::trusted(AS_TYPED),
    )
}

fn blanks_html(sitting: &Sitting, blanks: &Blanks) -> Html {
    let parts = blanks.frame.iter().enumerate().map(|(index, frame)| {
        html!("{}{}", frame, blanks.blanks.get(index).map(|blank| field(sitting, index, &blank.name)))
    });
    html!(
        r#"<div class="blanks">{}</div><p class="accuracy">{}</p>"#,
        parts.collect::<Html>(),
        blanks.accuracy
    )
}

fn formulas_html(sitting: &Sitting, formulas: &Formulas) -> Html {
    let line = |(index, name): (usize, &Html)| {
        let entry = &sitting.entries()[index];
        let reading = match formulas.reading(index, entry) {
            _ if entry.trim().is_empty() => {
                html!("Type it as in <code>3 + 2t e^(-t)</code>; it is shown here as it is read.")
            }
            Ok(reading) => html!("Read as {}", reading),
            Err(problem) => html!("Not readable yet. {}", problem),
        };
        html!(
            r#"<div class="answer long"><span>{}</span>{}</div><p class="accuracy reading-back" data-plain>{}</p>"#,
            name,
            field(sitting, index, name),
            reading
        )
    };
    let lines: Html = formulas.labels.iter().enumerate().map(line).collect();
    html!(r#"{}<p class="accuracy">{}</p>"#, lines, formulas.accuracy())
}

/// An answer of several lines, which is read back as it is typed. The example and the advice are markup.
struct Lines {
    name: &'static str,
    example: &'static str,
    advice: &'static str,
    reading: fn(&str) -> Result<Html, Html>,
}

const METHOD: Lines = Lines {
    name: "Your method",
    example: "Type its stages, tableau or formula, as in <code>y[n+1] = y + h f(t, y)</code>.",
    advice: "Keep coefficients exact: <code>1/3</code>, not <code>0.333</code>.",
    reading: method::reading,
};

const MODEL: Lines = Lines {
    name: "Your model",
    example: "Type each equation and initial value on its own line, as in <code>y' = 2 - y/5</code> and <code>y(0) = 1</code>.",
    advice: "Any model that behaves rightly will do. Keep numbers exact, or to five figures.",
    reading: behaviour::reading,
};

fn lines_html(sitting: &Sitting, lines: &Lines) -> Html {
    let (id, entry) = (&sitting.question.id, &sitting.entries()[0]);
    let reading = match (lines.reading)(entry) {
        _ if entry.trim().is_empty() => Html::trusted(lines.example),
        Ok(reading) => html!("<span>Read as</span>{}", reading),
        Err(problem) => html!("Not readable yet. {}", problem),
    };
    // A long line scrolls, so the keyboard must be able to reach it.
    let can_scroll = reading.as_str().contains("<math");
    let is_wrong = sitting.verdict.as_ref().is_some_and(|verdict| verdict.grade == Grade::Wrong);
    // HTML drops a line break that opens a text area, so one is put before any that the entry has.
    html!(
        r#"<textarea class="own-method" data-field="0" aria-label="{}" aria-invalid="{}" aria-describedby="{}-reading" rows="{}" {}>{}{}</textarea><p class="accuracy reading-back" id="{}-reading"{} data-plain>{}</p><p class="accuracy">{}</p>"#,
        lines.name,
        is_wrong.to_string(),
        id,
        entry.split('\n').count().clamp(4, 12),
        Html::trusted(AS_TYPED),
        "\n",
        entry,
        id,
        can_scroll.then(|| Html::trusted(r#" tabindex="0""#)),
        reading,
        Html::trusted(lines.advice)
    )
}

fn choices_html(sitting: &Sitting, choices: &[Choice]) -> Html {
    let options = choices.iter().enumerate().map(|(index, choice)| {
        let checked = (sitting.entries()[0] == index.to_string()).then_some(" checked");
        html!(
            r#"<label><input type="radio" name="choice" data-field="0" value="{}"{}{}><span data-plain>{}</span></label>"#,
            index,
            checked,
            choice.text.as_name(),
            choice.text
        )
    });
    let (id, options) = (&sitting.question.id, options.collect::<Html>());
    html!(r#"<div class="choices" role="radiogroup" aria-labelledby="{}-name">{}</div>"#, id, options)
}

fn trouble(trouble: Trouble) -> Html {
    let replace = (trouble == Trouble::Damaged).then(|| {
        html!(r#" <button type="button" data-press="replace">Set it aside and save afresh</button>"#)
    });
    html!(r#"<p class="note warning unsaved">{}{}</p>"#, trouble.sentence(), replace)
}
