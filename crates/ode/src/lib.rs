//! Solvers for differential equations, with events, delays and honest outcomes.
//!
//! The `ode` on crates.io is another crate. Depend on this one through a clone of Slopewise:
//! `ode = { path = "../slopewise/crates/ode" }`.
//!
//! A ball dropped from 5 m, which loses half its speed at each bounce:
//!
//! ```
//! use ode::{Direction, Options, Problem};
//!
//! let ball = Problem::from_forces(1, |_t, _x, a| a[0] = -10.0)
//!     .reset_when(Direction::Falling, |_t, y| y[0], |_t, y| y[1] *= -0.5)
//!     .solve((0.0, 4.0), &[5.0, 0.0], &Options::default())?;
//!
//! assert!((ball.events[0].t - 1.0).abs() < 1e-12);
//! assert!((ball.value_at(0, 1.5).unwrap() - 1.25).abs() < 1e-12);
//!
//! // It bounces infinitely often before t = 3, and the run says so instead of falling through the floor.
//! assert_eq!(ball.outcome.ending.name(), "zeno");
//! assert!((ball.outcome.t - 3.0).abs() < 1e-9);
//! # Ok::<(), ode::SetupError>(())
//! ```
//!
//! [`Problem`] takes closures. For more, implement [`System`] and drive an [`Integrator`], which can be
//! paused and shown to an [`Observer`]. [`Method`] is the catalogue, and [`Method::new`] makes
//! one more from a [`Scheme`].
#![warn(missing_docs)]

mod accumulation;
pub mod analysis;
mod batch;
pub mod boundary;
mod bounds;
mod control;
mod cruise;
mod diagnosis;
mod events;
mod integrator;
mod mesh;
mod message;
mod methods;
mod observer;
mod options;
mod outcome;
mod past;
mod path;
mod problem;
mod readings;
mod rhs;
mod solution;
mod sparsity;
mod system;
mod tolerance;

pub use batch::{Batch, Task};
pub use control::{LEAST_FACTOR, MOST_FACTOR, SAFETY};
pub use cruise::{Cruise, Function, Instruction, Operation, Plan, Relation};
pub use integrator::Integrator;
pub use message::Names;
pub use methods::{
    Butcher, Combination, Condition, Derivative, Factor, Failure, HIGHEST_ORDER, MAX_STAGES, MAX_STEPS,
    Method, Order, Recurrence, Scheme, SchemeError, Tableau, Theory, Tree,
};
pub use observer::{Attempt, CrossingIterate, NewtonIterate, Observer, Stage};
pub use options::{MAX_IMPLICIT_UNKNOWNS, Options, Scaling, SetupError};
pub use outcome::{Concern, Ending, Instability, Limit, Outcome, Warning};
pub use problem::Problem;
pub use solution::{Event, Solution, Stats};
pub use sparsity::{Entry, Sparsity};
pub use system::{Action, Delay, Direction, Guard, Point, Region, System};

/// A complex number.
pub type Complex = numeric::Complex;
/// A range that holds every value of a quantity.
pub type Enclosure = numeric::bounds::Enclosure;
/// What a quantity does over a stretch of time, with the arithmetic that bounds a formula of such quantities.
pub type Sweep = numeric::bounds::Sweep;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/methods.md")]
struct Manual;
