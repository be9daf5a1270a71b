//! Reads text and tables as editors and spreadsheets save them.
//!
//! [`as_text`] turns a file into text, and [`Sheet`] finds the table in it. A [`Table`] is a small sheet with every
//! cell understood, so whoever is handed one needs no reader. A cell that could mean two things is reported as
//! such, so that the caller can ask.

mod column;
mod file;
mod layout;
mod left_out;
pub mod number;
mod ods;
mod rows;
pub mod table;
pub mod time;
mod workbook;

pub use column::{Column, Kind};
pub use file::{NotText, Opened, as_text, decode, open, with_plain_breaks};
pub use layout::Sheet;
pub use left_out::{LeftOut, Reason};
pub use rows::{Row, Rows};
pub use table::Table;
