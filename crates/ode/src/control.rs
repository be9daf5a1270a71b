//! Choosing the next step from the error of the last.

use crate::cruise::{Memory, Term, Test};
use crate::methods::Step;
use crate::rhs::Rhs;
use crate::{Method, Scaling};
use numeric::linear::{larger, lesser};

/// A remainder under this share of a step is not a step.
pub const NEGLIGIBLE: f64 = 1e-9;
/// A step of fewer shortest steps than this is too short to search, and could hop over the zero of a divisor.
pub const BLIND: f64 = 64.0;
/// An error counts as at least this, and the one before it as at least that.
const LEAST_ERROR: f64 = 1e-30;
const LEAST_LAST_ERROR: f64 = 0.01;
/// An implicit step grows by this factor or not at all, since an unchanged one keeps its factorised matrices.
const WORTH_FACTORING: f64 = 1.2;

/// Keeps the local error near the tolerance (Hairer, Nørsett and Wanner I, II.4).
pub struct Controller {
    /// The size of the next step; none after a jump, when the last is no guide.
    size: Option<f64>,
    longest: f64,
    /// The size and error of the last step, unless it was rejected.
    last: Option<(f64, f64)>,
    just_rejected: bool,
}

/// An adaptive method aims at this share of the longest step that it expects to pass.
pub const SAFETY: f64 = 0.9;
/// No attempt is planned shorter than this times the one before.
pub const LEAST_FACTOR: f64 = 0.2;
/// No attempt is planned longer than this times the one before.
pub const MOST_FACTOR: f64 = 10.0;

/// For a small system `pow` is a fifth of the cost of a step, and square roots can stand in for it.
#[inline]
fn power(x: f64, exponent: f64) -> f64 {
    match exponent {
        0.25 => x.sqrt().sqrt(),
        -0.25 => 1.0 / x.sqrt().sqrt(),
        0.125 => x.sqrt().sqrt().sqrt(),
        -0.125 => 1.0 / x.sqrt().sqrt().sqrt(),
        _ => libm::pow(x, exponent),
    }
}

fn power_in_cruise(x: Term, exponent: f64) -> Term {
    let root = match exponent.abs() {
        0.25 => x.sqrt().sqrt(),
        0.125 => x.sqrt().sqrt().sqrt(),
        _ => return x.pow(exponent),
    };
    if exponent < 0.0 { root.reciprocal() } else { root }
}

/// What to multiply a step by, for its error to come just within the tolerance.
#[inline]
fn ideal_factor(error: f64, exponent: f64) -> f64 {
    SAFETY * power(error, -exponent)
}

impl Controller {
    pub fn new(longest: f64) -> Self {
        Controller { size: None, longest, last: None, just_rejected: false }
    }

    pub fn restart(&mut self) {
        *self = Controller::new(self.longest);
    }

    /// Whether the step is as long as it is allowed to be, or nearly.
    pub fn is_near_longest(&self, h: f64) -> bool {
        h.abs() > 0.5 * self.longest
    }

    /// A first step from the sizes of y, y′ and y″. It borrows the step's buffers.
    #[cold]
    fn first_size(rhs: &mut Rhs, step: &mut Step, room: f64) -> f64 {
        let (tolerance, direction, scaling) = (rhs.tolerance(), rhs.context.direction, rhs.context.scaling);
        let least = (1e3 * rhs.context.shortest_step(step.t)).min(room);
        // An unknown that has only ever been 0 has no size to judge its speed by.
        let norm = |y: &[f64], entry: &dyn Fn(usize) -> f64| {
            let has_size =
                |i: usize| scaling == Scaling::Absolute || y[i] != 0.0 || tolerance.play(i) > 1e-290;
            tolerance.norm_at(y, |i| if has_size(i) { entry(i) } else { 0.0 })
        };
        let (state, speed) = (norm(&step.y, &|i| step.y[i]), norm(&step.y, &|i| step.slope[i]));
        let (known, span) = (state > 1e-5 && speed > 1e-5, rhs.context.span);
        // The textbook's rule takes time to be in units that suit the problem.
        let unit = match scaling {
            Scaling::Relative if known => (state / speed).min(span),
            Scaling::Relative => span,
            _ => 1.0,
        };
        let trial = if known { 0.01 * state / speed } else { 1e-6 * span.min(unit) }.max(least).min(room);
        for i in 0..step.y.len() {
            step.result[i] = step.y[i] + direction * trial * step.slope[i];
        }
        rhs.slope(step.t + direction * trial, &step.result, &mut step.end_slope);
        let turning = norm(&step.y, &|i| step.end_slope[i] - step.slope[i]) / trial;
        let fastest = (speed * unit).max(turning * unit * unit);
        (unit * libm::pow(0.01 / fastest, step.method.error_exponent())).min(100.0 * trial).max(least)
    }

