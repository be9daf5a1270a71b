//! Watching guards, switches and divisors for zeros.
//!
//! `scan` searches a step for the first crossing, and this file sets the watch again after one.

mod cruise;
mod scan;
mod steady;
mod track;
mod vet;
pub mod zeno;

pub use cruise::WatchesInCruise;
pub use scan::Crossing;
use track::Track;
pub use track::{Change, Role};

use crate::bounds::Bounds;
use crate::methods::Step;
use crate::path::Piece;
use crate::rhs::{Branches, Rhs};
use crate::{Guard, Options, System};
use numeric::linear::irregular;

/// Evaluates every watched function at once: guards, then margins, then divisors.
struct Sampler {
    guards: usize,
    switches: usize,
    /// The state to sample at.
    y: Vec<f64>,
}

impl Sampler {
    fn sample(&self, rhs: &mut Rhs, t: f64, out: &mut [f64]) {
        self.sample_at(rhs, t, &self.y, out);
    }

    fn sample_piece(&mut self, rhs: &mut Rhs, piece: &Piece, t: f64, out: &mut [f64]) {
        piece.state_at(t, &mut self.y);
        self.sample(rhs, t, out);
    }

    fn sample_at(&self, rhs: &mut Rhs, t: f64, y: &[f64], out: &mut [f64]) {
        let (guards, rest) = out.split_at_mut(self.guards);
        let (margins, divisors) = rest.split_at_mut(self.switches);
        rhs.ask(t, y, Branches::Frozen, |system, at| {
            if !guards.is_empty() {
                system.guard_values(&crate::Point { branches: None, ..*at }, guards);
            }
            if !margins.is_empty() {
                system.margins(at, margins);
            }
            if !divisors.is_empty() {
                system.divisor_values(at, divisors);
                // One that has overflowed is as far from zero as can be.
                divisors.iter_mut().filter(|value| value.is_infinite()).for_each(|value| *value = f64::NAN);
            }
        });
    }

    /// Samples a short way from (t, y), having moved time by `dt` and unknown i by `dy(i)`.
    fn sample_moved(
        &mut self,
        rhs: &mut Rhs,
        (t, y): (f64, &[f64]),
        dt: f64,
        dy: &dyn Fn(usize) -> f64,
        out: &mut [f64],
    ) {
        self.y.iter_mut().enumerate().for_each(|(i, moved)| *moved = y[i] + dy(i));
        self.sample(rhs, t + dt, out);
    }
}

pub struct Watch {
    pub tracks: Vec<Track>,
    sampler: Sampler,
    /// The values at the point that the run has reached.
    values: Vec<f64>,
    /// The values at the points of a window, and three spare sets.
    samples: [Vec<f64>; 4],
    spare: [Vec<f64>; 3],
    /// The state at the start of a window.
    state: Vec<f64>,
    /// How fast the state was moving into the last crossing.
    pub arrival: Vec<f64>,
    /// The length of time over which the watched functions were last found to be simple.
    window: f64,
    event_tolerance: f64,
    /// Tells of crossings that samples would miss, if the system can be bounded.
    bounds: Option<Bounds>,
    /// A guard that has sunk through its level, and when.
    pub sunk: Option<(usize, f64)>,
    /// A divisor that went to zero and back in the last step searched by `finds_zero`.
    pub touched_zero: Option<usize>,
}

impl Watch {
    /// Fixed-step runs watch guards only.
    pub fn new(system: &dyn System, n: usize, options: &Options, adapts: bool) -> Self {
        let (switches, divisors) = if adapts { (system.switches(), system.divisors()) } else { (0, 0) };
        let watch = Watch::of(system.guards(), switches, divisors, n);
        let bounds = (adapts && options.bounded && system.bounds_crossings()).then(|| Bounds::new(system, n));
        Watch { event_tolerance: options.event_tolerance.unwrap_or(0.0), bounds, ..watch }
    }

    pub fn of_divisors(system: &dyn System, n: usize) -> Self {
        Watch::of(&[], 0, system.divisors(), n)
    }

    pub fn has_only_divisors(&self) -> bool {
        self.sampler.guards + self.sampler.switches == 0
    }

    fn of(guards: &[Guard], switches: usize, divisors: usize, n: usize) -> Self {
        let sampler = Sampler { guards: guards.len(), switches, y: vec![0.0; n] };
        let guards = guards.iter().enumerate().map(|(index, &guard)| Track::new(Role::Guard(guard), index));
        let tracks: Vec<_> = guards
            .chain((0..switches).map(|index| Track::new(Role::Switch, index)))
            .chain((0..divisors).map(|index| Track::new(Role::Divisor, index)))
            .collect();
        let values = vec![f64::NAN; tracks.len()];
        Watch {
            sampler,
            tracks,
            samples: std::array::from_fn(|_| values.clone()),
            spare: std::array::from_fn(|_| values.clone()),
            values,
            state: vec![0.0; n],
            arrival: vec![0.0; n],
            window: f64::NAN,
            event_tolerance: 0.0,
            bounds: None,
            sunk: None,
            touched_zero: None,
        }
    }

