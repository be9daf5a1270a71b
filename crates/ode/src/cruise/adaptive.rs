//! A cruise with error control.

use super::{Course, Memory, Scribe, Stages, Start, Term, Tried};
use crate::Scaling;
use crate::control::Controller;
use crate::diagnosis::rest::RestFinder;
use crate::diagnosis::stiffness::StiffnessWatch;
use crate::diagnosis::trap::TrapWatch;
use crate::events::{Watch, WatchesInCruise};
use crate::methods::{RadauInCruise, Step, Stepper};
use crate::path::PieceInCruise;
use crate::readings::Readings;
use crate::rhs::{Context, Rhs};
use crate::tolerance::{Gauge, GaugeInCruise, ToleranceInCruise};

pub fn write(scribe: &Scribe, course: Course) {
    let Course { method, unknowns, width, scaling, is_auto, .. } = course;
    let [steps, rejected, evaluations, most_steps, most_attempts] = scribe.carried();
    let [stop, direction, span, least_step] = scribe.carried();
    let (controller, stiffness) = (scribe.carried(), scribe.carried());
    let (trap, rest) = (scribe.carried(), scribe.carried());
    let readings = course.is_sampled.then(|| scribe.carried());
    let mut tolerance = ToleranceInCruise::carried(scribe, unknowns, scaling);
    let gauge = (scaling != Scaling::Absolute).then(|| GaugeInCruise::carried(scribe, unknowns, scaling));
    let radau = method.is_implicit().then(|| RadauInCruise::carried(scribe, unknowns, scaling));
    let [t] = scribe.carried();
    let [y, slope] = [(); 2].map(|()| scribe.carried_vector(unknowns));
    let watches = WatchesInCruise::carried(scribe, course.watched);

    scribe.stop_unless(steps.below(most_steps) & (steps + rejected).below(most_attempts));
    let shortest = Context::shortest_in_cruise(t, least_step);
    let end = Controller::propose_in_cruise(controller, t, [stop, direction, shortest]);
    let h = end - t;
    let start = Start { scribe, t, h, end, y, slope, evaluations: scribe.variable(evaluations) };
    RestFinder::cruise(rest, steps, h, span);
    let needs_curve = readings.map(|readings| Readings::cruise(readings, [t, end, stop, direction]));
    if let Some(gauge) = &gauge {
        gauge.prepare(&mut tolerance, &start, shortest);
    }
    let mut tried: Box<dyn Tried> = match (&radau, method.tableau()) {
        (Some(radau), _) => Box::new(radau.attempt(&start, &tolerance)),
        (_, Some(tableau)) => Box::new(Stages::attempt(tableau, &start)),
        _ => return,
    };
    let (result, error) = (tried.result(), tried.error(&tolerance));
    let stride = || tolerance.norm_at(&start.y, &|i| h * start.slope[i]);

    scribe.either(error.above(1.0), &mut |is_rejected| {
        TrapWatch::cruise(trap, is_rejected, [h, span], &stride);
        if is_rejected {
            Controller::reject_in_cruise(controller, method, h, error);
            gauge.iter().for_each(GaugeInCruise::reject);
            tried.reject();
            rejected.keep(rejected + 1.0);
        } else {
            Controller::accept_in_cruise(controller, method, h, error);
            start.move_to(&result, &tried.accept());
            if is_auto || !method.is_implicit() {
                let is_unhindered = Controller::is_near_longest_in_cruise(controller, h);
                let is_unhindered = (!method.is_implicit()).then_some(is_unhindered);
                StiffnessWatch::cruise(stiffness, h, is_unhindered, &|| tried.fastest_rate(&tolerance));
            }
            // Nothing may stop the attempt once it has written, since the row must otherwise be left as it was.
            match needs_curve.zip(tried.middle()) {
                Some((needs_curve, middle)) => {
                    watches.pass_steadily(middle, end, &result);
                    scribe.when(needs_curve, &mut || start.write_bends(&tried.bends()));
                }
                None => {
                    let bends: Vec<Term> = tried.bends();
                    watches.scan(&PieceInCruise { t0: t, t1: end, y0: &start.y, y1: &result, bends: &bends });
                    start.write_bends(&bends);
                }
            }
            start.write_row(&result, width);
            steps.keep(steps + 1.0);
        }
        evaluations.keep(start.evaluations);
        scribe.commit();
    });
}

/// The parts of an adaptive run that a cruise takes along.
pub struct Crew<'a> {
    pub controller: &'a mut Controller,
    pub stiffness: &'a mut StiffnessWatch,
    /// Whether stiffness has been warned of.
    pub is_warned: bool,
    pub trap: &'a mut TrapWatch,
    pub readings: Option<&'a mut Readings>,
    pub gauge: Option<&'a mut Gauge>,
    pub stepper: &'a mut dyn Stepper,
    /// The watch that looks over the divisors before a step is accepted, and the run's own.
    pub divisors: &'a mut Watch,
    pub watch: &'a mut Watch,
}

/// For at most `attempts`, of which `most` may be accepted. Gives how many have been made, or `None` if none can be.
pub fn carry(
    memory: &mut Memory,
    rhs: &mut Rhs,
    course: Course,
    step: &mut Step,
    crew: Crew,
    (most, attempts): (u64, u64),
) -> Option<u64> {
    let [steps, rejected, evaluations] = memory.tallies();
    let Context { end, direction, span, stats, .. } = *rhs.context;
    memory.given([most as f64, attempts as f64, end, direction, span, rhs.context.shortest_step(0.0)]);
    crew.controller.carry(memory)?;
    crew.stiffness.carry(memory, course.is_auto, crew.is_warned);
    crew.trap.carry(memory);
    RestFinder::carry(memory, stats.steps);
    if let Some(readings) = crew.readings.filter(|_| course.is_sampled) {
        readings.carry(memory, rhs, step);
    }
    let context = &mut *rhs.context;
    context.tolerance.carry(memory, course.scaling);
    if let Some(gauge) = crew.gauge {
        gauge.carry(memory, context, steps + rejected > 0)?;
    }
    crew.stepper.carry(memory, context)?;
    memory.number(&mut step.t).numbers(&mut step.y).numbers(&mut step.slope);
    crew.watch.carry(crew.divisors, memory, (steps > 0).then_some(step.t))?;
    context.path.advance(steps as usize);
    context.stats.steps += steps;
    context.stats.rejected += rejected;
    context.stats.evaluations += evaluations;
    Some(steps + rejected)
}
