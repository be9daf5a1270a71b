//! Methods typed in `method … end` blocks, made into [`ode::Scheme`]s.
//!
//! `syntax::method` parses a block. Here its constant parts become nodes of the model's graph, so that they can
//! use its parameters. Given their values, `linear` multiplies out each formula and `stages` gathers the scheme.
//! `written` goes the other way.

mod linear;
mod ready;
mod stages;
mod written;

use numeric::SortedMap;
use std::rc::Rc;

use ode::{Butcher, Scheme};

pub use ready::{READY, Ready};
pub use written::Written;

use crate::build::Builder;
use crate::diagnostic::{Diagnostic, Fault, Span, fault, locate, shorten};
use crate::graph::{Id, Inputs, Program, Slots};
use crate::syntax::ast::{Expr, Form};
use crate::syntax::method::{Block, Formula, Recipe, Tableau};
use crate::syntax::scope::Name;

/// A model's blocks, and a program for their constants.
pub struct Methods {
    blocks: Rc<[Block]>,
    /// Where each constant stands, in the order of the program's outputs.
    spans: Vec<Span>,
    program: Program,
}

/// A block at some values of the parameters.
#[derive(Clone)]
pub struct Typed {
    pub name: String,
    pub span: Span,
    pub scheme: Scheme,
}

/// The value of each constant, by where it starts and ends.
type Constants = SortedMap<(u32, u32), f64>;

/// The methods that a text defines, which need no equation. `set` gives some parameters other values.
pub fn methods(text: &str, set: &[(String, f64)]) -> Result<Vec<ode::Method>, Vec<Diagnostic>> {
    let read = || -> Result<_, Vec<Fault>> {
        let (methods, parameters) = crate::build::methods_alone(text, set)?;
        Ok(methods.at(&parameters, text)?.iter().map(Typed::method).collect::<Result<_, _>>()?)
    };
    read().map_err(|faults| locate(text, faults))
}

/// The built-in method of this name. The error lists them, and the `others` that there are.
pub fn built_in<'a>(name: &str, others: impl Iterator<Item = &'a str>) -> Result<ode::Method, Diagnostic> {
    ode::Method::from_name(name).ok_or_else(|| {
        let known: Vec<&str> = others.chain(ode::Method::all().map(|method| method.name())).collect();
        Diagnostic::new(format!(
            "There is no method called \"{}\". The methods are {}.",
            shorten(name),
            known.join(", ")
        ))
    })
}

impl Typed {
    pub fn method(&self) -> Result<ode::Method, Fault> {
        ode::Method::new(&self.name, self.scheme.clone()).map_err(|error| fault(self.span, error.to_string()))
    }
}

impl Methods {
    pub fn lower(builder: &mut Builder) -> Result<Methods, Fault> {
        let blocks = builder.methods.clone();
        let (mut spans, mut nodes) = (Vec::new(), Vec::new());
        for block in blocks.iter() {
            let (mut locals, mut pending): (Vec<(Name, Id)>, Vec<&Expr>) = Default::default();
            match &block.recipe {
                Recipe::Tableau(tableau) => pending.extend(tableau.entries()),
                Recipe::Formulas(formulas) => {
                    for Formula { defines, left, right } in formulas {
                        pending.extend([left, right]);
                        if let Some(name) = defines.filter(|_| block.is_constant(right, &locals)) {
                            locals.push((name, builder.coefficient(right, &locals)?));
                        }
                    }
                }
            }
            while let Some(expr) = pending.pop() {
                if block.is_constant(expr, &locals) {
                    spans.push(expr.span);
                    nodes.push(builder.coefficient(expr, &locals)?);
                } else {
                    pending.extend(parts(expr));
                }
            }
        }
        Ok(Methods { blocks, spans, program: Program::new(&mut builder.graph, &nodes, &Slots::default()) })
    }

    pub fn at(&self, parameters: &[f64], text: &str) -> Result<Vec<Typed>, Fault> {
        if self.blocks.is_empty() {
            return Ok(Vec::new());
        }
        let values = self.program.values(&Inputs::new(f64::NAN, &[], parameters, 0));
        if let Some((span, _)) = self.spans.iter().zip(&values).rfind(|(_, value)| !value.is_finite()) {
            return Err(fault(
                *span,
                format!("The coefficient {} is not a finite number.", span.quote(text)),
            ));
        }
        let constants: Constants = self.spans.iter().map(|span| (span.start, span.end)).zip(values).collect();
        let typed = |block: &Block| {
            let scheme = match &block.recipe {
                Recipe::Tableau(tableau) => Scheme::runge_kutta(&butcher(tableau, &constants))
                    .map_err(|error| fault(block.header, error.to_string()))?,
                Recipe::Formulas(formulas) => stages::scheme(block, formulas, &constants, text)?,
            };
            Ok(Typed { name: block.name.clone(), span: block.header, scheme })
        };
        self.blocks.iter().map(typed).collect()
    }
}

/// The parts of an expression that [`linear`] looks into.
fn parts(expr: &Expr) -> Vec<&Expr> {
    match &*expr.form {
        Form::Reference(reference) => reference.index.iter().collect(),
        Form::Negative(inner) => vec![inner],
        Form::Sum(parts) | Form::Product(parts) => parts.iter().map(|part| &part.expr).collect(),
        Form::Power(base, exponent) => vec![base, exponent],
        Form::Call { arguments, .. } => arguments.iter().collect(),
        _ => Vec::new(),
    }
}

fn butcher(Tableau { stages, weights }: &Tableau, constants: &Constants) -> Butcher {
    let value = |entry: &Expr| constants[&(entry.span.start, entry.span.end)];
    let row = |entries: &Vec<Expr>| entries.iter().map(value).collect::<Vec<f64>>();
    let (c, a) = stages.iter().map(|(node, entries)| (value(node), row(entries))).unzip();
    Butcher { c, a, b: row(&weights[0]), companion: weights.get(1).map(row) }
}
