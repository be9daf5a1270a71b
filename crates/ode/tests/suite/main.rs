//! The solver against closed forms and published values.

mod allocation;
mod cost;
mod cruises;
mod delays;
mod events;
mod methods;
mod outcomes;
mod own_methods;
mod properties;
mod sparse;
mod stability;
mod switches;
mod theory;
mod units;

use ode::{Butcher, Method, Options, Problem, Scheme, Solution};

/// Solves one equation from t = 0.
fn scalar(f: impl Fn(f64, f64) -> f64, y0: f64, end: f64, options: &Options) -> Solution {
    Problem::new(|t, y, out| out[0] = f(t, y[0])).solve((0.0, end), &[y0], options).unwrap()
}

fn fixed(method: Method, step: f64) -> Options {
    Options::new(method).with_step(step)
}

fn tableau(c: &[f64], a: &[&[f64]], b: &[f64]) -> Butcher {
    Butcher { c: c.into(), a: a.iter().map(|&row| row.into()).collect(), b: b.into(), companion: None }
}

fn runge_kutta(tableau: &Butcher) -> Method {
    Method::new("own", Scheme::runge_kutta(tableau).unwrap()).unwrap()
}

fn multistep(alpha: &[f64], beta: &[f64]) -> Method {
    Method::new("own", Scheme::multistep(alpha, beta).unwrap()).unwrap()
}

/// The collocation method on some nodes, which integrates their Lagrange polynomials.
fn collocation(c: &[f64]) -> Butcher {
    let powers: Vec<f64> = (0..c.len() as i32).flat_map(|k| c.iter().map(move |c| c.powi(k))).collect();
    let row = |end: f64| {
        let moments: Vec<f64> = (1..=c.len() as i32).map(|k| end.powi(k) / f64::from(k)).collect();
        numeric::linear::solve(&powers, &moments).unwrap()
    };
    Butcher { c: c.into(), a: c.iter().map(|&c| row(c)).collect(), b: row(1.0), companion: None }
}

fn gauss(stages: usize) -> Method {
    let outer = |sign: f64| (3.0 / 7.0 + sign * 2.0 / 7.0 * 1.2_f64.sqrt()).sqrt();
    let nodes = match stages {
        1 => vec![0.0],
        2 => vec![-(1.0_f64 / 3.0).sqrt(), (1.0_f64 / 3.0).sqrt()],
        3 => vec![-0.6_f64.sqrt(), 0.0, 0.6_f64.sqrt()],
        _ => vec![-outer(1.0), -outer(-1.0), outer(-1.0), outer(1.0)],
    };
    runge_kutta(&collocation(&nodes.iter().map(|x| 0.5 + 0.5 * x).collect::<Vec<_>>()))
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
