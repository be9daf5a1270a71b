//! The equilibria of a model of any size, from seeds on and around a run.

use super::equilibria::{Equilibria, search};
use super::field::Field;
use crate::starts::Samples;
use crate::{Analysis, Studied, Study};
use lang::Settings;
use numeric::{kronecker, linear};

/// The search around a run has too few seeds for more.
pub const MOST_UNKNOWNS: usize = 12;
const SEEDS_ON_THE_RUN: usize = 12;
const SEEDS_AROUND_THE_RUN: u32 = 150;

/// The equilibria found from a run with these settings, or a sample if there is no start, and from
/// twice each unknown's size on both sides of 0.
#[derive(PartialEq)]
pub struct EquilibriaAround(pub Settings);

impl Analysis for EquilibriaAround {
    type Finding = Equilibria;

    fn run(&self, study: &mut Study) -> Studied<Equilibria> {
        let model = study.model.clone();
        let (own, samples);
        let solved = if model.has_start() {
            own = study.run(self.0.clone())?;
            &*own
        } else {
            samples = study.find(Samples)?;
            &samples[0]
        };
        let rows = (0..solved.len()).step_by(solved.len().div_ceil(SEEDS_ON_THE_RUN).max(1));
        let mut seeds: Vec<Vec<f64>> = rows.map(|row| solved.state(row).to_vec()).collect();
        let size = |j: usize| linear::largest(&seeds.iter().map(|state| state[j]).collect::<Vec<_>>());
        let sizes = (0..model.unknowns().len()).map(size);
        let sizes: Vec<f64> = sizes.map(|size| if size.is_normal() { size } else { 1.0 }).collect();
        seeds.push(vec![0.0; sizes.len()]);
        for point in 1..=SEEDS_AROUND_THE_RUN {
            seeds.push(
                (0..sizes.len()).map(|j| sizes[j] * (4.0 * kronecker::coordinate(point, j) - 2.0)).collect(),
            );
        }
        search(study, &Field::whole(&model, sizes), &seeds, None)
    }
}
