//! Profiles, heat maps and the cost of a larger family, on models of the tests' own.

use crate::views::{lab, says};
use crate::{each, enter, labs_of, pages, press};
use plot::{HeatMap, Layout, Moment, Theme};
use session::{Action, Lab};
use std::f64::consts::PI;

const BOTH: &str = "kind = 'profile'\ndraw = true\n[[view]]\nkind = 'heat-map'";
const ROD: &str =
    "n = 10 in 4..2000; u[0] = 0; u[n] = 0; t in 0..2\\nfor k in 1..n-1: u[k]' = u[k-1] - 2u[k] + u[k+1]\\n";
const STRING: &str =
    "n = 10; y[0] = 0; y[n] = 0; t in 0..20\\nfor j in 1..n-1: y[j]'' = y[j-1] - 2y[j] + y[j+1]\\n";

fn rod(start: &str) -> Lab {
    lab(&format!("{ROD}{start}"), "clock = {}", BOTH)
}

fn map(lab: &Lab) -> &HeatMap {
    lab.plot(1).unwrap().figure.heat.as_ref().unwrap()
}

fn opening(lab: &Lab) -> Vec<f64> {
    lab.plot(0).unwrap().figure.marks[0].points.iter().map(|point| point[1]).collect()
}

fn draw(lab: &mut Lab, stroke: &[[f64; 2]]) {
    stroke
        .iter()
        .enumerate()
        .for_each(|(index, &at)| lab.act(Action::Point { panel: 0, at, begins: index == 0 }));
    assert_eq!(lab.plot(0).unwrap().figure.marks.iter().rev().nth(1).unwrap().points, stroke);
    lab.act(Action::Lift { panel: 0 });
    lab.refresh();
    assert_eq!(lab.status(), "ready", "{}", lab.text());
}

#[test]
fn a_mode_is_shown_as_it_decays_with_its_fixed_ends() {
    let lab = rod("for k in 1..n-1: u[k](0) = sin(pi k/n)");
    let exact = |t: f64, k: f64| (-4.0 * (PI / 20.0).sin().powi(2) * t).exp() * (PI * k / 10.0).sin();
    let (times, frames) =
        (&lab.display.clock.as_ref().unwrap().times, &lab.plot(0).unwrap().figure.marks[1].points);
    assert_eq!(frames.len(), 11 * times.len());
    assert!(each(frames.iter().enumerate(), |(at, &[k, u])| (u - exact(times[at / 11], k)).abs() < 1e-6));
    assert!(each([[0.3, 0.0], [1.0, 3.0], [1.9, 5.0]], |[t, k]| {
        (map(&lab).value_at([t, k]).unwrap() - exact(t, k)).abs() < 1e-3
    }));
    assert_eq!(<[f64; 2]>::from(map(&lab).scale.shown), [0.0, 1.0]);
}

#[test]
fn a_stroke_replaces_the_initial_values_however_they_were_given() {
    for start in [
        "for k in 1..n-1: u[k](0) = 1 # kept",
        "u[1](0) = 1; for k in 2..n-2: u[k](0) = 1\\nu[n-1](0) = 1\\n# kept",
        "z' = 0\\nu[1](0) = z(0) = 1\\nfor i in 2..n-1: u[i](0) = 1 # kept",
    ] {
        let mut lab = rod(start);
        draw(&mut lab, &[[1.8, -0.2], [6.2, 0.9]]);
        draw(&mut lab, &[[8.1, 0.5]]);
        let drawn = [0.0, 1.0, -0.15, 0.1, 0.35, 0.6, 0.85, 1.0, 0.5, 1.0, 0.0];
        assert!(each(opening(&lab).iter().zip(drawn), |(a, b)| (a - b).abs() < 1e-9), "{}", lab.text());
        assert!(lab.text().contains("# kept") && lab.text().matches("table").count() == 1, "{}", lab.text());
        assert_eq!(lab.time(), 0.0);
        // It survives a link, and a finer rod.
        let mut other = rod(start);
        other.restore(&lab.snapshot());
        enter(&mut other, "set:n", "20");
        assert!(each(opening(&other).iter().step_by(2).zip(drawn), |(a, b)| (a - b).abs() < 1e-9));
    }
}

#[test]
fn a_vector_can_be_drawn() {
    let mut lab = lab("x' = -[1 0 0; 0 2 0; 0 0 3] x; x(0) = [1, 2, 3]", "", BOTH);
    draw(&mut lab, &[[1.0, 3.0], [3.0, 1.0]]);
    assert_eq!(opening(&lab), [3.0, 2.0, 1.0]);
}

