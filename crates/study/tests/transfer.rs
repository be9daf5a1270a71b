//! Characteristic roots, transfer functions and responses, against closed forms.

use lang::linear_form::{Entry, NotLinear};
use std::f64::consts::PI;
use std::rc::Rc;
use study::transfer::{Characteristic, Damping, Fate, LinearSystem, Obstacle, TransferFunction, Transient};
use study::transfer::{impulse_response, peaks, step_response};
use study::{Study, Unlimited};

fn found(text: &str) -> Rc<Result<LinearSystem, Obstacle>> {
    let model = lang::compile_open(text, &[]).unwrap_or_else(|errors| panic!("{text}: {errors:?}"));
    Study::new(model, &mut Unlimited).find(Characteristic).unwrap()
}

fn with<T>(text: &str, read: impl Fn(&LinearSystem) -> T) -> T {
    read(found(text).as_ref().as_ref().unwrap_or_else(|obstacle| panic!("{text}: {obstacle:?}")))
}

/// From the likeliest input.
fn transfer(text: &str, output: &str) -> TransferFunction {
    with(text, |system| {
        let place = system.form.inputs[0].outputs.iter().position(|one| one.name == output);
        system.transfer(0, place.unwrap_or_else(|| panic!("{text} has no {output}"))).unwrap()
    })
}

fn assert_close(found: f64, expected: f64, within: f64) {
    assert!((found - expected).abs() <= within * expected.abs(), "{found}, not {expected}");
}

fn assert_follows(response: &Transient, exact: fn(f64) -> f64) {
    for [t, value] in response.curve(6.0).unwrap() {
        assert!((value - exact(t)).abs() < 1e-11 * (1.0 + exact(t).abs()), "{value} at {t}");
    }
}

#[test]
fn the_input_is_what_a_textbook_would_take() {
    const MASS: &str = "m = 2; c = 3; k = 5";
    let cases: [(&str, &str, &[f64], &[f64]); 17] = [
        ("m x'' + c x' + k x = 0", "x", &[1.0], &[5.0, 3.0, 2.0]),
        ("m x'' + c x' + k x = 7cos(2t) + t", "x'", &[0.0, 1.0], &[5.0, 3.0, 2.0]),
        ("δ(t - 1) = m x'' + c x' + k x", "x", &[1.0], &[5.0, 3.0, 2.0]),
        ("f(t) = 4sin(t); x'' = (f(t) - c x' - k x)/m", "x", &[0.5], &[2.5, 1.5, 1.0]),
        ("E(t) = 12; m i'' + c i' + k i = E'(t)", "i", &[0.0, 1.0], &[5.0, 3.0, 2.0]),
        ("E = 10u(t - 1); m i'' + c i' + k i = E'", "i", &[0.0, 1.0], &[5.0, 3.0, 2.0]),
        (
            "E(t) = sin(t); q' = i; m i' + c i + k q = E(t); V = E(t) - c i",
            "V",
            &[5.0, 0.0, 2.0],
            &[5.0, 3.0, 2.0],
        ),
        ("y = sin(t); m x'' + c (x' - y') + k (x - y) = -9.8m", "x", &[5.0, 3.0], &[5.0, 3.0, 2.0]),
        ("a = 2t; f = cos(a); x' + x = 3f", "x", &[3.0], &[1.0, 1.0]),
        ("a = 2t; x' + x = 3cos(a)", "x", &[1.0], &[1.0, 1.0]),
        ("f = table(t, 0, 1, 2, 4, 3, 0); x' = k f - x", "x", &[5.0], &[1.0, 1.0]),
        ("x' = v; m v' = -k x", "x", &[1.0], &[5.0, 0.0, 2.0]),
        ("x'' = y - 2x + cos(t); y'' = x - 2y", "x", &[2.0, 0.0, 1.0], &[3.0, 0.0, 4.0, 0.0, 1.0]),
        ("x' = 1 - x; y' = x - 2y", "x", &[1.0], &[1.0, 1.0]),
        ("2i' + j' = sin(t); i' + 3j' = -j", "j", &[-1.0], &[2.0, 5.0]),
        ("x' = [0 1; -2 -3] x + [0, sin(t)]", "x[1]", &[1.0], &[2.0, 3.0, 1.0]),
        ("d^2y/dx^2 + 4y = x; when y falls to 0: stop", "y", &[1.0], &[4.0, 0.0, 1.0]),
    ];
    for (text, output, above, below) in cases {
        let function = transfer(&format!("{MASS}; {text}"), output);
        for (part, expected) in [(function.numerator, above), (function.denominator, below)] {
            let found = part.coefficients();
            let agrees = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= 1e-13 * b.abs());
            assert!(agrees && found.len() == expected.len(), "{text}: {found:?}");
        }
    }
    let input = |text| with(text, |system| system.form.inputs[0].clone());
    assert_eq!(input("E(t) = 3sin(50t + 1); i' + i = E'(t)").entry, Entry::Named("E".into()));
    assert_close(input("i' + i = 3sin(50t) - cos(50t)").frequency.unwrap(), 50.0, 1e-12);
    assert_eq!(input("i' + i = sin(t) + sin(2t)").frequency, None);
    assert!(!input("f = sin(t); i' + i = f + 1").is_alone);
}

