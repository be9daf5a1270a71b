//! The system as methods see it: delayed values filled in, branches frozen, evaluations counted.

use crate::cruise::Term;
use crate::past::Past;
use crate::path::Path;
use crate::tolerance::Tolerance;
use crate::{Entry, Observer, Options, Point, Scaling, Sparsity, Stats, System};
use numeric::linear::all_finite;

/// A step under this share of the time is lost in rounding.
const ROUNDING: f64 = 4.0 * f64::EPSILON;

/// The part of a run that evaluating the system needs.
pub struct Context {
    pub path: Path,
    pub past: Past,
    pub stats: Stats,
    /// Empty in a run that leaves branches live.
    pub branches: Vec<f64>,
    pub start: f64,
    pub end: f64,
    /// 1 forward, −1 backward.
    pub direction: f64,
    /// The length of the whole span.
    pub span: f64,
    /// The shortest step at any time.
    least_step: f64,
    pub tolerance: Tolerance,
    pub scaling: Scaling,
    /// |∂fᵢ/∂yᵢ|, from the last Jacobian that a method formed.
    pub damping: Vec<f64>,
    /// Whether a method must write out a step's error even if nobody is watching.
    pub reads_error: bool,
    single_precision: bool,
    /// Three vectors for differencing.
    scratch: Vec<f64>,
}

impl Context {
    pub fn new(
        system: &dyn System,
        (start, end): (f64, f64),
        y: &[f64],
        options: &Options,
        adapts: bool,
    ) -> Self {
        let direction = if end < start { -1.0 } else { 1.0 };
        let length = (end - start).abs();
        let span = options
            .whole_span
            .filter(|whole| whole.is_finite())
            .map_or(length, |whole| whole.abs().max(length));
        // A run through 0 is no better placed there than where it began. One that only nears 0 can use every digit.
        let nears_zero = options.scaling != Scaling::Absolute && start.signum() == end.signum() && end != 0.0;
        let origin = if nears_zero { start.abs().min(end.abs()) } else { start.abs() };
        let finest = if nears_zero && origin > 0.0 { 0.0 } else { 1e-60 * span };
        Context {
            path: Path::new(start, y, options.method.bends(), direction),
            past: Past::new(system.delays(), y.len(), options.method.bends()),
            stats: Stats::default(),
            branches: vec![0.0; if adapts { system.switches() } else { 0 }],
            start,
            end,
            direction,
            span,
            least_step: (ROUNDING * origin).max(finest).max(1e-290),
            tolerance: Tolerance::new(options, y.len()),
            scaling: options.scaling,
            damping: vec![0.0; y.len()],
            reads_error: false,
            single_precision: options.single_precision,
            scratch: vec![0.0; 3 * y.len()],
        }
    }

    /// Whether a slope is no more than the system's answer: nothing to look up before, or round after.
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.past.values.is_empty() && !self.single_precision
    }

    /// The shortest step that means anything at this time.
    #[inline]
    pub fn shortest_step(&self, t: f64) -> f64 {
        let rounding = ROUNDING * t.abs();
        if rounding > self.least_step { rounding } else { self.least_step }
    }

    /// The same, given the shortest at time 0.
    pub fn shortest_in_cruise<'s>(t: Term<'s>, least_step: Term<'s>) -> Term<'s> {
        least_step.larger(t.abs() * ROUNDING)
    }
}

pub fn round_to_single(values: &mut [f64]) {
    values.iter_mut().for_each(|x| *x = f64::from(*x as f32));
}

/// Whether branches are those frozen for the step, or decided on the spot.
#[derive(Clone, Copy, PartialEq)]
pub enum Branches {
    Frozen,
    Live,
}

pub struct Rhs<'a> {
    pub system: &'a mut dyn System,
    pub context: &'a mut Context,
    pub observer: Option<&'a mut dyn Observer>,
}

