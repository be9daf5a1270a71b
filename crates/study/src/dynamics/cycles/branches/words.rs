//! The names and sentences that the command line and the diagram share.

use super::finding::{CycleDoubt, CycleEnd, CycleKind};
use crate::dynamics::branches::words::Named;

/// The kind of a doubt, and a sentence on it.
pub fn caveat(doubt: CycleDoubt, parameter: &str, number: &dyn Fn(f64) -> String) -> (&'static str, String) {
    let at = |value: f64| format!("{parameter} = {}", number(value));
    match doubt {
        CycleDoubt::Lost(value) => ("lost-cycles", format!("A branch of cycles was lost at {}.", at(value))),
        CycleDoubt::TooLong(value) => (
            "incomplete-cycles",
            format!("A branch of cycles goes on from {}, beyond the steps that are taken.", at(value)),
        ),
        CycleDoubt::Unstarted(value) => {
            ("lost-cycles", format!("The cycles born at {} could not be found.", at(value)))
        }
        CycleDoubt::Unfollowed(value) => (
            "incomplete-cycles",
            format!("Further cycles, such as those at {}, were not followed.", at(value)),
        ),
        CycleDoubt::Family(value) => (
            "closed-orbits",
            format!("At {} closed orbits fill a region, so they form no branch of limit cycles.", at(value)),
        ),
    }
}

impl Named for CycleKind {
    fn name(self) -> &'static str {
        match self {
            Self::Fold => "fold",
            Self::PeriodDoubling => "period-doubling",
            Self::Branch => "branch",
            Self::Torus => "torus",
        }
    }
}

impl Named for CycleEnd {
    fn name(self) -> &'static str {
        match self {
            Self::Hopf => "hopf",
            Self::Doubling => "period-doubling",
            Self::Branch => "branch",
            Self::Range => "range",
            Self::Closed => "closed",
            Self::InfinitePeriod => "infinite-period",
            Self::Infinity => "infinity",
            Self::Lost => "lost",
            Self::TooLong => "too-long",
        }
    }
}
