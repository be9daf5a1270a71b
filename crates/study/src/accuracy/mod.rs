//! How near a method comes to the solution.

pub mod agreement;
pub mod error_study;
pub mod loop_gap;
mod mesh;
pub mod nudging;
pub mod pointwise;
pub mod propagation;
pub mod stretch;
pub mod target;
mod truth;

pub use mesh::Mesh;
pub use truth::{Truth, reference_from};
