//! With [`Scaling::Relative`], a change of units or of origin changes neither the answer nor its cost.

use ode::{Ending, Method, Options, Problem, Scaling, Solution};

use crate::{assert_close, scalar};

const SCALES: [f64; 5] = [1e-20, 1e-9, 1.0, 1e7, 1e20];

fn relative(method: Method) -> Options {
    Options::new(method).with_scaling(Scaling::Relative)
}

#[track_caller]
fn last(solution: &Solution) -> &[f64] {
    assert_eq!(solution.outcome.ending, Ending::Finished, "{}", solution.outcome);
    solution.state(solution.len() - 1)
}

#[test]
fn an_oscillator_is_as_right_and_as_cheap_in_any_units() {
    for method in Method::all().filter(|method| method.is_adaptive()) {
        let solve = |size: f64, time: f64| {
            let mut spring = Problem::new(|_, y, out| (out[0], out[1]) = (y[1], -y[0] / (time * time)));
            spring.solve((0.0, 20.0 * time), &[size, 0.0], &relative(method)).unwrap()
        };
        let usual = solve(1.0, 1.0).stats.evaluations as f64;
        for (size, time) in SCALES.into_iter().flat_map(|size| SCALES.map(|time| (size, time))) {
            let solution = solve(size, time);
            assert_close(last(&solution)[0] / size, 20.0_f64.cos(), 1e-5);
            assert_close(solution.stats.evaluations as f64 / usual, 1.0, 0.2);
        }
    }
}

#[test]
fn a_trough_of_1e_minus_100_is_followed_out_again() {
    let solution = scalar(|t, y| (t - 21.5) * y, 1.0, 43.0, &relative(Method::AUTO));
    assert!(solution.value_at(0, 21.5).unwrap() < 1e-100);
    assert_close(last(&solution)[0], 1.0, 1e-4);
}

#[test]
fn the_default_options_keep_a_fixed_absolute_tolerance() {
    let steps = |size: f64| scalar(|_, y| -y, size, 50.0, &Options::new(Method::DOPRI5)).stats.steps;
    assert!(2 * steps(1e-12) < steps(1.0));
}

#[test]
fn an_unknown_that_leaves_zero_as_a_high_power_is_right() {
    for size in SCALES {
        let solution = scalar(|t, _| 8.0 * size * t.powi(7), 0.0, 1.0, &relative(Method::AUTO));
        assert_close(last(&solution)[0] / size, 1.0, 1e-7);
        assert!(solution.stats.evaluations < 10_000, "{:?}", solution.stats);
    }
}

#[test]
fn implicit_steps_converge_for_a_tiny_unknown_beside_a_large_one() {
    // One backward Euler step of 1 on u′ = −u² from 1 gives the golden ratio's inverse.
    let options = relative(Method::BACKWARD_EULER).with_step(1.0);
    for size in SCALES {
        let mut pair = Problem::new(|_, y, out| (out[0], out[1]) = (-y[0] * y[0] / size, -y[1]));
        let solution = pair.solve((0.0, 1.0), &[size, 1e10], &options).unwrap();
        assert_close(last(&solution)[0] / size, 0.5 * (5.0_f64.sqrt() - 1.0), 1e-9);
    }
}

#[test]
fn a_large_offset_earns_an_unknown_no_more_error() {
    let floor = 6_371_000.0;
    let mut spring = Problem::new(|_, y, out| (out[0], out[1]) = (y[1], floor - y[0]));
    let solution = spring.solve((0.0, 100.0), &[floor + 1.0, 0.0], &relative(Method::AUTO)).unwrap();
    assert_close(last(&solution)[0] - floor, 100.0_f64.cos(), 1e-4);
}

#[test]
fn a_transient_too_fast_for_a_late_clock_is_followed_and_a_lasting_one_is_blamed_on_it() {
    let (span, options) = ((1.7e9, 1.7e9 + 10.0), relative(Method::AUTO));
    let mut sensor = Problem::new(|_, y, out| out[0] = 1e7 * (1.0 - y[0]));
    assert_close(last(&sensor.solve(span, &[0.0], &options).unwrap())[0], 1.0, 1e-8);
    let mut crystal = Problem::new(|_, y, out| (out[0], out[1]) = (1e6 * y[1], -1e6 * y[0]));
    let outcome = crystal.solve(span, &[1.0, 0.0], &options).unwrap().outcome;
    assert_eq!(outcome.ending, Ending::CoarseClock, "{outcome}");
}

#[test]
fn a_stiff_decay_is_followed_to_nothing_at_a_bounded_cost_in_any_units() {
    for size in SCALES {
        let mut pair = Problem::new(|_, y, out| (out[0], out[1]) = (-1e6 * y[0], y[0] / size - y[1]));
        let solution = pair.solve((0.0, 1.0), &[size, 1.0], &relative(Method::AUTO)).unwrap();
        assert_close(last(&solution)[1], (1.0 + 1.0 / 999_999.0) / 1.0_f64.exp(), 1e-7);
        assert!(solution.stats.evaluations < 25_000, "{:?}", solution.stats);
    }
}
