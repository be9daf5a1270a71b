//! Boundary-value problems: what their conditions fix, and shooting at them.

mod aim;
mod pins;
mod range;
mod survey;

pub use aim::{Aim, Shot, Unaimed};
pub use pins::{Pin, is_found, is_shown_first, pins};
pub use range::NaturalRange;
pub use survey::{Root, Survey, SurveyOver};
