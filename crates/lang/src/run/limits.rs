//! The value of a right side where its formula gives none: ∞/∞ by overflow, 0/0 with a limit, a singular start.

use numeric::approach::{Sample, ZOOM};
use numeric::linear::{all_finite, irregular};
use numeric::newton;

use crate::build::Shape;
use crate::graph::{Approach, Careful, Inputs, Op};
use crate::model::Model;

/// A point is approached from as far as the span is long, and from so many distances: down to 1e-27 of it.
const DISTANCES: usize = 31;
/// A singular start is not looked into for larger systems, since the work grows as the cube.
const MOST_UNKNOWNS: usize = 200;
const MOST_SINGULAR: usize = 12;
/// The share of the span at which the singular terms are taken to outweigh the others.
const CLOSE: f64 = 1e-9;
/// Solutions that part as a lower power of the distance than this are taken not to part.
const LEAST_POWER: f64 = 1e-3;

/// The limits of some expressions at a point, coming from `reach` away along `path(distance)`.
fn approach<'a>(
    careful: &'a Careful,
    at: &Inputs,
    reach: f64,
    path: &dyn Fn(f64) -> Vec<f64>,
) -> Approach<'a> {
    let distances = std::iter::successors(Some(reach), |distance| Some(distance / ZOOM)).take(DISTANCES);
    let states: Vec<(f64, Vec<f64>)> = distances.map(|distance| (at.t + distance, path(distance))).collect();
    let points: Vec<Inputs> =
        states.iter().map(|(t, state)| Inputs { t: *t, state, branches: &[], ..*at }).collect();
    careful.along(&points)
}

/// Replaces the values in `out` that only overflow has spoiled. Returns whether a zero spoils others.
fn widen(careful: &Careful, at: &Inputs, out: &mut [f64]) -> bool {
    let mut wide = out.to_vec();
    let meets_zero = careful.evaluate(at, &mut wide);
    out.iter_mut().zip(wide).filter(|(out, _)| !out.is_finite()).for_each(|(out, wide)| *out = wide);
    meets_zero && !all_finite(out)
}

/// Replaces the values in `out` that are not finite, where they have the same limit however the state comes to
/// the point. Time comes from the side of `reach`.
fn take(careful: &Careful, at: &Inputs, reach: f64, out: &mut [f64]) {
    let ways = [(0, 1.0), (1, -1.0), (2, 0.0)].map(|(way, side): (usize, f64)| {
        let lean =
            |i: usize| if side == 0.0 { irregular(3 * i + way) } else { side * irregular(3 * i + way).abs() };
        let size = |y: f64| if y == 0.0 { 1.0 } else { y.abs() };
        let moved =
            |s: f64| at.state.iter().enumerate().map(|(i, &y)| y + s / reach * lean(i) * size(y)).collect();
        let approach = approach(careful, at, reach, &moved);
        (approach.limits(), approach)
    });
    for (i, out) in out.iter_mut().enumerate().filter(|(_, out)| !out.is_finite()) {
        let limits =
            ways.iter().filter(|(_, approach)| !approach.has_no_value(i)).map(|(limits, _)| limits[i]);
        if let Some(limits) = limits.collect::<Option<Vec<Sample>>>()
            && let Some(best) = limits.iter().min_by(|a, b| a.noise.total_cmp(&b.noise))
            && limits.iter().all(|limit| limit.agrees_with(*best))
        {
            *out = best.value;
        }
    }
}

/// Gives a slope that is not finite its true value, if it has one.
#[cold]
pub fn mend(model: &Model, at: &Inputs, reach: f64, slope: &mut [f64]) {
    let (shape, at) = (&model.shape, &Inputs { branches: &[], ..*at });
    if widen(shape.careful_rates(), at, slope) {
        take(shape.careful_rates(), at, reach, slope);
        if at.t == model.initial_time() && at.state == model.initial_state() {
            start(shape, at, reach, slope);
        }
    }
}

/// The slope at a point where the formulas fail, if it has a value all the same.
pub fn mended_slope(model: &Model, t: f64, state: &[f64]) -> Option<Vec<f64>> {
    let (at, (from, to)) = (model.inputs(t, state), model.span());
    let mut slope = model.shape.programs.slope.values(&at);
    if all_finite(&slope) || model.is_discrete() {
        return None;
    }
    mend(model, &at, if t == to { from - to } else { to - from }, &mut slope);
    all_finite(&slope).then_some(slope)
}

/// The columns at a point. Limits cost too much to seek in every row, and it is the first that lands on one.
pub fn columns(model: &Model, at: &Inputs, out: &mut [f64]) {
    let (shape, (from, to)) = (&model.shape, model.span());
    shape.programs.columns.evaluate(at, out);
    if !all_finite(out)
        && !shape.discrete
        && widen(shape.careful_columns(), at, out)
        && at.t == model.initial_time()
    {
        take(shape.careful_columns(), at, to - from, out);
    }
}

