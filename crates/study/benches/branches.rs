//! Times the branches of equilibria of planar models, and default runs of them. `bench/parts/branches.mjs` reads the
//! lines: a name, then microseconds for the branches, for a run over the model's span, and for one over 0..10.

use lang::{Model, Run, Settings};
use numeric::Interval;
use std::hint::black_box;
use std::time::Instant;
use study::dynamics::branches::BranchesOver;
use study::{Study, Unlimited};

const ROUNDS: usize = 31;

/// The first parameter is varied.
const MODELS: [(&str, &str); 7] = [
    (
        "Brusselator",
        "B = 3 in 0.5..4; x' = 1 + x^2 y - (B + 1) x; y' = B x - x^2 y; x(0) = 1.5; y(0) = 3; t in 0..20",
    ),
    (
        "FitzHugh–Nagumo",
        "I = 0.5 in 0..2; v' = v - v^3/3 - w + I; w' = 0.08(v + 0.7 - 0.8w); v(0) = w(0) = 0; t in 0..100",
    ),
    (
        "Morris–Lecar",
        "I = 60 in -30..150; m = (1 + tanh((V + 1.2)/18))/2; n = (1 + tanh((V - 12)/17.4))/2
        V' = (I - 4 m (V - 120) - 8 w (V + 84) - 2(V + 60))/20; w' = (n - w) cosh((V - 12)/34.8)/15
        V(0) = -60; w(0) = 0; t in 0..200",
    ),
    (
        "Rosenzweig–MacArthur",
        "K = 4 in 0.1..10; x' = x(1 - x/K) - x y/(1 + x); y' = 2x y/(1 + x) - y; x(0) = y(0) = 1; t in 0..50",
    ),
    (
        "Stirred reactor",
        "D = 0.125 in 0..0.2; u' = -u + D(1 - u) exp(v); v' = -3v + 14D(1 - u) exp(v); u(0) = v(0) = 0; t in 0..20",
    ),
    (
        "Toggle switch",
        "a = 4 in 0..10; u' = a/(1 + v^2) - u; v' = a/(1 + u^2) - v; u(0) = 1; v(0) = 1.2; t in 0..20",
    ),
    (
        "Lotka–Volterra",
        "a = 1.1 in 0..3; r' = a r - 0.5 r f; f' = -0.75 f + 0.25 r f; r(0) = 3; f(0) = 1; t in 0..20",
    ),
];

fn run(model: &Model) {
    black_box(Run::new(model, &Settings::default()).unwrap().complete());
}

fn main() {
    for (name, text) in MODELS {
        let model = lang::compile(text).unwrap();
        let short = model.starting_from(0.0, model.initial_state(), (0.0, 10.0));
        let (parameter, (low, high)) = (&model.parameters()[0].name, model.parameters()[0].range.unwrap());
        let branches = || {
            let over = BranchesOver { parameter: parameter.clone(), range: Interval::new(low, high) };
            assert!(black_box(Study::new(model.clone(), &mut Unlimited).find(over)).unwrap().is_ok());
        };
        let works: [&dyn Fn(); 3] = [&branches, &|| run(&model), &|| run(&short)];
        let mut best = [f64::INFINITY; 3];
        for _ in 0..ROUNDS {
            for (work, best) in works.iter().zip(&mut best) {
                let start = Instant::now();
                work();
                *best = best.min(1e6 * start.elapsed().as_secs_f64());
            }
        }
        println!("{name}\t{}\t{}\t{}", best[0], best[1], best[2]);
    }
}
