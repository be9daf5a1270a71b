//! A finished run.

use std::cell::{Cell, RefCell};

use super::check::{Checked, Evidence};
use super::journal::Journal;
use super::limits;
use super::outcome::{Outcome, Warning};
use super::recurrence::Recurrence;
use crate::formula::Formula;
use crate::graph::{Inputs, Past, Program};
use crate::model::Model;

/// One firing of a `when`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    pub t: f64,
    pub line: usize,
    /// For [`Model::rule`] and [`Model::guard`].
    pub guard: usize,
    /// The rows that hold the state before it and after it.
    pub rows: [usize; 2],
    /// The state on each side of it, along the run.
    pub before: Vec<f64>,
    pub after: Vec<f64>,
    /// Indices into [`Model::modes`], or `None` if the model has no modes.
    pub mode_before: Option<usize>,
    pub mode_after: Option<usize>,
}

pub struct Solved {
    pub outcome: Outcome,
    pub warnings: Vec<Warning>,
    pub stats: ode::Stats,
    /// `None` if the run was not checked.
    pub checked: Option<Checked>,
    pub evidence: Option<Box<Evidence>>,
    /// In the span's order.
    pub events: Vec<Event>,
    model: Model,
    rows: Rows,
    /// Room for the parameters and the state at one point.
    scratch: RefCell<(Vec<f64>, Vec<f64>)>,
    /// The row, its time and the time of the state in `scratch`, so that many formulas interpolate once.
    interpolated_at: Cell<Option<(usize, f64, f64)>>,
    /// The last time sought on the onward leg, and its row, so that reading along a run seldom searches.
    found: Cell<(f64, Option<usize>)>,
}

pub enum Rows {
    Discrete(Recurrence),
    /// Onward from the initial time, and back from it.
    Continuous(Box<Leg>, Option<Box<Leg>>),
}

pub struct Leg {
    pub outcome: Outcome,
    pub solution: ode::Solution,
    pub journal: Journal,
}

/// A row, in its own leg's numbering.
#[derive(Clone, Copy)]
enum Place<'a> {
    Step(&'a Recurrence, usize),
    Row(&'a Leg, usize),
}

impl<'a> Place<'a> {
    fn time(self) -> f64 {
        match self {
            Place::Step(recurrence, row) => recurrence.time(row),
            Place::Row(leg, row) => leg.solution.time(row),
        }
    }

    fn state(self) -> &'a [f64] {
        match self {
            Place::Step(recurrence, row) => recurrence.state(row),
            Place::Row(leg, row) => leg.solution.state(row),
        }
    }
}

impl Leg {
    fn events_by(&self, row: usize) -> usize {
        self.solution.events.partition_point(|event| event.after <= row)
    }

    /// `origin` is the row of the whole run at which this leg starts, and `way` is 1 or −1.
    fn events<'a>(
        &'a self,
        model: &'a Model,
        origin: usize,
        way: isize,
    ) -> impl DoubleEndedIterator<Item = Event> + 'a {
        let mode = |events: usize| (!model.modes().is_empty()).then(|| self.journal.mode_after(events));
        self.solution.events.iter().enumerate().map(move |(earlier, event)| Event {
            t: event.t,
            line: model.shape.events[event.guard].line,
            guard: event.guard,
            rows: [event.before, event.after].map(|row| origin.wrapping_add_signed(way * row as isize)),
            before: self.solution.state(event.before).to_vec(),
            after: self.solution.state(event.after).to_vec(),
            mode_before: mode(earlier),
            mode_after: mode(earlier + 1),
        })
    }
}

impl Solved {
    pub(crate) fn new(model: Model, outcome: Outcome, warnings: Vec<Warning>, rows: Rows) -> Solved {
        let (mut stats, mut events) = (ode::Stats::default(), Vec::new());
        match &rows {
            Rows::Discrete(recurrence) => {
                (stats.steps, stats.evaluations) = (recurrence.len() as u64 - 1, recurrence.len() as u64 - 1)
            }
            Rows::Continuous(onward, back) => {
                back.iter().chain([onward]).for_each(|leg| stats += leg.solution.stats);
                let origin = back.as_ref().map_or(0, |back| back.solution.len() - 1);
                events.extend(
                    back.iter()
                        .flat_map(|back| back.events(&model, origin, -1).rev())
                        .chain(onward.events(&model, origin, 1)),
                );
            }
        }
        let scratch = RefCell::new((model.start.values.clone(), model.initial_state().to_vec()));
        Solved {
            outcome,
            warnings,
            stats,
            checked: None,
            evidence: None,
            events,
            model,
            rows,
            scratch,
            interpolated_at: Cell::new(None),
            found: Cell::new((f64::NAN, None)),
        }
    }

