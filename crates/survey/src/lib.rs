//! Gaps, flow and density from a road's vehicle records.
//!
//! [`read`] takes a file and the student's answers so far. It gives a [`Survey`], which is small however long
//! the file is, or the questions that must be answered first. `docs/records.md` describes the files.

mod clock;
mod fields;
mod reading;
mod records;
pub mod simulation;
mod summary;

pub use fields::{Answers, Ask};
pub use reading::{Found, Reading, read};
pub use records::{LeftOut, Reason};
pub use summary::{Band, Fit, LONGEST_THRESHOLD, Period, Survey};

/// The largest file that is read.
pub const MOST_BYTES: usize = 100_000_000;

const DAY: f64 = 86_400.0;

/// One passage over the detector, in seconds and metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vehicle {
    /// Since some midnight.
    pub time: f64,
    pub lane: u32,
    pub speed: f64,
    pub length: f64,
}
