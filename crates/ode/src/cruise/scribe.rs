//! Writes a cruise's instructions from ordinary formulas.

use super::{Function, Instruction, Operation, Relation};
use std::cell::{Cell, RefCell};
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

#[derive(Default)]
pub struct Scribe {
    instructions: RefCell<Vec<Instruction>>,
    registers: Cell<usize>,
    /// The copies that wait for [`Scribe::commit`].
    pending: RefCell<Vec<Instruction>>,
}

/// A number in a register.
#[derive(Clone, Copy)]
pub struct Term<'s>(&'s Scribe, usize);

#[derive(Clone, Copy)]
pub struct Test<'s>(&'s Scribe, usize);

/// A term, or a plain number.
pub trait Operand: Copy {
    fn register(self, scribe: &Scribe) -> usize;
}

impl Operand for Term<'_> {
    fn register(self, _: &Scribe) -> usize {
        self.1
    }
}

impl Operand for f64 {
    fn register(self, scribe: &Scribe) -> usize {
        scribe.number(self).1
    }
}

impl Scribe {
    pub fn finish(self) -> Vec<Instruction> {
        self.instructions.into_inner()
    }

    #[inline(never)]
    fn add(&self, instruction: Instruction) {
        self.instructions.borrow_mut().push(instruction);
    }

    /// A register that is carried or, after those, one that must be set before it is read.
    pub fn fresh(&self) -> Term<'_> {
        Term(self, self.registers.replace(self.registers.get() + 1))
    }

    /// The next numbers of the cruise's memory. They must all be asked for before anything else.
    pub fn carried<const COUNT: usize>(&self) -> [Term<'_>; COUNT] {
        std::array::from_fn(|_| self.fresh())
    }

    #[inline(never)]
    pub fn carried_vector(&self, length: usize) -> Vec<Term<'_>> {
        (0..length).map(|_| self.fresh()).collect()
    }

    #[inline(never)]
    pub fn number(&self, value: f64) -> Term<'_> {
        let term = self.fresh();
        self.add(Instruction::Number(term.1, value));
        term
    }

    #[inline(never)]
    pub fn weight(&self, value: &'static f64) -> Term<'_> {
        let term = self.fresh();
        self.add(Instruction::Weight(term.1, value));
        term
    }

    #[inline(never)]
    fn apply(&self, operation: Operation, a: usize, b: usize) -> Term<'_> {
        let term = self.fresh();
        self.add(Instruction::Apply(term.1, operation, a, b));
        term
    }

    #[inline(never)]
    fn relate(&self, relation: Relation, a: usize, b: usize) -> Test<'_> {
        let test = Test(self, self.fresh().1);
        self.add(Instruction::Relate(test.1, relation, a, b));
        test
    }

    pub fn evaluate(&self, function: Function, count: usize, t: Term, y: &[Term]) -> Vec<Term<'_>> {
        let values = self.carried_vector(count);
        if count > 0 {
            self.add(Instruction::Evaluate(registers(&values), function, t.1, registers(y)));
        }
        values
    }

    pub fn slope(&self, t: Term, y: &[Term]) -> Vec<Term<'_>> {
        self.evaluate(Function::Slope, y.len(), t, y)
    }

    pub fn sum<'s>(&'s self, terms: &[Term<'s>]) -> Term<'s> {
        terms.iter().copied().reduce(Add::add).unwrap_or_else(|| self.number(0.0))
    }

    pub fn sum_of_squares<'s>(&'s self, terms: &[Term<'s>]) -> Term<'s> {
        self.sum(&terms.iter().map(|&term| term * term).collect::<Vec<_>>())
    }

    pub fn root_mean_square<'s>(&'s self, terms: &[Term<'s>]) -> Term<'s> {
        (self.sum_of_squares(terms) / terms.len() as f64).sqrt()
    }

    #[inline(never)]
    pub fn stop_unless(&self, test: Test) {
        self.add(Instruction::StopUnless(test.1));
    }

    /// Stops too if their sum overflows, which costs only time.
    pub fn stop_unless_finite<'s>(&'s self, terms: &[Term<'s>]) {
        self.stop_unless(self.sum(terms).is_finite());
    }

    /// What is [kept](Term::keep) within a list must be committed within it.
    fn list(&self, write: &mut dyn FnMut()) -> Vec<Instruction> {
        let (outer, pending) = (self.instructions.take(), self.pending.borrow().len());
        write();
        self.pending.borrow_mut().truncate(pending);
        self.instructions.replace(outer)
    }

    pub fn when(&self, test: Test, then: &mut dyn FnMut()) {
        self.add(Instruction::If(test.1, self.list(then), Vec::new()));
    }

    /// `write` is told whether the test holds, and so is called twice.
    pub fn either(&self, test: Test, write: &mut dyn FnMut(bool)) {
        self.add(Instruction::If(test.1, self.list(&mut || write(true)), self.list(&mut || write(false))));
    }

    /// Once, and again while the test that it gives holds.
    pub fn repeat<'s>(&'s self, write: &mut dyn FnMut() -> Test<'s>) {
        let mut test = 0;
        let list = self.list(&mut || test = write().1);
        self.add(Instruction::Repeat(list, test));
    }

    /// A copy that can be [set](Term::set) within [`Scribe::when`].
    pub fn variable(&self, first: impl Operand) -> Term<'_> {
        let variable = self.fresh();
        variable.set(first);
        variable
    }

    pub fn choose(&self, test: Test, then: impl Operand, otherwise: impl Operand) -> Term<'_> {
        let chosen = self.variable(otherwise);
        self.when(test, &mut || chosen.set(then));
        chosen
    }

    /// Makes what was to be [kept](Term::keep) so, now that nothing more can stop the attempt.
    pub fn commit(&self) {
        self.instructions.borrow_mut().extend_from_slice(&self.pending.borrow());
    }

    /// From `offset` on in the next row. Adding 0 is what [`Path::push`](crate::path::Path::push) does.
    pub fn write(&self, offset: usize, terms: &[Term]) {
        let terms: Vec<Term> = terms.iter().map(|&term| term + 0.0).collect();
        self.add(Instruction::Write(offset, registers(&terms)));
    }

    pub fn advance(&self, width: usize) {
        self.add(Instruction::Advance(width));
    }
}

