//! What a plot opens on.

use lab::{Context, html, number};
use lang::Solved;
use plot::Interval;
use study::Quantity;
use study::runaway::{Runaway, runaway};

/// A plot against time is cut short only where a solution grows by this factor, to at least this size.
pub const OUT_OF_SIGHT: f64 = 1e6;

/// The values of a lone unknown that a bifurcation diagram shows, which the plots beside it then share.
#[derive(Clone, Copy)]
pub struct Diagrammed(pub Interval);

/// The `x in -4..4` of a quantity that is an unknown.
pub fn typed(context: &Context, quantity: &Quantity) -> Option<Interval> {
    context.model.window(quantity.unknown?)
}

/// Widened to whole notches, of which it has about `notches`.
pub fn rounded(values: Interval, notches: f64) -> Interval {
    let notch = number::round_down(values.width() / notches);
    let ends = [libm::floor(values.low() / notch + 1e-9), libm::ceil(values.high() / notch - 1e-9)];
    ends.map(|notches| number::as_typed(notches * notch)).into()
}

/// On a workbench, a run that would flatten all but its end. Between boundary values, that end is what was asked for.
pub fn out_of_sight(context: &Context, solved: &Solved) -> Option<Runaway> {
    let found =
        (context.spec.is_workbench() && context.model.boundary().is_none()).then(|| runaway(solved))?;
    found.filter(|found| found.growth.min(found.size) > OUT_OF_SIGHT)
}

/// The student's choice, which one tick box for each kind of `plot` holds.
pub fn is_equal(context: &mut Context, plot: &str, default: bool) -> bool {
    context.dials.toggle(&format!("equal-{plot}"), html!("Equal axes"), default)
}
