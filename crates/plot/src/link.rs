//! Things drawn between two points: springs, walls and the parts of a circuit.

use crate::{GAP, Point};
use serde::{Deserialize, Serialize};
use std::f64::consts::{PI, TAU};

const SPRING_BENDS: u16 = 14;
const RESISTOR_BENDS: u16 = 6;
const COIL_LOOPS: f64 = 4.0;
/// In CSS pixels.
const HATCH_SPACING: f64 = 7.0;
const MOST_HATCHES: f64 = 400.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Link {
    Resistor,
    Coil,
    /// An alternating voltage.
    Source,
    /// Hatched on its right.
    Wall,
}

/// A zigzag from the origin along the x axis, with a straight `lead` at each end.
fn zigzag(length: f64, lead: f64, reach: f64, bends: u16) -> Vec<Point> {
    let corners = (0..bends).map(|i| {
        let along = lead + (length - 2.0 * lead) * (f64::from(i) + 0.5) / f64::from(bends);
        [along, if i % 2 == 0 { reach } else { -reach }]
    });
    [[0.0, 0.0], [lead, 0.0]]
        .into_iter()
        .chain(corners)
        .chain([[length - lead, 0.0], [length, 0.0]])
        .collect()
}

pub(crate) fn spring(length: f64, reach: f64) -> Vec<Point> {
    zigzag(length, (0.15 * length).min(12.0), reach, SPRING_BENDS)
}

fn curve(point: impl Fn(f64) -> Point) -> impl Iterator<Item = Point> {
    (0..=64).map(move |i| point(f64::from(i) / 64.0))
}

impl Link {
    /// A line from the origin along the x axis, in pixels, that strays from it by about `reach`.
    pub(crate) fn outline(self, length: f64, reach: f64) -> Vec<Point> {
        let (middle, half) = (length / 2.0, (3.0 * reach).min(0.4 * length));
        let mut line = vec![[0.0, 0.0]];
        match self {
            Self::Resistor => return zigzag(length, middle - half, reach, RESISTOR_BENDS),
            Self::Coil => line.extend(curve(|share| {
                let (whole, angle) = (libm::floor(share * COIL_LOOPS), (share * COIL_LOOPS).fract() * PI);
                let along = (whole + (1.0 - libm::cos(angle)) / 2.0) / COIL_LOOPS;
                [middle - half + 2.0 * half * along, -1.1 * reach * libm::sin(angle)]
            })),
            Self::Source => {
                let radius = 0.7 * half;
                line.extend(curve(|share| {
                    [middle - radius * libm::cos(TAU * share), radius * libm::sin(TAU * share)]
                }));
                line.push(GAP);
                line.extend(curve(|share| {
                    [middle + 0.3 * radius * libm::sin(TAU * share), radius * (1.2 * share - 0.6)]
                }));
                line.extend([GAP, [middle + radius, 0.0]]);
            }
            Self::Wall => {
                let count = libm::floor(length / HATCH_SPACING).min(MOST_HATCHES);
                let places = (1..=count as u16).map(|i| length * f64::from(i) / count);
                line.extend(places.flat_map(|at| [GAP, [at, 0.0], [at - HATCH_SPACING, reach]]));
                line.extend([GAP, [0.0, 0.0]]);
            }
        }
        line.push([length, 0.0]);
        line
    }
}
