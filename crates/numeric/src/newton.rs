//! Newton's method for n equations in n unknowns, damped by Deuflhard's test of natural monotonicity: a step is
//! halved until the correction that would follow it, by the same Jacobian, is smaller than its own.
//!
//! Unknowns are measured in their scales, and each equation is divided by the length of its gradient. Its value is
//! then a *gap*: about how far it is to where that equation holds. So nothing here depends on units.

use crate::linear::{Band, Lu, dot, irregular, largest, solve};

/// At a multiple root each iteration gains only a fraction of a digit.
const MOST_ITERATIONS: usize = 150;
const MOST_HALVINGS: i32 = 8;
/// The next correction must be less than this share of the last.
const DECREASE: f64 = 0.999;
/// So often, an iteration that is stuck at no root takes its whole step, to go on from somewhere else.
const MOST_LEAPS: usize = 3;
/// An iteration whose steps stay longer than this is running away, though the gaps may close as it goes.
const RUNAWAY: f64 = 1e-3;
/// Towards a root at 0, the steps would otherwise shrink until they underflow.
const CLOSED: f64 = 1e-20;
/// A Jacobian whose inverse stretches by more than this counts as singular.
const ILL_CONDITIONED: f64 = 1e14;
/// Levenberg's term, which holds a step back along the null space and hardly at all across it.
const RIDGE: f64 = 1e-6;
/// At a root the gap is below `WIDEST_GAP`, and the value is below the share `DIP` of that at the distance `NEARBY`.
const WIDEST_GAP: f64 = 1e-5;
const DIP: f64 = 1e-7;
const NEARBY: f64 = 1e-2;
/// A scale below this share of its unknown would ask for more digits than there are.
const FINEST_SCALE: f64 = 1e-5;
/// An unknown below the first is round-off. One below the second may be, at a multiple root.
const SURELY_ZERO: f64 = 1e-14;
const PERHAPS_ZERO: f64 = 1e-6;

pub trait System {
    fn values(&self, x: &[f64]) -> Vec<f64>;
    /// Row by row.
    fn jacobian(&self, x: &[f64]) -> Vec<f64>;
    /// For each unknown, the width of the range that matters.
    fn scales(&self) -> &[f64];
}

/// The root that the iteration reaches, if it reaches one and strays no more than `reach` scales from `start`.
pub fn root(system: &dyn System, start: &[f64], reach: f64) -> Option<Vec<f64>> {
    let (n, mut x, mut leaps, mut stride) = (start.len(), start.to_vec(), 0, 0.0);
    let (mut lu, band) = (Lu::new(n), Band::full(n));
    let as_root =
        |x: &[f64]| Some(snapped_to_zero(system, x)).filter(|x| (0..n).all(|i| holds(system, x, i)));
    for _ in 0..MOST_ITERATIONS {
        let (normals, lengths) = gradients(system, &x);
        // With no shift, the factors are those of −J.
        lu.factor(0.0, &normals, &band);
        let mut probe: Vec<f64> = (0..n).map(irregular).collect();
        lu.solve(&mut probe, &band);
        let mut correction = |at: &[f64]| {
            let mut gaps = system.values(at);
            gaps.iter_mut().zip(&lengths).for_each(|(value, length)| *value /= length);
            if largest(&probe) > ILL_CONDITIONED {
                return least_squares_step(&normals, &gaps);
            }
            lu.solve(&mut gaps, &band);
            Some(gaps)
        };
        let step = correction(&x)?;
        stride = largest(&step);
        if stride < CLOSED || stride.is_infinite() {
            break;
        }
        let halved = |times: i32| moved(system, &x, |j| libm::scalbn(step[j], -times));
        let gains =
            |trial: &Vec<f64>| correction(trial).is_some_and(|next| largest(&next) < DECREASE * stride);
        x = match (0..MOST_HALVINGS).map(halved).find(gains) {
            Some(better) => better,
            None if leaps == MOST_LEAPS || stride < RUNAWAY && as_root(&x).is_some() => break,
            None => {
                leaps += 1;
                halved(0)
            }
        };
        if (0..n).any(|j| (x[j] - start[j]).abs() > reach * system.scales()[j]) {
            return None;
        }
    }
    as_root(&x).filter(|_| stride < RUNAWAY)
}

