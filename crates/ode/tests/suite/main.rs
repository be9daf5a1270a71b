//! The solver against closed forms and published values.

mod allocation;
mod cost;
mod delays;
mod events;
mod methods;
mod outcomes;
mod properties;
mod stability;
mod switches;
mod units;

use ode::{Method, Options, Problem, Solution};

/// Solves one equation from t = 0.
fn scalar(f: impl Fn(f64, f64) -> f64, y0: f64, end: f64, options: &Options) -> Solution {
    Problem::new(|t, y, out| out[0] = f(t, y[0])).solve((0.0, end), &[y0], options).unwrap()
}

fn fixed(method: Method, step: f64) -> Options {
    Options::new(method).with_step(step)
}

fn adaptive() -> impl Iterator<Item = Options> {
    Method::all().filter(|method| method.is_adaptive()).map(Options::new)
}

fn warnings(solution: &Solution) -> Vec<&'static str> {
    solution.warnings.iter().map(|warning| warning.concern.name()).collect()
}

#[track_caller]
fn assert_close(got: f64, want: f64, tolerance: f64) {
    assert!((got - want).abs() <= tolerance * want.abs().max(1.0), "got {got:e}, want {want:e}");
}

#[track_caller]
fn assert_ends(solution: &Solution, kind: &str, t: f64, tolerance: f64) {
    assert_eq!(solution.outcome.ending.name(), kind, "{}", solution.outcome);
    assert_close(solution.outcome.t, t, tolerance);
}
