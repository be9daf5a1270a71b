//! How a method steps, and how well.

mod arrows;
pub mod attempts;
pub mod closure;
mod cubics;
pub mod dense;
pub mod error_study;
pub mod errors;
pub mod fan;
pub mod march;
mod needs;
pub mod newton;
pub mod recipe;
pub mod roots;
pub mod scaling;
pub mod stability;
pub mod stages;
pub mod step_control;
pub mod studied;
pub mod theory;
pub mod trust;
pub mod working;
