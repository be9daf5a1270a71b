//! The resumable loop.
//!
//! `stepping` attempts and accepts steps, `crossing` acts on what a step runs into, and `ending` decides the
//! outcome when the run can go no further. `cruising` hands uneventful stretches to the system, and `thinning` lets
//! old rows go.

mod close_up;
mod crossing;
mod cruising;
mod ending;
mod stepping;
mod thinning;

use self::close_up::CloseUp;
use self::cruising::Cruising;
use self::thinning::Thinning;
use crate::bounds::Search;
use crate::control::Controller;
use crate::diagnosis::referee::Referee;
use crate::diagnosis::rest::RestFinder;
use crate::diagnosis::stability::StabilityWatch;
use crate::diagnosis::stiffness::StiffnessWatch;
use crate::diagnosis::trap::TrapWatch;
use crate::events::Watch;
use crate::mesh::Mesh;
use crate::methods::{Step, Stepper};
use crate::past::Breakpoints;
use crate::path::Path;
use crate::readings::Readings;
use crate::rhs::{Context, Rhs, round_to_single};
use crate::sparsity::is_too_large;
use crate::tolerance::Gauge;
use crate::{
    Concern, Ending, Event, Limit, Method, Observer, Options, Outcome, SetupError, Solution, Stats, System,
    Warning,
};

/// `auto` steps no further than this share of the span, so that it does not miss a short pulse.
const AUTO_LONGEST_STEP: f64 = 1.0 / 200.0;

/// A run in progress. It does not own its system: pass the same one to every call.
///
/// ```
/// use ode::{Integrator, Options, Point, System};
///
/// struct Decay;
/// impl System for Decay {
///     fn slope(&mut self, at: &Point, out: &mut [f64]) {
///         out[0] = -at.y[0];
///     }
/// }
///
/// let mut run = Integrator::new(&mut Decay, (0.0, 1.0), &[1.0], &Options::default())?;
/// while !run.advance(&mut Decay, 50) {
///     println!("{:.0}%", 100.0 * run.progress());
/// }
/// assert!((run.finish().last()[0] - (-1.0_f64).exp()).abs() < 1e-8);
/// # Ok::<(), ode::SetupError>(())
/// ```
pub struct Integrator {
    context: Context,
    run: Run,
    outcome: Option<Outcome>,
}

/// `Err` carries the end of the run, good or bad.
type Flow<T = ()> = Result<T, Outcome>;

fn end<T>(t: f64, ending: Ending) -> Flow<T> {
    Err(Outcome { t, ending })
}

struct Fixed {
    mesh: Mesh,
    /// None for a method that is stable at any step.
    stability: Option<StabilityWatch>,
}

struct Adaptive {
    controller: Controller,
    breakpoints: Breakpoints,
    stiffness: StiffnessWatch,
    trap: TrapWatch,
    rest: RestFinder,
    /// Looks between the stages, if the system can be bounded.
    search: Option<Search>,
    /// For `auto`, the method that is not in use, once it has been needed.
    reserve: Option<Box<dyn Stepper>>,
    /// How many times running the step has collapsed and been carried on to a crossing.
    leaps: u32,
    /// Looks over the divisors before a step is accepted.
    divisors: Watch,
    /// The end and length of the last step that was first to show a divisor changing sign.
    doubted: Option<(f64, f64)>,
}

enum Pace {
    Fixed(Box<Fixed>),
    Adaptive(Box<Adaptive>),
}

struct Run {
    options: Options,
    stepper: Box<dyn Stepper>,
    step: Step,
    pace: Pace,
    /// None if the tolerances are fixed.
    gauge: Option<Gauge>,
    /// The close-up that is being followed, and how many there have been.
    close_up: Option<Box<CloseUp>>,
    close_ups: u32,
    watch: Watch,
    /// None if every step needs its curve.
    readings: Option<Readings>,
    thinning: Thinning,
    cruising: Cruising,
    events: Vec<Event>,
    warnings: Vec<Warning>,
    started: bool,
    /// The row that the last reset left.
    reset_row: usize,
    /// How many crossing times the watch holds.
    crossings: usize,
    /// A fixed-step run that has broken down: the second opinion, and the outcome if that finds no pole.
    review: Option<(Referee, Outcome)>,
    /// Room for a step's bends, or for one state.
    scratch: Vec<f64>,
}

