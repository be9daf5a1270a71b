//! Shooting, against closed forms and published values.

use numeric::Interval;
use std::f64::consts::PI;
use study::boundary::{Aim, NaturalRange, Pin, Survey, SurveyOver, Unaimed, pins};
use study::{Study, Unlimited};

/// Over the given range, or else the one that is chosen.
fn survey(text: &str, range: Option<[f64; 2]>) -> Survey {
    let mut meter = Unlimited;
    let mut study = Study::new(lang::compile(text).unwrap(), &mut meter);
    let (aim, run) = (Aim::of(&study.model).unwrap(), study.run(Default::default()).unwrap());
    let mut state = run.state(0).to_vec();
    let solved = (!run.is_blank() && run.state_at(aim.from, &mut state)).then(|| state[aim.open]);
    let range = range.map_or_else(|| *study.find(NaturalRange { solved }).unwrap(), Interval::from);
    (*study.find(SurveyOver(range)).unwrap()).clone()
}

#[track_caller]
fn assert_begins_with(text: &str, wanted: &[f64]) -> Survey {
    let found = survey(text, None);
    let agree = found
        .roots
        .iter()
        .zip(wanted)
        .all(|(root, due)| root.hits && (root.guess - due).abs() <= 1e-6 * due.abs());
    assert!(agree && found.roots.len() >= wanted.len() && !found.is_partial, "{text}: {:?}", found.roots);
    found
}

#[test]
fn the_chosen_range_holds_every_solution_of_problems_that_have_few() {
    let cases: [(&str, &[f64]); 10] = [
        ("y'' + e^y = 0; y(0) = y(1) = 0", &[0.549_352_728_8, 10.846_899_02]),
        // The same in other units.
        ("y'' + 1e-6 e^y = 0; y(0) = y(1000) = 0", &[0.549_352_728_8e-3, 10.846_899_02e-3]),
        ("y'' = 1.5y^2; y(0) = 4; y(1) = 1", &[-35.858_548_82, -8.0]),
        ("y'' = 10 sinh(10y); y(0) = 0; y(1) = 1", &[3.583_377_846e-4]),
        ("f''' + f f''/2 = 0; f(0) = f'(0) = 0; f'(20) = 1", &[0.332_057_336_2]),
        ("0.001y'' = y y'; y(0) = 0; y(1) = -1", &[-500.0]),
        // A Robin end, one that radiates, and conditions that are nearly all at the far end.
        ("y'' = y; y'(0) + 2y(0) = 1; y(1) = 1/e", &[-1.0]),
        ("y'' = 0; y'(0) = y(0)^2; y(1) = 6", &[-3.0, 2.0]),
        ("y''' = 6; y(0) = 0; y(1) = 1; y'(1) = 3", &[6.0]),
        ("y' = -y + cos t; y(0) = y(2pi)", &[0.5]),
    ];
    for (text, wanted) in cases {
        assert_eq!(assert_begins_with(text, wanted).roots.len(), wanted.len(), "{text}");
    }
}

#[test]
fn a_constant_to_be_found_gives_the_first_eigenvalues() {
    let squares = [1.0, 4.0, 9.0, 16.0];
    assert_begins_with(
        "find k = 1; y'' + k y = 0; y(0) = 0; y'(0) = 1; y(1) = 0",
        &squares.map(|n| n * PI * PI),
    );
    assert_begins_with(
        "find k = 1; y'' + k y = 0; y(0) = 0; y'(0) = 1; y(10pi) = 0",
        &squares.map(|n| n / 100.0),
    );
    let bessel = [2.404_825_558_f64, 5.520_078_110, 8.653_727_913].map(|zero| zero * zero);
    assert_begins_with(
        "find k = 5; r u'' + u' + k r u = 0; r in 0..1; u(0) = 1; u'(0) = 0; u(1) = 0",
        &bessel,
    );
}

#[test]
fn roots_about_to_meet_are_told_from_none() {
    let bratu = |lambda: f64| survey(&format!("y'' + {lambda} e^y = 0; y(0) = y(1) = 0"), None);
    assert_eq!(bratu(3.513_83).roots.len(), 2);
    let beyond = bratu(3.513_84);
    assert!(beyond.roots.is_empty() && (beyond.turns[0][0] - 4.0).abs() < 1e-3, "{:?}", beyond.turns);
}