/// The Jacobian by forward differences over a `share` of each scale, for a system that has no better.
pub fn differences(system: &dyn System, x: &[f64], share: f64) -> Vec<f64> {
    let (n, here) = (x.len(), system.values(x));
    let mut jacobian = vec![0.0; n * n];
    for j in 0..n {
        let there = moved(system, x, |k| if k == j { share } else { 0.0 });
        for (i, value) in system.values(&there).into_iter().enumerate() {
            jacobian[i * n + j] = (value - here[i]) / (there[j] - x[j]);
        }
    }
    jacobian
}

/// Whether one equation holds at `x`. A small value is not enough, since `exp(-x)` is small. Nor is a small gap,
/// as beside a pole.
pub fn holds(system: &dyn System, x: &[f64], equation: usize) -> bool {
    let size = system.values(x)[equation].abs();
    let nearby =
        |side: f64| system.values(&moved(system, x, |j| side * NEARBY * irregular(j)))[equation].abs();
    size == 0.0
        || size <= DIP * nearby(1.0).max(nearby(-1.0))
            && size <= WIDEST_GAP * gradients(system, x).1[equation]
}

fn scale(system: &dyn System, x: &[f64], j: usize) -> f64 {
    system.scales()[j].max(FINEST_SCALE * x[j].abs())
}

fn moved(system: &dyn System, x: &[f64], step: impl Fn(usize) -> f64) -> Vec<f64> {
    (0..x.len()).map(|j| x[j] + step(j) * scale(system, x, j)).collect()
}

/// The Jacobian with rows of length 1, and the lengths that they had. A row with no direction is left 0.
fn gradients(system: &dyn System, x: &[f64]) -> (Vec<f64>, Vec<f64>) {
    let mut normals = system.jacobian(x);
    let normalise = |row: &mut [f64]| {
        row.iter_mut().enumerate().for_each(|(j, entry)| *entry *= scale(system, x, j));
        let length = row.iter().copied().fold(0.0, libm::hypot);
        row.iter_mut().for_each(|entry| *entry = if length.is_normal() { *entry / length } else { 0.0 });
        if length.is_normal() { length } else { f64::MIN_POSITIVE }
    };
    let lengths = normals.chunks_mut(x.len()).map(normalise).collect();
    (normals, lengths)
}

/// The shortest step that does best where J is singular: (JᵀJ + μI) s = −Jᵀ gaps.
fn least_squares_step(jacobian: &[f64], gaps: &[f64]) -> Option<Vec<f64>> {
    let n = gaps.len();
    let columns: Vec<Vec<f64>> = (0..n).map(|j| jacobian[j..].iter().copied().step_by(n).collect()).collect();
    let mut normal: Vec<f64> = columns.iter().flat_map(|a| columns.iter().map(|b| dot(a, b))).collect();
    (0..n).for_each(|j| normal[j * n + j] += RIDGE);
    solve(&normal, &columns.iter().map(|column| -dot(column, gaps)).collect::<Vec<_>>())
}

