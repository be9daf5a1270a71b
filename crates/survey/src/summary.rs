//! The figures that answer the project's four questions.

use crate::{DAY, HOUR, Missed, Vehicle};
use numeric::Sort;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const PERIODS: usize = 48;
/// Gaps are counted in hundredths of a second up to this many seconds.
pub const LONGEST_THRESHOLD: f64 = 5.0;
/// Flow and density are measured over this many seconds.
const INTERVAL: f64 = 300.0;
/// In km/h.
const BAND_WIDTH: f64 = 10.0;
const MOST_DOTS: usize = 2000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Survey {
    pub vehicles: usize,
    pub lanes: usize,
    pub days: usize,
    /// Those above 0, and the others.
    pub gaps: usize,
    pub dropped: usize,
    /// Pairs of vehicles with no gap measured, since a row that was left out may lie between them.
    pub unmeasured: usize,
    pub median_gap: f64,
    /// The half hours of the day that have a gap, in order.
    pub periods: Vec<Period>,
    pub bands: Vec<Band>,
    /// An even sample of speeds in km/h, each with the separation in metres.
    pub separations: Vec<[f64; 2]>,
    /// An even sample of densities per km, each with the flow per hour, in one lane over five minutes.
    pub flows: Vec<[f64; 2]>,
    pub fit: Option<Fit>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Period {
    /// The hour at which it starts.
    pub hour: f64,
    pub gaps: usize,
    /// Quartiles, in seconds and in metres.
    pub gap: [f64; 3],
    pub separation: [f64; 3],
    /// The median, in km/h.
    pub speed: f64,
    /// How many gaps fall in each hundredth of a second.
    counts: Vec<u32>,
}

/// The followers whose speed is within one band.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Band {
    /// The ends of the band and the median within it, in km/h.
    pub range: [f64; 2],
    pub speed: f64,
    pub gaps: usize,
    pub separation: [f64; 3],
    pub median_gap: f64,
}

/// Greenshields' parabola, flow = free speed × density × (1 − density / jam density), by least squares.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fit {
    pub free_speed: f64,
    pub jam_density: f64,
    /// The greatest density that it was fitted to.
    pub densest: f64,
}

#[derive(Clone, Copy)]
struct Gap {
    seconds: f64,
    /// The follower's, in m/s.
    speed: f64,
}

impl Gap {
    fn metres(&self) -> f64 {
        self.seconds * self.speed
    }

    fn km_per_hour(&self) -> f64 {
        tidy(self.speed * 3.6)
    }
}

/// Takes off the rounding of a subtraction or a change of unit, so that a gap of 3 s is not under 3 s.
fn tidy(value: f64) -> f64 {
    libm::round(value * 1e5) / 1e5
}

fn quartiles(gaps: &[Gap], measure: fn(&Gap) -> f64) -> [f64; 3] {
    let mut values: Vec<f64> = gaps.iter().map(measure).collect();
    [0.25, 0.5, 0.75].map(|share| {
        let place = share * (values.len() - 1) as f64;
        let (_, &mut low, above) = values.select_nth_unstable_by(place as usize, f64::total_cmp);
        low + place.fract() * (above.iter().copied().reduce(f64::min).unwrap_or(low) - low)
    })
}

fn thinned(count: usize, point: impl Fn(usize) -> [f64; 2]) -> Vec<[f64; 2]> {
    (0..count).step_by(count.div_ceil(MOST_DOTS).max(1)).map(point).collect()
}

/// Those of `sorted` in a lane, from a time on for as long as `holds` does.
fn within(sorted: &[Missed], lane: Option<u32>, from: f64, holds: impl Fn(f64) -> bool) -> &[Missed] {
    let rest = &sorted[sorted.partition_point(|one| (one.lane, one.time) < (lane, from))..];
    &rest[..rest.partition_point(|one| one.lane == lane && holds(one.time))]
}

impl Survey {
    /// `None` if there is no gap to measure.
    pub fn of(vehicles: Vec<Vehicle>) -> Option<Self> {
        Self::around(vehicles, Vec::new())
    }

