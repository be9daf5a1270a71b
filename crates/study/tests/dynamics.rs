//! Equilibria, orbits and normal modes, against closed forms.

use lang::Settings;
use numeric::{Complex, Interval};
use std::f64::consts::{PI, TAU};
use std::rc::Rc;
use study::dynamics::around::EquilibriaAround;
use study::dynamics::equilibria::{Equilibria, EquilibriaIn, window_with_equilibria};
use study::dynamics::level_curves::{NullclinesIn, level_curves};
use study::dynamics::linearisation::Kind;
use study::dynamics::orbits::{self, Period};
use study::dynamics::plane::Plane;
use study::dynamics::vibration::{NormalModes, Obstacle};
use study::{Quantity, Study, Unlimited};

fn study(text: &str) -> Study<'static> {
    Study::new(lang::compile(text).unwrap(), Box::leak(Box::new(Unlimited)))
}

/// Through the square from −4 to 4, from (1, 0).
fn plane(equations: &str) -> (Study<'static>, Plane) {
    let study = study(&format!("{equations}; x(0) = 1; y(0) = 0; t in 0..10"));
    let axes = ["x", "y"].map(|name| Quantity::new(&study.model, name).unwrap());
    let plane = Plane::new(&study.model, &axes, [Interval::new(-4.0, 4.0); 2]).unwrap();
    (study, plane)
}

/// In the plane, and in space with a third unknown that only decays.
fn both_searches(equations: &str) -> [Rc<Equilibria>; 2] {
    let (mut flat, plane) = plane(equations);
    let mut space = study(&format!("{equations}; z' = -z; x(0) = 0.6; y(0) = 0.7; z(0) = 1; t in 0..0.1"));
    [flat.find(EquilibriaIn(plane)).unwrap(), space.find(EquilibriaAround(Settings::default())).unwrap()]
}

#[test]
fn both_searches_find_and_classify_the_hard_cases_alike() {
    for (equations, place, kind) in [
        ("x' = x^2 - 2x + 1; y' = -y", [1.0, 0.0], Kind::ZeroEigenvalue),
        ("x' = x^3 - 3x^2 + 3x - 1; y' = -y", [1.0, 0.0], Kind::ZeroEigenvalue),
        ("x' = -(x - 0.3)^5; y' = -y", [0.3, 0.0], Kind::ZeroEigenvalue),
        ("x' = y; y' = x^2 - 0.6x + 0.09", [0.3, 0.0], Kind::ZeroEigenvalue),
        ("x' = x^2 + y^2; y' = x^2 + 2y^2", [0.0, 0.0], Kind::ZeroEigenvalue),
        ("x' = -y; y' = 2y - x^3", [0.0, 0.0], Kind::ZeroEigenvalue),
        ("x' = -x^2 y; y' = y/2 + x^2", [0.0, 0.0], Kind::ZeroEigenvalue),
        ("x' = 2abs(x) - x; y' = -y", [0.0, 0.0], Kind::NotSmooth),
        ("x' = (x - 0.3)/(x + 1); y' = -y", [0.3, 0.0], Kind::Saddle),
        ("x' = -atan(30(x - 0.3)); y' = -2y", [0.3, 0.0], Kind::Node),
        ("x' = -1e-5 (x - 0.3); y' = -1e5 y", [0.3, 0.0], Kind::Node),
        ("x' = y; y' = 0.3 - x - 2y", [0.3, 0.0], Kind::RepeatedNode),
        ("x' = y; y' = 0.3 - x - y^3", [0.3, 0.0], Kind::ImaginaryPair),
        ("x' = y; y' = 0.3 - x - 1e-9 y - y^3", [0.3, 0.0], Kind::Spiral),
    ] {
        for found in both_searches(equations) {
            let [only] = &found.points[..] else { panic!("{equations}: {found:?}") };
            assert!(
                (only.at[0] - place[0]).abs() <= 1e-4 * place[0] && only.at[1] == place[1],
                "{equations}: {only:?}"
            );
            assert_eq!(
                (only.linearisation.kind, found.has_continuum),
                (kind, false),
                "{equations}: {only:?}"
            );
        }
    }
}

#[test]
fn neither_search_takes_a_pole_a_tail_a_near_miss_or_a_curve_for_an_equilibrium() {
    for (equations, is_curve) in [
        ("x' = 1/x; y' = -y", false),
        ("x' = 1/x^2; y' = -y", false),
        ("x' = exp(-20x); y' = -y", false),
        ("x' = y - x^2 - 1e-6; y' = y", false),
        ("x' = y - x; y' = x - y", true),
        ("x' = -x y; y' = x y - y", true),
        ("x' = 0.1(1 - x^2 - y^2); y' = -0.3(1 - x^2 - y^2)", true),
    ] {
        for found in both_searches(equations) {
            assert!(found.points.is_empty() && found.has_continuum == is_curve, "{equations}: {found:?}");
        }
    }
}

#[test]
fn the_outer_equilibria_of_lorenz_have_an_imaginary_pair_just_at_the_hopf_point() {
    for (rho, kind) in [(24.7368, Kind::Spiral), (470.0 / 19.0, Kind::ImaginaryPair), (24.7369, Kind::Saddle)]
    {
        let text = format!("x' = 10(y - x); y' = x({rho} - z) - y; z' = x y - 8z/3; x(0) = y(0) = z(0) = 1");
        let found = study(&text).find(EquilibriaAround(Settings::default())).unwrap();
        let kinds: Vec<Kind> = found.points.iter().map(|one| one.linearisation.kind).collect();
        assert_eq!(kinds, [kind, Kind::Saddle, kind]);
        assert!((found.points[2].at[0] - f64::sqrt(8.0 / 3.0 * (rho - 1.0))).abs() < 1e-13);
    }
}

