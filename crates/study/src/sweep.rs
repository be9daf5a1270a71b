//! A model run again and again, as one of its numbers goes through a range.

use crate::runs::Runs;
use crate::study::begin;
use lang::{Diagnostic, Model, Settings};
use numeric::rounding::round_to;

/// Rounding to so many digits takes the round-off out of a swept value.
const DIGITS: usize = 14;

/// The number that is swept.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    Parameter(String),
    /// The initial value at this place in the state.
    Start(usize),
}

impl Input {
    pub fn set(&self, model: &Model, value: f64) -> Result<Model, Vec<Diagnostic>> {
        match self {
            Self::Parameter(name) => model.with(&[(name.clone(), value)]),
            Self::Start(unknown) => {
                let mut state = model.initial_state().to_vec();
                state[*unknown] = value;
                Ok(model.starting_from(model.initial_time(), &state, model.span()))
            }
        }
    }

    /// A run for each of the values.
    pub fn runs<'a>(&'a self, model: &Model, values: &'a [f64], settings: &'a Settings) -> Runs<'a> {
        let model = model.clone();
        Runs::new(values.len(), move |index| begin(&self.set(&model, values[index])?, settings))
    }
}

/// At least two round values with both ends among them, at equal differences or equal ratios.
pub fn spaced([from, to]: [f64; 2], count: usize, is_geometric: bool) -> Vec<f64> {
    let value = |index: usize| match index as f64 / (count - 1) as f64 {
        share if is_geometric => from * libm::pow(to / from, share),
        share => from * (1.0 - share) + to * share,
    };
    // Rounding must not leave 10⁻¹⁷ where the range passes through 0.
    let noise = if from * to < 0.0 { 1e-14 * (to - from).abs() } else { 0.0 };
    (0..count)
        .map(value)
        .map(|value| if value.abs() < noise { 0.0 } else { round_to(value, DIGITS) })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_round() {
        assert_eq!(spaced([-0.1, 0.2], 4, false), [-0.1, 0.0, 0.1, 0.2]);
        assert_eq!(spaced([1000.0, 1.0], 4, true), [1000.0, 100.0, 10.0, 1.0]);
    }

    #[test]
    fn a_parameter_or_a_start_is_set_and_a_refusal_is_a_finding() {
        let (model, mut meter) =
            (lang::compile("k = 1; y' = -k y; y(0) = 2; t in 0..1").unwrap(), crate::Unlimited);
        let mut study = crate::Study::new(model.clone(), &mut meter);
        let mut end = |input: Input| {
            let solved = input.runs(&model, &[3.0], &Settings::default()).next(&mut study).unwrap().ok()?;
            Some(solved.state(solved.len() - 1)[0])
        };
        assert!((end(Input::Parameter("k".into())).unwrap() - 2.0 * libm::exp(-3.0)).abs() < 1e-7);
        assert!((end(Input::Start(0)).unwrap() - 3.0 * libm::exp(-1.0)).abs() < 1e-7);
        assert_eq!(end(Input::Parameter("absent".into())), None);
    }
}