/// A start such as Bessel's, where the limit of y′/x depends on the very slope that it gives. The slope must be
/// the limit of the right side along the curve that leaves with that slope.
struct SingularStart<'a> {
    shape: &'a Shape,
    at: &'a Inputs<'a>,
    reach: f64,
    slope: &'a [f64],
    /// The entries of the slope that are sought, and their sizes.
    sought: Vec<usize>,
    scales: Vec<f64>,
    /// For each entry of the state, the entry that is its rate, then that one's rate, and so on.
    chains: Vec<Vec<usize>>,
}

impl SingularStart<'_> {
    /// Taylor's polynomial, as far as the slopes give it.
    fn state(&self, guess: &[f64], distance: f64) -> Vec<f64> {
        let mut slope = self.slope.to_vec();
        self.sought.iter().zip(guess).for_each(|(&i, &guess)| slope[i] = guess);
        let rise = |chain: &[usize]| {
            chain.iter().enumerate().rfold(0.0, |rest, (k, &i)| (slope[i] + rest) * distance / (k + 1) as f64)
        };
        self.at.state.iter().zip(&self.chains).map(|(y, chain)| y + rise(chain)).collect()
    }

    /// Whether other solutions leave the same point, as every y = cx² does for y′ = 2y/x. The powers of the
    /// distance at which neighbours part are the roots of the indicial equation, which are eigenvalues.
    fn has_rivals(&self, guess: &[f64]) -> bool {
        let (n, distance) = (self.slope.len(), CLOSE * self.reach);
        let (state, mut matrix) = (self.state(guess, distance), vec![0.0; n * n]);
        self.shape.jacobian(&Inputs { t: self.at.t + distance, state: &state, ..*self.at }, &mut matrix);
        let depth = |i: usize| self.chains[i].len() as f64 - 1.0;
        for (k, entry) in matrix.iter_mut().enumerate() {
            let (i, j) = (k / n, k % n);
            *entry *= libm::pow(distance, 1.0 + depth(j) - depth(i));
            *entry -= if i == j { depth(i) } else { 0.0 };
        }
        ode::analysis::eigenvalues(&matrix, n)
            .is_none_or(|powers| powers.iter().any(|power| power.re > LEAST_POWER))
    }
}

impl newton::System for SingularStart<'_> {
    fn values(&self, guess: &[f64]) -> Vec<f64> {
        let limits =
            approach(self.shape.careful_rates(), self.at, self.reach, &|s| self.state(guess, s)).limits();
        self.sought
            .iter()
            .zip(guess)
            .map(|(&i, guess)| limits[i].map_or(f64::NAN, |limit| limit.value - guess))
            .collect()
    }

    fn jacobian(&self, guess: &[f64]) -> Vec<f64> {
        newton::differences(self, guess, 1e-3)
    }

    fn scales(&self) -> &[f64] {
        &self.scales
    }
}

/// Fills in the entries of `slope` that are not finite, if exactly one solution leaves the point with a slope.
fn start(shape: &Shape, at: &Inputs, reach: f64, slope: &mut [f64]) -> Option<()> {
    let n = slope.len();
    let sought: Vec<usize> = (0..n).filter(|&i| !slope[i].is_finite()).collect();
    if sought.is_empty() || sought.len() > MOST_SINGULAR || n > MOST_UNKNOWNS {
        return None;
    }
    let rate_of = |&i: &usize| {
        let node = shape.builder.borrow().graph.node(shape.rates[i]);
        Some(node.fields[0] as usize).filter(|_| node.op == Op::State)
    };
    let chains = (0..n).map(|i| std::iter::successors(Some(i), rate_of).take(n).collect()).collect();
    let mut start = SingularStart { shape, at, reach, slope, scales: Vec::new(), sought, chains };
    let at_rest = newton::System::values(&start, &vec![0.0; start.sought.len()]);
    start.scales = at_rest.iter().map(|size| if size.is_normal() { size.abs() } else { 1.0 }).collect();
    // Where a solution can leave either way, as for y′ = t/y, the two searches part.
    let [one, other] = [1.0, -1.0].map(|side| {
        let guess: Vec<f64> =
            start.scales.iter().enumerate().map(|(i, size)| side * size * irregular(i)).collect();
        newton::root(&start, &guess, f64::INFINITY)
    });
    let (one, other) = (one?, other?);
    let same = (0..one.len()).all(|i| (one[i] - other[i]).abs() <= 1e-6 * start.scales[i].max(one[i].abs()));
    if !same || start.has_rivals(&one) {
        return None;
    }
    start.sought.into_iter().zip(one).for_each(|(i, found)| slope[i] = found);
    Some(())
}
