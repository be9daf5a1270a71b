//! The editor's fixes, its history and the sliders that write into it.

use crate::views::{lab, says};
use crate::{enter, press};
use session::{Action, Lab};

const DECAY: &str = "k = 1; y' = -k y; y(0) = 1";

pub fn workbench(model: &str) -> Lab {
    let settings = "exports = true\n[[presets]]\ntitle = 'B'\nmodel = \"z' = 1; z(0) = 0\"\n\
        [[section]]\nname = 'time'\ntitle = 'Time plot'\nopens = []";
    lab(model, settings, "kind = 'time'\nsection = 'time'")
}

fn slide(lab: &mut Lab, name: &str, position: f64) {
    lab.act(Action::Slide { name: format!("set:{name}"), position });
    lab.refresh();
}

#[test]
fn each_fix_gives_a_model_that_solves() {
    for (text, label, mended) in [
        ("y' = -k y; y(0) = 1", "Add a slider for k", "k = 1 in 0..2\ny' = -k y; y(0) = 1"),
        ("y' = -ky; y(0) = 1", "Add a slider for k", "k = 1 in 0..2\ny' = -ky; y(0) = 1"),
        ("y' = e^-2t; y(0) = 1", "e^(-2t)", "y' = e^(-2t); y(0) = 1"),
        ("y' = e^-2t; y(0) = 1", "e^(-2)*t", "y' = e^(-2)*t; y(0) = 1"),
        ("x'' = -x; x(1) = 1 # spring", "Add x'(1) = 0", "x'' = -x; x(1) = 1 # spring\nx'(1) = 0"),
        (
            "y(0) = 1\nmode a\n  y' = k\nend\nmode b\n  y' = -k\nend",
            "Add a slider for k",
            "y(0) = 1\nk = 1 in 0..2\nmode a\n  y' = k\nend\nmode b\n  y' = -k\nend",
        ),
    ] {
        let mut lab = workbench(DECAY);
        enter(&mut lab, "text", text);
        // A missing initial value is no error: samples are drawn.
        let typed = if label.contains("x'(1)") { "ready" } else { "error" };
        let html = session::html(&lab);
        let (before, _) = html.as_str().split_once(&format!("\">{label}</button>")).expect(label);
        press(&mut lab, before.rsplit('"').next().unwrap());
        assert_eq!((&lab.text()[..], lab.status()), (mended, "ready"));
        press(&mut lab, "undo");
        assert_eq!((&lab.text()[..], lab.status()), (text, typed));
    }
}

#[test]
fn a_word_or_a_drag_is_one_step_and_a_new_change_ends_the_redos() {
    let mut lab = workbench(DECAY);
    let typed = format!("{DECAY} #é bc");
    for (end, sign) in typed.char_indices().skip(DECAY.len()) {
        enter(&mut lab, "text", &typed[..end + sign.len_utf8()]);
    }
    [2.0, 3.0].into_iter().for_each(|position| slide(&mut lab, "k", position));
    press(&mut lab, "preset 0");
    let texts = [&typed.replace("k = 1", "k = 3"), &typed, &format!("{DECAY} #é"), DECAY, DECAY];
    for text in texts {
        press(&mut lab, "undo");
        assert_eq!(lab.text(), text);
    }
    (0..3).for_each(|_| press(&mut lab, "redo"));
    assert_eq!(lab.text(), texts[0]);
    slide(&mut lab, "k", 4.0);
    press(&mut lab, "redo");
    assert_eq!(lab.text(), typed.replace("k = 1", "k = 4"));
}

#[test]
fn undoing_reset_brings_everything_back_and_undoing_an_edit_only_the_text() {
    let mut lab = workbench(DECAY);
    enter(&mut lab, "text", "u' = u; u(0) = 2");
    enter(&mut lab, "method:0", "euler");
    let worked = lab.state.clone();
    press(&mut lab, "reset");
    press(&mut lab, "undo");
    assert_eq!(lab.state, worked);
    press(&mut lab, "undo");
    assert_eq!((&lab.text()[..], &lab.state.methods), (DECAY, &worked.methods));
}

#[test]
fn initial_values_slide_and_are_written_back() {
    for (text, name, written) in [
        ("x'' = -x; x(2) = -1/2; x'(2) = 0", "x(2)", "x'' = -x; x(2) = 0.5; x'(2) = 0"),
        ("x' = y; y' = x; y(0) = x(0) = 1 # both", "x(0)", "x' = y; y' = x; y(0) = 1; x(0) = 0.5 # both"),
        (
            "F[n] = F[n-1] + F[n-2]; F[1] = 1; F[2] = 1",
            "F[2]",
            "F[n] = F[n-1] + F[n-2]; F[1] = 1; F[2] = 0.5",
        ),
    ] {
        let mut lab = workbench(text);
        slide(&mut lab, name, 0.5);
        assert_eq!(lab.text(), written);
        let figure = |lab: &Lab| format!("{:?}", lab.display.panels[0].as_plot().unwrap().figure.marks);
        assert_eq!(figure(&lab), figure(&workbench(written)));
        assert_ne!(figure(&lab), figure(&workbench(text)));
    }
    let made = workbench("a = 1; y' = 1; y(0) = a; for k in 1..2: v[k]' = 1; for k in 1..2: v[k](0) = 1");
    assert!(!says(&made, "initial") && says(&workbench(DECAY), "initial"));
}

#[test]
fn colours_follow_the_meaning_of_each_word_even_beside_a_mistake() {
    let mut lab = workbench(DECAY);
    enter(&mut lab, "text", "end = 2 # <b>\nr' = end sin(r)\nwhen r rises to 1: stop\nq = (");
    let html = session::html(&lab);
    for (class, word) in [
        ("ink-green", "end"),
        ("ink-blue", "r'"),
        ("ink-olive", "sin"),
        ("ink-purple", "rises"),
        ("comment", "# &lt;b&gt;"),
    ] {
        assert!(html.as_str().contains(&format!("<span class=\"{class}\">{word}</span>")), "{word}");
    }
}
