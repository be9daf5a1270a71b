//! Writes a loop's instructions as wasm. Every register is a local, and the model is written out wherever it is evaluated.
//!
//! For two runs abreast a register is a pair. A list that only one of them should carry out is then gone through by both,
//! under a *mask* that keeps the other's copies, writes and stops from counting.

use ode::{Function, Instruction, Operation, Relation};
use wasm_encoder::BlockType;

use super::code::{
    ADD, AT_MOST, BOTH, DIVIDE, EITHER, EQUAL, GREATER, LESS, LESSER, MAGNITUDE, MULTIPLY, NEGATE, NOT,
    SELECT, SQRT, SUBTRACT,
};
use super::code::{Code, OUT, Pointer, STATE, Value};
use super::liveness::{last_reads, walk};
use super::program::Writer;
use crate::graph::{Op, Program};

/// Written out sixteen times, a larger model no longer fits in the processor's cache.
const LARGEST_PROGRAM: usize = 160;

extern "C" fn transcendental(operation: u32, _: u32, a: f64, b: f64) -> f64 {
    match operation {
        _ if operation == Operation::Logarithm as u32 => libm::log(a),
        _ if operation == Operation::Exponential as u32 => libm::exp(a),
        _ => libm::pow(a, b),
    }
}

extern "C" fn margin(op: Op, _: u32, operand: f64, branch: f64) -> f64 {
    op.margin(operand, branch)
}

/// What a loop evaluates.
pub struct Programs<'a> {
    /// For the Jacobian that of a column, and for the margins that of the switches' operands.
    pub of: &'a dyn Fn(Function) -> &'a Program,
    pub switches: &'a [Op],
}

struct Loop<'a> {
    switches: &'a [Op],
    writers: Vec<(Function, Writer<'a>)>,
    /// The value or the local of each register that has been met.
    registers: Vec<Option<Value>>,
    /// Each run's next row.
    rows: Vec<Pointer>,
    /// Room for the state that a program is given, and for its values.
    scratch: [Value; 2],
}

/// Where in the loop an instruction stands.
#[derive(Clone, Copy)]
struct Place {
    /// How many blocks a stop must leave.
    depth: u32,
    mask: Option<Value>,
}

/// A kernel whose `state` points to each lane's rows, and whose `out` holds what is carried.
pub fn write(
    code: &mut Code,
    programs: &Programs,
    instructions: &[Instruction],
    [lanes, carried]: [usize; 2],
    is_live: bool,
) -> Option<()> {
    let rows = (0..lanes).map(|lane| code.pointer_field(STATE, lane * size_of::<usize>())).collect();
    code.paired = lanes == 2;
    let memory = |place: usize| Value::Memory(OUT, place * lanes);
    let locals: Vec<Value> = (0..carried).map(|place| code.get(memory(place)).keep()).collect();
    let (mut functions, mut writers, mut longest) = (Vec::new(), Vec::new(), 0);
    walk(instructions, &mut |instruction| {
        if let Instruction::Evaluate(values, function, _, state) = instruction {
            longest = longest.max(values.len()).max(state.len());
            if !functions.contains(function) {
                functions.push(*function);
            }
        }
    });
    for function in functions {
        let program = Some((programs.of)(function)).filter(|program| program.size() <= LARGEST_PROGRAM)?;
        let mut writer = Writer::new(code, program, true)?;
        writer.is_live = is_live || function == Function::Guards;
        writers.push((function, writer));
    }
    let registers = locals.iter().copied().map(Some).collect();
    let mut own = Loop {
        switches: programs.switches,
        writers,
        registers,
        rows,
        scratch: [(); 2].map(|()| code.locals(longest)),
    };
    code.write(|wasm| wasm.block(BlockType::Empty).loop_(BlockType::Empty));
    own.list(code, instructions, Place { depth: 0, mask: None })?;
    code.write(|wasm| wasm.br(0).end().end());
    locals.iter().enumerate().for_each(|(place, &local)| _ = code.copy(local, memory(place)));
    Some(())
}

