//! A cruise with error control.

use super::{Course, Cruise, Memory, Scribe, Stages, Term};
use crate::control::Controller;
use crate::diagnosis::rest::RestFinder;
use crate::diagnosis::stiffness::StiffnessWatch;
use crate::diagnosis::trap::TrapWatch;
use crate::events::Watch;
use crate::methods::{Explicit, Step};
use crate::readings::Readings;
use crate::rhs::{Context, Rhs};

pub fn write(scribe: &Scribe, Course { method, unknowns, divisors, width, is_sampled, .. }: Course) {
    let Some(tableau) = method.tableau() else { return };
    let [t, steps, rejected, curves, most_steps, most_attempts] = scribe.carried();
    let [stop, direction, span, least_step, relative, floor] = scribe.carried();
    let (controller, stiffness, trap) = (scribe.carried(), scribe.carried(), scribe.carried());
    let (rest, readings) = (scribe.carried(), scribe.carried());
    let [y, slope] = [(); 2].map(|()| scribe.carried_vector(unknowns));
    let watched = scribe.carried_vector(2 * divisors);

    scribe.stop_unless(steps.below(most_steps) & (steps + rejected).below(most_attempts));
    let shortest = Context::shortest_in_cruise(t, least_step);
    let end = Controller::propose_in_cruise(controller, t, [stop, direction, shortest]);
    let h = end - t;
    RestFinder::cruise(rest, steps, h, span);
    let needs_curve = is_sampled.then(|| Readings::cruise(readings, [t, end, stop, direction]));

    let mut stages = Stages::attempt(tableau, [t, h, end], &y, &slope);
    let allowed: Vec<Term> = y
        .iter()
        .zip(&stages.result)
        .map(|(from, to)| floor + relative * to.abs().larger(from.abs()))
        .collect();
    let error = Explicit::error_in_cruise(&stages, &allowed);
    let stride = || {
        let shares = y.iter().zip(&slope).map(|(y, &slope)| h * slope / (floor + relative * y.abs()));
        (shares.fold(scribe.number(0.0), |sum, share| sum + share * share) / unknowns as f64).sqrt()
    };
    scribe.when(error.above(1.0), &mut || {
        TrapWatch::cruise(trap, true, [h, span], &stride);
        Controller::reject_in_cruise(controller, method, h, error);
        rejected.keep(rejected + 1.0);
        scribe.commit();
    });

    Controller::accept_in_cruise(controller, method, h, error);
    if divisors > 0 {
        Watch::cruise(&watched, &stages, (tableau.middle_stage(), tableau.c[tableau.middle_stage()]));
    }
    TrapWatch::cruise(trap, false, [h, span], &stride);
    let is_near_longest = Controller::is_near_longest_in_cruise(controller, h);
    StiffnessWatch::cruise(stiffness, h, is_near_longest, &|| {
        Explicit::rate_in_cruise(tableau, &stages, &allowed)
    });
    let curved = scribe.variable(curves);
    let mut curve = || {
        stages.write_curve();
        curved.set(curves + 1.0);
    };
    match needs_curve {
        Some(test) => scribe.when(test, &mut curve),
        None => curve(),
    }
    stages.write_row(width);
    stages.keep();
    curves.keep(curved);
    steps.keep(steps + 1.0);
    scribe.commit();
}

/// The parts of an adaptive run that a cruise takes along.
pub struct Crew<'a> {
    pub controller: &'a mut Controller,
    pub stiffness: &'a mut StiffnessWatch,
    /// Whether stiffness would change the method, and whether it has been warned of.
    pub is_auto: bool,
    pub is_warned: bool,
    pub trap: &'a mut TrapWatch,
    pub readings: Option<&'a mut Readings>,
    /// The watch that looks over the divisors before a step is accepted, and the run's own.
    pub watches: [&'a mut Watch; 2],
}

/// Makes at most `attempts`, of which `most` may be accepted. Gives how many it made, or `None` if the system will not.
pub fn run(
    rhs: &mut Rhs,
    course: Course,
    step: &mut Step,
    crew: Crew,
    (most, attempts): (u64, u64),
) -> Option<u64> {
    let Crew { controller, stiffness, is_auto, is_warned, trap, readings, watches: [divisors, watch] } = crew;
    let Some(controlled) = controller.carried() else { return Some(0) };
    let readings = readings.map_or([0.0; 3], |readings| readings.carried(rhs, step));
    let context = &mut *rhs.context;
    let (relative, floor) = (context.tolerance.relative, context.tolerance.play(0));
    let mut memory = Memory::new();
    memory.put(&[step.t, 0.0, 0.0, 0.0, most as f64, attempts as f64]);
    memory.put(&[context.end, context.direction, context.span, context.shortest_step(0.0), relative, floor]);
    memory.put(&controlled).put(&stiffness.carried(is_auto, is_warned)).put(&trap.carried());
    memory.put(&RestFinder::carried(context.stats.steps)).put(&readings).put(&step.y).put(&step.slope);
    divisors.put(&mut memory);
    rhs.system.cruise(&mut Cruise::new(course, memory.all(), context.path.spare())).then_some(())?;

    let [t, steps, rejected, curves, ..] = memory.take::<12>();
    controller.resume(memory.take());
    stiffness.resume(memory.take());
    trap.resume(memory.take());
    // Those of the finder of rests and of the readings.
    memory.take::<4>();
    step.t = t;
    memory.take_into(&mut step.y);
    memory.take_into(&mut step.slope);
    let [steps, rejected, curves] = [steps, rejected, curves].map(|count| count as u64);
    if steps > 0 {
        divisors.resume(&mut memory, watch, t);
    }
    let [attempt, end, curve] = course.method.tableau()?.evaluations();
    context.path.advance(steps as usize);
    context.stats.steps += steps;
    context.stats.rejected += rejected;
    context.stats.evaluations += (steps + rejected) * attempt + steps * end + curves * curve;
    Some(steps + rejected)
}
