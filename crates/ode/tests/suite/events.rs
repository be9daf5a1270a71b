use std::f64::consts::PI;

use ode::Direction::{Either, Falling, Rising};
use ode::{CrossingIterate, Method, Observer, Options, Problem, Solution};

use crate::{adaptive, assert_close, assert_ends, fixed, warnings};

fn times(solution: &Solution) -> Vec<f64> {
    solution.events.iter().map(|event| event.t).collect()
}

fn clock() -> Problem<'static> {
    Problem::new(|_, _, out| out[0] = 1.0)
}

fn ball(floor: f64, restitution: f64) -> Problem<'static> {
    Problem::from_forces(1, |_, _, a| a[0] = -10.0).reset_when(
        Falling,
        move |_, y| y[0] - floor,
        move |_, y| y[1] *= -restitution,
    )
}

fn exact_on_parabolas() -> impl Iterator<Item = Options> {
    Method::all().filter(|method| method.order() > 1).map(Options::new)
}

#[test]
fn crossings_inside_one_step_are_all_found() {
    for options in adaptive().chain([fixed(Method::EULER, 10.0)]) {
        let solve = |problem: Problem<'static>| { problem }.solve((0.0, 10.0), &[0.0], &options).unwrap();
        let cubic = solve(clock().record_when(Either, |_, y| (y[0] - 3.0) * (y[0] - 3.001) * (y[0] - 5.0)));
        assert_eq!(cubic.events.len(), 3);
        times(&cubic).iter().zip([3.0, 3.001, 5.0]).for_each(|(&t, root)| assert_close(t, root, 1e-13));
        assert_eq!(solve(clock().record_when(Rising, |t, _| (50.0 * t).sin() - 0.9999)).events.len(), 80);
        assert_eq!(solve(clock().record_when(Either, |t, _| (t - 7.0).powi(2) - 1e-14)).events.len(), 2);
        assert_eq!(solve(clock().record_when(Either, |t, _| (t - 7.0).powi(2) + 1e-12)).events.len(), 0);
        assert_eq!(solve(clock().record_when(Either, |t, _| t.tan())).events.len(), 3);
        for level in [0.0, 1e-6] {
            assert_eq!(
                solve(clock().record_when(Falling, move |t, _| (30.0 * t).sin().abs() - level)).events.len(),
                95
            );
        }
    }
}

#[test]
fn a_level_that_is_only_approached_is_never_reached() {
    for options in adaptive() {
        let decay = |push: f64| {
            let slope = move |t: f64, y: &[f64], out: &mut [f64]| out[0] = -y[0] - push * (t - 80.0).max(0.0);
            Problem::new(slope)
                .stop_when(Falling, |_, y| y[0])
                .solve((0.0, 1000.0), &[1.0], &options)
                .unwrap()
        };
        assert_ends(&decay(0.0), "finished", 1000.0, 0.0);
        assert_ends(&decay(1.0), "stopped", 80.0, 1e-5);
    }
}

#[test]
fn a_guard_that_jumps_fires_both_ways() {
    let solution = clock()
        .record_when(Either, |t, _| t.floor() % 2.0 - 0.5)
        .solve((0.0, 4.5), &[0.0], &Options::default())
        .unwrap();
    assert_eq!(solution.events.len(), 4);
    times(&solution).iter().zip(1..).for_each(|(&t, k)| assert_close(t, f64::from(k), 1e-14));
}

#[test]
fn the_curve_before_an_event_is_kept() {
    for method in Method::all().filter(|&method| method != Method::AUTO) {
        let spring = || Problem::from_forces(1, |_, x, a| a[0] = -x[0]);
        let whole = spring().solve((0.0, 3.0), &[1.0, 0.0], &fixed(method, 0.5)).unwrap();
        let cut = spring()
            .stop_when(Rising, |t, _| t - 2.3)
            .solve((0.0, 3.0), &[1.0, 0.0], &fixed(method, 0.5))
            .unwrap();
        [2.05, 2.17, 2.3]
            .into_iter()
            .for_each(|t| assert_close(cut.value_at(0, t).unwrap(), whole.value_at(0, t).unwrap(), 1e-14));
        assert_eq!(cut.value_at(0, 2.31), None);
    }
}

#[test]
fn events_that_differ_by_rounding_are_simultaneous_and_fire_in_order() {
    for options in [Options::default(), fixed(Method::EULER, 0.1)] {
        let mut problem = Problem::new(|_, _, out| out.copy_from_slice(&[1.0, 0.0]))
            .reset_when(Rising, |_, y| 3.0 * y[0] - 0.9, |_, y| y.copy_from_slice(&[-5.0, y[1] + 1.0]))
            .reset_when(Rising, |_, y| y[0] - (0.1 + 0.2), |_, y| y[1] *= 10.0);
        let solution = problem.solve((0.0, 1.0), &[0.0, 0.0], &options).unwrap();
        assert_eq!(solution.value_at(1, solution.events[0].t), Some(10.0));
        assert_eq!(solution.events.len(), 2);
    }
    let at_the_end =
        clock().stop_when(Rising, |_, y| y[0] - 1.0).solve((0.0, 1.0), &[0.0], &fixed(Method::EULER, 0.1));
    assert_ends(&at_the_end.unwrap(), "stopped", 1.0, 1e-15);
}

