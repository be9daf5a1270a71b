//! The table of equilibria, the further evidence on a centre, and the marks for eigenvectors and limit cycles.

use crate::views::{lab, says};
use plot::{Colour, Dash, Mark, Shape};
use session::Lab;

const TABLE: &str = "kind = 'equilibria'\ndetails = true";
const COMPETITION: &str = "x' = x(1 - x - y); y' = y(0.5 - 0.25y - 0.75x); x(0) = 0.5; y(0) = 0.2";

fn assert_says(lab: &Lab, phrases: &[&str]) {
    for words in phrases {
        assert!(says(lab, words), "{words}: {}", session::html(lab).plain());
    }
}

/// As on a workbench, a model needs no initial values.
fn bench(model: &str, views: &str) -> Lab {
    let section = "[[section]]\nname = 'all'\ntitle = 'All'\nopens = []";
    lab(
        model,
        section,
        &format!("section = 'all'\n{}", views.replace("[[view]]", "[[view]]\nsection = 'all'")),
    )
}

fn lines(lab: &Lab, colour: Colour) -> Vec<&Mark> {
    let marks = &lab.display.panels[0].as_plot().unwrap().figure.marks;
    marks.iter().filter(|mark| mark.shape == Shape::Line && mark.colour == colour).collect()
}

#[test]
fn equilibria_outside_the_window_are_listed_with_their_details() {
    let lab = lab(COMPETITION, "", TABLE);
    assert_eq!(lab.display.measures["equilibria_found"], 4.0);
    assert_says(&lab, &["stable node outside the window−1 0 −1.5 −0.5(1, 3) for −1 (0, 1) for −0.5"]);
}

#[test]
fn details_follow_the_axes_of_the_plane() {
    let views = format!("kind = 'phase'\nshow = ['y', 'x']\n[[view]]\n{TABLE}");
    let lab = lab("x' = 100 - x; y' = 3x - 2y; x(0) = 0; y(0) = 0; t in 0..0.01", "", &views);
    assert_says(
        &lab,
        &["150100−2, −1stable node outside the window−2 3 0 −1(1, 0) for −2 (1, 0.3333) for −1"],
    );
}

#[test]
fn further_evidence_on_a_centre_is_named() {
    for (equations, kind, evidence) in [
        ("x' = 1.1x - 0.5x y; y' = x y/4 - 0.75y", "centre", "return map shows a centre"),
        ("x' = x(1 - y/1e6); y' = y(1e5 x - 1)", "centre", "return map shows a centre"),
        ("x' = -y - x^3; y' = x - y^3", "stable spiral", "Lyapunov coefficient does: it is negative"),
        ("x' = y; y' = -x + x^2 + x y", "unstable spiral", "Lyapunov coefficient does: it is positive"),
        ("x' = -y - x^5; y' = x - y^5", "stable spiral", "return map does: small orbits shrink"),
        ("x' = y; y' = -x + x^2 + y^7", "unstable spiral", "return map does: small orbits grow"),
        ("x' = y; y' = -x - y abs(y) + y^3", "stable spiral", "return map does: small orbits shrink"),
    ] {
        assert_says(&bench(equations, TABLE), &[&format!("i{kind}"), evidence]);
    }
}

#[test]
fn a_linear_system_is_never_undecided() {
    for (equations, words) in [
        ("x' = y; y' = -x; z' = -z", "neutrally stable"),
        ("x'' = -2x + y; y'' = x - 2y", "icentre"),
        ("x'' = -x; y'' = -y", "icentre"),
        ("x'' = y - x; y'' = -y", "iunstable"),
        ("x' = y - x; y' = x - y", "Each equilibrium is neutrally stable"),
        ("x' = y; y' = 0", "Each equilibrium is unstable"),
        ("x[n+1] = -x[n]; x[0] = 1", "neutrally stable"),
    ] {
        let lab = bench(equations, TABLE);
        assert_says(&lab, &[words]);
        assert!(!says(&lab, "undecided"), "{equations}");
    }
}

#[test]
fn eigenvectors_are_drawn_along_their_lines() {
    let lab = bench("x' = y; y' = 4x", "kind = 'phase'\nlayers = ['eigenvectors']");
    let ends = lines(&lab, Colour::Ink)[0].points.iter().filter(|end| end[0] > 0.0);
    assert_eq!(ends.map(|[x, y]| (y / x).round()).collect::<Vec<_>>(), [-2.0, 2.0]);
}

#[test]
fn a_repelling_cycle_is_dashed_and_an_attracting_one_solid() {
    let model = "s = x^2 + y^2; g = (s - 1)(4 - s)/10; x' = g x - y; y' = g y + x; x in -3..3; y in -3..3";
    let lab = bench(model, "kind = 'phase'\nlayers = ['cycles']\n[[view]]\nkind = 'cycles'");
    let [inner, outer] = lines(&lab, Colour::Vermilion)[..] else {
        panic!("{}", session::html(&lab).plain())
    };
    for (mark, radius, dash) in [(inner, 1.0, Dash::Dashed), (outer, 2.0, Dash::Solid)] {
        assert!(mark.dash == dash && mark.points.iter().all(|[x, y]| (x.hypot(*y) - radius).abs() < 1e-5));
    }
    // The multipliers are exp(2π r g′(r)).
    assert_says(&lab, &["repelling6.28318543.38", "attracting6.2831852.825×10^−7"]);
}

#[test]
fn the_chart_holds_every_equilibrium() {
    let lab = lab(COMPETITION, "", "kind = 'trace-determinant'");
    let marks = &lab.display.panels[0].as_plot().unwrap().figure.marks;
    let mut places: Vec<_> = marks.iter().flat_map(|mark| mark.listed()).map(|(place, _)| place).collect();
    places.sort_by(|a, b| a[0].total_cmp(&b[0]));
    assert_eq!(places, [[-1.5, 0.5], [-1.25, 0.25], [-0.625, -0.125], [1.5, 0.5]]);
}

#[test]
fn details_that_would_not_fit_are_left_to_the_command_line() {
    for (n, fits) in [(6, true), (7, false)] {
        let lab =
            lab(&format!("for k in 1..{n}: x[k]' = 1 - k x[k]; for k in 1..{n}: x[k](0) = 0"), "", TABLE);
        assert_eq!(session::html(&lab).as_str().contains("bracketed"), fits);
        assert_eq!(says(&lab, "slopewise equilibria"), !fits);
    }
}
