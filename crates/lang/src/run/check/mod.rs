//! The check of a run: a second, tighter solution, and what the two agree on.
//!
//! `referee` chooses how to solve again. `agreement` compares two solutions, against `sizes` and leaving
//! out `noise`. `unfelt` and `clock` look for faults that neither would show, and `cause` says why they part.

mod agreement;
mod cause;
mod clock;
mod noise;
mod referee;
mod sizes;
mod unfelt;
mod verdict;

use ode::{Observer, Options};

pub use verdict::{Checked, Doubt, Evidence};

use super::{Run, Settings, Solved, WarningKind};
use agreement::{Agreement, Comparison};
use referee::{Referee, has_fixed_step, is_spent};

/// With this many digits borne out, the first solution's rows are kept.
const DIGITS_TO_KEEP: u32 = 6;
/// With this many, the tighter of two solutions is good enough. Fewer may be two errors that happen to match.
const DIGITS_TO_SETTLE: u32 = 5;
/// Comparing this many rows costs about as much as a step.
const ROWS_PER_STEP: u64 = 4;
/// If tight solutions stay together this many times as long as a run's own does, its settings are at fault.
const OUTLASTING: f64 = 4.0;

/// A checked run in progress.
pub struct Check {
    stage: Stage,
    settings: Settings,
    /// What those come to.
    options: Options,
    /// How many solutions have been computed, and their evaluations.
    solutions: i32,
    evaluations: u64,
}

enum Stage {
    First(Run),
    Again(Box<Inquiry>, Run),
    Comparing(Box<Inquiry>, Solved, Comparison),
    Done(Solved),
    /// Only while one stage is turned into the next.
    Between,
}

struct Inquiry {
    /// The solution whose rows would be returned now.
    held: Solved,
    /// What is known of it so far.
    agreement: Option<Agreement>,
    /// A solution that has found those rows wanting, but may not replace them.
    witness: Option<Solved>,
    referee: Referee,
}

impl Check {
    pub fn new(first: Run, settings: &Settings, options: Options) -> Check {
        Check {
            stage: Stage::First(first),
            settings: settings.clone(),
            options,
            solutions: 0,
            evaluations: 0,
        }
    }

    /// Does about this many steps' worth of work, and returns whether all is done. An observer sees only the
    /// first solution.
    pub fn advance(&mut self, steps: u64, observer: Option<&mut dyn Observer>) -> bool {
        let has_ended = match (&mut self.stage, observer) {
            (Stage::First(run), Some(observer)) => run.advance_observed(steps, observer),
            (Stage::First(run) | Stage::Again(_, run), _) => run.advance(steps),
            (Stage::Comparing(inquiry, tighter, comparison), _) => {
                comparison.advance([inquiry.on_trial(), tighter], steps.saturating_mul(ROWS_PER_STEP))
            }
            (Stage::Done(_) | Stage::Between, _) => false,
        };
        if has_ended {
            let ended = std::mem::replace(&mut self.stage, Stage::Between);
            self.stage = self.after(ended);
        }
        matches!(self.stage, Stage::Done(_))
    }

    /// It is not known how many solutions will be needed, so each takes half of what is left.
    pub fn progress(&self) -> f64 {
        let share = match &self.stage {
            Stage::First(run) | Stage::Again(_, run) => run.progress(),
            Stage::Comparing(..) => 0.0,
            Stage::Done(_) | Stage::Between => return 1.0,
        };
        1.0 - (1.0 - 0.5 * share) / f64::from(1 << self.solutions)
    }

    /// A check that has not ended vouches for nothing.
    pub fn finish(self) -> Solved {
        match self.stage {
            Stage::First(run) => run.finish(),
            Stage::Again(inquiry, _) | Stage::Comparing(inquiry, ..) => inquiry.held,
            Stage::Done(solved) => solved,
            Stage::Between => unreachable!("a stage is always put back"),
        }
    }

    fn after(&mut self, ended: Stage) -> Stage {
        match ended {
            Stage::First(run) => {
                let held = self.count(run);
                // Its outcome says that it is no answer, and a second solution would double the wait.
                if is_spent(&held) {
                    return Stage::Done(held);
                }
                let referee = Referee::new(&held, &self.options);
                self.solve_again(Box::new(Inquiry { held, agreement: None, witness: None, referee }))
            }
            Stage::Again(inquiry, run) => {
                let tighter = self.count(run);
                let at_rows_only = inquiry.witness.is_none() && has_fixed_step(&self.options);
                let comparison =
                    Comparison::new([inquiry.on_trial(), &tighter], at_rows_only, inquiry.referee.margin());
                Stage::Comparing(inquiry, tighter, comparison)
            }
            Stage::Comparing(inquiry, tighter, comparison) => {
                self.weigh(inquiry, tighter, comparison.finish())
            }
            Stage::Done(_) | Stage::Between => ended,
        }
    }

    fn count(&mut self, run: Run) -> Solved {
        let mut solved = run.finish();
        if self.solutions > 0 {
            // Nobody chose the referee's method, so advice about it would mislead.
            solved.warnings.retain(|warning| warning.kind != WarningKind::Stiff);
        }
        self.solutions += 1;
        self.evaluations += solved.stats.evaluations;
        solved
    }

