//! Reads a `question` block, and computes the answers of each of its variants.

use super::fill::{Medium, fill};
use super::form::Form;
use super::label::Wording;
use super::probe::{Amount, Probe, first_message};
use super::{Inline, Problem, decode, design, is_name, line_of, parse, rewrite, steps, take_text};
use course::question::{
    Choice, Condition, Formulas, Goal, Grade, Judge, Question, Sitting, Task, Variable, Variant,
};
use lab::number::{self, Known};
use lab::{Html, html, style};
use serde::Deserialize;
use std::collections::BTreeMap;
use toml::{Table, Value};

const MOST_VARIANTS: usize = 6;
/// Values under these keys are Markdown.
const PROSE: [&str; 7] = ["prompt", "hints", "solution", "says", "text", "label", "unit"];

/// What every kind of question has, once its numbers are filled in. `docs/questions.md` describes the keys.
#[derive(Deserialize)]
struct Common {
    prompt: Html,
    hints: Vec<Html>,
    solution: Html,
    #[serde(flatten)]
    rest: Table,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase", deny_unknown_fields)]
enum Declared {
    Number {
        answer: Amount,
        within: Amount,
        label: Html,
        #[serde(default)]
        unit: Html,
        #[serde(default)]
        slips: Vec<Slip>,
    },
    Matrix {
        answer: Vec<Vec<Amount>>,
        within: Amount,
        label: Html,
        #[serde(default)]
        slips: Vec<MatrixSlip>,
    },
    Steps(steps::Declared),
    Method(design::Declared),
    Formula {
        answer: OneOrMore<String>,
        label: Option<OneOrMore<Html>>,
        #[serde(default)]
        variables: BTreeMap<String, [f64; 2]>,
        #[serde(default)]
        whole: Vec<String>,
        within: Option<f64>,
        #[serde(default)]
        slips: Vec<Slip>,
    },
    Choice {
        options: Vec<Choice>,
    },
    Goal {
        lab: String,
        #[serde(default)]
        methods: Vec<String>,
        #[serde(default)]
        free: bool,
        conditions: Vec<Condition>,
        /// What to enter in the lab to meet the goal. Only the tests read it.
        #[serde(rename = "witness")]
        _witness: Table,
    },
}

#[derive(Deserialize)]
#[serde(untagged)]
enum OneOrMore<T> {
    One(T),
    More(Vec<T>),
}

impl<T> OneOrMore<T> {
    fn all(self) -> Vec<T> {
        match self {
            Self::One(one) => vec![one],
            Self::More(more) => more,
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Slip {
    value: String,
    says: Html,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MatrixSlip {
    /// Row and column, from 1.
    at: [usize; 2],
    value: String,
    says: Html,
}

/// The whole element of a question as it opens.
pub fn question_html(question: Question) -> String {
    // Escaped so that nothing in it can end the script element.
    let json = serde_json::to_string(&question).unwrap_or_default().replace('<', "\\u003c");
    let id = question.id.clone();
    let element = html!(
        r#"<section class="question" id="question-{}" data-question="{}" data-state="idle" aria-labelledby="{}-name"><form>{}</form><script type="application/json">{}</script></section>"#,
        id,
        id,
        id,
        course::question::form(&Sitting::new(question)),
        Html::trusted(json)
    );
    element.as_str().into()
}

/// `number` counts the lesson's questions from 1.
///
/// # Errors
/// If the block is not a question, or an answer cannot be computed.
pub fn read_question(source: &str, number: usize, inline: Inline) -> Result<Question, Problem> {
    let mut table = parse(source)?;
    let id = take_text(&mut table, "id");
    if !is_name(&id) {
        let message = "a question needs an `id` of letters, digits and hyphens".into();
        return Err(Problem { line: 1, message });
    }
    let given = table.remove("given").map(|given| decode(given, source, line_of(source, "given")));
    let given = given.transpose()?.unwrap_or_default();
    let mut dice = Dice::seeded(&id);
    let variants = draw(&given, &mut dice)
        .into_iter()
        .map(|known| variant(table.clone(), known, source, inline, &mut dice));
    Ok(Question { number, variants: variants.collect::<Result<_, _>>()?, id })
}

/// The same rolls for the same question on every build, so that saved work still fits.
struct Dice(u64);

impl Dice {
    fn seeded(name: &str) -> Self {
        Self(name.bytes().fold(1, |seed: u64, byte| seed.wrapping_mul(31).wrapping_add(byte.into())))
    }

    /// Knuth's linear congruential generator.
    fn roll(&mut self, sides: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % sides.max(1)
    }
}

/// The first of every list, then different draws from them.
fn draw(given: &BTreeMap<String, Vec<f64>>, dice: &mut Dice) -> Vec<Known> {
    let mut draws: Vec<Known> = Vec::new();
    for round in 0..20 * MOST_VARIANTS {
        let pick = |(name, values): (&String, &Vec<f64>)| {
            Some((name.clone(), *values.get(if round == 0 { 0 } else { dice.roll(values.len()) })?))
        };
        let known = given.iter().filter_map(pick).collect();
        if draws.len() < MOST_VARIANTS && !draws.contains(&known) {
            draws.push(known);
        }
    }
    draws
}

fn variant(
    mut table: Table,
    mut known: Known,
    source: &str,
    inline: Inline,
    dice: &mut Dice,
) -> Result<Variant, Problem> {
    let at = |text| move |message: String| Problem::at(source, text, message);
    let model = fill(&take_text(&mut table, "model"), &known, Medium::Code).map_err(at("model"))?;
    let finds: Vec<Table> = table.remove("find").map_or(Ok(Vec::new()), |finds| decode(finds, source, 1))?;
    for mut find in finds {
        let name = take_text(&mut find, "name");
        render(&mut find, &known, source, inline)?;
        let mut probe: Probe = decode(find, source, 1)?;
        if probe.model.is_empty() && number::read_with(&probe.value, &known).is_err() {
            probe.model.clone_from(&model);
        }
        let value = probe.read(&known).map_err(|problem| {
            Problem::at(source, &format!("\"{name}\""), format!("cannot find `{name}`: {problem}"))
        })?;
        known.insert(name, value);
    }
    let wording = wording(&mut table, &known).map_err(at("label"))?;
    render(&mut table, &known, source, inline)?;
    let Common { prompt, hints, solution, rest } = decode(table, source, 1)?;
    let declared = decode(rest, source, 1)?;
    if hints.is_empty() {
        return Err(Problem::at(source, "hints", "a question needs a hint"));
    }
    let task = task(declared, &wording, &model, &known, dice).map_err(at("kind"))?;
    Ok(Variant { prompt, hints, solution, task })
}

/// Takes out the keys that only say how an answer may be typed.
fn wording(table: &mut Table, known: &Known) -> Result<Wording, String> {
    let texts = |key: &str, value: Option<Value>| -> Result<Vec<String>, String> {
        let texts = value.map_or(Ok(Vec::new()), |value| value.try_into().map(OneOrMore::<String>::all));
        let texts = texts.map_err(|_| format!("`{key}` must be text, or a list of texts"))?;
        texts.iter().map(|text| fill(text, known, Medium::Code)).collect()
    };
    Ok(Wording {
        labels: texts("label", table.get("label").cloned())?,
        unit: texts("unit", table.get("unit").cloned())?.concat(),
        called: texts("called", table.remove("called"))?,
        units: texts("units", table.remove("units"))?,
    })
}

/// Fills in the numbers everywhere, and turns prose into HTML.
fn render(table: &mut Table, known: &Known, source: &str, inline: Inline) -> Result<(), Problem> {
    rewrite(table, source, &|key, text| match PROSE.contains(&key) {
        true => inline(&fill(text, known, Medium::Markdown)?),
        false => fill(text, known, Medium::Code),
    })
}

/// The task, if it marks the author's own answer right.
fn passing(task: Task, answers: &[String]) -> Result<Task, String> {
    let verdict = task.mark(answers, None);
    match verdict.grade {
        Grade::Right => Ok(task),
        _ => Err(format!("the question's own answer fails: {}", verdict.says.plain())),
    }
}

fn task(
    declared: Declared,
    wording: &Wording,
    model: &str,
    known: &Known,
    dice: &mut Dice,
) -> Result<Task, String> {
    let slip = |value: &str, says: &Html| number::read_with(value, known).map(|value| (value, says.clone()));
    Ok(match declared {
        Declared::Number { answer, within, label, unit, slips } => {
            let slips = slips.iter().map(|own| slip(&own.value, &own.says)).collect::<Result<_, _>>()?;
            let opening = html!("<div class=\"answer\"><span>{}</span>", label);
            let mut form = Form::new(within.value(known)?, opening);
            form.blank(label, wording.quantity(), answer.value(known)?, slips);
            form.markup.push(html!("<span>{}</span></div>", unit));
            Task::Blanks(form.finish())
        }
        Declared::Matrix { answer, within, label, slips } => {
            let opening = html!(
                "<div class=\"answer\"><span>{}</span><table class=\"matrix\" role=\"presentation\">",
                label
            );
            let (mut form, mut places) = (Form::new(within.value(known)?, opening), 0..);
            for (row, entries) in (1..).zip(&answer) {
                form.markup.push(html!("<tr>"));
                for ((column, entry), place) in (1..).zip(entries).zip(&mut places) {
                    let own = slips.iter().filter(|slip| slip.at == [row, column]);
                    let own = own.map(|own| slip(&own.value, &own.says)).collect::<Result<_, _>>()?;
                    let quantity = wording.entry(place, answer.len() * entries.len());
                    form.markup.push(html!("<td>"));
                    form.blank(html!("row {}, column {}", row, column), quantity, entry.value(known)?, own);
                    form.markup.push(html!("</td>"));
                }
                form.markup.push(html!("</tr>"));
            }
            form.markup.push(html!("</table></div>"));
            Task::Blanks(form.finish())
        }
        Declared::Steps(steps) => Task::Blanks(steps.blanks(model, known)?),
        Declared::Formula { answer, label, variables, whole, within, slips } => {
            if let Some(name) = whole.iter().find(|name| !variables.contains_key(*name)) {
                return Err(format!("`whole` names `{name}`, which is not among the `variables`"));
            }
            let (mut labels, mut unknowns) = (label.map(OneOrMore::all).unwrap_or_default(), Vec::new());
            let answers = answer.all();
            let judge = if variables.is_empty() {
                let compiled = lang::compile_open(model, &[]).map_err(first_message)?;
                unknowns.extend(compiled.unknowns().iter().filter(|name| !name.ends_with('\'')).cloned());
                let is_implicit =
                    lang::Answer::typed(&compiled, &answers.join("\n")).is_ok_and(|own| own.is_implicit());
                if is_implicit && labels.is_empty() {
                    labels.push(html!("Solution:"));
                }
                match study::posed(compiled.clone()).map(drop) {
                    Ok(()) if is_implicit && slips.is_empty() => Judge::Implicit(model.into()),
                    Ok(()) if is_implicit => {
                        return Err("a question for an implicit solution takes no `slips`".into());
                    }
                    Ok(()) => Judge::Substitution(model.into()),
                    Err(errors) if compiled.unstarted().len() < compiled.unknowns().len() => {
                        return Err(first_message(errors));
                    }
                    Err(_) if slips.is_empty() => Judge::General(model.into()),
                    Err(_) => return Err("a question for a general solution takes no `slips`".into()),
                }
            } else {
                let variable = |(name, range)| Variable { is_whole: whole.contains(&name), name, range };
                Judge::Value(variables.into_iter().map(variable).collect())
            };
            if labels.is_empty() {
                labels = unknowns.iter().map(|name| html!("{} =", style::symbol(name))).collect();
            }
            let slips = slips.into_iter().map(|slip| (slip.value, slip.says)).collect();
            if labels.len() != answers.len() {
                return Err("a formula needs one `label` for each `answer`".into());
            }
            let names = |field| wording.names(field, unknowns.get(field).map_or("", String::as_str));
            let task = Task::Formulas(Formulas {
                names: (0..labels.len()).map(names).collect(),
                labels,
                answers: answers.clone(),
                slips,
                within: within.unwrap_or(1e-4),
                judge,
            });
            passing(task, &answers)?
        }
        Declared::Method(declared) => {
            let design = declared.design(known)?;
            let answer = [design.answer.clone()];
            passing(Task::Method(design), &answer)?
        }
        Declared::Choice { mut options } => {
            if options.iter().filter(|option| option.right).count() != 1
                || options.iter().any(|option| option.says.is_empty())
            {
                return Err("a choice needs one right option, and a reason for every option".into());
            }
            (1..options.len()).for_each(|index| options.swap(index, dice.roll(index + 1)));
            Task::Choice(options)
        }
        Declared::Goal { lab, methods, free, mut conditions, .. } => {
            for condition in &mut conditions {
                condition.holds = number::substitute(&condition.holds, known);
            }
            Task::Goal(Goal { lab, methods, free, conditions })
        }
    })
}
