//! When a run may [cruise](crate::cruise), and for how long.

use super::{Pace, Run};
use crate::cruise::adaptive::{self, Crew};
use crate::cruise::{Course, MOST_DIVISORS, MOST_UNKNOWNS, Stages, fixed};
use crate::rhs::Rhs;
use crate::{Concern, Method};

/// While cruises get nowhere, up to so many ordinary attempts are made between them.
const LONGEST_WAIT: u64 = 64;

/// How many ordinary attempts come before the next cruise.
pub struct Cruising {
    wait: u64,
    last_wait: u64,
}

impl Cruising {
    pub fn new() -> Self {
        // The first attempt sets the run up.
        Self { wait: 1, last_wait: 1 }
    }
}

impl Run {
    /// Lets the system make some of the next `attempts`, and gives how many it has.
    #[inline]
    pub(super) fn cruise(&mut self, rhs: &mut Rhs, attempts: u64) -> u64 {
        let Some(cruising) = &mut self.cruising else { return 0 };
        if let Some(wait) = cruising.wait.checked_sub(1) {
            cruising.wait = wait;
            return 0;
        }
        let last_wait = cruising.last_wait;
        let made = if self.may_cruise(rhs) { self.offer(rhs, attempts) } else { None };
        // The attempt that stopped it comes next in any case.
        let wait = if made == Some(0) { (2 * last_wait + 1).min(LONGEST_WAIT) } else { 0 };
        self.cruising = made.map(|_| Cruising { wait, last_wait: wait });
        made.unwrap_or(0)
    }

    /// Whether the run is of a kind that ever can.
    fn may_cruise(&self, rhs: &Rhs) -> bool {
        let divisors = self.watch.tracks.len();
        let suits_its_pace = match &self.pace {
            Pace::Fixed(_) => true,
            // A step with a curve has its divisors searched along it.
            Pace::Adaptive(adaptive) => {
                self.gauge.is_none()
                    && adaptive.search.is_none()
                    && (divisors == 0 || self.readings.is_some())
            }
        };
        suits_its_pace
            && rhs.context.is_plain()
            && self.watch.has_only_divisors()
            && self.step.y.len() <= MOST_UNKNOWNS
            && divisors <= MOST_DIVISORS
    }

    #[inline(never)]
    fn offer(&mut self, rhs: &mut Rhs, attempts: u64) -> Option<u64> {
        let (step, adapts) = (&mut self.step, matches!(self.pace, Pace::Adaptive(_)));
        let is_auto = self.options.method == Method::AUTO;
        let Some(method) = self.stepper.explicit().filter(|&method| method == step.method) else {
            return is_auto.then_some(0);
        };
        if adapts && !method.tableau()?.matches_both_slopes() {
            return None;
        }
        if rhs.observer.is_some() || self.review.is_some() || !step.y.iter().all(|&y| Stages::admits(y)) {
            return Some(0);
        }
        let (path, is_sampled) = (&mut rhs.context.path, self.readings.is_some());
        let (unknowns, divisors, width) = (step.y.len(), self.watch.tracks.len(), path.width());
        let course = Course { method, unknowns, divisors, width, adapts, is_sampled };
        let room =
            (self.options.max_memory / path.row_bytes()).min(self.thinning.due).saturating_sub(path.len());
        let rows = if adapts || !is_sampled || room == 0 {
            room.min(path.spare().len() / width) as u64
        } else {
            u64::MAX
        };
        let most = rows.min(self.options.max_steps.saturating_sub(rhs.context.stats.steps));
        match &mut self.pace {
            Pace::Fixed(own) => {
                let until = self.readings.as_mut().and_then(|readings| readings.next(rhs, step));
                let limits =
                    (most.min(attempts), until.map_or(rhs.context.end, |next| next * rhs.context.direction));
                fixed::run(rhs, course, step, &own.mesh, own.stability.as_mut(), limits)
            }
            Pace::Adaptive(own) if own.leaps > 0 => Some(0),
            Pace::Adaptive(own) => {
                let is_warned =
                    self.warnings.iter().any(|given| matches!(given.concern, Concern::Stiff { .. }));
                let crew = Crew {
                    controller: &mut own.controller,
                    stiffness: &mut own.stiffness,
                    is_auto,
                    is_warned,
                    trap: &mut own.trap,
                    readings: self.readings.as_mut(),
                    watches: [&mut own.divisors, &mut self.watch],
                };
                adaptive::run(rhs, course, step, crew, (most, attempts))
            }
        }
    }
}
