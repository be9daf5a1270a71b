//! Models that lack initial values, windows, and sliders for every undefined letter.

use lang::{Cause, Model, Run, Settings, compile, compile_open};

use crate::{assert_close, model, set, solve};

fn open(text: &str) -> Model {
    compile_open(text, &[]).unwrap_or_else(|errors| panic!("{text}: {}", errors[0]))
}

#[test]
fn a_model_says_which_initial_values_it_lacks_and_invents_none() {
    let cases: [(&str, &[usize]); 5] = [
        ("y' = x^2 - y", &[0]),
        ("x'' = -x; x(2) = 1", &[1]),
        ("x' = y - x^2, y' = x + y - 2", &[0, 1]),
        ("x[n+1] = x[n]/2; n in 3..9", &[0]),
        ("y' = -y(t - 1); t in -2..2", &[0]),
    ];
    for (text, lacking) in cases {
        let model = open(text);
        assert_eq!(model.unstarted(), lacking, "{text}");
        assert!(lacking.iter().all(|&entry| model.initial_state()[entry].is_nan()));
        assert_eq!(model.initial_values().len(), model.unknowns().len() - lacking.len());
        let refusal = Run::new(&model, &Settings::default()).err().unwrap();
        assert_eq!(refusal, compile(text).unwrap_err());
        assert_eq!(refusal[0].cause, Cause::NoStart);
    }
    assert!(open("y' = y; y(0) = 1").has_start());
    assert_eq!(open("x0 = 3; x'' = -x").starting_statements(2.0, &[5.0, 6.0]), ["x(2) = x0", "x'(2) = 6"]);
}

#[test]
fn a_coefficient_is_told_from_its_unknown_with_no_initial_value() {
    let cases = [
        ("xy' = 2y", "x y"),
        ("ty' + 2y = 4t^2", "t y"),
        ("yy' = x", "x y"),
        ("xy'' + y' + xy = 0", "x y y'"),
        ("x' = vx; 2vx' + x = 0", "t x vx"),
        ("x' = 1; xy' = x", "t x xy"),
    ];
    for (text, columns) in cases {
        assert_eq!(open(text).columns().join(" "), columns);
    }
}

#[test]
fn it_runs_once_it_is_given_a_start() {
    let decay = open("k = 2; y' = -k y; t in 1..3");
    assert_eq!(decay.initial_time(), 1.0);
    for started in [decay.starting_from(1.0, &[5.0], (1.0, 3.0)), decay.with(&set("y(1)", 5.0)).unwrap()] {
        let y = solve(&started).value_at(&started.formula("y").unwrap(), 2.0).unwrap();
        assert_close(y, 5.0 * (-2.0f64).exp());
    }
    assert!(!decay.with(&set("k", 3.0)).unwrap().has_start());
    let family = open("n = 2; for k in 1..n: x[k]' = -x[k]");
    assert_eq!(family.with(&set("n", 3.0)).unwrap().unstarted(), [0, 1, 2]);
}

#[test]
fn the_range_of_an_unknown_is_its_window() {
    let cases = [
        ("x' = y; y' = -x; x in -4..4", "t", 0),
        ("dx/dt = y; dy/dt = -x; -4 <= y <= 4; t in 0..3", "t", 1),
        ("dy/dx = x - y; y in [-4, 4]; x in 0..2", "x", 0),
        ("y' = x - y; y in 4..-4", "x", 0),
        ("x'' = -x; x' in -4..4", "t", 1),
        ("m = 2; k = 4; mx'' + kx = 0; x in -k..k", "t", 0),
        ("for k in 1..2: x[k]' = 1; x[2] in -4..4", "t", 1),
        ("x[n+1] = x[n]/2; x in -4..4", "n", 0),
    ];
    for (text, independent, entry) in cases {
        for model in [open(text), open(&open(text).to_string())] {
            assert_eq!(model.independent(), independent, "{text}");
            let windows: Vec<_> = (0..3).filter_map(|entry| Some((entry, model.window(entry)?))).collect();
            assert_eq!(windows, [(entry, numeric::Interval::new(-4.0, 4.0))], "{text}");
        }
    }
    let wider = open("a = 1; y' = y; y in 0..a").with(&set("a", 3.0)).unwrap();
    assert_eq!(wider.window(0), Some(numeric::Interval::new(0.0, 3.0)));
    // These name the independent variable.
    assert_eq!(model("xy' = 2y; y(2) = 4; x in 1..3").span(), (1.0, 3.0));
    assert_eq!(model("v = 1; vx' = x; vx(1) = 0; x in 1..3").span(), (1.0, 3.0));
}

#[test]
fn a_faulty_window_is_refused_with_its_cause() {
    let cases = [
        ("y' = y; y in 1..1", "two different finite numbers"),
        ("y' = y; y in 0..t", "must be constant"),
        ("y' = y; y in 0..1; y in 0..2", "given twice"),
        ("y' = y; y' in 0..1", "follows from its equation"),
    ];
    for (text, cause) in cases {
        let message = &compile_open(text, &[]).unwrap_err()[0].message;
        assert!(message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn one_fix_gives_every_undefined_letter_a_slider() {
    let cases = [
        ("x' = ax - bxy\ny' = -c y + d x y", "a b c d"),
        ("S' = -beta S I/N, I' = beta S I/N - nu I", "beta N nu"),
        ("m x'' + c x' + k x = F cos(w t)", "m c k F w"),
        ("mx'' + cx' + kx = 0", "m c k"),
        ("mx'' = -kx", "m k"),
        ("P' = rP(1 - P/K) - h", "r K h"),
        ("y' = a + b y - aby", "a b"),
    ];
    for (text, letters) in cases {
        let fixed = open(&compile_open(text, &[]).unwrap_err()[0].fixes[0].apply(text));
        let names: Vec<&str> = fixed.parameters().iter().map(|parameter| &parameter.name[..]).collect();
        assert_eq!(names.join(" "), letters);
    }
    let errors = compile_open("y' = a y + g(t) + b", &[]).unwrap_err();
    assert_eq!(errors[0].fixes[0].label, "Add sliders for a and b");
}
