//! Why two tight solutions part, and the warning that says so.

use ode::Solution;

use super::Doubt;
use super::agreement::{Agreement, Parting};
use super::unfelt::{growth, stretching};
use crate::model::Model;
use crate::print::number;
use crate::run::{Solved, Warning, WarningKind};

/// An error that takes this many times as long to grow a hundredfold as it took to appear is adding up, and
/// not multiplying.
const STEADY: f64 = 5.0;
/// Chaos stays within this many times the size that it had before the horizon.
const BOUNDED: f64 = 100.0;
/// Chaos turns at least this often on its way to the horizon.
const FEWEST_TURNS: usize = 8;
/// Errors that the equations magnify by less than e to this power do not make a solution unstable.
const CALM: f64 = 2.0;
/// Shear alone, as between neighbouring orbits, stretches an error by less than e to this power.
const SHEARED: f64 = 12.0;
/// A start that is this many spans from 0 has cost the clock six of its digits.
const FAR: f64 = 1e6;
/// A horizon is given to this many figures of its distance from the start.
const FIGURES: usize = 3;

/// The cause of the first parting, as judged from the tighter of the two solutions.
pub fn of(agreement: &Agreement, tighter: &Solved) -> Doubt {
    let mut parted = agreement.partings.iter().zip(tighter.legs());
    let Some((parting, leg)) = parted.find_map(|(parting, leg)| Some(((*parting)?, leg))) else {
        return Doubt::OutOfEffort;
    };
    let (model, start) = (tighter.model(), tighter.model().initial_time());
    let (lasted, fair) = ((parting.t - start).abs(), (parting.fair_until - start).abs());
    let wanders = wanders(&leg.solution, parting);
    // By Poincaré and Bendixson's theorem, a smooth flow needs three dimensions for chaos.
    let dimensions = model.unknowns().len() + usize::from(!model.is_autonomous());
    let is_steady = wanders && lasted > STEADY * fair;
    let is_calm = growth(tighter, leg, parting.t).is_some_and(|growth| growth < CALM)
        && !(wanders && stretching(tighter, leg, parting.t).is_some_and(|growth| growth > SHEARED));
    if (is_steady || is_calm) && start.abs() > FAR * (model.span().1 - model.span().0).abs() {
        Doubt::Offset
    } else if is_steady {
        Doubt::OutOfEffort
    } else if wanders && (model.has_events() || model.has_delays() || dimensions >= 3 && !is_calm) {
        Doubt::Chaos
    } else if is_calm {
        Doubt::Rounding
    } else {
        Doubt::UnstableSolution
    }
}

/// Whether the unknown that parts goes to and fro before the horizon, and stays bounded after it.
fn wanders(solution: &Solution, parting: Parting) -> bool {
    let (unknown, horizon) = (parting.unknown.unwrap_or(0), solution.row_at(parting.t).unwrap_or(0));
    let value = |row: usize| solution.state(row)[unknown];
    let greatest = |rows: std::ops::Range<usize>| rows.map(|row| value(row).abs()).fold(0.0, f64::max);
    let turns = (1..horizon).filter(|&row| (value(row) > value(row - 1)) != (value(row + 1) > value(row)));
    turns.take(FEWEST_TURNS).count() == FEWEST_TURNS
        && greatest(horizon..solution.len()) <= BOUNDED * greatest(0..horizon)
}

pub fn warning(model: &Model, agreement: &Agreement, cause: Doubt) -> Warning {
    let (name, start) = (model.independent(), model.initial_time());
    let place = |parting: &Parting| {
        let lasted = numeric::rounding::round_to(parting.t - start, FIGURES);
        let side = if parting.t < start { "before" } else { "after" };
        let t = numeric::rounding::round_to(start + lasted, f64::DIGITS as usize);
        format!("{side} {name} = {}", number(t))
    };
    let places: Vec<String> = agreement.partings.iter().flatten().map(place).collect();
    let why = match cause {
        Doubt::Chaos => {
            "This looks like chaos: neighbouring solutions part so fast that no tolerance holds for long. \
             The kind of motion may still be right, but the values are not."
        }
        Doubt::UnstableSolution => {
            "The solution is unstable: its neighbours move away from it, so the least error, even of \
             rounding, carries a run off it. Shorten the span, or solve from the other end."
        }
        Doubt::Offset => {
            "The offset is the cause: so far from 0, the computer's numbers are too coarse for this solution. \
             Measure from a nearer origin."
        }
        Doubt::Rounding => {
            "Rounding decides them, as it does where a level is only grazed or nearly equal numbers are \
             subtracted. Look for that in the model."
        }
        Doubt::StepTooLong => {
            "The step is too long: a tighter solution differs. Try a shorter step, or auto."
        }
        Doubt::ToleranceTooLoose => {
            "The tolerance allows steps that are too long: a tighter solution differs. Tighten it, or \
             leave it and the method to the solver."
        }
        Doubt::OutOfEffort => {
            "A solution tight enough to confirm them would take more work than the check allows. Shorten \
             the span."
        }
    };
    let message = format!("Values {} cannot be trusted to three digits. {why}", places.join(" and "));
    Warning { kind: WarningKind::Inaccurate, message }
}
