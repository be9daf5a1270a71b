//! Solving a boundary-value problem: collocation between the outermost points, and ordinary runs beyond them.

mod guess;
mod words;

use ode::boundary::{Collocation, Failure, Found, Setup};
use ode::{Direction, Solution, Stats};

pub use guess::first_guess;

use super::journal::Journal;
use super::solved::{Leg, Rows};
use super::system::System;
use super::{Checked, Doubt, Evidence, Outcome, Run, Settings, Solved, Warning, both_ways, check};
use crate::boundary::Boundary;
use crate::diagnostic::Diagnostic;
use crate::graph::Op;

/// Beyond the conditions, the solution and the second one are carried on with these tolerances.
const TOLERANCES: [f64; 2] = [1e-12, 1e-10];
/// A tolerance is held between these: no mesh can do better than the first.
const USEFUL: [f64; 2] = [1e-12, 1e-4];
const FEWEST_DIGITS: f64 = 3.0;
const MOST_DIGITS: f64 = 13.0;

pub struct Search {
    boundary: Boundary,
    system: System,
    shows_check: bool,
    collocation: Option<Collocation>,
    result: Result<Found, Failure>,
    stats: Stats,
    /// Onward and back, where the span goes further: the runs from the solution, and from the second one.
    beyond: [Option<[Run; 2]>; 2],
}

impl Search {
    pub fn new(boundary: Boundary, settings: &Settings) -> Result<Search, Diagnostic> {
        if !settings.is_auto() || settings.single_precision {
            return Err(Diagnostic::new(words::NO_METHOD));
        }
        let model = boundary.model();
        let mut setup = Setup::new(model.unknowns().len(), boundary.points().to_vec());
        let events = model.shape.events.iter().enumerate();
        let forward =
            events.filter(|(_, event)| event.direction == Direction::Rising).map(|(guard, _)| guard);
        setup.jumps = model.impulse_times().into_iter().zip(forward).collect();
        let is_chained =
            |&j: &usize| model.shape.builder.borrow().graph.node(model.shape.rates[j]).op == Op::State;
        setup.chained = (0..setup.unknowns).filter(is_chained).collect();
        setup.is_linear = boundary.is_linear();
        if let Some(rtol) = settings.rtol {
            if !(rtol > 0.0 && rtol.is_finite()) {
                return Err(Diagnostic::new("The tolerance must be a positive number."));
            }
            setup.tolerance = rtol.clamp(USEFUL[0], USEFUL[1]);
        }
        Ok(Search {
            system: System::new(model, model.span().1, !model.is_autonomous()),
            shows_check: settings.is_checked(),
            collocation: Some(Collocation::new(setup, guess::all(&boundary))),
            result: Err(Failure::NotFound),
            stats: Stats::default(),
            beyond: [None, None],
            boundary,
        })
    }

    /// Solves on one mesh, or takes so many steps beyond the conditions. Returns whether all is done.
    pub fn advance(&mut self, steps: u64) -> bool {
        let Some(collocation) = &mut self.collocation else {
            return self.beyond.iter_mut().flatten().flatten().all(|run| run.advance(steps));
        };
        if collocation.advance(&mut self.system, &mut self.boundary) {
            self.end_collocation();
        }
        false
    }

    pub fn progress(&self) -> f64 {
        let runs = self.beyond.iter().flatten().flatten().map(Run::progress);
        self.collocation.as_ref().map_or_else(|| runs.fold(1.0, f64::min), Collocation::progress)
    }

    fn end_collocation(&mut self) {
        let Some(collocation) = self.collocation.take() else { return };
        (self.stats, self.result) = (collocation.stats(), collocation.finish());
        let (Ok(found), model) = (&self.result, self.boundary.model()) else { return };
        let ((first, last), (from, to)) = (self.boundary.ends(), model.span());
        self.beyond = [(last, to), (first, from)].map(|(t, end)| {
            let run = |solution: &Solution, rtol: f64| {
                let state = if t < end { solution.last() } else { solution.state(0) };
                let settings = Settings { rtol: Some(rtol), ..Settings::default() };
                Run::new(&model.starting_from(t, state, (t, end)), &settings).ok()
            };
            Some(()).filter(|()| t != end)?;
            Some([run(&found.solution, TOLERANCES[0])?, run(&found.second, TOLERANCES[1])?])
        });
    }

    pub fn finish(mut self, mut warnings: Vec<Warning>) -> Solved {
        self.end_collocation();
        let boundary = &self.boundary;
        let (first, last) = boundary.ends();
        let found = match self.result {
            Ok(found) => found,
            Err(failure) => {
                let outcome = words::failure(boundary, &failure, &mut self.system);
                let mut solution = Solution::point(first, &first_guess(boundary, first));
                solution.stats = self.stats;
                return joined(boundary, (solution, outcome), [None, None], warnings);
            }
        };
        warnings.extend(found.is_singular.then(|| words::not_unique(boundary)));
        let digits = libm::floor(-libm::log10(found.gap));
        let mut checked = Checked {
            digits: digits.clamp(FEWEST_DIGITS, MOST_DIGITS) as u32,
            until: last,
            since: first,
            evaluations: 0,
            cause: None,
        };
        let [mut own, mut second] = [[None, None], [None, None]];
        for (way, runs) in self.beyond.into_iter().enumerate() {
            let Some([tight, loose]) = runs.map(|runs| runs.map(Run::finish)) else { continue };
            let (digits, doubt) = check::compare([&loose, &tight]);
            *[&mut checked.until, &mut checked.since][way] =
                doubt.as_ref().map_or(tight.outcome.t, |doubt| doubt.0);
            checked.digits = checked.digits.min(digits);
            checked.evaluations += loose.stats.evaluations;
            checked.cause = checked.cause.or(doubt.as_ref().map(|doubt| doubt.1));
            warnings.extend(doubt.map(|doubt| doubt.2));
            (own[way], second[way]) = (tight.into_onward_leg(), loose.into_onward_leg());
        }
        if digits < FEWEST_DIGITS {
            checked = Checked { until: first, since: first, cause: Some(Doubt::Rounding), ..checked };
            warnings.push(words::inaccurate());
        }
        let mut solved = joined(boundary, (found.solution, words::solved(boundary)), own, warnings);
        if self.shows_check {
            let second = joined(boundary, (found.second, words::solved(boundary)), second, Vec::new());
            let digits = [checked.until, checked.since].map(|t| vec![[t, checked.digits.into()]]);
            solved.evidence = Some(Box::new(Evidence { second, digits, weakest: found.weakest }));
            solved.checked = Some(checked);
        }
        solved
    }
}

/// The stretch between the conditions, with the legs that go on from it and back.
fn joined(
    boundary: &Boundary,
    (mut solution, mut outcome): (Solution, Outcome),
    [onward, back]: [Option<Leg>; 2],
    warnings: Vec<Warning>,
) -> Solved {
    if let Some(leg) = onward {
        solution.extend(leg.solution);
        outcome = leg.outcome;
    }
    let whole = match &back {
        Some(back) if !back.outcome.kind.is_success() => both_ways(&outcome, &back.outcome),
        _ => outcome.clone(),
    };
    let leg = Leg { outcome, solution, journal: Journal::new(boundary.model()) };
    Solved::new(
        boundary.model().clone(),
        whole,
        warnings,
        Rows::Continuous(Box::new(leg), back.map(Box::new)),
    )
}
