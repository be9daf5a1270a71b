//! Boundary-value problems in the playground and in a lesson's lab.

use super::{lab, says};
use crate::session::workbench::{figure, is_open, playground};
use crate::{enter, press};
use plot::{Marker, Shape};
use session::export::Export;
use session::{Answer, Job, Lab};
use std::f64::consts::PI;

const BRATU: &str = "a = 1 in 0..4\ny'' + a e^y = 0; y(0) = y(1) = 0";
const STRING: &str = "find k = 10   # eigenvalue\ny'' + k y = 0; y(0) = 0; y'(0) = 1; y(1) = 0";

fn lines(lab: &Lab) -> Vec<&plot::Mark> {
    figure(lab, "time").marks.iter().filter(|mark| mark.shape == Shape::Line).collect()
}

fn peak(lab: &Lab) -> f64 {
    lines(lab)[0].points.iter().map(|point| point[1]).fold(0.0, f64::max)
}

/// The commands of the buttons that choose a solution.
fn offers(lab: &Lab) -> Vec<String> {
    let html = session::html(lab);
    let commands = html.as_str().split("data-press=\"").filter(|rest| rest.starts_with("guess "));
    commands.map(|rest| lab::Html::trusted(rest.split('"').next().unwrap()).plain()).collect()
}

fn open_everything(lab: &mut Lab) {
    for section in lab.spec.sections.clone() {
        lab.act(crate::pressing(&format!("set {} 1", section.key())));
    }
    lab.refresh();
}

#[test]
fn a_problem_opens_on_its_checked_solution_whatever_method_was_chosen() {
    let mut lab = playground("y' = y; y(0) = 1");
    enter(&mut lab, "method:0", "euler");
    enter(&mut lab, "text", "1e-4 y'' = y'; y(0) = 0; y(1) = 2");
    let rings = figure(&lab, "time").marks.iter().find(|mark| mark.shape == Shape::Dots(Marker::Ring));
    assert_eq!(rings.unwrap().points, [[0.0, 0.0], [1.0, 2.0]]);
    assert!(lines(&lab).len() == 1 && (peak(&lab) - 2.0).abs() < 1e-9 && lab.display.panels.len() == 1);
    assert!(figure(&lab, "time").x.shown.contains(1.0));
    assert!(says(&lab, "Checked to") && !says(&lab, "initial") && !says(&lab, "tolerance"));
    assert!(!session::html(&lab).as_str().contains("method:0"));
    assert_eq!(
        ["errors", "equilibria", "shooting"].map(|name| is_open(&lab, name)),
        [None, None, Some(false)]
    );
}

#[test]
fn one_periodic_equation_keeps_its_condition() {
    assert!((peak(&playground("y' = -y + cos t; y(0) = y(2pi)")) - 0.5_f64.sqrt()).abs() < 1e-4);
}

#[test]
fn bratu_shows_both_solutions_and_a_button_chooses_either() {
    let mut lab = playground(BRATU);
    assert!(says(&lab, "2 roots: 0.5493527, 10.8469."));
    for (line, height) in [("guess y'(0) = 10.8469", 4.091_467), ("guess y'(0) = 0.5493527", 0.140_539)] {
        assert_eq!(offers(&lab), [format!("guess {line}")]);
        press(&mut lab, &format!("guess {line}"));
        assert!((peak(&lab) - height).abs() < 1e-4 && lab.text() == format!("{BRATU}\n{line}"));
    }
    let mut copy = playground("");
    copy.restore(&lab.snapshot());
    copy.refresh();
    assert_eq!((peak(&copy), &copy.display.measures), (peak(&lab), &lab.display.measures));
}

#[test]
fn a_found_constant_is_a_number_and_its_range_can_be_set() {
    let mut lab = playground(STRING);
    assert!(says(&lab, "k\u{a0}=\u{a0}9.869604") && lines(&lab).len() == 1);
    press(&mut lab, "set-all dial:axis-shoot-ranged 1 dial:axis-shoot-from 200 dial:axis-shoot-to 400");
    assert_eq!(lab.display.measures["roots"], 2.0);
    let last = offers(&lab).pop().unwrap();
    press(&mut lab, &last);
    assert!((lab.display.measures["found_k"] - 36.0 * PI * PI).abs() < 1e-6);
    assert!(lab.text().starts_with("find k = 355.3058   # eigenvalue\n"));
}

#[test]
fn a_guess_that_failed_is_neither_drawn_nor_listed_nor_saved() {
    let mut lab = playground("y'' + y = 0; y(0) = 0; y(pi) = 1");
    press(&mut lab, "set dial:animate 1");
    open_everything(&mut lab);
    assert!(says(&lab, "There is no solution.") && says(&lab, "no shot hits") && !says(&lab, "Checked to"));
    for panel in lab.display.panels.iter().filter(|panel| panel.as_plot().is_some()) {
        assert_eq!(lab.views[panel.view].section, "shooting");
    }
    assert!(!session::html(&lab).as_str().contains("<table"));
    let export = Job::Export(Box::new((lab.block(), lab.state.clone())), Export::Csv);
    assert!(matches!(export.run(&mut study::Unlimited), Ok(Answer::Refusal(_))));
    enter(&mut lab, "text", "y'' + y = 0; y(0) = 0; y(pi) = 0");
    assert!(says(&lab, "infinitely many") && says(&lab, "Every shot hits"));
}

#[test]
fn every_section_on_offer_answers() {
    let beam = "y'''' = -δ(x - 0.4); y(0) = y''(0) = y(1) = y''(1) = 0";
    let mut lab = playground(BRATU);
    open_everything(&mut lab);
    for text in [BRATU, STRING, "find c = 1; S' = c - S; S(0) = 0; S(3) = 4; t in -1..5", beam] {
        enter(&mut lab, "text", text);
        assert!(lab.status() == "ready" && says(&lab, "two meshes"), "{text}");
        assert!(!says(&lab, "NaN") && !says(&lab, "sample"), "{text}");
    }
    assert!(says(&lab, "a shot would need 2 guesses"));
}

#[test]
fn a_lesson_s_lab_solves_one_or_says_that_its_view_cannot() {
    let model = "find k = 1; y' = k y; y(0) = 1; y(1) = e^2";
    assert!(
        (lab(model, "methods = ['euler']", "kind = 'time'").display.measures["found_k"] - 2.0).abs() < 1e-9
    );
    assert!(says(&lab(model, "", "kind = 'errors'"), "the model is a boundary-value problem"));
}
