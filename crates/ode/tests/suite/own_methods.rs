//! Runs of methods that are made from coefficients.

use crate::{assert_close, collocation, fixed, gauss, multistep, runge_kutta, scalar, tableau, warnings};
use numeric::linear::solve;
use ode::{Butcher, Direction, Method, Options, Problem, SetupError};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// A system that is neither linear nor autonomous, so that every condition tells. It is solved by (sin t, eᵗ).
fn largest_error(options: &Options, times: &[f64]) -> f64 {
    let f = |t: f64, y: &[f64]| [y[0] * y[1] - (t * y[1]).sin(), y[0] * y[0] * t - y[1]];
    let problem = Problem::new(|t, y, out| {
        let (own, exact) = (f(t, y), f(t, &[t.sin(), t.exp()]));
        out.copy_from_slice(&[own[0] - exact[0] + t.cos(), own[1] - exact[1] + t.exp()]);
    });
    let solution = { problem }.solve((0.0, 1.0), &[0.0, 1.0], options).unwrap();
    let error = |&t: &f64| {
        (solution.value_at(0, t).unwrap() - t.sin()).hypot(solution.value_at(1, t).unwrap() - t.exp())
    };
    times.iter().map(error).fold(0.0, f64::max)
}

fn measured_order(method: Method, step: f64, times: &[f64]) -> f64 {
    (largest_error(&fixed(method, step), times) / largest_error(&fixed(method, step / 2.0), times)).log2()
}

/// Kutta's families of explicit methods with as many stages as their order, from free nodes.
fn of_order(order: usize, [u, v]: [f64; 2]) -> Butcher {
    let c = [vec![0.0], vec![0.0, u], vec![0.0, u, v], vec![0.0, u, v, 1.0]][order - 1].clone();
    let b = collocation(&c).b;
    let mut a = vec![vec![], vec![u]];
    if order == 3 {
        let a32 = 1.0 / (6.0 * b[2] * u);
        a.push(vec![v - a32, a32]);
    } else if order == 4 {
        let matrix = [
            b[2] * u,
            b[3] * u,
            b[3] * v,
            b[2] * v * u,
            b[3] * u,
            b[3] * v,
            b[2] * u * u,
            b[3] * u * u,
            b[3] * v * v,
        ];
        let [a32, a42, a43] = solve(&matrix, &[1.0 / 6.0, 1.0 / 8.0, 1.0 / 12.0]).unwrap()[..] else {
            panic!()
        };
        a.extend([vec![v - a32, a32], vec![1.0 - a42 - a43, a42, a43]]);
    }
    a.truncate(order);
    Butcher { c, a, b, companion: None }
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(22), failure_persistence: None, ..Config::default() })]

    /// A slip moves a node, an entry, or weight from one stage to another. An entry on or above the diagonal makes
    /// the method implicit.
    #[test]
    fn theory_and_measurement_agree_on_random_tableaux(
        order in 1..=4_usize, u in 0.2..0.42, v in 0.6..0.64, slip in 0..6, places in prop::array::uniform2(0..4_usize), size in 0.2..0.4_f64,
    ) {
        let (mut tableau, [i, j]): (_, [usize; 2]) = (of_order(order, [u, v]), places.map(|place| place % order));
        tableau.a[i].resize(order, 0.0);
        match slip {
            0 => tableau.c[i] += size,
            1 => (tableau.a[i][j], tableau.c[i]) = (tableau.a[i][j] + size, tableau.c[i] + size),
            2 => [(j, size), (0, -size)].iter().for_each(|&(j, by): &(usize, f64)| tableau.a[i][j] += by),
            3 => [(i, size), (j, -size)].iter().for_each(|&(j, by)| tableau.b[j] += by),
            _ => {}
        }
        let method = runge_kutta(&tableau);
        prop_assert!(slip < 4 || method.order() as usize == order);
        let measured = measured_order(method, if method.order() > 2 { 1.0 / 128.0 } else { 1.0 / 2048.0 }, &[0.5, 1.0]);
        prop_assert!((measured - f64::from(method.order())).abs() < 0.25, "{measured} for {}", method.order());
    }
}

#[test]
fn implicit_and_multistep_methods_reach_their_orders() {
    for (method, step) in [
        (gauss(1), 0.02),
        (gauss(2), 0.05),
        (gauss(3), 0.125),
        (runge_kutta(&collocation(&[0.0, 0.5, 1.0])), 0.05),
        (runge_kutta(&tableau(&[0.5], &[&[]], &[1.0])), 0.002),
        (multistep(&[0.0, 0.0, -12.0, 12.0], &[5.0, -16.0, 23.0, 0.0]), 0.005),
        (multistep(&[0.0, 0.0, -24.0, 24.0], &[1.0, -5.0, 19.0, 9.0]), 0.01),
        (multistep(&[3.0, -16.0, 36.0, -48.0, 25.0], &[0.0, 0.0, 0.0, 0.0, 12.0]), 0.005),
    ] {
        let measured = measured_order(method, step, &[1.0]);
        assert!((measured - f64::from(method.order())).abs() < 0.2, "{measured} for {:?}", method.theory());
    }
}

