//! What is shown of a model with no start, and of one that runs away.

use lang::Settings;
use numeric::{Interval, Point};
use study::dynamics::overview::OverviewOf;
use study::dynamics::plane::Plane;
use study::runaway::runaway;
use study::scalar::{natural_span, natural_values};
use study::spread::Spread;
use study::starts::{Samples, suggested};
use study::{Quantity, Study, Unlimited};

fn study(text: &str) -> Study<'static> {
    Study::new(lang::compile_open(text, &[]).unwrap(), Box::leak(Box::new(Unlimited)))
}

#[test]
fn a_portrait_holds_its_equilibria_and_cycles_and_not_much_more() {
    // The points to hold, the greatest width and height, and whether it is a quadrant.
    let cases: [(&str, &[Point], Point, bool); 18] = [
        ("x' = y - x^2; y' = x + y - 2", &[[1.0, 1.0], [-2.0, 4.0]], [10.0, 10.0], false),
        ("x' = 2x + 3y; y' = 4x - 2y", &[[-1.0, -1.0], [1.0, 1.0]], [8.0, 8.0], false),
        ("x' = y; y' = -100x", &[[1.0, 10.0], [-1.0, -10.0]], [8.0, 80.0], false),
        ("x' = x(3 - x - 2y); y' = y(2 - x - y)", &[[0.0, 0.0], [3.0, 0.0], [0.0, 2.0]], [5.0, 4.0], true),
        (
            "x' = x(0.08 - 0.001y); y' = y(0.00002x - 0.02)",
            &[[0.0, 0.0], [2000.0, 160.0]],
            [4e3, 400.0],
            true,
        ),
        ("x' = -0.0003x y; y' = 0.0003x y - 0.1y", &[[0.0, 0.0], [600.0, 300.0]], [2e3, 2e3], true),
        ("x'' = -sin(x)", &[[-6.3, -2.0], [6.3, 2.0]], [20.0, 10.0], false),
        ("x'' = -9.8sin(x) - 0.2x'", &[[-6.3, -6.3], [6.3, 6.3]], [20.0, 30.0], false),
        ("x'' = x - x^3", &[[-1.42, -0.71], [1.42, 0.71]], [5.0, 4.0], false),
        ("x'' = (1 - x^2)x' - x", &[[-2.0, -2.67], [2.0, 2.67]], [8.0, 10.0], false),
        ("x'' = 8(1 - x^2)x' - x", &[[-2.0, -11.0], [2.0, 11.0]], [8.0, 40.0], false),
        ("x' = 1 - 4x + x^2 y; y' = 3x - x^2 y", &[[0.4, 0.9], [3.7, 4.7]], [7.0, 7.0], false),
        ("x' = 1 + y^2; y' = x", &[[-1.0, -1.0], [1.0, 1.0]], [8.0, 8.0], false),
        ("x' = x - y; y' = 2x - 2y", &[[-1.0, -1.0], [1.0, 1.0]], [8.0, 10.0], false),
        ("x' = y; y' = -x^3", &[[-1.0, -1.0], [1.0, 1.0]], [8.0, 8.0], false),
        ("x' = 5e6 - x; y' = 0.002 - y", &[[5e6, 0.002]], [2e7, 0.01], false),
        ("x' = y; y' = x^2 - 1e-10", &[[-1e-5, 0.0], [1e-5, 0.0]], [1e-4, 1e-6], false),
        ("x' = y; y' = (x - 1000)(x - 1002)", &[[1000.0, 0.0], [1002.0, 0.0]], [10.0, 10.0], false),
    ];
    let mut wrong = Vec::new();
    for (text, held, most, is_quadrant) in cases {
        let mut study = study(text);
        let axes = [0, 1].map(|axis| Quantity::new(&study.model, &study.model.unknowns()[axis]).unwrap());
        let plane = Plane::new(&study.model, &axes, Default::default()).unwrap();
        let found = study.find(OverviewOf(plane)).unwrap();
        let fits = |axis: usize| {
            held.iter().all(|at| found.window[axis].contains(at[axis]))
                && found.window[axis].width() < most[axis]
        };
        if !(fits(0) && fits(1) && found.is_quadrant == is_quadrant) {
            wrong.push(format!("{text}: {:?}", found.window));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_field_holds_its_equilibria_for_as_long_as_they_take_to_reach() {
    // The values to hold, the greatest height, and the least and greatest end of the span.
    let cases = [
        ("y' = x^2 - y", [-2.0, 2.0], 10.0, [4.0, 4.0]),
        ("y' = -x/y", [-2.0, 2.0], 10.0, [6.0, 6.0]),
        ("y' = y(1 - y)", [0.0, 1.0], 2.5, [10.0, 10.0]),
        ("P' = 0.01P(1 - P/5e6)", [0.0, 5e6], 1e7, [400.0, 2000.0]),
        ("T' = -200(T - 70)", [0.0, 70.0], 200.0, [0.01, 0.05]),
        ("c' = 3e-6 - c", [0.0, 3e-6], 1e-5, [3.0, 10.0]),
        ("y' = sin(y)", [-6.3, 6.3], 30.0, [10.0, 50.0]),
        ("y' = e^y", [-1.0, 1.0], 10.0, [1.0, 20.0]),
        ("Q' = 6 - 3Q/(100 + t)", [0.0, 200.0], 500.0, [10.0, 10.0]),
    ];
    for (text, held, most, [shortest, longest]) in cases {
        let model = study(text).model;
        let (values, end) = (natural_values(&model), natural_span(&model).1);
        assert!(held.iter().all(|&y| values.contains(y)) && values.width() < most, "{text}: {values:?}");
        assert!((shortest..=longest).contains(&end), "{text}: {end}");
    }
}

#[test]
fn samples_keep_the_values_that_are_given_and_a_suggestion_moves() {
    let samples = study("x'' = -x; x(0) = 3").find(Samples).unwrap();
    let starts: Vec<&[f64]> = samples.iter().map(|solved| solved.state(0)).collect();
    assert!(starts.len() == 4 && starts.iter().all(|state| state[0] == 3.0) && starts[0] != starts[1]);
    assert_eq!(suggested(&mut study("y' = y(1 - y)")).unwrap(), (0.0, vec![0.5]));
    assert_eq!(suggested(&mut study("x^2 y'' + x y' + y = 0")).unwrap(), (1.0, vec![1.0, 0.0]));
    assert_eq!(suggested(&mut study("P' = P(1 - P/5000)")).unwrap().1, [1500.0]);
}

#[test]
fn only_exponential_growth_is_a_runaway() {
    let of = |text| runaway(&study(text).run(Settings::default()).unwrap());
    let found = of("y' = 4y; y(0) = 1").unwrap();
    assert!((found.growth.ln() - 40.0).abs() < 1e-3 && (found.tame.high() - 30f64.ln() / 4.0).abs() < 0.06);
    for calm in
        ["y' = 3t^2; y(0) = 0", "y' = 4y(1 - y/1e9); y(0) = 1", "y' = -y; y(0) = 1", "y' = 0; y(0) = 0"]
    {
        assert!(of(calm).is_none(), "{calm}");
    }
}

#[test]
fn level_curves_are_spread_evenly() {
    let (mut spread, mut levels) = (Spread::new([Interval::new(0.0, 1.0); 2], 2.0), Vec::new());
    while let Some([_, y]) = spread.emptiest(0.075) {
        spread.avoid(&[[0.0, y], [1.0, y]]);
        levels.push(y);
    }
    levels.sort_by(f64::total_cmp);
    assert!(levels.len() >= 6 && levels.windows(2).all(|pair| (0.075..0.2).contains(&(pair[1] - pair[0]))));
}
