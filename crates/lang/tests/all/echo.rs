//! The typeset echo.

use crate::model;

const EVERYTHING: &str = "g = 9.81 in 0..20  # gravity
    L = 2.5e-7; n = 3; rate = 1e8; tau = 1
    theta'' = -g/L sin(theta) - rate theta'^2/(1 + t^2) + log(2) sin^2(t)
    theta(0) = theta'(0) = pi/2
    f(u, v) = ((u) - (v - 1)) - (-u)^2 + e^(-u/2) 2 + sqrt(|u|) (u v)^(1/3)
    x_max = if t < 1 and not L > 2 then 1 else if t >= 2 then -f(t, 2) else floor(t)
    for k in 1..n: v[k]' = sum(j in 1..k, v[j] - 1) - v[k](t - tau) + v[k] (t - tau)
    for k in 1..n: v[k](0) = 0
    when theta falls to 0: theta' := -theta'/2, record
    t in 0..10";

#[test]
fn every_form_is_typeset() {
    let lines = model(EVERYTHING).echo().into_iter();
    let lines: Vec<String> = lines
        .map(|line| format!("{} {:?} {:?}\n{}\n", line.line, line.kind, line.note, line.mathml))
        .collect();
    insta::assert_snapshot!(lines.join("\n"));
}

#[test]
fn plain_text_shows_every_product_and_only_the_brackets_needed() {
    let model = model("a = 1; dy/dx = 2ay(1 - y) - ((x))^2y + e^-x*2 + sin 2x; y(0) = 0,5");
    assert_eq!(
        model.to_string(),
        "a = 1\ny' = 2*a*y*(1 - y) - x^2*y + e^(-x)*2 + sin(2*x)\ny(0) = 0.5\nx in 0..10\n"
    );
}

#[test]
fn names_are_typeset_and_escaped() {
    let prime = r#"<mo lspace="0" rspace="0">′</mo>"#;
    assert_eq!(lang::name_mathml("theta'"), format!("<math><msup><mi>θ</mi>{prime}</msup></math>"));
    assert_eq!(lang::name_mathml("v[2]"), lang::name_mathml("v₂"));
    assert_eq!(lang::name_mathml("<b>&"), "<math><mi>&lt;b&gt;&amp;</mi></math>");
    assert!(!lang::name_mathml("x[<script>]").contains("<script"));
}

#[test]
fn a_notation_is_echoed_as_it_was_read() {
    for (typed, read, note) in [
        (
            "y^(3) = u_2(t); y(0) = y'(0) = y''(0) = 0",
            "y''' = heaviside(t - 2)",
            "y^(3) is the derivative of order 3, not a power; u_2(t) is a unit step",
        ),
        (
            "y' + y^(3) = δ(t); y(0) = 1",
            "y' + y^3 = dirac(t)",
            "y^(3) is a power, not a derivative; δ(t) is a unit impulse",
        ),
        ("2xy dx + dy = 0; y(0) = 1", "2*x*y + y' = 0", "the form is an equation for y as a function of x"),
        ("(D - 2)y = 0; y(0) = 1", "y' - 2*y = 0", "D is the derivative"),
        (
            "y' = {t, 0 ≤ t < 1; 0, t ≥ 1}, t > 0, y(0) = 1",
            "y' = if t < 1 then t else 0",
            "t > 0 is a remark, and changes nothing",
        ),
        ("with h = 0.1, y' = y, y(0) = 1", "h = 0.1", "h is a parameter, and does not set the method's step"),
        ("ẏ = Γ(t)/(t + 1)!; y(1) = 1", "y' = gamma(t)/(t + 1)!", "Γ is the gamma function"),
    ] {
        let model = model(typed);
        assert_eq!(model.to_string().lines().next(), Some(read));
        assert_eq!(model.echo()[0].note.as_deref(), Some(note));
    }
}

#[test]
fn a_slider_rewrites_the_whole_of_a_pasted_value() {
    let model =
        model(r"a = \frac{1}{2}; b = np.pi; c = \left(3\right); \ddot{x} = a + b + c; x(0) = \dot{x}(0) = 1");
    assert_eq!(
        model.written(&|_| Some("7".into())),
        r"a = 7; b = 7; c = 7; \ddot{x} = a + b + c; x(0) = 7; \dot{x}(0) = 7"
    );
}

#[test]
fn a_slider_rewrites_a_value_in_a_sentence() {
    let model = model("y'' = -k y where k = 2, given that y = y' = 1 when x = 0");
    let written = model.written(&|name| Some(if name == "y(0)" { "5" } else { "7" }.into()));
    assert_eq!(crate::model(&written).to_string(), "y'' = -k*y\nk = 7\ny(0) = 5\ny'(0) = 7\nx in 0..10\n");
}
