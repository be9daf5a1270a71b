//! `slopewise branches`: the branches of equilibria over a parameter's range, and their special points.

use std::io::{self, Write};
use std::rc::Rc;
use study::dynamics::unsuited::Unsuited;

use lang::Model;
use numeric::Interval;
use serde_json::{Map, Value, json};
use study::dynamics::branches::words::{Named, caveat, objection};
use study::dynamics::branches::{Bifurcation, Branch, Branches, BranchesOver, Kind};
use study::dynamics::cycles::branches::{CycleBranches, CycleBranchesOver, words};
use study::{Study, Unlimited};

use crate::arguments::{Follow, Format};
use crate::cycle_branches;
use crate::output::{figures, printable};
use crate::{Refusable, halted, refusal};

pub struct Report {
    model: Model,
    over: BranchesOver,
    found: Rc<Branches>,
    cycles: Rc<CycleBranches>,
}

pub fn run(command: &Follow, text: &str) -> Refusable<Report> {
    let model = lang::compile_open(text, &command.set)?;
    let parameter = command.over.trim().to_owned();
    let refused = |unsuited: Unsuited| refusal(objection(unsuited, &model, &parameter));
    Unsuited::of(&model).map_or(Ok(()), |unsuited| Err(refused(unsuited)))?;
    let varying =
        lang::Varying::new(&model, &parameter).map_err(|cause| refused(Unsuited::Parameter(cause)))?;
    let known = &model.parameters()[varying.index()];
    let Some((low, high)) = command.range.or(known.range).filter(|(low, high)| (high - low).is_normal())
    else {
        return Err(refusal(format!(
            "{parameter} needs a range with two different ends. Give --range 0..2, or write {parameter} = 1 in 0..2."
        )));
    };
    let over = BranchesOver { parameter: known.name.clone(), range: Interval::new(low, high) };
    let mut meter = Unlimited;
    let mut study = Study::new(model.clone(), &mut meter);
    let found = study.find(over.clone()).map_err(halted)?;
    let found = (*found).clone().map_err(refused)?;
    let cycles = match command.format {
        Format::Csv => Rc::default(),
        _ => study.find(CycleBranchesOver(over.clone())).map_err(halted)?,
    };
    Ok(Report { model, over, found, cycles })
}

impl Report {
    fn warnings(&self) -> impl Iterator<Item = (&'static str, String)> {
        let name = &self.over.parameter;
        let of_cycles = self.cycles.doubts.iter().map(|&doubt| words::caveat(doubt, name, &figures));
        self.found.doubts.iter().map(|doubt| caveat(doubt, &self.model, name, &figures)).chain(of_cycles)
    }

    fn state(&self, values: &[f64]) -> Map<String, Value> {
        self.model.unknowns().iter().cloned().zip(values.iter().map(|&value| value.into())).collect()
    }

    fn branch(&self, branch: &Branch) -> Value {
        let pieces = branch.pieces.iter().map(|piece| {
            let point = |at: &[f64]| json!({ "parameter": at.last(), "state": self.state(at) });
            let points: Vec<Value> = piece.stations.iter().map(|station| point(&station.at)).collect();
            json!({ "stability": piece.stability.name(), "points": points })
        });
        json!({ "ends": branch.ends.map(Named::name), "pieces": pieces.collect::<Vec<_>>() })
    }

    fn bifurcation(&self, Bifurcation { kind, parameter, state }: &Bifurcation) -> Value {
        let mut json = json!({ "kind": kind.name(), "parameter": parameter, "state": self.state(state) });
        match *kind {
            Kind::Hopf { frequency, is_supercritical } => {
                json["frequency"] = frequency.into();
                json["supercritical"] = is_supercritical.into();
            }
            Kind::NeimarkSacker { angle } => json["angle"] = angle.into(),
            _ => {}
        }
        json
    }

    fn json(&self) -> Value {
        let warnings = self.warnings().map(|(kind, words)| json!({ "kind": kind, "message": words }));
        let mut json = json!({
            "over": self.over.parameter,
            "range": [self.over.range.low(), self.over.range.high()],
            "branches": self.found.branches.iter().map(|branch| self.branch(branch)).collect::<Vec<_>>(),
            "bifurcations": self.found.bifurcations.iter().map(|one| self.bifurcation(one)).collect::<Vec<_>>(),
            "warnings": warnings.collect::<Vec<_>>(),
        });
        cycle_branches::add_json(&self.cycles, self.model.unknowns(), &mut json);
        json
    }

    fn table(&self, out: &mut dyn Write) -> io::Result<()> {
        let name = printable(&self.over.parameter);
        for (index, branch) in self.found.branches.iter().enumerate() {
            writeln!(out, "branch {} (ends: {})", index + 1, branch.ends.map(Named::name).join(", "))?;
            for piece in &branch.pieces {
                let course: Vec<String> = piece.course().into_iter().map(figures).collect();
                writeln!(out, "  {} from {name} = {}", piece.stability.name(), course.join(" to "))?;
            }
        }
        for Bifurcation { kind, parameter, state } in &self.found.bifurcations {
            let each = self.model.unknowns().iter().zip(state);
            let place: Vec<String> =
                each.map(|(name, &value)| format!("{name} = {}", figures(value))).collect();
            let detail = match *kind {
                Kind::Hopf { frequency, is_supercritical } => {
                    let sort = is_supercritical
                        .map_or("degenerate", |is| if is { "supercritical" } else { "subcritical" });
                    format!(" ({sort}, frequency {})", figures(frequency))
                }
                Kind::NeimarkSacker { angle } => format!(" (angle {})", figures(angle)),
                _ => String::new(),
            };
            let place = printable(&place.join(", "));
            writeln!(out, "{} at {name} = {}{detail}: {place}", kind.name(), figures(*parameter))?;
        }
        cycle_branches::table(&self.cycles, &name, out)
    }

    fn csv(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "branch,stability,{},{}", self.model.unknowns().join(","), self.over.parameter)?;
        for (index, branch) in self.found.branches.iter().enumerate() {
            for piece in &branch.pieces {
                for station in &piece.stations {
                    let cells: Vec<String> = station.at.iter().map(|value| format!("{value:?}")).collect();
                    writeln!(out, "{},{},{}", index + 1, piece.stability.name(), cells.join(","))?;
                }
            }
        }
        Ok(())
    }

    fn warn(&self, out: &mut dyn Write) -> io::Result<()> {
        self.warnings().try_for_each(|(kind, words)| writeln!(out, "warning ({kind}): {}", printable(&words)))
    }

    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Json => writeln!(out, "{}", self.json()),
            Format::Table => self.table(out).and_then(|()| self.warn(out)),
            Format::Csv => self.csv(out).and_then(|()| self.warn(&mut io::stderr())),
        }
    }
}
