//! Pseudo-arclength continuation: following the curve on which n equations in n + 1 unknowns hold.
//!
//! A step predicts along the tangent and corrects by Newton's method at right angles to it, so it rounds a fold like
//! any other bend (Keller, 1977). Each unknown is measured in its scale, and so are all lengths and tolerances.

mod corrector;
mod station;
#[cfg(test)]
mod tests;
mod walk;

pub use corrector::{Curve, between, locate, start, step};
pub use station::Station;
pub use walk::{Control, Walk};
