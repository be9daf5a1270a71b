//! Where to cut a loop, so that no passage from one cut to the next magnifies an error much.
//!
//! Each cut is a plane across the flow, which fixes the phase. A passage lasts until it meets the next plane, so the
//! timing of a relaxation oscillator's jumps is no unknown.

use super::chart::Chart;
use super::flow::Flow;
use super::track::Track;
use numeric::linear::{dot, eigenvalues};

/// Cuts are about this far apart, or a quarter of a circle, and stand where the loop is straightest over `STRAIGHT`.
const SPACING: f64 = 0.9;
const FEWEST: usize = 3;
const STRAIGHT: f64 = 0.04;
/// A passage is split if errors may grow along it by more than e to this power.
const MOST_STRAIN: f64 = 4.0;
/// Of the sections, and of their coordinates in all.
const MOST: usize = 48;
const MOST_COORDINATES: usize = 300;
/// A passage takes an implicit method if it lasts this many times the time scale of its fastest mode.
const STIFF: f64 = 1500.0;

/// A plane in a chart.
#[derive(Clone)]
pub struct Section {
    pub origin: Vec<f64>,
    pub normal: Vec<f64>,
    /// Orthonormal vectors in the plane. With the normal they have the same hand at every section.
    pub basis: Vec<Vec<f64>>,
}

impl Section {
    fn new(origin: Vec<f64>, way: &[f64]) -> Self {
        let length = dot(way, way).sqrt();
        let normal: Vec<f64> = way.iter().map(|entry| entry / length).collect();
        // Householder's reflection, which takes the first axis to the normal or to its opposite.
        let (mut mirror, sign) = (normal.clone(), normal[0].signum());
        mirror[0] += sign;
        let reflected = |k: usize| {
            let (share, hand) = (mirror[k] / mirror[0].abs(), if k == 1 { sign } else { 1.0 });
            (0..way.len()).map(|j| hand * (f64::from(j == k) - share * mirror[j])).collect()
        };
        Self { origin, normal, basis: (1..way.len()).map(reflected).collect() }
    }

    pub fn place(&self, coordinates: &[f64]) -> Vec<f64> {
        let offset =
            |j: usize| self.basis.iter().zip(coordinates).map(|(way, far)| far * way[j]).sum::<f64>();
        (0..self.origin.len()).map(|j| self.origin[j] + offset(j)).collect()
    }

    pub fn coordinates(&self, place: &[f64]) -> Vec<f64> {
        self.basis.iter().map(|way| self.along(way, place)).collect()
    }

    /// How far a place is from the origin in the direction `way`.
    pub fn along(&self, way: &[f64], place: &[f64]) -> f64 {
        way.iter().zip(place).zip(&self.origin).map(|((way, place), origin)| way * (place - origin)).sum()
    }
}

/// What is expected of the passage between a section and the next.
#[derive(Clone)]
pub struct Leg {
    /// The sections at which it starts and ends.
    pub ends: [usize; 2],
    /// Negative if it is run against the flow, which turns repulsion into attraction.
    pub duration: f64,
    /// The plane at its end counts only this near its origin, since the leg may also cross it elsewhere.
    pub reach: f64,
    pub is_stiff: bool,
}

#[derive(Clone)]
pub struct Sections {
    pub chart: Chart,
    pub planes: Vec<Section>,
    pub legs: Vec<Leg>,
}

/// A loop in its chart, laid out twice so that a leg may run over its end, with running totals along it.
struct Survey {
    places: Vec<Vec<f64>>,
    times: Vec<f64>,
    lengths: Vec<f64>,
    /// The logarithm of the most that errors across the flow may grow: with it, and against it.
    strains: [Vec<f64>; 2],
}

impl Sections {
    /// The track goes with the flow, and ends near its start.
    pub fn along(flow: Flow, track: &Track, units: &[f64]) -> Option<Self> {
        let chart = Chart::around(flow, track, units);
        let survey = Survey::new(flow, &chart, track)?;
        let (n, rows) = (units.len(), track.times.len() - 1);
        let most = MOST.min(MOST_COORDINATES / (n - 1));
        let mut cuts = survey.even_cuts(rows, most)?;
        // In a plane each leg goes its own way. In space they go one way, so that their derivatives can be multiplied.
        let is_reversed = |leg: [usize; 2]| {
            let [with, against] = survey.strain(if n == 2 { leg } else { [0, rows] });
            with > MOST_STRAIN.max(if n == 2 { against } else { 2.0 * against })
        };
        let leg = |cuts: &[usize], k: usize| [cuts[k], *cuts.get(k + 1).unwrap_or(&(cuts[0] + rows))];
        while cuts.len() < most {
            let strain = |k: &usize| survey.strain(leg(&cuts, *k))[usize::from(is_reversed(leg(&cuts, *k)))];
            let divisible = (0..cuts.len()).filter(|&k| leg(&cuts, k)[1] - cuts[k] > 3);
            let worst = divisible.max_by(|a, b| strain(a).total_cmp(&strain(b)));
            let Some(worst) = worst.filter(|worst| strain(worst) > MOST_STRAIN) else { break };
            let [from, to] = leg(&cuts, worst);
            let totals = &survey.strains[usize::from(is_reversed([from, to]))];
            let half = totals.partition_point(|&total| total < totals[from].midpoint(totals[to]));
            cuts.insert(worst + 1, half.clamp(from + 2, to - 2));
        }
        let planes: Vec<Section> = cuts.iter().map(|&row| survey.section(row, rows)).collect();
        let legs = (0..cuts.len()).map(|k| {
            let ([from, to], mut ends) = (leg(&cuts, k), [k, (k + 1) % cuts.len()]);
            let (mut duration, mut rows) = (survey.times[to] - survey.times[from], from..to - 1);
            if is_reversed([from, to]) {
                (duration, rows, ends) = (-duration, from + 1..to, [ends[1], ends[0]]);
            }
            let [with, against] = survey.strain([from, to]);
            Leg {
                ends,
                duration,
                reach: survey.reach(&planes[ends[1]], rows),
                is_stiff: with.max(against) > STIFF,
            }
        });
        Some(Self { chart, legs: legs.collect(), planes })
    }

