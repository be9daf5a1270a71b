//! How equilibria, or the fixed points of a map, move and change as one parameter goes through its range.
//!
//! `units` sizes the unknowns, `seeds` finds points on the branches by `newton`, `tracer` follows the branch through
//! each that is new, `special` finds what happens on each step, and `switching` seeds the other branches through
//! a branch point.

mod equations;
mod finding;
mod newton;
pub mod rounding;
mod scaling;
mod seeds;
mod special;
mod spectrum;
mod switching;
mod tracer;
mod units;
pub mod words;

pub use equations::Equations;
pub use finding::{Bifurcation, Branch, Branches, Doubt, End, Kind, Piece, Stability};

use crate::dynamics::unsuited::Unsuited;
use crate::{Analysis, Studied, Study};
use numeric::Interval;
use seeds::Search;
use std::rc::Rc;
use tracer::Tracer;

#[derive(Clone, Debug, PartialEq)]
pub struct BranchesOver {
    pub parameter: String,
    pub range: Interval,
}

impl Analysis for BranchesOver {
    type Finding = Result<Rc<Branches>, Unsuited>;

    fn run(&self, study: &mut Study) -> Studied<Self::Finding> {
        let mut equations = match Equations::new(&study.model, &self.parameter, self.range) {
            Ok(equations) => equations,
            Err(unsuited) => return Ok(Err(unsuited)),
        };
        let mut search = Search::new(&equations);
        let first = search.at_every_scale(study, &equations)?;
        if first.is_empty() && search.is_singular_everywhere(&equations) {
            return Ok(Err(Unsuited::NotIsolated));
        }
        equations.scaling.fit(&first, search.units());
        let further = search.between_values(study, &equations, &first)?;
        let mut tracer = Tracer::new(equations);
        for (index, seed) in first.iter().chain(&further).enumerate() {
            tracer.follow(study, seed, 0.5 + 0.5 * index as f64 / (first.len() + further.len()) as f64)?;
        }
        Ok(Ok(Branches { units: search.units().to_vec(), ..tracer.finish(search.doubts()) }.into()))
    }
}
