//! A checked model with values for its parameters.

use std::cell::OnceCell;
use std::fmt;
use std::ops::Range;
use std::rc::Rc;

use numeric::Interval;

use crate::automaton::{self, Rule};
use crate::boundary::Boundary;
use crate::build::{Event, Settable, Shape, Starts, Target, build};
use crate::diagnostic::{Diagnostic, locate};
use crate::formula::Formula;
use crate::graph::Inputs;
use crate::initial::{self, InitialValue};
use crate::print::{self, EchoLine, FirstOrder, Unwritten};
use crate::start::{Start, merge_settings, setting_key};

/// A number that a slider or `--set` can change.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Parameter {
    pub name: String,
    pub value: f64,
    /// As typed after `in`, widened if need be to hold the value.
    pub range: Option<(f64, f64)>,
    /// Its trailing comment.
    pub label: Option<String>,
    /// The bytes of the text that give its value.
    pub value_span: Range<usize>,
    /// Whether it is used in a family's bound or index, or in the span of a difference equation.
    pub whole: bool,
}

/// A model ready to solve. Cloning is cheap.
#[derive(Clone)]
pub struct Model {
    pub(crate) shape: Rc<Shape>,
    pub(crate) start: Rc<Start>,
    /// Why the exact solutions fail, once that has been looked into.
    pub(crate) mismatches: Rc<OnceCell<Vec<Diagnostic>>>,
}

/// Reads and checks a model.
pub fn compile(text: &str) -> Result<Model, Vec<Diagnostic>> {
    compile_with(text, &[])
}

/// Reads and checks a model, with other values for some parameters (`k`) or initial values (`y(0)`).
pub fn compile_with(text: &str, set: &[(String, f64)]) -> Result<Model, Vec<Diagnostic>> {
    compile_as(text, set, Starts::Required)
}

/// The same for a model that may lack some or all of its initial values. Those are NaN, and
/// [`Model::unstarted`] lists them. It cannot be run until [`Model::starting_from`] or [`Model::with`] gives them.
pub fn compile_open(text: &str, set: &[(String, f64)]) -> Result<Model, Vec<Diagnostic>> {
    compile_as(text, set, Starts::Optional)
}

fn compile_as(text: &str, set: &[(String, f64)], starts: Starts) -> Result<Model, Vec<Diagnostic>> {
    let set = merge_settings(&[], set)?;
    let shape = build(text, &set, starts).map_err(|faults| locate(text, faults))?;
    Model::new(Rc::new(shape), set)
}

impl Model {
    fn new(shape: Rc<Shape>, set: Vec<(String, f64)>) -> Result<Model, Vec<Diagnostic>> {
        let start = Start::new(&shape, set).map_err(|fault| locate(&shape.text, vec![fault]))?;
        Ok(Model { shape, start: Rc::new(start), mismatches: Rc::default() })
    }

    /// The same model with other values for some parameters (`k`) or initial values (`y(0)`).
    /// Nothing is compiled unless a family, a table or another parameter is made from one of them.
    pub fn with(&self, set: &[(String, f64)]) -> Result<Model, Vec<Diagnostic>> {
        let reshapes = |(name, value): &(String, f64)| match self.shape.settable.get(&setting_key(name)) {
            Some(Settable::Parameter(index)) => {
                self.shape.pinned.contains(index) && self.start.values[*index] != *value
            }
            other => matches!(other, Some(Settable::Constant)),
        };
        let all = merge_settings(&self.start.set, set)?;
        if set.iter().any(reshapes) {
            let starts = if self.shape.missing.is_empty() { Starts::Required } else { Starts::Optional };
            compile_as(&self.shape.text, &all, starts)
        } else {
            Model::new(self.shape.clone(), all)
        }
    }

    /// The same equations from another point, over another span.
    pub fn starting_from(&self, t: f64, state: &[f64], span: (f64, f64)) -> Model {
        let start = Rc::new(self.start.moved(&self.shape, t, state, span));
        Model { shape: self.shape.clone(), start, mismatches: Rc::default() }
    }

    /// The text as it was typed.
    pub fn text(&self) -> &str {
        &self.shape.text
    }

    pub fn independent(&self) -> &str {
        &self.shape.independent
    }

    /// The names of the entries of the state, such as `x`, `x'` and `v[2]`.
    pub fn unknowns(&self) -> &[String] {
        &self.shape.unknowns
    }

    /// The independent variable, the unknowns, the quantities that change and the parameters that actions set.
    pub fn columns(&self) -> &[String] {
        &self.shape.columns
    }

    pub fn parameters(&self) -> &[Parameter] {
        &self.start.parameters
    }

    /// The methods that the text defines, at the present values of the parameters.
    pub fn methods(&self) -> Result<Vec<ode::Method>, Diagnostic> {
        self.method_names().map(|name| self.method(name)).collect()
    }

