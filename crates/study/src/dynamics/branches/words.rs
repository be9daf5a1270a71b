//! The names and sentences that the command line and the diagram share.

use super::finding::{Doubt, End, Kind, Stability};
use crate::dynamics::unsuited::Unsuited;
use lang::Model;

/// Why there is no diagram over a parameter.
pub fn objection(unsuited: Unsuited, model: &Model, parameter: &str) -> String {
    unsuited.explain("There are no branches to follow", model, parameter)
}

/// The kind of a doubt, and a sentence on it.
pub fn caveat(
    doubt: &Doubt,
    model: &Model,
    parameter: &str,
    number: &dyn Fn(f64) -> String,
) -> (&'static str, String) {
    let rests = if model.is_discrete() { "fixed points" } else { "equilibria" };
    match doubt {
        Doubt::Lost(at) => {
            let (name, value, first) = (&model.unknowns()[0], number(at[at.len() - 1]), number(at[0]));
            let text = format!(
                "A branch was lost at {parameter} = {value}, {name} = {first}. It may have a corner or a jump there."
            );
            ("lost-branch", text)
        }
        Doubt::CutShort => {
            let text = "There are more branches, or longer ones, than were followed. A window such as x in -4..4 narrows the search.";
            ("incomplete", text.replace(" x ", &format!(" {} ", model.unknowns()[0])))
        }
        Doubt::Degenerate => (
            "degenerate",
            format!("Some {rests} are multiple or not isolated. They cannot be followed, and are left out."),
        ),
        Doubt::Multiple(value) => {
            let value = number(*value);
            let text = format!(
                "At {parameter} = {value} several modes change together, so some of what is born there may be missing."
            );
            ("multiple", text)
        }
        Doubt::Periodic(unknown) => {
            let name = &model.unknowns()[*unknown];
            (
                "periodic",
                format!("The equations repeat in {name}, so little more than one period of it was searched."),
            )
        }
        Doubt::NoneFound => (
            "none-found",
            format!("No {rests} were found, though a search cannot prove that there are none."),
        ),
    }
}

/// How JSON names a finding.
pub trait Named {
    fn name(self) -> &'static str;
}

impl Named for Kind {
    fn name(self) -> &'static str {
        match self {
            Self::Fold => "fold",
            Self::Branch => "branch",
            Self::Hopf { .. } => "hopf",
            Self::PeriodDoubling => "period-doubling",
            Self::NeimarkSacker { .. } => "neimark-sacker",
        }
    }
}

impl Named for Stability {
    fn name(self) -> &'static str {
        match self {
            Self::Stable => "stable",
            Self::Unstable => "unstable",
            Self::Neutral => "neutral",
        }
    }
}

impl Named for End {
    fn name(self) -> &'static str {
        match self {
            Self::Range => "range",
            Self::Window => "window",
            Self::Closed => "closed",
            Self::Infinity => "infinity",
            Self::Domain => "domain",
            Self::Lost => "lost",
            Self::TooLong => "too-long",
        }
    }
}
