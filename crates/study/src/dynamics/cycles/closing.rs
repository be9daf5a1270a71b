//! From a track that nearly closes to the closed orbit beside it, and what kind of orbit that is.

use super::chart::Chart;
use super::cycle::{Cycle, Stability};
use super::flow::Flow;
use super::sections::{Sections, separation};
use super::shooting::{Shot, excess};
use super::track::Track;
use numeric::Complex;
use std::rc::Rc;

/// A loop that still changes its size after being cut afresh so often is shrinking on to an equilibrium.
const MOST_CUTTINGS: usize = 4;
/// A part of a loop may be the whole orbit if it closes this well. It is if its period divides the loop's this well.
const REPEAT_GAP: f64 = 2e-3;
const REPEAT_PERIOD: f64 = 1e-7;
/// A multiplier within the first of the unit circle decides nothing. Within the second of 1, the neighbours are asked.
const MARGIN: f64 = 1e-6;
const NEAR_ONE: f64 = 1e-3;
/// How far off those neighbours are, in sizes of the loop.
const ASIDE: f64 = 0.01;
/// An orbit at a fold has a multiplier this much nearer to 1 than its neighbours have.
const AT_A_FOLD: f64 = 0.02;
/// The divergence along an orbit of a planar family cancels to this share, or is round-off.
const CANCELLED: [f64; 2] = [1e-3, 1e-13];

/// `units` are the sizes of the unknowns in the model at large.
pub fn close(flow: Flow, rough: &Track, units: &[f64]) -> Option<Cycle> {
    let (mut sections, mut shot) = settle(flow, rough, units)?;
    let track = shot.track();
    for part in track.loops(Some(units), REPEAT_GAP, usize::MAX) {
        let is_divisor = |period: f64| {
            let turns = track.duration() / period;
            turns > 1.5 && (turns - libm::round(turns)).abs() < REPEAT_PERIOD * turns
        };
        if part.duration() < 0.6 * track.duration()
            && let Some(once) = settle(flow, &part, units).filter(|(_, once)| is_divisor(once.period()))
        {
            (sections, shot) = once;
            break;
        }
    }
    let multipliers = shot.multipliers(&sections, flow.is_smooth())?;
    let stability = match excess(&multipliers).abs() < NEAR_ONE {
        true => by_neighbours(flow, &sections, &shot, &multipliers)?,
        false => Stability::of(&multipliers, MARGIN),
    };
    Some(shot.cycle(multipliers, stability))
}

/// Shoots, and cuts the result afresh until the sections suit it.
fn settle(flow: Flow, rough: &Track, units: &[f64]) -> Option<(Sections, Rc<Shot>)> {
    let mut sections = Sections::along(flow, rough, units)?;
    for _ in 0..MOST_CUTTINGS {
        let shot = Shot::joined(flow, &sections, &vec![0.0; sections.size()])?;
        let track = shot.track();
        if Chart::around(flow, &track, units).is_like(&sections.chart) {
            return Some((sections, shot));
        }
        sections = Sections::along(flow, &track, units)?;
    }
    None
}

/// Judges an orbit with a multiplier near 1. `None` if it is a spiral too slow for the gap to show.
fn by_neighbours(flow: Flow, sections: &Sections, shot: &Shot, multipliers: &[Complex]) -> Option<Stability> {
    let is_smooth = flow.is_smooth();
    let way = shot.free_direction(sections)?;
    let beside = [-ASIDE, ASIDE]
        .map(|far| -> Vec<f64> { shot.at.iter().zip(&way).map(|(at, entry)| at + far * entry).collect() });
    let stays = |start: &Vec<f64>| {
        let closed = Shot::pinned(flow, sections, start);
        closed.is_some_and(|closed| separation(&closed.at, start) < 0.2 * separation(&shot.at, start))
    };
    if beside.iter().any(stays) {
        let is_spiral = multipliers.len() == 1 && is_smooth && !divergence_cancels(flow, shot);
        return (!is_spiral).then_some(Stability::Family);
    }
    let own = excess(multipliers);
    let sides = beside
        .map(|start| Some(excess(&Shot::new(flow, sections, &start)?.multipliers(sections, is_smooth)?)));
    let others_decay = multipliers.iter().filter(|value| value.norm() > 1.0 - NEAR_ONE).count() == 1;
    Some(match sides {
        [Some(a), Some(b)] if others_decay && own.abs().max(MARGIN) < AT_A_FOLD * a.abs().min(b.abs()) => {
            match () {
                _ if a * b < 0.0 => Stability::SemiStable,
                _ if a < 0.0 => Stability::Attracting,
                _ if multipliers.len() == 1 => Stability::Repelling,
                _ => Stability::Saddle,
            }
        }
        _ => Stability::of(multipliers, MARGIN),
    })
}

fn divergence_cancels(flow: Flow, shot: &Shot) -> bool {
    let Track { times, states } = shot.track();
    let term = |row: usize| {
        let mut matrix = [0.0; 4];
        flow.jacobian(&states[row], &mut matrix);
        (matrix[0] + matrix[3]).abs() * (times[row] - times[row - 1])
    };
    shot.expansion().abs() <= CANCELLED[0] * (1..times.len()).map(term).sum::<f64>() + CANCELLED[1]
}
