//! What the order of the rows tells: where a clock starts again, and where a row with no time belongs.

use crate::Missed;
use crate::records::{Passage, Untimed};
use numeric::Sort;

/// How far rows that are in order may still step back, in seconds, as when lanes report in turn.
pub(crate) const JITTER: f64 = 300.0;

/// For each passage, the index of the one before it in its lane.
fn predecessors(passages: &[Passage]) -> impl Iterator<Item = Option<usize>> {
    let lanes = passages.iter().filter_map(|passage| passage.lane).max().map_or(0, |last| last as usize + 1);
    let mut last = vec![None; lanes];
    passages.iter().enumerate().map(move |(index, passage)| last[passage.lane? as usize].replace(index))
}

/// The change of time from each passage to the next in its lane.
pub(crate) fn steps(passages: &[Passage]) -> impl Iterator<Item = f64> {
    predecessors(passages).zip(passages).filter_map(|(before, one)| Some(one.time - passages[before?].time))
}

/// 1 if the rows of each lane mostly run forward in time, −1 if backward, and `None` if they are in no order.
pub(crate) fn direction(passages: &[Passage]) -> Option<f64> {
    let [onward, back] = [1.0, -1.0].map(|sign| steps(passages).filter(|step| sign * step > 0.0).count());
    (4 * onward.min(back) <= onward.max(back)).then_some(if onward >= back { 1.0 } else { -1.0 })
}

/// Carries on a clock that starts again after each `period`: a step back by more than `leap` is a step forward.
pub(crate) fn unwind(passages: &mut [Passage], direction: f64, period: f64, leap: f64) {
    // The last row that is tied to each by its lane.
    let mut reach: Vec<usize> = (0..passages.len()).collect();
    predecessors(passages).enumerate().for_each(|(index, before)| reach[before.unwrap_or(index)] = index);
    let before: Vec<Option<usize>> = predecessors(passages).collect();
    let mut block_end = 0;
    for index in 1..passages.len() {
        block_end = block_end.max(reach[index - 1]);
        // A lane's first row goes by the row above, unless the file gives one lane whole and then the next.
        let is_in_block = index <= block_end || passages[index].lane.is_none();
        let (previous, slack) = match before[index] {
            Some(previous) => (previous, leap),
            None if is_in_block => (index - 1, period / 2.0),
            None => continue,
        };
        let step = direction * (passages[index].time - passages[previous].time);
        passages[index].time += direction * period * libm::ceil((-slack - step) / period).max(0.0);
    }
}

/// Puts each row with no time midway between its neighbours in the lane, or in every lane if that is unknown too.
pub(crate) fn place(passages: &[Passage], untimed: &[Untimed]) -> Vec<Missed> {
    let mut keys: Vec<_> = untimed.iter().map(|row| (row.lane, row.before)).collect();
    keys.order();
    let mut missed = Vec::new();
    for (index, (before, passage)) in predecessors(passages).zip(passages).enumerate() {
        let Some(before) = before else { continue };
        let between = |lane| {
            keys.partition_point(|&key| key <= (lane, index))
                - keys.partition_point(|&key| key <= (lane, before))
        };
        let (time, lane) = (f64::midpoint(passages[before].time, passage.time), passage.lane);
        missed.extend(std::iter::repeat_n(Missed { time, lane, is_counted: true }, between(lane)));
        missed.extend((between(None) > 0).then_some(Missed { time, lane, is_counted: false }));
    }
    missed
}
