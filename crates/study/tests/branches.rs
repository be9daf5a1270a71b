//! Branches and their special points, against closed forms and AUTO.

use lang::Unvaried;
use numeric::{Interval, split_mix};
use std::rc::Rc;
use study::dynamics::branches::words::Named;
use study::dynamics::branches::{Branches, BranchesOver, Doubt, End, Kind, Stability};
use study::dynamics::unsuited::Unsuited;
use study::{Halt, Meter, Study, Unlimited};

fn question(model: &lang::Model) -> BranchesOver {
    let (low, high) = model.parameters()[0].range.unwrap();
    BranchesOver { parameter: model.parameters()[0].name.clone(), range: Interval::new(low, high) }
}

/// Over the first parameter.
fn sought(text: &str) -> Result<Rc<Branches>, Unsuited> {
    let model = lang::compile_open(text, &[]).unwrap();
    (*Study::new(model.clone(), &mut Unlimited).find(question(&model)).unwrap()).clone()
}

/// Holds a model to these special points and no others, and to no doubts.
fn having(text: &str, due: &[(&str, f64)]) -> Rc<Branches> {
    let found = sought(text).unwrap();
    let got: Vec<_> = found.bifurcations.iter().map(|one| (one.kind.name(), one.parameter)).collect();
    let agrees = |(got, due): (&(&str, f64), &(&str, f64))| {
        got.0 == due.0 && (got.1 - due.1).abs() <= 1e-7 * due.1.abs()
    };
    assert!(got.len() == due.len() && got.iter().zip(due).all(agrees), "{text}: {got:?}");
    assert_eq!(found.doubts, [], "{text}");
    found
}

fn hopf_kinds(found: &Branches) -> Vec<Option<bool>> {
    let kind =
        |kind| if let Kind::Hopf { is_supercritical, .. } = kind { Some(is_supercritical) } else { None };
    found.bifurcations.iter().filter_map(|one| kind(one.kind)).collect()
}

#[test]
fn every_point_of_a_pitchfork_is_at_rest_with_its_true_stability() {
    let found = having("r = 0 in -1..1; x' = r x - x^3", &[("branch", 0.0)]);
    assert_eq!(found.branches.len(), 2);
    assert!(found.branches.iter().any(|branch| branch.pieces[0].course() == [1.0, 0.0, 1.0]));
    for piece in found.branches.iter().flat_map(|branch| &branch.pieces) {
        for point in piece.outline() {
            let (x, r) = (point[0], point[1]);
            let sign = if piece.stability == Stability::Stable { -1.0 } else { 1.0 };
            assert!((r * x - x * x * x).abs() < 1e-5 && sign * (r - 3.0 * x * x) > -1e-6, "{point:?}");
        }
    }
}

#[test]
fn folds_and_branch_points_are_found_in_any_units_and_at_the_ends_of_the_range() {
    let fold = 2e-9 / 27_f64.sqrt();
    having("a = 0 in -1e-9..1e-9; x' = a + x - 1e18 x^3", &[("fold", -fold), ("fold", fold)]);
    having("p = 1 in 0..2; S' = 0.02(1e6 - S) - p S I/1e6; I' = p S I/1e6 - 0.52 I", &[("branch", 0.52)]);
    having("a = 1 in 0..10; u' = a/(1 + v^2) - u; v' = a/(1 + u^2) - v", &[("branch", 2.0)]);
    having("p = 0 in -1..1; x' = p x + x^3 - x^5", &[("fold", -0.25), ("fold", -0.25), ("branch", 0.0)]);
    having("H = 0 in 0..0.25; P' = P(1 - P) - H", &[("fold", 0.25)]);
    having("r = 0 in 0..1; x' = r x - x^3", &[("branch", 0.0)]);
    having("p = 0 in -1..1; x' = p - x^3", &[]);
}

