//! `slopewise method`.

use serde_json::{Value, json};

use crate::{reply, start};

fn describe(text: &str, flags: &[&str]) -> (i32, Value) {
    let reply = reply(start(&[&["method", "-", "--format", "json"], flags].concat(), text.as_bytes()));
    (reply.status, serde_json::from_str(&reply.out).unwrap())
}

const TWO: &str = "a = 1\nmethod theta\n y[n+1] = y + h (a f[n+1] + (1 - a) f[n])\nend\nmethod ab2\n y[n+1] = y + h (3f[n] - f[n-1])/2\nend";

#[test]
fn the_first_method_is_described_unless_another_is_named() {
    let fields = |flags: &[&str]| {
        let result = describe(TWO, flags).1;
        json!(["order", "a_stable", "real_limit", "zero_stable"].map(|name| &result[name]))
    };
    assert_eq!(fields(&[]), json!([1, true, null, true]));
    assert_eq!(fields(&["--set", "a=0.5"]), json!([2, true, null, true]));
    assert_eq!(fields(&["--method", "Euler"]), json!([1, false, -2.0, true]));
    let (_, ab2) = describe(TWO, &["--method", "ab2"]);
    assert_eq!((&ab2["rho"], &ab2["sigma"]), (&json!([0.0, -1.0, 1.0]), &json!([-0.5, 1.5, 0.0])));
    assert!((ab2["error_constant"].as_f64().unwrap() - 5.0 / 12.0).abs() < 1e-15);
}

#[test]
fn a_built_in_method_needs_no_file_and_the_table_gives_the_first_failure() {
    let table = reply(start(&["method", "--method", "heun"], b"")).out;
    assert!(
        table.contains("order           2\n")
            && table.contains("Σ b_i c_i^2 is 1/2, where it should be 1/3."),
        "{table}"
    );
}

#[test]
fn what_cannot_be_described_is_refused_with_its_cause() {
    for (text, flags, words) in [
        ("y' = y", &[][..], "defines no method"),
        (TWO, &["--method", "ab3"], "The methods are theta, ab2, auto"),
        (TWO, &["--method", "auto"], "no formula of its own"),
        (TWO, &["--set", "b=1"], "no parameter b"),
    ] {
        let (status, result) = describe(text, flags);
        assert!(status == 2 && result["errors"][0]["message"].as_str().unwrap().contains(words), "{result}");
    }
}
