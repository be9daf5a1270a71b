use ode::{Integrator, Options, Point, Solution, System};

use crate::{adaptive, assert_close, assert_ends};

type Function = fn(f64, &[f64]) -> f64;

/// The last unknown's slope is `force(t, y, sign of surface(t, y))`, and any other's is the next unknown.
pub struct Relay {
    pub surface: Function,
    pub force: fn(f64, &[f64], f64) -> f64,
    pub divisor: Function,
}

impl Relay {
    pub fn new(surface: Function, force: fn(f64, &[f64], f64) -> f64) -> Self {
        Relay { surface, force, divisor: |_, _| f64::NAN }
    }

    fn sign(&self, at: &Point) -> f64 {
        let value = (self.surface)(at.t, at.y);
        at.branches.map_or(if value == 0.0 { 0.0 } else { value.signum() }, |branches| branches[0])
    }

    fn solve(&mut self, y0: &[f64], end: f64, options: &Options) -> Solution {
        let mut run = Integrator::new(self, (0.0, end), y0, options).unwrap();
        run.advance(self, u64::MAX);
        run.finish()
    }
}

impl System for Relay {
    fn slope(&mut self, at: &Point, out: &mut [f64]) {
        let last = out.len() - 1;
        out[..last].copy_from_slice(&at.y[1..]);
        out[last] = (self.force)(at.t, at.y, self.sign(at));
    }
    fn switches(&self) -> usize {
        1
    }
    fn choose_branches(&mut self, at: &Point, out: &mut [f64]) {
        out[0] = self.sign(at);
    }
    fn margins(&mut self, at: &Point, out: &mut [f64]) {
        let (sign, value) = (self.sign(at), (self.surface)(at.t, at.y));
        out[0] = if sign == 0.0 { -value.abs() } else { sign * value };
    }
    fn divisors(&self) -> usize {
        1
    }
    fn divisor_values(&mut self, at: &Point, out: &mut [f64]) {
        out[0] = (self.divisor)(at.t, at.y);
    }
}

#[test]
fn a_short_pulse_is_not_stepped_over() {
    for options in adaptive() {
        let mut pulse = Relay::new(|t, _| (t - 5.0) * (5.000001 - t), |_, _, sign| 5e5 * (1.0 + sign));
        assert_close(pulse.solve(&[0.0], 10.0, &options).last()[0], 1.0, 1e-8);
    }
}

#[test]
fn a_relay_oscillates_for_ever() {
    for options in adaptive() {
        let solution = Relay::new(|_, y| y[0], |_, _, sign| -sign).solve(&[0.5, 0.0], 400.0, &options);
        assert_ends(&solution, "finished", 400.0, 0.0);
        assert_close(solution.last()[0], 0.5, 1e-9);
    }
}

#[test]
fn sliding_is_chatter() {
    for options in adaptive() {
        assert_ends(
            &Relay::new(|_, y| y[0], |_, _, sign| -sign).solve(&[1.0], 2.0, &options),
            "chatter",
            1.0,
            1e-9,
        );
        let mut lopsided = Relay::new(|_, y| y[0] - 1000.0, |_, _, sign| -0.999 - sign);
        assert_ends(&lopsided.solve(&[1001.999], 2.0, &options), "chatter", 1.0, 1e-7);
        // Dry friction takes 0.2 off each half swing, and the mass sticks after five.
        let mut friction = Relay::new(|_, y| y[1], |_, y, sign| -y[0] - 0.1 * sign);
        assert_ends(
            &friction.solve(&[1.05, 0.0], 30.0, &options),
            "chatter",
            5.0 * std::f64::consts::PI,
            1e-6,
        );
        assert_ends(
            &Relay::new(|_, y| y[0], |_, _, sign| -sign).solve(&[0.0], 2.0, &options),
            "finished",
            2.0,
            0.0,
        );
    }
}

#[test]
fn rounding_about_a_kink_is_not_chatter() {
    for options in adaptive() {
        let noise: Function = |t, _| t.sin().powi(2) + t.cos().powi(2) - 1.0;
        let mut kink =
            Relay::new(noise, |t, y, sign| sign * (t.sin().powi(2) + t.cos().powi(2) - 1.0) - y[0]);
        let solution = kink.solve(&[1.0], 5.0, &options.with_max_steps(5000));
        assert_ends(&solution, "finished", 5.0, 0.0);
    }
}

#[test]
fn a_divisor_may_not_pass_through_zero() {
    for (options, rtol) in adaptive().flat_map(|options| [1e-3, 1e-8].map(|rtol| (options.clone(), rtol))) {
        let options = options.with_tolerances(rtol, rtol / 100.0);
        let divided = |divisor, force| Relay { divisor, ..Relay::new(|_, _| 1.0, force) };
        let mut circle = divided(|_, y| y[0], |t, y, _| -t / y[0]);
        assert_ends(&circle.solve(&[1.0], 2.0, &options), "undefined", 1.0, 1e3 * rtol);
        let mut weak_pole = divided(|t, _| t - 1.3, |t, _, _| 1e-14 / (t - 1.3));
        assert_ends(&weak_pole.solve(&[1.0], 2.0, &options), "undefined", 1.3, 1e-12);
        let mut touching = divided(|_, y| y[0] * y[0], |_, y, _| -1.0 / (y[0] * y[0]));
        assert_ends(&touching.solve(&[1.0], 2.0, &options), "undefined", 1.0 / 3.0, 1e3 * rtol);
        let mut decaying = divided(|_, y| y[0], |_, y, _| -y[0]);
        assert_ends(&decaying.solve(&[1.0], 200.0, &options), "finished", 200.0, 0.0);
        let mut cotangent = divided(|t, _| (t + 1.0).tan(), |t, _, _| 1.0 / (t + 1.0).tan());
        assert_ends(&cotangent.solve(&[1.0], 2.0, &options), "finished", 2.0, 0.0);
    }
}