#[test]
fn a_guard_on_its_level_does_not_fire() {
    for options in exact_on_parabolas() {
        let mut thrown = Problem::from_forces(1, |_, _, a| a[0] = -10.0).stop_when(Either, |_, y| y[0]);
        assert_ends(&thrown.solve((0.0, 10.0), &[0.0, 10.0], &options).unwrap(), "stopped", 2.0, 1e-12);
        let mut rounded = Problem::from_forces(1, |_, _, a| a[0] = 0.0).stop_when(Either, |_, y| y[0].sin());
        assert_ends(&rounded.solve((0.0, 10.0), &[PI, 1.0], &options).unwrap(), "stopped", PI, 1e-12);
        let mut elastic = Problem::from_forces(1, |_, _, a| a[0] = -10.0).reset_when(
            Either,
            |_, y| y[0] - 0.3,
            |_, y| y[1] *= -1.0,
        );
        assert_eq!(elastic.solve((0.0, 10.0), &[5.3, 0.0], &options).unwrap().events.len(), 5);
    }
}

#[test]
fn direction_is_along_the_run() {
    let mut problem = clock().record_when(Falling, |_, y| y[0] + 1.0).record_when(Rising, |_, y| y[0] + 2.0);
    let solution = problem.solve((0.0, -3.0), &[0.0], &Options::default()).unwrap();
    assert_eq!(solution.events.iter().map(|event| event.guard).collect::<Vec<_>>(), [0]);
}

#[test]
fn bounces_accumulate_at_the_closed_form_time() {
    for options in exact_on_parabolas() {
        for (floor, restitution) in [(0.0, 0.5), (0.0, 0.99), (0.0, 0.001), (1.0, 0.8), (1e4, 0.5)] {
            let limit = (1.0 + restitution) / (1.0 - restitution);
            let solution =
                ball(floor, restitution).solve((0.0, 1.5 * limit), &[floor + 5.0, 0.0], &options).unwrap();
            println!("{:?} {floor} {restitution}", options.method);
            assert_ends(&solution, "zeno", limit, 1e-6);
            assert!(solution.last()[0] > floor - 1e-8 * floor.max(1.0));
        }
    }
}

#[test]
fn many_events_are_not_zeno() {
    let options = Options::default();
    let regular = ball(0.0, 1.0).solve((0.0, 2000.0), &[5.0, 0.0], &options).unwrap();
    assert_eq!(
        (regular.outcome.ending.name(), regular.events.len(), warnings(&regular)),
        ("finished", 1000, vec![])
    );
    let endless =
        ball(0.0, 1.0).solve((0.0, 1e12), &[5.0, 0.0], &options.clone().with_max_steps(20_000)).unwrap();
    assert_eq!(endless.outcome.ending.name(), "limit");
    assert_ends(
        &ball(0.0, 0.5).solve((0.0, 3.0 - 2e-8), &[5.0, 0.0], &options).unwrap(),
        "finished",
        3.0,
        1e-8,
    );
}

#[test]
fn slowly_shrinking_gaps_accumulate_only_if_their_sum_is_finite() {
    let gaps = |power: i32, end: f64| {
        let mut timer = Problem::new(|_, _, out| out.copy_from_slice(&[-1.0, 0.0])).reset_when(
            Falling,
            |_, y| y[0],
            move |_, y| y.copy_from_slice(&[(y[1] + 1.0).powi(-power), y[1] + 1.0]),
        );
        timer.solve((0.0, end), &[1.0, 1.0], &Options::default().with_max_steps(50_000)).unwrap()
    };
    assert_ends(&gaps(2, 2.0), "zeno", PI * PI / 6.0, 1e-5);
    assert_eq!(gaps(1, 1e5).outcome.ending.name(), "limit");
}

#[test]
fn sinking_is_pointed_out_and_carrying_on_is_not() {
    let mut options = Options::default();
    assert_eq!(warnings(&ball(0.0, 0.5).solve((0.0, 1.0), &[0.0, 0.0], &options).unwrap()), ["past-guard"]);
    assert_eq!(warnings(&ball(0.0, 0.0).solve((0.0, 2.0), &[5.0, 0.0], &options).unwrap()), ["past-guard"]);
    assert_eq!(ball(0.0, -0.5).solve((0.0, 2.0), &[5.0, 0.0], &options).unwrap().warnings, []);
    options.ignore_zeno = true;
    let fallen = ball(0.0, 0.5).solve((0.0, 4.0), &[5.0, 0.0], &options).unwrap();
    assert_eq!((fallen.outcome.ending.name(), warnings(&fallen)), ("finished", vec!["past-guard"]));
}

#[test]
fn a_guard_on_the_edge_of_the_domain_fires() {
    for options in adaptive() {
        let mut tank = Problem::new(|_, y, out| out[0] = -y[0].sqrt()).stop_when(Falling, |_, y| y[0]);
        assert_ends(&tank.solve((0.0, 3.0), &[1.0], &options).unwrap(), "stopped", 2.0, 1e-4);
    }
}

#[test]
fn the_illinois_method_is_quick_and_obeys_its_tolerance() {
    struct Count(usize);
    impl Observer for Count {
        fn crossing(&mut self, iterate: &CrossingIterate) {
            assert!(iterate.before.0 < iterate.trial.0 && iterate.trial.0 < iterate.after.0);
            self.0 += 1;
        }
    }
    let locate = |tolerance| {
        let (mut count, mut options) = (Count(0), fixed(Method::RK4, 0.9));
        options.event_tolerance = tolerance;
        let solution = ball(0.0, 0.5).solve_observed((0.0, 1.5), &[5.0, 0.0], &options, &mut count).unwrap();
        (count.0, (solution.events[0].t - 1.0).abs())
    };
    let (tight, loose) = (locate(None), locate(Some(1e-2)));
    assert!(tight.0 <= 12 && tight.1 < 1e-15 && loose.0 < tight.0 && loose.1 < 1e-2, "{tight:?} {loose:?}");
}
