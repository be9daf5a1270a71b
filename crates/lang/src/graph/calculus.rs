//! Derivatives, shifts in time, and solving an equation that is linear in one of its leaves.

use std::collections::HashMap;

use super::{Graph, Id, Node, ONE, Op, TIME, ZERO, uses};
use crate::diagnostic::Span;

impl Graph {
    /// The derivative along solutions. Each unknown gains a prime.
    pub fn time_derivative(&mut self, root: Id) -> Id {
        let mut known = std::mem::take(&mut self.time_derivatives);
        self.differentiate(&[root], uses::MOVING, &mut known, &|graph, Node { op, fields: [a, b, c] }| {
            match op {
                Op::Time => ONE,
                Op::Unknown => graph.leaf(op, a, b + 1),
                Op::Lagged => graph.make(op, [a, b, c + 1]),
                _ => ZERO,
            }
        });
        let derivative = *known.get(&root).unwrap_or(&ZERO);
        self.time_derivatives = known;
        derivative
    }

    /// The Jacobian of the roots, times the vector of `Direction` inputs.
    pub fn directional_derivatives(&mut self, roots: &[Id]) -> Vec<Id> {
        self.grouped_derivatives(roots, &|entry| entry)
    }

    /// The same, where the entries of the state in one group share an input.
    pub fn grouped_derivatives(&mut self, roots: &[Id], group: &dyn Fn(u32) -> u32) -> Vec<Id> {
        let mut known = HashMap::new();
        self.differentiate(roots, uses::STATE, &mut known, &|graph, node| {
            graph.leaf(Op::Direction, group(node.fields[0]), 0)
        });
        roots.iter().map(|root| *known.get(root).unwrap_or(&ZERO)).collect()
    }

    /// The derivatives by the first `n` entries of the state, along the vector that later entries hold from `offset`.
    pub fn derivatives_along(&mut self, roots: &[Id], n: u32, offset: u32) -> Vec<Id> {
        let mut known = HashMap::new();
        self.differentiate(roots, uses::STATE, &mut known, &|graph, Node { op, fields: [entry, ..] }| {
            if op == Op::State && entry < n { graph.leaf(op, offset + entry, 0) } else { ZERO }
        });
        roots.iter().map(|root| *known.get(root).unwrap_or(&ZERO)).collect()
    }

    /// The rates of change of the roots, given those of some parameters.
    pub fn parameter_derivatives(&mut self, roots: &[Id], rates: &HashMap<usize, Id>) -> Vec<Id> {
        let mut known = HashMap::new();
        self.differentiate(roots, uses::PARAMETER, &mut known, &|_, Node { op, fields: [index, ..] }| {
            *rates.get(&(index as usize)).filter(|_| op == Op::Parameter).unwrap_or(&ZERO)
        });
        roots.iter().map(|root| *known.get(root).unwrap_or(&ZERO)).collect()
    }

    pub fn partial_derivative(&mut self, root: Id, symbol: Id) -> Id {
        let mut known = HashMap::new();
        self.differentiate(&[root], uses::SYMBOL, &mut known, &|graph, node| {
            Id::from(node == graph.node(symbol))
        });
        *known.get(&root).unwrap_or(&ZERO)
    }

    fn differentiate(
        &mut self,
        roots: &[Id],
        any_of: u16,
        known: &mut HashMap<Id, Id>,
        leaf: &dyn Fn(&mut Graph, Node) -> Id,
    ) {
        for id in self.search(roots, &|graph, id| graph.uses(id, any_of) && !known.contains_key(&id)) {
            let node = self.node(id);
            self.origin = self.origin_of(id);
            let derivative = if node.operands().is_empty() || matches!(node.op, Op::Lagged | Op::Delayed) {
                leaf(self, node)
            } else {
                let mut changes = [ZERO; 3];
                for (change, operand) in changes.iter_mut().zip(node.operands()) {
                    *change = *known.get(operand).unwrap_or(&ZERO);
                }
                self.chain_rule(id, changes)
            };
            known.insert(id, derivative);
        }
    }

