//! One shot: the conditions at one end and a guess make initial values, and the last condition is missed by so much.

use super::pins::probe;
use crate::{Studied, Study};
use lang::{Boundary, Model, Settings, Solved};
use numeric::Point;
use numeric::linear::{CompletePivoting, all_finite, larger};

const TOLERANCE: f64 = 1e-10;
/// The absolute tolerance, as a share of the start. Without one, a slope that dies away takes all the steps.
const FLOOR: f64 = 1e-24;
/// A shot that needs more is given up, since hundreds are taken.
const MOST_STEPS: u64 = 5000;
const SINGULAR: f64 = 1e-12;
/// The shares of the way at which a shot's size is read, early and late. They keep off the zeros of a sine.
const EARLY: [f64; 3] = [0.0, 0.19, 0.41];
const LATE: [f64; 3] = [0.83, 0.93, 1.0];
/// A miss below this share of the shot's late size may be the solver's error alone.
const NOISE: f64 = 1e-7;
/// A shot hits if it misses by less than this share of its early size and the target's.
const HIT: f64 = 1e-4;
/// Newton's slope comes from a second shot, this share of the guess away.
const NUDGE: f64 = 1e-6;
const MOST_NEWTON_SHOTS: usize = 12;
/// Newton's method ends when its step is this share of the guess.
const SETTLED: f64 = 1e-8;

/// Why a model cannot be shot at with one guess.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unaimed {
    NoBoundary,
    OnePoint,
    /// The better end leaves so many numbers open.
    Open(usize),
    /// One number is open, but the conditions do not give the rest from it in just one way.
    Entangled,
}

#[derive(Clone)]
pub struct Aim {
    /// Shots go from one outermost point to the other.
    pub from: f64,
    pub to: f64,
    /// The entry of the state that is guessed.
    pub open: usize,
    /// The place among the conditions of the one that is aimed at.
    pub target: usize,
    pub(super) boundary: Boundary,
    size: usize,
}

pub struct Shot {
    pub guess: f64,
    /// The target's left side less its right. NaN if the shot does not arrive.
    pub miss: f64,
    /// `None` if the guess gives no initial values.
    pub run: Option<Solved>,
}

impl Aim {
    /// From the first end if it will do, and guessing a constant to be found, or else the highest derivative.
    pub fn of(model: &Model) -> Result<Self, Unaimed> {
        let boundary = model.boundary().ok_or(Unaimed::NoBoundary)?;
        let (size, (first, last), conditions) =
            (model.unknowns().len(), boundary.ends(), boundary.conditions());
        if first == last {
            return Err(Unaimed::OnePoint);
        }
        let mut fewest = size;
        for (from, to) in [(first, last), (last, first)] {
            let is_elsewhere =
                |&place: &usize| conditions[place].point.is_none_or(|at| boundary.points()[at] != from);
            let elsewhere: Vec<usize> = (0..size).filter(is_elsewhere).collect();
            fewest = fewest.min(elsewhere.len());
            let [target] = elsewhere[..] else { continue };
            let entries = boundary.found().iter().copied().chain((0..size).rev());
            let mut aims =
                entries.map(|open| Self { from, to, open, target, boundary: boundary.clone(), size });
            if let Some(aim) = aims.find(Self::gives_the_rest) {
                return Ok(aim);
            }
        }
        Err(if fewest > 1 { Unaimed::Open(fewest) } else { Unaimed::Entangled })
    }

    fn everywhere(&self, state: &[f64]) -> Vec<f64> {
        state.repeat(self.boundary.points().len())
    }

    /// The derivatives of the conditions at the start by the entries that are not guessed. The target's row is 0.
    fn matrix(&self, state: &[f64]) -> Vec<f64> {
        let (size, states) = (self.size, self.everywhere(state));
        let mut matrix = vec![0.0; size * size];
        for (index, derivative) in self.boundary.jacobian(&states).into_iter().enumerate() {
            let (row, entry) = (index / states.len(), index % size);
            if row != self.target && entry != self.open {
                matrix[row * size + entry] += derivative;
            }
        }
        matrix
    }

    /// Whether those conditions are linear in those entries, and fix them.
    fn gives_the_rest(&self) -> bool {
        let [one, mut other] = [0, 1].map(|turn| probe(self.size, turn));
        other[self.open] = one[self.open];
        let matrix = self.matrix(&one);
        matrix == self.matrix(&other)
            && CompletePivoting::new(matrix, self.size, SINGULAR).rank + 1 == self.size
    }

