//! A cruise gives the integrator's own bits, and a run that is read at given times keeps little.

use ode::{
    Cruise, Direction, Instruction, Integrator, Method, Operation, Options, Point, Problem, Relation,
    Solution, System,
};

type Field = fn(f64, &[f64], &mut [f64]);

/// Carries a cruise out one instruction at a time.
struct Interpreted {
    slope: Field,
    divisor: Option<fn(f64, &[f64]) -> f64>,
    cruises: bool,
    known: Vec<(usize, Vec<Instruction>)>,
    attempts: u64,
}

enum Jump {
    Stop,
    Again,
}

impl Interpreted {
    fn follow(&self, instructions: &[Instruction], r: &mut [f64], rows: &mut &mut [f64]) -> Result<(), Jump> {
        for instruction in instructions {
            let state = |y: &[usize]| y.iter().map(|&register| r[register]).collect::<Vec<_>>();
            match *instruction {
                Instruction::Number(to, number) | Instruction::Weight(to, &number) => r[to] = number,
                Instruction::Copy(to, from) => r[to] = r[from],
                Instruction::Apply(to, operation, a, b) => r[to] = apply(operation, r[a], r[b]),
                Instruction::Relate(to, relation, a, b) => r[to] = relate(relation, r[a], r[b]).into(),
                Instruction::Slope(ref to, t, ref y) => {
                    let mut slope = state(y);
                    (self.slope)(r[t], &state(y), &mut slope);
                    to.iter().zip(slope).for_each(|(&to, slope)| r[to] = slope);
                }
                Instruction::Divisors(ref to, t, ref y) => r[to[0]] = self.divisor.unwrap()(r[t], &state(y)),
                Instruction::If(test, ref then) if r[test] != 0.0 => self.follow(then, r, rows)?,
                Instruction::StopUnless(test) if r[test] == 0.0 => return Err(Jump::Stop),
                Instruction::If(..) | Instruction::StopUnless(_) => {}
                Instruction::Again => return Err(Jump::Again),
                Instruction::Write(offset, from) => rows[offset] = r[from],
                Instruction::Advance(numbers) => *rows = &mut std::mem::take(rows)[numbers..],
            }
        }
        Ok(())
    }
}

fn apply(operation: Operation, a: f64, b: f64) -> f64 {
    match operation {
        Operation::Add => a + b,
        Operation::Subtract => a - b,
        Operation::Multiply => a * b,
        Operation::Divide => a / b,
        Operation::Power => libm::pow(a, b),
        Operation::Larger => numeric::linear::larger(a, b),
        Operation::Lesser => numeric::linear::lesser(a, b),
        Operation::SquareRoot => a.sqrt(),
        Operation::Magnitude => a.abs(),
    }
}

fn relate(relation: Relation, a: f64, b: f64) -> bool {
    match relation {
        Relation::Less => a < b,
        Relation::AtMost => a <= b,
        Relation::Equal => a == b,
        Relation::Both => a != 0.0 && b != 0.0,
        Relation::Either => a != 0.0 || b != 0.0,
        Relation::Not => a == 0.0,
    }
}

impl System for Interpreted {
    fn slope(&mut self, at: &Point, out: &mut [f64]) {
        (self.slope)(at.t, at.y, out);
    }

    fn divisors(&self) -> usize {
        self.divisor.iter().count()
    }

    fn divisor_values(&mut self, at: &Point, out: &mut [f64]) {
        out[0] = self.divisor.unwrap()(at.t, at.y);
    }

    fn cruise(&mut self, cruise: &mut Cruise) -> bool {
        if !self.cruises {
            return false;
        }
        if self.known.is_empty() {
            self.known.push((cruise.number, cruise.instructions()));
        }
        assert_eq!(self.known[0].0, cruise.number);
        let (mut registers, mut rows) = (vec![f64::NAN; 4000], &mut *cruise.rows);
        registers[..cruise.memory.len()].copy_from_slice(cruise.memory);
        while let Err(Jump::Again) = self.follow(&self.known[0].1, &mut registers, &mut rows) {
            self.attempts += 1;
        }
        cruise.memory.copy_from_slice(&registers[..cruise.memory.len()]);
        true
    }
}

