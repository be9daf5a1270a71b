//! `slopewise cycle`: the closed orbit near a model's initial values.

use std::io::{self, Write};

use numeric::Complex;
use numeric::rounding::{round_to, shortest};
use serde_json::{Map, Value, json};
use study::dynamics::cycles::{Cycle, CycleNear, Near, Stability};
use study::{Study, Unlimited};

use crate::arguments::{Examine, Format};
use crate::output::figures;
use crate::{Refusable, halted, refusal};

pub struct Report {
    /// The independent variable and the unknowns.
    names: Vec<String>,
    /// The orbit, or why there is none.
    cycle: Result<Cycle, &'static str>,
}

pub fn run(command: &Examine, text: &str) -> Refusable<Report> {
    let model = lang::compile_open(text, &command.set)?;
    let names = [&[model.independent().into()], model.unknowns()].concat();
    let near = Study::new(model.clone(), &mut Unlimited).find(CycleNear).map_err(halted)?;
    let cycle = match &*near {
        Near::Found(cycle) => Ok(cycle.clone()),
        Near::AtRest => {
            Err("The initial values are an equilibrium. Start beside it to look for a closed orbit.")
        }
        Near::NotFound if names.len() == 2 => Err("A single first-order equation has no closed orbit."),
        Near::NotFound => Err("No closed orbit was found near the initial values."),
        Near::GivenUp => Err("The search ran out of steps before it found a closed orbit. There may be one."),
        Near::Unsuited(reason) => {
            return Err(refusal(reason.explain("No closed orbits are sought", &model, "")));
        }
    };
    Ok(Report { names, cycle })
}

fn multiplier(value: &Complex) -> String {
    match value.im {
        0.0 if value.re.abs() == f64::MAX => "over 1e308".into(),
        0.0 => figures(value.re),
        im => format!("{} {} {}i", figures(value.re), if im < 0.0 { '-' } else { '+' }, figures(im.abs())),
    }
}

fn message(cycle: &Cycle) -> String {
    let (kind, more) = match cycle.stability {
        Stability::Attracting => ("An attracting limit cycle", ""),
        Stability::Repelling => ("A repelling limit cycle", ""),
        Stability::Saddle => ("A saddle cycle", " It attracts in some directions and repels in others."),
        Stability::SemiStable => ("A semi-stable limit cycle", " It attracts from one side only."),
        Stability::Family => ("A closed orbit", " Its neighbours close too, so it is not a limit cycle."),
        Stability::Undecided => ("A closed orbit", " Its multipliers do not decide whether it attracts."),
    };
    format!("{kind} of period {}.{more}", figures(cycle.period))
}

/// An object with an entry for each unknown.
pub fn by_name<T: Into<Value>>(names: &[String], values: impl IntoIterator<Item = T>) -> Value {
    names.iter().cloned().zip(values.into_iter().map(Into::into)).collect::<Map<_, _>>().into()
}

pub fn json(cycle: &Cycle, unknowns: &[String]) -> Value {
    let multipliers = cycle.multipliers.iter().map(|value| json!({ "re": value.re, "im": value.im }));
    json!({
        "period": cycle.period,
        "stable": cycle.stability == Stability::Attracting,
        "kind": cycle.stability.name(),
        "multipliers": multipliers.collect::<Vec<_>>(),
        "state": by_name(unknowns, cycle.states[0].clone()),
        "min": by_name(unknowns, cycle.extremes.iter().map(|ends| ends[0])),
        "max": by_name(unknowns, cycle.extremes.iter().map(|ends| ends[1])),
    })
}

impl Report {
    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        let unknowns = &self.names[1..];
        match (format, &self.cycle) {
            (Format::Json, Err(why)) => writeln!(out, "{}", json!({ "found": false, "message": why })),
            (Format::Json, Ok(cycle)) => {
                writeln!(
                    out,
                    "{}",
                    json!({ "found": true, "message": message(cycle), "cycle": json(cycle, unknowns) })
                )
            }
            (Format::Table, Err(why)) => writeln!(out, "{why}"),
            (Format::Table, Ok(cycle)) => {
                let multipliers: Vec<String> = cycle.multipliers.iter().map(multiplier).collect();
                writeln!(out, "{}\nMultipliers: {}", message(cycle), multipliers.join(", "))?;
                for (name, [low, high]) in unknowns.iter().zip(&cycle.extremes) {
                    let [low, high] = [low, high].map(|&end| shortest(round_to(end, 5), 1e6));
                    writeln!(out, "{name} from {low} to {high}")?;
                }
                Ok(())
            }
            (Format::Csv, cycle) => {
                let quoted =
                    |name: &String| if name.contains(',') { format!("\"{name}\"") } else { name.clone() };
                writeln!(out, "{}", self.names.iter().map(quoted).collect::<Vec<_>>().join(","))?;
                for (t, state) in cycle.iter().flat_map(|cycle| cycle.times.iter().zip(&cycle.states)) {
                    let cells: Vec<String> =
                        [t].into_iter().chain(state).map(|&value| shortest(value, 1e16)).collect();
                    writeln!(out, "{}", cells.join(","))?;
                }
                Ok(())
            }
        }
    }
}