    fn chain_rule(&mut self, id: Id, [da, db, dc]: [Id; 3]) -> Id {
        let node = self.node(id);
        match node.op {
            Op::Select if db == dc => db,
            Op::Select => self.select(node.fields[0], db, dc),
            Op::Add | Op::Subtract => self.binary(node.op, da, db),
            Op::Negate => self.unary(Op::Negate, da),
            _ => {
                let mut total = ZERO;
                for (position, change) in
                    [da, db].into_iter().enumerate().filter(|&(_, change)| change != ZERO)
                {
                    let partial = if position == 0 { self.by_first(id) } else { self.by_second(id) };
                    let term = self.binary(Op::Scale, change, partial);
                    total = self.binary(Op::Add, total, term);
                }
                total
            }
        }
    }

    /// The partial derivative of a node with respect to its first operand.
    fn by_first(&mut self, id: Id) -> Id {
        use Op::*;
        let Node { op, fields: [a, b, c] } = self.node(id);
        match op {
            Multiply | Scale => b,
            Divide => self.over(1.0, b),
            Power => {
                let lower = self.binary(Subtract, b, ONE);
                let power = self.binary(Power, a, lower);
                self.binary(Scale, b, power)
            }
            EvenPower | OddPower => {
                let lower = self.binary(Subtract, b, ONE);
                let power = self.binary(if op == EvenPower { OddPower } else { EvenPower }, a, lower);
                self.binary(Multiply, b, power)
            }
            Erf | Erfc => {
                let square = self.binary(Multiply, a, a);
                let falling = self.unary(Negate, square);
                let bell = self.unary(Exp, falling);
                let height =
                    self.number(std::f64::consts::FRAC_2_SQRT_PI * if op == Erf { 1.0 } else { -1.0 });
                self.binary(Multiply, height, bell)
            }
            Gamma => {
                let digamma = self.binary(Polygamma, a, ZERO);
                self.binary(Multiply, id, digamma)
            }
            Polygamma => {
                let next = self.binary(Add, b, ONE);
                self.binary(Polygamma, a, next)
            }
            Atan2 => self.over_squares(b, a, b),
            Hypot => self.binary(Divide, a, id),
            Table => self.make(Table, [a, b, c + 1]),
            Sqrt => self.over(0.5, id),
            Cbrt => {
                let square = self.binary(Multiply, id, id);
                self.over(1.0 / 3.0, square)
            }
            Exp => id,
            Ln => self.over(1.0, a),
            Log10 => self.over(std::f64::consts::LOG10_E, a),
            Log2 => self.over(std::f64::consts::LOG2_E, a),
            Sin => self.unary(Cos, a),
            Cos => {
                let sine = self.unary(Sin, a);
                self.unary(Negate, sine)
            }
            Tan => self.one_with_square(Add, id),
            Tanh => self.one_with_square(Subtract, id),
            Sinh => self.unary(Cosh, a),
            Cosh => self.unary(Sinh, a),
            Atan | Atanh => {
                let below = self.one_with_square(if op == Atan { Add } else { Subtract }, a);
                self.over(1.0, below)
            }
            Asin | Acos | Asinh | Acosh => {
                let inner = self.one_with_square(if op == Asinh { Add } else { Subtract }, a);
                let inner = if op == Acosh { self.unary(Negate, inner) } else { inner };
                let root = self.unary(Sqrt, inner);
                self.over(if op == Acos { -1.0 } else { 1.0 }, root)
            }
            _ => ZERO,
        }
    }

    fn by_second(&mut self, id: Id) -> Id {
        use Op::*;
        let Node { op, fields: [a, b, _] } = self.node(id);
        match op {
            Multiply | Scale => a,
            Divide => {
                let quotient = self.binary(Divide, id, b);
                self.unary(Negate, quotient)
            }
            Power => {
                let logarithm = self.unary(Ln, a);
                self.binary(Scale, id, logarithm)
            }
            Atan2 => {
                let above = self.unary(Negate, a);
                self.over_squares(above, a, b)
            }
            Hypot => self.binary(Divide, b, id),
            _ => ZERO,
        }
    }

    fn over(&mut self, above: f64, below: Id) -> Id {
        let above = self.number(above);
        self.binary(Op::Divide, above, below)
    }

    /// 1 ± a²
    fn one_with_square(&mut self, sign: Op, a: Id) -> Id {
        let square = self.binary(Op::Multiply, a, a);
        self.binary(sign, ONE, square)
    }

