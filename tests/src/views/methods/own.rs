//! Methods that the student types: the menu, links, the theory and every other view of methods.

use crate::session::workbench::{figure, is_open, playground};
use crate::{enter, press};
use session::Lab;
use session::share::Record;

const MODEL: &str = "y' = t^2 - y^2; y(0) = 1; t in 0..2";
const FAMILY: &str = "a = 0.5 in 0.1..1\nmethod mine\n k1 = f(t, y)\n k2 = f(t + a h, y + a h k1)\n y[n+1] = y + h (k1 + 3k2)/4\nend";

/// All that the lab says, in its panels and its notes.
fn words(lab: &Lab) -> String {
    session::html(lab).plain()
}

fn measure(lab: &Lab, name: &str) -> f64 {
    lab.display.measures[name]
}

#[test]
fn a_typed_method_is_chosen_explained_and_follows_its_slider_and_its_name() {
    let mut lab = playground(&format!("{MODEL}\n{FAMILY}"));
    assert_eq!((&lab.state.methods[..], is_open(&lab, "theory")), (&["mine".to_owned()][..], Some(true)));
    assert!(words(&lab).contains("= 1/2, but the sum is 3/8: off by 1/8."), "{}", words(&lab));
    assert!(
        measure(&lab, "theory_order_mine") == 1.0
            && (measure(&lab, "measured_order_mine") - 1.0).abs() < 0.05
    );
    enter(&mut lab, "set:a", "2/3");
    assert!(
        measure(&lab, "theory_order_mine") == 2.0
            && (measure(&lab, "measured_order_mine") - 2.0).abs() < 0.05
    );

    enter(&mut lab, "text", &format!("{MODEL}\n{}", FAMILY.replace("mine", "")));
    let draft = Record::read(&lab.snapshot().write("", 0.0)).unwrap().state;
    assert_eq!((lab.status(), &draft.methods), ("error", &lab.state.methods));
    enter(&mut lab, "text", &format!("{MODEL}\n{}", FAMILY.replace("mine", "ours")));
    assert_eq!(lab.state.methods, ["ours"]);

    let mut other = playground(MODEL);
    other.restore(&Record::read(&lab.snapshot().write("", 0.0)).unwrap().state);
    other.refresh();
    assert_eq!(measure(&other, "theory_order_ours"), 1.0);
    enter(&mut lab, "text", MODEL);
    assert_eq!(lab.state.methods, ["auto"]);
}

#[test]
fn a_built_in_method_opens_as_text_beside_the_original() {
    let mut lab = playground(MODEL);
    enter(&mut lab, "method:0", "rk4");
    press(&mut lab, "set dial:show-theory 1");
    assert!(session::html(&lab).as_str().contains("data-press=\"edit-method rk4\">Edit this method"));
    press(&mut lab, "edit-method rk4");
    assert!(lab.state.methods == ["my-rk4", "rk4"] && lab.text().ends_with("(k1 + 2k2 + 2k3 + k4)/6\nend"));
    let slip = lab.text().replace("y + h k2/2", "y + h k1/2");
    enter(&mut lab, "text", &slip);
    assert_eq!(["my_rk4", "rk4"].map(|name| measure(&lab, &format!("theory_order_{name}"))), [2.0, 4.0]);
}

#[test]
fn the_menu_gives_other_names_and_formulas() {
    let html = session::html(&playground(MODEL));
    for entry in [
        "Heun (improved Euler; in some books, modified Euler): y + h (k₁ + k₂)/2, c = 0, 1<",
        "AB2, two-step Adams–Bashforth: yₙ + h (3fₙ − fₙ₋₁)/2<",
        "Dormand–Prince 5(4) (ode45, RK45): 7 stages<",
    ] {
        assert!(html.as_str().contains(entry), "{entry}");
    }
}

#[test]
fn every_ready_method_works_in_every_view_of_methods() {
    for ready in &lang::READY {
        let mut lab = playground("x' = v; v' = -sin(x) - v/5; x(0) = 1; v(0) = 0; t in 0..1");
        enter(&mut lab, "method:0", ready.name);
        let sections = ["errors", "order", "cost", "stability", "roots", "attempts", "stages"];
        let opened: String = sections.iter().map(|section| format!(" dial:show-{section} 1")).collect();
        press(&mut lab, &format!("set-all{opened} dial:stage 3"));
        assert!(lab.text().ends_with(&ready.text()) && lab.status() == "ready", "{}", ready.name);
        let name = ready.name.replace('-', "_");
        let [theory, measured] =
            ["theory_order", "order"].map(|what| measure(&lab, &format!("{what}_{name}")));
        assert!((theory - measured).abs() < 0.15, "{name}: {measured}");
        for section in
            sections.into_iter().filter(|&section| is_open(&lab, section).is_some() && section != "attempts")
        {
            assert!(!figure(&lab, section).marks.is_empty(), "{name}: {section}");
        }
    }
}

#[test]
fn one_step_of_a_typed_formula_shows_its_arithmetic() {
    let mut lab = playground(
        "y' = -y; y(0) = 1; t in 0..1\nmethod pece\n p = y[n-1] + 2h f[n]\n y[n+1] = y + h (f[n] + f(t + h, p))/2\nend",
    );
    press(&mut lab, "set-all step 0.5 dial:show-stages 1 dial:stage 3");
    // RK4 gives y₁ = 233/384. So p = 151/384, and y₂ = y₁ − 1/4.
    for line in ["s1 = f(t1 + h, y0 + 2hf1)", "= f(1, 0.3932292)", "y2 = y1 + h(s1 + f1)/2", "= 0.3567708"] {
        assert!(words(&lab).contains(line), "{line} in {}", words(&lab));
    }
}

#[test]
fn a_method_that_cannot_converge_runs_and_is_explained() {
    for (formula, all) in [
        (
            "y[n+1] = -4y[n] + 5y[n-1] + h (4f[n] + 2f[n-1])",
            ["3 in theory", "−5, 1. One is outside", "a root of size 5"],
        ),
        (
            "y[n+1] = y + 2h f[n]",
            ["0 in theory", "is not consistent, so it does not converge", "the sum is 2: off by 1"],
        ),
    ] {
        let lab = playground(&format!("y' = -y; y(0) = 1; t in 0..1\nmethod odd\n{formula}\nend"));
        all.iter().for_each(|part| assert!(words(&lab).contains(part), "{part} in {}", words(&lab)));
    }
}
