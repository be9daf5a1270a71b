//! The velocity form of Verlet's method: half a kick, a drift, half a kick.

use super::step::{NewtonFailed, Step, Stepper};
use crate::rhs::Rhs;
use crate::{Method, SetupError, System};

pub struct Verlet {
    /// Indices of (position, velocity).
    pairs: Vec<(usize, usize)>,
}

impl Verlet {
    pub fn new(system: &dyn System, n: usize) -> Result<Self, SetupError> {
        let pairs = system.second_order().unwrap_or_default().to_vec();
        let mut covered = vec![false; n];
        for index in pairs.iter().flat_map(|&(x, v)| [x, v]) {
            *covered.get_mut(index).ok_or(SetupError::NotSecondOrder)? = true;
        }
        if 2 * pairs.len() != n || covered.contains(&false) {
            return Err(SetupError::NotSecondOrder);
        }
        Ok(Verlet { pairs })
    }
}

impl Stepper for Verlet {
    fn attempt(&mut self, rhs: &mut Rhs, step: &mut Step) -> Result<(), NewtonFailed> {
        step.method = Method::VERLET;
        step.stages = 2;
        step.stage_from_start(0);
        for &(x, v) in &self.pairs {
            step.result[v] = step.y[v] + 0.5 * step.h * step.slope[v];
            step.result[x] = step.y[x] + step.h * step.result[v];
        }
        rhs.round(&mut step.result);
        step.stage_from_end(rhs, 1);
        for &(_, v) in &self.pairs {
            step.result[v] += 0.5 * step.h * step.end_slope[v];
        }
        rhs.round(&mut step.result);
        // The forces do not depend on velocity, so they still hold after the last kick.
        for &(x, v) in &self.pairs {
            step.end_slope[x] = step.result[v];
        }
        Ok(())
    }

    fn interpolate(&mut self, _: &mut Rhs, step: &mut Step) {
        step.bend_to_both_ends();
    }
}
