//! Expands `for`s and lists the modes, definitions and functions.

use numeric::Sort;
use std::collections::HashSet;

use super::{Builder, Definition, Instance, Member, Task};
use crate::diagnostic::{Fault, Span, fault};
use crate::graph::{ONE, TIME, uses};
use crate::limits;
use crate::model::Parameter;
use crate::syntax::ast::{Body, Reference, Statement};
use crate::syntax::scope::{Name, Role};

impl Builder {
    /// Returns every copy of every statement that is not a definition, in written order.
    pub(super) fn expand(&mut self) -> Result<Vec<Instance>, Fault> {
        let statements = self.statements.clone();
        let modes = self.find_modes()?;
        // Bounds and indices are made from definitions, so the plainest of those come first.
        let round = |statement: &Statement| match &statement.body {
            Body::Function { .. } => 0,
            Body::Define { targets, .. } if statement.loops.is_empty() => {
                usize::from(targets.iter().any(|target| target.index.is_some()))
            }
            Body::Define { .. } => 2,
            _ => 3,
        };
        let mut others = Vec::new();
        for present in 0..4 {
            for (index, statement) in
                statements.iter().enumerate().filter(|(_, statement)| round(statement) == present)
            {
                for instance in self.instances(index, modes[index])? {
                    match &statement.body {
                        Body::Define { targets, .. } => {
                            targets.iter().try_for_each(|target| self.define(target, &instance))?
                        }
                        Body::Function { name, .. } => self.define_function(*name, index)?,
                        _ => others.push(instance),
                    }
                }
            }
        }
        Ok(others)
    }

    /// The mode in which each statement stands.
    fn find_modes(&mut self) -> Result<Vec<Option<usize>>, Fault> {
        let statements = self.statements.clone();
        let (mut open, mut modes): (Option<Span>, _) = (None, Vec::new());
        let unended = |mode: Span, before: Span, end: &str| {
            fault(mode, "This mode has no end. Close it with the word end.").offer("Add end", before, end)
        };
        for Statement { body, span, loops, .. } in statements.iter() {
            if !loops.is_empty() && matches!(body, Body::Mode(_) | Body::End) {
                return Err(fault(
                    *span,
                    "A for takes one statement, so it cannot repeat a mode. Put the for inside the mode.",
                ));
            }
            match (body, open) {
                (Body::Mode(_), Some(earlier)) => return Err(unended(earlier, span.before(), "end\n")),
                (Body::Mode(name), None) if self.modes.contains(name) => {
                    return Err(fault(
                        *span,
                        format!("The mode {} is defined twice.", self.scope.spelling(*name)),
                    ));
                }
                (Body::Mode(name), None) => {
                    self.modes.push(*name);
                    open = Some(*span);
                }
                (Body::End, None) => {
                    return Err(fault(*span, "This end has no mode to close.").offer("Remove it", *span, ""));
                }
                (Body::End, Some(_)) => open = None,
                _ => {}
            }
            modes.push(open.map(|_| self.modes.len() - 1));
        }
        match (open, statements.last()) {
            (Some(mode), Some(last)) => Err(unended(mode, last.span.after(), "\nend")),
            _ => Ok(modes),
        }
    }

    pub(super) fn instances(
        &mut self,
        statement: usize,
        mode: Option<usize>,
    ) -> Result<Vec<Instance>, Fault> {
        let statements = self.statements.clone();
        let mut instances = vec![Instance { statement, locals: Vec::new(), mode }];
        for over in &statements[statement].loops {
            for outer in std::mem::take(&mut instances) {
                for index in self.drive(&|builder| builder.bounds(over, &outer.locals))? {
                    self.graph.effort += 4 + outer.locals.len();
                    self.charge(0, statements[statement].span)?;
                    let locals =
                        [&outer.locals[..], &[(over.index, self.graph.number(index as f64))]].concat();
                    instances.push(Instance { statement, locals, mode });
                }
            }
        }
        Ok(instances)
    }

    pub(super) fn twice(&self, what: &str, earlier: Span, here: Span) -> Fault {
        let place = match self.line(earlier) {
            _ if earlier == here => "once for each index of the for".into(),
            line if line == self.line(here) => "both times on this line".into(),
            line => format!("here and on line {line}"),
        };
        fault(here, format!("{} twice: {place}.", crate::diagnostic::shorten(what)))
    }

    fn define_function(&mut self, name: Name, statement: usize) -> Result<(), Fault> {
        let (here, shown) = (self.statements[statement].span, self.scope.spelling(name));
        if let Some(earlier) = self.functions.insert(name, statement) {
            return Err(self.twice(&format!("{shown} is defined"), self.statements[earlier].span, here));
        }
        match self.scope[name].role {
            Role::Function { .. } => Ok(()),
            Role::Unknown => Err(self.solved_twice(shown, here)),
            _ => Err(fault(
                here,
                format!("{shown} is defined twice: as a function here, and as a value elsewhere."),
            )),
        }
    }

