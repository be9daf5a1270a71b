mod accessibility;
mod compose;
mod figures;
pub mod labs;
mod programs;
mod theme;
