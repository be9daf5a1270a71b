//! Branches of cycles, against closed forms and the values of AUTO-07p that `docs/dynamics.md` lists.

use numeric::Interval;
use std::f64::consts::TAU;
use std::rc::Rc;
use study::dynamics::branches::words::Named;
use study::dynamics::branches::{Branches, BranchesOver};
use study::dynamics::cycles::branches::CycleEnd::{self, Closed, Doubling, Hopf, InfinitePeriod, Range};
use study::dynamics::cycles::branches::{CycleBranches, CycleBranchesOver, CycleDoubt};
use study::{Study, Unlimited};

/// Over the range of `p`.
fn follow(text: &str) -> (Rc<Branches>, Rc<CycleBranches>) {
    let model = lang::compile_open(text, &[]).unwrap();
    let (low, high) = model.parameters().iter().find(|one| one.name == "p").unwrap().range.unwrap();
    let (over, mut meter) =
        (BranchesOver { parameter: "p".into(), range: Interval::new(low, high) }, Unlimited);
    let mut study = Study::new(model, &mut meter);
    ((*study.find(over.clone()).unwrap()).clone().unwrap(), study.find(CycleBranchesOver(over)).unwrap())
}

/// r′ = g r and θ′ = w, where g and w are formulas in s = r².
fn polar(range: &str, g: &str, w: &str) -> Rc<CycleBranches> {
    follow(&format!("p = {range}; s = x^2 + y^2; g = {g}; w = {w}; x' = g x - w y; y' = g y + w x")).1
}

fn ends(found: &CycleBranches) -> Vec<[CycleEnd; 2]> {
    found.branches.iter().map(|branch| branch.ends).collect()
}

#[track_caller]
fn assert_points(found: Vec<(&str, f64)>, due: &[(&str, f64)]) {
    let agree = |(a, b): (&(&str, f64), &(&str, f64))| a.0 == b.0 && (a.1 - b.1).abs() < 1e-6;
    assert!(found.len() == due.len() && found.iter().zip(due).all(agree), "{found:?}");
}

#[track_caller]
fn assert_special(found: &CycleBranches, due: &[(&str, f64)]) {
    assert_points(found.bifurcations.iter().map(|one| (one.kind.name(), one.point.parameter)).collect(), due);
}

#[test]
fn a_subcritical_branch_turns_at_a_fold_and_becomes_stable() {
    let found = polar("0 in -0.5..0.5", "p + s - s^2", "1");
    assert_special(&found, &[("fold", -0.25)]);
    assert_eq!((ends(&found), &found.doubts[..]), (vec![[Hopf, Range]], &[][..]));
    let stretches = found.branches[0].stretches();
    assert_eq!(stretches.iter().map(|stretch| stretch.0).collect::<Vec<_>>(), [false, true]);
    for point in &found.branches[0].points {
        let s = point.cycle.extremes[0][1].powi(2);
        assert!((point.parameter + s - s * s).abs() < 1e-5 && (point.cycle.period - TAU).abs() < 1e-6);
    }
}

#[test]
fn units_do_not_matter() {
    let found = polar("0 in -5e-7..5e-7", "1e4 (1e6 p + 1e12 s - 1e24 s^2)", "1e4");
    assert_eq!(ends(&found), [[Hopf, Range]]);
    assert!((found.bifurcations[0].point.parameter / -0.25e-6 - 1.0).abs() < 1e-6);
}

#[test]
fn the_size_of_cycles_round_a_lone_equilibrium_does_not_matter() {
    for unit in [1e-9, 1e-4, 1e6, 1e10] {
        let found = polar("0 in -0.5..0.5", &format!("p + s/{unit:e}^2 - s^2/{unit:e}^4"), "1");
        assert_special(&found, &[("fold", -0.25)]);
        assert_eq!((ends(&found), &found.doubts[..]), (vec![[Hopf, Range]], &[][..]), "{unit}");
    }
}

#[test]
fn a_branch_between_two_hopf_points_is_followed_once() {
    let found = polar("0 in -2..2", "1 - p^2 - s", "1 + s");
    assert_eq!((ends(&found), found.bifurcations.len()), (vec![[Hopf, Hopf]], 0));
}

#[test]
fn branches_with_no_hopf_point_are_found_too() {
    assert_eq!(ends(&polar("1 in 1..2", "p - s", "1")), [[Range, Range]]);
    let isola = polar("0 in -1..1", "0.25 - p^2 - (s - 1)^2", "1");
    assert_eq!(ends(&isola), [[Closed, Closed]]);
    assert_special(&isola, &[("fold", -0.5), ("fold", 0.5)]);
}

#[test]
fn a_period_grows_without_bound_at_a_saddle_node_or_a_saddle() {
    let last = |found: &CycleBranches| {
        let [branch] = &found.branches[..] else { panic!("{:?}", ends(found)) };
        let side = branch.ends.iter().position(|&end| end == InfinitePeriod).expect("an infinite period");
        branch.points[side * (branch.points.len() - 1)].parameter
    };
    assert!((last(&polar("2 in 0.5..2", "1 - s", "p - y")) - 1.0).abs() < 1e-4);
    // The level p of the energy attracts, and at 0 it holds the saddle.
    let well = follow("p = -0.1 in -0.3..0.1; x' = y; y' = x - x^2 - y(y^2/2 - x^2/2 + x^3/3 - p)").1;
    assert!(last(&well).abs() < 1e-5);
    let lorenz = follow("p = 10 in 0..30; x' = 10(y - x); y' = x(p - z) - y; z' = x y - 8z/3").1;
    assert_eq!(ends(&lorenz), [[Hopf, InfinitePeriod]; 2]);
    assert!((lorenz.branches[0].points.last().unwrap().parameter - 13.92656).abs() < 2e-4);
    // Each keeps to its own wing, and does not go over to the figure of eight.
    let mut points = lorenz.branches.iter().flat_map(|branch| &branch.points);
    assert!(points.all(|point| point.cycle.extents()[0] < 12.0));
}