    pub fn method_names(&self) -> impl Iterator<Item = &str> {
        self.start.methods.iter().map(|typed| &typed.name[..])
    }

    /// The method of this name, in any case. One that the text defines hides a built-in one.
    pub fn method(&self, name: &str) -> Result<ode::Method, Diagnostic> {
        match self.start.methods.iter().find(|typed| typed.name.eq_ignore_ascii_case(name)) {
            Some(typed) => typed.method().map_err(|fault| locate(self.text(), vec![fault]).remove(0)),
            None => crate::methods::built_in(name, self.method_names()),
        }
    }

    pub fn modes(&self) -> &[String] {
        &self.shape.modes
    }

    pub fn span(&self) -> (f64, f64) {
        self.start.span
    }

    /// Whether the text gives the span.
    pub fn has_span(&self) -> bool {
        self.shape.span.is_some()
    }

    pub fn initial_time(&self) -> f64 {
        self.start.t
    }

    pub fn initial_state(&self) -> &[f64] {
        &self.start.state
    }

    /// The entries of the state that have no initial value.
    pub fn unstarted(&self) -> &[usize] {
        &self.start.unstarted
    }

    /// Whether every entry has one.
    pub fn has_start(&self) -> bool {
        self.unstarted().is_empty()
    }

    /// Its conditions, if it is a boundary-value problem. It then has no start, but can be run all the same.
    /// [`Model::starting_from`] makes an initial-value problem of it.
    pub fn boundary(&self) -> Option<Boundary> {
        Boundary::of(self)
    }

    /// Refuses a model that lacks initial values, as [`compile`] does.
    pub fn require_start(&self) -> Result<(), Vec<Diagnostic>> {
        if self.has_start() { Ok(()) } else { Err(locate(self.text(), self.shape.missing.clone())) }
    }

    /// Statements that would give the missing initial values at `t`: those of `state`, unless the text holds
    /// one under a name such as `y0`.
    pub fn starting_statements(&self, t: f64, state: &[f64]) -> Vec<String> {
        let builder = self.shape.builder.borrow();
        let statement =
            |&entry: &usize| builder.starting_statement(&self.shape.initial[entry], t, state[entry]);
        self.unstarted().iter().map(statement).collect()
    }

    /// The `x in -4..4` of an entry of the state.
    pub fn window(&self, unknown: usize) -> Option<Interval> {
        let &(_, (low, high)) = self.start.windows.iter().find(|window| window.0 == unknown)?;
        Some(Interval::new(low, high))
    }

    /// The guards of the impulses at the initial time.
    pub(crate) fn opening_impulses(&self) -> Vec<usize> {
        self.impulses_at(self.start.t)
    }

    fn impulses_at(&self, t: f64) -> Vec<usize> {
        let events = &self.shape.events;
        if !events.iter().any(Event::is_impulse) {
            return Vec::new();
        }
        let guards = self.shape.programs.guards.values(&self.inputs(t, &self.start.state));
        (0..events.len()).filter(|&index| events[index].is_impulse() && guards[index] == 0.0).collect()
    }

    /// When each impulse acts, whether in the span or not.
    pub fn impulse_times(&self) -> Vec<f64> {
        let guards = self.shape.programs.guards.values(&self.inputs(0.0, &self.start.state));
        let forward =
            |(event, _): &(&Event, f64)| event.is_impulse() && event.direction == ode::Direction::Rising;
        self.shape.events.iter().zip(guards).filter(forward).map(|(_, guard)| 0.0 - guard).collect()
    }

    /// A state once the impulses at a time have acted on it.
    pub fn after_impulses(&self, t: f64, state: &[f64]) -> Vec<f64> {
        let mut state = state.to_vec();
        for selected in self.impulses_at(t) {
            let event = &self.shape.events[selected];
            let values = self.shape.programs.actions.values(&Inputs { selected, ..self.inputs(t, &state) });
            for (set, &value) in event.sets.iter().zip(&values[event.first_output..]) {
                if let (Target::State(index), ode::Direction::Rising) = (set.0, event.direction) {
                    state[index] = value;
                }
            }
        }
        state
    }

    pub fn is_discrete(&self) -> bool {
        self.shape.discrete
    }

    /// A measure of the work in one evaluation of the right side.
    pub fn operations(&self) -> usize {
        self.shape.programs.slope.size()
    }

    pub fn has_delays(&self) -> bool {
        !self.shape.delayed.is_empty()
    }

    pub fn has_events(&self) -> bool {
        !self.shape.events.is_empty()
    }

    /// Whether the right sides have a corner or a jump, as `abs`, `sign` and `if` make.
    pub fn has_switches(&self) -> bool {
        !self.shape.slots.switches.is_empty()
    }

    /// Whether the right sides do without the independent variable.
    pub fn is_autonomous(&self) -> bool {
        self.shape.is_autonomous
    }

