use std::f64::consts::FRAC_PI_2;

use ode::{Delay, Direction, Method, Options, Problem, SetupError};

use crate::{adaptive, assert_close, fixed};

fn lagging(lag: f64) -> Problem<'static> {
    Problem::delayed(&[Delay::new(0, lag)], |_, _, past, out| out[0] = -past[0])
}

/// The solution of y′ = −y(t − lag) with y = 1 up to t = 0, by the method of steps.
fn series(lag: f64, t: f64) -> f64 {
    let term =
        |k: i32| (1..=k).map(|j| -(t - f64::from(k - 1) * lag).max(0.0) / f64::from(j)).product::<f64>();
    (0..40).map(term).sum()
}

#[test]
fn delays_of_every_length_match_the_series() {
    for (options, lag) in adaptive()
        .flat_map(|options| [1.0, 0.3, 0.001, 1e-9, 1e-300, 0.0, 50.0].map(|lag| (options.clone(), lag)))
    {
        let solution = lagging(lag).solve((0.0, 5.0), &[1.0], &options).unwrap();
        println!("{:?} {lag}", options.method);
        [0.7, 2.0, 5.0]
            .into_iter()
            .for_each(|t| assert_close(solution.value_at(0, t).unwrap(), series(lag, t), 2e-7));
        assert!(solution.stats.steps < 500);
    }
}

#[test]
fn fixed_steps_converge_with_long_and_short_delays() {
    for method in Method::all().filter(|&method| method != Method::VERLET) {
        for lag in [1.0, 0.003] {
            let solution = lagging(lag).solve((0.0, 3.0), &[1.0], &fixed(method, 0.01)).unwrap();
            assert_close(solution.last()[0], series(lag, 3.0), if method.order() == 1 { 1e-2 } else { 1e-4 });
        }
    }
}

#[test]
fn a_jump_from_the_history_is_met_exactly() {
    for (options, start) in
        adaptive().flat_map(|options| [0.0, 0.1, -1.0].map(|start| (options.clone(), start)))
    {
        let solution =
            lagging(1.0).with_history(|_, _| 0.0).solve((start, start + 4.0), &[1.0], &options).unwrap();
        assert_close(solution.last()[0], -1.0 / 6.0, 1e-12);
    }
}

#[test]
fn history_is_followed() {
    for options in adaptive() {
        let solution =
            lagging(FRAC_PI_2).with_history(|_, t| t.sin()).solve((0.0, 10.0), &[0.0], &options).unwrap();
        assert_close(solution.last()[0], 10.0_f64.sin(), 1e-6);
    }
}

#[test]
fn a_reset_comes_back_after_each_delay() {
    for options in adaptive() {
        let delays = [Delay::new(0, 0.7), Delay::new(0, 0.2)];
        let mut problem = Problem::delayed(&delays, |_, _, past, out| {
            out.copy_from_slice(&[0.0, past[0] + 10.0 * past[1]])
        })
        .reset_when(Direction::Rising, |t, _| t - 0.35, |_, y| y[0] = 1.0);
        assert_close(problem.solve((0.0, 2.0), &[0.0, 0.0], &options).unwrap().last()[1], 0.95 + 14.5, 1e-13);
    }
}

#[test]
fn the_future_is_refused() {
    assert_eq!(
        lagging(-1.0).solve((0.0, 1.0), &[1.0], &Options::default()).err(),
        Some(SetupError::Delay(0))
    );
    assert_eq!(
        lagging(1.0).solve((0.0, -1.0), &[1.0], &Options::default()).err(),
        Some(SetupError::BackwardDelay)
    );
}
