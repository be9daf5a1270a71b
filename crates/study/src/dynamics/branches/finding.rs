//! What the search for branches finds. A *point* is a state followed by the value of the parameter.

use numeric::continuation::Station;

/// An outline has so many straight pieces for each step.
const PIECES_OF_A_STEP: u32 = 6;

#[derive(Debug, Default)]
pub struct Branches {
    pub branches: Vec<Branch>,
    /// In order of the parameter.
    pub bifurcations: Vec<Bifurcation>,
    pub doubts: Vec<Doubt>,
    /// The points from which the branches were sought: a fair sample of where they lie.
    pub sample: Vec<Vec<f64>>,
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

impl Piece {
    /// The computed points, with enough between them, from Hermite's cubics, to draw a smooth curve.
    pub fn outline(&self) -> Vec<Vec<f64>> {
        let arcs = self.stations.windows(2).flat_map(|pair| {
            (0..PIECES_OF_A_STEP)
                .map(|k| pair[0].towards(&pair[1], f64::from(k) / f64::from(PIECES_OF_A_STEP)))
        });
        arcs.chain(self.stations.last().map(|last| last.at.clone())).collect()
    }
}
