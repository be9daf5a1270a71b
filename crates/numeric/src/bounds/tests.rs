use std::f64::consts::PI;

use super::{Enclosure, Sweep};

fn range(low: f64, high: f64) -> Enclosure {
    Enclosure::between(low, high)
}

fn exp(x: Sweep) -> Sweep {
    x.exponential(x.range.monotone(libm::exp))
}

fn bell(t: Sweep, centre: f64, width: f64) -> Sweep {
    exp(-((t - Sweep::constant(centre)) / Sweep::constant(width)).square())
}

#[test]
fn ranges_are_exact() {
    assert_eq!(range(-2.0, 3.0) * range(-1.0, 4.0), range(-8.0, 12.0));
    assert_eq!(range(-2.0, 3.0).powf(6.0), range(0.0, 729.0));
    assert_eq!(range(-2.0, 3.0).powf(5.0), range(-32.0, 243.0));
    assert_eq!(range(-4.0, -2.0).powf(-1.0), range(-0.5, -0.25));
    assert_eq!(range(1.0, 2.0).sin(), range(libm::sin(1.0), 1.0));
    assert_eq!(range(3.0, 7.0).cos(), range(-1.0, 1.0));
    assert_eq!(range(-3.0, 3.0).hypot(range(4.0, 4.0)), range(4.0, 5.0));
    assert_eq!(range(-1.0, 1.0).atan2(range(1.0, 2.0)), range(-PI / 4.0, PI / 4.0));
}

#[test]
fn poles_and_overflows_have_infinite_ends() {
    assert_eq!(range(-1.0, 1.0).recip(), Enclosure::ALL);
    assert_eq!(range(-2.0, 0.0).recip(), range(f64::NEG_INFINITY, -0.5));
    assert_eq!(range(1.0, 2.0).tan(), Enclosure::ALL);
    assert_eq!(range(0.0, 0.0) * Enclosure::ALL, range(0.0, 0.0));
    let one = Sweep::constant(1.0);
    let switched_off = one / (one + exp(Sweep::line(800.0, 900.0)));
    assert_eq!((switched_off.range, switched_off.hidden), (range(0.0, 0.0), 0.0));
}

#[test]
fn a_gap_in_the_domain_is_remembered() {
    let root = range(-1.0, 4.0).powf(0.5);
    assert_eq!(root, Enclosure { low: 0.0, high: 2.0, has_gap: true });
    assert!((range(0.0, 0.0) * root + range(1.0, 2.0)).sin().has_gap);
    assert!(!range(0.0, 4.0).powf(0.5).has_gap);
    assert!((range(-2.0, -1.0).powf(0.5) + Enclosure::ALL).cos().is_empty());
}

#[test]
fn terms_that_move_together_cancel() {
    let t = Sweep::line(4.99, 5.01);
    let expanded = t.square() - Sweep::constant(10.0) * t + Sweep::constant(25.0);
    assert!(expanded.range.low.abs() < 1e-12 && (expanded.range.high - 1e-4).abs() < 1e-12);
}

#[test]
fn a_pulse_is_hidden_whatever_its_background_until_it_is_resolved() {
    let hidden = |from: f64, to: f64| {
        let t = Sweep::line(from, to);
        let background = Sweep::constant(1e6) * t.exponential(t.range.sin());
        (background + Sweep::constant(3.0) * bell(t, 5.0, 1e-4)).hidden
    };
    assert_eq!(hidden(4.5, 5.5), 3.0);
    assert_eq!(hidden(3.5, 4.5), 0.0);
    assert_eq!(hidden(5.0 - 1e-4, 5.0 + 1e-4), 0.0);
}

/// Each formula is sampled by giving it a stretch of no length.
#[test]
fn every_value_on_a_stretch_is_enclosed() {
    let formulas: [fn(Sweep, Sweep) -> Sweep; 9] = [
        |x, y| x * y - x.square() + y * y * y,
        |x, y| (x - y) / (x * y + Sweep::constant(0.3)),
        |x, y| x.exponential(x.range.sin()) * y.exponential(y.range.cos()) - x,
        |x, y| x.tan() + y,
        |x, y| x.pow(y),
        |x, y| x.pow(Sweep::constant(7.0)) + y.pow(Sweep::constant(-2.0)) * x.pow(Sweep::constant(0.3)),
        |x, y| x.hypot(y) - x,
        |x, y| x.atan2(y),
        |x, y| (x * y).on_domain(-1.0, 1.0, libm::acos) + bell(x, 1.0, 0.1),
    ];
    for draw in 1..3000 {
        let [a, b, c, d, bend] =
            [2.0, 3.0, 5.0, 7.0, 11.0_f64].map(|p| 2.0 * (f64::from(draw) * p.sqrt()).fract() - 1.0);
        let length = 4.0 / f64::from(1 << (draw % 8));
        let (x0, x1, y0, y1, bend) =
            (4.0 * a, 4.0 * a + length * b, 4.0 * c, 4.0 * c + length * d, length * bend);
        for (index, formula) in formulas.iter().enumerate() {
            let bound = formula(Sweep::line(x0, x1), Sweep::arc(y0, y1, range(bend, bend))).range;
            for s in (0..=16).map(|k| f64::from(k) / 16.0) {
                let (x, y) = (x0 + s * (x1 - x0), y0 + s * (y1 - y0) - 0.5 * bend * s * (1.0 - s));
                let value = formula(Sweep::constant(x), Sweep::constant(y)).range;
                let is_near = bound.distance_to(value.low) <= 1e-9 * (1.0 + value.low.abs());
                let holds = if value.is_empty() { bound.has_gap } else { is_near };
                assert!(holds, "formula {index}, draw {draw}: {value:?} is not in {bound:?}");
            }
        }
    }
}

#[test]
fn special_functions_stay_within_their_bounds() {
    use crate::polygamma::polygamma;
    type Function = fn(f64) -> f64;
    for (from, to) in [(0.2, 3.0), (1.4, 1.5), (4.0, 9.0), (-0.9, -0.1), (-1.7, -1.2), (-2.5, 0.5)] {
        let x = Sweep::line(from, to);
        let functions: [(Sweep, Function); 6] = [
            (x.gamma(), libm::tgamma),
            (x.polygamma(0), |x| polygamma(0, x)),
            (x.polygamma(1), |x| polygamma(1, x)),
            (x.even_power(2.0 / 3.0), |x| libm::cbrt(x * x)),
            (x.odd_power(1.0 / 3.0), libm::cbrt),
            (x.odd_power(-1.0 / 3.0), |x| 1.0 / libm::cbrt(x)),
        ];
        for (bounds, function) in functions {
            let mut values = (1..101).map(|k| function(from + (to - from) * f64::from(k) / 101.0));
            assert!(values.all(|value| bounds.range.contains(value)), "{bounds:?} from {from} to {to}");
        }
    }
    assert_eq!(Sweep::line(3.0, 5.0).gamma().range, range(2.0, 24.0));
}
