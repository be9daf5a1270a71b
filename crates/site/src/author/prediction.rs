//! Reads a `prediction` block. `www/predict.js` works it, and `docs/labs.md` describes its keys.

use super::{Inline, Problem, decode, is_name, parse, rewrite};
use lab::{Html, html};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Prediction {
    pub id: String,
    prompt: Html,
    /// With none, the student sketches in the lab.
    #[serde(default)]
    options: Vec<Html>,
    pub lab: Option<String>,
    #[serde(default)]
    hides: Hides,
}

/// How much of the lab waits.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Hides {
    #[default]
    Verdict,
    Plots,
}

impl Prediction {
    pub fn read(source: &str, inline: Inline) -> Result<Self, Problem> {
        let mut table = parse(source)?;
        rewrite(&mut table, source, &|key, text| {
            if ["prompt", "options"].contains(&key) { inline(text) } else { Ok(text.into()) }
        })?;
        let prediction: Self = decode(table, source, 1)?;
        let message = match prediction.options.len() {
            _ if !is_name(&prediction.id) => "a prediction needs an `id` of letters, digits and hyphens",
            0 if prediction.lab.is_none() => "a prediction needs `options`, or a `lab` to sketch in",
            1 => "a prediction needs at least two `options`",
            _ => return Ok(prediction),
        };
        Err(Problem { line: 1, message: message.into() })
    }

    pub fn is_sketched(&self) -> bool {
        self.options.is_empty()
    }

    pub fn html(&self) -> String {
        let option = |(index, text): (usize, &Html)| {
            html!(
                r#"<label><input type="radio" name="choice" value="{}"{}><span>{}</span></label>"#,
                index,
                text.as_name(),
                text
            )
        };
        let options: Html = self.options.iter().enumerate().map(option).collect();
        let (choices, commit) = match self.is_sketched() {
            true => (html!(r#"<p class="accuracy">Draw it in the lab below, and then compare.</p>"#), None),
            false => (
                html!(
                    r#"<div class="choices" role="radiogroup" aria-labelledby="prediction-{}-prompt">{}</div>"#,
                    self.id,
                    options
                ),
                Some(html!(r#"<button type="button" class="primary" data-commit>Commit</button>"#)),
            ),
        };
        let element = html!(
            r#"<section class="prediction" id="prediction-{}" data-prediction="{}" data-state="open"><form><p class="question-head"><span class="label">Predict</span></p><div class="prompt" id="prediction-{}-prompt">{}</div>{}<div class="question-buttons">{}<button type="button" class="quiet" data-skip="{}">Skip</button><button type="button" class="quiet" data-again>Predict again</button><span role="status"></span></div></form></section>"#,
            self.id,
            self.id,
            self.id,
            self.prompt,
            choices,
            commit,
            self.id,
        );
        format!("{}\n", element.as_str())
    }

    /// What marks its lab.
    pub fn lab_attributes(&self) -> String {
        let hides = match self.hides {
            _ if self.is_sketched() => "nothing",
            Hides::Verdict => "verdict",
            Hides::Plots => "plots",
        };
        format!(r#" data-follows="{}" data-awaits="{hides}""#, self.id)
    }
}

/// Opens the paragraphs that answer a prediction.
pub fn answer_opening(id: &str) -> String {
    format!(
        r##"<div class="callout callout-answer" data-follows="{id}" data-awaits="all"><p class="awaiting">The text goes on once you have <a href="#prediction-{id}">made your prediction</a>. <button type="button" class="quiet" data-skip="{id}">Skip it</button></p>"##
    )
}
