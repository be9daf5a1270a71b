//! The numbers of a question's variants.

use lab::number::{self, Known};
use numeric::rounding::round_to;
use serde::Deserialize;
use std::collections::BTreeMap;

/// So many variants come from the listed numbers alone. Saved work names them by place, so they never change.
const LISTED_VARIANTS: usize = 6;
const LISTED_ROUNDS: usize = 20 * LISTED_VARIANTS;
const FRESH_ROUNDS: usize = 3000;
const MOST_IN_A_RANGE: f64 = 10_000.0;
/// A sum of steps is rounded to so many figures, so that it reads as a decimal.
const FIGURES: usize = 12;

/// The same rolls for the same question on every build, so that saved work still fits.
pub struct Dice(u64);

impl Dice {
    pub fn seeded(name: &str) -> Self {
        Self(name.bytes().fold(1, |seed: u64, byte| seed.wrapping_mul(31).wrapping_add(byte.into())))
    }

    /// Knuth's linear congruential generator.
    pub fn roll(&mut self, sides: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % sides.max(1)
    }
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`given` takes numbers, and ranges such as \"0.5..3 by 0.25\"")]
pub enum Values {
    Number(f64),
    Range(String),
    List(Vec<Values>),
}

#[derive(Default)]
struct Choices {
    listed: Vec<f64>,
    /// Those, and the members of the ranges.
    all: Vec<f64>,
}

impl Choices {
    fn add(&mut self, values: &Values) -> Result<(), String> {
        match values {
            Values::Number(value) => {
                self.listed.push(*value);
                self.all.push(*value);
            }
            Values::Range(text) => self.all.extend(range(text)?),
            Values::List(list) => list.iter().try_for_each(|values| self.add(values))?,
        }
        Ok(())
    }
}

/// `1..9`, or `0.5..3 by 0.25`.
fn range(text: &str) -> Result<Vec<f64>, String> {
    let problem = || {
        format!(
            "`{text}` is no range: write one that rises, as in \"2..9\" or \"0.5..3 by 0.25\", of at most 10,000 numbers"
        )
    };
    let (ends, step) = text.split_once("by").unwrap_or((text, "1"));
    let (from, to) = ends.split_once("..").ok_or_else(problem)?;
    let [from, to, step] = [from, to, step].map(|part| number::read(part).unwrap_or(f64::NAN));
    let steps = round_to((to - from) / step, FIGURES).floor();
    if !(step > 0.0 && (1.0..MOST_IN_A_RANGE).contains(&steps)) {
        return Err(problem());
    }
    let member = |k: usize| round_to(step * (round_to(from / step, FIGURES + 2) + k as f64), FIGURES);
    Ok((0..=steps as usize).map(member).collect())
}

pub struct Given(Vec<(String, Choices)>);

impl Given {
    pub fn new(typed: &BTreeMap<String, Values>) -> Result<Self, String> {
        let read = |(name, values): (&String, &Values)| {
            let mut choices = Choices::default();
            choices.add(values).map(|()| (name.clone(), choices))
        };
        typed.iter().map(read).collect::<Result<_, _>>().map(Self)
    }

    pub fn has_ranges(&self) -> bool {
        self.0.iter().any(|(_, choices)| choices.all.len() > choices.listed.len())
    }

    /// The first of every list, then different draws from the lists. There are none unless each name has a list.
    pub fn listed(&self, dice: &mut Dice) -> Vec<Known> {
        let mut draws: Vec<Known> = Vec::new();
        let is_unlisted =
            |(_, choices): &(String, Choices)| choices.listed.is_empty() && !choices.all.is_empty();
        for round in (0..LISTED_ROUNDS).filter(|_| !self.0.iter().any(is_unlisted)) {
            let pick = |(name, Choices { listed, all }): &(String, Choices)| {
                // One number and a range may join a question that is in use, and leave its draws as they were.
                let is_fixed = round == 0 || listed.len() == 1 && all.len() > 1;
                Some((name.clone(), *listed.get(if is_fixed { 0 } else { dice.roll(listed.len()) })?))
            };
            let known = self.0.iter().filter_map(pick).collect();
            if draws.len() < LISTED_VARIANTS && !draws.contains(&known) {
                draws.push(known);
            }
        }
        draws
    }

    /// Draws from the lists and the ranges together. They may repeat.
    pub fn fresh(&self, mut dice: Dice) -> impl Iterator<Item = Known> {
        (0..FRESH_ROUNDS).map(move |_| {
            let pick = |(name, Choices { all, .. }): &(String, Choices)| {
                Some((name.clone(), *all.get(dice.roll(all.len()))?))
            };
            self.0.iter().filter_map(pick).collect()
        })
    }
}

/// Whether some numbers fail one of a question's conditions. One that names a number not yet known is passed over,
/// unless these are all.
pub fn fails(conditions: &[String], known: &Known, are_all: bool) -> Result<bool, String> {
    for condition in conditions {
        match number::read_with(&format!("if {condition} then 1 else 0"), known) {
            Ok(0.0) => return Ok(true),
            Err(_) if are_all => {
                return Err(format!(
                    "`{condition}` is no comparison of the question's numbers, or uses a function that the language lacks"
                ));
            }
            _ => {}
        }
    }
    Ok(false)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_holds_plain_decimals_up_to_its_end() {
        assert_eq!(range("-0.3..0.35 by 0.1").unwrap(), [-0.3, -0.2, -0.1, 0.0, 0.1, 0.2, 0.3]);
        assert_eq!(range("0.1..0.7 by 0.3").unwrap(), [0.1, 0.4, 0.7]);
        assert_eq!(range("2..4").unwrap(), [2.0, 3.0, 4.0]);
        assert!(
            ["3..1", "1..2 by 0", "0..1 by 1e-9", "a..b", "5"].into_iter().all(|text| range(text).is_err())
        );
    }
}
