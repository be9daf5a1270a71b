//! `slopewise branches`.

use serde_json::{Value, json};

use crate::{Reply, reply, start};

const FISHERY: &str = "H = 0.1 in 0..0.5; r = 1; P' = r P(1 - P) - H";

fn follow(text: &str, flags: &str) -> Reply {
    let arguments: Vec<&str> = ["branches", "-"].into_iter().chain(flags.split_whitespace()).collect();
    reply(start(&arguments, text.as_bytes()))
}

#[test]
fn a_fold_moves_with_the_range_and_the_other_parameters() {
    let result: Value =
        serde_json::from_str(&follow(FISHERY, "--over H --set r=4 --range -1..2 --format json").out).unwrap();
    let (fold, branch) = (&result["bifurcations"][0], &result["branches"][0]);
    assert_eq!(
        (&fold["kind"], &branch["ends"], &result["warnings"]),
        (&json!("fold"), &json!(["range", "range"]), &json!([]))
    );
    assert!(
        (fold["parameter"].as_f64().unwrap() - 1.0).abs()
            + (fold["state"]["P"].as_f64().unwrap() - 0.5).abs()
            < 1e-8
    );
    assert_eq!(branch["pieces"][0]["points"][0]["parameter"], -1.0);
}

#[test]
fn the_table_lists_special_points_and_csv_the_branches() {
    assert!(follow(FISHERY, "--over H").out.contains("fold at H = 0.25"));
    let csv = follow(FISHERY, "--over H --format csv").out;
    assert!(csv.starts_with("branch,stability,P,H\n") && csv.contains("\n1,unstable,"), "{csv}");
}

#[test]
fn what_cannot_be_followed_is_bad_input() {
    let forced = "a = 1 in 0..2; x' = a sin t - x";
    for (text, flags, words) in [
        (FISHERY, "--over k", "no parameter k"),
        (FISHERY, "--over r", "needs a range"),
        (forced, "--over a", "forced"),
    ] {
        let reply = follow(text, flags);
        assert!(reply.status == 2 && reply.err.contains(words), "{}", reply.err);
    }
}