#[test]
fn a_level_miss_has_no_root_or_is_all_roots() {
    let [none, all] =
        [1, 0].map(|end| survey(&format!("y'' + y = 0; y(0) = 0; y(pi) = {end}"), Some([-3.0, 5.0])));
    assert!(none.roots.is_empty() && none.stretches.is_empty() && none.turns.is_empty());
    assert!(all.roots.is_empty() && all.stretches == [[-3.0, 5.0]], "{:?}", all.stretches);
    // The shots die away, and yet only one hits.
    let damped = survey("y'' + 20y' + 100y = 0; y(0) = 0; y(2) = 0", Some([-3.0, 5.0]));
    assert!(damped.stretches.is_empty() && damped.roots.len() == 1 && damped.roots[0].guess == 0.0);
}

#[test]
fn poles_jumps_and_blow_ups_are_not_roots() {
    for (rate, at) in [("1/(k - 1)", 1.0), ("sign(k - 2)", 2.0)] {
        let found = survey(&format!("find k = 3; y' = {rate}; y(0) = 0; y(1) = 0.01"), Some([0.0, 5.0]));
        assert!(found.roots.is_empty() && (found.breaks[0] - at).abs() < 1e-6, "{rate}: {:?}", found.roots);
    }
    // y = −ln(1 − s t), which does not arrive if s ≥ 1.
    let found = survey("y'' = y'^2; y(0) = 0; y(1) = 8", Some([-1.0, 3.0]));
    assert_eq!((found.roots.len(), found.loss), (1, Some(lang::OutcomeKind::BlowUp)));
    assert!((found.roots[0].guess - (1.0 - (-8.0_f64).exp())).abs() < 1e-8);
}

#[test]
fn a_miss_too_steep_to_hit_and_crowded_roots_are_owned_up_to() {
    let steep = survey("y'' = 2500y; y(0) = y(1) = 1", None);
    assert!(steep.roots.len() == 1 && !steep.roots[0].hits && (steep.roots[0].guess + 50.0).abs() < 1e-9);
    assert!(survey("find k = 1; y' = sin(k); y(0) = y(1) = 0", Some([0.0, 400.0])).is_partial);
}

#[test]
fn newton_s_shots_are_those_of_the_exact_tangent() {
    // The miss is ln(1 + s) − 2.
    let mut meter = Unlimited;
    let mut study = Study::new(lang::compile("y'' = -y'^2; y(0) = 0; y(1) = 2").unwrap(), &mut meter);
    let shots = Aim::of(&study.model).unwrap().newton(&mut study, 1.0, 1.0).unwrap();
    assert!((shots[1][0] - (1.0 - 2.0 * (2.0_f64.ln() - 2.0))).abs() < 1e-6, "{shots:?}");
    assert!(shots.len() < 8 && (shots[shots.len() - 1][0] - 2.0_f64.exp_m1()).abs() < 1e-6, "{shots:?}");
    study.model = lang::compile("y'' + y = 0; y(0) = 0; y(pi) = 1").unwrap();
    assert_eq!(Aim::of(&study.model).unwrap().newton(&mut study, 1.0, 1.0).unwrap().len(), 1);
}

#[test]
fn other_problems_are_told_why_not() {
    for (text, cause) in [
        ("y' = y; y(0) = 1", Unaimed::NoBoundary),
        ("y'' = -y; y(0) + y'(0) = 1; y(0) = y'(0) - 1", Unaimed::OnePoint),
        ("y'''' = 1; y(0) = y''(0) = y(1) = y''(1) = 0", Unaimed::Open(2)),
        ("y'' = y; y(0) = y(1); y'(0) = y'(1)", Unaimed::Open(2)),
        ("y'' = y; y(0)^2 + y'(0)^2 = 1; y(1)^2 + y'(1)^2 = 4", Unaimed::Entangled),
    ] {
        assert_eq!(Aim::of(&lang::compile(text).unwrap()).err(), Some(cause), "{text}");
    }
}

#[test]
fn only_plain_values_are_pins() {
    let model = lang::compile("y'''' = y; 2y'(3) = 1; y(0) = y(3); y(0)^2 = 4; y(1) + y'(1) = 0").unwrap();
    assert_eq!(pins(&model), [Pin { entry: 1, t: 3.0, value: 0.5 }]);
}
