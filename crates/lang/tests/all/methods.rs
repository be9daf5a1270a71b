//! `method` blocks: how they are read, written out and refused.

use lang::{READY, Run, Settings, Written, compile, methods};
use ode::{Method, Scheme};

use crate::{any_text, model, set};

const MODEL: &str = "a = 0.75; x' = v; v' = -sin(x) + cos(t)/2; x(0) = 1; v(0) = 0; t in 0..3";

fn block(body: &str) -> String {
    format!("{MODEL}\nmethod mine\n{body}\nend")
}

fn scheme(text: &str) -> &'static Scheme {
    methods(text, &[]).unwrap_or_else(|errors| panic!("{text}: {}", errors[0]))[0].theory().unwrap().scheme()
}

fn ready(name: &str) -> &'static Scheme {
    scheme(&READY.iter().find(|ready| ready.name == name).unwrap().text())
}

fn built_in(name: &str) -> &'static Scheme {
    Method::from_name(name).unwrap().theory().unwrap().scheme()
}

const WAYS: [(&str, &str); 23] = [
    ("euler", "y(n+1) = y(n) + h*f(t(n), y(n));"),
    ("euler", "y[n] = y[n-1] + h f(t[n-1], y[n-1])"),
    ("euler", "(y[n+1] - y[n])/h = f[n]"),
    ("euler", "t[n+1] = t[n] + h\ny_{n+1} = y_n + hf(t_n, y_n)."),
    ("euler", "0 |\n | 1"),
    ("heun", "y[n+1] = y + (h/2)(f(t, y) + f(t + h, y + h f(t, y)))"),
    ("heun", "p = y[n] + h f[n]  # predict\ny[n+1] = y[n] + h/2 * (f[n] + f(t[n+1], p))"),
    ("heun", "y[n+1] = y + (k_1 + k_2)/2\nk_2 = hf(t + h, y + k_1), k_1 = hf(t, y)"),
    ("heun", "0 │ 0 0\n1 │ 1 0\n──┼─────\n  │ 1/2, 1/2"),
    ("heun", "0 | 0; 1 | 1; | a - 1/4  1 - 1/2"),
    ("midpoint", "k₁ = f(tₙ, yₙ)\nk₂ = f(tₙ + ½h, yₙ + ½hk₁)\nyₙ₊₁ = yₙ + hk₂"),
    (
        "rk4",
        "k1 = f(t, y); k2 = f(t + h/2, y + h k1/2); k3 = f(t + h/2, y + h k2/2); k4 = f(t + h, y + h k3)\ny[n+1] = y + h (k1 + 2k2\n + 2k3 + k4)/6",
    ),
    ("backward-euler", "y[n+1] = y + h f(t + h, y[n+1])"),
    ("backward-euler", "Y = y + h f(t + h, Y)\ny[n+1] = Y"),
    ("backward-euler", "1 | 1\n  | 1"),
    ("trapezoid", "y[n+1] - h f[n+1]/2 = y[n] + h f[n]/2"),
    ("trapezoid", "0 |\n1 | 1/2 1/2\n  | 1/2 1/2"),
    ("bdf2", "y_{n+2} - \\frac{4}{3} y_{n+1} + \\frac{1}{3} y_n = \\frac{2}{3} h f(t_{n+2}, y_{n+2})"),
    ("ab2", "yₙ₊₁ = yₙ + h(3fₙ − fₙ₋₁)/2"),
    ("ab2", "y[n+2] = y[n+1] + 1.5h f(t + h, y[n+1]) - 0.5h f(t, y)"),
    ("implicit-midpoint", "y[n+1] = y[n] + h f(t + h/2, (y[n] + y[n+1])/2)"),
    ("implicit-midpoint", "Y = y + h f(t + h/2, Y)/2\ny[n+1] = y + h f(t + h/2, Y)"),
    ("gauss2", "1/2 - sqrt(3)/6 | 1/4  1/4 - sqrt(3)/6\n1/2+√3/6 | 1/4+√3/6  1/4\n | 1/2 1/2"),
];

