//! `slopewise cycle`.

use serde_json::Value;

use crate::{reply, start};

fn cycle(model: &str) -> Value {
    serde_json::from_str(&reply(start(&["cycle", "-", "--format", "json"], model.as_bytes())).out).unwrap()
}

#[test]
fn a_cycle_has_its_period_and_a_slow_spiral_is_none() {
    let found = cycle("x'' = (1 - x^2) x' - x; x(0) = 0.5; x'(0) = 0");
    assert!((found["cycle"]["period"].as_f64().unwrap() - 6.663286859323).abs() < 1e-6);
    assert!(found["found"] == true && found["cycle"]["stable"] == true);
    assert_eq!(cycle("x'' + 0.001x' + x = 0; x(0) = 1; x'(0) = 0")["found"], false);
    assert!(cycle("x'' = cos(t) - x; x(0) = x'(0) = 0")["errors"][0]["message"].is_string());
}
