//! How many digits two given runs share at each of some times, where they may part and meet again.
//! Whether a run of a differential equation can be trusted is for `lang`'s check to say.

use crate::{Analysis, Halt, Quantity, Studied, Study, sample};
use lang::{Model, Solved};

/// Of a large family, the first few stand for the rest.
const MOST_COMPARED: usize = 50;
/// About as many as a double has.
pub const ALL_DIGITS: f64 = 16.0;
/// Below this share of its greatest size so far, an unknown has died away, and its digits are counted against that share.
const FADED: f64 = 1e-4;
/// With this many digits, two curves cannot be told apart on a screen.
pub const ENOUGH: f64 = 3.0;
/// Two values within this share of each other bear each other out.
const ALIKE: f64 = 0.01;
/// A few for each pixel across a plot.
const MOST_SAMPLES: usize = 1500;
/// Later events are not matched, since each costs a pass over the times.
const MOST_EVENTS: usize = 1500;
/// A size is taken over this many samples to each side, so that passing through zero costs no digits.
const NEIGHBOURS: usize = 10;
/// Two runs' events are the same event if they are within this share of the span.
const SAME_EVENT: f64 = 1e-4;
/// Counts of digits this close differ only by round-off.
const TIE: f64 = 1e-9;

/// The unknowns that are compared.
#[derive(PartialEq)]
pub struct Compared;

impl Analysis for Compared {
    type Finding = Vec<Quantity>;

    fn run(&self, Study { model, .. }: &mut Study) -> Studied<Vec<Quantity>> {
        let names = model.unknowns().iter().take(MOST_COMPARED);
        names.map(|name| Quantity::new(model, name).map_err(Halt::Refused)).collect()
    }
}

pub struct Agreement {
    pub times: Vec<f64>,
    /// The fewest among the unknowns, at each time.
    pub digits: Vec<f64>,
    /// Which unknown that is.
    weakest: Vec<usize>,
    start: f64,
}

/// The times of a run's rows, thinned if they are many, with the last.
pub fn row_times(solved: &Solved) -> Vec<f64> {
    let last = solved.len() - 1;
    let rows = (0..last).step_by(last.div_ceil(MOST_SAMPLES).max(1)).chain([last]);
    rows.map(|row| solved.time(row)).collect()
}

impl Agreement {
    /// At those of `times` that both runs reached.
    pub fn of_runs(study: &mut Study, [own, other]: [&Solved; 2], mut times: Vec<f64>) -> Studied<Self> {
        let quantities = &study.find(Compared)?;
        let holds = |[a, b]: [f64; 2], t: f64| a.min(b) <= t && t <= a.max(b);
        let reach = sample::reach(other);
        // Between two timings of one event, only one of the runs has jumped.
        let near = SAME_EVENT * (reach[1] - reach[0]).abs();
        for (a, b) in own.events.iter().zip(&other.events).take(MOST_EVENTS) {
            times.retain(|&t| (a.t - b.t).abs() > near || !holds([a.t, b.t], t));
        }
        times.retain(|&t| holds(reach, t));
        let own = sample::columns_at(study, own, quantities, &times)?;
        let other = sample::columns_at(study, other, quantities, &times)?;
        Ok(Self::of_columns(times, &study.model, &own, &other))
    }

    /// Each column holds one unknown at the `times`. Sizes are taken from `other`.
    pub fn of_columns(times: Vec<f64>, model: &Model, own: &[Vec<f64>], other: &[Vec<f64>]) -> Self {
        let (count, start) = (times.len(), model.initial_time());
        let first = (0..count).min_by(|&a, &b| (times[a] - start).abs().total_cmp(&(times[b] - start).abs()));
        let (digits, weakest) = (vec![ALL_DIGITS; count], vec![0; count]);
        let mut agreement = Self { times, digits, weakest, start };
        let Some(first) = first else { return agreement };
        for (unknown, (own, other)) in own.iter().zip(other).enumerate() {
            // An unknown that starts from nothing has no size to begin with, so it takes the greatest that both runs bear out.
            let agreed = own.iter().zip(other).filter(|&(a, b)| (a - b).abs() < ALIKE * b.abs());
            let least = match model.initial_state()[unknown] {
                0.0 => agreed.fold(0.0, |most: f64, (_, value)| most.max(value.abs())),
                _ => 0.0,
            };
            for outward in [(first..count).collect::<Vec<_>>(), (0..=first).rev().collect()] {
                let mut greatest = least;
                for index in outward {
                    let size = size_near(other, index);
                    greatest = greatest.max(size);
                    let gap = (own[index] - other[index]).abs();
                    let digits =
                        if gap == 0.0 { ALL_DIGITS } else { libm::log10(size.max(FADED * greatest) / gap) };
                    // A value that is missing shares no digits.
                    let digits = digits.max(0.0);
                    if digits < agreement.digits[index] {
                        (agreement.digits[index], agreement.weakest[index]) = (digits, unknown);
                    }
                }
            }
        }
        agreement
    }

    pub fn fewest(&self) -> f64 {
        self.digits.iter().copied().fold(ALL_DIGITS, f64::min)
    }

    /// The sample nearest to the initial time at which fewer than `digits` agree.
    fn first_below(&self, digits: f64) -> Option<usize> {
        let distance = |index: usize| (self.times[index] - self.start).abs();
        let below = (0..self.times.len()).filter(|&index| self.digits[index] < digits);
        below.min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
    }

    /// The unknown in which the runs first part or, if they never do, agree least.
    pub fn weakest(&self) -> usize {
        self.first_below((self.fewest() + TIE).max(1.0)).map_or(0, |index| self.weakest[index])
    }

    pub fn time_below(&self, digits: f64) -> Option<f64> {
        self.first_below(digits).map(|index| self.times[index])
    }
}

fn greatest(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |most, value| most.max(value.abs()))
}

/// A value's own size where it steadily grows or shrinks, and that of its neighbours where it dips.
fn size_near(values: &[f64], index: usize) -> f64 {
    let reach = (values.len() / 40).clamp(1, NEIGHBOURS);
    let before = greatest(&values[index.saturating_sub(reach)..=index]);
    let after = greatest(&values[index..values.len().min(index + reach + 1)]);
    if index < reach || index + reach >= values.len() { before.max(after) } else { before.min(after) }
}
