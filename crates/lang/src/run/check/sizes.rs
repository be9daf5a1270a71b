//! The size of each unknown along a solution, against which its errors are measured.

use numeric::linear::{larger, lesser};
use ode::Solution;

/// Below this share of its greatest size so far an unknown has died away, and is measured against that share.
pub const FADED: f64 = 1e-4;
/// Rows are taken in about this many blocks, so that passing through zero costs no digits.
const BLOCKS: usize = 32;
const FEWEST_ROWS: usize = 4;
const MOST_ROWS: usize = 512;
/// A survey of two solutions looks at about this many rows.
pub const SURVEYED: usize = 64;
/// Two values within this share of each other bear each other out.
const ALIKE: f64 = 0.01;

/// One unknown in two solutions, at a glance.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    pub greatest: f64,
    /// The greatest size that both bear out.
    agreed: f64,
    widest_gap: f64,
}

impl Extent {
    pub fn is_disputed(self) -> bool {
        self.widest_gap > ALIKE * self.greatest
    }
}

/// A few rows from all over a solution, ending with the last.
pub fn surveyed_rows(solution: &Solution) -> impl Iterator<Item = usize> {
    let stride = solution.len().div_ceil(SURVEYED);
    ((solution.len() - 1) % stride..solution.len()).step_by(stride)
}

pub fn survey([own, tighter]: [&Solution; 2]) -> Vec<Extent> {
    let mut state = own.state(0).to_vec();
    let mut extents = vec![Extent::default(); state.len()];
    for row in surveyed_rows(tighter) {
        if !own.state_at(tighter.time(row), &mut state) {
            break;
        }
        for ((extent, a), b) in extents.iter_mut().zip(&state).zip(tighter.state(row)) {
            let gap = (a - b).abs();
            extent.greatest = larger(extent.greatest, larger(a.abs(), b.abs()));
            extent.widest_gap = larger(extent.widest_gap, gap);
            if gap < ALIKE * b.abs() {
                extent.agreed = larger(extent.agreed, b.abs());
            }
        }
    }
    extents
}

/// The greatest size of one unknown in the blocks about the present row, and in all so far.
#[derive(Clone, Copy)]
struct Tops {
    present: f64,
    next: f64,
    so_far: f64,
}

pub struct Sizes {
    tops: Vec<Tops>,
    /// The least that each unknown's size is taken to be in the present block.
    pub least: Vec<f64>,
    /// Rows in a block. The last block takes the remainder too.
    width: usize,
    blocks: usize,
    entered: usize,
}

impl Sizes {
    pub fn new(solution: &Solution, extents: &[Extent]) -> Sizes {
        // An unknown that starts from nothing has no size to begin with, so it borrows the one that it comes to.
        let tops = solution.state(0).iter().zip(extents).map(|(&start, extent)| Tops {
            present: f64::INFINITY,
            next: f64::INFINITY,
            so_far: if start == 0.0 { extent.agreed } else { 0.0 },
        });
        let width = (solution.len() / BLOCKS).clamp(FEWEST_ROWS, MOST_ROWS);
        let blocks = (solution.len() / width).max(1);
        let mut sizes =
            Sizes { tops: tops.collect(), least: vec![0.0; extents.len()], width, blocks, entered: 0 };
        sizes.look_ahead(solution, 0);
        sizes.reach(solution, 0);
        sizes
    }

    /// Moves on to a row.
    pub fn reach(&mut self, solution: &Solution, row: usize) {
        if row < self.entered * self.width || self.entered == self.blocks {
            return;
        }
        self.entered += 1;
        self.least.iter_mut().zip(&self.tops).for_each(|(least, tops)| *least = tops.present);
        self.look_ahead(solution, self.entered);
        for (least, tops) in self.least.iter_mut().zip(&mut self.tops) {
            tops.so_far = larger(tops.so_far, tops.present);
            // The lesser of its neighbours lifts a dip, but not a steady growth or decay.
            let neighbours = lesser(*least, tops.next);
            *least =
                larger(if neighbours.is_finite() { neighbours } else { tops.present }, FADED * tops.so_far);
        }
    }

    fn look_ahead(&mut self, solution: &Solution, block: usize) {
        let exists = block < self.blocks;
        for tops in &mut self.tops {
            (tops.present, tops.next) = (tops.next, if exists { 0.0 } else { f64::INFINITY });
        }
        let end = if block + 1 == self.blocks { solution.len() } else { (block + 1) * self.width };
        for row in (block * self.width..end).take_while(|_| exists) {
            for (tops, value) in self.tops.iter_mut().zip(solution.state(row)) {
                tops.next = larger(tops.next, value.abs());
            }
        }
    }
}
