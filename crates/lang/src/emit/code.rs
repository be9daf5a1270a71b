//! Writes a module with one function, in terms of values that are single numbers or pairs.

use wasm_encoder::ValType::{self, F64, I32, V128};
use wasm_encoder::{
    BlockType, CodeSection, EntityType, ExportKind, ExportSection, Function, FunctionSection, ImportSection,
    InstructionSink, MemArg, MemoryType, Module, TypeSection,
};

/// Writes through the sink, since `wasm_encoder::Instruction` would bring every instruction into the page's wasm.
type Opcode = for<'a, 'b> fn(&'a mut InstructionSink<'b>) -> &'a mut InstructionSink<'b>;

/// An operation on one number, and on a pair.
#[derive(Clone, Copy)]
pub struct Arithmetic(Opcode, Opcode);
pub const NEGATE: Arithmetic = Arithmetic(|wasm| wasm.f64_neg(), |wasm| wasm.f64x2_neg());
pub const SQRT: Arithmetic = Arithmetic(|wasm| wasm.f64_sqrt(), |wasm| wasm.f64x2_sqrt());
pub const MAGNITUDE: Arithmetic = Arithmetic(|wasm| wasm.f64_abs(), |wasm| wasm.f64x2_abs());
pub const NEAREST: Arithmetic = Arithmetic(|wasm| wasm.f64_nearest(), |wasm| wasm.f64x2_nearest());
/// These keep a NaN that comes first.
pub const LESSER: Arithmetic = Arithmetic(|wasm| wasm.f64_min(), |wasm| wasm.f64x2_pmin());
pub const GREATER: Arithmetic = Arithmetic(|wasm| wasm.f64_max(), |wasm| wasm.f64x2_pmax());
pub const ADD: Arithmetic = Arithmetic(|wasm| wasm.f64_add(), |wasm| wasm.f64x2_add());
pub const SUBTRACT: Arithmetic = Arithmetic(|wasm| wasm.f64_sub(), |wasm| wasm.f64x2_sub());
pub const MULTIPLY: Arithmetic = Arithmetic(|wasm| wasm.f64_mul(), |wasm| wasm.f64x2_mul());
pub const DIVIDE: Arithmetic = Arithmetic(|wasm| wasm.f64_div(), |wasm| wasm.f64x2_div());
pub const FLOOR: Arithmetic = Arithmetic(|wasm| wasm.f64_floor(), |wasm| wasm.f64x2_floor());
/// These give a test, which for a pair is a mask.
pub const LESS: Arithmetic = Arithmetic(|wasm| wasm.f64_lt(), |wasm| wasm.f64x2_lt());
pub const AT_MOST: Arithmetic = Arithmetic(|wasm| wasm.f64_le(), |wasm| wasm.f64x2_le());
pub const EQUAL: Arithmetic = Arithmetic(|wasm| wasm.f64_eq(), |wasm| wasm.f64x2_eq());
pub const BOTH: Arithmetic = Arithmetic(|wasm| wasm.i32_and(), |wasm| wasm.v128_and());
pub const EITHER: Arithmetic = Arithmetic(|wasm| wasm.i32_or(), |wasm| wasm.v128_or());
pub const NOT: Arithmetic = Arithmetic(|wasm| wasm.i32_eqz(), |wasm| wasm.v128_not());
/// The first of two values if the test after them holds, and otherwise the second.
pub const SELECT: Arithmetic = Arithmetic(|wasm| wasm.select(), |wasm| wasm.v128_bitselect());

/// A local that holds an address or a count.
#[derive(Clone, Copy)]
pub struct Pointer(usize);

/// The arguments of a kernel.
pub const FRAME: Pointer = Pointer(0);
pub const TIME: Value = Value::Local(1);
pub const STATE: Pointer = Pointer(2);
pub const OUT: Pointer = Pointer(3);
const ARGUMENTS: [ValType; 4] = [I32, F64, I32, I32];

