//! The general views and the controls, on models of the tests' own.

mod basic;
mod boundary;
mod data;
mod dynamics;
mod families;
mod hybrid;
mod methods;
mod traffic;
mod verdicts;

use crate::{enter, open, press};
use session::{Action, Lab};

pub fn lab(model: &str, settings: &str, view: &str) -> Lab {
    let lab = open(&format!("id = 'a'\ntitle = 'A'\nmodel = \"{model}\"\n{settings}\n[[view]]\n{view}"));
    // A lab that never ran would pass every test of what it does not say.
    assert_eq!(lab.status(), "ready", "{}", session::html(&lab).plain());
    lab
}

pub fn says(lab: &Lab, words: &str) -> bool {
    session::html(lab).plain().contains(words)
}

const STEP: &str = "step = { value = 0.1, slider = { linear = [0.01, 1] } }";

#[test]
fn order_is_measured_against_a_reference_that_is_named_as_such() {
    let settings = format!("methods = ['euler', 'midpoint', 'rk4']\n{STEP}");
    let lab = lab("y' = sin(t y); y(0) = 1; t in 0..2", &settings, "kind = 'convergence'");
    for (method, order) in [("euler", 1.0), ("midpoint", 2.0), ("rk4", 4.0)] {
        let measured = lab.display.measures[&format!("order_{method}")];
        assert!((measured - order).abs() < 0.2, "{method}: {measured}");
    }
    assert!(says(&lab, "the reference is a run"));
}

#[test]
fn an_exact_line_that_no_longer_fits_is_not_believed() {
    let mut lab = lab(
        "y' = -y; y(0) = 1; t in 0..1; exact y = e^-t",
        &format!("methods = ['rk4']\n{STEP}"),
        "kind = 'errors'",
    );
    assert!(!says(&lab, "reference"));
    enter(&mut lab, "text", "y' = -2y; y(0) = 1; t in 0..1; exact y = e^-t");
    assert_eq!(lab.status(), "ready");
    // One step of RK4 multiplies y by the first five terms of e^z.
    let factor = 1.0 - 0.2 + 0.04 / 2.0 - 0.008 / 6.0 + 0.0016 / 24.0_f64;
    let error = factor.powi(10) - (-2.0_f64).exp();
    assert!(says(&lab, "reference") && (lab.display.measures["error_rk4"] - error).abs() < 1e-10);
}

#[test]
fn stability_is_judged_on_the_mode_that_binds() {
    let mut lab = lab(
        "x' = -x + 10y; y' = -10x - y; x(0) = 1; y(0) = 0",
        &format!("methods = ['euler']\n{STEP}"),
        "kind = 'stability'",
    );
    assert!((lab.display.measures["limit_euler"] - 2.0 / 101.0).abs() < 1e-9);
    assert!(says(&lab, "= −0.1 ± 1i is outside"));
    lab.act(Action::Drag { panel: 0, handle: 0, to: [-0.01, 0.1] });
    lab.refresh();
    assert!(says(&lab, "is inside") && lab.display.measures["h"] == 0.01);
    enter(&mut lab, "text", "y' = y; y(0) = 1");
    assert!(says(&lab, "No mode of this model decays"));
}

#[test]
fn the_stages_show_the_arithmetic_of_a_step_done_by_hand() {
    let mut lab = lab("y' = t - y; y(0) = 1", &format!("methods = ['rk4']\n{STEP}"), "kind = 'stages'");
    enter(&mut lab, "step", "0.2");
    assert!(says(&lab, "f(0, 1) = −1") && !says(&lab, "f(0.1, 0.9)"));
    press(&mut lab, "set dial:stage 4");
    for line in
        ["f(0.1, 0.9) = −0.8", "f(0.1, 0.92) = −0.82", "f(0.2, 0.836) = −0.636", "= 0.8374667", "5.16×10^−6"]
    {
        assert!(says(&lab, line), "{line}");
    }
}

#[test]
fn each_bad_step_has_its_own_sentence() {
    let mut lab = lab(
        "y' = -1000y; y(0) = 1; t in 0..100",
        &format!("methods = ['backward-euler']\n{STEP}"),
        "kind = 'time'",
    );
    for (text, words, status) in [
        ("0", "never moves", "error"),
        ("-0.1", "greater than 0", "error"),
        ("", "empty", "error"),
        ("1e9", "longer than the whole span", "ready"),
    ] {
        enter(&mut lab, "step", text);
        assert!(says(&lab, words) && lab.status() == status, "{text}");
        assert!(session::html(&lab).as_str().contains(&format!("value=\"{text}\"")), "{text}");
    }
    enter(&mut lab, "step", "0.1");
    enter(&mut lab, "method:0", "euler");
    assert!(session::html(&lab).as_str().contains("note failure") && says(&lab, "0.002"));
}

#[test]
fn sliders_write_themselves_into_the_text_and_survive_an_edit() {
    let mut lab =
        lab("k = 1 in 0..4 # rate\\ny' = -k y; y(0) = 1; t in 0..1", "", "kind = 'time'\nreport = true");
    lab.act(Action::Slide { name: "set:k".into(), position: 2.0 });
    let text = lab.text();
    assert!(text.starts_with("k = 2 in 0..4"));
    enter(&mut lab, "text", &text.replace("y(0) = 1", "y(0) = 3"));
    assert!((lab.display.measures["y_auto"] - 3.0 * (-2.0_f64).exp()).abs() < 1e-7);
}

#[test]
fn the_clock_steps_by_its_stride_and_ends_with_the_run() {
    let model = "x' = 1; x(0) = 0; when x rises to 7.123: stop";
    let mut lab = lab(model, "clock = { start = 1, stride = 0.5 }", "kind = 'time'");
    let clock = lab.display.clock.clone().unwrap();
    lab.player.step(&clock, true);
    assert!((clock.time(lab.player.frame) - 1.5).abs() < 1e-12);
    lab.player.toggle(&clock);
    lab.player.advance(&clock, 100.0);
    assert!(!lab.player.playing && (clock.time(lab.player.frame) - 7.123).abs() < 1e-9);
}

#[test]
fn a_scene_repeats_hides_and_drags_its_shapes() {
    let shapes = "[{ shape = 'car', at = ['x[k]', 'k'], when = 'x[k] - 2.5', each = { k = ['1', 'N'] } }, \
        { shape = 'block', at = ['x[1]', '0'], drag = { set = 'a', along = [1, 0] } }]";
    let model = "N = 3; a = 0 in -1..1; for k in 1..N: x[k]' = k; for k in 1..N: x[k](0) = a; t in 0..1";
    let mut lab = lab(model, "", &format!("kind = 'scene'\nshapes = {shapes}"));
    let shown = |lab: &Lab| {
        let marks = &lab.display.panels[0].as_plot().unwrap().figure.marks;
        marks.iter().map(|mark| mark.points[0][0].is_finite()).collect::<Vec<_>>()
    };
    assert_eq!(shown(&lab), [false, false, true, true]);
    lab.act(Action::Drag { panel: 0, handle: 0, to: [0.75, 0.0] });
    lab.refresh();
    assert_eq!(shown(&lab), [false, true, true, true]);
}
pub mod portrait_sketch;
