//! A model as a Python script for SciPy.
//!
//! The script is written from the graph, so typed text reaches it only through `names`.

mod boundary;
mod expression;
mod names;
mod tolerance;
mod writer;

use crate::print::number;
use crate::run::mended_slope;
use crate::{Diagnostic, Model, OutcomeKind, Run, Settings, Solved, WarningKind};

/// Enough to tell most stiff models from the rest.
const TRIAL_STEPS: u64 = 20_000;

const DELAYS: &str = "SciPy has no solver for delays, so the script calls solve_ivp for one delay at a time \
    and looks back into the earlier pieces.";
const RANDOM: &str = "SciPy lacks Slopewise's random(), so the script draws from NumPy's generator: the \
    distribution is the same, but the numbers differ.";
const EVENTS: &str = "SciPy misses an event whose guard crosses and comes back within one step. The script \
    takes at least 1000 steps; shorten MAX_STEP for briefer events.";
const JUMPS: &str = "SciPy does not locate the jumps and corners of a right side. The script takes at least \
    1000 steps; shorten MAX_STEP for briefer pulses.";
const SINGULAR_START: &str = "SciPy takes no limits, and the formulas have no value at the start. The script uses \
    the limit that Slopewise found there: after changing a parameter or an initial value, export the model again.";
const OUT_OF_RANGE: &str = "SciPy cannot follow this run all the way. On it a formula comes to 0/0 or overflows, \
    though the right side has a value, and the script will give up there. Rewrite that formula.";
const GUESS: &str = "solve_bvp needs a mesh and a guess, so the script carries a rough table of Slopewise's solution. \
    After a large change to a parameter, or any to a point, export the model again.";
const RECURRENCE: &str = "SciPy has no solver for difference equations, so the script uses a plain loop.";

/// What a [trial](Script::trial) showed.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct Verdict {
    is_stiff: bool,
    /// Each unknown's absolute tolerance, as a power of ten.
    tolerances: Vec<i32>,
    /// Why the run cannot go on.
    failure: Option<String>,
    /// The slope at the start, if it is a limit.
    start_slope: Option<Vec<f64>>,
    /// Whether the formulas fail further on, where the right side has a value.
    outruns_formulas: bool,
    /// For a boundary-value problem.
    outline: boundary::Outline,
}

impl Verdict {
    pub fn of(trial: &Solved) -> Self {
        use OutcomeKind::{BlowUp, Chatter, Undefined, Zeno};
        let is_stiff = trial.warnings.iter().any(|warning| warning.kind == WarningKind::Stiff);
        let has_failed = matches!(trial.outcome.kind, BlowUp | Chatter | Undefined | Zeno);
        let model = trial.model();
        if let Some(conditions) = model.boundary() {
            let failure = (!trial.outcome.kind.is_success()).then(|| trial.outcome.message.clone());
            let (outline, tolerances) = (boundary::Outline::of(&conditions, trial), Vec::new());
            return Self {
                is_stiff,
                tolerances,
                failure,
                start_slope: None,
                outruns_formulas: false,
                outline,
            };
        }
        let mut later = (0..trial.len()).filter(|&row| trial.time(row) != model.initial_time());
        Self {
            is_stiff,
            outline: Default::default(),
            tolerances: tolerance::powers(trial),
            failure: has_failed.then(|| trial.outcome.message.clone()),
            start_slope: mended_slope(model, model.initial_time(), model.initial_state()),
            outruns_formulas: later
                .any(|row| mended_slope(model, trial.time(row), trial.state(row)).is_some()),
        }
    }
}

pub struct Script {
    pub python: String,
    /// What SciPy lacks for this model, in sentences that the script also carries.
    pub caveats: Vec<String>,
}

impl Script {
    /// A short run, from which [`Script::after`] learns whether the model is stiff or ends badly, and its sizes.
    pub fn trial(model: &Model) -> Result<Run, Vec<Diagnostic>> {
        let settings = Settings {
            method: Some("dopri5".into()),
            is_built_in: true,
            max_steps: Some(TRIAL_STEPS),
            bounded: Some(true),
            ..Settings::default()
        };
        Run::new(model, &if model.boundary().is_some() { Settings::default() } else { settings })
    }

    pub fn after(trial: &Solved) -> Script {
        Self::write(trial.model(), &Verdict::of(trial))
    }

    /// Solves nothing, so that a program that only writes scripts links no solver.
    pub fn write(model: &Model, verdict: &Verdict) -> Script {
        let mut writer = writer::Writer::new(model);
        let body = writer.body(verdict);
        let lacking = [
            (model.is_discrete(), RECURRENCE),
            (writer.printer.looks_back, DELAYS),
            (writer.printer.draws, RANDOM),
            (verdict.start_slope.is_some(), SINGULAR_START),
            (verdict.outruns_formulas, OUT_OF_RANGE),
            (model.shape.events.iter().any(|event| !event.is_impulse()), EVENTS),
            (model.has_start() && !model.is_discrete() && model.has_switches(), JUMPS),
            (model.boundary().is_some(), GUESS),
        ];
        let mut caveats: Vec<String> =
            lacking.iter().filter(|(applies, _)| *applies).map(|(_, words)| (*words).into()).collect();
        if let Some(failure) = &verdict.failure {
            caveats.push(format!(
                "SciPy does not diagnose a run that cannot go on, as this one cannot. {failure}"
            ));
        }

        let moved = |name: &str| model.start.set.iter().find(|set| set.0 == name).map(|set| number(set.1));
        let mut python = String::from(include_str!("python/head.py"));
        for line in model.written(&moved).trim().lines() {
            python += format!("#   {}", names::comment(line)).trim_end();
            python.push('\n');
        }
        for caveat in &caveats {
            python +=
                &format!("#\n# Note: {}\n", names::wrapped(names::comment(caveat).split(' '), " ", "\n# "));
        }
        python += &body;
        Script { python, caveats }
    }
}
