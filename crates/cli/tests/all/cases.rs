//! Runs the files in `tests/cases`, whose format `tests/cases/README.md` describes.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::{project_file, solve};

#[derive(Deserialize)]
struct File {
    case: Vec<Case>,
}

#[derive(Deserialize, Default)]
#[serde(deny_unknown_fields, default)]
struct Case {
    name: String,
    model: String,
    args: String,
    outcome: Option<Value>,
    end: Option<f64>,
    at: Vec<BTreeMap<String, f64>>,
    events: Option<Vec<f64>>,
    first_events: Vec<f64>,
    warning: Option<String>,
    stats: BTreeMap<String, u64>,
    max_evaluations: Option<u64>,
    error: Option<String>,
    or_error: Option<String>,
    or_warning: Option<String>,
    no_fix: Option<String>,
    tol: Option<f64>,
    floor: Option<f64>,
}

fn require(holds: bool, fault: String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault) }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn warns(result: &Value, kind: &str) -> bool {
    list(&result["warnings"]).iter().any(|warning| warning["kind"] == kind)
}

impl Case {
    fn check(&self) -> Result<(), String> {
        let times: Vec<String> = self.at.iter().map(|row| row["t"].to_string()).collect();
        let at = if times.is_empty() { String::new() } else { format!("--at {}", times.join(",")) };
        let reply = solve(&self.model, &format!("--format json {} {at}", self.args));
        let result: Value =
            serde_json::from_str(&reply.out).map_err(|_| format!("no JSON: {}", reply.err))?;
        let errors = list(&result["errors"]);
        let fixes = || errors.iter().flat_map(|error| list(&error["fixes"])).filter_map(Value::as_str);
        if let Some(fix) = fixes().find(|fix| self.no_fix.as_ref().is_some_and(|words| fix.contains(words))) {
            return Err(format!("a fix offers {fix}"));
        }
        let messages = errors.iter().filter_map(|error| error["message"].as_str());
        let said = messages.chain(fixes()).collect::<Vec<_>>().join(" ");
        let refuses =
            |words: &String| reply.status == 2 && said.to_lowercase().contains(&words.to_lowercase());
        if self.or_error.iter().any(refuses) || self.or_warning.iter().any(|kind| warns(&result, kind)) {
            return Ok(());
        }
        if let Some(words) = &self.error {
            return require(refuses(words), format!("status {}: {said}", reply.status));
        }
        require(result["errors"].is_null(), format!("refused: {}", result["errors"]))?;
        let outcome = &result["outcome"];
        require(
            list(self.outcome.as_ref().unwrap_or(&"finished".into())).contains(&outcome["kind"]),
            format!("{outcome}"),
        )?;
        let succeeded = outcome["kind"] == "finished" || outcome["kind"] == "stopped";
        require(reply.status == i32::from(!succeeded), format!("status {}", reply.status))?;
        self.end.map_or(Ok(()), |end| self.compare("the end", &outcome["t"], end))?;
        if let (true, true, Some(last)) = (succeeded, self.at.is_empty(), list(&result["rows"]).last()) {
            self.compare("the last row's time", &last[0], outcome["t"].as_f64().unwrap_or(f64::NAN))?;
        }
        self.check_rows(&result)?;
        self.check_events(list(&result["events"]))?;
        self.check_work(&result)
    }

    fn compare(&self, what: &str, got: &Value, want: f64) -> Result<(), String> {
        let allowed = self.tol.unwrap_or(1e-6) * want.abs().max(self.floor.unwrap_or(1.0));
        require(
            got.as_f64().is_some_and(|got| (got - want).abs() <= allowed),
            format!("{what} is {got}, not {want}"),
        )
    }

    fn check_rows(&self, result: &Value) -> Result<(), String> {
        for (row, wanted) in self.at.iter().enumerate() {
            for (name, &want) in wanted {
                let column = if name == "t" {
                    Some(0)
                } else {
                    list(&result["columns"]).iter().position(|column| column == name)
                };
                let column = column.ok_or(format!("there is no column {name}"))?;
                self.compare(&format!("{name} at {}", wanted["t"]), &result["rows"][row][column], want)?;
            }
        }
        Ok(())
    }

    fn check_events(&self, events: &[Value]) -> Result<(), String> {
        let wanted = self.events.as_ref().unwrap_or(&self.first_events);
        require(
            events.len() == wanted.len() || self.events.is_none() && events.len() > wanted.len(),
            format!("{} events", events.len()),
        )?;
        events
            .iter()
            .zip(wanted)
            .try_for_each(|(event, &want)| self.compare("an event's time", &event["t"], want))
    }

    fn check_work(&self, result: &Value) -> Result<(), String> {
        let (warnings, stats) = (list(&result["warnings"]), &result["stats"]);
        let is_given = |kind: &String| if kind == "none" { warnings.is_empty() } else { warns(result, kind) };
        require(self.warning.iter().all(is_given), format!("warnings {}", result["warnings"]))?;
        require(self.stats.iter().all(|(name, count)| stats[name] == *count), format!("{stats}"))?;
        require(
            self.max_evaluations
                .is_none_or(|most| stats["evaluations"].as_u64().is_some_and(|count| count <= most)),
            format!("{stats}"),
        )
    }
}

#[test]
fn every_case_holds() {
    let (mut faults, mut count) = (Vec::new(), 0);
    for entry in std::fs::read_dir(project_file("tests/cases")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "toml") {
            for case in toml::from_str::<File>(&std::fs::read_to_string(&path).unwrap()).unwrap().case {
                faults.extend(
                    case.check()
                        .err()
                        .map(|fault| format!("{:?}: {}: {fault}", path.file_name().unwrap(), case.name)),
                );
                count += 1;
            }
        }
    }
    assert!(count > 0 && faults.is_empty(), "{} of {count} cases fail:\n{}", faults.len(), faults.join("\n"));
}

#[test]
fn a_case_can_fail() {
    let wrong = [
        "at = [{ t = 1, y = 1.001 }]",
        "at = [{ t = 11, y = 11 }]",
        "end = 9",
        "events = [1]",
        "outcome = 'zeno'",
        "warning = 'stiff'",
        "error = 'y'",
        "stats = { steps = 1 }",
        "max_evaluations = 1",
        "end = 9\nor_warning = 'stiff'",
        "end = 9\nor_error = 'y'",
    ];
    let check = |claim: &str| {
        toml::from_str::<Case>(&format!("model = \"y' = 1; y(0) = 0\"\n{claim}")).unwrap().check()
    };
    assert_eq!(check("at = [{ t = 1, y = 1 }]"), Ok(()));
    wrong.iter().for_each(|claim| assert!(check(claim).is_err(), "{claim}"));
}

#[test]
fn a_case_can_allow_a_refusal_or_a_warning_and_forbid_a_fix() {
    let holds = |model: &str, claim: &str| {
        toml::from_str::<Case>(&format!("model = \"{model}\"\n{claim}")).unwrap().check().is_ok()
    };
    let (refused, warned) = ("y' = -k y; y(0) = 1", "y' = sqrt(y); y(0) = 0");
    assert!(holds(refused, "or_error = 'K'") && !holds(refused, "or_error = 'zebra'"));
    assert!(
        holds(refused, "error = 'k'\nno_fix = 'zebra'") && !holds(refused, "error = 'k'\nno_fix = 'k = 1'")
    );
    assert!(holds(warned, "end = 9\nor_warning = 'not-unique'"));
}
