//! Bifurcation diagrams of differential equations, and the steps of continuation.

use crate::session::workbench::{figure, playground};
use crate::views::{lab, says};
use crate::{enter, press};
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

#[test]
fn the_ends_of_a_sweep_are_among_the_settings_unless_a_lesson_wants_them_narrowed() {
    for (key, is_in_front) in [("", false), ("narrow = true", true)] {
        let lab = lab(HYSTERESIS, "", &format!("kind = 'bifurcation'\nover = 'a'\n{key}"));
        let end = lab.display.controls.iter().find(|control| control.key == "dial:to_a").unwrap();
        assert_eq!(end.in_front, is_in_front);
    }
}

#[test]
fn continuation_seeks_its_fold_in_the_range_that_it_is_given() {
    let view = |x: &str| format!("kind = 'continuation'\nover = 'a'\nx = {x}");
    let model = "a = 0; x' = 7 - a - x^2; x(0) = 1";
    assert!(says(&lab(model, "", &view("[5, 8]")), "Predict"));
    assert!(says(&lab(model, "", &view("[0, 5]")), "no fold"));
}

#[test]
fn the_playground_sets_what_a_diagram_drives_beside_it() {
    let order = |lab: &Lab| -> Vec<String> {
        let html = session::html(lab);
        let keys = html.as_str().split("<section").skip(1).map(|tag| tag.split('"').nth(3).unwrap().into());
        keys.take(3).collect()
    };
    let mut lab = playground(HYSTERESIS);
    press(&mut lab, "set dial:show-bifurcation 1");
    assert_eq!(order(&lab), ["pair", "bifurcation", "phase-line"]);
    let line = figure(&lab, "phase-line").x.shown;
    assert!(line.contains(-1.3) && line.contains(1.3), "it holds every equilibrium of the diagram");
    press(&mut lab, "set dial:show-phase-line 0");
    assert_eq!(order(&lab), ["pair", "bifurcation", "field"]);
    enter(&mut lab, "text", "a = 1 in 0..2; x' = y; y' = a - x - y; x(0) = y(0) = 0");
    assert_eq!(order(&lab), ["pair", "bifurcation", "phase"]);
}

#[test]
fn a_cycle_that_the_diagram_lacks_is_found_once_the_input_rests() {
    // The small cycle has radius √m. Two more, near radius 2, exist only for m within 0.01 of 0.42.
    let mut lab = playground(
        "m = 0.9 in -1..1; s = x^2 + y^2; g = (m - s) ((s - 4)^2 + 2500 (m - 0.42)^2 - 0.25)/(1 + s^3 + 2500 (m - 0.42)^2)\n\
         x' = g x - y; y' = g y + x; x(0) = y(0) = 0.1; x in -2.5..2.5; y in -2.5..2.5",
    );
    ["bifurcation", "cycles"].iter().for_each(|name| press(&mut lab, &format!("set dial:show-{name} 1")));
    enter(&mut lab, "set:m", "0.42");
    assert!((measure(&lab, "amplitude_1") - 0.42_f64.sqrt()).abs() < 1e-6);
    assert!(measure(&lab, "cycles_found") == 1.0 && says(&lab, "Not yet checked"));
    let answer = lab.check_job().unwrap().run(&mut study::Unlimited).ok();
    lab.accept_check(answer);
    assert_eq!(measure(&lab, "cycles_found"), 3.0);
}

#[test]
fn a_portrait_has_the_same_equilibria_with_a_diagram_as_without() {
    let model = "a = 0 in -1..1; x' = y; y' = a + 3x/4 - x^3 - y; x(0) = y(0) = 1; x in -1.1..2; y in -2..2";
    let views = "kind = 'phase'\nshow = ['y', 'x']\n[[view]]\nkind = 'equilibria'";
    let mut labs =
        ["", "kind = 'bifurcation'\n[[view]]\n"].map(|first| lab(model, "", &format!("{first}{views}")));
    // The folds are at ±1/4, and at −1 the one equilibrium has left the window.
    for (value, count) in [("0.1", 3.0), ("0.249", 3.0), ("0.25", 2.0), ("0.251", 1.0), ("-1", 0.0)] {
        labs.iter_mut().for_each(|lab| enter(lab, "set:a", value));
        let [alone, led] = labs.each_ref().map(|lab| {
            let portrait = lab.display.panels.iter().rev().find_map(|panel| panel.as_plot());
            (portrait.unwrap().description.clone(), measure(lab, "equilibria_found"))
        });
        assert!(alone == led && led.1 == count, "at {value}: {alone:?} {led:?}");
    }
}
