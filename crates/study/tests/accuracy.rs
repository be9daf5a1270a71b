//! Errors, orders and cross-checks, against closed forms.

use lang::Settings;
use std::f64::consts::E;
use study::accuracy::agreement::Agreement;
use study::accuracy::error_study::{ErrorStudy, Failure, Ladder, Trials};
use study::accuracy::loop_gap::LoopGap;
use study::accuracy::nudging::Nudging;
use study::accuracy::pointwise::{self, Ratio};
use study::accuracy::stretch::{FairStretch, Limit, Parting};
use study::accuracy::target::{self, Target};
use study::accuracy::{Mesh, Truth, propagation};
use study::{Quantity, Study, Unlimited};

const GROWTH: &str = "y' = y; y(0) = 1; t in 0..1";
const LORENZ: &str =
    "x' = 10(y - x); y' = x (28 - z) - y; z' = x y - 8z/3; x(0) = y(0) = z(0) = 1; t in 0..60";

/// With the model's first unknown.
fn study(text: &str) -> (Study<'static>, Quantity) {
    let model = lang::compile(text).unwrap();
    let first = Quantity::new(&model, &model.unknowns()[0]).unwrap();
    (Study::new(model, Box::leak(Box::new(Unlimited))), first)
}

fn by(method: &str, step: Option<f64>) -> Settings {
    Settings { method: Some(method.into()), step, ..Settings::default() }
}

fn trials(text: &str, settings: Settings, ladder: Ladder, end: f64) -> Trials {
    let (mut study, y) = study(text);
    let target = match ladder {
        Ladder::Open(_) => Target::up_to(&mut study, &y, end),
        _ => Target::at(&mut study, &y, end),
    };
    Trials::clone(&study.find(ErrorStudy { settings, ladder, target: target.unwrap() }).unwrap())
}

#[test]
fn the_truth_is_exact_if_it_can_be_and_otherwise_within_its_floor() {
    for (exact, is_run) in [("; exact y = e^t", false), ("", true)] {
        let (mut study, y) = study(&format!("{GROWTH}{exact}"));
        let truth = Truth::of(&mut study, &y).unwrap();
        assert_eq!(truth.run().is_some(), is_run);
        assert!((truth.at(1.0) - E).abs() < truth.floor(E));
    }
}

#[test]
fn a_mesh_is_counted_from_the_initial_point_wherever_that_lies() {
    for (start, steps, next) in [(0, 8, 0.25), (1, 4, 1.25), (2, 8, 1.75)] {
        let (mut study, y) = study(&format!("y' = 1; y({start}) = {start}; t in 0..2"));
        let mesh = Mesh::of(study.run(by("euler", Some(0.25))).unwrap()).unwrap();
        assert_eq!((mesh.steps, mesh.point(&y, 1)), (steps, [next; 2]));
    }
}

#[test]
fn eulers_errors_are_those_of_compound_interest() {
    for ladder in [Ladder::Halvings(0.125, 2), Ladder::Counts(vec![8.0, 16.0, 32.0])] {
        let runs = trials(GROWTH, by("euler", None), ladder, 1.0).runs;
        assert_eq!(runs.len(), 3);
        for (trial, n) in runs.iter().zip([8.0_f64, 16.0, 32.0]) {
            assert!((trial.error.unwrap() - ((1.0 + 1.0 / n).powf(n) - E)).abs() < 1e-10);
            assert_eq!(trial.evaluations as f64, n);
        }
    }
}

#[test]
fn the_local_order_is_one_more_than_the_global_forward_and_backward() {
    for (text, end) in [("y' = y; y(0) = 1; t in 0..1", 1.0), ("y' = y; y(0) = 1; t in -1..0", -1.0)] {
        for (method, order) in [("euler", 1.0), ("heun", 2.0), ("rk4", 4.0)] {
            for (ladder, more) in [
                (Ladder::Halvings(0.1, 4), 0.0),
                (Ladder::FirstSteps(0.1, 4), 1.0),
                (Ladder::Open(0.25), 0.0),
            ] {
                let fit =
                    trials(&format!("{text}; exact y = e^t"), by(method, None), ladder, end).order().unwrap();
                assert!(fit.is_close && (fit.slope - order - more).abs() < 0.05, "{method}: {}", fit.slope);
            }
        }
    }
}

#[test]
fn a_method_that_is_exact_shows_no_order() {
    let found = trials("y' = 2t; y(0) = 1; t in 0..1", by("heun", None), Ladder::Open(0.25), 1.0);
    assert!(found.runs.len() == 1 && found.order().is_none() && found.best().is_none());
}

#[test]
fn a_ladder_ends_at_the_budget_and_goes_on_past_a_breakdown() {
    let stiff = "y' = -10000(y - cos(t)); y(0) = 1; t in 0..10";
    let ladder = Ladder::Tolerances { loosest: 1e-2, runs: 4, absolute: 1.0 };
    let found = trials(stiff, Settings { max_steps: Some(1000), ..by("dopri5", None) }, ladder, 10.0);
    // Stability holds the step to 3.3/10000.
    assert!(found.runs.len() == 1 && (found.over_budget().unwrap().1 - 0.33).abs() < 0.02);
    let found = trials(stiff, by("euler", None), Ladder::Counts(vec![1e3, 1e5]), 10.0);
    assert!(found.runs[0].error == Err(Failure::Breakdown) && found.best().unwrap().rung == 1e5);
}

