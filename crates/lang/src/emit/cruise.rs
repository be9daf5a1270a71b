//! A run's whole loop as one kernel, written from the instructions that `ode` gives. Every register is a local, and the
//! model is written out at each stage.

use ode::{Cruise, Instruction, Operation, Relation};
use wasm_encoder::BlockType;

use super::code::{ADD, Callee, Code, DIVIDE, GREATER, LESSER, MAGNITUDE, MULTIPLY, SQRT, SUBTRACT};
use super::code::{OUT, Pointer, STATE, Value};
use super::host::Kernels;
use super::program::Writer;
use crate::graph::{Inputs, Program};

/// Written out sixteen times, a larger model no longer fits in the processor's cache.
const LARGEST_PROGRAM: usize = 160;

extern "C" fn power(_: u32, _: u32, base: f64, exponent: f64) -> f64 {
    libm::pow(base, exponent)
}

#[derive(Default)]
pub struct Cruises(Kernels);

impl Cruises {
    /// The programs must be the same at every call. Returns false if there is no kernel.
    #[allow(unsafe_code)]
    pub fn run(&self, [slope, divisors]: [&Program; 2], inputs: &Inputs, cruise: &mut Cruise) -> bool {
        let frame = |program: &Program| {
            program.emitted().filter(|_| program.size() <= LARGEST_PROGRAM)?.frame(inputs)
        };
        // A run that cruises has no delays or frozen switches, so its programs can share a frame.
        let Some(frame) = frame(slope).filter(|_| divisors.size() <= LARGEST_PROGRAM) else { return false };
        let (rows, memory) = (cruise.rows.as_mut_ptr(), cruise.memory.as_mut_ptr());
        self.0.with(cruise.number, &|code| write(code, [slope, divisors], cruise), |kernel| {
            // SAFETY: only `ode` can make a cruise, and it has room for all that its instructions read and write.
            unsafe { kernel.call(&frame, 0.0, rows, memory) }
        })
    }
}

struct Loop<'a> {
    slope: Writer<'a>,
    divisors: Writer<'a>,
    /// The local of each register that has been met.
    numbers: Vec<Option<Value>>,
    tests: Vec<Option<Pointer>>,
}

fn write(code: &mut Code, [slope, divisors]: [&Program; 2], cruise: &Cruise) -> Option<()> {
    let carried: Vec<Value> =
        (0..cruise.memory.len()).map(|place| code.get(Value::Memory(OUT, place)).keep()).collect();
    let mut own = Loop {
        slope: Writer::new(code, slope, true)?,
        divisors: Writer::new(code, divisors, true)?,
        numbers: carried.iter().copied().map(Some).collect(),
        tests: Vec::new(),
    };
    code.write(|wasm| wasm.block(BlockType::Empty).loop_(BlockType::Empty));
    own.write(code, &cruise.instructions(), 0)?;
    code.write(|wasm| wasm.end().end());
    for (place, &value) in carried.iter().enumerate() {
        code.copy(value, Value::Memory(OUT, place));
    }
    Some(())
}

fn place<T: Clone>(list: &mut Vec<Option<T>>, register: usize) -> &mut Option<T> {
    list.resize(list.len().max(register + 1), None);
    &mut list[register]
}

