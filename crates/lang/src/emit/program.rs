//! A register program as a kernel, or as a part of one.

use std::mem::offset_of;

use wasm_encoder::BlockType;

use super::code::{
    ADD, AT_MOST, BOTH, DIVIDE, EQUAL, FLOOR, LESS, MULTIPLY, NEGATE, NOT, SELECT, SQRT, SUBTRACT,
};
use super::code::{Code, FRAME, OUT, Pointer, STATE, TIME, Value};
use super::host::{Frame, Kernel};
use super::sine::sine;
use crate::graph::{Inputs, Instruction, Op, Past, Program, Spline, random};

/// Browsers allow a function 50,000 locals, and give each a place on the stack at first.
const MOST_REGISTERS: usize = 20_000;
/// Compiling takes time in proportion to the registers times the calls and branches.
const MOST_EFFORT: usize = 4_000_000;

const ZERO: Value = Value::Number(0.0);
const ONE: Value = Value::Number(1.0);
const NAN: Value = Value::Number(f64::NAN);

extern "C" fn apply(op: Op, _: u32, a: f64, b: f64) -> f64 {
    op.apply(a, b)
}

extern "C" fn look_up(spline: &Spline, order: u32, at: f64, _: f64) -> f64 {
    spline.value(at, order)
}

extern "C" fn draw(draw: u32, _: u32, step: f64, seed: f64) -> f64 {
    random(seed.to_bits(), step, draw)
}

/// A program's kernel, and how much of each input it reads.
pub struct Emitted {
    pub(super) kernel: Kernel,
    state: usize,
    parameters: usize,
    delayed: usize,
    outputs: usize,
    /// NaN for each switch, to leave it live.
    live: Vec<f64>,
}

impl Emitted {
    pub fn new(program: &Program) -> Option<Emitted> {
        let kernel = Kernel::new(&|code| {
            let writer = Writer::new(code, program, false)?;
            writer.write(code, TIME, Value::Memory(STATE, 0), Value::Memory(OUT, 0));
            Some(())
        })?;
        let reach = |loads: &[(u32, u32)]| loads.iter().fold(0, |most, load| most.max(load.1 as usize + 1));
        let (mut switches, mut delayed) = (0, 0);
        for instruction in &program.code {
            match *instruction {
                Instruction::Switch { slot, .. } if slot != u32::MAX => switches = switches.max(slot + 1),
                Instruction::Delayed { slot, .. } => delayed = delayed.max(slot + 1),
                _ => {}
            }
        }
        Some(Emitted {
            kernel,
            state: reach(&program.state_loads),
            parameters: reach(&program.parameter_loads),
            delayed: delayed as usize,
            outputs: program.outputs(),
            live: vec![f64::NAN; switches as usize],
        })
    }

    /// None if the inputs lack anything that the program reads.
    #[inline(always)]
    pub(super) fn frame(&self, inputs: &Inputs) -> Option<Frame> {
        let delayed = if let Past::Given(values) = inputs.past { values } else { &[] };
        let branches = if inputs.branches.is_empty() { &self.live } else { inputs.branches };
        let is_whole = inputs.state.len() >= self.state
            && inputs.parameters.len() >= self.parameters
            && delayed.len() >= self.delayed
            && branches.len() >= self.live.len();
        is_whole.then_some(Frame {
            mode: [inputs.mode as f64; 2],
            seed: [f64::from_bits(inputs.seed); 2],
            selected: inputs.selected as f64,
            parameters: inputs.parameters.as_ptr(),
            branches: branches.as_ptr(),
            delayed: delayed.as_ptr(),
        })
    }

    /// Returns false, doing nothing, for inputs that only the interpreter can read.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn evaluate(&self, inputs: &Inputs, out: &mut [f64]) -> bool {
        let Some(frame) = self.frame(inputs).filter(|_| out.len() >= self.outputs) else { return false };
        // SAFETY: every length has just been checked.
        unsafe { self.kernel.call(&frame, inputs.t, inputs.state.as_ptr(), out.as_mut_ptr()) };
        true
    }
}

/// Whether an instruction can be made for a pair of states of one run, with no work wasted.
pub fn can_pair(instruction: &Instruction) -> bool {
    use Instruction::*;
    match instruction {
        Binary { op, .. } => !matches!(op, Op::Scale | Op::Same),
        Input { op, .. } => *op == Op::Time,
        other => matches!(other, Add { .. } | Subtract { .. } | Multiply { .. } | Unary { .. }),
    }
}

/// Writes a program's instructions, as many times as they are wanted.
#[derive(Clone)]
pub struct Writer<'a> {
    program: &'a Program,
    /// The numbers and parameters among the registers.
    constants: Vec<Value>,
    branches: Pointer,
    delayed: Pointer,
    /// How many runs the frame is for.
    lanes: usize,
    selected: Value,
    /// Whether it takes no notice of frozen branches.
    pub is_live: bool,
    /// Whether it may use a quicker sine than the interpreter's.
    is_rough: bool,
}

