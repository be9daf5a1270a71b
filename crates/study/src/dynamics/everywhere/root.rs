//! What to make of a point at which Newton's method has stopped. Each test measures an unknown by its own size.

use super::rates::{Rates, rates};
use crate::dynamics::equilibria::is_isolated;
use crate::dynamics::field::distance;
use crate::dynamics::linearisation::{Kind, Linearisation};
use lang::Model;
use numeric::Interval;
use numeric::linear::{dot, irregular, largest};
use numeric::newton::{self, System};
use numeric::rounding::round_to;
use std::cmp::Ordering;

/// The scale in which an unknown at 0 is polished, and the finest for any other.
const SCALE_OF_ZERO: f64 = 1e-6;
const FINEST_SCALE: f64 = 1e-12;
const MOST_POLISHINGS: usize = 4;
/// Below this, an unknown that the equations allow to be 0 is the round-off of numbers near 1.
const DUST: f64 = 1e-14;
/// Roots that differ by less than the first share are one, and by more than the second are two.
const APART: [f64; 2] = [1e-10, 1e-2];
/// Moving a point by this share stirs the round-off of its rates.
const STIR: f64 = 1e-7;
/// A root is linearised in a scale of no more than so many times the distance to the next.
const ELBOW_ROOM: f64 = 1e4;
/// What looks like a jump may be smooth in a scale that is smaller by this factor.
const CLOSER: f64 = 1e-6;
/// A rate that sets in below the first has only been rounded to 0, and so has any that is flat beyond the second.
const FAINT: f64 = 1e-10;
const REMOTE: f64 = 1e12;
/// A walk off a flat stretch takes steps of this factor.
const STRIDE: f64 = 1.1;
const MOST_STRIDES: i32 = 300;

/// The size of each unknown. One at 0 has that of its window, or 1.
pub fn own_scales(model: &Model, at: &[f64]) -> Vec<f64> {
    let of_zero = |j: usize| model.window(j).map_or(1.0, Interval::width);
    (0..at.len()).map(|j| if at[j] == 0.0 { of_zero(j) } else { at[j].abs() }).collect()
}

/// The root again, in its own scale: one far too large for an unknown lets almost anything pass.
pub fn polished(model: &Model, mut at: Vec<f64>) -> Option<Vec<f64>> {
    let in_scale = |at: &[f64]| {
        let scale = |&value: &f64| if value == 0.0 { SCALE_OF_ZERO } else { value.abs().max(FINEST_SCALE) };
        Rates::new(model, at.iter().map(scale).collect())
    };
    for _ in 0..MOST_POLISHINGS {
        let mut next = newton::root(&in_scale(&at), &at, f64::INFINITY)?;
        // Each unknown is rounded as far as that makes no difference.
        for j in 0..at.len() {
            let with = |value: f64| [&next[..j], &[value], &next[j + 1..]].concat();
            let (zeroed, rounded) = (with(0.0), with(round_to(next[j], 4)));
            let holds = |at: &[f64]| (0..at.len()).all(|row| newton::holds(&in_scale(at), at, row));
            if next[j] == 0.0 || next[j].abs() < DUST && holds(&zeroed) || is_level(model, &next, &zeroed) {
                next = zeroed;
            } else if is_no_worse(model, &rounded, &next) && are_one(model, &rounded, &next) {
                next = rounded;
            }
        }
        let has_settled = at.iter().zip(&next).all(|(old, new)| (new - old).abs() <= old.abs() / 2.0);
        if has_settled {
            return Some(next);
        }
        at = next;
    }
    None
}

fn is_no_worse(model: &Model, at: &[f64], than: &[f64]) -> bool {
    rates(model, at).iter().zip(rates(model, than)).all(|(rate, other)| rate.abs() <= other.abs())
}

fn difference(a: f64, b: f64) -> f64 {
    if a == b { 0.0 } else { (a - b).abs() / a.abs().max(b.abs()) }
}

/// Whether `other` is the `root` again. Round-off smears a multiple root, but a close pair has a hump between.
pub fn are_one(model: &Model, root: &[f64], other: &[f64]) -> bool {
    let apart = root.iter().zip(other).map(|(&a, &b)| difference(a, b)).fold(0.0, f64::max);
    apart <= APART[0] || apart <= APART[1] && is_level(model, root, other)
}

/// By the first unknown in which they differ by more than round-off.
pub fn order(a: &[f64], b: &[f64]) -> Ordering {
    let rounded = |at: &[f64]| at.iter().map(|&value| round_to(value, 10)).collect::<Vec<_>>();
    rounded(a).partial_cmp(&rounded(b)).unwrap_or(Ordering::Equal)
}

