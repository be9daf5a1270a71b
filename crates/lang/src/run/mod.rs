//! Solving a model, a little at a time.

mod boundary;
mod bounds;
mod check;
mod journal;
mod limits;
mod notices;
mod outcome;
mod recurrence;
mod settings;
mod solved;
mod system;

use ode::{Integrator, Observer, Options};

pub(crate) use boundary::first_guess;
pub use check::{Checked, Doubt, Evidence};
pub(crate) use limits::mended_slope;
pub use outcome::{Outcome, OutcomeKind, Warning, WarningKind};
pub use settings::Settings;
pub use solved::{Event, Solved};

use crate::diagnostic::Diagnostic;
use crate::model::Model;
use check::Check;
use outcome::Naming;
use recurrence::Recurrence;
use solved::{Leg, Rows};
use system::System;

/// The memory that events may take between two looks at it, if each fires in every step.
const BYTES_PER_BATCH: usize = 1 << 20;

/// A run in progress.
pub struct Run {
    model: Model,
    warnings: Vec<Warning>,
    work: Work,
}

enum Work {
    Discrete(Recurrence),
    Continuous(Box<Legs>),
    Checked(Box<Check>),
    Boundary(Box<boundary::Search>),
}

/// A run goes from the initial time to the end of the span and then, if it began inside, back to the start.
struct Legs {
    options: Options,
    onward: Option<Leg>,
    system: System,
    integrator: Integrator,
    is_done: bool,
}

impl Run {
    pub fn new(model: &Model, settings: &Settings) -> Result<Run, Vec<Diagnostic>> {
        Run::reporting(model, settings, None)
    }

    /// Given times, a run that will be read at those times only, and need not keep its other rows.
    pub fn reporting(model: &Model, settings: &Settings, at: Option<&[f64]>) -> Result<Run, Vec<Diagnostic>> {
        let (options, seed) =
            (settings.options(model).map_err(|error| vec![error])?, settings.seed.unwrap_or(0));
        if let Some(conditions) = model.boundary() {
            let search = boundary::Search::new(conditions, settings).map_err(|error| vec![error])?;
            let work = Work::Boundary(Box::new(search));
            return Ok(Run { model: model.clone(), warnings: notices::notices(model), work });
        }
        if model.is_discrete() || !settings.is_checked() {
            return Run::once(model, options, seed, at);
        }
        // The check reads the whole curve.
        let check = Check::new(Run::once(model, options.clone(), seed, None)?, settings, options);
        Ok(Run { model: model.clone(), warnings: Vec::new(), work: Work::Checked(Box::new(check)) })
    }

    /// One solution, with no check.
    fn once(
        model: &Model,
        mut options: Options,
        seed: u64,
        at: Option<&[f64]>,
    ) -> Result<Run, Vec<Diagnostic>> {
        model.require_start()?;
        let ((from, to), t) = (model.span(), model.initial_time());
        let refuse = |message: String| vec![Diagnostic::new(message)];
        if !(from.min(to) <= t && t <= from.max(to)) {
            return Err(refuse("The initial time must be a number inside the span.".into()));
        }
        let work = if model.is_discrete() {
            Work::Discrete(Recurrence::new(model, &options, seed))
        } else {
            // A column may look into the past even where the equations do not.
            options.read_at = at.filter(|_| model.shape.lags.is_empty()).map(<[f64]>::to_vec);
            options.only_read = true;
            options.whole_span = Some((to - from).abs());
            let (system, integrator) =
                begin(model, to, &options).map_err(|error| refuse(error.to_string()))?;
            if model.has_delays() && from < t {
                return Err(refuse(ode::SetupError::BackwardDelay.to_string()));
            }
            Work::Continuous(Box::new(Legs { options, onward: None, system, integrator, is_done: false }))
        };
        Ok(Run { model: model.clone(), warnings: notices::notices(model), work })
    }

    pub fn model(&self) -> &Model {
        &self.model
    }

