//! What strokes that are written into a model share: the line under the hand, and the table that it becomes.

use lab::{Context, Gesture, Plot, number};
use plot::Point;

const PAIRS_IN_A_LINE: usize = 5;
/// A hand is no steadier than one part in so many of a plot.
const STEADINESS: f64 = 500.0;

/// Lets the student draw on `plot`, and shows the stroke so far.
pub fn offer(context: &Context, plot: &mut Plot) {
    plot.gesture = Some(Gesture::Stroke);
    plot.trace(context.points());
}

/// With no more digits than a hand can mean, on a plot of this `size`.
pub fn rounded(value: f64, size: f64) -> f64 {
    let grain = libm::pow(10.0, libm::floor(libm::log10(size / STEADINESS)));
    number::as_typed(libm::round(value / grain) * grain) + 0.0
}

/// As `table(t, 0, 1, …)`, on several lines.
pub fn table(argument: &str, pairs: &[Point]) -> String {
    let pair = |&[at, value]: &Point| format!("{}, {}", number::typed(at), number::typed(value));
    let lines =
        pairs.chunks(PAIRS_IN_A_LINE).map(|line| line.iter().map(pair).collect::<Vec<_>>().join(",   "));
    format!("table({argument},\n  {})", lines.collect::<Vec<_>>().join(",\n  "))
}
