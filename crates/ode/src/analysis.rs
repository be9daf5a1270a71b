//! Tools for studying a system without solving it.

use crate::{Complex, linear};

/// The eigenvalues of a real `n` by `n` matrix given row by row, in order of real and then imaginary part.
///
/// `None` if the matrix has the wrong size or an entry that is not finite, or if the iteration, which is
/// capped, does not settle.
///
/// ```
/// let stiff = ode::analysis::eigenvalues(&[0.0, 1.0, -1000.0, -1001.0], 2).unwrap();
/// assert_eq!((stiff[0].re, stiff[1].re), (-1000.0, -1.0));
/// ```
pub fn eigenvalues(matrix_row_major: &[f64], n: usize) -> Option<Vec<Complex>> {
    if n.checked_mul(n) != Some(matrix_row_major.len()) {
        return None;
    }
    let (mut work, mut values) = (vec![Complex::ZERO; n * n], vec![Complex::ZERO; n]);
    if !linear::eigenvalues(matrix_row_major, &mut work, &mut values) {
        return None;
    }
    // Adding zero turns −0 into 0.
    values.iter_mut().for_each(|value| *value += Complex::ZERO);
    values.sort_unstable_by(|a, b| a.re.total_cmp(&b.re).then(a.im.total_cmp(&b.im)));
    Some(values)
}
