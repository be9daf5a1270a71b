//! What is found of a closed orbit, and which models can have one.

use super::track::scales;
use numeric::Complex;

/// As a share of the extent.
const SHORTEST_CHORD: f64 = 0.005;

#[derive(Clone, Debug)]
pub struct Cycle {
    pub period: f64,
    /// Floquet's multipliers, the largest first, without the 1 that every closed orbit has along itself.
    pub multipliers: Vec<Complex>,
    pub stability: Stability,
    /// States once round, close enough to draw. The last is the first.
    pub states: Vec<Vec<f64>>,
    /// The time of each state, from 0 to the period.
    pub times: Vec<f64>,
    /// The least and greatest value of each unknown.
    pub extremes: Vec<[f64; 2]>,
}

impl Cycle {
    pub fn extents(&self) -> Vec<f64> {
        self.extremes.iter().map(|[low, high]| high - low).collect()
    }

    /// With no more points than a drawing needs. A stiff run takes thousands at the corners.
    pub(super) fn thinned(self) -> Self {
        let (widths, last) = (self.widths(None), self.times.len() - 1);
        let (mut times, mut states) = (vec![0.0], vec![self.states[0].clone()]);
        for (row, state) in self.states.iter().enumerate().skip(1) {
            let moved = |j: usize| (state[j] - states[states.len() - 1][j]).abs() / widths[j];
            if row == last || (0..widths.len()).any(|j| moved(j) > SHORTEST_CHORD) {
                times.push(self.times[row]);
                states.push(state.clone());
            }
        }
        Self { times, states, ..self }
    }

    /// The extents, with something in place of those that are next to nothing.
    pub(super) fn widths(&self, units: Option<&[f64]>) -> Vec<f64> {
        let extents = self.extents();
        scales(&extents, units.unwrap_or(&extents))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stability {
    Attracting,
    Repelling,
    /// It attracts in some directions and repels in others.
    Saddle,
    /// It attracts from one side and repels from the other.
    SemiStable,
    /// Its neighbours close too, so it is no limit cycle.
    Family,
    /// A multiplier lies on the unit circle, as far as can be told.
    Undecided,
}

impl Stability {
    /// Multipliers within `margin` of the unit circle decide nothing.
    pub(super) fn of(multipliers: &[Complex], margin: f64) -> Self {
        let growing = multipliers.iter().filter(|value| value.norm() > 1.0 + margin).count();
        let decaying = multipliers.iter().filter(|value| value.norm() < 1.0 - margin).count();
        match growing {
            0 if decaying == multipliers.len() => Self::Attracting,
            0 => Self::Undecided,
            _ if decaying == 0 => Self::Repelling,
            _ => Self::Saddle,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Attracting => "attracting",
            Self::Repelling => "repelling",
            Self::Saddle => "saddle",
            Self::SemiStable => "semi-stable",
            Self::Family => "family",
            Self::Undecided => "undecided",
        }
    }
}
