//! The part of a plane that is worth showing when no orbit says where to look: its equilibria, at whatever
//! scale they lie, and the limit cycles round them.

use super::equilibria::EquilibriaIn;
use super::field::Field;
use super::linearisation::{Kind, Linearisation};
use super::plane::Plane;
use crate::study::within;
use crate::{Analysis, Studied, Study, scalar};
use lang::OutcomeKind;
use numeric::linear::largest;
use numeric::{Interval, Point, Sort, kronecker, newton};

/// Equilibria are sought from 10⁻⁹ to 10⁹, with the two unknowns alike in size or apart by powers of 1000.
const DECADES: i32 = 9;
const SEEDS_AT_A_SCALE: u32 = 6;
/// Most equations are about numbers up to this size, so there the search is thorough.
const USUAL: f64 = 8.0;
/// A root counts only within this factor of the scale at which it was sought.
const SCALE_REACH: f64 = 1e3;
const REMAINDER: f64 = 1e-12;
/// Roots that agree to this share are one.
const SAME: f64 = 1e-4;
/// More equilibria than the first may go on for ever, as a pendulum's do. The nearest few then stand for them.
const MOST_HELD: usize = 9;
const NEAREST: usize = 5;
/// How far the window reaches from the origin, where nothing gives a scale.
const UNIT_REACH: f64 = 3.0;
/// The room beside the outermost equilibria, and on each side of a row of them, in spacings.
const MARGIN: f64 = 0.8;
const ROW_MARGIN: f64 = 1.3;
/// Equilibria that spread one way by less than this share of the other way stand in a row.
const THIN: f64 = 0.25;
/// Orbits that are flattened by less than this factor are given a square window.
const NEARLY_ROUND: f64 = 1.5;
/// A quadrant reaches so far beyond the largest equilibrium, and beyond one that orbits circle.
const QUADRANT_REACH: [f64; 2] = [1.25, 3.0];
/// The strip behind a quadrant's axes, as a share of the window.
const STRIP: f64 = 0.04;
/// An orbit is followed from beside so many sources, for so many times the time in which it grows by e.
const MOST_SOURCES: usize = 2;
const GROWTH_TIMES: f64 = 30.0;
const MOST_STEPS: u64 = 600;
/// An orbit has settled if its second half is no more than this much larger than its first.
const SETTLED: f64 = 1.1;
const CYCLE_MARGIN: f64 = 0.25;

/// The plane's own window plays no part.
#[derive(PartialEq)]
pub struct OverviewOf(pub Plane);

pub struct Overview {
    pub window: [Interval; 2],
    /// The unknowns are like populations, so only the first quadrant is shown.
    pub is_quadrant: bool,
}

impl Analysis for OverviewOf {
    type Finding = Overview;

    fn run(&self, study: &mut Study) -> Studied<Overview> {
        let plane = self.0.through([Interval::new(-USUAL, USUAL); 2]);
        let rests = nearest(rests(study, &plane)?);
        let places: Vec<Point> = rests.iter().map(|rest| rest.0).collect();
        let is_quadrant =
            is_of_populations(&plane) && places.as_flattened().iter().all(|&value| value >= 0.0);
        let mut window = if is_quadrant { quadrant(&plane, &rests) } else { around(&plane, &places) };
        let is_source = |rest: &&Rest| rest.1.decaying_and_growing() == (0, 2) && !plane.is_linear();
        for source in rests.iter().filter(is_source).take(MOST_SOURCES) {
            let Some(cycle) = settled_extent(study, &plane.through(window), source)? else { continue };
            window = [0, 1].map(|axis| match cycle[axis].padded(CYCLE_MARGIN) {
                room if is_quadrant => window[axis].union(from_zero(room.high())),
                room if rests.len() == 1 => room,
                room => window[axis].union(room),
            });
        }
        Ok(Overview { window, is_quadrant })
    }
}

type Rest = (Point, Linearisation);

