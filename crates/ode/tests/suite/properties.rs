//! No system and options make a run panic, hang or pass its budget.

use ode::{Action, Delay, Direction, Guard, Integrator, Method, Options, Point, System};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn number() -> impl Strategy<Value = f64> + Clone {
    let extremes = vec![0.0, 1.0, -1.0, 1e-310, 1e-17, 1e9, -1e17, 1e300, f64::MAX, f64::INFINITY, f64::NAN];
    prop_oneof![8 => -3.0..3.0, 1 => prop::sample::select(extremes)]
}

/// `scale·shape(input − shift)`, of the time, an unknown or a delayed value.
#[derive(Clone, Debug)]
struct Term {
    shape: u8,
    input: usize,
    scale: f64,
    shift: f64,
}

impl Term {
    fn at(&self, at: &Point) -> f64 {
        let x = at.y.iter().chain(at.delayed).chain([&at.t]).cycle().nth(self.input).unwrap() - self.shift;
        let shapes = [
            |x| x,
            |x| x * x,
            |x| 1e5 * x,
            f64::recip,
            f64::sqrt,
            f64::exp,
            f64::sin,
            f64::tan,
            f64::floor,
            f64::cbrt,
        ];
        self.scale * shapes[usize::from(self.shape)](x)
    }
}

fn terms(count: std::ops::Range<usize>) -> impl Strategy<Value = Vec<Term>> {
    let term = (0..10_u8, 0..8_usize, number(), number()).prop_map(|(shape, input, scale, shift)| Term {
        shape,
        input,
        scale,
        shift,
    });
    prop::collection::vec(term, count)
}

#[derive(Debug)]
struct Random {
    slopes: Vec<Term>,
    levels: Vec<Term>,
    guards: Vec<Guard>,
    surfaces: Vec<Term>,
    divisors: Vec<Term>,
    delays: Vec<Delay>,
}

fn fill(terms: &[Term], at: &Point, out: &mut [f64]) {
    out.iter_mut().zip(terms).for_each(|(out, term)| *out = term.at(at));
}

impl System for Random {
    fn slope(&mut self, at: &Point, out: &mut [f64]) {
        out.iter_mut().zip(self.slopes.iter().cycle()).for_each(|(out, term)| *out = term.at(at));
        for (k, surface) in self.surfaces.iter().enumerate() {
            out[0] += at.branches.map_or(surface.at(at).signum(), |branches| branches[k]);
        }
        out[0] += self.divisors.iter().map(|divisor| 1.0 / divisor.at(at)).sum::<f64>();
    }
    fn guards(&self) -> &[Guard] {
        &self.guards
    }
    fn guard_values(&mut self, at: &Point, out: &mut [f64]) {
        fill(&self.levels, at, out);
    }
    fn fire(&mut self, guard: usize, before: &Point, y: &mut [f64]) -> Action {
        y[guard % y.len()] = self.slopes[0].at(before);
        if guard == 2 { Action::Stop } else { Action::Continue }
    }
    fn switches(&self) -> usize {
        self.surfaces.len()
    }
    fn choose_branches(&mut self, at: &Point, out: &mut [f64]) {
        fill(&self.surfaces, at, out);
        out.iter_mut().for_each(|branch| *branch = branch.signum());
    }
    fn margins(&mut self, at: &Point, out: &mut [f64]) {
        fill(&self.surfaces, at, out);
        out.iter_mut().zip(at.branches.unwrap()).for_each(|(margin, branch)| *margin *= branch);
    }
    fn divisors(&self) -> usize {
        self.divisors.len()
    }
    fn divisor_values(&mut self, at: &Point, out: &mut [f64]) {
        fill(&self.divisors, at, out);
    }
    fn delays(&self) -> &[Delay] {
        &self.delays
    }
    fn second_order(&self) -> Option<&[(usize, usize)]> {
        Some(&[(0, 1)])
    }
}

fn system() -> impl Strategy<Value = Random> {
    let lags = prop_oneof![2 => Just(vec![]), 1 => prop::collection::vec(number(), 1..3)];
    (terms(1..4), terms(0..4), terms(0..3), terms(0..2), lags).prop_map(
        |(slopes, levels, surfaces, divisors, lags)| {
            let directions = [Direction::Rising, Direction::Falling, Direction::Either];
            let guards = levels
                .iter()
                .map(|term| Guard::new(directions[term.input % 3], term.shape % 3 > 0))
                .collect();
            Random {
                slopes,
                levels,
                guards,
                surfaces,
                divisors,
                delays: lags.iter().map(|lag| Delay::new(0, lag.abs())).collect(),
            }
        },
    )
}

fn options() -> impl Strategy<Value = Options> {
    let size = |weight| prop::option::weighted(weight, number().prop_map(|x| 0.1 * x.abs()));
    let methods = prop_oneof![Just(Method::AUTO), prop::sample::select(Method::all().collect::<Vec<_>>())];
    (methods, size(0.3), size(0.2), size(0.2), size(0.1), 0..20_u8).prop_map(
        |(method, step, rtol, atol, event_tolerance, flags)| {
            let mut options = Options::new(method)
                .with_tolerances(rtol.unwrap_or(1e-6), atol.unwrap_or(1e-9))
                .with_max_steps(400);
            (options.step, options.event_tolerance, options.max_memory) = (step, event_tolerance, 30_000);
            (options.single_precision, options.ignore_zeno) = (flags == 0, flags == 1);
            options
        },
    )
}

proptest! {
    #![proptest_config(Config { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_run_ends_cleanly(
        mut system in system(),
        options in options(),
        span in (number(), number()),
        y0 in prop_oneof![9 => prop::collection::vec(number(), 1..4), 1 => Just(vec![0.5; 18])],
    ) {
        let Ok(mut run) = Integrator::new(&mut system, span, &y0, &options) else { return Ok(()) };
        prop_assert!(run.advance(&mut system, 200_000));
        let solution = run.finish();
        prop_assert!(solution.stats.steps <= options.max_steps && solution.bytes() <= options.max_memory);
        prop_assert!(solution.outcome.t.is_finite() && !solution.outcome.to_string().contains("NaN"));
        prop_assert!(solution.warnings.iter().all(|warning| !warning.to_string().contains("NaN")));
        for row in 0..solution.len() {
            let t = solution.time(row);
            prop_assert!(solution.state(row).iter().all(|y| y.is_finite()) && solution.row_at(t) >= Some(row));
            for (t, guess) in [t, t.next_down(), t + 0.01].into_iter().flat_map(|t| [0, row.saturating_sub(1), row, row + 1].map(|guess| (t, guess))) {
                prop_assert_eq!(solution.row_near(t, guess), solution.row_at(t));
            }
            prop_assert!(span.0.min(span.1) <= t && t <= span.0.max(span.1));
        }
        if solution.outcome.ending.is_success() {
            prop_assert_eq!(solution.time(solution.len() - 1), solution.outcome.t);
        }
    }
}
