//! The stages of an explicit step as one kernel, written from the tasks that `ode` makes of a tableau.
//!
//! A small model is written out at every stage, and its vectors stay in locals. A large one is called, and its
//! vectors stay in memory. Either way they are weighed two entries at a time.

use std::mem::offset_of;

use ode::{Batch, Task};

use super::code::{ADD, Callee, Code, FRAME, MULTIPLY, OUT, Pointer, STATE, TIME, Value};
use super::host::{Kernel, Kernels};
use super::program::Writer;
use crate::graph::{Inputs, Program};

/// Past either of these, locals no longer fit in the processor's registers nor the code in its cache.
const SMALL_STATE: usize = 6;
const SMALL_PROGRAM: usize = 120;

/// What a kernel's `out` points to.
#[repr(C)]
struct Places {
    h: f64,
    end: f64,
    slope: *const f64,
    result: *mut f64,
    end_slope: *mut f64,
    stage_times: *mut f64,
    stage_states: *mut f64,
    stage_slopes: *mut f64,
    sums: *mut f64,
}

/// The kernel for each batch that a model has been offered, by its number.
#[derive(Default)]
pub struct Batches(Kernels);

impl Batches {
    /// `slope` must be the same program at every call. Returns false if there is no kernel.
    #[inline]
    #[allow(unsafe_code)]
    pub fn run(&self, slope: &Program, inputs: &Inputs, batch: &mut Batch) -> bool {
        let Some(emitted) = slope.emitted().filter(|_| batch.y.len() == slope.outputs()) else {
            return false;
        };
        let Some(frame) = emitted.frame(inputs) else { return false };
        let mut places = Places {
            h: batch.h,
            end: batch.end,
            slope: batch.slope.as_ptr(),
            result: batch.result.as_mut_ptr(),
            end_slope: batch.end_slope.as_mut_ptr(),
            stage_times: batch.stage_times.as_mut_ptr(),
            stage_states: batch.stage_states.as_mut_ptr(),
            stage_slopes: batch.stage_slopes.as_mut_ptr(),
            sums: batch.sums.as_mut_ptr(),
        };
        self.0.with(batch.number, &|code| write(code, slope, &emitted.kernel, batch.tasks), |kernel| {
            // SAFETY: only `ode` can make a batch, and it has room for its tasks on vectors as long as `y`.
            unsafe { kernel.call(&frame, batch.t, batch.y.as_ptr(), (&raw mut places).cast()) }
        })
    }
}

/// A step being written. Each vector is known by its first entry.
struct Step<'a> {
    n: usize,
    /// For a small model.
    inline: Option<Writer<'a>>,
    callee: Callee,
    /// The bytes in the whole pairs of a vector.
    paired_bytes: Pointer,
    h: Value,
    y: Value,
    slopes: Vec<Value>,
    stage_times: Value,
    stage_slopes: Value,
}

fn write(code: &mut Code, program: &Program, kernel: &Kernel, tasks: &[Task]) -> Option<()> {
    let n = program.outputs();
    let [slope, result, end_slope, stage_times, stage_states, stage_slopes, sums] = [
        offset_of!(Places, slope),
        offset_of!(Places, result),
        offset_of!(Places, end_slope),
        offset_of!(Places, stage_times),
        offset_of!(Places, stage_states),
        offset_of!(Places, stage_slopes),
        offset_of!(Places, sums),
    ]
    .map(|offset| Value::Memory(code.pointer_field(OUT, offset), 0));
    let [h, end] = [offset_of!(Places, h), offset_of!(Places, end)]
        .map(|offset| code.get(Value::field(OUT, offset)).keep());
    let is_small = n <= SMALL_STATE && program.size() <= SMALL_PROGRAM;
    let mut step = Step {
        n,
        inline: if is_small { Writer::new(code, program, true) } else { None },
        callee: Callee::Kernel(kernel.place()),
        paired_bytes: code.integer(n / 2 * size_of::<[f64; 2]>()).keep_pointer(),
        h,
        y: Value::Memory(STATE, 0),
        slopes: Vec::new(),
        stage_times,
        stage_slopes,
    };
    let mut at_end = result;
    for &task in tasks {
        match task {
            Task::StartStage => {
                code.copy(TIME, stage_times);
                let [y, first] = [step.y, slope].map(|home| step.nearby(code, home));
                step.each(code, &|code, i| {
                    if step.inline.is_some() {
                        code.copy(step.y.entry(i), y.entry(i)).copy(slope.entry(i), first.entry(i));
                    }
                    code.copy(y.entry(i), stage_states.entry(i)).copy(first.entry(i), stage_slopes.entry(i));
                });
                step.y = y;
                step.note_slope(0, first);
            }
            Task::Stage(weights, fraction) => {
                let t = match fraction {
                    1.0 => end,
                    _ => code.get(TIME).get(Value::Number(fraction)).get(h).apply(MULTIPLY).apply(ADD).keep(),
                };
                let state = step.combine(code, task, weights, stage_states.entry(weights.len() * n));
                step.evaluate(code, weights.len(), t, state)?;
            }
            Task::Result(weights) => at_end = step.combine(code, task, weights, result),
            Task::EndStage(index) => {
                let found = step.evaluate(code, index, end, at_end)?;
                step.each(code, &|code, i| {
                    code.copy(at_end.entry(i), stage_states.entry(index * n + i));
                    code.copy(found.entry(i), end_slope.entry(i));
                });
            }
            Task::Sum(index, weights) => _ = step.combine(code, task, weights, sums.entry(index * n)),
        }
    }
    Some(())
}

