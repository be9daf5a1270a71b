//! Spreads curves evenly over a window: each starts at the place that is farthest from all the others.
//!
//! Lengths are in heights of the window, as it stands on the screen.

use numeric::{Interval, Point};

/// The spacing of the places at which a curve may start, and of the points by which one is known.
const GRAIN: f64 = 0.04;
/// A curve that starts by the edge shows little, so the edge repels as a curve at this many times its distance would.
const EDGE: f64 = 2.0;
/// The places are off the window's lines of symmetry, which are often separatrices.
const SHIFT: Point = [0.37, 0.61];

pub struct Spread {
    window: [Interval; 2],
    sides: Point,
    /// Each place, and the square of its distance from the nearest curve.
    places: Vec<(Point, f64)>,
}

impl Spread {
    /// `aspect` is the window's width on the screen.
    pub fn new(window: [Interval; 2], aspect: f64) -> Self {
        let sides = [aspect.clamp(0.25, 4.0), 1.0];
        let along = |axis: usize| {
            (0..(sides[axis] / GRAIN) as u32).map(move |i| (f64::from(i) + SHIFT[axis]) * GRAIN)
        };
        let place = |at: Point| {
            let room = EDGE * at[0].min(sides[0] - at[0]).min(at[1]).min(sides[1] - at[1]);
            (at, room * room)
        };
        Self { window, sides, places: along(1).flat_map(|y| along(0).map(move |x| place([x, y]))).collect() }
    }

    /// Starts no curve outside the first quadrant.
    pub fn keep_positive(&mut self) {
        let origin = self.on_screen([0.0; 2]);
        self.places.retain(|(at, _)| at[0] > origin[0] && at[1] > origin[1]);
    }

    fn on_screen(&self, point: Point) -> Point {
        let share = |axis: usize| (point[axis] - self.window[axis].low()) / self.window[axis].width();
        [0, 1].map(|axis| self.sides[axis] * share(axis).clamp(-0.5, 1.5))
    }

    /// Keeps later curves away from this one, which may be a single point.
    pub fn avoid(&mut self, curve: &[Point]) {
        let mut last = numeric::GAP;
        for point in curve {
            let to = self.on_screen(*point);
            let length = libm::hypot(to[0] - last[0], to[1] - last[1]);
            if length.is_nan() {
                self.repel(to);
            } else if length >= GRAIN {
                let parts = (length / GRAIN) as u32;
                for share in (1..=parts).map(|part| f64::from(part) / f64::from(parts)) {
                    self.repel([0, 1].map(|axis| last[axis] + share * (to[axis] - last[axis])));
                }
            } else {
                continue;
            }
            last = to;
        }
    }

    fn repel(&mut self, [x, y]: Point) {
        for (at, room) in &mut self.places {
            *room = room.min((at[0] - x) * (at[0] - x) + (at[1] - y) * (at[1] - y));
        }
    }

    /// The emptiest place, unless every one is within `gap` of a curve. It is not given again.
    pub fn emptiest(&mut self, gap: f64) -> Option<Point> {
        let &(at, room) = self.places.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
        self.repel(at);
        (room > gap * gap).then(|| [0, 1].map(|axis| self.window[axis].at(at[axis] / self.sides[axis])))
    }
}