/// Simple equilibria at every scale. A multiple one looks like many as the scale shrinks, so those are
/// sought only among the usual numbers.
fn rests(study: &mut Study, plane: &Plane) -> Studied<Vec<Rest>> {
    let usual = study.find(EquilibriaIn(plane.clone()))?;
    let mut rests: Vec<Rest> =
        usual.points.iter().map(|one| (one.point(), one.linearisation.clone())).collect();
    if rests.len() > MOST_HELD {
        return Ok(rests);
    }
    let alike = (-DECADES..=DECADES).map(|power| ([power; 2], SEEDS_AT_A_SCALE));
    let thousands = || (-DECADES..=DECADES).step_by(3);
    let apart = thousands().flat_map(|across| thousands().map(move |up| ([across, up], 1)));
    for (powers, seeds) in alike.chain(apart) {
        study.tick(0.0)?;
        let scales = powers.map(|power| libm::exp10(power.into()));
        let field = Field { scales: scales.into(), ..plane.equations() };
        for index in 0..seeds {
            let seed = [0, 1].map(|axis| scales[axis] * (3.0 - 6.0 * kronecker::coordinate(index, axis)));
            let Some(at) = newton::root(&field, &seed, SCALE_REACH) else { continue };
            let is_resolved =
                (0..2).all(|axis| at[axis] == 0.0 || at[axis].abs() * SCALE_REACH > scales[axis]);
            let is_known =
                |rest: &Rest| (0..2).all(|axis| (rest.0[axis] - at[axis]).abs() <= SAME * at[axis].abs());
            if is_resolved && is_balanced(plane, [at[0], at[1]]) && !rests.iter().any(is_known) {
                let linearisation = Linearisation::at(&field, &at, false);
                rests.extend((!linearisation.is_singular()).then_some(([at[0], at[1]], linearisation)));
            }
        }
    }
    Ok(rests)
}

/// Whether each rate is a mere remainder of its terms. Newton's method judges by the scales, and one that is far
/// too large for its unknown lets anything pass.
fn is_balanced(plane: &Plane, at: Point) -> bool {
    let (rates, jacobian) = (plane.field(at), plane.jacobian(at));
    let terms = |row: usize| (jacobian[2 * row] * at[0]).abs() + (jacobian[2 * row + 1] * at[1]).abs();
    (0..2).all(|row| rates[row].abs() <= REMAINDER * terms(row))
}

fn nearest(mut rests: Vec<Rest>) -> Vec<Rest> {
    let distance = |rest: &Rest| libm::hypot(rest.0[0], rest.0[1]);
    rests.order_by(|a, b| distance(a).total_cmp(&distance(b)));
    if rests.len() > MOST_HELD {
        let farthest = distance(&rests[NEAREST - 1]) * (1.0 + SAME);
        rests.retain(|rest| distance(rest) <= farthest);
    }
    rests
}

/// Whether each unknown stays 0 once it is, and yet feels the other.
fn is_of_populations(plane: &Plane) -> bool {
    let keeps_axes = plane
        .scatter()
        .all(|[x, y]| plane.field([0.0, y.abs()])[0] == 0.0 && plane.field([x.abs(), 0.0])[1] == 0.0);
    let is_coupled = |at: Point| matches!(plane.jacobian(at), [_, b, c, _] if b != 0.0 && c != 0.0);
    keeps_axes && plane.scatter().any(is_coupled)
}

fn from_zero(high: f64) -> Interval {
    Interval::new(-STRIP * high, high)
}

fn quadrant(plane: &Plane, rests: &[Rest]) -> [Interval; 2] {
    let reach = |axis: usize| {
        let is_circled = |rest: &Rest| matches!(rest.1.kind, Kind::Spiral | Kind::ImaginaryPair);
        let held = rests.iter().map(|rest| QUADRANT_REACH[usize::from(is_circled(rest))] * rest.0[axis]);
        held.fold(0.0, f64::max)
    };
    // An epidemic rests all along an axis, and what matters is the threshold at which the other rate turns.
    let threshold = |axis: usize| {
        let other_rate = |value: f64| plane.field([[value, 1.0], [1.0, value]][axis])[1 - axis];
        QUADRANT_REACH[1]
            * scalar::landmarks(&other_rate).into_iter().find(|&value| value > 0.0).unwrap_or(0.0)
    };
    let mut highs = [0, 1].map(reach);
    if highs == [0.0; 2] {
        highs = [0, 1].map(threshold);
    }
    let either = [largest(&highs), UNIT_REACH];
    highs.map(|high| from_zero(if high > 0.0 { high } else { either[usize::from(either[0] == 0.0)] }))
}

