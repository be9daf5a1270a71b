//! Is a formula a solution, and is it the general one?
//!
//! The answer is differentiated exactly and put into the equations, at `times` of every scale and for several
//! `members` of its family. A residual counts once rounding cannot account for it, so no tolerance depends on units.
//! `trial` does that and `jumps` looks at the joins of a piecewise answer. `conditions` fits the constants to the
//! initial values, and the rank of the Wronskian says how many of the constants are independent.

mod conditions;
mod jumps;
mod members;
mod spots;
mod times;
mod trace;
mod trial;
mod verdict;
pub mod words;

pub use members::Member;
pub use trace::{Trace, Traced};
pub use verdict::{Flaw, Judged, Miss, Residual, Verdict};

use crate::{Analysis, Halt, Studied, Study};
use lang::Answer;
use numeric::Interval;
use trial::Trial;

/// Fitting constants takes long, so it is done for only so many values of the letters.
const MOST_FITS: usize = 4;
const MOST_PARAMETERS_MOVED: usize = 6;
/// A parameter is multiplied by the first and gains the second, so that it is neither 0, 1 nor what it was.
const MOVE: [f64; 2] = [1.37, 0.11];

/// The verdict on an answer. It carries its own model, which may have letters that the study's lacks.
#[derive(PartialEq)]
pub struct Judge {
    pub answer: Answer,
    /// The relative difference that is let pass, for rounded coefficients. With 0, only rounding is.
    pub within: f64,
}

impl Analysis for Judge {
    type Finding = Judged;

    fn run(&self, study: &mut Study) -> Studied<Judged> {
        let (answer, model) = (&self.answer, self.answer.model());
        let members = members::all(answer);
        let mut judged = Judged::new(members[0].clone());
        // A family may keep to one sign of a root on part of the line only. One curve must do so on the span.
        let is_bound = model.has_span() || answer.constants().is_empty();
        let strict = is_bound.then(|| times::span(model));
        let (mut live, mut has_value) = (Vec::new(), false);
        for (index, member) in members.iter().enumerate() {
            study.tick(index as f64 / members.len() as f64)?;
            let Ok(answer) = answer.with(&member.letters) else { continue };
            let trial = Trial { answer: &answer, constants: &member.constants, within: self.within, strict };
            match trial.run(study, index < members::ORDINARY)? {
                Err(flaw) => {
                    return Ok(Judged {
                        verdict: Verdict::NotASolution(flaw),
                        ..Judged::new(member.clone())
                    });
                }
                Ok(passed) if passed.is_telling => {
                    if live.is_empty() {
                        judged.member = member.clone();
                    }
                    judged.independent = judged.independent.max(passed.independent);
                    judged.keeps_one_root |= passed.keeps_one_root;
                    live.push((member, answer));
                }
                Ok(passed) => has_value |= passed.has_value,
            }
        }
        if live.is_empty() {
            let flaw = if has_value { Flaw::LostInRounding } else { Flaw::NoValue };
            return Ok(Judged { verdict: Verdict::NotASolution(flaw), ..judged });
        }
        judged.only_for = self.special_parameter(study, &judged.member, strict)?;

        let is_general = judged.independent == model.unknowns().len() && !model.has_delays();
        judged.verdict = if is_general { Verdict::General } else { Verdict::Solution };
        let fits = match (answer.letters(), answer.constants()) {
            _ if !conditions::are_given(model) => 0,
            ([], _) => 1,
            (_, []) => live.len(),
            _ => MOST_FITS,
        };
        for (index, (member, answer)) in live.iter().take(fits).enumerate() {
            match conditions::meet(study, answer, self.within)? {
                Ok(constants) if index == 0 => {
                    (judged.member, judged.meets_conditions) =
                        (Member { constants, ..(*member).clone() }, true)
                }
                Ok(_) => {}
                Err(miss) => {
                    (judged.member, judged.meets_conditions) = ((*member).clone(), false);
                    if !is_general {
                        judged.verdict = Verdict::FailsConditions(miss);
                    }
                    break;
                }
            }
        }
        Ok(judged)
    }
}

impl Judge {
    /// A parameter for whose present value alone the answer holds, as `cos(w^2 t)` does for w = 1.
    fn special_parameter(
        &self,
        study: &mut Study,
        member: &Member,
        strict: Option<Interval>,
    ) -> Studied<Option<(String, f64)>> {
        let parameters = self.answer.model().parameters().iter();
        let own = parameters.filter(|known| !known.whole && !self.answer.letters().contains(&known.name));
        for parameter in own.take(MOST_PARAMETERS_MOVED) {
            let moved =
                (parameter.name.clone(), MOVE[0] * parameter.value + MOVE[1].copysign(parameter.value));
            let Ok(answer) = self.answer.with(&[&member.letters[..], &[moved]].concat()) else { continue };
            let trial = Trial { answer: &answer, constants: &member.constants, within: self.within, strict };
            if trial.run(study, false)?.is_err_and(|flaw| !flaw.is_of_a_root()) {
                return Ok(Some((parameter.name.clone(), parameter.value)));
            }
        }
        Ok(None)
    }
}

/// The verdict, for a caller that has no study and nothing to call it off.
pub fn judge(answer: &Answer, within: f64) -> Result<Judged, Halt> {
    Judge { answer: answer.clone(), within }
        .run(&mut Study::new(answer.model().clone(), &mut crate::Unlimited))
}
