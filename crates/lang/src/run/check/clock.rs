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
const THIRD_DIGIT: f64 = 1e-3;
/// Step control excuses an error of about this many times what one tick does to a step.
const EXCUSED: f64 = 32.0;
/// A slope that one tick changes by more than this share is itself only rounding.
const SMOOTH: f64 = 0.5;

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

/// For each leg, the start of the first step in which one tick changes the slope so much that step control has let
/// the third digit go. It does so at any tolerance, so a second solution may take the very same step.
pub fn blurred_steps(solved: &Solved) -> [Option<f64>; 2] {
    let model = solved.model();
    let (start, (from, to), n) = (model.initial_time(), model.span(), model.unknowns().len());
    [0, 1].map(|way| {
        let leg =
            solved.leg(way).filter(|_| start.abs() > FAR * (to - from).abs() && !model.is_autonomous())?;
        let solution = &leg.solution;
        let greatest =
            |i: usize| (0..solution.len()).map(|row| solution.state(row)[i].abs()).fold(0.0, f64::max);
        let greatest: Vec<f64> = (0..n).map(greatest).collect();
        let slope = |row: usize, t: f64, state: &[f64]| {
            let mut slope = vec![0.0; n];
            solved.slope_near(leg, row, t, state, &mut slope);
            slope
        };
        let is_blurred = |row: usize| {
            let (t, state) = (solution.time(row), solution.state(row));
            let gap = |other: usize| (solution.time(other.min(solution.len() - 1)) - t).abs();
            let h = gap(row - 1).max(gap(row + 1));
            let [own, before, after] = [t, t.next_down(), t.next_up()].map(|t| slope(row, t, state));
            (0..n).any(|i| {
                // The lesser of the two, so that a jump does not count.
                let blur = (before[i] - own[i]).abs().min((after[i] - own[i]).abs());
                let allowed = THIRD_DIGIT * greatest[i] / EXCUSED;
                // A stiff unknown forgets the blur long before the step is over.
                let damping = || {
                    let mut moved = state.to_vec();
                    moved[i] += allowed;
                    (slope(row, t, &moved)[i] - own[i]).abs() / allowed
                };
                blur < SMOOTH * own[i].abs()
                    && blur * h > allowed
                    && blur * h / (1.0 + h * damping()) > allowed
            })
        };
        (1..solution.len()).find(|&row| is_blurred(row)).map(|row| solution.time(row - 1))
    })
}