#[test]
fn a_search_around_a_run_reaches_a_far_equilibrium_and_none_at_infinity() {
    for (equations, count) in [
        ("x' = 0.25 - x^2 - 3z; y' = 2x^2 - x z + 1; z' = z - y - 3x y", 1),
        ("x' = z^3 - y^2 + z; y' = x z/2 + 2y z - 2y^2; z' = 2y z - x y + 0.25", 1),
    ] {
        let mut study = study(&format!("{equations}; x(0) = 1; y(0) = 1.2; z(0) = 0.8; t in 0..0.01"));
        let found = study.find(EquilibriaAround(Settings::default())).unwrap();
        assert_eq!((found.points.len(), found.has_continuum), (count, false), "{equations}: {found:?}");
    }
}

#[test]
fn one_search_serves_all_who_ask_about_a_window() {
    let (mut study, plane) = plane("x' = y; y' = -sin(x) - y");
    let [first, second] = [0, 1].map(|_| study.find(EquilibriaIn(plane.clone())).unwrap());
    assert!(Rc::ptr_eq(&first, &second) && first.points.len() == 3);
    let hanging = &first.points[1].linearisation;
    assert!((hanging.eigenvalues[1] - Complex::new(-0.5, 0.75_f64.sqrt())).norm() < 1e-15);
    assert_eq!(hanging.trace_and_determinant(), Some([-1.0, 1.0]));
    let corner = plane.through([Interval::new(1.0, 2.0); 2]);
    assert!(study.find(EquilibriaIn(corner.clone())).unwrap().points.is_empty());
    let [across, up] = window_with_equilibria(&mut study, &corner).unwrap();
    assert!((across.high() - PI).abs() < 1e-14 && (up.low(), up.high()) == (0.0, 2.0), "{across:?} {up:?}");
}

#[test]
fn an_oscillator_has_ellipses_for_orbits_and_the_axes_for_nullclines() {
    let (mut study, plane) = plane("x' = y; y' = -4x");
    let energy = Quantity::new(&study.model, "4x^2 + y^2").unwrap();
    let (level, mut ellipses) = level_curves(&mut study, &plane, &energy, 0).unwrap().through_start.unwrap();
    ellipses.push(orbits::orbit(&mut study, &plane, [0.0, 2.0]).unwrap());
    assert_eq!((level, ellipses.len()), (4.0, 2));
    for ellipse in ellipses {
        assert!(ellipse.len() > 100 && ellipse.first() == ellipse.last());
        assert!(ellipse.iter().all(|[x, y]| (4.0 * x * x + y * y - 4.0).abs() < 1e-5));
    }
    let Period::Closed(period) = orbits::period(&mut study, &plane).unwrap() else { panic!() };
    assert!((period - TAU / 2.0).abs() < 1e-11);
    for (axis, nullcline) in study.find(NullclinesIn(plane)).unwrap().iter().enumerate() {
        assert!(
            nullcline.curves[0].len() > 70 && nullcline.curves[0].iter().all(|at| at[1 - axis].abs() < 1e-9)
        );
    }
}

#[test]
fn a_linear_saddle_or_node_has_straight_orbits_along_its_eigenvectors() {
    for (equations, counts) in [("x' = y; y' = x", (4, 0)), ("x' = y - 2x; y' = x - 2y", (0, 2))] {
        let (mut study, plane) = plane(equations);
        let found = orbits::separatrices(&mut study, &plane).unwrap();
        assert_eq!((found.branches.len(), found.eigenvectors.len()), counts);
        for line in found.branches.iter().chain(&found.eigenvectors) {
            assert!(line.iter().all(|[x, y]| (x.abs() - y.abs()).abs() < 1e-6));
            assert!(line.iter().any(|&at| !plane.holds(at, 0.0)));
        }
        assert_eq!(orbits::period(&mut study, &plane).unwrap(), Period::Open(10.0));
    }
}

#[test]
fn a_step_covers_its_distance_unless_the_field_is_stiff() {
    assert_eq!(plane("x' = 2; y' = 0").1.step_for(0.5), Some(2.0));
    assert_eq!(plane("x' = 0; y' = -1000y").1.step_for(100.0), Some(1e-3));
    assert_eq!(plane("x' = 0; y' = 0").1.step_for(1.0), None);
}

#[test]
fn a_free_molecule_drifts_and_vibrates_about_the_length_of_its_bond() {
    let start = "x(0) = 0; y(0) = 1.2; x'(0) = y'(0) = 0";
    let mut molecule = study(&format!("x'' = y - x - 1; 3y'' = x - y + 1; {start}"));
    let found = molecule.find(NormalModes).unwrap();
    let Ok(vibration) = &*found else { panic!() };
    let [drift, stretch] = &vibration.modes[..] else { panic!() };
    let amplitude = vibration.amplitude(stretch, molecule.model.initial_state());
    let errors = [drift.square, stretch.square - 4.0 / 3.0, stretch.shape[1] + 1.0 / 3.0, amplitude - 0.15];
    assert!(errors.iter().all(|error| error.abs() < 1e-12), "{errors:?}");
    assert!(vibration.is_linear && !vibration.is_damped);
    let pushed = study(&format!("x'' = y - x + 1; y'' = x - y; {start}")).find(NormalModes).unwrap();
    assert!(matches!(*pushed, Err(Obstacle::NoRest)));
}
