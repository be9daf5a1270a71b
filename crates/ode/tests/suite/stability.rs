use ode::analysis::eigenvalues;
use ode::{Complex, Concern, Ending, Method, Options, Problem, Solution};

use crate::{assert_close, fixed, scalar, warnings};

#[test]
fn real_stability_limits_are_the_published_ones() {
    let limits =
        [(Method::EULER, 2.0), (Method::HEUN, 2.0), (Method::RK4, 2.785293563405), (Method::AB4, 0.3)];
    for (method, limit) in limits {
        assert_close(method.largest_stable_step(Complex::new(-1.0, 0.0)).unwrap(), limit, 1e-12);
    }
    assert_close(Method::ABM4.largest_stable_step(Complex::new(-1.0, 0.0)).unwrap(), 1.2848, 1e-4);
    assert_close(Method::RK4.largest_stable_step(Complex::I).unwrap(), 8.0_f64.sqrt(), 1e-12);
    assert_eq!(Method::HEUN.largest_stable_step(Complex::I), Some(0.0));
    assert_eq!(Method::BDF2.largest_stable_step(Complex::new(-1.0, 5.0)), None);
}

#[test]
fn growth_is_what_the_method_does() {
    for (method, z) in Method::all()
        .flat_map(|method| [Complex::new(-0.2, 0.3), Complex::new(-3.5, 2.0)].map(|z| (method, z)))
    {
        let Some(growth) = method.growth(z) else { continue };
        let spiral = |_, y: &[f64], out: &mut [f64]| {
            out.copy_from_slice(&[z.re * y[0] - z.im * y[1], z.im * y[0] + z.re * y[1]])
        };
        let solution = Problem::new(spiral)
            .solve((0.0, 100.0), &[1.0, 0.0], &fixed(method, 1.0).with_tolerances(1e-8, 0.0))
            .unwrap();
        assert!(solution.outcome.ending.is_success(), "{method:?} at {z}: {}", solution.outcome);
        let size = |row| solution.state(row)[0].hypot(solution.state(row)[1]);
        assert_close(size(100) / size(99), growth, 1e-4);
    }
}

#[test]
fn eigenvalues_of_known_matrices() {
    // A cyclic shift defeats the plain QR algorithm; its eigenvalues are the roots of unity.
    for n in 1..=12 {
        let shift: Vec<f64> = (0..n * n).map(|k| f64::from(k % n == (k / n + 1) % n)).collect();
        let values = eigenvalues(&shift, n).unwrap();
        assert!(
            values
                .iter()
                .all(|value| (value.powu(n as u32) - 1.0).norm() < 1e-12 && values.contains(&value.conj()))
        );
        assert_close(values.iter().sum::<Complex>().norm(), f64::from(n == 1), 1e-12);
    }
    let second_difference: Vec<f64> =
        (0..400_usize).map(|k| [2.0, -1.0, 0.0][(k % 20).abs_diff(k / 20).min(2)]).collect();
    for (k, value) in eigenvalues(&second_difference, 20).unwrap().iter().enumerate() {
        assert_close(value.re, 2.0 - 2.0 * ((k + 1) as f64 * std::f64::consts::PI / 21.0).cos(), 1e-13);
        assert_eq!(value.im, 0.0);
    }
    assert_eq!(
        eigenvalues(&[0.0, 1.0, -4.0, 0.0], 2).unwrap(),
        [Complex::new(0.0, -2.0), Complex::new(0.0, 2.0)]
    );
    assert_eq!(eigenvalues(&[0.0; 9], 3).unwrap(), [Complex::ZERO; 3]);
    assert_eq!(eigenvalues(&[], 0), Some(vec![]));
    assert_eq!(eigenvalues(&[f64::NAN], 1).or(eigenvalues(&[1.0], 2)), None);
}

fn oscillator(damping: f64, stiffness: f64, end: f64, options: &Options) -> Solution {
    let slope =
        |_, y: &[f64], out: &mut [f64]| out.copy_from_slice(&[y[1], -damping * y[1] - stiffness * y[0]]);
    Problem::new(slope).solve((0.0, end), &[1.0, 0.0], options).unwrap()
}

#[test]
fn the_warning_comes_exactly_at_the_limit() {
    for method in
        Method::all().filter(|method| !method.is_implicit() && method.growth(Complex::ZERO).is_some())
    {
        let limit = method.largest_stable_step(Complex::new(-1000.0, 0.0)).unwrap();
        assert_eq!(oscillator(1001.0, 1000.0, 1.0, &fixed(method, 0.999 * limit)).warnings, []);
        let outside = oscillator(1001.0, 1000.0, 1.0, &fixed(method, 1.001 * limit));
        let Concern::Unstable(found) = outside.warnings[0].concern else { panic!("{method:?}") };
        assert_close(found.largest_stable_step / limit, 1.0, 1e-6);
    }
}

