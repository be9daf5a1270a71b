//! How a run ended and what it noticed on the way, with the evidence. The sentences are in `message`.

use crate::{Complex, Method, Names, message};

/// How and when a run ended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// The time reached; for a blow-up or accumulating events, the estimated limit.
    pub t: f64,
    /// What happened.
    pub ending: Ending,
}

impl Outcome {
    /// Sentences that say what happened and what to try.
    pub fn message(&self, names: &dyn Names) -> String {
        message::of_outcome(self, names)
    }
}

/// What ended a run.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Ending {
    /// The run reached the end of the span.
    Finished,
    /// This guard's action stopped the run.
    #[non_exhaustive]
    Stopped { guard: usize },
    /// This unknown goes to infinity in a finite time.
    #[non_exhaustive]
    BlowUp { unknown: usize },
    /// The method overflowed, though the true solution does not.
    Unstable(Instability),
    /// The right side has no value at time `t` and state `y`, at or just past the last row, with these
    /// delayed values. Either `divisor` passes through zero there, or evaluating the system there with
    /// live branches gives a slope for `unknown` that is not finite. If an event's action left `unknown`
    /// itself not finite, that shows in `y`.
    #[non_exhaustive]
    Undefined { t: f64, y: Vec<f64>, delayed: Vec<f64>, unknown: Option<usize>, divisor: Option<usize> },
    /// Events accumulate. `guard` fired last; it is `None` when it is switching points that accumulate.
    #[non_exhaustive]
    Zeno { guard: Option<usize> },
    /// The solution is trapped on this switch's surface or, with `None`, at a point where f jumps.
    #[non_exhaustive]
    Chatter { switch: Option<usize> },
    /// The step shrank to nothing, or Newton's iteration failed, for no cause above.
    #[non_exhaustive]
    Stalled { newton: bool },
    /// The solution keeps changing faster than times so far from 0 can be told apart.
    CoarseClock,
    /// The run used up something.
    Limit(Limit),
}

/// What a run can use up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Limit {
    /// This many steps.
    Steps(u64),
    /// This many bytes.
    Memory(usize),
    /// The range of floating-point numbers: this unknown outgrew it, with no sign of a pole.
    Range(usize),
}

/// A fixed step that lies outside the method's stability region.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Instability {
    /// The method.
    pub method: Method,
    /// Its step.
    pub step: f64,
    /// The eigenvalue of ∂f/∂y that the method amplifies most, signed along the run.
    pub eigenvalue: Complex,
    /// The largest step that does not amplify it; 0 if every step does.
    pub largest_stable_step: f64,
    /// Whether implicit methods would refuse the system.
    pub is_too_large: bool,
}

impl Ending {
    /// The kind of outcome: `finished`, `stopped`, `blow-up`, `unstable`, `undefined`, `zeno`, `chatter`,
    /// `stalled` or `limit`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Finished => "finished",
            Self::Stopped { .. } => "stopped",
            Self::BlowUp { .. } => "blow-up",
            Self::Unstable(_) => "unstable",
            Self::Undefined { .. } => "undefined",
            Self::Zeno { .. } => "zeno",
            Self::Chatter { .. } => "chatter",
            Self::Stalled { .. } | Self::CoarseClock => "stalled",
            Self::Limit(_) => "limit",
        }
    }

    /// Whether the run finished or was stopped by an event.
    pub fn is_success(&self) -> bool {
        matches!(self, Self::Finished | Self::Stopped { .. })
    }
}

/// A reason to doubt a run. Each kind is given at most once.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Warning {
    /// When it was noticed.
    pub t: f64,
    /// What was noticed.
    pub concern: Concern,
}

impl Warning {
    /// Sentences that say what was noticed and what to try.
    pub fn message(&self, names: &dyn Names) -> String {
        message::of_warning(self, names)
    }
}

/// What a warning is about.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Concern {
    /// A fixed step amplifies a mode that should decay, or grows a neutral one tenfold over the run.
    Unstable(Instability),
    /// Stability, not accuracy, holds an explicit method to steps of about this size. If the system
    /// `is_too_large`, implicit methods would refuse it.
    #[non_exhaustive]
    Stiff { method: Method, step: f64, is_too_large: bool },
    /// The derivative of f with respect to this unknown is unbounded at the start, and the slope does not
    /// carry the solution away from where that is so.
    #[non_exhaustive]
    NotUnique { unknown: usize },
    /// This resetting guard sat on its level and then moved on through it without firing. With `at_start`, it
    /// fires either way, and the run began on its level.
    #[non_exhaustive]
    PastGuard { guard: usize, at_start: bool },
    /// A method of the caller's own has order 0.
    #[non_exhaustive]
    Inconsistent { method: Method },
    /// A method of the caller's own breaks the root condition, with this root of ρ.
    #[non_exhaustive]
    NotZeroStable { method: Method, root: Complex },
}

impl Concern {
    /// The kind of warning: `unstable`, `stiff`, `not-unique`, `past-guard` or `inconsistent`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Unstable(_) | Self::NotZeroStable { .. } => "unstable",
            Self::Inconsistent { .. } => "inconsistent",
            Self::Stiff { .. } => "stiff",
            Self::NotUnique { .. } => "not-unique",
            Self::PastGuard { .. } => "past-guard",
        }
    }
}
