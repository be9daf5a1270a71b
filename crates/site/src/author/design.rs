//! The keys of a question that asks for a method.

use super::probe::Amount;
use course::question::{Design, Family};
use lab::number::Known;
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Declared {
    answer: String,
    order: Amount,
    stages: Option<Amount>,
    steps: Option<Amount>,
    implicit: Option<bool>,
    #[serde(default)]
    nodes: BTreeMap<String, Amount>,
    zero_stable: Option<bool>,
    a_stable: Option<bool>,
    interval: Option<Amount>,
}

impl Declared {
    pub fn design(self, known: &Known) -> Result<Design, String> {
        let count = |key: &str, amount: &Amount| match amount.value(known)? {
            value if value >= 1.0 && value.fract() == 0.0 => Ok(value as usize),
            value => Err(format!("`{key}` must be a whole number from 1, but it is {value}")),
        };
        let family = match (&self.stages, &self.steps) {
            (Some(_), Some(_)) => {
                return Err("a method is asked for by `stages` or by `steps`, not both".into());
            }
            (Some(stages), None) => Some(Family::RungeKutta { stages: count("stages", stages)? }),
            (None, Some(steps)) => Some(Family::Multistep { steps: count("steps", steps)? }),
            (None, None) => None,
        };
        let stages = if let Some(Family::RungeKutta { stages }) = family { stages } else { 0 };
        let node = |(name, amount): (&String, &Amount)| {
            let stage = (1..=stages.min(ode::MAX_STAGES)).find(|stage| *name == format!("c{stage}"));
            let stage =
                stage.ok_or(format!("`nodes` are c1, c2 and so on up to `stages`, so not `{name}`"))?;
            Ok((stage, amount.value(known)?))
        };
        let interval = self.interval.map(|length| length.value(known)).transpose()?;
        if interval.is_some_and(|length| length <= 0.0) {
            return Err("`interval` is a length, so it is positive".into());
        }
        Ok(Design {
            family,
            is_implicit: self.implicit,
            nodes: self.nodes.iter().map(node).collect::<Result<_, String>>()?,
            order: count("order", &self.order)? as u32,
            is_zero_stable: self.zero_stable,
            is_a_stable: self.a_stable,
            interval,
            answer: self.answer,
        })
    }
}
