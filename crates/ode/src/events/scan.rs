//! Searching a step for the first crossing.
//!
//! The step is covered in windows, each short enough that every watched function is close to a parabola
//! that either keeps clear of zero or runs one way. Then the signs at the samples tell the whole story, even
//! when the ends of the step agree. Windows shrink and grow as steps do. Where the system has bounds, a window
//! also shrinks until they show that nothing can cross between its samples.

use super::{Role, Watch};
use crate::CrossingIterate;
use crate::diagnosis::divisor::{is_harmless, is_harmless_at};
use crate::path::Piece;
use crate::rhs::Rhs;
use numeric::illinois::Illinois;

/// Where a window is sampled. The spacing is uneven so that no periodic function can hide between samples.
pub(super) const FRACTIONS: [f64; 4] = [0.2271, 0.4862, 0.7639, 1.0];
/// The most windows tried with care in one step.
const MAX_WINDOWS: u32 = 400;
/// Crossings this close, relative to the time or the step, differ only by rounding and are simultaneous.
const TIE: f64 = 256.0 * f64::EPSILON;

/// A point at which to cut the step. The tracks that cross there are marked.
#[derive(Clone, Copy)]
pub struct Crossing {
    /// The first time found past the zero.
    pub t: f64,
    /// How far it may be from the zero.
    pub blur: f64,
    /// The length of the whole step, signed.
    pub step: f64,
}

/// Whether the samples of a function over a window show all its zeros there.
#[inline]
fn is_simple(start: f64, [first, middle, third, end]: [f64; 4], noise: f64) -> bool {
    let all = [start, first, middle, third, end];
    if !(start + first + middle + third + end).is_finite() {
        return all.iter().all(|value| !value.is_finite());
    }
    // The parabola is start + θ·rise + θ(1 − θ)·bend.
    let rise = end - start;
    let bend_at = |value: f64, theta: f64| (value - start - theta * rise) * (1.0 / (theta * (1.0 - theta)));
    let bend = bend_at(middle, FRACTIONS[1]);
    let misfit = (bend_at(first, FRACTIONS[0]) - bend).abs() + (bend_at(third, FRACTIONS[2]) - bend).abs();
    let side = start.signum();
    let clearance = (side * start).min(side * end) + 0.25 * (side * bend).min(0.0);
    // A V whose tip lies just inside one end looks almost straight, with a misfit of a few times that end.
    let may_hide_tip = [start, end].iter().any(|end| (end.abs()..1e3 * end.abs()).contains(&misfit))
        && misfit > 20.0 * noise;
    clearance > misfit
        || rise.abs() > bend.abs() + 4.0 * misfit && !may_hide_tip
        || all.iter().all(|value| (value - start).abs() <= 4.0 * noise)
}

/// Divisors that hardly change need no search.
fn is_steady(old: f64, new: f64) -> bool {
    (new - old).abs() < 0.5 * old.abs() || old.is_nan() && new.is_nan()
}

impl Watch {
    fn window_is_simple(&self) -> bool {
        self.tracks.iter().enumerate().all(|(k, track)| {
            let level = track.level();
            is_simple(self.values[k] - level, [0, 1, 2, 3].map(|j| self.samples[j][k] - level), track.noise)
        })
    }

    fn may_hide_crossing(&mut self, rhs: &mut Rhs, piece: &Piece, window: (f64, f64)) -> bool {
        self.bounds.as_mut().is_some_and(|bounds| {
            bounds.ask(rhs, piece, window, |system, over| system.may_hide_crossing(over)) == Some(true)
        })
    }

    /// Moves the watch on to a point whose values are in `values`.
    fn move_on(&mut self, t: f64) {
        for (track, &value) in self.tracks.iter_mut().zip(&self.values).filter(|(track, _)| !track.fires) {
            if track.move_to(value) {
                self.sunk.get_or_insert((track.index, t));
            }
        }
    }

    /// Whether a divisor passes through zero in a step, or dips nearly to it. If so, the watch must be armed
    /// again before its next use. For a watch of divisors only.
    pub fn finds_zero(&mut self, rhs: &mut Rhs, piece: &Piece) -> bool {
        if [0.5 * (piece.t0 + piece.t1), piece.t1].into_iter().all(|t| {
            self.sampler.sample_piece(rhs, piece, t, &mut self.spare[0]);
            self.values.iter().zip(&self.spare[0]).all(|(&old, &new)| is_steady(old, new))
        }) {
            std::mem::swap(&mut self.values, &mut self.spare[0]);
            return false;
        }
        // A divisor that is 0 where the step starts did no harm there, and is only leaving. NaN is never lowered.
        for (track, &start) in self.tracks.iter_mut().zip(&self.values) {
            track.least = if start == 0.0 { f64::NAN } else { f64::INFINITY };
        }
        let crosses = self.scan(rhs, piece, false, false).is_some();
        let dipping = |depth: f64| {
            self.tracks.iter().zip(&self.values).position(|(track, end)| track.least < depth * end.abs())
        };
        // In a very short step, rounding in t keeps the samples from coming any closer.
        let grain =
            (16.0 * rhs.context.shortest_step(piece.t1) / (piece.t1 - piece.t0)).abs().clamp(1e-4, 0.2);
        let dips = dipping(1e-6_f64.max(grain * grain)).is_some();
        self.touched_zero =
            dipping(grain * grain).filter(|&divisor| !crosses && !is_harmless(rhs, piece, divisor));
        crosses || dips
    }

