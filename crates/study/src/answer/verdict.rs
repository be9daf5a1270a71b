//! What is found about an answer.

use super::{Member, times};
use lang::Answer;

#[derive(Clone, Debug, PartialEq)]
pub struct Judged {
    pub verdict: Verdict,
    /// How many of its constants are independent. 0 if it is not a solution.
    pub independent: usize,
    /// The one that shows a flaw, or else the one that meets the initial values, or else a plain one.
    pub member: Member,
    /// Whether there are initial values, and some member has them.
    pub meets_conditions: bool,
    /// Whether it fails in places, by the sign of a root in the equation alone, where no span asks it to hold.
    pub keeps_one_root: bool,
    /// A parameter and its value, if the answer fails for another.
    pub only_for: Option<(String, f64)>,
    /// Of an answer with ±, the one of its two readings that all this is about.
    pub sign: Option<Sign>,
    /// Whether it has values only before the initial time, and so was judged there.
    pub looks_back: bool,
    /// Where the solution of an initial-value problem blows up or ends, if it does so within the span.
    pub ends: Option<f64>,
    /// A time before the initial one at which that solution fails, though no span asks it to hold there.
    pub fails_before: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sign {
    Upper,
    Lower,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// It solves the equation, and has as many independent constants as the order.
    General,
    /// It solves the equation and any conditions, but is not general.
    Solution,
    FailsConditions(Miss),
    NotASolution(Flaw),
    /// Wherever it has a value, that is the difference of far larger numbers, so nothing can be told.
    Undecided,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Miss {
    /// An entry of the state starts at `own`, which is NaN if it has no value there.
    Value { entry: usize, own: f64, asked: f64 },
    /// A boundary condition's left side exceeds its right by so much, which is NaN if it has no value.
    Condition { condition: usize, by: f64 },
    /// An implicit curve does not go through the initial point, or no values of the constants will do.
    Point,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    Residual(Residual),
    /// An entry of the state changes at once by `own`, where the equation's impulses change it by `asked`.
    /// For an implicit answer, `own` is the change in its relation.
    Jump {
        t: f64,
        entry: usize,
        own: f64,
        asked: f64,
    },
    /// No point was found at which both the answer and the equation have values.
    NoValue,
}

/// A point at which the derivative of an entry of the state is not what the equation asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Residual {
    pub t: f64,
    /// The first unknown there.
    pub height: f64,
    pub entry: usize,
    pub own: f64,
    pub asked: f64,
    /// Whether the residual is everywhere as small as a rounded coefficient would make it.
    pub is_close: bool,
    /// Whether it would vanish with the other sign of a root in the equation.
    pub is_other_root: bool,
    /// Whether the values are beyond the range of numbers, and so are given in proportion only.
    pub is_rescaled: bool,
}

impl Judged {
    pub(super) fn new(member: Member) -> Self {
        let verdict = Verdict::Solution;
        Self {
            verdict,
            independent: 0,
            member,
            meets_conditions: false,
            keeps_one_root: false,
            only_for: None,
            sign: None,
            looks_back: false,
            ends: None,
            fails_before: None,
        }
    }

    /// The answer as it was judged.
    pub(super) fn reading(&self, answer: &Answer) -> Answer {
        let signed = answer.lower().filter(|_| self.sign == Some(Sign::Lower)).unwrap_or(answer);
        if self.looks_back { signed.looking_back() } else { signed.clone() }
    }

    /// Whether it is all that could be asked for: the general solution, or the one that has the initial values.
    pub fn is_complete(&self, answer: &Answer) -> bool {
        let is_particular = times::is_determined(answer.model()) && answer.constants().is_empty();
        let can_start = self.meets_conditions || !times::has_conditions(answer.model());
        self.verdict == Verdict::General && can_start || self.verdict == Verdict::Solution && is_particular
    }
}

impl Verdict {
    /// As JSON has it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::General => "general",
            Self::Solution => "solution",
            Self::FailsConditions(_) => "fails-conditions",
            Self::NotASolution(_) => "not-a-solution",
            Self::Undecided => "undecided",
        }
    }

    pub fn is_right(&self) -> bool {
        matches!(self, Self::General | Self::Solution)
    }
}

impl Flaw {
    pub fn time(&self) -> Option<f64> {
        match *self {
            Self::Residual(Residual { t, .. }) | Self::Jump { t, .. } => Some(t),
            Self::NoValue => None,
        }
    }

    pub(super) fn is_of_a_root(&self) -> bool {
        matches!(self, Self::Residual(residual) if residual.is_other_root)
    }
}
