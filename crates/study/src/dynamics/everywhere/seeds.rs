//! Where Newton's method starts.

use super::rates::rates;
use super::root::own_scales;
use lang::Model;
use numeric::linear::irregular;
use numeric::roots::{self, Landmark};
use numeric::split_mix::{GAMMA, draw};
use numeric::{Interval, Sort, kronecker};

/// Powers of 10, the usual ones first.
const POWERS: [i32; 19] = [0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6, -6, 7, -7, 8, -8, 9, -9];
/// One unknown is scanned up to each of these powers of 10.
const SCANS: [i32; 8] = [1, -1, 3, -4, 6, -7, 9, 12];
/// A seed lies within so many scales of 0.
const SPREAD: f64 = 3.0;
/// A root's neighbours are sought at these shares of its size.
const OFFSETS: [f64; 3] = [0.6, 3e-2, 1e-4];
/// A new root is crossed with so many of the nearest.
const PARTNERS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// Enough for a linear system.
    Least,
    Quick,
    Thorough,
}

#[derive(Clone)]
pub struct Seed {
    pub at: Vec<f64>,
    pub scales: Vec<f64>,
    /// See `Rates::deflate`.
    pub is_deflated: bool,
}

fn seed(model: &Model, at: Vec<f64>, is_deflated: bool) -> Seed {
    Seed { scales: own_scales(model, &at), at, is_deflated }
}

/// The hints, the origin, the start, and then a scatter.
pub fn first(model: &Model, effort: Effort, hints: &[Vec<f64>]) -> Vec<Seed> {
    let n = model.unknowns().len();
    let mut places = [hints, &[vec![0.0; n]]].concat();
    places.extend(model.has_start().then(|| model.initial_state().to_vec()));
    if n == 1 && effort != Effort::Least {
        places.extend(scanned(model, effort).into_iter().map(|at| vec![at]));
    }
    let count = match effort {
        Effort::Least => 2,
        Effort::Quick => 12 * n.min(4),
        Effort::Thorough => 80 * n.min(6),
    };
    let scatter = (0..count as u32).map(|index| scattered(model, index));
    places.into_iter().map(|at| seed(model, at, false)).chain(scatter).collect()
}

fn scanned(model: &Model, effort: Effort) -> Vec<f64> {
    let scans = &SCANS[..if effort == Effort::Quick { 1 } else { SCANS.len() }];
    let around_zero =
        scans.iter().map(|&power| Interval::new(-1.0, 1.0).zoomed(0.5, libm::exp10(power.into())));
    let marks = model.window(0).into_iter().chain(around_zero).flat_map(|side| {
        let mut marks = roots::find(&|x| rates(model, &[x])[0], side);
        marks.retain(|mark| matches!(mark, Landmark::Root(..) | Landmark::Stretch(..)));
        marks.order_by(|a, b| a.ends()[0].abs().total_cmp(&b.ends()[0].abs()));
        marks
    });
    marks.map(|mark| mark.ends()[0].midpoint(mark.ends()[1])).collect()
}

/// In turn: of the start's size or of 1; all of one other size; and each unknown of a size of its own.
fn scattered(model: &Model, index: u32) -> Seed {
    let n = model.unknowns().len();
    let (style, turn) = (index % 3, index as usize / 3);
    let chance =
        |j: usize, salt: u64| draw(GAMMA.wrapping_mul((u64::from(index) * 64 + j as u64) * 4 + salt)) as u32;
    let scale = |j: usize| {
        let typed = Some(model.initial_state()[j].abs()).filter(|size| size.is_normal() && turn % 4 < 2);
        match style {
            0 => typed.unwrap_or(1.0),
            1 => libm::exp10(POWERS[(turn + 1) % POWERS.len()].into()),
            _ => libm::exp10(POWERS[chance(j, 1) as usize % POWERS.len()].into()),
        }
    };
    // Many models mean something only where all is positive.
    let is_positive = index.is_multiple_of(2);
    let entry = |j: usize| {
        let share = if n <= 3 {
            kronecker::coordinate(index + 1, j)
        } else {
            f64::from(chance(j, 2)) / f64::from(u32::MAX)
        };
        let free = SPREAD * scale(j) * if is_positive { share } else { 2.0 * share - 1.0 };
        match model.window(j) {
            Some(side) if style == 0 || !side.contains(free) => (side.at(share), side.width()),
            _ if turn % 5 == 4 && chance(j, 3).is_multiple_of(2) => (0.0, scale(j)),
            _ => (free, scale(j)),
        }
    };
    let (at, scales) = (0..n).map(entry).unzip();
    Seed { at, scales, is_deflated: index % 7 != 6 }
}

/// Seeds for the roots that often go with one: its close neighbours, its mirror images, those with one unknown more
/// or fewer at 0, and those between it and the `earlier` ones.
pub fn beside(model: &Model, effort: Effort, root: &[f64], earlier: &[&[f64]]) -> Vec<Seed> {
    let (n, scales) = (root.len(), own_scales(model, root));
    let with = |j: usize, value: f64| [&root[..j], &[value], &root[j + 1..]].concat();
    let mut seeds = Vec::new();
    for j in 0..n {
        seeds.push(seed(
            model,
            with(j, if root[j] == 0.0 { scales[j] * irregular(j).abs() } else { 0.0 }),
            true,
        ));
        if effort == Effort::Thorough {
            seeds.push(seed(model, with(j, if root[j] == 0.0 { -scales[j] } else { -root[j] }), true));
        }
    }
    let mut places = vec![root.iter().map(|value| -value).collect::<Vec<_>>()];
    for offset in OFFSETS.iter().take(if effort == Effort::Quick { 1 } else { OFFSETS.len() }) {
        for side in [-offset, *offset] {
            places.push((0..n).map(|j| root[j] + side * scales[j] * irregular(j)).collect());
        }
    }
    let distance = |other: &[f64]| (0..n).map(|j| (other[j] - root[j]) / scales[j]).fold(0.0, libm::hypot);
    let mut partners = earlier.to_vec();
    partners.order_by(|a, b| distance(a).total_cmp(&distance(b)));
    for other in partners.into_iter().take(if effort == Effort::Quick { 1 } else { PARTNERS }) {
        places.extend(
            [0.5, -1.0].map(|share| (0..n).map(|j| root[j] + share * (other[j] - root[j])).collect()),
        );
        if effort == Effort::Thorough && n > 1 {
            places.extend((0..n).filter(|&j| other[j] != root[j]).take(PARTNERS).map(|j| with(j, other[j])));
        }
    }
    seeds.extend(places.into_iter().map(|at| seed(model, at, false)));
    seeds
}