    pub(crate) fn around(mut vehicles: Vec<Vehicle>, mut missed: Vec<Missed>) -> Option<Self> {
        missed.order_by(|a, b| a.lane.cmp(&b.lane).then(a.time.total_cmp(&b.time)));
        // Ties are broken by the rest of the record, so that the order of the rows never matters.
        vehicles.order_by(|a, b| {
            a.lane
                .cmp(&b.lane)
                .then(a.time.total_cmp(&b.time))
                .then(a.speed.total_cmp(&b.speed))
                .then(a.length.total_cmp(&b.length))
        });
        let (mut periods, mut dropped, mut unmeasured) = (vec![Vec::new(); PERIODS], 0, 0);
        for pair in vehicles.windows(2).filter(|pair| pair[0].lane == pair[1].lane) {
            let is_missed =
                |lane| !within(&missed, lane, pair[0].time, |time| time <= pair[1].time).is_empty();
            if is_missed(Some(pair[0].lane)) || is_missed(None) {
                unmeasured += 1;
                continue;
            }
            let seconds = tidy(pair[1].time - pair[0].time - pair[0].length / pair[0].speed);
            let period = (tidy(pair[1].time).rem_euclid(DAY) / DAY * PERIODS as f64) as usize;
            if seconds > 0.0 {
                periods[period % PERIODS].push(Gap { seconds, speed: pair[1].speed })
            } else {
                dropped += 1
            }
        }
        let gaps = Some(periods.concat()).filter(|gaps| !gaps.is_empty())?;
        let mut bands: BTreeMap<u32, Vec<Gap>> = BTreeMap::new();
        gaps.iter()
            .for_each(|gap| bands.entry((gap.km_per_hour() / BAND_WIDTH) as u32).or_default().push(*gap));
        let mut days: Vec<i64> = vehicles.iter().map(|one| libm::floor(one.time / DAY) as i64).collect();
        days.dedup();
        let flows = flows(&vehicles, &missed);
        Some(Self {
            vehicles: vehicles.len(),
            lanes: vehicles.chunk_by(|a, b| a.lane == b.lane).count(),
            days: std::collections::BTreeSet::from_iter(days).len(),
            gaps: gaps.len(),
            dropped,
            unmeasured,
            median_gap: quartiles(&gaps, |gap| gap.seconds)[1],
            periods: periods
                .iter()
                .enumerate()
                .filter(|(_, gaps)| !gaps.is_empty())
                .map(|(index, gaps)| Period::new(index, gaps))
                .collect(),
            bands: bands.iter().map(|(&index, gaps)| Band::new(index, gaps)).collect(),
            separations: thinned(gaps.len(), |index| [gaps[index].km_per_hour(), gaps[index].metres()]),
            fit: Fit::of(&flows),
            flows: thinned(flows.len(), |index| flows[index]),
        })
    }

    /// The share of all gaps that are under `seconds`, taken to the nearest hundredth.
    pub fn share_under(&self, seconds: f64) -> f64 {
        self.periods.iter().map(|period| period.under(seconds)).sum::<usize>() as f64 / self.gaps as f64
    }
}

impl Period {
    fn new(index: usize, gaps: &[Gap]) -> Self {
        let mut counts = vec![0; (LONGEST_THRESHOLD * 100.0) as usize];
        for gap in gaps {
            counts.get_mut(tidy(gap.seconds * 100.0) as usize).into_iter().for_each(|count| *count += 1);
        }
        Self {
            hour: index as f64 * 24.0 / PERIODS as f64,
            gaps: gaps.len(),
            gap: quartiles(gaps, |gap| gap.seconds),
            separation: quartiles(gaps, Gap::metres),
            speed: quartiles(gaps, Gap::km_per_hour)[1],
            counts,
        }
    }

    /// How many gaps are under `seconds`, taken to the nearest hundredth, up to [`LONGEST_THRESHOLD`].
    pub fn under(&self, seconds: f64) -> usize {
        self.counts.iter().take(libm::round(seconds * 100.0) as usize).map(|&count| count as usize).sum()
    }
}

impl Band {
    fn new(index: u32, gaps: &[Gap]) -> Self {
        Self {
            range: [index, index + 1].map(|end| f64::from(end) * BAND_WIDTH),
            speed: quartiles(gaps, Gap::km_per_hour)[1],
            gaps: gaps.len(),
            separation: quartiles(gaps, Gap::metres),
            median_gap: quartiles(gaps, |gap| gap.seconds)[1],
        }
    }
}

/// Density and flow for each lane and interval. The first and last intervals may be only partly observed.
fn flows(sorted: &[Vehicle], missed: &[Missed]) -> Vec<[f64; 2]> {
    let interval = |one: &Vehicle| libm::floor(tidy(one.time) / INTERVAL) as i64;
    let ends = [sorted.iter().map(interval).min(), sorted.iter().map(interval).max()];
    let groups = sorted.chunk_by(|a, b| a.lane == b.lane && interval(a) == interval(b));
    let point = |group: &[Vehicle]| {
        // Rounding moves the ends as `tidy` does.
        let start = interval(&group[0]) as f64 * INTERVAL - 5e-6;
        let others = within(missed, Some(group[0].lane), start, |time| time < start + INTERVAL);
        let count = (group.len() + others.iter().filter(|one| one.is_counted).count()) as f64;
        // Flow over the harmonic mean of the speeds that are known.
        let pace = group.iter().map(|one| 1000.0 / one.speed).sum::<f64>() / group.len() as f64;
        [count * pace / INTERVAL, count * HOUR / INTERVAL]
    };
    groups.filter(|group| !ends.contains(&Some(interval(&group[0])))).map(point).collect()
}

impl Fit {
    /// `None` if the points do not bend downward.
    fn of(flows: &[[f64; 2]]) -> Option<Self> {
        let sum = |power: i32, by_flow: bool| -> f64 {
            flows.iter().map(|[density, flow]| density.powi(power) * if by_flow { *flow } else { 1.0 }).sum()
        };
        let determinant = sum(2, false) * sum(4, false) - sum(3, false).powi(2);
        let slope = (sum(1, true) * sum(4, false) - sum(2, true) * sum(3, false)) / determinant;
        let bend = (sum(2, true) * sum(2, false) - sum(1, true) * sum(3, false)) / determinant;
        let densest = flows.iter().map(|point| point[0]).fold(0.0, f64::max);
        let is_sound = flows.len() >= 3
            && determinant > 1e-9 * sum(3, false).powi(2)
            && slope > 0.0
            && bend * densest < -1e-6 * slope;
        is_sound.then(|| Self { free_speed: slope, jam_density: -slope / bend, densest })
    }

    pub fn flow(self, density: f64) -> f64 {
        self.free_speed * density * (1.0 - density / self.jam_density)
    }
}
