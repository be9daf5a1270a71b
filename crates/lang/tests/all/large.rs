//! Stiff models with hundreds of unknowns.

use std::f64::consts::PI;

use lang::{Run, Settings, Solved, WarningKind};

use crate::{assert_close, model, solve};

fn by(method: &str) -> Settings {
    Settings { method: Some(method.into()), ..Settings::default() }
}

fn last(solved: &Solved, name: &str) -> f64 {
    assert!(solved.outcome.kind.is_success(), "{}", solved.outcome.message);
    let unknown = solved.model().unknowns().iter().position(|other| other == name).unwrap();
    solved.state(solved.len() - 1)[unknown]
}

/// The rate of the slowest mode of a rod of `n` cells.
fn slowest(n: f64) -> f64 {
    (2.0 * n * (0.5 * PI / n).sin()).powi(2)
}

#[test]
fn heat_enters_a_cold_rod_in_few_steps() {
    for n in [700, 1500] {
        let rod = "u[0] = 1; u[n] = 0; t in 0..0.002
        for k in 1..n-1: u[k]' = n^2 (u[k-1] - 2u[k] + u[k+1])
        for k in 1..n-1: u[k](0) = 0";
        let solved = Run::new(
            &model(&format!("n = {n}; {rod}")),
            &Settings { check: Some(false), ..Settings::default() },
        )
        .unwrap()
        .complete();
        let similar = libm::erfc(0.1 / (2.0 * 0.002_f64.sqrt()));
        assert!((last(&solved, &format!("u[{}]", n / 10)) - similar).abs() < 1e-4);
        assert!(solved.stats.steps < 1500, "{:?}", solved.stats);
    }
}

#[test]
fn a_damped_chain_of_masses_is_solved_and_checked() {
    let solved = solve(&model(
        "n = 300; x[0] = 0; x[n] = 0; t in 0..1
        for k in 1..n-1: x[k]'' = n^2 (x[k-1] - 2x[k] + x[k+1] + 0.1 (x[k-1]' - 2x[k]' + x[k+1]'))
        for k in 1..n-1: x[k](0) = sin(pi k/n)
        for k in 1..n-1: x[k]'(0) = 0",
    ));
    let decay = 0.05 * slowest(300.0);
    let frequency = (slowest(300.0) - decay * decay).sqrt();
    assert_close(
        last(&solved, "x[150]"),
        (-decay).exp() * (frequency.cos() + decay / frequency * frequency.sin()),
    );
    assert!(solved.checked.unwrap().digits >= 6 && solved.warnings.is_empty());
}

/// The square of u obeys the heat equation. Newton's method converges this quickly only if every entry is right.
#[test]
fn a_nonlinear_diffusion_has_its_exact_jacobian() {
    let diffusion = model(
        "n = 600; u[0] = 1; u[n] = 1; t in 0..0.01
        for k in 1..n-1: u[k]' = n^2 (u[k-1]^2 - 2u[k]^2 + u[k+1]^2)/(2u[k])
        for k in 1..n-1: u[k](0) = sqrt(1 + sin(pi k/n))",
    );
    let solved = Run::new(&diffusion, &by("trapezoid")).unwrap().complete();
    assert_close(last(&solved, "u[300]").powi(2), 1.0 + (-0.01 * slowest(600.0)).exp());
    assert!(solved.stats.evaluations <= 5 * solved.stats.steps, "{:?}", solved.stats);
}

#[test]
fn what_is_read_through_a_switch_or_a_delay_does_not_widen_the_band() {
    let text = |term: &str| {
        format!(
            "n = 600; lag = 0; t in 0..1; mean = sum(j in 1..n, u[j])/n
            for k in 1..n: u[k]' = -1e4 (u[k] - {term})
            for k in 1..n: u[k](0) = 1"
        )
    };
    let run = |term: &str| Run::new(&model(&text(term)), &by("backward-euler")).map(Run::complete);
    assert_close(last(&run("(if mean > 0 then 2 else 0)").unwrap(), "u[7]"), 2.0);
    assert_close(last(&run("2u[1](t - 5)").unwrap(), "u[7]"), 2.0);
    assert_close(last(&run("(1 + u[k](t - lag)/2)").unwrap(), "u[7]"), 2.0);
    assert!(run("u[1](t - lag)").is_err());
}

#[test]
fn the_advice_for_a_dense_stiff_model_works() {
    let dense = |n: usize, end: f64| {
        model(&format!(
            "n = {n}; mean = sum(j in 1..n, u[j])/n; t in 0..{end}
            for k in 1..n: u[k]' = -1e6 (u[k] - mean) - mean
            for k in 1..n: u[k](0) = 2k/(n + 1)"
        ))
    };
    let refusal = Run::new(&dense(501, 1.0), &by("radau5")).err().unwrap().remove(0).message;
    assert!(refusal.contains("fewer unknowns") && refusal.contains("span short"), "{refusal}");

    let short = solve(&dense(501, 0.002));
    assert_close(last(&short, "u[1]"), (-0.002_f64).exp());
    let warning = short.warnings.iter().find(|warning| warning.kind == WarningKind::Stiff).unwrap();
    assert!(warning.message.contains("at most 500") && !warning.message.contains("radau5"));

    let fewer = solve(&dense(60, 1.0));
    assert_close(last(&fewer, "u[1]"), (-1.0_f64).exp());
    assert!(fewer.checked.unwrap().evaluations < 20_000, "the rounding of the sum holds the check back");
}
