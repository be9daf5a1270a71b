//! How a run ended and what it noticed, in the model's own names.

use crate::diagnostic::shorten;
use crate::graph::{Inputs, Op, Program};
use crate::model::Model;
use crate::print::rounded;

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    pub kind: OutcomeKind,
    pub t: f64,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Warning {
    pub kind: WarningKind,
    pub message: String,
}

/// Declares an enum whose variants have the names that JSON uses.
macro_rules! kinds {
    ($kind:ident { $($variant:ident = $name:literal),* $(,)? } else $fallback:ident) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $kind {
            $($variant),*
        }

        impl $kind {
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name),*
                }
            }

            pub(crate) fn named(name: &str) -> Self {
                match name {
                    $($name => Self::$variant,)*
                    _ => Self::$fallback,
                }
            }
        }
    };
}

kinds!(OutcomeKind {
    Finished = "finished",
    Stopped = "stopped",
    BlowUp = "blow-up",
    Unstable = "unstable",
    Undefined = "undefined",
    Zeno = "zeno",
    Chatter = "chatter",
    Stalled = "stalled",
    Limit = "limit",
} else Stalled);

kinds!(WarningKind {
    Unstable = "unstable",
    Stiff = "stiff",
    NotUnique = "not-unique",
    PastGuard = "past-guard",
    ReadAsDelay = "read-as-delay",
    MayBeZeno = "may-be-zeno",
    NotExact = "not-exact",
} else Unstable);

impl OutcomeKind {
    pub fn is_success(self) -> bool {
        matches!(self, Self::Finished | Self::Stopped)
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
            Op::Power if a == 0.0 => "divides by 0",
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

    pub fn message(&self, model: &Model, t: f64) -> String {
        let Culprit { expression, line, cause, .. } = self;
        format!(
            "The right side has no value at {} = {}, where {expression} on line {line} {cause}. Keep the span and the \
             initial values clear of that point, or give it a value there with if.",
            model.independent(),
            rounded(t)
        )
    }
}
