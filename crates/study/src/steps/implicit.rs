//! The equation that a step of backward Euler, the trapezoid rule or BDF2 solves: Y = known + γh·f(t + h, Y).

use super::attempt::{Attempt, slope};
use lang::Model;
use ode::Method;

/// `[known, γh]` for an unknown that starts at `y` with `slope`, and was `previous` a step before.
pub fn implicit_form(step: &Attempt, y: f64, slope: f64, previous: f64) -> Option<[f64; 2]> {
    match step.kind() {
        Method::BACKWARD_EULER => Some([y, step.h]),
        Method::TRAPEZOID => Some([y + step.h * slope / 2.0, step.h / 2.0]),
        Method::BDF2 => Some([y + (y - previous) / 3.0, 2.0 * step.h / 3.0]),
        _ => None,
    }
}

pub struct Equation {
    model: Model,
    start: Vec<f64>,
    /// The [`implicit_form`] of each unknown.
    forms: Vec<[f64; 2]>,
    end: f64,
}

impl Equation {
    /// That of the last of some consecutive steps. Radau has none, as it solves for three stages at once, and a
    /// delay or an event puts `f` out of reach.
    pub fn of(model: &Model, steps: &[Attempt]) -> Option<Self> {
        let (step, earlier) = steps.split_last().filter(|_| !model.has_delays() && !model.has_events())?;
        let (y, previous) = (&step.state, &earlier.last().unwrap_or(step).state);
        let slope = slope(model, step.from[0], y);
        let forms = (0..y.len()).map(|i| implicit_form(step, y[i], slope[i], previous[i]));
        let forms = forms.collect::<Option<_>>()?;
        Some(Self { model: model.clone(), start: y.clone(), forms, end: step.to[0] })
    }

    fn right_side(&self, guess: &[f64]) -> Vec<f64> {
        let slope = slope(&self.model, self.end, guess);
        self.forms.iter().zip(slope).map(|([known, weight], slope)| known + weight * slope).collect()
    }

    /// G(Y), in a model of one unknown.
    pub fn residual(&self, guess: f64) -> f64 {
        guess - self.right_side(&[guess])[0]
    }

    /// Fixed-point iteration from the step's start: the size of the residual in each round.
    pub fn substitution(&self) -> impl Iterator<Item = f64> {
        let mut guess = self.start.clone();
        std::iter::repeat_with(move || {
            let old = std::mem::take(&mut guess);
            guess = self.right_side(&old);
            old.iter().zip(&guess).map(|(old, new)| (old - new).abs()).max_by(f64::total_cmp).unwrap_or(0.0)
        })
    }
}
