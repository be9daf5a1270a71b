//! The whole loop of uneventful steps as data, for a system that can compile it.
//!
//! A *cruise* attempts steps, judges them, chooses the next and makes the cheap test of each watch. It stops before any
//! attempt that needs more, with nothing changed by that attempt, and the integrator then makes it as usual. So it gives
//! the same bits however often it is used. The controller and each watch write their part beside the code that it mirrors.

pub(crate) mod adaptive;
pub(crate) mod fixed;
mod memory;
mod scribe;
mod stages;

pub(crate) use memory::Memory;
pub(crate) use scribe::{Scribe, Term, Test};
pub(crate) use stages::Stages;

use crate::Method;

/// Beyond these, the loop's own work is slight beside that of the right side.
pub(crate) const MOST_UNKNOWNS: usize = 8;
pub(crate) const MOST_DIVISORS: usize = 8;

/// Arithmetic on two numbers, or on the first alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// As `libm::pow`.
    Power,
    /// The second if it is greater than the first, and otherwise the first.
    Larger,
    /// The second if it is less than the first, and otherwise the first.
    Lesser,
    SquareRoot,
    Magnitude,
}

/// What sets a test: a comparison of two numbers, or logic on two tests or the first alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Relation {
    Less,
    AtMost,
    Equal,
    Both,
    Either,
    Not,
}

/// One line of a [`Cruise`]. Numbers and tests are in registers, which are counted together. A register that is set
/// comes first.
#[derive(Clone, Debug)]
pub enum Instruction {
    /// Sets a number.
    Number(usize, f64),
    /// The same, for a number that may be read from where it lies.
    Weight(usize, &'static f64),
    /// Copies a number.
    Copy(usize, usize),
    /// Sets a number from two.
    Apply(usize, Operation, usize, usize),
    /// Sets a test.
    Relate(usize, Relation, usize, usize),
    /// Sets these numbers to f, at a time and a state. Where f has no value they need only not be finite.
    Slope(Vec<usize>, usize, Vec<usize>),
    /// The same for the [divisors](crate::System::divisor_values).
    Divisors(Vec<usize>, usize, Vec<usize>),
    /// Carries out these instructions if a test holds.
    If(usize, Vec<Instruction>),
    /// Ends the cruise unless a test holds.
    StopUnless(usize),
    /// Goes back to the first instruction.
    Again,
    /// Writes a number so many places into the rows.
    Write(usize, usize),
    /// Moves the start of the rows on by so many places.
    Advance(usize),
}

/// A loop to be run until it stops. The first registers are filled from `memory`, and are put back at the end.
#[derive(Debug)]
#[non_exhaustive]
pub struct Cruise<'a> {
    /// Cruises of one system that have the same number have the same instructions.
    pub number: usize,
    /// What is carried from one step to the next.
    pub memory: &'a mut [f64],
    /// Has room for all that the instructions write.
    pub rows: &'a mut [f64],
    course: Course,
}

/// All that a cruise's instructions depend on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Course {
    /// One with a tableau.
    pub method: Method,
    pub unknowns: usize,
    pub divisors: usize,
    /// The numbers in a row of the path.
    pub width: usize,
    pub adapts: bool,
    /// Whether the solution is read at given times only.
    pub is_sampled: bool,
}

impl<'a> Cruise<'a> {
    pub(crate) fn new(course: Course, memory: &'a mut [f64], rows: &'a mut [f64]) -> Self {
        // `auto` takes the steps of `dopri5`, and its rows are as wide.
        let number =
            4 * course.method.index() + 2 * usize::from(course.adapts) + usize::from(course.is_sampled);
        Self { number, memory, rows, course }
    }

    /// Writes the instructions out, which takes as long as hundreds of steps.
    pub fn instructions(&self) -> Vec<Instruction> {
        let scribe = Scribe::default();
        match self.course.adapts {
            true => adaptive::write(&scribe, self.course),
            false => fixed::write(&scribe, self.course),
        }
        scribe.finish()
    }
}