    fn solve_again(&self, inquiry: Box<Inquiry>) -> Stage {
        match inquiry.referee.begin(&inquiry.held) {
            Some(run) => Stage::Again(inquiry, run),
            None => Stage::Done(inquiry.held),
        }
    }

    /// Decides what a comparison calls for.
    fn weigh(&self, mut inquiry: Box<Inquiry>, tighter: Solved, found: Agreement) -> Stage {
        if found.tighter_gave_up && inquiry.referee.change_method() {
            return self.solve_again(inquiry);
        }
        let is_first = inquiry.agreement.is_none();
        if is_spent(&tighter) && found.tighter_gave_up {
            let agreement = inquiry.agreement.take();
            let cause = agreement.as_ref().map(|known| self.blame(known, &inquiry.held));
            return self.conclude(
                [inquiry.held, inquiry.witness.unwrap_or(tighter)],
                agreement.unwrap_or(found),
                cause.unwrap_or(Doubt::OutOfEffort),
            );
        }
        let may_tighten = self.settings.leaves_accuracy_open()
            && self.settings.max_steps.is_none_or(|most| tighter.stats.steps <= most);
        let may_replace = may_tighten && !inquiry.referee.is_nudged();
        if let Some(own) = inquiry.agreement.take_if(|_| inquiry.witness.is_some() && !may_replace) {
            let is_own_fault = found.lasts() > OUTLASTING * own.lasts() || found.is_whole();
            let cause = if is_own_fault { self.coarseness() } else { cause::of(&found, &tighter) };
            let cause = if cause == Doubt::OutOfEffort { self.coarseness() } else { cause };
            return self.conclude([inquiry.held, inquiry.witness.unwrap_or(tighter)], own, cause);
        }

        let is_settled = found.is_whole() && (found.digits >= DIGITS_TO_SETTLE || !may_tighten);
        let goes_on = !is_settled && inquiry.referee.tighten(self.evaluations);
        if !goes_on {
            let cause = self.blame(&found, &tighter);
            let keeps = !may_replace || is_first && is_settled && found.digits >= DIGITS_TO_KEEP;
            return self.conclude(
                if keeps {
                    [inquiry.held, tighter]
                } else {
                    [tighter, inquiry.witness.unwrap_or(inquiry.held)]
                },
                found,
                cause,
            );
        }
        inquiry.agreement = Some(found);
        if may_replace {
            (inquiry.held, inquiry.witness) = (tighter, None);
        } else {
            inquiry.witness = Some(tighter);
        }
        self.solve_again(inquiry)
    }

    /// What is at fault if the run's own settings are.
    fn coarseness(&self) -> Doubt {
        if has_fixed_step(&self.options) { Doubt::StepTooLong } else { Doubt::ToleranceTooLoose }
    }

    /// The cause of a parting that no tighter solution will explain.
    fn blame(&self, found: &Agreement, tighter: &Solved) -> Doubt {
        if has_fixed_step(&self.options) { Doubt::StepTooLong } else { cause::of(found, tighter) }
    }

    /// `cause` counts only if the agreement has a horizon.
    fn conclude(
        &self,
        [mut solved, second]: [Solved; 2],
        mut agreement: Agreement,
        mut cause: Doubt,
    ) -> Stage {
        // A fixed step has been judged against a solution that shares none of its faults.
        if !has_fixed_step(&self.options) && agreement.cut_short(unfelt::horizons(&solved)) {
            cause = Doubt::UnstableSolution;
        }
        for horizons in
            [clock::doubtful_poles(&solved), clock::lagging_resets(&solved), clock::blurred_steps(&solved)]
        {
            if agreement.cut_short(horizons) {
                cause = Doubt::Offset;
            }
        }
        let start = solved.model().initial_time();
        let horizon = |way: usize| match (agreement.partings[way], solved.leg(way)) {
            (Some(parting), _) => parting.t,
            (None, leg) => leg.map_or(start, |leg| leg.outcome.t),
        };
        let checked = Checked {
            digits: agreement.digits,
            until: horizon(0),
            since: horizon(1),
            evaluations: self.evaluations - solved.stats.evaluations,
            cause: (!agreement.is_whole()).then_some(cause),
        };
        let warning = checked.cause.map(|cause| cause::warning(solved.model(), &agreement, cause));
        solved.warnings.extend(warning);
        solved.checked = Some(checked);
        solved.evidence =
            Some(Box::new(Evidence { second, digits: agreement.losses, weakest: agreement.weakest }));
        Stage::Done(solved)
    }
}

/// Compares two finished runs that go one way. If they part, gives the horizon, the cause and the warning.
pub(super) fn compare(both: [&Solved; 2]) -> (u32, Option<(f64, Doubt, super::Warning)>) {
    let mut comparison = Comparison::new(both, false, 1.0);
    comparison.advance(both, u64::MAX);
    let agreement = comparison.finish();
    let doubt = agreement.partings[0].map(|parting| {
        let cause = cause::of(&agreement, both[1]);
        (parting.t, cause, cause::warning(both[1].model(), &agreement, cause))
    });
    (agreement.digits, doubt)
}

impl Inquiry {
    /// The solution that the next is compared with.
    fn on_trial(&self) -> &Solved {
        self.witness.as_ref().unwrap_or(&self.held)
    }
}
