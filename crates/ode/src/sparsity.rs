//! Which unknowns each equation reads, and what follows for the size of an implicit step.

use std::sync::Arc;

use numeric::linear::{Band, Pattern};

use crate::options::MAX_COUPLED_UNKNOWNS;
use crate::{MAX_IMPLICIT_UNKNOWNS, SetupError, System};

/// Up to this many unknowns a system needs no special care, and its Jacobian is as quick in full.
pub(crate) const SMALL: usize = 24;

/// The entries of ∂f/∂y that may be other than zero. A clone is cheap.
///
/// If some order of the unknowns brings them into a narrow band, implicit methods take time and memory in proportion
/// to the unknowns, and may have more than [`MAX_IMPLICIT_UNKNOWNS`]. The order is found for you.
///
/// ```
/// use ode::{Method, Options, Problem, Sparsity};
///
/// // Heat spreads round a ring until it is even.
/// let n = 3000;
/// let beside = |k: usize| [(k + n - 1) % n, k, (k + 1) % n];
/// let sparsity = Sparsity::new(n, (0..n).flat_map(|k| beside(k).map(|j| (k, j))));
/// let ring = Problem::new(|_t, u, out| {
///     for k in 0..n {
///         let [left, own, right] = beside(k).map(|j| u[j]);
///         out[k] = 1e7 * (left - 2.0 * own + right);
///     }
/// });
/// let start: Vec<f64> = (0..n).map(|k| if k < n / 2 { 1.0 } else { 0.0 }).collect();
/// let options = Options::new(Method::BACKWARD_EULER);
/// let solution = ring.with_sparsity(sparsity).solve((0.0, 1.0), &start, &options)?;
/// assert!((solution.last()[0] - 0.5).abs() < 1e-9);
/// # Ok::<(), ode::SetupError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sparsity(Arc<Parts>);

#[derive(Debug, Default)]
struct Parts {
    /// `None` if an entry lies outside the matrix.
    unknowns: Option<usize>,
    /// `None`, and there are no groups, if no band is narrow enough to use.
    band: Option<Band>,
    groups: Vec<Vec<Entry>>,
}

/// An entry of a [`Sparsity`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// The equation.
    pub row: usize,
    /// The unknown that it reads.
    pub column: usize,
    /// Its place among the entries, taken row by row and from left to right.
    pub place: usize,
}

impl Sparsity {
    /// For `n` unknowns, from each pair (i, j) for which fᵢ depends on yⱼ, in any order and perhaps repeated.
    /// Reading through a delay of zero counts.
    pub fn new(n: usize, pairs: impl IntoIterator<Item = (usize, usize)>) -> Self {
        Sparsity(Arc::new(Parts::new(n, &pairs.into_iter().collect::<Vec<_>>())))
    }

    /// The entries in groups, none of which has a row twice or shares a column with another. So the product of
    /// ∂f/∂y with a vector that is 1 in a group's columns holds all its entries. Empty if the band is too wide to use.
    pub fn groups(&self) -> &[Vec<Entry>] {
        &self.0.groups
    }

    /// A system's own, with its band, if that is worth using.
    pub(crate) fn of(system: &dyn System, n: usize) -> Option<(&Sparsity, &Band)> {
        let sparsity = (n > SMALL).then(|| system.sparsity())??;
        Some((sparsity, sparsity.0.band.as_ref().filter(|band| band.order.len() == n)?))
    }
}

impl Parts {
    fn new(n: usize, pairs: &[(usize, usize)]) -> Parts {
        if pairs.iter().any(|&(row, column)| row.max(column) >= n) {
            return Parts::default();
        }
        let band = Band::of(Pattern::new(n, pairs)).filter(|band| fits(n, band.width, MAX_IMPLICIT_UNKNOWNS));
        let mut groups: Vec<Vec<Entry>> = Vec::new();
        if let Some((band, pattern)) = band.as_ref().and_then(|band| Some((band, band.pattern()?))) {
            let group_of = pattern.column_groups(&band.order);
            for (place, (row, column)) in pattern.pairs().into_iter().enumerate() {
                groups.resize(groups.len().max(group_of[column] + 1), Vec::new());
                groups[group_of[column]].push(Entry { row, column, place });
            }
        }
        Parts { unknowns: Some(n), band, groups }
    }
}

/// Whether a band is no more to factorise than a full matrix of `most` rows.
fn fits(rows: usize, width: usize, most: usize) -> bool {
    rows.saturating_mul(width) <= most * most
}

/// Refuses a system that is too large for an implicit method that solves so many stages together.
pub(crate) fn check_size(system: &dyn System, n: usize, stages: usize) -> Result<(), SetupError> {
    if n > SMALL && system.sparsity().is_some_and(|sparsity| sparsity.0.unknowns != Some(n)) {
        return Err(SetupError::Sparsity);
    }
    let width = Sparsity::of(system, n).map_or(n - 1, |(_, band)| band.width);
    if !fits(n, width, MAX_IMPLICIT_UNKNOWNS) {
        Err(SetupError::TooManyUnknowns(n))
    } else if !fits(stages * n, stages * (width + 1) - 1, MAX_COUPLED_UNKNOWNS) {
        Err(SetupError::TooManyCoupled { stages, unknowns: n })
    } else {
        Ok(())
    }
}

/// Whether the built-in implicit methods would refuse a system.
pub(crate) fn is_too_large(system: &dyn System, n: usize) -> bool {
    n > MAX_IMPLICIT_UNKNOWNS && check_size(system, n, 1).is_err()
}
