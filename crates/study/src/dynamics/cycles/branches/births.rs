//! The first cycle of a branch: beside a Hopf point, or beside a cycle that is run twice.

use super::curve::{Family, Loops, parameter};
use super::finding::{CycleDoubt, CyclePoint};
use crate::dynamics::cycles::cycle::{Cycle, Stability};
use crate::dynamics::cycles::sections::Sections;
use crate::dynamics::cycles::track::Track;
use crate::dynamics::lyapunov::eigenvector;
use numeric::continuation::Station;
use numeric::linear::eigenvalues;
use numeric::{Complex, Sort};
use std::f64::consts::TAU;

const POINTS_OF_AN_ELLIPSE: u32 = 96;
/// The first cycle is tried at this share of the units, and then larger or smaller, so many times.
const FIRST_SIZE: f64 = 0.01;
const RESIZING: f64 = 4.0;
const MOST_SIZES: usize = 14;
/// It lies between these shares of the range from the Hopf point, with a period that differs by less than this share.
pub const OFF_THE_POINT: [f64; 2] = [1e-6, 3e-4];
pub const OFF_THE_PERIOD: f64 = 0.01;
/// At a located doubling the multiplier is at least this near −1.
const NEAR_ONE: f64 = 0.02;
/// How far apart the two turns of a doubled cycle are tried, in sizes of the loop.
const SPLITS: [f64; 3] = [0.01, 0.002, 0.0004];

/// A Hopf point, as a cycle of no size.
pub fn at_rest(family: Family, value: f64, state: &[f64], frequency: f64) -> CyclePoint {
    let (n, period) = (state.len(), TAU / frequency);
    let mut matrix = vec![0.0; n * n];
    family.flow(value).jacobian(state, &mut matrix);
    let mut values = eigenvalues(&matrix, n).unwrap_or_default();
    let off = |value: &Complex| (value - Complex::new(0.0, frequency)).norm();
    values.order_by(|a, b| off(a).total_cmp(&off(b)));
    let multiplier = |value: &Complex| turned(period * value.im) * libm::exp(period * value.re).min(f64::MAX);
    let mut multipliers: Vec<Complex> = values.iter().skip(1).map(multiplier).collect();
    multipliers.order_by(|a, b| b.norm().total_cmp(&a.norm()));
    let (states, extremes) = (vec![state.to_vec(); 2], state.iter().map(|&value| [value; 2]).collect());
    let (stability, times) = (Stability::Undecided, vec![0.0, period]);
    CyclePoint { parameter: value, cycle: Cycle { period, multipliers, stability, states, times, extremes } }
}

fn turned(angle: f64) -> Complex {
    Complex::new(libm::cos(angle), libm::sin(angle))
}

/// Corrects the ellipse of the linearisation, at a size at which it is still nearly right. The station faces outward.
/// Closed orbits can fill a region only if the first Lyapunov coefficient is 0, which `may_be_centre` says.
pub fn beside_hopf<'a>(
    family: Family<'a>,
    hopf: &CyclePoint,
    may_be_centre: bool,
) -> Result<(Loops<'a>, Station), CycleDoubt> {
    let (value, centre, period) = (hopf.parameter, &hopf.cycle.states[0], hopf.cycle.period);
    let (n, mut matrix) = (centre.len(), vec![0.0; centre.len().pow(2)]);
    family.flow(value).jacobian(centre, &mut matrix);
    let mode = eigenvector(&matrix, Complex::new(0.0, TAU / period));
    let widest = mode.iter().zip(family.units).map(|(entry, unit)| entry.norm() / unit).fold(0.0, f64::max);
    let attempt = |size: f64| {
        let mut track = Track::default();
        for share in (0..=POINTS_OF_AN_ELLIPSE).map(|k| f64::from(k) / f64::from(POINTS_OF_AN_ELLIPSE)) {
            let offset = |j: usize| size / widest * (mode[j] * turned(TAU * share)).re;
            track.push(share * period, (0..n).map(|j| centre[j] + offset(j)).collect());
        }
        let sections = Sections::along(family.flow(value), &track, family.units)?;
        let middle = sections.chart.place(centre);
        let outward =
            sections.planes.iter().flat_map(|plane| plane.coordinates(&middle)).map(|inward| -inward);
        let way: Vec<f64> = outward.chain([0.0; 2]).collect();
        let guess = [vec![0.0; sections.size()], vec![libm::log(period), value]].concat();
        let mut loops = Loops::new(family, sections);
        let station = loops.start(&guess, &way)?;
        let is_alike = (station.at[guess.len() - 2] - libm::log(period)).abs() < OFF_THE_PERIOD;
        let off = (parameter(&station) - value).abs() / family.range.width();
        (is_alike && off < OFF_THE_POINT[1]).then_some((loops, station, off))
    };
    let (mut size, mut ceiling, mut best) = (FIRST_SIZE, f64::INFINITY, None);
    for _ in 0..MOST_SIZES {
        match attempt(size) {
            Some((loops, station, off)) if off >= OFF_THE_POINT[0] => return Ok((loops, station)),
            Some(found) => (best, size) = (Some(found), size * RESIZING),
            None => (ceiling, size) = (size, size / RESIZING),
        }
        if size >= ceiling {
            break;
        }
    }
    match best {
        Some((loops, station, off)) if off >= OFF_THE_POINT[0] / 1e3 => Ok((loops, station)),
        Some(_) if may_be_centre => Err(CycleDoubt::Family(value)),
        _ => Err(CycleDoubt::Unstarted(value)),
    }
}

/// A cycle with a multiplier of −1, as it was cut.
pub struct Doubling {
    pub sections: Sections,
    pub at: Vec<f64>,
    pub point: CyclePoint,
}

impl Doubling {
    /// Whether the cycle repels on both sides of it. So do the doubled ones, which no solution will show, and such
    /// doublings come in crowds near a saddle's loop.
    pub fn is_of_a_saddle(&self) -> bool {
        self.point.cycle.multipliers.iter().filter(|value| value.norm() > 1.0 - NEAR_ONE).count() > 1
    }

    /// The cycle itself, with the period of two turns.
    pub fn twice(&self) -> CyclePoint {
        let mut point = self.point.clone();
        let Cycle { period, multipliers, states, times, .. } = &mut point.cycle;
        states.extend_from_within(1..);
        times.extend(self.point.cycle.times[1..].iter().map(|t| t + *period));
        *period *= 2.0;
        multipliers.iter_mut().for_each(|value| *value *= *value);
        point
    }

    /// Parts the two turns along the direction that the doubled equations leave free.
    pub fn beside<'a>(&self, family: Family<'a>) -> Option<(Loops<'a>, Station)> {
        let (coordinates, rest) = self.at.split_at(self.at.len() - 2);
        let at = [coordinates, coordinates, &[rest[0] + libm::log(2.0), rest[1]]].concat();
        let mut loops = Loops::new(family, self.sections.twice());
        let way = [loops.shot(&at)?.free_direction(&loops.sections)?, vec![0.0; 2]].concat();
        let station = SPLITS.into_iter().find_map(|split| {
            let guess: Vec<f64> = at.iter().zip(&way).map(|(at, way)| at + split * way).collect();
            loops.start(&guess, &way).filter(|station| station.distance(&station.at, &guess) < 2.0 * split)
        })?;
        Some((loops, station))
    }
}
