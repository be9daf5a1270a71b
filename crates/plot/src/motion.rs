//! How a mark changes with the clock.

use crate::{Point, between, is_finite};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// Times may rise or fall, as a run may go forward or backward.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Motion {
    #[default]
    Still,
    /// Each point appears at its time.
    Appearing(Vec<f64>),
    /// A line that grows smoothly through its points' times, and forgets what is older than `memory`.
    Trail { times: Vec<f64>, memory: f64 },
    /// The points are one equal group for each time, and the mark glides from group to group.
    Frames(Vec<f64>),
    /// As `Frames`, but each group stands until the next one's time.
    Jumps(Vec<f64>),
}

impl Motion {
    /// What shows of `points` when the clock reads `now`.
    pub(crate) fn points_at<'a>(&self, points: &'a [Point], now: f64) -> Cow<'a, [Point]> {
        match self {
            Self::Still => points.into(),
            Self::Appearing(times) => points[..passed(times, now).min(points.len())].into(),
            Self::Trail { times, memory } => {
                let times = &times[..times.len().min(points.len())];
                let end = passed(times, now);
                let start = times[..end].partition_point(|time| (now - time).abs() > *memory);
                let mut trail = points[start..end].to_vec();
                trail.extend(glide(times, &points[..times.len()], now));
                trail.into()
            }
            Self::Frames(times) => glide(times, points, now).into(),
            Self::Jumps(times) => group(times, points, passed(times, now).saturating_sub(1)).into(),
        }
    }
}

/// How many of `times` the clock has reached.
fn passed(times: &[f64], now: f64) -> usize {
    let backward = times.first() > times.last();
    times.partition_point(|&time| if backward { time >= now } else { time <= now })
}

fn group<'a>(times: &[f64], points: &'a [Point], index: usize) -> &'a [Point] {
    let size = points.len().checked_div(times.len()).unwrap_or(0);
    &points[index * size..(index + 1) * size]
}

fn glide(times: &[f64], points: &[Point], now: f64) -> Vec<Point> {
    let next = passed(times, now);
    let before = group(times, points, next.saturating_sub(1));
    if next == 0 || next == times.len() {
        return before.to_vec();
    }
    let share = (now - times[next - 1]) / (times[next] - times[next - 1]);
    let pairs = before.iter().zip(group(times, points, next));
    pairs.map(|(&from, &to)| if is_finite(to) { between(from, to, share) } else { from }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const POINTS: [Point; 3] = [[0.0, 0.0], [2.0, 0.0], [2.0, 4.0]];

    #[test]
    fn frames_glide_forward_and_backward() {
        assert_eq!(*Motion::Frames(vec![0.0, 1.0, 2.0]).points_at(&POINTS, 1.5), [[2.0, 2.0]]);
        assert_eq!(*Motion::Frames(vec![0.0, -1.0, -2.0]).points_at(&POINTS, -0.5), [[1.0, 0.0]]);
        assert_eq!(*Motion::Jumps(vec![0.0, 1.0, 2.0]).points_at(&POINTS, 1.5), [[2.0, 0.0]]);
    }

    #[test]
    fn a_trail_ends_at_the_present_and_forgets() {
        let trail = Motion::Trail { times: vec![0.0, 1.0, 2.0], memory: 1.0 };
        assert_eq!(*trail.points_at(&POINTS, 1.5), [[2.0, 0.0], [2.0, 2.0]]);
    }
}
