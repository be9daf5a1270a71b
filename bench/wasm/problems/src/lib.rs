//! The right sides of `bench/page/problems.js`, and the state that is shared with the page.

use std::cell::Cell;

pub trait Equations {
    const UNKNOWNS: usize;
    const STIFF: bool = false;

    fn slope(y: &[f64], out: &mut [f64]);

    /// Calls `entry(row, column, value)` for each entry of ∂f/∂y that is not always zero. Only the stiff
    /// problems have it.
    fn jacobian(_y: &[f64], _entry: impl FnMut(usize, usize, f64)) {}
}

/// The equations reach a solver as a type, so that they can be inlined.
pub trait Solver {
    /// Replaces `y` by the state at the end. False if the run failed.
    fn solve<E: Equations>(self, y: &mut [f64]) -> bool;
}

thread_local!(static STATE: Cell<[f64; Diffusion::UNKNOWNS]> = const { Cell::new([0.0; Diffusion::UNKNOWNS]) });

/// Where the page writes the initial state and reads the final one.
#[unsafe(no_mangle)]
pub extern "C" fn state() -> *mut f64 {
    STATE.with(|state| state.as_ptr().cast())
}

/// Solves the problem that has this place in the page's list.
pub fn solve(problem: u32, solver: impl Solver) -> bool {
    let mut y = STATE.get();
    let finished = match problem {
        0 => solver.solve::<LotkaVolterra>(&mut y[..LotkaVolterra::UNKNOWNS]),
        1 => solver.solve::<Arenstorf>(&mut y[..Arenstorf::UNKNOWNS]),
        2 => solver.solve::<Pleiades>(&mut y[..Pleiades::UNKNOWNS]),
        3 => solver.solve::<Brusselator>(&mut y[..Brusselator::UNKNOWNS]),
        4 => solver.solve::<VanDerPol>(&mut y[..VanDerPol::UNKNOWNS]),
        5 => solver.solve::<Robertson>(&mut y[..Robertson::UNKNOWNS]),
        6 => solver.solve::<Diffusion>(&mut y),
        _ => false,
    };
    STATE.set(y);
    finished
}

struct LotkaVolterra;

impl Equations for LotkaVolterra {
    const UNKNOWNS: usize = 2;

    fn slope(y: &[f64], out: &mut [f64]) {
        out[0] = 1.5 * y[0] - y[0] * y[1];
        out[1] = y[0] * y[1] - 3.0 * y[1];
    }
}

struct Arenstorf;

impl Equations for Arenstorf {
    const UNKNOWNS: usize = 4;

    fn slope(state: &[f64], out: &mut [f64]) {
        const MOON: f64 = 0.012277471;
        const EARTH: f64 = 1.0 - MOON;
        let (x, y, u, v) = (state[0], state[1], state[2], state[3]);
        let (a, b) = ((x + MOON) * (x + MOON) + y * y, (x - EARTH) * (x - EARTH) + y * y);
        let (p, q) = (EARTH / (a * a.sqrt()), MOON / (b * b.sqrt()));
        out[0] = u;
        out[1] = v;
        out[2] = x + 2.0 * v - p * (x + MOON) - q * (x - EARTH);
        out[3] = y - 2.0 * u - p * y - q * y;
    }
}

struct Pleiades;

impl Equations for Pleiades {
    const UNKNOWNS: usize = 28;

    fn slope(y: &[f64], out: &mut [f64]) {
        let (y, out) = (&y[..28], &mut out[..28]);
        out[..14].copy_from_slice(&y[14..]);
        out[14..].fill(0.0);
        for i in 0..7 {
            for j in i + 1..7 {
                let (dx, dy) = (y[j] - y[i], y[7 + j] - y[7 + i]);
                let square = dx * dx + dy * dy;
                let pull = 1.0 / (square * square.sqrt());
                let (on_i, on_j) = ((j + 1) as f64 * pull, (i + 1) as f64 * pull);
                out[14 + i] += on_i * dx;
                out[21 + i] += on_i * dy;
                out[14 + j] -= on_j * dx;
                out[21 + j] -= on_j * dy;
            }
        }
    }
}

