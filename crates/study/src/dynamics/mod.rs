//! Where a system rests, and how it moves near there.

pub mod around;
pub mod branches;
pub mod centre;
pub mod cycles;
pub mod equilibria;
pub mod everywhere;
pub mod field;
pub mod level_curves;
pub mod limit_cycles;
pub mod linearisation;
pub mod lyapunov;
pub mod nature;
pub mod orbits;
pub mod overview;
pub mod plane;
pub mod sketch;
pub mod spectrum;
pub mod unsuited;
pub mod vibration;
