//! Closed orbits, by multiple shooting between Poincaré sections.
//!
//! A rough `track` that nearly closes is cut by `sections`. A `passage` carries a point and its derivatives from one
//! section to the next, `shooting` makes the passages join, and `closing` judges the result. `near` and `planar` find
//! tracks to start from, and `branches` follows cycles as a parameter changes.

pub mod branches;
mod chart;
mod closing;
mod course;
mod cycle;
mod effort;
mod flow;
mod near;
mod passage;
mod planar;
mod sections;
mod shooting;
mod track;

pub use cycle::{Cycle, Stability};
pub use near::{CycleNear, Near};
pub use planar::{Cycles, CyclesIn};
