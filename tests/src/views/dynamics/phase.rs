//! Phase portraits, held to systems whose nullclines, equilibria and periods are known.

use crate::views::{lab, says};
use crate::{each, enter, press};
use lab::Content;
use plot::{Colour, Point, Shape};
use session::{Action, Lab};
use std::f64::consts::{PI, TAU};

const VIEWS: &str = "kind = 'phase'\nlayers = ['nullclines', 'equilibria', 'separatrices']\nperiod = true\n\
    [[view]]\nkind = 'equilibria'";

fn portrait(equations: &str, [left, right, bottom, top]: [f64; 4]) -> Lab {
    let window = format!("xmin = {left}; xmax = {right}; ymin = {bottom}; ymax = {top}");
    let start = if equations.contains("x(0)") { "" } else { "x(0) = 0.3; y(0) = 0.2; t in 0..0.1" };
    let lab = lab(&format!("{equations}; {window}; {start}"), "", VIEWS);
    assert_eq!(lab.status(), "ready", "{}", session::html(&lab).plain());
    lab
}

const SQUARE: [f64; 4] = [-2.0, 2.0, -2.0, 2.0];

/// The pieces of every line of one colour.
fn curves(lab: &Lab, colour: Colour) -> Vec<Vec<Point>> {
    let marks = &lab.display.panels[0].as_plot().unwrap().figure.marks;
    let lines = marks.iter().filter(|mark| mark.shape == Shape::Line && mark.colour == colour);
    let pieces = lines.flat_map(|mark| mark.points.split(|point| point[0].is_nan()));
    pieces.filter(|piece| !piece.is_empty()).map(<[Point]>::to_vec).collect()
}

/// Requires the lines of a colour to lie where `gap` is zero, and to have the given length within `SQUARE`.
fn assert_traces(lab: &Lab, colour: Colour, length: f64, gap: impl Fn(Point) -> f64) {
    let curves = curves(lab, colour);
    assert!(curves.iter().flatten().all(|&point| gap(point).abs() < 1e-6), "{curves:?}");
    let chords = curves.iter().flat_map(|curve| curve.windows(2));
    let drawn: f64 = chords.map(|ends| (ends[1][0] - ends[0][0]).hypot(ends[1][1] - ends[0][1])).sum();
    assert!((drawn - length).abs() <= 0.025 * length, "{drawn} for {length}");
}

/// Each row of the table, with `|` between its cells.
fn rows(lab: &Lab) -> Vec<String> {
    let Content::Text(table) = &lab.display.panels[1].content else { panic!() };
    let rows = table.as_str().split("<tr data-row").skip(1);
    rows.map(|row| lab::Html::trusted(format!("<{}", row.replace("</td><td>", "|"))).plain()).collect()
}

#[test]
fn nullclines_are_complete_with_no_change_of_sign_and_when_horizontal() {
    let lab = portrait("x' = x^2; y' = 1 - y", SQUARE);
    assert_traces(&lab, Colour::Orange, 4.0, |[x, _]| x);
    assert_traces(&lab, Colour::Green, 4.0, |[_, y]| y - 1.0);
    assert_eq!((curves(&lab, Colour::Orange).len(), curves(&lab, Colour::Green).len()), (1, 1));
    assert_eq!(rows(&lab), ["0|1|−1, 0|undecided"]);
}

#[test]
fn nullclines_may_curve_cross_lie_close_or_bound_the_domain() {
    let lab = portrait("x' = (x^2 + y^2 - 1)^2; y' = x y", SQUARE);
    assert_traces(&lab, Colour::Orange, TAU, |[x, y]| x.hypot(y) - 1.0);
    assert_traces(&lab, Colour::Green, 8.0, |[x, y]| x * y);
    let lab = portrait("x' = x^2 - 1e-6; y' = sqrt(y + 1)", SQUARE);
    assert_traces(&lab, Colour::Orange, 8.0, |[x, _]| x.abs() - 1e-3);
    assert_traces(&lab, Colour::Green, 4.0, |[_, y]| y + 1.0);
}

#[test]
fn a_pole_a_jump_or_a_near_miss_is_not_a_nullcline() {
    let lab = portrait("x' = y/(x - 1); y' = tan(x)", SQUARE);
    assert_traces(&lab, Colour::Orange, 4.0, |[_, y]| y);
    assert_traces(&lab, Colour::Green, 4.0, |[x, _]| x);
    assert_eq!(rows(&lab), ["0|0|±i|centre"]);
    for equations in
        ["x' = 1/x; y' = 1/y^2", "x' = sign(x); y' = y^2 + 1e-6", "x' = exp(-20x^2); y' = exp(9y)"]
    {
        let lab = portrait(equations, SQUARE);
        assert!(
            curves(&lab, Colour::Orange).is_empty() && curves(&lab, Colour::Green).is_empty(),
            "{equations}"
        );
        assert!(says(&lab, "No isolated equilibrium") && !says(&lab, "not isolated"), "{equations}");
    }
}

