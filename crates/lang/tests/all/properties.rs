//! Seeded properties of generated models.

use lang::{Run, Settings, compile, report};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use crate::any_text::{exercise, reads_back};
use crate::model;

const PIECES: &str = "y y x t a k n e pi theta θ f sin max table sum random ' '' ( ) ( ) [ ] { } | + - * / ^ = = := < >= , , ; .. : # \
    0 1 2 0.5 1e308 000 ² ⁻ √ ’ if then else and not in for when rises falls to crosses goto stop mode end start exact history find guess \
    ! ẋ ÿ ^(4) d/dt dx dy δ(t-1) u( u_2(t) \\frac \\dot \\left \\theta \\ _{ ^{\\prime y'[t] == np. $ % \
    where with given at on otherwise ∞ t>0 D Dy (D+1) xD ^iv ′₁ '_1 ∑_{k=1}^2 {1,t<1; 0,t≥1} \\begin{cases} \\end{cases} & \\\\ \
    [0,1] [1;0] ^T \\begin{pmatrix} \\end{pmatrix} \
    dy/dt d^2x/dt^2 y(0) y(t-1) x[k] x[n+1] \n \r \u{feff}";

fn soup() -> impl Strategy<Value = String> {
    let piece = (select(PIECES.split(' ').collect::<Vec<_>>()), select(&["", " "][..]));
    prop::collection::vec(piece, 0..12)
        .prop_map(|pieces| pieces.into_iter().flat_map(|(piece, gap)| [piece, gap]).collect())
}

/// Patterns in which A and B stand for smaller expressions. These are smooth and defined everywhere.
const SMOOTH: &[&str] = &[
    "A + B",
    "A - B",
    "A*B",
    "(A) (B)",
    "-A",
    "(A)^2",
    "(A)^3",
    "A/(2 + sin(B))",
    "(2 + cos(A))^(sin(B))",
    "(2 + sin(A))^-2",
    "exp(cos(A))",
    "tan(sin(A))",
    "atan(A)",
    "tanh(A)",
    "sinh(sin(A))",
    "cosh(sin(A))",
    "asinh(A)",
    "asin(sin(A)/2)",
    "acos(sin(A)/2)",
    "atanh(sin(A)/2)",
    "acosh(3 + sin(A))",
    "ln(2 + sin(A))",
    "log10(2 + sin(A))",
    "log2(2 + sin(A))",
    "sqrt(2 + sin(A))",
    "cbrt(sin(A) - 2)",
    "(sin(A) - 2)^(2/3)",
    "(sin(A) - 2)^(-1/5)",
    "erf(A)",
    "erfc(A)",
    "gamma(2 + sin(A))",
    "(sin(A)/4 - 2.5)!",
    "sech(sin(A))",
    "csch(2 + sin(A))",
    "coth(2 + sin(A))",
    "sec(sin(A))",
    "csc(1.5 + sin(A))",
    "cot(1.5 + sin(A))",
    "atan2(A, 2 + sin(B))",
    "hypot(A, 2 + sin(B))",
    "f(A)",
    "f'(A)",
    "sum(k in 1..2, k (A))",
    "(∑_{j=1}^{2} j (A))",
    "table(sin(A), -2, 1, 0, 0, 0.5, 1, 2, 0)",
    "|sin(A) - 2|",
    "max(sin(A), 2 + cos(B))",
    "(if sin(A) < 2 then B else 0)",
    "mod(5 + sin(A)/2, 2 + cos(B)/9)",
];

const ROUGH: &[&str] = &[
    "A + B",
    "A - B",
    "A*B",
    "A/(B)",
    "-A",
    "(A)^(B)",
    "-(A)^-(B)",
    "sqrt(A)",
    "ln(A)",
    "exp(A)",
    "tan(A)",
    "sign(A)",
    "floor(A)",
    "abs(A)",
    "min(A, B)",
    "heaviside(A)",
    "(if A < B then 1 else -1)",
    "(not A > 0 or B == 1 and 0 < A <= 2)",
    "{A, t < 1; B, t ≥ 1}",
    "{A if y > 0, B otherwise}",
    "1000*(A)",
    "y(t - a)",
    "(A)/(B)/2",
];

fn expression(patterns: &'static [&'static str]) -> impl Strategy<Value = String> {
    select(&["x", "y", "t", "a", "2", "0.5", "pi"][..]).prop_map(String::from).prop_recursive(
        3,
        12,
        2,
        move |inner| {
            (select(patterns), inner.clone(), inner)
                .prop_map(|(pattern, a, b)| pattern.replace('A', &a).replace('B', &b))
        },
    )
}

