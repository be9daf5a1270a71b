//! Keeping and sharing a lab's state: links, embedding, drafts, named models and files.

pub(crate) mod capture;
mod desk;
mod drafts;
mod file;
mod keeper;
pub mod link;
mod models;
pub mod persistence;
mod scope;
mod sharing;
mod shelf;
mod slides;
mod snapshot;

pub use capture::declared;
pub use desk::Desk;
pub use file::MOST_BYTES;
pub use keeper::Keeper;
pub use scope::Scoped;
pub use sharing::{Effect, Sharing};
pub(crate) use sharing::{Listed, Tray};
pub use shelf::{Shelf, Storage};
pub(crate) use snapshot::MOST_METHODS;
pub use snapshot::{Flaw, Record, Snapshot};
