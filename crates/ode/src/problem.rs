//! Solving a system given by closures.

use crate::{
    Action, Delay, Direction, Guard, Integrator, Observer, Options, Point, SetupError, Solution, Sparsity,
    System,
};

type Vector<'a> = Box<dyn FnMut(&Point, &mut [f64]) + 'a>;
type Level<'a> = Box<dyn FnMut(f64, &[f64]) -> f64 + 'a>;
type Reset<'a> = Box<dyn FnMut(f64, &mut [f64]) -> Action + 'a>;

/// A system given by closures. For modes with switching points, or divisors, implement [`System`].
pub struct Problem<'a> {
    slope: Vector<'a>,
    jacobian: Option<Vector<'a>>,
    sparsity: Option<Sparsity>,
    guards: Vec<Guard>,
    events: Vec<(Level<'a>, Reset<'a>)>,
    delays: Vec<Delay>,
    history: Option<Box<dyn FnMut(usize, f64) -> f64 + 'a>>,
    pairs: Vec<(usize, usize)>,
}

impl<'a> Problem<'a> {
    /// The system y′ = f(t, y), where `slope(t, y, out)` writes f.
    pub fn new(mut slope: impl FnMut(f64, &[f64], &mut [f64]) + 'a) -> Self {
        Problem::delayed(&[], move |t, y, _, out| slope(t, y, out))
    }

    /// A system with constant delays, where `slope(t, y, past, out)` gets one past value for each delay.
    pub fn delayed(delays: &[Delay], mut slope: impl FnMut(f64, &[f64], &[f64], &mut [f64]) + 'a) -> Self {
        Problem {
            slope: Box::new(move |at, out| slope(at.t, at.y, at.delayed, out)),
            jacobian: None,
            sparsity: None,
            guards: Vec::new(),
            events: Vec::new(),
            delays: delays.to_vec(),
            history: None,
            pairs: Vec::new(),
        }
    }

    /// The system x″ = a(t, x) in `count` positions, where `acceleration(t, x, out)` writes a. The state is
    /// the positions and then the velocities. This is the form that `verlet` needs.
    pub fn from_forces(count: usize, mut acceleration: impl FnMut(f64, &[f64], &mut [f64]) + 'a) -> Self {
        let problem = Problem::new(move |t, y, out| {
            let ((positions, velocities), (speeds, forces)) = (y.split_at(count), out.split_at_mut(count));
            speeds.copy_from_slice(velocities);
            acceleration(t, positions, forces);
        });
        Problem { pairs: (0..count).map(|i| (i, count + i)).collect(), ..problem }
    }

    /// Gives ∂f/∂y, written row by row, which spares implicit methods from differencing.
    pub fn with_jacobian(self, mut jacobian: impl FnMut(f64, &[f64], &mut [f64]) + 'a) -> Self {
        Problem { jacobian: Some(Box::new(move |at, out| jacobian(at.t, at.y, out))), ..self }
    }

    /// Says which unknowns each equation reads. Where that makes a narrow band, implicit methods difference a
    /// group of unknowns at a time, and do not ask for the whole of ∂f/∂y.
    pub fn with_sparsity(self, sparsity: Sparsity) -> Self {
        Problem { sparsity: Some(sparsity), ..self }
    }

    /// Gives `history(unknown, t)` for times before the start. Without it, the initial value holds.
    pub fn with_history(self, history: impl FnMut(usize, f64) -> f64 + 'a) -> Self {
        Problem { history: Some(Box::new(history)), ..self }
    }

    fn event(mut self, guard: Guard, level: Level<'a>, reset: Reset<'a>) -> Self {
        self.guards.push(guard);
        self.events.push((level, reset));
        self
    }

    /// Changes the state whenever `guard(t, y)` passes through zero.
    pub fn reset_when(
        self,
        direction: Direction,
        guard: impl FnMut(f64, &[f64]) -> f64 + 'a,
        mut reset: impl FnMut(f64, &mut [f64]) + 'a,
    ) -> Self {
        let reset = move |t, y: &mut [f64]| {
            reset(t, y);
            Action::Continue
        };
        self.event(Guard::new(direction, true), Box::new(guard), Box::new(reset))
    }

    /// Ends the run when `guard(t, y)` passes through zero.
    pub fn stop_when(self, direction: Direction, guard: impl FnMut(f64, &[f64]) -> f64 + 'a) -> Self {
        self.event(Guard::new(direction, false), Box::new(guard), Box::new(|_, _| Action::Stop))
    }

    /// Notes an event whenever `guard(t, y)` passes through zero.
    pub fn record_when(self, direction: Direction, guard: impl FnMut(f64, &[f64]) -> f64 + 'a) -> Self {
        self.event(Guard::new(direction, false), Box::new(guard), Box::new(|_, _| Action::Continue))
    }

    /// Solves from `span.0`, where the state is `y0`, to `span.1`. Look at the solution's outcome before
    /// trusting its last row: an error here means only that the run could not start.
    pub fn solve(&mut self, span: (f64, f64), y0: &[f64], options: &Options) -> Result<Solution, SetupError> {
        self.solve_observed(span, y0, options, &mut ())
    }

    /// The same as [`solve`](Self::solve), showing the work to an observer.
    pub fn solve_observed(
        &mut self,
        span: (f64, f64),
        y0: &[f64],
        options: &Options,
        observer: &mut dyn Observer,
    ) -> Result<Solution, SetupError> {
        if !self.pairs.is_empty() && y0.len() != 2 * self.pairs.len() {
            return Err(SetupError::NotSecondOrder);
        }
        let mut run = Integrator::new(self, span, y0, options)?;
        run.advance_observed(self, u64::MAX, observer);
        Ok(run.finish())
    }
}

impl System for Problem<'_> {
    fn slope(&mut self, at: &Point, out: &mut [f64]) {
        (self.slope)(at, out);
    }

    fn jacobian(&mut self, at: &Point, out: &mut [f64]) -> bool {
        self.jacobian.as_mut().map(|jacobian| jacobian(at, out)).is_some()
    }

    fn sparsity(&self) -> Option<&Sparsity> {
        self.sparsity.as_ref()
    }

    fn guards(&self) -> &[Guard] {
        &self.guards
    }

    fn guard_values(&mut self, at: &Point, out: &mut [f64]) {
        out.iter_mut().zip(&mut self.events).for_each(|(value, (level, _))| *value = level(at.t, at.y));
    }

    fn fire(&mut self, guard: usize, before: &Point, y: &mut [f64]) -> Action {
        (self.events[guard].1)(before.t, y)
    }

    fn delays(&self) -> &[Delay] {
        &self.delays
    }

    fn history(&mut self, unknown: usize, t: f64) -> Option<f64> {
        self.history.as_mut().map(|history| history(unknown, t))
    }

    fn second_order(&self) -> Option<&[(usize, usize)]> {
        (!self.pairs.is_empty()).then_some(&self.pairs)
    }
}
