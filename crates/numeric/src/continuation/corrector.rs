//! Newton's method from a guess to the curve, and the steps and searches that are made of it.

use super::Station;
use crate::illinois::Illinois;
use crate::linear::{Band, Lu, all_finite, dot, largest};
use std::f64::consts::PI;

const MOST_ITERATIONS: usize = 10;
/// Each correction must be less than this share of the last.
const CONTRACTION: f64 = 0.7;
/// A curve may be taken up beside a singular point. There the second correction is as large as the first, however near
/// the guess, and only then does the iteration converge.
const FREE_AT_A_START: usize = 2;
/// Corrections that stop shrinking within this many tolerances are the noise of the equations.
const NOISE: f64 = 1e3;
/// A zero is bracketed to this share of the tolerance.
const TIGHTER: f64 = 0.01;
/// The angle by which the noise of the equations may turn a tangent.
const ASKEW: f64 = 1e-4;

/// n equations in n + 1 unknowns.
pub trait Curve {
    /// Why the work is called off.
    type Error;

    /// Writes the n values, and their Jacobian in n rows of n + 1. Where there are none, it writes NaN in either.
    fn evaluate(&mut self, at: &[f64], values: &mut [f64], jacobian: &mut [f64]) -> Result<(), Self::Error>;

    /// For each unknown, the change that counts as large near this point.
    fn scales(&self, at: &[f64]) -> Vec<f64>;
}

type Sought<C> = Result<Option<Station>, <C as Curve>::Error>;

/// The point of the curve that lies from `guess` at right angles to `direction`, facing that way. With the
/// direction of one axis, that unknown is held fixed.
pub fn start<C: Curve>(curve: &mut C, guess: &[f64], direction: &[f64], tolerance: f64) -> Sought<C> {
    let scales = curve.scales(guess);
    correct(curve, guess.to_vec(), direction, &scales, Aim { tolerance, free: FREE_AT_A_START }, None)
}

/// One step of a given length. `iterates` gains the prediction, and then each correction of it.
pub fn step<C: Curve>(
    curve: &mut C,
    from: &Station,
    length: f64,
    tolerance: f64,
    iterates: Option<&mut Vec<Vec<f64>>>,
) -> Sought<C> {
    let guess = from.at.iter().zip(&from.tangent).map(|(at, tangent)| at + length * tangent).collect();
    correct(curve, guess, &from.tangent, &from.scales, Aim::near(tolerance), iterates)
}

/// The point of the curve a `share` of the way from one station to the next.
pub fn between<C: Curve>(curve: &mut C, [from, to]: [&Station; 2], share: f64, tolerance: f64) -> Sought<C> {
    correct(curve, from.towards(to, share), &from.tangent, &from.scales, Aim::near(tolerance), None)
}

/// The last two stations on either side of where `test` changes sign between two neighbours. They are all but one
/// point, unless the test or the curve jumps there, or the corrector fails, as it may very near a branch point.
pub fn locate<C: Curve>(
    curve: &mut C,
    [from, to]: [&Station; 2],
    tolerance: f64,
    mut test: impl FnMut(&mut C, &Station) -> Result<f64, C::Error>,
) -> Result<[Station; 2], C::Error> {
    let (first, last) = (test(curve, from)?, test(curve, to)?);
    let mut bracket = Illinois::new((0.0, first), (from.ahead(&to.at), last), TIGHTER * tolerance);
    let mut ends = [from.clone(), to.clone()];
    while let Some(place) = bracket.propose() {
        let (low, width) = (bracket.before.0, bracket.after.0 - bracket.before.0);
        let share = (place - low) / width;
        let mut found = None;
        let bend = ends[0].angle(&ends[1].tangent);
        // Beside a branch point a trial may fail, or land on the other curve. It is then made further off.
        for (share, leeway) in
            [(share, 0.2 * bend + ASKEW), (0.95 * share + 0.025, 0.2 * bend + ASKEW), (0.5, PI)]
        {
            let (guess, heading) = (ends[0].towards(&ends[1], share), ends[0].heading(&ends[1], share));
            found = correct(curve, guess.clone(), &from.tangent, &from.scales, Aim::near(tolerance), None)?
                .filter(|station| from.distance(&station.at, &guess) <= 0.1 * width + tolerance)
                .filter(|station| station.angle(&heading) <= leeway)
                .map(|station| (low + share * width, station));
            if found.is_some() {
                break;
            }
        }
        let Some((place, station)) = found else { break };
        let value = test(curve, &station)?;
        let has_crossed = (value > 0.0) != (first > 0.0);
        bracket.update((place, value), has_crossed);
        ends[usize::from(has_crossed)] = station;
    }
    Ok(ends)
}

