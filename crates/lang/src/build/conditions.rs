//! Initial values, the span, windows, histories and exact solutions.

use super::{Builder, Instance};
use crate::diagnostic::{Cause, Fault, Span, fault};
use crate::graph::{Id, NAN, ZERO, uses};
use crate::limits;
use crate::print::number;
use crate::syntax::ast::{Body, Expr, Reference};
use numeric::{SortedMap, SortedSet};

/// An expression and where it stands.
#[derive(Clone, Copy)]
pub struct Placed {
    pub node: Id,
    pub span: Span,
}

impl Placed {
    /// NaN stands for one that is missing.
    pub fn nodes(curves: &[Option<Placed>]) -> Vec<Id> {
        curves.iter().map(|curve| curve.map_or(NAN, |curve| curve.node)).collect()
    }
}

/// One initial value as typed.
pub struct Given {
    pub(super) unknown: usize,
    pub order: u32,
    pub time: Placed,
    pub value: Placed,
    /// The `y(0)`.
    pub target: Span,
    /// Whether the text lacks it. Its value is then NaN, and its places are its equation's.
    pub is_missing: bool,
}

const OF_THE_SOLUTION: u16 = uses::UNKNOWN | uses::PAST;

/// The statements that give an entry of the state as a function of time.
#[derive(Clone, Copy)]
pub(super) enum Curve {
    History,
    Exact,
    Guess,
}

impl Builder {
    fn placed(
        &mut self,
        expr: &Expr,
        instance: &Instance,
        none_of: u16,
        rule: &str,
    ) -> Result<Placed, Fault> {
        let node = self.node_for(expr, &instance.locals)?;
        Ok(Placed { node: self.require(node, none_of, expr.span, rule)?, span: expr.span })
    }

    pub(super) fn initial_values(&mut self, instances: &[Instance]) -> Result<Vec<Given>, Fault> {
        let (statements, mut given) = (self.statements.clone(), Vec::new());
        // A condition may read what is found, and is held to that later.
        let finds = statements.iter().any(|statement| matches!(statement.body, Body::Find { .. }));
        let allowed = if finds { uses::UNKNOWN } else { 0 };
        for instance in instances {
            let Body::Initial { targets, value } = &statements[instance.statement].body else { continue };
            let value = self.placed(
                value,
                instance,
                OF_THE_SOLUTION & !allowed,
                "An initial value must be known before the run",
            )?;
            for target in targets {
                self.charge(0, target.span)?;
                let unknown = self.initial_unknown(target, instance)?;
                let Some(time) = target.at.as_ref().or(target.index.as_ref()) else { continue };
                let time = self.placed(
                    time,
                    instance,
                    uses::VARYING & !allowed,
                    "The time of an initial value must be constant",
                )?;
                let (order, target) = (target.primes, target.span);
                given.push(Given { unknown, order, time, value, target, is_missing: false });
            }
        }
        Ok(given)
    }

    fn initial_unknown(&mut self, target: &Reference, instance: &Instance) -> Result<usize, Fault> {
        let member = self.member_for(target, instance)?;
        let name = self.member_name(member);
        if let Some(&index) = self.definition_of.get(&member) {
            let line = self.line(self.definitions[index].span);
            let message = format!(
                "{name} is defined twice: line {line} gives its value, so it takes no initial value. An equation needs a derivative, as in {name}' = …."
            );
            return Err(fault(target.span, message));
        }
        self.unknown(member, target.span)
    }

    /// Places the unknowns in the state, and returns the names of its entries.
    pub(super) fn lay_out(
        &mut self,
        order: &mut Vec<usize>,
        given: &[Given],
    ) -> Result<Vec<String>, Vec<Fault>> {
        let mut initial: Vec<Option<Span>> = vec![None; self.unknowns.len()];
        given.iter().for_each(|given| initial[given.unknown] = Some(given.target));
        let mut faults = Vec::new();
        for (index, unknown) in
            self.unknowns.iter().enumerate().filter(|(_, unknown)| unknown.equation.is_none())
        {
            let name = self.member_name(unknown.member);
            match initial[index] {
                _ if self.scope[unknown.member.name].is_found && !order.is_empty() => order.push(index),
                // A counter that only events change.
                Some(_) if self.scope[unknown.member.name].assigned && !order.is_empty() => order.push(index),
                Some(at) => faults.push(fault(
                    at,
                    format!("{name} has an initial value but no equation. Add one, as in {name}' = …."),
                )),
                None if unknown.member.index.is_some() => {
                    faults.push(self.not_defined(unknown.member, unknown.first_use))
                }
                None => faults.push(fault(
                    unknown.first_use,
                    format!("{name} is not defined: it has no equation of its own."),
                )),
            }
        }
        faults.dedup_by_key(|fault| fault.span.clone());
        if !faults.is_empty() {
            return Err(faults);
        }
        let mut names = Vec::new();
        for &unknown in order.iter() {
            self.unknowns[unknown].offset = names.len();
            names.extend(
                (0..self.unknowns[unknown].order()).map(|order| self.derivative_name(unknown, order)),
            );
            if names.len() > limits::UNKNOWNS {
                return Err(vec![limits::too_many_unknowns(self.unknowns[unknown].place())]);
            }
        }
        if names.is_empty() {
            let at = self.statements.first().map_or(Span::default(), |statement| statement.span);
            return Err(vec![fault(
                at,
                "There is no equation to solve. Write one such as y' = -y, with an initial value such as y(0) = 1.",
            )]);
        }
        self.is_complete = true;
        Ok(names)
    }

