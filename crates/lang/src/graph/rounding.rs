//! How far rounding may have moved a program's outputs: a running error bound (Higham, Accuracy and Stability of
//! Numerical Algorithms, section 3.3).
//!
//! Only what varies counts. A constant is rounded the same way every time, so it makes no noise.

use super::Op;
use super::program::{Inputs, Instruction, Program};

/// The relative error of one operation.
const ROUNDOFF: f64 = 0.5 * f64::EPSILON;
/// The doubt in a varying input that is 0, which marks it as varying.
const TRACE: f64 = 1e-305;

/// How much a function changes when its argument is off by `doubt`. It takes the lesser of the two ways, so that
/// neither a jump nor the edge of its domain counts.
fn change(value: f64, x: f64, doubt: f64, function: impl Fn(f64) -> f64) -> f64 {
    if doubt == 0.0 {
        return 0.0;
    }
    let moved = doubt.max(f64::EPSILON * x.abs());
    let [up, down] = [moved, -moved].map(|by| (function(x + by) - value).abs());
    up.min(down) * (doubt / moved)
}

impl Program {
    /// Writes a bound for each output, given one for each entry of the state. `bounds` is scratch space.
    pub fn rounding(&self, inputs: &Inputs, doubts: &[f64], bounds: &mut Vec<f64>, out: &mut [f64]) {
        bounds.clear();
        bounds.resize(self.size(), 0.0);
        for &(to, index) in &self.state_loads {
            bounds[to as usize] = doubts[index as usize].max(TRACE);
        }
        self.inspect(inputs, |registers| {
            let mut next = 0;
            while let Some(&instruction) = self.code.get(next) {
                next += 1;
                let (r, e) = (|at: u32| registers[at as usize], |at: u32| bounds[at as usize]);
                let (to, inherited) = match instruction {
                    Instruction::Add { to, a, b } | Instruction::Subtract { to, a, b } => (to, e(a) + e(b)),
                    Instruction::Multiply { to, a, b } => (to, e(a) * r(b).abs() + e(b) * r(a).abs()),
                    Instruction::Unary { op, to, a } => {
                        (to, change(r(to), r(a), e(a), |x| op.apply(x, 0.0)) + e(a).min(TRACE))
                    }
                    Instruction::Binary { op, to, a, b } => {
                        let by_first = change(r(to), r(a), e(a), |x| op.apply(x, r(b)));
                        let by_second = change(r(to), r(b), e(b), |x| op.apply(r(a), x));
                        (to, by_first + by_second + (e(a) + e(b)).min(TRACE))
                    }
                    Instruction::Table { to, a, table, order } => {
                        (to, change(r(to), r(a), e(a), |x| self.tables[table as usize].value(x, order)))
                    }
                    Instruction::Input { op: Op::Time, to, .. } | Instruction::Delayed { to, .. } => {
                        (to, TRACE)
                    }
                    Instruction::Input { to, .. } | Instruction::Switch { to, .. } => (to, 0.0),
                    Instruction::Branch { to, condition, otherwise, .. } => {
                        next = if r(condition) == 0.0 { otherwise as usize } else { next };
                        (to, 0.0)
                    }
                    Instruction::Leave { to, from, end } => {
                        next = end as usize;
                        (to, e(from))
                    }
                };
                // An overflow on the way, as in 1/(1 + exp(1000)), leaves nothing to doubt.
                let bound = inherited + ROUNDOFF * r(to).abs();
                bounds[to as usize] = if inherited > 0.0 && bound.is_finite() { bound } else { 0.0 };
            }
        });
        out.iter_mut().zip(&self.outputs).for_each(|(out, &register)| *out = bounds[register as usize]);
    }
}
