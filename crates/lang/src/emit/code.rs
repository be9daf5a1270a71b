//! Writes the bytes of a module with one function (WebAssembly Core Specification 2.0, chapter 5).

pub mod opcode {
    pub const LOOP: u8 = 0x03;
    pub const IF: u8 = 0x04;
    pub const ELSE: u8 = 0x05;
    pub const END: u8 = 0x0b;
    pub const BR_IF: u8 = 0x0d;
    pub const CALL: u8 = 0x10;
    pub const SELECT: u8 = 0x1b;
    pub const LOCAL_GET: u8 = 0x20;
    pub const LOCAL_SET: u8 = 0x21;
    pub const I32_LOAD: u8 = 0x28;
    pub const F64_LOAD: u8 = 0x2b;
    pub const F64_STORE: u8 = 0x39;
    pub const I32_CONST: u8 = 0x41;
    pub const F64_CONST: u8 = 0x44;
    pub const I32_LT_U: u8 = 0x49;
    pub const F64_EQ: u8 = 0x61;
    pub const F64_NE: u8 = 0x62;
    pub const F64_LT: u8 = 0x63;
    pub const F64_GT: u8 = 0x64;
    pub const F64_GE: u8 = 0x66;
    pub const I32_ADD: u8 = 0x6a;
    pub const I32_SUB: u8 = 0x6b;
    pub const I32_AND: u8 = 0x71;
    pub const F64_FLOOR: u8 = 0x9c;
    pub const F64_FROM_I32: u8 = 0xb7;
    /// The type of a block that leaves nothing on the stack.
    pub const EMPTY: u8 = 0x40;

    /// Comes before each of the following.
    pub const SIMD: u8 = 0xfd;
    pub const V128_LOAD: u8 = 0x00;
    pub const V128_LOAD64_SPLAT: u8 = 0x0a;
    pub const V128_STORE: u8 = 0x0b;
    pub const F64X2_SPLAT: u8 = 0x14;
    pub const F64X2_EXTRACT_LANE: u8 = 0x21;
    pub const F64X2_REPLACE_LANE: u8 = 0x22;

    /// An operation on one number, and on a pair.
    #[derive(Clone, Copy)]
    pub struct Arithmetic(pub u8, pub u8);
    pub const NEGATE: Arithmetic = Arithmetic(0x9a, 0xed);
    pub const SQRT: Arithmetic = Arithmetic(0x9f, 0xef);
    pub const MAGNITUDE: Arithmetic = Arithmetic(0x99, 0xec);
    pub const NEAREST: Arithmetic = Arithmetic(0x9e, 0x94);
    /// These keep a NaN that comes first.
    pub const LESSER: Arithmetic = Arithmetic(0xa4, 0xf6);
    pub const GREATER: Arithmetic = Arithmetic(0xa5, 0xf7);
    pub const ADD: Arithmetic = Arithmetic(0xa0, 0xf0);
    pub const SUBTRACT: Arithmetic = Arithmetic(0xa1, 0xf1);
    pub const MULTIPLY: Arithmetic = Arithmetic(0xa2, 0xf2);
    pub const DIVIDE: Arithmetic = Arithmetic(0xa3, 0xf3);
}
use opcode::*;

const I32: u8 = 0x7f;
const F64: u8 = 0x7c;
const V128: u8 = 0x7b;
const FUNCTION: u8 = 0x60;
/// The type of a kernel, then that of a helper.
const TYPES: &[u8] = &[2, FUNCTION, 4, I32, F64, I32, I32, 0, FUNCTION, 4, I32, I32, F64, F64, 1, F64];

/// A local that holds an address.
#[derive(Clone, Copy)]
pub struct Pointer(usize);

