//! How many digits two solutions share, and how far.
//!
//! Every row of each is compared with the other's curve. They share d digits there if the other comes
//! within 10⁻ᵈ of the unknown's size, within 10⁻ᵈ of a long step. The leeway in time is what lets two
//! solutions agree across a reset, on a steep front, or on the way to a pole.

use numeric::golden_section::peak;
use numeric::linear::larger;
use ode::{Ending, Limit, Solution};

use super::noise;
use super::sizes::{Sizes, survey};
use crate::run::Solved;
use crate::run::solved::Leg;

/// With fewer digits than this, two solutions have parted.
pub const ENOUGH: u32 = 3;
/// No solution is tighter than this.
const MOST_DIGITS: u32 = 14;
/// The time at which this many digits are lost shows how fast an error grew.
const FAIR: u32 = 5;
/// Smaller gaps are lost to underflow.
const LEAST_GAP: f64 = f64::MIN_POSITIVE / f64::EPSILON;
/// Times within this share of each other differ only by rounding.
const SAME_TIME: f64 = 16.0 * f64::EPSILON;
/// The search for a value goes through no more rows than this, each way.
const MOST_SEARCHED: usize = 2000;

#[derive(Clone, Copy)]
pub struct Parting {
    /// The last time with enough digits.
    pub t: f64,
    /// The last time with [`FAIR`] digits.
    pub fair_until: f64,
    /// The first unknown to part. `None` if it is the endings that differ.
    pub unknown: Option<usize>,
}

pub struct Agreement {
    /// The fewest before any parting.
    pub digits: u32,
    /// Onward, and on the way back.
    pub partings: [Option<Parting>; 2],
    /// Whether they part only because the tighter solution could not go on.
    pub tighter_gave_up: bool,
    /// Each way, the digits as they are lost, each with the last time at which it held.
    pub losses: [Vec<[f64; 2]>; 2],
    /// The last unknown to lose a digit, in the way that has fewest.
    pub weakest: usize,
    start: f64,
}

impl Agreement {
    pub fn is_whole(&self) -> bool {
        self.partings.iter().all(Option::is_none)
    }

    /// The time from the start to the nearest parting.
    pub fn lasts(&self) -> f64 {
        self.partings
            .iter()
            .flatten()
            .map(|parting| (parting.t - self.start).abs())
            .fold(f64::INFINITY, f64::min)
    }

    /// Brings each parting in to its horizon, if it has one. Returns whether any moved.
    pub fn cut_short(&mut self, horizons: [Option<f64>; 2]) -> bool {
        let mut has_moved = false;
        for (parting, horizon) in self.partings.iter_mut().zip(horizons) {
            let is_nearer =
                |t: &f64| parting.is_none_or(|old| (t - self.start).abs() < (old.t - self.start).abs());
            if let Some(t) = horizon.filter(is_nearer) {
                *parting = Some(Parting { t, fair_until: t, unknown: None });
                (self.digits, has_moved) = (ENOUGH, true);
            }
        }
        has_moved
    }
}

/// A comparison in progress, of a run's own solution and a tighter one. Pass the same two to every call.
pub struct Comparison {
    walks: Vec<Walk>,
    start: f64,
}

impl Comparison {
    /// A fixed step claims nothing between its rows, so it is judged `at_rows_only`. Gaps count `margin` times.
    pub fn new([own, tighter]: [&Solved; 2], at_rows_only: bool, margin: f64) -> Comparison {
        let walks = own
            .legs()
            .zip(tighter.legs())
            .map(|(own, leg)| Walk::new(own, leg, tighter, at_rows_only, margin));
        Comparison { walks: walks.collect(), start: own.model().initial_time() }
    }

    /// Compares at most so many rows of each leg, and returns whether all is done.
    pub fn advance(&mut self, [own, tighter]: [&Solved; 2], rows: u64) -> bool {
        for (walk, (own, tighter)) in self.walks.iter_mut().zip(own.legs().zip(tighter.legs())) {
            let mut left = rows;
            while !walk.is_done && left > 0 {
                walk.step([&own.solution, &tighter.solution]);
                left -= 1;
            }
        }
        self.walks.iter().all(|walk| walk.is_done)
    }