impl Loop<'_> {
    fn number(&self, register: usize) -> Option<Value> {
        *self.numbers.get(register)?
    }

    fn test(&self, register: usize) -> Option<Pointer> {
        *self.tests.get(register)?
    }

    /// Moves the value on the stack to a register.
    fn set(&mut self, code: &mut Code, register: usize) {
        let local = *place(&mut self.numbers, register).get_or_insert_with(|| code.locals(1));
        code.set(local);
    }

    /// `depth` counts the conditions that are open within the loop.
    fn write(&mut self, code: &mut Code, instructions: &[Instruction], depth: u32) -> Option<()> {
        for instruction in instructions {
            match *instruction {
                Instruction::Number(to, number) => {
                    *place(&mut self.numbers, to) = Some(Value::Number(number))
                }
                Instruction::Weight(to, number) => {
                    *place(&mut self.numbers, to) = Some(Value::Static(number))
                }
                Instruction::Copy(to, from) => self.set(code.get(self.number(from)?), to),
                Instruction::Apply(to, operation, a, b) => {
                    self.set(apply(code, operation, self.number(a)?, self.number(b)?), to)
                }
                Instruction::Relate(to, relation, a, b) => {
                    *place(&mut self.tests, to) = Some(self.relate(code, relation, a, b)?.keep_pointer())
                }
                Instruction::Slope(ref to, t, ref y) | Instruction::Divisors(ref to, t, ref y) => {
                    let [given, found] = [y.len(), to.len()].map(|length| code.locals(length));
                    for (i, &register) in y.iter().enumerate() {
                        code.copy(self.number(register)?, given.entry(i));
                    }
                    let writer = if matches!(instruction, Instruction::Slope(..)) {
                        &self.slope
                    } else {
                        &self.divisors
                    };
                    writer.write(code, self.number(t)?, given, found);
                    to.iter()
                        .enumerate()
                        .for_each(|(i, &to)| *place(&mut self.numbers, to) = Some(found.entry(i)));
                }
                Instruction::If(test, ref then) => {
                    code.pointer(self.test(test)?).write(|wasm| wasm.if_(BlockType::Empty));
                    self.write(code, then, depth + 1)?;
                    code.write(|wasm| wasm.end());
                }
                Instruction::StopUnless(test) => {
                    code.pointer(self.test(test)?).write(|wasm| wasm.i32_eqz().br_if(depth + 1));
                }
                Instruction::Again => _ = code.write(|wasm| wasm.br(depth)),
                Instruction::Write(offset, from) => {
                    _ = code.copy(self.number(from)?, Value::Memory(STATE, offset))
                }
                Instruction::Advance(numbers) => code.move_on(STATE, numbers),
            }
        }
        Some(())
    }

    fn relate<'c>(&self, code: &'c mut Code, relation: Relation, a: usize, b: usize) -> Option<&'c mut Code> {
        match relation {
            Relation::Less | Relation::AtMost | Relation::Equal => {
                code.get(self.number(a)?).get(self.number(b)?)
            }
            Relation::Both | Relation::Either => code.pointer(self.test(a)?).pointer(self.test(b)?),
            Relation::Not => code.pointer(self.test(a)?),
        };
        Some(code.write(|wasm| match relation {
            Relation::Less => wasm.f64_lt(),
            Relation::AtMost => wasm.f64_le(),
            Relation::Equal => wasm.f64_eq(),
            Relation::Both => wasm.i32_and(),
            Relation::Either => wasm.i32_or(),
            Relation::Not => wasm.i32_eqz(),
        }))
    }
}

fn apply(code: &mut Code, operation: Operation, a: Value, b: Value) -> &mut Code {
    match operation {
        Operation::Add => code.get(a).get(b).apply(ADD),
        Operation::Subtract => code.get(a).get(b).apply(SUBTRACT),
        Operation::Multiply => code.get(a).get(b).apply(MULTIPLY),
        Operation::Divide => code.get(a).get(b).apply(DIVIDE),
        Operation::SquareRoot => code.get(a).apply(SQRT),
        Operation::Magnitude => code.get(a).apply(MAGNITUDE),
        Operation::Power => {
            code.integer(0).integer(0).get(a).get(b).call(Callee::Helper(power as *const () as usize))
        }
        // Only pairs have an instruction that chooses without a branch.
        Operation::Larger | Operation::Lesser => {
            code.paired = true;
            code.get(a).get(b).apply(if operation == Operation::Larger { GREATER } else { LESSER });
            code.paired = false;
            code.write(|wasm| wasm.f64x2_extract_lane(0))
        }
    }
}
