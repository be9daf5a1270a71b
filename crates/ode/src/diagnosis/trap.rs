//! Noticing a run that crawls: its steps never collapse, but they get nowhere.

use crate::cruise::{Memory, Term};
use crate::methods::Step;
use crate::rhs::{Branches, Rhs};
use numeric::linear::all_finite;

/// The run is examined once in this many attempts, a rejection counting as several.
const INTERVAL: u32 = 64;
const REJECTION: u32 = 8;
/// A pass close by can look like a trap once, but not this many times running.
const CONFIRMATIONS: u32 = 4;

/// A step across a jump moves the state by fewer tolerances than this.
const CRAWL: f64 = 1e4;
/// And it is under this share of the span.
const SHORT: f64 = 1e-3;

pub enum Crawl {
    /// The solution is held, since this time, at a point where f jumps.
    Trapped(f64),
    /// It is within rounding of the edge of the domain of f, and heading out.
    AtEdge,
}

pub struct TrapWatch {
    attempts: u32,
    sightings: u32,
    /// The time and step of the first sighting.
    since: f64,
    first_step: f64,
    moved: Vec<f64>,
    ahead: Vec<f64>,
    behind: Vec<f64>,
}

impl TrapWatch {
    pub fn new(n: usize) -> Self {
        TrapWatch {
            attempts: 0,
            sightings: 0,
            since: 0.0,
            first_step: 0.0,
            moved: vec![0.0; n],
            ahead: vec![0.0; n],
            behind: vec![0.0; n],
        }
    }

    /// Called after each attempt; `strayed` says that the attempt failed outright.
    pub fn after_attempt(
        &mut self,
        rhs: &mut Rhs,
        step: &Step,
        rejected: bool,
        strayed: bool,
    ) -> Option<Crawl> {
        self.attempts += if rejected { REJECTION } else { 1 };
        // Waiting for a rejection when one is near keeps a steady rhythm from hiding the edge.
        if self.attempts < if rejected { INTERVAL - REJECTION } else { INTERVAL } {
            return None;
        }
        self.attempts = 0;
        if strayed && self.is_at_edge(rhs, step) {
            return Some(Crawl::AtEdge);
        }
        let stride = rhs.tolerance().norm_at(&step.y, |i| step.h * step.slope[i]);
        if step.h.abs() > SHORT * rhs.context.span
            || stride > CRAWL
            || !self.is_pushed_back(rhs, step, step.h)
        {
            self.sightings = 0;
            return None;
        }
        // Steps that are still shrinking are only approaching the point.
        if self.sightings == 0 || step.h.abs() < 0.03 * self.first_step {
            (self.sightings, self.since, self.first_step) = (0, step.t, step.h.abs());
        }
        self.sightings += 1;
        (self.sightings >= CONFIRMATIONS).then_some(Crawl::Trapped(self.since))
    }

    pub fn carry(&mut self, memory: &mut Memory) {
        memory.count(&mut self.attempts).count(&mut self.sightings);
    }

    /// As [`after_attempt`](Self::after_attempt), but stops where that would look at f.
    pub fn cruise<'s>(
        [attempts, sightings]: [Term<'s>; 2],
        rejected: bool,
        [h, span]: [Term<'s>; 2],
        stride: &dyn Fn() -> Term<'s>,
    ) {
        let (scribe, (cost, due)) =
            (h.scribe(), if rejected { (REJECTION, INTERVAL - REJECTION) } else { (1, INTERVAL) });
        let (count, seen) = (scribe.variable(attempts + f64::from(cost)), scribe.variable(sightings));
        scribe.when(!count.below(f64::from(due)), &mut || {
            scribe.stop_unless(h.abs().above(span * SHORT) | stride().above(CRAWL));
            count.set(0.0);
            seen.set(0.0);
        });
        attempts.keep(count);
        sightings.keep(seen);
    }

    fn is_at_edge(&mut self, rhs: &mut Rhs, step: &Step) -> bool {
        for ((moved, y), slope) in self.moved.iter_mut().zip(&step.y).zip(&step.slope) {
            *moved = if *slope == 0.0 { *y } else { y + (f64::EPSILON * y).copysign(slope * step.h) };
        }
        rhs.probe(step.t, &self.moved, Branches::Frozen, &mut self.ahead);
        !all_finite(&self.ahead)
    }

    /// How much f opposes the motion, as a share of it, from a time `reach` behind to as far ahead.
    fn opposition(&mut self, rhs: &mut Rhs, step: &Step, reach: f64) -> f64 {
        for (out, reach) in [(&mut self.ahead, reach), (&mut self.behind, -reach)] {
            (0..step.y.len()).for_each(|i| self.moved[i] = step.y[i] + reach * step.slope[i]);
            rhs.probe(step.t, &self.moved, Branches::Frozen, out);
        }
        let (mut against, mut speed) = (0.0, 0.0);
        for (i, (y, slope)) in step.y.iter().zip(&step.slope).enumerate() {
            let scale = rhs.tolerance().at(i, *y);
            against += (self.behind[i] - self.ahead[i]) / scale * (slope / scale);
            speed += (slope / scale) * (slope / scale);
        }
        against / speed
    }

    /// Whether f turns against the motion within a few steps `h`, and by a jump. Where f is smooth, however
    /// stiff, looking 30 times as far finds 30 times the change; across a jump it finds the same.
    pub fn is_pushed_back(&mut self, rhs: &mut Rhs, step: &Step, h: f64) -> bool {
        let near = self.opposition(rhs, step, 4.0 * h);
        near > 0.05 && (0.7..1.5).contains(&(self.opposition(rhs, step, 120.0 * h) / near))
    }
}
