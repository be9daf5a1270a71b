//! A cruise along a fixed mesh.

use super::{Course, Memory, Scribe, Stages, Start, Tried};
use crate::diagnosis::stability::StabilityWatch;
use crate::mesh::Mesh;
use crate::methods::Step;
use crate::rhs::Context;

pub fn write(scribe: &Scribe, Course { method, unknowns, width, is_sampled, .. }: Course) {
    let Some(tableau) = method.tableau() else { return };
    let [steps, evaluations, most, first, origin, h, t] = scribe.carried();
    let [y, slope] = [(); 2].map(|()| scribe.carried_vector(unknowns));
    let stability = scribe.carried();

    scribe.stop_unless(steps.below(most));
    StabilityWatch::cruise(stability, &slope);
    let next = steps + 1.0;
    let end = origin + (first + next) * h;
    let start = Start { scribe, t, h, end, y, slope, evaluations: scribe.variable(evaluations) };
    let mut stages = Stages::attempt(tableau, &start);
    start.move_to(&stages.result(), &stages.accept());
    // No diagnosis of a fixed-step run looks back, so rows that will not be read need not be stored.
    if !is_sampled {
        start.write_bends(&stages.bends());
        start.write_row(&stages.result(), width);
    }
    steps.keep(next);
    evaluations.keep(start.evaluations);
    scribe.commit();
}

/// For at most `most` steps, none of which reaches `until`. Gives how many have been taken, or `None` if none can be.
pub fn carry(
    memory: &mut Memory,
    context: &mut Context,
    course: Course,
    step: &mut Step,
    (mesh, stability): (&Mesh, Option<&mut StabilityWatch>),
    (most, until): (u64, f64),
) -> Option<u64> {
    let (first, h, room) = mesh.ahead(context, step, until)?;
    let most = (most.min(StabilityWatch::calm(stability.as_deref())) as f64).min(room);
    let [steps, evaluations] = memory.tallies();
    memory.given([most, first, context.start, h]);
    memory.number(&mut step.t).numbers(&mut step.y).numbers(&mut step.slope);
    StabilityWatch::carry(stability, memory, steps);
    match course.is_sampled {
        true if steps > 0 => context.path.push(step.t, &step.y, &[]),
        true => {}
        false => context.path.advance(steps as usize),
    }
    context.stats.steps += steps;
    context.stats.evaluations += evaluations;
    Some(steps)
}