#[test]
fn the_pendulums_equilibria_are_all_found_and_classified() {
    let mut lab = portrait("c = 0; x' = y; y' = -sin(x) - c y", [-10.0, 10.0, -3.0, 3.0]);
    for (friction, hanging, upright) in [
        ("0", "±i|centre", "−1, 1|saddle"),
        ("1e-4", "−5×10^−5 ± i|stable spiral", "−1, 1|saddle"),
        ("1", "−0.5 ± 0.866i|stable spiral", "−1.618, 0.618|saddle"),
        ("2", "−1 twice|stable node", "−2.414, 0.4142|saddle"),
        ("-2.5", "0.5, 2|unstable node", "−0.3508, 2.851|saddle"),
    ] {
        enter(&mut lab, "set:c", friction);
        let places = ["−9.425", "−6.283", "−3.142", "0", "3.142", "6.283", "9.425"].iter().enumerate();
        let expected = places.map(|(index, x)| format!("{x}|0|{}", [upright, hanging][index % 2]));
        assert_eq!(rows(&lab), expected.collect::<Vec<_>>());
    }
}

#[test]
fn competing_species_have_four_equilibria() {
    let lab = portrait("x' = x (3 - x - 2y); y' = y (2 - x - y)", [0.0, 3.0, 0.0, 3.0]);
    let expected = [
        "0|0|2, 3|unstable node",
        "0|2|−2, −1|stable node",
        "1|1|−2.414, 0.4142|saddle",
        "3|0|−3, −1|stable node",
    ];
    assert_eq!(rows(&lab), expected);
}

#[test]
fn what_no_evidence_can_decide_is_undecided_and_nothing_else_is() {
    for (equations, row) in [
        ("x' = y; y' = -x - y^3", "0|0|±i|stable spiral"),
        ("x' = y; y' = -4x", "0|0|±2i|centre"),
        ("x' = -x^3; y' = -y", "0|0|−1, 0|undecided"),
        ("x' = x^2 - 2x + 1; y' = -y", "1|0|−1, 0|undecided"),
        ("x' = 1 - cos(x); y' = y", "0|0|0, 1|undecided"),
        ("x' = y - x^2; y' = y", "0|0|0, 1|undecided"),
        ("x' = x^2 + y^2; y' = x^2 + 2y^2", "0|0|0, 0|undecided"),
        ("x' = -x + 2abs(x); y' = -y", "0|0|none|undecided"),
        ("x' = -1e-6 x; y' = -1e6 y", "0|0|−1×10^6, −1×10^−6|stable node"),
    ] {
        assert_eq!(rows(&portrait(equations, SQUARE)), [row], "{equations}");
    }
    let dry_friction = rows(&portrait("x' = y; y' = -x - sign(y)", SQUARE));
    assert!(each(&dry_friction, |row| row.ends_with("undecided")), "{dry_friction:?}");
    assert_eq!(rows(&portrait("x' = x^2 - 1e-6; y' = -y", SQUARE)).len(), 2);
    assert!(rows(&portrait("x' = y - x^2 - 1e-6; y' = y", SQUARE)).is_empty());
}

#[test]
fn a_curve_of_equilibria_is_one_curve_and_not_many_points() {
    let lab = portrait("x' = -x y; y' = x y - y", SQUARE);
    assert!(rows(&lab).is_empty() && says(&lab, "not isolated"));
    assert_traces(&lab, Colour::Ink, 4.0, |[_, y]| y);
    let lab = portrait("x' = x (1 - x^2 - y^2); y' = y (1 - x^2 - y^2)", SQUARE);
    assert_eq!(rows(&lab), ["0|0|1 twice|unstable node"]);
    assert_traces(&lab, Colour::Ink, TAU, |[x, y]| x.hypot(y) - 1.0);
    for equations in ["x' = 0; y' = x - y", "x' = 0; y' = 0", "x' = max(x, 0); y' = max(y, 0)"] {
        let lab = portrait(equations, SQUARE);
        assert!(rows(&lab).is_empty() && says(&lab, "not isolated"), "{equations}: {:?}", rows(&lab));
    }
}

