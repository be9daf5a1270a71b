//! `slopewise method`: what follows from a method's coefficients.

use std::io::{self, Write};

use lang::Diagnostic;
use numeric::rounding::{round_to, shortest};
use ode::Method;
use serde_json::{Value, json};

use crate::Refusable;
use crate::arguments::{Describe, Format};

/// The fields in the order of a table.
pub struct Report(Vec<(&'static str, Value)>);

pub fn run(command: &Describe, text: &str) -> Refusable<Report> {
    let own = lang::methods(text, &command.set)?;
    let method = match &command.method {
        Some(name) => match own.iter().find(|method| method.name().eq_ignore_ascii_case(name)) {
            Some(&method) => Ok(method),
            None => lang::built_in(name, own.iter().map(|method| method.name())),
        },
        None => own.first().copied().ok_or_else(|| {
            Diagnostic::new(
                "The text defines no method. Add a method block, or name a built-in one with --method.",
            )
        }),
    };
    method.and_then(Report::of).map_err(|error| vec![error])
}

impl Report {
    fn of(method: Method) -> Result<Report, Diagnostic> {
        if method == Method::AUTO {
            return Err(Diagnostic::new(
                "auto has no formula of its own: it chooses between dopri5 and radau5.",
            ));
        }
        let mut fields = vec![
            ("name", json!(method.name())),
            ("order", json!(method.order())),
            ("implicit", json!(method.is_implicit())),
            ("adaptive", json!(method.is_adaptive())),
            ("a_stable", json!(method.is_a_stable())),
        ];
        // Verlet's method does not apply to y′ = f(t, y).
        let Some(theory) = method.theory() else { return Ok(Report(fields)) };
        let (scheme, order, recurrence) = (theory.scheme(), theory.order(), theory.recurrence());
        let failure = order.failure.as_ref().map(|failure| {
            let condition = failure.condition.to_string();
            let condition = condition.trim_end_matches(',');
            json!({ "condition": condition, "found": failure.found, "wanted": failure.wanted, "message": failure.to_string() })
        });
        fields.extend([
            ("real_limit", json!(theory.real_limit())),
            ("zero_stable", json!(theory.is_zero_stable())),
            ("error_constant", json!(order.error_constant)),
            ("steps", json!(scheme.steps())),
        ]);
        fields.extend(scheme.butcher().map(|tableau| ("stages", json!(tableau.c.len()))));
        fields.extend(theory.companion_order().map(|other| ("companion_order", json!(other.order))));
        if let [numerator] = &recurrence.numerators[..] {
            fields.extend([
                ("r_numerator", json!(numerator)),
                ("r_denominator", json!(recurrence.denominator)),
            ]);
        } else if let Some([rho, sigma]) = scheme.rho_and_sigma() {
            fields.extend([("rho", json!(rho)), ("sigma", json!(sigma))]);
        }
        fields.push(("first_failure", json!(failure)));
        Ok(Report(fields))
    }

    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        let mut rows = self.0.iter().map(|(name, value)| (name, plain(value)));
        match format {
            Format::Json => writeln!(out, "{}", self.0.iter().cloned().collect::<Value>()),
            Format::Table => rows.try_for_each(|(name, value)| writeln!(out, "{name:<16}{value}")),
            Format::Csv => {
                writeln!(out, "field,value")?;
                rows.try_for_each(|(name, value)| writeln!(out, "{name},\"{value}\""))
            }
        }
    }
}

fn plain(value: &Value) -> String {
    match value {
        Value::Null => "none".into(),
        Value::Bool(holds) => if *holds { "yes" } else { "no" }.into(),
        Value::Number(number) => shortest(round_to(number.as_f64().unwrap_or(f64::NAN), 10), 1e6),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(", "),
        Value::Object(_) => plain(&value["message"]),
    }
}
