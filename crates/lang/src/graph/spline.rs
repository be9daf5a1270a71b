//! The natural cubic spline behind `table`.

use ode::{Enclosure, Sweep};

#[derive(Debug, PartialEq)]
pub struct Spline {
    times: Vec<f64>,
    values: Vec<f64>,
    /// Second derivatives at the knots.
    bends: Vec<f64>,
}

impl Spline {
    /// Needs two or more increasing times, and as many values.
    pub fn new(times: Vec<f64>, values: Vec<f64>) -> Spline {
        let n = times.len();
        let width = |i: usize| times[i + 1] - times[i];
        let slope = |i: usize| (values[i + 1] - values[i]) / width(i);
        // The tridiagonal system for continuous slopes, by elimination and back substitution.
        let (mut upper, mut bends) = (vec![0.0; n], vec![0.0; n]);
        for i in 1..n - 1 {
            let pivot = 2.0 * (width(i - 1) + width(i)) - width(i - 1) * upper[i - 1];
            upper[i] = width(i) / pivot;
            bends[i] = (6.0 * (slope(i) - slope(i - 1)) - width(i - 1) * bends[i - 1]) / pivot;
        }
        for i in (1..n - 1).rev() {
            bends[i] -= upper[i] * bends[i + 1];
        }
        Spline { times, values, bends }
    }

    /// The times and the values.
    pub fn knots(&self) -> [&[f64]; 2] {
        [&self.times, &self.values]
    }

    /// Bounds [`value`](Spline::value). Samples can miss what it does between two knots that are both passed.
    pub fn sweep(&self, t: Sweep, order: u32) -> Sweep {
        let Enclosure { low, high, .. } = t.range;
        if !(low.is_finite() && high.is_finite()) {
            return Sweep::erratic(if t.range.is_empty() { t.range } else { Enclosure::ALL.or_gap(t.range) });
        }
        let [first, last] = [low, high].map(|end| self.times.partition_point(|&knot| knot <= end));
        let knots = &self.times[first..last];
        let cubics = [low].into_iter().chain(knots.iter().copied()).zip(knots.iter().copied().chain([high]));
        let ranges = cubics.map(|(from, to)| {
            let bend = |t: f64| (to - from) * (to - from) * self.value(t, order + 2);
            let bends = Enclosure::between(bend(from), bend(to.next_down()));
            Sweep::arc(self.value(from, order), self.value(to, order), bends).range
        });
        let range = ranges.reduce(Enclosure::hull).unwrap_or(Enclosure::ALL).or_gap(t.range);
        t.through(range, if knots.len() < 2 { f64::INFINITY } else { 0.0 })
    }

    /// The curve, or its derivative of some order. The end pieces carry on outside the knots.
    pub fn value(&self, t: f64, order: u32) -> f64 {
        let i = self.times.partition_point(|&knot| knot <= t).clamp(1, self.times.len() - 1) - 1;
        let (h, s) = (self.times[i + 1] - self.times[i], t - self.times[i]);
        let second = self.bends[i];
        let third = (self.bends[i + 1] - second) / h;
        let first = (self.values[i + 1] - self.values[i]) / h - h * (second / 2.0 + h * third / 6.0);
        match order {
            0 => self.values[i] + s * (first + s * (second / 2.0 + s * third / 6.0)),
            1 => first + s * (second + s * third / 2.0),
            2 => second + s * third,
            3 => third,
            _ => 0.0,
        }
    }
}