fn registers(terms: &[Term]) -> Vec<usize> {
    terms.iter().map(|term| term.1).collect()
}

impl<'s> Term<'s> {
    pub fn scribe(self) -> &'s Scribe {
        self.0
    }

    fn with(self, operation: Operation, other: impl Operand) -> Self {
        self.0.apply(operation, self.1, other.register(self.0))
    }

    fn compare(self, relation: Relation, other: impl Operand) -> Test<'s> {
        self.0.relate(relation, self.1, other.register(self.0))
    }

    pub fn set(self, value: impl Operand) {
        self.0.add(Instruction::Copy(self.1, value.register(self.0)));
    }

    /// Sets it at the [commit](Scribe::commit), to what `value` is now.
    #[inline(never)]
    pub fn keep(self, value: impl Operand) {
        let now = self.0.variable(value);
        self.0.pending.borrow_mut().push(Instruction::Copy(self.1, now.1));
    }

    pub fn keep_all(carried: &[Term], values: &[Term]) {
        carried.iter().zip(values).for_each(|(carried, &value)| carried.keep(value));
    }

    pub fn reciprocal(self) -> Self {
        self.0.number(1.0) / self
    }

    pub fn ln(self) -> Self {
        self.with(Operation::Logarithm, self)
    }

    pub fn exp(self) -> Self {
        self.with(Operation::Exponential, self)
    }

    pub fn is_finite(self) -> Test<'s> {
        self.abs().at_most(f64::MAX)
    }

    pub fn is_nan(self) -> Test<'s> {
        !self.equals(self)
    }

    pub fn abs(self) -> Self {
        self.with(Operation::Magnitude, self)
    }

    pub fn sqrt(self) -> Self {
        self.with(Operation::SquareRoot, self)
    }

    pub fn pow(self, exponent: f64) -> Self {
        self.with(Operation::Power, exponent)
    }

    pub fn larger(self, other: impl Operand) -> Self {
        self.with(Operation::Larger, other)
    }

    pub fn lesser(self, other: impl Operand) -> Self {
        self.with(Operation::Lesser, other)
    }

    pub fn below(self, other: impl Operand) -> Test<'s> {
        self.compare(Relation::Less, other)
    }

    pub fn above(self, other: impl Operand) -> Test<'s> {
        self.0.relate(Relation::Less, other.register(self.0), self.1)
    }

    pub fn at_most(self, other: impl Operand) -> Test<'s> {
        self.compare(Relation::AtMost, other)
    }

    pub fn equals(self, other: impl Operand) -> Test<'s> {
        self.compare(Relation::Equal, other)
    }
}

macro_rules! arithmetic {
    ($($operator:ident::$method:ident is $operation:ident),*) => {$(
        impl<'s, Other: Operand> $operator<Other> for Term<'s> {
            type Output = Self;
            fn $method(self, other: Other) -> Self {
                self.with(Operation::$operation, other)
            }
        }
    )*};
}

arithmetic!(Add::add is Add, Sub::sub is Subtract, Mul::mul is Multiply, Div::div is Divide);

impl Neg for Term<'_> {
    type Output = Self;
    fn neg(self) -> Self {
        self.with(Operation::Negate, self)
    }
}

impl BitAnd for Test<'_> {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        self.0.relate(Relation::Both, self.1, other.1)
    }
}

impl BitOr for Test<'_> {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        self.0.relate(Relation::Either, self.1, other.1)
    }
}

impl Not for Test<'_> {
    type Output = Self;
    fn not(self) -> Self {
        self.0.relate(Relation::Not, self.1, self.1)
    }
}