    /// above / (a² + b²)
    fn over_squares(&mut self, above: Id, a: Id, b: Id) -> Id {
        let (first, second) = (self.binary(Op::Multiply, a, a), self.binary(Op::Multiply, b, b));
        let below = self.binary(Op::Add, first, second);
        self.binary(Op::Divide, above, below)
    }

    /// An expression as it was a time `lag` ago.
    pub fn delay(&mut self, root: Id, lag: Id, origin: Span) -> Id {
        self.substitute(root, uses::MOVING, &mut |graph, Node { op, fields: [a, b, c] }| match op {
            Op::Time => Some(graph.binary(Op::Subtract, TIME, lag)),
            Op::Unknown => {
                graph.origin = origin;
                Some(graph.make(Op::Lagged, [lag, a, b]))
            }
            Op::Lagged => {
                let longer = graph.binary(Op::Add, a, lag);
                Some(graph.make(Op::Lagged, [longer, b, c]))
            }
            _ => None,
        })
    }

    /// An expression of a difference equation, some steps later.
    pub fn shift(&mut self, root: Id, steps: i32) -> Id {
        let offset = self.number(f64::from(steps));
        self.substitute(root, uses::MOVING | uses::RANDOM, &mut |graph, Node { op, fields: [a, b, _] }| {
            match op {
                Op::Time => Some(graph.binary(Op::Add, TIME, offset)),
                Op::Unknown | Op::Random => Some(graph.leaf(op, a, b.wrapping_add_signed(steps))),
                _ => None,
            }
        })
    }

    /// The value of a leaf that makes `left` equal `right`, if they are linear in it.
    pub fn solve(&mut self, left: Id, right: Id, leaf: Id) -> Option<Id> {
        let (origin, difference) = (self.origin, self.binary(Op::Subtract, left, right));
        let (coefficient, rest) = self.linear_parts(difference, leaf)?;
        self.origin = origin;
        let above = self.unary(Op::Negate, rest);
        (coefficient != ZERO).then(|| self.binary(Op::Divide, above, coefficient))
    }

    /// The coefficient of an unknown or an entry of the state, and the rest, if the root is linear in it.
    pub fn linear_parts(&mut self, root: Id, leaf: Id) -> Option<(Id, Id)> {
        // Each node that holds the leaf, as coefficient × leaf + rest.
        let mut split = HashMap::from([(leaf, (ONE, ZERO))]);
        for id in self.search(&[root], &|graph, id| id > leaf && graph.uses(id, uses::UNKNOWN | uses::STATE))
        {
            let node = self.node(id);
            let holds = |position: usize| {
                node.operands().get(position).is_some_and(|operand| split.contains_key(operand))
            };
            let [a, b, c] = node.fields;
            let parts = |operand: Id| *split.get(&operand).unwrap_or(&(ZERO, operand));
            self.origin = self.origin_of(id);
            let pair = match (node.op, holds(0), holds(1)) {
                (_, false, false) if !holds(2) => continue,
                (Op::Add | Op::Subtract, ..) => (
                    self.binary(node.op, parts(a).0, parts(b).0),
                    self.binary(node.op, parts(a).1, parts(b).1),
                ),
                (Op::Negate, ..) => (self.unary(Op::Negate, parts(a).0), self.unary(Op::Negate, parts(a).1)),
                (Op::Multiply | Op::Scale | Op::Divide, true, false) => {
                    self.scale_parts(node.op, parts(a), b)
                }
                (Op::Multiply | Op::Scale, false, true) => self.scale_parts(Op::Multiply, parts(b), a),
                (Op::Select, false, _) => {
                    (self.select(a, parts(b).0, parts(c).0), self.select(a, parts(b).1, parts(c).1))
                }
                _ => return None,
            };
            split.insert(id, pair);
        }
        Some(*split.get(&root).unwrap_or(&(ZERO, root)))
    }

    fn scale_parts(&mut self, op: Op, (coefficient, rest): (Id, Id), factor: Id) -> (Id, Id) {
        let coefficient = self.binary(op, coefficient, factor);
        (coefficient, if rest == ZERO { ZERO } else { self.binary(op, rest, factor) })
    }
}
