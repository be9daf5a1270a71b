//! The equilibria that a lab lists: those in the window of its phase plane, and then all the others.

use super::{framing, kinds};
use lab::{Context, Shown, Stop, Tone, html};
use std::rc::Rc;
use study::Quantity;
use study::dynamics::equilibria::{Equilibria, EquilibriaIn, Equilibrium};
use study::dynamics::everywhere::{EquilibriaEverywhere, EquilibriaFrom};
use study::dynamics::nature::Nature;
use study::dynamics::plane::Plane;
use study::dynamics::unsuited::Unsuited;

/// Beyond the plane, rows are long.
const MOST_LISTED: usize = 32;
/// Two searches place one equilibrium within this share of its size, and a multiple one within that of the window.
const SAME: [f64; 2] = [1e-8, 1e-3];

pub struct Entry {
    /// In the order of the plane's axes, if there is a plane.
    pub equilibrium: Equilibrium,
    pub nature: Nature,
    pub is_outside: bool,
}

pub struct Listing {
    pub axes: Vec<Quantity>,
    /// The portrait's marks stand for the first of these, in order.
    pub entries: Vec<Entry>,
    pub has_continuum: bool,
}

impl Listing {
    /// Says what it leaves out.
    pub fn of_plane(context: &mut Context) -> Shown<Self> {
        let (plane, axes) = framing::plane(context)?;
        let inside = context.study.find(EquilibriaIn(plane.clone()))?;
        kinds::report_gaps(context, &inside);
        let mut points: Vec<Equilibrium> = inside.points.clone();
        let bounds = framing::typed_window(context, &axes);
        let is_all_seen = (0..2).all(|axis| {
            bounds[axis].is_some_and(|side| plane.window[axis].union(side) == plane.window[axis])
        });
        if !is_all_seen && !inside.is_cut_short {
            let found =
                everywhere(context, points.iter().map(|one| plane.ordered(&one.at).into()).collect())?;
            let is_allowed =
                |one: &Equilibrium| (0..2).all(|j| bounds[j].is_none_or(|side| side.contains(one.at[j])));
            let others = found.points.iter().map(|one| one.seen_in(&plane)).filter(is_allowed);
            points
                .extend(others.filter(|one| !inside.points.iter().any(|known| are_one(&plane, known, one))));
        }
        let mut entries = Vec::new();
        for (index, equilibrium) in points.into_iter().enumerate() {
            let is_outside = index >= inside.points.len() && !plane.holds(equilibrium.point(), 0.0);
            entries.push(Entry {
                nature: kinds::nature(context, &plane, &equilibrium)?,
                equilibrium,
                is_outside,
            });
        }
        Ok(Self { axes: axes.into(), entries, has_continuum: inside.has_continuum })
    }

    /// For any number of unknowns, and for a map.
    pub fn of_model(context: &mut Context) -> Shown<Self> {
        let model = context.model.clone();
        if let Some(obstacle) = Unsuited::of(&model) {
            return Err(Stop::Unsuited(html!(
                "{}",
                obstacle.explain("No equilibria are sought", &model, "")
            )));
        }
        let found = everywhere(context, Vec::new())?;
        if found.points.len() > MOST_LISTED {
            let text =
                html!("Only {} of the {} that were found are listed.", MOST_LISTED, found.points.len());
            context.say(Tone::Plain, text);
        }
        let mut entries = Vec::new();
        for one in found.points.iter().take(MOST_LISTED) {
            let nature = Nature::of(&mut context.study, &one.at, &one.linearisation)?;
            entries.push(Entry { equilibrium: one.clone(), nature, is_outside: false });
        }
        let axes = context.quantities(&[], usize::MAX)?;
        Ok(Self { axes, entries, has_continuum: found.has_continuum })
    }
}

/// Beside a portrait, the search is the quick one for as long as a slider moves.
fn everywhere(context: &mut Context, hints: Vec<Vec<f64>>) -> Shown<Rc<Equilibria>> {
    let is_quick = !hints.is_empty() && context.can_wait();
    let found = match is_quick {
        true => context.study.find(EquilibriaFrom(hints))?,
        false => context.study.find(EquilibriaEverywhere)?,
    };
    if found.has_continuum {
        kinds::report_continuum(context);
    }
    if found.is_cut_short {
        context.say(Tone::Plain, html!("There are more equilibria than these, perhaps infinitely many."));
    } else if found.may_be_more && !is_quick {
        context.say(Tone::Plain, html!("Some equilibria were hard to find, so there may be more."));
    }
    Ok(found)
}

fn are_one(plane: &Plane, known: &Equilibrium, other: &Equilibrium) -> bool {
    (0..2)
        .all(|j| (known.at[j] - other.at[j]).abs() <= SAME[0] * other.at[j].abs() + 1e-14 * plane.widths()[j])
        || known.linearisation.is_singular() && plane.distance(known.point(), other.point()) <= SAME[1]
}