#[test]
fn a_method_of_high_order_keeps_it_between_its_steps() {
    let times: Vec<f64> = (0..=97).map(|k| f64::from(k) / 97.0).collect();
    // Without their second rows these are not the catalogue's, so their curves are made afresh.
    for (built_in, step) in [(Method::DOPRI5, 0.05), (Method::DOP853, 0.125)] {
        let method = runge_kutta(&Butcher {
            companion: None,
            ..built_in.theory().unwrap().scheme().butcher().unwrap()
        });
        assert_eq!(method.built_in_twin(), None);
        let measured = measured_order(method, step, &times);
        assert!(measured > f64::from(built_in.order()) - 0.7, "{measured}");
        assert_close(
            largest_error(&fixed(method, step), &[1.0]),
            largest_error(&fixed(built_in, step), &[1.0]),
            1e-14,
        );
    }
}

#[test]
fn a_pair_adapts_whether_explicit_or_implicit() {
    let companion = Some(vec![7.0 / 24.0, 0.25, 1.0 / 3.0, 0.125]);
    let last = [2.0 / 9.0, 1.0 / 3.0, 4.0 / 9.0, 0.0];
    let shampine =
        Butcher { companion, ..tableau(&[0.0, 0.5, 0.75, 1.0], &[&[], &[0.5], &[0.0, 0.75], &last], &last) };
    let lobatto = Butcher { companion: Some(vec![0.5, 0.0, 0.5]), ..collocation(&[0.0, 0.5, 1.0]) };
    for method in [shampine, lobatto].map(|tableau| runge_kutta(&tableau)) {
        let error = |tolerance: f64| {
            let mut options = Options::new(method);
            (options.rtol, options.atol) = (tolerance, tolerance);
            largest_error(&options, &[0.37, 1.0])
        };
        assert!(
            method.is_adaptive()
                && error(1e-4) < 2e-3
                && error(1e-8) < 2e-7
                && error(1e-8) < error(1e-4) / 100.0
        );
    }
}

#[test]
fn implicit_methods_take_long_steps_over_a_stiff_mode_and_draw_no_swings() {
    let radau = runge_kutta(&collocation(&[1.0 / 3.0, 1.0]));
    for method in [radau, multistep(&[-2.0, 9.0, -18.0, 11.0], &[0.0, 0.0, 0.0, 6.0]), gauss(2)] {
        let solution = scalar(|t, y| -1e9 * (y - t.cos()) - t.sin(), 1.0, 2.0, &fixed(method, 0.1));
        assert!(warnings(&solution).is_empty());
        (0..=150)
            .map(|k| f64::from(k) / 75.0)
            .for_each(|t| assert_close(solution.value_at(0, t).unwrap(), t.cos(), 1e-3));
    }
    let moulton = multistep(&[0.0, -12.0, 12.0], &[-1.0, 8.0, 5.0]);
    let solution = scalar(|_, y| -100.0 * y, 1.0, 2.0, &fixed(moulton, 0.1));
    assert!(solution.warnings[0].to_string().contains("is 0.06: go below it, or use an A-stable method"));
}

#[test]
fn a_multistep_formula_starts_again_after_an_event() {
    let mut ball = Problem::from_forces(1, |_, _, a| a[0] = -10.0).reset_when(
        Direction::Falling,
        |_, y| y[0],
        |_, y| y[1] *= -1.0,
    );
    let method = multistep(&[-2.0, 9.0, -18.0, 11.0], &[0.0, 0.0, 0.0, 6.0]);
    let solution = ball.solve((0.0, 4.0), &[5.0, 0.0], &fixed(method, 0.07)).unwrap();
    assert_close(solution.events[1].t, 3.0, 1e-9);
    assert_close(solution.value_at(0, 4.0).unwrap(), 5.0, 1e-9);
}

#[test]
fn a_wrong_method_runs_as_given_and_says_what_is_wrong() {
    let doubled = scalar(|_, _| 1.0, 0.0, 1.0, &fixed(runge_kutta(&tableau(&[0.0], &[&[]], &[2.0])), 0.25));
    assert_eq!((doubled.value_at(0, 1.0), warnings(&doubled)), (Some(2.0), vec!["inconsistent"]));
    let divergent = multistep(&[-5.0, 4.0, 1.0], &[2.0, 4.0, 0.0]);
    let solution = scalar(|_, y| y, 1.0, 1.0, &fixed(divergent, 0.05));
    assert!(
        solution.value_at(0, 1.0).unwrap().abs() > 1e3
            && solution.warnings[0].to_string().contains("a root of size 5")
    );
    assert_eq!(warnings(&scalar(|_, y| -y, 1.0, 1.0, &fixed(divergent, 0.05))), ["unstable"]);
    let overflow = scalar(|_, y| y, 1.0, 100.0, &fixed(divergent, 0.1)).outcome;
    assert!(
        overflow
            .to_string()
            .ends_with("not the equation: own is not zero-stable, so no step is short enough.")
    );
}

#[test]
fn methods_are_made_once_and_constants_still_serve_as_patterns() {
    assert!(gauss(2) == gauss(2) && gauss(2) != gauss(1) && !matches!(gauss(1), Method::MIDPOINT));
    let many = Problem::new(|_, y, out| out.copy_from_slice(y)).solve(
        (0.0, 1.0),
        &[1.0; 400],
        &Options::new(gauss(3)),
    );
    assert_eq!(many.err(), Some(SetupError::TooManyCoupled { stages: 3, unknowns: 400 }));
}
