//! A model as linear equations with constant coefficients, P(D) x = Q(D) f, with D the derivative.

use crate::build::Builder;
use crate::model::Model;

/// A polynomial in D, from the constant up.
pub type Operator = Vec<f64>;

/// The equations as they were typed, before any is divided by its leading coefficient.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LinearForm {
    /// A row for each equation, and a column for each unknown.
    pub equations: Vec<Vec<Operator>>,
    /// Never empty. The likeliest comes first.
    pub inputs: Vec<Input>,
}

/// Something that drives the equations, or could.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Input {
    pub entry: Entry,
    /// How it acts on the right of each equation.
    pub operators: Vec<Operator>,
    /// Its frequency, if it is a pure sinusoid.
    pub frequency: Option<f64>,
    /// Whether it is all the forcing that the model has.
    pub is_alone: bool,
    /// The model's columns that are linear in the unknowns and in this input.
    pub outputs: Vec<Output>,
}

/// What an input is in the text.
#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    /// A function or a quantity that depends on time alone.
    Named(String),
    /// All the terms of an equation that hold no unknown, moved to its right. `mathml` is their sum, if it can be written.
    Forcing { equation: usize, mathml: Option<String> },
    /// A term that is added on the right of an equation that has no forcing.
    Added { equation: usize },
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    pub name: String,
    /// One for each unknown, and then one for the input.
    pub operators: Vec<Operator>,
}

/// Why a model has no linear form.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NotLinear {
    Discrete,
    Delays,
    /// Modes, or events that set something.
    Events,
    /// With the line of the first equation that is so.
    Nonlinear(usize),
    Varying(usize),
    /// A coefficient has no finite value.
    Undefined(usize),
    /// A constant is left for boundary conditions to fix.
    UnknownConstant,
    TooLarge,
}

impl LinearForm {
    /// The most equations, and the highest order of them all together.
    pub const MOST: [usize; 2] = [12, 24];

    /// At the present values of the parameters.
    pub fn of(model: &Model) -> Result<LinearForm, NotLinear> {
        let acts = model.shape.events.iter().any(|event| !event.is_impulse() && !event.sets.is_empty());
        let obstacles = [
            (model.is_discrete(), NotLinear::Discrete),
            (model.has_delays(), NotLinear::Delays),
            (acts || !model.modes().is_empty(), NotLinear::Events),
            (model.unknowns().len() > Self::MOST[1], NotLinear::TooLarge),
        ];
        match obstacles.into_iter().find(|obstacle| obstacle.0) {
            Some((_, obstacle)) => Err(obstacle),
            None => Builder::linear_form(model),
        }
    }
}
