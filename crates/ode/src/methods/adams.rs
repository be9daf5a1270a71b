//! The fourth-order Adams–Bashforth method, alone or with the Adams–Moulton corrector (PECE).

use super::scheme::{Combination, Scheme, SchemeError};

/// The weights of the slopes at the last four mesh points, newest first.
const PREDICTOR: [f64; 4] = [55.0 / 24.0, -59.0 / 24.0, 37.0 / 24.0, -9.0 / 24.0];
/// The same, and the weight of the slope at the predicted point.
const CORRECTOR: ([f64; 3], f64) = ([19.0 / 24.0, -5.0 / 24.0, 1.0 / 24.0], 9.0 / 24.0);
/// Milne's estimate: the corrector's error is about this times corrector less predictor.
pub const MILNE: f64 = 19.0 / 270.0;

pub fn scheme(corrects: bool) -> Result<Scheme, SchemeError> {
    let row = |slopes: &[f64], stages: &[f64]| Combination {
        values: vec![1.0],
        slopes: slopes.into(),
        stages: stages.into(),
    };
    match corrects {
        true => Scheme::new(vec![(1.0, row(&PREDICTOR, &[]))], row(&CORRECTOR.0, &[CORRECTOR.1])),
        false => Scheme::new(Vec::new(), row(&PREDICTOR, &[])),
    }
}
