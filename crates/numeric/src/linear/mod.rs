//! Linear algebra. A matrix is a slice, row by row. What a solver's step needs works in buffers made once.

mod band;
mod eigen;
mod lu;
mod pattern;
mod rank;
mod scalar;
mod staircase;
mod vector;

pub use band::Band;
pub use eigen::{
    POWER_PASSES, eigenvalues, eigenvalues_into, eigenvectors, hessenberg_eigenvalues, spectral_radius,
};
pub use lu::{Lu, solve};
pub use pattern::Pattern;
pub use rank::CompletePivoting;
pub use scalar::Scalar;
pub use staircase::Staircase;
pub use vector::{all_finite, dot, irregular, larger, largest, lesser};