    pub fn finish(self) -> Agreement {
        Agreement {
            digits: self.walks.iter().map(|walk| walk.digits).min().unwrap_or(ENOUGH),
            partings: [0, 1].map(|way| self.walks.get(way).and_then(|walk| walk.parting)),
            tighter_gave_up: self.walks.iter().any(|walk| walk.tighter_gave_up),
            losses: [0, 1].map(|way| self.walks.get(way).map_or(Vec::new(), Walk::losses)),
            weakest: self.walks.iter().min_by_key(|walk| walk.digits).map_or(0, |walk| walk.weakest),
            start: self.start,
        }
    }
}

/// Goes along one leg, through the rows of both solutions in order of time.
struct Walk {
    /// The next row of each.
    next: [usize; 2],
    /// 1 forward, −1 backward.
    direction: f64,
    at_rows_only: bool,
    sizes: Sizes,
    is_noise: Vec<bool>,
    /// The tighter solution's longest step so far.
    stride: f64,
    digits: u32,
    /// 10 to the power of minus `digits`, less a margin.
    share: f64,
    passed: f64,
    fair_until: f64,
    lost: Vec<[f64; 2]>,
    weakest: usize,
    parting: Option<Parting>,
    tighter_gave_up: bool,
    is_done: bool,
    state: Vec<f64>,
}

fn last_time(solution: &Solution) -> f64 {
    solution.time(solution.len() - 1)
}

impl Walk {
    fn new(own: &Leg, tighter: &Leg, solved: &Solved, at_rows_only: bool, margin: f64) -> Walk {
        let (own, start) = (&own.solution, own.solution.time(0));
        let extents = survey([own, &tighter.solution]);
        Walk {
            next: [1, 1],
            direction: if last_time(own) < start || last_time(&tighter.solution) < start {
                -1.0
            } else {
                1.0
            },
            at_rows_only,
            sizes: Sizes::new(&tighter.solution, &extents),
            is_noise: noise::find(solved, tighter, &extents),
            stride: 0.0,
            digits: MOST_DIGITS,
            share: libm::exp10(-f64::from(MOST_DIGITS)) / margin,
            passed: start,
            fair_until: start,
            lost: Vec::new(),
            weakest: 0,
            parting: None,
            tighter_gave_up: false,
            is_done: false,
            state: own.state(0).to_vec(),
        }
    }

    fn step(&mut self, both: [&Solution; 2]) {
        let along = |side: usize| match self.next[side] {
            row if row < both[side].len() => self.direction * both[side].time(row),
            _ => f64::INFINITY,
        };
        let side = usize::from(along(1) < along(0));
        let (one, other, row) = (both[side], both[1 - side], self.next[side]);
        if along(side) > self.direction * last_time(other) {
            return self.compare_endings(both);
        }
        if let Some(ahead) = Some(self.next[1]).filter(|&ahead| ahead < both[1].len()) {
            self.stride = larger(self.stride, (both[1].time(ahead) - both[1].time(ahead - 1)).abs());
            self.sizes.reach(both[1], ahead);
        }
        self.next[side] += 1;
        if side == 1 && self.at_rows_only {
            return;
        }
        let (t, other_row) = (one.time(row), self.next[1 - side] - 1);
        other.state_in_step(other_row, t, &mut self.state);
        for (unknown, &value) in one.state(row).iter().enumerate() {
            let size = larger(self.sizes.least[unknown], value.abs());
            loop {
                let allowed = self.share * size + LEAST_GAP;
                if (value - self.state[unknown]).abs() <= allowed || self.is_noise[unknown] {
                    break;
                }
                // An event is timed only to rounding, in which a spike can move far. The rows after it will tell.
                let (leeway, rounding) = (self.share * self.stride, SAME_TIME * t.abs());
                if both.iter().any(|solution| self.has_event_near(solution, t, rounding))
                    || both.iter().any(|solution| ends_abruptly(solution, t, leeway + rounding))
                    || distance(other, other_row, unknown, [t, value, self.state[unknown]], leeway) <= allowed
                {
                    break;
                }
                if !self.lose_digit(Some(unknown)) {
                    return;
                }
            }
        }
        self.passed = t;
        if self.digits >= FAIR {
            self.fair_until = t;
        }
    }

