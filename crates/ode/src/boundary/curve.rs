//! A polynomial on each interval of a mesh.

use numeric::linear::{larger, solve};

use super::gauss::{BENDS, Gauss, STAGES, Weights};
use crate::path::{MAX_BENDS, Path};
use crate::{Ending, Event, Outcome, Solution, Stats};

#[derive(Clone)]
pub struct Curve {
    pub n: usize,
    pub times: Vec<f64>,
    /// For each interval that has no length, the guard that fires there.
    pub jumps: Vec<Option<usize>>,
    /// For each interval, the state at its start and then each stage's slope times its length. Last, the final state.
    pub values: Vec<f64>,
}

impl Curve {
    /// The curve that agrees with a function at the nodes and the stages.
    pub fn through(
        gauss: &Gauss,
        n: usize,
        (times, jumps): (Vec<f64>, Vec<Option<usize>>),
        function: &dyn Fn(f64, &mut [f64]),
    ) -> Self {
        let mut values = vec![0.0; (jumps.len() * (STAGES + 1) + 1) * n];
        for (i, block) in values.chunks_mut((STAGES + 1) * n).enumerate() {
            let (start, stages) = block.split_at_mut(n);
            function(times[i], start);
            for (stage, c) in stages.chunks_mut(n).zip(gauss.c) {
                function(times[i] + c * (times[i + 1] - times[i]), stage);
            }
            for j in (0..n).filter(|_| i < jumps.len()) {
                let rises: Vec<f64> = (0..STAGES).map(|l| stages[l * n + j] - start[j]).collect();
                let slopes = solve(gauss.a.as_flattened(), &rises).unwrap_or(vec![f64::NAN; STAGES]);
                (0..STAGES).for_each(|l| stages[l * n + j] = slopes[l]);
            }
        }
        Self { n, times, jumps, values }
    }

    pub fn intervals(&self) -> usize {
        self.jumps.len()
    }

    pub fn length(&self, i: usize) -> f64 {
        self.times[i + 1] - self.times[i]
    }

    pub fn extent(&self) -> f64 {
        self.times[self.intervals()] - self.times[0]
    }

    pub fn time(&self, i: usize, theta: f64) -> f64 {
        self.times[i] + theta * self.length(i)
    }

    /// Where an interval's values begin.
    pub fn start(&self, i: usize) -> usize {
        i * (STAGES + 1) * self.n
    }

    pub fn node(&self, i: usize) -> &[f64] {
        &self.values[self.start(i)..][..self.n]
    }

    pub fn stage(&self, i: usize, stage: usize) -> &[f64] {
        &self.values[self.start(i) + (stage + 1) * self.n..][..self.n]
    }

    /// A sum of one unknown's stages.
    pub fn weigh(&self, i: usize, unknown: usize, weights: &Weights) -> f64 {
        let first = self.start(i) + self.n + unknown;
        weights.iter().enumerate().map(|(l, weight)| weight * self.values[first + l * self.n]).sum()
    }

    /// The state after a rise with these weights.
    pub fn state(&self, i: usize, rise: &Weights, out: &mut [f64]) {
        (0..self.n).for_each(|j| out[j] = self.node(i)[j] + self.weigh(i, j, rise));
    }

    /// The greatest size of one unknown in an interval, roughly.
    pub fn size(&self, i: usize, unknown: usize) -> f64 {
        let changes = (0..STAGES).map(|l| self.stage(i, l)[unknown].abs() / STAGES as f64);
        changes.fold(larger(self.node(i)[unknown].abs(), self.node(i + 1)[unknown].abs()), larger)
    }

    pub fn peaks(&self) -> Vec<f64> {
        let peak =
            |j: usize| (0..self.intervals()).map(|i| self.size(i, j)).fold(self.node(0)[j].abs(), larger);
        (0..self.n).map(peak).collect()
    }

    /// The same curve, with each interval cut at the rising shares of it that are listed for it.
    pub fn split(&self, gauss: &Gauss, cuts: &[Vec<f64>]) -> Self {
        let (n, mut state) = (self.n, vec![0.0; self.n]);
        let mut finer = Self { n, times: Vec::new(), jumps: Vec::new(), values: Vec::new() };
        for (i, cuts) in cuts.iter().enumerate() {
            for (k, &from) in [0.0].iter().chain(cuts).enumerate() {
                finer.times.push(self.time(i, from));
                finer.jumps.push(self.jumps[i]);
                if cuts.is_empty() {
                    finer.values.extend(&self.values[self.start(i)..self.start(i + 1)]);
                    continue;
                }
                let share = cuts.get(k).unwrap_or(&1.0) - from;
                self.state(i, &gauss.rise(from), &mut state);
                finer.values.extend(&state);
                for weights in gauss.c.map(|c| gauss.slope(from + c * share)) {
                    finer.values.extend((0..n).map(|j| share * self.weigh(i, j, &weights)));
                }
            }
        }
        finer.times.push(self.times[self.intervals()]);
        finer.values.extend(self.node(self.intervals()));
        finer
    }

    pub fn solution(&self, gauss: &Gauss, stats: Stats) -> Solution {
        let (mut path, mut events) = (Path::new(self.times[0], self.node(0), MAX_BENDS, 1.0), Vec::new());
        for (i, jump) in self.jumps.iter().enumerate() {
            events.extend(jump.map(|guard| Event { t: self.times[i], guard, before: i, after: i + 1 }));
            let bend = |k: usize| self.weigh(i, k % self.n, &gauss.bends[k / self.n]);
            let bends: Vec<f64> = (0..BENDS * self.n).filter(|_| jump.is_none()).map(bend).collect();
            path.push(self.times[i + 1], self.node(i + 1), &bends);
        }
        let outcome = Outcome { t: self.times[self.intervals()], ending: Ending::Finished };
        let stats = Stats { steps: self.intervals() as u64, ..stats };
        Solution { outcome, warnings: Vec::new(), stats, events, path, noise: Vec::new() }
    }
}
