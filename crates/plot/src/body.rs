//! Small pictures of moving things, seen from above and facing along +x.

use crate::Point;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Body {
    /// Its position is its hitch.
    Tractor,
    /// Its position is the middle of its axle.
    Trailer,
    /// Its position is its tip.
    Dart,
    Block,
    /// Its position is its front bumper.
    Car,
    Fly,
    Pill,
    HalfPill,
}

#[derive(Clone, Copy)]
pub(crate) enum Paint {
    Own,
    Tyre,
    Glass,
    Wing,
}

/// A rectangle with cut corners.
fn slab([left, right]: [f64; 2], [near, far]: [f64; 2], cut: f64) -> Vec<Point> {
    let edge = |x: f64, inward: f64| [[x + inward, near], [x, near + cut], [x, far - cut], [x + inward, far]];
    edge(left, cut).into_iter().chain(edge(right, -cut).into_iter().rev()).collect()
}

/// An ellipse with these half axes, turned by `tilt`.
fn oval([x, y]: Point, [long, short]: Point, tilt: f64) -> Vec<Point> {
    let (sine, cosine) = libm::sincos(tilt);
    let rim = (0..16).map(|i| libm::sincos(f64::from(i) * std::f64::consts::TAU / 16.0));
    rim.map(|(up, across)| [long * across, short * up])
        .map(|[along, aside]| [x + along * cosine - aside * sine, y + along * sine + aside * cosine])
        .collect()
}

impl Body {
    /// Outlines in painting order, in units of the mark's size.
    pub(crate) fn parts(self) -> Vec<(Paint, Vec<Point>)> {
        let tyres = |along: [f64; 2], [inner, outer]: [f64; 2]| {
            [[inner, outer], [-outer, -inner]].map(|across| (Paint::Tyre, slab(along, across, 0.07)))
        };
        match self {
            Self::Tractor => {
                let mut parts =
                    [tyres([-0.25, 0.65], [0.48, 0.82]), tyres([1.0, 1.5], [0.34, 0.58])].concat();
                parts.push((Paint::Own, slab([0.5, 1.7], [-0.29, 0.29], 0.12)));
                parts.push((Paint::Own, slab([-0.2, 0.75], [-0.44, 0.44], 0.1)));
                parts.push((Paint::Glass, slab([0.42, 0.62], [-0.3, 0.3], 0.04)));
                parts
            }
            Self::Trailer => {
                let mut parts = tyres([-0.35, 0.35], [0.56, 0.82]).to_vec();
                parts.push((Paint::Own, slab([-0.85, 0.85], [-0.52, 0.52], 0.1)));
                parts
            }
            Self::Block => vec![(Paint::Own, slab([-1.0, 1.0], [-1.0, 1.0], 0.12))],
            Self::Car => vec![
                (Paint::Own, slab([-2.0, 0.0], [-0.48, 0.48], 0.16)),
                (Paint::Glass, vec![[-0.55, -0.36], [-0.55, 0.36], [-0.82, 0.3], [-0.82, -0.3]]),
                (Paint::Glass, vec![[-1.5, -0.28], [-1.5, 0.28], [-1.68, 0.33], [-1.68, -0.33]]),
            ],
            Self::Fly => vec![
                (Paint::Wing, oval([-0.35, 0.5], [0.65, 0.28], -0.8)),
                (Paint::Wing, oval([-0.35, -0.5], [0.65, 0.28], 0.8)),
                (Paint::Own, oval([-0.1, 0.0], [0.65, 0.3], 0.0)),
                (Paint::Own, oval([0.65, 0.0], [0.24, 0.26], 0.0)),
            ],
            Self::Pill => vec![
                (Paint::Own, oval([0.0, 0.0], [1.0, 1.0], 0.0)),
                (Paint::Glass, slab([-0.06, 0.06], [-0.7, 0.7], 0.0)),
            ],
            Self::HalfPill => vec![(Paint::Own, oval([0.0, 0.0], [1.0, 1.0], 0.0)[..9].to_vec())],
            Self::Dart => vec![(Paint::Own, vec![[0.0, 0.0], [-1.4, 0.55], [-1.05, 0.0], [-1.4, -0.55]])],
        }
    }
}