    pub(super) fn solved_twice(&self, name: &str, here: Span) -> Fault {
        let message = format!(
            "{name} is defined twice: it is an unknown, and here it has a formula. For a known solution, put exact in front."
        );
        fault(here, message).offer("Make it the exact solution", here.before(), "exact ")
    }

    fn define(&mut self, target: &Reference, instance: &Instance) -> Result<(), Fault> {
        let statements = self.statements.clone();
        let statement = &statements[instance.statement];
        let Body::Define { value, range, .. } = &statement.body else { return Ok(()) };
        let member = self.member_for(target, instance)?;
        if self.definitions.len() == limits::OPERATIONS {
            return Err(limits::too_many_operations(statement.span));
        }
        if let Some(&earlier) = self.definition_of.get(&member) {
            return self.add_case(earlier, instance, target.span);
        }
        let entry = &self.scope[member.name];
        let is_single = instance.mode.is_none() || entry.definitions == 1;
        let is_set = entry.assigned && entry.role(member.index.is_some()) == Role::Constant;
        let parameter = (range.is_some()
            || is_set
            || member.index.is_none() && is_single && value.is_literal())
        .then(|| {
            self.parameters.push(Parameter {
                name: self.member_name(member),
                value: f64::NAN,
                range: None,
                label: statement.label.clone(),
                value_span: value.span.range(),
                whole: false,
            });
            self.parameters.len() - 1
        });
        self.definition_of.insert(member, self.definitions.len());
        self.definitions.push(Definition {
            member,
            span: target.span,
            cases: vec![instance.clone()],
            parameter,
        });
        Ok(())
    }

    /// A quantity may have a definition in each mode.
    fn add_case(&mut self, index: usize, instance: &Instance, here: Span) -> Result<(), Fault> {
        let definition = &self.definitions[index];
        let clashes =
            |case: &Instance| case.mode.is_none() || instance.mode.is_none() || case.mode == instance.mode;
        if definition.parameter.is_some() || definition.cases.iter().any(clashes) {
            return Err(self.twice(
                &format!("{} is defined", self.member_name(definition.member)),
                definition.span,
                here,
            ));
        }
        self.definitions[index].cases.push(instance.clone());
        Ok(())
    }

    /// Lowers every definition, used or not, and returns the quantities that change.
    pub(super) fn lower_definitions(&mut self) -> Result<Vec<(Member, crate::graph::Id, Span)>, Fault> {
        let statements = self.statements.clone();
        let mut order: Vec<usize> = (0..self.definitions.len()).collect();
        order.order_by_key(|&index| self.definitions[index].cases[0].statement);
        let mut quantities = Vec::new();
        for index in order {
            let Definition { member, span, parameter, ref cases } = self.definitions[index];
            let (first, count) = (cases[0].clone(), cases.len());
            if count > 1 && count < self.modes.len() {
                let name = self.member_name(member);
                return Err(fault(
                    span,
                    format!(
                        "{name} is defined in some modes but not in all. Define it in each, or once outside them."
                    ),
                ));
            }
            let id = self.drive(&|builder| builder.obtain(&Task::Definition(index), span))?;
            match (parameter, &statements[first.statement].body) {
                (None, _) if self.graph.uses(id, uses::VARYING) => quantities.push((member, id, span)),
                (Some(parameter), Body::Define { range: Some(range), .. }) => {
                    let mut value = |end| self.node_for(end, &first.locals).map(|id| self.graph.value(id));
                    let (from, to) = (value(&range.from)?, value(&range.to)?);
                    if !(from < to && (to - from).is_finite()) {
                        let message =
                            "A parameter's range runs from one constant to a larger one, as in 0..3.";
                        return Err(fault(range.from.span.to(range.to.span), message));
                    }
                    self.parameters[parameter].range = Some((from, to));
                }
                _ => {}
            }
        }
        Ok(quantities)
    }

    /// Finds recursion in functions that nothing calls.
    pub(super) fn check_unused_functions(&mut self) -> Result<(), Fault> {
        let function = |task: &Task| if let Task::Call(name, _) = task { Some(*name) } else { None };
        let called: HashSet<Name> = self.done.keys().filter_map(function).collect();
        let lags = self.lags.len();
        for statement in self.statements.clone().iter() {
            let Body::Function { name, arguments, .. } = &statement.body else { continue };
            let trial = arguments
                .iter()
                .map(|&argument| if argument == self.scope.independent() { TIME } else { ONE });
            let task = Task::Call(*name, trial.collect());
            // Made-up arguments may name members that do not exist, so other faults mean nothing.
            if !called.contains(name)
                && let Err(fault) = self.drive(&|builder| builder.obtain(&task, statement.span))
                && fault.message.contains("is circular")
            {
                return Err(fault);
            }
        }
        self.lags.truncate(lags);
        Ok(())
    }
}
