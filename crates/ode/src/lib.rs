//! Solvers for differential equations, with events, delays and honest outcomes.
#![warn(missing_docs)]

mod integrator;
mod message;
mod method;
mod observer;
mod options;
mod outcome;
#[allow(dead_code)]
mod path;
mod solution;
mod system;

pub use integrator::Integrator;
pub use message::Names;
pub use method::Method;
pub use observer::{Attempt, CrossingIterate, NewtonIterate, Observer, Stage};
pub use options::{MAX_IMPLICIT_UNKNOWNS, Options, SetupError};
pub use outcome::{Concern, Ending, Instability, Limit, Outcome, Warning};
pub use solution::{Event, Solution, Stats};
pub use system::{Action, Delay, Direction, Guard, Point, System};

/// A complex number.
pub type Complex = num_complex::Complex64;
