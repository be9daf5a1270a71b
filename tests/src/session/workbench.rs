//! The playground's sections, axes and windows.

use crate::{each, enter, labs_of, pages, press};
use plot::{Figure, Interval, Point};
use session::{Action, Lab};

const HELIX: &str = "x' = -y; y' = x; z' = 1; x(0) = 1; y(0) = z(0) = 0; t in 0..10";

pub fn playground(model: &str) -> Lab {
    let (_, markdown) = pages().into_iter().find(|(name, _)| name == "playground").unwrap();
    let mut lab = labs_of(&markdown).next().unwrap();
    enter(&mut lab, "text", model);
    lab
}

/// `None` if it is not offered.
pub fn is_open(lab: &Lab, section: &str) -> Option<bool> {
    lab.display.sections[lab.spec.sections.iter().position(|known| known.name == section).unwrap()]
}

pub fn figure<'a>(lab: &'a Lab, section: &str) -> &'a Figure {
    let panel = lab.display.panels.iter().find(|panel| lab.views[panel.view].section == section);
    &panel.unwrap().as_plot().unwrap().figure
}

fn longest_mark(figure: &Figure) -> &[Point] {
    &figure.marks.iter().max_by_key(|mark| mark.points.len()).unwrap().points
}

#[test]
fn sections_open_on_the_models_that_they_suit() {
    let sections = ["field", "cobweb", "space", "equilibria", "events", "order"];
    let [open, shut] = [Some(true), Some(false)];
    for (model, wanted) in [
        ("y' = t - y; y(0) = 1", [open, None, None, None, None, shut]),
        ("x[n+1] = cos(x[n]); x[0] = 1", [None, open, None, shut, None, None]),
        ("x'' = -x; x(0) = 1; x'(0) = 0", [None, None, shut, open, None, shut]),
        ("y' = -1; y(0) = 1; when y falls to 0: y := 1", [None, None, None, None, open, shut]),
        (HELIX, [None, None, open, shut, None, shut]),
    ] {
        let lab = playground(model);
        assert_eq!(sections.map(|section| is_open(&lab, section)), wanted, "{model}");
    }
}

#[test]
fn a_switch_outlasts_an_edit_and_its_section_comes_first() {
    let mut lab = playground("y' = -y; y(0) = 1");
    press(&mut lab, "set dial:show-field 0");
    press(&mut lab, "set dial:show-trust 1");
    enter(&mut lab, "text", "y' = -2y; y(0) = 1");
    assert_eq!([is_open(&lab, "field"), is_open(&lab, "trust")], [Some(false), Some(true)]);
    assert!(session::html(&lab).as_str().split("<section").nth(1).unwrap().contains("data-key=\"trust\""));
}

#[test]
fn every_section_answers_on_every_kind_of_model() {
    for model in [
        "u' = sqrt(u - 2); u(0) = 1",
        "y' = 0; y(0) = 0",
        "y' = y^2; y(0) = 1; t in 0..2",
        "x'' = -x; x(0) = 1; x'(0) = 0; t in 0..-4",
        "y' = -y(t - 1); y(0) = 1; history y = 1",
        "x[n+1] = x[n]^2 + random(); x[0] = 2",
        "x[n+1] = x[n]^2; x[0] = 2; n in 0..20",
        "y'' = -10; y(0) = 5; y'(0) = 0; when y falls to 0: y' := -y'/2",
    ] {
        let mut lab = playground(model);
        for section in lab.spec.sections.clone() {
            lab.act(Action::Press(lab::Change::Set(section.key(), 1.0)));
        }
        enter(&mut lab, "table", "0,1\n1,2\n2,3");
        assert!(lab.status() == "ready" && !session::html(&lab).plain().contains("NaN"), "{model}");
    }
}

#[test]
fn buttons_zoom_pan_and_fit_and_new_unknowns_end_a_zoom() {
    let mut lab = playground("y' = 1; y(0) = 0; t in 0..8");
    for (word, [low, high]) in
        [("in", [2.0, 6.0]), ("right", [3.0, 7.0]), ("out", [1.0, 9.0]), ("fit", [0.0, 8.0])]
    {
        press(&mut lab, &format!("frame 0 {word}"));
        assert_eq!(figure(&lab, "time").x.shown, Interval::new(low, high), "{word}");
    }
    press(&mut lab, "frame 0 in");
    enter(&mut lab, "text", "y' = 2; y(0) = 0; t in 0..8");
    assert_eq!(figure(&lab, "time").x.shown.low(), 2.0);
    enter(&mut lab, "text", "u' = 2; u(0) = 0; t in 0..8");
    assert_eq!(figure(&lab, "time").x.shown.low(), 0.0);
}

#[test]
fn a_zoomed_time_plot_is_sampled_finely_and_truly() {
    let mut lab = playground("y' = cos(t); y(0) = 0; t in 0..100");
    let window = [Interval::new(50.0, 50.001), Interval::new(-1.0, 1.0)];
    lab.act(Action::Frame { panel: 0, window });
    lab.refresh();
    let inside: Vec<_> =
        longest_mark(figure(&lab, "time")).iter().filter(|[t, _]| window[0].contains(*t)).collect();
    assert!(inside.len() > 500 && inside.iter().all(|[t, y]| (y - t.sin()).abs() < 1e-5));
}

#[test]
fn menus_and_tick_boxes_choose_what_is_plotted() {
    let mut lab = playground(HELIX);
    press(&mut lab, "set dial:plot-x 0");
    press(&mut lab, "set dial:plot-y 0");
    assert_eq!(figure(&lab, "time").y.label, "z");
    let panel = lab.display.panels.iter().position(|panel| lab.views[panel.view].section == "phase").unwrap();
    press(&mut lab, &format!("frame {panel} in"));
    enter(&mut lab, "dial:axis-phase-across", "2");
    let phase = figure(&lab, "phase");
    assert!(phase.x.label == "z" && lab.state.windows.is_empty());
    assert!(each(longest_mark(phase), |[z, y]| (y - z.sin()).abs() < 1e-5));
}

#[test]
fn a_helix_is_a_circle_from_above_and_a_wave_from_the_side() {
    let mut lab = playground(HELIX);
    enter(&mut lab, "dial:tilt", "90");
    assert!(each(longest_mark(figure(&lab, "space")), |[x, y]| (x.hypot(*y) - 1.0).abs() < 1e-3));
    enter(&mut lab, "dial:tilt", "0");
    enter(&mut lab, "dial:turn", "0");
    assert!(each(longest_mark(figure(&lab, "space")), |[x, z]| (x - (5.0 * (z + 1.0)).cos()).abs() < 1e-3));
}

#[test]
fn a_control_keeps_its_new_value_while_the_answer_is_awaited() {
    let mut lab = playground("x' = y; y' = -x; x(0) = 1; y(0) = 0");
    lab.act(crate::pressing("set dial:particles 1"));
    lab.begin();
    assert!(session::html(&lab).as_str().contains(r#"data-press="set dial:particles 0" checked"#));
}