/// The arguments of a kernel.
pub const FRAME: Pointer = Pointer(0);
pub const TIME: Value = Value::Local(1);
pub const STATE: Pointer = Pointer(2);
pub const OUT: Pointer = Pointer(3);
const ARGUMENTS: [u8; 4] = [I32, F64, I32, I32];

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
    locals: Vec<u8>,
    callees: Vec<Callee>,
    /// Whether arithmetic, memory and new locals are of two numbers at once.
    pub paired: bool,
    /// A number of bytes added to every address.
    pub cursor: Option<Pointer>,
}

fn unsigned(bytes: &mut Vec<u8>, mut value: usize) {
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    bytes.push(value as u8);
}

fn sized(bytes: &mut Vec<u8>, contents: &[u8]) {
    unsigned(bytes, contents.len());
    bytes.extend_from_slice(contents);
}

impl Code {
    pub fn new() -> Code {
        Code { bytes: Vec::new(), locals: ARGUMENTS.into(), callees: Vec::new(), paired: false, cursor: None }
    }

    pub fn raw(&mut self, bytes: &[u8]) -> &mut Code {
        self.bytes.extend_from_slice(bytes);
        self
    }

    fn indexed(&mut self, prefix: &[u8], index: usize) -> &mut Code {
        unsigned(&mut self.raw(prefix).bytes, index);
        self
    }

    pub fn apply(&mut self, Arithmetic(single, pair): Arithmetic) -> &mut Code {
        if self.paired { self.indexed(&[SIMD], pair.into()) } else { self.raw(&[single]) }
    }

