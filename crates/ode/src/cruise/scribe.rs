//! Writes a cruise's instructions from ordinary formulas.

use super::{Instruction, Operation, Relation};
use std::cell::{Cell, RefCell};
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Not, Sub};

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

    fn add(&self, instruction: Instruction) {
        self.instructions.borrow_mut().push(instruction);
    }

    fn fresh(&self) -> Term<'_> {
        Term(self, self.registers.replace(self.registers.get() + 1))
    }

    /// The next numbers of the cruise's memory. They must all be asked for before anything else.
    pub fn carried<const COUNT: usize>(&self) -> [Term<'_>; COUNT] {
        std::array::from_fn(|_| self.fresh())
    }

    pub fn carried_vector(&self, length: usize) -> Vec<Term<'_>> {
        (0..length).map(|_| self.fresh()).collect()
    }

    pub fn number(&self, value: f64) -> Term<'_> {
        let term = self.fresh();
        self.add(Instruction::Number(term.1, value));
        term
    }

    pub fn weight(&self, value: &'static f64) -> Term<'_> {
        let term = self.fresh();
        self.add(Instruction::Weight(term.1, value));
        term
    }

    fn apply(&self, operation: Operation, a: usize, b: usize) -> Term<'_> {
        let term = self.fresh();
        self.add(Instruction::Apply(term.1, operation, a, b));
        term
    }

    fn relate(&self, relation: Relation, a: usize, b: usize) -> Test<'_> {
        let test = Test(self, self.fresh().1);
        self.add(Instruction::Relate(test.1, relation, a, b));
        test
    }

    pub fn slope(&self, t: Term, y: &[Term]) -> Vec<Term<'_>> {
        let slope = self.carried_vector(y.len());
        self.add(Instruction::Slope(registers(&slope), t.1, registers(y)));
        slope
    }

    pub fn divisors(&self, count: usize, t: Term, y: &[Term]) -> Vec<Term<'_>> {
        let values = self.carried_vector(count);
        self.add(Instruction::Divisors(registers(&values), t.1, registers(y)));
        values
    }

    pub fn stop_unless(&self, test: Test) {
        self.add(Instruction::StopUnless(test.1));
    }

    /// Stops too if their sum overflows, which costs only time.
    pub fn stop_unless_finite(&self, terms: &[Term]) {
        if let Some(total) = terms.iter().copied().reduce(Add::add) {
            self.stop_unless(total.abs().at_most(f64::MAX));
        }
    }

    pub fn when(&self, test: Test, then: &mut dyn FnMut()) {
        let outer = self.instructions.take();
        then();
        let inner = self.instructions.replace(outer);
        self.add(Instruction::If(test.1, inner));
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

    /// Makes what was to be [kept](Term::keep) so, now that nothing more can stop the attempt, and starts the next.
    pub fn commit(&self) {
        self.instructions.borrow_mut().extend(self.pending.take());
        self.add(Instruction::Again);
    }

    /// From `offset` on in the next row. Adding 0 is what [`Path::push`](crate::path::Path::push) does.
    pub fn write(&self, offset: usize, terms: &[Term]) {
        for (place, &term) in (offset..).zip(terms) {
            self.add(Instruction::Write(place, (term + 0.0).1));
        }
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
    pub fn keep(self, value: impl Operand) {
        let now = self.0.variable(value);
        self.0.pending.borrow_mut().push(Instruction::Copy(self.1, now.1));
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
