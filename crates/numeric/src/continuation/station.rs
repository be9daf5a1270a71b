//! A point of a curve, and the geometry of the arc from one such point to the next.

/// A point is on an arc if it is within this share of the arc's length of it.
const BESIDE: f64 = 0.02;

#[derive(Clone, Debug)]
pub struct Station {
    pub at: Vec<f64>,
    /// In the unknowns' own units, and of length 1 in the scales.
    pub tangent: Vec<f64>,
    pub scales: Vec<f64>,
    /// Row by row: n rows of n + 1.
    pub jacobian: Vec<f64>,
    /// The sign of the determinant of the Jacobian bordered by the tangent. It changes where another curve crosses.
    pub orientation: f64,
    /// The logarithm of that determinant's size.
    pub log_determinant: f64,
}

impl Station {
    /// The same point, facing the other way.
    pub fn reversed(&self) -> Station {
        let tangent = self.tangent.iter().map(|entry| -entry).collect();
        Station { tangent, orientation: -self.orientation, ..self.clone() }
    }

    /// The bordered determinant, in units of that at another station: a test function for branch points.
    pub fn determinant_beside(&self, other: &Station) -> f64 {
        self.orientation * libm::exp((self.log_determinant - other.log_determinant).min(500.0))
    }

    /// The inner product in this station's scales.
    pub fn dot(&self, a: &[f64], b: &[f64]) -> f64 {
        self.scales.iter().enumerate().map(|(j, scale)| (a[j] / scale) * (b[j] / scale)).sum()
    }

    pub fn distance(&self, a: &[f64], b: &[f64]) -> f64 {
        self.scales.iter().enumerate().map(|(j, scale)| ((a[j] - b[j]) / scale).powi(2)).sum::<f64>().sqrt()
    }

    /// How far ahead a point lies, along the tangent.
    pub fn ahead(&self, point: &[f64]) -> f64 {
        let term = |(j, scale): (usize, &f64)| (self.tangent[j] / scale) * ((point[j] - self.at[j]) / scale);
        self.scales.iter().enumerate().map(term).sum()
    }

    /// The angle between the tangent and a direction.
    pub fn angle(&self, direction: &[f64]) -> f64 {
        let cosine = self.dot(&self.tangent, direction) / self.dot(direction, direction).sqrt();
        libm::acos(cosine.clamp(-1.0, 1.0))
    }

    /// The point of Hermite's cubic to `next` that lies a `share` of the way ahead.
    pub fn towards(&self, next: &Station, share: f64) -> Vec<f64> {
        let (length, rest) = (self.ahead(&next.at), 1.0 - share);
        let stretch = 1.0 / self.dot(&self.tangent, &next.tangent);
        let entry = |j: usize| {
            let chord = next.at[j] - self.at[j];
            let bends = [length * self.tangent[j] - chord, chord - length * stretch * next.tangent[j]];
            self.at[j] + share * (chord + rest * (rest * bends[0] + share * bends[1]))
        };
        (0..self.at.len()).map(entry).collect()
    }

    /// The direction of that cubic there, of no particular length.
    pub fn heading(&self, next: &Station, share: f64) -> Vec<f64> {
        let (length, rest) = (self.ahead(&next.at), 1.0 - share);
        let stretch = 1.0 / self.dot(&self.tangent, &next.tangent);
        let entry = |j: usize| {
            let ends = rest * (1.0 - 3.0 * share) * self.tangent[j]
                + share * (1.0 - 3.0 * rest) * stretch * next.tangent[j];
            ends + 6.0 * share * rest * (next.at[j] - self.at[j]) / length
        };
        (0..self.at.len()).map(entry).collect()
    }

    /// The share of the way to `next` at which the arc passes a point, if it does. A loop has closed when a later
    /// arc passes its first point.
    pub fn passes(&self, next: &Station, point: &[f64]) -> Option<f64> {
        let length = self.ahead(&next.at);
        let share = self.ahead(point) / length;
        let is_near = (-BESIDE..=1.0 + BESIDE).contains(&share)
            && self.distance(&self.at, point) <= 2.0 * length
            && self.distance(&self.towards(next, share), point) <= BESIDE * length;
        is_near.then_some(share)
    }
}
