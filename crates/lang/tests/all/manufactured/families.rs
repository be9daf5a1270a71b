//! Problems for u(s), with s from 0 to 1.

use std::f64::consts::PI;

use libm::{atan, cos, erf, exp, floor, log, sin, sqrt, tanh};

use super::Dice;

pub struct Problem {
    pub text: String,
    pub values: Vec<(&'static str, f64)>,
    /// The value of u, and the size that its error is measured against.
    pub solution: Box<dyn Fn(f64) -> [f64; 2]>,
    /// How many times a relative error may be magnified.
    pub gain: f64,
    /// The length of the briefest thing that happens.
    pub briefest: f64,
}

impl Problem {
    fn new(text: &str, values: &[(&'static str, f64)], solution: impl Fn(f64) -> [f64; 2] + 'static) -> Self {
        Problem {
            text: text.into(),
            values: values.into(),
            solution: Box::new(solution),
            gain: 1.0,
            briefest: 1.0,
        }
    }
}

pub const FAMILIES: [fn(&mut Dice) -> Problem; 12] =
    [followed, trough, seed, pulse, train, spring, cycle, saddle, ball, refill, delayed, raised];

/// Prothero and Robinson's problem: a wave that attracts its neighbours, perhaps stiffly, or repels them.
fn followed(dice: &mut Dice) -> Problem {
    let k = if dice.one_in(3) { dice.between(0.0, 60.0) } else { -dice.decades(-1.0, 8.0) };
    let (w, a) = (dice.decades(0.0, 2.0), dice.between(-2.0, 2.0));
    let text = "y' = (S/T) (k (u - a - sin(w s)) + w cos(w s)); y(t0) = a S";
    let problem =
        Problem::new(text, &[("k", k), ("w", w), ("a", a)], move |s| [a + sin(w * s), 1.0 + a.abs()]);
    Problem { gain: exp(k).max(1.0), briefest: 1.0 / w, ..problem }
}

/// Falls by as many as 200 decades, and returns.
fn trough(dice: &mut Dice) -> Problem {
    let (d, w) = (dice.decades(0.5, 2.66), dice.between(2.0, 15.0));
    let text = "y' = -d w sin(2w s) y/T; y(t0) = S";
    let problem = Problem::new(text, &[("d", d), ("w", w)], move |s| [exp(-d * sin(w * s).powi(2)); 2]);
    Problem { briefest: 1.0 / (d * w), ..problem }
}

/// Logistic growth from next to nothing.
fn seed(dice: &mut Dice) -> Problem {
    let a = dice.decades(-100.0, -1.0);
    let k = -log(a) * dice.decades(0.0, 1.5);
    let text = "y' = k y (1 - u)/T; y(t0) = a S";
    let problem = Problem::new(text, &[("a", a), ("k", k)], move |s| [a / (a + (1.0 - a) * exp(-k * s)); 2]);
    Problem { briefest: 1.0 / k, ..problem }
}

/// A smooth pulse of area 1 in z, and its integral.
fn bell(dice: &mut Dice) -> (&'static str, fn(f64) -> f64) {
    match dice.between(0.0, 4.0) as u32 {
        0 => ("exp(-z^2)/sqrt(pi)", |z| erf(z) / 2.0),
        1 => ("0.5/cosh(z)^2", |z| tanh(z) / 2.0),
        2 => ("1/(pi (1 + z^2))", |z| atan(z) / PI),
        _ => ("0.5(1 + z^2)^-1.5", |z| z / sqrt(1.0 + z * z) / 2.0),
    }
}

fn pulse(dice: &mut Dice) -> Problem {
    let ((bell, area), c, w) = (bell(dice), dice.between(0.02, 0.98), dice.decades(-6.0, -1.0));
    let (a, k) = (dice.decades(-2.0, 0.5), dice.between(0.0, 5.0));
    let passed = move |s: f64| a * (area((s - c) / w) - area(-c / w));
    let values = [("c", c), ("w", w), ("a", a), ("k", k)];
    let problem = if dice.one_in(2) {
        let text = format!("z = (s - c)/w; y' = (a/w ({bell}) - k) y/T; y(t0) = S");
        Problem::new(&text, &values, move |s| [exp(passed(s) - k * s); 2])
    } else {
        let text = format!("z = (s - c)/w; y' = (S/T) (a/w) ({bell}); y(t0) = 0");
        Problem::new(&text, &values, move |s| [passed(s), a])
    };
    Problem { briefest: w, ..problem }
}

fn train(dice: &mut Dice) -> Problem {
    let ((bell, area), p) = (bell(dice), dice.decades(-2.0, -0.5));
    let w = (p * dice.decades(-4.0, -1.0)).max(1e-6);
    let text = format!("z = (mod(s, p) - p/2)/w; y' = (S/T/w) ({bell}); y(t0) = 0");
    let problem = Problem::new(&text, &[("p", p), ("w", w)], move |s| {
        let (whole, half) = (floor(s / p), area(p / 2.0 / w));
        [(2.0 * whole + 1.0) * half + area((s - (whole + 0.5) * p) / w), 1.0 + whole]
    });
    Problem { briefest: w, ..problem }
}

fn spring(dice: &mut Dice) -> Problem {
    let (w, k) = (dice.decades(0.5, 3.0), if dice.one_in(3) { 0.0 } else { dice.between(-5.0, 40.0) });
    let text = "y'' = -2k y'/T - (w^2 + k^2) y/T^2; y(t0) = S; y'(t0) = -k S/T";
    let problem = Problem::new(text, &[("w", w), ("k", k)], move |s| [exp(-k * s) * cos(w * s), exp(-k * s)]);
    Problem { briefest: 1.0 / w, ..problem }
}

/// A spiral out to a limit cycle, whose two unknowns have different units.
fn cycle(dice: &mut Dice) -> Problem {
    let (w, k) = (dice.decades(0.5, 2.5), dice.decades(0.0, 3.0));
    let (a, unit) = (dice.decades(-30.0, 0.5), dice.decades(-20.0, 20.0));
    let text = "v = x/R; g = k (1 - u^2 - v^2)\ny' = (S/T) (g u - w v); x' = (R/T) (g v + w u); y(t0) = a S; x(t0) = 0";
    let problem = Problem::new(text, &[("w", w), ("k", k), ("a", a), ("R", unit)], move |s| {
        let radius = a / sqrt(a * a + (1.0 - a * a) * exp(-2.0 * k * s));
        [radius * cos(w * s), radius]
    });
    Problem { briefest: 1.0 / w.max(k), ..problem }
}

/// The decaying mode beside a growing one.
fn saddle(dice: &mut Dice) -> Problem {
    let k = dice.decades(0.0, 1.8);
    let text = "y'' = (k/T)^2 y; y(t0) = S; y'(t0) = -k S/T";
    let problem = Problem::new(text, &[("k", k)], move |s| [exp(-k * s), exp(-k * s).max(1e-4)]);
    Problem { gain: exp(2.0 * k), briefest: 1.0 / k, ..problem }
}

/// Dropped from 1, it first lands at s = p. It is still bouncing at the end.
fn ball(dice: &mut Dice) -> Problem {
    let p = dice.decades(-2.0, -0.3);
    let r = 1.0 - p * dice.between(0.0, 1.0);
    let text = "y'' = -2S/(p T)^2; y(t0) = S; y'(t0) = 0\nwhen y falls to 0: y' := -r y'";
    let problem = Problem::new(text, &[("p", p), ("r", r)], move |s| {
        let (mut top, mut speed) = (0.0, 1.0);
        while s > top + speed * p {
            (top, speed) = (top + speed * p * (1.0 + r), speed * r);
        }
        [speed * speed - ((s - top) / p).powi(2), speed * speed]
    });
    Problem { briefest: p, ..problem }
}

/// Decays to a level, which may be very low, and is filled again.
fn refill(dice: &mut Dice) -> Problem {
    let (a, p) = (dice.decades(-30.0, -0.1), dice.decades(-1.5, -0.1));
    let k = -log(a) / p;
    let text = "y' = -k y/T; y(t0) = S\nwhen y falls to a S: y := S";
    let problem = Problem::new(text, &[("a", a), ("k", k)], move |s| [exp(-k * (s % p)); 2]);
    Problem { briefest: p.min(1.0 / k), ..problem }
}

/// Delayed feedback towards a wave. It is stable for k below π/2.
fn delayed(dice: &mut Dice) -> Problem {
    let (d, w, k) = (dice.decades(-2.0, -0.3), dice.decades(0.0, 2.0), dice.between(0.1, 2.5));
    let text = "lag = d T; history y = S (2 + sin(w (t - t0)/T)); y(t0) = 2S\n\
                y' = (S/T) (w cos(w s) - (k/d) (y(t - lag)/S - 2 - sin(w (s - d))))";
    let problem = Problem::new(text, &[("d", d), ("w", w), ("k", k)], move |s| [2.0 + sin(w * s), 2.0]);
    // The leading root's real part stays under half of k − π/2.
    Problem { gain: exp(0.5 * (k - PI / 2.0).max(0.0) / d), briefest: d.min(1.0 / w), ..problem }
}

/// A swing about a level far from 0, judged against the swing.
fn raised(dice: &mut Dice) -> Problem {
    let (a, w) = (dice.decades(0.0, 8.0), dice.decades(0.5, 2.0));
    let text = "y'' = -(w/T)^2 (y - a S); y(t0) = (a + 1) S; y'(t0) = 0";
    let problem = Problem::new(text, &[("a", a), ("w", w)], move |s| [a + cos(w * s), 1.0]);
    Problem { gain: a * w, briefest: 1.0 / w, ..problem }
}
