//! The collocation equations of a curve, and their linearisation about it.

use numeric::Sort;
use numeric::linear::{Band, Lu, Staircase, all_finite, dot};

use super::curve::Curve;
use super::gauss::{Gauss, STAGES};
use super::units;
use super::{Conditions, Setup};
use crate::{Point, Stats, System};

/// The equations are singular if elimination leaves less than this share of a row. Rounding leaves about 10⁻¹⁵.
const NEGLIGIBLE: f64 = 1e-11;
/// The share of an unknown's size by which it is moved to differentiate a jump.
const DIFFERENCE: f64 = 1e-3;

pub struct Equations<'a> {
    pub system: &'a mut dyn System,
    pub conditions: &'a mut dyn Conditions,
    pub gauss: &'a Gauss,
    pub setup: &'a Setup,
    /// Each slope that is not just another unknown is multiplied by this.
    pub strength: f64,
    pub stats: &'a mut Stats,
}

/// A time and a state at which the equations have no value.
pub type Undefined = (f64, Vec<f64>);

impl Equations<'_> {
    /// The node of each point. It comes before any jump there.
    fn nodes(&self, curve: &Curve) -> Vec<usize> {
        self.setup.points.iter().map(|&point| curve.times.partition_point(|&t| t < point)).collect()
    }

    fn states(&self, curve: &Curve) -> Vec<f64> {
        self.nodes(curve).into_iter().flat_map(|node| curve.node(node).to_vec()).collect()
    }

    fn strength_of(&self, unknown: usize) -> f64 {
        if self.setup.chained.contains(&unknown) { 1.0 } else { self.strength }
    }

    fn jumped(&mut self, guard: usize, t: f64, before: &[f64]) -> Vec<f64> {
        let mut after = before.to_vec();
        self.system.fire(guard, &Point::new(t, before), &mut after);
        after
    }

    /// Laid out as the curve's values are: each interval's gap at its end and its stages' defects, then the conditions.
    pub fn residuals(&mut self, curve: &Curve) -> Result<Vec<f64>, Undefined> {
        let (n, gauss) = (curve.n, self.gauss);
        let (mut residuals, mut state) = (vec![0.0; curve.values.len()], vec![0.0; n]);
        for (i, block) in residuals.chunks_exact_mut((STAGES + 1) * n).enumerate() {
            let (gap, defects) = block.split_at_mut(n);
            if let Some(guard) = curve.jumps[i] {
                gap.copy_from_slice(&self.jumped(guard, curve.times[i], curve.node(i)));
            } else {
                for (l, defect) in defects.chunks_mut(n).enumerate() {
                    let t = curve.time(i, gauss.c[l]);
                    curve.state(i, &gauss.a[l], &mut state);
                    self.system.slope(&Point::new(t, &state), defect);
                    self.stats.evaluations += 1;
                    if !all_finite(defect) {
                        return Err((t, state));
                    }
                    for (j, (defect, own)) in defect.iter_mut().zip(curve.stage(i, l)).enumerate() {
                        *defect = self.strength_of(j) * curve.length(i) * *defect - own;
                    }
                }
                curve.state(i, &gauss.b, gap);
            }
            gap.iter_mut().zip(curve.node(i + 1)).for_each(|(gap, next)| *gap -= next);
        }
        let states = self.states(curve);
        self.conditions.misses(&states, &mut residuals[curve.start(curve.intervals())..]);
        if all_finite(&residuals) { Ok(residuals) } else { Err((curve.times[0], curve.node(0).to_vec())) }
    }

    /// The Jacobian at each stage of each interval. An entry with no value, as at the corner of a root, counts as 0.
    pub fn jacobians(&mut self, curve: &Curve) -> Vec<f64> {
        let (n, gauss) = (curve.n, self.gauss);
        let (mut jacobians, mut state) = (vec![0.0; curve.intervals() * STAGES * n * n], vec![0.0; n]);
        for (k, out) in
            jacobians.chunks_mut(n * n).enumerate().filter(|(k, _)| curve.jumps[k / STAGES].is_none())
        {
            curve.state(k / STAGES, &gauss.a[k % STAGES], &mut state);
            self.system.jacobian(&Point::new(curve.time(k / STAGES, gauss.c[k % STAGES]), &state), out);
            for (k, entry) in out.iter_mut().enumerate() {
                *entry = if entry.is_finite() { self.strength_of(k / n) * *entry } else { 0.0 };
            }
        }
        self.stats.jacobians += (curve.intervals() * STAGES) as u64;
        jacobians
    }

    pub fn linearise(&mut self, curve: &Curve) -> Linearisation {
        let (n, size, jacobians) = (curve.n, STAGES * curve.n, self.jacobians(curve));
        let (units, band) = (units::balance(curve, &jacobians), Band::full(size));
        let (mut intervals, mut links) = (Vec::new(), vec![0.0; curve.intervals() * 2 * n * n]);
        for (i, link) in links.chunks_mut(2 * n * n).enumerate() {
            // The solution may be unbounded towards a singular end, so the last interval's stages follow its end.
            let anchor = usize::from(i + 1 == curve.intervals());
            let scaled =
                |(k, entry): (usize, &f64)| curve.length(i) * entry * units[k % n] / units[k / n % n];
            let scaled: Vec<f64> =
                jacobians[i * size * n..][..size * n].iter().enumerate().map(scaled).collect();
            let stages = curve.jumps[i].is_none().then(|| Stages::new(self.gauss, &scaled, anchor, &band));
            for j in 0..n {
                (link[j * 2 * n + j], link[j * 2 * n + n + j]) = (-1.0, 1.0);
                let (side, rises) = match &stages {
                    Some(stages) => (
                        anchor,
                        (0..n).map(|k| rise(self.gauss, &stages.responses[j * size..][..size], k)).collect(),
                    ),
                    None => (0, self.jump_by(curve, i, j, &units)),
                };
                (0..n).for_each(|k| link[k * 2 * n + side * n + j] -= rises[k]);
            }
            intervals.push(stages);
        }
        let (marks, conditions) = self.tied(curve, &units);
        Linearisation {
            chain: Staircase::new(n, &links, &marks, &conditions, NEGLIGIBLE),
            units,
            intervals,
            band,
        }
    }

    /// The derivative of an interval's jump by one unknown, in the units.
    fn jump_by(&mut self, curve: &Curve, i: usize, unknown: usize, units: &[f64]) -> Vec<f64> {
        let (before, guard) = (curve.node(i), curve.jumps[i].unwrap_or_default());
        let (mut moved, offset) = (before.to_vec(), DIFFERENCE * units[unknown].max(before[unknown].abs()));
        moved[unknown] += offset;
        let [after, other] = [before, &moved].map(|state| self.jumped(guard, curve.times[i], state));
        let change = |k: usize| (other[k] - moved[k]) - (after[k] - before[k]);
        (0..curve.n).map(|k| change(k) / offset * units[unknown] / units[k]).collect()
    }

    /// The nodes that the conditions read, and their derivatives by those, in the units.
    fn tied(&mut self, curve: &Curve, units: &[f64]) -> (Vec<usize>, Vec<f64>) {
        let (n, nodes, states) = (curve.n, self.nodes(curve), self.states(curve));
        let mut marks = nodes.clone();
        marks.order();
        marks.dedup();
        let (mut by_point, mut by_mark) = (vec![0.0; n * states.len()], vec![0.0; n * n * marks.len()]);
        self.conditions.jacobian(&states, &mut by_point);
        for (given, row) in by_point.chunks(states.len()).zip(by_mark.chunks_mut(n * marks.len())) {
            for (k, entry) in given.iter().enumerate().filter(|(_, entry)| entry.is_finite()) {
                row[marks.partition_point(|&mark| mark < nodes[k / n]) * n + k % n] += entry * units[k % n];
            }
        }
        (marks, by_mark)
    }
}

