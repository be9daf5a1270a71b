//! Watching a fixed step for modes that it amplifies and the equation does not.

use super::spectrum::Spectrum;
use crate::cruise::{Memory, Term};
use crate::methods::Step;
use crate::path::Path;
use crate::rhs::Rhs;
use crate::{Complex, Instability, Method};

/// A real part under this share of an eigenvalue is rounding.
const NEUTRAL: f64 = 1e-6;
/// A mode that should keep its size may be amplified this much over the run before that merits a warning.
const TOLERATED_GROWTH: f64 = 10.0;
/// A slope that grows by this factor in a step calls for a check: so many times, and once more for each so many steps.
const SURGE: f64 = 1.5;
const FREE_CHECKS: u64 = 32;
const STEPS_FOR_A_CHECK: u64 = 256;

/// A mode that a step amplifies.
#[derive(Clone, Copy)]
struct Amplified {
    t: f64,
    step: f64,
    eigenvalue: Complex,
    growth: f64,
}

fn worse(known: Option<Amplified>, other: Option<Amplified>) -> Option<Amplified> {
    known.filter(|known| other.is_none_or(|other| known.growth >= other.growth)).or(other)
}

/// What the eigenvalues at one point show.
#[derive(Default)]
struct Survey {
    worst: Option<Amplified>,
    worst_damped: Option<Amplified>,
    worst_neutral: Option<Amplified>,
    near_the_edge: bool,
}

pub struct StabilityWatch {
    method: Method,
    /// Whether implicit methods would refuse the system.
    is_too_large: bool,
    spectrum: Spectrum,
    steps: u64,
    next_check: u64,
    early_checks: u64,
    last_speed: f64,
    /// When a lightly damped mode began to be amplified at every check.
    swelling_since: Option<Amplified>,
    /// The neutral mode that was amplified at the last check, and the logarithm of such growth so far.
    neutral: Option<Amplified>,
    neutral_growth: f64,
    /// The latest mode that was amplified without growing in truth, whether or not that merits a warning.
    suspect: Option<Amplified>,
    proven: Option<Amplified>,
}

impl StabilityWatch {
    pub fn new(method: Method, n: usize, is_too_large: bool) -> Self {
        StabilityWatch {
            method,
            is_too_large,
            spectrum: Spectrum::new(n),
            steps: 0,
            next_check: 0,
            early_checks: 0,
            last_speed: f64::INFINITY,
            swelling_since: None,
            neutral: None,
            neutral_growth: 0.0,
            suspect: None,
            proven: None,
        }
    }

    /// Called before each step. Eigenvalues cost many steps, so they are found ever more rarely while all is
    /// calm, and at once when the slope surges.
    pub fn before_step(&mut self, rhs: &mut Rhs, step: &Step) {
        if self.proven.is_some() {
            return;
        }
        let speed = numeric::linear::largest(&step.slope);
        let surges = speed > SURGE * std::mem::replace(&mut self.last_speed, speed) && self.heeds_surges();
        if self.steps >= self.next_check || surges || step.end == rhs.context.end {
            self.early_checks += u64::from(surges);
            let near_the_edge = self.check(rhs, step);
            let wait = if near_the_edge { (self.steps / 64).min(64) } else { (self.steps / 4).min(1024) };
            self.next_check = self.steps + 1 + wait;
        }
        self.steps += 1;
    }

    fn heeds_surges(&self) -> bool {
        self.early_checks < FREE_CHECKS + self.steps / STEPS_FOR_A_CHECK
    }

    /// How many steps may pass without a check, but for a surge.
    pub fn calm(watch: Option<&Self>) -> u64 {
        let Some(watch) = watch.filter(|watch| watch.proven.is_none()) else { return u64::MAX };
        let calm = watch.next_check.saturating_sub(watch.steps);
        if watch.heeds_surges() {
            calm
        } else {
            calm.min(STEPS_FOR_A_CHECK - watch.steps % STEPS_FOR_A_CHECK)
        }
    }

    /// What a cruise needs in order to stop at a surge. It has taken so many `steps`.
    pub fn carry(watch: Option<&mut Self>, memory: &mut Memory, steps: u64) {
        match watch.filter(|watch| watch.proven.is_none()) {
            Some(watch) => {
                let surge = if watch.heeds_surges() { SURGE } else { f64::INFINITY };
                memory.number(&mut watch.last_speed).given([surge]);
                watch.steps += steps;
            }
            None => _ = memory.given([0.0, f64::INFINITY]),
        }
    }

