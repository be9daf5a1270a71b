//! What the equations have and no solution shows, so that any two would agree on a wrong answer.
//!
//! There are two ways to lose a growing mode. Rounding can put an unknown exactly on an equilibrium, where it
//! stays when that turns unstable. And an implicit method damps whatever its step does not resolve.

use numeric::linear::{dot, eigenvalues, larger, solve};
use ode::Complex;

use super::sizes::{FADED, SURVEYED, surveyed_rows};
use crate::run::Solved;
use crate::run::solved::Leg;

/// An unknown that changes by less than this share between two looks is held by rounding.
const HELD: f64 = 1e-13;
/// So is one that is smaller than this.
const UNDERFLOW: f64 = 1e-280;
/// The share of an unknown's size at which an error spoils three digits.
const SPOILS: f64 = 1e-3;
/// A step does not resolve a mode for which h|λ| is more than this.
const UNRESOLVED: f64 = 3.0;
/// Eigenvalues of larger systems would cost more than the run.
const MOST_UNKNOWNS: usize = 24;

/// For each leg, the last time before such growth could have carried a rounding error into the third digit.
pub fn horizons(solved: &Solved) -> [Option<f64>; 2] {
    [0, 1].map(|way| horizon(solved, solved.leg(way).filter(|_| has_modes(solved))?))
}

/// The logarithm of all the growth that the fastest mode has had by a time. `None` if that cannot be told.
pub fn growth(solved: &Solved, leg: &Leg, until: f64) -> Option<f64> {
    let (solution, n) = (&leg.solution, solved.model().unknowns().len());
    let last = solution.row_at(until).filter(|_| has_modes(solved))?;
    let (mut jacobian, mut total, stride) = (vec![0.0; n * n], 0.0, last / SURVEYED + 1);
    for row in (0..last).step_by(stride) {
        let elapsed = solution.time(last.min(row + stride)) - solution.time(row);
        solved.jacobian_in(leg, row, &mut jacobian);
        let modes = modes(&jacobian, n, &(0..n).collect::<Vec<_>>());
        total += modes.iter().map(|mode| mode.re * elapsed).fold(0.0, f64::max);
    }
    Some(total)
}

/// The logarithm of how far a small error has been stretched by a time, by the trapezoidal rule on v′ = Jv.
/// A Jacobian that changes can pump an error, as a child does a swing, though none of its modes ever grows.
pub fn stretching(solved: &Solved, leg: &Leg, until: f64) -> Option<f64> {
    let (solution, n) = (&leg.solution, solved.model().unknowns().len());
    let last = solution.row_at(until).filter(|_| has_modes(solved))?;
    let (mut jacobian, mut error, mut total) = (vec![0.0; n * n], vec![1.0; n], 0.0);
    solved.jacobian_in(leg, 0, &mut jacobian);
    for row in 1..=last {
        let half = (solution.time(row) - solution.time(row - 1)) / 2.0;
        let halfway: Vec<f64> =
            jacobian.chunks(n).zip(&error).map(|(slopes, own)| own + half * dot(slopes, &error)).collect();
        solved.jacobian_in(leg, row, &mut jacobian);
        let matrix: Vec<f64> =
            (0..n * n).map(|at| f64::from(at % (n + 1) == 0) - half * jacobian[at]).collect();
        error = solve(&matrix, &halfway)?;
        let length = libm::sqrt(dot(&error, &error));
        error.iter_mut().for_each(|entry| *entry /= length);
        total += libm::log(length);
    }
    Some(total)
}

/// With a delay, ∂f/∂y does not tell what grows.
fn has_modes(solved: &Solved) -> bool {
    solved.model().unknowns().len() <= MOST_UNKNOWNS && !solved.model().has_delays()
}

fn horizon(solved: &Solved, leg: &Leg) -> Option<f64> {
    let (solution, n) = (&leg.solution, solved.model().unknowns().len());
    let (mut jacobian, mut greatest) = (vec![0.0; n * n], vec![0.0; n]);
    // The logarithms of the growth that each held unknown has missed, and of that which steps have damped.
    let (mut missed, mut damped, mut earlier) = (vec![0.0; n], 0.0, 0);
    for row in surveyed_rows(solution).filter(|&row| row > 0) {
        let from = std::mem::replace(&mut earlier, row);
        let (start, before, now) = (solution.state(0), solution.state(from), solution.state(row));
        let (t, elapsed) = (solution.time(from), solution.time(row) - solution.time(from));
        greatest.iter_mut().zip(before).for_each(|(top, value)| *top = larger(*top, value.abs()));
        // One that has never moved is at an exact equilibrium, and has no error to magnify.
        let moved = (0..n).filter(|&i| now[i] != start[i] || greatest[i] > start[i].abs());
        let is_held = |i: &usize| (now[*i] - before[*i]).abs() <= HELD * now[*i].abs() + UNDERFLOW;
        let held: Vec<usize> = moved.clone().filter(is_held).collect();
        (0..n).filter(|i| !held.contains(i)).for_each(|i| missed[i] = 0.0);
        let is_implicit = solution.stats.jacobians > 0;
        if held.is_empty() && !is_implicit {
            continue;
        }
        let middle = from.midpoint(row);
        solved.jacobian_in(leg, middle, &mut jacobian);
        let growth = |modes: &mut dyn Iterator<Item = Complex>| {
            modes.map(|mode| mode.re * elapsed).fold(f64::NEG_INFINITY, f64::max)
        };

        let gain = growth(&mut modes(&jacobian, n, &held).into_iter());
        for &i in &held {
            missed[i] += if gain.is_finite() { gain } else { 0.0 };
            let (error, size) = (HELD * now[i].abs() + UNDERFLOW, larger(now[i].abs(), FADED * greatest[i]));
            if missed[i] > 0.0 && missed[i] > libm::log(SPOILS * size) - libm::log(error) {
                return Some(t);
            }
        }
        if is_implicit {
            let step = (solution.time(middle + 1) - solution.time(middle)).abs();
            let all = modes(&jacobian, n, &moved.collect::<Vec<_>>());
            let mut unresolved =
                all.into_iter().filter(|mode| libm::hypot(mode.re, mode.im) * step > UNRESOLVED);
            damped = larger(0.0, damped + growth(&mut unresolved));
            if damped > libm::log(SPOILS / HELD) {
                return Some(t);
            }
        }
    }
    None
}

/// The eigenvalues of some unknowns' part of a Jacobian. None if they cannot be found.
fn modes(jacobian: &[f64], n: usize, unknowns: &[usize]) -> Vec<Complex> {
    if unknowns.is_empty() {
        return Vec::new();
    }
    let part: Vec<f64> =
        unknowns.iter().flat_map(|i| unknowns.iter().map(move |j| jacobian[i * n + j])).collect();
    eigenvalues(&part, unknowns.len()).unwrap_or_default()
}
