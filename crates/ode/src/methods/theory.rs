//! What follows from a method's coefficients. Each finding is worked out when it is first asked for.

use std::sync::OnceLock;

use numeric::rounding::round_to;

use super::order::Order;
use super::recurrence::Recurrence;
use super::scheme::{MAX_STAGES, Scheme};
use super::stability;
use crate::Complex;

/// A method's formula, with its order and stability.
#[derive(Debug)]
pub struct Theory {
    scheme: Scheme,
    /// The weights of the slopes in the result, in the order that a step keeps them.
    pub(super) weights: Vec<f64>,
    /// Whether it is an explicit Runge–Kutta method.
    pub(super) is_explicit_tableau: bool,
    order: OnceLock<Order>,
    recurrence: OnceLock<Recurrence>,
    real_reach: OnceLock<Option<f64>>,
    is_a_stable: OnceLock<bool>,
}

impl Theory {
    /// The theory of any scheme, whether or not it is made a [`Method`](crate::Method).
    pub fn new(scheme: Scheme) -> Theory {
        let (order, recurrence, real_reach, is_a_stable) = Default::default();
        let weights = scheme.result().in_slots();
        let is_explicit_tableau = !scheme.is_implicit() && scheme.butcher().is_some();
        Theory { scheme, weights, is_explicit_tableau, order, recurrence, real_reach, is_a_stable }
    }

    /// The coefficients.
    pub fn scheme(&self) -> &Scheme {
        &self.scheme
    }

    /// The order of its result.
    pub fn order(&self) -> &Order {
        self.order.get_or_init(|| Order::of(&self.scheme, self.scheme.result()))
    }

    /// The order of a pair's second row of weights.
    pub fn companion_order(&self) -> Option<Order> {
        self.scheme.companion().map(|companion| Order::of(&self.scheme, companion))
    }

    /// What it does to y′ = λy.
    pub fn recurrence(&self) -> &Recurrence {
        self.recurrence.get_or_init(|| Recurrence::of(&self.scheme))
    }

    /// As [`Method::growth`](crate::Method::growth).
    pub fn growth(&self, z: Complex) -> f64 {
        if !self.is_explicit_tableau {
            return self.recurrence().growth(z);
        }
        // With many stages, the powers of z cancel far more digits than the stages do.
        let mut states = [Complex::ZERO; MAX_STAGES];
        let advance = |start: f64, weights: &[f64], states: &[Complex]| {
            1.0 + z * weights
                .iter()
                .zip(states)
                .fold(start.into(), |sum: Complex, (weight, state)| sum + state * weight)
        };
        for (i, (_, row)) in self.scheme.stages().iter().enumerate() {
            states[i] = advance(row.slopes[0], &row.stages[..i], &states);
        }
        let result = self.scheme.result();
        advance(result.slopes[0], &result.stages, &states).norm()
    }

    /// The largest root of ρ that breaks the root condition: one outside the unit circle, or on it twice.
    pub fn unstable_root(&self) -> Option<Complex> {
        stability::unstable_root(self.recurrence())
    }

    /// Whether its errors stay bounded as the step goes to 0.
    pub fn is_zero_stable(&self) -> bool {
        self.unstable_root().is_none()
    }

    /// Whether it is stable on the whole left half-plane.
    pub fn is_a_stable(&self) -> bool {
        *self
            .is_a_stable
            .get_or_init(|| self.scheme.is_implicit() && stability::is_a_stable(self.recurrence()))
    }

    /// The end of the stable interval on the negative real axis: 0 if there is no such interval, and `None` if it
    /// has no end.
    pub fn real_limit(&self) -> Option<f64> {
        self.real_reach
            .get_or_init(|| self.stable_reach(-Complex::ONE))
            .map(|reach| 0.0 - round_to(reach, 14))
    }

    /// How far from 0 it stays stable in a direction that has length 1 and no positive real part.
    pub(super) fn stable_reach(&self, direction: Complex) -> Option<f64> {
        match () {
            _ if !self.is_explicit_tableau && !self.is_zero_stable() => Some(0.0),
            _ if self.is_a_stable() => None,
            _ => stability::stable_reach(&|z| self.growth(z), direction),
        }
    }
}
