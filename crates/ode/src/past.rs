//! Constant delays: reading the past, and the breakpoints at which its jumps come back.

use crate::methods::Step;
use crate::path::{Path, Piece};
use crate::{Delay, Enclosure, Sweep, System};
use numeric::Sort;

/// The rounding in `t - lag`, relative to the larger of the two.
const SLACK: f64 = 16.0 * f64::EPSILON;

/// Samples can miss what the solution did over more of its own steps than this.
const FEW_STEPS: usize = 4;

pub struct Past {
    /// Each delay with its place in `values`, in order of lag.
    delays: Vec<(usize, Delay)>,
    pub values: Vec<f64>,
    /// The middle of the step. Where the past jumps, times before this read the value after the jump and
    /// later ones the value before it, so that a step between breakpoints sees no jump.
    pub middle: f64,
    /// The latest guess at the present step, for a delay shorter than it: its end, result and bends.
    trial_end: Option<f64>,
    trial_result: Vec<f64>,
    trial_bends: Vec<f64>,
    /// Whether a value was read from inside the present step.
    pub overlapped: bool,
}

impl Past {
    pub fn new(delays: &[Delay], n: usize, bends: usize) -> Self {
        let mut delays: Vec<_> = delays.iter().copied().enumerate().collect();
        delays.order_by(|a, b| a.1.lag.total_cmp(&b.1.lag));
        let n = if delays.is_empty() { 0 } else { n };
        Past {
            values: vec![0.0; delays.len()],
            delays,
            middle: f64::INFINITY,
            trial_end: None,
            trial_result: vec![0.0; n],
            trial_bends: vec![0.0; n * bends],
            overlapped: false,
        }
    }

    pub fn reads_present(&self) -> bool {
        self.delays.first().is_some_and(|(_, delay)| delay.lag == 0.0)
    }

    /// Forgets the last step's guess.
    pub fn begin_step(&mut self, middle: f64) {
        (self.middle, self.trial_end, self.overlapped) = (middle, None, false);
    }

    /// Takes an attempt as the guess at the present step.
    pub fn guess(&mut self, step: &Step) {
        if !self.values.is_empty() {
            self.trial_end = Some(step.end);
            self.trial_result.copy_from_slice(&step.result);
            self.trial_bends.copy_from_slice(&step.bends);
        }
    }

    /// The end of the guess, if there is one.
    pub fn guessed_result(&self) -> Option<&[f64]> {
        self.trial_end.map(|_| &self.trial_result[..])
    }

    /// Sets `values` for the point (t, y).
    pub fn look_up(&mut self, system: &mut dyn System, path: &Path, t: f64, y: &[f64]) {
        let last = path.len() - 1;
        let (start, now) = (path.time(0), path.time(last));
        for group in self.delays.chunk_by(|a, b| a.1.lag == b.1.lag) {
            let lag = group[0].1.lag;
            let slack = SLACK * t.abs().max(lag).max(start.abs());
            let (then, leaning) = (t - lag, t - lag + if t <= self.middle { slack } else { -slack });
            let piece = if lag <= slack {
                Some(Piece { t0: t, t1: t, y0: y, y1: y, bends: &[] })
            } else if leaning < start {
                None
            } else if then > now + slack {
                self.overlapped = true;
                let before = path.piece(last.saturating_sub(1));
                Some(match self.trial_end {
                    Some(t1) => Piece {
                        t0: now,
                        t1,
                        y0: path.state(last),
                        y1: &self.trial_result,
                        bends: &self.trial_bends,
                    },
                    // A polynomial is no guide far beyond its own step.
                    None if then - now <= 3.0 * (before.t1 - before.t0) => before,
                    None => path.piece(last),
                })
            } else {
                Some(path.piece(path.rows_until(leaning).saturating_sub(1)))
            };
            for &(index, Delay { unknown, .. }) in group {
                self.values[index] = match piece {
                    Some(piece) => piece.value_at(unknown, then),
                    None => {
                        system.history(unknown, then.min(start.next_down())).unwrap_or(path.state(0)[unknown])
                    }
                };
            }
        }
    }