#[test]
fn other_models_are_told_why_they_have_none() {
    for (text, reason) in [
        ("x' = y\ny' = -sin(x)", NotLinear::Nonlinear(2)),
        ("x' = x y; y' = 1", NotLinear::Nonlinear(1)),
        ("x'' + |x'| + x = 0", NotLinear::Nonlinear(1)),
        ("k(t) = 1 + cos(t)\nx'' + k(t) x = 0", NotLinear::Varying(2)),
        ("x' = if t < 1 then -x else x", NotLinear::Varying(1)),
        ("C = 0; x' + x/C = 1", NotLinear::Undefined(1)),
        ("x' = -x(t - 1)", NotLinear::Delays),
        ("x'' = -1; when x falls to 0: x' := -x'", NotLinear::Events),
        ("x[n+1] = x[n]/2", NotLinear::Discrete),
        ("for i in 1..500: u[i]' = -u[i]", NotLinear::TooLarge),
    ] {
        assert_eq!(found(text).as_ref().as_ref().err(), Some(&Obstacle::NotLinear(reason)), "{text}");
    }
}

#[test]
fn a_spring_has_its_gain_phase_and_peak_in_any_units() {
    for unit in [1.0, 1e-7, 3e9] {
        let function = transfer(&format!("w = {unit:e}; x''/w^2 + 0.5x'/w + 9x = 0"), "x");
        assert_close(function.gain(2.0 * unit), 26.0_f64.powf(-0.5), 1e-13);
        assert_close(function.phase(2.0 * unit), -0.2_f64.atan(), 1e-13);
        let [peak] = peaks(&function)[..] else { panic!() };
        assert_close(peak.frequency, 8.875_f64.sqrt() * unit, 1e-12);
        assert_close(peak.gain, 2.0 / 8.9375_f64.sqrt(), 1e-12);
    }
    for flat in ["x'' + sqrt(2) x' + x = 0", "x''' + 2x'' + 2x' + x = 0", "x' = 0"] {
        assert_eq!(peaks(&transfer(flat, "x")), [], "{flat}");
    }
    assert_close(peaks(&transfer("x'' + 1e-9 x' + x = 0", "x"))[0].gain, 1e9, 1e-5);
}

#[test]
fn damping_and_fate_are_decided_through_rounding() {
    for (text, kind) in [
        ("m = 0.3; k = 0.7; m x'' + 2sqrt(m k) x' + k x = 0", Damping::Critical),
        ("L = 1e-3; C = 1e-9; R = 2000; q' = i; L i' + R i + q/C = 0", Damping::Critical),
        ("x' = 0.1x + 0.2x + y; y' = -2x - 0.3y", Damping::None),
        ("x'' + 5.999999x' + 9x = 0", Damping::Under),
        ("x'' + 6.000001x' + 9x = 0", Damping::Over),
    ] {
        assert_eq!(with(text, LinearSystem::damping).unwrap().0, kind, "{text}");
    }
    let fates = ["x''' + x'' + x' + x = 0", "x''' + x'' + x' + 1.01x = 0", "x''' + x'' + x' + 0.99x = 0"];
    assert_eq!(fates.map(|text| with(text, LinearSystem::fate)), [Fate::Persists, Fate::Grows, Fate::Decays]);
}