/// Of one unknown over an interval, from the stages of all.
fn rise(gauss: &Gauss, stages: &[f64], unknown: usize) -> f64 {
    dot(&gauss.b, &std::array::from_fn::<_, STAGES, _>(|l| stages[l * stages.len() / STAGES + unknown]))
}

/// The linearised equations of one interval's stages.
struct Stages {
    lu: Lu<f64>,
    /// How the stages follow each unknown at the anchor: 0 for the interval's start, or 1 for its end.
    responses: Vec<f64>,
    anchor: usize,
}

impl Stages {
    /// `jacobians` are those at the stages, times the interval's length.
    fn new(gauss: &Gauss, jacobians: &[f64], anchor: usize, band: &Band) -> Self {
        let size = band.order.len();
        let (n, mut matrix, mut responses) = (size / STAGES, vec![0.0; size * size], jacobians.to_vec());
        for (k, &entry) in jacobians.iter().enumerate() {
            let (row, j) = (k / n, k % n);
            responses[j * size + row] = entry;
            for l in 0..STAGES {
                matrix[row * size + l * n + j] = (gauss.a[row / n][l] - anchor as f64 * gauss.b[l]) * entry;
            }
        }
        let mut lu = Lu::new(size);
        lu.factor(1.0, &matrix, band);
        responses.chunks_mut(size).for_each(|response| lu.solve(response, band));
        Self { lu, responses, anchor }
    }

    fn follow(&self, moved: &[f64], sign: f64, stages: &mut [f64]) {
        for (response, moved) in self.responses.chunks(stages.len()).zip(moved) {
            stages.iter_mut().zip(response).for_each(|(stage, response)| *stage += sign * response * moved);
        }
    }
}

/// All its matrices are in its units.
pub struct Linearisation {
    pub units: Vec<f64>,
    pub chain: Staircase,
    /// A jump has no stages.
    intervals: Vec<Option<Stages>>,
    band: Band,
}

impl Linearisation {
    /// Newton's correction, and in the units how much of the residuals it leaves because the equations are singular.
    pub fn correction(&mut self, gauss: &Gauss, residuals: &[f64]) -> (Vec<f64>, f64) {
        let (n, units) = (self.units.len(), &self.units);
        let mut change: Vec<f64> =
            residuals.iter().zip(units.iter().cycle()).map(|(own, unit)| own / unit).collect();
        let mut offsets = Vec::new();
        for (block, interval) in change.chunks_mut((STAGES + 1) * n).zip(&mut self.intervals) {
            let (gap, stages) = block.split_at_mut(n);
            if let Some(interval) = interval {
                interval.lu.solve(stages, &self.band);
                interval.follow(gap, -(interval.anchor as f64), stages);
            }
            offsets.extend((0..n).map(|j| gap[j] + rise(gauss, stages, j)));
        }
        let misses: Vec<f64> = residuals[residuals.len() - n..].iter().map(|miss| -miss).collect();
        let (nodes, left) = self.chain.solve(&offsets, &misses);
        for (i, block) in change.chunks_mut((STAGES + 1) * n).enumerate() {
            block[..n].copy_from_slice(&nodes[i * n..][..n]);
            if let Some(Some(interval)) = self.intervals.get(i) {
                interval.follow(&nodes[(i + interval.anchor) * n..][..n], 1.0, &mut block[n..]);
            }
        }
        change.iter_mut().zip(units.iter().cycle()).for_each(|(change, unit)| *change *= unit);
        (change, left)
    }
}