fn snapped_to_zero(system: &dyn System, x: &[f64]) -> Vec<f64> {
    let [sure, bold] = [SURELY_ZERO, PERHAPS_ZERO].map(|share| -> Vec<f64> {
        x.iter()
            .zip(system.scales())
            .map(|(&x, scale)| if x.abs() < share * scale { 0.0 } else { x })
            .collect()
    });
    let residual = |x: &[f64]| system.values(x).into_iter().fold(0.0, libm::hypot);
    if residual(&bold) <= residual(&sure) { bold } else { sure }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives each equation's value, and its gradient.
    type Function<const N: usize> = fn([f64; N]) -> [(f64, [f64; N]); N];

    struct Equations<const N: usize>(Function<N>, [f64; N]);

    impl<const N: usize> System for Equations<N> {
        fn values(&self, x: &[f64]) -> Vec<f64> {
            self.0(x.try_into().unwrap()).map(|(value, _)| value).into()
        }
        fn jacobian(&self, x: &[f64]) -> Vec<f64> {
            self.0(x.try_into().unwrap()).map(|(_, gradient)| gradient).concat()
        }
        fn scales(&self) -> &[f64] {
            &self.1
        }
    }

    fn scalar(equation: Function<1>, start: f64) -> Option<f64> {
        root(&Equations(equation, [1.0]), &[start], f64::INFINITY).map(|x| x[0])
    }

    #[test]
    fn a_simple_root_has_all_its_digits_in_any_units() {
        let circle_and_line = |[x, y]: [f64; 2]| {
            let (u, v) = (1e9 * x, 1e-9 * y);
            [(1e20 * (u * u + v * v - 1.0), [2e29 * u, 2e11 * v]), (1e-20 * (u - v), [1e-11, -1e-29])]
        };
        let found = root(&Equations(circle_and_line, [1e-9, 1e9]), &[2e-9, 0.0], 3.0).unwrap();
        assert!(largest(&[1e9 * found[0], 1e-9 * found[1]].map(|u| u - 0.5_f64.sqrt())) < 1e-15, "{found:?}");
    }

    #[test]
    fn damping_holds_an_iteration_that_would_swing_ever_wider() {
        assert_eq!(scalar(|[x]| [(x.atan(), [1.0 / (1.0 + x * x)])], 3.0), Some(0.0));
    }

    #[test]
    fn multiple_roots_are_found_as_closely_as_they_can_be() {
        assert_eq!(scalar(|[x]| [(x.powi(5), [5.0 * x.powi(4)])], 0.7), Some(0.0));
        assert_eq!(scalar(|[x]| [(1.0 - x.cos(), [x.sin()])], 0.7), Some(0.0));
        assert!((scalar(|[x]| [(x * x - 2.0 * x + 1.0, [2.0 * x - 2.0])], 0.3).unwrap() - 1.0).abs() < 1e-7);
    }

    #[test]
    fn a_singular_jacobian_leads_to_the_nearest_root_if_there_is_one() {
        let line = |[x, y, z]: [f64; 3]| {
            [(y - x, [-1.0, 1.0, 0.0]), (x + z - 2.0 * y, [1.0, -2.0, 1.0]), (y - z, [0.0, 1.0, -1.0])]
        };
        let found = root(&Equations(line, [1.0; 3]), &[1.0, 2.0, 6.0], f64::INFINITY).unwrap();
        assert!(found.iter().all(|x| (x - 3.0).abs() < 1e-8), "{found:?}");
        let parallel = |[x, y]: [f64; 2]| [(x + y, [1.0; 2]), (x + y - 1e-6, [1.0; 2])];
        assert_eq!(root(&Equations(parallel, [1.0; 2]), &[1.0, 2.0], f64::INFINITY), None);
    }

    #[test]
    fn a_pole_a_tail_and_a_near_miss_are_no_roots() {
        let pole = |[x]: [f64; 1]| [(1.0 / x, [-1.0 / (x * x)])];
        assert!(!holds(&Equations(pole, [1.0]), &[1e-14], 0));
        assert_eq!([0.0, 1e-14, 1.0].map(|start| scalar(pole, start)), [None; 3]);
        assert_eq!(scalar(|[x]| [((-x).exp(), [-(-x).exp()])], 40.0), None);
        assert_eq!(scalar(|[x]| [(x * x + 1e-8, [2.0 * x])], 1.0), None);
        assert_eq!(scalar(|_| [(-10.0, [0.0])], 1.0), None);
    }

    #[test]
    fn a_far_root_is_found_only_if_it_is_within_reach() {
        let far = Equations(|[x]| [(3.0 * x - 1e14, [3.0])], [1.0]);
        assert!((root(&far, &[0.0], f64::INFINITY).unwrap()[0] - 1e14 / 3.0).abs() < 0.1);
        assert_eq!(root(&far, &[0.0], 2.0), None);
    }
}
