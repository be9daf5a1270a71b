//! Numerical routines that know nothing of differential equations. There is one for each job.

pub mod approach;
pub mod bisection;
pub mod bounds;
pub mod continuation;
pub mod contour;
pub mod golden_section;
pub mod illinois;
mod interval;
pub mod kronecker;
pub mod least_squares;
pub mod linear;
pub mod newton;
pub mod polygamma;
pub mod polynomial;
pub mod roots;
pub mod rounding;
pub mod significance;
mod sort;
mod sorted;
pub mod split_mix;
pub mod wide;

pub use interval::Interval;
pub use sort::Sort;
pub use sorted::{SortedMap, SortedSet};

pub type Complex = num_complex::Complex64;

/// A position `[x, y]`.
pub type Point = [f64; 2];

/// Stands between two pieces of a curve.
pub const GAP: Point = [f64::NAN, f64::NAN];
