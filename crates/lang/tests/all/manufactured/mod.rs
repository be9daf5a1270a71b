//! Models built around known solutions, in random units. Each ends right to three digits, or says that it does not.
//!
//! `MANUFACTURED=5000` draws that many, and `--nocapture` shows the tally.

mod families;

use lang::{OutcomeKind, Solved, WarningKind};
use numeric::split_mix;

use crate::{model, solve};
use families::{FAMILIES, Problem};

const USUAL_COUNT: u64 = 300;
/// Draws on a coarse clock, where two solutions share their faults.
const HARD_SEEDS: [u64; 3] = [1623, 3092, 3917];
const SAMPLES: usize = 40;

pub struct Dice(u64);

impl Dice {
    fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0 = split_mix::draw(self.0);
        low + (high - low) * (self.0 as f64 / u64::MAX as f64)
    }

    /// Ten to a power between these.
    fn decades(&mut self, low: f64, high: f64) -> f64 {
        libm::exp10(self.between(low, high))
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.between(0.0, count.into()) < 1.0
    }
}

/// A problem with y = S u and t = t0 + T s.
struct Drawn {
    problem: Problem,
    size: f64,
    origin: f64,
    length: f64,
}

#[derive(Debug, PartialEq)]
enum Verdict {
    Right,
    Alarm,
    Wrong(String),
}

impl Drawn {
    fn new(seed: u64) -> Drawn {
        let dice = &mut Dice(seed);
        let problem = FAMILIES[seed as usize % FAMILIES.len()](dice);
        let mut unit = || if dice.one_in(4) { 1.0 } else { dice.decades(-20.0, 20.0) };
        let (size, length) = (unit(), unit());
        let origin = if dice.one_in(3) { length * dice.decades(0.0, 9.0) } else { 0.0 };
        Drawn { problem, size, origin: if dice.one_in(4) { -origin } else { origin }, length }
    }

    fn text(&self) -> String {
        let Drawn { problem, size, origin, length } = self;
        let values = problem.values.iter().map(|(name, value)| format!("{name} = {value:e}; "));
        format!(
            "{}S = {size:e}; T = {length:e}; t0 = {origin:e}\ns = (t - t0)/T; u = y/S\n{}\nt in {origin:e}..{:e}",
            values.collect::<String>(),
            problem.text.replace("(t0)", &format!("({origin:e})")),
            origin + length
        )
    }

    /// Whether errors of one part in 10¹³, in the state or in the time, leave four digits or more.
    fn is_well_conditioned(&self) -> bool {
        let Problem { gain, briefest, .. } = self.problem;
        gain * (1.0 + self.origin.abs() / self.length / briefest) < 1e9
    }

    /// A warning is true only if the run is right up to the time that it names.
    fn judge(&self, solved: &Solved) -> Verdict {
        let is_warned = solved.warnings.iter().any(|warning| warning.kind == WarningKind::Inaccurate);
        let until = solved.checked.filter(|_| is_warned).map_or(solved.outcome.t, |checked| checked.until);
        let column = solved.model().formula("u").unwrap();
        let shares = (1..=SAMPLES).map(|sample| (sample as f64 / SAMPLES as f64).powf(1.1));
        for t in shares.map(|s| self.origin + self.length * s).filter(|&t| t <= until) {
            let got = solved.value_at(&column, t).unwrap_or(f64::NAN);
            let [want, size] = (self.problem.solution)((t - self.origin) / self.length);
            if got.is_nan() || (got - want).abs() > 1e-3 * size {
                return Verdict::Wrong(format!("u({t:e}) is {got:e}, not {want:e}; {:?}", solved.checked));
            }
        }
        match solved.outcome.kind {
            _ if is_warned => Verdict::Alarm,
            OutcomeKind::Finished => Verdict::Right,
            OutcomeKind::Stalled | OutcomeKind::Limit => Verdict::Alarm,
            _ => Verdict::Wrong(solved.outcome.message.clone()),
        }
    }
}

#[test]
fn a_run_is_right_to_three_digits_or_says_where_it_is_not() {
    let count = std::env::var("MANUFACTURED").map_or(USUAL_COUNT, |count| count.parse().unwrap());
    let (mut wrong, mut alarms, mut needless, mut well_conditioned) = (0, 0, 0, 0);
    for seed in (0..count).chain(HARD_SEEDS.into_iter().filter(|&seed| seed >= count)) {
        let drawn = Drawn::new(seed);
        let solved = solve(&model(&drawn.text()));
        well_conditioned += u32::from(drawn.is_well_conditioned());
        match drawn.judge(&solved) {
            Verdict::Right => {}
            Verdict::Alarm if !drawn.is_well_conditioned() => alarms += 1,
            Verdict::Alarm => {
                needless += 1;
                println!(
                    "# Alarm {seed}: {} {:?}\n{}\n",
                    solved.outcome.message,
                    solved.checked,
                    drawn.text()
                );
            }
            Verdict::Wrong(fault) => {
                wrong += 1;
                println!("# Wrong {seed}: {fault}\n{}\n", drawn.text());
            }
        }
    }
    println!(
        "{wrong} of {count} are wrong. Alarms: {needless} of the {well_conditioned} well-conditioned, {alarms} of the rest."
    );
    assert!(wrong == 0 && 100 * needless < well_conditioned);
}

#[test]
fn a_run_that_is_not_checked_can_be_judged_wrong() {
    let loose = lang::Settings { method: Some("euler".into()), ..Default::default() };
    for drawn in (0..FAMILIES.len() as u64).map(Drawn::new).filter(|drawn| drawn.problem.text.contains("y''"))
    {
        let solved = lang::Run::new(&model(&drawn.text()), &loose).unwrap().complete();
        assert!(matches!(drawn.judge(&solved), Verdict::Wrong(_)), "{}", drawn.text());
    }
}
