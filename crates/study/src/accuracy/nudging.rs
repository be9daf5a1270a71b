//! What a difference equation makes of round-off: its run against one that is rounded otherwise.

use super::agreement::{Agreement, Compared, row_times};
use crate::{Analysis, Studied, Study, sample};
use lang::{Settings, Solved};

/// Of a difference equation that draws no random numbers.
#[derive(PartialEq)]
pub struct Nudging(pub Settings);

pub struct Nudged {
    pub agreement: Agreement,
    /// Each unknown of the second run, at the agreement's times.
    pub columns: Vec<Vec<f64>>,
}

impl Analysis for Nudging {
    type Finding = Nudged;

    fn run(&self, study: &mut Study) -> Studied<Nudged> {
        let (own, quantities) = (study.run(self.0.clone())?, study.find(Compared)?);
        let times = row_times(&own);
        let columns = nudged(study, &own, &times, quantities.len())?;
        let own = sample::columns_at(study, &own, &quantities, &times)?;
        Ok(Nudged { agreement: Agreement::of_columns(times, &study.model, &own, &columns), columns })
    }
}

/// The first `unknowns` of a difference equation at `times`, had it been rounded otherwise at every step.
fn nudged(study: &mut Study, own: &Solved, times: &[f64], unknowns: usize) -> Studied<Vec<Vec<f64>>> {
    let (mut state, mut n) = (own.state(0).to_vec(), own.time(0));
    let (mut next, mut nudged) = (state.clone(), vec![Vec::new(); unknowns]);
    for (index, &t) in times.iter().enumerate() {
        study.tick(index as f64 / times.len() as f64)?;
        while n < t {
            // Up or down with no short period, as rounding goes.
            let is_up = (n * std::f64::consts::SQRT_2).rem_euclid(1.0) < 0.5;
            for value in
                state.iter_mut().filter(|value| value.fract() != 0.0 || value.abs() > 1.0 / f64::EPSILON)
            {
                *value = if is_up { value.next_up() } else { value.next_down() };
            }
            study.model.slope(n, &state, &mut next);
            state.copy_from_slice(&next);
            n += 1.0;
        }
        nudged.iter_mut().zip(&state).for_each(|(column, &value)| column.push(value));
    }
    Ok(nudged)
}
