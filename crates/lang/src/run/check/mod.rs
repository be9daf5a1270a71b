//! The check of a run: a second, tighter solution, and what the two agree on.

mod verdict;

pub use verdict::{Checked, Doubt};