#[test]
fn a_centre_has_no_branch_of_cycles() {
    let hunt = follow("p = 1 in 0.5..2; x' = p x - x y; y' = x y - y").1;
    assert!(hunt.branches.is_empty() && matches!(hunt.doubts[..], [CycleDoubt::Family(_)]), "{hunt:?}");
    let found = follow("p = 1 in -1..2; x' = y; y' = p y - x").1;
    assert!(found.branches.is_empty() && matches!(found.doubts[..], [CycleDoubt::Family(_)]), "{found:?}");
}

#[test]
fn a_torus_is_born_where_a_pair_of_multipliers_leaves() {
    let circle = "g = 1 - x^2 - y^2; x' = g x - y; y' = g y + x; x(0) = 1; y(0) = 0";
    let pair = "a = p - 2g; u' = a u - 0.3v; v' = a v + 0.3u; u(0) = v(0) = 0.1";
    let found = follow(&format!("p = -0.5 in -0.5..0.4; {circle}; {pair}")).1;
    assert_special(&found, &[("torus", 0.0)]);
}

#[track_caller]
fn as_auto(text: &str, equilibria: &[(&str, f64)], cycles: &[(&str, f64)]) -> Rc<CycleBranches> {
    let (rests, found) = follow(text);
    assert_points(
        rests.bifurcations.iter().map(|one| (one.kind.name(), one.parameter)).collect(),
        equilibria,
    );
    assert_special(&found, cycles);
    found
}

fn morris_lecar(range: &str, [calcium, half, slope, rate]: [f64; 4]) -> String {
    format!(
        "p = 0 in {range}; u = (v - {half})/{slope}
        20v' = p - {calcium}(1 + tanh((v + 1.2)/18))(v - 120)/2 - 8w(v + 84) - 2(v + 60)
        w' = {rate} cosh(u/2) ((1 + tanh u)/2 - w)"
    )
}

#[test]
fn morris_lecar_agrees_with_auto() {
    let text = morris_lecar("0..300", [4.4, 2.0, 30.0, 0.04]);
    let hopfs = [("hopf", 93.8576184), ("hopf", 212.0188162)];
    let found = as_auto(&text, &hopfs, &[("fold", 88.2932505), ("fold", 216.8998014)]);
    assert_eq!(ends(&found), [[Hopf, Hopf]]);
    let text = morris_lecar("-30..150", [4.0, 12.0, 17.4, 0.067]);
    let rests = [("fold", -9.9490393), ("fold", 39.9631531), ("hopf", 97.6461640)];
    assert_eq!(ends(&as_auto(&text, &rests, &[("fold", 115.9487215)])), [[Hopf, InfinitePeriod]]);
}

#[test]
fn rossler_agrees_with_auto() {
    let text = "p = 2.5 in 2..4.15; x' = -y - z; y' = x + 0.2y; z' = 0.2 + z(x - p)";
    let found =
        as_auto(text, &[], &[2.8324450, 3.8373582, 4.1242147].map(|value| ("period-doubling", value)));
    assert_eq!(ends(&found), [[Range, Range], [Doubling, Range], [Doubling, Range]]);
    assert!(matches!(found.doubts[..], [CycleDoubt::Unfollowed(_)]));
}

#[test]
fn the_canards_of_fitzhugh_nagumo_agree_with_auto() {
    let text = "p = 0 in 0..2; v' = v - v^3/3 - w + p; w' = 0.08(v + 0.7 - 0.8w)";
    let found = as_auto(
        text,
        &[("hopf", 0.3312813), ("hopf", 1.4187187)],
        &[("fold", 0.3241785), ("fold", 1.4258215)],
    );
    assert_eq!(ends(&found), [[Hopf, Hopf]]);
}

#[test]
fn a_food_chain_agrees_with_auto() {
    let text = "p = 2 in 2..2.35; f = 5x/(1 + p x); g = 0.1y/(1 + 2y)
        x' = x(1 - x) - f y; y' = f y - g z - 0.4y; z' = g z - 0.01z";
    as_auto(text, &[("hopf", 2.1137865)], &[("period-doubling", 2.2908832)]);
}

#[test]
fn a_reactor_agrees_with_auto() {
    let text = "p = 0.22 in 0.2..0.26; r = p exp(z)
        x' = r(1 - x) - x; y' = r(1 - x - 0.04y) - y; z' = 8r(1 - x + 0.04y) - 2.55z";
    let hopfs = [0.2041845, 0.2298390, 0.2599579].map(|value| ("hopf", value));
    as_auto(text, &hopfs, &[0.2119033, 0.2136974, 0.2249621].map(|value| ("fold", value)));
}

#[test]
fn the_cycles_of_hodgkin_and_huxley_start_at_both_hopf_points() {
    let text = "p = 10 in 9.5..200
        v' = p - 120 m^3 h (v - 50) - 36 n^4 (v + 77) - 0.3(v + 54.4)
        m' = 0.1(v + 40)(1 - m)/(1 - exp(-(v + 40)/10)) - 4m exp(-(v + 65)/18)
        h' = 0.07(1 - h) exp(-(v + 65)/20) - h/(1 + exp(-(v + 35)/10))
        n' = 0.01(v + 55)(1 - n)/(1 - exp(-(v + 55)/10)) - 0.125n exp(-(v + 65)/80)";
    let found = follow(text).1;
    assert_eq!((ends(&found), &found.doubts[..]), (vec![[Hopf, Range]; 2], &[][..]));
}
