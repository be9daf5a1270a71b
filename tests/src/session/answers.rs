//! Check my answer, and figures to hand in.

use crate::enter;
use crate::press;
use crate::session::sharing::playground;
use crate::views::says;
use plot::{Point, Shape};
use session::Lab;
use session::export::{self, Line};
use session::share::{Record, link};

fn answering(model: &str, answer: &str) -> Lab {
    let mut lab = playground();
    enter(&mut lab, "text", model);
    press(&mut lab, "set dial:show-answer 1");
    enter(&mut lab, "answer", answer);
    lab
}

/// The points of the first curve on the plot whose title starts so.
fn curve(lab: &Lab, title: &str) -> Vec<Point> {
    let panel = lab.display.panels.iter().find(|panel| panel.title.plain().starts_with(title)).expect(title);
    let line = panel.as_plot().unwrap().figure.marks.iter().find(|mark| mark.shape == Shape::Line).unwrap();
    let points: Vec<Point> = line.points.iter().copied().filter(|point| point[1].is_finite()).collect();
    assert!(points.len() > 100, "{title}");
    points
}

const SPRING: &str = "y'' + y = 0; y(0) = 1; y'(0) = 2";

#[test]
fn an_equation_with_no_initial_values_has_its_answer_judged_and_drawn() {
    let lab = answering("y'' - y' - 6y = 0", "y = c1 e^(3t) + c2 e^(-2t)");
    assert!(says(&lab, "This is the general solution."));
    let lab = answering("y' = y", "y = t");
    assert!(says(&lab, "This is not a solution."));
    assert!(curve(&lab, "Residual").iter().all(|[t, residual]| (residual - (1.0 - t)).abs() < 1e-9));
}

#[test]
fn an_answer_is_framed_on_its_fault_and_a_circle_is_round() {
    let figure = |lab: &Lab, title: &str| {
        let panel = lab.display.panels.iter().find(|panel| panel.title.plain().starts_with(title));
        panel.unwrap().as_plot().unwrap().figure.clone()
    };
    // The residual is -4 e^(2t), and the one that is quoted is about -30.
    let residual = figure(&answering("y'' - y' - 6y = 0", "y = c1 e^(3t) + c2 e^(2t)"), "Residual");
    assert!((30.0..1000.0).contains(&residual.y.shown.width()), "{:?}", residual.y.shown);
    let typed = figure(&answering("y' = 3y; t in 0..10", "y = e^(2t)"), "Residual");
    assert_eq!(typed.x.shown.high(), 10.0);
    assert!(figure(&answering("y' = -x/y", "x^2 + y^2 = C"), "Your answer").equal);
}

#[test]
fn a_first_order_system_needs_no_initial_values_and_may_have_steps_and_impulses() {
    for model in ["y'' + 5y = 0", "y'' + 5y = 3δ(t - 2) + u(t - 6); y(0) = 0; y'(0) = 1"] {
        let mut lab = playground();
        enter(&mut lab, "text", model);
        press(&mut lab, "set dial:show-first-order 1");
        assert!(session::html(&lab).as_str().contains("In matrix form"), "{model}");
    }
}

#[test]
fn each_verdict_is_said_plainly() {
    for (answer, words) in [
        ("y = A cos t + B sin t", "This is the general solution."),
        ("C (cos t + 2 sin t)", "This is a solution, but one constant short."),
        ("y(t) = cos t + 2 sin t", "This solves the initial-value problem."),
        ("= cos t", "This misses the conditions."),
        ("exact y = cos 2t", "This is not a solution."),
        ("y = cos(t", "Not checked. The bracket ( is never closed."),
        ("y = <img src=x>", "Not checked."),
        ("y = C cos t; C = 1", "Not checked."),
        ("", "is an arbitrary constant"),
    ] {
        let lab = answering(SPRING, answer);
        assert!(says(&lab, words), "{answer}: {}", lab.display.verdict.plain());
        assert!(lab.status() == "ready" && !session::html(&lab).as_str().contains("<img"));
    }
    assert!(says(
        &answering("x' = y; y' = -x; x(0) = 0; y(0) = 1", "x = sin t, y = cos t"),
        "initial-value problem"
    ));
}

#[test]
fn the_residual_and_the_fitted_member_are_drawn() {
    let wrong = answering(SPRING, "y = cos 2t");
    assert!(
        curve(&wrong, "Residual")
            .iter()
            .all(|[t, residual]| (residual + 3.0 * (2.0 * t).cos()).abs() < 1e-12)
    );
    let right = answering(SPRING, "y = A cos t + B sin t");
    assert!(curve(&right, "Residual").iter().all(|point| point[1] == 0.0));
    assert!(curve(&right, "Your answer").iter().all(|[t, y]| (y - t.cos() - 2.0 * t.sin()).abs() < 1e-12));
    let circle = answering("y' = -x/y; y(0) = 2; x in -1..1", "x^2 + y^2 = C");
    assert!(curve(&circle, "Your answer").iter().all(|[x, y]| (x.hypot(*y) - 2.0).abs() < 1e-9));
}

