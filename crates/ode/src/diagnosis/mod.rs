//! Gathering the evidence for outcomes and warnings.

pub mod blow_up;
pub mod divisor;
pub mod referee;
pub mod rest;
pub mod spectrum;
pub mod stability;
pub mod stiffness;
pub mod trap;
pub mod uniqueness;

use crate::Ending;
use crate::rhs::{Branches, Rhs};

/// The ending for a point at which the state or the slope is not finite, or at which `divisor` is zero.
pub fn undefined_at(rhs: &mut Rhs, t: f64, y: &[f64], divisor: Option<usize>) -> Option<Ending> {
    let mut slope = vec![0.0; y.len()];
    rhs.probe(t, y, Branches::Live, &mut slope);
    let unknown = [y, &slope].iter().find_map(|values| values.iter().position(|value| !value.is_finite()));
    let delayed = rhs.context.past.values.clone();
    (unknown.is_some() || divisor.is_some()).then(|| Ending::Undefined {
        t,
        y: y.to_vec(),
        delayed,
        unknown,
        divisor,
    })
}
