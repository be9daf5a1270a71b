//! diffsol, stepped to the end with no output stored.

use diffsol::{
    DiffsolError, NalgebraLU, NalgebraMat, OdeBuilder, OdeEquations, OdeSolverMethod, OdeSolverStopReason,
    Vector,
};
use problems::{Equations, Solver};

struct Diffsol {
    method: u32,
    end: f64,
    rtol: f64,
    atol: f64,
}

/// `method` counts along tsit45, bdf, esdirk34, tr_bdf2, and then the last three with a coloured Jacobian.
#[unsafe(no_mangle)]
pub extern "C" fn solve(problem: u32, method: u32, end: f64, rtol: f64, atol: f64) -> bool {
    problems::solve(problem, Diffsol { method, end, rtol, atol })
}

/// A run that takes more steps than this has no chance of being the fastest.
const MAX_STEPS: u32 = 2_000_000;

fn finish<'a, E: OdeEquations<T = f64> + 'a>(
    solver: Result<impl OdeSolverMethod<'a, E>, DiffsolError>,
    end: f64,
    y: &mut [f64],
) -> Option<()> {
    let mut solver = solver.ok()?;
    solver.set_stop_time(end).ok()?;
    for _ in 0..MAX_STEPS {
        if matches!(solver.step().ok()?, OdeSolverStopReason::TstopReached) {
            y.iter_mut().enumerate().for_each(|(i, y)| *y = solver.state().y.get_index(i));
            return Some(());
        }
    }
    None
}

impl Solver for Diffsol {
    fn solve<E: Equations>(self, y: &mut [f64]) -> bool {
        let start = y.to_vec();
        let problem = OdeBuilder::<NalgebraMat<f64>>::new()
            .rtol(self.rtol)
            .atol([self.atol])
            .use_coloring(self.method > 3)
            .rhs_implicit(
                |y, _, _, out| E::slope(y, out),
                |y, _, _, v, out| {
                    out.fill(0.0);
                    E::jacobian(y, |row, column, value| out[row] += value * v[column]);
                },
            )
            .init(move |_, _, y| y.copy_from_slice(&start), E::UNKNOWNS)
            .build();
        let Ok(mut problem) = problem else { return false };
        problem.ode_options.max_number_timesteps = usize::MAX;
        problem.ode_options.max_nonlinear_solver_failures = usize::MAX;
        match self.method {
            0 => finish(problem.tsit45(), self.end, y),
            // The constant keeps implicit methods from being compiled for problems that never use them.
            _ if !E::STIFF => None,
            1 | 4 => finish(problem.bdf::<NalgebraLU<f64>>(), self.end, y),
            2 | 5 => finish(problem.esdirk34::<NalgebraLU<f64>>(), self.end, y),
            _ => finish(problem.tr_bdf2::<NalgebraLU<f64>>(), self.end, y),
        }
        .is_some()
    }
}
