//! All the roots of a function on an interval, and the places that only look like one.
//!
//! The function is sampled. Each change of sign is narrowed by the Illinois method, each edge of the domain by
//! bisection, and each dip towards the axis by golden sections, since it may hide a double root or a close pair.

use crate::bisection::bisect;
use crate::golden_section::fine_peak;
use crate::illinois::Illinois;
use crate::rounding::{as_typed, round_to};
use crate::{Interval, Point};

/// Three roots within one such part of a window may be taken for one.
const SAMPLES: u32 = 1000;
/// Sampling begins so many spacings early, to find what lies on the edge and to keep off round numbers.
const LEAD: f64 = 1.618;
/// Beside a root the function is below this share of its size at the nearest samples. Beside a jump it is not.
const VANISHING: f64 = 1e-2;
/// A dip that comes within this share of its rim touches the axis.
const TOUCHING: f64 = 1e-8;
/// Over this share of a dip, what changes in the function is its round-off.
const JITTER: f64 = 1e-10;
/// Floats crowd round 0, so a search there stops at this share of its bracket.
const FINEST: f64 = 1e-20;
/// A stretch of zeros shorter than so many spacings is one multiple root, flattened by round-off.
const SHORTEST_STRETCH: f64 = 3.0;
/// A root may move by this share of a spacing to reach a round number.
const LEEWAY: f64 = 1e-2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Landmark {
    /// With the function's signs just below and just above: NaN where it has no value.
    Root(f64, [f64; 2]),
    /// A pole, a jump or the edge of the domain, with signs likewise.
    Break(f64, [f64; 2]),
    /// The function is zero all the way from one place to the other.
    Stretch(f64, f64),
    /// The graph heads for the axis, and turns back at this point.
    Miss(Point),
}

impl Landmark {
    pub fn root(self) -> Option<f64> {
        if let Self::Root(at, _) = self { Some(at) } else { None }
    }

    pub fn ends(self) -> [f64; 2] {
        match self {
            Self::Root(at, _) | Self::Break(at, _) | Self::Miss([at, _]) => [at, at],
            Self::Stretch(low, high) => [low, high],
        }
    }
}

type Function<'a> = &'a dyn Fn(f64) -> f64;

/// In increasing order. Two roots are told apart down to about 10⁻⁷ of the window.
pub fn find(f: Function, window: Interval) -> Vec<Landmark> {
    let spacing = window.width() / f64::from(SAMPLES);
    let places = (0..SAMPLES + 4).map(|index| window.low() + (f64::from(index) - LEAD) * spacing);
    let samples: Vec<Point> = places.map(|x| [x, f(x)]).collect();
    let tidy = |x| roundest(f, x, LEEWAY * spacing);
    let tidied = scan(f, &samples, 0.0).into_iter().map(|mark| match mark {
        Landmark::Root(at, signs) => Landmark::Root(tidy(at), signs),
        Landmark::Break(at, signs) => Landmark::Break(tidy(at), signs),
        Landmark::Stretch(low, high) if high - low < SHORTEST_STRETCH * spacing && low > samples[0][0] => {
            Landmark::Root(tidy(low.midpoint(high)), [sign(f(low - spacing)), sign(f(high + spacing))])
        }
        Landmark::Stretch(low, high) => {
            Landmark::Stretch(tidy(low).max(window.low()), tidy(high).min(window.high()))
        }
        miss => miss,
    });
    // Round-off may put a root on the edge just outside.
    let reach = window.padded(4.0 * f64::EPSILON);
    tidied.filter(|mark| mark.ends()[1] >= reach.low() && mark.ends()[0] <= reach.high()).collect()
}

/// The roots among some landmarks, or `None` if they fill a stretch.
pub fn isolated(landmarks: &[Landmark]) -> Option<Vec<f64>> {
    let is_flat = landmarks.iter().any(|mark| matches!(mark, Landmark::Stretch(..)));
    (!is_flat).then(|| landmarks.iter().filter_map(|mark| mark.root()).collect())
}

/// The landmarks among `samples` of `f`, which go from left to right.
/// A dip is looked into only if the samples on either side average over `depth` times the one between.
pub fn scan(f: Function, samples: &[Point], depth: f64) -> Vec<Landmark> {
    let (mut found, mut stretch_from) = (Vec::new(), samples[0][0]);
    for (index, pair) in samples.windows(2).enumerate() {
        let (before, here) = (pair[0], pair[1]);
        if class(before[1]) == class(here[1]) {
            let Some(&after) = samples.get(index + 2) else { break };
            let [left, right] = [before[1] / here[1], after[1] / here[1]];
            if left > 1.0 && right >= 1.0 && left.midpoint(right) > depth {
                dip(f, [before, after], &mut found);
            }
        } else if here[1] == 0.0 {
            stretch_from = bisect(&|x| f(x) == 0.0, [here[0], before[0]])[0];
        } else if before[1] == 0.0 {
            found.push(Landmark::Stretch(stretch_from, bisect(&|x| f(x) == 0.0, [before[0], here[0]])[0]));
        } else if before[1].is_nan() || here[1].is_nan() {
            edge(f, [before, here], &mut found);
        } else {
            found.push(crossing(f, [before, here]));
        }
    }
    found.extend(
        samples.last().filter(|last| last[1] == 0.0).map(|last| Landmark::Stretch(stretch_from, last[0])),
    );
    found
}

