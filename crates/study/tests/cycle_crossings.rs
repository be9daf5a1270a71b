//! The cycles of a portrait that are taken from known branches, against those that a search finds.

use numeric::Interval;
use study::dynamics::branches::BranchesOver;
use study::dynamics::cycles::branches::{Crossing, CycleBranchesOver, CyclesAt};
use study::dynamics::cycles::{Cycle, CyclesIn};
use study::dynamics::plane::Plane;
use study::{Meter, Quantity, Study};

/// Every run reports at least once, so this counts work without a clock.
struct Reports(u32);

impl Meter for Reports {
    fn proceed(&mut self, _: f64) -> bool {
        self.0 += 1;
        true
    }
}

/// Holds the two together at even steps of `p`, and gives how many times more work the search took.
fn saving(equations: &str, range: [f64; 2], window: [[f64; 2]; 2]) -> f64 {
    let model = |value: f64| lang::compile_open(&format!("p = {value}; {equations}"), &[]).unwrap();
    let range = Interval::from(range);
    let over = CycleBranchesOver(BranchesOver { parameter: "p".into(), range });
    let branches = Study::new(model(range.at(0.8)), &mut Reports(0)).find(over).unwrap();
    let (mut taking, mut searching) = (Reports(0), Reports(0));
    for value in range.grid(28) {
        let model = model(value);
        let axes = ["x", "y"].map(|name| Quantity::new(&model, name).unwrap());
        let plane = Plane::new(&model, &axes, window.map(Interval::from)).unwrap();
        let at = CyclesAt(Crossing { branches: branches.clone(), range, value }, plane.clone());
        let taken = Study::new(model.clone(), &mut taking).find(at).unwrap();
        let sought = Study::new(model, &mut searching).find(CyclesIn(plane)).unwrap();
        let agree = |(a, b): (&Cycle, &Cycle)| {
            a.stability == b.stability
                && (a.period / b.period - 1.0).abs() < 1e-7
                && (a.extents()[0] / b.extents()[0] - 1.0).abs() < 1e-4
        };
        assert_eq!(taken.cycles.len(), sought.cycles.len(), "at {value}");
        assert!(taken.cycles.iter().zip(&sought.cycles).all(agree), "at {value}");
    }
    f64::from(searching.0) / f64::from(taking.0)
}

#[test]
fn they_are_the_same_through_a_hopf_point_and_a_fold_for_less_work() {
    let bautin = "s = x^2 + y^2; x' = (p + s - s^2) x - y; y' = (p + s - s^2) y + x";
    let brusselator = "x' = 1 + x^2 y - (p + 1) x; y' = p x - x^2 y";
    let savings = [
        saving(bautin, [-0.4, 0.3], [[-4.2, 4.2], [-2.0, 2.0]]),
        saving(brusselator, [1.0, 3.0], [[0.0, 4.0], [0.0, 5.0]]),
    ];
    assert!(savings.iter().all(|&saving| saving > 2.0), "{savings:?}");
}

#[test]
fn they_are_the_same_on_a_relaxation_oscillator_and_on_an_isola() {
    saving("x' = x - x^3/3 - y + p; y' = 0.08 (x + 0.7 - 0.8 y)", [0.0, 2.0], [[-2.5, 2.5], [-1.0, 3.0]]);
    saving(
        "s = x^2 + y^2; g = 0.2 - p^2 - (s - 1)^2; x' = g x - y; y' = g y + x",
        [-0.7, 0.5],
        [[-2.0, 2.0]; 2],
    );
}
