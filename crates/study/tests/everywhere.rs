//! Equilibria at every scale, against closed forms.

use std::f64::consts::PI;
use std::rc::Rc;
use study::dynamics::equilibria::Equilibria;
use study::dynamics::everywhere::{EquilibriaEverywhere, equilibria_of};
use study::dynamics::linearisation::Kind;
use study::dynamics::unsuited::Unsuited;
use study::{Study, Unlimited, compiled};

fn everywhere(text: &str) -> Rc<Equilibria> {
    Study::new(compiled(text).unwrap(), &mut Unlimited).find(EquilibriaEverywhere).unwrap()
}

fn places(found: &Equilibria) -> Vec<f64> {
    found.points.iter().flat_map(|one| one.at.clone()).collect()
}

fn agree(found: &Equilibria, expected: &[f64]) -> bool {
    let places = places(found);
    places.len() == expected.len()
        && places.iter().zip(expected).all(|(a, b)| (a - b).abs() <= 1e-8 * b.abs())
}

/// Each has just these equilibria, one after another, and nothing more to say.
fn assert_all(cases: &[(&str, &[f64])]) {
    let wrong = cases.iter().filter_map(|(text, expected)| {
        let found = everywhere(text);
        let is_right = agree(&found, expected) && !found.has_continuum && !found.is_cut_short;
        (!is_right).then(|| format!("{text}: {:?}, {}", places(&found), found.has_continuum))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

const COMPETITION: &str = "x' = x(1 - x - y); y' = y(0.5 - 0.25y - 0.75x)";
const LORENZ: &str = "x' = 10(y - x); y' = x(25 - z) - y; z' = x y - 8z/3";

#[test]
fn everywhere_holds_the_textbook_models_even_from_few_seeds() {
    let cases: [(&str, &[f64]); 6] = [
        (COMPETITION, &[0.0, 0.0, 0.0, 2.0, 0.5, 0.5, 1.0, 0.0]),
        (LORENZ, &[-8.0, -8.0, 24.0, 0.0, 0.0, 0.0, 8.0, 8.0, 24.0]),
        ("x' = y - x^2; y' = x + y - 2", &[-2.0, 4.0, 1.0, 1.0]),
        ("x' = y; y' = -5y - 4 sin x; x in -4..4", &[-PI, 0.0, 0.0, 0.0, PI, 0.0]),
        ("x' = x/4 - x^3", &[-0.5, 0.0, 0.5]),
        ("x[n+1] = 1 - 2x[n]^2 + y[n]; y[n+1] = 0 x[n]", &[-1.0, 0.0, 0.5, 0.0]),
    ];
    assert_all(&cases);
    for (text, expected) in cases {
        assert!(agree(&equilibria_of(&compiled(text).unwrap(), &[]), expected), "{text}");
        assert!(!everywhere(text).may_be_more, "{text}");
    }
}

#[test]
fn everywhere_spans_the_scales() {
    assert_all(&[
        ("x' = x(x - 1e-9)(1e9 - x)", &[0.0, 1e-9, 1e9]),
        ("x' = x(1 - x/1e9); y' = y(1e-9 - y)", &[0.0, 0.0, 0.0, 1e-9, 1e9, 0.0, 1e9, 1e-9]),
        ("x' = x^2 - 1e-18; y' = y^3 - 1e27 + x", &[-1e-9, 1e9, 1e-9, 1e9]),
        ("x' = y; y' = (x - 1e-9)(x - 1)(x - 1e9) - y", &[1e-9, 0.0, 1.0, 0.0, 1e9, 0.0]),
        ("x' = 6e23 - x; y' = 1 - y", &[6e23, 1.0]),
        ("x' = ln(x/5000); y' = sqrt(y) - 0.001", &[5000.0, 1e-6]),
        ("x' = sin x; y' = sin x - y; x in 1..4", &[PI, 0.0]),
    ]);
    let kinds: Vec<Kind> = everywhere("x' = x(1 - x/1e9); y' = y(1e-9 - y)")
        .points
        .iter()
        .map(|one| one.linearisation.kind)
        .collect();
    assert_eq!(kinds, [Kind::Node, Kind::Saddle, Kind::Saddle, Kind::Node]);
}

#[test]
fn everywhere_tells_a_close_pair_from_a_multiple_root() {
    assert_all(&[
        ("x' = (x - 1)(x - 1.000001); y' = x - y", &[1.0, 1.0, 1.000001, 1.000001]),
        ("x' = (x - 500)(1e-6 - (x - 500)^2); y' = -y", &[499.999, 0.0, 500.0, 0.0, 500.001, 0.0]),
        ("x' = x^2 - 2x + 1; y' = -y", &[1.0, 0.0]),
        ("x' = x^3 - 3x^2 + 3x - 1; y' = -y", &[1.0, 0.0]),
        ("x' = x^3 - 3x^2 + 3x - 1", &[1.0]),
        ("x' = x(1 - x) - 0.25", &[0.5]),
        ("x' = (x - 3000)^2; y' = x - y; z' = -z", &[3000.0, 3000.0, 0.0]),
        ("x' = y; y' = x - sin x", &[0.0, 0.0]),
        ("x' = exp(x) - 1 - x", &[0.0]),
        ("x' = x^2 + y^2; y' = x y", &[0.0, 0.0]),
        ("x' = -y - x^3; y' = -x^5", &[0.0, 0.0]),
        ("x' = x^2 + 1e-12; y' = -y", &[]),
    ]);
    let pair = everywhere("x' = (x - 1)(x - 1.000001); y' = x - y");
    assert_eq!([0, 1].map(|k| pair.points[k].linearisation.kind), [Kind::Node, Kind::Saddle]);
}

#[test]
fn everywhere_takes_no_tail_for_a_root() {
    assert_all(&[
        ("x' = exp(-x)", &[]),
        ("x' = 1/x; y' = -y", &[]),
        ("x' = x exp(-x^2); y' = -y", &[0.0, 0.0]),
        ("x' = 1 - tanh(x)", &[]),
        ("x' = 1 - x^4/(1 + x^4); y' = 1 - y", &[]),
        ("x' = y - exp(-x); y' = y", &[]),
        ("x' = exp(-x - y); y' = x - y", &[]),
        ("x' = x y - 1; y' = y", &[]),
        ("x' = exp(1000 - x)", &[]),
        ("x' = x/(1 + x^2); y' = y/(1 + y^2); z' = -z", &[0.0; 3]),
        ("x[n+1] = x[n] + 1/x[n]", &[]),
        ("x' = 2 + sin x", &[]),
    ]);
}

#[test]
fn everywhere_says_what_it_cannot_list() {
    for text in ["S' = -S J; J' = S J - J; R' = J", "x' = y - x; y' = x - y", "x' = max(x - 1, 0)", "x' = 0"]
    {
        let found = everywhere(text);
        assert!(found.has_continuum && found.points.is_empty(), "{text}: {:?}", places(&found));
    }
    let ring = everywhere("x' = x(1 - x^2 - y^2); y' = y(1 - x^2 - y^2)");
    assert!(ring.has_continuum && agree(&ring, &[0.0, 0.0]));
    let pendulum = everywhere("x'' = -sin x");
    let nearest: Vec<f64> = (-4..=4).flat_map(|k| [f64::from(k) * PI, 0.0]).collect();
    assert!(pendulum.is_cut_short && !pendulum.has_continuum && agree(&pendulum, &nearest));
    let obstacle = |text: &str| Unsuited::of(&compiled(text).unwrap());
    assert_eq!(obstacle("x' = sin t - x"), Some(Unsuited::Forcing));
    assert_eq!(obstacle("x' = -x(t - 1); x(0) = 1"), Some(Unsuited::Delays));
}

#[test]
fn everywhere_reaches_every_face_of_a_large_model() {
    let system = |n: usize, rate: &dyn Fn(usize) -> String| {
        (0..n).map(|j| format!("u{j}' = {}", rate(j))).collect::<Vec<_>>().join("; ")
    };
    let rivals = everywhere(&system(6, &|j| format!("u{j} (1 - u{j} - 0.3 u{})", (j + 1) % 6)));
    assert_eq!(rivals.points.len(), 64);
    assert_eq!(
        everywhere(&system(4, &|j| format!("u{j} - u{j}^3 + 0.01 u{}", (j + 1) % 4))).points.len(),
        81
    );
    let chain =
        everywhere(&system(20, &|j| if j == 0 { "4 - u0^2".into() } else { format!("u{} - u{j}", j - 1) }));
    assert!(agree(&chain, &[[-2.0; 20], [2.0; 20]].concat()));
}
