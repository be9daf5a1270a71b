//! The numbers that define Radau IIA.

use crate::Complex;

const ROOT_6: f64 = 2.449489742783178;
pub const NODES: [f64; 3] = [(4.0 - ROOT_6) / 10.0, (4.0 + ROOT_6) / 10.0, 1.0];
pub const WEIGHTS: [f64; 3] = [(16.0 - ROOT_6) / 36.0, (16.0 + ROOT_6) / 36.0, 1.0 / 9.0];
pub const MATRIX: [[f64; 3]; 3] = [
    [(88.0 - 7.0 * ROOT_6) / 360.0, (296.0 - 169.0 * ROOT_6) / 1800.0, (-2.0 + 3.0 * ROOT_6) / 225.0],
    [(296.0 + 169.0 * ROOT_6) / 1800.0, (88.0 + 7.0 * ROOT_6) / 360.0, (-2.0 - 3.0 * ROOT_6) / 225.0],
    WEIGHTS,
];
pub const ERROR: [f64; 3] = [(-13.0 - 7.0 * ROOT_6) / 3.0, (-13.0 + 7.0 * ROOT_6) / 3.0, -1.0 / 3.0];

/// The eigenvalues of the inverse of the method's matrix, and the changes of basis that split Newton's
/// equations into one real system and one complex one.
pub const REAL: f64 = 3.637834252744496;
pub const COMPLEX: Complex = Complex::new(2.6810828736277523, -3.050430199247411);
pub const TO_STAGES: [[f64; 3]; 3] = [
    [0.09443876248897524, -0.1412552950209542, 0.03002919410514742],
    [0.2502131229653333, 0.20412935229379994, -0.3829421127572619],
    [1.0, 1.0, 0.0],
];
pub const FROM_STAGES: [[f64; 3]; 3] = [
    [4.178718591551904, 0.32768282076106237, 0.5233764454994495],
    [-4.178718591551904, -0.32768282076106237, 0.47662355450055044],
    [0.5028726349457868, -2.571926949855605, 0.5960392048282249],
];

/// The largest value in a step of `node_polynomial`, to which the interpolant's error is proportional.
pub const NODE_POLYNOMIAL_PEAK: f64 = 0.0183;

pub fn node_polynomial(theta: f64) -> f64 {
    theta * NODES.iter().map(|node| theta - node).product::<f64>()
}

/// One unknown's value at each stage.
pub type Triple = [f64; 3];

#[inline]
pub fn weigh(weights: &Triple, values: Triple) -> f64 {
    weights[0] * values[0] + weights[1] * values[1] + weights[2] * values[2]
}

#[inline]
pub fn transform(matrix: &[Triple; 3], values: Triple) -> Triple {
    [weigh(&matrix[0], values), weigh(&matrix[1], values), weigh(&matrix[2], values)]
}
