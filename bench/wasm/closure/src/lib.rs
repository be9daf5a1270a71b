//! The methods of `ode` on closures: what a typed model would cost if Rust had compiled it.

use ode::{Ending, Method, Options, Problem};
use problems::{Equations, Solver};

struct Closure {
    end: f64,
    options: Options,
}

/// `method` counts along auto, dopri5, dop853 and radau5.
#[unsafe(no_mangle)]
pub extern "C" fn solve(problem: u32, method: u32, end: f64, rtol: f64, atol: f64) -> bool {
    let method = [Method::AUTO, Method::DOPRI5, Method::DOP853, Method::RADAU5][method as usize];
    problems::solve(problem, Closure { end, options: Options::new(method).with_tolerances(rtol, atol) })
}

impl Solver for Closure {
    fn solve<E: Equations>(self, y: &mut [f64]) -> bool {
        let mut problem = Problem::new(|_, y, out| E::slope(y, out));
        if E::STIFF {
            problem = problem.with_jacobian(|_, y, out| {
                out.fill(0.0);
                E::jacobian(y, |row, column, value| out[row * E::UNKNOWNS + column] = value);
            });
        }
        let Ok(solution) = problem.solve((0.0, self.end), y, &self.options) else { return false };
        y.copy_from_slice(solution.last());
        solution.outcome.ending == Ending::Finished
    }
}
