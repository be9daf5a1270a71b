//! Register programs, and the interpreter that runs them without allocating.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use super::schedule::{Step, schedule};
use super::{Graph, Id, Node, Op, Spline, op};
use crate::emit::Emitted;

/// What a program reads. Parameters are data, so a slider compiles nothing.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub t: f64,
    pub state: &'a [f64],
    pub parameters: &'a [f64],
    pub mode: usize,
    pub past: Past<'a>,
    /// The value at which each switch is frozen. A switch that has none, or NaN, is live.
    pub branches: &'a [f64],
    /// The entry of the direction vector that is 1, or the event that is firing.
    pub selected: usize,
    pub seed: u64,
}

#[derive(Clone, Copy)]
pub enum Past<'a> {
    /// As if every lag were 0.
    Present,
    /// One value for each of [`Slots::delays`].
    Given(&'a [f64]),
    /// A function of the index into the state and the lag.
    Lookup(&'a dyn Fn(usize, f64) -> f64),
}

impl<'a> Inputs<'a> {
    pub fn new(t: f64, state: &'a [f64], parameters: &'a [f64], mode: usize) -> Self {
        Inputs { t, state, parameters, mode, past: Past::Present, branches: &[], selected: 0, seed: 0 }
    }
}

/// The switches and delays that the integrator knows by number. Each list is sorted.
#[derive(Default)]
pub struct Slots {
    pub switches: Vec<Id>,
    pub delays: Vec<Id>,
}

#[derive(Clone, Copy)]
pub enum Instruction {
    Unary {
        op: Op,
        to: u32,
        a: u32,
    },
    Binary {
        op: Op,
        to: u32,
        a: u32,
        b: u32,
    },
    Add {
        to: u32,
        a: u32,
        b: u32,
    },
    Subtract {
        to: u32,
        a: u32,
        b: u32,
    },
    Multiply {
        to: u32,
        a: u32,
        b: u32,
    },
    Switch {
        op: Op,
        to: u32,
        a: u32,
        slot: u32,
    },
    Input {
        op: Op,
        to: u32,
        a: u32,
        b: u32,
    },
    Delayed {
        to: u32,
        lag: u32,
        state: u32,
        slot: u32,
    },
    Table {
        to: u32,
        a: u32,
        table: u32,
        order: u32,
    },
    /// Goes on if the condition is 1 and to `otherwise` if 0. If it is NaN, so is the result.
    Branch {
        to: u32,
        condition: u32,
        otherwise: u32,
        end: u32,
    },
    /// Ends a branch with its result.
    Leave {
        to: u32,
        from: u32,
        end: u32,
    },
}

/// Register i holds the value of `nodes[i]`.
pub struct Program {
    pub code: Vec<Instruction>,
    /// Pairs of a register and what is copied into it before the code runs.
    pub state_loads: Vec<(u32, u32)>,
    pub parameter_loads: Vec<(u32, u32)>,
    pub outputs: Vec<u32>,
    nodes: Vec<Id>,
    pub tables: Vec<Rc<Spline>>,
    registers: RefCell<Vec<f64>>,
    /// Filled at first use for a program that is [hot](Program::hot), and from the start for any other.
    emitted: OnceCell<Option<Emitted>>,
}

impl Program {
    pub fn new(graph: &mut Graph, roots: &[Id], slots: &Slots) -> Program {
        let nodes = graph.search(roots, &|_, _| true);
        let register = |id: Id| nodes.partition_point(|&other| other < id) as u32;
        let slot = |list: &[Id], id: Id| list.binary_search(&id).map_or(u32::MAX, |slot| slot as u32);
        let (mut code, mut state_loads, mut parameter_loads, mut tables) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut open: Vec<(usize, usize)> = Vec::new();

        for step in schedule(graph, &nodes, roots) {
            let (Step::Compute(at) | Step::Then(at) | Step::Else(at) | Step::End(at)) = step;
            let (id, to) = (nodes[at], at as u32);
            let Node { op, fields } = graph.node(id);
            let [a, b, c] =
                std::array::from_fn(|i| if i < op.operands() { register(fields[i]) } else { fields[i] });
            match (step, op) {
                // The branch and the end of its first side are rewritten once their targets are known.
                (Step::Then(_), _) => open.push((code.len(), 0)),
                (Step::Else(_), _) => open.last_mut().into_iter().for_each(|open| open.1 = code.len()),
                (Step::End(_), _) => {
                    let ((branch, leave), end) = (open.pop().unwrap_or_default(), code.len() as u32 + 1);
                    code[branch] = Instruction::Branch { to, condition: a, otherwise: leave as u32 + 1, end };
                    code[leave] = Instruction::Leave { to, from: b, end };
                }
                (_, Op::State) => state_loads.push((to, a)),
                (_, Op::Parameter) => parameter_loads.push((to, a)),
                (_, Op::Table) => tables.push(graph.tables[b as usize].clone()),
                _ => {}
            }
            code.push(match op {
                Op::Number | Op::State | Op::Parameter => continue,
                Op::Select => Instruction::Leave { to, from: c, end: code.len() as u32 + 1 },
                Op::Add => Instruction::Add { to, a, b },
                Op::Subtract => Instruction::Subtract { to, a, b },
                Op::Multiply => Instruction::Multiply { to, a, b },
                Op::Delayed => Instruction::Delayed { to, lag: a, state: b, slot: slot(&slots.delays, id) },
                Op::Table => Instruction::Table { to, a, table: tables.len() as u32 - 1, order: c },
                _ if op.is_switch() => Instruction::Switch { op, to, a, slot: slot(&slots.switches, id) },
                _ if op.operands() == 0 => Instruction::Input { op, to, a, b },
                _ if op.operands() == 1 => Instruction::Unary { op, to, a },
                _ => Instruction::Binary { op, to, a, b },
            });
        }
        let registers = RefCell::new(nodes.iter().map(|&id| graph.value(id)).collect());
        let outputs = roots.iter().map(|&root| register(root)).collect();
        Program {
            code,
            state_loads,
            parameter_loads,
            outputs,
            nodes,
            tables,
            registers,
            emitted: None.into(),
        }
    }

    /// Marks it as run often enough to be worth emitting as wasm.
    pub fn hot(self) -> Program {
        Program { emitted: OnceCell::new(), ..self }
    }

    #[inline(always)]
    pub fn emitted(&self) -> Option<&Emitted> {
        self.emitted.get_or_init(|| Emitted::new(self)).as_ref()
    }

    /// The registers, of which those that hold numbers never change.
    pub fn numbers(&self) -> Vec<f64> {
        self.registers.borrow().clone()
    }

    pub fn outputs(&self) -> usize {
        self.outputs.len()
    }

    /// Whether it reads nothing but parameters.
    pub fn is_timeless(&self) -> bool {
        let moves = |instruction: &Instruction| {
            matches!(instruction, Instruction::Input { .. } | Instruction::Delayed { .. })
        };
        self.state_loads.is_empty() && !self.code.iter().any(moves)
    }

    /// A measure of the work in one evaluation.
    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub fn evaluate(&self, inputs: &Inputs, out: &mut [f64]) {
        if !self.emitted().is_some_and(|emitted| emitted.evaluate(inputs, out)) {
            self.interpret(inputs, out);
        }
    }

    fn interpret(&self, inputs: &Inputs, out: &mut [f64]) {
        let registers = &mut self.registers.borrow_mut()[..];
        self.run(inputs, registers);
        for (out, &register) in out.iter_mut().zip(&self.outputs) {
            *out = registers[register as usize];
        }
    }

    /// The first output.
    pub fn value(&self, inputs: &Inputs) -> f64 {
        self.output(inputs, 0)
    }

    pub fn output(&self, inputs: &Inputs, index: usize) -> f64 {
        let registers = &mut self.registers.borrow_mut()[..];
        self.run(inputs, registers);
        registers[self.outputs[index] as usize]
    }

    pub fn values(&self, inputs: &Inputs) -> Vec<f64> {
        let mut out = vec![0.0; self.outputs.len()];
        self.evaluate(inputs, &mut out);
        out
    }

    /// Runs it, and shows the registers.
    pub(super) fn inspect(&self, inputs: &Inputs, look: impl FnOnce(&[f64])) {
        let registers = &mut self.registers.borrow_mut()[..];
        self.run(inputs, registers);
        look(registers);
    }

    fn run(&self, inputs: &Inputs, r: &mut [f64]) {
        let state = |index: u32| inputs.state.get(index as usize).copied().unwrap_or(f64::NAN);
        for &(to, index) in &self.state_loads {
            r[to as usize] = state(index);
        }
        for &(to, index) in &self.parameter_loads {
            r[to as usize] = inputs.parameters[index as usize];
        }
        let mut next = 0;
        while let Some(&instruction) = self.code.get(next) {
            next += 1;
            let (to, value) = match instruction {
                Instruction::Add { to, a, b } => (to, r[a as usize] + r[b as usize]),
                Instruction::Subtract { to, a, b } => (to, r[a as usize] - r[b as usize]),
                Instruction::Multiply { to, a, b } => (to, r[a as usize] * r[b as usize]),
                Instruction::Unary { op, to, a } => (to, op.apply(r[a as usize], 0.0)),
                Instruction::Binary { op, to, a, b } => (to, op.apply(r[a as usize], r[b as usize])),
                Instruction::Switch { op, to, a, slot } => match inputs.branches.get(slot as usize) {
                    Some(&frozen) if !frozen.is_nan() && !r[a as usize].is_nan() => (to, frozen),
                    _ => (to, op.apply(r[a as usize], 0.0)),
                },
                Instruction::Input { op, to, a, b } => (to, input(op, a, b, inputs)),
                Instruction::Delayed { to, lag, state: index, slot } => match inputs.past {
                    Past::Present => (to, state(index)),
                    Past::Given(values) => (to, values.get(slot as usize).copied().unwrap_or(state(index))),
                    Past::Lookup(lookup) => (to, lookup(index as usize, r[lag as usize])),
                },
                Instruction::Table { to, a, table, order } => {
                    (to, self.tables[table as usize].value(r[a as usize], order))
                }
                Instruction::Branch { to, condition, otherwise, end } => {
                    if r[condition as usize] == 0.0 {
                        next = otherwise as usize;
                    } else if r[condition as usize].is_nan() {
                        next = end as usize;
                    }
                    (to, f64::NAN)
                }
                Instruction::Leave { to, from, end } => {
                    next = end as usize;
                    (to, r[from as usize])
                }
            };
            r[to as usize] = value;
        }
    }

    /// The node at which an output first stops being finite, with its operands' values.
    pub fn culprit(&self, graph: &Graph, inputs: &Inputs) -> Option<(Id, [f64; 2])> {
        let registers = &mut self.registers.borrow_mut()[..];
        self.run(inputs, registers);
        let value = |id: Id| registers[self.nodes.partition_point(|&other| other < id)];
        let is_spoiled = |id: &Id| !value(*id).is_finite();
        let mut id = self.outputs.iter().map(|&register| self.nodes[register as usize]).find(is_spoiled)?;
        loop {
            let node = graph.node(id);
            let used = match *node.operands() {
                [condition, then, otherwise] => {
                    vec![condition, if value(condition) != 0.0 { then } else { otherwise }]
                }
                ref operands => operands.to_vec(),
            };
            match used.iter().copied().find(is_spoiled) {
                Some(operand) => id = operand,
                None => return Some((id, [0, 1].map(|i| used.get(i).copied().map_or(f64::NAN, value)))),
            }
        }
    }
}

pub(super) fn input(op: Op, a: u32, b: u32, inputs: &Inputs) -> f64 {
    match op {
        Op::Time => inputs.t,
        Op::Mode => inputs.mode as f64,
        Op::Firing => inputs.selected as f64,
        Op::Direction => f64::from(inputs.selected == a as usize),
        Op::Random => op::random(inputs.seed, inputs.t + f64::from(b as i32), a),
        _ => f64::NAN,
    }
}
