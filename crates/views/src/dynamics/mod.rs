//! Equilibria, orbits and how they change with a parameter.

pub mod cobweb;
pub mod cycles;
pub mod equilibria;
mod framing;
mod from_diagram;
mod kinds;
mod limit_sets;
mod listing;
pub mod long_run;
pub mod modes;
pub mod parts;
pub mod phase;
pub mod phase_line;
mod portrait;
pub mod portrait_sketch;
pub mod swept;
pub mod trace_determinant;
pub mod transfer;
pub mod zeros;
