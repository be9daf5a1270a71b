//! The parts of a question that practice and homework show alike. Fields carry a `data-field`.

use super::{Blanks, Choice, Formulas, Grade, Task, Variant, Verdict, behaviour, method};
use lab::markup::AS_TYPED;
use lab::{Html, html};

/// A variant, with what stands in its fields.
pub struct Filled<'a> {
    /// The question's.
    pub id: &'a str,
    pub variant: &'a Variant,
    pub entries: Vec<String>,
    pub verdict: Option<&'a Verdict>,
}

impl Filled<'_> {
    pub fn fields(&self) -> Html {
        match &self.variant.task {
            Task::Blanks(blanks) => blanks_html(self, blanks),
            Task::Formulas(formulas) => formulas_html(self, formulas),
            Task::Choice(choices) => choices_html(self, choices),
            Task::Method(_) => lines_html(self, &METHOD),
            Task::Model(_) => lines_html(self, &MODEL),
            Task::Goal(goal) => html!(
                r##"{}<p class="accuracy">{} this up in <a href="#lab-{}">the lab</a>, {} check it here.</p>"##,
                goal.first.as_ref().map(|first| blanks_html(self, first)),
                if goal.first.is_some() { "Then set" } else { "Set" },
                goal.lab,
                if goal.first.is_some() { "and" } else { "then" },
            ),
        }
    }

    /// `if_wrong` opens the verdict on a wrong answer.
    pub fn verdict(&self, if_wrong: &str) -> Html {
        let note = self.verdict.map(|verdict| {
            let (class, opening) = match verdict.grade {
                Grade::Right => ("good", "Right."),
                Grade::Wrong => ("failure", if_wrong),
                Grade::Unread => ("plain", "Not marked."),
            };
            html!(r#"<div class="note {}"><b>{}</b> {}</div>"#, class, opening, verdict.says)
        });
        html!(r#"<div class="verdict" role="status">{}</div>"#, note)
    }

    pub fn hints(&self, shown: usize) -> Html {
        let all = &self.variant.hints;
        let hints = all.iter().take(shown).enumerate().map(|(index, hint)| {
            let place = (all.len() > 1).then(|| html!(" {} of {}", index + 1, all.len()));
            html!(r#"<div class="hint"><span class="label">Hint{}</span> {}</div>"#, place, hint)
        });
        html!(r#"<div class="hints" aria-live="polite">{}</div>"#, hints.collect::<Html>())
    }

    /// The value of the question's `data-state`.
    pub fn state(&self) -> &'static str {
        self.verdict.map_or("ready", |verdict| verdict.grade.name())
    }
}

fn field(filled: &Filled, index: usize, name: &Html) -> Html {
    let grade = filled.verdict.and_then(|verdict| verdict.fields.get(index).copied().flatten());
    html!(
        r#"<input type="text" data-field="{}" data-grade="{}" aria-invalid="{}" aria-label="{}" value="{}" {}>"#,
        index,
        grade.map(Grade::name),
        (grade == Some(Grade::Wrong)).to_string(),
        name.spoken(),
        filled.entries[index],
        Html::trusted(AS_TYPED),
    )
}

fn blanks_html(filled: &Filled, blanks: &Blanks) -> Html {
    let parts = blanks.frame.iter().enumerate().map(|(index, frame)| {
        html!("{}{}", frame, blanks.blanks.get(index).map(|blank| field(filled, index, &blank.name)))
    });
    html!(
        r#"<div class="blanks">{}</div><p class="accuracy">{}</p>"#,
        parts.collect::<Html>(),
        blanks.accuracy
    )
}

fn formulas_html(filled: &Filled, formulas: &Formulas) -> Html {
    let line = |(index, name): (usize, &Html)| {
        let entry = &filled.entries[index];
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
            field(filled, index, name),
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

fn lines_html(filled: &Filled, lines: &Lines) -> Html {
    let (id, entry) = (filled.id, &filled.entries[0]);
    let reading = match (lines.reading)(entry) {
        _ if entry.trim().is_empty() => Html::trusted(lines.example),
        Ok(reading) => html!("<span>Read as</span>{}", reading),
        Err(problem) => html!("Not readable yet. {}", problem),
    };
    // A long line scrolls, so the keyboard must be able to reach it.
    let can_scroll = reading.as_str().contains("<math");
    let is_wrong = filled.verdict.is_some_and(|verdict| verdict.grade == Grade::Wrong);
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

fn choices_html(filled: &Filled, choices: &[Choice]) -> Html {
    let options = choices.iter().enumerate().map(|(index, choice)| {
        let checked = (filled.entries[0] == index.to_string()).then_some(" checked");
        html!(
            r#"<label><input type="radio" name="choice" data-field="0" value="{}"{}{}><span data-plain>{}</span></label>"#,
            index,
            checked,
            choice.text.as_name(),
            choice.text
        )
    });
    let (id, options) = (filled.id, options.collect::<Html>());
    html!(r#"<div class="choices" role="radiogroup" aria-labelledby="{}-name">{}</div>"#, id, options)
}