impl<'a> Writer<'a> {
    /// `hoists` reads each parameter once, into a local. Paired code is for two runs abreast. None if the program is better interpreted.
    pub fn new(code: &mut Code, program: &'a Program, hoists: bool) -> Option<Writer<'a>> {
        use Instruction::*;
        let is_plain = |instruction: &&Instruction| match instruction {
            Unary { op, .. } | Binary { op, .. } => {
                matches!(op, Op::Negate | Op::Sqrt | Op::Divide | Op::Scale | Op::Same)
            }
            other => !matches!(other, Table { .. } | Branch { .. }),
        };
        let breaks = program.code.len() - program.code.iter().filter(is_plain).count();
        let is_foreign = |instruction: &Instruction| matches!(instruction, Delayed { slot: u32::MAX, .. });
        if program.code.iter().any(is_foreign)
            || program.size() > MOST_REGISTERS
            || program.size() * breaks > MOST_EFFORT
        {
            return None;
        }
        let mut constants: Vec<Value> = program.numbers().into_iter().map(Value::Number).collect();
        let [parameters, branches, delayed] =
            [offset_of!(Frame, parameters), offset_of!(Frame, branches), offset_of!(Frame, delayed)]
                .map(|offset| code.pointer_field(FRAME, offset));
        let (lanes, selected) =
            (1 + usize::from(code.paired), Value::field(FRAME, offset_of!(Frame, selected)));
        for &(to, index) in &program.parameter_loads {
            let parameter = Value::Memory(parameters, lanes * index as usize);
            constants[to as usize] = if hoists { code.get(parameter).keep() } else { parameter };
        }
        Some(Writer {
            program,
            constants,
            branches,
            delayed,
            lanes,
            selected,
            is_live: false,
            is_rough: false,
        })
    }

    /// For the program of a Jacobian.
    pub fn of_column(&self, column: usize) -> Self {
        Writer { selected: Value::Number(column as f64), ..self.clone() }
    }

    /// The branch at which a switch is frozen, or NaN.
    pub fn frozen(&self, slot: usize) -> Value {
        if self.is_live || slot == u32::MAX as usize {
            NAN
        } else {
            Value::Memory(self.branches, self.lanes * slot)
        }
    }

    /// Makes a pair of each parameter once, ahead of a loop over many states of one run.
    pub fn doubled(mut self, code: &mut Code) -> Self {
        self.is_rough = code.paired;
        for &(to, _) in &self.program.parameter_loads {
            self.constants[to as usize] = code.get(self.constants[to as usize]).keep();
        }
        self
    }

    /// `state` and `out` are the first entries of vectors.
    pub fn write(&self, code: &mut Code, t: Value, state: Value, out: Value) {
        use Instruction::*;
        let (program, mut registers) = (self.program, self.constants.clone());
        for &(to, index) in &program.state_loads {
            registers[to as usize] = state.entry(index as usize);
        }
        // An output that is stored as soon as it is known frees a machine register.
        let mut unstored = vec![None; registers.len()];
        for (index, &register) in program.outputs.iter().enumerate() {
            unstored[register as usize] = Some(index);
        }
        let (mut stored, mut conditions, mut own) = (vec![false; program.outputs()], Vec::new(), Vec::new());

        for (at, &instruction) in program.code.iter().enumerate() {
            let r = |register: u32| registers[register as usize];
            let (to, _) = match instruction {
                Add { to, a, b } => (to, code.get(r(a)).get(r(b)).apply(ADD)),
                Subtract { to, a, b } => (to, code.get(r(a)).get(r(b)).apply(SUBTRACT)),
                Multiply { to, a, b } => (to, code.get(r(a)).get(r(b)).apply(MULTIPLY)),
                Unary { op: Op::Sin, to, a } if self.is_rough => (to, sine(code, r(a), 0.0)),
                Unary { op: Op::Cos, to, a } if self.is_rough => (to, sine(code, r(a), 0.5)),
                Unary { op, to, a } => (to, operation(code, op, r(a), ZERO)),
                Binary { op, to, a, b } => (to, operation(code, op, r(a), r(b))),
                Switch { op, to, a, slot } => (to, self.switch(code, op, r(a), slot)),
                Input { op, to, a, b } => (to, self.input(code, op, [a, b], t)),
                Delayed { to, slot, .. } => (to, code.get(Value::Memory(self.delayed, slot as usize))),
                Table { to, a, table, order } => {
                    let spline = std::ptr::from_ref(&*program.tables[table as usize]).expose_provenance();
                    (to, code.helper(look_up as *const () as usize, [spline, order as usize], [r(a), ZERO]))
                }
                Branch { to, condition, .. } => {
                    let condition = r(condition);
                    registers[to as usize] = code.get(NAN).keep();
                    own.push(registers[to as usize]);
                    conditions.push(condition);
                    if !code.paired {
                        is_number(code, condition).write(|wasm| wasm.if_(BlockType::Empty));
                        code.get(condition).get(ZERO).write(|wasm| wasm.f64_ne().if_(BlockType::Empty));
                    }
                    continue;
                }
                Leave { to, from, end } => {
                    let is_last = end as usize == at + 1;
                    let condition = if is_last { conditions.pop() } else { conditions.last().copied() };
                    leave(code, [r(from), r(to), condition.unwrap_or(NAN)], is_last);
                    continue;
                }
            };
            registers[to as usize] = code.keep();
            own.push(registers[to as usize]);
            if let Some(index) = unstored[to as usize] {
                code.copy(registers[to as usize], out.entry(index));
                stored[index] = true;
            }
        }
        for (index, &register) in program.outputs.iter().enumerate().filter(|(index, _)| !stored[*index]) {
            code.copy(registers[register as usize], out.entry(index));
        }
        own.into_iter().for_each(|local| code.release(local));
    }

    fn switch<'c>(&self, code: &'c mut Code, op: Op, a: Value, slot: u32) -> &'c mut Code {
        let frozen = self.frozen(slot as usize);
        code.get(frozen);
        match op {
            Op::Floor => code.get(a).apply(FLOOR),
            Op::Positive => truth(code, &|code| code.get(ZERO).get(a).apply(LESS)),
            Op::NotNegative => truth(code, &|code| code.get(ZERO).get(a).apply(AT_MOST)),
            _ => {
                truth(code, &|code| code.get(ZERO).get(a).apply(LESS));
                truth(code, &|code| code.get(a).get(ZERO).apply(LESS)).apply(SUBTRACT)
            }
        };
        is_number(code, frozen).apply(SELECT).get(NAN);
        is_number(code, a).apply(SELECT)
    }

    fn input<'c>(&self, code: &'c mut Code, op: Op, [a, b]: [u32; 2], t: Value) -> &'c mut Code {
        match op {
            Op::Time => code.get(t),
            Op::Mode => code.get(Value::field(FRAME, offset_of!(Frame, mode))),
            Op::Firing => code.get(self.selected),
            Op::Direction => {
                truth(code, &|code| code.get(self.selected).get(Value::Number(a.into())).apply(EQUAL))
            }
            Op::Random => {
                let step = code.get(t).get(Value::Number((b as i32).into())).apply(ADD).keep();
                code.helper(
                    draw as *const () as usize,
                    [a as usize, 0],
                    [step, Value::field(FRAME, offset_of!(Frame, seed))],
                )
            }
            _ => code.get(NAN),
        }
    }
}