#[derive(Clone, Copy)]
pub enum Value {
    Number(f64),
    /// A number that is read from memory, which takes a browser fewer instructions than a written one.
    Static(&'static f64),
    Local(usize),
    /// So many numbers past an address.
    Memory(Pointer, usize),
}

impl Value {
    /// The field of a struct that lies so many bytes in.
    pub fn field(of: Pointer, offset: usize) -> Value {
        Value::Memory(of, offset / size_of::<f64>())
    }

    /// The value so many places further along a vector.
    pub fn entry(self, index: usize) -> Value {
        match self {
            Value::Number(_) | Value::Static(_) => self,
            Value::Local(first) => Value::Local(first + index),
            Value::Memory(pointer, first) => Value::Memory(pointer, first + index),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Callee {
    Kernel(usize),
    /// A function from two integers and two numbers to a number.
    Helper(usize),
}

pub struct Code {
    bytes: Vec<u8>,
    locals: Vec<ValType>,
    /// Those that may be used again. A browser takes time to compile in proportion to the locals times the branches.
    spare: Vec<usize>,
    callees: Vec<Callee>,
    /// Whether arithmetic, memory and new locals are of two numbers at once.
    pub paired: bool,
    /// A number of bytes added to every address.
    pub cursor: Option<Pointer>,
}

/// The place of a `T` that lies so many bytes past an address.
fn at<T>(offset: usize) -> MemArg {
    MemArg { offset: offset as u64, align: size_of::<T>().ilog2(), memory_index: 0 }
}

impl Code {
    pub fn new() -> Code {
        Code {
            bytes: Vec::new(),
            locals: ARGUMENTS.into(),
            spare: Vec::new(),
            callees: Vec::new(),
            paired: false,
            cursor: None,
        }
    }

    pub fn write(
        &mut self,
        instructions: impl for<'a, 'b> FnOnce(&'a mut InstructionSink<'b>) -> &'a mut InstructionSink<'b>,
    ) -> &mut Code {
        instructions(&mut InstructionSink::new(&mut self.bytes));
        self
    }

    pub fn apply(&mut self, Arithmetic(single, pair): Arithmetic) -> &mut Code {
        self.write(if self.paired { pair } else { single })
    }

    pub fn integer(&mut self, value: usize) -> &mut Code {
        self.write(|wasm| wasm.i32_const(value as i32))
    }

    fn local(&mut self, local: usize) -> &mut Code {
        self.write(|wasm| wasm.local_get(local as u32))
    }

    /// The first of so many new locals.
    pub fn locals(&mut self, count: usize) -> Value {
        let first = self.locals.len();
        self.locals.resize(first + count, if self.paired { V128 } else { F64 });
        Value::Local(first)
    }

    /// Locals for a vector, in which each even entry holds the next one too, if there is one.
    pub fn paired_locals(&mut self, count: usize) -> Value {
        let first = self.locals.len();
        self.locals.extend((0..count).map(|i| if i < count / 2 * 2 { V128 } else { F64 }));
        Value::Local(first)
    }

    /// Pushes one entry of a vector made by [`paired_locals`](Code::paired_locals).
    pub fn unpair(&mut self, vector: Value, i: usize) -> &mut Code {
        let holder = vector.entry(i / 2 * 2);
        match holder {
            Value::Local(local) if self.locals[local] == V128 => {
                self.get(holder).write(|wasm| wasm.f64x2_extract_lane((i % 2) as u8))
            }
            _ => self.get(vector.entry(i)),
        }
    }

    /// Pushes an entry of a vector of single locals, and where a pair is wanted the next one with it.
    pub fn pair(&mut self, vector: Value, i: usize) -> &mut Code {
        self.get(vector.entry(i));
        if let (true, Value::Local(next)) = (self.paired, vector.entry(i + 1)) {
            self.local(next).write(|wasm| wasm.f64x2_replace_lane(1));
        }
        self
    }

    /// Moves the integer on the stack to a new local.
    pub fn keep_pointer(&mut self) -> Pointer {
        let local = self.unused(I32);
        self.write(|wasm| wasm.local_set(local as u32));
        Pointer(local)
    }

    /// Moves the test on the stack to a new local.
    pub fn keep_test(&mut self) -> Value {
        if self.paired { self.keep() } else { Value::Local(self.keep_pointer().0) }
    }

    /// Makes the test on the stack one that a branch can take: for a pair, whether it holds for either.
    pub fn any(&mut self) -> &mut Code {
        if self.paired { self.write(|wasm| wasm.v128_any_true()) } else { self }
    }

    /// Pushes a single number, or one of a pair.
    fn lane(&mut self, value: Value, lane: u8) -> &mut Code {
        if self.paired {
            self.get(value).write(|wasm| wasm.f64x2_extract_lane(lane))
        } else {
            self.get(value)
        }
    }

    /// Stores that so many numbers past an address.
    pub fn store_lane(&mut self, value: Value, lane: u8, to: Pointer, index: usize) {
        self.pointer(to).lane(value, lane).write(|wasm| wasm.f64_store(at::<f64>(index * size_of::<f64>())));
    }

    /// Calls a [helper](Callee::Helper), for each of a pair in turn.
    pub fn helper(&mut self, place: usize, [i, j]: [usize; 2], [a, b]: [Value; 2]) -> &mut Code {
        self.integer(i).integer(j).lane(a, 0).lane(b, 0).call(Callee::Helper(place));
        if self.paired {
            self.write(|wasm| wasm.f64x2_splat()).integer(i).integer(j).lane(a, 1).lane(b, 1);
            self.call(Callee::Helper(place)).write(|wasm| wasm.f64x2_replace_lane(1));
        }
        self
    }

    /// Reads the address or count that lies so many bytes into a struct.
    pub fn pointer_field(&mut self, of: Pointer, offset: usize) -> Pointer {
        self.pointer(of).write(|wasm| wasm.i32_load(at::<u32>(offset))).keep_pointer()
    }

    pub fn pointer(&mut self, pointer: Pointer) -> &mut Code {
        self.local(pointer.0)
    }

    fn base(&mut self, pointer: Pointer) -> &mut Code {
        self.pointer(pointer);
        if let Some(cursor) = self.cursor {
            self.pointer(cursor).write(|wasm| wasm.i32_add());
        }
        self
    }

    /// Pushes the address of a value in memory.
    pub fn address(&mut self, value: Value) -> Option<&mut Code> {
        let Value::Memory(pointer, index) = value else { return None };
        Some(self.base(pointer).integer(index * size_of::<f64>()).write(|wasm| wasm.i32_add()))
    }

    /// Pushes a value. Where a pair is wanted, a single number is doubled.
    pub fn get(&mut self, value: Value) -> &mut Code {
        let paired = self.paired;
        let is_single = match value {
            Value::Number(number) => {
                self.write(|wasm| wasm.f64_const(number.into()));
                true
            }
            Value::Static(number) => {
                let place = at::<f64>(std::ptr::from_ref(number).expose_provenance());
                return self
                    .integer(0)
                    .write(|wasm| if paired { wasm.v128_load64_splat(place) } else { wasm.f64_load(place) });
            }
            Value::Local(local) => self.local(local).locals[local] == F64,
            Value::Memory(pointer, index) => {
                let place = at::<f64>(index * size_of::<f64>());
                return self
                    .base(pointer)
                    .write(|wasm| if paired { wasm.v128_load(place) } else { wasm.f64_load(place) });
            }
        };
        if paired && is_single { self.write(|wasm| wasm.f64x2_splat()) } else { self }
    }

    /// Moves the value on the stack to a new local.
    pub fn keep(&mut self) -> Value {
        let local = Value::Local(self.unused(if self.paired { V128 } else { F64 }));
        self.set(local);
        local
    }

    fn unused(&mut self, kind: ValType) -> usize {
        let place = self.spare.iter().rposition(|&local| self.locals[local] == kind);
        place.map(|place| self.spare.swap_remove(place)).unwrap_or_else(|| {
            self.locals.push(kind);
            self.locals.len() - 1
        })
    }

    /// A local that will not be read again.
    pub fn release(&mut self, value: Value) {
        if let Value::Local(local) = value {
            self.spare.push(local);
        }
    }

    /// Moves the value on the stack to a local or to memory.
    pub fn set(&mut self, to: Value) -> &mut Code {
        match to {
            Value::Local(local) => self.write(|wasm| wasm.local_set(local as u32)),
            _ => {
                let value = self.keep();
                self.copy(value, to).release(value);
                self
            }
        }
    }

    pub fn copy(&mut self, from: Value, to: Value) -> &mut Code {
        match to {
            Value::Memory(pointer, index) => {
                let (paired, place) = (self.paired, at::<f64>(index * size_of::<f64>()));
                self.base(pointer).get(from);
                self.write(|wasm| if paired { wasm.v128_store(place) } else { wasm.f64_store(place) })
            }
            _ => self.get(from).set(to),
        }
    }

    pub fn call(&mut self, callee: Callee) -> &mut Code {
        if !self.callees.contains(&callee) {
            self.callees.push(callee);
        }
        let index = self.callees.iter().take_while(|&&other| other != callee).count();
        self.write(|wasm| wasm.call(index as u32))
    }

    pub fn move_on(&mut self, pointer: Pointer, numbers: usize) {
        self.pointer(pointer).integer(numbers * size_of::<f64>());
        self.write(|wasm| wasm.i32_add().local_set(pointer.0 as u32));
    }

    /// Repeats some code, at least once, with the cursor moving on by `stride` numbers until it is
    /// `length` bytes along.
    pub fn sweep(&mut self, length: Pointer, stride: usize, body: &mut dyn FnMut(&mut Code)) {
        let cursor = self.integer(0).keep_pointer();
        self.write(|wasm| wasm.loop_(BlockType::Empty)).cursor = Some(cursor);
        body(self);
        self.cursor = None;
        self.move_on(cursor, stride);
        self.pointer(cursor).pointer(length).write(|wasm| wasm.i32_lt_u().br_if(0).end());
    }

    /// The places in the table of the functions that the module imports.
    pub fn imports(&self) -> Vec<usize> {
        self.callees.iter().map(|&(Callee::Kernel(place) | Callee::Helper(place))| place).collect()
    }

    pub fn module(&self) -> Vec<u8> {
        const KERNEL: u32 = 0;
        const HELPER: u32 = 1;
        let mut types = TypeSection::new();
        types.ty().function(ARGUMENTS, []);
        types.ty().function([I32, I32, F64, F64], [F64]);

        let mut imports = ImportSection::new();
        let any_memory =
            MemoryType { minimum: 0, maximum: None, memory64: false, shared: false, page_size_log2: None };
        imports.import("", "0", any_memory);
        for (name, callee) in (1u32..).zip(&self.callees) {
            let kind = if matches!(callee, Callee::Helper(_)) { HELPER } else { KERNEL };
            imports.import("", &name.to_string(), EntityType::Function(kind));
        }

        let mut body = Function::new_with_locals_types(self.locals[ARGUMENTS.len()..].iter().copied());
        body.raw(self.bytes.iter().copied()).instructions().end();
        let mut module = Module::new();
        module.section(&types).section(&imports).section(FunctionSection::new().function(KERNEL));
        module.section(ExportSection::new().export("", ExportKind::Func, self.callees.len() as u32));
        module.section(CodeSection::new().function(&body));
        module.finish()
    }
}
