//! The times at which an answer is tried.

use lang::{Answer, Model};
use numeric::{Interval, kronecker};

/// Tried first, so that a flaw is quoted at a round number if it shows at one.
const ROUND: [f64; 5] = [1.0, 2.0, 0.5, 0.0, 3.0];
const SPREAD: u32 = 40;
/// A transient may be over in a moment, and a domain may be far off: the powers of ten of the distances tried.
const POWERS: std::ops::Range<i32> = -15..12;
const DISTANCES_A_DECADE: i32 = 2;
/// The distances at which a number in the formulas is tried, as shares of the lesser of its size and 1.
const BESIDE_A_NUMBER: [f64; 4] = [0.0, 1.3e-5, 1.7e-2, 0.43];
const MOST_NUMBERS: usize = 16;
/// A difference equation is tried at so many steps in a row, and then at these further ones.
const STEPS: u32 = 64;
const FAR_STEPS: [f64; 4] = [101.0, 250.0, 1001.0, 1e5];

/// Whether any initial value or boundary condition is given.
pub fn has_conditions(model: &Model) -> bool {
    model.unstarted().len() < model.unknowns().len() || model.boundary().is_some()
}

/// Whether the answer asked for is one curve.
pub fn is_determined(model: &Model) -> bool {
    model.has_start() || model.boundary().is_some()
}

/// Whether the text says on what span the answer must hold.
pub fn is_bound(model: &Model) -> bool {
    model.has_span() || model.boundary().is_some()
}

pub fn span(model: &Model) -> Interval {
    let (from, to) = model.span();
    Interval::new(from, to)
}

/// Whether the answer must hold at a time: on a typed span, or else from any initial values on, or else everywhere.
pub fn is_claimed(answer: &Answer, t: f64) -> bool {
    let model = answer.model();
    let (from, to) = model.span();
    match is_bound(model) {
        true => from.min(to) <= t && t <= from.max(to),
        false if answer.looks_back() => true,
        false => t >= model.initial_time() || !(has_conditions(model) || model.is_discrete()),
    }
}

/// Times on both sides of one, at every scale. None is round, so no period fits them all.
pub fn about(time: f64) -> impl Iterator<Item = f64> {
    let places = (POWERS.start * DISTANCES_A_DECADE..POWERS.end * DISTANCES_A_DECADE).zip(1..);
    let power =
        |(place, count)| (f64::from(place) + kronecker::coordinate(count, 1)) / f64::from(DISTANCES_A_DECADE);
    let distances = places.map(move |place| libm::pow(10.0, power(place)));
    distances.flat_map(move |distance| [time + distance, time - distance]).filter(move |&t| t != time)
}

/// Places beside each number in the formulas, with both signs.
pub fn beside_numbers(answer: &Answer) -> Vec<f64> {
    let mut sizes: Vec<f64> = Vec::new();
    for size in answer.numbers().iter().map(|number| number.abs()) {
        if sizes.len() < MOST_NUMBERS && !sizes.contains(&size) {
            sizes.push(size);
        }
    }
    let beside =
        |size: f64| BESIDE_A_NUMBER.map(|share| [share, -share].map(|share| size + share * size.min(1.0)));
    sizes.into_iter().flat_map(beside).flatten().flat_map(|place| [place, -place]).collect()
}

/// The likeliest to be understood come first.
pub fn all(answer: &Answer, is_thorough: bool) -> Vec<f64> {
    let model = answer.model();
    let (start, (from, to)) = (model.initial_time(), model.span());
    let mut times = Vec::new();
    if model.is_discrete() {
        times.extend((0..STEPS).map(f64::from).chain(FAR_STEPS).map(|step| start + step));
        // The last step of a span leads out of it.
        times.retain(|&step| is_claimed(answer, step + 1.0));
        return times;
    }
    times.extend(ROUND.map(|offset| start + offset));
    times.extend((1..=SPREAD).map(|count| from + (to - from) * kronecker::coordinate(count, 0)));
    times.extend(ROUND.map(|offset| start - offset));
    times.extend(about(start));
    if model.has_span() {
        times.extend([from, to].into_iter().filter(|&end| end != start).flat_map(about));
    }
    if answer.looks_back() && start != 0.0 {
        times.extend(ROUND.into_iter().chain(about(0.0)));
    }
    if is_thorough {
        times.extend(beside_numbers(answer));
    }
    times.retain(|&t| is_claimed(answer, t));
    times
}
