//! A map and a set that are sorted vectors, for small collections in code that lessons load.
//!
//! A B-tree adds up to 10 kB to the wasm for each type that it holds, and a hash table 2 kB. These go through their
//! entries in a B-tree's order and are serialised as it is, but one insertion takes time in proportion to their length.

mod map;
mod set;

pub use map::SortedMap;
pub use set::SortedSet;
