//! How a run is solved again: by another method, on another mesh, ever more tightly.

use numeric::linear::irregular;
use ode::{Concern, Ending, Limit, Method, Options};

use crate::model::Model;
use crate::run::{Run, Settings, Solved};

/// Each relative tolerance, with the fewest steps to take over the span. Those are primes, so that no two
/// meshes fall in step with each other, or with a round period.
const RUNGS: [(f64, f64); 3] = [(1e-10, 61.0), (1e-12, 149.0), (1e-14, 347.0)];
/// The middle rung starts about this share away, or all would share the rounding of the initial values.
const NUDGE: f64 = 1e-14;
/// Rounding may spoil the last rung as much as the one before, so they must agree this many times more closely.
const LAST_MARGIN: f64 = 3.0;
/// A solution judges only one whose tolerance is at least this many times its own.
const TIGHTER: f64 = 10.0;
/// A solution may take this many steps, and this many more for each of the first one's.
const STEP_BUDGET: u64 = 300_000;
const STEPS_PER_STEP: u64 = 8;
/// No tighter solution is begun once this many slopes of single unknowns have been computed: a few seconds.
const EFFORT: u64 = 100_000_000;

pub struct Referee {
    method: Method,
    rung: usize,
    max_steps: u64,
    unknowns: u64,
    ignore_zeno: bool,
}

pub fn has_fixed_step(options: &Options) -> bool {
    options.method != Method::AUTO && (options.step.is_some() || !options.method.is_adaptive())
}

impl Referee {
    pub fn new(first: &Solved, own: &Options) -> Referee {
        let unknowns = first.model().unknowns().len();
        let mut warnings = first.legs().flat_map(|leg| &leg.solution.warnings);
        let suits_implicit = first.stats.jacobians > 0
            || warnings.any(|warning| matches!(warning.concern, Concern::Stiff { is_too_large: false, .. }));
        let method = match own.method.built_in_twin().unwrap_or(own.method) {
            _ if has_fixed_step(own) => Method::AUTO,
            Method::DOP853 | Method::RADAU5 => Method::AUTO,
            _ if suits_implicit => Method::RADAU5,
            _ => Method::DOP853,
        };
        let rung = RUNGS.iter().position(|&(rtol, _)| TIGHTER * rtol <= own.rtol).unwrap_or(RUNGS.len() - 1);
        let max_steps = STEP_BUDGET + STEPS_PER_STEP * first.stats.steps;
        Referee { method, rung, max_steps, unknowns: unknowns as u64, ignore_zeno: own.ignore_zeno }
    }

    /// Whether the present solution may start from other values, and so must not be returned.
    pub fn is_nudged(&self) -> bool {
        self.rung == 1
    }

    pub fn margin(&self) -> f64 {
        if self.rung + 1 == RUNGS.len() { LAST_MARGIN } else { 1.0 }
    }

    pub fn begin(&self, held: &Solved) -> Option<Run> {
        let model = &if self.is_nudged() { nudged(held) } else { held.model().clone() };
        let ((rtol, fewest_steps), (from, to)) = (RUNGS[self.rung], model.span());
        let settings = Settings {
            rtol: Some(rtol),
            max_steps: Some(self.max_steps),
            ignore_zeno: self.ignore_zeno,
            bounded: Some(true),
            ..Settings::default()
        };
        let mut options = settings.options(model).ok()?;
        (options.method, options.longest_step) = (self.method, Some((to - from).abs() / fewest_steps));
        Run::once(model, options, 0, None).ok()
    }

    /// Turns to `auto`, since a method that gives up may only be the wrong one. False if it is in use already.
    pub fn change_method(&mut self) -> bool {
        std::mem::replace(&mut self.method, Method::AUTO) != Method::AUTO
    }

    /// Goes to the next tolerance. False if there is none, or if so many evaluations are effort enough.
    pub fn tighten(&mut self, evaluations: u64) -> bool {
        let may = self.rung + 1 < RUNGS.len() && evaluations.saturating_mul(self.unknowns) < EFFORT;
        self.rung += usize::from(may);
        may
    }
}

/// Each initial value moves the way that its unknown first goes, so none leaves its domain or an equilibrium.
fn nudged(solved: &Solved) -> Model {
    let model = solved.model();
    // A guard may start on its level, and a history may meet the initial value.
    let Some(leg) = solved.leg(0).filter(|_| !model.has_events() && !model.has_delays()) else {
        return model.clone();
    };
    let mut state = model.initial_state().to_vec();
    for (i, value) in state.iter_mut().enumerate() {
        let mut moves = (0..leg.solution.len()).map(|row| leg.solution.state(row)[i] - *value);
        if let Some(way) = moves.find(|&by| by != 0.0) {
            *value += (NUDGE * irregular(i) * *value).copysign(way);
        }
    }
    model.starting_from(model.initial_time(), &state, model.span())
}

/// Whether a run used up its steps or its memory.
pub fn is_spent(solved: &Solved) -> bool {
    solved
        .legs()
        .any(|leg| matches!(leg.solution.outcome.ending, Ending::Limit(Limit::Steps(_) | Limit::Memory(_))))
}
