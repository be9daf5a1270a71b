//! The keys of each kind of question, and the task that they set once their numbers are filled in.

use super::form::Form;
use super::given::Dice;
use super::label::Wording;
use super::probe::{Amount, first_message};
use super::{design, steps};
use course::question::{Behaviour, Blanks, Choice, Condition, Formulas, Goal, Grade, Judge, Task, Variable};
use lab::number::{self, Known};
use lab::{Html, html, style};
use serde::Deserialize;
use std::collections::BTreeMap;
use toml::Table;

/// Of a typed model's curves with the right ones.
const USUAL_AGREEMENT: f64 = 2e-3;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase", deny_unknown_fields)]
pub enum Declared {
    Number(Number),
    Model {
        compare: OneOrMore<String>,
        within: Option<f64>,
        #[serde(default)]
        slips: Vec<ModelSlip>,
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
    Goal(DeclaredGoal),
}

#[derive(Deserialize)]
pub struct DeclaredGoal {
    lab: String,
    #[serde(default)]
    methods: Vec<String>,
    #[serde(default)]
    free: bool,
    conditions: Vec<Condition>,
    witness: BTreeMap<String, String>,
    /// The keys of a number that is asked for first.
    #[serde(flatten)]
    first: Table,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Number {
    answer: Amount,
    within: Amount,
    label: Html,
    #[serde(default)]
    unit: Html,
    #[serde(default)]
    slips: Vec<Slip>,
}

impl Number {
    fn blanks(self, wording: &Wording, known: &Known) -> Result<Blanks, String> {
        let slips =
            self.slips.into_iter().map(|slip| Ok((number::read_with(&slip.value, known)?, slip.says)));
        let opening = html!("<div class=\"answer\"><span>{}</span>", self.label);
        let mut form = Form::new(self.within.value(known)?, opening);
        form.blank(
            self.label,
            wording.quantity(),
            self.answer.value(known)?,
            slips.collect::<Result<_, String>>()?,
        );
        form.markup.push(html!("<span>{}</span></div>", self.unit));
        Ok(form.finish())
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ModelSlip {
    model: String,
    says: Html,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum OneOrMore<T> {
    One(T),
    More(Vec<T>),
}

impl<T> OneOrMore<T> {
    pub fn all(self) -> Vec<T> {
        match self {
            Self::One(one) => vec![one],
            Self::More(more) => more,
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Slip {
    value: String,
    says: Html,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MatrixSlip {
    /// Row and column, from 1.
    at: [usize; 2],
    value: String,
    says: Html,
}

/// The task, if it marks the author's own answer right.
fn passing(task: Task, answers: &[String]) -> Result<Task, String> {
    let verdict = task.mark(answers, None);
    match verdict.grade {
        Grade::Right => Ok(task),
        _ => Err(format!("the question's own answer fails: {}", verdict.says.plain())),
    }
}

pub fn task(
    declared: Declared,
    wording: &Wording,
    model: &str,
    known: &Known,
    dice: &mut Dice,
) -> Result<Task, String> {
    let slip = |value: &str, says: &Html| number::read_with(value, known).map(|value| (value, says.clone()));
    Ok(match declared {
        Declared::Number(number) => Task::Blanks(number.blanks(wording, known)?),
        Declared::Model { compare, within, slips } => {
            let within = within.unwrap_or(USUAL_AGREEMENT);
            let mut behaviour =
                Behaviour { answer: model.into(), compare: compare.all(), within, slips: Vec::new() };
            let plain = passing(Task::Model(behaviour.clone()), &[model.into()])?;
            for ModelSlip { model, says } in slips {
                let verdict = plain.mark(std::slice::from_ref(&model), None);
                match verdict.grade {
                    Grade::Unread => {
                        return Err(format!("a slip's model cannot be read: {}", verdict.says.plain()));
                    }
                    Grade::Wrong => behaviour.slips.push((model, says)),
                    Grade::Right => {}
                }
            }
            Task::Model(behaviour)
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
        Declared::Goal(DeclaredGoal { lab, methods, free, mut conditions, witness, first }) => {
            for condition in &mut conditions {
                condition.holds = number::substitute(&condition.holds, known);
            }
            let first = (!first.is_empty())
                .then(|| first.try_into::<Number>().map_err(|error| error.message().to_owned()));
            let first = first.map(|number| number?.blanks(wording, known)).transpose()?;
            Task::Goal(Goal { lab, methods, free, conditions, first, witness: witness.into_iter().collect() })
        }
    })
}
