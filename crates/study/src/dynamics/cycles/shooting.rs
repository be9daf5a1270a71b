//! The equations of multiple shooting: each passage must arrive where the next one starts.

use super::cycle::{Cycle, Stability};
use super::flow::Flow;
use super::passage::Passage;
use super::sections::Sections;
use super::track::Track;
use numeric::Complex;
use numeric::linear::{eigenvalues, irregular, largest, solve};
use numeric::newton::{self, System};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// Passages that miss by less than this have joined.
const JOINED: f64 = 1e-9;
/// In a family of closed orbits the equations are singular. This shift of their Jacobian keeps round-off from sending
/// the iteration along the family.
const SHIFT: f64 = 1e-7;
const MOST_SHOTS: usize = 30;
/// The iteration may stray this many times the size of its first loop.
const REACH: f64 = 5.0;
/// An eigenvalue below this share of the largest has lost half its digits.
const FAINT: f64 = 1e-5;

/// All the passages of a loop.
pub struct Shot {
    /// The coordinates at each section in turn.
    pub at: Vec<f64>,
    pub gaps: Vec<f64>,
    pub passages: Vec<Passage>,
}

impl Shot {
    pub fn new(flow: Flow, sections: &Sections, at: &[f64]) -> Option<Self> {
        let nodes: Vec<&[f64]> = at.chunks(at.len() / sections.planes.len()).collect();
        let mut shot = Self { at: at.to_vec(), gaps: Vec::new(), passages: Vec::new() };
        for leg in &sections.legs {
            let passage = Passage::new(flow, sections, leg, nodes[leg.ends[0]])?;
            shot.gaps
                .extend(passage.arrival.iter().zip(nodes[leg.ends[1]]).map(|(arrival, node)| arrival - node));
            shot.passages.push(passage);
        }
        Some(shot)
    }

    /// Newton's method from a guess.
    pub fn joined(flow: Flow, sections: &Sections, guess: &[f64]) -> Option<Rc<Self>> {
        let scales = vec![1.0; guess.len()];
        let equations = Equations { flow, sections, scales, latest: None.into(), shots: 0.into() };
        let root = newton::root(&equations, guess, REACH)?;
        equations.shot(&root).filter(|shot| largest(&shot.gaps) <= JOINED)
    }

    /// Adds the derivatives of the gaps by the coordinates to the first rows and columns of a matrix this wide.
    pub fn add_jacobian(&self, sections: &Sections, width: usize, matrix: &mut [f64]) {
        let size = self.at.len() / self.passages.len();
        for (k, (leg, passage)) in sections.legs.iter().zip(&self.passages).enumerate() {
            for (i, row) in matrix[k * size * width..].chunks_mut(width).take(size).enumerate() {
                (0..size).for_each(|j| row[leg.ends[0] * size + j] += passage.derivatives[j][i]);
                row[leg.ends[1] * size + i] -= 1.0;
            }
        }
    }

    /// The square Jacobian, shifted off its singularity.
    fn shifted_jacobian(&self, sections: &Sections) -> Vec<f64> {
        let (width, size) = (self.at.len(), self.at.len() / self.passages.len());
        let mut matrix = vec![0.0; width * width];
        self.add_jacobian(sections, width, &mut matrix);
        (0..size).for_each(|i| matrix[i * width + sections.legs[0].ends[1] * size + i] -= SHIFT);
        matrix
    }

    /// The way in which the gaps change least, by inverse iteration. Its largest entry is ±1.
    pub fn free_direction(&self, sections: &Sections) -> Option<Vec<f64>> {
        let (matrix, seed) =
            (self.shifted_jacobian(sections), (0..self.at.len()).map(irregular).collect::<Vec<_>>());
        let way = solve(&matrix, &solve(&matrix, &seed)?)?;
        Some(way.iter().map(|entry| entry / largest(&way)).collect())
    }

    pub fn period(&self) -> f64 {
        self.passages.iter().map(|passage| passage.track.duration()).sum()
    }

    /// The logarithm of the product of the multipliers, by Liouville's formula, if the field has no jumps.
    pub fn expansion(&self) -> f64 {
        self.passages.iter().map(|passage| passage.expansion).sum()
    }

