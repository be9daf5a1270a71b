//! Solvers for differential equations, with events, delays and honest outcomes.
