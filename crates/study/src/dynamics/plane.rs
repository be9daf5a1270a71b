//! An autonomous system of two unknowns, as a vector field on a window of the plane.

use super::field::{Field, LINEAR, is_a_field};
use crate::Quantity;
use lang::Model;
use numeric::newton::System;
use numeric::{Interval, Point, Sort};

/// The scatter is a grid of this side, shifted by these shares of a cell off the window's lines of symmetry.
const SCATTER_SIDE: u8 = 8;
const SCATTER_SHIFT: Point = [0.47, 0.56];
/// A step must be stable over this share of the window. The rest may be beside a pole.
const STABLE_SHARE: f64 = 0.9;

#[derive(Clone)]
pub struct Plane {
    pub(super) model: Model,
    /// The place in the state of the unknown that runs across.
    pub across: usize,
    pub window: [Interval; 2],
}

/// Within one study, the model is the same.
impl PartialEq for Plane {
    fn eq(&self, other: &Self) -> bool {
        (self.across, self.window) == (other.across, other.window)
    }
}

impl Plane {
    /// `None` unless the axes are the model's only unknowns, and each point has one velocity for all time.
    pub fn new(model: &Model, axes: &[Quantity; 2], window: [Interval; 2]) -> Option<Self> {
        let resets = model.parameters().iter().any(|parameter| model.columns().contains(&parameter.name));
        let (across, up) = axes[0].unknown.zip(axes[1].unknown)?;
        let suits = model.unknowns().len() == 2 && is_a_field(model) && !resets && across != up;
        suits.then(|| Self { model: model.clone(), across, window })
    }

    /// The same field, seen through another window.
    pub fn through(&self, window: [Interval; 2]) -> Self {
        Self { window, ..self.clone() }
    }

    /// The same window on the model with other values.
    pub(super) fn of(&self, model: &Model) -> Self {
        Self { model: model.clone(), ..self.clone() }
    }

    pub fn equations(&self) -> Field<'_> {
        let axes = vec![self.across, 1 - self.across];
        Field { model: &self.model, unknowns: axes.clone(), rates: axes, scales: self.widths().into() }
    }

    /// Turns a point into a state, or a state into a point.
    pub fn ordered(&self, pair: &[f64]) -> Point {
        [pair[self.across], pair[1 - self.across]]
    }

    pub fn start(&self) -> Point {
        self.ordered(self.model.initial_state())
    }

    pub fn field(&self, at: Point) -> Point {
        let mut rates = [0.0; 2];
        self.model.slope(self.model.initial_time(), &self.ordered(&at), &mut rates);
        self.ordered(&rates)
    }

    pub(super) fn jacobian(&self, at: Point) -> [f64; 4] {
        let entries = self.equations().jacobian(&at);
        std::array::from_fn(|k| entries[k])
    }

    pub fn value(&self, quantity: &Quantity, at: Point) -> f64 {
        quantity.formula.value(self.model.initial_time(), &self.ordered(&at))
    }

    pub fn widths(&self) -> Point {
        self.window.map(Interval::width)
    }

    pub fn middle(&self) -> Point {
        self.window.map(|side| side.at(0.5))
    }

    /// The length of a vector, where the window is one unit each way.
    pub fn length(&self, vector: Point) -> f64 {
        let (across, up) = (vector[0] / self.window[0].width(), vector[1] / self.window[1].width());
        (across * across + up * up).sqrt()
    }

    pub fn distance(&self, from: Point, to: Point) -> f64 {
        self.length([to[0] - from[0], to[1] - from[1]])
    }

    /// Whether a point is in the window, grown on each side by the share `margin`.
    pub fn holds(&self, at: Point, margin: f64) -> bool {
        (0..2).all(|axis| (at[axis] - self.middle()[axis]).abs() <= (0.5 + margin) * self.widths()[axis])
    }

    /// Points spread over the window.
    pub fn scatter(&self) -> impl Iterator<Item = Point> {
        let place = |axis: usize, index: u8| {
            self.window[axis].at((f64::from(index) + SCATTER_SHIFT[axis]) / f64::from(SCATTER_SIDE))
        };
        (0..SCATTER_SIDE).flat_map(move |j| (0..SCATTER_SIDE).map(move |i| [place(0, i), place(1, j)]))
    }

    /// Whether one linearisation holds all over the window. A jump such as `sign` does not show in the Jacobian.
    pub fn is_linear(&self) -> bool {
        let (middle, widths) = (self.middle(), self.widths());
        let (rates, matrix) = (self.field(middle), self.jacobian(middle));
        let fits = |at: Point, row: usize| {
            let (a, b) = (matrix[2 * row], matrix[2 * row + 1]);
            let predicted = rates[row] + a * (at[0] - middle[0]) + b * (at[1] - middle[1]);
            let size = rates[row].abs() + a.abs() * widths[0] + b.abs() * widths[1];
            (self.field(at)[row] - predicted).abs() <= LINEAR * size
        };
        self.scatter().all(|at| self.jacobian(at) == matrix && fits(at, 0) && fits(at, 1))
    }

    /// The time in which a point of middling speed goes `distance`, or less if a step of RK4 would be unstable.
    /// `None` if nothing moves.
    pub fn step_for(&self, distance: f64) -> Option<f64> {
        let [width, height] = self.widths();
        let speed = self.quantile(0.5, &|at| self.length(self.field(at)))?;
        let stiffness = self.quantile(STABLE_SHARE, &|at| {
            let [a, b, c, d] = self.jacobian(at).map(f64::abs);
            (a + b * height / width).max(c * width / height + d)
        });
        Some((distance / speed).min(stiffness.map_or(f64::MAX, f64::recip)))
    }

    /// Of the values over the window that are finite and above 0.
    fn quantile(&self, share: f64, value: &dyn Fn(Point) -> f64) -> Option<f64> {
        let mut values: Vec<f64> = self.scatter().map(value).filter(|value| value.is_normal()).collect();
        values.order_by(f64::total_cmp);
        values.get((share * values.len() as f64) as usize).copied()
    }
}