#[test]
fn an_undamped_chain_has_an_infinite_peak_at_each_mode() {
    let chain = "n = 12; x[0] = 0; x[n+1] = 0\nfor i in 1..n: x[i]'' = x[i-1] - 2x[i] + x[i+1]";
    let function = transfer(chain, "x[12]");
    assert_eq!(peaks(&function).len(), 12);
    for (peak, mode) in peaks(&function).iter().zip(1..) {
        assert_close(peak.frequency, 2.0 * (f64::from(mode) * PI / 26.0).sin(), 1e-7);
        assert_eq!(peak.gain, f64::INFINITY);
    }
    assert_close(function.phase(3.0), -12.0 * PI, 1e-14);
}

#[test]
fn the_phase_is_unwrapped() {
    assert_close(transfer("(D + 1)^7 y = 0", "y").phase(10.0), -7.0 * 10.0_f64.atan(), 1e-12);
    assert_close(transfer("f = sin(t); y' + y = f - f'", "y").phase(10.0), -2.0 * 10.0_f64.atan(), 1e-12);
    assert_close(transfer("y' = y", "y").phase(1.0), -0.75 * PI, 1e-14);
    assert_close(transfer("y'' + y' = 0", "y").phase(1.0), -0.75 * PI, 1e-14);
}

#[test]
fn responses_have_their_closed_forms() {
    let critical = transfer("2x'' + 12x' + 18x = 0", "x");
    assert_follows(&impulse_response(&critical), |t| t * (-3.0 * t).exp() / 2.0);
    assert_follows(&step_response(&critical), |t| (1.0 - (1.0 + 3.0 * t) * (-3.0 * t).exp()) / 18.0);
    assert_follows(&impulse_response(&transfer("y'''' + 2y'' + y = 0", "y")), |t| {
        (t.sin() - t * t.cos()) / 2.0
    });
    assert_follows(&step_response(&transfer("y''' = 0", "y")), |t| t * t * t / 6.0);
    assert_follows(&step_response(&transfer("y'' = y", "y")), |t| t.cosh() - 1.0);
    let high_pass = transfer("E = sin(t); V' + 2V = E'", "V");
    assert_follows(&step_response(&high_pass), |t| (-2.0 * t).exp());
    assert_follows(&impulse_response(&high_pass), |t| -2.0 * (-2.0 * t).exp());
    assert_eq!([step_response(&high_pass).impulse, impulse_response(&high_pass).impulse], [None, Some(0)]);
}

#[test]
fn step_responses_of_random_systems_are_what_the_solver_finds() {
    for seed in 0..150_u64 {
        // Small whole entries, many of them 0, make repeated roots and cancelling factors common.
        let entry =
            |k: u64| [0, 0, 0, 0, -1, -1, 1, -2][(numeric::split_mix::draw(100 * seed + k) % 8) as usize];
        let (n, unit) = (2 + seed % 7, [1.0, 0.3][seed as usize % 2]);
        let equation = |i: u64| {
            let terms: String = (0..n).map(|j| format!(" + ({}) w x{j}", entry(n * i + j))).collect();
            format!("x{i}' = {}{terms}; x{i}(0) = 0\n", u8::from(i == 0))
        };
        let text = format!("w = {unit}; t in 0..2\n{}", (0..n).map(equation).collect::<String>());
        let model = lang::compile(&text).unwrap();
        let solved = lang::Run::new(&model, &lang::Settings::default()).unwrap().complete();
        for name in model.unknowns() {
            let expected = solved.value_at(&model.formula(name).unwrap(), 2.0).unwrap();
            let found = step_response(&transfer(&text, name)).at(2.0);
            assert!((found - expected).abs() < 1e-6 * (1.0 + expected.abs()), "{name} is {found} in {text}");
        }
    }
}
