//! Further evidence on an equilibrium whose linearisation is a centre: the first Lyapunov coefficient, and then the
//! return map, which shows whether an orbit comes back nearer or further after a turn.

use super::field::{Field, jacobian};
use super::lyapunov::Lyapunov;
use super::orbits::drift_in_a_turn;
use super::plane::Plane;
use crate::{Analysis, Studied, Study};
use lang::Model;
use numeric::linear::largest;
use numeric::newton::System;
use numeric::{Interval, Point};
use std::f64::consts::TAU;

/// The first orbit is as wide as leaves the nonlinear terms this share of the linear ones.
const NONLINEAR: f64 = 0.1;
/// It is sought between these radii, and beyond the last share of the equilibrium's distance from 0.
const RADII: [f64; 3] = [1e-12, 1e12, 1e-7];
const MOST_HALVINGS: i32 = 9;
/// A drift below this share of the radius, or of the distance from 0 if that is more, is the solver's error.
const CLOSED: f64 = 1e-10;
/// Above this, the solver's error could hide a slow spiral.
const COARSEST: f64 = 1e-6;
/// A drift that falls from this to nothing in one halving is not that of a smooth field.
const ABRUPT: f64 = 1e-3;
/// Halving the radius quarters the drift of a cubic term. One that falls less, as that of v|v| does, outweighs it.
const CUBIC_FALL: f64 = 3.0;
/// An orbit is followed for so many periods of the linearisation.
const PERIODS: f64 = 1.6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Evidence {
    /// The first Lyapunov coefficient, which is negative if small orbits shrink.
    Lyapunov(f64),
    /// The share by which the smallest orbit that does not close grows in a turn.
    Drift(f64),
    /// Orbits come back to within this share of their size.
    Closed(f64),
}

/// What decides the equilibrium at this state, which has one pair of imaginary eigenvalues.
pub struct EvidenceAt(pub Vec<f64>);

/// Two searches may find one equilibrium with different last digits.
impl PartialEq for EvidenceAt {
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(a, b)| (a - b).abs() <= 1e-12 * a.abs())
    }
}

impl Analysis for EvidenceAt {
    type Finding = Option<Evidence>;

    fn run(&self, study: &mut Study) -> Studied<Option<Evidence>> {
        let model = study.model.clone();
        if model.has_events() {
            return Ok(None);
        }
        let lyapunov = Lyapunov::at(&model, &self.0).filter(|found| found.is_damping().is_some());
        let by_formula = lyapunov.map(|found| Evidence::Lyapunov(found.coefficient));
        let Ok(centre) = Point::try_from(&self.0[..]) else { return Ok(by_formula) };
        let (drifts, closure) = drifts(study, &Ellipses::round(&model, centre))?;
        Ok(match (&drifts[..], by_formula) {
            (&[.., wider, last], Some(Evidence::Lyapunov(coefficient)))
                if last * coefficient < 0.0 && (1.0..CUBIC_FALL).contains(&(wider / last)) =>
            {
                Some(Evidence::Drift(last))
            }
            (_, Some(_)) => by_formula,
            ([], _) => closure.map(Evidence::Closed),
            (&[.., last], _) => (closure.is_none() || last.abs() < ABRUPT).then_some(Evidence::Drift(last)),
        })
    }
}

/// The drifts of ever smaller orbits that do not close, and how nearly the next one does, if it does.
fn drifts(study: &mut Study, ellipses: &Ellipses) -> Studied<(Vec<f64>, Option<f64>)> {
    let (mut drifts, widest) = (Vec::new(), ellipses.widest());
    for halvings in 0..=MOST_HALVINGS {
        let radius = libm::scalbn(widest, -halvings);
        let error = CLOSED * (ellipses.remoteness() / radius).max(1.0);
        if error > COARSEST {
            break;
        }
        let (start, time) = (ellipses.point(radius, 1.0), PERIODS * TAU / ellipses.frequency);
        match drift_in_a_turn(study, &ellipses.plane(radius), start, time)? {
            Some(drift) if drift.abs() > error => drifts.push(drift),
            // The first may happen to be a limit cycle.
            Some(_) if halvings > 0 => return Ok((drifts, Some(error))),
            _ => {}
        }
    }
    Ok((drifts, None))
}

/// The orbits of the linearisation. They are circles in coordinates (u, v) along (1, 0) and `second`.
struct Ellipses<'a> {
    model: &'a Model,
    centre: Point,
    frequency: f64,
    second: Point,
}

impl<'a> Ellipses<'a> {
    fn round(model: &'a Model, centre: Point) -> Self {
        let matrix = jacobian(model, &centre);
        let frequency = (matrix[0] * matrix[3] - matrix[1] * matrix[2]).sqrt();
        Self { model, centre, frequency, second: [matrix[0] / frequency, matrix[2] / frequency] }
    }

    fn point(&self, radius: f64, angle: f64) -> Point {
        let (u, v) = (radius * libm::cos(angle), radius * libm::sin(angle));
        [self.centre[0] + u + v * self.second[0], self.centre[1] + v * self.second[1]]
    }

    /// How far the ellipse of radius 1 reaches along each axis.
    fn reach(&self) -> Point {
        [libm::hypot(1.0, self.second[0]), self.second[1].abs()]
    }

    /// The radius at which an ellipse is as large as the centre's coordinates.
    fn remoteness(&self) -> f64 {
        largest(&[0, 1].map(|axis| self.centre[axis] / self.reach()[axis]))
    }

    fn plane(&self, radius: f64) -> Plane {
        let side = |axis: usize| {
            let reach = radius * self.reach()[axis];
            Interval::new(self.centre[axis] - reach, self.centre[axis] + reach)
        };
        Plane { model: self.model.clone(), across: 0, window: [0, 1].map(side) }
    }

    fn widest(&self) -> f64 {
        let field = Field::whole(self.model, Vec::new());
        let is_mild = |radius: f64| {
            (1..=6).map(f64::from).all(|angle| {
                let rates = field.values(&self.point(radius, angle));
                let v = rates[1] / self.second[1];
                let [u, v] = [rates[0] - v * self.second[0], v].map(|rate| rate / (self.frequency * radius));
                libm::hypot(u + libm::sin(angle), v - libm::cos(angle)) <= NONLINEAR
            })
        };
        let mut radius = RADII[0].max(RADII[2] * self.remoteness());
        while radius < RADII[1] && is_mild(2.0 * radius) {
            radius *= 2.0;
        }
        radius
    }
}
