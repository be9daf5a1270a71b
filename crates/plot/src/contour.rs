//! Where a function of two variables changes sign, by marching squares.

use crate::{GAP, Interval, Point, between};
use std::collections::BTreeMap;

/// A function's values on a regular grid.
pub struct Grid {
    window: [Interval; 2],
    cells: [i32; 2],
    values: Vec<f64>,
}

type Node = [i32; 2];
/// A side of a cell on which the sign changes: its node inside the region, then its node outside.
type Crossing = (Node, Node);

impl Grid {
    pub fn sample(window: [Interval; 2], cells: [u16; 2], mut function: impl FnMut(Point) -> f64) -> Self {
        let cells = cells.map(|count| i32::from(count.max(1)));
        let mut grid = Self { window, cells, values: Vec::new() };
        let nodes = (0..=cells[1]).flat_map(|j| (0..=cells[0]).map(move |i| [i, j]));
        grid.values = nodes.map(|node| function(grid.position(node))).collect();
        grid
    }

    /// Closed loops round the region where the function is at most zero, for an area mark.
    pub fn region(&self) -> Vec<Point> {
        self.trace(|(inside, outside)| self.zero(inside, outside).unwrap_or(self.position(inside)))
    }

    /// The curves on which the function passes through zero, for a line mark.
    pub fn boundary(&self) -> Vec<Point> {
        self.trace(|(inside, outside)| self.zero(inside, outside).unwrap_or(GAP))
    }

    fn position(&self, node: Node) -> Point {
        [0, 1].map(|i| self.window[i].at(f64::from(node[i]) / f64::from(self.cells[i])))
    }

    /// NaN off the grid, which closes every loop.
    fn value(&self, [i, j]: Node) -> f64 {
        let on_grid = (0..=self.cells[0]).contains(&i) && (0..=self.cells[1]).contains(&j);
        if on_grid { self.values[(j * (self.cells[0] + 1) + i) as usize] } else { f64::NAN }
    }

    fn zero(&self, inside: Node, outside: Node) -> Option<Point> {
        let share = self.value(inside) / (self.value(inside) - self.value(outside));
        share.is_finite().then(|| between(self.position(inside), self.position(outside), share))
    }

    fn trace(&self, place: impl Fn(Crossing) -> Point) -> Vec<Point> {
        let mut next = self.links();
        let mut points = Vec::new();
        while let Some(&start) = next.keys().next() {
            let mut crossing = Some(start);
            while let Some(here) = crossing {
                points.push(place(here));
                crossing = next.remove(&here);
            }
            points.push(GAP);
        }
        points
    }

    /// For each crossing, the one that follows it with the region on the left.
    fn links(&self) -> BTreeMap<Crossing, Crossing> {
        let mut links = BTreeMap::new();
        for (i, j) in (-1..=self.cells[1]).flat_map(|j| (-1..=self.cells[0]).map(move |i| (i, j))) {
            let corners = [[i, j], [i + 1, j], [i + 1, j + 1], [i, j + 1]];
            let inside = corners.map(|corner| self.value(corner) <= 0.0);
            for leaving in (0..4).filter(|&k| inside[k] && !inside[(k + 1) % 4]) {
                if let Some(back) = (2..=4).map(|k| (leaving + k) % 4).find(|&k| inside[k]) {
                    let from = (corners[leaving], corners[(leaving + 1) % 4]);
                    links.insert(from, (corners[back], corners[(back + 3) % 4]));
                }
            }
        }
        links
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::f64::consts::PI;

    fn area(loops: &[Point]) -> f64 {
        let strips = loops.windows(2).map(|p| (p[0][0] * p[1][1] - p[1][0] * p[0][1]) / 2.0);
        strips.filter(|strip| strip.is_finite()).sum()
    }

    #[test]
    fn a_disc_and_its_complement_have_their_areas() {
        let window = [Interval::new(-2.0, 2.0); 2];
        let disc = Grid::sample(window, [80, 80], |[x, y]| x.hypot(y) - 1.0);
        assert!((area(&disc.region()) - PI).abs() < 0.01);
        let outside = Grid::sample(window, [80, 80], |[x, y]| 1.0 - x.hypot(y));
        assert!((area(&outside.region()) - (16.0 - PI)).abs() < 0.01);
        let rim: Vec<_> = outside.boundary().into_iter().filter(|point| point[0].is_finite()).collect();
        assert!(rim.len() > 100 && rim.iter().all(|[x, y]| (x.hypot(*y) - 1.0).abs() < 1e-3));
    }
}