fn class(value: f64) -> Option<std::cmp::Ordering> {
    value.partial_cmp(&0.0)
}

fn sign(value: f64) -> f64 {
    if value == 0.0 { 0.0 } else { value.signum() }
}

/// The least distance worth telling between two samples.
fn resolution([[from, _], [to, _]]: [Point; 2]) -> f64 {
    (f64::EPSILON * from.abs().max(to.abs()) * f64::from(from * to > 0.0)).max(FINEST * (to - from))
}

/// The roundest number within `leeway` of `x` at which f is no further from zero.
fn roundest(f: Function, x: f64, leeway: f64) -> f64 {
    let rounded = [0.0, round_to(x, 3), round_to(x, 6), as_typed(x)];
    rounded.into_iter().find(|&near| (near - x).abs() < leeway && f(near).abs() <= f(x).abs()).unwrap_or(x)
}

/// A root if the function vanishes on both sides of `at`, or on one side and at the very place.
fn root_or_break(f: Function, at: f64, ends: [Point; 2]) -> Landmark {
    let nudge = 2.0 * resolution(ends).max(f64::EPSILON * at.abs());
    let at = if at.abs() <= nudge { 0.0 } else { at };
    let rim = ends.iter().map(|end| end[1].abs()).filter(|size| size.is_finite()).fold(0.0, f64::max);
    // As with y ln y at 0, a side without values has no say.
    let [left, right] = [at - nudge, at + nudge].map(f).map(|y| y.is_nan() || y.abs() <= VANISHING * rim);
    let zero = [at, at.next_down(), at.next_up()].into_iter().find(|&x| f(x) == 0.0);
    let is_root = left && right || (left || right) && zero.is_some();
    let (at, signs) = (zero.unwrap_or(at), ends.map(|end| sign(end[1])));
    if is_root { Landmark::Root(at, signs) } else { Landmark::Break(at, signs) }
}

/// Between samples of opposite signs.
fn crossing(f: Function, ends: [Point; 2]) -> Landmark {
    let mut bracket = Illinois::new(ends[0].into(), ends[1].into(), resolution(ends));
    while let Some(x) = bracket.propose() {
        let y = f(x);
        bracket.update((x, y), class(y) != class(ends[0][1]));
    }
    let (before, after) = (bracket.before.0, bracket.after.0);
    root_or_break(f, if f(after).abs() < f(before).abs() { after } else { before }, ends)
}

/// Between a sample that has a value and one that has none. There may be a root on the edge, and one short of it.
fn edge(f: Function, [before, after]: [Point; 2], found: &mut Vec<Landmark>) {
    let (inside, outside) = if after[1].is_nan() { (before, after) } else { (after, before) };
    let [at, _] = bisect(&|x| !f(x).is_nan(), [inside[0], outside[0]]);
    let last = [at, f(at)];
    if sign(last[1]) != -sign(inside[1]) {
        return found.push(root_or_break(f, at, [before, after]));
    }
    // Beside the edge, the function has the other sign.
    let flipped = |[x, y]: Point| [x, -y];
    let brink = root_or_break(f, at, [before, after].map(flipped));
    found.extend(match after[1].is_nan() {
        true => [crossing(f, [inside, last]), brink],
        false => [brink, crossing(f, [last, inside])],
    });
}

/// Between samples of one sign, where the function may touch zero, cross it twice or miss it.
fn dip(f: Function, ends: [Point; 2], found: &mut Vec<Landmark>) {
    let [[from, left], [to, right]] = ends;
    let [at, _] = fine_peak(&|x| -sign(left) * f(x), from, to);
    let bottom = [at, f(at)];
    // The quieter side counts, so that a jump does not.
    let [behind, ahead] = [-JITTER, JITTER].map(|step| {
        let changes = (1..=4).map(|k| (f(at + f64::from(k) * step * (to - from)) - bottom[1]).abs());
        changes.fold(0.0, f64::max)
    });
    if bottom[1].abs() <= (TOUCHING * left.abs().min(right.abs())).max(2.0 * behind.min(ahead)) {
        found.push(root_or_break(f, at, ends));
    } else if sign(bottom[1]) == -sign(left) {
        found.extend([crossing(f, [ends[0], bottom]), crossing(f, [bottom, ends[1]])]);
    } else {
        found.push(Landmark::Miss(bottom));
    }
}

#[cfg(test)]
mod tests {
    use super::Landmark::*;
    use super::*;
    use libm::{cbrt, exp, log, sin, tan};
    use std::f64::consts::{FRAC_PI_2, PI, SQRT_2};