impl Loop<'_> {
    fn get(&self, register: usize) -> Option<Value> {
        *self.registers.get(register)?
    }

    fn slot(&mut self, register: usize) -> &mut Option<Value> {
        self.registers.resize(self.registers.len().max(register + 1), None);
        &mut self.registers[register]
    }

    fn list(
        &mut self,
        code: &mut Code,
        instructions: &[Instruction],
        Place { depth, mask }: Place,
    ) -> Option<()> {
        for (instruction, spent) in instructions.iter().zip(last_reads(instructions)) {
            self.write(code, instruction, Place { depth: depth + 1, mask })?;
            for register in spent {
                code.release(self.slot(register).take()?);
            }
        }
        Some(())
    }

    fn write(&mut self, code: &mut Code, instruction: &Instruction, place: Place) -> Option<()> {
        match *instruction {
            Instruction::Number(to, number) => *self.slot(to) = Some(Value::Number(number)),
            Instruction::Weight(to, number) => *self.slot(to) = Some(Value::Static(number)),
            Instruction::Copy(to, from) => {
                let local = *self.slot(to).get_or_insert_with(|| code.locals(1));
                code.get(self.get(from)?);
                if let Some(mask) = place.mask {
                    code.get(local).get(mask).apply(SELECT);
                }
                code.set(local);
            }
            Instruction::Apply(to, operation, a, b) => {
                *self.slot(to) = Some(apply(code, operation, self.get(a)?, self.get(b)?).keep())
            }
            Instruction::Relate(to, relation, a, b) => {
                *self.slot(to) = Some(relate(code, relation, self.get(a)?, self.get(b)?).keep_test())
            }
            Instruction::Evaluate(ref to, function, t, ref y) => {
                let values = self.evaluate(code, function, to.len(), self.get(t)?, y)?;
                to.iter().zip(values).for_each(|(&to, value)| *self.slot(to) = Some(value));
            }
            Instruction::If(test, ref then, ref otherwise) if code.paired => {
                for (list, holds) in
                    [(then, true), (otherwise, false)].into_iter().filter(|side| !side.0.is_empty())
                {
                    let mask = masked(code, self.get(test)?, holds, place).keep_test();
                    code.get(mask).any().write(|wasm| wasm.if_(BlockType::Empty));
                    self.list(code, list, Place { mask: Some(mask), ..place })?;
                    code.write(|wasm| wasm.end());
                }
            }
            Instruction::If(test, ref then, ref otherwise) => {
                code.get(self.get(test)?).write(|wasm| wasm.if_(BlockType::Empty));
                self.list(code, then, place)?;
                self.list(code.write(|wasm| wasm.else_()), otherwise, place)?;
                code.write(|wasm| wasm.end());
            }
            Instruction::Repeat(ref list, test) => {
                let mask = code.paired.then(|| {
                    let always =
                        relate(code, Relation::Equal, Value::Number(0.0), Value::Number(0.0)).keep_test();
                    masked(code, always, true, place).keep_test()
                });
                let within = Place { mask, ..place };
                self.list(code.write(|wasm| wasm.loop_(BlockType::Empty)), list, within)?;
                masked(code, self.get(test)?, true, within);
                mask.iter().for_each(|&mask| _ = code.set(mask).get(mask));
                code.any().write(|wasm| wasm.br_if(0).end());
            }
            Instruction::StopUnless(test) => {
                _ = masked(code, self.get(test)?, false, place).any().write(|wasm| wasm.br_if(place.depth))
            }
            Instruction::Write(offset, ref from) => {
                let values = from.iter().map(|&from| self.get(from)).collect::<Option<Vec<_>>>()?;
                self.in_each_lane(code, place, &|code, lane, row| {
                    values
                        .iter()
                        .zip(offset..)
                        .for_each(|(&value, offset)| code.store_lane(value, lane, row, offset))
                });
            }
            Instruction::Advance(numbers) => {
                self.in_each_lane(code, place, &|code, _, row| code.move_on(row, numbers))
            }
        }
        Some(())
    }

    fn in_each_lane(&self, code: &mut Code, place: Place, write: &dyn Fn(&mut Code, u8, Pointer)) {
        for (&row, lane) in self.rows.iter().zip(0..) {
            let Some(mask) = place.mask else {
                write(code, lane, row);
                continue;
            };
            write(
                code.get(mask).write(|wasm| wasm.i32x4_extract_lane(2 * lane).if_(BlockType::Empty)),
                lane,
                row,
            );
            code.write(|wasm| wasm.end());
        }
    }

    fn evaluate(
        &self,
        code: &mut Code,
        function: Function,
        count: usize,
        t: Value,
        y: &[usize],
    ) -> Option<Vec<Value>> {
        let (n, writer) = (y.len(), &self.writers.iter().find(|known| known.0 == function)?.1);
        let [state, found] = self.scratch;
        for (i, &register) in y.iter().enumerate() {
            code.copy(self.get(register)?, state.entry(i));
        }
        if function == Function::Jacobian {
            (0..n).for_each(|column| writer.of_column(column).write(code, t, state, found.entry(column * n)));
            return Some((0..count).map(|k| code.get(found.entry(k % n * n + k / n)).keep()).collect());
        }
        writer.write(code, t, state, found);
        for (slot, &op) in self.switches.iter().enumerate().filter(|_| function == Function::Margins) {
            let operands = [found.entry(slot), writer.frozen(slot)];
            code.helper(margin as *const () as usize, [op as usize, 0], operands).set(found.entry(slot));
        }
        Some((0..count).map(|k| code.get(found.entry(k)).keep()).collect())
    }
}

