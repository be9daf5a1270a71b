use std::f64::consts::FRAC_PI_2;

use ode::{Ending, Limit, Method, Options, Problem};

use crate::{adaptive, assert_close, assert_ends, fixed, scalar, warnings};

type Slope = fn(f64, f64) -> f64;

#[test]
fn poles_of_every_strength_are_found() {
    let poles: [(Slope, f64, f64); 10] = [
        (|_, y| y * y, 1.0, 1.0),
        (|_, y| -y * y, -1e-3, 1e3),
        (|_, y| y.powf(1.1), 1.0, 10.0),
        (|_, y| y.powf(1.01), 1.0, 100.0),
        (|_, y| y.powi(21), 1.0, 0.05),
        (|_, y| y.exp(), 0.0, 1.0),
        (|_, y| 1.0 + y * y, 0.0, FRAC_PI_2),
        (|_, y| y * y.ln().powi(2), std::f64::consts::E, 1.0),
        (|t, _| t.tan(), 0.0, FRAC_PI_2),
        (|t, _| (1.0 - t).powi(-2), 0.0, 1.0),
    ];
    for options in adaptive() {
        for (index, (f, y0, pole)) in poles.into_iter().enumerate() {
            println!("{:?} {index}", options.method);
            assert_ends(&scalar(f, y0, 1.7 * pole, &options), "blow-up", pole, 1e-4);
        }
        assert_ends(&scalar(|_, y| -y * y, 1.0, -2.0, &options), "blow-up", -1.0, 1e-6);
        assert_ends(&scalar(|_, y| y * y, 1.0, 1.0, &options), "blow-up", 1.0, 1e-6);
        assert_ends(&scalar(|_, y| y * y, 1.0, 0.99999, &options), "finished", 0.99999, 0.0);
    }
}

#[test]
fn a_spiral_can_blow_up() {
    let spiral = |_, y: &[f64], out: &mut [f64]| {
        let square = y[0] * y[0] + y[1] * y[1];
        out.copy_from_slice(&[square * (y[0] - 9.0 * y[1]), square * (y[1] + 9.0 * y[0])]);
    };
    assert_ends(
        &Problem::new(spiral).solve((0.0, 1.0), &[1.0, 0.0], &Options::default()).unwrap(),
        "blow-up",
        0.5,
        1e-6,
    );
}

#[test]
fn fast_finite_growth_is_not_a_blow_up() {
    for options in adaptive() {
        let huge = scalar(|_, y| y, 1.0, 691.0, &options);
        assert_ends(&huge, "finished", 691.0, 0.0);
        assert_close(huge.last()[0], 691.0_f64.exp(), 1e-4);
        assert_close(scalar(|_, y| y * y - y * y * y, 1e-4, 2e4, &options).last()[0], 1.0, 1e-6);
        for f in [(|_, y| y) as Slope, |t, y| t * y, |_, y| y * y.ln()] {
            assert_eq!(scalar(f, 2.0, 1000.0, &options).outcome.ending, Ending::Limit(Limit::Range(0)));
        }
        let towards_singularity =
            Problem::new(|t, y, out| out[0] = -y[0] / t).solve((1.0, 1e-9), &[1.0], &options).unwrap();
        assert_ends(&towards_singularity, "finished", 1e-9, 0.0);
        // This flame lights faster than time can be resolved, but it is bounded all the same.
        let options = options.with_tolerances(1e-8, 0.0);
        assert_ends(&scalar(|_, y| y * y - y * y * y, 1e-20, 2e20, &options), "stalled", 1e20, 1e-5);
    }
}

#[test]
fn a_fixed_step_overflow_is_laid_at_the_right_door() {
    for method in [Method::EULER, Method::HEUN, Method::RK4, Method::ABM4] {
        assert_ends(&scalar(|_, y| y * y, 1.0, 3.0, &fixed(method, 0.01)), "blow-up", 1.0, 1e-6);
        assert_ends(&scalar(|_, y| y.exp(), 0.0, 3.0, &fixed(method, 0.01)), "blow-up", 1.0, 1e-6);
        for (f, y0) in
            [((|_, y| -y * y * y) as Slope, 10.0), (|_, y| 5.0 * y * (1.0 - y), 3.0), (|_, y| -y.sinh(), 5.0)]
        {
            assert_eq!(
                scalar(f, y0, 100.0, &fixed(method, 1.0)).outcome.ending.name(),
                "unstable",
                "{method:?} {y0}"
            );
        }
        assert_eq!(scalar(|_, y| y, 1.0, 2000.0, &fixed(method, 0.1)).outcome.ending.name(), "limit");
        assert_eq!(
            scalar(|_, y| -1.0 - y.sqrt(), 1.0, 3.0, &fixed(method, 0.1)).outcome.ending.name(),
            "undefined"
        );
    }
    assert_ends(&scalar(|_, y| y * y, 1.0, 3.0, &fixed(Method::BACKWARD_EULER, 0.01)), "blow-up", 1.0, 1e-6);
    assert_eq!(
        scalar(|_, y| -y.signum(), 0.25, 3.0, &fixed(Method::BACKWARD_EULER, 0.1)).outcome.ending.name(),
        "stalled"
    );
}

