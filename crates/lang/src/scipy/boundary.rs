//! What a script for `solve_bvp` takes from Slopewise's own solution.

use numeric::rounding::round_to;

use crate::{Boundary, Solved};

const MOST_ROWS: usize = 120;
const FIGURES: usize = 4;
const PLAIN_ROWS: u32 = 10;
/// Each stop makes SciPy's system larger by the whole state.
const MOST_SWITCHES: usize = 8;

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Outline {
    /// Rows of a time and a state, roughly on the solution, or on the first guess if none was found.
    pub guess: Vec<Vec<f64>>,
    /// Where the right side changes from one branch to another.
    pub switches: Vec<f64>,
}

impl Outline {
    pub fn of(boundary: &Boundary, solved: &Solved) -> Self {
        let (model, last) = (solved.model(), solved.len() - 1);
        let row = |t: f64, state: &[f64]| {
            [t].into_iter().chain(state.iter().map(|&value| round_to(value, FIGURES))).collect()
        };
        if solved.is_blank() {
            let (from, to) = model.span();
            let times = (0..=PLAIN_ROWS).map(|k| from + (to - from) * f64::from(k) / f64::from(PLAIN_ROWS));
            return Self {
                guess: times.map(|t| row(t, &boundary.first_guess(t))).collect(),
                switches: Vec::new(),
            };
        }
        let branches = |k: usize| {
            let (t, mut state) = (solved.time(k).midpoint(solved.time(k + 1)), solved.state(k).to_vec());
            solved.state_at(t, &mut state);
            let operands = model.shape.programs.switches.values(&model.inputs(t, &state));
            let branch = |(operand, op): (f64, &crate::graph::Op)| op.apply(operand, 0.0).to_bits();
            operands.into_iter().zip(&model.shape.switch_ops).map(branch).collect::<Vec<_>>()
        };
        let switches = (1..last).filter(|&k| branches(k - 1) != branches(k)).map(|k| solved.time(k));
        let rows = (0..last).step_by(last.div_ceil(MOST_ROWS).max(1)).chain([last]);
        Self {
            guess: rows.map(|k| row(solved.time(k), solved.state(k))).collect(),
            switches: switches.take(MOST_SWITCHES).collect(),
        }
    }
}
