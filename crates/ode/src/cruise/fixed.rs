//! A cruise along a fixed mesh.

use super::{Course, Cruise, Memory, Scribe, Stages};
use crate::diagnosis::stability::StabilityWatch;
use crate::mesh::Mesh;
use crate::methods::Step;
use crate::rhs::Rhs;

pub fn write(scribe: &Scribe, Course { method, unknowns, width, is_sampled, .. }: Course) {
    let Some(tableau) = method.tableau() else { return };
    let [t, index, last, start, h] = scribe.carried();
    let stability = scribe.carried();
    let [y, slope] = [(); 2].map(|()| scribe.carried_vector(unknowns));

    scribe.stop_unless(index.below(last));
    StabilityWatch::cruise(stability, &slope);
    let next = index + 1.0;
    let mut stages = Stages::attempt(tableau, [t, h, start + next * h], &y, &slope);
    // No diagnosis of a fixed-step run looks back, so rows that will not be read need not be stored.
    if !is_sampled {
        stages.write_curve();
        stages.write_row(width);
    }
    stages.keep();
    index.keep(next);
    scribe.commit();
}

/// Takes at most `most` steps, none of which reaches `until`. Gives how many, or `None` if the system will not.
pub fn run(
    rhs: &mut Rhs,
    course: Course,
    step: &mut Step,
    mesh: &Mesh,
    stability: Option<&mut StabilityWatch>,
    (most, until): (u64, f64),
) -> Option<u64> {
    let Some((index, h, room)) = mesh.ahead(rhs.context, step, until) else { return Some(0) };
    let (calm, watched) = StabilityWatch::carried(stability.as_deref());
    let last = index + (most.min(calm) as f64).min(room);
    let mut memory = Memory::new();
    memory.put(&[step.t, index, last, rhs.context.start, h]).put(&watched).put(&step.y).put(&step.slope);
    let rows = if course.is_sampled { &mut [] } else { rhs.context.path.spare() };
    rhs.system.cruise(&mut Cruise::new(course, memory.all(), rows)).then_some(())?;

    let [t, reached, ..] = memory.take::<5>();
    let (steps, watched) = ((reached - index) as u64, memory.take());
    stability.into_iter().for_each(|stability| stability.resume(steps, watched));
    step.t = t;
    memory.take_into(&mut step.y);
    memory.take_into(&mut step.slope);
    let (tableau, context) = (course.method.tableau()?, &mut rhs.context);
    match course.is_sampled {
        true if steps > 0 => context.path.push(t, &step.y, &[]),
        true => {}
        false => context.path.advance(steps as usize),
    }
    let [attempt, end, curve] = tableau.evaluations();
    context.stats.steps += steps;
    context.stats.evaluations += steps * (attempt + end + if course.is_sampled { 0 } else { curve });
    Some(steps)
}