#[test]
fn rescaling_unknowns_time_and_parameter_changes_no_special_point_or_doubt() {
    // The range of P, and the rates of X, Y and Z, or their next values if it is a map.
    let models = [
        (
            "-0.5..0.5",
            false,
            "(P + X^2 + Y^2 - (X^2 + Y^2)^2) * X - Y; (P + X^2 + Y^2 - (X^2 + Y^2)^2) * Y + X",
        ),
        ("-1..1", false, "P*X + X^3 - X^5"),
        ("-2..2", false, "P*X^2 - X^3"),
        ("-1..1", false, "Y; sign(Y) - P*Y - X"),
        ("-1..1", false, "Y; P*X - X^3 - 0.3Y"),
        ("0.1..1", false, "P*X*(1 - X/10) - X^2/(1 + X^2)"),
        ("0..3", false, "X*Y - X; P - Y - X*Y"),
        ("0..10", false, "P/(1 + Y^2) - X; P/(1 + X^2) - Y"),
        ("0..0.2", false, "P*(1 - X)*exp(Y) - X; 14P*(1 - X)*exp(Y) - 3Y"),
        ("0..2", false, "0.02(1 - X) - P*X*Y; P*X*Y - 0.52Y; 0.5Y - 0.02Z"),
        ("0..30", false, "10(Y - X); X*(P - Z) - Y; X*Y - 8Z/3"),
        ("-0.5..3", true, "X*exp(P*(1 - X))"),
        ("-0.5..1.4", true, "1 - P*X^2 + Y; 0.3X"),
    ];
    let mut draws = (0..).map(|seed| split_mix::draw(seed) as f64 / u64::MAX as f64);
    for (range, is_map, rates) in models {
        let summary = |[x, y, z, time, p]: [f64; 5]| {
            let ((low, high), units) = (range.split_once("..").unwrap(), [("x", x), ("y", y), ("z", z)]);
            let (now, next, time) = if is_map { ("[n]", "[n+1]", 1.0) } else { ("", "'", time) };
            let mut text = format!("p = {low}*{p:e} in {low}*{p:e}..{high}*{p:e}; P = p/{p:e}");
            for (rate, (name, unit)) in rates.split(';').zip(units) {
                let plain = name.to_uppercase();
                text +=
                    &format!("\n{plain} = {name}{now}/{unit:e}; {name}{next} = {:e}*({rate})", unit / time);
            }
            let found = sought(&text).unwrap();
            let points =
                found.bifurcations.iter().map(|one| (one.kind.name(), (1e6 * one.parameter / p).round()));
            let mut ends: Vec<_> =
                found.branches.iter().flat_map(|branch| branch.ends.map(Named::name)).collect();
            ends.sort_unstable();
            (points.collect::<Vec<_>>(), hopf_kinds(&found), ends, found.doubts.clone())
        };
        let due = summary([1.0; 5]);
        let alike = [1e-9, 1e-6, 1e6, 1e9].map(|unit| [unit, unit, unit, 1.0, 1.0]);
        let mixed = [(); 20].map(|()| [(); 5].map(|()| libm::exp10(18.0 * draws.next().unwrap() - 9.0)));
        for units in alike.into_iter().chain(mixed) {
            assert_eq!(summary(units), due, "{rates} in units of {units:?}");
        }
    }
}

#[test]
fn a_jump_or_a_start_of_the_wrong_size_is_no_degenerate_equilibrium() {
    having("p = 0.5 in 0.1..1; x'' + p x' + x = sign(x')", &[]);
    having("p = 0.5 in 0.1..1; x'' + p x' + x = -0.3 sign(x')", &[]);
    let tiny = "m = 0 in -0.5..0.5; s = 1e18(x^2 + y^2); x' = (m + s - s^2) x - y; y' = (m + s - s^2) y + x";
    for start in ["", "x(0) = y(0) = 1", "x in -1..1; y in -1..1"] {
        having(&format!("{tiny}\n{start}"), &[("hopf", 0.0)]);
    }
    let faint = "p = 0 in -1..1; x' = p x + x^3 - x^5; x(0) = 1e-9";
    having(faint, &[("fold", -0.25), ("fold", -0.25), ("branch", 0.0)]);
}

#[test]
fn a_branch_along_the_edge_of_a_window_is_followed_once_and_to_the_end() {
    let found = having("r = 1 in 0..2; x' = r x(1 - x) - x; x in 0..1", &[("branch", 1.0)]);
    let courses: Vec<_> =
        found.branches[0].pieces.iter().flat_map(|piece| piece.course()).map(f64::round).collect();
    assert_eq!((found.branches.len(), found.branches[0].ends), (2, [End::Range; 2]));
    assert_eq!(courses, [0.0, 1.0, 1.0, 2.0]);
}

