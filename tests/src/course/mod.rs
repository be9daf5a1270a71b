mod answers;
mod methods;
pub mod questions;
mod sittings;
