//! Built-in functions in terms of the graph's operations.

use std::f64::consts::PI;
use std::rc::Rc;

use super::lower::Locals;
use super::{Builder, Lowered};
use crate::diagnostic::{Span, fault};
use crate::graph::{Graph, Id, ONE, Op, Spline, uses};
use crate::syntax::ast::Expr;
use crate::syntax::builtin::Builtin;

/// How many sums and signs may lie between a sine and an `atan2` whose jump it ignores.
const DEEPEST_ANGLE: u32 = 3;

impl Builder {
    #[inline(never)]
    pub(super) fn builtin(
        &mut self,
        builtin: Builtin,
        arguments: &[Expr],
        locals: Locals,
        at: Span,
    ) -> Lowered {
        let ids = self.lower_all(arguments, locals)?;
        self.charge(ids.len().saturating_sub(1).max(1), at)?;
        self.graph.origin = at;
        match builtin {
            Builtin::Table => self.table(&ids, arguments, at),
            Builtin::Random => self.random(at),
            Builtin::Direct(Op::Impulse) if self.scope.discrete => Err(fault(
                at,
                "An impulse belongs in a differential equation. In a difference equation, use if.",
            )
            .into()),
            _ if ids.len() == 1 => Ok(of_one(&mut self.graph, builtin, ids[0])),
            _ => Ok(ids[1..].iter().fold(ids[0], |a, &b| of_two(&mut self.graph, builtin, a, b))),
        }
    }

    fn random(&mut self, at: Span) -> Lowered {
        if !self.scope.discrete {
            return Err(fault(
                at,
                "random() belongs only in a difference equation, such as x[n+1] = x[n] + random().",
            )
            .into());
        }
        self.draws += 1;
        Ok(self.graph.leaf(Op::Random, self.draws, 0))
    }

    /// Outside its times a table keeps its first or last value.
    #[inline(never)]
    fn table(&mut self, ids: &[Id], arguments: &[Expr], at: Span) -> Lowered {
        if ids.len().is_multiple_of(2) {
            return Err(fault(at, "After its first argument a table takes pairs of a time and a value, but one value is missing.").into());
        }
        let (mut times, mut values): (Vec<f64>, Vec<f64>) = Default::default();
        for (position, (&id, argument)) in ids.iter().zip(arguments).enumerate().skip(1) {
            self.require(id, uses::VARYING, argument.span, "The entries of a table must be constant")?;
            self.pin(id);
            let (value, is_time) = (self.graph.value(id), position % 2 == 1);
            if !value.is_finite() {
                return Err(fault(argument.span, "The entries of a table must be finite numbers.").into());
            }
            if is_time && times.last().is_some_and(|&last| value <= last) {
                return Err(fault(
                    argument.span,
                    "The times in a table must increase, but this one is not after the one before.",
                )
                .into());
            }
            if is_time { &mut times } else { &mut values }.push(value);
        }
        let (graph, spline) = (&mut self.graph, Spline::new(times, values));
        if graph.tables.last().is_none_or(|last| **last != spline) {
            graph.tables.push(Rc::new(spline));
        }
        let curve = graph.make(Op::Table, [ids[0], graph.tables.len() as u32 - 1, 0]);
        let before_end = if_at_least(graph, [ids[ids.len() - 2], ids[0]], curve, ids[ids.len() - 1]);
        Ok(if_at_least(graph, [ids[0], ids[1]], before_end, ids[2]))
    }
}

fn if_at_least(graph: &mut Graph, [a, b]: [Id; 2], then: Id, otherwise: Id) -> Id {
    let excess = graph.binary(Op::Subtract, a, b);
    let holds = graph.unary(Op::NotNegative, excess);
    graph.select(holds, then, otherwise)
}

fn of_one(graph: &mut Graph, builtin: Builtin, a: Id) -> Id {
    match builtin {
        Builtin::Direct(op @ (Op::Sin | Op::Cos | Op::Tan)) => {
            let angle = without_jumps(graph, a, DEEPEST_ANGLE);
            graph.unary(op, angle)
        }
        Builtin::Direct(op) => graph.unary(op, a),
        Builtin::Reciprocal(op) => {
            let below = graph.unary(op, a);
            graph.binary(Op::Divide, ONE, below)
        }
        Builtin::Factorial => {
            let next = graph.binary(Op::Add, a, ONE);
            graph.unary(Op::Gamma, next)
        }
        Builtin::Cot => {
            let (cosine, sine) = (graph.unary(Op::Cos, a), graph.unary(Op::Sin, a));
            graph.binary(Op::Divide, cosine, sine)
        }
        Builtin::Abs => {
            let (holds, negated) = (graph.unary(Op::NotNegative, a), graph.unary(Op::Negate, a));
            graph.select(holds, a, negated)
        }
        Builtin::Ceil => {
            let negated = graph.unary(Op::Negate, a);
            let floor = graph.unary(Op::Floor, negated);
            graph.unary(Op::Negate, floor)
        }
        _ => graph.unary(Op::NotNegative, a),
    }
}

fn of_two(graph: &mut Graph, builtin: Builtin, a: Id, b: Id) -> Id {
    match builtin {
        Builtin::Min => if_at_least(graph, [b, a], a, b),
        Builtin::Max => if_at_least(graph, [a, b], a, b),
        Builtin::Mod => {
            let quotient = graph.binary(Op::Divide, a, b);
            let times = graph.unary(Op::Floor, quotient);
            let multiple = graph.binary(Op::Multiply, b, times);
            graph.binary(Op::Subtract, a, multiple)
        }
        Builtin::Direct(Op::Atan2) => angle(graph, a, b),
        Builtin::Direct(op) => graph.binary(op, a, b),
        _ => graph.binary(Op::Hypot, a, b),
    }
}

/// `atan2`, with its jump as a switch. Left of the axis it is a half turn from the angle of the opposite point,
/// which is smooth there.
fn angle(graph: &mut Graph, y: Id, x: Id) -> Id {
    let [is_above, is_right] = [y, x].map(|along| graph.unary(Op::NotNegative, along));
    let [down, left] = [y, x].map(|along| graph.unary(Op::Negate, along));
    let [forward, back] = [PI, -PI].map(|turn| graph.number(turn));
    let (opposite, half_turn) = (graph.binary(Op::Atan2, down, left), graph.select(is_above, forward, back));
    let (on_right, on_left) = (graph.binary(Op::Atan2, y, x), graph.binary(Op::Add, opposite, half_turn));
    graph.select(is_right, on_right, on_left)
}

/// The same direction, with no switch from [`angle`]. A sine does not feel a whole turn, and a path that heads
/// due left would otherwise trip the switch with every rounding.
fn without_jumps(graph: &mut Graph, id: Id, depth: u32) -> Id {
    let node = graph.node(id);
    match (node.op, node.operands()) {
        (Op::Select, &[_, plain, _]) if graph.node(plain).op == Op::Atan2 => plain,
        // This is what remains of it when x is a negative number.
        (Op::Select, &[_, forward, back]) if [forward, back] == [PI, -PI].map(|turn| graph.number(turn)) => {
            forward
        }
        (Op::Negate, &[a]) if depth > 0 => {
            let a = without_jumps(graph, a, depth - 1);
            graph.unary(Op::Negate, a)
        }
        (Op::Add | Op::Subtract, &[a, b]) if depth > 0 => {
            let [a, b] = [a, b].map(|term| without_jumps(graph, term, depth - 1));
            graph.binary(node.op, a, b)
        }
        _ => id,
    }
}