    pub(crate) fn warn_of_exact(&mut self, mismatch: &Diagnostic) {
        let message =
            format!("With these values, line {} no longer holds. {}", mismatch.line, mismatch.message);
        self.warnings.push(Warning { kind: WarningKind::NotExact, message });
    }

    /// Attempts at most this many steps, and returns whether the run has ended.
    pub fn advance(&mut self, steps: u64) -> bool {
        self.advance_by(steps, None)
    }

    /// The same as [`advance`](Run::advance), showing the work to an observer.
    pub fn advance_observed(&mut self, steps: u64, observer: &mut dyn Observer) -> bool {
        self.advance_by(steps, Some(observer))
    }

    /// Attempts at most this many steps of two runs at once, which is quicker where they are of one model's kernels.
    /// Returns whether they can go no further together. Each is still to be [advanced](Run::advance) to its end, and comes
    /// out as it would alone.
    pub fn advance_abreast([one, other]: [&mut Run; 2], steps: u64) -> bool {
        let is_eventful = one.model.has_events() || other.model.has_events();
        match (&mut one.work, &mut other.work) {
            (Work::Discrete(one), Work::Discrete(other)) => {
                Recurrence::advance_all([one, other], steps) < steps
            }
            // The memory that events take is looked at only in a run that goes alone.
            (Work::Continuous(one), Work::Continuous(other)) if !is_eventful => Integrator::advance_abreast(
                [one, other].map(|legs| (&mut legs.integrator, &mut legs.system)),
                steps,
            ),
            _ => true,
        }
    }

    fn advance_by(&mut self, mut steps: u64, mut observer: Option<&mut dyn Observer>) -> bool {
        let legs = match &mut self.work {
            Work::Discrete(recurrence) => return recurrence.advance(steps),
            Work::Checked(check) => return check.advance(steps, observer),
            Work::Boundary(search) => return search.advance(steps),
            Work::Continuous(legs) => legs,
        };
        let bytes_per_step = self.model.shape.events.len() * legs.system.journal.event_bytes;
        while steps > 0 && !legs.is_done {
            let batch = steps.min(1 + (BYTES_PER_BATCH / bytes_per_step.max(1)) as u64);
            steps -= batch;
            let has_ended = match &mut observer {
                Some(observer) => legs.integrator.advance_observed(&mut legs.system, batch, *observer),
                None => legs.integrator.advance(&mut legs.system, batch),
            };
            if has_ended {
                legs.is_done = !legs.turn_back(&self.model);
            }
            legs.is_done |= legs.system.journal.bytes() > legs.options.max_memory;
        }
        legs.is_done
    }

    /// The share of the work done, from 0 to 1.
    pub fn progress(&self) -> f64 {
        let ((from, to), t) = (self.model.span(), self.model.initial_time());
        let share = match &self.work {
            Work::Discrete(recurrence) => recurrence.progress(),
            Work::Checked(check) => check.progress(),
            Work::Boundary(search) => search.progress(),
            Work::Continuous(legs) => {
                let (behind, end) = if legs.onward.is_some() { ((to - t).abs(), from) } else { (0.0, to) };
                (behind + legs.integrator.progress() * (end - t).abs()) / (to - from).abs()
            }
        };
        if share.is_nan() { 1.0 } else { share.clamp(0.0, 1.0) }
    }

    /// Runs to the end.
    pub fn complete(mut self) -> Solved {
        while !self.advance(u64::MAX) {}
        self.finish()
    }

