//! The slopewise command line.
