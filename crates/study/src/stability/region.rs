//! The values of hλ at which a method is stable.

use super::verdict::EDGE;
use numeric::{Interval, Point, contour};
use ode::{Complex, Method};
use std::cell::RefCell;

/// The grid covers the whole plane, with half of each line within this distance of the origin.
const REACH: f64 = 3.0;
/// Keeps the grid's border, which stands for infinity, finite.
const MARGIN: f64 = 1e-12;
/// Keeps the growth at a pole finite.
const MOST_GROWTH: f64 = 1e6;
/// A slider on a coefficient makes ever new methods.
const MOST_KEPT: usize = 40;

/// Closed loops round the region, and its edge. They are found once, as no model changes them.
pub fn region(method: Method) -> [Vec<Point>; 2] {
    thread_local!(static KNOWN: RefCell<Vec<(Method, [Vec<Point>; 2])>> = RefCell::default());
    // A typed method may have a region far longer than any built-in one.
    let length = method.theory().and_then(ode::Theory::real_limit).filter(|_| !method.is_built_in());
    let reach = REACH.max(-0.5 * length.unwrap_or(0.0));
    let unwarp = |point: Point| point.map(|u| reach * u / (1.0 + MARGIN - u.abs()));
    let find = || {
        let region = contour::Region::new([Interval::new(-1.0, 1.0); 2], 150, |point| {
            let [re, im] = unwarp(point);
            method.growth(Complex::new(re, im)).map_or(1.0, |growth| growth.min(MOST_GROWTH) - 1.0 - EDGE)
        });
        [region.loops, region.edge].map(|points| points.into_iter().map(unwarp).collect())
    };
    KNOWN.with_borrow_mut(|known| {
        if let Some((_, region)) = known.iter().find(|(own, _)| *own == method) {
            return region.clone();
        }
        if known.len() > MOST_KEPT {
            known.clear();
        }
        let region = find();
        known.push((method, region.clone()));
        region
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn winding_number(loops: &[Point], [x, y]: Point) -> i32 {
        let chords = loops.windows(2).map(|ends| (ends[0], ends[1]));
        let passing = chords.filter(|(a, b)| (a[1] <= y) != (b[1] <= y));
        let to_the_right = passing.filter(|(a, b)| a[0] + (b[0] - a[0]) * (y - a[1]) / (b[1] - a[1]) > x);
        to_the_right.map(|(a, b)| if b[1] > a[1] { 1 } else { -1 }).sum()
    }

    #[test]
    fn the_loops_go_once_round_what_each_method_damps() {
        for method in Method::all().filter(|method| method.growth(Complex::new(-1.0, 0.0)).is_some()) {
            let [loops, _] = region(method);
            for (index, reach) in (1..600).zip([2.0, 8.0, 40.0].into_iter().cycle()) {
                let at = [0, 1].map(|axis| reach * (2.0 * numeric::kronecker::coordinate(index, axis) - 1.0));
                let growth = method.growth(Complex::new(at[0], at[1])).unwrap();
                let is_right = winding_number(&loops, at) == i32::from(growth < 1.0);
                assert!(is_right || (growth - 1.0).abs() < 0.02, "{} at {at:?}: {growth}", method.name());
            }
        }
    }
}
