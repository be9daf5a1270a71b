//! Programs as WebAssembly, made while the page runs.
//!
//! Each *kernel* is a module with one function that works in the main module's memory. A [`Host`] puts that
//! function in the main module's table, and from then on it is called as a function pointer. A kernel gives
//! the same bits as the interpreter, which stands in wherever there is no host or the host refuses.

mod batch;
mod code;
mod cruise;
mod host;
mod liveness;
mod looping;
mod program;
mod sine;
mod swarm;

pub use batch::Batches;
pub use cruise::Cruises;
pub use host::{Host, set_host};
pub use looping::Programs;
pub use program::Emitted;
pub use swarm::Swarm;
