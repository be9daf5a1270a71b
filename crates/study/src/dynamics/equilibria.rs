//! Equilibria, by Newton's method from many seeds, which in a plane lie along the nullclines.

use super::field::{Field, distance, is_linear};
use super::level_curves::NullclinesIn;
use super::linearisation::{Linearisation, doubt};
use super::plane::Plane;
use crate::{Analysis, Studied, Study};
use numeric::contour::CELL;
use numeric::newton::{self, System};
use numeric::{Interval, Point, Sort, linear};

/// More marks than this would hide a portrait.
const MOST_IN_A_PLANE: usize = 60;
const MOST_SEEDS: usize = 1500;
/// Newton's method takes far less than a frame over so many unknowns, all seeds counted.
const UNKNOWNS_BETWEEN_TICKS: usize = 32;
/// In a plane, an iteration that strays this many windows from its seed is given up.
const REACH: f64 = 2.0;
/// A singular point this many scales from its seed is where the nullclines merely close in on each other.
const HORIZON: f64 = 100.0;
/// An equilibrium on the edge of the window may be outside by round-off.
const EDGE: f64 = 1e-9;
/// How far off to look for another equilibrium, in scales. Within a quarter of that, singular ones are the same.
const NEXT_DOOR: f64 = 2e-3;
/// Fewer points at rest in a row may be nullclines that only touch.
const SHORTEST_CURVE: usize = 5;
/// A window widens to hold this many equilibria, sought up to `FARTHEST` times its longer side away.
const MOST_FRAMED: usize = 5;
const FARTHEST: f64 = 1.5;
/// Sides that differ by more than this are in different units.
const MOST_ASPECT: f64 = 10.0;

#[derive(Clone, Debug)]
pub struct Equilibrium {
    pub at: Vec<f64>,
    pub linearisation: Linearisation,
}

impl Equilibrium {
    /// Its place in the plane in which it was found.
    pub fn point(&self) -> Point {
        [self.at[0], self.at[1]]
    }

    /// One that was found in the model's order of unknowns, in the order of a plane's axes.
    pub fn seen_in(&self, plane: &Plane) -> Self {
        let mut seen = self.clone();
        if plane.across == 1 {
            seen.at.reverse();
            seen.linearisation.jacobian.reverse();
        }
        seen
    }
}

#[derive(Debug, Default)]
pub struct Equilibria {
    /// The isolated ones, in increasing order.
    pub points: Vec<Equilibrium>,
    pub curves: Vec<Vec<Point>>,
    /// Some are not isolated: they fill the `curves`, or a region.
    pub has_continuum: bool,
    /// The search gave up with more to find.
    pub is_cut_short: bool,
    /// Some were so hard to find that others may well have been missed.
    pub may_be_more: bool,
}

/// The equilibria in the window of a plane.
#[derive(PartialEq)]
pub struct EquilibriaIn(pub Plane);

impl Analysis for EquilibriaIn {
    type Finding = Equilibria;

    fn run(&self, study: &mut Study) -> Studied<Equilibria> {
        let plane = &self.0;
        let (mut seeds, mut curves) = (plane.scatter().collect::<Vec<_>>(), Vec::new());
        for (axis, nullcline) in study.find(NullclinesIn(plane.clone()))?.iter().enumerate() {
            for curve in &nullcline.curves {
                walk_along(plane, curve, 1 - axis, &mut seeds, &mut curves);
            }
        }
        let seeds: Vec<Vec<f64>> = seeds.into_iter().map(Vec::from).collect();
        let mut found = search(study, &plane.equations(), &seeds, Some(plane))?;
        found.points.retain(|one| !(one.linearisation.is_singular() && is_on(plane, &curves, one.point())));
        Ok(Equilibria { has_continuum: found.has_continuum || !curves.is_empty(), curves, ..found })
    }
}

/// Spares [`EquilibriaIn`] its search, given a state near each equilibrium, if each leads to one of its own.
pub fn start_from(study: &mut Study, plane: &Plane, states: &[Vec<f64>]) -> Studied {
    let seeds: Vec<Vec<f64>> = states.iter().map(|state| plane.ordered(state).into()).collect();
    let found = search(study, &plane.equations(), &seeds, Some(plane))?;
    let due = seeds.iter().filter(|seed| plane.holds([seed[0], seed[1]], EDGE)).count();
    if found.points.len() == due && !found.points.iter().any(|one| one.linearisation.is_singular()) {
        study.keep(EquilibriaIn(plane.clone()), found);
    }
    Ok(())
}

/// One orbit may keep to a corner of the portrait. This is the least window that holds the nearest equilibria too.
pub fn window_with_equilibria(study: &mut Study, plane: &Plane) -> Studied<[Interval; 2]> {
    let sides = plane.window.map(|side| side.union(Interval::new(0.0, side.at(0.5))));
    // The unknown that this orbit keeps small may be as large as the other elsewhere.
    let widest = sides[0].width().max(sides[1].width());
    let around =
        plane.through(sides.map(|side| side.padded(FARTHEST * (widest / side.width()).min(MOST_ASPECT))));
    let found = study.find(EquilibriaIn(around.clone()))?;
    let mut places: Vec<Point> = found.points.iter().map(Equilibrium::point).collect();
    places
        .order_by(|a, b| around.distance(*a, plane.middle()).total_cmp(&around.distance(*b, plane.middle())));
    places.truncate(MOST_FRAMED);
    Ok([0, 1].map(|axis| {
        let ends = [plane.window[axis].low(), plane.window[axis].high()];
        Interval::holding(places.iter().map(|at| at[axis]).chain(ends)).unwrap_or_default()
    }))
}

