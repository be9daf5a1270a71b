//! The part of the space that is searched, and what counts as a large change in it.

use numeric::{Interval, Sort};

/// The parameter's scale is this share of its range.
const SHARE_OF_RANGE: f64 = 0.25;
/// A range on one side of 0 whose ends differ by this factor is crossed in equal ratios.
const WIDE: f64 = 50.0;
/// No scale is below this share of an unknown's usual size.
const FINEST: f64 = 1e-4;
/// An unknown that varies by less than this share of itself is constant.
const CONSTANT: f64 = 1e-7;

#[derive(Clone, Copy)]
pub struct Extent {
    /// An unknown's scale is its distance from `centre`, but never less than `floor`.
    pub centre: f64,
    pub floor: f64,
    /// The greatest distance of a seed from the centre, or the floor.
    pub reach: f64,
}

pub struct Scaling {
    pub range: Interval,
    pub windows: Vec<Option<Interval>>,
    pub extents: Vec<Extent>,
}

impl Scaling {
    pub fn new(range: Interval, windows: Vec<Option<Interval>>) -> Self {
        Self { range, extents: vec![Extent { centre: 0.0, floor: 1.0, reach: 1.0 }; windows.len()], windows }
    }

    fn is_wide(&self) -> bool {
        let ratio = self.range.high() / self.range.low();
        ratio.is_finite() && ratio > 0.0 && ratio.max(1.0 / ratio) >= WIDE
    }

    /// The value of the parameter a share of the way through its range.
    pub fn value(&self, share: f64) -> f64 {
        let (low, high) = (self.range.low(), self.range.high());
        if self.is_wide() { low * libm::pow(high / low, share) } else { self.range.at(share) }
    }

    pub fn of_parameter(&self, value: f64) -> f64 {
        let even = SHARE_OF_RANGE * self.range.width();
        if self.is_wide() { even.min(value.abs()) } else { even }
    }

    pub fn at(&self, point: &[f64]) -> Vec<f64> {
        let scale = |(extent, value): (&Extent, &f64)| extent.floor.max((value - extent.centre).abs());
        self.extents
            .iter()
            .zip(point)
            .map(scale)
            .chain([self.of_parameter(point[self.extents.len()])])
            .collect()
    }

    /// Takes the unknowns' sizes from some points on the branches. One that is always 0 has its unit.
    pub fn fit(&mut self, points: &[Vec<f64>], units: &[f64]) {
        for (j, extent) in self.extents.iter_mut().enumerate() {
            let mut sizes: Vec<f64> =
                points.iter().map(|at| at[j].abs()).filter(|&size| size > 0.0).collect();
            sizes.order_by(f64::total_cmp);
            let Some(&largest) = sizes.last() else {
                *extent = Extent { centre: 0.0, floor: units[j], reach: units[j] };
                continue;
            };
            let (usual, values) = (sizes[sizes.len() / 2], points.iter().map(|at| at[j]));
            let spread = values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min);
            *extent = if spread < sizes[0] && spread > CONSTANT * usual {
                // Such as a temperature in kelvin, in which a small share of the value is a large change.
                let floor = spread.max(FINEST * usual);
                Extent { centre: usual.copysign(points[0][j]), floor, reach: largest }
            } else {
                Extent { centre: 0.0, floor: sizes[0].max(FINEST * usual), reach: largest }
            };
        }
    }

    /// How far the parameter is outside its range, in its scale. It is negative inside.
    pub fn past_range(&self, point: &[f64]) -> f64 {
        let value = point[self.windows.len()];
        past(self.range, value) / self.of_parameter(value)
    }

    /// The same for any one entry of a point.
    pub fn past_edge(&self, point: &[f64], j: usize) -> f64 {
        match self.windows.get(j) {
            Some(window) => window.map_or(f64::MIN, |window| past(window, point[j]) / window.width()),
            None => self.past_range(point),
        }
    }

    /// The same for the range and the windows together.
    pub fn outside(&self, point: &[f64]) -> f64 {
        (0..point.len()).map(|j| self.past_edge(point, j)).fold(f64::MIN, f64::max)
    }

    /// How many times further out a point is than any seed.
    pub fn remoteness(&self, point: &[f64]) -> f64 {
        let each = self.extents.iter().zip(point);
        each.map(|(extent, value)| (value - extent.centre).abs() / extent.reach).fold(0.0, f64::max)
    }
}

fn past(interval: Interval, value: f64) -> f64 {
    (interval.low() - value).max(value - interval.high())
}
