//! A model as the integrator sees it.

use std::rc::Rc;

use numeric::linear::all_finite;
use ode::{Action, Batch, Cruise, Delay, Guard, Point, Region, Sparsity, Sweep};

use super::bounds::Bounds;
use super::journal::Journal;
use super::limits;
use super::outcome::Culprit;
use crate::build::Target;
use crate::graph::{Inputs, Past};
use crate::model::Model;

pub struct System {
    model: Model,
    /// From the start to the end, with its sign.
    reach: f64,
    /// As events have left them.
    parameters: Vec<f64>,
    mode: usize,
    pub journal: Journal,
    guards: Vec<Guard>,
    delays: Vec<Delay>,
    action_values: Vec<f64>,
    /// Room for a bound on the rounding of each value in the slope.
    roundings: Vec<f64>,
    /// Room for the sum of a group of the Jacobian's columns.
    sums: Vec<f64>,
    /// The history of the whole state, at the last time it was asked for.
    history: (f64, Vec<f64>),
    /// What made an action's value not finite.
    spoiled_by: Option<Culprit>,
    bounds: Bounds,
    /// The guards of the impulses at the initial time, which are not watched.
    spent: Vec<usize>,
}

impl System {
    pub fn new(model: &Model, end: f64, is_bounded: bool) -> System {
        let shape = &model.shape;
        System {
            model: model.clone(),
            reach: end - model.initial_time(),
            parameters: model.start.values.clone(),
            mode: model.start.mode,
            journal: Journal::new(model),
            guards: shape.events.iter().map(|event| Guard::new(event.direction, event.resets())).collect(),
            delays: shape
                .delayed
                .iter()
                .zip(&model.start.lags)
                .map(|(&unknown, &lag)| Delay::new(unknown, lag))
                .collect(),
            action_values: vec![0.0; shape.programs.actions.outputs()],
            roundings: Vec::new(),
            sums: Vec::new(),
            history: (f64::NAN, vec![0.0; shape.unknowns.len()]),
            spoiled_by: None,
            bounds: if is_bounded { Bounds::new(shape) } else { Bounds::default() },
            spent: model.opening_impulses(),
        }
    }

    /// The state from which the run sets out. Initial values hold just before an impulse at their time.
    pub fn first_state(&self) -> Vec<f64> {
        let (t, state) = (self.model.initial_time(), self.model.initial_state());
        if self.reach > 0.0 { self.model.after_impulses(t, state) } else { state.to_vec() }
    }

    fn inputs<'a>(&'a self, at: &Point<'a>) -> Inputs<'a> {
        inputs(at, &self.parameters, self.mode)
    }

    fn cruise_all<const LANES: usize>(runs: [(&System, &mut Cruise); LANES]) -> bool {
        let shape = &runs[0].0.model.shape;
        // A loop would watch a guard that is spent.
        runs.iter().all(|(own, _)| own.spent.is_empty() && Rc::ptr_eq(shape, &own.model.shape))
            && shape.with_cruises(|cruises, programs| {
                let runs = runs.map(|(own, cruise)| {
                    (Inputs::new(0.0, own.model.initial_state(), &own.parameters, own.mode), cruise)
                });
                cruises.run(programs, runs)
            })
    }

    /// Whether some delay is zero.
    fn reads_present(&self) -> bool {
        self.delays.iter().any(|delay| delay.lag == 0.0)
    }

    /// The expression that leaves the slope with no value at a point.
    pub fn culprit(&mut self, t: f64, y: &[f64], delayed: &[f64]) -> Option<Culprit> {
        let spoiled_by = self.spoiled_by.take();
        let inputs = Inputs { past: Past::Given(delayed), ..Inputs::new(t, y, &self.parameters, self.mode) };
        spoiled_by.or_else(|| Culprit::find(&self.model, &self.model.shape.programs.slope, &inputs))
    }
}

#[inline(always)]
fn inputs<'a>(at: &Point<'a>, parameters: &'a [f64], mode: usize) -> Inputs<'a> {
    let branches = at.branches.unwrap_or_default();
    Inputs { past: Past::Given(at.delayed), branches, ..Inputs::new(at.t, at.y, parameters, mode) }
}

/// Evaluates with frozen branches and, where that gives no value, with live ones. A frozen
/// `if x > 0 then sqrt(x) else 0` has no value just past its switch, where the step needs one to find it.
fn frozen_or_live(inputs: Inputs, out: &mut [f64], mut evaluate: impl FnMut(&Inputs, &mut [f64])) {
    evaluate(&inputs, out);
    if !inputs.branches.is_empty() && out.iter().any(|value| !value.is_finite()) {
        evaluate(&Inputs { branches: &[], ..inputs }, out);
    }
}

impl ode::System for System {
    fn slope(&mut self, at: &Point, out: &mut [f64]) {
        let (program, inputs) = (&self.model.shape.programs.slope, self.inputs(at));
        // Most evaluations come this way, and a few calls cost more than a small kernel.
        if at.branches.is_some() || !program.emitted().is_some_and(|emitted| emitted.evaluate(&inputs, out)) {
            frozen_or_live(self.inputs(at), out, |inputs, out| program.evaluate(inputs, out));
        }
        if !all_finite(out) {
            limits::mend(&self.model, &self.inputs(at), self.reach, out);
        }
    }

    fn jacobian(&mut self, at: &Point, out: &mut [f64]) -> bool {
        frozen_or_live(self.inputs(at), out, |inputs, out| self.model.shape.jacobian(inputs, out));
        true
    }

    fn sparsity(&self) -> Option<&Sparsity> {
        self.model.shape.programs.sparse_jacobian.sparsity(&self.model.shape, self.reads_present())
    }

