//! When a run may [cruise](crate::cruise), and for how long.

use super::{Pace, Run};
use crate::cruise::adaptive::{self, Crew};
use crate::cruise::{Course, MOST_UNKNOWNS, MOST_WATCHED, Memory, Stages, fixed};
use crate::rhs::{Context, Rhs};
use crate::{Concern, Cruise, Method};

/// While cruises get nowhere, up to so many ordinary attempts are made between them.
const LONGEST_WAIT: u64 = 64;

pub struct Cruising {
    /// How many ordinary attempts come before the next cruise.
    wait: u64,
    last_wait: u64,
    memory: Memory,
}

impl Cruising {
    pub fn new() -> Self {
        // The first attempt sets the run up.
        Self { wait: 1, last_wait: 1, memory: Memory::default() }
    }

    /// The attempt that stopped a cruise comes next in any case.
    fn note(&mut self, made: u64) {
        self.wait = if made == 0 { (2 * self.last_wait + 1).min(LONGEST_WAIT) } else { 0 };
        self.last_wait = self.wait;
    }

    fn give_up(&mut self) {
        self.wait = u64::MAX;
    }

    /// The cruise that has been [loaded](Run::board).
    pub fn offer<'a>(&'a mut self, course: Course, context: &'a mut Context) -> Cruise<'a> {
        let rows = if course.is_sampled && !course.adapts { &mut [] } else { context.path.spare() };
        Cruise::new(course, self.memory.all(), rows, &context.branches)
    }
}

impl Run {
    /// Loads a cruise of at most so many attempts, if one is due.
    #[inline]
    pub(super) fn board(&mut self, rhs: &mut Rhs, attempts: u64) -> Option<Course> {
        if let Some(wait) = self.cruising.wait.checked_sub(1) {
            self.cruising.wait = wait;
            return None;
        } else if !self.may_cruise(rhs) {
            self.cruising.give_up();
            return None;
        }
        self.cruising.memory.begin_loading();
        let course = self.course(rhs).filter(|&course| self.carry(rhs, course, attempts).is_some());
        if course.is_none() {
            self.cruising.note(0);
        }
        course
    }

    /// Offers the loaded cruise to the system, and gives how many attempts it has made.
    pub(super) fn cruise(&mut self, rhs: &mut Rhs, course: Course) -> u64 {
        if rhs.system.cruise(&mut self.cruising.offer(course, rhs.context)) {
            return self.land(rhs, course);
        }
        self.cruising.give_up();
        0
    }

    /// Takes up the run where a cruise has left it, and gives how many attempts that made.
    pub(super) fn land(&mut self, rhs: &mut Rhs, course: Course) -> u64 {
        self.cruising.memory.begin_unloading();
        let made = self.carry(rhs, course, 0).unwrap_or(0);
        self.cruising.note(made);
        made
    }

    /// Whether the run is of a kind that ever can.
    fn may_cruise(&self, rhs: &Rhs) -> bool {
        let suits_its_pace = match &self.pace {
            Pace::Fixed(_) => self.watch.tracks.is_empty(),
            Pace::Adaptive(adaptive) => adaptive.search.is_none() && !self.watch.is_bounded(),
        };
        suits_its_pace
            && rhs.context.is_plain()
            && self.step.y.len() <= MOST_UNKNOWNS
            && self.watch.tracks.len() <= MOST_WATCHED
    }

    /// `None` if it cannot just now.
    fn course(&self, rhs: &Rhs) -> Option<Course> {
        let (step, adapts) = (&self.step, matches!(self.pace, Pace::Adaptive(_)));
        let method = self.stepper.in_cruise(adapts).filter(|&method| method == step.method)?;
        let is_plain = rhs.observer.is_none() && self.review.is_none() && self.close_up.is_none();
        (is_plain && step.y.iter().all(|&y| Stages::admits(y))).then(|| Course {
            method,
            unknowns: step.y.len(),
            watched: self.watch.counts(),
            width: rhs.context.path.width(),
            scaling: self.options.scaling,
            adapts,
            is_auto: self.options.method == Method::AUTO,
            // An implicit step has its curve for nothing.
            is_sampled: self.readings.is_some() && !method.is_implicit(),
        })
    }

    /// How many steps a cruise may keep.
    fn room_in_cruise(&self, context: &mut Context, course: Course) -> u64 {
        let free = self.options.max_memory.saturating_sub(self.bytes(context)) / context.path.row_bytes();
        let room = free.min(self.thinning.due.saturating_sub(context.path.len()));
        let rows = match course.adapts || !course.is_sampled || room == 0 {
            true => room.min(context.path.spare().len() / course.width) as u64,
            false => u64::MAX,
        };
        rows.min(self.options.max_steps.saturating_sub(context.stats.steps))
    }

    fn carry(&mut self, rhs: &mut Rhs, course: Course, attempts: u64) -> Option<u64> {
        let is_loading = !self.cruising.memory.is_unloading();
        let most = if is_loading { self.room_in_cruise(rhs.context, course) } else { 0 };
        let (memory, step) = (&mut self.cruising.memory, &mut self.step);
        match &mut self.pace {
            Pace::Fixed(own) => {
                let next = self.readings.as_mut().and_then(|readings| readings.next(rhs, step));
                let until = next.map_or(rhs.context.end, |next| next * rhs.context.direction);
                let parts = (&own.mesh, own.stability.as_mut());
                fixed::carry(memory, rhs.context, course, step, parts, (most.min(attempts), until))
            }
            Pace::Adaptive(own) if own.leaps > 0 => None,
            Pace::Adaptive(own) => {
                let crew = Crew {
                    controller: &mut own.controller,
                    stiffness: &mut own.stiffness,
                    is_warned: self
                        .warnings
                        .iter()
                        .any(|given| matches!(given.concern, Concern::Stiff { .. })),
                    trap: &mut own.trap,
                    readings: self.readings.as_mut(),
                    gauge: self.gauge.as_mut(),
                    stepper: &mut *self.stepper,
                    divisors: &mut own.divisors,
                    watch: &mut self.watch,
                };
                adaptive::carry(memory, rhs, course, step, crew, (most, attempts))
            }
        }
    }
}