    /// What has been computed. A run that has not ended is reported as out of steps.
    pub fn finish(self) -> Solved {
        let Run { model, mut warnings, work } = self;
        let legs = match work {
            Work::Continuous(legs) => *legs,
            Work::Checked(check) => {
                let mut solved = check.finish();
                solved.warnings.extend(warnings);
                return solved;
            }
            Work::Boundary(search) => return search.finish(warnings),
            Work::Discrete(mut recurrence) => {
                let outcome = recurrence.outcome.take();
                let outcome = outcome.unwrap_or_else(|| {
                    recurrence.ending(OutcomeKind::Limit, "The run was ended early, at {at}.")
                });
                return Solved::new(model, outcome, warnings, Rows::Discrete(recurrence));
            }
        };
        let last = end_leg(&model, legs.integrator, legs.system, &legs.options, legs.onward.is_some());
        let (onward, back) = match legs.onward {
            Some(onward) => (onward, Some(last)),
            None => (last, None),
        };
        for warning in [&onward].into_iter().chain(&back).flat_map(|leg| &leg.solution.warnings) {
            let kind = WarningKind::of(&warning.concern);
            if warnings.iter().all(|earlier| earlier.kind != kind) {
                warnings.push(Warning { kind, message: warning.message(&Naming(&model)) });
            }
        }
        if [&onward].into_iter().chain(&back).all(|leg| notices::rules_out_zeno(&leg.solution)) {
            warnings.retain(|warning| warning.kind != WarningKind::MayBeZeno);
        }
        let outcome = match &back {
            Some(back) => both_ways(&onward.outcome, &back.outcome),
            None => onward.outcome.clone(),
        };
        Solved::new(model, outcome, warnings, Rows::Continuous(Box::new(onward), back.map(Box::new)))
    }
}

fn begin(model: &Model, end: f64, options: &Options) -> Result<(System, Integrator), ode::SetupError> {
    let mut system = System::new(model, end, options.bounded);
    let state = system.first_state();
    let integrator = Integrator::new(&mut system, (model.initial_time(), end), &state, options)?;
    Ok((system, integrator))
}

impl Legs {
    /// Starts the second leg, if there is one, with the steps that the first has left.
    fn turn_back(&mut self, model: &Model) -> bool {
        let end = model.span().0;
        if self.onward.is_some() || end == model.initial_time() {
            return false;
        }
        let mut options = self.options.clone();
        options.max_steps -= self.integrator.stats().steps.min(options.max_steps);
        let Ok((system, integrator)) = begin(model, end, &options) else { return false };
        let system = std::mem::replace(&mut self.system, system);
        let integrator = std::mem::replace(&mut self.integrator, integrator);
        let onward = end_leg(model, integrator, system, &self.options, false);
        options.max_memory = options.max_memory.saturating_sub(onward.solution.bytes());
        if let Ok(leg) = begin(model, end, &options) {
            (self.system, self.integrator) = leg;
        }
        self.onward = Some(onward);
        true
    }
}

fn end_leg(
    model: &Model,
    integrator: Integrator,
    mut system: System,
    options: &Options,
    is_second: bool,
) -> Leg {
    let mut solution = integrator.finish();
    match &mut solution.outcome.ending {
        ending @ ode::Ending::Limit(_) if system.journal.bytes() > options.max_memory => {
            *ending = ode::Ending::Limit(ode::Limit::Memory(options.max_memory));
        }
        // The second leg was given only what the first had left, but the message names the run's limit.
        ode::Ending::Limit(ode::Limit::Steps(steps)) if is_second && *steps == solution.stats.steps => {
            *steps = options.max_steps
        }
        ode::Ending::Limit(ode::Limit::Memory(bytes)) => *bytes = options.max_memory,
        _ => {}
    }
    let ended = &solution.outcome;
    let culprit = match &ended.ending {
        ode::Ending::Undefined { t, y, delayed, divisor: None, .. } => system.culprit(*t, y, delayed),
        _ => None,
    };
    let message =
        culprit.map_or_else(|| ended.message(&Naming(model)), |culprit| culprit.message(model, ended.t));
    let outcome = Outcome { kind: OutcomeKind::of(&ended.ending), t: ended.t, message };
    Leg { outcome, solution, journal: system.journal }
}

/// A failure either way is the outcome, and the message tells of both ways.
fn both_ways(onward: &Outcome, back: &Outcome) -> Outcome {
    let (main, other) =
        if onward.kind.is_success() && !back.kind.is_success() { (back, onward) } else { (onward, back) };
    Outcome { message: format!("{} Going the other way: {}", main.message, other.message), ..main.clone() }
}
