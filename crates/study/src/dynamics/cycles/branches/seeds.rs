//! Cycles at a few values of the parameter, for the branches that no Hopf point in the range leads to.

use super::curve::Family;
use crate::dynamics::branches::Branches;
use crate::dynamics::cycles::cycle::Cycle;
use crate::dynamics::cycles::flow::Flow;
use crate::dynamics::cycles::near::Search;
use crate::dynamics::cycles::planar;
use crate::dynamics::linearisation::{Kind, Linearisation};
use crate::dynamics::plane::Plane;
use numeric::linear::irregular;
use numeric::{Interval, Point, newton};

/// The shares of the range at which cycles are sought, besides the parameter's own value.
pub const SHARES: [f64; 3] = [0.52, 0.07, 0.94];
/// In space, a solution is started this share of the units from so many of the equilibria.
const ASIDE: f64 = 0.05;
const MOST_STARTS: usize = 2;
/// A portrait reaches at least this share of its width beyond each equilibrium.
const ROOM: f64 = 0.3;

/// In a plane, every cycle of the portrait. In space, those that solutions lead to.
pub fn at(family: Family, value: f64, equilibria: &Branches, plane: Option<&Plane>) -> Vec<Cycle> {
    let parameter = family.varying.model().parameters()[family.varying.index()].name.clone();
    let Ok(model) = family.varying.model().with(&[(parameter, value)]) else { return Vec::new() };
    let (flow, rests) =
        (Flow { effort: family.effort, model: &model, varied: None }, rests(equilibria, value));
    if let Some(plane) = plane {
        let mut plane = plane.of(&model);
        let roots = rests.iter().filter_map(|rest| newton::root(&plane.equations(), rest, 1.0));
        let is_circled =
            |at: &Vec<f64>| Linearisation::at(&plane.equations(), at, false).kind != Kind::Saddle;
        let centres: Vec<Point> = roots.filter(is_circled).map(|at| [at[0], at[1]]).collect();
        let room = plane.widths().map(|width| ROOM * width);
        for centre in &centres {
            plane.window = [0, 1]
                .map(|j| plane.window[j].union(Interval::new(centre[j] - room[j], centre[j] + room[j])));
        }
        return planar::around(flow, &plane, &centres, &|_| ());
    }
    let beside =
        |rest: &Vec<f64>| (0..rest.len()).map(|j| rest[j] + ASIDE * irregular(j) * family.units[j]).collect();
    let starts: Vec<Vec<f64>> = match model.has_start() {
        true => vec![model.initial_state().to_vec()],
        false => rests.iter().take(MOST_STARTS).map(beside).collect(),
    };
    starts.iter().flat_map(|start| Search::from(flow, start).found).collect()
}

/// Roughly where the branches of equilibria pass a value of the parameter.
fn rests(equilibria: &Branches, value: f64) -> Vec<Vec<f64>> {
    let pieces = equilibria.branches.iter().flat_map(|branch| &branch.pieces);
    let crossings = pieces.flat_map(|piece| piece.stations.windows(2)).filter_map(|step| {
        let n = step[0].at.len() - 1;
        let share = (value - step[0].at[n]) / (step[1].at[n] - step[0].at[n]);
        (0.0..=1.0).contains(&share).then(|| step[0].towards(&step[1], share)[..n].to_vec())
    });
    crossings.collect()
}
