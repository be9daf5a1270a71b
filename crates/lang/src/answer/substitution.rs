//! Formulas put into a model's equations, and evaluated with bounds on their rounding.

use std::collections::HashMap;

use numeric::approach::Sample;
use numeric::significance::{difference, is_known};

use crate::build::UNIT;
use crate::diagnostic::Span;
use crate::graph::{Careful, Graph, Id, Inputs, Node, Op, Slots, TIME, uses};
use crate::model::Model;

/// An answer at one point. Each list has a value for each entry of the state.
#[derive(Clone, Debug)]
pub struct Sides {
    pub state: Vec<Sample>,
    /// The answer's derivatives or, in a difference equation, its next values.
    pub own: Vec<Sample>,
    /// What the equations make those.
    pub asked: Vec<Sample>,
    /// Whether all three are in units of the largest, which is too large or too small for a number.
    pub is_rescaled: bool,
}

impl Sides {
    pub fn residual(&self, entry: usize) -> Sample {
        difference(self.own[entry], self.asked[entry])
    }

    /// Whether the answer has a value here, and the equations have one with the answer put in.
    pub fn has_value(&self) -> bool {
        [&self.state, &self.own, &self.asked].into_iter().flatten().all(|&sample| is_known(sample))
    }
}

pub struct Substitution {
    careful: Careful,
    /// The nodes of [`Sides`], end to end.
    pub roots: Vec<Id>,
}

impl Substitution {
    pub fn new(model: &Model, graph: &mut Graph, rates: &[Id], curves: &[Id], advanced: &[Id]) -> Self {
        // Arithmetic on plain numbers would be done at once, and its rounding would go unseen.
        let unit = graph.leaf(Op::State, UNIT, 0);
        let mut copies: HashMap<Id, Id> = HashMap::new();
        for id in graph.using(rates, uses::STATE | uses::PAST) {
            let Node { op, fields: [a, b, _] } = graph.node(id);
            let value = match op {
                Op::State => Some(curves[a as usize]),
                Op::Delayed => Some(past(model, graph, curves[b as usize], b as usize, a)),
                _ => None,
            };
            let copy = match value {
                Some(value) => graph.binary(Op::Multiply, value, unit),
                None => graph.rebuild(id, &|operand| *copies.get(&operand).unwrap_or(&operand)),
            };
            copies.insert(id, copy);
        }
        let mut roots = [curves, advanced].concat();
        roots.extend(rates.iter().map(|rate| *copies.get(rate).unwrap_or(rate)));
        Substitution { careful: Careful::new(graph, &roots, &Slots::default()), roots }
    }

    pub fn at(&self, inputs: &Inputs, may_rescale: bool) -> Sides {
        let (mut state, is_rescaled) = if may_rescale {
            self.careful.outputs_in_range(inputs)
        } else {
            (self.careful.outputs(inputs), false)
        };
        let size = state.len() / 3;
        let (asked, own) = (state.split_off(2 * size), state.split_off(size));
        Sides { state, own, asked, is_rescaled }
    }
}

/// An entry of the state a `lag` ago: by its history before the start, and by its curve from then on.
fn past(model: &Model, graph: &mut Graph, curve: Id, entry: usize, lag: Id) -> Id {
    let (start, first) = (graph.number(model.initial_time()), graph.number(model.initial_state()[entry]));
    let history = model.shape.history[entry].map_or(first, |history| history.node);
    let elapsed = graph.binary(Op::Subtract, TIME, start);
    let has_begun = graph.unary(Op::NotNegative, elapsed);
    let whole = graph.select(has_begun, curve, history);
    graph.delay(whole, lag, Span::default())
}

/// A rate with the other sign for each even root of the unknowns.
pub fn with_other_roots(graph: &mut Graph, rate: Id) -> Id {
    /// An exponent with an even denominator is whole once it is multiplied by this.
    const HALVINGS: f64 = 1024.0;
    graph.substitute(rate, uses::STATE, &mut |graph, Node { op, fields }| {
        let is_even = |power: f64| power.fract() != 0.0 && (HALVINGS * power).fract() == 0.0;
        let is_root = op == Op::Sqrt || op == Op::Power && graph.as_number(fields[1]).is_some_and(is_even);
        is_root.then(|| {
            let root = graph.make(op, fields);
            graph.unary(Op::Negate, root)
        })
    })
}
