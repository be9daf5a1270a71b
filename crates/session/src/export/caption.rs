//! What a saved picture says besides its plot: whose it is, which model it shows, and how that was solved.

use super::lettering::{Face, Line, Run, formula, set, words};
use crate::Lab;
use lab::{Check, Html, Panel, html, key, number, settings};
use lang::{EchoKind, Model};
use ode::Method;

/// Of a title or a name, in letters.
pub(crate) const LONGEST_CAPTION: usize = 160;
/// In CSS pixels.
const TITLE_SIZE: f64 = 19.0;
const FORMULA_SIZE: f64 = 15.0;
const WORDS_SIZE: f64 = 13.0;
const GAP: f64 = 8.0;
/// More would outweigh the plot.
const MOST_LINES: usize = 16;

fn paragraph(text: &str, face: Face, size: f64, room: f64) -> Vec<Line> {
    set(vec![words(text, face)], &Run::new("", face), size, room)
}

pub(super) fn above(lab: &Lab, room: f64) -> Vec<Line> {
    let typed = |key| lab.state.typed(key).chars().take(LONGEST_CAPTION).collect::<String>();
    let mut lines = paragraph(&typed(key::TITLE), Face::Bold, TITLE_SIZE, room);
    lines.extend(paragraph(&typed(key::AUTHOR), Face::Words, FORMULA_SIZE, room));
    lines.extend((!lines.is_empty()).then(|| Line::gap(GAP)));
    lines
}

pub(super) fn below(lab: &Lab, panel: &Panel, room: f64) -> Vec<Line> {
    // The text has the sliders' values written in.
    let model = lab.spec.has_equations().then(|| study::compiled(&lab.text()).ok()).flatten();
    let Some(model) = model else { return Vec::new() };
    let kind = lab.views.get(panel.view).map(|placed| placed.view.kind()).unwrap_or_default();
    let is_of_answer = kind == "answer";
    let answer = lang::Answer::typed(&model, lab.state.typed(key::SOLUTION)).ok().filter(|_| is_of_answer);
    let (mut statements, mut values) = (Vec::new(), Vec::new());
    for line in model.echo() {
        match line.kind {
            // A slider's range is no part of the problem.
            EchoKind::Parameter => values.push(formula(&without_range(&line.mathml))),
            EchoKind::InitialValue | EchoKind::Guess | EchoKind::Span => values.push(formula(&line.mathml)),
            EchoKind::Window => {}
            _ => statements.push(formula(&line.mathml)),
        }
    }
    let answers = answer
        .iter()
        .flat_map(lang::Answer::mathml)
        .map(|line| [words("Answer:", Face::Words), formula(&line)].concat());
    let between = Run::new(",\u{2003}", Face::Upright);
    let groups = [statements, values, answers.collect()];
    let mut lines: Vec<Line> =
        groups.into_iter().flat_map(|group| set(group, &between, FORMULA_SIZE, room)).collect();
    if lines.len() > MOST_LINES {
        let left = format!(
            "… and {} of the model, left out here.",
            number::counted((lines.len() + 1 - MOST_LINES) as u64, "more line")
        );
        lines.truncate(MOST_LINES - 1);
        lines.extend(paragraph(&left, Face::Words, WORDS_SIZE, room));
    }
    lines.insert(0, Line::gap(GAP));
    if !is_of_answer {
        lines.push(Line::gap(GAP / 2.0));
        lines.extend(set(methods(lab, &model, &kind), &Run::new(" ", Face::Words), WORDS_SIZE, room));
    }
    lines
}

fn without_range(mathml: &str) -> String {
    mathml.split_once(r#"<mspace width="1em">"#).map_or(mathml.into(), |(value, _)| format!("{value}</math>"))
}

/// Words whose exponents are raised.
fn sentence(text: &Html) -> Vec<Run> {
    let part = |(index, part): (usize, &str)| {
        let plain = Html::trusted(part).plain();
        match index % 2 {
            0 => plain.split_inclusive(' ').map(|word| Run::new(word, Face::Words)).collect(),
            _ => vec![Run::raised(plain)],
        }
    };
    text.as_str().replace("</sup>", "<sup>").split("<sup>").enumerate().flat_map(part).collect()
}

/// A sentence for each method, and what the check found.
fn methods(lab: &Lab, model: &Model, kind: &str) -> Vec<Vec<Run>> {
    let (spec, state) = (&lab.spec, &lab.state);
    let mark = if let Check::Done(mark) = &lab.display.check { Some(mark.text.clone()) } else { None };
    if model.is_discrete() {
        let seed = model
            .is_random()
            .then(|| html!(", with seed {}", number::typed(state.number(key::SEED).unwrap_or(0.0))));
        return vec![sentence(&html!("Iterated step by step{}.", seed))];
    } else if kind == "shooting" {
        return vec![words(
            "Each shot is an initial value problem, solved with adaptive steps.",
            Face::Words,
        )];
    } else if model.boundary().is_some() {
        return vec![sentence(&html!("Solved by collocation. {}", mark))];
    } else if !model.has_start() {
        return vec![words("With no initial values, the curves are sample solutions.", Face::Words)];
    }
    let [step, tolerance] = [settings::step(spec, state, model), settings::tolerance(spec, state)]
        .map(|value| number::rounded(value, 8));
    let methods = Some(state.methods(Some(model)))
        .filter(|methods| !methods.is_empty())
        .unwrap_or(vec![Method::default()]);
    let groups = [false, true].map(|adapts| {
        let titles: Vec<&str> = methods
            .iter()
            .filter(|&&own| settings::adapts(state, own) == adapts)
            .map(|own| own.title())
            .collect();
        let how = if adapts {
            html!("adaptive steps at tolerance {}", tolerance)
        } else {
            html!("step h = {}", step)
        };
        (!titles.is_empty())
            .then(|| html!("Method{}: {}; {}.", (titles.len() > 1).then_some("s"), titles.join(", "), how))
    });
    let check = mark.filter(|_| groups[1].is_some());
    groups.into_iter().flatten().chain(check).map(|text| sentence(&text)).collect()
}
