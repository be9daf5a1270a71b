//! The playground on models with no initial values, and the windows that its plots open on.

use super::workbench::{figure, is_open, playground};
use crate::views::says;
use crate::{each, enter, press};
use plot::{Colour, Interval, Layout, Point, Shape};
use session::{Action, Lab};

const SADDLE: &str = "x' = 2x + 3y; y' = 4x - 2y; x(0) = 1; y(0) = 0";

fn points(lab: &Lab, section: &str, colour: Colour) -> Vec<Point> {
    let marks =
        figure(lab, section).marks.iter().filter(|mark| mark.colour == colour && mark.shape == Shape::Line);
    marks.flat_map(|mark| mark.points.clone()).collect()
}

fn click(lab: &mut Lab, section: &str, at: Point) {
    let panel = lab.display.panels.iter().position(|panel| lab.views[panel.view].section == section).unwrap();
    lab.act(Action::Point { panel, at, begins: true });
    lab.refresh();
}

/// Presses the button that would add these words.
fn accept(lab: &mut Lab, words: &str) {
    let html = session::html(lab);
    let mut commands = html.as_str().split("data-press=\"").filter_map(|rest| rest.split('"').next());
    let command = commands.find(|command| command.starts_with("append") && command.contains(words));
    press(lab, command.unwrap_or_else(|| panic!("no offer of {words} in {}", html.plain())));
}

#[test]
fn one_equation_alone_draws_a_family_of_true_solutions() {
    let mut lab = playground("y' = x^2 - y");
    assert_eq!((lab.status(), is_open(&lab, "time")), ("ready", Some(false)));
    let constant = |&[x, y]: &Point| (y - (x * x - 2.0 * x + 2.0)) * x.exp();
    let family = points(&lab, "field", Colour::Sky);
    let curves: Vec<&[Point]> = family.split(|at| at[0].is_nan()).filter(|curve| !curve.is_empty()).collect();
    assert!(curves.len() >= 8 && says(&lab, "sample solutions"));
    for curve in curves {
        let near: Vec<f64> = curve.iter().filter(|at| at[0].abs() < 2.0).map(constant).collect();
        assert!(each(&near, |c| (c - near[0]).abs() < 1e-3 * (1.0 + c.abs())));
    }
    click(&mut lab, "field", [1.0, 2.0]);
    let own = points(&lab, "field", Colour::Vermilion);
    assert!(each(&own, |at| (constant(at) - 1f64.exp()).abs() < 1e-3));
    accept(&mut lab, "y(1) = 2");
    assert_eq!(lab.text(), "y' = x^2 - y\ny(1) = 2\nx in -4..4");
    assert!(lab.status() == "ready" && !says(&lab, "sample"));
}

#[test]
fn a_system_alone_draws_a_portrait_on_its_equilibria() {
    let mut lab = playground("x' = y - x^2, y' = x + y - 2");
    assert_eq!(lab.display.measures["equilibria_found"], 2.0);
    assert!(lab.display.measures["samples"] >= 8.0 && says(&lab, "separatrix"));
    assert!(!lab.display.measures.contains_key("across_auto") && !says(&lab, "hecked"));
    enter(&mut lab, "text", "x' = y; y' = -x");
    click(&mut lab, "phase", [0.6, 0.8]);
    assert!(each(points(&lab, "phase", Colour::Vermilion), |[x, y]| x.is_nan()
        || (x.hypot(y) - 1.0).abs() < 1e-5));
    accept(&mut lab, "x(0) = 0.6; y(0) = 0.8");
    assert!((lab.display.measures["across_auto"] - (0.6 * 10f64.cos() + 0.8 * 10f64.sin())).abs() < 1e-6);
}