/// The round-off of each rate near a root, from fourth differences, which leave nothing of a smooth function.
fn noise(model: &Model, root: &[f64]) -> Vec<f64> {
    let stirred = |k: i32| {
        let moved = root.iter().enumerate().map(|(j, at)| at * (1.0 + f64::from(k) * STIR * irregular(j)));
        rates(model, &moved.collect::<Vec<_>>())
    };
    let samples: Vec<Vec<f64>> = (-5..=5).map(stirred).collect();
    let of_row = |row: usize| {
        let fourth = |five: &[Vec<f64>]| {
            five.iter()
                .zip([1.0, -4.0, 6.0, -4.0, 1.0])
                .map(|(rates, weight)| weight * rates[row])
                .sum::<f64>()
        };
        samples.windows(5).map(|five| fourth(five).abs()).fold(4.0 * samples[5][row].abs(), f64::max)
    };
    (0..root.len()).map(of_row).collect()
}

/// Whether the rates are mere round-off all the way from a root to another point.
fn is_level(model: &Model, root: &[f64], to: &[f64]) -> bool {
    let noise = noise(model, root);
    if !rates(model, to).iter().zip(&noise).all(|(rate, noise)| rate.abs() <= *noise) {
        return false;
    }
    let way: Vec<f64> = root.iter().zip(to).map(|(from, to)| to - from).collect();
    let (n, equations) = (root.len(), Rates::new(model, Vec::new()));
    let stops = [0.0, 0.13, 0.37, 0.71, 0.9, 1.0].map(|share| {
        let at: Vec<f64> = (0..n).map(|j| root[j] + share * way[j]).collect();
        (equations.values(&at), equations.jacobian(&at))
    });
    (0..n).all(|row| {
        let hump = largest(&stops.each_ref().map(|(rates, _)| rates[row]));
        let slopes = stops.each_ref().map(|(_, jacobian)| dot(&jacobian[row * n..][..n], &way));
        // By Rolle's theorem, a real hump has a slope of each sign.
        let turns = slopes.iter().any(|&slope| slope < 0.0) && slopes.iter().any(|&slope| slope > 0.0);
        hump <= noise[row] || hump < DUST && !turns
    })
}

pub enum Verdict {
    Isolated,
    OnContinuum,
    /// The field only tends to 0, as exp(−x) does, and has been rounded to it.
    Faded,
}

pub fn judge(model: &Model, at: &[f64]) -> Verdict {
    let (n, all) = (at.len(), (0..at.len()).collect::<Vec<_>>());
    let along_axes = (0..n).any(|axis| fades(model, at, &[axis], &all));
    if along_axes || n > 1 && (0..n).any(|row| fades(model, at, &all, &[row])) {
        return Verdict::Faded;
    }
    let is_alone = !linearisation(model, at, &[], false).is_singular()
        || is_isolated(&Rates::new(model, own_scales(model, at)), at);
    if is_alone { Verdict::Isolated } else { Verdict::OnContinuum }
}

/// Whether some `rows` are flat as some `axes` grow or shrink, and then set in too faintly to be a real edge.
fn fades(model: &Model, at: &[f64], axes: &[usize], rows: &[usize]) -> bool {
    if axes.iter().all(|&j| at[j] == 0.0) {
        return false;
    }
    let picked = |strides: f64| {
        let mut moved = at.to_vec();
        axes.iter().for_each(|&j| moved[j] *= libm::pow(STRIDE, strides * irregular(j).abs()));
        let all = rates(model, &moved);
        rows.iter().map(|&row| all[row]).collect::<Vec<_>>()
    };
    let here = picked(0.0);
    // A map's rate is a difference from the unknown itself.
    let faint = FAINT * if model.is_discrete() { largest(at).max(1.0) } else { 1.0 };
    let is_flat = |there: &Vec<f64>| there.iter().zip(&here).all(|(there, here)| there.abs() <= here.abs());
    let sets_in_faintly = |sense: i32| {
        let first = (1..MOST_STRIDES).map(|k| picked((sense * k).into())).find(|there| !is_flat(there));
        first.is_some_and(|there| largest(&there) < faint)
    };
    (1..=5).flat_map(|k| [-0.1, 0.1].map(|step| step * f64::from(k))).any(|strides| is_flat(&picked(strides)))
        && (largest(at) > REMOTE || [-1, 1].into_iter().any(sets_in_faintly))
}

/// In a scale small enough to leave the `others` out.
pub fn linearisation(model: &Model, at: &[f64], others: &[Vec<f64>], is_linear: bool) -> Linearisation {
    let own = own_scales(model, at);
    let apart = others.iter().filter(|other| *other != at).map(|other| distance(&own, at, other));
    let share = apart.map(|apart| ELBOW_ROOM * apart).fold(1.0, f64::min);
    let within = |factor: f64| {
        let scales = own.iter().map(|scale| factor * share * scale).collect();
        Linearisation::at(&Rates::new(model, scales), at, is_linear)
    };
    let first = within(1.0);
    let closer = (first.kind == Kind::NotSmooth).then(|| within(CLOSER));
    closer.filter(|closer| !closer.is_singular()).unwrap_or(first)
}
