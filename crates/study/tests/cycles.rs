//! Closed orbits, against closed forms and published periods.

use numeric::Interval;
use std::f64::consts::{PI, TAU};
use std::rc::Rc;
use study::dynamics::cycles::Stability::{self, Attracting, Family, Repelling, Saddle, SemiStable};
use study::dynamics::cycles::{Cycle, CycleNear, CyclesIn, Near};
use study::dynamics::plane::Plane;
use study::dynamics::unsuited::Unsuited;
use study::{Halt, Meter, Quantity, Study, Unlimited};

const VAN_DER_POL: f64 = 6.663286859323;
const LORENZ: &str = "x' = 10(y - x); y' = x(28 - z) - y; z' = x y - 8z/3";

fn study(text: &str) -> Study<'static> {
    Study::new(lang::compile_open(text, &[]).unwrap(), Box::leak(Box::new(Unlimited)))
}

fn near(text: &str) -> Rc<Near> {
    study(text).find(CycleNear).unwrap()
}

#[track_caller]
fn cycle(text: &str, period: f64, stability: Stability) -> Cycle {
    let Near::Found(cycle) = &*near(text) else { panic!("{text}: {:?}", near(text)) };
    assert!((cycle.period / period - 1.0).abs() < 1e-7, "{text}: {}", cycle.period);
    assert_eq!(cycle.stability, stability, "{text}: {:?}", cycle.multipliers);
    cycle.clone()
}

/// r′ = g r and θ′ = 1, where g is a formula in s = r².
fn polar(g: &str) -> String {
    format!("s = x^2 + y^2; g = {g}; x' = g x - y; y' = g y + x")
}

#[track_caller]
fn assert_multipliers(cycle: &Cycle, powers: &[f64]) {
    assert_eq!(cycle.multipliers.len(), powers.len());
    for (value, power) in cycle.multipliers.iter().zip(powers) {
        assert!((value.re.ln() - power).abs() < 1e-6 && value.im == 0.0, "{:?}", cycle.multipliers);
    }
}

#[test]
fn a_circle_has_its_multiplier_however_hard_it_attracts_or_repels() {
    for (rate, stability) in [(1e-4, Attracting), (1.0, Attracting), (-1.0, Repelling), (-30.0, Repelling)] {
        for start in [0.3, 1.0, 1.4] {
            let text = format!("{}; x(0) = {start}; y(0) = 0", polar(&format!("{rate} (1 - s)")));
            let found = cycle(&text, TAU, stability);
            assert_multipliers(&found, &[-2.0 * TAU * rate]);
            assert!(
                found.extremes.iter().flatten().all(|end| (end.abs() - 1.0).abs() < 3e-5),
                "{:?}",
                found.extremes
            );
        }
    }
}

#[test]
fn van_der_pol_has_its_period_in_any_units_and_when_stiff() {
    cycle("x'' = -(1 - x^2) x' - x; x(0) = 1.9; x'(0) = 0", VAN_DER_POL, Repelling);
    for (length, rate) in [(1.0, 1.0), (1e-9, 1e7), (1e8, 1e-9)] {
        let text = format!(
            "L = {length:e}; w = {rate:e}; u = x/L - 100; x'' = w (1 - u^2) x' - w^2 L u; x(0) = 100.5L; x'(0) = 0"
        );
        cycle(&text, VAN_DER_POL / rate, Attracting);
    }
    for (mu, period) in [(10.0_f64, 19.07836957), (100.0, 162.8370711), (1000.0, 1614.401126)] {
        cycle(&format!("x'' = {mu}(1 - x^2) x' - x; x(0) = 0.5; x'(0) = 0"), period, Attracting);
        cycle(&format!("x'' = -{mu}(1 - x^2) x' - x; x(0) = 0.5; x'(0) = 0"), period, Repelling);
    }
}

#[test]
fn cycles_in_space_may_be_saddles() {
    let circle = polar("1 - s") + "; x(0) = 1.02; y(0) = 0; z(0) = 0.01";
    assert_multipliers(&cycle(&format!("{circle}; z' = -5z"), TAU, Attracting), &[-2.0 * TAU, -5.0 * TAU]);
    assert_multipliers(&cycle(&format!("{circle}; z' = 3z"), TAU, Saddle), &[3.0 * TAU, -2.0 * TAU]);
    // Viswanath's orbit AB.
    let found = cycle(&format!("{LORENZ}; x(0) = -13.8; y(0) = -19.6; z(0) = 27"), 1.5586522107162, Saddle);
    assert!((found.multipliers[0].re - 4.712947).abs() < 1e-5);
}

#[test]
fn an_orbit_is_run_once_and_a_doubled_one_is_not_halved() {
    let period = |c: f64| {
        let text = format!("x' = -y - z; y' = x + 0.2y; z' = 0.2 + z(x - {c}); x(0) = y(0) = z(0) = 1");
        let Near::Found(cycle) = &*near(&text) else { panic!("{c}") };
        assert_eq!(cycle.stability, Attracting);
        (cycle.period / 5.77).round()
    };
    assert_eq!([2.5, 2.82, 2.85, 3.5, 4.0].map(period), [1.0, 1.0, 2.0, 2.0, 4.0]);
}

