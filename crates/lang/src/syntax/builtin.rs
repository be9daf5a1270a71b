//! The built-in functions.

use crate::graph::Op;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    /// One operation of the graph.
    Direct(Op),
    /// One over such an operation.
    Reciprocal(Op),
    Cot,
    Hypot,
    Abs,
    Ceil,
    Mod,
    Min,
    Max,
    Heaviside,
    Factorial,
    Table,
    Random,
    Sum,
}

use Builtin::*;

/// Every spelling. The first for each function is the one that is printed.
pub const BUILTINS: &[(&str, Builtin)] = &[
    ("sin", Direct(Op::Sin)),
    ("cos", Direct(Op::Cos)),
    ("tan", Direct(Op::Tan)),
    ("sec", Reciprocal(Op::Cos)),
    ("csc", Reciprocal(Op::Sin)),
    ("cosec", Reciprocal(Op::Sin)),
    ("cot", Cot),
    ("arcsin", Direct(Op::Asin)),
    ("asin", Direct(Op::Asin)),
    ("arccos", Direct(Op::Acos)),
    ("acos", Direct(Op::Acos)),
    ("arctan", Direct(Op::Atan)),
    ("atan", Direct(Op::Atan)),
    ("atan2", Direct(Op::Atan2)),
    ("arctan2", Direct(Op::Atan2)),
    ("sinh", Direct(Op::Sinh)),
    ("cosh", Direct(Op::Cosh)),
    ("tanh", Direct(Op::Tanh)),
    ("arsinh", Direct(Op::Asinh)),
    ("arcsinh", Direct(Op::Asinh)),
    ("asinh", Direct(Op::Asinh)),
    ("arcosh", Direct(Op::Acosh)),
    ("arccosh", Direct(Op::Acosh)),
    ("acosh", Direct(Op::Acosh)),
    ("artanh", Direct(Op::Atanh)),
    ("arctanh", Direct(Op::Atanh)),
    ("atanh", Direct(Op::Atanh)),
    ("exp", Direct(Op::Exp)),
    ("ln", Direct(Op::Ln)),
    ("log", Direct(Op::Ln)),
    ("log10", Direct(Op::Log10)),
    ("log2", Direct(Op::Log2)),
    ("sqrt", Direct(Op::Sqrt)),
    ("cbrt", Direct(Op::Cbrt)),
    ("hypot", Hypot),
    ("abs", Abs),
    ("sign", Direct(Op::Sign)),
    ("sgn", Direct(Op::Sign)),
    ("floor", Direct(Op::Floor)),
    ("ceil", Ceil),
    ("mod", Mod),
    ("min", Min),
    ("max", Max),
    ("heaviside", Heaviside),
    ("table", Table),
    ("random", Random),
    ("sum", Sum),
];

/// The spellings that count only where a word has no other reading, not even as a product.
const ADDED: &[(&str, Builtin)] = &[
    ("sech", Reciprocal(Op::Cosh)),
    ("csch", Reciprocal(Op::Sinh)),
    ("cosech", Reciprocal(Op::Sinh)),
    ("coth", Reciprocal(Op::Tanh)),
    ("erf", Direct(Op::Erf)),
    ("erfc", Direct(Op::Erfc)),
    ("factorial", Factorial),
    ("dirac", Direct(Op::Impulse)),
    ("DiracDelta", Direct(Op::Impulse)),
    ("UnitStep", Heaviside),
    ("HeavisideTheta", Heaviside),
];

impl Builtin {
    pub fn added(word: &str) -> Option<Builtin> {
        ADDED.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|entry| entry.1)
    }

    pub fn named(word: &str) -> Option<Builtin> {
        BUILTINS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|entry| entry.1)
    }

    pub fn name(self) -> &'static str {
        let mut spellings = BUILTINS.iter().chain(ADDED).chain(&[("gamma", Direct(Op::Gamma))]);
        spellings.find(|entry| entry.1 == self).map_or("", |entry| entry.0)
    }

    /// The fewest and the most arguments.
    pub fn arity(self) -> (usize, usize) {
        match self {
            Random => (0, 0),
            Direct(Op::Atan2 | Op::Power) | Mod | Sum => (2, 2),
            Hypot | Min | Max => (2, usize::MAX),
            Table => (5, usize::MAX),
            _ => (1, 1),
        }
    }

    /// What `sin^-1` and the like mean.
    pub fn inverse(self) -> Option<Builtin> {
        Some(Direct(match self {
            Direct(Op::Sin) => Op::Asin,
            Direct(Op::Cos) => Op::Acos,
            Direct(Op::Tan) => Op::Atan,
            Direct(Op::Sinh) => Op::Asinh,
            Direct(Op::Cosh) => Op::Acosh,
            Direct(Op::Tanh) => Op::Atanh,
            _ => return None,
        }))
    }
}
