//! Bifurcation diagrams of differential equations, and the steps of continuation.

use crate::enter;
use crate::views::{lab, says};
use plot::{Dash, Point, Shape};
use session::Lab;

const HYSTERESIS: &str = "a = 0 in -1..1; k = 1; x' = a + k x - x^3; x(0) = 0.1";

fn measure(lab: &Lab, name: &str) -> f64 {
    lab.display.measures[name]
}

fn drawn(lab: &Lab, dash: Dash) -> Vec<Point> {
    let marks = lab.display.panels[0].as_plot().unwrap().figure.marks.iter();
    let lines = marks.filter(|mark| mark.shape == Shape::Line && mark.dash == dash);
    lines.flat_map(|mark| mark.points.clone()).filter(|at| at[0].is_finite()).collect()
}

#[test]
fn the_middle_of_an_s_is_dashed_and_its_folds_are_listed() {
    let lab = lab(HYSTERESIS, "", "kind = 'bifurcation'\nover = 'a'");
    let (turn, [solid, dashed]) =
        (3_f64.sqrt().recip(), [Dash::Solid, Dash::Dashed].map(|dash| drawn(&lab, dash)));
    assert!(solid.len() > 50 && solid.iter().all(|at| at[1].abs() > turn - 1e-6));
    assert!(dashed.len() > 50 && dashed.iter().all(|at| at[1].abs() < turn + 1e-6));
    assert!(says(&lab, "a fold at a = −0.3849; a fold at a = 0.3849"), "{:?}", lab.display.notes);
}

#[test]
fn the_diagram_follows_its_own_parameter_and_the_others() {
    let mut lab = lab(HYSTERESIS, "", "kind = 'bifurcation'\nover = 'a'");
    let here = |lab: &Lab| ["stable_here", "unstable_here"].map(|name| measure(lab, name));
    assert_eq!(here(&lab), [2.0, 1.0]);
    enter(&mut lab, "set:a", "0.5");
    assert_eq!(here(&lab), [1.0, 0.0]);
    enter(&mut lab, "set:k", "1.5");
    assert_eq!(here(&lab), [2.0, 1.0]);
    assert!((measure(&lab, "bifurcation_2") - 0.5_f64.sqrt()).abs() < 1e-8);
}

#[test]
fn cycles_are_drawn_by_their_extremes_and_their_fold_is_listed() {
    let bautin = "m = -0.1 in -0.5..0.5; s = x^2 + y^2; x' = (m + s - s^2) x - y; y' = (m + s - s^2) y + x; x(0) = y(0) = 1";
    let mut lab = lab(bautin, "", "kind = 'bifurcation'");
    assert!(
        says(&lab, "a fold of cycles at m = −0.25; a subcritical Hopf point at m = 0"),
        "{:?}",
        lab.display.notes
    );
    assert!(says(&lab, "1 stable equilibrium, and 1 stable and 1 unstable cycles"));
    let outer: Vec<Point> = drawn(&lab, Dash::Solid).into_iter().filter(|at| at[1] != 0.0).collect();
    assert!(
        outer.len() > 10 && outer.iter().all(|[m, x]| x * x > 0.499 && (m + x * x - x.powi(4)).abs() < 1e-4)
    );
    enter(&mut lab, "dial:cycles", "0");
    assert_eq!(measure(&lab, "bifurcations"), 1.0);
}

#[test]
fn a_forced_model_is_told_why_it_has_only_late_values() {
    let lab = lab("r = 1 in 1..2; x' = cos(t) - r x; x(0) = 0; t in 0..30", "", "kind = 'bifurcation'");
    assert!(says(&lab, "the model is forced") && says(&lab, "only the late values"));
}

#[test]
fn an_asymptote_does_not_flatten_the_diagram() {
    let lab = lab("p = 0.5 in -1..1; x' = 1 - p x; x(0) = 0", "", "kind = 'bifurcation'");
    assert!(lab.display.panels[0].as_plot().unwrap().figure.y.shown.width() < 10.0);
}

#[test]
fn steps_along_the_curve_round_a_fold_and_steps_in_the_parameter_fail_at_it() {
    let mut lab = lab("H = 0.1 in 0..0.5; P' = P(1 - P) - H; P(0) = 1", "", "kind = 'continuation'");
    assert!(says(&lab, "Predict: go along the tangent"));
    enter(&mut lab, "dial:stage", "12");
    assert_eq!(["steps", "rounded", "failed"].map(|name| measure(&lab, name)), [6.0, 1.0, 0.0]);
    enter(&mut lab, "dial:advance", "1");
    assert_eq!(["rounded", "failed"].map(|name| measure(&lab, name)), [0.0, 1.0]);
    assert!(says(&lab, "does not settle"));
}