struct Brusselator;

impl Equations for Brusselator {
    const UNKNOWNS: usize = 2;

    fn slope(y: &[f64], out: &mut [f64]) {
        let reaction = y[0] * y[0] * y[1];
        out[0] = 1.0 + reaction - 4.0 * y[0];
        out[1] = 3.0 * y[0] - reaction;
    }
}

struct VanDerPol;

impl Equations for VanDerPol {
    const UNKNOWNS: usize = 2;
    const STIFF: bool = true;

    fn slope(y: &[f64], out: &mut [f64]) {
        out[0] = y[1];
        out[1] = 1000.0 * (1.0 - y[0] * y[0]) * y[1] - y[0];
    }

    fn jacobian(y: &[f64], mut entry: impl FnMut(usize, usize, f64)) {
        entry(0, 1, 1.0);
        entry(1, 0, -2000.0 * y[0] * y[1] - 1.0);
        entry(1, 1, 1000.0 * (1.0 - y[0] * y[0]));
    }
}

struct Robertson;

impl Equations for Robertson {
    const UNKNOWNS: usize = 3;
    const STIFF: bool = true;

    fn slope(y: &[f64], out: &mut [f64]) {
        let (slow, fast) = (0.04 * y[0] - 1e4 * y[1] * y[2], 3e7 * y[1] * y[1]);
        out[0] = -slow;
        out[1] = slow - fast;
        out[2] = fast;
    }

    fn jacobian(y: &[f64], mut entry: impl FnMut(usize, usize, f64)) {
        entry(0, 0, -0.04);
        entry(0, 1, 1e4 * y[2]);
        entry(0, 2, 1e4 * y[1]);
        entry(1, 0, 0.04);
        entry(1, 1, -1e4 * y[2] - 6e7 * y[1]);
        entry(1, 2, -1e4 * y[1]);
        entry(2, 1, 6e7 * y[1]);
    }
}

/// The Brusselator in a row of cells. The state is u in every cell, then v.
struct Diffusion;

const CELLS: usize = 20;
const COUPLING: f64 = 0.02 * ((CELLS + 1) * (CELLS + 1)) as f64;

impl Equations for Diffusion {
    const UNKNOWNS: usize = 2 * CELLS;
    const STIFF: bool = true;

    fn slope(y: &[f64], out: &mut [f64]) {
        let (u, v) = y[..2 * CELLS].split_at(CELLS);
        let spread = |w: &[f64], k: usize, edge: f64| {
            let left = if k == 0 { edge } else { w[k - 1] };
            let right = if k == CELLS - 1 { edge } else { w[k + 1] };
            COUPLING * (left - 2.0 * w[k] + right)
        };
        for k in 0..CELLS {
            let reaction = u[k] * u[k] * v[k];
            out[k] = 1.0 + reaction - 4.0 * u[k] + spread(u, k, 1.0);
            out[CELLS + k] = 3.0 * u[k] - reaction + spread(v, k, 3.0);
        }
    }

    fn jacobian(y: &[f64], mut entry: impl FnMut(usize, usize, f64)) {
        for (u, v) in (0..CELLS).zip(CELLS..) {
            entry(u, u, 2.0 * y[u] * y[v] - 4.0 - 2.0 * COUPLING);
            entry(u, v, y[u] * y[u]);
            entry(v, u, 3.0 - 2.0 * y[u] * y[v]);
            entry(v, v, -y[u] * y[u] - 2.0 * COUPLING);
            if u > 0 {
                for k in [u, v] {
                    entry(k, k - 1, COUPLING);
                    entry(k - 1, k, COUPLING);
                }
            }
        }
    }
}
