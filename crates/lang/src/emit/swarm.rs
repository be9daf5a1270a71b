//! Many states of one model, each advanced by a step of RK4.

use std::cell::OnceCell;
use std::mem::offset_of;

use super::code::opcode::*;
use super::code::{Code, OUT, TIME, Value};
use super::host::Kernel;
use super::program::{Writer, can_pair};
use crate::graph::{Inputs, Program};

/// The kernel holds the model four times over, so a larger one is stepped a state at a time.
const LARGEST_PROGRAM: usize = 2_000;

/// What the kernel's `out` points to.
#[repr(C)]
struct Places {
    h: f64,
    states: *mut f64,
    /// The bytes from one unknown's values to the next one's, and how many of them to advance.
    stride: usize,
    length: usize,
}

#[derive(Default)]
pub struct Swarm(OnceCell<Option<Kernel>>);

/// The rows of RK4's tableau, each with the fraction of the step that it reaches, and last the result's.
fn rows() -> impl Iterator<Item = (&'static [f64], f64)> {
    ode::Method::RK4.tableau().into_iter().flat_map(|tableau| {
        tableau.a.iter().copied().zip(tableau.c.iter().copied()).chain([(tableau.b, 1.0)])
    })
}

const STAGES: usize = 4;

impl Swarm {
    /// `states` holds every value of the first unknown, then every value of the second, and so on.
    /// `slope` must be the same program at every call.
    #[allow(unsafe_code)]
    pub fn advance(&self, slope: &Program, inputs: &Inputs, h: f64, states: &mut [f64]) {
        let (count, mut done) = (states.len() / slope.outputs(), 0);
        if count >= 2
            && let Some(frame) = slope.emitted().and_then(|emitted| emitted.frame(inputs))
            && let Some(kernel) = self.0.get_or_init(|| Kernel::new(&|code| write(code, slope)))
        {
            done = count / 2 * 2;
            let [stride, length] = [count, done].map(|numbers| numbers * size_of::<f64>());
            let mut places = Places { h, states: states.as_mut_ptr(), stride, length };
            // SAFETY: the kernel visits `length` bytes, a whole number of pairs, in each unknown's `stride`.
            unsafe { kernel.call(&frame, inputs.t, std::ptr::null(), (&raw mut places).cast()) };
        }
        if done < count {
            advance_each(slope, inputs, h, states, done);
        }
    }
}

fn advance_each(slope: &Program, inputs: &Inputs, h: f64, states: &mut [f64], first: usize) {
    let n = slope.outputs();
    let (count, mut state, mut slopes) = (states.len() / n, vec![0.0; n], vec![0.0; STAGES * n]);
    for member in first..count {
        for (weights, fraction) in rows() {
            for (i, entry) in state.iter_mut().enumerate() {
                let terms = weights.iter().enumerate().filter(|term| *term.1 != 0.0);
                *entry =
                    terms.fold(states[i * count + member], |sum, (j, w)| sum + h * w * slopes[j * n + i]);
            }
            if weights.len() < STAGES {
                let inputs = Inputs { t: inputs.t + h * fraction, state: &state, ..*inputs };
                slope.evaluate(&inputs, &mut slopes[weights.len() * n..][..n]);
            }
        }
        state.iter().enumerate().for_each(|(i, &entry)| states[i * count + member] = entry);
    }
}

fn write(code: &mut Code, program: &Program) -> Option<()> {
    let n = program.outputs();
    let writer = Writer::new(code, program, true).filter(|_| program.size() + n <= LARGEST_PROGRAM)?;
    let [mut column, stride, length] =
        [offset_of!(Places, states), offset_of!(Places, stride), offset_of!(Places, length)]
            .map(|offset| code.pointer_field(OUT, offset));
    let mut columns = Vec::new();
    for _ in 0..n {
        columns.push(Value::Memory(column, 0));
        column = code.pointer(column).pointer(stride).raw(&[I32_ADD]).keep_pointer();
    }
    let h = code.get(Value::field(OUT, offset_of!(Places, h))).keep();
    code.paired = program.code.iter().all(can_pair);
    let writer = writer.doubled(code);
    let mut stages = Vec::new();
    for (weights, fraction) in rows() {
        let mut terms = Vec::new();
        for (j, &weight) in weights.iter().enumerate().filter(|term| *term.1 != 0.0) {
            terms.push((j, code.get(h).get(Value::Number(weight)).apply(MULTIPLY).keep()));
        }
        stages.push((
            terms,
            code.get(TIME).get(h).get(Value::Number(fraction)).apply(MULTIPLY).apply(ADD).keep(),
        ));
    }
    let [y, state, slopes] = [n, n, STAGES * n].map(|count| code.locals(count));
    code.sweep(length, &mut |code| {
        columns.iter().enumerate().for_each(|(i, &column)| _ = code.copy(column, y.entry(i)));
        for (index, (terms, t)) in stages.iter().enumerate() {
            for (i, &column) in columns.iter().enumerate() {
                code.get(y.entry(i));
                for &(j, weight) in terms {
                    code.get(weight).get(slopes.entry(j * n + i)).apply(MULTIPLY).apply(ADD);
                }
                code.set(if index < STAGES { state.entry(i) } else { column });
            }
            if index < STAGES {
                // What the model reads from the frame is the same for every state.
                let cursor = code.cursor.take();
                writer.write(code, *t, state, slopes.entry(index * n));
                code.cursor = cursor;
            }
        }
    });
    Some(())
}
