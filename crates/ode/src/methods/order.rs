//! A method's order, from the conditions on its coefficients.

use super::scheme::{Combination, Scheme};
use super::tally::Tally;
use super::trees::{Forest, TIME, Tree};

/// The conditions by trees are tried up to this order.
pub const HIGHEST_ORDER: u32 = 8;
/// A condition holds if it is missed by less than this share, as it is by coefficients typed to a dozen digits.
const SLACK: f64 = 1e-10;

/// What a method's coefficients say of its accuracy on y′ = f(t, y).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Order {
    /// 0 if it is not consistent.
    pub order: u32,
    /// The first condition that fails. `None` if all hold up to [`HIGHEST_ORDER`], so that the order may be higher.
    pub failure: Option<Failure>,
    /// The C for which the true solution leaves C·h^(p+1)·y^(p+1) in a multistep formula.
    pub error_constant: Option<f64>,
}

/// A condition that does not hold.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Failure {
    /// Which.
    pub condition: Condition,
    /// What the coefficients give.
    pub found: f64,
    /// What they should.
    pub wanted: f64,
}

/// A condition for some order.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Condition {
    /// The weights of the values add up to 1, in the result or in this one of [`Scheme::stages`].
    Values(Option<usize>),
    /// A Runge–Kutta method's sum for this tree.
    Tree(Tree),
    /// Any other method matches this term of Taylor's series.
    Term(Tree),
    /// A multistep formula is exact for this power of t. With t\[n\] = 0 and h = 1, it gives y\[n+1\] = 1.
    Power(u32),
}

impl Order {
    /// The order of a scheme's result, or of its companion.
    pub(super) fn of(scheme: &Scheme, result: &Combination) -> Order {
        if let Some(failure) = values_fail(result, None) {
            return Order { order: 0, failure: Some(failure), error_constant: None };
        }
        let formula = scheme.rho_and_sigma().filter(|_| result == scheme.result());
        match formula.map(|[rho, sigma]| by_powers(&rho, &sigma)) {
            Some(order) if scheme.steps() > 1 => order,
            Some(Order { error_constant, .. }) => Order { error_constant, ..by_trees(scheme, result) },
            None => by_trees(scheme, result),
        }
    }
}

fn values_fail(row: &Combination, stage: Option<usize>) -> Option<Failure> {
    let sum: Tally = row.values.iter().map(|&value| Tally::from(value)).sum();
    let failure = Failure { condition: Condition::Values(stage), found: sum.value, wanted: 1.0 };
    (!sum.is(1.0, SLACK)).then_some(failure)
}

fn factorial(n: u32) -> f64 {
    (1..=n).map(f64::from).product()
}

/// Taylor's series of a linear multistep formula (Hairer, Nørsett and Wanner I, III.2).
fn by_powers(rho: &[f64], sigma: &[f64]) -> Order {
    // The first term that is left does not depend on the origin, and about the middle it has the least rounding.
    let defect = |power: u32| -> Tally {
        let term = |(j, (&alpha, &beta)): (usize, (&f64, &f64))| {
            let t = j as f64 - 0.5 * (rho.len() - 1) as f64;
            let lower = Tally::from(libm::pow(t, f64::from(power - 1)));
            lower * (alpha * t) + lower * (-beta * f64::from(power))
        };
        rho.iter().zip(sigma).enumerate().map(term).sum()
    };
    // No formula of k steps has an order above 2k.
    let highest = 2 * rho.len() as u32 - 1;
    let power =
        (1..highest).find(|&power| !defect(power).is(0.0, SLACK * defect(power).size)).unwrap_or(highest);
    let left = defect(power).value;
    let failure = Failure { condition: Condition::Power(power), found: 1.0 - left, wanted: 1.0 };
    Order { order: power - 1, failure: Some(failure), error_constant: Some(left / factorial(power)) }
}

/// The first stage that does not start from the solution, as near the result as any, and the order that it allows.
fn stray_stage(scheme: &Scheme, result: &Combination) -> Option<(u32, Failure)> {
    let stages = scheme.stages();
    let mut readers = vec![result];
    for order in 0..HIGHEST_ORDER {
        let is_read = |stage: &usize| readers.iter().any(|row| row.stages[*stage] != 0.0);
        let read: Vec<usize> = (0..stages.len()).filter(is_read).collect();
        if let Some(failure) = read.iter().find_map(|&stage| values_fail(&stages[stage].1, Some(stage))) {
            return Some((order, failure));
        }
        readers = read.iter().map(|&stage| &stages[stage].1).collect();
    }
    None
}

/// Compares the B-series of a step from exact past values with that of the solution.
fn by_trees(scheme: &Scheme, result: &Combination) -> Order {
    let mesh: Vec<f64> = (0..scheme.steps()).rev().map(|back| 0.0 - back as f64).collect();
    let nodes = mesh.iter().copied().chain(scheme.stages().iter().map(|stage| stage.0));
    // For each tree, its coefficient in the state and in the slope at each mesh point and stage.
    let mut states: Vec<Vec<Tally>> = vec![nodes.map(Tally::from).collect()];
    let mut slopes = vec![Vec::new()];
    let (mut forest, stray) = (Forest::new(), stray_stage(scheme, result));

    for order in 1..=HIGHEST_ORDER {
        if let Some((allowed, failure)) = stray.clone().filter(|stray| stray.0 < order) {
            return Order { order: allowed, failure: Some(failure), error_constant: None };
        }
        let (mut failures, mut shares) = (Vec::new(), Vec::new());
        for (index, graft) in forest.0.iter().enumerate().skip(states.len()) {
            let slope: Vec<Tally> = match graft.parts {
                None => vec![1.0.into(); states[TIME].len()],
                Some((stock, scion)) => {
                    slopes[stock].iter().zip(&states[scion]).map(|(&a, &b)| a * b).collect()
                }
            };
            let wanted = 1.0 / f64::from(graft.density);
            let exact: Vec<Tally> =
                mesh.iter().map(|&t| (libm::pow(t, order.into()) * wanted).into()).collect();
            let combine = |row: &Combination| {
                Tally::dot(row.values.iter().rev(), &exact) + Tally::dot(row.in_slots().iter(), &slope)
            };
            let found = combine(result);
            shares.push(1.0 - found.value / wanted);
            if !found.is(wanted, SLACK * wanted) {
                failures.push((forest.tree(index), found.value, wanted));
            }
            states.push(
                exact.iter().copied().chain(scheme.stages().iter().map(|stage| combine(&stage.1))).collect(),
            );
            slopes.push(slope);
        }
        if let Some((tree, found, wanted)) = failures.into_iter().min_by_key(|failure| failure.0.rank()) {
            // If every term is missed by the same share, they add up to a derivative of the solution.
            let is_uniform = shares.iter().all(|share| (share - shares[0]).abs() <= SLACK * shares[0].abs());
            let error_constant = (is_uniform && scheme.steps() > 1).then(|| shares[0] / factorial(order));
            let condition = if scheme.steps() == 1 { Condition::Tree(tree) } else { Condition::Term(tree) };
            let failure = Failure { condition, found, wanted };
            return Order { order: order - 1, failure: Some(failure), error_constant };
        }
        if order < HIGHEST_ORDER {
            forest.grow();
        }
    }
    Order { order: HIGHEST_ORDER, failure: None, error_constant: None }
}
