//! No fix turns a student's model into a different one: each slip is offered exactly what is listed.

use lang::compile;

/// A slip, and each line that its fixes give.
const SLIPS: &[(&str, &[&str])] = &[
    // A call is never made a product.
    ("y' = g(t) - y", &[]),
    ("y' = kick(t - 1)", &[]),
    ("y' = kick (t - 1)", &[]),
    ("y' = f(t, y)", &[]),
    ("y' = g^2(t)", &[]),
    ("y' = g\nz' = g(t)", &[]),
    ("y' = sinc t", &[]),
    ("y' = sinwt", &[]),
    ("y' = y(t/2)", &[]),
    ("y' = y(t + 1); y(0) = 1", &[]),
    ("y' = sec^-1(t)", &[]),
    // Nor is one function made another.
    ("y' = sinc(t)", &[]),
    ("y' = asec(t)", &[]),
    ("y' = arccoth(t)", &[]),
    ("y' = logit(t)", &[]),
    ("y' = log3(t)", &[]),
    ("y' = sqr(t)", &[]),
    ("y' = sine(t)", &["y' = sin(t)"]),
    ("y' = cso(t)", &["y' = cos(t)"]),
    ("y' = sqt(t)", &["y' = sqrt(t)"]),
    ("y' = heavyside(t)", &["y' = heaviside(t)"]),
    // What is no parameter gets no slider.
    ("y' = -i y", &[]),
    ("y' = -iy", &[]),
    ("y' = -y until t > 0", &[]),
    ("y' = -y dt", &[]),
    ("y' = x + t", &[]),
    ("y' = y\ny(0) = 5 kg", &[]),
    ("y' = y\nt in 0..inf", &[]),
    ("y' = y\ny(O) = 1", &["y(0) = 1"]),
    ("y'' + y = 0\ny(O) = 1", &["y(0) = 1"]),
    ("y' = y\nt in 0..1O", &["t in 0..10"]),
    ("y' = time", &["y' = t"]),
    ("y' = E^t", &["y' = e^t"]),
    ("y' = 3 x 4t", &["y' = 3 * 4t"]),
    ("y' = -Y", &["y' = -y"]),
    ("k = 2\ny' = -K y", &["y' = -k y"]),
    ("gamma = 2\ny' = gama y", &["y' = gamma y"]),
    ("prey = 2\ny' = prey - pred", &[]),
    // What may well be one does.
    ("k = 2\ny' = k - K y", &["K = 1 in 0..2\ny' = k - K y"]),
    ("rate1 = 2\ny' = rate2", &["rate2 = 1 in 0..2\ny' = rate2"]),
    ("y' = -ky", &["k = 1 in 0..2\ny' = -ky"]),
    ("y' = ry(1 - y)", &["r = 1 in 0..2\ny' = ry(1 - y)"]),
    ("y' = betaty", &["beta = 1 in 0..2\ny' = betaty"]),
    // Forgotten primes.
    ("y = -2y\ny(0) = 1", &["y' = -2y"]),
    ("y = -2y", &["y' = -2y"]),
    ("y(t) = -2y(t)\ny(0) = 1", &["y'(t) = -2y(t)"]),
    ("x' = y\ny = -x\nx(0) = 1; y(0) = 0", &["y' = -x"]),
    ("x = -x\nx(0) = 1; x'(0) = 0", &["x'' = -x"]),
    ("x'' = -x\nx(0) = 1\nx(0) = 0", &["x'(0) = 0"]),
    ("k = 2; y' = k; y(0) = 1; k(0) = 2", &[]),
    // A start that the text holds is not replaced by 0.
    ("sheep' = sheep\nsheep0 = 1.5", &["sheep0 = 1.5\nsheep(0) = sheep0"]),
    ("x'' = -x; x(0) = 1\nv_0 = 2", &["v_0 = 2\nx'(0) = v_0"]),
    ("x[n+1] = x[n]/2\nx0 = 2", &["x0 = 2\nx[0] = x0"]),
    ("y' = y(t - 1)\nhistory y = 2", &["history y = 2\ny(0) = 2"]),
    ("y' = y\ny[0] = 2", &["y[0] = 2\ny(0) = 2"]),
    ("y' = y; first = 5", &[]),
    ("T0 = 20; T' = T0 - T", &[]),
    ("x'' = -x; x(0) = 1; x'(1) = 0; x(2) = 0", &[]),
    // No part of the model is dropped or regrouped on a guess.
    ("y' = -y\n+ sin(t)", &[]),
    ("y' = -y\nt from 0 to 5", &[]),
    ("y' = -y\nStop at 5", &[]),
    ("2) y' = -y", &[]),
    ("y' = sin(t - y", &[]),
    ("y' = y(1 - y + t", &[]),
    ("y' = 2 1/2", &[]),
    ("du/dt = d^2u/dx^2", &[]),
    ("dy/dt = a; a in 0..3", &[]),
];

#[test]
fn a_slip_is_offered_only_what_was_meant() {
    let wrong = SLIPS.iter().filter_map(|&(text, meant)| {
        let errors = compile(text).expect_err(text);
        let offered: Vec<String> =
            errors.into_iter().flat_map(|error| error.fixes).map(|fix| fix.corrected).collect();
        (offered != meant).then_some((text, offered))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), []);
}

#[test]
fn the_echo_says_how_text_was_read() {
    let text = "E = 1.2 x 10^-4\nf = y^2\ny' = E(t) + f(y) + y(t - y)\ny(0) = 1";
    let notes: Vec<String> = compile(text).unwrap().echo().into_iter().filter_map(|line| line.note).collect();
    assert_eq!(
        notes,
        [
            "1.2 x 10^-4 is the number 0.00012",
            "E(t) is E itself, not a product; f(y) is f itself, not a product; y(t - y) is a product: y times the bracket"
        ]
    );
}
