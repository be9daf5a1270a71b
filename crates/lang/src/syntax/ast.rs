//! Statements and expressions as read. Sums and products are flat, so only nesting makes a tree deep.

use ode::Direction;

use super::builtin::Builtin;
use super::scope::Name;
use crate::diagnostic::Span;

#[derive(Clone, Debug)]
pub struct Expr {
    pub form: Box<Form>,
    /// With its brackets, if it has any.
    pub span: Span,
    pub bracketed: bool,
}

#[derive(Clone, Debug)]
pub enum Form {
    Number(f64),
    Constant(Constant),
    Independent,
    Local(Name),
    Reference(Reference),
    Negative(Expr),
    /// The first term is never inverted.
    Sum(Vec<Part>),
    /// The first factor is never inverted.
    Product(Vec<Part>),
    Power(Expr, Expr),
    /// Primes on something other than a name.
    Derivative(Expr, u32),
    Builtin(Builtin, Vec<Expr>),
    Call {
        function: Name,
        primes: u32,
        arguments: Vec<Expr>,
    },
    Compare(Expr, Vec<(Relation, Expr)>),
    Not(Expr),
    All(Vec<Expr>),
    Any(Vec<Expr>),
    If {
        condition: Expr,
        then: Expr,
        otherwise: Expr,
    },
    SumOver(Loop, Expr),
    /// Rows of equal length. These two are gone once `matrices` has written the model out.
    Matrix(Vec<Vec<Expr>>),
    Transpose(Expr),
}

/// A term that is added or subtracted, or a factor that multiplies or divides.
#[derive(Clone, Debug)]
pub struct Part {
    pub inverted: bool,
    pub expr: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constant {
    E,
    Pi,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
}

/// `x`, `x'`, `v[k]`, `y(t - 1)` or, in an initial value, `y(0)`.
#[derive(Clone, Debug)]
pub struct Reference {
    pub name: Name,
    pub index: Option<Expr>,
    pub primes: u32,
    pub at: Option<Expr>,
    pub span: Span,
}

/// `k in 1..n`
#[derive(Clone, Debug)]
pub struct Loop {
    pub index: Name,
    pub range: Interval,
}

#[derive(Clone, Debug)]
pub struct Interval {
    pub from: Expr,
    pub to: Expr,
}

#[derive(Clone, Debug)]
pub struct Statement {
    /// The `for`s in front of it, outermost first.
    pub loops: Vec<Loop>,
    pub body: Body,
    pub span: Span,
    /// The trailing comment.
    pub label: Option<String>,
    pub readings: Vec<Reading>,
}

/// A choice between two readings of some text, which the expression alone does not show.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    pub span: Span,
    /// The name on which the choice turned.
    pub name: Span,
    pub read_as: ReadAs,
}

#[derive(Clone, Copy, Debug)]
pub enum ReadAs {
    /// `E(t)` for a parameter, or `f(y)` for a quantity.
    Name,
    /// `1.2 x 10^-4`
    Number(f64),
    /// `y(t - y)`
    ProductNotDelay,
    /// `f(y)`, where f depends on more than y.
    ProductNotCall,
    /// `1.2 x 10^-4`, where the model has an x.
    ProductNotNumber,
    /// `y^(4)`
    Derivative(u32),
    Power,
    /// The `y^(2)` of `y^(4) + y^(2) = 0`.
    PowerBesideDerivative(u32),
    /// `u(t - 2)`, `δ(t)` or `gamma(x)`.
    Function(Builtin),
    /// The `y` of a differential form, whose `x` is the reading's name.
    FunctionOf,
    /// The `D` of `(D + 1)y`.
    Operator,
    /// `t > 0`, as a statement.
    Remark,
    /// `with h = 0.1`
    ParameterNotStep,
    /// The `12.` of `12. y' = y`, or an equation's number after it.
    ProductNotLabel,
    /// `e−2t`
    NoExponent,
}

