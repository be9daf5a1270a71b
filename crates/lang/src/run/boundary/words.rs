//! What is said of a boundary-value problem.

use ode::boundary::Failure;

use crate::boundary::Boundary;
use crate::print::rounded;
use crate::run::system::System;
use crate::run::{Outcome, OutcomeKind, Warning, WarningKind};

pub const NO_METHOD: &str = "A boundary-value problem is solved by collocation, on a mesh that it chooses, so it takes no method or step. To try one, give initial values.";

pub fn solved(boundary: &Boundary) -> Outcome {
    let (name, (from, to)) = (boundary.model().independent(), boundary.ends());
    let message = format!("Met the conditions, from {name} = {} to {}.", rounded(from), rounded(to));
    Outcome { kind: OutcomeKind::Finished, t: to, message }
}

pub fn failure(boundary: &Boundary, failure: &Failure, system: &mut System) -> Outcome {
    let model = boundary.model();
    let (name, unknown) = (model.independent(), &model.unknowns()[0]);
    let (kind, message) = match failure {
        Failure::Inconsistent => (
            OutcomeKind::NoSolution,
            "There is no solution. The problem is linear, and with no forcing and conditions of 0 it already has a solution other than 0, \
             as far as the computer's numbers can tell. That is resonance, and these values are not among the few that it allows. \
             Move a point, or change a coefficient."
                .into(),
        ),
        Failure::Undefined(t, state) => {
            let cause = system.culprit(*t, state, &[]).map(|culprit| culprit.cause_at(model, *t));
            let cause = cause.unwrap_or_else(|| "The equations or the conditions have no value".into());
            match boundary.is_linear() {
                true => (OutcomeKind::Undefined, format!("{cause}. Keep the conditions to one side of that point.")),
                false => (
                    OutcomeKind::NoSolution,
                    format!("No solution was found. {cause} on the first guess. Give one that keeps clear of that, as in guess {unknown} = 1 + {name}."),
                ),
            }
        }
        Failure::Singular(t) => (
            OutcomeKind::NoSolution,
            format!(
                "No solution was found: near {name} = {} the solution changes too sharply for any mesh, and may be infinite. \
                 If the equation is singular there, a condition at that point must be one that a bounded solution meets.",
                rounded(*t)
            ),
        ),
        Failure::TooFine(intervals) => (
            OutcomeKind::Limit,
            format!("The solution needs more than {intervals} intervals, which is the limit. Shorten the span, or make its layers wider."),
        ),
        _ => (
            OutcomeKind::NoSolution,
            format!(
                "No solution was found, though there may be one. Newton's method did not converge from any guess, nor by bringing the right side in by degrees. \
                 Say what the solution is like, as in guess {unknown} = a formula in {name}, or vary a parameter from a value that works."
            ),
        ),
    };
    Outcome { kind, t: model.initial_time(), message }
}

pub fn not_unique(boundary: &Boundary) -> Warning {
    let message = match boundary.is_linear() {
        true => {
            "There are infinitely many solutions, as far as the computer's numbers can tell, and this is one. The conditions leave part of \
             the solution free. To choose, replace one of them by another, or give a guess."
        }
        false => {
            "This solution may be one of infinitely many: to first order the conditions leave part of it free. To choose, replace one of \
             them by another, or give a guess."
        }
    };
    Warning { kind: WarningKind::NotUnique, message: message.into() }
}

pub fn inaccurate() -> Warning {
    let message = "These values cannot be trusted to three digits: the solutions on two meshes differ, and finer ones do no better. \
                   The problem is so near to having no single solution that rounding decides. Change a coefficient or a condition.";
    Warning { kind: WarningKind::Inaccurate, message: message.into() }
}
