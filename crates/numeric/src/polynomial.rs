//! Real polynomials that carry their rounding errors, so that a zero coefficient and a repeated root are known for what they are.

use crate::Complex;
use crate::linear::eigenvalues;

/// A sum is 0 if it is below this share of the sizes of its terms.
const ROUNDING: f64 = 16.0 * f64::EPSILON;
/// From an eigenvalue, Newton's method needs two or three.
const POLISHES: usize = 6;

/// The coefficients, from the constant up, each with the sum of the sizes of the terms that made it. The last is not 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Polynomial(Vec<[f64; 2]>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Root {
    /// A part that rounding could account for is exactly 0.
    pub value: Complex,
    pub multiplicity: usize,
    /// How far rounding may have moved it.
    pub error: f64,
}

impl Polynomial {
    /// From the constant up.
    pub fn new(coefficients: &[f64]) -> Self {
        Self(coefficients.iter().map(|&value| [value, value.abs()]).collect()).tidied()
    }

    /// `roots` holds both of each complex pair.
    pub fn from_roots(leading: f64, roots: &[Root]) -> Self {
        let mut product = Self::new(&[leading]);
        for &Root { value, multiplicity, .. } in roots.iter().filter(|root| root.value.im >= 0.0) {
            let factor = match value.im == 0.0 {
                true => Self::new(&[-value.re, 1.0]),
                false => Self::new(&[value.norm_sqr(), -2.0 * value.re, 1.0]),
            };
            for _ in 0..multiplicity {
                let so_far = std::mem::take(&mut product);
                product.add_product(1.0, &so_far, &factor);
            }
        }
        product.tidied()
    }

    /// The determinant of a square matrix, by minors. It never divides and forms no term that must cancel, so the units
    /// do not matter. The work and the memory double with each row.
    pub fn determinant(rows: &[Vec<Self>]) -> Self {
        // A minor takes the columns whose bits are set, and as many rows from the top.
        let mut minors = vec![Self::default(); 1 << rows.len()];
        minors[0] = Self::new(&[1.0]);
        for taken in 0..minors.len() - 1 {
            let minor = std::mem::take(&mut minors[taken]);
            for (column, entry) in rows[taken.count_ones() as usize].iter().enumerate() {
                if taken >> column & 1 == 0 {
                    let sign = if (taken >> column).count_ones() % 2 == 0 { 1.0 } else { -1.0 };
                    minors[taken | 1 << column].add_product(sign, &minor, entry);
                }
            }
        }
        minors.pop().unwrap_or_default().tidied()
    }

    /// From the constant up. The zero polynomial has none.
    pub fn coefficients(&self) -> Vec<f64> {
        self.0.iter().map(|coefficient| coefficient[0]).collect()
    }

    pub fn leading(&self) -> f64 {
        self.0.last().map_or(0.0, |coefficient| coefficient[0])
    }

    /// Each distinct root once, with both of a complex pair. Roots are one if a change in the last bits of the
    /// coefficients would make them so. `None` if they cannot be found.
    pub fn roots(&self) -> Option<Vec<Root>> {
        let at_origin = self.0.iter().take_while(|coefficient| coefficient[0] == 0.0).count();
        let rest = Self(self.0[at_origin..].to_vec());
        let guesses = rest.companion_eigenvalues()?;
        let (mut is_taken, mut roots) = (vec![false; guesses.len()], Vec::new());
        for seed in 0..guesses.len() {
            if is_taken[seed] || guesses[seed].im < 0.0 {
                continue;
            }
            let (root, members) = (1..=guesses.len()).rev().find_map(|count| {
                let members = nearest(&guesses, guesses[seed], count, &is_taken)?;
                let sum: Complex = members.iter().map(|&member| guesses[member]).sum();
                let root = rest.polished(sum / count as f64, count)?;
                // From the middle of several roots, Newton's method may run to a repeated one elsewhere.
                let around = nearest(&guesses, root.value, count, &vec![false; guesses.len()])?;
                (count == 1 || around.iter().all(|one| members.contains(one))).then_some((root, members))
            })?;
            members.into_iter().for_each(|member| is_taken[member] = true);
            roots.push(root);
            roots.extend((root.value.im != 0.0).then(|| Root { value: root.value.conj(), ..root }));
        }
        let found: usize = roots.iter().map(|root| root.multiplicity).sum();
        roots.extend((at_origin > 0).then_some(Root {
            value: Complex::ZERO,
            multiplicity: at_origin,
            error: 0.0,
        }));
        (found == guesses.len()).then_some(roots)
    }

    fn add_product(&mut self, sign: f64, a: &Self, b: &Self) {
        if a.0.is_empty() || b.0.is_empty() {
            return;
        }
        self.0.resize(self.0.len().max(a.0.len() + b.0.len() - 1), [0.0; 2]);
        for (power, first) in a.0.iter().enumerate() {
            for (sum, second) in self.0[power..].iter_mut().zip(&b.0) {
                *sum = [sum[0] + sign * first[0] * second[0], sum[1] + first[1] * second[1]];
            }
        }
    }

    fn tidied(mut self) -> Self {
        for coefficient in self.0.iter_mut().filter(|[value, size]| value.abs() / size <= ROUNDING) {
            coefficient[0] = 0.0;
        }
        self.0.truncate(
            self.0.iter().rposition(|coefficient| coefficient[0] != 0.0).map_or(0, |last| last + 1),
        );
        self
    }

