//! Evaluation counts, which catch a slowdown without a clock.

use std::fmt::Write;

use ode::{Method, Options, Problem};

pub fn robertson() -> Problem<'static> {
    Problem::new(|_, y, out| {
        let (slow, middle, fast) = (0.04 * y[0], 1e4 * y[1] * y[2], 3e7 * y[1] * y[1]);
        out.copy_from_slice(&[middle - slow, slow - middle - fast, fast]);
    })
    .with_jacobian(|_, y, out| {
        let (b, c, d) = (1e4 * y[2], 1e4 * y[1], 6e7 * y[1]);
        out.copy_from_slice(&[-0.04, b, c, 0.04, -b - d, -c, 0.0, d, 0.0]);
    })
}

pub fn van_der_pol(mu: f64) -> Problem<'static> {
    Problem::new(move |_, y, out| out.copy_from_slice(&[y[1], mu * (1.0 - y[0] * y[0]) * y[1] - y[0]]))
        .with_jacobian(move |_, y, out| {
            out.copy_from_slice(&[0.0, 1.0, -2.0 * mu * y[0] * y[1] - 1.0, mu * (1.0 - y[0] * y[0])])
        })
}

fn brusselator() -> Problem<'static> {
    Problem::new(|_, y, out| {
        let growth = y[0] * y[0] * y[1];
        out.copy_from_slice(&[1.0 + growth - 4.0 * y[0], 3.0 * y[0] - growth]);
    })
    .with_jacobian(|_, y, out| {
        let (a, b) = (2.0 * y[0] * y[1], y[0] * y[0]);
        out.copy_from_slice(&[a - 4.0, b, 3.0 - a, -b]);
    })
}

fn arenstorf() -> Problem<'static> {
    Problem::new(|_, s, out| {
        let (m, x, y) = (0.012277471, s[0], s[1]);
        let pull = |mass: f64, dx: f64| mass / ((dx * dx + y * y) * (dx * dx + y * y).sqrt());
        let (earth, moon) = (pull(1.0 - m, x + m), pull(m, x - 1.0 + m));
        let ax = x + 2.0 * s[3] - earth * (x + m) - moon * (x - 1.0 + m);
        out.copy_from_slice(&[s[2], s[3], ax, y - 2.0 * s[2] - (earth + moon) * y]);
    })
}

/// The problem, its start and end, and the published value of its first unknown there.
fn standard(name: &str) -> (Problem<'static>, &'static [f64], f64, f64) {
    match name {
        "Robertson" => (robertson(), &[1.0, 0.0, 0.0], 1e11, 2.08334014970126e-8),
        "van der Pol" => (van_der_pol(1000.0), &[2.0, 0.0], 2000.0, 1.70616773217047),
        "Brusselator" => (brusselator(), &[1.5, 3.0], 20.0, 0.498637071268348),
        _ => (arenstorf(), &[0.994, 0.0, 0.0, -2.0015851063790824], 17.065216560158, 0.994),
    }
}

/// Problem, method, rtol, atol, and the evaluations that SciPy 1.17.1 needs with the same, without dense output.
const SCIPY: &[(&str, Method, f64, f64, u64)] = &[
    ("Brusselator", Method::DOPRI5, 1e-3, 1e-3, 350),
    ("Brusselator", Method::DOPRI5, 1e-6, 1e-6, 866),
    ("Brusselator", Method::DOPRI5, 1e-9, 1e-9, 2606),
    ("Brusselator", Method::DOP853, 1e-3, 1e-3, 446),
    ("Brusselator", Method::DOP853, 1e-6, 1e-6, 818),
    ("Brusselator", Method::DOP853, 1e-9, 1e-9, 1766),
    ("Brusselator", Method::RADAU5, 1e-3, 1e-3, 646),
    ("Brusselator", Method::RADAU5, 1e-6, 1e-6, 2206),
    ("Brusselator", Method::RADAU5, 1e-9, 1e-9, 10673),
    ("Arenstorf", Method::DOPRI5, 1e-3, 1e-3, 302),
    ("Arenstorf", Method::DOPRI5, 1e-6, 1e-6, 1004),
    ("Arenstorf", Method::DOPRI5, 1e-9, 1e-9, 3056),
    ("Arenstorf", Method::DOP853, 1e-3, 1e-3, 434),
    ("Arenstorf", Method::DOP853, 1e-6, 1e-6, 1070),
    ("Arenstorf", Method::DOP853, 1e-9, 1e-9, 2234),
    ("van der Pol", Method::RADAU5, 1e-3, 1e-3, 1550),
    ("van der Pol", Method::RADAU5, 1e-6, 1e-6, 5167),
    ("van der Pol", Method::RADAU5, 1e-9, 1e-9, 24983),
    ("Robertson", Method::RADAU5, 1e-3, 1e-20, 1002),
    ("Robertson", Method::RADAU5, 1e-6, 1e-20, 4374),
    ("Robertson", Method::RADAU5, 1e-9, 1e-20, 22841),
];

#[test]
fn evaluations_stay_within_one_and_a_half_times_scipys() {
    let mut table = String::new();
    for &(name, method, rtol, atol, theirs) in SCIPY {
        let (mut problem, y0, end, published) = standard(name);
        let solution =
            problem.solve((0.0, end), y0, &Options::new(method).with_tolerances(rtol, atol)).unwrap();
        let (ours, error) = (solution.stats.evaluations, (solution.last()[0] / published - 1.0).abs());
        let ratio = ours as f64 / theirs as f64;
        let line = format!("{name:12} {:7} {rtol:5.0e} {ours:6} {ratio:.2}", method.name());
        assert!(ratio <= 1.5 && error < 1e3 * rtol, "{line}: error {error}");
        writeln!(table, "{line}").unwrap();
    }
    insta::assert_snapshot!(table);
}

#[test]
fn naming_the_times_to_be_read_saves_work_and_changes_no_answer() {
    for (method, end) in
        [(Method::DOP853, 40.0), (Method::DOP853, -3.0), (Method::RKF45, 40.0), (Method::AUTO, 40.0)]
    {
        let mut options = Options::new(method);
        let solve = |options: &Options| van_der_pol(0.1).solve((0.0, end), &[1.0, 0.0], options).unwrap();
        let whole = solve(&options);
        let times = [0.7 * end, 0.0, whole.time(3).next_down(), whole.time(5).next_up(), 0.31 * end, end];
        options.read_at = Some(times.into());
        let sparse = solve(&options);
        assert_eq!((sparse.len(), sparse.last()), (whole.len(), whole.last()));
        for t in times {
            assert_eq!(sparse.value_at(0, t).unwrap(), whole.value_at(0, t).unwrap(), "{method:?} at {t}");
        }
        assert_eq!(sparse.stats.evaluations < whole.stats.evaluations, method == Method::DOP853);
    }
}

#[test]
fn a_pole_is_recognised_though_nothing_will_be_read() {
    for (end, rtol) in [(2.0, 1e-8), (1.0, 1e-8), (2.0, 1e-3), (1.0, 1e-4)] {
        let mut options = Options::new(Method::DOP853).with_tolerances(rtol, 1e-10);
        let whole = crate::scalar(|_, y| y * y, 1.0, end, &options).outcome;
        options.read_at = Some(Vec::new());
        let sparse = crate::scalar(|_, y| y * y, 1.0, end, &options).outcome;
        assert_eq!((sparse.ending.name(), sparse.t), ("blow-up", whole.t));
    }
}