    fn sparse_jacobian(&mut self, at: &Point, out: &mut [f64]) -> bool {
        if self.reads_present() {
            return false;
        }
        let shape = &self.model.shape;
        self.sums.resize(at.y.len(), 0.0);
        frozen_or_live(inputs(at, &self.parameters, self.mode), out, |inputs, out| {
            shape.programs.sparse_jacobian.evaluate(shape, inputs, &mut self.sums, out)
        });
        true
    }

    fn rounding(&mut self, at: &Point, doubts: &[f64], out: &mut [f64]) -> bool {
        let inputs = inputs(at, &self.parameters, self.mode);
        self.model.shape.programs.slope.rounding(&inputs, doubts, &mut self.roundings, out);
        true
    }

    fn run_batch(&mut self, batch: &mut Batch) -> bool {
        let inputs = Inputs::new(batch.t, batch.y, &self.parameters, self.mode);
        let programs = &self.model.shape.programs;
        programs.batches.run(&programs.slope, &Inputs { branches: batch.branches, ..inputs }, batch)
    }

    fn cruise(&mut self, cruise: &mut Cruise) -> bool {
        System::cruise_all([(self, cruise)])
    }

    fn cruise_abreast([one, other]: [&mut Self; 2], [first, second]: [&mut Cruise; 2]) -> bool {
        System::cruise_all([(one, first), (other, second)])
    }

    fn is_lipschitz(&self) -> bool {
        self.model.shape.is_lipschitz
    }

    fn guards(&self) -> &[Guard] {
        &self.guards
    }

    fn guard_values(&mut self, at: &Point, out: &mut [f64]) {
        self.model.shape.programs.guards.evaluate(&self.inputs(at), out);
        self.spent.iter().for_each(|&guard| out[guard] = f64::NAN);
    }

    fn fire(&mut self, guard: usize, before: &Point, y: &mut [f64]) -> Action {
        let (actions, event) = (&self.model.shape.programs.actions, &self.model.shape.events[guard]);
        self.journal.events += 1;
        if !event.sets.is_empty() {
            let inputs =
                Inputs { selected: guard, branches: &[], ..inputs(before, &self.parameters, self.mode) };
            actions.evaluate(&inputs, &mut self.action_values);
            if self.action_values.iter().any(|value| !value.is_finite()) {
                self.spoiled_by = Culprit::find(&self.model, actions, &inputs);
            }
        }
        for (&(target, _), &value) in event.sets.iter().zip(&self.action_values[event.first_output..]) {
            match target {
                Target::State(index) => y[index] = value,
                Target::Parameter(index) => {
                    self.parameters[index] = value;
                    self.journal.record_parameter(&self.model, index, value);
                }
            }
        }
        if let Some(mode) = event.goto {
            self.mode = mode;
            self.journal.record_mode(mode);
        }
        if event.stops { Action::Stop } else { Action::Continue }
    }

    fn switches(&self) -> usize {
        self.model.shape.switch_ops.len()
    }

    fn choose_branches(&mut self, at: &Point, out: &mut [f64]) {
        let shape = &self.model.shape;
        shape.programs.switches.evaluate(&Inputs { branches: &[], ..self.inputs(at) }, out);
        out.iter_mut().zip(&shape.switch_ops).for_each(|(operand, op)| *operand = op.apply(*operand, 0.0));
    }

    fn margins(&mut self, at: &Point, out: &mut [f64]) {
        let shape = &self.model.shape;
        shape.programs.switches.evaluate(&self.inputs(at), out);
        for ((operand, op), &branch) in
            out.iter_mut().zip(&shape.switch_ops).zip(at.branches.unwrap_or_default())
        {
            *operand = op.margin(*operand, branch);
        }
    }

    fn divisors(&self) -> usize {
        self.model.shape.divisors.len()
    }

    fn divisor_values(&mut self, at: &Point, out: &mut [f64]) {
        self.model.shape.programs.divisors.evaluate(&self.inputs(at), out);
    }

    fn stays_bounded(&mut self, approach: &[Point]) -> bool {
        let points: Vec<Inputs> = approach.iter().map(|at| self.inputs(at)).collect();
        self.model.shape.careful_rates().along(&points).bounded().into_iter().all(|bounded| bounded)
    }

    fn delays(&self) -> &[Delay] {
        &self.delays
    }

    fn history(&mut self, unknown: usize, t: f64) -> Option<f64> {
        if self.model.shape.history[unknown].is_none() {
            return (!self.spent.is_empty()).then(|| self.model.initial_state()[unknown]);
        }
        if self.history.0 != t {
            self.history.0 = t;
            self.model.shape.programs.history.evaluate(&self.model.inputs(t, &[]), &mut self.history.1);
        }
        Some(self.history.1[unknown])
    }

    fn bounds_slope(&self) -> bool {
        self.bounds.covers_slope()
    }

    fn bound_slope(&mut self, over: &Region, out: &mut [Sweep]) {
        self.bounds.slope(&self.model.shape, over, &self.parameters, self.mode, out);
    }

    fn bounds_crossings(&self) -> bool {
        self.bounds.covers_crossings()
    }

    fn may_hide_crossing(&mut self, over: &Region) -> bool {
        self.bounds.may_hide_crossing(&self.model.shape, over, &self.parameters, self.mode)
    }

    fn bound_history(&mut self, unknown: usize, t: Sweep) -> Option<Sweep> {
        self.bounds.history(&self.model, unknown, t)
    }

    fn second_order(&self) -> Option<&[(usize, usize)]> {
        self.model.shape.second_order.as_deref()
    }
}
