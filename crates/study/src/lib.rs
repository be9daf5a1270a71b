//! A model in, typed findings out. Nothing here draws a finding, and only what several crates say alike is worded.
//!
//! An [`Analysis`] is a question about a model. A [`Study`] answers each once, however many views ask.

pub mod accuracy;
pub mod answer;
pub mod bifurcation;
pub mod boundary;
pub mod dynamics;
pub mod events;
pub mod family;
pub mod fit;
pub mod maps;
pub mod meter;
mod models;
pub mod profile;
mod quantity;
pub mod response;
pub mod runaway;
pub mod runs;
pub mod sample;
pub mod scalar;
pub mod scaling;
pub mod spread;
pub mod stability;
pub mod starts;
pub mod steps;
mod study;
pub mod sweep;
pub mod transfer;

pub use meter::{Interrupted, Meter, Unlimited};
pub use models::{compiled, far_end, is_posed, posed, span_length, until};
pub use quantity::Quantity;
pub use study::{Analysis, Halt, Studied, Study};