#[derive(Clone, Debug)]
pub enum Body {
    Define {
        targets: Vec<Reference>,
        value: Expr,
        range: Option<Interval>,
    },
    Function {
        name: Name,
        arguments: Vec<Name>,
        value: Expr,
    },
    Equation {
        left: Expr,
        right: Expr,
    },
    /// Each target's time is its `at` or, in a difference equation, its `index`.
    Initial {
        targets: Vec<Reference>,
        value: Expr,
    },
    /// `y'(1) + y(1) = 0`
    Condition {
        left: Expr,
        right: Expr,
    },
    Find {
        target: Reference,
        value: Expr,
    },
    /// A whole curve or, if the target has an `at`, one value.
    Guess {
        target: Reference,
        value: Expr,
    },
    Span(Interval),
    /// `x in -4..4`, for an unknown.
    Window {
        target: Reference,
        ends: Interval,
    },
    Exact {
        target: Reference,
        value: Expr,
    },
    /// An `exact` line that is not solved for its unknown.
    Implicit {
        left: Expr,
        right: Expr,
    },
    History {
        target: Reference,
        value: Expr,
    },
    When {
        guard: Expr,
        direction: Direction,
        level: Expr,
        actions: Vec<Action>,
    },
    Mode(Name),
    End,
    Start {
        mode: (Name, Span),
        condition: Option<Expr>,
    },
}

#[derive(Clone, Debug)]
pub enum Action {
    Set(Reference, Expr),
    Goto(Name, Span),
    Stop,
    Record,
}

impl Statement {
    pub fn is_answer(&self) -> bool {
        matches!(self.body, Body::Exact { .. } | Body::Implicit { .. })
    }
}

impl Body {
    /// The expressions in it that may hold unknowns.
    pub fn expressions(&self) -> Vec<&Expr> {
        match self {
            Body::Define { value, .. } | Body::Function { value, .. } => vec![value],
            Body::Equation { left, right } => vec![left, right],
            Body::When { guard, level, actions, .. } => {
                let values = actions
                    .iter()
                    .filter_map(|action| if let Action::Set(_, value) = action { Some(value) } else { None });
                [guard, level].into_iter().chain(values).collect()
            }
            _ => Vec::new(),
        }
    }
}

impl Expr {
    pub fn new(form: Form, span: Span) -> Expr {
        Expr { form: Box::new(form), span, bracketed: false }
    }

    /// Whether the test holds for this expression or any inside it.
    pub fn any(&self, test: &mut dyn FnMut(&Expr) -> bool) -> bool {
        let mut pending = vec![self];
        while let Some(expr) = pending.pop() {
            if test(expr) {
                return true;
            }
            match &*expr.form {
                Form::Number(_) | Form::Constant(_) | Form::Independent | Form::Local(_) => {}
                Form::Reference(reference) => pending.extend(reference.index.iter().chain(&reference.at)),
                Form::Negative(inner) | Form::Not(inner) | Form::Derivative(inner, _) => pending.push(inner),
                Form::Sum(parts) | Form::Product(parts) => {
                    pending.extend(parts.iter().map(|part| &part.expr))
                }
                Form::Power(base, exponent) => pending.extend([base, exponent]),
                Form::Builtin(_, list)
                | Form::Call { arguments: list, .. }
                | Form::All(list)
                | Form::Any(list) => pending.extend(list),
                Form::Compare(first, rest) => pending.extend(rest.iter().map(|link| &link.1).chain([first])),
                Form::If { condition, then, otherwise } => pending.extend([condition, then, otherwise]),
                Form::Matrix(rows) => pending.extend(rows.iter().flatten()),
                Form::Transpose(inner) => pending.push(inner),
                Form::SumOver(over, term) => pending.extend([&over.range.from, &over.range.to, term]),
            }
        }
        false
    }

    /// Whether it is made of numbers alone, as `-1` and `pi/2` are.
    pub fn is_literal(&self) -> bool {
        !self.any(&mut |expr| {
            use Form::*;
            matches!(
                *expr.form,
                Independent
                    | Local(_)
                    | Reference(_)
                    | Call { .. }
                    | Builtin(super::builtin::Builtin::Random, _)
            )
        })
    }

    /// The value of a number with or without a minus sign.
    pub fn signed_number(&self) -> Option<f64> {
        match &*self.form {
            Form::Number(value) => Some(*value),
            Form::Negative(inner) => inner.signed_number().map(|value| -value),
            _ => None,
        }
    }
}
