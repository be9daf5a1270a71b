//! Linear equations with constant coefficients: their characteristic roots, and how an output answers an input.

mod frequency;
mod function;
mod transient;

pub use frequency::{Peak, corners, frequencies, peaks};
pub use function::TransferFunction;
pub use transient::{Term, Transient, duration, impulse_response, step_response};

use crate::{Analysis, Studied, Study};
use lang::Model;
use lang::linear_form::{LinearForm, NotLinear, Operator};
use numeric::polynomial::{Polynomial, Root};
use numeric::{Complex, Interval};

/// Roots are not given if rounding may have moved one by this share of its size.
const DOUBTFUL: f64 = 1e-4;
/// The pieces into which a locus cuts its parameter's range.
const LOCUS_PIECES: u32 = 100;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle {
    NotLinear(NotLinear),
    /// The determinant of the equations is 0 for every s.
    Singular,
    /// Rounding or overflow hides the roots.
    IllConditioned,
}

/// What becomes of the solutions when nothing drives them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    Decays,
    /// No root is right of the imaginary axis, but some are on it.
    Persists,
    Grows,
}

/// The kinds of a second-order equation that has no growing solution and no root at 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Damping {
    None,
    Under,
    Critical,
    Over,
}

pub struct LinearSystem {
    pub form: LinearForm,
    /// The determinant of the equations. For one equation, its coefficients as they were typed.
    pub characteristic: Polynomial,
    pub roots: Vec<Root>,
}

/// The model as a [`LinearSystem`].
#[derive(PartialEq)]
pub struct Characteristic;

impl Analysis for Characteristic {
    type Finding = Result<LinearSystem, Obstacle>;

    fn run(&self, study: &mut Study) -> Studied<Self::Finding> {
        Ok(LinearSystem::of(&study.model))
    }
}

impl LinearSystem {
    fn of(model: &Model) -> Result<Self, Obstacle> {
        let mut form = LinearForm::of(model).map_err(Obstacle::NotLinear)?;
        // The sign of a system's determinant depends on the order of its equations, and books make it positive.
        if form.equations.len() > 1 && determinant(&form.equations).leading() < 0.0 {
            form.equations.swap(0, 1);
            form.inputs.iter_mut().for_each(|input| input.operators.swap(0, 1));
        }
        let characteristic = determinant(&form.equations);
        if characteristic.leading() == 0.0 {
            return Err(Obstacle::Singular);
        }
        Ok(Self { roots: roots(&characteristic)?, form, characteristic })
    }

    pub fn fate(&self) -> Fate {
        match self.roots.iter().map(|root| root.value.re).fold(f64::NEG_INFINITY, f64::max) {
            0.0 => Fate::Persists,
            rate if rate > 0.0 => Fate::Grows,
            _ => Fate::Decays,
        }
    }

    /// For m s² + c s + k: its kind, the natural frequency √(k/m) and the damping ratio c/(2√(mk)).
    pub fn damping(&self) -> Option<(Damping, f64, f64)> {
        let [k, c, m] = self.characteristic.coefficients()[..] else { return None };
        let kind = match self.roots[0] {
            _ if k == 0.0 || self.fate() == Fate::Grows => return None,
            Root { multiplicity: 2, .. } => Damping::Critical,
            Root { value: Complex { im: 0.0, .. }, .. } => Damping::Over,
            Root { value: Complex { re: 0.0, .. }, .. } => Damping::None,
            _ => Damping::Under,
        };
        let natural = f64::sqrt(k / m);
        Some((kind, natural, c / m / (2.0 * natural)))
    }

    /// From one of the form's inputs to one of that input's outputs. Panics if there is no such pair.
    ///
    /// # Errors
    /// If its zeros cannot be found.
    pub fn transfer(&self, input: usize, output: usize) -> Result<TransferFunction, Obstacle> {
        // With P x = Q f and y = C x + E f, the determinant of [P −Q; C E] is (E + C P⁻¹ Q) det P.
        let input = &self.form.inputs[input];
        let mut rows = self.form.equations.clone();
        for (row, operator) in rows.iter_mut().zip(&input.operators) {
            row.push(operator.iter().map(|factor| -factor).collect());
        }
        rows.push(input.outputs[output].operators.clone());
        let numerator = determinant(&rows);
        let zeros = roots(&numerator)?;
        Ok(TransferFunction::in_lowest_terms(
            [numerator, self.characteristic.clone()],
            zeros,
            self.roots.clone(),
        ))
    }
}

fn determinant(rows: &[Vec<Operator>]) -> Polynomial {
    let row = |row: &Vec<Operator>| row.iter().map(|operator| Polynomial::new(operator)).collect();
    Polynomial::determinant(&rows.iter().map(row).collect::<Vec<_>>())
}

fn roots(polynomial: &Polynomial) -> Result<Vec<Root>, Obstacle> {
    let is_sure =
        |root: &Root| root.value.norm_sqr().is_finite() && root.error <= DOUBTFUL * root.value.norm();
    let roots =
        polynomial.roots().filter(|roots| roots.iter().all(is_sure) && polynomial.leading().is_finite());
    roots.ok_or(Obstacle::IllConditioned)
}

/// The characteristic roots at even steps of a parameter.
#[derive(Clone, PartialEq)]
pub struct Locus {
    pub parameter: String,
    pub range: Interval,
}

impl Analysis for Locus {
    type Finding = Vec<Complex>;

    fn run(&self, study: &mut Study) -> Studied<Vec<Complex>> {
        let mut places = Vec::new();
        for (index, value) in (0..).zip(self.range.grid(LOCUS_PIECES)) {
            study.tick(f64::from(index) / f64::from(LOCUS_PIECES))?;
            let model = study.model.with(&[(self.parameter.clone(), value)]);
            if let Ok(Ok(system)) = model.as_ref().map(LinearSystem::of) {
                places.extend(system.roots.iter().map(|root| root.value));
            }
        }
        Ok(places)
    }
}
