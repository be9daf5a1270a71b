//! The range of guesses that shows a problem's first few solutions, from shots over many decades.

use super::aim::Aim;
use super::survey::Gun;
use crate::{Analysis, Studied, Study};
use numeric::roots::Landmark;
use numeric::rounding::{as_typed, round_down};
use numeric::{Interval, Point};

/// Each shot's guess is this many times the last, unless that would take too many.
const RATIO: f64 = 1.25;
const MOST_SHOTS: f64 = 60.0;
/// The search goes from this share of the least size that the problem suggests to so many times the greatest.
const NEAREST: f64 = 0.13;
const FURTHEST: f64 = 100.0;
/// Of an endless row of roots, the range holds so many.
const ROOTS_HELD: usize = 4;
/// So many shots in a row that do not arrive end the search on their side.
const MOST_LOST: usize = 6;
/// The room beyond the roots, as a share of their spread, and the notches that the ends are rounded to.
const MARGIN: f64 = 0.15;
const NOTCHES: f64 = 12.0;

/// The range holds 0 and `solved`, the open number of a solution that is known.
#[derive(Clone, PartialEq)]
pub struct NaturalRange {
    pub solved: Option<f64>,
}

impl Analysis for NaturalRange {
    type Finding = Interval;

    fn run(&self, study: &mut Study) -> Studied<Interval> {
        let Ok(aim) = Aim::of(&study.model) else { return Ok(Interval::default()) };
        let guessed = aim.boundary.first_guess(aim.from)[aim.open];
        // A solution that is 0 but for round-off suggests no size.
        let solved = self.solved.filter(|&value| !is_zero(study, &aim, value));
        let sizes = [solved, Some(guessed), Some(1.0)]
            .into_iter()
            .flatten()
            .map(f64::abs)
            .filter(|size| size.is_normal());
        let (least, greatest) = (sizes.clone().fold(1.0, f64::min), sizes.fold(1.0, f64::max));
        let mut gun = Gun::new(&aim, study);
        let [mut samples, above] =
            [-1.0, 1.0].map(|side| outward(&mut gun, side * NEAREST * least, FURTHEST * greatest));
        samples.reverse();
        samples.extend(above);
        let (landmarks, _) = gun.scan(&samples)?;
        let is_root = |mark: &&Landmark| match **mark {
            Landmark::Stretch(low, high) => high - low < NEAREST * least,
            other => other.root().is_some(),
        };
        let mut held =
            nearest(landmarks.iter().filter(is_root).map(|mark| mark.ends()[0]).collect(), ROOTS_HELD);
        held.extend(solved);
        held.retain(|place| place.abs() > f64::EPSILON.sqrt() * least);
        let turn = |mark: &Landmark| if let Landmark::Miss([at, _]) = mark { Some(*at) } else { None };
        if held.is_empty() {
            held = nearest(landmarks.iter().filter_map(turn).collect(), 1);
        }
        Ok(rounded(match held[..] {
            [] => Interval::new(-2.0 * greatest, 2.0 * greatest),
            [only] => Interval::new(0.0, 2.0 * only),
            _ => Interval::holding(held.into_iter().chain([0.0])).unwrap_or_default(),
        }))
    }
}

fn is_zero(study: &mut Study, aim: &Aim, value: f64) -> bool {
    value.abs() < f64::EPSILON.sqrt() && aim.shoot(study, 0.0).is_ok_and(|shot| aim.is_within_noise(&shot))
}

/// Shots on one side of 0, until enough roots have been passed or none arrives any more.
fn outward(gun: &mut Gun, first: f64, furthest: f64) -> Vec<(Point, bool)> {
    let ratio = RATIO.max(libm::pow(furthest / first.abs(), 1.0 / MOST_SHOTS));
    let (mut samples, mut guess, mut crossings, mut lost) = (Vec::<(Point, bool)>::new(), first, 0, 0);
    while samples.is_empty() || guess.abs() < furthest && crossings < ROOTS_HELD && lost < MOST_LOST {
        let (sample @ ([_, miss], is_noise), _) = gun.sample(guess);
        crossings += usize::from(!is_noise && samples.last().is_some_and(|(last, _)| last[1] * miss < 0.0));
        let has_arrived = samples.iter().any(|(point, _)| !point[1].is_nan());
        lost = if miss.is_nan() && has_arrived { lost + 1 } else { 0 };
        samples.push(sample);
        guess *= ratio;
    }
    samples
}

/// The `count` places nearest to 0, with the mirror image of the last.
fn nearest(places: Vec<f64>, count: usize) -> Vec<f64> {
    let nearer = |place: f64| places.iter().filter(|other| RATIO.sqrt() * other.abs() < place.abs()).count();
    places.iter().copied().filter(|&place| nearer(place) < count).collect()
}

fn rounded(held: Interval) -> Interval {
    let notch = round_down(held.width() / NOTCHES);
    // Below 0 an eigenvalue's miss only grows, so an end at 0 gets little room.
    let room = |end: f64| if end == 0.0 { notch / 2.0 } else { MARGIN * held.width() };
    let (low, high) = (held.low() - room(held.low()), held.high() + room(held.high()));
    Interval::new(as_typed(notch * libm::floor(low / notch)), as_typed(notch * libm::ceil(high / notch)))
}
