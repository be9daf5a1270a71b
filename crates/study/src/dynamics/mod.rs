//! Where a system rests, and how it moves near there.

pub mod around;
pub mod branches;
pub mod cycles;
pub mod equilibria;
pub mod everywhere;
pub mod field;
pub mod level_curves;
pub mod linearisation;
pub mod lyapunov;
pub mod orbits;
pub mod overview;
pub mod plane;
pub mod vibration;
