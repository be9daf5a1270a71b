//! The branches of cycles, as `slopewise branches` prints them.

use std::io::{self, Write};

use serde_json::{Value, json};
use study::dynamics::branches::words::Named;
use study::dynamics::cycles::branches::{
    CycleBifurcation, CycleBranch, CycleBranches, CycleKind, CyclePoint,
};

use crate::cycle;
use crate::output::figures;

fn stability(attracts: bool) -> &'static str {
    if attracts { "stable" } else { "unstable" }
}

/// Adds its fields to a report.
pub fn add_json(found: &CycleBranches, unknowns: &[String], report: &mut Value) {
    let point = |point: &CyclePoint| {
        let mut json = cycle::json(&point.cycle, unknowns);
        json["parameter"] = point.parameter.into();
        json
    };
    let branch = |branch: &CycleBranch| {
        let pieces = branch.stretches().into_iter().map(|(attracts, points)| {
            json!({ "stability": stability(attracts), "points": points.iter().map(point).collect::<Value>() })
        });
        json!({ "ends": branch.ends.map(Named::name), "pieces": pieces.collect::<Value>() })
    };
    let bifurcation = |one: &CycleBifurcation| {
        let mut json = point(&one.point);
        json["kind"] = one.kind.name().into();
        json
    };
    let is_usual = |one: &&CycleBifurcation| matches!(one.kind, CycleKind::Fold | CycleKind::PeriodDoubling);
    let (usual, other): (Vec<_>, Vec<_>) = found.bifurcations.iter().partition(is_usual);
    report["cycle_branches"] = found.branches.iter().map(branch).collect();
    report["cycle_bifurcations"] = usual.into_iter().map(bifurcation).collect();
    report["other_cycle_bifurcations"] = other.into_iter().map(bifurcation).collect();
}

pub fn table(found: &CycleBranches, name: &str, out: &mut dyn Write) -> io::Result<()> {
    for (index, branch) in found.branches.iter().enumerate() {
        writeln!(out, "cycles {} (ends: {})", index + 1, branch.ends.map(Named::name).join(", "))?;
        for (attracts, points) in branch.stretches() {
            let ends = [&points[0], &points[points.len() - 1]];
            let [from, to] = ends.map(|point| figures(point.parameter));
            let [first, last] = ends.map(|point| figures(point.cycle.period));
            writeln!(
                out,
                "  {} from {name} = {from} to {to}, period {first} to {last}",
                stability(attracts)
            )?;
        }
    }
    for CycleBifurcation { kind, point } in &found.bifurcations {
        let [value, period] = [point.parameter, point.cycle.period].map(figures);
        writeln!(out, "{} of cycles at {name} = {value}: period {period}", kind.name())?;
    }
    Ok(())
}
