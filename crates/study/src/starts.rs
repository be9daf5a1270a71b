//! What can be said of a model that lacks initial values: sample solutions, and a start to suggest.

use crate::dynamics::overview::OverviewOf;
use crate::dynamics::plane::Plane;
use crate::{Analysis, Quantity, Studied, Study, scalar};
use lang::{Model, Settings, Solved};
use numeric::rounding::{as_typed, round_down, round_to};
use numeric::{Interval, kronecker};

const SAMPLES: u32 = 4;
/// The members of a large family are alike.
const MOST_TRIED: usize = 12;
/// A sample that needs more steps than this is no longer a curve to the eye.
const MOST_STEPS: u64 = 5000;
/// Values to suggest, of which the first that moves is taken. A map's usually lie between 0 and 1.
const SUGGESTED: [f64; 4] = [1.0, 0.5, 2.0, 5.0];
const SUGGESTED_FOR_A_MAP: [f64; 2] = [0.2, 0.7];
/// A value outside its window, or below the first share of it, gives way to one about the second share along.
const VISIBLE: f64 = 0.02;
const ELSEWHERE: f64 = 0.38;

fn is_plain(model: &Model) -> bool {
    !(model.is_discrete() || model.has_delays() || model.has_events())
}

/// Whether no initial value at all is given, so that the initial time is free too.
pub fn is_bare(model: &Model) -> bool {
    model.unstarted().len() == model.unknowns().len() && model.boundary().is_none()
}

/// The model with a span that suits it, if it is one plain equation with no span and no start.
/// The span is that of the model `as_typed`, so that it holds still while a slider moves.
pub fn with_natural_span(model: Model, as_typed: &Model) -> Model {
    match is_plain(&model) && model.unstarted() == [0] && is_bare(&model) && !model.has_span() {
        true => model.starting_from(0.0, model.initial_state(), scalar::natural_span(as_typed)),
        false => model,
    }
}

/// The initial state, with `value` for each entry that it lacks.
fn completed(model: &Model, value: &dyn Fn(usize) -> f64) -> Vec<f64> {
    let mut state = model.initial_state().to_vec();
    model.unstarted().iter().for_each(|&entry| state[entry] = value(entry));
    state
}

fn slopes(model: &Model, t: f64, state: &[f64]) -> Vec<f64> {
    let mut slopes = vec![0.0; state.len()];
    model.slope(t, state, &mut slopes);
    slopes
}

/// The initial time or, if that is free and the equation has no value there, a tenth of the span later.
fn start_time(model: &Model) -> f64 {
    let (t, state) = (model.initial_time(), completed(model, &|entry| kronecker::coordinate(1, entry)));
    let has_value = |t: f64| slopes(model, t, &state).iter().all(|slope| slope.is_finite());
    let later = t + round_to((crate::far_end(model) - t) / 10.0, 1);
    let is_free = is_bare(model) && !model.is_discrete() && !model.has_delays();
    if is_free && !has_value(t) && has_value(later) { later } else { t }
}

/// What the plots show of each entry of the state, where that is known.
fn windows(study: &mut Study) -> Studied<Vec<Option<Interval>>> {
    let model = study.model.clone();
    let axis = |entry: usize| Quantity::new(&model, &model.unknowns()[entry]).ok();
    let natural = match model.unknowns() {
        [_] if is_plain(&model) => vec![scalar::natural_values(&model)],
        [_, _] => {
            match axis(0).zip(axis(1)).and_then(|axes| Plane::new(&model, &axes.into(), Default::default())) {
                Some(plane) => study.find(OverviewOf(plane))?.window.into(),
                None => Vec::new(),
            }
        }
        _ => Vec::new(),
    };
    Ok((0..model.unknowns().len()).map(|entry| model.window(entry).or(natural.get(entry).copied())).collect())
}

/// A time and a state in round numbers, from which something happens.
pub fn suggested(study: &mut Study) -> Studied<(f64, Vec<f64>)> {
    let (windows, model) = (windows(study)?, &study.model);
    let t = start_time(model);
    let state = |&value: &f64| {
        let is_lost = |window: &Interval| !window.contains(value) || value < VISIBLE * window.width();
        completed(model, &|entry| match windows[entry].filter(is_lost) {
            _ if model.unknowns()[entry].ends_with('\'') => 0.0,
            Some(window) => {
                let notch = round_down(window.width() / 10.0);
                as_typed(notch * libm::round(window.at(ELSEWHERE) / notch))
            }
            None => value,
        })
    };
    let moves = |state: &Vec<f64>| {
        let slopes = slopes(model, t, state);
        let is_still =
            if model.is_discrete() { slopes == *state } else { slopes.iter().all(|&slope| slope == 0.0) };
        slopes.iter().all(|slope| slope.is_finite()) && !(is_still && model.is_autonomous())
    };
    let values = if model.is_discrete() { &SUGGESTED_FOR_A_MAP[..] } else { &SUGGESTED[..] };
    Ok((t, values.iter().map(state).find(moves).unwrap_or_else(|| state(&values[0]))))
}

/// Whether the unknowns may be amounts: none falls below 0 while the others are positive, be they small or large.
fn stays_positive(model: &Model, t: f64) -> bool {
    let count = model.unknowns().len();
    (0..count.min(MOST_TRIED)).all(|entry| {
        let state =
            |size: f64| (0..count).map(|other| if other == entry { 0.0 } else { size }).collect::<Vec<_>>();
        ![1.0, 1e3].into_iter().any(|size| slopes(model, t, &state(size))[entry] < 0.0)
    })
}

/// A few solutions from scattered starts, which keep whatever initial values the model gives.
#[derive(PartialEq)]
pub struct Samples;

impl Analysis for Samples {
    type Finding = Vec<Solved>;

    fn run(&self, study: &mut Study) -> Studied<Vec<Solved>> {
        let model = study.model.clone();
        let usual = match model.unknowns() {
            _ if model.is_discrete() => Interval::new(0.0, 1.0),
            [_] if is_plain(&model) => scalar::natural_values(&model),
            // A ball starts above its floor.
            _ if !is_plain(&model) => Interval::new(0.0, 2.0),
            names if !names[1].ends_with('\'') && stays_positive(&model, start_time(&model)) => {
                Interval::new(0.0, 2.0)
            }
            _ => Interval::new(-2.0, 2.0),
        };
        let (t, settings) =
            (start_time(&model), Settings { max_steps: Some(MOST_STEPS), ..Settings::default() });
        let sample = |index: u32| {
            let value = |entry: usize| {
                let window = model.window(entry).unwrap_or(usual);
                round_to(window.at(kronecker::coordinate(index, entry)), 3)
            };
            study.solve(&model.starting_from(t, &completed(&model, &value), model.span()), &settings, None)
        };
        (1..=SAMPLES).map(sample).collect()
    }
}
