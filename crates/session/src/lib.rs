//! One lab as it is worked: editor, history, markup, sharing and export.
//!
//! A [`Lab`] holds the student's state and changes it by [`Action`]s. A [`Job`] turns that into a display, on the
//! page's thread or in a worker, and [`html()`] writes the display as HTML. The same HTML is written into the page
//! at build time, so nothing moves when it wakes.

mod action;
mod backlog;
mod bench;
mod changes;
mod editor;
pub mod export;
mod fields;
mod frames;
mod history;
mod inbox;
mod job;
mod markup;
mod message;
mod methods;
mod news;
mod packed;
mod particles;
mod pointer;
mod points;
mod session;
pub mod share;
mod solving;
pub mod wire;

pub use action::Action;
pub use backlog::Unseen;
pub use changes::{Attributes, Change, Changes, changes};
pub use history::caret_after;
pub use job::{Answer, Job};
pub use markup::{html, html_with_pictures};
pub use message::Message;
pub use news::Words;
pub use packed::PackedBlock;
pub use particles::Particles;
pub use session::Lab;
pub use solving::{Report, Solving};
pub use survey::MOST_BYTES as MOST_FILE_BYTES;
pub use views::Block;
