//! `slopewise check`, on the answers in `tests/answers`.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::{Reply, project_file, reply, solve, start};

fn check(model: &str, flags: &[&str]) -> Reply {
    reply(start(&[&["check", "-"], flags].concat(), model.as_bytes()))
}

fn result(model: &str, flags: &[&str]) -> (i32, Value) {
    let reply = check(model, &[&["--format", "json"], flags].concat());
    (reply.status, serde_json::from_str(&reply.out).expect(model))
}

#[test]
fn every_answer_gets_its_verdict() {
    let file = std::fs::read_to_string(project_file("tests/answers/verdicts.toml")).unwrap();
    let verdicts: BTreeMap<String, Vec<Vec<String>>> = toml::from_str(&file).unwrap();
    assert_eq!(verdicts.len(), 6);
    let mut faults = Vec::new();
    for (wanted, case) in
        verdicts.iter().flat_map(|(wanted, cases)| cases.iter().map(move |case| (wanted, case)))
    {
        let model =
            case[1].split("; ").filter(|line| !line.is_empty()).fold(case[0].clone(), |model, line| {
                let is_in_vector = model.matches('[').count() > model.matches(']').count();
                format!("{model}{}{line}", if is_in_vector { "; " } else { "\nexact " })
            });
        let (status, result) = result(&model, &[]);
        let message = result["message"].as_str().or(result["errors"][0]["message"].as_str()).unwrap();
        let wanted_status = match &wanted[..] {
            "general" | "solution" => 0,
            "refused" => 2,
            _ => 1,
        };
        let is_as_wanted =
            result["verdict"].as_str().unwrap_or("refused") == wanted && status == wanted_status;
        if !is_as_wanted || case[2..].iter().any(|words| !message.contains(words)) {
            faults.push(format!("{case:?} should be {wanted}: {result}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_json_gives_the_constants_and_the_residual() {
    let (_, fitted) = result("y' = -y; y(0) = 3\nexact y = C e^(-t)", &[]);
    assert_eq!((&fitted["constants"], &fitted["independent"]), (&json!(["C"]), &json!(1)));
    assert!((fitted["fitted"]["C"].as_f64().unwrap() - 3.0).abs() < 1e-14);
    assert_eq!(result("y' = 3t\nexact y = t^2 + C", &[]).1["residual"], json!({ "t": 1.0, "value": -1.0 }));
}

#[test]
fn a_letter_that_is_set_stands_for_that_number_alone() {
    let model = "y' = k y\nexact y = C e^(3t)";
    assert_eq!(check(model, &[]).status, 1);
    assert!(check(model, &["--set", "k=3"]).out.starts_with("general: "));
}

#[test]
fn solving_passes_over_an_open_answer_and_keeps_a_name_called_exact() {
    assert_eq!(solve("y' = -y; y(0) = 3\nexact y = C e^(-t)", "").status, 0);
    assert_eq!(solve("y' = -x/y; y(0) = 20\nexact x^2 + y^2 = 400", "").status, 0);
    assert_eq!(solve("exact = 2\nexact - y' = 0; y(0) = 1", "").status, 0);
}