    /// See [`ode::Solution::noise`].
    pub(crate) fn noise(&self, unknown: usize) -> f64 {
        let Rows::Continuous(onward, back) = &self.rows else { return 0.0 };
        back.iter().chain([onward]).map(|leg| leg.solution.noise(unknown)).fold(0.0, f64::max)
    }

    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The number of rows, at least 1: the accepted steps in the span's order. An event that sets something
    /// has a row before it and a row after.
    #[allow(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        match &self.rows {
            Rows::Discrete(recurrence) => recurrence.len(),
            Rows::Continuous(onward, back) => {
                onward.solution.len() + back.as_ref().map_or(0, |back| back.solution.len() - 1)
            }
        }
    }

    fn place(&self, row: usize) -> Place<'_> {
        match &self.rows {
            Rows::Discrete(recurrence) => Place::Step(recurrence, row),
            Rows::Continuous(onward, None) => Place::Row(onward, row),
            Rows::Continuous(onward, Some(back)) => match row.checked_sub(back.solution.len() - 1) {
                Some(row) => Place::Row(onward, row),
                None => Place::Row(back, back.solution.len() - 1 - row),
            },
        }
    }

    /// The last row at or before a time, along the run.
    fn place_at(&self, t: f64) -> Option<Place<'_>> {
        match &self.rows {
            Rows::Discrete(recurrence) => recurrence.row_at(t).map(|row| Place::Step(recurrence, row)),
            Rows::Continuous(onward, back) => {
                let (last, row) = self.found.get();
                if last != t {
                    self.found.set((t, onward.solution.row_near(t, row.unwrap_or(0))));
                }
                match (self.found.get().1, back) {
                    (Some(row), _) => Some(Place::Row(onward, row)),
                    (None, Some(back)) => Some(Place::Row(back, back.solution.row_at(t)?)),
                    (None, None) => None,
                }
            }
        }
    }

    pub fn time(&self, row: usize) -> f64 {
        self.place(row).time()
    }

    pub fn state(&self, row: usize) -> &[f64] {
        self.place(row).state()
    }

    /// The state at any time; at an event, the state after it. False where the run did not reach.
    pub fn state_at(&self, t: f64, out: &mut [f64]) -> bool {
        match self.place_at(t) {
            Some(Place::Row(leg, _)) => leg.solution.state_at(t, out),
            Some(step) => {
                out.copy_from_slice(step.state());
                true
            }
            None => false,
        }
    }

    /// An index into [`Model::modes`]. `None` where the run did not reach, or if the model has no modes.
    pub fn mode_at(&self, t: f64) -> Option<usize> {
        let Place::Row(leg, row) = self.place_at(t).filter(|_| !self.model.modes().is_empty())? else {
            return None;
        };
        Some(leg.journal.mode_after(leg.events_by(row)))
    }

    /// As [`Model::jacobian`] at a row, with the mode and parameters that events have left there.
    pub fn jacobian(&self, row: usize, out: &mut [f64]) {
        self.jacobian_at(self.place(row), out);
    }

    pub(super) fn jacobian_in(&self, leg: &Leg, row: usize, out: &mut [f64]) {
        self.jacobian_at(Place::Row(leg, row), out);
    }

    fn jacobian_at(&self, place: Place, out: &mut [f64]) {
        self.with_inputs(place, None, &mut |inputs| {
            self.model.shape.jacobian(&Inputs { past: Past::Present, seed: 0, ..*inputs }, out);
        });
    }

    /// The onward leg, and the way back if there is one. A difference equation has none.
    pub(super) fn legs(&self) -> impl Iterator<Item = &Leg> {
        (0..2).filter_map(|way| self.leg(way))
    }

    pub(super) fn into_onward_leg(self) -> Option<Leg> {
        let Rows::Continuous(onward, _) = self.rows else { return None };
        Some(*onward)
    }

    /// Whether it is a boundary-value problem that was not solved. Its one row is then only a guess.
    pub fn is_blank(&self) -> bool {
        self.len() == 1
            && self.outcome.t == self.time(0)
            && !self.outcome.kind.is_success()
            && self.model.boundary().is_some()
    }

    pub(super) fn leg(&self, way: usize) -> Option<&Leg> {
        let Rows::Continuous(onward, back) = &self.rows else { return None };
        if way == 0 { Some(onward) } else { back.as_deref() }
    }

    /// The slope at a point, with the mode, the parameters and the past of a leg's row.
    pub(super) fn slope_near(&self, leg: &Leg, row: usize, t: f64, state: &[f64], out: &mut [f64]) {
        self.with_inputs(Place::Row(leg, row), None, &mut |inputs| {
            self.model.shape.programs.slope.evaluate(&Inputs { t, state, ..*inputs }, out);
        });
    }

    /// A bound on the rounding in that slope, at the row's own state.
    pub(super) fn rounding_near(&self, leg: &Leg, row: usize, t: f64, out: &mut [f64]) {
        let doubts = vec![0.0; out.len()];
        self.with_inputs(Place::Row(leg, row), None, &mut |inputs| {
            self.model.shape.programs.slope.rounding(&Inputs { t, ..*inputs }, &doubts, &mut Vec::new(), out);
        });
    }

    /// NaN for a formula of another model.
    pub fn value(&self, formula: &Formula, row: usize) -> f64 {
        self.value_from(formula, self.place(row), None).unwrap_or(f64::NAN)
    }

    pub fn value_at(&self, formula: &Formula, t: f64) -> Option<f64> {
        self.value_from(formula, self.place_at(t)?, Some(t))
    }

    fn value_from(&self, formula: &Formula, place: Place, between: Option<f64>) -> Option<f64> {
        formula.suits(&self.model).then(|| {
            let mut out = [f64::NAN];
            self.evaluate(&formula.program, place, between, &mut out);
            out[0]
        })
    }

    /// As [`value_at`](Solved::value_at) for many formulas, with NaN for no value. False where the run did not reach.
    pub fn values_at(&self, formulas: &[&Formula], t: f64, out: &mut [f64]) -> bool {
        out.fill(f64::NAN);
        let Some(place) = self.place_at(t) else { return false };
        self.with_inputs(place, Some(t), &mut |inputs| {
            for (formula, out) in
                formulas.iter().zip(&mut *out).filter(|(formula, _)| formula.suits(&self.model))
            {
                *out = formula.program.value(inputs);
            }
        });
        true
    }

    /// The value of a formula that cannot change in the course of this run.
    pub fn constant(&self, formula: &Formula) -> Option<f64> {
        let is_assigned = |&(_, index): &(u32, u32)| self.model.shape.assigned.contains(&(index as usize));
        let program = &formula.program;
        (program.is_timeless() && !program.parameter_loads.iter().any(is_assigned))
            .then(|| self.value(formula, 0))
    }

    /// The value by the interpolant between `row` and the next, continued if `t` lies beyond them. Unlike
    /// [`value_at`](Solved::value_at), it does not take a time within rounding of a row for that row's.
    pub fn value_in_step(&self, formula: &Formula, row: usize, t: f64) -> f64 {
        let place = match &self.rows {
            Rows::Continuous(_, Some(back)) if row + 1 < back.solution.len() => {
                Place::Row(back, back.solution.len() - 2 - row)
            }
            _ => self.place(row),
        };
        self.value_from(formula, place, Some(t)).unwrap_or(f64::NAN)
    }

    /// Visits the values of [`Model::columns`] in every row or, given times, at those that the run reached.
    pub fn try_for_each_row<E>(
        &self,
        at: Option<&[f64]>,
        visit: &mut dyn FnMut(&[f64]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut values = vec![0.0; self.model.columns().len()];
        for index in (0..at.map_or(self.len(), <[f64]>::len)).filter(|_| !self.is_blank()) {
            let t = at.map(|times| times[index]);
            if let Some(place) = t.map_or_else(|| Some(self.place(index)), |t| self.place_at(t)) {
                self.with_inputs(place, t, &mut |inputs| limits::columns(&self.model, inputs, &mut values));
                visit(&values)?;
            }
        }
        Ok(())
    }

    /// Runs a program at a row, or at a time in the step that follows it.
    fn evaluate(&self, program: &Program, place: Place, between: Option<f64>, out: &mut [f64]) {
        self.with_inputs(place, between, &mut |inputs| program.evaluate(inputs, out));
    }

    fn with_inputs(&self, place: Place, between: Option<f64>, read: &mut dyn FnMut(&Inputs)) {
        let (leg, row) = match place {
            Place::Row(leg, row) => (leg, row),
            Place::Step(&Recurrence { seed, .. }, _) => {
                return read(&Inputs { seed, ..self.model.inputs(place.time(), place.state()) });
            }
        };
        let ((parameters, interpolated), events) = (&mut *self.scratch.borrow_mut(), leg.events_by(row));
        leg.journal.restore(&self.model, events, parameters);
        let (t, state) = match between {
            Some(t) => {
                let wanted = Some((row, place.time(), t));
                if self.interpolated_at.replace(wanted) != wanted {
                    leg.solution.state_in_step(row, t, interpolated);
                }
                (t, &interpolated[..])
            }
            None => (place.time(), place.state()),
        };
        let past = |index: usize, lag: f64| if lag == 0.0 { state[index] } else { self.past(index, t - lag) };
        let inputs = Inputs::new(t, state, parameters, leg.journal.mode_after(events));
        read(&Inputs { past: Past::Lookup(&past), ..inputs });
    }

    fn past(&self, index: usize, t: f64) -> f64 {
        let model = &self.model;
        match self.place_at(t) {
            Some(Place::Row(leg, _)) => leg.solution.value_at(index, t).unwrap_or(f64::NAN),
            _ if t > model.initial_time()
                || model.span().0 != model.initial_time()
                || model.span().1 < model.span().0 =>
            {
                f64::NAN
            }
            _ if model.shape.history[index].is_none() => model.initial_state()[index],
            _ => model.shape.programs.history.output(&model.inputs(t, &[]), index),
        }
    }
}
