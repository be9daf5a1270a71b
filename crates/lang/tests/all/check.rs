//! What the check of a run says, and that it is true.

use lang::{Checked, Doubt, Run, Settings, Solved, WarningKind, report};

use crate::{model, solve};

const LORENZ: &str =
    "x' = 10(y - x); y' = x(28 - z) - y; z' = x y - 8z/3; x(0) = y(0) = z(0) = 1; t in 0..100";
const QUICK_AND_FAR: &str = "y' = cos(1000t); y(1.7e12) = 0; t in 1.7e12..1.7e12 + 1";
const WAVE: &str = "x'' = -x; x(0) = 1; x'(0) = 0; t in 0..200";

fn solve_with(text: &str, settings: Settings) -> Solved {
    Run::new(&model(text), &settings).unwrap().complete()
}

fn checked_by(method: &str) -> Settings {
    Settings { method: Some(method.into()), check: Some(true), ..Settings::default() }
}

/// The greatest error of the first unknown at the rows up to a time.
fn error_until(solved: &Solved, until: f64, truth: fn(f64) -> f64) -> f64 {
    let rows = (0..solved.len()).filter(|&row| solved.time(row) <= until);
    rows.map(|row| (solved.state(row)[0] - truth(solved.time(row))).abs()).fold(0.0, f64::max)
}

#[test]
fn only_auto_with_no_tolerance_is_checked_unasked() {
    let is_checked = |settings| solve_with(WAVE, settings).checked.is_some();
    assert!(is_checked(Settings::default()) && is_checked(checked_by("rk4")));
    assert!(!is_checked(Settings { check: Some(false), ..Settings::default() }));
    assert!(!is_checked(Settings { rtol: Some(1e-8), ..Settings::default() }));
    assert!(!is_checked(Settings { check: None, ..checked_by("dopri5") }));
    assert!(solve(&model("x[n+1] = x[n]/2; x[0] = 1")).checked.is_none());
}

#[test]
fn the_digits_claimed_are_there_and_few_more() {
    for rtol in [1e-6, 1e-8, 1e-10] {
        let solved = solve_with(WAVE, Settings { rtol: Some(rtol), ..checked_by("dopri5") });
        let Checked { digits, until, cause, .. } = solved.checked.unwrap();
        let found = -error_until(&solved, until, f64::cos).log10();
        assert!((-0.5..2.0).contains(&(found - f64::from(digits))), "{digits} for {found}");
        assert_eq!((until, cause), (200.0, None));
    }
}

#[test]
fn a_run_with_settings_of_its_own_keeps_its_rows() {
    for method in ["euler", "rk4", "rkf45"] {
        let [checked, plain] = [true, false].map(|check| {
            solve_with(WAVE, Settings { check: Some(check), bounded: Some(true), ..checked_by(method) })
        });
        assert_eq!(checked.stats.steps, plain.stats.steps);
        assert_eq!(checked.state(checked.len() - 1), plain.state(plain.len() - 1));
    }
}

#[test]
fn a_doubtful_run_is_replaced_by_a_tighter_one_and_counted_as_that() {
    let text = "y' = 1.7(y - sin t) + cos t; y(0) = 0";
    let (solved, plain) =
        (solve(&model(text)), solve_with(text, Settings { check: Some(false), ..Settings::default() }));
    assert!(error_until(&solved, 10.0, f64::sin) < 0.1 * error_until(&plain, 10.0, f64::sin));
    assert!(solved.warnings.is_empty() && solved.stats.steps as usize == solved.len() - 1);
    assert!(solved.checked.unwrap().evaluations >= plain.stats.evaluations);
}

#[test]
fn a_warning_names_the_cause_and_a_horizon() {
    let loose = Settings { rtol: Some(1e-3), ..checked_by("dopri5") };
    for (text, settings, doubt, horizon, words) in [
        (LORENZ, Settings::default(), Doubt::Chaos, 20.0..45.0, "chaos"),
        (
            "x'' + 0.05x' + x^3 = 7.5cos t; x(0) = 3; x'(0) = 4; t in 0..300",
            Settings::default(),
            Doubt::Chaos,
            100.0..250.0,
            "chaos",
        ),
        (
            "y' = 5(y - sin t) + cos t; y(0) = 0",
            Settings::default(),
            Doubt::UnstableSolution,
            3.0..7.0,
            "unstable",
        ),
        (
            "y' = (1e7 + sin t)^2 - 1e14 - 2e7 sin t; y(0) = 0",
            Settings::default(),
            Doubt::Rounding,
            0.0..1.0,
            "Rounding",
        ),
        (QUICK_AND_FAR, Settings::default(), Doubt::Offset, 1.7e12..1.7e12 + 0.1, "offset"),
        ("y' = y; y(0) = 1", checked_by("heun"), Doubt::StepTooLong, 0.3..1.0, "step"),
        (WAVE, loose, Doubt::ToleranceTooLoose, 0.0..50.0, "tolerance"),
    ] {
        let solved = solve_with(text, settings);
        let checked = solved.checked.unwrap();
        assert!(checked.cause == Some(doubt) && horizon.contains(&checked.until), "{text}: {checked:?}");
        let warning = solved.warnings.iter().find(|warning| warning.kind == WarningKind::Inaccurate).unwrap();
        assert!(warning.message.contains(words) && warning.message.contains("after t = "), "{warning:?}");
    }
}

#[test]
fn a_run_from_inside_its_span_has_a_horizon_each_way() {
    let solved = solve(&model("y' = -5(y - sin t) + cos t; y(0) = 0; t in -10..10"));
    let Checked { since, until, .. } = solved.checked.unwrap();
    assert!((-7.0..-3.0).contains(&since) && until == 10.0, "{since} {until}");
}

#[test]
fn a_check_in_short_stretches_gives_the_same_and_can_be_called_off() {
    let model = model(&LORENZ.replace("100", "50"));
    let begin = || Run::new(&model, &Settings::default()).unwrap();
    let (mut run, mut progress, mut stretches) = (begin(), 0.0, 0);
    while !run.advance(7) {
        assert!(run.progress() >= progress && run.progress() < 1.0);
        (progress, stretches) = (run.progress(), stretches + 1);
    }
    let json = |solved: Solved| report::solved_json(&solved, Some(&[1.0, 50.0]));
    assert_eq!(json(run.finish()), json(begin().complete()));

    let mut run = begin();
    (0..stretches / 2).for_each(|_| assert!(!run.advance(7)));
    let halted = run.finish();
    assert!(halted.checked.is_none() && halted.outcome.t == 50.0);
}
