//! The whole loop of uneventful steps as data, for a system that can compile it.
//!
//! A *cruise* attempts steps, judges them, chooses the next and makes the cheap test of each watch. It stops before any
//! attempt that needs more, with nothing changed by that attempt, and the integrator then makes it as usual. So it gives
//! the same bits however often it is used. The controller, each method and each watch write their part beside the code that it mirrors.

pub(crate) mod adaptive;
pub(crate) mod fixed;
mod memory;
mod scribe;
mod stages;
mod step;

pub(crate) use memory::Memory;
pub(crate) use scribe::{Scribe, Term, Test};
pub(crate) use stages::Stages;
pub(crate) use step::{Start, Tried, Vector};

use crate::{Method, Scaling};

/// Beyond these, the loop's own work is slight beside that of the right side.
pub(crate) const MOST_UNKNOWNS: usize = 8;
pub(crate) const MOST_WATCHED: usize = 8;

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
    Negate,
    /// As `libm::log`.
    Logarithm,
    /// As `libm::exp`.
    Exponential,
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

/// What a [`System`](crate::System) is asked at a time and a state. Where it has no value, that need only not be finite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Function {
    Slope,
    /// Row by row.
    Jacobian,
    /// These alone are found with live branches.
    Guards,
    Margins,
    Divisors,
}

/// One line of a [`Cruise`]. Numbers and tests are in registers, which are counted together. A register that is set
/// comes first. Only a copy sets one that another instruction sets, or that is read outside its own list.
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
    /// Sets these numbers to the values of a function, at a time and a state.
    Evaluate(Vec<usize>, Function, usize, Vec<usize>),
    /// Carries out the first list if a test holds, and otherwise the second.
    If(usize, Vec<Instruction>, Vec<Instruction>),
    /// Carries out a list, and does so again for as long as it leaves a test holding. The list itself does not read that test.
    Repeat(Vec<Instruction>, usize),
    /// Ends the cruise unless a test holds.
    StopUnless(usize),
    /// Writes numbers, starting so many places into the rows.
    Write(usize, Vec<usize>),
    /// Moves the start of the rows on by so many places.
    Advance(usize),
}

/// Instructions to be repeated until one stops them. The first registers are filled from `memory`, and are put back at the end.
#[derive(Debug)]
#[non_exhaustive]
pub struct Cruise<'a> {
    /// Cruises of one system that have the same number have the same instructions.
    pub number: usize,
    /// What is carried from one step to the next.
    pub memory: &'a mut [f64],
    /// Has room for all that the instructions write.
    pub rows: &'a mut [f64],
    /// The frozen branches, or none if they are live.
    pub branches: &'a [f64],
    course: Course,
}

/// All that a cruise's instructions depend on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Course {
    /// Explicit with a tableau, or Radau's.
    pub method: Method,
    pub unknowns: usize,
    /// The numbers of guards, switches and divisors.
    pub watched: [usize; 3],
    /// The numbers in a row of the path.
    pub width: usize,
    pub scaling: Scaling,
    pub adapts: bool,
    pub is_auto: bool,
    /// Whether the solution is read at given times only.
    pub is_sampled: bool,
}

impl<'a> Cruise<'a> {
    pub(crate) fn new(
        course: Course,
        memory: &'a mut [f64],
        rows: &'a mut [f64],
        branches: &'a [f64],
    ) -> Self {
        let scaling = if course.adapts { 1 + course.scaling as usize } else { 0 };
        let flags = 2 * usize::from(course.is_auto) + usize::from(course.is_sampled);
        Self { number: 16 * course.method.index() + 4 * scaling + flags, memory, rows, branches, course }
    }

    /// What its instructions are written from.
    pub fn plan(&self) -> Plan {
        Plan(self.course)
    }
}

/// Gives the instructions of a [`Cruise`].
#[derive(Clone, Copy, Debug)]
pub struct Plan(Course);

impl Plan {
    /// Writing them out takes as long as hundreds of steps.
    pub fn instructions(self) -> Vec<Instruction> {
        let scribe = Scribe::default();
        match self.0.adapts {
            true => adaptive::write(&scribe, self.0),
            false => fixed::write(&scribe, self.0),
        }
        scribe.finish()
    }
}