fn around(plane: &Plane, places: &[Point]) -> [Interval; 2] {
    let places = if places.is_empty() { &[[0.0; 2]] } else { places };
    let [across, up] = [0, 1].map(|axis| {
        let mut values: Vec<f64> = places.iter().map(|at| at[axis]).collect();
        values.order_by(f64::total_cmp);
        values.dedup_by(|a, b| (*a - *b).abs() <= SAME * a.abs());
        let (low, high) = (values[0], values[values.len() - 1]);
        // A single value has only its distance from 0 to give it a scale.
        let spacing = if low == high { low.abs() } else { (high - low) / (values.len() - 1) as f64 };
        let margin = if low == high { ROW_MARGIN } else { MARGIN };
        (low.midpoint(high), (high - low) / 2.0 + margin * spacing, spacing)
    });
    let (middle, mut reach, spacing) = ([across.0, up.0], [across.1, up.1], [across.2, up.2]);
    let shape = height_for_width(plane, places[0]);
    if spacing == [0.0; 2] {
        let shape = shape.unwrap_or(1.0);
        reach = [UNIT_REACH, UNIT_REACH * shape];
    }
    for axis in 0..2 {
        let shape = shape.or((spacing[axis] == 0.0).then_some(1.0)).map(|shape| [1.0 / shape, shape][axis]);
        let natural = shape.unwrap_or(0.0) * spacing[1 - axis];
        if spacing[axis] < THIN * natural {
            reach[axis] = reach[axis].max(ROW_MARGIN * natural);
        }
    }
    [0, 1].map(|axis| Interval::new(middle[axis] - reach[axis], middle[axis] + reach[axis]))
}

/// The shape of the orbits near a point, from how strongly each unknown drives the other. For x″ = −ω²x it is ω.
fn height_for_width(plane: &Plane, at: Point) -> Option<f64> {
    let [_, b, c, _] = plane.jacobian(at);
    let shape = (c / b).abs().sqrt();
    let is_round = (1.0 / NEARLY_ROUND..=NEARLY_ROUND).contains(&shape);
    shape.is_normal().then_some(if is_round { 1.0 } else { shape })
}

/// The extent of an orbit that leaves a source, if it stays bounded.
fn settled_extent(study: &mut Study, plane: &Plane, (at, source): &Rest) -> Studied<Option<[Interval; 2]>> {
    let slowest = source.eigenvalues.iter().map(|value| value.re).fold(f64::MAX, f64::min);
    let start = [0, 1].map(|axis| at[axis] + 0.01 * plane.widths()[axis]);
    let model = plane.model.starting_from(0.0, &plane.ordered(&start), (0.0, GROWTH_TIMES / slowest));
    let narrowest = plane.widths()[0].min(plane.widths()[1]);
    let settings = within(1e-5, 1e-8 * narrowest, MOST_STEPS);
    let solved = study.solve(&model, &settings.by(ode::Method::DOPRI5), None)?;
    let extent = |rows: usize| {
        [0, 1].map(|axis| {
            let values = (0..rows).map(|row| plane.ordered(solved.state(row))[axis]);
            Interval::holding(values.chain([at[axis]])).unwrap_or_default()
        })
    };
    let (early, whole) = (extent(solved.len() / 2), extent(solved.len()));
    let has_settled = (0..2).all(|axis| whole[axis].width() <= SETTLED * early[axis].width());
    let is_sound = matches!(solved.outcome.kind, OutcomeKind::Finished | OutcomeKind::Limit);
    Ok((has_settled && is_sound).then_some(whole))
}