#[test]
fn a_crowd_of_equilibria_is_counted_or_owned_up_to() {
    assert_eq!(rows(&portrait("x' = sin(5x); y' = sin(5y)", SQUARE)).len(), 49);
    assert!(says(&portrait("x' = sin(20x); y' = sin(20y)", SQUARE), "too many equilibria"));
}

#[test]
fn separatrices_keep_the_energy_of_the_top_and_join_the_saddles() {
    let branches = curves(&portrait("x' = y; y' = -sin(x)", [-4.0, 4.0, -3.0, 3.0]), Colour::Purple);
    assert!(branches.iter().flatten().all(|[x, y]| (y * y / 2.0 - x.cos() - 1.0).abs() < 1e-4));
    let joins = |from: f64| {
        let runs = |branch: &&Vec<Point>| {
            (branch[0][0] - from).abs() + (branch[branch.len() - 1][0] + from).abs() < 0.03
        };
        branches.iter().find(runs).map(|branch| branch[branch.len() / 2][1].signum())
    };
    assert_eq!((joins(-PI), joins(PI)), (Some(1.0), Some(-1.0)));
}

#[test]
fn separatrices_are_followed_to_their_ends_even_when_stiff() {
    for equations in ["x' = x - x^3; y' = -y", "x' = x - x^3; y' = -1e5 y"] {
        let branches = curves(&portrait(equations, SQUARE), Colour::Purple);
        for sink in [-1.0, 1.0] {
            assert!(
                branches.iter().any(|branch| (branch[branch.len() - 1][0] - sink).abs() < 0.01),
                "{equations}"
            );
        }
    }
}

#[test]
fn a_period_is_given_only_for_an_orbit_that_closes() {
    let mut lab = portrait("c = 0; a = 1; x' = y; y' = -4x - c y; x(0) = a; y(0) = a; t in 0..20", SQUARE);
    assert!((lab.display.measures["period"] - PI).abs() < 1e-10);
    enter(&mut lab, "set:c", "1e-5");
    assert!(says(&lab, "not come back") && !lab.display.measures.contains_key("period"));
    enter(&mut lab, "set:a", "0");
    assert!(says(&lab, "nothing moves"));
}

#[test]
fn the_pendulums_period_is_right_even_beside_the_saddle() {
    let mut lab = portrait("A = 1; x' = y; y' = -sin(x); x(0) = A pi/180; y(0) = 0; t in 0..30", SQUARE);
    for (angle, period) in [("10", 6.295168523699), ("90", 7.416298709205), ("179", 24.511115298107)] {
        enter(&mut lab, "set:A", angle);
        assert!((lab.display.measures["period"] - period).abs() < 1e-7, "{angle}");
    }
}

#[test]
fn a_click_draws_the_orbit_both_ways_whichever_unknown_runs_across() {
    let view = "kind = 'phase'\nshow = ['y', 'x']\nx = [-2, 2]\ny = [-2, 2]";
    let mut lab = lab("x' = x; y' = -2y; x(0) = 0; y(0) = 0", "methods = ['euler']", view);
    lab.act(Action::Point { panel: 0, at: [0.5, 1.0], begins: true });
    lab.refresh();
    let orbit = curves(&lab, Colour::Blue).remove(0);
    assert!(orbit.iter().all(|[y, x]| (y * x * x - 0.5).abs() < 1e-4));
    assert!(orbit[0][0] > 2.0 && orbit[orbit.len() - 1][1] > 2.0);
    press(&mut lab, "clear 0");
    assert!(curves(&lab, Colour::Blue).is_empty());
}

#[test]
fn level_curves_pass_through_the_start_and_can_be_switched_off() {
    let view = "kind = 'phase'\nlevels = 'x^2 + y^2'\nx = [-2, 2]\ny = [-2, 2]";
    let mut lab = lab("x' = y; y' = -x; x(0) = 1; y(0) = 0", "", view);
    let through_start = curves(&lab, Colour::Muted).pop().unwrap();
    assert!(through_start.len() > 100 && through_start.iter().all(|[x, y]| (x.hypot(*y) - 1.0).abs() < 1e-8));
    assert_eq!(through_start.first(), through_start.last());
    let inner = curves(&lab, Colour::Muted).into_iter().filter(|curve| curve[0][0].hypot(curve[0][1]) < 1.9);
    assert_eq!(inner.map(|curve| curve.first() == curve.last()).collect::<Vec<_>>(), [true; 7]);
    press(&mut lab, "set dial:levels 0");
    assert!(curves(&lab, Colour::Muted).is_empty());
}