    /// Takes over the divisors' values at the end of a step in which `other` found no zero. Returns false,
    /// doing nothing, if there is anything else to watch.
    pub fn follow(&mut self, other: &Watch, t: f64) -> bool {
        let same = self.values.len() == other.values.len();
        if same {
            self.values.copy_from_slice(&other.values);
            self.move_on(t);
        }
        same
    }

    /// Finds the first crossing in a step, and moves the watch on to it or to the end. If `inclusive`, a guard
    /// that is within rounding of crossing at the end fires there. If `may_cut`, a step that is too long to
    /// search ends early, at a point where nothing crosses.
    pub fn scan(&mut self, rhs: &mut Rhs, piece: &Piece, inclusive: bool, may_cut: bool) -> Option<Crossing> {
        if self.tracks.is_empty() {
            return None;
        }
        let (length, direction) = ((piece.t1 - piece.t0).abs(), rhs.context.direction);
        if self.window.is_nan() {
            self.window = length / 16.0;
        }
        self.bounds.iter_mut().for_each(|bounds| bounds.earn(rhs, piece));
        let mut least = (1e-12 * length).max(4.0 * rhs.context.shortest_step(piece.t1));
        let (mut from, mut windows, mut noise_known) = (piece.t0, 0, false);
        while from != piece.t1 {
            let left = (piece.t1 - from).abs();
            windows += 1;
            if windows == MAX_WINDOWS {
                if may_cut && left < 0.99 * length {
                    return Some(self.settle(rhs, piece, from, 0.0));
                }
                least = least.max(left / 64.0);
            }
            let end_of = move |width: f64| {
                let to = from + direction * width;
                if width >= left || (piece.t1 - to) * direction < 0.0 { piece.t1 } else { to }
            };
            // Bounds have an allowance of their own, and are heeded even when there are too many windows.
            let mut width = self.window.max(least);
            while self.may_hide_crossing(rhs, piece, (from, end_of(width))) {
                width = width.min(left) / 3.0;
            }
            let to = end_of(width);
            let times =
                FRACTIONS.map(|fraction| if fraction == 1.0 { to } else { from + fraction * (to - from) });
            for (t, values) in times.iter().zip(&mut self.samples) {
                self.sampler.sample_piece(rhs, piece, *t, values);
            }
            let simple = self.window_is_simple();
            if !simple && width.min(left) > least {
                if !std::mem::replace(&mut noise_known, true) {
                    let mut state = std::mem::take(&mut self.state);
                    piece.state_at(from, &mut state);
                    self.measure_noise(rhs, from, &state);
                    self.state = state;
                }
                self.window = width.min(left) / 3.0;
                continue;
            }
            self.window = width.max(2.0 * width.min(left));
            for (j, t) in times.into_iter().enumerate() {
                if let Some(crossing) = self.first_crossing(rhs, piece, (from, t), j) {
                    return Some(crossing);
                }
                let touches = noise_known && windows < MAX_WINDOWS && self.mark_touches(j, !simple);
                std::mem::swap(&mut self.values, &mut self.samples[j]);
                if touches {
                    return Some(self.settle(rhs, piece, t, 0.0));
                }
                self.move_on(t);
                from = t;
            }
        }
        if inclusive && self.sampler.guards > 0 {
            let crossing = self.settle(rhs, piece, piece.t1, 0.0);
            return self.tracks.iter().any(|track| track.fires).then_some(crossing);
        }
        None
    }

    /// Marks the guards that reach their level at sample `j` without passing through, as a distance does. They
    /// have come within rounding of it or, in a window that is `unresolved`, nearer than they move in it.
    fn mark_touches(&mut self, j: usize, unresolved: bool) -> bool {
        let mut any = false;
        for (k, track) in self.tracks.iter_mut().enumerate().take(self.sampler.guards) {
            let (before, now) = (self.values[k], self.samples[j][k]);
            let reach =
                if unresolved { (before - now).abs().max((self.samples[3][k] - now).abs()) } else { 0.0 }
                    + 4.0 * track.noise;
            track.touches = now.abs() < 1e-10 * track.size
                && (unresolved || now.abs() < before.abs())
                && track.crosses_to(now - track.side * reach)
                && !track.crosses_to(self.samples[3][k]);
            track.fires = track.touches;
            any |= track.fires;
        }
        any
    }

