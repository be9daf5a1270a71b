//! What the search for branches finds. A *point* is a state followed by the value of the parameter.

use numeric::continuation::Station;

/// An outline has so many straight pieces for each step.
const PIECES_OF_A_STEP: u32 = 6;
/// A special point at an end of the range may be found this far outside it, and one at 0 this far off.
pub(super) const SLACK: f64 = 1e-7;

#[derive(Debug, Default)]
pub struct Branches {
    pub branches: Vec<Branch>,
    /// In order of the parameter.
    pub bifurcations: Vec<Bifurcation>,
    pub doubts: Vec<Doubt>,
    /// The points from which the branches were sought: a fair sample of where they lie.
    pub sample: Vec<Vec<f64>>,
    /// The size that the equations give each unknown, or failing that its start, its window, or 1.
    pub units: Vec<f64>,
}

#[derive(Debug)]
pub struct Branch {
    /// End to end. Neighbours share a point, and differ in stability.
    pub pieces: Vec<Piece>,
    pub ends: [End; 2],
}

#[derive(Debug)]
pub struct Piece {
    pub stability: Stability,
    pub stations: Vec<Station>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stability {
    Stable,
    Unstable,
    /// Nothing grows, but something does not decay, as round a centre. The linearisation does not decide.
    Neutral,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    /// At an end of the parameter's range.
    Range,
    /// At the edge of an unknown's window.
    Window,
    /// It meets its other end.
    Closed,
    Infinity,
    /// The equations have no value beyond.
    Domain,
    /// No step succeeds, as at a corner.
    Lost,
    /// It goes on for more steps, or through more special points, than are followed.
    TooLong,
}

#[derive(Clone, Debug)]
pub struct Bifurcation {
    pub kind: Kind,
    pub parameter: f64,
    pub state: Vec<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Fold,
    /// Branches cross: a pitchfork, or a transcritical bifurcation.
    Branch,
    /// The frequency is in radians per unit of time. The kind is `None` if the first Lyapunov coefficient does not
    /// decide it.
    Hopf {
        frequency: f64,
        is_supercritical: Option<bool>,
    },
    /// A multiplier of a map passes −1.
    PeriodDoubling,
    /// A pair of multipliers crosses the unit circle, at this angle.
    NeimarkSacker {
        angle: f64,
    },
}

/// Why the diagram may be incomplete.
#[derive(Clone, Debug, PartialEq)]
pub enum Doubt {
    /// A branch could not be followed past this point.
    Lost(Vec<f64>),
    /// There are more branches, or longer ones, than are followed.
    CutShort,
    /// Some equilibria are multiple or not isolated over a stretch of the parameter, so they cannot be followed.
    Degenerate,
    /// Several eigenvalues are critical together at this value of the parameter.
    Multiple(f64),
    /// The equations repeat in this unknown, and little more than one period is searched.
    Periodic(usize),
    NoneFound,
}

/// With 0 for what cannot be told from it.
pub(super) fn tidied(station: &Station) -> Vec<f64> {
    let tidy = |(&value, scale): (&f64, &f64)| if value.abs() < SLACK * scale { 0.0 } else { value };
    station.at.iter().zip(&station.scales).map(tidy).collect()
}

impl Piece {
    /// The parameter at each end, and between them wherever it turns back, as at the tip of a pitchfork.
    pub fn course(&self) -> Vec<f64> {
        let mut course = Vec::<f64>::new();
        for station in &self.stations {
            let (value, slack) =
                (tidied(station).pop().unwrap_or_default(), SLACK * station.scales[station.at.len() - 1]);
            if let [.., before, last] = course[..]
                && ((last - before) * (value - last) >= 0.0 || (value - last).abs() < slack)
            {
                course.pop();
            }
            course.push(value);
        }
        course
    }

    /// The computed points, with enough between them, from Hermite's cubics, to draw a smooth curve.
    pub fn outline(&self) -> Vec<Vec<f64>> {
        let arcs = self.stations.windows(2).flat_map(|pair| {
            (0..PIECES_OF_A_STEP)
                .map(|k| pair[0].towards(&pair[1], f64::from(k) / f64::from(PIECES_OF_A_STEP)))
        });
        arcs.chain(self.stations.last().map(|last| last.at.clone())).collect()
    }
}