struct Case {
    slope: Field,
    divisor: Option<fn(f64, &[f64]) -> f64>,
    start: &'static [f64],
    span: (f64, f64),
}

const fn case(slope: Field, start: &'static [f64], span: (f64, f64)) -> Case {
    Case { slope, divisor: None, start, span }
}

const LORENZ: Field = |_, y, out| {
    out.copy_from_slice(&[10.0 * (y[1] - y[0]), y[0] * (28.0 - y[2]) - y[1], y[0] * y[1] - y[2] * 8.0 / 3.0])
};
const KEPLER: Field = |_, y, out| {
    let cube = (y[0] * y[0] + y[1] * y[1]).powf(1.5);
    out.copy_from_slice(&[y[2], y[3], -y[0] / cube, -y[1] / cube]);
};

/// Between them they meet every watch.
const CASES: [Case; 14] = [
    case(LORENZ, &[1.0, 1.0, 1.0], (0.0, 20.0)),
    case(|t, y, out| out.copy_from_slice(&[y[1], t.cos() - y[0].sin()]), &[0.0, -0.0], (3.0, -40.0)),
    case(|_, y, out| out[0] = y[0] * y[0], &[1.0], (0.0, 2.0)),
    case(|_, y, out| out[0] = y[0] * y[0], &[1.0], (0.0, 1.0)),
    case(|t, y, out| out[0] = -900.0 * (y[0] - t.cos()), &[0.0], (0.0, 4.0)),
    case(
        |_, y, out| out.copy_from_slice(&[y[1], 40.0 * (1.0 - y[0] * y[0]) * y[1] - y[0]]),
        &[2.0, 0.0],
        (0.0, 60.0),
    ),
    case(|_, y, out| out[0] = -y[0].cbrt(), &[1.0], (0.0, 3.0)),
    case(|_, y, out| out[0] = -y[0].signum(), &[1.0], (0.0, 3.0)),
    case(|t, _, out| out[0] = (1.0 - t).sqrt(), &[0.0], (0.0, 2.0)),
    case(|_, y, out| out.copy_from_slice(&[-y[0], 0.0]), &[1e-250, 0.0], (0.0, 200.0)),
    case(|_, y, out| out[0] = -y[0], &[1.0], (1.7e9, 1.7e9 + 20.0)),
    Case {
        divisor: Some(|_, y| y[0] * y[0] + y[1] * y[1]),
        ..case(KEPLER, &[0.1, 0.0, 0.0, 4.3], (0.0, 20.0))
    },
    Case { divisor: Some(|_, y| y[0]), ..case(|_, y, out| out[0] = -1.0 / y[0], &[1.0], (0.0, 1.0)) },
    Case {
        divisor: Some(|t, _| t - 7.0),
        ..case(|t, y, out| out[0] = (5.0 * t).sin() * y[0] + 1e-9 / (t - 7.0), &[1.0], (0.0, 9.0))
    },
];

fn solve(case: &Case, options: &Options, cruises: bool, budget: u64) -> (Solution, u64) {
    let mut system =
        Interpreted { slope: case.slope, divisor: case.divisor, cruises, known: Vec::new(), attempts: 0 };
    let mut run = Integrator::new(&mut system, case.span, case.start, options).unwrap();
    while !run.advance(&mut system, budget) {}
    (run.finish(), system.attempts)
}

/// All that a caller may see, to the last bit.
fn seen(solution: &Solution, options: &Options) -> String {
    let rows =
        (0..solution.len()).map(|row| 0.3 * solution.time(row) + 0.7 * solution.time(row.saturating_sub(1)));
    let times = options.read_at.clone().filter(|_| options.only_read).unwrap_or_else(|| rows.collect());
    let values: Vec<_> = times.iter().map(|&t| (t, solution.value_at(0, t))).collect();
    format!("{:?}", (&solution.outcome, &solution.warnings, solution.stats, solution.last(), values))
}