    pub fn cruise<'s>([last_speed, surge]: [Term<'s>; 2], slope: &[Term<'s>]) {
        let speed = slope.iter().map(|rate| rate.abs()).reduce(Term::larger).unwrap_or(last_speed);
        speed.scribe().stop_unless(!speed.above(surge * last_speed));
        last_speed.keep(speed);
    }

    fn survey(&mut self, rhs: &mut Rhs, t: f64, y: &[f64], h: f64) -> Survey {
        let (direction, mut survey) = (rhs.context.direction, Survey::default());
        for &value in self.spectrum.at(rhs, t, y) {
            let (mut eigenvalue, size) = (Complex::new(direction * value.re, value.im.abs()), value.norm());
            survey.near_the_edge |= h * size > 0.2;
            if eigenvalue.re.abs() <= NEUTRAL * size {
                eigenvalue.re = 0.0;
            }
            // Verlet's method has no growth factor, but fails once hω passes 2.
            let growth = self.method.growth(h * eigenvalue).unwrap_or(0.5 * h * eigenvalue.im);
            if eigenvalue.re <= 0.0 && (growth > 1.0 + 1e-9 || growth.is_nan()) {
                let mode = Some(Amplified { t, step: h, eigenvalue, growth });
                survey.worst = worse(survey.worst, mode);
                survey.worst_damped = worse(survey.worst_damped, mode.filter(|_| eigenvalue.re < 0.0));
                survey.worst_neutral = worse(survey.worst_neutral, mode.filter(|_| eigenvalue.re == 0.0));
            }
        }
        survey
    }

    /// Looks for the cause of an overflow along the true solution, since the run's own states are nonsense.
    pub fn explain_from(&mut self, rhs: &mut Rhs, truth: &Path, h: f64) -> Option<Instability> {
        const SAMPLES: usize = 16;
        let rows = (0..=SAMPLES).map(|k| k * (truth.len() - 1) / SAMPLES);
        let modes = rows.map(|row| self.survey(rhs, truth.time(row), truth.state(row), h).worst);
        // A mode that the step resolves is amplified too slowly to be sure of.
        let mode = modes.fold(None, worse).filter(|mode| mode.growth > 1.5)?;
        self.proven = Some(mode);
        self.explanation()
    }

    /// Returns whether any mode is within reach of the edge of the stability region.
    fn check(&mut self, rhs: &mut Rhs, step: &Step) -> bool {
        let (h, method) = (step.h.abs(), self.method);
        let Survey { worst, worst_damped, worst_neutral, near_the_edge } =
            self.survey(rhs, step.t, &step.y, h);
        self.suspect = worst.or(self.suspect);
        self.swelling_since = worst_damped.and(self.swelling_since.or(worst_damped));
        let damped = worst_damped
            .filter(|mode| self.truly_decays(mode, step.end == rhs.context.end, rhs.context.start));
        // A slow spiral is at first an error of accuracy. Passing a method's own limit on an oscillation is not.
        let outrun = |mode: &Amplified| {
            h * mode.eigenvalue.im > 2.0
                && method.largest_stable_step(mode.eigenvalue).is_some_and(|limit| limit > 0.0)
        };
        let swollen = self.swell(worst_neutral, step.end);
        self.proven = damped.or(worst.filter(outrun)).or(swollen);
        near_the_edge
    }

    /// Adds up the growth of a neutral mode until `end`, and returns the mode once that is too much.
    fn swell(&mut self, mode: Option<Amplified>, end: f64) -> Option<Amplified> {
        let before = std::mem::replace(&mut self.neutral, mode.map(|mode| Amplified { t: end, ..mode }));
        let mode = mode?;
        let rate = |mode: Amplified| libm::log(mode.growth) / mode.step;
        // Between two checks the slower of their rates is assumed.
        let between = before.map_or(0.0, |before| rate(before).min(rate(mode)) * (mode.t - before.t).abs());
        self.neutral_growth += between + libm::log(mode.growth);
        (self.neutral_growth >= libm::log(TOLERATED_GROWTH)).then_some(mode)
    }

    /// Round a closed orbit the eigenvalues stray to both sides of the imaginary axis, and nothing decays.
    /// So light damping counts only if it lasts a whole turn, or never changes.
    fn truly_decays(&self, mode: &Amplified, is_last_step: bool, start: f64) -> bool {
        let Some(first) = self.swelling_since else { return false };
        let Complex { re, im } = mode.eigenvalue;
        let constant = is_last_step && first.t == start && (first.eigenvalue.re - re).abs() <= -1e-4 * re;
        -re >= im || (mode.t - first.t).abs() * im >= std::f64::consts::TAU || constant
    }

    fn describe(&self, mode: Amplified) -> (f64, Instability) {
        let Amplified { t, step, eigenvalue, .. } = mode;
        let largest_stable_step = self.method.largest_stable_step(eigenvalue).unwrap_or(0.0);
        (
            t,
            Instability {
                method: self.method,
                step,
                eigenvalue,
                largest_stable_step,
                is_too_large: self.is_too_large,
            },
        )
    }

    /// The instability to warn of, and when it was found.
    pub fn warning(&self) -> Option<(f64, Instability)> {
        self.proven.map(|mode| self.describe(mode))
    }

    /// The best explanation for an overflow that the equation does not account for.
    pub fn explanation(&self) -> Option<Instability> {
        self.proven.or(self.suspect).map(|mode| self.describe(mode).1)
    }
}
