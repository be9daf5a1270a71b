//! How a run ended and what it noticed, in the model's own names.

use std::fmt;

use ode::{Concern, Ending};
use serde::{Deserialize, Serialize};

use crate::diagnostic::shorten;
use crate::graph::{Inputs, Op, Program};
use crate::model::Model;
use crate::print::rounded;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    pub kind: OutcomeKind,
    pub t: f64,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Warning {
    pub kind: WarningKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum OutcomeKind {
    Finished,
    Stopped,
    BlowUp,
    Unstable,
    Undefined,
    Zeno,
    Chatter,
    Stalled,
    Limit,
    NoSolution,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum WarningKind {
    Unstable,
    Stiff,
    NotUnique,
    PastGuard,
    ReadAsDelay,
    ReadAsProduct,
    ReadAsPower,
    LostExponent,
    MayBeZeno,
    NotExact,
    Inaccurate,
    Inconsistent,
}

impl OutcomeKind {
    pub fn is_success(self) -> bool {
        matches!(self, Self::Finished | Self::Stopped)
    }

    /// `ode` leaves its enums open, so the compiler demands a last arm. The lint refuses any variant that reaches it.
    #[deny(clippy::wildcard_enum_match_arm)]
    pub(crate) fn of(ending: &Ending) -> Self {
        match ending {
            Ending::Finished => Self::Finished,
            Ending::Stopped { .. } => Self::Stopped,
            Ending::BlowUp { .. } => Self::BlowUp,
            Ending::Unstable(_) => Self::Unstable,
            Ending::Undefined { .. } => Self::Undefined,
            Ending::Zeno { .. } => Self::Zeno,
            Ending::Chatter { .. } => Self::Chatter,
            Ending::Stalled { .. } | Ending::CoarseClock => Self::Stalled,
            Ending::Limit(_) => Self::Limit,
            _ => unreachable!("every ending is listed"),
        }
    }
}

impl WarningKind {
    #[deny(clippy::wildcard_enum_match_arm)]
    pub(crate) fn of(concern: &Concern) -> Self {
        match concern {
            Concern::Unstable(_) | Concern::NotZeroStable { .. } => Self::Unstable,
            Concern::Inconsistent { .. } => Self::Inconsistent,
            Concern::Stiff { .. } => Self::Stiff,
            Concern::NotUnique { .. } => Self::NotUnique,
            Concern::PastGuard { .. } => Self::PastGuard,
            _ => unreachable!("every concern is listed"),
        }
    }
}

impl fmt::Display for OutcomeKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for WarningKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// Gives the integrator's messages the model's names.
pub struct Naming<'a>(pub &'a Model);

impl ode::Names for Naming<'_> {
    fn time(&self) -> String {
        self.0.independent().into()
    }

    fn unknown(&self, index: usize) -> String {
        shorten(&self.0.unknowns()[index])
    }

    fn guard(&self, index: usize) -> String {
        format!("the event on line {}", self.0.shape.events[index].line)
    }

    fn switch(&self, index: usize) -> String {
        let shape = &self.0.shape;
        shape.builder.borrow().graph.origin_of(shape.slots.switches[index]).quote(&shape.text)
    }

    fn divisor(&self, index: usize) -> String {
        format!("the divisor in {}", self.0.shape.divisors[index].quote(self.0.text()))
    }
}

/// The expression at which a program's value stops being finite.
pub struct Culprit {
    expression: String,
    line: usize,
    cause: &'static str,
    /// Whether it is only too large for the computer's numbers.
    pub overflows: bool,
}

impl Culprit {
    pub fn find(model: &Model, program: &Program, inputs: &Inputs) -> Option<Culprit> {
        const OVERFLOW: &str = "is too large for the computer's numbers";
        let builder = model.shape.builder.borrow();
        let (id, [a, b]) = program.culprit(&builder.graph, inputs)?;
        let cause = match builder.graph.node(id).op {
            Op::Divide if a == 0.0 && b == 0.0 => "is 0/0",
            Op::Divide if b == 0.0 => "divides by 0",
            Op::Power | Op::EvenPower | Op::OddPower if a == 0.0 => "divides by 0",
            Op::Gamma | Op::Polygamma if a <= 0.0 => "is at a pole of the gamma function",
            Op::Power if a < 0.0 && b.fract() != 0.0 => "raises a negative number to a fractional power",
            Op::Sqrt => "is the root of a negative number",
            Op::Ln | Op::Log10 | Op::Log2 if a == 0.0 => "is the logarithm of 0",
            Op::Ln | Op::Log10 | Op::Log2 => "is the logarithm of a negative number",
            Op::Asin | Op::Acos | Op::Atanh => "needs an argument between -1 and 1",
            Op::Acosh => "needs an argument of 1 or more",
            Op::Delayed => "has no value in the history",
            Op::State | Op::Parameter | Op::Number => return None,
            _ => OVERFLOW,
        };
        let origin = builder.graph.origin_of(id);
        Some(Culprit {
            expression: origin.quote(model.text()),
            line: builder.line(origin),
            cause,
            overflows: cause == OVERFLOW,
        })
    }

    /// A sentence with no full stop.
    pub fn cause_at(&self, model: &Model, t: f64) -> String {
        let (Culprit { expression, line, cause, .. }, name, t) = (self, model.independent(), rounded(t));
        format!("The right side has no value at {name} = {t}, where {expression} on line {line} {cause}")
    }

    pub fn message(&self, model: &Model, t: f64) -> String {
        let advice =
            "Keep the span and the initial values clear of that point, or give it a value there with if.";
        format!("{}. {advice}", self.cause_at(model, t))
    }
}