#[test]
fn the_ways_that_books_print_a_method_read_alike() {
    for (name, body) in WAYS {
        let wanted = if Method::from_name(name).is_some() { built_in(name) } else { ready(name) };
        assert!(scheme(&block(body)).is_like(wanted), "{body}: {:?}", scheme(&block(body)));
    }
}

#[test]
fn every_block_survives_the_loss_of_any_character() {
    for text in WAYS.map(|way| block(way.1)) {
        any_text::exercise(&text);
        for (at, sign) in text.char_indices().skip(MODEL.len()) {
            let text = [&text[..at], &text[at + sign.len_utf8()..]].concat();
            any_text::exercise(&text);
            let settings = Settings { method: Some("mine".into()), step: Some(0.5), ..Settings::default() };
            drop(compile(&text).and_then(|model| Run::new(&model, &settings)).map(Run::complete));
        }
    }
}

#[test]
fn the_ready_texts_have_their_published_orders() {
    let found = READY.map(|ready| methods(&ready.text(), &[]).unwrap()[0].order());
    assert_eq!(found, [2, 3, 4, 3, 2, 3, 3, 4, 3, 4, 2, 2, 4]);
}

#[test]
fn a_method_that_is_written_out_reads_back_and_runs_as_the_original() {
    for scheme in READY.map(|own| ready(own.name)) {
        assert!(self::scheme(&Written::exactly(scheme).text("copy")).is_like(scheme));
    }
    for method in Method::all() {
        let Some(theory) = method.theory() else { continue };
        let text = format!("{MODEL}\n{}", Written::exactly(theory.scheme()).text("copy"));
        assert!(scheme(&text).is_like(theory.scheme()), "{text}");
        // A typed BDF2 starts with Radau IIA, and a typed Radau IIA has no estimate.
        let steps =
            [(method != Method::BDF2).then_some(Some(0.1)), theory.scheme().companion().map(|_| None)];
        for step in steps.into_iter().flatten() {
            let [own, typed] = [method.name(), "copy"].map(|name| {
                let settings = Settings { method: Some(name.into()), step, ..Settings::default() };
                let solved = Run::new(&model(&text), &settings).unwrap().complete();
                (
                    solved.value_at(&solved.model().formula("x").unwrap(), 2.345).unwrap(),
                    solved.stats.evaluations,
                )
            });
            assert!((own.0 - typed.0).abs() < 1e-14 && own.1 == typed.1, "{text}: {own:?} {typed:?}");
        }
    }
    let text = |name: &str| Written::exactly(built_in(name)).text(name);
    assert_eq!(
        text("midpoint"),
        "method midpoint\n  k1 = f(t, y)\n  k2 = f(t + h/2, y + h k1/2)\n  y[n+1] = y + h k2\nend"
    );
    assert_eq!(text("bdf2"), "method bdf2\n  y[n+1] = (4y[n] - y[n-1])/3 + 2h f[n+1]/3\nend");
    assert!(
        text("dopri5").contains("  3/10 | 3/40 ") && text("dopri5").contains("-92097/339200"),
        "{}",
        text("dopri5")
    );
}

#[test]
fn coefficients_follow_their_parameters_and_a_name_hides_a_built_in_one_only_from_the_user() {
    let text = format!("{MODEL}\nmethod rk4\n0 |\na | a\n | 1/3 2/3\nend");
    let order = |a: f64| model(&text).with(&set("a", a)).unwrap().method("RK4").unwrap().order();
    assert_eq!([order(0.75), order(0.5)], [2, 1]);
    let evaluations =
        |settings: Settings| Run::new(&model(&text), &settings).unwrap().complete().stats.evaluations;
    let named = Settings { method: Some("rk4".into()), ..Settings::default() };
    assert_eq!([evaluations(named.clone()) / 100, evaluations(named.by(Method::RK4)) / 100], [2, 4]);
    let errors = model(&block("y[n+1] = y + h f[n]/a")).with(&set("a", 0.0)).unwrap_err();
    assert!(errors[0].line == 3 && errors[0].message.contains("not a finite number"));
}

