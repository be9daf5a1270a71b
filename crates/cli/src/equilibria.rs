//! `slopewise equilibria`: where a model rests, and how it moves near there.

use std::io::{self, Write};
use study::dynamics::unsuited::Unsuited;

use numeric::Complex;
use numeric::rounding::{round_to, shortest};
use serde_json::{Value, json};
use study::dynamics::centre::Evidence;
use study::dynamics::equilibria::{Equilibria, Equilibrium};
use study::dynamics::everywhere::EquilibriaEverywhere;
use study::dynamics::nature::Nature;
use study::dynamics::spectrum::eigenspaces;
use study::{Studied, Study, Unlimited};
use unicode_width::UnicodeWidthStr;

use crate::arguments::{Examine, Format};
use crate::cycle::by_name;
use crate::{Refusable, halted, refusal};

const DIGITS: usize = 8;

pub struct Report {
    names: Vec<String>,
    /// A map's linearisation is that of f(x) − x, so this is added to its diagonal and its eigenvalues.
    shift: f64,
    points: Vec<(Equilibrium, Nature)>,
    /// Kinds and messages.
    warnings: Vec<(&'static str, &'static str)>,
}

pub fn run(command: &Examine, text: &str) -> Refusable<Report> {
    let model = lang::compile_open(text, &command.set)?;
    if let Some(obstacle) = Unsuited::of(&model) {
        return Err(refusal(obstacle.explain("No equilibria are sought", &model, "")));
    }
    report(&mut Study::new(model, &mut Unlimited)).map_err(halted)
}

fn report(study: &mut Study) -> Studied<Report> {
    let (found, mut points) = (study.find(EquilibriaEverywhere)?, Vec::new());
    for one in &found.points {
        points.push((one.clone(), Nature::of(study, &one.at, &one.linearisation)?));
    }
    let (names, shift) = (study.model.unknowns().to_vec(), f64::from(study.model.is_discrete()));
    Ok(Report { names, shift, points, warnings: warnings(&found) })
}

fn warnings(found: &Equilibria) -> Vec<(&'static str, &'static str)> {
    let all = [
        (
            found.has_continuum,
            "continuum",
            "Some are not isolated: they fill a curve or region, and are not listed.",
        ),
        (
            found.is_cut_short,
            "too-many",
            "There are more than these, perhaps infinitely many. A window such as x in -4..4 narrows the search.",
        ),
        (
            found.may_be_more && !found.is_cut_short,
            "incomplete",
            "Some were hard to find, so there may be more.",
        ),
    ];
    all.into_iter().filter(|warning| warning.0).map(|(_, kind, message)| (kind, message)).collect()
}

fn number(value: f64) -> String {
    shortest(round_to(value, DIGITS), 1e6)
}

fn complex(value: Complex) -> Value {
    json!({ "re": value.re, "im": value.im })
}

/// Its name in JSON, and its figure.
fn evidence(nature: &Nature) -> Option<(&'static str, f64)> {
    nature.evidence.map(|evidence| match evidence {
        Evidence::Lyapunov(coefficient) => ("lyapunov-coefficient", coefficient),
        Evidence::Drift(drift) => ("return-map", drift),
        Evidence::Closed(_) => ("return-map", 0.0),
    })
}

impl Report {
    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        let warnings = self.warnings.iter();
        match format {
            Format::Json => {
                let points: Vec<Value> =
                    self.points.iter().map(|(one, nature)| self.json(one, nature)).collect();
                let warnings: Vec<Value> =
                    warnings.map(|(kind, message)| json!({ "kind": kind, "message": message })).collect();
                writeln!(out, "{}", json!({ "equilibria": points, "warnings": warnings }))
            }
            Format::Table => {
                self.table(out)?;
                warnings.into_iter().try_for_each(|(_, message)| writeln!(out, "{message}"))
            }
            Format::Csv => {
                let quoted =
                    |cell: &String| if cell.contains(',') { format!("\"{cell}\"") } else { cell.clone() };
                for row in self.rows(&|value| shortest(value, 1e16)) {
                    writeln!(out, "{}", row.iter().map(quoted).collect::<Vec<_>>().join(","))?;
                }
                warnings.into_iter().try_for_each(|(_, message)| writeln!(io::stderr(), "{message}"))
            }
        }
    }

    fn json(&self, one: &Equilibrium, nature: &Nature) -> Value {
        let case = &one.linearisation;
        let mut jacobian: Vec<Vec<f64>> = case.jacobian.chunks(one.at.len()).map(<[f64]>::to_vec).collect();
        jacobian.iter_mut().enumerate().for_each(|(j, row)| row[j] += self.shift);
        let eigenvectors = eigenspaces(case).into_iter().flat_map(|space| {
            space.vectors.into_iter().map(move |vector| {
                let vector: Vec<Value> = vector.into_iter().map(complex).collect();
                json!({ "eigenvalue": complex(space.value + self.shift), "vector": vector })
            })
        });
        json!({
            "state": by_name(&self.names, one.at.clone()),
            "kind": nature.name,
            "evidence": evidence(nature).map(|(kind, value)| json!({ "kind": kind, "value": value })),
            "eigenvalues": case.eigenvalues.iter().map(|value| complex(value + self.shift)).collect::<Vec<_>>(),
            "eigenvectors": eigenvectors.collect::<Vec<_>>(),
            "jacobian": jacobian,
        })
    }

    /// With the headings first.
    fn rows(&self, number: &dyn Fn(f64) -> String) -> Vec<Vec<String>> {
        let headings = ["kind", if self.shift == 0.0 { "eigenvalues" } else { "multipliers" }, "decided by"];
        let row = |(one, nature): &(Equilibrium, Nature)| {
            let upper = one.linearisation.eigenvalues.iter().filter(|value| value.im >= 0.0);
            let values = upper.map(|value| match (value.re + self.shift, value.im) {
                (re, 0.0) => number(re),
                (0.0, im) => format!("±{}i", number(im)),
                (re, im) => format!("{} ± {}i", number(re), number(im)),
            });
            let by = match nature.evidence {
                Some(Evidence::Lyapunov(_)) => "first Lyapunov coefficient",
                Some(_) => "return map",
                None => "",
            };
            let words = [nature.name.clone(), values.collect::<Vec<_>>().join(", "), by.into()];
            one.at.iter().map(|&value| number(value)).chain(words).collect()
        };
        let first = self.names.iter().cloned().chain(headings.map(String::from)).collect();
        [first].into_iter().chain(self.points.iter().map(row)).collect()
    }

    fn table(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.points.is_empty() {
            let what = if self.shift == 0.0 { "equilibrium" } else { "fixed point" };
            return writeln!(out, "No isolated {what} was found.");
        }
        let rows = self.rows(&number);
        let is_filled = |column: &usize| rows[1..].iter().any(|row| !row[*column].is_empty());
        let width = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
        let columns: Vec<_> =
            (0..rows[0].len()).filter(is_filled).map(|column| (column, width(column))).collect();
        rows.iter().try_for_each(|row| {
            let padded = |&(column, width): &(usize, usize)| {
                row[column].clone() + &" ".repeat(width - row[column].width())
            };
            writeln!(out, "{}", columns.iter().map(padded).collect::<Vec<_>>().join("   ").trim_end())
        })
    }
}
