//! What is said of linear equations, and of models that are not.

use crate::enter;
use crate::views::{lab, says};

#[test]
fn each_kind_of_equation_is_put_into_words() {
    let mut lab = lab("x' = -x; x(0) = 1", "", "kind = 'transfer'");
    for (model, phrases) in [
        (
            "2x'' + 12x' + 18x = 0",
            &["a term added on the right", "H(s)=12s2+12s+18", "−3 (twice)", "critically damped", "0.5te−3t"]
                [..],
        ),
        (
            "x'' + 4x = 3cos(2t)",
            &["in place of 3", "±2i", "undamped", "no bound at ω\u{a0}=\u{a0}2", "grows without bound"],
        ),
        ("x'' - x' + x = sin(t)", &["unstable", "no steady state"]),
        (
            "E(t) = sin(5t); x'' + 2x' + 25x = E'(t)",
            &["E, taken as any function", "the gain is 0.5 and the phase 0 "],
        ),
        ("E = sin(t); x'' + 2x' + x = E''", &["impulse of size 1"]),
        ("x'' + sin(x) = 0", &["line 1 is not linear"]),
        ("x'' + t x = 0", &["changes with t"]),
    ] {
        enter(&mut lab, "text", &format!("{model}; x(0) = 0; x'(0) = 0"));
        for words in phrases {
            assert!(says(&lab, words), "{words} in {}", session::html(&lab).plain());
        }
    }
}

#[test]
fn the_student_chooses_the_input_and_the_output() {
    let mut lab = lab("x' = cos(t) - x; y' = x - 2y; x(0) = y(0) = 0", "", "kind = 'transfer'");
    assert!((lab.display.measures["gain"] - 0.5_f64.sqrt()).abs() < 1e-14);
    enter(&mut lab, "dial:axis-transfer-output", "1");
    assert!((lab.display.measures["gain"] - 0.1_f64.sqrt()).abs() < 1e-14);
    enter(&mut lab, "dial:axis-transfer-input", "1");
    enter(&mut lab, "dial:axis-transfer-output", "0");
    assert!(says(&lab, "never reaches"));
}
