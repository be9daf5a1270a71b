//! A cruise gives the integrator's own bits, and a run that is read at given times keeps little.

use ode::{
    Action, Cruise, Direction, Function, Guard, Instruction, Integrator, Method, Operation, Options, Point,
    Problem, Relation, Scaling, Solution, System,
};

type Field = fn(f64, &[f64], &mut [f64]);
type Scalar = fn(f64, &[f64]) -> f64;

/// Carries a cruise out one instruction at a time.
struct Interpreted<'a> {
    case: &'a Case,
    guards: Vec<Guard>,
    cruises: bool,
    known: Vec<(usize, Vec<Instruction>)>,
    attempts: u64,
}

struct Stopped;

struct Machine<'a> {
    registers: Vec<f64>,
    rows: &'a mut [f64],
    branches: &'a [f64],
}

impl<'a> Interpreted<'a> {
    fn new(case: &'a Case, cruises: bool) -> Self {
        let guards = case.guard.iter().map(|_| Guard::new(Direction::Falling, true)).collect();
        Interpreted { case, guards, cruises, known: Vec::new(), attempts: 0 }
    }

    fn value(&self, function: Function, t: f64, y: &[f64], branches: &[f64], out: &mut [f64]) {
        let (case, n) = (self.case, y.len());
        let branch = |switch: Scalar| branches.first().copied().unwrap_or_else(|| switch(t, y).signum());
        match function {
            Function::Slope => {
                (case.slope)(t, y, out);
                out[n - 1] -= case.switch.map_or(0.0, branch);
            }
            Function::Jacobian => {
                let (mut here, mut there) = (y.to_vec(), y.to_vec());
                (case.slope)(t, y, &mut here);
                for j in 0..n {
                    let (mut moved, by) = (y.to_vec(), 1e-8 * (y[j].abs() + 1e-6));
                    moved[j] += by;
                    (case.slope)(t, &moved, &mut there);
                    (0..n).for_each(|i| out[i * n + j] = (there[i] - here[i]) / by);
                }
            }
            Function::Guards => out[0] = case.guard.unwrap()(t, y),
            Function::Margins => out[0] = case.switch.map(|switch| branch(switch) * switch(t, y)).unwrap(),
            Function::Divisors => out[0] = case.divisor.unwrap()(t, y),
        }
    }

    fn ask(&self, function: Function, at: &Point, out: &mut [f64]) {
        self.value(function, at.t, at.y, at.branches.unwrap_or_default(), out);
    }

    fn follow(&self, instructions: &[Instruction], machine: &mut Machine) -> Result<(), Stopped> {
        for instruction in instructions {
            let r = &mut machine.registers;
            match *instruction {
                Instruction::Number(to, number) | Instruction::Weight(to, &number) => r[to] = number,
                Instruction::Copy(to, from) => r[to] = r[from],
                Instruction::Apply(to, operation, a, b) => r[to] = apply(operation, r[a], r[b]),
                Instruction::Relate(to, relation, a, b) => r[to] = relate(relation, r[a], r[b]).into(),
                Instruction::Evaluate(ref to, function, t, ref y) => {
                    let (y, mut values): (Vec<_>, _) =
                        (y.iter().map(|&y| r[y]).collect(), vec![0.0; to.len()]);
                    self.value(function, r[t], &y, machine.branches, &mut values);
                    to.iter().zip(values).for_each(|(&to, value)| r[to] = value);
                }
                Instruction::If(test, ref then, ref otherwise) => {
                    self.follow(if r[test] != 0.0 { then } else { otherwise }, machine)?
                }
                Instruction::Repeat(ref list, test) => {
                    while self.follow(list, machine).map(|()| machine.registers[test] != 0.0)? {}
                }
                Instruction::StopUnless(test) => (r[test] != 0.0).then_some(()).ok_or(Stopped)?,
                Instruction::Write(offset, ref from) => {
                    machine.rows[offset..].iter_mut().zip(from).for_each(|(to, &from)| *to = r[from])
                }
                Instruction::Advance(numbers) => {
                    machine.rows = &mut std::mem::take(&mut machine.rows)[numbers..]
                }
            }
        }
        Ok(())
    }