#[test]
fn every_section_shows_samples_or_asks_for_a_start_that_works() {
    for model in [
        "y' = sqrt(y - 2)",
        "xy' = 2y",
        "y' = 0",
        "y'' + 2y' + 5y = cos(t)",
        "x'' = -sin(x); x(0) = 1",
        "x' = 10(y - x); y' = x(28 - z) - y; z' = x y - 8/3 z",
        "y' = -y(t - 1)",
        "x[n+1] = 3.2x[n](1 - x[n])",
        "F[n] = F[n-1] + F[n-2]",
        "y'' = -10; when y falls to 0: y' := -y'/2",
        "for k in 1..2: x[k]'' = -k x[k]",
    ] {
        let mut lab = playground(model);
        assert!(lab.display.panels.iter().any(|panel| panel.as_plot().is_some()), "{model}");
        let sections = lab.spec.sections.clone();
        for section in &sections {
            lab.act(Action::Press(lab::Change::Set(section.key(), 1.0)));
        }
        press(&mut lab, "set dial:animate 1");
        assert!(
            lab.status() == "ready" && !says(&lab, "NaN") && says(&lab, "needs initial values"),
            "{model}"
        );
        for section in &sections {
            lab.act(Action::Press(lab::Change::Set(section.key(), f64::from(section.name == "time"))));
        }
        accept(&mut lab, " = ");
        assert!(lab.status() == "ready" && !says(&lab, "sample"), "{}", lab.text());
    }
}

#[test]
fn a_lesson_and_the_solver_still_ask_for_the_start() {
    let mut lab = crate::views::lab("y' = y; y(0) = 1", "", "kind = 'field'");
    enter(&mut lab, "text", "y' = y");
    assert!(lab.status() == "error" && says(&lab, "The initial value y(0) is missing."));
    let refusal = session::Solving::begin("y' = y", "{}").err().unwrap();
    assert!(refusal.json.contains("The initial value y(0) is missing."));
}

#[test]
fn a_runaway_leaves_the_picture_unless_it_is_asked_for() {
    let mut lab = playground(SADDLE);
    let (phase, time) = (figure(&lab, "phase"), figure(&lab, "time"));
    assert!([&phase.x, &phase.y].iter().all(|axis| axis.shown.width() < 10.0 && axis.shown.contains(1.0)));
    assert!(time.y.shown.high() < 50.0 && time.x.shown.high() < 2.0 && says(&lab, "only its beginning"));
    press(&mut lab, "set dial:whole-run 1");
    assert!(figure(&lab, "time").y.shown.high() > 1e17);
    enter(&mut lab, "text", "y' = 4y; y(0) = 1");
    assert!(figure(&lab, "field").y.shown.high() < 100.0);
}

#[test]
fn a_typed_window_is_what_the_screen_shows() {
    let lab = playground(&format!("{SADDLE}; x in -4..4; y in -2..3"));
    for size in [[900.0, 400.0], [340.0, 400.0]] {
        let shown = Layout::new(figure(&lab, "phase"), size).dragged([0.0; 2]);
        let ends = shown.map(<[f64; 2]>::from);
        assert!(each(ends.as_flattened().iter().zip([-4.0, 4.0, -2.0, 3.0]), |(a, b)| (a - b).abs() < 1e-9));
    }
    assert_eq!(figure(&lab, "time").y.shown, Interval::new(-4.0, 4.0));
    assert_eq!(figure(&playground("y' = x - y; y in 1..2"), "field").y.shown, Interval::new(1.0, 2.0));
}

#[test]
fn a_circle_is_round_until_that_is_switched_off_in_a_link_too() {
    let flattening = |lab: &Lab| {
        let layout = Layout::new(figure(lab, "phase"), [900.0, 400.0]);
        let [from, to] = [[0.0, 0.0], [1.0, 1.0]].map(|at| layout.pixel(at));
        (to[0] - from[0]) / (from[1] - to[1])
    };
    for model in ["x' = -y; y' = x; x(0) = 1; y(0) = 0", "q'' = -q; q(0) = 1; q'(0) = 0", "x' = -y; y' = x"] {
        let mut lab = playground(model);
        assert!((flattening(&lab) - 1.0).abs() < 1e-9, "{model}");
        press(&mut lab, "set dial:equal-phase 0");
        let mut opened = playground("");
        opened.restore(&lab.snapshot());
        opened.refresh();
        assert!(flattening(&opened) > 2.0, "{model}");
    }
    assert!(!figure(&playground("x'' = -100x; x(0) = 1; x'(0) = 0"), "phase").equal);
}
