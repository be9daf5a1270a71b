use super::*;
use std::convert::Infallible;

/// One equation in a plane: its value and gradient, and the scales.
struct Level(fn(f64, f64) -> [f64; 3], [f64; 2]);

impl Curve for Level {
    type Error = Infallible;

    fn evaluate(&mut self, at: &[f64], values: &mut [f64], jacobian: &mut [f64]) -> Result<(), Infallible> {
        [values[0], jacobian[0], jacobian[1]] = self.0(at[0], at[1]);
        Ok(())
    }

    fn scales(&self, _: &[f64]) -> Vec<f64> {
        self.1.to_vec()
    }
}

const CIRCLE: fn(f64, f64) -> [f64; 3] = |x, y| [x * x + y * y - 1.0, 2.0 * x, 2.0 * y];

fn walk_from(curve: &mut Level, guess: [f64; 2]) -> Walk {
    Walk::new(start(curve, &guess, &[0.0, 1.0], 1e-10).unwrap().unwrap(), Control::default())
}

#[test]
fn an_ellipse_in_any_units_closes_after_two_folds() {
    let mut curve = Level(|x, y| [1e18 * x * x + 1e-8 * y * y - 1.0, 2e18 * x, 2e-8 * y], [1e-9, 1e4]);
    let mut walk = walk_from(&mut curve, [1.2e-9, 0.0]);
    let (first, mut folds) = (walk.here.at.clone(), Vec::new());
    for count in 0.. {
        let left = walk.advance(&mut curve).unwrap().unwrap();
        if left.tangent[1] * walk.here.tangent[1] < 0.0 {
            let ends = locate(&mut curve, [&left, &walk.here], 1e-10, |_, at| Ok(at.tangent[1]));
            folds.push(ends.unwrap()[0].at.clone());
        }
        if count > 2 && left.passes(&walk.here, &first).is_some() {
            break;
        }
        assert!(count < 200);
    }
    assert_eq!(folds.len(), 2);
    for (fold, due) in folds.iter().zip([1e4, -1e4]) {
        assert!(fold[0].abs() < 1e-19 && (fold[1] - due).abs() < 1e-9, "{fold:?}");
    }
}

#[test]
fn the_determinant_changes_sign_where_two_curves_cross() {
    // (x − y²)(x + y − 2), followed along the parabola.
    let crossing = |x: f64, y: f64| {
        let (a, b) = (x - y * y, x + y - 2.0);
        [a * b, a + b, a - 2.0 * y * b]
    };
    let mut curve = Level(crossing, [1.0; 2]);
    let mut walk = walk_from(&mut curve, [0.0, 0.0]);
    let mut left = walk.here.clone();
    while left.orientation == walk.here.orientation {
        left = walk.advance(&mut curve).unwrap().unwrap();
    }
    let ends = locate(&mut curve, [&left, &walk.here], 1e-10, |_, at| Ok(at.determinant_beside(&left)));
    assert!(ends.unwrap().iter().any(|end| end.distance(&end.at, &[1.0, 1.0]) < 1e-7));
}

#[test]
fn a_step_records_its_prediction_and_corrections_at_right_angles() {
    let (mut curve, mut iterates) = (Level(CIRCLE, [1.0; 2]), Vec::new());
    let from = walk_from(&mut curve, [1.0, 0.0]).here;
    let to = step(&mut curve, &from, 0.6, 1e-10, Some(&mut iterates)).unwrap().unwrap();
    assert!(from.distance(&iterates[0], &[1.0, 0.6]) + from.distance(&iterates[1], &[0.82, 0.6]) < 1e-14);
    assert!(from.distance(&to.at, &[0.8, 0.6]) + from.distance(&to.tangent, &[-0.6, 0.8]) < 1e-9);
    assert!(step(&mut curve, &from, 1.5, 1e-10, None).unwrap().is_none());
}

#[test]
fn a_walk_stops_at_the_edge_of_the_domain() {
    let mut curve = Level(|x, y| [x - y + 0.0 * (1.0 - y).sqrt(), 1.0, -1.0], [1.0; 2]);
    let mut walk = walk_from(&mut curve, [0.0, 0.0]);
    while walk.advance(&mut curve).unwrap().is_some() {}
    assert!((walk.here.at[1] - 1.0).abs() < 1e-8);
}
