//! The equations of multiple shooting: each passage must arrive where the next one starts.

use super::cycle::{Cycle, Stability};
use super::flow::Flow;
use super::passage::Passage;
use super::sections::Sections;
use super::track::Track;
use numeric::linear::{eigenvalues, irregular, largest, solve};
use numeric::newton::{self, System};
use numeric::{Complex, Sort};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// How Newton's method is applied.
#[derive(Clone, Copy)]
struct Manner {
    /// Passages that miss by less than this have joined.
    joined: f64,
    /// Of the Jacobian, at one section. It holds the iteration back along a direction in which the gaps hardly change.
    shift: f64,
    most_shots: usize,
}

const FREE: Manner = Manner { joined: 1e-9, shift: 1e-7, most_shots: 30 };
/// In a family of closed orbits the equations are singular. The solver's error would send a free iteration along the
/// family, and leaves a gap that nothing closes.
const PINNED: Manner = Manner { joined: 3e-7, shift: 1e-2, most_shots: 6 };
/// A guess may be of a family if a multiplier is within the first of 1, and its result if within the second.
const NEUTRAL: [f64; 2] = [0.05, 1e-5];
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
        let first = Rc::new(Self::new(flow, sections, guess)?);
        let is_neutral = |shot: &Rc<Self>, within: f64| {
            shot.multipliers(sections, flow.is_smooth()).is_some_and(|values| excess(&values).abs() < within)
        };
        let pinned =
            is_neutral(&first, NEUTRAL[0]).then(|| Self::corrected(&first, flow, sections, PINNED)).flatten();
        pinned
            .filter(|shot| is_neutral(shot, NEUTRAL[1]))
            .or_else(|| Self::corrected(&first, flow, sections, FREE))
    }

    /// The orbit of a family, if there is one at a guess.
    pub fn pinned(flow: Flow, sections: &Sections, guess: &[f64]) -> Option<Rc<Self>> {
        Self::corrected(&Rc::new(Self::new(flow, sections, guess)?), flow, sections, PINNED)
    }

    fn corrected(first: &Rc<Self>, flow: Flow, sections: &Sections, manner: Manner) -> Option<Rc<Self>> {
        let (scales, latest) = (vec![1.0; first.at.len()], first.clone().into());
        let equations = Equations { flow, sections, manner, scales, latest, shots: 0.into() };
        let root = newton::root(&equations, &first.at, REACH)?;
        equations.shot(&root).filter(|shot| largest(&shot.gaps) <= manner.joined)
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
    fn shifted_jacobian(&self, sections: &Sections, shift: f64) -> Vec<f64> {
        let (width, size) = (self.at.len(), self.at.len() / self.passages.len());
        let mut matrix = vec![0.0; width * width];
        self.add_jacobian(sections, width, &mut matrix);
        (0..size).for_each(|i| matrix[i * width + sections.legs[0].ends[1] * size + i] -= shift);
        matrix
    }

    /// The way in which the gaps change least, by inverse iteration. Its largest entry is ±1.
    pub fn free_direction(&self, sections: &Sections) -> Option<Vec<f64>> {
        let (matrix, seed) = (
            self.shifted_jacobian(sections, FREE.shift),
            (0..self.at.len()).map(irregular).collect::<Vec<_>>(),
        );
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
        values.order_by(|a, b| b.norm().total_cmp(&a.norm()));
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
        multipliers.order_by(|a, b| b.norm().total_cmp(&a.norm()));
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

/// The multiplier nearest to 1, less 1.
pub fn excess(multipliers: &[Complex]) -> f64 {
    let nearest = multipliers.iter().map(|value| value - 1.0).min_by(|a, b| a.norm().total_cmp(&b.norm()));
    nearest.map_or(f64::INFINITY, |nearest| nearest.norm().copysign(nearest.re))
}

struct Equations<'a> {
    flow: Flow<'a>,
    sections: &'a Sections,
    scales: Vec<f64>,
    manner: Manner,
    latest: RefCell<Rc<Shot>>,
    shots: Cell<usize>,
}

impl Equations<'_> {
    fn shot(&self, at: &[f64]) -> Option<Rc<Shot>> {
        let mut latest = self.latest.borrow_mut();
        // Once the passages join there is nothing to gain, and Newton's method is held there.
        if latest.at != at && largest(&latest.gaps) > self.manner.joined {
            self.shots.set(self.shots.get() + 1);
            let shot = (self.shots.get() <= self.manner.most_shots)
                .then(|| Shot::new(self.flow, self.sections, at))??;
            *latest = Rc::new(shot);
        }
        Some(latest.clone())
    }
}

impl System for Equations<'_> {
    fn values(&self, at: &[f64]) -> Vec<f64> {
        match self.shot(at) {
            Some(shot) if largest(&shot.gaps) > self.manner.joined => shot.gaps.clone(),
            Some(_) => vec![0.0; at.len()],
            None => vec![f64::NAN; at.len()],
        }
    }

    fn jacobian(&self, at: &[f64]) -> Vec<f64> {
        self.shot(at).map_or_else(
            || vec![f64::NAN; at.len() * at.len()],
            |shot| shot.shifted_jacobian(self.sections, self.manner.shift),
        )
    }

    fn scales(&self) -> &[f64] {
        &self.scales
    }
}
