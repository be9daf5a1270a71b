//! The conditions and the guesses of a boundary-value problem.
//!
//! A condition is a formula in the states at the points, laid one after another. What `find` names is an unknown whose rate
//! is 0, so it has the same value at each.

use numeric::Sort;
use ode::boundary::MAX_UNKNOWNS;

use super::conditions::Curve;
use super::{Builder, Event, Given, Instance, Placed};
use crate::diagnostic::{Fault, Span, fault};
use crate::graph::{Id, Node, Op, Program, Slots, TIME, uses};
use crate::start::{DEFAULT_LENGTH, is_close};
use crate::syntax::ast::Body;

/// The states at the points are solved for together, at a cost that grows as the cube of their number.
const MOST_POINTS: usize = 12;

pub struct Boundary {
    /// The conditions, one for each entry of the state, and then the guessed values. Each is its left side less its right.
    pub rules: Vec<Rule>,
    /// The points of the conditions come before any that only guesses have.
    pub points: Vec<Placed>,
    pub fixed_points: usize,
    /// The span of those, at the typed values of the parameters.
    pub typed_ends: [f64; 2],
    /// The entries of the state that `find` names.
    pub found: Vec<usize>,
    /// For each entry of the state, how many primes it has, and whether the text guesses its curve.
    pub primes: Vec<u32>,
    pub is_guessed: Vec<bool>,
    pub is_linear: bool,
    pub times: Program,
    pub misses: Program,
    /// The column of their Jacobian that the inputs select.
    pub column: Program,
    pub curves: Program,
}

pub struct Rule {
    pub miss: Placed,
    /// If it reads only one.
    pub point: Option<usize>,
}

pub(super) struct Points {
    size: usize,
    times: Vec<Placed>,
    /// Those that the present rule has read.
    read: Vec<usize>,
}

impl Boundary {
    pub fn has_no_start(&self) -> Fault {
        fault(
            self.rules[0].miss.span,
            "This needs initial values, but the model is a boundary-value problem.",
        )
    }
}

impl Builder {
    /// Makes an unknown of each name that is to be found, even if no equation reads it.
    pub(super) fn declare_found(&mut self, instances: &[Instance]) -> Result<(), Fault> {
        let statements = self.statements.clone();
        for instance in instances {
            let statement = &statements[instance.statement];
            let Body::Find { target, .. } = &statement.body else { continue };
            let member = self.member_for(target, instance)?;
            if let Some(&index) = self.definition_of.get(&member) {
                let (name, earlier) = (self.member_name(member), self.definitions[index].span);
                let mut error = self.twice(&format!("{name} is defined"), earlier, statement.span);
                error.message += " What is to be found has no value of its own, only a first guess.";
                return Err(error);
            }
            let unknown = self.unknown(member, target.span)?;
            if self.unknowns[unknown].equation.is_some() || self.scope.discrete {
                let message = "Only a constant of a differential equation can be found, as in find k = 1.";
                return Err(fault(statement.span, message));
            }
        }
        Ok(())
    }