#[test]
fn an_orbit_of_a_family_is_no_limit_cycle() {
    cycle("x'' = -4x; x(0) = 1; x'(0) = 0", PI, Family);
    // 4 K(sin 45°).
    cycle("x'' = -sin x; x(0) = pi/2; x'(0) = 0", 7.416298709205, Family);
    cycle("x'' = -sign(x); x(0) = 2; x'(0) = 0", 8.0, Family);
    cycle("x' = -y; y' = x; z' = 0; x(0) = 1; y(0) = 0; z(0) = 3", TAU, Family);
    for start in [1.01, 2.0, 2.5, 3.0, 3.5, 5.0, 6.0, 40.0] {
        let text = format!("x' = x - x y; y' = x y - y; x(0) = {start}; y(0) = min({start}, 6)");
        assert!(matches!(&*near(&text), Near::Found(cycle) if cycle.stability == Family), "{start}");
    }
}

#[test]
fn a_multiplier_of_one_is_decided_by_the_neighbours() {
    cycle(&(polar("(1 - s)^2") + "; x(0) = 0.5; y(0) = 0"), TAU, SemiStable);
    cycle(&(polar("(1 - s)^3") + "; x(0) = 0.5; y(0) = 0"), TAU, Attracting);
}

#[test]
fn a_jump_in_the_field_counts_in_the_multiplier() {
    // Each half turn is a damped swing about ±1, which shrinks a difference by the same factor.
    let half = PI / 0.99_f64.sqrt();
    let found = cycle("x'' + 0.2x' + x = sign(x'); x(0) = 1; x'(0) = 1", 2.0 * half, Attracting);
    assert!((found.multipliers[0].re - (-0.2 * half).exp()).abs() < 1e-4);
}

#[test]
fn spirals_tori_and_chaos_are_not_cycles() {
    for text in [
        "x'' + 0.001x' + x = 0; x(0) = 1; x'(0) = 0",
        "x'' + 1e-12x' + x = 0; x(0) = 1; x'(0) = 0",
        "x'' - 0.01x' + x = 0; x(0) = 1; x'(0) = 0",
        "x'' + x'^3 + x = 0; x(0) = 0.01; x'(0) = 0",
        "x'' + 0.01x' + sin x = 0; x(0) = 8; x'(0) = 0",
        "x'' = -x; y'' = -2y; x(0) = y(0) = 1; x'(0) = y'(0) = 0",
        "x' = x^2; y' = 1; x(0) = y(0) = 1",
        "x' = -x; x(0) = 1",
        &format!("{LORENZ}; x(0) = y(0) = z(0) = 1"),
    ] {
        assert!(matches!(*near(text), Near::NotFound), "{text}: {:?}", near(text));
    }
    assert!(matches!(*near("x'' = (1 - x^2) x' - x; x(0) = 0; x'(0) = 0"), Near::AtRest));
}

#[test]
fn a_model_that_is_no_flow_is_told_why() {
    for (text, due) in [
        ("x' = -x(t - 2); x(0) = 1", Unsuited::Delays),
        ("x'' = cos t - x; x(0) = 1; x'(0) = 0", Unsuited::Forcing),
        ("x' = 1; x(0) = 0; when x crosses 1: x := 0", Unsuited::Events),
        ("for k in 1..21: u[k]' = -u[k]", Unsuited::TooManyUnknowns(21)),
    ] {
        assert!(matches!(*near(text), Near::Unsuited(reason) if reason == due), "{text}");
    }
}

#[test]
fn a_search_can_be_called_off() {
    struct Brief(u32);
    impl Meter for Brief {
        fn proceed(&mut self, _: f64) -> bool {
            self.0 += 1;
            self.0 < 5
        }
    }
    let (model, mut meter) = (study(&format!("{LORENZ}; x(0) = y(0) = z(0) = 1")).model, Brief(0));
    assert!(matches!(Study::new(model, &mut meter).find(CycleNear), Err(Halt::Interrupted)));
    assert_eq!(meter.0, 5);
}

/// Each cycle in the square from −4 to 4, as its greatest x in thousandths.
fn portrait(text: &str) -> Vec<(i32, Stability)> {
    let mut study = study(text);
    let axes = ["y", "x"].map(|name| Quantity::new(&study.model, name).unwrap());
    let plane = Plane::new(&study.model, &axes, [Interval::new(-4.0, 4.0); 2]).unwrap();
    let found = study.find(CyclesIn(plane)).unwrap();
    assert!(!found.is_cut_short, "{text}");
    found.cycles.iter().map(|cycle| ((1e3 * cycle.extremes[0][1]).round() as i32, cycle.stability)).collect()
}

#[test]
fn a_portrait_has_all_its_nested_cycles() {
    let nested = [(1000, Attracting), (2000, Repelling), (3000, Attracting)];
    assert_eq!(portrait(&polar("(1 - s)(4 - s)(9 - s)/50")), nested);
    assert_eq!(portrait(&polar("(1 - s)(4 - s)(9 - s)")), nested);
    assert_eq!(portrait(&polar("(1 - s)(1.0201 - s)")), [(1000, Attracting), (1010, Repelling)]);
    assert_eq!(portrait(&polar("(1 - s)^2")), [(1000, SemiStable)]);
    assert_eq!(portrait(&polar("0.0004 - s")), [(20, Attracting)]);
    assert_eq!(portrait("x' = -10(y + x - x^3/3); y' = x/10"), [(2014, Repelling)]);
}

#[test]
fn a_portrait_of_spirals_has_none_and_a_family_has_one() {
    assert_eq!(portrait("x' = y; y' = -x - 0.001y"), []);
    assert_eq!(portrait("x' = y; y' = -x - y^3"), []);
    assert_eq!(portrait("x' = y; y' = x - x^3 - 0.1y"), []);
    for text in ["x' = y; y' = -x", "x' = x - x y; y' = x y - y"] {
        assert!(matches!(portrait(text)[..], [(_, Family)]), "{text}: {:?}", portrait(text));
    }
}
