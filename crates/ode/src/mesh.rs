//! Choosing the next step from a fixed mesh.

use crate::control::{BLIND, NEGLIGIBLE};
use crate::methods::Step;
use crate::rhs::Context;

/// Equal steps from the start. After an event the next step returns to the mesh.
pub struct Mesh {
    /// Signed.
    h: f64,
}

impl Mesh {
    pub fn new(context: &Context, step: Option<f64>) -> Self {
        Mesh { h: context.direction * step.unwrap_or(context.span / 100.0) }
    }

    /// Sets the length of the step. False if it is too short to move time on.
    pub fn propose(&self, context: &Context, step: &mut Step) -> bool {
        // Mesh points are computed, never accumulated.
        let point = |index: f64| context.start + index * self.h;
        let slack = (NEGLIGIBLE * self.h.abs().min(context.span)).max(2.0 * f64::EPSILON * step.t.abs());
        let nearest = libm::round((step.t - context.start) / self.h);
        let past_nearest = (step.t - point(nearest)) * context.direction;
        let next = point(if past_nearest >= -slack { nearest + 1.0 } else { nearest });
        let spare = (context.end - next) * context.direction;
        step.end = if spare <= slack { context.end } else { next };
        step.regular = past_nearest.abs() <= slack && spare >= -slack;
        step.h = if step.regular { self.h } else { step.end - step.t };
        self.h.abs() >= context.shortest_step(step.t) && (step.end - step.t) * context.direction > 0.0
    }

    /// For a cruise from the start of `step`: the index of that mesh point, the step, and how many steps surely end before
    /// `until` and the end of the run. `None` if it is no mesh point, or they are too close to be told apart.
    pub fn ahead(&self, context: &Context, step: &Step, until: f64) -> Option<(f64, f64, f64)> {
        let index = libm::round((step.t - context.start) / self.h);
        let is_clear =
            self.h.abs() >= BLIND * context.shortest_step(context.start.abs().max(context.end.abs()));
        let room = ((until - step.t) / self.h).min((context.end - step.t) / self.h).floor() - 1.0;
        (is_clear && step.t == context.start + index * self.h).then_some((index, self.h, room))
    }
}