    /// If the text is a boundary-value problem, takes the given values for conditions.
    pub(super) fn boundary(
        &mut self,
        instances: &[Instance],
        given: &mut Vec<Given>,
        order: &[usize],
        size: usize,
    ) -> Result<Option<Boundary>, Fault> {
        let statements = self.statements.clone();
        let time = |given: &Given| self.graph.value(given.time.node);
        let is_apart = |other: &Given| {
            (time(other) - time(&given[0])).is_normal() && !is_close(time(other), time(&given[0]))
        };
        let place =
            |test: fn(&Body) -> bool| statements.iter().find(|one| test(&one.body)).map(|one| one.span);
        let at = place(|body| matches!(body, Body::Condition { .. } | Body::Find { .. }))
            .or(given.iter().find(|other| is_apart(other) && !self.scope.discrete).map(|other| other.target));
        let Some(at) = at else {
            let message = "A guess chooses among the solutions of a boundary-value problem, but this model has no conditions at a second point.";
            return place(|body| matches!(body, Body::Guess { .. }))
                .map_or(Ok(None), |at| Err(fault(at, message)));
        };
        if size > MAX_UNKNOWNS {
            return Err(fault(
                at,
                format!(
                    "A boundary-value problem may have at most {MAX_UNKNOWNS} unknowns, counting derivatives, but this has {size}."
                ),
            ));
        }
        self.points = Some(Points { size, times: Vec::new(), read: Vec::new() });
        let mut rules = self.conditions(instances, std::mem::take(given))?;
        let found: Vec<usize> = self
            .unknowns
            .iter()
            .filter(|one| self.scope[one.member.name].is_found)
            .map(|one| one.offset)
            .collect();
        self.count_conditions(&rules, size, found.len(), at)?;
        let fixed_points = self.points.as_ref().map_or(0, |points| points.times.len());
        for instance in instances {
            let statement = &statements[instance.statement];
            if let Body::Guess { target, value } = &statement.body
                && target.at.is_some()
            {
                let left = self.drive(&|builder| builder.reference(target, &instance.locals))?;
                let right = self.node_for(value, &instance.locals)?;
                rules.push(self.rule([left, right], statement.span)?);
            }
        }
        let points = self.points.take().map_or(Vec::new(), |points| points.times);
        let curves = self.curves(instances, order, size, Curve::Guess)?;
        let misses: Vec<Id> = rules.iter().map(|rule| rule.miss.node).collect();
        let column = self.graph.directional_derivatives(&misses);
        let times = points[..fixed_points].iter().map(|point| self.graph.value(point.node));
        let (from, to) =
            (times.clone().fold(f64::INFINITY, f64::min), times.fold(f64::NEG_INFINITY, f64::max));
        let mut program = |roots: &[Id]| Program::new(&mut self.graph, roots, &Slots::default());
        Ok(Some(Boundary {
            times: program(&points.iter().map(|point| point.node).collect::<Vec<_>>()),
            misses: program(&misses),
            column: program(&column),
            curves: program(&Placed::nodes(&curves)),
            typed_ends: [from, if from < to { to } else { from + DEFAULT_LENGTH }],
            primes: order.iter().flat_map(|&unknown| 0..self.unknowns[unknown].order()).collect(),
            is_guessed: curves.iter().map(Option::is_some).collect(),
            is_linear: self.is_linear(&misses[..size]),
            rules,
            points,
            fixed_points,
            found,
        }))
    }

    /// In written order.
    fn conditions(&mut self, instances: &[Instance], given: Vec<Given>) -> Result<Vec<Rule>, Fault> {
        let (statements, mut rules) = (self.statements.clone(), Vec::<Rule>::new());
        for value in given {
            let leaf = self.graph.leaf(Op::Unknown, value.unknown as u32, value.order);
            let left = self.at_point(leaf, value.time)?;
            rules.push(self.rule([left, value.value.node], value.target.cover(value.value.span))?);
        }
        for instance in instances {
            let statement = &statements[instance.statement];
            let Body::Condition { left, right } = &statement.body else { continue };
            let sides = [self.node_for(left, &instance.locals)?, self.node_for(right, &instance.locals)?];
            rules.push(self.rule(sides, statement.span)?);
        }
        rules.order_by_key(|rule| rule.miss.span.start);
        Ok(rules)
    }

    fn count_conditions(&self, rules: &[Rule], size: usize, found: usize, at: Span) -> Result<(), Fault> {
        let plural = |count: usize| format!("{count} condition{}", if count == 1 { "" } else { "s" });
        let why = match found {
            0 => "one for each order of the equations",
            _ => "one for each order of the equations, and one for each name to find",
        };
        let advice = match rules.len() > size {
            true => "Remove one, or let a parameter meet it by making that unknown, as in find k = 1.",
            false if found > 0 => {
                "Add one at any point. For an eigenvalue, fix the size of the solution, as in y'(0) = 1."
            }
            false => "Add one at any point.",
        };
        if rules.len() != size {
            let (needed, given) = (plural(size), rules.len());
            let at = rules.get(size).or(rules.last()).map_or(at, |rule| rule.miss.span);
            return Err(fault(
                at,
                format!("This problem takes {needed}, {why}, but it has {given}. {advice}"),
            ));
        }
        for (k, rule) in rules.iter().enumerate() {
            if let Some(earlier) = rules[..k].iter().find(|earlier| earlier.miss.node == rule.miss.node) {
                return Err(self.twice("This condition is given", earlier.miss.span, rule.miss.span));
            }
        }
        Ok(())
    }

