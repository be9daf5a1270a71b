//! Expressions as a graph in which equal subexpressions are one node.
//!
//! Operands are always made before their users, so a pass over nodes in order needs no recursion.

mod calculus;
mod careful;
mod enclose;
mod linear;
mod op;
mod program;
mod rounding;
mod schedule;
mod sides;
mod spline;

use numeric::Sort;
use std::collections::HashMap;
use std::rc::Rc;

pub use careful::{Approach, Careful};
pub use enclose::Encloser;
pub use op::{Op, random};
pub use program::{Inputs, Instruction, Past, Program, Slots};
pub use spline::Spline;

use crate::diagnostic::Span;

/// The position of a node.
pub type Id = u32;

pub const ZERO: Id = 0;
pub const ONE: Id = 1;
pub const NAN: Id = 2;
pub const TIME: Id = 3;

/// What a node's value depends on, as bits.
pub mod uses {
    pub const PARAMETER: u16 = 1;
    pub const TIME: u16 = 2;
    pub const UNKNOWN: u16 = 4;
    pub const STATE: u16 = 8;
    pub const PAST: u16 = 16;
    /// The mode, or a parameter that an action sets.
    pub const EVENTS: u16 = 32;
    pub const RANDOM: u16 = 64;
    pub const SYMBOL: u16 = 128;
    /// An unknown's derivative or shifted value.
    pub const PRIMED: u16 = 256;
    /// A switch whose operand moves.
    pub const SWITCH: u16 = 512;
    pub const IMPULSE: u16 = 1024;

    /// Changes between events.
    pub const MOVING: u16 = TIME | UNKNOWN | STATE | PAST;
    pub const VARYING: u16 = !PARAMETER;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub op: Op,
    pub fields: [u32; 3],
}

impl Node {
    pub fn operands(&self) -> &[Id] {
        &self.fields[..self.op.operands()]
    }
}

struct Entry {
    node: Node,
    uses: u16,
    /// At the present parameters; NaN if it depends on anything else.
    value: f64,
    origin: Span,
    /// The last search that came this way.
    seen: u32,
}

pub struct Graph {
    entries: Vec<Entry>,
    ids: HashMap<Node, Id>,
    parameters: Vec<f64>,
    pub tables: Vec<Rc<Spline>>,
    /// The text that new nodes are made for.
    pub origin: Span,
    /// Nodes visited so far, so that callers can bound their effort.
    pub effort: usize,
    searches: u32,
    time_derivatives: HashMap<Id, Id>,
}

impl Default for Graph {
    fn default() -> Graph {
        let mut graph = Graph {
            entries: Vec::new(),
            ids: HashMap::new(),
            parameters: Vec::new(),
            tables: Vec::new(),
            origin: Span::default(),
            effort: 0,
            searches: 0,
            time_derivatives: HashMap::new(),
        };
        for value in [0.0, 1.0, f64::NAN] {
            graph.number(value);
        }
        graph.leaf(Op::Time, 0, 0);
        graph
    }
}

impl Graph {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn node(&self, id: Id) -> Node {
        self.entries[id as usize].node
    }

    pub fn uses(&self, id: Id, any_of: u16) -> bool {
        self.entries[id as usize].uses & any_of != 0
    }

    pub fn value(&self, id: Id) -> f64 {
        self.entries[id as usize].value
    }

    pub fn origin_of(&self, id: Id) -> Span {
        self.entries[id as usize].origin
    }

    pub fn as_number(&self, id: Id) -> Option<f64> {
        (self.node(id).op == Op::Number).then(|| self.value(id))
    }

    pub fn number(&mut self, value: f64) -> Id {
        let bits = (value + 0.0).to_bits();
        self.leaf(Op::Number, bits as u32, (bits >> 32) as u32)
    }

    pub fn leaf(&mut self, op: Op, a: u32, b: u32) -> Id {
        self.make(op, [a, b, 0])
    }

    pub fn parameter(&mut self, index: usize, value: f64, assigned: bool) -> Id {
        self.parameters.resize(self.parameters.len().max(index + 1), f64::NAN);
        self.parameters[index] = value;
        self.leaf(Op::Parameter, index as u32, u32::from(assigned))
    }

    /// Brings every node's value up to date.
    pub fn set_parameters(&mut self, values: &[f64]) {
        if self.parameters != values {
            self.parameters = values.to_vec();
            for id in 0..self.len() {
                self.entries[id].value = self.evaluate(self.entries[id].node);
            }
        }
    }

