//! The names that a formula may use, and the points at which it is tried.

use super::entry::{CLOCK, explain, refuse_condition};
use lab::{Html, html, style};
use lang::{Formula, Model};
use numeric::kronecker;
use serde::{Deserialize, Serialize};

const SAMPLES: u32 = 24;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Judge {
    /// By value, with each variable sampled in its range.
    Value(Vec<Variable>),
    /// By substitution into this model, with one formula for each of its unknowns.
    Substitution(String),
    /// The same for a model with no initial values, whose general solution is wanted.
    General(String),
    /// The same for one equation with initial values, whose solution may be left implicit.
    Implicit(String),
}

impl Judge {
    /// Whether an entry is a whole statement, which may be a relation, and not a formula with values.
    pub(super) fn takes_statements(&self) -> bool {
        matches!(self, Self::General(_) | Self::Implicit(_))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    pub range: [f64; 2],
    pub is_whole: bool,
}

pub(super) struct Scope {
    pub model: Model,
    /// The time and the state. What a formula must not use is NaN.
    pub points: Vec<(f64, Vec<f64>)>,
    pub variables: Vec<String>,
}

/// Spread evenly but never at a round number, where a wrong formula might agree by chance.
fn sample([low, high]: [f64; 2], count: u32, variable: usize) -> f64 {
    low + kronecker::coordinate(count + 1, variable) * (high - low)
}

pub(super) fn agree(a: f64, b: f64, scale: f64, within: f64) -> bool {
    a.is_finite() && b.is_finite() && (a - b).abs() <= within * scale.max(b.abs())
}

/// A model that only gives the names a meaning. Their derivatives all depend on the clock, so have no value.
pub(super) fn declaring<'a>(names: impl Iterator<Item = &'a str>) -> Option<Model> {
    let text: String = names.map(|name| format!("{name}' = exp({CLOCK}); {name}(0) = 0\n")).collect();
    lang::compile(&format!("{text}{CLOCK} in 0..1")).ok()
}

impl Scope {
    pub fn new(judge: &Judge) -> Option<Self> {
        match judge {
            Judge::Value(variables) => {
                let value = |count, (index, variable): (usize, &Variable)| {
                    let value = sample(variable.range, count, index);
                    if variable.is_whole { value.round() } else { value }
                };
                let state = |count| variables.iter().enumerate().map(|each| value(count, each)).collect();
                Some(Self {
                    model: declaring(variables.iter().map(|variable| variable.name.as_str()))?,
                    points: (0..SAMPLES).map(|count| (f64::NAN, state(count))).collect(),
                    variables: variables.iter().map(|variable| variable.name.clone()).collect(),
                })
            }
            Judge::Substitution(text) | Judge::General(text) | Judge::Implicit(text) => {
                let model = lang::compile_open(text, &[]).ok()?;
                let unknown = vec![f64::NAN; model.unknowns().len()];
                let points =
                    (0..SAMPLES).map(|count| (sample(model.span().into(), count, 0), unknown.clone()));
                Some(Self { points: points.collect(), variables: vec![model.independent().into()], model })
            }
        }
    }

    pub fn read(&self, text: &str) -> Result<Formula, Html> {
        if text.is_empty() {
            return Err(html!("Type a formula first, such as <code>3 + 2e^(-t)</code>."));
        }
        refuse_condition(text)?;
        let allowed = || Html::join(self.variables.iter().map(|name| style::symbol(name)), ", ");
        let formula = self.model.formula(text).map_err(|errors| {
            html!("{} Write the answer in terms of {}.", explain(text, &errors), allowed())
        })?;
        let leans = |(t, state): &(f64, Vec<f64>)| {
            let known = |value: &f64| if value.is_nan() { 0.5 } else { *value };
            let filled: Vec<f64> = state.iter().map(known).collect();
            formula.value(*t, state).is_nan() && !formula.value(known(t), &filled).is_nan()
        };
        match self.points.iter().any(leans) {
            true => Err(html!("Give the answer in terms of {} alone.", allowed())),
            false => Ok(formula),
        }
    }

    pub fn values(&self, formula: &Formula) -> Vec<f64> {
        self.points.iter().map(|(t, state)| formula.value(*t, state)).collect()
    }
}