#[test]
fn round_off_makes_no_branches_or_folds() {
    let found = having("p = 0 in -0.5..1; x' = p x + x - ln(1 + x)", &[("branch", 0.0)]);
    assert_eq!(found.branches.len(), 2);
    for (rate, branches) in [("p(1 - cos x); x in -1..1", 0), ("p (x - 1)^2 (3 - x)", 1)] {
        let found = sought(&format!("p = 1 in 1..3; x' = {rate}")).unwrap();
        assert_eq!((found.branches.len(), &found.doubts[..]), (branches, &[Doubt::Degenerate][..]), "{rate}");
    }
    let nicholson_bailey = "r = 2 in 0.5..3; H[n+1] = r H[n] exp(-P[n]); P[n+1] = H[n] (1 - exp(-P[n]))";
    having(nicholson_bailey, &[("branch", 1.0); 2]);
    let by_ratio = "p = 1 in 0.1..3; x' = x(1 - x) - 2x y/(x + y); y' = p x y/(x + y) - 0.5y";
    let found = having(by_ratio, &[("branch", 0.5), ("hopf", (17_f64.sqrt() - 1.0) / 4.0)]);
    assert_eq!(found.branches.len(), 2);
}

#[test]
fn what_is_small_beside_the_range_is_not_stepped_over() {
    let imperfect = 3.0 * libm::cbrt(0.25e-10);
    having("p = 0 in -1..1; x' = 1e-5 + p x - x^3", &[("fold", imperfect)]);
    having(
        "p = 1 in 0..1000; x' = 0.01 - x + p x^2/(1 + x^2)",
        &[("fold", 1.979_897_95), ("fold", 25.010_004)],
    );
    let bubble = "p = 0 in -3..3; m = 0.0001 - (p - 1)^2; x' = m x - y - x^3; y' = x + m y";
    having(bubble, &[("hopf", 0.99), ("hopf", 1.01)]);
    let isola = having(
        "p = 0 in -5..5; x' = 0.0001 - (x - 3)^2 - (p - 1.234)^2",
        &[("fold", 1.224), ("fold", 1.244)],
    );
    assert!(isola.branches.len() == 1 && isola.branches[0].ends == [End::Closed; 2]);
}

#[test]
fn a_hopf_point_has_its_frequency_and_kind_and_a_neutral_saddle_or_centre_is_none() {
    let (rho, lorenz) =
        (470.0 / 19.0, "rho = 10 in 0..30; x' = 10(y - x); y' = x(rho - z) - y; z' = x y - 8z/3");
    let found = having(lorenz, &[("branch", 1.0), ("hopf", rho), ("hopf", rho)]);
    let Kind::Hopf { frequency, .. } = found.bifurcations[1].kind else { panic!() };
    assert!((frequency * frequency - 8.0 / 3.0 * (10.0 + rho)).abs() < 1e-6);
    assert_eq!(hopf_kinds(&found), [Some(false); 2]);
    assert_eq!(hopf_kinds(&having("p = 0 in -1..1; x'' = (p - x^2) x' - x", &[("hopf", 0.0)])), [Some(true)]);
    assert_eq!(hopf_kinds(&having("p = 0 in -1..1; x'' = p(1 - x^2) x' - x", &[("hopf", 0.0)])), [None]);
    having("a = 0 in -1..1; x' = y; y' = x + a y", &[]);
    let centres = having("p = 1 in 0.5..2; x' = p x - x y; y' = x y - y", &[]);
    assert!(centres.branches.iter().any(|branch| branch.pieces[0].stability == Stability::Neutral));
}

#[test]
fn the_special_points_of_a_neuron_and_a_reactor_are_those_of_auto() {
    let morris_lecar = "I = 0 in -30..150; m = (1 + tanh((V + 1.2)/18))/2; n = (1 + tanh((V - 12)/17.4))/2
        V' = (I - 4 m (V - 120) - 8 w (V + 84) - 2(V + 60))/20; w' = (n - w) cosh((V - 12)/34.8)/15";
    having(morris_lecar, &[("fold", -9.949_039_3), ("fold", 39.963_153), ("hopf", 97.787_889)]);
    let reactor = "D = 0 in 0..0.2; u' = -u + D(1 - u) exp(v); v' = -3v + 14D(1 - u) exp(v)";
    having(reactor, &[("fold", 0.088_931_846), ("fold", 0.105_738_98), ("hopf", 0.130_900_04)]);
}

#[test]
fn a_chain_of_twenty_buckles_at_its_eigenvalues() {
    let chain = "p = 1 in 0..100; u[0] = 0; u[21] = 0; for i in 1..20: u[i]' = 441(u[i-1] - 2u[i] + u[i+1]) + p u[i] - u[i]^3";
    let due =
        [1.0, 2.0, 3.0].map(|k| ("branch", 1764.0 * libm::sin(k * std::f64::consts::PI / 42.0).powi(2)));
    assert_eq!(having(chain, &due).branches.len(), 4);
}