    /// The initial state that a guess makes.
    fn start(&self, guess: f64) -> Option<Vec<f64>> {
        let mut state = vec![0.0; self.size];
        state[self.open] = guess;
        let mut misses = self.boundary.misses(&self.everywhere(&state));
        misses[self.target] = 0.0;
        let factors = CompletePivoting::new(self.matrix(&state), self.size, SINGULAR);
        state.iter_mut().zip(factors.solve(&misses).0).for_each(|(value, change)| *value -= change);
        (factors.rank + 1 == self.size && all_finite(&state)).then_some(state)
    }

    fn states(&self, run: &Solved, times: &[f64]) -> Vec<f64> {
        let mut states = vec![f64::NAN; self.size * times.len()];
        states.chunks_mut(self.size).zip(times).for_each(|(state, &t)| _ = run.state_at(t, state));
        states
    }

    pub fn shoot(&self, study: &mut Study, guess: f64) -> Studied<Shot> {
        let Some(start) = self.start(guess) else { return Ok(Shot { guess, miss: f64::NAN, run: None }) };
        let moving = (0..self.size).filter(|entry| !self.boundary.found().contains(entry));
        let atol = Some(FLOOR * moving.map(|entry| start[entry].abs()).fold(0.0, larger))
            .filter(|floor| floor.is_normal());
        let settings =
            Settings { rtol: Some(TOLERANCE), atol, max_steps: Some(MOST_STEPS), ..Settings::default() };
        let model = study.model.starting_from(self.from, &start, (self.from, self.to));
        let run = study.solve(&model, &settings, None)?;
        let miss = self.boundary.misses(&self.states(&run, self.boundary.points()))[self.target];
        let has_arrived = run.outcome.kind.is_success() && miss.is_finite();
        Ok(Shot { guess, miss: if has_arrived { miss } else { f64::NAN }, run: Some(run) })
    }

    /// How large the target's terms would be, at the greatest values that a shot has at these shares of its way.
    fn size_of(&self, shot: &Shot, shares: [f64; 3]) -> f64 {
        let Some(run) = &shot.run else { return f64::NAN };
        let read = self.states(run, &shares.map(|share| self.from * (1.0 - share) + self.to * share));
        let greatest =
            |entry| read.iter().skip(entry).step_by(self.size).fold(0.0, |most, y| larger(most, y.abs()));
        let states = self.states(run, self.boundary.points());
        let row =
            self.boundary.jacobian(&states).into_iter().skip(self.target * states.len()).take(states.len());
        row.enumerate().map(|(column, derivative)| derivative.abs() * greatest(column % self.size)).sum()
    }

    /// Whether the miss cannot be told from 0.
    pub fn is_within_noise(&self, shot: &Shot) -> bool {
        shot.miss.abs() <= NOISE * self.size_of(shot, LATE)
    }

    /// Whether the miss is too small to see.
    pub fn hits(&self, shot: &Shot) -> bool {
        let aimed_at = self.boundary.misses(&self.everywhere(&vec![0.0; self.size]))[self.target].abs();
        shot.miss.abs()
            <= HIT * (self.size_of(shot, EARLY) + if aimed_at.is_finite() { aimed_at } else { 0.0 })
    }

    /// The guess and the miss of each of Newton's shots, until it settles, is lost or has had enough. `scale` is
    /// the size of guess that matters.
    pub fn newton(&self, study: &mut Study, first: f64, scale: f64) -> Studied<Vec<Point>> {
        let (mut shots, mut guess) = (Vec::new(), first);
        while shots.len() < MOST_NEWTON_SHOTS && guess.is_finite() {
            let (miss, size) = (self.shoot(study, guess)?.miss, guess.abs().max(scale));
            shots.push([guess, miss]);
            let (ahead, behind) =
                (self.shoot(study, guess + NUDGE * size)?, self.shoot(study, guess - NUDGE * size)?);
            let rise = Shot { miss: ahead.miss - behind.miss, ..ahead };
            let step = miss * 2.0 * NUDGE * size / rise.miss;
            // A level tangent meets the axis nowhere, and one that is level but for noise meets it anywhere.
            let is_level = self.is_within_noise(&Shot { miss: rise.miss / NUDGE.sqrt(), ..rise });
            if is_level || step.abs() <= SETTLED * size {
                break;
            }
            guess -= step;
        }
        Ok(shots)
    }
}
