//! The watches in a cruise, which goes on only while every watched function keeps well clear of its level.

use super::scan::FRACTIONS;
use super::steady::{SWING, ratio};
use super::track::LARGEST_SIZE;
use super::{Role, Watch};
use crate::Function;
use crate::cruise::{Memory, Scribe, Term, Test};
use crate::path::PieceInCruise;

impl Watch {
    /// Of guards, switches and divisors.
    pub fn counts(&self) -> [usize; 3] {
        let (guards, switches) = (self.sampler.guards, self.sampler.switches);
        [guards, switches, self.tracks.len() - guards - switches]
    }

    pub fn is_bounded(&self) -> bool {
        self.bounds.is_some()
    }

    /// `divisors` is the watch that looks before a step is accepted. `moved_to` is the time reached, if a step was kept.
    pub fn carry(&mut self, divisors: &mut Watch, memory: &mut Memory, moved_to: Option<f64>) -> Option<()> {
        memory.numbers(&mut divisors.values);
        let is_scanned = !self.has_only_divisors();
        if is_scanned {
            memory.number(&mut self.window);
        }
        for (track, value) in self.tracks.iter_mut().zip(&mut self.values) {
            memory.number(&mut track.size);
            if is_scanned {
                let side = if track.role == Role::Switch { f64::from(track.entered) } else { track.side };
                let is_clear = side * (*value - track.level()) > 0.0 || value.is_nan();
                (is_clear && track.slack == 0.0 && !track.may_sink).then_some(())?;
                memory.given([side, track.level()]).number(value);
            }
        }
        if let Some(t) = moved_to.filter(|_| !is_scanned) {
            self.follow(divisors, t);
        }
        Some(())
    }
}

struct TrackInCruise<'s> {
    size: Term<'s>,
    /// Its side, its level and its value, if there is more to watch than divisors.
    scanned: Option<[Term<'s>; 3]>,
}

pub struct WatchesInCruise<'s> {
    scribe: &'s Scribe,
    counts: [usize; 3],
    divisors: Vec<Term<'s>>,
    window: Option<Term<'s>>,
    tracks: Vec<TrackInCruise<'s>>,
}

impl<'s> WatchesInCruise<'s> {
    pub fn carried(scribe: &'s Scribe, counts @ [guards, switches, divisors]: [usize; 3]) -> Self {
        let values = scribe.carried_vector(divisors);
        let window = (guards + switches > 0).then(|| scribe.fresh());
        let track = |_| TrackInCruise { size: scribe.fresh(), scanned: window.map(|_| scribe.carried()) };
        let tracks = (0..guards + switches + divisors).map(track).collect();
        Self { scribe, counts, divisors: values, window, tracks }
    }

    fn divisors_at(&self, t: Term<'s>, y: &[Term<'s>]) -> Vec<Term<'s>> {
        self.scribe.evaluate(Function::Divisors, self.divisors.len(), t, y)
    }

    /// As [`Watch::follow`], where there are only divisors.
    fn follow(&self, ends: &[Term<'s>]) {
        Term::keep_all(&self.divisors, ends);
        for (track, &end) in self.tracks.iter().zip(ends).filter(|_| self.window.is_none()) {
            track.move_through(&[end]);
        }
    }

    /// As [`Watch::passes_steadily`], and stops unless it does. It is given the middle stage and its place in the step.
    pub fn pass_steadily(
        &self,
        (share, t, y): (f64, Term<'s>, Vec<Term<'s>>),
        end: Term<'s>,
        result: &[Term<'s>],
    ) {
        let (ends, middles) = (self.divisors_at(end, result), self.divisors_at(t, &y));
        for (k, &start) in self.divisors.iter().enumerate() {
            let per_start = start.reciprocal();
            let (middle, end) = (middles[k] * per_start, ends[k] * per_start);
            let behind = middle - (end - middle) * ratio(share);
            let ahead = middle + (middle - 1.0) * (1.0 / ratio(share));
            self.scribe.stop_unless(behind.above(0.5) & ahead.above(end * 0.5));
            self.scribe.stop_unless(!middle.lesser(end).below(1.0 / SWING) & middle.larger(end).below(SWING));
        }
        self.follow(&ends);
    }

    /// As [`Watch::finds_zero`] and then [`Watch::scan`]. It stops unless the divisors are steady, and one window does.
    pub fn scan(&self, piece: &PieceInCruise<'_, 's>) {
        if !self.divisors.is_empty() {
            let middle = (piece.t0 + piece.t1) * 0.5;
            let ends = self.divisors_at(piece.t1, piece.y1);
            for values in [&self.divisors_at(middle, &piece.state_at(middle)), &ends] {
                for (&old, &new) in self.divisors.iter().zip(values) {
                    self.scribe.stop_unless((new - old).abs().below(old.abs() * 0.5));
                }
            }
            self.follow(&ends);
        }
        let Some(window) = self.window else { return };
        let length = piece.t1 - piece.t0;
        self.scribe.stop_unless(length.abs().at_most(window));
        window.keep(window.larger(length.abs() * 2.0));
        let samples = FRACTIONS.map(|fraction| {
            let t = if fraction == 1.0 { piece.t1 } else { piece.t0 + length * fraction };
            let y = if fraction == 1.0 { piece.y1.to_vec() } else { piece.state_at(t) };
            let functions =
                [Function::Guards, Function::Margins, Function::Divisors].into_iter().zip(self.counts);
            functions
                .flat_map(|(function, count)| self.scribe.evaluate(function, count, t, &y))
                .collect::<Vec<_>>()
        });
        for (k, track) in self.tracks.iter().enumerate() {
            let Some([side, level, start]) = track.scanned else { continue };
            let values = [0, 1, 2, 3].map(|j| samples[j][k]);
            let is_off = values.iter().fold(start.is_nan(), |all, value| all & value.is_nan());
            self.scribe
                .stop_unless(keeps_clear(side, start - level, values.map(|value| value - level)) | is_off);
            track.move_through(&values);
            start.keep(values[3]);
        }
    }
}

impl<'s> TrackInCruise<'s> {
    fn move_through(&self, values: &[Term<'s>]) {
        let largest = values.iter().fold(self.size, |largest, value| largest.larger(value.abs()));
        self.size.keep(largest.lesser(LARGEST_SIZE));
    }
}

/// The first of the ways in which a window is simple, with every sample on the side of its start.
fn keeps_clear<'s>(side: Term<'s>, start: Term<'s>, samples: [Term<'s>; 4]) -> Test<'s> {
    let ([first, middle, third, end], rise) = (samples, samples[3] - start);
    let bend_at =
        |value: Term<'s>, theta: f64| (value - start - rise * theta) * (1.0 / (theta * (1.0 - theta)));
    let bend = bend_at(middle, FRACTIONS[1]);
    let misfit = (bend_at(first, FRACTIONS[0]) - bend).abs() + (bend_at(third, FRACTIONS[2]) - bend).abs();
    let clearance = (side * start).lesser(side * end) + (side * bend).lesser(0.0) * 0.25;
    let is_simple = (start + first + middle + third + end).is_finite() & clearance.above(misfit);
    samples.iter().fold(is_simple, |all, &value| all & (side * value).above(0.0))
}
