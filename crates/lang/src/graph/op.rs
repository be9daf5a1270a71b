//! The operations that a model is made of.

/// A node's three fields hold its operands first, then any data named here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u32)]
pub enum Op {
    /// Data: the low and high bits.
    Number,
    /// Data: its index, and 1 if an action sets it.
    Parameter,
    Time,
    /// The index of the present mode.
    Mode,
    /// The index of the event that is firing.
    Firing,
    /// Data: an unknown, and a signed order of derivative or shift. Gone once the model is closed.
    Unknown,
    /// Data: an index into the state.
    State,
    /// Data: an index into the direction along which the Jacobian is taken.
    Direction,
    /// Data: a number of its own. Stands for a function's argument while the function is differentiated.
    Symbol,
    /// Data: which draw, and a signed shift in steps.
    Random,
    /// Operand: the lag. Data: as for `Unknown`.
    Lagged,
    /// Operand: the lag. Data: an index into the state.
    Delayed,
    /// Operand: where. Data: the table, and the order of derivative.
    Table,
    /// Operands: a condition that is 0 or 1, then the value if 1 and the value if 0.
    Select,

    // Switches. These alone jump, so freezing them makes a step smooth.
    Positive,
    NotNegative,
    Sign,
    Floor,

    Add,
    Subtract,
    Multiply,
    /// A product that is 0 whenever the first factor is, so that what does not change adds no NaN to a derivative.
    Scale,
    Divide,
    Power,
    /// |a|ᵇ, and the same with the sign of a: the real values of a power such as 2/3, and of one such as 1/3.
    EvenPower,
    OddPower,
    /// The second operand is its order, a number.
    Polygamma,
    Atan2,
    Hypot,
    /// 1 or 0, for values that do not vary continuously.
    Same,

    Negate,
    Sqrt,
    Cbrt,
    Exp,
    Ln,
    Log10,
    Log2,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Sinh,
    Cosh,
    Tanh,
    Asinh,
    Acosh,
    Atanh,
    Erf,
    Erfc,
    Gamma,

    // These are 0 at almost every time, and gone once the model is built.
    /// Dirac's δ.
    Impulse,
    /// The impulses in the operand's derivative.
    Jumps,
}

impl Op {
    pub fn operands(self) -> usize {
        use Op::*;
        match self {
            Number | Parameter | Time | Mode | Firing | Unknown | State | Direction | Symbol | Random => 0,
            Add | Subtract | Multiply | Scale | Divide | Power | Atan2 | Hypot | Same => 2,
            EvenPower | OddPower | Polygamma => 2,
            Select => 3,
            _ => 1,
        }
    }

    pub fn is_switch(self) -> bool {
        matches!(self, Op::Positive | Op::NotNegative | Op::Sign | Op::Floor)
    }

    /// The value of an operation that needs only its operands. NaN passes through all but `Scale`.
    #[inline(always)]
    pub fn apply(self, a: f64, b: f64) -> f64 {
        use Op::*;
        match self {
            Add => a + b,
            Subtract => a - b,
            Multiply => a * b,
            Divide => a / b,
            Negate => -a,
            Scale if a == 0.0 => 0.0,
            Scale => a * b,
            Sqrt => a.sqrt(),
            _ => self.apply_slowly(a, b),
        }
    }

    fn apply_slowly(self, a: f64, b: f64) -> f64 {
        use Op::*;
        match self {
            _ if a.is_nan() => f64::NAN,
            Power | Hypot | Same if b.is_nan() => f64::NAN,
            Positive => f64::from(a > 0.0),
            NotNegative => f64::from(a >= 0.0),
            Sign => f64::from(a > 0.0) - f64::from(a < 0.0),
            Floor => a.floor(),
            Same => f64::from(a == b),
            // The power in every inverse-square law, at a fraction of the cost of `pow`.
            Power if b == 1.5 => a * a.sqrt(),
            Power if b == -1.5 => 1.0 / (a * a.sqrt()),
            Power => libm::pow(a, b),
            EvenPower => libm::pow(a.abs(), b),
            OddPower => libm::pow(a.abs(), b).copysign(a),
            Polygamma => numeric::polygamma::polygamma(b as u32, a),
            Atan2 => libm::atan2(a, b),
            Hypot => libm::hypot(a, b),
            Cbrt => libm::cbrt(a),
            Exp => libm::exp(a),
            Ln => libm::log(a),
            Log10 => libm::log10(a),
            Log2 => libm::log2(a),
            Sin => libm::sin(a),
            Cos => libm::cos(a),
            Tan => libm::tan(a),
            Asin => libm::asin(a),
            Acos => libm::acos(a),
            Atan => libm::atan(a),
            Sinh => libm::sinh(a),
            Cosh => libm::cosh(a),
            Tanh => libm::tanh(a),
            Asinh => libm::asinh(a),
            Acosh => libm::acosh(a),
            Atanh => libm::atanh(a),
            Erf => libm::erf(a),
            Erfc => libm::erfc(a),
            Gamma => libm::tgamma(a),
            _ => f64::NAN,
        }
    }

    /// How far a switch's operand is inside the branch at which the switch is frozen.
    pub fn margin(self, operand: f64, branch: f64) -> f64 {
        match self {
            _ if operand.is_nan() || branch.is_nan() => f64::NAN,
            Op::Floor => (operand - branch).min(branch + 1.0 - operand),
            Op::Sign if branch == 0.0 => -operand.abs(),
            _ if branch > 0.0 => operand,
            _ => -operand,
        }
    }
}

/// A number uniform on [0, 1) that depends only on the seed, the step and which draw it is.
pub fn random(seed: u64, step: f64, draw: u32) -> f64 {
    let mix = numeric::split_mix::draw;
    let bits = mix(mix(mix(seed) ^ step as i64 as u64) ^ u64::from(draw));
    (bits >> 11) as f64 / (1u64 << 53) as f64
}
