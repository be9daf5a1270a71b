//! Telling events that accumulate from events that are merely many.

use crate::accumulation::{aitken, limit};
use crate::rhs::Context;

/// Accumulating events are followed until they are this share of the span apart.
const CLOSE: f64 = 1e-7;
/// Their gaps must also have shrunk this many times over, which no regular or chaotic sequence does steadily.
const SHRINKAGE: f64 = 1e3;

fn within_span(context: &Context, limit: f64) -> Option<f64> {
    ((limit - context.end) * context.direction <= 0.01 * CLOSE * context.span).then_some(limit)
}

/// Whether blocks of `stride` gaps, counted back from the last, keep getting longer for long enough.
fn has_shrunk(times: &[f64], stride: usize) -> bool {
    let ends = times.iter().rev().step_by(stride);
    let mut lengths = ends.clone().zip(ends.skip(1)).map(|(later, earlier)| (later - earlier).abs());
    let Some(last) = lengths.next() else { return false };
    let mut later = last;
    lengths
        .take_while(|&length| length > std::mem::replace(&mut later, length))
        .any(|length| length >= SHRINKAGE * last)
}

/// The time at which the firings of one guard accumulate, if they have been followed far enough to tell.
pub fn accumulation(context: &Context, times: &[f64]) -> Option<f64> {
    let &[.., before, last] = times else { return None };
    if (last - before).abs() > CLOSE * context.span {
        return None;
    }
    // Longer strides see through a pattern that repeats, and through the noise in a slow convergence.
    let strides = [1, 2, 3, 4, 5, 6].into_iter().chain((0..24).map(|doublings| 12 << doublings));
    let found = strides.take_while(|stride| 4 * stride < times.len()).find_map(|stride| {
        let terms = [4, 3, 2, 1, 0].map(|back| times[times.len() - 1 - back * stride]);
        limit(terms).filter(|_| has_shrunk(times, stride))
    });
    // However irregular they are, events cannot be followed beyond the resolution of time.
    let unresolved =
        times.len() > 8 && (last - times[times.len() - 9]).abs() <= 1e3 * context.shortest_step(last);
    within_span(context, found.or(unresolved.then_some(last))?)
}

/// The same, for a guard that has just failed to fire again: its next bounce was lost in rounding.
pub fn lost_in_rounding(context: &Context, times: &[f64]) -> Option<f64> {
    let &[.., before, last] = times else { return None };
    let earlier = |k: usize| if k == 0 { context.start } else { times[k - 1] };
    let longest = (0..times.len()).map(|k| (times[k] - earlier(k)).abs()).fold(0.0, f64::max);
    let shrunk = SHRINKAGE * (last - before).abs() <= longest;
    within_span(context, aitken([earlier(times.len() - 2), before, last]).unwrap_or(last)).filter(|_| shrunk)
}
