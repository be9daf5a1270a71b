//! How large a model may be.

use crate::diagnostic::{Fault, Span, fault};

/// The most bytes of text.
pub const TEXT_BYTES: usize = 100_000;
/// The deepest nesting of brackets, signs, powers and `if`.
pub const NESTING: usize = 200;
/// The most unknowns, counting x and x′ as two in a second-order equation.
pub const UNKNOWNS: usize = 2_000;
/// The most operations once families, functions and derivatives are expanded.
pub const OPERATIONS: usize = 200_000;
/// The most equations that are solved together for their highest derivatives.
pub const COUPLED: usize = 30;
/// The most unknowns of a model that is written out as a first-order system.
pub const WRITTEN_UNKNOWNS: usize = 24;
/// The most `method` blocks, and the most formulas in one.
pub const METHODS: usize = 20;
pub const METHOD_LINES: usize = 500;
/// The most errors reported for one text.
pub(crate) const ERRORS: usize = 20;

pub(crate) fn too_long() -> Fault {
    fault(
        Span::default(),
        "The text is longer than the limit of 100 kB. Write repeated lines once, with for.",
    )
}

pub(crate) fn too_deep(at: Span) -> Fault {
    fault(at, "This is nested deeper than the limit of 200. Give an inner part a name on a line of its own.")
}

pub(crate) fn too_many_unknowns(at: Span) -> Fault {
    fault(at, "The model has more unknowns than the limit of 2,000.")
}

pub(crate) fn too_many_coupled(at: Span) -> Fault {
    fault(at, "More equations than the limit of 30 must be solved together for their highest derivatives.")
}

pub(crate) fn too_many_methods(at: Span) -> Fault {
    fault(at, "The text has more methods than the limit of 20.")
}

pub(crate) fn too_many_method_lines(at: Span) -> Fault {
    fault(at, "The method has more formulas than the limit of 500.")
}

pub(crate) fn too_many_operations(at: Span) -> Fault {
    fault(at, "Written out in full, the model passes the limit of 200,000 operations here.")
}
