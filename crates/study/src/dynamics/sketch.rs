//! How near an orbit drawn by hand comes to the true one. Lengths are in windows.

use super::plane::Plane;
use numeric::Point;

/// Curves are compared at points this far apart, and for at most so many.
const SPACING: f64 = 0.01;
const MOST_POINTS: usize = 600;
/// A sketch must follow this share of the orbit, but need be no longer than `LONG_ENOUGH`.
const ENOUGH: f64 = 0.8;
const LONG_ENOUGH: f64 = 1.5;

#[derive(Debug)]
pub struct Likeness {
    /// Fréchet's distance from the part of the orbit that it is most like: the shortest leash on which both can be walked,
    /// with neither going back. So it tells the sense of a spiral, and a scribble scores badly.
    pub gap: f64,
    /// Whether that part is most of the orbit.
    pub is_whole: bool,
}

pub fn likeness(plane: &Plane, stroke: &[Point], orbit: &[Point]) -> Likeness {
    let (stroke, orbit) = (evenly(plane, stroke), evenly(plane, orbit));
    // For the stroke so far, the leash that ends at each point of the orbit.
    let mut leashes = vec![f64::INFINITY; orbit.len()];
    for (row, &drawn) in stroke.iter().enumerate() {
        let (mut diagonal, mut left) = (if row == 0 { 0.0 } else { f64::INFINITY }, f64::INFINITY);
        for (leash, &due) in leashes.iter_mut().zip(&orbit) {
            left = leash.min(diagonal).min(left).max(plane.distance(drawn, due));
            diagonal = std::mem::replace(leash, left);
        }
    }
    let gap = leashes.iter().copied().fold(f64::INFINITY, f64::min);
    let reached = leashes.iter().rposition(|&leash| leash <= gap + SPACING).map_or(0, |last| last + 1);
    Likeness { gap, is_whole: reached as f64 >= (ENOUGH * orbit.len() as f64).min(LONG_ENOUGH / SPACING) }
}

fn evenly(plane: &Plane, line: &[Point]) -> Vec<Point> {
    let (mut points, mut due): (Vec<Point>, _) = (line.first().into_iter().copied().collect(), SPACING);
    for ends in line.windows(2) {
        let length = plane.distance(ends[0], ends[1]);
        while due <= length && points.len() < MOST_POINTS {
            points.push([0, 1].map(|axis| ends[0][axis] + due / length * (ends[1][axis] - ends[0][axis])));
            due += SPACING;
        }
        due -= length;
    }
    points
}