    /// Stops after at most so many attempts, and gives how many it made.
    fn sail(&mut self, cruise: &mut Cruise, most: u64) -> u64 {
        let place = self.known.iter().position(|known| known.0 == cruise.number).unwrap_or_else(|| {
            self.known.push((cruise.number, cruise.plan().instructions()));
            self.known.len() - 1
        });
        let mut machine =
            Machine { registers: vec![f64::NAN; 4000], rows: cruise.rows, branches: cruise.branches };
        machine.registers[..cruise.memory.len()].copy_from_slice(cruise.memory);
        let made =
            (0..most).take_while(|_| self.follow(&self.known[place].1, &mut machine).is_ok()).count() as u64;
        cruise.memory.copy_from_slice(&machine.registers[..cruise.memory.len()]);
        self.attempts += made;
        made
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
        Operation::Negate => -a,
        Operation::Logarithm => libm::log(a),
        Operation::Exponential => libm::exp(a),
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

impl System for Interpreted<'_> {
    fn slope(&mut self, at: &Point, out: &mut [f64]) {
        self.ask(Function::Slope, at, out);
    }

    fn jacobian(&mut self, at: &Point, out: &mut [f64]) -> bool {
        self.ask(Function::Jacobian, at, out);
        true
    }

    fn guards(&self) -> &[Guard] {
        &self.guards
    }

    fn guard_values(&mut self, at: &Point, out: &mut [f64]) {
        self.ask(Function::Guards, at, out);
    }

    fn fire(&mut self, _: usize, _: &Point, y: &mut [f64]) -> Action {
        y[1] *= -0.9;
        Action::Continue
    }

    fn switches(&self) -> usize {
        self.case.switch.iter().count()
    }

    fn choose_branches(&mut self, at: &Point, out: &mut [f64]) {
        out[0] = self.case.switch.unwrap()(at.t, at.y).signum();
    }

    fn margins(&mut self, at: &Point, out: &mut [f64]) {
        self.ask(Function::Margins, at, out);
    }

    fn divisors(&self) -> usize {
        self.case.divisor.iter().count()
    }

    fn divisor_values(&mut self, at: &Point, out: &mut [f64]) {
        self.ask(Function::Divisors, at, out);
    }

    fn cruise(&mut self, cruise: &mut Cruise) -> bool {
        self.cruises.then(|| self.sail(cruise, u64::MAX)).is_some()
    }

    fn cruise_abreast([one, other]: [&mut Self; 2], [first, second]: [&mut Cruise; 2]) -> bool {
        other.sail(second, one.sail(first, u64::MAX));
        true
    }
}

struct Case {
    slope: Field,
    /// The second unknown is turned back as this falls through 0.
    guard: Option<Scalar>,
    /// Its sign is taken from the last slope.
    switch: Option<Scalar>,
    divisor: Option<Scalar>,
    start: &'static [f64],
    span: (f64, f64),
}

const fn case(slope: Field, start: &'static [f64], span: (f64, f64)) -> Case {
    Case { slope, guard: None, switch: None, divisor: None, start, span }
}

const SPRING: Field = |_, y, out| out.copy_from_slice(&[y[1], -y[0]]);
const ROBERTSON: Field = |_, y, out| {
    let (slow, fast) = (0.04 * y[0] - 1e4 * y[1] * y[2], 3e7 * y[1] * y[1]);
    out.copy_from_slice(&[-slow, slow - fast, fast]);
};
const LORENZ: Field = |_, y, out| {
    out.copy_from_slice(&[10.0 * (y[1] - y[0]), y[0] * (28.0 - y[2]) - y[1], y[0] * y[1] - y[2] * 8.0 / 3.0])
};
const KEPLER: Field = |_, y, out| {
    let cube = (y[0] * y[0] + y[1] * y[1]).powf(1.5);
    out.copy_from_slice(&[y[2], y[3], -y[0] / cube, -y[1] / cube]);
};

/// Between them they meet every watch.
const CASES: [Case; 23] = [
    case(LORENZ, &[1.0, 1.0, 1.0], (0.0, 20.0)),
    case(ROBERTSON, &[1.0, 0.0, 0.0], (0.0, 1e5)),
    Case { guard: Some(|_, y| y[0] + 0.2), ..case(SPRING, &[1.0, 0.0], (0.0, 20.0)) },
    Case { switch: Some(|_, y| y[0]), ..case(SPRING, &[3.0, 0.0], (0.0, -20.0)) },
    // It slides, and then one that is off for a while and grazes.
    Case { switch: Some(|_, y| y[1]), ..case(SPRING, &[7.5, 0.1], (0.0, 20.0)) },
    Case {
        guard: Some(|t, y| y[0] + 0.999 + 0.0 * (t - 6.0).sqrt()),
        ..case(SPRING, &[1.0, 0.0], (0.0, 20.0))
    },
    Case {
        guard: Some(|_, y| y[1] + 0.1),
        divisor: Some(|_, y| y[0] * y[0] + y[1] * y[1]),
        ..case(KEPLER, &[1.0, 0.0, 0.0, 0.7], (0.0, 12.0))
    },
    // Pivots off the diagonal; an offset; and a decay that fades.
    case(
        |_, y, out| out.copy_from_slice(&[y[1] - y[2], 1e3 * (y[2] - y[1]), 1e6 * (y[0].cos() - y[2])]),
        &[1.0, 0.0, 2.0],
        (0.0, 30.0),
    ),
    case(|t, y, out| out[0] = 1e6 - y[0] + (3.0 * t).sin(), &[1e6], (0.0, 20.0)),
    case(|_, y, out| out.copy_from_slice(&[-y[0], y[0] - 2.0 * y[1]]), &[1.0, 0.0], (0.0, 90.0)),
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
    let mut system = Interpreted::new(case, cruises);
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
    format!(
        "{:?}",
        (&solution.outcome, &solution.warnings, solution.stats, solution.last(), &solution.events, values)
    )
}

#[test]
fn a_run_is_the_same_whether_or_not_it_cruises() {
    let (mut cruised, mut all) = (0, 0);
    for (index, case) in CASES.iter().enumerate() {
        let (from, length) = (case.span.0, case.span.1 - case.span.0);
        for method in Method::all().filter(|method| method.tableau().is_some() || method.is_adaptive()) {
            for (fine, reading, budget, scaling) in [
                (false, 0, 1000, Scaling::Absolute),
                (true, 0, 37, Scaling::Relative),
                (false, 1, 5, Scaling::Shrinking),
                (false, 1, 1000, Scaling::Relative),
                (true, 2, 1000, Scaling::Absolute),
                (false, 2, 1000, Scaling::Absolute),
            ] {
                let mut options = Options::new(method).with_max_steps(2000);
                options.scaling = scaling;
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
fn a_run_cruises_nearly_all_the_way_between_its_events() {
    let tight = |method| Options::new(method).with_tolerances(1e-12, 1e-12);
    let mut auto = tight(Method::AUTO);
    auto.scaling = Scaling::Relative;
    for (index, options) in [
        (0, Options::new(Method::RK4).with_step(2e-4)),
        (0, tight(Method::DOP853)),
        (0, auto),
        (1, tight(Method::RADAU5)),
        (1, tight(Method::AUTO)),
        (2, tight(Method::DOPRI5)),
        (3, tight(Method::RADAU5)),
    ] {
        let (solution, attempts) = solve(&CASES[index], &options, true, u64::MAX);
        let stats = solution.stats;
        assert!(
            attempts as f64 > 0.85 * stats.steps as f64,
            "case {index}, {options:?}: {attempts} of {stats:?}"
        );
    }
}

#[test]
fn two_runs_abreast_come_out_as_they_do_alone() {
    let mut together = 0;
    for pair in CASES.windows(2) {
        for method in [Method::RK4, Method::AUTO, Method::RADAU5] {
            let options = Options::new(method).with_tolerances(1e-7, 1e-9).with_max_steps(1000);
            let [mut one, mut other] = [&pair[0], &pair[1]].map(|case| {
                let mut system = Interpreted::new(case, true);
                (Integrator::new(&mut system, case.span, case.start, &options).unwrap(), system)
            });
            while !Integrator::advance_abreast([(&mut one.0, &mut one.1), (&mut other.0, &mut other.1)], 90) {
            }
            together += one.1.attempts.min(other.1.attempts);
            for (mut run, mut system) in [one, other] {
                while !run.advance(&mut system, 1000) {}
                let alone = solve(system.case, &options, false, 1000).0;
                assert!(
                    seen(&run.finish(), &options) == seen(&alone, &options),
                    "{method:?}, {:?}",
                    alone.outcome
                );
            }
        }
    }
    assert!(together > 2000, "{together}");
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
