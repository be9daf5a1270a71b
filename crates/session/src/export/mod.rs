//! Files that are made when the student asks for them.

mod caption;
mod contents;
mod frame;
mod lettering;
mod picture;
mod saving;
mod titles;

pub(crate) use caption::LONGEST_CAPTION;
pub use contents::Export;
pub(crate) use contents::prepare;
pub(crate) use frame::iframe;
pub use lettering::{Face, Line, Run};
pub use picture::{PICTURE_SIZE, Picture, picture, svg};
pub use saving::{accept, job, receive, table};
pub(crate) use titles::{file_stem, pictures};