impl Step<'_> {
    /// Writes the same code for every entry of a vector.
    fn each(&self, code: &mut Code, body: &dyn Fn(&mut Code, usize)) {
        let paired = self.n / 2 * 2;
        code.paired = true;
        if self.inline.is_some() {
            (0..paired).step_by(2).for_each(|i| body(code, i));
        } else if paired > 0 {
            code.sweep(self.paired_bytes, 2, &mut |code| body(code, 0));
        }
        code.paired = false;
        (paired..self.n).for_each(|i| body(code, i));
    }

    /// Makes a pair of a number ahead of a sweep, which the browser would otherwise do at every turn.
    fn doubled(&self, code: &mut Code, number: Value) -> Value {
        if self.inline.is_some() {
            return number;
        }
        code.paired = true;
        let pair = code.get(number).keep();
        code.paired = false;
        pair
    }

    /// Where a vector that belongs in `home` is best kept while it is needed.
    fn nearby(&self, code: &mut Code, home: Value) -> Value {
        if self.inline.is_some() { code.paired_locals(self.n) } else { home }
    }

    fn slope(&self, index: usize) -> Value {
        self.slopes.get(index).copied().unwrap_or(self.stage_slopes.entry(index * self.n))
    }

    fn note_slope(&mut self, index: usize, slope: Value) {
        self.slopes = (0..index).map(|earlier| self.slope(earlier)).chain([slope]).collect();
    }

    /// Weighs the slopes into `home`, and returns where the vector is nearest to hand.
    fn combine(&self, code: &mut Code, task: Task, weights: &'static [f64], home: Value) -> Value {
        let vector = self.nearby(code, home);
        // A weight of 0 matters only for a slope that is not finite, and the result alone need show that.
        let matters = |term: &(usize, &f64)| *term.1 != 0.0 || matches!(task, Task::Result(_));
        let terms: Vec<_> = (weights.iter().enumerate().filter(matters))
            .map(|(j, weight)| (self.slope(j), Value::Static(weight)))
            .map(|(slope, weight)| (slope, weight, self.doubled(code, weight)))
            .collect();
        let (h, doubled_h) = (self.h, self.doubled(code, self.h));
        self.each(code, &|code, i| {
            code.get(Value::Number(0.0));
            for &(slope, weight, doubled) in &terms {
                code.get(if code.paired { doubled } else { weight }).get(slope.entry(i));
                code.apply(MULTIPLY).apply(ADD);
            }
            code.get(if code.paired { doubled_h } else { h }).apply(MULTIPLY);
            if !matches!(task, Task::Sum(..)) {
                code.get(self.y.entry(i)).apply(ADD);
            }
            code.set(vector.entry(i));
            if self.inline.is_some() {
                code.copy(vector.entry(i), home.entry(i));
            }
        });
        vector
    }

    /// Finds the slope of a stage.
    fn evaluate(&mut self, code: &mut Code, index: usize, t: Value, state: Value) -> Option<Value> {
        let home = self.stage_slopes.entry(index * self.n);
        let slope = self.nearby(code, home);
        code.copy(t, self.stage_times.entry(index));
        if let Some(writer) = &self.inline {
            let [given, found] = [(); 2].map(|()| code.locals(self.n));
            (0..self.n).for_each(|i| _ = code.unpair(state, i).set(given.entry(i)));
            writer.write(code, t, given, found);
            self.each(code, &|code, i| {
                code.pair(found, i).set(slope.entry(i)).copy(slope.entry(i), home.entry(i));
            });
        } else {
            code.pointer(FRAME).get(t).address(state)?.address(home)?.call(self.callee);
        }
        self.note_slope(index, slope);
        Some(slope)
    }
}