    /// The derivative of the return to the first section, the way that the legs run, over e to the power given with it.
    fn monodromy(&self, sections: &Sections) -> (Vec<f64>, f64) {
        let (size, count) = (self.at.len() / self.passages.len(), self.passages.len());
        let mut product: Vec<f64> = (0..size * size).map(|k| f64::from(k / size == k % size)).collect();
        let mut power = 0.0;
        for k in 0..count {
            let factor =
                &self.passages[if sections.legs[0].duration < 0.0 { count - 1 - k } else { k }].derivatives;
            let entry =
                |k: usize| (0..size).map(|j| factor[j][k / size] * product[j * size + k % size]).sum();
            product = (0..size * size).map(entry).collect();
            let most = largest(&product).max(f64::MIN_POSITIVE);
            product.iter_mut().for_each(|entry| *entry /= most);
            power += libm::log(most);
        }
        (product, power)
    }

    /// The largest first. One beyond the range of numbers is 0, or the largest number.
    pub fn multipliers(&self, sections: &Sections, is_smooth: bool) -> Option<Vec<Complex>> {
        let size = self.at.len() / self.passages.len();
        let exp = |power: f64| libm::exp(power).min(f64::MAX);
        if size == 1 {
            let terms = sections.legs.iter().zip(&self.passages);
            let powers = terms.map(|(leg, it)| leg.duration.signum() * libm::log(it.derivatives[0][0].abs()));
            return Some(vec![exp(if is_smooth { self.expansion() } else { powers.sum() }).into()]);
        }
        let ((matrix, power), sense) = (self.monodromy(sections), sections.legs[0].duration.signum());
        let mut values = eigenvalues(&matrix, size)?;
        values.sort_by(|a, b| b.norm().total_cmp(&a.norm()));
        let mut powers: Vec<f64> = values.iter().map(|value| power + libm::log(value.norm())).collect();
        let mut phases: Vec<Complex> = values
            .iter()
            .map(|&value| if value == Complex::ZERO { Complex::ONE } else { value / value.norm() })
            .collect();
        // The product of them all is known much better than the least alone.
        if is_smooth && values[size - 1].norm() < FAINT && values[size - 2].norm() >= FAINT {
            powers[size - 1] = sense * self.expansion() - powers[..size - 1].iter().sum::<f64>();
            phases[size - 1] = phases[..size - 1].iter().product::<Complex>().re.signum().into();
        }
        let mut multipliers: Vec<Complex> = (0..size).map(|k| phases[k] * exp(sense * powers[k])).collect();
        multipliers.sort_by(|a, b| b.norm().total_cmp(&a.norm()));
        Some(multipliers)
    }

    pub fn track(&self) -> Track {
        let mut whole = Track::default();
        whole.push(0.0, self.passages[0].track.states[0].clone());
        for Passage { track, .. } in &self.passages {
            let start = whole.duration() - track.times[0];
            (1..track.times.len())
                .for_each(|row| whole.push(start + track.times[row], track.states[row].clone()));
        }
        whole
    }

    pub fn cycle(&self, multipliers: Vec<Complex>, stability: Stability) -> Cycle {
        let mut track = self.track();
        let (period, last) = (self.period(), track.times.len() - 1);
        track.states[last] = track.states[0].clone();
        // Two turns, so that an extreme at the start has a neighbour on each side.
        let mut further = track.clone();
        (1..=last).for_each(|row| further.push(period + track.times[row], track.states[row].clone()));
        Cycle {
            period,
            multipliers,
            stability,
            extremes: further.extremes(),
            states: track.states,
            times: track.times,
        }
    }
}

struct Equations<'a> {
    flow: Flow<'a>,
    sections: &'a Sections,
    scales: Vec<f64>,
    latest: RefCell<Option<Rc<Shot>>>,
    shots: Cell<usize>,
}

impl Equations<'_> {
    fn shot(&self, at: &[f64]) -> Option<Rc<Shot>> {
        let mut latest = self.latest.borrow_mut();
        // Once the passages join there is nothing to gain, and Newton's method is held there.
        if latest.as_ref().is_none_or(|shot| shot.at != at && largest(&shot.gaps) > JOINED) {
            self.shots.set(self.shots.get() + 1);
            let shot =
                (self.shots.get() <= MOST_SHOTS).then(|| Shot::new(self.flow, self.sections, at))??;
            *latest = Some(Rc::new(shot));
        }
        latest.clone()
    }
}

impl System for Equations<'_> {
    fn values(&self, at: &[f64]) -> Vec<f64> {
        match self.shot(at) {
            Some(shot) if largest(&shot.gaps) > JOINED => shot.gaps.clone(),
            Some(_) => vec![0.0; at.len()],
            None => vec![f64::NAN; at.len()],
        }
    }

    fn jacobian(&self, at: &[f64]) -> Vec<f64> {
        self.shot(at)
            .map_or_else(|| vec![f64::NAN; at.len() * at.len()], |shot| shot.shifted_jacobian(self.sections))
    }

    fn scales(&self) -> &[f64] {
        &self.scales
    }
}
