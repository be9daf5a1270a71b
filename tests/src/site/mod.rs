mod accessibility;
mod figures;
pub mod labs;
mod programs;
mod theme;