    /// Bounds the values read between two times in the `present` step.
    pub fn bound(
        &self,
        system: &mut dyn System,
        path: &Path,
        present: &Piece,
        (from, to): (f64, f64),
        out: &mut [Sweep],
    ) {
        let start = path.time(0);
        for &(index, Delay { unknown, lag }) in &self.delays {
            let (from, to) = (from - lag, to - lag);
            // A breakpoint keeps a step from reading both sides of the start.
            out[index] = if lag == 0.0 || from >= present.t0 {
                present.sweep(unknown, from, to)
            } else if 0.5 * (from + to) < start {
                let history = system.bound_history(unknown, Sweep::line(from, to.min(start.next_down())));
                history.unwrap_or(Sweep::constant(path.state(0)[unknown]))
            } else {
                let [first, last] = [from, to].map(|t| path.rows_until(t).saturating_sub(1));
                let pieces =
                    (first..=last).map(|row| if row + 1 < path.len() { path.piece(row) } else { *present });
                let ranges =
                    pieces.map(|piece| piece.sweep(unknown, from.max(piece.t0), to.min(piece.t1)).range);
                let range = ranges.reduce(Enclosure::hull).unwrap_or(Enclosure::ALL);
                if last - first < FEW_STEPS { range.into() } else { Sweep::erratic(range) }
            };
        }
    }
}

/// The times ahead at which a jump in the solution or one of its derivatives comes back through a delay,
/// one derivative smoother each time.
pub struct Breakpoints {
    lags: Vec<f64>,
    /// How many times a jump is followed.
    depth: u32,
    /// Times, latest first, each with the number of delays that it has passed through.
    ahead: Vec<(f64, u32)>,
}

impl Breakpoints {
    /// With many different lags their sums multiply; past this many, error control sees to the smoother ones.
    const MOST_FROM_ONE_JUMP: f64 = 2000.0;

    pub fn new(past: &Past, order: u32) -> Self {
        let mut lags: Vec<f64> =
            past.delays.iter().map(|(_, delay)| delay.lag).filter(|&lag| lag > 0.0).collect();
        lags.dedup();
        let (mut depth, mut sums) = (1, lags.len() as f64);
        while depth <= order {
            sums *= (lags.len() as f64 + f64::from(depth)) / f64::from(depth + 1);
            if sums > Self::MOST_FROM_ONE_JUMP {
                break;
            }
            depth += 1;
        }
        Breakpoints { lags, depth, ahead: Vec::new() }
    }

    pub fn next(&self) -> Option<f64> {
        self.ahead.last().map(|&(t, _)| t)
    }

    /// Notes a jump at `t` that has passed through `level` delays.
    pub fn add_jump(&mut self, t: f64, level: u32) {
        for lag in self.lags.iter().filter(|_| level < self.depth) {
            let slack = 0.5 * SLACK * (t + lag).abs().max(*lag);
            if *lag <= 2.0 * slack {
                continue;
            }
            let place = self.ahead.partition_point(|&(later, _)| later > t + lag + slack);
            match self.ahead.get_mut(place) {
                Some(same) if same.0 >= t + lag - slack => same.1 = same.1.min(level + 1),
                _ => self.ahead.insert(place, (t + lag, level + 1)),
            }
        }
    }

    pub fn is_due(&self, t: f64) -> bool {
        self.next().is_some_and(|next| next <= t + 0.5 * SLACK * t.abs())
    }

    /// Passes the breakpoints up to `t`.
    pub fn pass(&mut self, t: f64) {
        while self.is_due(t)
            && let Some((time, level)) = self.ahead.pop()
        {
            self.add_jump(time, level);
        }
    }
}