    fn rule(&mut self, [left, right]: [Id; 2], span: Span) -> Result<Rule, Fault> {
        let node = self.graph.binary(Op::Subtract, left, right);
        let bare: Vec<Node> = self.graph.nodes_using(&[node], uses::UNKNOWN).collect();
        let moves = |node: &Node| {
            node.op == Op::Unknown && !self.scope[self.unknowns[node.fields[0] as usize].member.name].is_found
        };
        if bare.iter().any(moves) || self.graph.uses(node, uses::TIME | uses::PAST | uses::RANDOM) {
            let message = "A condition reads the solution at fixed points, as in y(0) = 2y(1), but part of this one names no point.";
            return Err(fault(span, message));
        }
        let read = self.points.as_mut().map_or(Vec::new(), |points| std::mem::take(&mut points.read));
        let point = read.first().copied().filter(|first| read.iter().all(|point| point == first));
        Ok(Rule { miss: Placed { node: self.close(node, span)?, span }, point })
    }

    /// An expression as it is at a point.
    pub(super) fn at_point(&mut self, id: Id, time: Placed) -> Result<Id, Fault> {
        if self.graph.uses(time.node, uses::VARYING) {
            let (shown, t) = (self.quote(time.span), self.scope.spelling(self.scope.independent()));
            let message = format!(
                "The point of a condition must be known, but {shown} is not. To find the length of the span, measure {t} in that length: put the conditions at 0 and 1, and multiply each derivative's right side by the length, once for each prime."
            );
            return Err(fault(time.span, message));
        }
        let closed = self.close(id, time.span)?;
        let Some(Points { size, times, read }) = &mut self.points else { return Ok(closed) };
        let index = times.iter().position(|known| known.node == time.node).unwrap_or(times.len());
        if index == MOST_POINTS {
            return Err(fault(time.span, format!("Conditions may be at no more than {MOST_POINTS} points.")));
        }
        times.extend((index == times.len()).then_some(time));
        read.push(index);
        let offset = (index * *size) as u32;
        Ok(self.graph.substitute(closed, uses::STATE | uses::TIME, &mut |graph, node| match node.op {
            Op::State => Some(graph.leaf(Op::State, offset + node.fields[0], 0)),
            _ => (node == graph.node(TIME)).then_some(time.node),
        }))
    }

    /// Refuses what collocation cannot follow. `roots` are the rates, and what impulses do.
    pub(super) fn vet_boundary(
        &mut self,
        boundary: &mut Boundary,
        events: &[Event],
        roots: &[Id],
    ) -> Result<(), Fault> {
        let what = match () {
            _ if !self.lags.is_empty() => "delays",
            _ if !self.modes.is_empty() || !events.iter().all(Event::is_impulse) => "events or modes",
            _ => {
                boundary.is_linear &= self.is_linear(roots);
                return Ok(());
            }
        };
        let message = format!(
            "These conditions make a boundary-value problem, which cannot have {what}. Give all the values at one time, or use if for a change at a known place."
        );
        Err(fault(boundary.rules[boundary.primes.len() - 1].miss.span, message))
    }

    /// In the state.
    fn is_linear(&mut self, roots: &[Id]) -> bool {
        let switches = self.graph.nodes_using(roots, uses::STATE).any(|node| node.op.is_switch());
        let derivatives = self.graph.directional_derivatives(roots);
        !switches && self.graph.nodes_using(&derivatives, uses::STATE).all(|node| node.op != Op::State)
    }
}