#[test]
fn a_model_s_own_answer_opens_the_section_and_yields_to_one_that_is_typed() {
    let mut lab = playground();
    enter(&mut lab, "text", "k = 2 in 0..3; y' = -k y; y(0) = 1\nexact y = C e^(-2t)");
    assert!(says(&lab, "This is the general solution.") && says(&lab, "not for every k"));
    enter(&mut lab, "set:k", "3");
    assert!(says(&lab, "This is not a solution."));
    enter(&mut lab, "answer", "C e^(-k t)");
    assert!(says(&lab, "This is the general solution.") && !says(&lab, "not for every"));
}

#[test]
fn a_link_carries_the_answer_and_the_title_and_only_a_record_the_name() {
    let mut lab = answering("x' = y; y' = -x; x(0) = 0; y(0) = 1", "x = sin t\n  y = cos t\n");
    enter(&mut lab, "title", "Sheet 3");
    enter(&mut lab, "author", "A Student");
    let state = lab.snapshot();
    assert_eq!(Record::read(&state.write("", 0.0)).unwrap().state, state);
    let mut opened = playground();
    opened.restore(&link::read(&link::field(&state).unwrap()).unwrap().unwrap());
    opened.refresh();
    assert_eq!(
        ["answer", "title", "author"].map(|key| opened.state.typed(key)),
        ["x = sin t\n  y = cos t\n", "Sheet 3", ""]
    );
    assert!(says(&opened, "initial-value problem"));
}

fn text(lines: &[Line]) -> String {
    lines.iter().flat_map(|line| &line.runs).map(|run| &run.text[..]).collect()
}

#[test]
fn a_figure_says_whose_it_is_and_how_it_was_made() {
    let mut lab = playground();
    for (field, typed) in [
        ("text", "k = 1 in 0..3; y' = -k y; y(0) = 2"),
        ("set:k", "0.5"),
        ("method:0", "heun"),
        ("step", "0.25"),
        ("title", "Sheet 3: <b>decay</b> & ../more"),
        ("author", "Zoë Ö."),
    ] {
        enter(&mut lab, field, typed);
    }
    let picture = export::picture(&lab, 0).unwrap();
    assert_eq!(picture.name, "zoë-ö-sheet-3-b-decay-b-more-time-plot");
    assert_eq!(text(&picture.above), "Sheet 3: <b>decay</b> & ../more Zoë Ö. ");
    let below = text(&picture.below);
    assert!(
        ["y′ = −ky", "k = 0.5,", "y(0) = 2", "Heun", "h = 0.25"].iter().all(|words| below.contains(words)),
        "{below}"
    );
    let theme = plot::Theme { colours: [[0; 3]; 12], font: "sans-serif".into(), symbol_font: "serif".into() };
    let svg = export::svg(&lab, 0, &theme).unwrap().text;
    assert!(svg.contains("&lt;b&gt;decay&lt;/b&gt; &amp;") && !svg.contains("<b>"));
}

#[test]
fn a_long_model_is_cut_short_under_its_figure_and_says_so() {
    let mut lab = playground();
    let model: String = (0..150).map(|k| format!("y{k}' = 1 - y{k}; y{k}(0) = {k}\n")).collect();
    enter(&mut lab, "text", &model);
    let below = export::picture(&lab, 0).unwrap().below;
    assert!(
        below.len() < 22
            && text(&below).contains("more lines of the model")
            && text(&below).contains("tolerance")
    );
}

#[test]
fn a_bare_vector_and_both_signs_are_read_and_an_interval_is_sent_to_the_span() {
    let vector = answering("x' = [0 1; -1 0] x; x(0) = [1, 0]", "[cos t; -sin t]");
    assert!(says(&vector, "This solves the initial-value problem."));
    let entries = answering("x' = [0 1; -1 0] x; x(0) = [1, 0]", "x_2 = -sin t, x₁(t) = cos t");
    assert!(says(&entries, "This solves the initial-value problem."));
    let signed = answering("y' = x/y; y(0) = -2", "y = ±sqrt(x^2 + C)");
    assert!(says(&signed, "the lower sign"));
    assert!(curve(&signed, "Your answer").iter().all(|[x, y]| (y + x.hypot(2.0)).abs() < 1e-9));
    assert!(says(&answering("y' = 1/x; y(1) = 0", "y = ln x, x > 0"), "Not checked. Leave the interval out"));
}