    /// Puts in `spare[0]` how much each function, whose values at the point are in `values`, changes under a
    /// small move. It takes the lesser change of the move and its opposite, so that a jump does not count.
    fn measure_change(&mut self, rhs: &mut Rhs, point: (f64, &[f64]), dt: f64, dy: &dyn Fn(usize) -> f64) {
        let [ahead, behind, _] = &mut self.spare;
        self.sampler.sample_moved(rhs, point, dt, dy, ahead);
        self.sampler.sample_moved(rhs, point, -dt, &|i| -dy(i), behind);
        for ((ahead, behind), value) in ahead.iter_mut().zip(&*behind).zip(&self.values) {
            let change = (*ahead - value).abs().min((behind - value).abs());
            *ahead = if change.is_finite() { change } else { 0.0 };
        }
    }

    fn measure_noise(&mut self, rhs: &mut Rhs, t: f64, y: &[f64]) {
        let rounding = 4.0 * f64::EPSILON;
        self.measure_change(rhs, (t, y), 0.0, &|i| rounding * irregular(i) * y[i]);
        self.tracks.iter_mut().zip(&self.spare[0]).for_each(|(track, &change)| track.noise = change);
        self.measure_change(rhs, (t, y), rounding * t, &|_| 0.0);
        self.tracks.iter_mut().zip(&self.spare[0]).for_each(|(track, &change)| track.noise += change);
    }

    /// Sets the watch from the start of `step`, whose slope is known: at the start of the run, at a
    /// breakpoint, or after the `crossing` and whatever it has changed.
    pub fn arm(&mut self, rhs: &mut Rhs, step: &Step, crossing: Option<&Crossing>) {
        if self.tracks.is_empty() {
            return;
        }
        let (point, arrival) = ((step.t, &step.y[..]), std::mem::take(&mut self.arrival));
        self.samples[0].copy_from_slice(&self.values);
        self.sampler.y.copy_from_slice(&step.y);
        self.sampler.sample(rhs, step.t, &mut self.values);
        self.measure_noise(rhs, step.t, &step.y);

        // A function is on its level if it is no further off than the crossing's own uncertainty.
        let blur = crossing.map_or(0.0, |crossing| 2.0 * crossing.blur);
        self.measure_change(rhs, point, blur, &|i| blur * arrival[i]);
        let mut any_sitting = false;
        for (k, track) in self.tracks.iter_mut().enumerate() {
            let value = self.values[k];
            if track.role != Role::Divisor && !track.fires && value == self.samples[0][k] {
                continue;
            }
            let touching = track.fires && track.touches && value == self.samples[0][k];
            let on_level = touching || value.abs() <= track.noise + self.spare[0][k];
            track.arm(value, on_level);
            // A guard that fires either way has missed its crossing only if the run began on it.
            track.may_sink = on_level
                && (track.far_side() != 0.0 || crossing.is_none() && step.t == rhs.context.start)
                && matches!(track.role, Role::Guard(guard) if guard.resets);
            any_sitting |= track.may_sink;
        }
        if any_sitting {
            self.prepare_for_sinking(
                rhs,
                step,
                &arrival,
                crossing.map_or(0.0, |crossing| 1e-4 * crossing.step),
            );
        }
        self.tracks.iter_mut().for_each(|track| (track.fires, track.touches) = (false, false));
        self.arrival = arrival;
    }

    fn prepare_for_sinking(&mut self, rhs: &mut Rhs, step: &Step, arrival: &[f64], dt: f64) {
        let (point, tolerance) = ((step.t, &step.y[..]), rhs.tolerance());
        self.measure_change(rhs, point, 0.0, &|i| irregular(i) * tolerance.at(i, step.y[i]));
        let [play, arriving, leaving] = &mut self.spare;
        self.sampler.sample_moved(rhs, point, dt, &|i| dt * arrival[i], arriving);
        self.sampler.sample_moved(rhs, point, dt, &|i| dt * step.slope[i], leaving);
        for (k, track) in self.tracks.iter_mut().enumerate().filter(|(_, track)| track.may_sink) {
            track.play = play[k] + track.noise + self.values[k].abs();
            // A guard that fires and carries straight on has done its job. One that was stopped has not.
            let [arriving, leaving] =
                [arriving[k], leaving[k]].map(|moved| track.far_side() * (moved - self.values[k]));
            track.may_sink = !track.fires || leaving < 1e-3 * arriving || arriving < 0.0;
        }
    }

    /// The divisor that has come nearest to zero, if one has all but vanished.
    pub fn vanishing_divisor(&self) -> Option<usize> {
        let shares =
            self.tracks.iter().zip(&self.values).map(|(track, value)| (track, value.abs() / track.size));
        let vanishing = shares.filter(|(track, share)| track.role == Role::Divisor && *share < 1e-4);
        vanishing.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(track, _)| track.index)
    }
}
