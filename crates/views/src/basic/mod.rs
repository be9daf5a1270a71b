//! Solutions as they are: against time, as a table, on a field, as a scene.

pub mod answer;
mod drawn_path;
pub mod ensemble;
mod family;
pub mod field;
pub mod first_order;
mod isocline;
pub mod matching;
mod piece;
pub mod scene;
pub mod sketch;
pub mod space;
pub mod time;
pub mod values;
