//! Clipping to a rectangle, in `f64`, before plotters can clamp anything.

use crate::{Point, is_finite};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

/// One side of a frame: points with `sign * (point[axis] - level) >= 0` are inside.
#[derive(Clone, Copy)]
struct Edge {
    axis: usize,
    level: f64,
    sign: f64,
}

impl Edge {
    fn keeps(self, point: Point) -> bool {
        self.sign * (point[self.axis] - self.level) >= 0.0
    }

    /// Measured from the nearer end, which keeps its digits when the other end is very far away.
    fn crossing(self, a: Point, b: Point) -> Point {
        let gap = |point: Point| (point[self.axis] - self.level).abs();
        let (near, far) = if gap(a) <= gap(b) { (a, b) } else { (b, a) };
        let mut crossing = crate::between(near, far, gap(near) / (gap(near) + gap(far)));
        crossing[self.axis] = self.level;
        crossing
    }
}

impl Frame {
    pub fn grown(self, by: f64) -> Self {
        Self { left: self.left - by, top: self.top - by, right: self.right + by, bottom: self.bottom + by }
    }

    pub fn contains(self, [x, y]: Point) -> bool {
        self.left <= x && x <= self.right && self.top <= y && y <= self.bottom
    }

    fn edges(self) -> [Edge; 4] {
        [(0, self.left, 1.0), (0, self.right, -1.0), (1, self.top, 1.0), (1, self.bottom, -1.0)]
            .map(|(axis, level, sign)| Edge { axis, level, sign })
    }

    fn segment(self, mut a: Point, mut b: Point) -> Option<(Point, Point)> {
        if self.contains(a) && self.contains(b) {
            return Some((a, b));
        }
        for edge in self.edges() {
            match (edge.keeps(a), edge.keeps(b)) {
                (true, true) => {}
                (false, false) => return None,
                (true, false) => b = edge.crossing(a, b),
                (false, true) => a = edge.crossing(a, b),
            }
        }
        Some((a, b))
    }

    /// The unbroken pieces of a line that lie inside.
    pub fn line(self, points: &[Point]) -> Vec<Vec<Point>> {
        let mut pieces: Vec<Vec<Point>> = Vec::new();
        let mut joined = false;
        for pair in points.windows(2) {
            let drawable = is_finite(pair[0]) && is_finite(pair[1]);
            let inside = drawable.then(|| self.segment(pair[0], pair[1])).flatten();
            match (inside, pieces.last_mut()) {
                (Some((_, to)), Some(piece)) if joined => piece.push(to),
                (Some((from, to)), _) => pieces.push(vec![from, to]),
                (None, _) => {}
            }
            joined = inside.is_some_and(|(_, to)| to == pair[1]);
        }
        pieces
    }

    /// The part of a finite loop that lies inside (Sutherland and Hodgman, 1974).
    pub fn polygon(self, corners: &[Point]) -> Vec<Point> {
        if corners.iter().all(|&corner| self.contains(corner)) {
            return corners.to_vec();
        }
        self.edges().into_iter().fold(corners.to_vec(), |corners, edge| {
            let mut kept = Vec::with_capacity(corners.len() + 2);
            for (i, &corner) in corners.iter().enumerate() {
                let next = corners[(i + 1) % corners.len()];
                if edge.keeps(corner) {
                    kept.push(corner);
                }
                if edge.keeps(corner) != edge.keeps(next) {
                    kept.push(edge.crossing(corner, next));
                }
            }
            kept
        })
    }
}