#[test]
fn the_edge_of_the_domain_is_undefined() {
    for options in adaptive() {
        assert_ends(&scalar(|t, _| t.sin() / t, 1.0, 1.0, &options), "undefined", 0.0, 0.0);
        assert_ends(&scalar(|t, _| (1.0 - t).sqrt(), 0.0, 2.0, &options), "undefined", 1.0, 1e-9);
        assert_ends(&scalar(|t, _| (1.0 - t).powf(-0.5), 0.0, 2.0, &options), "undefined", 1.0, 1e-9);
        assert_ends(
            &scalar(|_, y| 1e-6 + 0.0 * (1.0 - y).sqrt(), 1.0 - 1e-6, 2.0, &options),
            "undefined",
            1.0,
            1e-6,
        );
    }
}

#[test]
fn a_pursuer_is_trapped_on_its_prey_but_not_by_a_near_miss() {
    let pursuit = |speed: fn(f64) -> f64, options: &Options| {
        let chase = |t: f64, y: &[f64], out: &mut [f64]| {
            let (dx, dy) = (t.cos() - y[0], t.sin() - y[1]);
            out.copy_from_slice(&[dx, dy].map(|part| speed(t) * part / dx.hypot(dy)));
        };
        Problem::new(chase).solve((0.0, 20.0), &[2.0, 0.0], options).unwrap()
    };
    for options in adaptive() {
        let caught = pursuit(|t| 0.1 * t, &options.clone().with_max_steps(5000));
        assert_ends(&caught, "chatter", 12.502000504759, 1e-6);
        assert!(caught.stats.evaluations < 20_000);
        assert_ends(&pursuit(|_| 1.0, &options), "finished", 20.0, 0.0);
    }
}

#[test]
fn an_unknown_can_come_to_rest_in_a_finite_time() {
    for options in adaptive() {
        for (f, rest) in
            [((|_, y| -y.cbrt()) as Slope, 0.0), (|_, y| (0.3 - y).abs().sqrt().copysign(0.3 - y), 0.3)]
        {
            let solution = scalar(f, 1.0, 5.0, &options.clone().with_max_steps(1000));
            println!("{:?} {rest}", options.method);
            assert_ends(&solution, "finished", 5.0, 0.0);
            assert_close(solution.last()[0], rest, 1e-8);
        }
    }
}

#[test]
fn only_an_infinitely_steep_start_is_not_unique() {
    let start = |f: Slope, y0| warnings(&scalar(f, y0, 1e-3, &Options::default())).contains(&"not-unique");
    assert!(start(|_, y| 3.0 * y.cbrt().powi(2), 0.0) && start(|_, y| y.sqrt(), 0.0));
    assert!(!start(|_, y| 2.0 - y.sqrt(), 0.0) && start(|t, y| 1.0 + (y - t).abs().sqrt(), 0.0));
    assert!(start(|_, y| (1.0 - y * y).sqrt(), 1.0) && start(|_, y| y.abs().powf(0.9), 0.0));
    assert!(!start(|_, y| y.abs(), 0.0) && !start(|_, y| y.sqrt(), 1e-20) && !start(|_, y| y.signum(), 0.0));
    assert!(
        !start(|_, y| y / (1e-10 + y), 0.0)
            && !start(|_, y| 1.0 - y.cos(), 0.0)
            && !start(|_, y| y.exp() - 1.0, 0.0)
    );
}

#[test]
fn budgets_end_a_run_cleanly() {
    let mut options = Options::default().with_max_steps(1000);
    let solution = scalar(|t, _| t.cos(), 0.0, 1e9, &options);
    assert_eq!((solution.outcome.ending, solution.stats.steps), (Ending::Limit(Limit::Steps(1000)), 1000));
    options.max_memory = 10_000;
    let solution = scalar(|t, _| t.cos(), 0.0, 1e9, &options);
    assert_eq!((solution.bytes(), solution.outcome.ending), (10_000, Ending::Limit(Limit::Memory(10_000))));
    assert_ends(
        &scalar(|_, y| y, 1.0, 1.0, &fixed(Method::EULER, 0.1).with_max_steps(10)),
        "finished",
        1.0,
        0.0,
    );
}