    /// Of the tracks that cross on the way to these values, the one that a straight line puts first.
    fn earliest(&self, values: &[f64]) -> Option<usize> {
        let share = |k: usize| (self.values[k] - self.tracks[k].level()) / (self.values[k] - values[k]);
        (0..values.len())
            .filter(|&k| self.tracks[k].crosses_to(values[k]))
            .min_by(|&a, &b| share(a).total_cmp(&share(b)))
    }

    /// Locates the first crossing between two times, whose values are in `values` and `samples[j]`.
    fn first_crossing(
        &mut self,
        rhs: &mut Rhs,
        piece: &Piece,
        (from, to): (f64, f64),
        j: usize,
    ) -> Option<Crossing> {
        let mut k = self.earliest(&self.samples[j])?;
        self.spare[1].copy_from_slice(&self.samples[j]);
        let mut after = to;
        loop {
            let before;
            (before, after) = self.locate(rhs, piece, k, (from, after));
            if let Some(earlier) = self.earliest(&self.spare[0]).filter(|_| before != from) {
                (k, after) = (earlier, before);
                self.spare.swap(0, 1);
                continue;
            }
            // The step is not cut at a harmless zero, where the slope would be all rounding.
            if self.tracks[k].role == Role::Divisor && is_harmless_at(rhs, piece, self.tracks[k].index, after)
            {
                self.tracks[k].side = 0.0;
                k = self.earliest(&self.samples[j])?;
                self.spare[1].copy_from_slice(&self.samples[j]);
                after = to;
                continue;
            }
            for (i, track) in self.tracks.iter_mut().enumerate() {
                // A divisor that changes sign by a jump or through infinity does no harm.
                let through_pole = track.role == Role::Divisor
                    && self.spare[0][i].abs() + self.spare[1][i].abs() > 1e-3 * track.size;
                track.fires = track.crosses_to(self.spare[1][i]) && !through_pole;
            }
            std::mem::swap(&mut self.values, &mut self.spare[1]);
            return Some(self.settle(rhs, piece, after, (after - before).abs()));
        }
    }

    /// Narrows a bracket on track `k`. The values at its ends are left in `spare[0]` and `spare[1]`.
    fn locate(&mut self, rhs: &mut Rhs, piece: &Piece, k: usize, (from, to): (f64, f64)) -> (f64, f64) {
        let (track, [before, after, trial]) = (&self.tracks[k], &mut self.spare);
        let rounding = f64::EPSILON * from.abs().min(to.abs()).max(1e-3 * (to - from).abs());
        let tolerance = if track.is_guard() { self.event_tolerance.max(rounding) } else { rounding };
        before.copy_from_slice(&self.values);
        let level = track.level();
        let mut bracket = Illinois::new((from, before[k] - level), (to, after[k] - level), tolerance);
        while let Some(t) = bracket.propose() {
            self.sampler.sample_piece(rhs, piece, t, trial);
            let (point, crossed) = ((t, trial[k] - level), track.crosses_to(trial[k]));
            if track.is_guard() {
                let iterate =
                    CrossingIterate { guard: k, before: bracket.before, after: bracket.after, trial: point };
                rhs.show(|observer| observer.crossing(&iterate));
            }
            bracket.update(point, crossed);
            std::mem::swap(if crossed { &mut *after } else { &mut *before }, trial);
        }
        (bracket.before.0, bracket.after.0)
    }

    /// Ends the search at `t`, whose values are in `values`, adding the guards that tie with it.
    fn settle(&mut self, rhs: &mut Rhs, piece: &Piece, t: f64, bracket: f64) -> Crossing {
        let step = piece.t1 - piece.t0;
        let tie = (TIE * t.abs().max((t - piece.t0).abs())).min(step.abs());
        self.sampler.sample_piece(rhs, piece, t + tie.copysign(step), &mut self.spare[0]);
        for (k, track) in self.tracks.iter_mut().enumerate().take(self.sampler.guards) {
            let (here, beyond) = (self.values[k], self.spare[0][k]);
            // A guard that changes sign through infinity has not reached its level.
            let pole = here.abs() > 1e6 && here.abs() > 8.0 * beyond.abs();
            track.fires = (track.fires || track.crosses_to(beyond)) && !pole;
        }
        self.move_on(t);
        piece.rate_at(t, &mut self.arrival);
        Crossing { t, blur: bracket.max(tie), step }
    }
}
