//! The equation language: text to a checked model, and a model to a solution.
//!
//! Text passes through `syntax` (tokens, names, statements) and `build` (families and functions expanded,
//! equations solved for their derivatives) into a `graph` of shared subexpressions. Register programs
//! made from the graph do the arithmetic for `run`, `emit` turns them into wasm where there is a host for
//! it, and `print` shows how the text was read.
//!
//! ```
//! let model = lang::compile("y' = t - y; y(0) = 1; t in 0..2").unwrap();
//! let solved = lang::Run::new(&model, &lang::Settings::default()).unwrap().complete();
//! let y = solved.value_at(&model.formula("y").unwrap(), 2.0).unwrap();
//! assert!((y - 1.270670566).abs() < 1e-8);
//! ```

mod answer;
mod automaton;
mod boundary;
mod build;
mod diagnostic;
mod emit;
mod exact;
mod formula;
mod graph;
mod initial;
pub mod limits;
pub mod linear_form;
mod matrices;
mod methods;
mod model;
mod print;
pub mod report;
mod restart;
mod run;
mod scipy;
mod start;
mod syntax;
mod varying;

pub use answer::{Answer, Place, Sides};
pub use automaton::Rule;
pub use boundary::{Boundary, Condition};
pub use diagnostic::{Cause, Diagnostic, Fix};
pub use emit::{Host, set_host};
pub use formula::Formula;
pub use initial::InitialValue;
pub use methods::{READY, Ready, Written, built_in, methods};
pub use model::{Model, Parameter, compile, compile_open, compile_with};
pub use print::{EchoKind, EchoLine, FirstOrder, FirstOrderSystem, Unwritten, name_mathml};
pub use report::Request;
pub use restart::{FamilyStart, index_name};
pub use run::{
    Checked, Doubt, Event, Evidence, Outcome, OutcomeKind, Run, Settings, Solved, Warning, WarningKind,
};
pub use scipy::{Script, Verdict};
pub use syntax::characters::canonical as canonical_name;
pub use syntax::highlight::{Highlight, highlight};
pub use varying::{Unvaried, Varying};
