//! Is a formula a solution, and is it the general one?
//!
//! The answer is differentiated exactly and put into the equations, at `times` of every scale and for several
//! `members` of its family. A residual counts once rounding cannot account for it, so no tolerance depends on units.
//! `trial` does that and `jumps` looks at the joins of a piecewise answer. `conditions` fits the constants to the
//! initial values, as `boundary` does to conditions at several points, and the rank of the Wronskian says how many of the constants are independent. `ending` finds how
//! long the solution of an initial-value problem lasts.

mod boundary;
mod conditions;
mod ending;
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
pub use verdict::{Flaw, Judged, Miss, Residual, Sign, Verdict};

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
        let upper = self.one_sign(study, &self.answer)?;
        let Some(lower) = self.answer.lower() else { return Ok(upper) };
        let upper = Judged { sign: Some(Sign::Upper), ..upper };
        let lower = Judged { sign: Some(Sign::Lower), ..self.one_sign(study, lower)? };
        // Both must solve the equation. In a family, the initial values may choose between them.
        let urgency = |judged: &Judged| match judged.verdict {
            Verdict::NotASolution(Flaw::NoValue) => 0,
            Verdict::FailsConditions(_) if !self.answer.constants().is_empty() => 1,
            Verdict::General | Verdict::Solution => 2 + u8::from(judged.meets_conditions),
            Verdict::Undecided => 4,
            Verdict::FailsConditions(_) => 5,
            Verdict::NotASolution(_) => 6,
        };
        Ok(if urgency(&lower) > urgency(&upper) { lower } else { upper })
    }
}

impl Judge {
    fn one_sign(&self, study: &mut Study, answer: &Answer) -> Studied<Judged> {
        let (model, mut judged) = (answer.model(), self.family(study, answer)?);
        let has_past = times::has_conditions(model)
            && !(times::is_bound(model) || model.is_discrete() || model.has_delays());
        if has_past && judged.verdict == Verdict::NotASolution(Flaw::NoValue) {
            return Ok(Judged { looks_back: true, ..self.family(study, &answer.looking_back())? });
        }
        if judged.is_complete(answer) && answer.constants().is_empty() && answer.letters().is_empty() {
            judged.ends = ending::first(answer);
            if has_past {
                let trial = Trial {
                    answer: &answer.looking_back(),
                    constants: &[],
                    within: self.within,
                    strict: None,
                };
                if let Err(Flaw::Residual(residual)) = trial.run(study, false)? {
                    judged.fails_before = Some(residual.t).filter(|&t| t < model.initial_time());
                }
            }
        }
        Ok(judged)
    }

    fn family(&self, study: &mut Study, answer: &Answer) -> Studied<Judged> {
        let model = answer.model();
        let members = members::all(answer);
        let mut judged = Judged::new(members[0].clone());
        // A family may keep to one sign of a root on part of the line only. One curve must do so on the span.
        let is_bound = times::is_bound(model) || answer.constants().is_empty();
        let strict = is_bound.then(|| times::span(model));
        let (mut live, mut has_value, mut other_root) = (Vec::new(), false, None);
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
                    judged.keeps_one_root |= passed.other_root.is_some();
                    live.push((member, answer));
                }
                Ok(passed) => {
                    has_value |= passed.has_value;
                    other_root = other_root.or(passed.other_root.map(|residual| (member, residual)));
                }
            }
        }
        if live.is_empty() {
            judged.verdict = match other_root {
                Some((member, residual)) => {
                    judged.member = member.clone();
                    Verdict::NotASolution(Flaw::Residual(residual))
                }
                None if has_value && !answer.is_implicit() => Verdict::Undecided,
                None => Verdict::NotASolution(Flaw::NoValue),
            };
            return Ok(judged);
        }
        judged.keeps_one_root |= other_root.is_some();
        judged.only_for = self.special_parameter(study, answer, &judged.member, strict)?;

        let is_general = judged.independent == model.unknowns().len() && !model.has_delays();
        judged.verdict = if is_general { Verdict::General } else { Verdict::Solution };
        let fits = match (answer.letters(), answer.constants()) {
            _ if !times::has_conditions(model) => 0,
            ([], _) => 1,
            (_, []) => live.len(),
            _ => MOST_FITS,
        };
        for (index, (member, answer)) in live.iter().take(fits).enumerate() {
            let met = match answer.model().boundary() {
                Some(boundary) => boundary::meet(study, answer, &boundary, self.within),
                None => conditions::meet(study, answer, self.within),
            };
            match met? {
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

    /// A parameter for whose present value alone the answer holds, as `cos(w^2 t)` does for w = 1.
    fn special_parameter(
        &self,
        study: &mut Study,
        answer: &Answer,
        member: &Member,
        strict: Option<Interval>,
    ) -> Studied<Option<(String, f64)>> {
        let parameters = answer.model().parameters().iter();
        let own = parameters.filter(|known| !known.whole && !answer.letters().contains(&known.name));
        for parameter in own.take(MOST_PARAMETERS_MOVED) {
            let moved =
                (parameter.name.clone(), MOVE[0] * parameter.value + MOVE[1].copysign(parameter.value));
            let Ok(answer) = answer.with(&[&member.letters[..], &[moved]].concat()) else { continue };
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
