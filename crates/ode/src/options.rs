//! The settings of a run, and the reasons for refusing one.

use std::fmt;

use crate::Method;

/// The most unknowns that an implicit method takes if it must factorise a full matrix. With a
/// [`Sparsity`](crate::Sparsity), the unknowns times the width of their band may come to the square of this.
pub const MAX_IMPLICIT_UNKNOWNS: usize = 500;
/// The most that stages which are solved together may have in all, in the same sense.
pub(crate) const MAX_COUPLED_UNKNOWNS: usize = 1000;

/// How the error allowed in an unknown follows its size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scaling {
    /// `atol + rtol·|y|`, in whatever units the unknown has.
    #[default]
    Absolute,
    /// The same, but `atol` shrinks in proportion for an unknown that has never been as large as 1.
    Shrinking,
    /// `rtol·|y|`, so that units do not matter. It is less if y is far from 0 beside its range, and doubles for
    /// every 19 decades that y falls below its greatest size.
    /// `atol` is a share of the unknown's greatest size, used only as it leaves 0 or comes to rest there.
    Relative,
}

/// The settings of a run. Start from `Options::default()` or [`Options::new`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Default: `auto`.
    pub method: Method,
    /// A fixed step, positive whichever way the run goes. Without it, adaptive methods adapt and the
    /// others take 1/100 of the span. For `auto`, which always adapts, it is the longest step.
    pub step: Option<f64>,
    /// The longest step of an adaptive run. Default: none, but for `auto` 1/200 of the span.
    pub longest_step: Option<f64>,
    /// Relative tolerance. Default: 1e-8.
    pub rtol: f64,
    /// Absolute tolerance. Default: 1e-10.
    pub atol: f64,
    /// How the tolerances follow the sizes of the unknowns. Default: they do not.
    pub scaling: Scaling,
    /// The most steps to accept. Default: 10 million.
    pub max_steps: u64,
    /// The most bytes of solution to store. Default: 256 MB.
    pub max_memory: usize,
    /// Round the method's arithmetic to 32 bits. For fixed-step explicit methods only.
    pub single_precision: bool,
    /// How closely in time events are located. Default: to the last bits.
    pub event_tolerance: Option<f64>,
    /// Have an adaptive run use the system's [bounds](crate::System::bound_slope), if it has any, to find what
    /// falls between its samples.
    pub bounded: bool,
    /// Keep going when events accumulate, to see what then goes wrong.
    pub ignore_zeno: bool,
    /// The length of the whole span, when this run covers a part of it. Default steps are fractions of it.
    pub whole_span: Option<f64>,
    /// The only times between rows at which the solution will be read. Elsewhere an adaptive explicit run may
    /// join its rows by straight lines, which saves `dop853` three evaluations a step. The rows are the same.
    pub read_at: Option<Vec<f64>>,
    /// With `read_at`, the rows will not be read either. A long run then keeps only those beside these times and its
    /// events, and a bounded number of others, unless it has delays.
    pub only_read: bool,
}

impl Default for Options {
    fn default() -> Self {
        Options::new(Method::default())
    }
}

impl Options {
    /// The default settings for a method.
    pub fn new(method: Method) -> Self {
        Options {
            method,
            step: None,
            longest_step: None,
            rtol: 1e-8,
            atol: 1e-10,
            scaling: Scaling::Absolute,
            max_steps: 10_000_000,
            max_memory: 256_000_000,
            single_precision: false,
            event_tolerance: None,
            bounded: false,
            ignore_zeno: false,
            whole_span: None,
            read_at: None,
            only_read: false,
        }
    }

    /// Sets a fixed step.
    pub fn with_step(self, step: f64) -> Self {
        Options { step: Some(step), ..self }
    }

    /// Sets the relative and absolute tolerances.
    pub fn with_tolerances(self, rtol: f64, atol: f64) -> Self {
        Options { rtol, atol, ..self }
    }

    /// Sets how the tolerances follow the sizes of the unknowns.
    pub fn with_scaling(self, scaling: Scaling) -> Self {
        Options { scaling, ..self }
    }

    /// Sets the most steps to accept.
    pub fn with_max_steps(self, max_steps: u64) -> Self {
        Options { max_steps, ..self }
    }
}

/// Why a run cannot start. `Display` gives a whole sentence for the user.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum SetupError {
    /// There are no unknowns.
    Empty,
    /// An end of the span is not finite.
    Span,
    /// The initial value of this unknown is not finite.
    InitialValue(usize),
    /// The step is not a positive, finite number.
    Step(f64),
    /// A tolerance is negative or not finite, or both are zero.
    Tolerance,
    /// The event tolerance is negative or not finite.
    EventTolerance,
    /// This entry of [`System::delays`](crate::System::delays) is negative, not finite, or of no unknown.
    Delay(usize),
    /// A system with delays was asked to run backward.
    BackwardDelay,
    /// Verlet's method was asked of a system with no [`second_order`](crate::System::second_order) form.
    NotSecondOrder,
    /// An implicit method was asked of this many unknowns, more than [`MAX_IMPLICIT_UNKNOWNS`], and no narrow band.
    TooManyUnknowns(usize),
    /// Single precision was asked of an adaptive or implicit run.
    SinglePrecision,
    /// A method solves several stages together, and they have too many unknowns in all.
    TooManyCoupled {
        /// The stages that are solved together.
        stages: usize,
        /// The unknowns of each.
        unknowns: usize,
    },
    /// The [`sparsity`](crate::System::sparsity) is for another number of unknowns, or has an entry beyond them.
    Sparsity,
}

impl fmt::Display for SetupError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Empty => "There is no equation to solve.",
            Self::Span => "Both ends of the span must be finite numbers.",
            Self::InitialValue(_) => "Every initial value must be a finite number.",
            Self::Step(_) => "The step must be a number greater than 0, even when the run goes backward.",
            Self::Tolerance => "Tolerances must be numbers that are not negative, and not both 0.",
            Self::EventTolerance => "The event tolerance must be a number that is not negative.",
            Self::Delay(_) => "A delay must be a number that is not negative: the future is not known yet.",
            Self::BackwardDelay => "A model with a delay cannot be solved backward in time.",
            Self::NotSecondOrder => {
                "The verlet method needs second order equations whose forces do not depend on velocity, \
                 such as x'' = -x. Try rk4."
            }
            Self::TooManyCoupled { stages, unknowns } => {
                let limit = MAX_COUPLED_UNKNOWNS / stages;
                return write!(
                    f,
                    "A method that solves {stages} stages together has a limit of {limit} unknowns, unless each \
                     equation reads only a few neighbours, and this model has {unknowns}. Try radau5."
                );
            }
            Self::TooManyUnknowns(count) => {
                return write!(
                    f,
                    "Implicit methods have a limit of {MAX_IMPLICIT_UNKNOWNS} unknowns, unless each equation reads \
                     only a few neighbours, and this model has {count} that are widely coupled. Use fewer \
                     unknowns, or try auto, which will take explicit steps: if the model is stiff, keep the span short."
                );
            }
            Self::Sparsity => "The sparsity must have one row and one column for each unknown.",
            Self::SinglePrecision => {
                "Single precision needs an explicit method with a fixed step, such as rk4."
            }
        })
    }
}

impl std::error::Error for SetupError {}