    pub fn unary(&mut self, op: Op, a: Id) -> Id {
        self.make(op, [a, 0, 0])
    }

    pub fn binary(&mut self, op: Op, a: Id, b: Id) -> Id {
        self.make(op, [a, b, 0])
    }

    pub fn select(&mut self, condition: Id, then: Id, otherwise: Id) -> Id {
        self.make(Op::Select, [condition, then, otherwise])
    }

    /// `then` where the `Mode` or `Firing` input has this index.
    pub fn when(&mut self, input: Op, index: usize, then: Id, otherwise: Id) -> Id {
        let (input, index) = (self.leaf(input, 0, 0), self.number(index as f64));
        let matches = self.binary(Op::Same, input, index);
        self.select(matches, then, otherwise)
    }

    /// The node for an operation, simplified only in ways that keep an undefined value undefined.
    pub fn make(&mut self, op: Op, fields: [u32; 3]) -> Id {
        let node = Node { op, fields };
        if let Some(simpler) = self.simplify(node) {
            return simpler;
        }
        if let Some(&id) = self.ids.get(&node) {
            return id;
        }
        let own = match op {
            Op::Parameter if fields[1] == 1 => uses::EVENTS | uses::PARAMETER,
            Op::Parameter => uses::PARAMETER,
            Op::Time => uses::TIME,
            Op::Mode | Op::Firing => uses::EVENTS,
            Op::Unknown if fields[1] != 0 => uses::UNKNOWN | uses::PRIMED,
            Op::Unknown => uses::UNKNOWN,
            Op::State | Op::Direction => uses::STATE,
            Op::Lagged => uses::UNKNOWN | uses::PAST,
            Op::Delayed => uses::PAST,
            Op::Random => uses::RANDOM,
            Op::Symbol => uses::SYMBOL,
            Op::Impulse | Op::Jumps => uses::IMPULSE,
            _ if op.is_switch() && self.uses(fields[0], uses::MOVING) => uses::SWITCH,
            _ => 0,
        };
        let uses = node.operands().iter().fold(own, |all, &id| all | self.entries[id as usize].uses);
        let id = self.len() as Id;
        self.entries.push(Entry { node, uses, value: self.evaluate(node), origin: self.origin, seen: 0 });
        self.ids.insert(node, id);
        id
    }

    fn evaluate(&self, node: Node) -> f64 {
        let [a, b, c] = node.fields;
        match node.op {
            Op::Number => f64::from_bits(u64::from(a) | u64::from(b) << 32),
            Op::Parameter => self.parameters[a as usize],
            Op::Table => self.tables[b as usize].value(self.value(a), c),
            Op::Select if self.value(a).is_nan() => f64::NAN,
            Op::Select => self.value(if self.value(a) != 0.0 { b } else { c }),
            op => match *node.operands() {
                [a] => op.apply(self.value(a), 0.0),
                [a, b] => op.apply(self.value(a), self.value(b)),
                _ => f64::NAN,
            },
        }
    }

    fn simplify(&mut self, node: Node) -> Option<Id> {
        let [a, b, c] = node.fields;
        let operands = node.operands();
        if !operands.is_empty()
            && operands.iter().all(|&id| self.as_number(id).is_some())
            && self.evaluate(node).is_finite()
        {
            return Some(self.number(self.evaluate(node)));
        }
        Some(match (node.op, a, b) {
            (Op::Add | Op::Subtract, _, ZERO)
            | (Op::Multiply | Op::Scale | Op::Divide | Op::Power, _, ONE) => a,
            (Op::Add, ZERO, _) | (Op::Multiply | Op::Scale, ONE, _) | (Op::Select, ONE, _) => b,
            (Op::Select, ZERO, _) => c,
            (Op::Select, ..) if b == ZERO && c == ZERO && self.node(a).op == Op::Same => ZERO,
            (Op::Scale, ZERO, _) | (Op::Scale, _, ZERO) => ZERO,
            (Op::Subtract, ZERO, _) => self.unary(Op::Negate, b),
            (Op::Negate, ..) if self.node(a).op == Op::Negate => self.node(a).fields[0],
            (Op::Power, ..) => self.small_power(a, self.as_number(b)?)?,
            _ => return None,
        })
    }