#[test]
fn growth_and_oscillation_are_not_instability() {
    for method in [Method::EULER, Method::HEUN, Method::RK4, Method::AB4, Method::ABM4] {
        assert_eq!(scalar(|_, y| 5.0 * y, 1.0, 10.0, &fixed(method, 1.0)).warnings, []);
        assert_eq!(oscillator(0.0, 1.0, 20.0, &fixed(method, 0.2)).warnings, []);
        let foxes =
            |_, y: &[f64], out: &mut [f64]| out.copy_from_slice(&[y[0] - y[0] * y[1], y[0] * y[1] - y[1]]);
        for start in [[2.0, 4.0], [1.0, 1.1], [0.9, 1.0]] {
            assert_eq!(
                Problem::new(foxes).solve((0.0, 25.0), &start, &fixed(method, 0.02)).unwrap().warnings,
                []
            );
        }
    }
}

#[test]
fn a_neutral_mode_is_unstable_once_it_has_grown_tenfold() {
    for (method, h) in [(Method::EULER, 0.2), (Method::EULER, 0.01), (Method::HEUN, 0.5), (Method::AB4, 0.5)]
    {
        let tenfold = h * 10f64.ln() / method.growth(Complex::new(0.0, h)).unwrap().ln();
        let warned = |share: f64| warnings(&oscillator(0.0, 1.0, share * tenfold, &fixed(method, h)));
        assert_eq!((warned(0.9), warned(1.1)), (vec![], vec!["unstable"]), "{method:?}");
    }
}

#[test]
fn slight_damping_that_the_method_turns_into_growth_is_instability() {
    for end in [3.0, 50.0] {
        assert_eq!(warnings(&oscillator(0.01, 1.0, end, &fixed(Method::EULER, 0.1))), ["unstable"]);
    }
}

#[test]
fn instability_is_seen_backward_late_and_past_an_oscillation_limit() {
    assert_eq!(warnings(&scalar(|_, y| 30.0 * y, 1.0, -1.0, &fixed(Method::EULER, 0.1))), ["unstable"]);
    assert_eq!(scalar(|_, y| -30.0 * y, 1.0, -1.0, &fixed(Method::EULER, 0.1)).warnings, []);
    assert_eq!(warnings(&scalar(|t, y| -t * y, 1.0, 201.0, &fixed(Method::EULER, 0.01))), ["unstable"]);
    let spring = |h| {
        Problem::from_forces(1, |_, x, a| a[0] = -x[0]).solve(
            (0.0, 50.0),
            &[1.0, 0.0],
            &fixed(Method::VERLET, h),
        )
    };
    assert_eq!(
        (warnings(&spring(1.9).unwrap()), warnings(&spring(2.1).unwrap())),
        (vec![], vec!["unstable"])
    );
}

fn second_difference(x: &[f64], scale: f64, out: &mut [f64]) {
    for (i, out) in out.iter_mut().enumerate() {
        *out = scale * (x.get(i.wrapping_sub(1)).unwrap_or(&0.0) - 2.0 * x[i] + x.get(i + 1).unwrap_or(&0.0));
    }
}

#[test]
fn large_systems_are_judged_too() {
    let bump: Vec<f64> = (0..2000).map(|i| f64::from((400..600).contains(&i))).collect();
    let heat = |h| {
        Problem::new(|_, y, out| second_difference(y, 1.0, out)).solve(
            (0.0, 50.0),
            &bump,
            &fixed(Method::EULER, h),
        )
    };
    assert_eq!((warnings(&heat(0.49).unwrap()), warnings(&heat(0.53).unwrap())), (vec![], vec!["unstable"]));
    for (stiffness, method) in
        [(1.0_f64, Method::EULER), (1e4, Method::EULER), (1e4, Method::RK4), (1e-2, Method::HEUN)]
    {
        let h = 0.1 / stiffness.sqrt();
        let mut string = Problem::from_forces(1000, |_, x, a| second_difference(x, stiffness, a));
        assert_eq!(string.solve((0.0, 100.0 * h), &bump, &fixed(method, h)).unwrap().warnings, []);
    }
}

#[test]
fn overflow_names_the_largest_stable_step() {
    let Ending::Unstable(found) =
        scalar(|_, y| -1000.0 * y, 1.0, 100.0, &fixed(Method::EULER, 0.1)).outcome.ending
    else {
        panic!()
    };
    assert_close(found.largest_stable_step, 0.002, 1e-9);
}

#[test]
fn stiffness_is_pointed_out_and_nothing_else_is() {
    for (method, rtol) in [Method::RKF45, Method::DOPRI5, Method::DOP853]
        .into_iter()
        .flat_map(|m| [1e-3, 1e-6, 1e-8].map(|r| (m, r)))
    {
        let options = Options::new(method).with_tolerances(rtol, rtol / 100.0);
        assert_eq!(
            warnings(&scalar(|t, y| -1e4 * (y - t.cos()) - t.sin(), 1.0, 10.0, &options)),
            ["stiff"],
            "{options:?}"
        );
        assert_eq!(oscillator(0.0, 1e4, 10.0, &options).warnings, [], "{options:?}");
        assert_eq!(scalar(|_, y| -y, 1.0, 100.0, &options).warnings, [], "{options:?}");
        assert_eq!(
            crate::cost::van_der_pol(1.0).solve((0.0, 500.0), &[2.0, 0.0], &options).unwrap().warnings,
            []
        );
    }
}
