//! A stretch of an orbit as a line through close points, and the loops that it makes.

/// An unknown that hardly moves is given this share of the scale that the liveliest would suggest for it.
const LEAST_SHARE: f64 = 0.01;
/// Movement below this share of an unknown's value is round-off.
const STILL: f64 = 1e-7;
/// A loop that closes this well, in its own size, closes as well as its chords can tell.
const CLOSED: f64 = 3e-4;
/// An extreme lies beyond the farthest point by less than this share of the extent.
const MOST_OVERSHOOT: f64 = 5e-4;

#[derive(Clone, Default)]
pub struct Track {
    /// They rise or fall, as the track goes with the flow or against it.
    pub times: Vec<f64>,
    pub states: Vec<Vec<f64>>,
}

impl Track {
    pub fn push(&mut self, t: f64, state: Vec<f64>) {
        self.times.push(t);
        self.states.push(state);
    }

    pub fn last(&self) -> &[f64] {
        &self.states[self.states.len() - 1]
    }

    pub fn duration(&self) -> f64 {
        self.times[self.times.len() - 1] - self.times[0]
    }

    pub fn reversed(mut self) -> Self {
        self.times.reverse();
        self.states.reverse();
        self
    }

    pub fn with_the_flow(self) -> Self {
        if self.duration() < 0.0 { self.reversed() } else { self }
    }

    /// The least and greatest value of each unknown, from parabolas through the points.
    pub fn extremes(&self) -> Vec<[f64; 2]> {
        let extreme = |j: usize, sign: f64| {
            let value = |row: usize| sign * self.states[row][j];
            let last = self.times.len() - 1;
            let top = (1..last).fold(1, |top, row| if value(row) > value(top) { row } else { top });
            if last < 2 || value(0).max(value(last)) > value(top) {
                return sign * value(0).max(value(last));
            }
            let [before, after] = [top - 1, top + 1].map(|row| self.times[row] - self.times[top]);
            let [rise, fall] =
                [(value(top - 1) - value(top)) / before, (value(top + 1) - value(top)) / after];
            let bend = (fall - rise) / (after - before);
            let gain = -(rise - bend * before).powi(2) / (4.0 * bend);
            // Beside a corner the parabola overshoots.
            let most = MOST_OVERSHOOT * (value(top) - (0..=last).map(value).fold(f64::MAX, f64::min));
            sign * (value(top) + gain.min(most).max(0.0) * f64::from(bend < 0.0))
        };
        (0..self.last().len()).map(|j| [extreme(j, -1.0), extreme(j, 1.0)]).collect()
    }

    pub fn extents(&self) -> Vec<f64> {
        self.extremes().iter().map(|[low, high]| high - low).collect()
    }

    /// The loops from the first point back to the plane through it across the track, within `most` turns. Each misses
    /// its start by less than `widest` of its size, and by less than half as much as the one before.
    pub fn loops(&self, units: Option<&[f64]>, mut widest: f64, most: usize) -> Vec<Self> {
        let (base, mut found, mut turns) = (&self.states[0], Vec::new(), 0);
        let (n, mut low, mut high) = (base.len(), base.clone(), base.clone());
        for row in 1..self.states.len() {
            let (from, to) = (&self.states[row - 1], &self.states[row]);
            (0..n).for_each(|j| (low[j], high[j]) = (low[j].min(to[j]), high[j].max(to[j])));
            let extents: Vec<f64> = (0..n).map(|j| high[j] - low[j]).collect();
            let scales = scales(&extents, units.unwrap_or(&extents));
            let ahead = |at: &[f64]| -> f64 {
                (0..n)
                    .map(|j| (at[j] - base[j]) / scales[j] * ((self.states[1][j] - base[j]) / scales[j]))
                    .sum()
            };
            let (before, after) = (ahead(from), ahead(to));
            if !(before < 0.0 && after >= 0.0) || (0..n).all(|j| extents[j] <= STILL * base[j].abs()) {
                continue;
            }
            let share = before / (before - after);
            let end: Vec<f64> = (0..n).map(|j| from[j] + share * (to[j] - from[j])).collect();
            let gap = (0..n).map(|j| (end[j] - base[j]).abs() / scales[j]).fold(0.0, f64::max);
            if gap < widest {
                let mut round =
                    Self { times: self.times[..row].to_vec(), states: self.states[..row].to_vec() };
                round.push(self.times[row - 1] + share * (self.times[row] - self.times[row - 1]), end);
                found.push(round.with_the_flow());
                widest = gap / 2.0;
            }
            turns += 1;
            if turns == most || gap < CLOSED {
                break;
            }
        }
        found
    }
}

/// A scale for each unknown: its extent, but not much less than its unit times the others' extents in theirs.
pub fn scales(extents: &[f64], units: &[f64]) -> Vec<f64> {
    let liveliest = extents.iter().zip(units).map(|(extent, unit)| extent / unit).fold(0.0, f64::max);
    let scale = |(extent, unit): (&f64, &f64)| extent.max(LEAST_SHARE * liveliest * unit);
    extents.iter().zip(units).map(scale).map(|scale| if scale.is_normal() { scale } else { 1.0 }).collect()
}

/// How far a point is from the nearest chord of a line, in the scales.
pub fn distance(point: &[f64], line: &[Vec<f64>], scales: &[f64]) -> f64 {
    let from_chord = |ends: &[Vec<f64>]| {
        let parts =
            || (0..point.len()).map(|j| [point[j], ends[1][j]].map(|value| (value - ends[0][j]) / scales[j]));
        let along = parts().map(|[a, b]| a * b).sum::<f64>() / parts().map(|[_, b]| b * b).sum::<f64>();
        parts().map(|[a, b]| (a - along.clamp(0.0, 1.0) * b).powi(2)).sum::<f64>().sqrt()
    };
    line.windows(2).map(from_chord).fold(f64::INFINITY, f64::min)
}