#[test]
fn a_forced_system_has_a_path_but_no_portrait() {
    let lab = portrait("x' = y; y' = cos(t) - x", SQUARE);
    assert!(curves(&lab, Colour::Orange).is_empty() && !curves(&lab, Colour::Blue).is_empty());
    assert!(says(&lab, "depend on those two alone"));
}

#[test]
fn dragging_in_the_trace_determinant_plane_changes_the_system() {
    let model = "T = 0 in -3..3; D = 1 in -2..3; x' = y; y' = -D x + T y; x(0) = 1; y(0) = 0";
    let mut lab = lab(model, "", "kind = 'trace-determinant'\ndrag = ['T', 'D']");
    for (to, words) in [
        ([-1.0, 1.0], "−0.5 ± 0.866i: stable spiral"),
        ([3.0, 2.0], "1, 2: unstable node"),
        ([0.0, -1.0], "−1, 1: saddle"),
        ([0.0, 1.0], "±i: centre"),
        ([-1.0, 0.0], "−1, 0: no isolated equilibrium"),
    ] {
        lab.act(Action::Drag { panel: 0, handle: 0, to });
        lab.refresh();
        assert!(says(&lab, words), "{words}");
    }
}

#[test]
fn trace_and_determinant_keep_their_rows_past_an_equilibrium_that_is_not_smooth() {
    let model = "x' = abs(x) - x^2; y' = -y; x(0) = 0.3; y(0) = 0.2; t in 0..0.1; \
        xmin = -2; xmax = 2; ymin = -2; ymax = 2";
    let lab = lab(model, "", "kind = 'trace-determinant'\n[[view]]\nkind = 'equilibria'");
    let marks = &lab.display.panels[0].as_plot().unwrap().figure.marks;
    let listed = marks.iter().flat_map(|mark| mark.listed());
    let rows: Vec<_> = listed.map(|(place, row)| (row.index, place.map(f64::round))).collect();
    // The saddle at x = −1 and the node at x = 1. The corner at 0 has the row between.
    assert_eq!(rows, [(0, [0.0, -1.0]), (2, [-2.0, 1.0])]);
}

#[test]
fn a_bob_is_dragged_to_an_angle_in_degrees() {
    let bob =
        "{ shape = 'point', at = ['x', '0'], drag = { set = 'A', angle-from = [0, -1], degrees = true } }";
    let mut lab =
        lab("A = 0 in -179..179; x' = 0; x(0) = A", "", &format!("kind = 'scene'\nshapes = [{bob}]"));
    lab.act(Action::Drag { panel: 0, handle: 0, to: [-1.0, 1.0] });
    assert!(lab.text().starts_with("A = -135 "), "{}", lab.text());
}

#[test]
fn particles_drift_with_the_field_whichever_unknown_runs_across() {
    for (show, is_level) in [("['x', 'y']", true), ("['y', 'x']", false)] {
        let model = "x' = 1; y' = 0; x(0) = 0; y(0) = 0; xmin = -1; xmax = 1; ymin = -1; ymax = 1";
        let lab = lab(model, "", &format!("kind = 'phase'\nlayers = ['particles']\nshow = {show}"));
        let plot = lab.display.panels[0].as_plot().unwrap();
        let layout = plot::Layout::new(&plot.figure, [400.0, 400.0]);
        let particles = session::Particles::of(&lab, plot.flow.unwrap(), &layout, [0; 3], None).unwrap();
        let ink: Vec<i32> = particles.pixels.chunks(4).map(|pixel| pixel[3].into()).collect();
        // Along a trail the ink fades gently, and at its head it stops short.
        let steps =
            |apart: usize| ink.iter().zip(&ink[apart..]).map(|(here, next)| next - here).collect::<Vec<_>>();
        let [across, down] = [1, particles.size[0]].map(steps);
        let (along, athwart) = if is_level { (across, down) } else { (down, across) };
        let roughness = |steps: &[i32]| steps.iter().map(|step| step.abs()).sum::<i32>();
        assert!(2 * roughness(&along) < roughness(&athwart));
        let [rises, falls] = [1, -1].map(|sign| along.iter().filter(|step| step.signum() == sign).count());
        assert_eq!(rises > falls, is_level, "to the right, or up the screen");
    }
    let still = lab("x' = 0; y' = 0; x(0) = 0; y(0) = 0", "", "kind = 'phase'\nlayers = ['particles']");
    assert_eq!(still.display.panels[0].as_plot().unwrap().flow, None);
}
