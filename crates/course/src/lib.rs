//! Checked questions, homework, and what a student has done.

pub mod homework;
pub mod progress;
pub mod question;
