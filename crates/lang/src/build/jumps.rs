//! The derivative of a jump, which is an impulse.
//!
//! Each derivative of something with a switch in it carries an [`Op::Jumps`]. In an equation that becomes an
//! impulse for each jump at a fixed time, and nothing for a mere corner. Any other jump is refused.

use std::collections::HashMap;

use numeric::Sort;
use numeric::bisection::bisect;
use numeric::kronecker;

use super::Builder;
use crate::diagnostic::{Fault, Span, fault};
use crate::graph::{Id, Inputs, Op, Program, Slots, TIME, ZERO, uses};

/// The two sides of a corner differ by no more than this share of their size, through rounding.
const ROUNDING: f64 = 1e-9;
/// Jumps are looked for along lines across the span, on which the unknowns reach these sizes.
const REACHES: [f64; 6] = [1.0, -1.0, 30.0, -30.0, 1e5, -1e5];
const SAMPLES: u32 = 32;
/// The share of a line over which a change is compared with the change between neighbouring points.
const NEARBY: f64 = 1e-7;

impl Builder {
    /// The impulses in the derivative of a node, if it could have any.
    pub(super) fn jumps_of(&mut self, id: Id, at: Span) -> Id {
        self.graph.origin = at;
        if self.graph.uses(id, uses::SWITCH | uses::IMPULSE) { self.graph.unary(Op::Jumps, id) } else { ZERO }
    }

    /// A rate with each [`Op::Jumps`] written as its impulses.
    pub(super) fn spell_out_jumps(&mut self, rate: Id, span: [f64; 3]) -> Result<Id, Fault> {
        let mut copies: HashMap<Id, Id> = HashMap::new();
        for id in self.graph.using(&[rate], uses::IMPULSE) {
            let (node, copy) = (self.graph.node(id), |id: Id| *copies.get(&id).unwrap_or(&id));
            let copy = match node.op {
                Op::Jumps => self.impulses_in(copy(node.fields[0]), self.graph.origin_of(id), span)?,
                _ => self.graph.rebuild(id, &copy),
            };
            copies.insert(id, copy);
        }
        Ok(*copies.get(&rate).unwrap_or(&rate))
    }

    fn impulses_in(&mut self, curve: Id, at: Span, span: [f64; 3]) -> Result<Id, Fault> {
        let (shown, t) = (self.quote(at), self.scope.spelling(self.scope.independent()).to_string());
        if self.graph.uses(curve, uses::IMPULSE) {
            let message = format!(
                "{shown} needs the derivative of an impulse, or the second derivative of a jump, which cannot be solved for."
            );
            return Err(fault(at, message));
        }
        let curve = self.graph.without_branch_cuts(curve);
        let (mut times, mut others) = (Vec::<Id>::new(), Vec::new());
        for switch in self.graph.switches(curve) {
            match self.graph.switching_time(switch) {
                Some((time, _)) => times.push(time),
                None => others.push(switch),
            }
        }
        if self.jumps_somewhere(curve, &others, span, at)? {
            let message = format!(
                "{shown} is the derivative of a jump, which is an impulse. That is solved only at a fixed time, as for heaviside({t} - 1). Write the impulses with δ, or use when."
            );
            return Err(fault(at, message));
        }
        // Which switches coincide, and which are corners, depends on the parameters.
        if !times.is_empty() {
            self.pin(curve);
        }
        times.order_by(|&a, &b| self.graph.value(a).total_cmp(&self.graph.value(b)));
        times.dedup_by_key(|time| self.graph.value(*time));
        // A table that starts with the run has no past, and so no corner there.
        if self.graph.nodes_using(&[curve], uses::MOVING).any(|node| node.op == Op::Table) {
            times.retain(|&time| self.graph.value(time) != span[0]);
        }
        let mut total = ZERO;
        for time in times {
            let size = self.jump_at(curve, time, span);
            self.charge(1, at)?;
            if size != ZERO {
                self.graph.origin = at;
                let argument = self.graph.binary(Op::Subtract, TIME, time);
                let impulse = self.graph.unary(Op::Impulse, argument);
                let term = self.graph.binary(Op::Multiply, size, impulse);
                total = self.graph.binary(Op::Add, total, term);
            }
        }
        Ok(total)
    }

    /// How far a node jumps at a time, which is [`ZERO`] if it does not.
    pub(super) fn jump_at(&mut self, curve: Id, time: Id, span: [f64; 3]) -> Id {
        let [before, after] = self.graph.either_side(curve, time);
        if before == after {
            return ZERO;
        }
        let (probe, t) = (self.probe(&[before, after]), self.graph.value(time));
        // Near a zero, rounding is measured against the values round about.
        let times = [t, t + 1e-3 * (span[2] - span[1])];
        let differs = |reach: f64| {
            let [here, near] = times.map(|t| probe.at(t, reach, 1.0));
            let size = here.iter().chain(&near).fold(0.0, |size: f64, value| size.max(value.abs()));
            (here[1] - here[0]).abs() > ROUNDING * size
        };
        if REACHES.into_iter().any(differs) { self.graph.binary(Op::Subtract, after, before) } else { ZERO }
    }

    /// Whether a node is seen to jump where one of these switches does.
    fn jumps_somewhere(
        &mut self,
        curve: Id,
        switches: &[Id],
        span: [f64; 3],
        at: Span,
    ) -> Result<bool, Fault> {
        if switches.is_empty() {
            return Ok(false);
        }
        let probe = self.probe(&[&[curve], switches].concat());
        for reach in REACHES {
            let along = |s: f64| probe.at(span[1] + s * (span[2] - span[1]), reach, 2.0 * s - 1.0);
            for sample in 0..SAMPLES {
                let ends = [sample, sample + 1]
                    .map(|sample| (f64::from(sample) + NEARBY.sqrt()) / f64::from(SAMPLES));
                let [first, last] = ends.map(along);
                if first[1..] == last[1..] {
                    continue;
                }
                self.graph.effort += 10 * probe.program.size();
                self.charge(0, at)?;
                let [left, right] = bisect(&|s| along(s)[1..] == first[1..], ends);
                let [a, b, c, d] = [left - NEARBY, left, right, right + NEARBY].map(|s| along(s)[0]);
                if (c - b).abs() > (b - a).abs() + (d - c).abs() + ROUNDING * b.abs() {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn probe(&mut self, roots: &[Id]) -> Probe {
        Probe {
            program: Program::new(&mut self.graph, roots, &Slots::default()),
            parameters: self.parameters.iter().map(|parameter| parameter.value).collect(),
            size: self.unknowns.iter().map(|unknown| unknown.order() as usize).sum(),
        }
    }
}

/// Some nodes, to be tried at made-up states.
struct Probe {
    program: Program,
    parameters: Vec<f64>,
    size: usize,
}

impl Probe {
    /// The values at a point between −1 and 1 on a line of states, along which no two entries keep in step.
    fn at(&self, t: f64, reach: f64, along: f64) -> Vec<f64> {
        let entry = |index: usize| {
            let [offset, slope] = [0, 1].map(|axis| kronecker::coordinate(index as u32 + 1, axis));
            reach * (along * (0.5 + slope) + 0.5 * offset)
        };
        let state: Vec<f64> = (0..self.size).map(entry).collect();
        self.program.values(&Inputs::new(t, &state, &self.parameters, 0))
    }
}
