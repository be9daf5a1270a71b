//! What can be told from numbers that carry a bound on their rounding error.

use crate::approach::Sample;

/// A value must be this many times its bound to count. The bound leaves out the rounding of typed numbers and of
/// arithmetic on them alone, which in the roots of a stiff quadratic comes to thousands of units.
pub const MARGIN: f64 = 1e5;
/// Below this a bound may have underflowed.
const SMALLEST: f64 = 1e-290;

pub fn exact(value: f64) -> Sample {
    Sample { value, noise: f64::EPSILON * value.abs() }
}

pub fn is_known(sample: Sample) -> bool {
    sample.value.is_finite() && sample.noise.is_finite()
}

pub fn difference(a: Sample, b: Sample) -> Sample {
    Sample { value: a.value - b.value, noise: a.noise + b.noise }
}

/// Whether a value is further from 0 than rounding and some `slack` can account for.
pub fn exceeds(sample: Sample, slack: f64) -> bool {
    sample.value.abs() > MARGIN * sample.noise + SMALLEST + slack
}

/// How many of some vectors are independent beyond doubt, by Gaussian elimination with each entry's bound carried
/// along. The pivot is the entry that is best known, so the units of rows and columns do not matter.
pub fn rank(mut vectors: Vec<Vec<Sample>>) -> usize {
    let mut rank = 0;
    loop {
        let entries = vectors.iter().enumerate().flat_map(|(row, vector)| {
            vector.iter().enumerate().map(move |(column, &entry)| (row, column, entry))
        });
        let doubt = |entry: Sample| entry.noise / entry.value.abs();
        let pivots = entries.filter(|&(.., entry)| is_known(entry) && exceeds(entry, 0.0));
        let Some((row, column, pivot)) = pivots.min_by(|a, b| doubt(a.2).total_cmp(&doubt(b.2))) else {
            return rank;
        };
        let leading = vectors.swap_remove(row);
        for vector in &mut vectors {
            let factor = vector[column].value / pivot.value;
            let in_factor =
                vector[column].noise / pivot.value.abs() + factor.abs() * (doubt(pivot) + f64::EPSILON);
            for (entry, above) in vector.iter_mut().zip(&leading) {
                entry.value -= factor * above.value;
                entry.noise += in_factor * above.value.abs() + (factor.abs() + in_factor) * above.noise;
            }
            vector.remove(column);
        }
        rank += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rank_of(rows: &[&[f64]]) -> usize {
        rank(rows.iter().map(|row| row.iter().copied().map(exact).collect()).collect())
    }

    #[test]
    fn rank_sees_through_rounding_and_units() {
        assert_eq!(rank_of(&[&[0.1, 0.2, 0.3], &[0.4, 0.5, 0.6], &[0.7, 0.8, 0.9]]), 2);
        assert_eq!(rank_of(&[&[1e100, 1e-50], &[1e20, 1.000_001e-130]]), 2);
        assert_eq!(rank_of(&[&[1e100, 1e-50], &[3e20, 3e-130], &[0.0, f64::NAN]]), 1);
        assert_eq!(rank_of(&[]), 0);
    }
}
