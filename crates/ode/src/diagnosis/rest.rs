//! Letting an unknown come to rest where f is continuous but infinitely steep, as in x′ = −∛x.
//!
//! The true solution arrives in a finite time and stays. A method overshoots by about its tolerance for ever
//! after, in tiny steps, unless the unknown is put exactly where its slope is zero.

use crate::cruise::{Memory, Term};
use crate::methods::Step;
use crate::rhs::{Branches, Context, Rhs};

/// A run in steps under this share of the span looks for a point of rest once in so many.
const CRAWL: f64 = 1e-3;
const INTERVAL: u64 = 64;
/// How many tolerances an unknown may be moved.
const NEAR: f64 = 10.0;
const FAR: f64 = 100.0 * NEAR;
/// How many unknowns are tried at one time, which keeps the cost linear.
const MOST: usize = 8;

/// Numbers the floating-point values in order. It is its own inverse.
fn rank(bits: i64) -> i64 {
    if bits < 0 { i64::MIN.wrapping_sub(bits) } else { bits }
}

pub struct RestFinder {
    moved: Vec<f64>,
    /// The slopes a little above and below the state, and further above and below.
    slopes: [Vec<f64>; 4],
    trial: Vec<f64>,
}

impl RestFinder {
    pub fn new(n: usize) -> Self {
        RestFinder { moved: vec![0.0; n], slopes: std::array::from_fn(|_| vec![0.0; n]), trial: vec![0.0; n] }
    }

    /// After a step of `h`.
    #[inline]
    pub fn is_due(context: &Context, h: f64) -> bool {
        h.abs() < CRAWL * context.span && context.stats.steps.is_multiple_of(INTERVAL)
    }

    /// How many steps may follow so many before one that is due.
    pub fn carry(memory: &mut Memory, steps: u64) {
        memory.given([(INTERVAL - 1 - steps % INTERVAL) as f64]);
    }

    /// Stops before a step after which it would be due. `steps` counts those of the cruise.
    pub fn cruise<'s>([calm]: [Term<'s>; 1], steps: Term<'s>, h: Term<'s>, span: Term<'s>) {
        let scribe = calm.scribe();
        // Moving this on changes nothing else, so it need not wait for the commit.
        scribe.when(steps.above(calm), &mut || calm.set(calm + INTERVAL as f64));
        scribe.when(steps.equals(calm), &mut || scribe.stop_unless(!h.abs().below(span * CRAWL)));
    }

    /// Moves unknowns of the step's start onto such points of rest. Returns whether any moved.
    pub fn settle(&mut self, rhs: &mut Rhs, step: &mut Step) -> bool {
        let (tolerance, direction) = (rhs.tolerance(), rhs.context.direction);
        for (slope, reach) in self.slopes.iter_mut().zip([NEAR, -NEAR, FAR, -FAR]) {
            for (i, (moved, &y)) in self.moved.iter_mut().zip(&step.y).enumerate() {
                *moved = y + reach * tolerance.over(i, y, y);
            }
            rhs.probe(step.t, &self.moved, Branches::Live, slope);
        }
        let (mut tried, mut any_moved) = (0, false);
        for i in 0..step.y.len() {
            let [above, below, far_above, far_below] = [0, 1, 2, 3].map(|k| direction * self.slopes[k][i]);
            // A smooth f changes 100 times as much over the longer reach, and a jump by the same.
            let steep = (1.2..60.0).contains(&((far_below - far_above) / (below - above)));
            if above < 0.0 && below > 0.0 && steep && step.slope[i] != 0.0 && tried < MOST {
                tried += 1;
                if let Some(rest) = self.zero_of_slope(rhs, step, i) {
                    (step.y[i], any_moved) = (rest, true);
                }
            }
        }
        any_moved
    }

    /// Bisects among the floating-point numbers for one at which the unknown's slope is exactly zero.
    fn zero_of_slope(&mut self, rhs: &mut Rhs, step: &Step, i: usize) -> Option<f64> {
        let reach = NEAR * rhs.tolerance().over(i, step.y[i], step.y[i]);
        let [mut low, mut high] = [-reach, reach].map(|by| rank((step.y[i] + by).to_bits() as i64));
        self.moved.copy_from_slice(&step.y);
        while low.abs_diff(high) > 1 {
            let middle = low.midpoint(high);
            self.moved[i] = f64::from_bits(rank(middle) as u64);
            rhs.probe(step.t, &self.moved, Branches::Live, &mut self.trial);
            match self.trial[i] * rhs.context.direction {
                0.0 => return Some(self.moved[i]),
                0.0.. => low = middle,
                _ => high = middle,
            }
        }
        None
    }
}
