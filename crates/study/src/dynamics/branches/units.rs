//! The size that the equations themselves give each unknown, so that no search depends on the units it was typed in.

use super::equations::Equations;

/// Sizes from 10⁻¹⁵ to 10¹⁵ are tried.
const DECADES: i32 = 15;
/// A quantity has changed once it has moved by this share of itself.
const CHANGED: f64 = 0.5;
/// The share of the range at which the equations are read. It is not round, since special points often are.
const SHARE: f64 = 0.618;

/// `None` for an unknown that has no size of its own, as in a linear system with no constant term.
pub fn of_unknowns(equations: &Equations) -> Vec<Option<f64>> {
    let n = equations.n;
    let mut units: Vec<Option<f64>> = (0..n).map(|j| along_axis(equations, j)).collect();
    let mut reading = Reading::new(equations);
    (0..n).for_each(|j| reading.at[j] = SHARE * units[j].unwrap_or(0.0));
    reading.take(equations);
    // One that enters only linearly, as a velocity may, is sized by an unknown that it drives or is driven by.
    let (rate, entry) = (reading.squared_rate().sqrt(), |i: usize, j: usize| reading.entry(i, j).abs());
    for j in (0..n).cycle().take(n * n) {
        let beside = |k: usize| {
            let ratios = [rate / entry(k, j), entry(j, k) / rate];
            Some(units[k]? * ratios.into_iter().find(|ratio| ratio.is_normal())?)
        };
        units[j] = units[j].or_else(|| (0..n).find_map(beside));
    }
    units
}

/// The middling power of ten at which the quantities of a reading leave their values at the origin.
fn along_axis(equations: &Equations, axis: usize) -> Option<f64> {
    let mut reading = Reading::new(equations);
    let (first, squared_rate) = (reading.quantities.clone(), reading.squared_rate());
    let loops = first.len() - equations.n * equations.n;
    let yardstick = |k: usize| if k < loops { first[k].abs() } else { squared_rate };
    let mut unchanged: Vec<usize> = (0..first.len()).filter(|&k| yardstick(k).is_normal()).collect();
    let mut sizes = Vec::new();
    for decade in -DECADES..=DECADES {
        reading.at[axis] = libm::exp10(decade.into());
        reading.take(equations);
        unchanged.retain(|&k| {
            let is_unchanged = (reading.quantities[k] - first[k]).abs() < CHANGED * yardstick(k);
            // What changes at once has a jump at 0, and tells of no size.
            if !is_unchanged && decade > -DECADES && reading.quantities[k].is_finite() {
                sizes.push(reading.at[axis]);
            }
            is_unchanged
        });
    }
    sizes.get(sizes.len() / 2).copied()
}

struct Reading {
    at: Vec<f64>,
    /// The values, their Jacobian, and then the gain Jᵢⱼ Jⱼᵢ of each loop. The gains share one unit, so even one that
    /// starts at 0 can be seen to change.
    quantities: Vec<f64>,
    n: usize,
}

impl Reading {
    /// At the origin.
    fn new(equations: &Equations) -> Self {
        let n = equations.n;
        let mut reading = Self { at: vec![0.0; n + 1], quantities: vec![0.0; n + 2 * n * n], n };
        reading.at[n] = equations.scaling.value(SHARE);
        reading.take(equations);
        reading
    }

    fn take(&mut self, equations: &Equations) {
        let n = self.n;
        equations.values(&self.at, &mut self.quantities[..n]);
        equations.jacobian(&self.at, &mut self.quantities[n..n + n * n]);
        for k in 0..n * n {
            self.quantities[n + n * n + k] = self.entry(k / n, k % n) * self.entry(k % n, k / n);
        }
    }

    fn entry(&self, row: usize, column: usize) -> f64 {
        self.quantities[self.n * (1 + row) + column]
    }

    /// The greatest gain.
    fn squared_rate(&self) -> f64 {
        numeric::linear::largest(&self.quantities[self.n * (1 + self.n)..])
    }
}