#[test]
fn a_run_is_the_same_whether_or_not_it_cruises() {
    let (mut cruised, mut all) = (0, 0);
    for (index, case) in CASES.iter().enumerate() {
        let (from, length) = (case.span.0, case.span.1 - case.span.0);
        for method in Method::all().filter(|method| method.tableau().is_some() || *method == Method::AUTO) {
            for (fine, reading, budget) in
                [(false, 0, 1000), (true, 0, 37), (false, 1, 5), (true, 2, 1000), (false, 2, 1000)]
            {
                let mut options = Options::new(method).with_max_steps(3000);
                match method.is_adaptive() && (fine || reading != 2) || method == Method::AUTO {
                    true => options = options.with_tolerances(if fine { 1e-10 } else { 1e-4 }, 1e-9),
                    false => options.step = Some(length.abs() / if fine { 1500.0 } else { 210.3 }),
                }
                options.read_at =
                    (reading > 0).then(|| [0.31, 0.1, 1.0, 0.5].map(|share| from + share * length).into());
                options.only_read = reading == 2;
                let ((plain, _), (quick, attempts)) =
                    (solve(case, &options, false, 1000), solve(case, &options, true, budget));
                assert!(
                    seen(&plain, &options) == seen(&quick, &options),
                    "case {index}, {options:?}: {:?} against {:?}",
                    (&quick.outcome, quick.stats),
                    (&plain.outcome, plain.stats)
                );
                (cruised, all) = (cruised + attempts, all + plain.stats.steps + plain.stats.rejected);
            }
        }
    }
    assert!(2 * cruised > all, "{cruised} of {all}");
}

#[test]
fn an_uneventful_run_cruises_nearly_all_the_way() {
    for options in [
        Options::new(Method::RK4).with_step(2e-4),
        Options::new(Method::DOP853).with_tolerances(1e-12, 1e-12),
    ] {
        let (solution, attempts) = solve(&CASES[0], &options, true, u64::MAX);
        assert!(attempts as f64 > 0.95 * solution.stats.steps as f64, "{attempts} of {:?}", solution.stats);
    }
}

#[test]
fn a_run_that_is_only_read_gives_the_same_readings_events_and_outcome_in_flat_memory() {
    let times = [0.0, 3.7, 1.2, 500.0, 2999.9, 2000.0, 9e9];
    for (method, step, has_events) in [
        (Method::RK4, Some(0.05), false),
        (Method::DOPRI5, None, true),
        (Method::RADAU5, None, false),
        (Method::ABM4, Some(0.05), true),
    ] {
        let solve = |only_read: bool| {
            // The last unknown has a pole at t = 3000.
            let mut problem = Problem::new(|_, y, out| out.copy_from_slice(&[y[1], -y[0], y[2] * y[2]]));
            if has_events {
                problem = problem.reset_when(Direction::Rising, |t, _| (t / 100.0).sin(), |_, y| y[0] += 1.0);
            }
            let mut options = Options::new(method).with_tolerances(1e-10, 1e-10);
            (options.step, options.read_at, options.only_read) = (step, Some(times.into()), only_read);
            problem.solve((0.0, 4000.0), &[1.0, 0.0, 1.0 / 3000.0], &options).unwrap()
        };
        let (whole, thinned) = (solve(false), solve(true));
        assert!(
            whole.len() > 55_000 && thinned.len() < if step.is_some() { 2000 } else { 35_000 },
            "{method:?}: {} and {}",
            whole.len(),
            thinned.len()
        );
        assert_eq!((&thinned.outcome.ending, thinned.outcome.t), (&whole.outcome.ending, whole.outcome.t));
        assert_eq!(times.map(|t| thinned.value_at(0, t)), times.map(|t| whole.value_at(0, t)), "{method:?}");
        let events = |solution: &Solution| -> Vec<_> {
            solution
                .events
                .iter()
                .map(|event| [event.before, event.after].map(|row| solution.state(row).to_vec()))
                .collect()
        };
        assert_eq!((events(&thinned), thinned.events.is_empty()), (events(&whole), !has_events));
    }
}
