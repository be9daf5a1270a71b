//! Quick signs that a portrait has no limit cycle, which spare it the search for one.

use super::equilibria::EquilibriaIn;
use super::nature::{Family, Nature};
use super::plane::Plane;
use crate::{Studied, Study};

/// A cycle surrounds an equilibrium that is no saddle and lies on no straight orbit, and by Bendixson's criterion the
/// divergence takes both signs inside it. One that surrounds nothing but true centres is too rare to look for.
pub fn may_have_limit_cycle(study: &mut Study, plane: &Plane) -> Studied<bool> {
    let found = study.find(EquilibriaIn(plane.clone()))?;
    let places = plane.scatter().chain(found.points.iter().map(|one| one.point()));
    let traces: Vec<f64> = places.map(|at| plane.jacobian(at)).map(|[a, _, _, d]| a + d).collect();
    let has_one_sign = [-1.0, 1.0].iter().any(|sign| traces.iter().all(|trace| sign * trace > 0.0));
    if plane.model.has_events() || has_one_sign || traces.iter().all(|&trace| trace == 0.0) {
        return Ok(false);
    }
    // The window may show a part of a cycle, and not what it surrounds.
    let mut is_possible = found.points.is_empty();
    for one in &found.points {
        let is_on_orbit = (0..2).any(|axis| {
            plane.scatter().all(|mut at| {
                at[axis] = one.at[axis];
                plane.field(at)[axis] == 0.0
            })
        });
        let family = Nature::of(study, &plane.ordered(&one.at), &one.linearisation)?.family;
        is_possible |= !is_on_orbit && !matches!(family, Family::Saddle | Family::Centre);
    }
    Ok(is_possible)
}
