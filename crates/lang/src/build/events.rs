//! `when` and `start in` statements.

use std::collections::HashSet;

use super::{Builder, Instance};
use crate::diagnostic::{Fault, Span, fault};
use crate::graph::{Id, NAN, Op, ZERO};
use crate::syntax::ast::{Action, Body, Expr, Reference};
use crate::syntax::scope::Name;
use crate::syntax::spelling::slip;

/// What an action sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    State(usize),
    Parameter(usize),
}

/// What an event was typed as.
#[derive(Clone, Copy)]
pub enum Source {
    /// The statement with this index.
    When(usize),
    Impulse(Span),
}

pub struct Event {
    pub line: usize,
    pub source: Source,
    pub direction: ode::Direction,
    /// The mode to which it belongs, if any.
    pub mode: Option<usize>,
    /// The guard less its level.
    pub guard: Id,
    pub sets: Vec<(Target, Id)>,
    /// Where its values start among the outputs of the program for all actions.
    pub first_output: usize,
    pub goto: Option<usize>,
    pub stops: bool,
}

impl Event {
    pub fn is_impulse(&self) -> bool {
        matches!(self.source, Source::Impulse(_))
    }

    pub fn resets(&self) -> bool {
        !self.sets.is_empty() || self.goto.is_some()
    }
}

impl Builder {
    pub(super) fn closed_node(&mut self, expr: &Expr, instance: &Instance) -> Result<Id, Fault> {
        let id = self.node_for(expr, &instance.locals)?;
        self.close(id, expr.span)
    }

    /// The `when`s, followed by the events of the impulses.
    pub(super) fn events(
        &mut self,
        instances: &[Instance],
        impulses: Vec<Event>,
    ) -> Result<Vec<Event>, Fault> {
        let statements = self.statements.clone();
        let (mut events, mut first_output) = (Vec::new(), 0);
        for instance in instances {
            let statement = &statements[instance.statement];
            let Body::When { guard, direction, level, actions } = &statement.body else { continue };
            self.charge(1 + actions.len(), statement.span)?;
            let (value, level_value) =
                (self.closed_node(guard, instance)?, self.closed_node(level, instance)?);
            self.graph.origin = guard.span.to(level.span);
            let mut event = Event {
                line: self.line(statement.span),
                source: Source::When(instance.statement),
                direction: *direction,
                mode: instance.mode,
                guard: self.graph.binary(Op::Subtract, value, level_value),
                sets: Vec::new(),
                first_output,
                goto: None,
                stops: false,
            };
            let mut targets = HashSet::new();
            for action in actions {
                match action {
                    Action::Set(reference, value) => {
                        let target = self.target(reference, instance)?;
                        if !targets.insert(target) {
                            return Err(fault(
                                reference.span,
                                format!("{} is set twice in one event.", self.quote(reference.span)),
                            ));
                        }
                        event.sets.push((target, self.closed_node(value, instance)?));
                    }
                    Action::Goto(_, span) if event.goto.is_some() => {
                        return Err(fault(*span, "This event has a goto twice."));
                    }
                    Action::Goto(name, span) => event.goto = Some(self.mode_named(*name, *span)?),
                    Action::Stop => event.stops = true,
                    Action::Record => {}
                }
            }
            first_output += event.sets.len();
            events.push(event);
        }
        for event in impulses {
            let outputs = event.sets.len();
            events.push(Event { first_output, ..event });
            first_output += outputs;
        }
        Ok(events)
    }

    fn target(&mut self, reference: &Reference, instance: &Instance) -> Result<Target, Fault> {
        let member = self.member_for(reference, instance)?;
        let Some(&definition) = self.definition_of.get(&member) else {
            return self.state_index(reference, instance, "An action can set").map(Target::State);
        };
        let parameter = self.definitions[definition].parameter.filter(|_| reference.primes == 0);
        parameter.map(Target::Parameter).ok_or_else(|| {
            let name = self.quote(reference.span);
            fault(reference.span, format!("An action can set an unknown or a parameter, but {name} is worked out from its definition."))
        })
    }

    /// Where a named unknown, or a lower derivative of one, is in the state.
    pub(super) fn state_index(
        &mut self,
        reference: &Reference,
        instance: &Instance,
        rule: &str,
    ) -> Result<usize, Fault> {
        let member = self.member_for(reference, instance)?;
        let name = self.quote(reference.span);
        if self.definition_of.contains_key(&member) || self.functions.contains_key(&member.name) {
            return Err(fault(reference.span, format!("{rule} an unknown, but {name} has no equation.")));
        }
        let unknown = self.unknown(member, reference.span)?;
        if reference.primes >= self.unknowns[unknown].order() {
            return Err(fault(
                reference.span,
                format!(
                    "{rule} an unknown or one of its lower derivatives, but {name} follows from its equation."
                ),
            ));
        }
        Ok(self.unknowns[unknown].offset + reference.primes as usize)
    }

    fn mode_named(&self, name: Name, at: Span) -> Result<usize, Fault> {
        self.modes.iter().position(|&mode| mode == name).ok_or_else(|| {
            let error = fault(at, format!("There is no mode called {}.", self.quote(at)));
            let modes = self.modes.iter().map(|&mode| self.scope.spelling(mode));
            let near = modes.filter(|mode| slip(self.scope.spelling(name), mode).is_some());
            near.take(4).fold(error, |error, mode| error.replace(at, mode))
        })
    }

    /// The index of the mode in which a run starts: that of the first `start in` that holds.
    pub(super) fn starting_mode(&mut self, instances: &[Instance]) -> Result<Id, Fault> {
        let (statements, mut chosen) = (self.statements.clone(), ZERO);
        for instance in instances.iter().rev() {
            let Body::Start { mode, condition } = &statements[instance.statement].body else { continue };
            let mode = self.mode_named(mode.0, mode.1)?;
            let mode = self.graph.number(mode as f64);
            chosen = match condition {
                None => mode,
                Some(condition) => {
                    let holds = self.drive(&|builder| builder.truth(condition, &instance.locals))?;
                    let holds = self.close(holds, condition.span)?;
                    self.graph.select(holds, mode, chosen)
                }
            };
        }
        Ok(chosen)
    }

    /// Each guard, or NaN outside its mode.
    pub(super) fn guard_nodes(&mut self, events: &[Event]) -> Vec<Id> {
        events
            .iter()
            .map(|event| {
                event.mode.map_or(event.guard, |mode| self.graph.when(Op::Mode, mode, event.guard, NAN))
            })
            .collect()
    }

    /// The value of every action, worked out only for the event that is firing.
    pub(super) fn action_nodes(&mut self, events: &[Event]) -> Vec<Id> {
        let values = events
            .iter()
            .enumerate()
            .flat_map(|(index, event)| event.sets.iter().map(move |set| (index, set.1)));
        values.map(|(index, value)| self.graph.when(Op::Firing, index, value, ZERO)).collect()
    }
}
