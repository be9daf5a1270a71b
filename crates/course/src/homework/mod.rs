//! Marked homework. `docs/homework.md` describes its rules and formats.
//!
//! A [`Paper`] is what the lecturer set, and an [`Attempt`] all that one student has done on it. A [`Script`] is an
//! attempt as it is worked. It leaves the page as a platform's suspended data or as a [`Receipt`], which the
//! [`Gradebook`] marks again.

mod attempt;
mod gradebook;
mod markup;
mod paper;
mod receipt;
mod script;
mod suspended;

pub use attempt::{Answer, Attempt, Unreadable};
pub use gradebook::{Gradebook, SetUp, Slip};
pub use markup::form;
pub use paper::{Item, Paper};
pub use receipt::Receipt;
pub use script::Script;
pub use suspended::{Suspended, resume, suspend};
