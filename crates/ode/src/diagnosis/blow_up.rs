//! Telling a solution that becomes infinite in a finite time from one that only grows fast.

use crate::accumulation::limit;
use crate::path::Path;
use crate::rhs::{Branches, Rhs};
use numeric::linear::{largest, lesser};

/// The solution is compared at distances from the last row that grow by this factor.
const ZOOM: f64 = 16.0;
/// How many times its `distance` the search for a pole looks back.
pub const REACH: f64 = ZOOM * ZOOM * ZOOM;
/// An unknown diverges if each zoom adds at least this share of what the last did. Towards a logarithmic
/// pole the share is 1, and towards any other it is more; towards a finite value it is less.
const UNDIMINISHED: f64 = 0.8;
/// An unknown is calm if a zoom changes it by less than this share.
const CALM: f64 = 0.5;

/// An unknown that heads for infinity at the last row.
pub struct Divergence {
    pub unknown: usize,
    /// Whether it goes as a power of the time left, and not merely as its logarithm.
    pub is_power: bool,
    /// Whether its own growth is what speeds it up, as against a singular coefficient.
    pub feeds_itself: bool,
    /// Whether it is so weak that the run's own error could have seeded it, as at the end of Legendre's equation.
    pub is_faint: bool,
}

/// What an unknown gained over the last zoom, and how many times the gain before that is.
#[derive(Clone, Copy)]
struct Trend {
    unknown: usize,
    gain: f64,
    ratio: f64,
}

/// Carries the unknowns in `trends` on towards infinity, with time held, and watches the slope of the first.
/// Returns whether the growth speeds up, or `None` if it gives out, as a flame's does.
fn carry_on(rhs: &mut Rhs, trends: &[Trend]) -> Option<bool> {
    let last = rhs.context.path.len() - 1;
    let (t, mut y) = (rhs.context.path.time(last), rhs.context.path.state(last).to_vec());
    let (mut slope, mut trends) = (y.clone(), trends.to_vec());
    let (mut first, mut speeds_up) = (None, false);
    for _ in 0..300 {
        rhs.probe(t, &y, Branches::Frozen, &mut slope);
        let rate = rhs.context.direction * slope[trends[0].unknown] / trends[0].gain;
        if !rate.is_finite() || largest(&y) > 1e150 {
            break;
        }
        let first = *first.get_or_insert(rate);
        if rate < 0.0 || speeds_up && rate < first {
            return None;
        }
        speeds_up |= rate > 2.0 * first;
        for trend in &mut trends {
            trend.gain *= trend.ratio.max(1.0);
            y[trend.unknown] += trend.gain;
        }
    }
    Some(speeds_up)
}

/// The run's own error moves a pole a little. One that lies on the end may have been moved this far past it.
#[inline]
pub fn doubt_at_end(rhs: &Rhs) -> f64 {
    lesser(3.0 * rhs.tolerance().relative, 1e-4) * (rhs.context.end - rhs.context.start).abs()
}

/// Looks for a pole within about `distance` of the last row.
pub fn divergence(rhs: &mut Rhs, distance: f64) -> Option<Divergence> {
    let (path, tolerance) = (&rhs.context.path, rhs.tolerance());
    let end = path.time(path.len() - 1);
    let times = [1.0, ZOOM, ZOOM * ZOOM, REACH].map(|zoom| end - rhs.context.direction * distance * zoom);
    let [Some(a), Some(b), Some(c), Some(d)] = times.map(|t| path.row_at(t)) else { return None };
    let rows = [a, b, c, d];
    let trend = |unknown: usize| {
        let values = [0, 1, 2, 3].map(|k| path.piece(rows[k]).value_at(unknown, times[k]));
        let [gain, before, earliest] = [0, 1, 2].map(|k| values[k] - values[k + 1]);
        let real = gain.abs() > tolerance.at(unknown, values[0]).min(1e-3 * values[0].abs())
            && gain.abs() > tolerance.play(unknown);
        let undiminished = gain / before >= UNDIMINISHED && before / earliest >= UNDIMINISHED;
        (real && undiminished && (gain / before).is_finite()).then(|| Trend {
            unknown,
            gain,
            ratio: gain / before,
        })
    };
    let mut trends: Vec<Trend> = (0..path.state(0).len()).filter_map(trend).collect();
    let Some(fastest) = (0..trends.len()).max_by(|&i, &j| trends[i].ratio.total_cmp(&trends[j].ratio)) else {
        return swelling(path, rows);
    };
    trends.swap(0, fastest);
    let is_faint = is_faint(rhs, trends[0].unknown);
    let feeds_itself = carry_on(rhs, &trends).max(carry_on(rhs, &trends[..1]))?;
    Some(Divergence { unknown: trends[0].unknown, is_power: trends[0].ratio > 1.2, feeds_itself, is_faint })
}

/// Whether an unknown was still calm when the share of the run left was the root of the tolerance. A pole that
/// starts from an error of one tolerance has by then grown only to that same share.
fn is_faint(rhs: &Rhs, unknown: usize) -> bool {
    let path = &rhs.context.path;
    let (start, end) = (path.time(0), path.time(path.len() - 1));
    let left = rhs.tolerance().relative.sqrt().min(1e-3);
    let [near, before, halfway] = [left, ZOOM * left, 0.5].map(|share| {
        let t = end + share * (start - end);
        path.row_at(t).map_or(f64::NAN, |row| path.piece(row).value_at(unknown, t))
    });
    (near - before).abs() < CALM * before.abs().max(halfway.abs())
}

/// The same for a solution that oscillates as it grows, judged by its peaks between the given rows.
fn swelling(path: &Path, rows: [usize; 4]) -> Option<Divergence> {
    let peaks =
        [0, 1, 2].map(|k| (rows[k + 1]..rows[k]).map(|row| largest(path.state(row))).fold(0.0, f64::max));
    let swells = peaks[2] > 0.0 && peaks[1] > 1.5 * peaks[2] && peaks[0] > 1.5 * peaks[1];
    swells.then(|| Divergence {
        unknown: largest_unknown(path),
        is_power: true,
        feeds_itself: false,
        is_faint: false,
    })
}

pub fn largest_unknown(path: &Path) -> usize {
    let y = path.state(path.len() - 1);
    (0..y.len()).max_by(|&i, &j| y[i].abs().total_cmp(&y[j].abs())).unwrap_or(0)
}

/// The time of the pole, for a solution that is about to overflow, if the times at which it passed
/// successive powers of some factor converge. For eᵗ, or even exp(eᵗ), they do not.
pub fn pole_beyond_overflow(path: &Path) -> Option<f64> {
    let log_size = |row: usize| libm::log(largest(path.state(row)));
    let mut row = path.len() - 1;
    let top = log_size(row);
    let spacing = (top - log_size(0).max(0.0)) / 48.0;
    let mut times = [path.time(row); 5];
    for (k, time) in times.iter_mut().rev().enumerate().skip(1) {
        let level = top - spacing * k as f64;
        row = (0..row).rev().find(|&row| log_size(row) < level)? + 1;
        let share = (level - log_size(row - 1)) / (log_size(row) - log_size(row - 1));
        *time = path.time(row - 1) + share * (path.time(row) - path.time(row - 1));
    }
    limit(times)
}
