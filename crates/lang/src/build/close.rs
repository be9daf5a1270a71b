//! Rewrites unknowns and their derivatives in terms of the state.

use std::collections::HashSet;

use super::Builder;
use crate::diagnostic::{Fault, Span, fault};
use crate::graph::{Id, Node, Op, ZERO, uses};

/// How many times an equation is differentiated to give a derivative above its order.
const MOST_EXTRA_ORDERS: u32 = 40;

impl Builder {
    /// What an unknown's highest derivative equals, or `instead`. In a mode that gives it no equation, it is 0.
    pub(super) fn by_mode(&mut self, unknown: usize, instead: Option<Id>) -> Id {
        let rates = &self.unknowns[unknown].rates;
        let everywhere = rates.len() == self.modes.len();
        rates.iter().enumerate().fold(ZERO, |others, (position, &(mode, rate))| match mode {
            Some(mode) if !(everywhere && (position == 0 || instead.is_some())) => {
                self.graph.when(Op::Mode, mode, instead.unwrap_or(rate), others)
            }
            _ => instead.unwrap_or(rate),
        })
    }

    /// The derivative along solutions or, in a difference equation, the next value.
    pub fn advance(&mut self, id: Id, at: Span) -> Result<Id, Fault> {
        let discrete = self.scope.discrete;
        self.transform(at, &|graph| if discrete { graph.shift(id, 1) } else { graph.time_derivative(id) })
    }

    /// The same, with the impulses that jumps give a derivative.
    pub(super) fn advance_with_impulses(&mut self, id: Id, at: Span) -> Result<Id, Fault> {
        let smooth = self.advance(id, at)?;
        let jumps = if self.scope.discrete { ZERO } else { self.jumps_of(id, at) };
        Ok(self.graph.binary(Op::Add, smooth, jumps))
    }

    pub fn close(&mut self, root: Id, at: Span) -> Result<Id, Fault> {
        self.close_with_impulses(root, at).map(|closed| self.graph.without_impulses(closed))
    }

    pub(super) fn close_with_impulses(&mut self, root: Id, at: Span) -> Result<Id, Fault> {
        // Each entry is a node and, once it has been entered, what stands in for it.
        let mut pending: Vec<(Id, Option<Option<Id>>)> = vec![(root, None)];
        let mut entered = HashSet::new();
        while let Some((id, visit)) = pending.pop() {
            if !self.graph.uses(id, uses::UNKNOWN) || self.closed.contains_key(&id) {
                continue;
            }
            let Some(stand_in) = visit else {
                if !entered.insert(id) {
                    let cycle = pending.iter().rfind(|entry| matches!(entry.1, Some(Some(_))));
                    return Err(self.circular_equations(cycle.map_or(id, |entry| entry.0), at));
                }
                let stand_in = self.stand_in(id, at)?;
                pending.push((id, Some(stand_in)));
                pending
                    .extend(stand_in.iter().chain(self.graph.node(id).operands()).map(|&next| (next, None)));
                continue;
            };
            let closed = |id: Id| *self.closed.get(&id).unwrap_or(&id);
            let result = stand_in.map_or_else(|| self.graph.rebuild(id, &closed), closed);
            self.closed.insert(id, result);
        }
        Ok(*self.closed.get(&root).unwrap_or(&root))
    }

    /// What replaces a leaf.
    fn stand_in(&mut self, id: Id, at: Span) -> Result<Option<Id>, Fault> {
        let (lag, unknown, order) = match self.graph.node(id) {
            Node { op: Op::Unknown, fields: [unknown, order, _] } => (None, unknown as usize, order),
            Node { op: Op::Lagged, fields: [lag, unknown, order] } => (Some(lag), unknown as usize, order),
            _ => return Ok(None),
        };
        let (offset, highest) = (self.unknowns[unknown].offset as u32, self.unknowns[unknown].order());
        self.graph.origin = self.graph.origin_of(id);
        if (order as i32) < 0 {
            return Err(fault(
                at,
                "Only a difference equation itself may look back to earlier steps. Give the earlier value a sequence of its own.",
            ));
        }
        match lag {
            None if order < highest => Ok(Some(self.graph.leaf(Op::State, offset + order, 0))),
            Some(lag) if order < highest => Ok(Some(self.graph.make(Op::Delayed, [lag, offset + order, 0]))),
            Some(_) => {
                let name = self.derivative_name(unknown, highest);
                Err(fault(
                    at,
                    format!(
                        "A delay applies to an unknown or one of its lower derivatives, not to {name}, which its equation gives."
                    ),
                ))
            }
            None if order - highest > MOST_EXTRA_ORDERS => {
                let name = self.member_name(self.unknowns[unknown].member);
                Err(fault(
                    at,
                    format!(
                        "This needs derivatives of {name} past the limit of {MOST_EXTRA_ORDERS} above its order. The equations may be circular."
                    ),
                ))
            }
            None => {
                let rate = self.by_mode(unknown, None);
                (highest..order).try_fold(rate, |id, _| self.advance_with_impulses(id, at)).map(Some)
            }
        }
    }

    fn circular_equations(&self, leaf: Id, at: Span) -> Fault {
        let Node { op: Op::Unknown, fields: [unknown, order, _] } = self.graph.node(leaf) else {
            return fault(at, "The equations are circular.");
        };
        let (name, equation) =
            (self.derivative_name(unknown as usize, order), self.unknowns[unknown as usize].equation);
        let message = format!(
            "The equations are circular: working out {name} needs its own value. Solve them for their derivatives first."
        );
        fault(equation.map_or(at, |equation| equation.1), message)
    }
}