fn system(x: &str, y: &str) -> String {
    format!("a = 0.7; f(u) = u sin(u); x' = {x}; y' = {y}; x(0) = 0.3; y(0) = -0.6")
}

fn settings() -> impl Strategy<Value = Settings> {
    let method = select(ode::Method::all().map(|method| method.name().to_string()).collect::<Vec<_>>());
    let number = || {
        prop::option::weighted(
            0.3,
            select(&[0.0, -1.0, 1e-300, 1e-12, 1e-3, 0.3, 1e9, f64::NAN, f64::INFINITY][..]),
        )
    };
    (method, [number(), number(), number(), number()], 1..200u64, prop::bool::weighted(0.1), any::<bool>())
        .prop_map(|(method, [step, rtol, atol, event_tolerance], steps, single_precision, ignore_zeno)| {
            Settings {
                method: Some(method),
                step,
                rtol,
                atol,
                max_steps: Some(steps),
                seed: None,
                single_precision,
                event_tolerance,
                ignore_zeno,
                ..Settings::default()
            }
        })
}

proptest! {
    #![proptest_config(Config { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_text_causes_a_panic(soup in soup(), characters in prop::collection::vec(any::<char>(), 0..20)) {
        exercise(&soup);
        exercise(&format!("a = 1; y(0) = 1; y' = {soup}"));
        exercise(&format!("a = 1; y(0) = 1; y' = y\n{soup}"));
        exercise(&format!("y(0) = 1; Dy = {soup}"));
        exercise(&format!("y(0) = 1; y' = y{}", String::from_iter(characters)));
        let _ = model("a = 1; y(0) = 1; y' = y; x[1] = t").formula(&soup);
    }

    #[test]
    fn printing_then_parsing_gives_the_same_model(x in expression(SMOOTH), y in expression(ROUGH)) {
        reads_back(&model(&system(&x, &y)));
    }

    #[test]
    fn derivatives_agree_with_differences(x in expression(SMOOTH), y in expression(SMOOTH), point in [-1.0..1.0, -1.0..1.0, -1.0..1.0f64]) {
        let model = model(&system(&x, &y));
        let slope = |[x, y, t]: [f64; 3]| {
            let mut out = [0.0; 2];
            model.slope(t, &[x, y], &mut out);
            out
        };
        let difference = |row: usize, along: [f64; 3]| {
            let h = 1e-6 / along.iter().fold(1.0, |size: f64, part| size.max(part.abs()));
            let at = |step: f64| slope(std::array::from_fn(|i| point[i] + step * along[i]))[row];
            (at(h) - at(-h)) / (2.0 * h)
        };
        let (mut jacobian, [dx, dy]) = ([0.0; 4], slope(point));
        model.jacobian(point[2], &point[..2], &mut jacobian);
        let along_solution = model.formula("x''").unwrap().value(point[2], &point[..2]);
        let pairs = [
            (jacobian[0], difference(0, [1.0, 0.0, 0.0])),
            (jacobian[1], difference(0, [0.0, 1.0, 0.0])),
            (jacobian[2], difference(1, [1.0, 0.0, 0.0])),
            (jacobian[3], difference(1, [0.0, 1.0, 0.0])),
            (along_solution, difference(0, [dx, dy, 1.0])),
        ];
        for (exact, estimate) in pairs {
            prop_assert!((exact - estimate).abs() <= 1e-6 * (1.0 + exact.abs() + dx.abs() + dy.abs()), "{exact} against {estimate}");
        }
    }

    #[test]
    fn no_run_panics_or_passes_its_budget(
        [x, y, guard, action] in [expression(ROUGH), expression(ROUGH), expression(ROUGH), expression(ROUGH)],
        span in select(&["0..10", "0..-3", "-1..1", "0..1e-12", "0..1e200"][..]),
        settings in settings(),
    ) {
        let text = format!("{}; t in {span}; when {guard} crosses 0.4: x := {action}", system(&x, &y));
        if let Ok(run) = compile(&text).and_then(|model| Run::new(&model, &settings)) {
            let solved = run.complete();
            prop_assert!(Some(solved.stats.steps) <= settings.max_steps);
            prop_assert!((0..solved.len()).all(|row| solved.state(row).iter().all(|value| value.is_finite())));
            prop_assert!(serde_json::from_str::<serde_json::Value>(&report::solved_json(&solved, Some(&[0.5]))).is_ok());
        }
    }
}
