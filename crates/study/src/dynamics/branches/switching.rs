//! Points on the other branches through a branch point.

use super::equations::Equations;
use super::special::{Cut, TOLERANCE};
use numeric::continuation::{Station, start};
use numeric::kronecker::coordinate;
use numeric::linear::{Band, Lu, largest};

/// How far from the branch point the other branches are sought, in the scales: the first distance that succeeds.
const DISTANCES: [f64; 3] = [3e-2, 3e-3, 3e-4];
/// Keeps the matrix of inverse iteration from being singular.
const SHIFT: f64 = 1e-10;
/// Where the null space has more dimensions, so many directions in it are tried.
const DIRECTIONS: u32 = 24;

/// Each is sought a little way along a null vector that is at right angles to the known branch, and in the plane
/// across that vector, which the known branch does not meet. `beside` is an ordinary station near the branch point.
pub fn others(equations: &mut Equations, cut: &Cut, beside: &Station) -> Vec<Station> {
    let Station { at, tangent, scales, jacobian, .. } = &cut.station;
    let (size, mut matrix, mut found) = (at.len(), Vec::new(), Vec::new());
    for (row, usual) in jacobian.chunks(size).zip(beside.jacobian.chunks(size)) {
        let usual = (0..size).map(|j| (usual[j] * scales[j]).abs()).fold(0.0, f64::max);
        matrix.extend((0..size).map(|j| row[j] * scales[j] / usual));
    }
    matrix.extend((0..size).map(|j| tangent[j] / scales[j]));
    let (mut lu, band) = (Lu::new(size), Band::full(size));
    lu.factor(SHIFT, &matrix, &band);
    for draw in 1..=if cut.is_multiple { DIRECTIONS } else { 1 } {
        let mut null: Vec<f64> = (0..size).map(|j| coordinate(draw, j) - 0.5).collect();
        null[size - 1] = 0.0;
        lu.solve(&mut null, &band);
        let length = largest(&null);
        for side in [1.0, -1.0] {
            let direction: Vec<f64> = (0..size).map(|j| side * null[j] / length * scales[j]).collect();
            found.extend(DISTANCES.into_iter().find_map(|distance| {
                let guess: Vec<f64> = (0..size).map(|j| at[j] + distance * direction[j]).collect();
                let Ok(station) = start(equations, &guess, &direction, TOLERANCE);
                station.filter(|station| equations.scaling.outside(&station.at) <= TOLERANCE)
            }));
        }
    }
    found
}
