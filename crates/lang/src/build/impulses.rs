//! Takes the impulses out of the rates, and makes each an event that moves the state.

use std::collections::HashMap;

use ode::Direction;

use super::{Builder, Event, Target};
use crate::diagnostic::{Fault, Span, fault};
use crate::graph::{Id, ONE, Op, TIME, ZERO, uses};
use crate::print::rounded;

/// All that acts at one time.
struct Kick {
    time: Id,
    span: Span,
    /// Entries of the state, and what is added to each.
    sizes: Vec<(usize, Id)>,
}

impl Builder {
    /// Leaves the rates as they are between impulses, and returns two events for each impulse: one that applies
    /// it, and one that undoes it in a run that goes backward. `span` starts at the initial time.
    pub(super) fn impulses(&mut self, rates: &mut [Id], span: [f64; 3]) -> Result<Vec<Event>, Fault> {
        let (mut kicks, mut places) = (Vec::<Kick>::new(), HashMap::new());
        for (index, rate) in rates.iter_mut().enumerate() {
            let with_jumps = self.spell_out_jumps(*rate, span)?;
            for (impulse, weight) in self.weights(with_jumps)? {
                let (argument, span) = (self.graph.node(impulse).fields[0], self.graph.origin_of(impulse));
                let Some((time, slope)) = self.graph.zero_in_time(argument) else {
                    let t = self.scope.spelling(self.scope.independent());
                    let message = format!(
                        "An impulse acts at one fixed time, as δ({t} - 2) does, but {} does not. For several use a sum, and for a kick that depends on the solution use when.",
                        self.quote(span)
                    );
                    return Err(fault(span, message));
                };
                let steepness = self.graph.binary(Op::Hypot, slope, ZERO);
                let size = self.graph.binary(Op::Divide, weight, steepness);
                let place = *places.entry(time).or_insert(kicks.len());
                if place == kicks.len() {
                    kicks.push(Kick { time, span, sizes: Vec::new() });
                }
                match kicks[place].sizes.last_mut() {
                    Some(last) if last.0 == index => last.1 = self.graph.binary(Op::Add, last.1, size),
                    _ => kicks[place].sizes.push((index, size)),
                }
            }
            *rate = self.graph.without_impulses(with_jumps);
        }
        self.check_sizes(&kicks, span)?;
        Ok(kicks.iter().flat_map(|kick| self.events_for(kick)).collect())
    }

    /// The factor by which each impulse in a rate is multiplied.
    fn weights(&mut self, rate: Id) -> Result<Vec<(Id, Id)>, Fault> {
        use Op::*;
        let (mut weights, mut found) = (HashMap::from([(rate, ONE)]), Vec::new());
        let nodes = self.graph.using(&[rate], uses::IMPULSE);
        for &id in nodes.iter().rev() {
            let (graph, weight) = (&mut self.graph, weights[&id]);
            let node = graph.node(id);
            let holds =
                [0, 1].map(|at| node.operands().get(at).is_some_and(|&id| graph.uses(id, uses::IMPULSE)));
            let [a, b, c] = node.fields;
            let shares = match (node.op, holds) {
                (Impulse, [false, _]) => {
                    found.push((id, weight));
                    continue;
                }
                (Add, _) => vec![(a, weight), (b, weight)],
                (Subtract, _) => vec![(a, weight), (b, graph.unary(Negate, weight))],
                (Negate, _) => vec![(a, graph.unary(Negate, weight))],
                (Multiply | Scale, [true, false]) => vec![(a, graph.binary(Multiply, weight, b))],
                (Multiply | Scale, [false, true]) => vec![(b, graph.binary(Multiply, weight, a))],
                (Divide, [true, false]) => vec![(a, graph.binary(Divide, weight, b))],
                (Select, [false, _]) => {
                    vec![(b, graph.select(a, weight, ZERO)), (c, graph.select(a, ZERO, weight))]
                }
                _ => {
                    let span = graph.origin_of(id);
                    let message = format!(
                        "An equation must be linear in an impulse, or in the derivative of a jump, but {} is not.",
                        self.quote(span)
                    );
                    return Err(fault(span, message));
                }
            };
            for (operand, share) in shares {
                let total = weights.entry(operand).or_insert(ZERO);
                *total = graph.binary(Add, *total, share);
            }
        }
        self.charge(nodes.len(), self.graph.origin_of(rate))?;
        found.reverse();
        Ok(found)
    }

    /// Refuses an impulse whose factor jumps with it, since either side of that jump could be meant.
    fn check_sizes(&mut self, kicks: &[Kick], span: [f64; 3]) -> Result<(), Fault> {
        let mut moved: HashMap<u64, Vec<usize>> = HashMap::new();
        for kick in kicks {
            let entries = moved.entry(self.graph.value(kick.time).to_bits()).or_default();
            entries.extend(kick.sizes.iter().map(|size| size.0));
        }
        for kick in kicks {
            let time = self.graph.value(kick.time);
            for &(_, size) in &kick.sizes {
                let entries = &moved[&time.to_bits()];
                let reads_moved = (self.graph.nodes_using(&[size], uses::STATE))
                    .any(|node| node.op == Op::State && entries.contains(&(node.fields[0] as usize)));
                self.charge(1, kick.span)?;
                if reads_moved || self.jump_at(size, kick.time, span) != ZERO {
                    let (t, shown) = (self.scope.spelling(self.scope.independent()), self.quote(kick.span));
                    let time = rounded(time);
                    let message = format!(
                        "{shown} is ambiguous: it is an impulse at {t} = {time}, and its factor has a jump at the same time. Say what happens with an event, as in when {t} crosses {time}: y := 2y."
                    );
                    return Err(fault(kick.span, message));
                }
            }
        }
        Ok(())
    }

    fn events_for(&mut self, kick: &Kick) -> [Event; 2] {
        self.graph.origin = kick.span;
        let guard = self.graph.binary(Op::Subtract, TIME, kick.time);
        [(Direction::Rising, Op::Add), (Direction::Falling, Op::Subtract)].map(|(direction, op)| {
            let set = |&(index, size): &(usize, Id)| {
                let before = self.graph.leaf(Op::State, index as u32, 0);
                (Target::State(index), self.graph.binary(op, before, size))
            };
            let sets = kick.sizes.iter().map(set).collect();
            let (line, source) = (self.line(kick.span), super::Source::Impulse(kick.span));
            Event {
                line,
                source,
                direction,
                mode: None,
                guard,
                sets,
                first_output: 0,
                goto: None,
                stops: false,
            }
        })
    }
}
