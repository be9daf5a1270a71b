//! Which unknowns each rate reads, and the program that gives those entries of the Jacobian alone.

use std::cell::OnceCell;

use ode::{MAX_IMPLICIT_UNKNOWNS, Sparsity};

use super::Shape;
use crate::graph::{Graph, Id, Inputs, Op, Program, uses};
use crate::limits;

/// No band that an implicit method takes holds more entries than this.
const MOST_ENTRIES: usize = 2 * MAX_IMPLICIT_UNKNOWNS * MAX_IMPLICIT_UNKNOWNS + limits::UNKNOWNS;

/// A set of consecutive unknowns, one to a bit.
type Unknowns = u128;

/// Each part is made at first use.
#[derive(Default)]
pub struct SparseJacobian {
    /// Without and with what is read through delays.
    sparsities: [OnceCell<Option<Sparsity>>; 2],
    /// Gives the sum of the group of columns that the inputs select.
    program: OnceCell<Program>,
}

impl SparseJacobian {
    /// `None` if there are too many entries. Delays count if one of them is zero, and so reads the present.
    pub fn sparsity(&self, shape: &Shape, delays_count: bool) -> Option<&Sparsity> {
        let find = || {
            let pairs = dependences(&mut shape.builder.borrow_mut().graph, &shape.rates, delays_count)?;
            Some(Sparsity::new(shape.rates.len(), pairs))
        };
        self.sparsities[usize::from(delays_count)].get_or_init(find).as_ref()
    }

    /// Writes the entries of the sparsity without delays. `sums` has room for one vector.
    pub fn evaluate(&self, shape: &Shape, inputs: &Inputs, sums: &mut [f64], out: &mut [f64]) {
        let groups = self.sparsity(shape, false).map_or(&[][..], Sparsity::groups);
        let program = self.program.get_or_init(|| {
            let mut group_of = vec![0; shape.rates.len()];
            for (group, entries) in (0..).zip(groups) {
                entries.iter().for_each(|entry| group_of[entry.column] = group);
            }
            let graph = &mut shape.builder.borrow_mut().graph;
            let derivatives = graph.grouped_derivatives(&shape.rates, &|entry| group_of[entry as usize]);
            Program::new(graph, &derivatives, &shape.slots).hot()
        });
        for (selected, entries) in groups.iter().enumerate() {
            program.evaluate(&Inputs { selected, ..*inputs }, sums);
            entries.iter().for_each(|entry| out[entry.place] = sums[entry.row]);
        }
    }
}

/// Each pair of a rate and an entry of the state that it varies with. A switch passes on no variation.
///
/// A pass over the graph follows a word's worth of unknowns, which bounds the work however much the rates share.
fn dependences(graph: &mut Graph, rates: &[Id], delays_count: bool) -> Option<Vec<(usize, usize)>> {
    let nodes = graph.using(rates, uses::STATE | uses::PAST);
    let (mut reads, mut pairs): (Vec<Unknowns>, _) = (vec![0; graph.len()], Vec::new());
    for first in (0..rates.len() as u32).step_by(Unknowns::BITS as usize) {
        let only = |entry: u32| Unknowns::checked_shl(1, entry.wrapping_sub(first)).unwrap_or(0);
        for &id in &nodes {
            let node = graph.node(id);
            reads[id as usize] = match node.op {
                Op::State => only(node.fields[0]),
                Op::Delayed if delays_count => only(node.fields[1]),
                op if op.is_switch() => 0,
                _ => node.operands().iter().fold(0, |all, &operand| all | reads[operand as usize]),
            };
        }
        for (row, &rate) in rates.iter().enumerate() {
            let mut left = reads[rate as usize];
            while left != 0 {
                pairs.push((row, (first + left.trailing_zeros()) as usize));
                left &= left - 1;
            }
        }
        if pairs.len() > MOST_ENTRIES {
            return None;
        }
    }
    Some(pairs)
}