#[test]
fn an_asymptote_has_no_branch_points_at_its_limit() {
    let bratu = "p = 1 in 0..5; u[0] = 0; u[21] = 0; for i in 1..20: u[i]' = 441(u[i-1] - 2u[i] + u[i+1]) + p exp(u[i])";
    let found = sought(bratu).unwrap();
    assert!(found.bifurcations.iter().all(|one| one.parameter > 0.0), "{:?}", found.bifurcations);
    assert!((found.bifurcations.last().unwrap().parameter - 3.5097).abs() < 1e-3);
}

#[test]
fn maps_have_their_own_special_points() {
    having("r = 3 in 0..4; x[n+1] = r x[n] (1 - x[n])", &[("branch", 1.0), ("period-doubling", 3.0)]);
    let henon = "a = 1 in -0.5..1.4; x[n+1] = 1 - a x[n]^2 + y[n]; y[n+1] = 0.3x[n]";
    having(henon, &[("fold", -0.1225), ("period-doubling", 0.3675)]);
    let delayed = "r = 2 in 0.5..2.5; x[n+1] = r x[n] (1 - y[n]); y[n+1] = x[n]";
    let found = having(delayed, &[("branch", 1.0), ("neimark-sacker", 2.0)]);
    assert!(
        matches!(found.bifurcations[1].kind, Kind::NeimarkSacker { angle } if (angle.to_degrees() - 60.0).abs() < 1e-6)
    );
}

#[test]
fn each_way_for_a_branch_to_end_is_told() {
    let ends = |rate: &str| {
        let found = sought(&format!("p = 0 in -1..1; x' = {rate}")).unwrap();
        let mut ends: Vec<_> =
            found.branches.iter().flat_map(|branch| branch.ends.map(Named::name)).collect();
        ends.sort_unstable();
        ends
    };
    assert_eq!(ends("1 - p x"), ["infinity", "infinity", "range", "range"]);
    assert_eq!(ends("p - sqrt(x)"), ["domain", "range"]);
    assert_eq!(ends("p - abs(x)"), ["lost", "lost", "range", "range"]);
    assert_eq!(ends("p - x; x in 0..5"), ["range", "window"]);
}

#[test]
fn a_search_that_may_be_incomplete_says_so() {
    let doubts = |equations: &str| sought(&format!("p = 1 in -2..2; {equations}")).unwrap().doubts.clone();
    assert_eq!(doubts("x' = p - sin x"), [Doubt::Periodic(0)]);
    assert_eq!(doubts("x' = p - x sin x"), [Doubt::CutShort]);
    assert_eq!(doubts("x' = p x^2 - x^3"), [Doubt::Degenerate]);
    assert_eq!(doubts("x' = p x - x^3; y' = p y - y^3"), [Doubt::Multiple(0.0)]);
    assert_eq!(doubts("x' = 1 + p^2 + x^2"), [Doubt::NoneFound]);
    assert_eq!(doubts("x' = p - abs(x)"), [Doubt::Lost(vec![0.0; 2])]);
}

#[test]
fn a_model_with_no_branches_is_refused_with_the_cause() {
    let cause = |equations: &str| sought(&format!("p = 1 in 1..2; {equations}")).unwrap_err();
    assert_eq!(cause("x' = -p x(t - 1); x(0) = 1"), Unsuited::Delays);
    assert_eq!(cause("x' = cos t - p x"), Unsuited::Forcing);
    assert_eq!(cause("x' = p; when x rises to 1: x := 0"), Unsuited::Events);
    assert_eq!(cause("for i in 1..21: u[i]' = p - u[i]"), Unsuited::TooManyUnknowns(21));
    assert_eq!(cause("for i in 1..p: u[i]' = -u[i]"), Unsuited::Parameter(Unvaried::Structural));
    assert_eq!(cause("a' = b - p a; b' = p a - b"), Unsuited::NotIsolated);
}

#[test]
fn the_search_can_be_called_off_while_it_follows_a_branch() {
    struct Until(f64);
    impl Meter for Until {
        fn proceed(&mut self, progress: f64) -> bool {
            progress < self.0
        }
    }
    let model = lang::compile_open("r = 0 in -1..1; x' = r x - x^3", &[]).unwrap();
    assert!(matches!(
        Study::new(model.clone(), &mut Until(0.5)).find(question(&model)),
        Err(Halt::Interrupted)
    ));
}