#[test]
fn method_and_end_are_still_names() {
    for text in [
        "method = 2; end = 3; y' = method end",
        "method' = 6; y' = 6; method(0) = 0",
        "method = 2\ny' = 3 *\nmethod",
    ] {
        let mut slope = [0.0; 2];
        let model = model(&format!("{text}\ny(0) = 0"));
        model.slope(0.0, model.initial_state(), &mut slope[..model.unknowns().len()]);
        assert_eq!(slope[0], 6.0);
    }
}

#[test]
fn a_slip_is_marked_in_its_place_with_its_cause_and_no_guess() {
    let many_stages: String = (1..=21).map(|i| format!("k{i} = f(t + {i}h, y)\n")).collect();
    let chain: String = (0..400).map(|i| format!("k{i} = 2(k{})\n", i + 1)).collect();
    for (body, place, words) in [
        ("0 |\n1/2 | 1/2\n1 | 1\n| 1/6 2/3 1/6", "1 | 1", "ragged: this row has 1 entry, where it needs 2"),
        ("0 |\n1/2 | 1/2 1\n1 | -1 2\n| 1/6 2/3 1/6", "1/2 | 1/2 1", "has 2 entries, where it needs 1"),
        ("0 |\n1 | 1\n| 1", "| 1", "these weights have 1 entry, where they need 2"),
        ("0 |\n1 | 1\n1/2 1/2", "1/2 1/2", "has a bar"),
        ("0 |\n1 | 1", "method mine", "no weights"),
        ("0 |\n1 | h\n| 0 1", "h", "the method's own name"),
        ("0 |\n| 1\n| 1", "method mine", "estimates no error"),
        ("k1 = f(t, y)\ny[n+1] = y + h (k1 + k2)/2", "k2", "k2 is not defined"),
        ("y[n+1] = y + h v", "v", "v is not defined in this method"),
        ("k1 = f(t, y)", "method mine", "no formula for its new value"),
        ("", "method mine", "no formula for its new value"),
        ("y = y + h f(t, y)", "y = y + h f(t, y)", "no new value"),
        ("y[n] = y[n-1] + h f[n+1]", "f[n+1]", "beyond the new value"),
        ("y[n+1] = y + h f[n]\ny[n+1] = y + h f[n+1]", "y[n+1] = y + h f[n+1]", "this is a second"),
        ("k1 = f(t, y)\nk2 = f(t + h, y + k1)\ny[n+1] = y + h k2", "k1", "lacks its factor h"),
        ("k = h f(t, y)\ny[n+1] = y + h k", "k", "h^2 in all"),
        ("y[n+1] = y + h f(t + 1/2, y)", "t + 1/2", "linear"),
        ("y[n+1] = y + h f(y, t)", "y", "f(time, value)"),
        ("y[n+1] = y exp(h f[n])", "exp(h f[n])", "linear"),
        ("y[n+1] = y + h f[n] y", "h f[n] y", "linear"),
        ("y[n+1] = y + 1", "1", "linear"),
        ("y[n+1] = y[n+1/2]", "n+1/2", "whole number"),
        ("k = y + k/2\ny[n+1] = k", "k", "defined by itself"),
        ("h = 0.1\ny[n+1] = y + h f[n]", "h = 0.1", "belongs to the run"),
        ("y[n+1] = y[n-12] + 13h f[n]", "y[n-12]", "limit of 12 steps"),
        (&format!("{many_stages}y[n+1] = y + h k21"), "method mine", "limit of 20 stages"),
        (&format!("{chain}k400 = y\ny[n+1] = k0"), "2(k101)", "limit of 200"),
    ] {
        let text = block(body);
        let error = &compile(&text).expect_err(body)[0];
        let marked = &text[error.span.clone()];
        assert!(
            error.message.contains(words) && error.fixes.is_empty() && (marked == place || body.len() > 1000),
            "{body}: {marked}: {error}"
        );
    }
    assert!(compile("method mine\ny[n+1] = y\ny' = 1").unwrap_err()[0].message.contains("has no end"));
    assert_eq!(scheme(&block("y[n+1] = y[n-11] + 12h f[n]")).steps(), 12);
}