#[test]
fn round_off_overtakes_truncation_as_the_step_shrinks() {
    let (mut study, y) = study(GROWTH);
    let (target, ladder) = (Target::at(&mut study, &y, 1.0).unwrap(), Ladder::Counts(vec![10.0, 1e4]));
    let parts =
        ErrorStudy { settings: by("heun", None), ladder, target }.in_single_precision(&mut study).unwrap();
    assert!(
        (parts[0].truncation - (1.105_f64.powi(10) - E)).abs() < 1e-10 && parts[0].round_off.abs() < 1e-5
    );
    assert!(parts[1].round_off.abs() > parts[1].truncation.abs());
}

#[test]
fn errors_are_measured_short_of_a_pole_on_either_side() {
    for (text, end) in [("y' = y^2; y(0) = 1; t in 0..2", 0.8), ("y' = -y^2; y(0) = 1; t in -2..0", -0.8)] {
        let (mut study, y) = study(text);
        let truth = Truth::of(&mut study, &y).unwrap();
        assert_eq!(target::default_end(&study.model, truth.run()), end);
    }
}

#[test]
fn a_fair_stretch_stops_short_of_rest_and_of_a_pole() {
    let stretch = |text| *study(text).0.find(FairStretch).unwrap();
    assert_eq!(stretch(GROWTH), (1.0, None));
    assert_eq!(stretch("y' = y^2; y(0) = 1; t in 0..2"), (0.7, Some(Limit::EarlyEnd)));
    let (end, limit) = stretch("y' = -y; y(0) = 1; t in 0..100");
    assert!((end - 0.7 * 1e4_f64.ln()).abs() < 0.3 && limit == Some(Limit::Rest));
}

#[test]
fn chaos_spoils_the_reference_at_the_rate_of_its_lyapunov_exponent() {
    let (mut study, x) = study(LORENZ);
    assert_eq!(study.find(FairStretch).unwrap().1, Some(Limit::MagnifiedErrors));
    // Nine digits at 0.9 take 23, and the orbit first spends a while spiralling out.
    assert!((23.0..40.0).contains(&study.find(Parting::OF_THE_REFERENCE).unwrap().unwrap()));
    assert!(Target::checked(&mut study, vec![x.clone()], 5.0).unwrap().is_some());
    assert!(Target::checked(&mut study, vec![x], 60.0).unwrap().is_none());
}

#[test]
fn agreement_counts_the_digits_of_the_weakest_unknown() {
    let model = lang::compile("x' = 0; y' = 0; x(0) = y(0) = 1").unwrap();
    let own = [vec![1.0, 1.0, 1.0 + 1e-6], vec![1.0, 1.001, 1.5]];
    let agreement = Agreement::of_columns(vec![0.0, 1.0, 2.0], &model, &own, &[vec![1.0; 3], vec![1.0; 3]]);
    assert!((agreement.digits[1] - 3.0).abs() < 1e-9 && (agreement.fewest() - 2_f64.log10()).abs() < 1e-9);
    assert_eq!((agreement.time_below(1.0), agreement.weakest()), (Some(2.0), 1));
}

#[test]
fn nudging_tells_a_calm_map_from_a_chaotic_one() {
    let fewest = |rate: f64| {
        let text = format!("x[n+1] = {rate} x[n] (1 - x[n]); x[0] = 0.2; n in 0..100");
        study(&text).0.find(Nudging(Settings::default())).unwrap().agreement.fewest()
    };
    assert!(fewest(2.8) > 14.0 && fewest(4.0) < 1.0);
}

#[test]
fn halving_the_step_divides_the_error_unless_there_is_none() {
    let ratio = |text, settings| {
        let (mut study, y) = study(text);
        pointwise::halving_ratio(&mut study, settings, &y, 1.0).unwrap()
    };
    let Ratio::Measured(found) = ratio(GROWTH, by("euler", Some(0.5))) else { panic!("no ratio") };
    assert!((found - (2.25 - E) / (1.25_f64.powi(4) - E)).abs() < 1e-9);
    assert_eq!(ratio("y' = 1; y(0) = 0; t in 0..1", by("euler", Some(0.5))), Ratio::TooSmall);
    assert_eq!(ratio(GROWTH, by("dopri5", None)), Ratio::Missing);
}

#[test]
fn local_errors_grow_with_the_solution_and_add_up_to_the_global_one() {
    let (mut study, y) = study(GROWTH);
    let mesh = Mesh::of(study.run(by("euler", Some(0.25))).unwrap()).unwrap();
    let ribs = propagation::ribs(&mut study, &mesh, &y).unwrap();
    assert!((ribs[0].local_error() - (1.25 - 0.25_f64.exp())).abs() < 1e-10);
    assert!((ribs[0].transported_error() - ribs[0].local_error() * 0.75_f64.exp()).abs() < 1e-10);
    let sum: f64 = ribs.iter().map(|rib| rib.transported_error()).sum();
    assert!((sum - (1.25_f64.powi(4) - E)).abs() < 1e-10);
}

#[test]
fn half_a_circle_leaves_a_gap_of_its_diameter() {
    let (mut study, x) = study("x'' = -x; y'' = -y; x(0) = 1; x'(0) = 0; y(0) = 0; y'(0) = 1; t in 0..pi");
    let y = Quantity::new(&study.model, "y").unwrap();
    let gap = LoopGap::of(&study.run(by("rk4", Some(0.01))).unwrap(), [&x, &y]).unwrap();
    assert!(
        [-gap.shift[0], gap.distance, gap.velocity.unwrap()].iter().all(|size| (size - 2.0).abs() < 1e-8)
    );
}
