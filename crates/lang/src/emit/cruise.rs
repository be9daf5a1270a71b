//! A run's whole loop as one kernel, for one run or for two abreast.

use std::cell::Cell;

use ode::{Cruise, Function, Instruction, Operation, Relation};

use super::host::{Frame, Kernels};
use super::looping::{self, Programs};
use crate::graph::Inputs;

/// Making the kernel takes as long as thousands of ordinary steps, so a model lets this many offers go by.
const PATIENCE: u32 = 48;
/// No cruise of `ode` has this number.
const ITERATION: usize = usize::MAX / 2;

/// One run's part in a loop.
struct Lane<'a> {
    inputs: Inputs<'a>,
    memory: &'a mut [f64],
    rows: &'a mut [f64],
}

/// The loops of one model, whose programs must be the same at every call. Each function takes one run or two, and returns
/// false if there is no kernel.
#[derive(Default)]
pub struct Cruises {
    kernels: Kernels,
    offers: Cell<u32>,
}

impl Cruises {
    /// The cruises have one number.
    #[allow(unsafe_code)]
    pub fn run<const LANES: usize>(&self, programs: &Programs, runs: [(Inputs, &mut Cruise); LANES]) -> bool {
        let number = runs[0].1.number;
        if runs.iter().any(|run| run.1.number != number || run.1.memory.len() != runs[0].1.memory.len()) {
            return false;
        }
        let plan = runs[0].1.plan();
        let mut lanes = runs.map(|(inputs, cruise)| Lane {
            inputs: Inputs { branches: cruise.branches, ..inputs },
            memory: cruise.memory,
            rows: cruise.rows,
        });
        // SAFETY: only `ode` can make a cruise, and it has room for all that its instructions read and write.
        unsafe { self.call(programs, number, &|| plan.instructions(), &mut lanes) }
    }

    /// Iterates a map from each of these inputs into its rows, up to a state that is not finite. Gives the steps taken.
    #[allow(unsafe_code)]
    pub fn iterate<const LANES: usize>(
        &self,
        programs: &Programs,
        runs: [(Inputs, &mut [f64]); LANES],
    ) -> Option<usize> {
        let n = (programs.of)(Function::Slope).outputs();
        let steps = runs.iter().map(|run| run.1.len() / n).min()? as f64;
        let mut memories = runs.each_ref().map(|(inputs, _)| [&[steps, inputs.t], inputs.state].concat());
        memories.iter().all(|memory| memory.len() == 2 + n).then_some(())?;
        let lanes =
            runs.into_iter().zip(&mut memories).map(|((inputs, rows), memory)| Lane { inputs, memory, rows });
        // SAFETY: a row is written for each of the steps, and the memory is as the instructions have it.
        let has_run =
            unsafe { self.call(programs, ITERATION, &|| iteration(n), &mut lanes.collect::<Vec<_>>()) };
        has_run.then(|| (steps - memories[0][0]) as usize)
    }

    /// # Safety
    /// The lanes' memories are of one length, and they and the rows reach as far as the instructions read and write.
    #[allow(unsafe_code)]
    unsafe fn call(
        &self,
        programs: &Programs,
        number: usize,
        instructions: &dyn Fn() -> Vec<Instruction>,
        lanes: &mut [Lane],
    ) -> bool {
        // The runs have no delays, and their inputs are whole, so the slope's frame serves every program.
        let frame = |lane: &Lane| (programs.of)(Function::Slope).emitted()?.frame(&lane.inputs);
        let (Some(first), Some(last)) = (lanes.first().and_then(frame), lanes.last().and_then(frame)) else {
            return false;
        };
        if self.offers.get() < PATIENCE {
            self.offers.set(self.offers.get() + 1);
            return true;
        }
        let (count, carried, is_live) =
            (lanes.len(), lanes[0].memory.len(), lanes[0].inputs.branches.is_empty());
        let write = |code: &mut _| looping::write(code, programs, &instructions(), [count, carried], is_live);
        self.kernels.with(2 * number + count - 1, &write, |kernel| match lanes {
            // SAFETY: as the caller has promised.
            [lane] => unsafe {
                kernel.call(&first, 0.0, [lane.rows.as_mut_ptr()].as_ptr().cast(), lane.memory.as_mut_ptr())
            },
            [one, other] => {
                let parameters = pairs(one.inputs.parameters, other.inputs.parameters);
                let (branches, mut memory) =
                    (pairs(one.inputs.branches, other.inputs.branches), pairs(one.memory, other.memory));
                let frame = Frame {
                    mode: [first.mode[0], last.mode[0]],
                    seed: [first.seed[0], last.seed[0]],
                    parameters: parameters.as_ptr().cast(),
                    branches: branches.as_ptr().cast(),
                    ..first
                };
                let rows = [one.rows.as_mut_ptr(), other.rows.as_mut_ptr()];
                // SAFETY: the same, with everything but the rows in pairs.
                unsafe { kernel.call(&frame, 0.0, rows.as_ptr().cast(), memory.as_mut_ptr().cast()) };
                for ((one, other), pair) in one.memory.iter_mut().zip(&mut *other.memory).zip(memory) {
                    [*one, *other] = pair;
                }
            }
            _ => {}
        })
    }
}

fn pairs(one: &[f64], other: &[f64]) -> Vec<[f64; 2]> {
    one.iter().zip(other).map(|(&one, &other)| [one, other]).collect()
}

/// A step of a map. It carries the steps that are left, the index and the state.
fn iteration(n: usize) -> Vec<Instruction> {
    use Instruction::*;
    let (left, index, state, next) = (0, 1, 2..2 + n, 2 + n..2 + 2 * n);
    let [one, largest, goes_on, fewer, later] = std::array::from_fn(|k| next.end + k);
    let mut list = vec![
        Number(one, 1.0),
        Number(largest, f64::MAX),
        Relate(goes_on, Relation::AtMost, one, left),
        StopUnless(goes_on),
        Evaluate(next.clone().collect(), Function::Slope, index, state.clone().collect()),
    ];
    for (value, size) in next.clone().zip((later + 1..).step_by(2)) {
        let is_finite = size + 1;
        list.push(Apply(size, Operation::Magnitude, value, value));
        list.extend([Relate(is_finite, Relation::AtMost, size, largest), StopUnless(is_finite)]);
    }
    list.extend([Apply(fewer, Operation::Subtract, left, one), Apply(later, Operation::Add, index, one)]);
    list.extend([Write(0, next.clone().collect()), Advance(n), Copy(left, fewer), Copy(index, later)]);
    list.extend(state.zip(next).map(|(to, from)| Copy(to, from)));
    list
}
