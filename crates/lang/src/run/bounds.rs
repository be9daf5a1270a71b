//! The bounds of a model over a stretch of a step, which show the integrator where to look closer.

use ode::{Region, Sweep};

use crate::build::Shape;
use crate::graph::{Encloser, Op};

/// Each part is None if it can hide nothing between samples. The default bounds nothing.
#[derive(Default)]
pub struct Bounds {
    slope: Option<Encloser>,
    switches: Option<Encloser>,
    guards: Option<Encloser>,
    history: Option<Encloser>,
    /// The history of the whole state, over the last stretch for which it was asked.
    past: (Option<Sweep>, Vec<Sweep>),
}

impl Bounds {
    pub fn new(shape: &Shape) -> Bounds {
        let programs = &shape.programs;
        Bounds {
            slope: Encloser::new(&programs.slope, true),
            switches: Encloser::new(&programs.switches, true),
            guards: Encloser::new(&programs.guards, false),
            history: (!shape.delayed.is_empty()).then(|| Encloser::always(&programs.history)),
            past: Default::default(),
        }
    }

    pub fn covers_slope(&self) -> bool {
        self.slope.is_some()
    }

    pub fn covers_crossings(&self) -> bool {
        self.switches.is_some() || self.guards.is_some()
    }

    pub fn slope(
        &mut self,
        shape: &Shape,
        over: &Region,
        parameters: &[f64],
        mode: usize,
        out: &mut [Sweep],
    ) {
        if let Some(slope) = &mut self.slope {
            let slopes = slope.run(&shape.programs.slope, over, parameters, mode);
            out.iter_mut().zip(slopes).for_each(|(out, slope)| *out = slope);
        }
    }

    pub fn may_hide_crossing(
        &mut self,
        shape: &Shape,
        over: &Region,
        parameters: &[f64],
        mode: usize,
    ) -> bool {
        let may_flip = |(operand, op): (Sweep, &Op)| {
            operand.hidden > 0.0 && operand.range.monotone(|x| op.apply(x, 0.0)).width() > 0.0
        };
        let may_fire = |guard: Sweep| guard.hidden > 0.0 && guard.range.contains(0.0);
        let (programs, live) = (&shape.programs, Region::new(over.t, over.y, over.delayed));
        self.switches.as_mut().is_some_and(|switches| {
            switches.run(&programs.switches, over, parameters, mode).zip(&shape.switch_ops).any(may_flip)
        }) || (self.guards.as_mut())
            .is_some_and(|guards| guards.run(&programs.guards, &live, parameters, mode).any(may_fire))
    }

    pub fn history(&mut self, model: &crate::Model, unknown: usize, t: Sweep) -> Option<Sweep> {
        model.shape.history[unknown]?;
        let (history, (last, state)) = (self.history.as_mut()?, &mut self.past);
        if last.replace(t) != Some(t) {
            let (program, start) = (&model.shape.programs.history, &model.start);
            state.clear();
            state.extend(history.run(program, &Region::new(t, &[], &[]), &start.values, start.mode));
        }
        Some(state[unknown])
    }
}