    /// For a loop that goes round twice.
    pub fn twice(&self) -> Self {
        let count = self.planes.len();
        let leg = |k: usize| {
            let (leg, ends) = (&self.legs[k % count], [k, (k + 1) % (2 * count)]);
            Leg { ends: if leg.duration < 0.0 { [ends[1], ends[0]] } else { ends }, ..leg.clone() }
        };
        let planes = [&self.planes[..], &self.planes[..]].concat();
        Self { chart: self.chart.clone(), planes, legs: (0..2 * count).map(leg).collect() }
    }

    /// How many coordinates a loop has: all but one unknown at each section.
    pub fn size(&self) -> usize {
        self.planes.len() * self.planes[0].basis.len()
    }
}

impl Survey {
    fn new(flow: Flow, chart: &Chart, track: &Track) -> Option<Self> {
        let (n, rows) = (track.last().len(), track.times.len() - 1);
        let mut places: Vec<Vec<f64>> = track.states.iter().map(|state| chart.place(state)).collect();
        let (mut rates, mut jacobian) = (vec![0.0; n], vec![0.0; n * n]);
        let mut gains = Vec::new();
        for row in 0..rows {
            let chord: Vec<f64> = (0..n).map(|j| places[row + 1][j] - places[row][j]).collect();
            let (time, length) = (track.times[row + 1] - track.times[row], dot(&chord, &chord).sqrt());
            chart.rates(flow, &track.states[row], &mut rates);
            chart.jacobian(flow, &track.states[row], &rates, &mut jacobian);
            let basis = Section::new(Vec::new(), &chord).basis;
            let images: Vec<Vec<f64>> =
                basis.iter().map(|way| jacobian.chunks(n).map(|row| dot(row, way)).collect()).collect();
            let across: Vec<f64> = basis.iter().flat_map(|a| images.iter().map(|b| dot(a, b))).collect();
            let values = eigenvalues(&across, n - 1).unwrap_or_default();
            let fastest = |sense: f64| values.iter().map(|value| sense * value.re).fold(0.0, f64::max);
            gains.push([time, length, time * fastest(1.0), time * fastest(-1.0)]);
        }
        let totals = |k: usize| {
            let mut totals = vec![0.0];
            gains.iter().chain(&gains).for_each(|gain| totals.push(totals[totals.len() - 1] + gain[k]));
            totals
        };
        places.pop();
        places.extend_from_within(..);
        places.push(places[0].clone());
        let survey = Self { places, times: totals(0), lengths: totals(1), strains: [totals(2), totals(3)] };
        survey.lengths[rows].is_normal().then_some(survey)
    }

    fn strain(&self, [from, to]: [usize; 2]) -> [f64; 2] {
        [0, 1].map(|way| self.strains[way][to] - self.strains[way][from])
    }

    /// They keep clear of the ends of the track, which may not meet.
    fn even_cuts(&self, rows: usize, most: usize) -> Option<Vec<usize>> {
        let count = (libm::ceil(self.lengths[rows] / SPACING) as usize).clamp(FEWEST, most);
        let row_at = |length: f64| self.lengths.partition_point(|&total| total < length).min(rows);
        let straightness = |row: usize| {
            let [from, to] = [-STRAIGHT, STRAIGHT].map(|offset| row_at(self.lengths[row] + offset));
            let (from, to) = (from.min(row - 1), to.max(row + 1));
            separation(&self.places[from], &self.places[to]) / (self.lengths[to] - self.lengths[from])
        };
        let cut = |k: usize| {
            let target = |share: f64| (k as f64 + share) * self.lengths[rows] / count as f64;
            let tried = [0.5, 0.4, 0.6, 0.3, 0.7].map(|share| row_at(target(share)).clamp(1, rows - 1));
            // On an even curve the middle is kept, so that like loops are cut alike.
            let is_better = |row: usize, best: usize| straightness(row) > straightness(best) + 0.002;
            tried.into_iter().fold(tried[0], |best, row| if is_better(row, best) { row } else { best })
        };
        let mut cuts: Vec<usize> = (0..count).filter(|_| rows > 2 * FEWEST).map(cut).collect();
        cuts.dedup();
        (cuts.len() >= FEWEST).then_some(cuts)
    }

    fn section(&self, row: usize, rows: usize) -> Section {
        let row = row % rows;
        let (before, after) = (&self.places[row.saturating_sub(1)], &self.places[(row + 1).min(rows - 1)]);
        let way: Vec<f64> = after.iter().zip(before).map(|(after, before)| after - before).collect();
        Section::new(self.places[row].clone(), &way)
    }

    /// Half the distance to the nearest place at which the chords from these rows cross a section its own way.
    fn reach(&self, section: &Section, rows: std::ops::Range<usize>) -> f64 {
        let is_behind = |row: usize| section.along(&section.normal, &self.places[row]) < 0.0;
        let crossings = rows.filter(|&row| is_behind(row) && !is_behind(row + 1));
        let distances = crossings.map(|row| separation(&self.places[row], &section.origin) / 2.0);
        distances.filter(|&distance| distance > 0.0).fold(f64::INFINITY, f64::min)
    }
}

pub fn separation(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum::<f64>().sqrt()
}
