//! Trust, sweeps and the study of methods, on models with no `exact` line.

use crate::views::{lab, says};
use crate::{enter, press};
use lab::Tone;
use session::Lab;

const LORENZ: &str =
    "x' = 10(y - x); y' = x (28 - z) - y; z' = x y - 8z/3; x(0) = y(0) = z(0) = 1; t in 0..50";

fn trust(model: &str, settings: &str) -> Lab {
    lab(model, settings, "kind = 'trust'")
}

fn fixed(method: &str, step: f64) -> String {
    format!("methods = ['{method}']\nstep = {{ value = {step}, slider = {{ linear = [0.01, 1] }} }}")
}

#[test]
fn the_digits_claimed_are_those_that_the_closed_form_bears_out() {
    let lab = trust("y' = y; y(0) = 1; t in 0..1", &fixed("euler", 0.01));
    let right = -(1.0 - 1.01_f64.powi(100) / 1_f64.exp()).log10();
    assert!((lab.display.measures["digits_euler"] - right).abs() < 0.01);
    assert!(says(&lab, "only 2 digits") && says(&lab, "an estimate"));
}

#[test]
fn passing_through_zero_dying_away_stiffness_pulses_and_jumps_raise_no_alarm() {
    for model in [
        "x'' = -x; x(0) = 0; x'(0) = 1; t in 0..4pi",
        "y' = -y; y(0) = 1; t in 0..60",
        "y' = -1e6 (y - cos(t)); y(0) = 0; t in 0..10",
        "y'' = -10; y(0) = 5; y'(0) = 0; when y falls to 0: y' := -0.9 y'; t in 0..6",
        "y' = exp(-1000 (t - 5)^2); y(0) = 0",
        "y' = t - y; y(1) = 1; t in -1..2",
    ] {
        assert_eq!(trust(model, "").display.notes[0].tone, Tone::Good, "{model}");
    }
}

#[test]
fn lorenz_has_a_horizon_that_a_tighter_tolerance_only_delays() {
    let mut lab = trust(LORENZ, "");
    let horizon = lab.display.measures["horizon_auto"];
    assert!((17.0..30.0).contains(&horizon) && says(&lab, "looks like chaos"), "{horizon}");
    enter(&mut lab, "tolerance", "1e-10");
    assert!((horizon + 2.0..horizon + 10.0).contains(&lab.display.measures["horizon_auto"]));
}

#[test]
fn runs_that_differ_in_outcome_or_in_events_say_so() {
    let lab = trust("y' = y^2; y(0) = 1; t in 0..1.2", &fixed("euler", 0.2));
    assert!(says(&lab, "end differently") && lab.display.notes.iter().all(|note| note.tone != Tone::Good));
    let lab = trust(
        "x'' = -x; x(0) = 0; x'(0) = 1; when x rises to 1.2: x' := 0; t in 0..20",
        &fixed("euler", 0.2),
    );
    assert!(says(&lab, "but the second has 0"));
}

#[test]
fn a_map_is_judged_by_what_it_makes_of_round_off() {
    // Each step loses a binary digit, and a double has 53.
    let chaotic = trust("x[n+1] = 4 x[n] (1 - x[n]); x[0] = 0.2; n in 0..100", "");
    assert!((44.0..58.0).contains(&chaotic.display.measures["horizon_auto"]));
    let calm = trust("x[n+1] = 2.8 x[n] (1 - x[n]); x[0] = 0.2; n in 0..100", "");
    assert!(calm.display.measures["digits_auto"] > 14.0 && says(&calm, "round-off"));
}

/// The points of the sweep's second plot.
fn ends(lab: &Lab) -> Vec<[f64; 2]> {
    lab.display.panels[1].as_plot().unwrap().figure.marks[0].points.clone()
}

#[test]
fn a_sweep_runs_through_a_parameter_or_an_initial_value() {
    let mut lab = lab("k = 1 in 0..3; y' = -k y; y(0) = 2; t in 0..1", "", "kind = 'sweep'");
    enter(&mut lab, "dial:sweep-count", "4");
    assert_eq!(ends(&lab).iter().map(|end| end[0]).collect::<Vec<_>>(), [0.0, 1.0, 2.0, 3.0]);
    assert!(ends(&lab).iter().all(|[k, y]| (y - 2.0 * (-k).exp()).abs() < 1e-7));
    enter(&mut lab, "dial:axis-sweep-over", "1");
    enter(&mut lab, "dial:axis-sweep-to-y(0)", "10");
    assert!(ends(&lab)[3][0] == 10.0 && ends(&lab).iter().all(|[y0, y]| (y - y0 / 1_f64.exp()).abs() < 1e-7));
    enter(&mut lab, "dial:sweep-count", "1e9");
    assert!(ends(&lab).len() == 60 && says(&lab, "from 2 to 60"));
}

#[test]
fn a_sweep_counts_the_runs_that_end_early() {
    let lab = lab("k = 0 in -1.5..1.5; y' = k y^2; y(0) = 1; t in 0..1.5", "", "kind = 'sweep'");
    assert!(says(&lab, "2 of 7") && ends(&lab)[6][1].is_nan());
}

#[test]
fn order_shows_on_short_spans_settled_solutions_blow_up_and_chaos() {
    for model in [
        "y' = t - y; y(0) = 1; t in 0..1",
        "y' = y (1 - y); y(0) = 0.1; t in 0..60",
        "y' = y^2; y(0) = 1; t in 0..2",
        LORENZ,
    ] {
        let lab = lab(model, "methods = ['rk4']", "kind = 'order'");
        let order = lab.display.measures["order_rk4"];
        assert!((order - 4.0).abs() < 0.5 && says(&lab, "the reference is a run"), "{model}: {order}");
    }
}

#[test]
fn the_automatic_method_is_studied_as_the_one_that_it_uses() {
    let mut order = lab("y' = sin(t y); y(0) = 1; t in 0..4", "", "kind = 'order'");
    assert!(order.display.measures["order_dopri5"] > 4.5);
    press(&mut order, "add-method");
    assert!((order.display.measures["order_euler"] - 1.0).abs() < 0.05);
    let stiff = lab("y' = -1e5 (y - cos(t)); y(0) = 1", "", "kind = 'stability'");
    assert!(says(&stiff, "Automatic uses Radau IIA") && stiff.display.measures["growth_radau5"] < 1.0);
}

#[test]
fn a_reference_that_chaos_has_spoiled_is_not_passed_off_as_true() {
    let doubted =
        |model| says(&lab(model, "", "kind = 'errors'\nchoose = true"), "reference itself cannot be trusted");
    assert!(doubted(LORENZ) && !doubted("x'' = -sin(x); x(0) = 2; x'(0) = 0; t in 0..50"));
}