fn is_number(code: &mut Code, value: Value) -> &mut Code {
    code.get(value).get(value).apply(EQUAL)
}

/// Pushes 1 if a test holds, and otherwise 0.
fn truth<'c>(code: &'c mut Code, test: &dyn Fn(&mut Code) -> &mut Code) -> &'c mut Code {
    match code.paired {
        true => test(code).get(ONE).apply(BOTH),
        false => test(code).write(|wasm| wasm.f64_convert_i32_s()),
    }
}

/// Ends one side of a choice. A pair goes through both sides, and each of the two takes the value of its own.
fn leave(code: &mut Code, [from, to, condition]: [Value; 3], is_last: bool) {
    if !code.paired {
        code.copy(from, to).write(|wasm| if is_last { wasm.end().end() } else { wasm.else_() });
        return;
    }
    code.get(from).get(to).get(condition).get(ZERO).apply(EQUAL);
    if !is_last {
        is_number(code.apply(NOT), condition).apply(BOTH);
    }
    code.apply(SELECT).set(to);
}

/// What wasm has no instruction for is left to the interpreter's own function, so the bits are the same.
fn operation(code: &mut Code, op: Op, a: Value, b: Value) -> &mut Code {
    match (op, b) {
        (Op::Negate, _) => code.get(a).apply(NEGATE),
        (Op::Sqrt, _) => code.get(a).apply(SQRT),
        (Op::Divide, _) => code.get(a).get(b).apply(DIVIDE),
        (Op::Power, Value::Number(1.5)) => code.get(a).get(a).apply(SQRT).apply(MULTIPLY),
        (Op::Power, Value::Number(-1.5)) => operation(code.get(ONE), op, a, Value::Number(1.5)).apply(DIVIDE),
        (Op::Scale, _) => {
            code.get(ZERO).get(a).get(b).apply(MULTIPLY).get(a).get(ZERO).apply(EQUAL).apply(SELECT)
        }
        (Op::Same, _) => {
            truth(code, &|code| code.get(a).get(b).apply(EQUAL)).get(NAN);
            is_number(is_number(code, a), b).apply(BOTH).apply(SELECT)
        }
        _ => code.helper(apply as *const () as usize, [op as usize, 0], [a, b]),
    }
}