fn check(
    system: &dyn System,
    span: (f64, f64),
    y0: &[f64],
    options: &Options,
    adapts: bool,
) -> Result<(), SetupError> {
    let size = |x: f64| x.is_finite() && x >= 0.0;
    let delays = system.delays();
    let faults = [
        y0.is_empty().then_some(SetupError::Empty),
        (!(span.1 - span.0).is_finite()).then_some(SetupError::Span),
        y0.iter().position(|y| !y.is_finite()).map(SetupError::InitialValue),
        options
            .step
            .into_iter()
            .chain(options.longest_step)
            .find(|&step| !size(step) || step == 0.0)
            .map(SetupError::Step),
        (!size(options.rtol) || !size(options.atol) || options.rtol + options.atol == 0.0)
            .then_some(SetupError::Tolerance),
        options.event_tolerance.filter(|&tolerance| !size(tolerance)).map(|_| SetupError::EventTolerance),
        delays.iter().position(|delay| !size(delay.lag) || delay.unknown >= y0.len()).map(SetupError::Delay),
        (span.1 < span.0 && delays.iter().any(|delay| delay.lag > 0.0)).then_some(SetupError::BackwardDelay),
        (options.single_precision && (adapts || options.method.is_implicit()))
            .then_some(SetupError::SinglePrecision),
    ];
    faults.into_iter().flatten().next().map_or(Ok(()), Err)
}

impl Pace {
    fn new(system: &dyn System, context: &Context, n: usize, options: &Options, adapts: bool) -> Pace {
        let method = options.method;
        if !adapts {
            let stability =
                (!method.is_a_stable()).then(|| StabilityWatch::new(method, n, is_too_large(system, n)));
            return Pace::Fixed(Box::new(Fixed { mesh: Mesh::new(context, options.step), stability }));
        }
        let (longest, first) = match method {
            Method::AUTO => (AUTO_LONGEST_STEP * context.span, Method::DOPRI5),
            _ => (f64::INFINITY, method),
        };
        let longest = options.longest_step.unwrap_or(longest);
        Pace::Adaptive(Box::new(Adaptive {
            controller: Controller::new(longest.min(options.step.unwrap_or(longest))),
            breakpoints: Breakpoints::new(&context.past, method.order()),
            stiffness: StiffnessWatch::new(first, options.rtol),
            trap: TrapWatch::new(n),
            rest: RestFinder::new(n),
            search: (options.bounded && system.bounds_slope()).then(|| Search::new(system, n)),
            reserve: None,
            leaps: 0,
            divisors: Watch::of_divisors(system, n),
            doubted: None,
        }))
    }
}

impl Integrator {
    /// Sets up a run from `span.0`, where the state is `y0`, to `span.1`, which may be earlier or equal.
    pub fn new(
        system: &mut dyn System,
        span: (f64, f64),
        y0: &[f64],
        options: &Options,
    ) -> Result<Self, SetupError> {
        let (method, n, mut y0) = (options.method, y0.len(), y0.to_vec());
        let adapts = method == Method::AUTO || method.is_adaptive() && options.step.is_none();
        if options.single_precision {
            round_to_single(&mut y0);
        }
        check(system, span, &y0, options, adapts)?;
        let context = Context::new(system, span, &y0, options, adapts);
        let watch = Watch::new(system, n, options, adapts);
        let reads_itself = !watch.has_only_divisors()
            || !system.delays().is_empty()
            || options.bounded && system.bounds_slope();
        let read_at = options.read_at.as_ref().filter(|_| (adapts || options.only_read) && !reads_itself);
        let run = Run {
            options: options.clone(),
            stepper: method.stepper(system, n, adapts)?,
            step: Step::new(method, span.0, &y0),
            pace: Pace::new(system, &context, n, options, adapts),
            gauge: Gauge::new(options, n, adapts),
            close_up: None,
            close_ups: 0,
            watch,
            readings: read_at.map(|times| Readings::new(times, context.direction)),
            thinning: Thinning::new(options, &context, adapts),
            cruising: Cruising::new(),
            events: Vec::new(),
            warnings: Vec::new(),
            started: false,
            reset_row: 0,
            crossings: 0,
            review: None,
            scratch: vec![0.0; n * method.bends().max(1)],
        };
        let outcome = (span.0 == span.1).then_some(Outcome { t: span.1, ending: Ending::Finished });
        Ok(Integrator { context, run, outcome })
    }

    /// Attempts at most `budget` steps, and returns whether the run has ended.
    pub fn advance(&mut self, system: &mut dyn System, budget: u64) -> bool {
        self.advance_by(system, budget, None)
    }

    /// The same as [`advance`](Self::advance), showing the work to an observer.
    pub fn advance_observed(
        &mut self,
        system: &mut dyn System,
        budget: u64,
        observer: &mut dyn Observer,
    ) -> bool {
        self.advance_by(system, budget, Some(observer))
    }