    type Case<'a> = (fn(f64) -> f64, &'a [f64]);

    fn on(f: fn(f64) -> f64, low: f64, high: f64) -> Vec<Landmark> {
        find(&f, Interval::new(low, high))
    }

    #[track_caller]
    fn assert_roots([low, high]: [f64; 2], within: f64, cases: &[Case]) {
        for (case, (f, wanted)) in cases.iter().enumerate() {
            let all = on(*f, low, high);
            let roots: Vec<f64> = all.iter().filter_map(|mark| mark.root()).collect();
            let agree = roots.iter().zip(*wanted).all(|(a, b)| (a - b).abs() <= within);
            assert!(agree && roots.len() == wanted.len(), "case {case}: {all:?} is not {wanted:?}");
        }
    }

    #[test]
    fn simple_roots_are_found_to_round_off_at_any_scale_and_on_the_edges() {
        let cases: [Case; 5] = [
            (|x| x * x - 2.0, &[-SQRT_2, SQRT_2]),
            (|x| 4.0 - x * x, &[-2.0, 2.0]),
            (|x| 1e-200 * (x - 0.3), &[0.3]),
            (|x| (x + 1.5) * exp(100.0 * x), &[-1.5]),
            (|x| cbrt(x - 1.0), &[1.0]),
        ];
        assert_roots([-2.0, 2.0], 1e-15, &cases);
        assert_roots([0.0, 2.0 * PI], 1e-15, &[(sin, &[0.0, PI, 2.0 * PI])]);
        assert_roots([SQRT_2 - 4e-10, SQRT_2 + 6e-10], 1e-15, &[(|x| x * x - 2.0, &[SQRT_2])]);
        assert_eq!(on(|x| sin(100.0 * x), 0.01, 10.0).iter().filter_map(|mark| mark.root()).count(), 318);
    }

    #[test]
    fn multiple_roots_are_found_once_through_round_off() {
        let cases: [Case; 7] = [
            (|x| x * (1.0 - x / 0.7) - 0.175, &[0.35]),
            (|x| 1.0 - sin(x), &[FRAC_PI_2]),
            (|x| (x - 0.3).abs(), &[0.3]),
            (|x| cbrt(x * x), &[0.0]),
            (|x| sin(x) - x, &[0.0]),
            (|x| (x + x.powi(7)) - x, &[0.0]),
            (|x| (((x - 4.0) * x + 6.0) * x - 4.0) * x + 1.0, &[1.0]),
        ];
        assert_roots([-2.0, 2.0], 2e-4, &cases);
        assert_roots([0.349, 0.351], 1e-7, &cases[..1]);
        assert_eq!(on(|x| -x * x, -1.0, 2.0), [Root(0.0, [-1.0; 2])]);
    }

    #[test]
    fn a_close_pair_is_told_from_a_near_miss() {
        assert_roots([0.0, 1.0], 1e-12, &[(|x| (x - 0.3004).powi(2) - 1e-12, &[0.300_399, 0.300_401])]);
        let [Miss([x, y])] = on(|x| (x - 0.3004).powi(2) + 1e-12, 0.0, 1.0)[..] else { panic!() };
        assert!((x - 0.3004).abs() < 1e-9 && (y - 1e-12).abs() < 1e-20);
    }

    #[test]
    fn poles_jumps_and_tails_are_not_roots() {
        let cases: [Case; 6] = [
            (tan, &[0.0]),
            (|x| 1.0 / (x * x), &[]),
            (|x| sign(x - 0.3), &[]),
            (|x| if x > 0.0 { x } else { -1.0 }, &[]),
            (|x| exp(-20.0 * x * x), &[]),
            // It is 0 at 0, but only tends to 0 at 1.
            (|x| (2.0 * x).rem_euclid(1.0) - x, &[0.0]),
        ];
        assert_roots([-2.0, 2.0], 0.0, &cases);
        assert_eq!(on(|x| 1.0 / x, -1.0, 2.0), [Break(0.0, [-1.0, 1.0])]);
    }

    #[test]
    fn a_root_may_lie_on_the_edge_of_the_domain_or_just_short_of_it() {
        let cases: [Case; 6] = [
            (|x| (1.0 - x * x).sqrt(), &[-1.0, 1.0]),
            (|x| x * log(x), &[0.0, 1.0]),
            (|x| x.sqrt() - 1e-3, &[1e-6]),
            (|x| (-x).sqrt() - 1e-3, &[-1e-6]),
            (|x| log(x) + log(1e9), &[1e-9]),
            (|x| x.sqrt() + 1.0, &[]),
        ];
        assert_roots([-2.0, 2.0], 1e-15, &cases);
        let [Break(0.0, [below, 1.0])] = on(|x| x.sqrt() + 1.0, -1.0, 1.0)[..] else { panic!() };
        assert!(below.is_nan());
    }

    #[test]
    fn a_flat_stretch_has_its_ends() {
        assert_eq!(on(|x| (x.abs() - 1.0).max(0.0), -2.0, 2.0), [Stretch(-1.0, 1.0)]);
        assert_eq!(on(|x| (x - 1.0).max(0.0), -2.0, 2.0), [Stretch(-2.0, 1.0)]);
        assert_eq!(on(|_| 0.0, -2.0, 2.0), [Stretch(-2.0, 2.0)]);
        assert_eq!(on(|_| f64::NAN, -2.0, 2.0), []);
    }
}