    pub fn integer(&mut self, value: usize) -> &mut Code {
        // Five bytes always, which spares working out where the sign falls.
        let group = |index: u32| (value as i32 >> (7 * index)) as u8 & 0x7f;
        self.raw(&[I32_CONST, group(0) | 0x80, group(1) | 0x80, group(2) | 0x80, group(3) | 0x80, group(4)])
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
                self.get(holder).raw(&[SIMD, F64X2_EXTRACT_LANE, (i % 2) as u8])
            }
            _ => self.get(vector.entry(i)),
        }
    }

    /// Pushes an entry of a vector of single locals, and where a pair is wanted the next one with it.
    pub fn pair(&mut self, vector: Value, i: usize) -> &mut Code {
        self.get(vector.entry(i));
        if let (true, Value::Local(next)) = (self.paired, vector.entry(i + 1)) {
            self.indexed(&[LOCAL_GET], next).raw(&[SIMD, F64X2_REPLACE_LANE, 1]);
        }
        self
    }

    /// Moves the integer on the stack to a new local.
    pub fn keep_pointer(&mut self) -> Pointer {
        self.locals.push(I32);
        let local = self.locals.len() - 1;
        self.indexed(&[LOCAL_SET], local);
        Pointer(local)
    }

    /// Reads the address or count that lies so many bytes into a struct.
    pub fn pointer_field(&mut self, of: Pointer, offset: usize) -> Pointer {
        self.pointer(of).indexed(&[I32_LOAD, 2], offset).keep_pointer()
    }

    pub fn pointer(&mut self, pointer: Pointer) -> &mut Code {
        self.indexed(&[LOCAL_GET], pointer.0)
    }

    fn base(&mut self, pointer: Pointer) -> &mut Code {
        self.pointer(pointer);
        if let Some(cursor) = self.cursor {
            self.pointer(cursor).raw(&[I32_ADD]);
        }
        self
    }

    /// Pushes the address of a value in memory.
    pub fn address(&mut self, value: Value) -> Option<&mut Code> {
        let Value::Memory(pointer, index) = value else { return None };
        Some(self.base(pointer).integer(index * size_of::<f64>()).raw(&[I32_ADD]))
    }

    fn access(&mut self, single: u8, pair: u8, index: usize) -> &mut Code {
        const ALIGNMENT: u8 = 3;
        if self.paired { self.raw(&[SIMD, pair]) } else { self.raw(&[single]) }
            .indexed(&[ALIGNMENT], index * size_of::<f64>())
    }

    /// Pushes a value. Where a pair is wanted, a single number is doubled.
    pub fn get(&mut self, value: Value) -> &mut Code {
        let is_single = match value {
            Value::Number(number) => {
                self.raw(&[F64_CONST]).raw(&number.to_le_bytes());
                true
            }
            Value::Static(number) => {
                let index = std::ptr::from_ref(number).expose_provenance() / size_of::<f64>();
                return self.integer(0).access(F64_LOAD, V128_LOAD64_SPLAT, index);
            }
            Value::Local(local) => self.indexed(&[LOCAL_GET], local).locals[local] == F64,
            Value::Memory(pointer, index) => return self.base(pointer).access(F64_LOAD, V128_LOAD, index),
        };
        if self.paired && is_single { self.raw(&[SIMD, F64X2_SPLAT]) } else { self }
    }

    /// Moves the value on the stack to a new local.
    pub fn keep(&mut self) -> Value {
        let local = self.locals(1);
        self.set(local);
        local
    }

    /// Moves the value on the stack to a local or to memory.
    pub fn set(&mut self, to: Value) -> &mut Code {
        match to {
            Value::Local(local) => self.indexed(&[LOCAL_SET], local),
            _ => {
                let value = self.keep();
                self.copy(value, to)
            }
        }
    }

    pub fn copy(&mut self, from: Value, to: Value) -> &mut Code {
        match to {
            Value::Memory(pointer, index) => {
                self.base(pointer).get(from).access(F64_STORE, V128_STORE, index)
            }
            _ => self.get(from).set(to),
        }
    }

    pub fn call(&mut self, callee: Callee) -> &mut Code {
        if !self.callees.contains(&callee) {
            self.callees.push(callee);
        }
        self.indexed(&[CALL], self.callees.iter().take_while(|&&other| other != callee).count())
    }

    /// Repeats some code, at least once, with the cursor moving on by `stride` numbers until it is
    /// `length` bytes along.
    pub fn sweep(&mut self, length: Pointer, stride: usize, body: &mut dyn FnMut(&mut Code)) {
        let cursor = self.integer(0).keep_pointer();
        self.raw(&[LOOP, EMPTY]).cursor = Some(cursor);
        body(self);
        self.cursor = None;
        self.pointer(cursor)
            .integer(stride * size_of::<f64>())
            .raw(&[I32_ADD])
            .indexed(&[LOCAL_SET], cursor.0);
        self.pointer(cursor).pointer(length).raw(&[I32_LT_U, BR_IF, 0, END]);
    }

    /// The places in the table of the functions that the module imports.
    pub fn imports(&self) -> Vec<usize> {
        self.callees.iter().map(|&(Callee::Kernel(place) | Callee::Helper(place))| place).collect()
    }

    pub fn module(&self) -> Vec<u8> {
        // No kernel has ten callees, so one digit names each import.
        let count = self.callees.len() as u8;
        let mut imports = vec![count + 1, 0, 1, b'0', 2, 0, 0];
        for (name, callee) in (b'1'..).zip(&self.callees) {
            imports.extend_from_slice(&[0, 1, name, 0, u8::from(matches!(callee, Callee::Helper(_)))]);
        }
        let (mut body, runs) = (Vec::new(), || self.locals[ARGUMENTS.len()..].chunk_by(u8::eq));
        unsigned(&mut body, runs().count());
        for run in runs() {
            unsigned(&mut body, run.len());
            body.push(run[0]);
        }
        body.extend_from_slice(&self.bytes);
        body.push(END);
        let mut bodies = vec![1];
        sized(&mut bodies, &body);

        let mut module = b"\0asm\x01\0\0\0".to_vec();
        let (functions, exports) = ([1, 0], [1, 0, 0, count]);
        for (section, contents) in [(1, TYPES), (2, &imports), (3, &functions), (7, &exports), (10, &bodies)]
        {
            module.push(section);
            sized(&mut module, contents);
        }
        module
    }
}