    /// Whether it calls `random()`, so that its runs depend on the seed.
    pub fn is_random(&self) -> bool {
        self.shape.is_random
    }

    pub(crate) fn inputs<'a>(&'a self, t: f64, state: &'a [f64]) -> Inputs<'a> {
        Inputs::new(t, state, &self.start.values, self.start.mode)
    }

    /// The field in the starting mode, with every lag taken as 0. For a difference equation, the map itself.
    pub fn slope(&self, t: f64, state: &[f64], out: &mut [f64]) {
        self.shape.programs.slope.evaluate(&self.inputs(t, state), out);
    }

    /// The exact derivatives of [`slope`](Model::slope) by the state, row by row.
    pub fn jacobian(&self, t: f64, state: &[f64], out: &mut [f64]) {
        self.shape.jacobian(&self.inputs(t, state), out);
    }

    /// The exact second derivative of [`slope`](Model::slope) by the state, along two directions.
    pub fn second_derivative(&self, t: f64, state: &[f64], [u, v]: [&[f64]; 2], out: &mut [f64]) {
        self.shape.higher_derivative(2).evaluate(&self.inputs(t, &[state, u, v].concat()), out);
    }

    /// The third, along three.
    pub fn third_derivative(&self, t: f64, state: &[f64], [u, v, w]: [&[f64]; 3], out: &mut [f64]) {
        self.shape.higher_derivative(3).evaluate(&self.inputs(t, &[state, u, v, w].concat()), out);
    }

    /// Carries many states along [`slope`](Model::slope) from `t` to `t + h`, by one step of RK4. `states`
    /// holds every value of the first unknown, then every value of the second, and so on.
    pub fn advance_all(&self, t: f64, h: f64, states: &mut [f64]) {
        let programs = &self.shape.programs;
        programs.swarm.advance(&programs.slope, &self.inputs(t, self.initial_state()), h, states);
    }

    /// Any expression in the model's names, such as `hypot(x, y) - 1` or `y''`.
    pub fn formula(&self, text: &str) -> Result<Formula, Vec<Diagnostic>> {
        Formula::parse(self, text)
    }

    /// The `exact` solution for an entry of the state, if it satisfies the equations and the initial values.
    pub fn exact(&self, unknown: usize) -> Option<Formula> {
        let curve = (*self.shape.exact.get(unknown)?)?;
        self.check_exact().is_empty().then(|| Formula::exact(self, unknown, curve.node))
    }

    /// Whether the `exact` lines have arbitrary constants or are implicit, so that only an [`Answer`](crate::Answer)
    /// can judge them.
    pub fn has_open_answer(&self) -> bool {
        self.shape.builder.borrow().has_open_answer()
    }

    /// Whether there are `exact` lines of any kind.
    pub fn has_answer(&self) -> bool {
        self.shape.builder.borrow().statements.iter().any(|statement| statement.is_answer())
    }

    /// Why the `exact` lines do not hold at the present values. Empty if they do, or if there are none.
    pub fn check_exact(&self) -> &[Diagnostic] {
        self.mismatches
            .get_or_init(|| locate(self.text(), crate::exact::mismatch(self).into_iter().collect()))
    }

    /// The number of guards: one for each `when`, and for each member of a family of them, then two for each impulse.
    pub fn guards(&self) -> usize {
        self.shape.events.len()
    }

    /// The guard less its level, which is zero at the event. Panics if there is no such guard.
    pub fn guard(&self, guard: usize) -> Formula {
        Formula::new(self, self.shape.events[guard].guard, "<mi>g</mi>".into())
    }

    /// Panics if there is no such guard.
    pub fn rule(&self, guard: usize) -> Rule {
        automaton::rule(self, guard)
    }

    /// The differential equations that hold only in each of [`modes`](Model::modes).
    pub fn equations_by_mode(&self) -> Vec<Vec<String>> {
        automaton::equations_by_mode(self)
    }

    /// Those that are typed as a number at a fixed time, and not for a whole family.
    pub fn initial_values(&self) -> Vec<InitialValue> {
        initial::initial_values(self)
    }

    /// The text with the numbers that `moved` gives for some parameters and initial values.
    pub fn written(&self, moved: &dyn Fn(&str) -> Option<String>) -> String {
        initial::written(self, moved)
    }

    /// The first-order system that is solved, typeset.
    pub fn first_order(&self) -> Result<FirstOrder, Unwritten> {
        print::first_order(self)
    }

    /// Each statement, typeset as it was read.
    pub fn echo(&self) -> Vec<EchoLine> {
        print::echo(&self.shape.builder.borrow())
    }
}

/// The model as plain text with every product and bracket explicit, which reads back as the same model.
impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&print::plain(&self.shape.builder.borrow(), self.span()))
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Model({:?})", self.text())
    }
}