    fn has_event_near(&self, solution: &Solution, t: f64, leeway: f64) -> bool {
        let earlier = solution.events.partition_point(|event| (t - event.t) * self.direction > leeway);
        solution.events.get(earlier).is_some_and(|event| (event.t - t).abs() <= leeway)
    }

    fn compare_endings(&mut self, [own, tighter]: [&Solution; 2]) {
        self.is_done = true;
        let (a, b) = (&own.outcome, &tighter.outcome);
        // The step at which a number overflows is an accident of the mesh.
        if [a, b].iter().all(|outcome| matches!(outcome.ending, Ending::Limit(Limit::Range(_)))) {
            return;
        }
        let scale = if a.ending.name() == b.ending.name() { (b.t - own.time(0)).abs() } else { self.stride };
        while (a.t - b.t).abs() > self.share * scale + SAME_TIME * b.t.abs() {
            if !self.lose_digit(None) {
                let is_failure = !b.ending.is_success() && !matches!(b.ending, Ending::BlowUp { .. });
                self.tighter_gave_up = is_failure && (a.t - b.t) * self.direction > 0.0;
                return;
            }
        }
    }

    fn losses(&self) -> Vec<[f64; 2]> {
        self.lost.iter().copied().chain([[self.passed, self.digits.into()]]).collect()
    }

    /// False if there was none to spare, which ends the walk.
    fn lose_digit(&mut self, unknown: Option<usize>) -> bool {
        self.weakest = unknown.unwrap_or(self.weakest);
        if self.digits == ENOUGH {
            self.parting = Some(Parting { t: self.passed, fair_until: self.fair_until, unknown });
            self.is_done = true;
            return false;
        }
        self.lost.push([self.passed, self.digits.into()]);
        self.digits -= 1;
        self.share *= 10.0;
        true
    }
}

/// Whether a solution ends within `leeway` of a time, and on something that the other might just have missed.
fn ends_abruptly(solution: &Solution, t: f64, leeway: f64) -> bool {
    let is_near = |time: f64| (time - t).abs() <= leeway;
    is_near(last_time(solution))
        && (solution.outcome.ending != Ending::Finished
            || solution.events.last().is_some_and(|last| is_near(last.t)))
}

/// How near one unknown of a solution comes to `value` within `leeway` of `t`. That time lies in the step
/// from `row`, and the unknown's value then is `found`.
fn distance(
    solution: &Solution,
    row: usize,
    unknown: usize,
    [t, value, found]: [f64; 3],
    leeway: f64,
) -> f64 {
    let at = |t: f64| solution.value_at(unknown, t).unwrap_or(f64::NAN);
    // Gaps count as positive on the side where the curve starts, so one that is not has been crossed.
    let side = (found - value).signum();
    let mut nearest = (side * (found - value), None);
    for edge in [t - leeway, t + leeway] {
        nearest.0 = nearest.0.min(side * (at(edge) - value));
    }
    let is_within = |row: &usize| (solution.time(*row) - t).abs() <= leeway;
    let before = (0..=row).rev().take(MOST_SEARCHED).take_while(is_within);
    let after = (row + 1..solution.len()).take(MOST_SEARCHED).take_while(is_within);
    for row in before.chain(after) {
        if nearest.0 <= 0.0 {
            return 0.0;
        }
        let gap = side * (solution.state(row)[unknown] - value);
        if gap < nearest.0 {
            nearest = (gap, Some(row));
        }
    }
    // The tip of a spike lies between rows.
    if let (gap, Some(row)) = nearest
        && gap > 0.0
    {
        let [from, to] = [row.saturating_sub(1), (row + 1).min(solution.len() - 1)]
            .map(|row| solution.time(row).clamp(t - leeway, t + leeway));
        nearest.0 = gap.min(-peak(&|t| side * (value - at(t)), from, to)[1]);
    }
    nearest.0
}
