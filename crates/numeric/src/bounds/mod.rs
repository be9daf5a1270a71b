//! Interval arithmetic: what a formula can do over a whole stretch, without sampling it.

mod enclosure;
mod sweep;
#[cfg(test)]
mod tests;

pub use enclosure::Enclosure;
pub use sweep::Sweep;
