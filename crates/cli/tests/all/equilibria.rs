//! `slopewise equilibria`.

use serde_json::{Value, json};

use crate::{Reply, reply, start};

fn run(model: &str, flags: &[&str]) -> Reply {
    reply(start(&[&["equilibria", "-"], flags].concat(), model.as_bytes()))
}

fn result(model: &str) -> Value {
    serde_json::from_str(&run(model, &["--format", "json"]).out).unwrap()
}

fn kinds(model: &str) -> Value {
    result(model)["equilibria"].as_array().unwrap().iter().map(|one| one["kind"].clone()).collect()
}

#[test]
fn an_equilibrium_has_its_jacobian_eigenvalues_and_eigenvectors() {
    let real = |re: f64| json!({ "re": re, "im": 0.0 });
    let vectors =
        [-2.0, 2.0].map(|value| json!({ "eigenvalue": real(value), "vector": [real(1.0), real(value)] }));
    let saddle = json!({
        "state": { "x": 3.0, "y": 0.0 }, "kind": "saddle", "evidence": null,
        "eigenvalues": [real(-2.0), real(2.0)], "eigenvectors": vectors, "jacobian": [[0.0, 1.0], [4.0, 0.0]],
    });
    assert_eq!(result("x' = y; y' = 4x - 12"), json!({ "equilibria": [saddle], "warnings": [] }));
}

#[test]
fn equilibria_of_one_unknown_and_of_maps_have_their_kinds() {
    assert_eq!(kinds("x' = x (x - 1)^2 (2 - x)^3"), json!(["unstable", "semi-stable", "stable"]));
    assert_eq!(kinds("x[n+1] = 2.5 x[n] (1 - x[n])"), json!(["unstable", "stable"]));
    assert_eq!(result("x[n+1] = x[n]/4 + 3")["equilibria"][0]["jacobian"], json!([[0.25]]));
}

#[test]
fn the_table_of_equilibria_names_further_evidence() {
    assert_eq!(
        run("k = 1; x' = k x^3 - y; y' = x", &["--set", "k=-1"]).out,
        "x   y   kind            eigenvalues   decided by\n0   0   stable spiral   ±1i           first Lyapunov coefficient\n"
    );
}

#[test]
fn what_a_list_of_equilibria_leaves_out_is_said() {
    assert_eq!(result("x' = sin x")["warnings"][0]["kind"], "too-many");
    assert_eq!(result("x' = -x y; y' = x y - y")["warnings"][0]["kind"], "continuum");
    for (model, words) in [
        ("x' = cos t - x", "forced"),
        ("x' = -x(t - 1); x(0) = 1", "delay"),
        ("x' = -x; x(0) = 1; when x falls to 0.5: stop", "events"),
    ] {
        let reply = run(model, &[]);
        assert!(reply.status == 2 && reply.err.contains(words), "{}", reply.err);
    }
}