    /// The initial values in the order of the state, and the errors that tell of those that are missing.
    pub(super) fn match_initial_values(
        &mut self,
        mut given: Vec<Given>,
        order: &[usize],
        size: usize,
    ) -> Result<(Vec<Given>, Vec<Fault>), Vec<Fault>> {
        let start =
            given.iter().map(|given| self.graph.value(given.time.node)).reduce(f64::min).unwrap_or(0.0);
        if self.scope.discrete {
            self.number_steps(&mut given, start)?;
        }
        let mut slots: Vec<Option<Given>> = (0..size).map(|_| None).collect();
        let stated: SortedSet<(usize, u32)> =
            given.iter().map(|value| (value.unknown, value.order)).collect();
        for value in given {
            let (unknown, shown) = (&self.unknowns[value.unknown], self.quote(value.target));
            if value.order >= unknown.order() {
                let message = format!(
                    "{shown} is one initial value too many: the equation for {} has order {}, and already gives it. Remove it, or add a prime to the equation if one is missing.",
                    self.member_name(unknown.member),
                    unknown.order()
                );
                return Err(vec![fault(value.target, message)]);
            }
            let slot = &mut slots[unknown.offset + value.order as usize];
            if let Some(earlier) = slot {
                let name = self.derivative_name(value.unknown, value.order);
                let mut error = self.twice(
                    &format!("The initial value of {name} is given"),
                    earlier.target,
                    value.target,
                );
                if !self.scope.discrete
                    && value.order + 1 < unknown.order()
                    && !stated.contains(&(value.unknown, value.order + 1))
                {
                    let primed = self.derivative_name(value.unknown, value.order + 1);
                    let target = format!("{primed}({})", value.time.span.of(&self.text));
                    error.message += &format!(" Did you mean {}?", crate::diagnostic::shorten(&target));
                    error = error.replace(value.target, target).fixable_if(unknown.member.index.is_none());
                }
                return Err(vec![error]);
            }
            *slot = Some(value);
        }
        let mut faults: Vec<Fault> = Vec::new();
        let time = slots.iter().flatten().next().map(|given| given.time);
        for &index in order {
            let unknown = &self.unknowns[index];
            let at = unknown.place();
            let missing: Vec<u32> = (0..unknown.order())
                .filter(|&order| slots[unknown.offset + order as usize].is_none())
                .take(4)
                .collect();
            if !missing.is_empty()
                && faults.len() < limits::ERRORS
                && faults.last().is_none_or(|last| last.span != at.range())
            {
                faults.push(self.missing(index, &missing, start, at).because(Cause::NoStart));
            }
            let (time, value) =
                (time.unwrap_or(Placed { node: ZERO, span: at }), Placed { node: NAN, span: at });
            for order in 0..unknown.order() {
                let blank = Given { unknown: index, order, time, value, target: at, is_missing: true };
                slots[unknown.offset + order as usize].get_or_insert(blank);
            }
        }
        Ok((slots.into_iter().flatten().collect(), faults))
    }

    /// In a difference equation `x[0]` and `x[1]` are two entries of the state at step 0.
    fn number_steps(&mut self, given: &mut [Given], start: f64) -> Result<(), Fault> {
        let start_node = self.graph.number(start);
        for value in given {
            let step = self.drive(&|builder| builder.as_whole_number(value.time.node, value.time.span))?;
            value.order = (step as f64 - start).round().min(1e9) as u32;
            value.time.node = start_node;
        }
        Ok(())
    }

    fn missing(&self, unknown: usize, orders: &[u32], start: f64, at: Span) -> Fault {
        let targets: Vec<String> =
            orders.iter().map(|&order| self.initial_target(unknown, order, start)).collect();
        let message = match &targets[..] {
            [only] => format!("The initial value {only} is missing."),
            _ => format!("The initial values {} are missing.", targets.join(" and ")),
        };
        let statement = |(target, &order): (&String, &u32)| {
            let step = self.scope.discrete.then(|| number(start + f64::from(order)));
            let value = self.likely_start(self.unknowns[unknown].member.name, order, step.as_deref())?;
            Some(format!("{target} = {value}"))
        };
        let statements: Option<Vec<String>> = targets.iter().zip(orders).map(statement).collect();
        let Some(line) = statements.map(|statements| statements.join("; ")) else {
            return fault(at, message);
        };
        let end = Span::new(self.text.trim_end().len(), self.text.trim_end().len());
        fault(at, message).offer(format!("Add {line}"), end, format!("\n{line}"))
    }