    fn advance_by(
        &mut self,
        system: &mut dyn System,
        budget: u64,
        observer: Option<&mut dyn Observer>,
    ) -> bool {
        if self.outcome.is_none() {
            let observer = observer.map(|observer| observer as &mut dyn Observer);
            let mut rhs = Rhs { system, context: &mut self.context, observer };
            let mut left = budget;
            while left > 0 && self.outcome.is_none() {
                let course = self.run.board(&mut rhs, left - 1);
                left -= 1 + course.map_or(0, |course| self.run.cruise(&mut rhs, course));
                self.outcome = self.run.attempt(&mut rhs).err();
            }
        }
        self.outcome.is_some()
    }

    /// As [`advance`](Self::advance) for two runs, until either has ended. Where both may cruise alike, they are offered
    /// to [`System::cruise_abreast`]. Each run comes out as it would alone.
    pub fn advance_abreast<S: System>(mut runs: [(&mut Integrator, &mut S); 2], budget: u64) -> bool {
        let mut left = budget;
        while left > 0 && runs.iter().all(|(own, _)| own.outcome.is_none()) {
            let courses =
                runs.each_mut().map(|(own, system)| own.with(*system, |run, rhs| run.board(rhs, left - 1)));
            let [(one, first), (other, second)] = &mut runs;
            let went_abreast = courses[0].zip(courses[1]).is_some_and(|(course, other_course)| {
                let mut one = one.run.cruising.offer(course, &mut one.context);
                let mut other = other.run.cruising.offer(other_course, &mut other.context);
                one.number == other.number && S::cruise_abreast([first, second], [&mut one, &mut other])
            });
            let mut most = 0;
            for ((own, system), course) in runs.iter_mut().zip(courses) {
                own.outcome = own.with(*system, |run, rhs| {
                    let finish = if went_abreast { Run::land } else { Run::cruise };
                    most = most.max(course.map_or(0, |course| finish(run, rhs, course)));
                    run.attempt(rhs).err()
                });
            }
            left -= 1 + most;
        }
        runs.iter().any(|(own, _)| own.outcome.is_some())
    }

    fn with<R>(&mut self, system: &mut dyn System, work: impl FnOnce(&mut Run, &mut Rhs) -> R) -> R {
        work(&mut self.run, &mut Rhs { system, context: &mut self.context, observer: None })
    }

    /// The time reached.
    pub fn time(&self) -> f64 {
        self.context.path.time(self.context.path.len() - 1)
    }

    /// The share of the span covered, from 0 to 1. It is 1 once the run has ended.
    pub fn progress(&self) -> f64 {
        let Context { start, end, .. } = self.context;
        if self.outcome.is_some() { 1.0 } else { ((self.time() - start) / (end - start)).abs() }
    }

    /// The work done so far.
    pub fn stats(&self) -> Stats {
        self.context.stats
    }

    pub(crate) fn path(&self) -> &Path {
        &self.context.path
    }

    /// How the run ended, if it has.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.outcome.as_ref()
    }

    /// What has been computed. A run that has not ended is reported as out of steps.
    pub fn finish(mut self) -> Solution {
        let unfinished =
            Outcome { t: self.time(), ending: Ending::Limit(Limit::Steps(self.context.stats.steps)) };
        if let Pace::Fixed(fixed) = &self.run.pace
            && let Some((t, instability)) = fixed.stability.as_ref().and_then(StabilityWatch::warning)
        {
            self.run.warn(t, Concern::Unstable(instability));
        }
        let Run { warnings, events, gauge, .. } = self.run;
        let noise = gauge.map(Gauge::into_noise).unwrap_or_default();
        let Context { stats, path, .. } = self.context;
        Solution { outcome: self.outcome.unwrap_or(unfinished), warnings, stats, events, path, noise }
    }
}

impl Run {
    fn warn(&mut self, t: f64, concern: Concern) {
        if self.warnings.iter().all(|given| given.concern.name() != concern.name()) {
            self.warnings.push(Warning { t, concern });
        }
    }

    /// The memory that it holds.
    #[inline]
    fn bytes(&self, context: &Context) -> usize {
        context.path.bytes() + self.events.len() * size_of::<Event>() + self.crossings * size_of::<f64>()
    }

    /// Ends the run unless so many more rows and events fit in memory.
    #[inline]
    fn make_room(&self, context: &Context, rows: usize, events: usize) -> Flow {
        let bytes = self.bytes(context) + rows * context.path.row_bytes() + events * size_of::<Event>();
        if bytes > self.options.max_memory {
            return end(self.step.t, Ending::Limit(Limit::Memory(self.options.max_memory)));
        }
        Ok(())
    }
}