struct Aim {
    tolerance: f64,
    /// So many corrections are made before they must shrink.
    free: usize,
}

impl Aim {
    fn near(tolerance: f64) -> Self {
        Self { tolerance, free: 1 }
    }
}

fn correct<C: Curve>(
    curve: &mut C,
    mut at: Vec<f64>,
    direction: &[f64],
    scales: &[f64],
    Aim { tolerance, free }: Aim,
    mut iterates: Option<&mut Vec<Vec<f64>>>,
) -> Sought<C> {
    let (size, n) = (at.len(), at.len() - 1);
    let (mut change, mut jacobian) = (vec![0.0; size], vec![0.0; n * size]);
    let mut bordered = Bordered::new(direction, scales);
    let mut last = f64::INFINITY;
    for iteration in 0..MOST_ITERATIONS {
        iterates.iter_mut().for_each(|iterates| iterates.push(at.clone()));
        curve.evaluate(&at, &mut change[..n], &mut jacobian)?;
        change[n] = 0.0;
        bordered.factor(&jacobian, scales);
        bordered.correction(&mut change);
        let stride = largest(&change);
        let is_stuck = !stride.is_finite() || iteration >= free && stride >= CONTRACTION * last;
        if is_stuck && stride > NOISE * tolerance {
            break;
        }
        if !is_stuck {
            (0..size).for_each(|j| at[j] += change[j] * scales[j]);
        }
        if is_stuck || stride <= tolerance {
            let own = curve.scales(&at);
            return Ok(bordered.station(at, jacobian, scales, own));
        }
        last = stride;
    }
    Ok(None)
}

/// The scaled Jacobian with a direction for its last row.
struct Bordered {
    matrix: Vec<f64>,
    /// What each row has been divided by, so that the units of the equations do not choose the pivots.
    sizes: Vec<f64>,
    lu: Lu<f64>,
    band: Band,
}

impl Bordered {
    fn new(direction: &[f64], scales: &[f64]) -> Self {
        let size = scales.len();
        let mut matrix = vec![0.0; size * size];
        (0..size).for_each(|j| matrix[(size - 1) * size + j] = direction[j] / scales[j]);
        Self { matrix, sizes: vec![0.0; size - 1], lu: Lu::new(size), band: Band::full(size) }
    }

    fn factor(&mut self, jacobian: &[f64], scales: &[f64]) {
        let rows = self.matrix.chunks_mut(scales.len()).zip(jacobian.chunks(scales.len()));
        for ((row, given), size) in rows.zip(&mut self.sizes) {
            (0..row.len()).for_each(|j| row[j] = given[j] * scales[j]);
            *size = largest(row);
            row.iter_mut().for_each(|entry| *entry /= *size);
        }
        // With no shift, the factors are those of the matrix negated.
        self.lu.factor(0.0, &self.matrix, &self.band);
    }

    /// Turns the values of the equations into Newton's correction, in the scales.
    fn correction(&mut self, values: &mut [f64]) {
        values.iter_mut().zip(&self.sizes).for_each(|(value, size)| *value /= size);
        self.lu.solve(values, &self.band);
    }

    /// `used` are the scales of the factors, and `scales` those of the new point.
    fn station(
        mut self,
        at: Vec<f64>,
        jacobian: Vec<f64>,
        used: &[f64],
        scales: Vec<f64>,
    ) -> Option<Station> {
        let size = at.len();
        let mut tangent = vec![0.0; size];
        tangent[size - 1] = -1.0;
        self.lu.solve(&mut tangent, &self.band);
        let (sign, logarithm) = self.lu.log_determinant();
        let sizes: f64 = self.sizes.iter().map(|&size| libm::log(size)).sum();
        let log_determinant = logarithm + sizes + 0.5 * libm::log(dot(&tangent, &tangent));
        (0..size).for_each(|j| tangent[j] *= used[j]);
        let length = (0..size).map(|j| (tangent[j] / scales[j]).powi(2)).sum::<f64>().sqrt();
        tangent.iter_mut().for_each(|entry| *entry /= length);
        let orientation = if size.is_multiple_of(2) { sign } else { -sign };
        let is_sound = all_finite(&tangent) && length.is_finite();
        is_sound.then_some(Station { at, tangent, scales, jacobian, orientation, log_determinant })
    }
}
