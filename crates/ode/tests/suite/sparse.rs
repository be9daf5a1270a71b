//! Implicit methods on large systems whose equations read only a few neighbours.

use std::f64::consts::TAU;

use ode::{Complex, Method, Options, Problem, SetupError, Sparsity};

use crate::{assert_close, fixed, gauss, multistep};

fn beside(n: usize, k: usize) -> [usize; 3] {
    [(k + n - 1) % n, k, (k + 1) % n]
}

fn ring(n: usize) -> Problem<'static> {
    Problem::new(move |_, u, out| {
        for (k, out) in out.iter_mut().enumerate() {
            let [left, own, right] = beside(n, k).map(|j| u[j]);
            *out = (n * n) as f64 * (left - 2.0 * own + right);
        }
    })
}

fn neighbours(n: usize) -> Sparsity {
    Sparsity::new(n, (0..n).flat_map(|k| beside(n, k).map(|j| (k, j))))
}

fn wave(n: usize) -> Vec<f64> {
    (0..n).map(|k| 2.0 + (TAU * k as f64 / n as f64).cos()).collect()
}

#[test]
fn a_ring_decays_by_each_methods_own_factor_and_its_jacobian_takes_a_few_evaluations() {
    let (n, h) = (1201, 0.002);
    let rate = -(2.0 * n as f64 * (0.5 * TAU / n as f64).sin()).powi(2);
    let solve = |options: Options| {
        let solution =
            ring(n).with_sparsity(neighbours(n)).solve((0.0, 10.0 * h), &wave(n), &options).unwrap();
        assert!(solution.outcome.ending.is_success() && solution.warnings.is_empty(), "{options:?}");
        assert!(solution.stats.jacobians > 0 && solution.stats.evaluations < 100 * solution.stats.steps);
        solution.last()[0] - 2.0
    };
    for method in [Method::BACKWARD_EULER, Method::TRAPEZOID, Method::RADAU5, gauss(2), gauss(3)] {
        let factor = method.growth(Complex::from(h * rate)).unwrap();
        assert_close(solve(fixed(method, h)), factor.powi(10), 1e-9);
    }
    let bdf3 = multistep(&[-2.0, 9.0, -18.0, 11.0], &[0.0, 0.0, 0.0, 6.0]);
    for (options, error) in [
        (fixed(Method::BDF2, h), 1e-3),
        (fixed(bdf3, h), 1e-4),
        (Options::new(Method::RADAU5), 1e-7),
        (Options::default(), 1e-7),
    ] {
        assert_close(solve(options), (10.0 * h * rate).exp(), error);
    }
}

#[test]
fn a_sparsity_changes_the_cost_and_not_the_steps() {
    let [full, sparse] = [ring(60), ring(60).with_sparsity(neighbours(60))]
        .map(|mut problem| problem.solve((0.0, 0.1), &wave(60), &Options::new(Method::RADAU5)).unwrap());
    assert_eq!((full.last(), full.stats.steps), (sparse.last(), sparse.stats.steps));
    assert!(sparse.stats.evaluations < full.stats.evaluations);
}

#[test]
fn a_wide_band_and_a_sparsity_of_the_wrong_size_are_refused() {
    let refusal = |n: usize, sparsity: Sparsity| {
        ring(n).with_sparsity(sparsity).solve((0.0, 1.0), &wave(n), &Options::new(Method::BDF2)).err()
    };
    assert_eq!(
        refusal(600, Sparsity::new(600, (0..600).map(|k| (0, k)))),
        Some(SetupError::TooManyUnknowns(600))
    );
    for wrong in [neighbours(31), Sparsity::new(30, [(0, 30)]), Sparsity::new(0, [])] {
        assert_eq!(refusal(30, wrong), Some(SetupError::Sparsity));
    }
}
