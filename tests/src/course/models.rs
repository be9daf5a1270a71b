//! Models that a student writes from words.

use super::questions::{assert_says, mark};
use course::question::Grade::{Right, Unread, Wrong};

#[test]
fn any_model_that_behaves_rightly_is_right() {
    let tank = r#"kind = 'model'
        model = "S' = 6 - 2S/(100 + t); S(0) = 10; t in 0..50"
        compare = 'S'
        slips = [{ model = "S' = 6 - S/50; S(0) = 10", says = 'The volume grows.' }]"#;
    assert_says(mark(tank, &["V' = 1\ndS/dt = 3*2 - 2 S/V\nV(0) = 100, S(0) = 10"]), Right, "");
    assert_says(mark(tank, &["c' = (6 - 3c)/(100 + t); c(0) = 0.1; S = c (100 + t); t in 0..1"]), Right, "");
    assert_says(mark(tank, &["S' + 0.02S = 6; S(0) = 10"]), Wrong, "The volume grows");
    assert_says(mark(tank, &["S' = 6; S(0) = 10"]), Wrong, "too high");
    assert_says(mark(tank, &["S' = 6; S(0) = 0"]), Wrong, "starts too low");
    assert_says(
        mark(tank, &["S' = 6 - 2S/(100 + t); S(0) = 10; when t rises to 9: stop"]),
        Wrong,
        "does not last",
    );
    assert_says(mark(tank, &["y' = 6; y(0) = 10"]), Unread, "under that name");
    assert_says(mark(tank, &["S' = 6"]), Unread, "missing");
    assert_says(mark(tank, &["S' = 6; S(1) = 10"]), Unread, "initial values at");
}

#[test]
fn jumps_agree_and_a_stop_is_part_of_the_behaviour() {
    let clock = "kind = 'model'\ncompare = 'v'\nmodel = \"v' = 2 - v; v(0) = 0; when v rises to 1: v := 0; when t rises to 5: stop\"";
    assert_says(
        mark(clock, &["v' = 2 - v; v(0) = 0; when v crosses 1.00001: v := 0; when t rises to 5: stop"]),
        Right,
        "",
    );
    assert_says(mark(clock, &["v' = 2 - v; v(0) = 0; when v rises to 1: v := 0"]), Wrong, "does not stop");
    assert_says(mark(clock, &["v' = 2 - v; v(0) = 0; when v rises to 1.05: v := 0"]), Wrong, "too high");
}
