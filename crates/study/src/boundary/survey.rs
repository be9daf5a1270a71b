//! The miss over a range of guesses, and its roots: one for each solution.

use super::aim::{Aim, Shot};
use crate::{Analysis, Halt, Studied, Study};
use lang::OutcomeKind;
use numeric::roots::{self, Landmark};
use numeric::{Interval, Point};
use std::cell::RefCell;

const SAMPLES: u32 = 160;
/// Sampling begins this share of a spacing early, to keep off round numbers, where the miss is often exactly 0.
const LEAD: f64 = 0.618;
/// A dip is looked into if its neighbours are this many times as far from the axis, which noise does not make them.
const DEPTH: f64 = 1.000_01;
/// For all the shots of one search: a second or two.
const MOST_STEPS: u64 = 1_500_000;
/// A root this near to 0, as a share of the range, is 0 if that shot hits.
const NEAR_ZERO: f64 = 1e-7;
/// With roots closer than so many samples, others may lie between.
const CROWDED: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Root {
    pub guess: f64,
    pub miss: f64,
    /// If not, the miss is so steep that the nearest guess that the computer has is still wide.
    pub hits: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Survey {
    /// The miss against the guess, with no value where shots do not arrive.
    pub graph: Vec<Point>,
    pub roots: Vec<Root>,
    /// Where the miss changes sign at a pole or a jump.
    pub breaks: Vec<f64>,
    /// Where it turns back short of the axis.
    pub turns: Vec<Point>,
    /// The ends of each stretch in which every shot hits.
    pub stretches: Vec<[f64; 2]>,
    /// How the first of the samples that did not arrive ended.
    pub loss: Option<OutcomeKind>,
    /// Roots may have been passed over: they are crowded, or the work ran out.
    pub is_partial: bool,
}

/// Takes shots for a routine that cannot be called off. Once halted or out of steps, it answers NaN at once.
pub(super) struct Gun<'a, 'b> {
    pub aim: &'a Aim,
    study: &'a mut Study<'b>,
    steps: u64,
    halt: Option<Halt>,
}

impl<'a, 'b> Gun<'a, 'b> {
    pub fn new(aim: &'a Aim, study: &'a mut Study<'b>) -> Self {
        Self { aim, study, steps: 0, halt: None }
    }

    pub fn fire(&mut self, guess: f64) -> Shot {
        let unfired = Shot { guess, miss: f64::NAN, run: None };
        if self.halt.is_some() || self.steps > MOST_STEPS {
            return unfired;
        }
        let shot =
            self.aim.shoot(self.study, guess).map_err(|halt| self.halt = Some(halt)).unwrap_or(unfired);
        self.steps += shot.run.as_ref().map_or(1, |run| run.stats.steps + run.stats.rejected);
        shot
    }

    /// The landmarks among shots that go from left to right, and whether the steps lasted.
    pub fn scan(self, samples: &[(Point, bool)]) -> Studied<(Vec<Landmark>, bool)> {
        // Where neighbours all but hit, the sign of the miss is noise.
        let has_stretch = samples.windows(2).any(|pair| pair[0].1 && pair[1].1);
        let level = |&([guess, miss], is_noise): &(Point, bool)| {
            [guess, if has_stretch && is_noise { 0.0 } else { miss }]
        };
        let gun = RefCell::new(self);
        let miss = |guess: f64| level(&gun.borrow_mut().sample(guess).0)[1];
        let landmarks = roots::scan(&miss, &samples.iter().map(level).collect::<Vec<_>>(), DEPTH);
        let gun = gun.into_inner();
        gun.halt.map_or(Ok((landmarks, gun.steps <= MOST_STEPS)), Err)
    }

    /// A point of the graph, with whether its miss is within noise; and how the shot ended.
    pub fn sample(&mut self, guess: f64) -> ((Point, bool), Option<OutcomeKind>) {
        let shot = self.fire(guess);
        (([guess, shot.miss], self.aim.is_within_noise(&shot)), shot.run.map(|run| run.outcome.kind))
    }
}

/// Finds nothing in a model that has no [`Aim`].
#[derive(Clone, PartialEq)]
pub struct SurveyOver(pub Interval);

impl Analysis for SurveyOver {
    type Finding = Survey;

    fn run(&self, study: &mut Study) -> Studied<Survey> {
        let (range, mut survey) = (self.0, Survey::default());
        let Ok(aim) = Aim::of(&study.model) else { return Ok(survey) };
        let (spacing, mut gun, mut samples) =
            (range.width() / f64::from(SAMPLES), Gun::new(&aim, study), Vec::new());
        for index in 0..SAMPLES + 2 {
            let (sample, ending) = gun.sample(range.low() + (f64::from(index) - LEAD) * spacing);
            if sample.0[1].is_nan() && range.contains(sample.0[0]) {
                survey.loss.get_or_insert(ending.unwrap_or(OutcomeKind::Undefined));
            }
            samples.push(sample);
        }
        let (landmarks, has_lasted) = gun.scan(&samples)?;
        survey.graph = samples.into_iter().map(|(point, _)| point).collect();
        let reach = range.padded(NEAR_ZERO);
        for landmark in landmarks {
            match (landmark, landmark.ends()) {
                (_, [low, high]) if high < reach.low() || low > reach.high() => {}
                (Landmark::Stretch(..), [low, high]) if high - low > spacing => {
                    survey.stretches.push([low.max(range.low()), high.min(range.high())]);
                }
                (Landmark::Root(..) | Landmark::Stretch(..), [low, high]) => {
                    survey.add_root(study, &aim, low.midpoint(high), range)?;
                }
                (Landmark::Break(at, [below, above]), _) if below * above < 0.0 => {
                    survey.breaks.push(at);
                    survey.insert([at, f64::NAN]);
                }
                (Landmark::Miss(at), _) => survey.turns.push(at),
                (Landmark::Break(..), _) => {}
            }
        }
        let is_crowded =
            survey.roots.windows(3).any(|three| three[2].guess - three[0].guess < 2.0 * CROWDED * spacing);
        survey.is_partial = is_crowded || !has_lasted || survey.loss == Some(OutcomeKind::Limit);
        Ok(survey)
    }
}

impl Survey {
    fn insert(&mut self, point: Point) {
        self.graph.insert(self.graph.partition_point(|known| known[0] < point[0]), point);
    }

    fn add_root(&mut self, study: &mut Study, aim: &Aim, guess: f64, range: Interval) -> Studied {
        let mut shot = aim.shoot(study, guess)?;
        if guess.abs() < NEAR_ZERO * range.width() {
            shot =
                Some(aim.shoot(study, 0.0)?).filter(|at_zero| aim.is_within_noise(at_zero)).unwrap_or(shot);
        }
        // Once the steps have run out, a search ends anywhere.
        if shot.miss.is_finite() {
            self.roots.push(Root { guess: shot.guess, miss: shot.miss, hits: aim.hits(&shot) });
            self.insert([shot.guess, shot.miss]);
        }
        Ok(())
    }
}
