//! One first-order equation, y′ = f(t, y).

mod overview;
mod phase_line;
mod sketch;
mod solution;

pub use overview::{landmarks, natural_span, natural_values};
pub use phase_line::{Feature, Lane, PhaseLine, Stability};
pub use sketch::Comparison;
pub use solution::{across, is_solution, slope, start, through, tight_values, value_at};
