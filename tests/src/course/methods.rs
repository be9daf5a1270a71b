//! Questions that ask for a method.

use super::questions::{assert_says, mark, read};
use crate::memory::Memory;
use course::progress::Standing;
use course::question::{Button, Grade, Sitting, form};
use site::author::read_question;

const COMMON: &str = "id = 'a'\nprompt = 'A'\nhints = ['B']\nsolution = 'C'";
const TWO_STAGE: &str = "kind = 'method'\norder = 2\nstages = 2\nimplicit = false\nnodes = { c2 = '3/4' }\n\
    answer = '0 |; 3/4 | 3/4; | 1/3 2/3'";
const BDF2: &str = "3y[n+2] - 4y[n+1] + y[n] = 2h f[n+2]";
const DIVERGENT: &str = "y[n+1] = -4y[n] + 5y[n-1] + h (4f[n] + 2f[n-1])";

#[test]
fn a_method_is_right_however_it_is_written() {
    for text in [
        "0    |\n0.75 | 0.75\n-----+-----\n     | 1/3  2/3\n",
        "k1 = f(t, y)\nk2 = f(t + 3h/4, y + 3h k1/4)\ny[n+1] = y + h (k1 + 2k2)/3",
        "y[n+1] = y[n] + h f[n]/3 + 2h f(t + 0.75h, y + 0.75h f[n])/3\nend",
        "# mine\nc = 3/4\nMethod own\n 0 |\n c | c\n | 1 - 1/(2c)  1/(2c)\nend",
        "0 |\r\n3/4 | 3/4\r\n| 1/3 2/3 # weights",
    ] {
        assert_says(
            mark(TWO_STAGE, &[text]),
            Grade::Right,
            "order is 2. Its real interval of stability ends at −2.",
        );
    }
}

#[test]
fn a_miss_is_named_and_measured() {
    for (text, words) in [
        ("0 |; 1 | 1; | 1/2 1/2", "is 1, where it should be 3/4: off by 1/4"),
        ("0 |; 3/4 | 3/4; | 1/2 1/2", "= 1/2, but the sum is 3/8: off by 1/8"),
        ("0 |; 3/4 | 1/2; | 1/3 2/3", "the sum is 1/3: off by 1/6"),
        ("0 |; 3/4 | 3/4; | 0.3333 0.6667", "type them as fractions"),
        ("y[n+1] = y + h f(t, y)", "It has 1 stage, where it should have 2"),
        ("0 | 0 0; 3/4 | 3/8 3/8; | 1/3 2/3", "should be explicit"),
        (BDF2, "not a Runge–Kutta method"),
    ] {
        assert_says(mark(TWO_STAGE, &[text]), Grade::Wrong, words);
    }
}

#[test]
fn stability_is_judged() {
    let asking = |keys: &str| format!("kind = 'method'\nanswer = '{BDF2}'\norder = 2\n{keys}");
    let usable = asking("steps = 2\nzero-stable = true");
    assert_says(mark(&usable, &["y[n+1] = y[n-1] + 2h f[n]"]), Grade::Right, "no real interval");
    assert_says(mark(&usable, &[DIVERGENT]), Grade::Wrong, "a root of size 5,");
    assert_says(
        mark(&usable, &["y[n+1] = 2y[n] - y[n-1] + h (f[n] - f[n-1])"]),
        Grade::Wrong,
        "repeated root",
    );
    assert_says(mark(&usable, &["y[n+1] = y[n] + h (f[n] + f[n+1])/2"]), Grade::Wrong, "It has 1 step,");
    assert_says(mark(&usable, &["0 |; 1 | 1; | 1/2 1/2"]), Grade::Wrong, "not a linear multistep formula");
    assert_says(mark(&asking(""), &[DIVERGENT]), Grade::Right, "does not converge");

    let stiff = asking("a-stable = true");
    assert_says(mark(&stiff, &["1/2 | 1/2; | 1"]), Grade::Right, "It is A-stable");
    let am3 = "y[n+1] = y[n] + h (5f[n+1] + 8f[n] - f[n-1])/12";
    assert_says(mark(&stiff, &[am3]), Grade::Wrong, "ends at −6.");
    let bdf3 = "11y[n+1] - 18y[n] + 9y[n-1] - 2y[n-2] = 6h f[n+1]";
    assert_says(mark(&stiff, &[bdf3]), Grade::Wrong, "not the whole left half-plane");

    let long =
        "kind = 'method'\norder = 1\ninterval = 18\nanswer = '0 |; 1/27 | 1/27; 4/27 | 0 4/27; | 0 0 1'";
    assert_says(
        mark(long, &["0 |; 1/8 | 1/8; | 0 1"]),
        Grade::Wrong,
        "ends at −8. It should reach −18, so it is short by 10.",
    );
    assert_says(mark(long, &[BDF2]), Grade::Right, "");
}

#[test]
fn a_text_that_cannot_be_read_gets_its_line_and_cause() {
    for (text, words) in [
        (" \n", "Type a method first"),
        ("0\n3/4 3/4\n1/3 2/3", "each row of a tableau a bar"),
        ("k1 = f(t, y)\ny[n+1] = y + h k2", "Line 2: "),
        ("method a\nk1 = f(t, y)\ny[n+1] = y + k1\nend", "Line 3: The slope"),
        ("\n0 |\n1 | 1\n| 1/2", "Line 4: The tableau is ragged"),
        ("y[n+1] = y + 1/2h f[n]", "Line 1: "),
        ("method a\ny[n+1] = y + h f[n]", "has no end"),
        ("method a; 0 |; | 1; end; method b; 0 |; | 1; end", "this text defines 2"),
    ] {
        assert_says(mark(TWO_STAGE, &[text]), Grade::Unread, words);
    }
    assert!(mark(TWO_STAGE, &["k1 = f(t, y)"]).says.plain().starts_with("This method has no formula"));
}

#[test]
fn the_text_is_echoed_and_outlasts_a_reload() {
    let store = Memory::default();
    let open = || {
        let mut tab = Sitting::new(read(&format!("{COMMON}\n{TWO_STAGE}")));
        tab.save(&store, "lesson", false);
        tab
    };
    let (mut tab, text) = (open(), "\n0 | # </textarea>\n3/4 | 3/4\n| 1/3 2/3");
    tab.enter(0, text.into());
    tab.press(Button::Check, None);
    tab.save(&store, "lesson", false);
    let again = open();
    assert_eq!((again.entries(), again.standing()), (vec![text.to_owned()], Standing::Solved));
    let html = form(&again);
    assert!(html.as_str().contains("class=\"tableau\""));
    assert_eq!(html.as_str().matches("</textarea>").count(), 1);
}

#[test]
fn a_question_that_is_wrongly_set_fails_the_build() {
    for (from, to, words) in [
        ("order = 2", "order = 3", "own answer fails: Its order is 2, not 3"),
        ("| 1/3 2/3", "| 1/3", "own answer fails: Line 1"),
        ("order = 2", "order = 1.5", "whole number"),
        ("c2 =", "c3 =", "not `c3`"),
        ("implicit = false", "steps = 2", "not both"),
        ("implicit = false", "interval = -2", "positive"),
        ("implicit", "explicit", "unknown field"),
    ] {
        let source = format!("{COMMON}\n{}", TWO_STAGE.replace(from, to));
        let problem = read_question(&source, 1, &|text| Ok(text.into())).unwrap_err();
        assert!(problem.message.contains(words), "{problem:?}");
    }
}
