//! The views of difference equations: roots, cobwebs, bifurcation diagrams and random runs.

use crate::enter;
use crate::views::{lab, says};
use session::Lab;

const LOGISTIC: &str = "r = 2.5 in 2..4; x[n+1] = r x[n] (1 - x[n]); x[0] = 0.2; n in 0..30";

fn measure(lab: &Lab, name: &str) -> f64 {
    lab.display.measures[name]
}

/// The heights of the specks in a bifurcation diagram at one value of the parameter.
fn column(lab: &Lab, at: f64) -> Vec<f64> {
    let marks = lab.display.panels[0].as_plot().unwrap().figure.marks.iter();
    let specks =
        marks.filter(|mark| mark.shape == plot::Shape::Area).flat_map(|mark| mark.points.chunks_exact(5));
    let middles = specks.map(|corners| [0, 1].map(|axis| (corners[0][axis] + corners[2][axis]) / 2.0));
    middles.filter(|middle| (middle[0] - at).abs() < 1e-9).map(|middle| middle[1]).collect()
}

fn assert_near(found: &[f64], wanted: &[f64], within: f64) {
    let agree = found.len() == wanted.len() && found.iter().zip(wanted).all(|(a, b)| (a - b).abs() < within);
    assert!(agree, "{found:?} is not {wanted:?}");
}

#[test]
fn roots_are_told_from_near_misses_poles_and_jumps() {
    for (function, wanted) in [
        ("(x - 0.3004)^2 - 1e-10", &[0.30039, 0.30041][..]),
        ("(x - 0.3004)^2", &[0.3004]),
        ("(x - 0.3004)^2 + 1e-10", &[]),
        ("x (x - 0.5) (x - 1)", &[0.0, 0.5, 1.0]),
        ("1/(x - 0.3004)", &[]),
        ("sign(x - 0.3004)", &[]),
    ] {
        let lab = lab("x' = 0; x(0) = 0", "", &format!("kind = 'zeros'\nx = [0, 1]\nshow = '{function}'"));
        let roots =
            (1..=measure(&lab, "roots") as usize).map(|place| measure(&lab, &format!("root_{place}")));
        assert_near(&roots.collect::<Vec<_>>(), wanted, 1e-8);
    }
}

#[test]
fn a_cobweb_classifies_fixed_points_and_the_long_run() {
    let mut lab = lab(LOGISTIC, "", "kind = 'cobweb'\nx = [0, 1]");
    assert!(says(&lab, "0 (slope 2.5, unstable), 0.6 (slope −0.5, stable)") && says(&lab, "settles at 0.6."));
    for (r, period) in [("2.996", 1.0), ("3.2", 2.0), ("3.5", 4.0), ("3.83", 3.0), ("4", 0.0)] {
        enter(&mut lab, "set:r", r);
        assert_eq!(measure(&lab, "period"), period, "{r}");
    }
    assert!((measure(&lab, "exponent") - 2_f64.ln()).abs() < 0.01 && says(&lab, "chaos"));
    enter(&mut lab, "set:r", "3");
    assert!(says(&lab, "(slope −1, undecided)") && says(&lab, "has not settled"));
}

#[test]
fn growth_and_rotation_are_not_called_chaos() {
    for (rule, words) in [("1.05 x[n]", "is still rising"), ("mod(x[n] + sqrt(2), 1)", "has not settled")] {
        let lab = lab(&format!("x[n+1] = {rule}; x[0] = 0.2"), "", "kind = 'cobweb'");
        assert!(says(&lab, words), "{rule}");
    }
}

#[test]
fn a_cobweb_needs_an_unknown_that_decides_its_own_future() {
    let cobweb = |rules: &str| lab(&format!("{rules}; x[0] = 0.2; y[0] = 0.1"), "", "kind = 'cobweb'");
    assert!(says(&cobweb("x[n+1] = cos(y[n]); y[n+1] = x[n]"), "of the 2-step map in view: 0.7391"));
    assert!(says(&cobweb("x[n+1] = 1 - 1.4 x[n]^2 + y[n]; y[n+1] = 0.3 x[n]"), "A cobweb needs"));
}

#[test]
fn the_diagram_of_the_logistic_map_has_its_known_branches() {
    let mut lab = lab(LOGISTIC, "", "kind = 'bifurcation'");
    assert_near(&column(&lab, 2.5), &[0.6], 1e-8);
    let root = (0.2_f64 * 4.2).sqrt();
    assert_near(&column(&lab, 3.2), &[(4.2 - root) / 6.4, (4.2 + root) / 6.4], 1e-8);
    assert!(column(&lab, 3.9).len() > 30);
    enter(&mut lab, "dial:to_r", "4.5");
    assert!(says(&lab, "For 100 values of r the run fails"));
}

#[test]
fn the_diagram_of_a_flow_shows_a_cycle_being_born_and_follows_other_parameters() {
    let hopf = "m = 0 in -1..1; c = 1; x' = m x - y - c x (x^2 + y^2); y' = x + m y - c y (x^2 + y^2); \
                x(0) = 0.5; y(0) = 0; t in 0..60";
    let mut lab = lab(hopf, "", "kind = 'bifurcation'\nlate = true");
    assert_near(&column(&lab, -0.5), &[0.0], 1e-5);
    assert_near(&column(&lab, 0.64), &[0.8], 1e-4);
    enter(&mut lab, "set:c", "4");
    assert_near(&column(&lab, 0.64), &[0.4], 1e-4);
}

#[test]
fn random_runs_have_the_binomial_mean_and_spread_and_follow_the_seed() {
    let mut lab =
        lab("x[n+1] = x[n] + (random() < 0.2); x[0] = 0; n in 0..100", "", "kind = 'ensemble'\nruns = 1000");
    let first = measure(&lab, "mean");
    assert!((first - 20.0).abs() < 0.4 && (measure(&lab, "deviation") - 4.0).abs() < 0.3);
    enter(&mut lab, "seed", "1");
    assert_ne!(measure(&lab, "mean"), first);
    enter(&mut lab, "seed", "0");
    assert_eq!(measure(&lab, "mean"), first);
}

#[test]
fn a_cobweb_shows_a_fixed_point_at_the_origin_beside_its_orbit() {
    let lab = lab(&LOGISTIC.replace("2.5 in", "3.7 in"), "", "kind = 'cobweb'");
    assert_eq!(measure(&lab, "fixed_points"), 2.0);
}
