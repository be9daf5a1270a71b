//! The curves from which a boundary-value problem is solved, in the order in which they are tried.

use numeric::linear::{CompletePivoting, all_finite, largest};
use ode::boundary::{Guess, Sketch};

use crate::boundary::Boundary;
use crate::run::{Run, Settings};

const COEFFICIENTS: usize = 8;
/// Each power weighs this much beside the one below, so that elimination meets the conditions with the lowest.
const PREFERENCE: f64 = 0.05;
const NEGLIGIBLE: f64 = 1e-13;
/// Newton's steps towards conditions that are not linear.
const FITTING_STEPS: usize = 6;
/// If the plain guess fails, a level and an arch are added to it, in units of its size.
const VARIATIONS: [[f64; 2]; 7] =
    [[1.0, 0.0], [0.0, 1.0], [0.0, -1.0], [-1.0, 0.0], [0.0, 5.0], [0.0, -5.0], [0.0, 30.0]];
const SHOT_TOLERANCE: f64 = 1e-6;
const MOST_SHOT_STEPS: u64 = 5000;

/// The typed curves, and for each other unknown a polynomial in the share of the way between the outermost points.
struct Polynomials {
    boundary: Boundary,
    /// `COEFFICIENTS` for each entry of the state. A derivative reads those of its unknown.
    coefficients: Vec<f64>,
}

impl Polynomials {
    /// The nearest to a level and an arch that meet the conditions and the guessed values, as far as any do.
    fn fitted(boundary: &Boundary, [level, arch]: [f64; 2]) -> Self {
        let (n, points) = (boundary.model().unknowns().len(), &boundary.model().start.points);
        let first: [f64; COEFFICIENTS] =
            std::array::from_fn(|k| *[level, 4.0 * arch, -4.0 * arch].get(k).unwrap_or(&0.0));
        let mut curves = Self { boundary: boundary.clone(), coefficients: first.repeat(n) };
        let weight = |column: usize| PREFERENCE.powi((column % COEFFICIENTS) as i32);
        for _ in 0..FITTING_STEPS {
            let states: Vec<f64> = points.iter().flat_map(|&t| curves.at(t)).collect();
            let (misses, width) = (boundary.all_misses(&states), curves.coefficients.len());
            let mut matrix = vec![0.0; misses.len() * width];
            for (row, by_state) in
                matrix.chunks_mut(width).zip(boundary.all_derivatives(&states).chunks(states.len()))
            {
                for (k, entry) in
                    by_state.iter().enumerate().filter(|(k, _)| !boundary.shape().is_guessed[k % n])
                {
                    curves
                        .terms(k % n, points[k / n])
                        .for_each(|(column, term)| row[column] += entry * term * weight(column));
                }
            }
            let (change, _) = CompletePivoting::new(matrix, width, NEGLIGIBLE).solve(&misses);
            if !all_finite(&change) || largest(&change) <= NEGLIGIBLE * largest(&curves.coefficients) {
                break;
            }
            (0..width).for_each(|column| curves.coefficients[column] -= weight(column) * change[column]);
        }
        curves
    }

    /// The coefficients that an entry of the state reads, each with its factor at a time.
    fn terms(&self, entry: usize, t: f64) -> impl Iterator<Item = (usize, f64)> + use<> {
        let ((from, to), primes) = (self.boundary.ends(), self.boundary.shape().primes[entry] as usize);
        let length = if from < to { to - from } else { 1.0 };
        (primes..COEFFICIENTS).map(move |power| {
            let factor: f64 = (0..primes).map(|k| (power - k) as f64 / length).product();
            (
                (entry - primes) * COEFFICIENTS + power,
                factor * ((t - from) / length).powi((power - primes) as i32),
            )
        })
    }

    fn at(&self, t: f64) -> Vec<f64> {
        let shape = self.boundary.shape();
        let mut state = shape.curves.values(&self.boundary.model().inputs(t, &[]));
        for (entry, value) in state.iter_mut().enumerate() {
            if !shape.is_guessed[entry] {
                *value = self.terms(entry, t).map(|(column, term)| term * self.coefficients[column]).sum();
            } else if !value.is_finite() {
                // As the slope of a root has none at its start.
                *value = 0.0;
            }
        }
        state
    }

    fn sketch(self) -> Sketch {
        Box::new(move |t, out| out.copy_from_slice(&self.at(t)))
    }
}

pub fn first_guess(boundary: &Boundary, t: f64) -> Vec<f64> {
    Polynomials::fitted(boundary, [0.0; 2]).at(t)
}

/// The solution that leaves a point as the plain guess does, if it reaches both ends.
fn shot(boundary: &Boundary, t: f64) -> Option<Guess> {
    let (from, to) = boundary.ends();
    let model = boundary.model().starting_from(t, &first_guess(boundary, t), (from.min(t), to.max(t)));
    let settings = Settings {
        rtol: Some(SHOT_TOLERANCE),
        max_steps: Some(MOST_SHOT_STEPS),
        check: Some(false),
        ..Settings::default()
    };
    let solved = Run::new(&model, &settings).ok().filter(|_| from < to)?.complete();
    solved
        .outcome
        .kind
        .is_success()
        .then(|| Guess::Direct(Box::new(move |t, out| _ = solved.state_at(t, out))))
}

#[derive(Clone, Copy)]
enum Plan {
    Shot(f64),
    Direct([f64; 2]),
    Gradual([f64; 2]),
}

pub fn all(boundary: &Boundary) -> Box<dyn Iterator<Item = Guess>> {
    let (shape, points) = (boundary.shape(), &boundary.model().start.points);
    let rules_at = |point: &usize| shape.rules.iter().filter(|rule| rule.point == Some(*point)).count();
    let anchor = (0..points.len()).rev().max_by_key(rules_at).unwrap_or(0);
    let mut plans = vec![Plan::Direct([0.0; 2]), Plan::Gradual([0.0; 2])];
    // If the guesses complete a set of initial values, the solution from those is the one that is meant.
    let open = shape.is_guessed.iter().filter(|&&is_guessed| !is_guessed).count();
    let is_meant =
        rules_at(&anchor) >= open && open + shape.found.len() == shape.primes.len() && !shape.is_linear;
    plans.insert(if is_meant { 0 } else { plans.len() }, Plan::Shot(points[anchor]));
    let plain = Polynomials::fitted(boundary, [0.0; 2]);
    let size = Some(largest(&plain.coefficients)).filter(|size| size.is_normal()).unwrap_or(1.0);
    let variations = VARIATIONS.map(|shape| shape.map(|share| share * size));
    plans.extend(
        variations.map(Plan::Direct).into_iter().chain([Plan::Gradual(variations[0])]).filter(|_| open > 0),
    );
    let boundary = boundary.clone();
    Box::new(plans.into_iter().filter_map(move |plan| match plan {
        Plan::Shot(t) => shot(&boundary, t),
        Plan::Direct(shape) => Some(Guess::Direct(Polynomials::fitted(&boundary, shape).sketch())),
        Plan::Gradual(shape) => Some(Guess::Gradual(Polynomials::fitted(&boundary, shape).sketch())),
    }))
}
