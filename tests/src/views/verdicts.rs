//! Models on which a view could easily say something confident and false.

use crate::enter;
use crate::views::{lab, says};
use session::Lab;

fn stepped(model: &str, method: &str, step: f64, kind: &str) -> Lab {
    let settings =
        format!("methods = ['{method}']\nstep = {{ value = {step}, slider = {{ linear = [0.01, 1] }} }}");
    lab(model, &settings, &format!("kind = '{kind}'"))
}

fn viewed(model: &str, kind: &str) -> Lab {
    lab(model, "", &format!("kind = '{kind}'"))
}

#[track_caller]
fn assert_says(lab: &Lab, words: &str) {
    let notes: Vec<String> = lab.display.notes.iter().map(|note| note.text.plain()).collect();
    assert!(says(lab, words), "{words} is not in {notes:?}");
}

#[test]
fn a_true_value_is_given_only_when_it_is_known() {
    for (model, words) in [
        ("y' = -10y; y(0) = 1; t in 0..50", "true value is 7.1246×10^−218"),
        ("y' = -t y; y(0) = 1; t in 0..15", "true value is 1.3863×10^−49"),
        ("y' = 5y - 6exp(-t); y(0) = 1; t in 0..6", "the true value is not known"),
        (
            "y' = 5y - 6exp(-t); y(0) = 1; t in 0..6; exact y = exp(-t)",
            "is 0.0024788. This equation magnifies",
        ),
        ("y' = cos(t); y(0) = 0; t in 0..pi", "too near 0"),
    ] {
        assert_says(&stepped(model, "rk4", 0.01, "field"), words);
    }
}

#[test]
fn stability_follows_what_events_change() {
    let lab = stepped(
        "k = 1; y' = -k y; y(0) = 1; t in 0..3; when t rises to 1: k := 50",
        "euler",
        0.1,
        "stability",
    );
    assert_says(&lab, "outside");
    assert!((lab.display.measures["limit_euler"] - 0.04).abs() < 1e-6);
}

#[test]
fn stability_warns_of_growth_turned_into_decay() {
    assert_says(
        &stepped("y' = 10y; y(0) = 1; t in 0..10", "backward-euler", 0.5, "stability"),
        "should grow",
    );
}

#[test]
fn an_explosion_of_error_does_not_excuse_the_errors_before_it() {
    let lab = viewed("y' = 10(y - sin t) + cos t; y(0) = 0; t in 0..6", "trust");
    assert!((1.8..2.3).contains(&lab.display.measures["horizon_auto"]), "{:?}", lab.display.measures);
}

#[test]
fn runs_that_end_in_a_trough_have_not_recovered() {
    let lab = viewed("x' = x(1 - y); y' = y(x - 1); x(0) = 40; y(0) = 1; t in 0..200", "trust");
    assert_says(&lab, "The tolerance allows steps that are too long");
}

#[test]
fn maps_are_judged_at_corners_and_while_they_creep() {
    for (rule, start, words) in [
        (
            "if x[n] < 0 then -0.5x[n] else 2x[n](1 - x[n])",
            -0.3,
            "0 (a corner with slopes −0.5 and 2, undecided)",
        ),
        ("2abs(x[n]) - 4x[n]^2", -0.1, "0 (a corner with slopes −2 and 2, unstable)"),
        ("x[n]/(1 + x[n])", 1.0, "view: 0 (slope 1, undecided)"),
        ("sin(x[n])", 1.0, "is still falling"),
        ("2.9985 x[n](1 - x[n])", 0.5, "less and less, about 0.6665"),
        ("4x[n](1 - x[n])", 0.5, "landed on it exactly"),
    ] {
        assert_says(&viewed(&format!("x[n+1] = {rule}; x[0] = {start}; n in 0..30"), "cobweb"), words);
    }
    let halving = viewed("x[n+1] = if x[n] < 0 then 0.5x[n] else 1.2x[n](1 - x[n]); x[0] = -0.3", "cobweb");
    assert!(says(&halving, "settles at 0") && !says(&halving, "landed"));
}

#[test]
fn a_fit_owns_up_to_a_false_minimum_and_to_having_no_data_to_spare() {
    let fitted = |model: &str, table: &str| {
        let mut lab = viewed(model, "table-fit");
        enter(&mut lab, "table", table);
        lab
    };
    let wave: String =
        (0..=40).map(|k| 0.25 * f64::from(k)).map(|t| format!("{t},{}\n", (4.3 * t).cos())).collect();
    let spring =
        |start: &str| fitted(&format!("w = {start}; x'' = -w^2 x; x(0) = 1; x'(0) = 0; t in 0..10"), &wave);
    assert!((spring("1").display.measures["best_w"] - 4.3).abs() < 1e-6);
    assert_says(&spring("1 in 0..2"), "false minimum");
    assert_says(
        &fitted("k = 1; y' = -k y; y(0) = 10; t in 0..5", "t,y\n0,10\n3,2.2"),
        "none is left to test it",
    );
}

#[test]
fn a_bifurcation_diagram_marks_what_has_not_settled() {
    let hopf =
        "m = 0.5 in -1..1; r = x^2 + y^2; x' = m x - y - x r; y' = x + m y - y r; x(0) = 0.5; y(0) = 0";
    let late = lab(&format!("{hopf}; t in 0..20"), "", "kind = 'bifurcation'\nlate = true");
    assert_says(&late, "no true branch");
}

#[test]
fn an_equilibrium_at_the_edge_of_a_logarithm_is_zero() {
    assert_says(&viewed("y' = -y ln(y/100); y(0) = 5", "phase-line"), "= 0 is unstable");
}

#[test]
fn equilibria_are_found_beyond_the_plane() {
    let lorenz = |rho: f64| {
        let model = format!("x' = 10(y - x); y' = x({rho} - z) - y; z' = x y - 8z/3; x(0) = y(0) = z(0) = 1");
        viewed(&model, "equilibria")
    };
    // The outer pair lie at ±√72, and lose their stability at ρ = 470/19.
    let chaotic = lorenz(28.0);
    assert_eq!(chaotic.display.measures["equilibria_found"], 3.0);
    assert_says(&chaotic, "8.4858.48527−13.85, 0.09396 ± 10.19iunstable");
    assert_says(&chaotic, "000−22.83, −2.667, 11.83unstable");
    assert_says(&lorenz(24.7), "istable");
    for undecidable in ["(x - 1)^2", "-abs(x)", "-x^3"] {
        let lab =
            viewed(&format!("x' = {undecidable}; y' = -y; z' = -z; x(0) = y(0) = z(0) = 0.5"), "equilibria");
        assert_says(&lab, "undecided");
    }
    assert_eq!(
        viewed("x' = 1/x; y' = -y; z' = -z; x(0) = y(0) = z(0) = 1", "equilibria").display.measures["equilibria_found"],
        0.0
    );
}