    /// The statement that gives a missing initial value at `t`: one that the text holds, such as `y0`, or else `value`.
    pub fn starting_statement(&self, given: &Given, t: f64, value: f64) -> String {
        let step = self.scope.discrete.then(|| number(t + f64::from(given.order)));
        let held = self.likely_start(self.unknowns[given.unknown].member.name, given.order, step.as_deref());
        let value = held.filter(|held| held != "0").unwrap_or_else(|| number(value));
        format!("{} = {value}", self.initial_target(given.unknown, given.order, t))
    }

    /// As `y'(0)` or `x[1]`.
    fn initial_target(&self, unknown: usize, order: u32, t: f64) -> String {
        match self.scope.discrete {
            true => format!("{}[{}]", self.derivative_name(unknown, 0), number(t + f64::from(order))),
            false => format!("{}({})", self.derivative_name(unknown, order), number(t)),
        }
    }

    pub(super) fn span(&mut self, instances: &[Instance]) -> Result<Option<[Placed; 2]>, Fault> {
        const RULE: &str = "The ends of the span must be constant";
        let (statements, mut found) = (self.statements.clone(), None);
        for instance in instances {
            let statement = &statements[instance.statement];
            let Body::Span(ends) = &statement.body else { continue };
            if let Some((_, earlier)) = found {
                return Err(self.twice("The span is given", earlier, statement.span));
            }
            let none_of = uses::VARYING & !uses::EVENTS;
            let mut end = |end: &Expr| self.placed(end, instance, none_of, RULE);
            found = Some(([end(&ends.from)?, end(&ends.to)?], statement.span));
        }
        Ok(found.map(|found| found.0))
    }

    /// The entries of the state that have a window, and its ends.
    pub(super) fn windows(&mut self, instances: &[Instance]) -> Result<Vec<(usize, [Placed; 2])>, Fault> {
        const RULE: &str = "The ends of a window must be constant";
        let (statements, mut windows, mut places) = (self.statements.clone(), Vec::new(), SortedMap::new());
        for instance in instances {
            let statement = &statements[instance.statement];
            let Body::Window { target, ends } = &statement.body else { continue };
            let index = self.state_index(target, instance, "A window is for")?;
            if let Some(earlier) = places.insert(index, statement.span) {
                let what = format!("The window of {} is given", self.quote(target.span));
                return Err(self.twice(&what, earlier, statement.span));
            }
            let mut end = |end: &Expr| self.placed(end, instance, uses::VARYING & !uses::EVENTS, RULE);
            windows.push((index, [end(&ends.from)?, end(&ends.to)?]));
        }
        Ok(windows)
    }

    /// The curve of one kind for each entry of the state. One for x also serves for x′.
    pub(super) fn curves(
        &mut self,
        instances: &[Instance],
        order: &[usize],
        size: usize,
        kind: Curve,
    ) -> Result<Vec<Option<Placed>>, Fault> {
        let what = match kind {
            Curve::History => "A history",
            Curve::Exact => "An exact solution",
            Curve::Guess => "A guess",
        };
        let (statements, mut curves) = (self.statements.clone(), vec![None::<Placed>; size]);
        for instance in instances {
            let statement = &statements[instance.statement];
            let (target, value) = match (&statement.body, kind) {
                (Body::Exact { target, value }, Curve::Exact)
                | (Body::History { target, value }, Curve::History)
                | (Body::Guess { target: target @ Reference { at: None, .. }, value }, Curve::Guess)
                | (Body::Find { target, value }, Curve::Guess) => (target, value),
                _ => continue,
            };
            let index = self.state_index(target, instance, &format!("{what} is for"))?;
            let rule = format!(
                "{what} may use only parameters and {}",
                self.scope.spelling(self.scope.independent())
            );
            let node = self.placed(value, instance, OF_THE_SOLUTION | uses::RANDOM, &rule)?.node;
            if let Some(earlier) = curves[index].replace(Placed { node, span: statement.span }) {
                return Err(self.twice(
                    &format!("{what} for {} is given", self.quote(target.span)),
                    earlier.span,
                    statement.span,
                ));
            }
        }
        for &unknown in order {
            let offset = self.unknowns[unknown].offset;
            for index in offset + 1..offset + self.unknowns[unknown].order() as usize {
                if let (Some(lower), None) = (curves[index - 1], curves[index]) {
                    curves[index] =
                        Some(Placed { node: self.advance(lower.node, lower.span)?, span: lower.span });
                }
            }
        }
        Ok(curves)
    }
}