    /// In units in which the roots' product has size near 1.
    fn companion_eigenvalues(&self) -> Option<Vec<Complex>> {
        let n = self.0.len().saturating_sub(1);
        if n == 0 {
            return Some(Vec::new());
        }
        let unit =
            libm::ilogb(Some(self.0[0][0] / self.leading()).filter(|ratio| ratio.is_normal())?) / n as i32;
        let mut matrix = vec![0.0; n * n];
        for k in 1..=n {
            matrix[k - 1] = libm::scalbn(-self.0[n - k][0] / self.leading(), -unit * k as i32);
        }
        (1..n).for_each(|row| matrix[row * n + row - 1] = 1.0);
        Some(eigenvalues(&matrix, n)?.iter().map(|value| value * libm::scalbn(1.0, unit)).collect())
    }

    /// The first `count` Taylor coefficients at a point, each with its rounding error, by Horner's rule.
    fn taylor(&self, at: Complex, count: usize) -> Vec<(Complex, f64)> {
        let (mut terms, radius) = (vec![(Complex::ZERO, 0.0); count], at.norm());
        for &[value, size] in self.0.iter().rev() {
            let mut carried = (Complex::from(value), ROUNDING * size);
            for term in &mut terms {
                carried = std::mem::replace(term, (term.0 * at + carried.0, term.1 * radius + carried.1));
            }
        }
        terms
    }

    /// A root of multiplicity m is a simple root of the derivative of order m − 1, at which the lower ones vanish.
    fn polished(&self, mut at: Complex, multiplicity: usize) -> Option<Root> {
        let mut polishes = 0;
        loop {
            let terms = self.taylor(at, multiplicity + 1);
            let ((value, noise), slope) =
                (terms[multiplicity - 1], terms[multiplicity].0 * multiplicity as f64);
            let (step, error) = (value / slope.norm() * (slope.conj() / slope.norm()), noise / slope.norm());
            at -= step;
            polishes += 1;
            if step.norm() <= error || polishes == POLISHES {
                let terms = self.taylor(at, multiplicity);
                let clean = |part: f64| if part.abs() <= error { 0.0 } else { part };
                let value = Complex::new(clean(at.re), clean(at.im));
                let holds = terms.iter().all(|(value, noise)| value.norm() <= *noise);
                return holds.then_some(Root { value, multiplicity, error });
            }
        }
    }
}

/// The places of the `count` points nearest to a centre, of those that are not taken.
fn nearest(points: &[Complex], centre: Complex, count: usize, is_taken: &[bool]) -> Option<Vec<usize>> {
    let (mut chosen, distance) = (Vec::new(), |place: usize| (points[place] - centre).norm_sqr());
    for _ in 0..count {
        let free = (0..points.len()).filter(|place| !is_taken[*place] && !chosen.contains(place));
        chosen.push(free.min_by(|&a, &b| distance(a).total_cmp(&distance(b)))?);
    }
    Some(chosen)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Multiplies out roots, given as the upper of each pair with its multiplicity, and finds them again.
    fn assert_found(given: &[(f64, f64, usize)], unit: f64, within: f64) {
        let root =
            |&(re, im, multiplicity)| Root { value: Complex::new(re, im) * unit, multiplicity, error: 0.0 };
        let given: Vec<Root> = given.iter().map(root).collect();
        let typed = Polynomial::new(&Polynomial::from_roots(0.7, &given).coefficients());
        let mut found = typed.roots().unwrap_or_else(|| panic!("none for {given:?}"));
        found.retain(|root| root.value.im >= 0.0);
        assert_eq!(found.len(), given.len(), "{found:?}");
        for Root { value, multiplicity, .. } in given {
            let is_it = |one: &Root| {
                (one.value - value).norm() <= within * value.norm()
                    && one.multiplicity == multiplicity
                    && (one.value.re == 0.0, one.value.im == 0.0) == (value.re == 0.0, value.im == 0.0)
            };
            assert!(found.iter().any(is_it), "{value} is not in {found:?}");
        }
    }

    #[test]
    fn repeated_roots_are_found_as_repeated_in_any_units() {
        for unit in [1.0, 0.37, 3.1e-9, 4.7e8] {
            (1..=12).for_each(|times| assert_found(&[(-1.1, 0.0, times)], unit, 1e-12));
            assert_found(&[(0.0, 1.3, 3), (0.0, 0.0, 2)], unit, 1e-12);
            assert_found(&[(-0.1, 0.0, 3), (0.3, 0.0, 2), (-0.2, 0.7, 2), (1.0, 0.0, 1)], unit, 1e-10);
            assert_found(&[(-1.0, 0.0, 1), (-2.0, 0.0, 2), (-3.0, 0.0, 1), (-2.0, 1.0, 1)], unit, 1e-10);
        }
    }

    #[test]
    fn close_roots_and_far_ones_stay_apart() {
        assert_found(&[(-1.0, 0.0, 1), (-1.00001, 0.0, 1)], 1.0, 1e-9);
        assert_found(&[(-1.0, 1e-5, 1)], 1.0, 1e-9);
        assert_found(&[(-1e9, 0.0, 1), (-1e-7, 1e-6, 1), (-1.0, 0.0, 2)], 1.0, 1e-10);
        assert_found(&[(-1e-11, 1.0, 1)], 1.0, 1e-14);
        assert_found(&(1..=12).map(|k| (-f64::from(k), 0.0, 1)).collect::<Vec<_>>(), 1.0, 1e-6);
    }

    #[test]
    fn a_determinant_loses_the_terms_that_cancel() {
        let rows = [[&[0.1 + 0.2, 1.0][..], &[2.0]], [&[-1.0], &[-0.3, 1.0]]];
        let found =
            Polynomial::determinant(&rows.map(|row| row.map(Polynomial::new).to_vec())).coefficients();
        assert!((found[0] - 1.91).abs() < 1e-15 && found[1..] == [0.0, 1.0]);
    }
}
