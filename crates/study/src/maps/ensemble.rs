//! Many runs of a random difference equation.

use crate::runs::Runs;
use crate::study::begin;
use crate::{Halt, Quantity, Studied, Study, sample};
use lang::Settings;

/// More single runs would only fill a picture in.
pub const MOST_KEPT: usize = 40;

pub struct Ensemble {
    /// One for each time.
    pub tallies: Vec<Tally>,
    /// The values of the first runs.
    pub kept: Vec<Vec<f64>>,
    /// How many runs ended early.
    pub failed: usize,
}

/// The first run has this `seed`, and the rest are far from any other seed's.
pub fn run(
    study: &mut Study,
    quantity: &Quantity,
    times: &[f64],
    runs: usize,
    seed: u64,
) -> Studied<Ensemble> {
    let mut found = Ensemble { tallies: vec![Tally::default(); times.len()], kept: Vec::new(), failed: 0 };
    let model = study.model.clone();
    let mut all = Runs::new(runs, |run| {
        begin(&model, &Settings { seed: Some(seed.wrapping_add((run as u64) << 32)), ..Settings::default() })
    });
    for run in 0..runs {
        let solved = all.next(study)?.map_err(Halt::Refused)?;
        found.failed += usize::from(!solved.outcome.kind.is_success());
        let values = sample::values_at(study, &solved, quantity, times)?;
        found.tallies.iter_mut().zip(&values).for_each(|(tally, &value)| tally.add(value));
        found.kept.extend((run < MOST_KEPT).then_some(values));
    }
    Ok(found)
}

/// Welford's running mean and sum of squared deviations.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    count: f64,
    pub mean: f64,
    squares: f64,
}

impl Tally {
    fn add(&mut self, value: f64) {
        let before = value - self.mean;
        self.count += 1.0;
        self.mean += before / self.count;
        self.squares += before * (value - self.mean);
    }

    pub fn deviation(self) -> f64 {
        f64::sqrt(self.squares / (self.count - 1.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn coin_tosses_have_the_binomial_mean_and_spread() {
        let model = lang::compile("x[n+1] = x[n] + (random() < 0.2); x[0] = 0; n in 0..100").unwrap();
        let x = Quantity::new(&model, "x").unwrap();
        let found = run(&mut Study::new(model, &mut crate::Unlimited), &x, &[100.0], 1000, 0).unwrap();
        assert!(
            (found.tallies[0].mean - 20.0).abs() < 0.4 && (found.tallies[0].deviation() - 4.0).abs() < 0.3
        );
        assert_eq!((found.kept.len(), found.failed), (MOST_KEPT, 0));
    }
}
