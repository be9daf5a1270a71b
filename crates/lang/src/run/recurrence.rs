//! Iterates a difference equation.

use std::rc::Rc;

use super::outcome::{Culprit, Outcome, OutcomeKind};
use crate::graph::Inputs;
use crate::model::Model;
use crate::print::number;

/// Room is made for at most so many numbers before they are known.
const MOST_AHEAD: usize = 1 << 16;

pub struct Recurrence {
    model: Model,
    pub seed: u64,
    /// One state after another.
    states: Vec<f64>,
    max_steps: u64,
    max_memory: usize,
    pub outcome: Option<Outcome>,
}

impl Recurrence {
    pub fn new(model: &Model, options: &ode::Options, seed: u64) -> Recurrence {
        let states = model.start.state_for(&model.shape, seed);
        Recurrence {
            model: model.clone(),
            seed,
            states,
            max_steps: options.max_steps,
            max_memory: options.max_memory,
            outcome: None,
        }
    }

    pub fn len(&self) -> usize {
        self.states.len() / self.model.unknowns().len()
    }

    pub fn time(&self, row: usize) -> f64 {
        self.model.initial_time() + row as f64
    }

    pub fn state(&self, row: usize) -> &[f64] {
        let n = self.model.unknowns().len();
        &self.states[row * n..][..n]
    }

    pub fn row_at(&self, t: f64) -> Option<usize> {
        let row = t - self.model.initial_time();
        (row.fract() == 0.0 && (0.0..self.len() as f64).contains(&row)).then_some(row as usize)
    }

    pub fn progress(&self) -> f64 {
        (self.len() - 1) as f64 / (self.model.span().1 - self.model.initial_time())
    }

    pub fn advance(&mut self, steps: u64) -> bool {
        for _ in Recurrence::advance_all([self], steps)..steps {
            if self.outcome.is_some() {
                break;
            }
            self.outcome = self.step().err();
        }
        self.outcome.is_some()
    }

    /// Takes up to so many uneventful steps of each in a kernel, if there is one, and gives how many.
    pub fn advance_all<const LANES: usize>(mut runs: [&mut Recurrence; LANES], steps: u64) -> u64 {
        let (shape, n) = (runs[0].model.shape.clone(), runs[0].model.unknowns().len());
        if runs.iter().any(|run| run.outcome.is_some() || !Rc::ptr_eq(&shape, &run.model.shape)) {
            return 0;
        }
        let room = n * runs.iter().map(|run| run.room()).fold(steps, u64::min) as usize;
        let lanes = runs.each_mut().map(|run| {
            let (t, end) = (run.time(run.len() - 1), run.states.len());
            run.states.resize(end + room, 0.0);
            let (past, rows) = run.states.split_at_mut(end);
            (Inputs { seed: run.seed, ..run.model.inputs(t, &past[end - n..]) }, rows)
        });
        let taken = shape.with_cruises(|cruises, programs| cruises.iterate(programs, lanes)).unwrap_or(0);
        runs.iter_mut().for_each(|run| run.states.truncate(run.states.len() - room + n * taken));
        taken as u64
    }

    /// How many more steps surely meet no limit.
    fn room(&self) -> u64 {
        let (n, steps) = (self.model.unknowns().len(), self.len() - 1);
        let numbers = (self.max_memory / size_of::<f64>()).saturating_sub(self.states.len()).min(MOST_AHEAD);
        let in_span = (self.model.span().1 - self.time(steps)) as u64;
        in_span.min(self.max_steps.saturating_sub(steps as u64)).min((numbers / n) as u64)
    }

    pub fn ending(&self, kind: OutcomeKind, words: &str) -> Outcome {
        let t = self.time(self.len() - 1);
        Outcome {
            kind,
            t,
            message: words.replace("{at}", &format!("{} = {}", self.model.independent(), number(t))),
        }
    }

    fn step(&mut self) -> Result<(), Outcome> {
        let (n, steps) = (self.model.unknowns().len(), self.len() - 1);
        let t = self.time(steps);
        if t >= self.model.span().1 {
            return Err(self.ending(OutcomeKind::Finished, "Reached {at}."));
        } else if steps as u64 >= self.max_steps {
            let words =
                format!("Reached the limit of {steps} steps at {{at}}. Shorten the span or raise the limit.");
            return Err(self.ending(OutcomeKind::Limit, &words));
        } else if size_of_val(&self.states[..]) >= self.max_memory {
            return Err(self.ending(
                OutcomeKind::Limit,
                "The solution filled the memory limit at {at}. Shorten the span.",
            ));
        }
        let end = self.states.len();
        self.states.resize(end + n, 0.0);
        let (past, next) = self.states.split_at_mut(end);
        let inputs = Inputs { seed: self.seed, ..self.model.inputs(t, &past[end - n..]) };
        let map = &self.model.shape.programs.slope;
        map.evaluate(&inputs, next);
        if next.iter().all(|value| value.is_finite()) {
            return Ok(());
        }
        let culprit = Culprit::find(&self.model, map, &inputs);
        self.states.truncate(end);
        Err(match culprit {
            Some(culprit) if !culprit.overflows => Outcome { kind: OutcomeKind::Undefined, t, message: culprit.message(&self.model, t) },
            _ => self.ending(
                OutcomeKind::BlowUp,
                "The sequence blows up: after {at} it is too large for the computer's numbers. End the span earlier, or change the initial values.",
            ),
        })
    }
}
