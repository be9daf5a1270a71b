//! Running a program over a stretch of time instead of at a point.

use ode::{Enclosure, Region, Sweep};

use super::{Instruction, Op, Program};

/// The registers with which one program is bounded.
pub struct Encloser {
    registers: Vec<Sweep>,
    /// The choices that are open and may go either way, innermost last: the result's register, and where the
    /// second side starts.
    undecided: Vec<(u32, u32)>,
}

impl Encloser {
    /// None if the program can hide nothing between samples: it is a polynomial in all that moves, but for
    /// switches that are frozen.
    pub fn new(program: &Program, is_frozen: bool) -> Option<Encloser> {
        use Instruction::*;
        let mut moves = vec![false; program.size()];
        program.state_loads.iter().for_each(|&(to, _)| moves[to as usize] = true);
        let can_hide = program.code.iter().any(|&instruction| {
            let (to, [a, b], hides) = match instruction {
                Add { to, a, b } | Subtract { to, a, b } | Multiply { to, a, b } => (to, [a, b], false),
                Binary { op: Op::Scale | Op::Same, to, a, b } => (to, [a, b], false),
                Binary { op: Op::Divide, to, a, b } => (to, [a, b], moves[b as usize]),
                Binary { to, a, b, .. } => (to, [a, b], true),
                Unary { op, to, a } => (to, [a, a], op != Op::Negate),
                Table { to, a, .. } => (to, [a, a], true),
                Switch { to, a, .. } => (to, [a, a], !is_frozen),
                Branch { to, condition, .. } => (to, [condition; 2], false),
                Leave { to, from, .. } => (to, [to, from], false),
                Input { op, to, .. } => {
                    moves[to as usize] = op == Op::Time;
                    return false;
                }
                Delayed { .. } => return true,
            };
            moves[to as usize] = moves[a as usize] || moves[b as usize];
            hides && moves[to as usize]
        });
        can_hide.then(|| Encloser::always(program))
    }

    pub fn always(program: &Program) -> Encloser {
        Encloser {
            registers: program.numbers().into_iter().map(Sweep::constant).collect(),
            undecided: Vec::new(),
        }
    }

    /// Bounds each output of the program that this was made for.
    pub fn run<'a>(
        &'a mut self,
        program: &'a Program,
        over: &Region,
        parameters: &[f64],
        mode: usize,
    ) -> impl Iterator<Item = Sweep> + use<'a> {
        let (r, nothing) = (&mut self.registers[..], Sweep::from(Enclosure::EMPTY));
        let state = |index: u32| over.y.get(index as usize).copied().unwrap_or(nothing);
        for &(to, index) in &program.state_loads {
            r[to as usize] = state(index);
        }
        for &(to, index) in &program.parameter_loads {
            r[to as usize] = Sweep::constant(parameters[index as usize]);
        }
        let mut next = 0;
        while let Some(&instruction) = program.code.get(next) {
            next += 1;
            let (to, value) = match instruction {
                Instruction::Add { to, a, b } => (to, r[a as usize] + r[b as usize]),
                Instruction::Subtract { to, a, b } => (to, r[a as usize] - r[b as usize]),
                Instruction::Multiply { to, a, b } if a == b => (to, r[a as usize].square()),
                Instruction::Multiply { to, a, b } => (to, r[a as usize] * r[b as usize]),
                Instruction::Unary { op, to, a } => (to, apply(op, r[a as usize], nothing)),
                Instruction::Binary { op, to, a, b } => (to, apply(op, r[a as usize], r[b as usize])),
                Instruction::Switch { op, to, a, slot } => {
                    let live = apply(op, r[a as usize], nothing);
                    // Wholly past its switch, a frozen branch may have no value, and the step will be cut short.
                    let frozen = over.branches.get(slot as usize).filter(|&&at| live.range.contains(at));
                    (to, frozen.map_or(live, |&at| Enclosure::between(at, at).or_gap(live.range).into()))
                }
                Instruction::Input { op: Op::Time, to, .. } => (to, over.t),
                Instruction::Input { op: Op::Mode, to, .. } => (to, Sweep::constant(mode as f64)),
                Instruction::Input { to, .. } => (to, nothing),
                Instruction::Delayed { to, state: index, slot, .. } => {
                    (to, over.delayed.get(slot as usize).copied().unwrap_or(state(index)))
                }
                Instruction::Table { to, a, table, order } => {
                    (to, program.tables[table as usize].sweep(r[a as usize], order))
                }
                Instruction::Branch { to, condition, otherwise, end } => {
                    let holds = r[condition as usize].range;
                    if holds.is_empty() {
                        next = end as usize;
                    } else if holds.magnitude() == 0.0 {
                        next = otherwise as usize;
                    } else if holds.contains(0.0) {
                        self.undecided.push((to, otherwise));
                    }
                    // The result starts with no values, and with the condition's gap.
                    (to, Enclosure { has_gap: holds.has_gap, ..Enclosure::EMPTY }.into())
                }
                Instruction::Leave { to, from, end } => {
                    let side = r[from as usize];
                    match self.undecided.last() {
                        Some(&(open, otherwise)) if open == to => {
                            self.undecided.pop_if(|_| next != otherwise as usize);
                            (to, Sweep::erratic(r[to as usize].range.hull(side.range)))
                        }
                        _ => {
                            next = end as usize;
                            let mut taken = side;
                            taken.range = side.range.or_gap(r[to as usize].range);
                            (to, taken)
                        }
                    }
                }
            };
            r[to as usize] = value;
        }
        program.outputs.iter().map(|&register| self.registers[register as usize])
    }
}

/// As [`Op::apply`], over a stretch.
fn apply(op: Op, a: Sweep, b: Sweep) -> Sweep {
    use Op::*;
    let at = |x: f64| op.apply(x, 0.0);
    match op {
        Add => a + b,
        Subtract => a - b,
        Scale if a.range.magnitude() == 0.0 => a,
        Multiply | Scale => a * b,
        Divide => a / b,
        Negate => -a,
        Power => a.pow(b),
        EvenPower => a.even_power(b.range.low),
        OddPower => a.odd_power(b.range.low),
        Gamma => a.gamma(),
        Polygamma => a.polygamma(b.range.low as u32),
        Atan2 => a.atan2(b),
        Hypot => a.hypot(b),
        Same => match a.range + -b.range {
            apart if apart.width() > 0.0 && apart.contains(0.0) => {
                Sweep::erratic(Enclosure::between(0.0, 1.0))
            }
            apart => apart.monotone(at).into(),
        },
        Positive | NotNegative | Sign | Floor => Sweep::erratic(a.range.monotone(at)),
        Sqrt | Ln | Log10 | Log2 => a.on_domain(0.0, f64::INFINITY, at),
        Asin | Acos | Atanh => a.on_domain(-1.0, 1.0, at),
        Acosh => a.on_domain(1.0, f64::INFINITY, at),
        Cbrt => a.singular_near_zero(0.0, at),
        Atan | Asinh => a.singular_near_zero(1.0, at),
        Exp | Sinh | Tanh | Erf | Erfc => a.exponential(a.range.monotone(at)),
        Cosh => a.exponential(a.range.abs().monotone(at)),
        Sin => a.exponential(a.range.sin()),
        Cos => a.exponential(a.range.cos()),
        Tan => a.tan(),
        Number | Parameter | Time | Mode | Firing | Unknown | State | Direction | Symbol | Random
        | Lagged | Delayed | Table | Select | Impulse | Jumps => Enclosure::EMPTY.into(),
    }
}