    fn small_power(&mut self, base: Id, exponent: f64) -> Option<Id> {
        if exponent < 0.0 && exponent.fract() == 0.0 {
            // Written as a division so that the run watches the base for zeros.
            let (reciprocal, exponent) = (self.binary(Op::Divide, ONE, base), self.number(-exponent));
            return Some(self.binary(Op::Power, reciprocal, exponent));
        }
        if exponent == 0.5 {
            return Some(self.unary(Op::Sqrt, base));
        }
        if ![2.0, 3.0, 4.0].contains(&exponent) {
            return None;
        }
        // (a − b)² is (b − a)², so the pulls of two bodies on each other share one distance.
        let either = match self.node(base) {
            Node { op: Op::Subtract, fields: [a, b, _] }
                if self.ids.contains_key(&Node { op: Op::Subtract, fields: [b, a, 0] }) =>
            {
                base.min(self.binary(Op::Subtract, b, a))
            }
            _ => base,
        };
        let square = self.binary(Op::Multiply, either, either);
        let rest = [ONE, base, square][exponent as usize - 2];
        Some(self.binary(Op::Multiply, square, rest))
    }

    /// The nodes under some roots, operands first, going only through those that pass the test.
    pub fn search(&mut self, roots: &[Id], enter: &dyn Fn(&Graph, Id) -> bool) -> Vec<Id> {
        self.searches += 1;
        let (mut pending, mut found) = (roots.to_vec(), Vec::new());
        while let Some(id) = pending.pop() {
            if std::mem::replace(&mut self.entries[id as usize].seen, self.searches) != self.searches
                && enter(self, id)
            {
                found.push(id);
                pending.extend(self.node(id).operands());
            }
        }
        self.effort += found.len();
        found.order();
        found
    }

    /// The nodes under some roots that depend on any of these things, operands first.
    pub fn using(&mut self, roots: &[Id], any_of: u16) -> Vec<Id> {
        self.search(roots, &|graph, id| graph.uses(id, any_of))
    }

    /// The same as [`using`](Graph::using), giving the nodes themselves.
    pub fn nodes_using(&mut self, roots: &[Id], any_of: u16) -> impl Iterator<Item = Node> + use<'_> {
        self.using(roots, any_of).into_iter().map(|id| self.node(id))
    }

    /// A copy of a node with other operands.
    pub fn rebuild(&mut self, id: Id, operand: &dyn Fn(Id) -> Id) -> Id {
        let Node { op, mut fields } = self.node(id);
        fields[..op.operands()].iter_mut().for_each(|field| *field = operand(*field));
        self.origin = self.origin_of(id);
        self.make(op, fields)
    }

    /// A copy of an expression in which `replace` has had its say on each node that depends on these things.
    pub fn substitute(
        &mut self,
        root: Id,
        any_of: u16,
        replace: &mut dyn FnMut(&mut Graph, Node) -> Option<Id>,
    ) -> Id {
        let mut copies: HashMap<Id, Id> = HashMap::new();
        for id in self.using(&[root], any_of) {
            self.origin = self.origin_of(id);
            let copy = replace(self, self.node(id));
            let copy = copy
                .unwrap_or_else(|| self.rebuild(id, &|operand| *copies.get(&operand).unwrap_or(&operand)));
            copies.insert(id, copy);
        }
        *copies.get(&root).unwrap_or(&root)
    }

    /// For each node under the roots, a condition that is 1 where the branches taken lead to it.
    pub fn conditions(&mut self, roots: &[Id]) -> HashMap<Id, Id> {
        let mut conditions: HashMap<Id, Id> = roots.iter().map(|&root| (root, ONE)).collect();
        for id in self.using(roots, uses::MOVING).into_iter().rev() {
            let (node, reached) = (self.node(id), conditions[&id]);
            for (position, &operand) in node.operands().iter().enumerate() {
                if !self.uses(operand, uses::MOVING) || conditions.get(&operand) == Some(&ONE) {
                    continue;
                }
                let taken = match (node.op, position) {
                    (Op::Select, 1) => node.fields[0],
                    (Op::Select, 2) => self.binary(Op::Subtract, ONE, node.fields[0]),
                    _ => ONE,
                };
                let here = if taken == ONE { reached } else { self.select(reached, taken, ZERO) };
                let either = match conditions.get(&operand) {
                    Some(&earlier) if earlier != here && here != ONE => self.select(earlier, ONE, here),
                    _ => here,
                };
                conditions.insert(operand, either);
            }
        }
        conditions
    }
}
