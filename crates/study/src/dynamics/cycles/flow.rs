//! The field whose orbits are followed, and the effort that may go into that.

use super::effort::Effort;
use lang::{Model, Varying};

#[derive(Clone, Copy)]
pub struct Flow<'a> {
    pub effort: &'a Effort<'a>,
    pub model: &'a Model,
    /// A parameter that has another value, and by which derivatives are wanted.
    pub varied: Option<(&'a Varying, f64)>,
}

impl Flow<'_> {
    pub fn slope(self, state: &[f64], out: &mut [f64]) {
        match self.varied {
            Some((varying, value)) => varying.slope(value, state, out),
            None => self.model.slope(self.model.initial_time(), state, out),
        }
    }

    pub fn jacobian(self, state: &[f64], out: &mut [f64]) {
        match self.varied {
            Some((varying, value)) => varying.jacobian(value, state, out),
            None => self.model.jacobian(self.model.initial_time(), state, out),
        }
    }

    /// The variational equations know nothing of a jump in the field.
    pub fn is_smooth(self) -> bool {
        !self.model.has_switches()
    }
}
