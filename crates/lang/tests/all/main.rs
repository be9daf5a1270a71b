//! Tests of the language through its public interface. The case files are run by the command line's tests.

mod allocation;
mod any_text;
mod check;
mod echo;
mod fixes;
mod interface;
mod large;
mod limits;
mod manufactured;
mod matrices;
mod messages;
mod methods;
mod open;
mod properties;

use lang::{Model, Run, Settings, Solved};

fn model(text: &str) -> Model {
    lang::compile(text).unwrap_or_else(|errors| panic!("{text:.200}: {}", errors[0]))
}

fn solve(model: &Model) -> Solved {
    Run::new(model, &Settings::default()).unwrap().complete()
}

fn set(name: &str, value: f64) -> [(String, f64); 1] {
    [(name.into(), value)]
}

#[track_caller]
fn assert_close(got: f64, want: f64) {
    assert!((got - want).abs() <= 1e-7 * want.abs().max(1.0), "{got} is not {want}");
}
