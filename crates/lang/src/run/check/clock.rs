//! What any two solutions get wrong alike far from t = 0, where the clock's ticks are long.

use ode::Ending;

use crate::graph::uses;
use crate::run::Solved;

/// A spike of this many ticks can pass for a pole.
const TICKS: f64 = 1000.0;
/// The share of a run down to which pulses are to be found.
const BRIEFEST: f64 = 1e-6;
/// A start that is this many spans from 0 has a coarse clock.
const FAR: f64 = 1e3;
/// A reset comes up to a tick late, and a rebound takes as long again to make that good.
const TICKS_LOST: f64 = 2.0;
/// A lag of this share of the time between bounces moves a parabola by a thousandth of its height.
const SPOILS: f64 = 2.5e-4;

/// For each leg that ends in a blow-up where the clock is too coarse to tell that from a spike, a time before it.
pub fn doubtful_poles(solved: &Solved) -> [Option<f64>; 2] {
    [0, 1].map(|way| {
        let outcome = &solved.leg(way).filter(|_| !solved.model().is_autonomous())?.solution.outcome;
        let (lasted, blur) =
            (outcome.t - solved.model().initial_time(), TICKS * f64::EPSILON * outcome.t.abs());
        let is_doubtful = matches!(outcome.ending, Ending::BlowUp { .. }) && blur > BRIEFEST * lasted.abs();
        is_doubtful.then(|| outcome.t - blur.min(lasted.abs()).copysign(lasted))
    })
}

/// For each leg, the reset by which the lags of those before may have added up to spoil the third digit.
/// Resets that the clock alone sets off pass no lag on.
pub fn lagging_resets(solved: &Solved) -> [Option<f64>; 2] {
    let model = solved.model();
    let (start, (from, to)) = (model.initial_time(), model.span());
    let passes_lag_on = |guard: usize| {
        let event = &model.shape.events[guard];
        event.resets() && model.shape.builder.borrow().graph.uses(event.guard, uses::STATE)
    };
    [0, 1].map(|way| {
        let leg = solved.leg(way).filter(|_| start.abs() > FAR * (to - from).abs())?;
        let (mut lag, mut last) = (0.0, vec![None; model.guards()]);
        let mut resets = leg.solution.events.iter().filter(|event| passes_lag_on(event.guard));
        let spoiled = resets.find(|event| {
            lag += TICKS_LOST * (event.t.abs().next_up() - event.t.abs());
            last[event.guard].replace(event.t).is_some_and(|before| lag > SPOILS * (event.t - before).abs())
        });
        spoiled.map(|event| event.t)
    })
}