/// Pushes whether a test `holds`, or does not, in a lane that counts.
fn masked(code: &mut Code, test: Value, holds: bool, place: Place) -> &mut Code {
    code.get(test);
    if !holds {
        code.apply(NOT);
    }
    match place.mask {
        Some(mask) => code.get(mask).apply(BOTH),
        None => code,
    }
}

fn relate(code: &mut Code, relation: Relation, a: Value, b: Value) -> &mut Code {
    let opcode = match relation {
        Relation::Not => return code.get(a).apply(NOT),
        Relation::Less => LESS,
        Relation::AtMost => AT_MOST,
        Relation::Equal => EQUAL,
        Relation::Both => BOTH,
        Relation::Either => EITHER,
    };
    code.get(a).get(b).apply(opcode)
}

fn apply(code: &mut Code, operation: Operation, a: Value, b: Value) -> &mut Code {
    match operation {
        Operation::Add => code.get(a).get(b).apply(ADD),
        Operation::Subtract => code.get(a).get(b).apply(SUBTRACT),
        Operation::Multiply => code.get(a).get(b).apply(MULTIPLY),
        Operation::Divide => code.get(a).get(b).apply(DIVIDE),
        Operation::SquareRoot => code.get(a).apply(SQRT),
        Operation::Magnitude => code.get(a).apply(MAGNITUDE),
        Operation::Negate => code.get(a).apply(NEGATE),
        Operation::Power | Operation::Logarithm | Operation::Exponential => {
            code.helper(transcendental as *const () as usize, [operation as usize, 0], [a, b])
        }
        // Only pairs have an instruction that chooses without a branch.
        Operation::Larger | Operation::Lesser => {
            let was_paired = std::mem::replace(&mut code.paired, true);
            code.get(a).get(b).apply(if operation == Operation::Larger { GREATER } else { LESSER });
            code.paired = was_paired;
            if was_paired { code } else { code.write(|wasm| wasm.f64x2_extract_lane(0)) }
        }
    }
}