impl Rhs<'_> {
    #[inline]
    pub fn tolerance(&self) -> Tolerance {
        self.context.tolerance.clone()
    }

    /// Shows something to the observer. Without one, nothing is put together for it.
    #[inline]
    pub fn show(&mut self, tell: impl FnOnce(&mut dyn Observer)) {
        if let Some(observer) = &mut self.observer {
            tell(*observer);
        }
    }

    /// Rounds to the precision of the run.
    #[inline]
    pub fn round(&self, values: &mut [f64]) {
        if self.context.single_precision {
            round_to_single(values);
        }
    }

    /// Asks something of the system at a point.
    #[inline]
    pub fn ask<R>(
        &mut self,
        t: f64,
        y: &[f64],
        branches: Branches,
        question: impl FnOnce(&mut dyn System, &Point) -> R,
    ) -> R {
        let context = &mut *self.context;
        if !context.past.values.is_empty() {
            context.past.look_up(self.system, &context.path, t, y);
        }
        let branches =
            (branches == Branches::Frozen && !context.branches.is_empty()).then_some(&context.branches[..]);
        question(self.system, &Point { t, y, delayed: &context.past.values, branches })
    }

    /// Evaluates f for a method.
    #[inline]
    pub fn slope(&mut self, t: f64, y: &[f64], out: &mut [f64]) {
        self.context.stats.evaluations += 1;
        self.probe(t, y, Branches::Frozen, out);
        self.round(out);
    }

    /// Evaluates f without counting it, to check on the run.
    #[inline]
    pub fn probe(&mut self, t: f64, y: &[f64], branches: Branches, out: &mut [f64]) {
        self.ask(t, y, branches, |system, at| {
            system.slope(at, out);
            // A frozen branch may have no value beyond its switch, as in sqrt(abs(y)).
            if at.branches.is_some() && !all_finite(out) {
                system.slope(&Point { branches: None, ..*at }, out);
            }
        });
    }

    /// Freezes the branches that hold at a point.
    pub fn freeze(&mut self, t: f64, y: &[f64]) {
        if !self.context.branches.is_empty() {
            let mut branches = std::mem::take(&mut self.context.branches);
            self.ask(t, y, Branches::Live, |system, at| system.choose_branches(at, &mut branches));
            self.context.branches = branches;
        }
    }

    /// Forms ∂f/∂y, or its entries in a sparsity, by differences if the system gives no finite one. Returns the
    /// evaluations of f used.
    pub fn jacobian(&mut self, t: f64, y: &[f64], sparsity: Option<&Sparsity>, out: &mut [f64]) -> u64 {
        let exact = |system: &mut dyn System, at: &Point| match sparsity {
            Some(_) => system.sparse_jacobian(at, out),
            None => system.jacobian(at, out),
        };
        // A delay of zero reads the present state, which the system's own Jacobian holds fixed.
        if !self.context.past.reads_present() && self.ask(t, y, Branches::Frozen, exact) && all_finite(out) {
            return 0;
        }
        let n = y.len();
        let mut scratch = std::mem::take(&mut self.context.scratch);
        let (moved, slopes) = scratch.split_at_mut(n);
        let (here, there) = slopes.split_at_mut(n);
        self.probe(t, y, Branches::Frozen, here);
        moved.copy_from_slice(y);
        let quotient =
            |rise: f64, run: f64| Some(rise / run).filter(|slope| slope.is_finite()).unwrap_or(0.0);
        if let Some(sparsity) = sparsity {
            for group in sparsity.groups() {
                group.iter().for_each(|entry| moved[entry.column] = self.nudged(y, entry.column));
                self.probe(t, moved, Branches::Frozen, there);
                for &Entry { row, column, place } in group {
                    out[place] = quotient(there[row] - here[row], moved[column] - y[column]);
                }
                moved.copy_from_slice(y);
            }
        } else {
            for j in 0..n {
                moved[j] = self.nudged(y, j);
                self.probe(t, moved, Branches::Frozen, there);
                (0..n).for_each(|i| out[i * n + j] = quotient(there[i] - here[i], moved[j] - y[j]));
                moved[j] = y[j];
            }
        }
        self.context.scratch = scratch;
        sparsity.map_or(n, |sparsity| sparsity.groups().len()) as u64 + 1
    }

    /// An unknown, moved far enough for a difference to keep half its digits.
    fn nudged(&self, y: &[f64], j: usize) -> f64 {
        let tolerance = &self.context.tolerance;
        let floor = match self.context.scaling {
            Scaling::Absolute => (tolerance.play(j) / tolerance.relative).clamp(1e-100, 1.0),
            _ => (tolerance.over(j, 0.0, 0.0).min(tolerance.play(j)) / tolerance.relative).max(1e-200),
        };
        y[j] + 1.5e-8 * y[j].abs().max(floor).copysign(y[j])
    }
}
