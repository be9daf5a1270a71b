mod answers;
mod coverage;
mod homework;
mod methods;
mod models;
pub mod questions;
mod sittings;
mod variants;