#[test]
fn a_string_is_plucked_and_struck_from_the_keyboard() {
    let mut lab = lab(&format!("{STRING}for j in 1..n-1: y[j](0) = y[j]'(0) = 0"), "", BOTH);
    for [j, y] in [["0", "0"], ["2", "0.8"], ["10", "0"]] {
        enter(&mut lab, "point:0:0", j);
        enter(&mut lab, "point:0:1", y);
        press(&mut lab, "add-point 0");
    }
    assert_eq!(opening(&lab)[..5], [0.0, 0.4, 0.8, 0.7, 0.6]);
    assert!(map(&lab).scale.shown.low() < -0.5 && !says(&lab, "faster than"));
    enter(&mut lab, "dial:axis-family", "1");
    assert_eq!(opening(&lab), [0.0; 11]);
    draw(&mut lab, &[[5.0, 0.25]]);
    assert_eq!(opening(&lab)[4..7], [0.0, 0.25, 0.0]);
    let longer = lab.text().replace("0..20", "0..5000");
    enter(&mut lab, "text", &longer);
    assert!(says(&lab, "faster than the heat map can show"));
}

#[test]
fn two_thousand_members_are_thinned_without_losing_a_spike() {
    let mut lab = lab(
        &format!("{}for k in 1..n-1: u[k](0) = -(k == 777)", ROD.replace("10 in", "2000 in")),
        "clock = {}",
        BOTH,
    );
    let points: usize = lab.plot(0).unwrap().figure.marks.iter().map(|mark| mark.points.len()).sum();
    assert!(points < 90_000 && map(&lab).values.len() <= 60_000);
    assert!(opening(&lab).contains(&-1.0) && map(&lab).value_at([0.0, 777.0]).unwrap() < -0.98);
    draw(&mut lab, &[[0.0, 0.0], [2000.0, -1.0]]);
    let points = &lab.plot(0).unwrap().figure.marks[0].points;
    assert!(
        lab.text().len() < 2000 && each(&points[..points.len() - 3], |[k, u]| (u + k / 2000.0).abs() < 2e-3)
    );
}

#[test]
fn a_run_that_explodes_keeps_a_scale_that_shows_its_beginning() {
    let lab = lab("for k in 1..9: u[k]' = u[k]^2\\nfor k in 1..9: u[k](0) = k/9\\nt in 0..5", "", BOTH);
    assert!(map(&lab).scale.shown.high() < 40.0 && says(&lab, "grows off the scale"));
    assert!((lab.plot(1).unwrap().figure.x.shown.high() - 1.0).abs() < 1e-3);
}

#[test]
fn a_heat_map_is_exported_with_its_scale() {
    let lab = rod("for k in 1..n-1: u[k](0) = 40 sin(2 pi k/n)");
    let figure = &lab.plot(1).unwrap().figure;
    let theme = Theme { colours: [[255; 3]; 12], font: String::new(), symbol_font: String::new() };
    let svg = plot::svg(figure, &Layout::new(figure, [720.0, 440.0]), &theme, Moment::default(), |text| {
        text.into()
    });
    assert!(each(["#7a1426", "#162f6b", ">−20<", ">u<"], |part| svg.contains(part)) && svg.len() < 100_000);
}

#[test]
fn the_playground_opens_a_long_family_as_a_shape_with_a_clock() {
    let (_, markdown) = pages().into_iter().find(|(name, _)| name == "playground").unwrap();
    let mut lab = labs_of(&markdown).next().unwrap();
    for (n, kinds) in [("30", ["profile", "heat-map"]), ("5", ["time", "phase"])] {
        let text = format!("{ROD}for k in 1..n-1: u[k](0) = 1")
            .replace("\\n", "\n")
            .replace("10 in", &format!("{n} in"));
        enter(&mut lab, "text", &text);
        let shown: Vec<String> =
            lab.display.panels.iter().map(|panel| lab.views[panel.view].view.kind()).collect();
        assert_eq!((shown, lab.display.clock.is_some()), (kinds.map(String::from).to_vec(), n == "30"));
    }
}

#[test]
fn a_fixed_step_costs_the_same_at_every_size() {
    let settings = "methods = ['rk4']\nstep = { value = 0.1, slider = { linear = [0.01, 1] } }";
    let mut lab = lab(&format!("{ROD}for k in 1..n-1: u[k](0) = 1"), settings, "kind = 'scaling'");
    assert_eq!(lab.plot(0).unwrap().figure.marks[0].points, [[5.0, 80.0], [10.0, 80.0]]);
    enter(&mut lab, "step", "1e-4");
    assert!(says(&lab, "passes the budget of 5,000 steps at n = 5"));
}
