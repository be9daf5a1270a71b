//! Where an expression switches at a fixed time, and what it is on either side.

use std::collections::HashMap;

use super::{Graph, Id, Op, ZERO, uses};

impl Graph {
    /// The zero and the slope of a node that is a straight line in time.
    pub fn zero_in_time(&mut self, line: Id) -> Option<(Id, Id)> {
        if self.uses(line, uses::VARYING & !uses::TIME) {
            return None;
        }
        let slope = self.time_derivative(line);
        if self.uses(slope, uses::VARYING) || self.value(slope) == 0.0 {
            return None;
        }
        let height = self.substitute(line, uses::TIME, &mut |_, node| (node.op == Op::Time).then_some(ZERO));
        let depth = self.unary(Op::Negate, height);
        Some((self.binary(Op::Divide, depth, slope), slope))
    }

    /// The switches under a node that may change during a run.
    pub fn switches(&mut self, root: Id) -> Vec<Id> {
        let mut found = self.using(&[root], uses::SWITCH);
        found.retain(|&id| self.node(id).op.is_switch());
        found
    }

    /// When a switch changes and how its operand moves then, if it changes just once, at a fixed time.
    pub fn switching_time(&mut self, switch: Id) -> Option<(Id, Id)> {
        let node = self.node(switch);
        if node.op == Op::Floor { None } else { self.zero_in_time(node.fields[0]) }
    }

    /// A node with the switches that change at a time held as they are just before it, and just after.
    pub fn either_side(&mut self, root: Id, time: Id) -> [Id; 2] {
        let mut slopes = HashMap::new();
        for switch in self.switches(root) {
            if let Some((own, slope)) = self.switching_time(switch)
                && self.value(own) == self.value(time)
            {
                slopes.insert(self.node(switch), self.value(slope));
            }
        }
        [-1.0, 1.0].map(|side| {
            self.substitute(root, uses::SWITCH, &mut |graph, node| {
                slopes.get(&node).map(|slope| graph.number(node.op.apply(side * slope, 0.0)))
            })
        })
    }

    /// The same angles without the switches of `atan2`. A whole turn is no jump in a direction.
    pub fn without_branch_cuts(&mut self, root: Id) -> Id {
        self.substitute(root, uses::SWITCH, &mut |graph, node| {
            (node.op == Op::Select && graph.node(node.fields[1]).op == Op::Atan2).then_some(node.fields[1])
        })
    }

    /// A node as it is between impulses. A term with one vanishes, even where its factor has no value.
    pub fn without_impulses(&mut self, root: Id) -> Id {
        let mut copies: HashMap<Id, Id> = HashMap::new();
        for id in self.using(&[root], uses::IMPULSE) {
            let node = self.node(id);
            let is_gone = |at: usize| copies.get(&node.fields[at]) == Some(&ZERO);
            let copy = match node.op {
                Op::Impulse | Op::Jumps => ZERO,
                Op::Multiply if is_gone(0) || is_gone(1) => ZERO,
                Op::Divide if is_gone(0) => ZERO,
                _ => self.rebuild(id, &|operand| *copies.get(&operand).unwrap_or(&operand)),
            };
            copies.insert(id, copy);
        }
        *copies.get(&root).unwrap_or(&root)
    }
}