    /// Sets the length of a step that may not pass `stop`. False if it has shrunk to nothing.
    pub fn propose(&mut self, rhs: &mut Rhs, step: &mut Step, stop: f64) -> bool {
        let (room, shortest) = ((stop - step.t).abs(), rhs.context.shortest_step(step.t));
        let longest = larger(self.longest, shortest);
        let size = lesser(
            longest,
            *self.size.get_or_insert_with(|| Self::first_size(rhs, step, room).max(shortest)),
        );
        let lands = size * (1.0 + NEGLIGIBLE) >= room;
        step.end = if lands { stop } else { step.t + size * rhs.context.direction };
        step.h = step.end - step.t;
        size >= shortest
    }

    pub fn accept(&mut self, step: &Step) {
        let (size, error) = (step.h.abs(), larger(LEAST_ERROR, step.error_norm.unwrap_or(0.0)));
        let exponent = step.method.error_exponent();
        let mut factor = ideal_factor(error, exponent);
        let is_implicit = step.method.is_implicit();
        // Gustafsson's controller sees a shrinking step coming, and saves a costly rejection.
        if let Some((last_size, last_error)) = self.last.filter(|_| step.method.is_costly()) {
            factor *=
                lesser(size / last_size * power(larger(last_error, LEAST_LAST_ERROR) / error, exponent), 1.0);
        }
        if is_implicit && (1.0..WORTH_FACTORING).contains(&factor) {
            factor = 1.0;
        }
        let next = size * factor.clamp(LEAST_FACTOR, if self.just_rejected { 1.0 } else { MOST_FACTOR });
        // A step that was cut short to land on a breakpoint says little about the next.
        let wished = lesser(self.longest, self.size.unwrap_or(0.0));
        let cut_short = size < 0.5 * wished;
        self.size = Some(if cut_short { next.max(wished) } else { next });
        (self.last, self.just_rejected) = ((!cut_short).then_some((size, error)), false);
    }

    /// Tries again with a step of this size, whatever the error was.
    pub fn shorten(&mut self, size: f64) {
        (self.size, self.just_rejected) = (Some(size), true);
    }

    /// Shrinks the step. Without an error, the attempt failed outright.
    pub fn reject(&mut self, step: &Step, error: Option<f64>) {
        let factor = error.map_or(0.4, |error| ideal_factor(error, step.method.error_exponent()));
        self.size = Some(step.h.abs() * factor.max(LEAST_FACTOR));
        self.just_rejected = true;
    }
}

/// The size, whether the last attempt was rejected, the last size and error, and the longest step.
type Carried<T> = [T; 5];

/// The same rules in a cruise.
impl Controller {
    /// `None` until a whole step has been accepted.
    pub fn carry(&mut self, memory: &mut Memory) -> Option<()> {
        let (last_size, last_error) = self.last.as_mut()?;
        memory.number(self.size.as_mut()?).flag(&mut self.just_rejected).number(last_size).number(last_error);
        memory.given([self.longest]);
        Some(())
    }

    /// The end of the step. It stops before one that lands on `stop`, or is blind.
    pub fn propose_in_cruise<'s>(
        [size, .., longest]: Carried<Term<'s>>,
        t: Term<'s>,
        [stop, direction, shortest]: [Term<'s>; 3],
    ) -> Term<'s> {
        let size = longest.lesser(size);
        let end = t + size * direction;
        let lands = !(size * (1.0 + NEGLIGIBLE)).below((stop - t).abs()) | end.equals(stop);
        t.scribe().stop_unless(!lands & (shortest * BLIND).at_most((end - t).abs()));
        end
    }

    pub fn is_near_longest_in_cruise<'s>([.., longest]: Carried<Term<'s>>, h: Term<'s>) -> Test<'s> {
        h.abs().above(longest * 0.5)
    }

    pub fn accept_in_cruise<'s>(carried: Carried<Term<'s>>, method: Method, h: Term<'s>, error: Term<'s>) {
        let [next, just_rejected, last_size, last_error, _] = carried;
        let (size, error, exponent) = (h.abs(), error.larger(LEAST_ERROR), method.error_exponent());
        let mut factor = power_in_cruise(error, -exponent) * SAFETY;
        if method.is_costly() {
            let trend =
                size / last_size * power_in_cruise(last_error.larger(LEAST_LAST_ERROR) / error, exponent);
            factor = factor * trend.lesser(1.0);
        }
        if method.is_implicit() {
            factor = h.scribe().choose(!factor.below(1.0) & factor.below(WORTH_FACTORING), 1.0, factor);
        }
        let most = h.scribe().choose(just_rejected.equals(0.0), MOST_FACTOR, 1.0);
        next.keep(size * factor.larger(LEAST_FACTOR).lesser(most));
        just_rejected.keep(0.0);
        last_size.keep(size);
        last_error.keep(error);
    }

    pub fn reject_in_cruise<'s>(
        [next, just_rejected, ..]: Carried<Term<'s>>,
        method: Method,
        h: Term<'s>,
        error: Term<'s>,
    ) {
        next.keep(h.abs() * (power_in_cruise(error, -method.error_exponent()) * SAFETY).larger(LEAST_FACTOR));
        just_rejected.keep(1.0);
    }
}
