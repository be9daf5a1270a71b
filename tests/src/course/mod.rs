mod answers;
mod coverage;
mod methods;
mod models;
pub mod questions;
mod sittings;
mod variants;