pub(super) fn search(
    study: &mut Study,
    field: &Field,
    seeds: &[Vec<f64>],
    within: Option<&Plane>,
) -> Studied<Equilibria> {
    let (reach, most) = if within.is_some() { (REACH, MOST_IN_A_PLANE) } else { (f64::INFINITY, usize::MAX) };
    let is_linear = within.map_or_else(|| is_linear(field.model), Plane::is_linear);
    let is_inside = |at: &Vec<f64>| within.is_none_or(|plane| plane.holds([at[0], at[1]], EDGE));
    let mut found = Equilibria { is_cut_short: seeds.len() > MOST_SEEDS, ..Equilibria::default() };
    for (index, seed) in seeds.iter().take(MOST_SEEDS).enumerate() {
        if index * seed.len() % UNKNOWNS_BETWEEN_TICKS < seed.len() {
            study.tick(index as f64 / seeds.len() as f64)?;
        }
        let Some(at) = newton::root(field, seed, reach).filter(is_inside) else { continue };
        let first_difference =
            |known: &Equilibrium| (0..at.len()).find(|&j| (known.at[j] - at[j]).abs() > doubt(field, &at, j));
        let is_twin = |known: &Equilibrium, is_singular: bool| {
            let is_blurred = is_singular || known.linearisation.is_singular();
            first_difference(known).is_none()
                || is_blurred && field.distance(&known.at, &at) <= NEXT_DOOR / 4.0
        };
        let residual = |at: &[f64]| linear::largest(&field.values(at));
        if found.points.iter().any(|known| is_twin(known, false) && residual(&known.at) <= residual(&at)) {
            continue;
        }
        let linearisation = Linearisation::at(field, &at, is_linear);
        if linearisation.is_singular() && field.distance(seed, &at) > HORIZON {
            continue;
        }
        found.points.retain(|known| !is_twin(known, linearisation.is_singular()));
        if linearisation.is_singular() && !is_isolated(field, &at) {
            found.has_continuum = true;
        } else if found.points.len() == most {
            found.is_cut_short = true;
            break;
        } else {
            let is_before =
                |known: &&Equilibrium| first_difference(known).is_some_and(|j| known.at[j] < at[j]);
            found
                .points
                .insert(found.points.iter().filter(is_before).count(), Equilibrium { at, linearisation });
        }
    }
    Ok(found)
}

/// Whether Newton's method, started next door, comes back instead of staying next door.
pub(super) fn is_isolated(field: &dyn System, at: &[f64]) -> bool {
    !(0..at.len()).flat_map(|j| [(j, NEXT_DOOR), (j, -NEXT_DOOR)]).any(|(j, offset)| {
        let mut seed = at.to_vec();
        seed[j] += offset * field.scales()[j];
        newton::root(field, &seed, REACH).is_some_and(|other| {
            (NEXT_DOOR / 4.0..2.0 * NEXT_DOOR).contains(&distance(field.scales(), at, &other))
                && Linearisation::at(field, &other, false).is_singular()
        })
    })
}

/// Along one nullcline, where the `other` rate dips is a seed, and where it stays zero is a curve of rest.
fn walk_along(
    plane: &Plane,
    curve: &[Point],
    other: usize,
    seeds: &mut Vec<Point>,
    curves: &mut Vec<Vec<Point>>,
) {
    let equations = plane.equations();
    let rests: Vec<bool> = curve.iter().map(|at| newton::holds(&equations, at, other)).collect();
    let rates: Vec<f64> = curve.iter().map(|&at| plane.field(at)[other]).collect();
    for (index, rate) in rates.iter().enumerate() {
        let beside = [index.saturating_sub(1), (index + 1).min(curve.len() - 1)];
        let is_least = beside.iter().all(|&next| rates[next].abs() >= rate.abs());
        let is_dip = |next: usize| is_least && rates[next] != *rate || rates[next] * rate < 0.0;
        if beside.iter().any(|&next| is_dip(next) && !rests[next]) {
            seeds.extend(beside.into_iter().chain([index]).map(|near| curve[near]));
        }
    }
    let mut first = 0;
    for run in rests.chunk_by(|a, b| a == b) {
        let stretch = &curve[first..first + run.len()];
        if run[0] && run.len() >= SHORTEST_CURVE && !stretch.iter().all(|&at| is_on(plane, curves, at)) {
            curves.push(stretch.to_vec());
        }
        first += run.len();
    }
}

fn is_on(plane: &Plane, curves: &[Vec<Point>], at: Point) -> bool {
    curves.iter().flatten().any(|&point| plane.distance(point, at) < CELL)
}
