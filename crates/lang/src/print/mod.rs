//! Shows how a model was read: typeset in MathML Core, or as plain text that reads back the same.

mod expression;
mod first_order;
mod method;
mod pen;
pub(crate) mod readings;
mod statement;
mod terms;

pub use first_order::{FirstOrder, FirstOrderSystem, Unwritten, first_order, node};
use numeric::Sort;
use pen::Pen;

use crate::build::Builder;
use crate::diagnostic::Span;
use crate::syntax::ast::{Body, Expr, Form, Statement};
use crate::syntax::characters::canonical;
use crate::syntax::method::Block;
use crate::syntax::scope::Scope;

/// More notes of one kind would bury the statement.
const MOST_NOTES: usize = 3;

/// One statement, typeset.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct EchoLine {
    pub line: usize,
    /// A whole, escaped `<math>` element.
    pub mathml: String,
    /// Plain text: its label, and how a delay or other text with two readings was read.
    pub note: Option<String>,
    pub kind: EchoKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EchoKind {
    Equation,
    InitialValue,
    Parameter,
    Quantity,
    Function,
    Span,
    Window,
    Exact,
    History,
    /// `find` and `guess`.
    Guess,
    Event,
    /// `mode`, `end` and `start in`.
    Mode,
    /// A whole `method` block.
    Method,
}

impl EchoKind {
    fn of(body: &Body) -> EchoKind {
        match body {
            Body::Define { targets, value, range }
                if range.is_some() || targets[0].index.is_none() && value.is_literal() =>
            {
                Self::Parameter
            }
            Body::Define { .. } => Self::Quantity,
            Body::Function { .. } => Self::Function,
            Body::Equation { .. } => Self::Equation,
            Body::Initial { .. } | Body::Condition { .. } => Self::InitialValue,
            Body::Find { .. } | Body::Guess { .. } => Self::Guess,
            Body::Span(_) => Self::Span,
            Body::Window { .. } => Self::Window,
            Body::Exact { .. } | Body::Implicit { .. } => Self::Exact,
            Body::History { .. } => Self::History,
            Body::When { .. } => Self::Event,
            Body::Mode(_) | Body::End | Body::Start { .. } => Self::Mode,
        }
    }
}

/// The shortest text that reads back as this number.
pub fn number(value: f64) -> String {
    numeric::rounding::shortest(value, 1e6)
}

/// A number to seven figures, for a message.
pub fn rounded(value: f64) -> String {
    number(numeric::rounding::round_to(value, 7))
}

pub fn math(markup: &str) -> String {
    format!("<math>{markup}</math>")
}

/// A name such as `theta'`, `v[2]` or `x1` as an inline `<math>` element.
pub fn name_mathml(name: &str) -> String {
    math(&name_markup(name))
}

fn name_markup(name: &str) -> String {
    let name = canonical(name);
    let bare = name.trim_end_matches('\'');
    let member = bare.strip_suffix(']').and_then(|bare| bare.split_once('['));
    let (stem, index) = member.map_or((bare, None), |(stem, index)| (stem, Some(index)));
    pen::decorated_name(stem, index.map(pen::subscript).as_deref(), (name.len() - bare.len()) as u32)
}

pub fn markup(expr: &Expr, scope: &Scope) -> String {
    let mut pen = Pen::new(scope, true);
    pen.expression(expr);
    pen.out
}

pub fn primed_markup(markup: &str) -> String {
    format!("<msup><mrow><mo>(</mo>{markup}<mo>)</mo></mrow>{}</msup>", pen::primes(1))
}

/// The formula of an `exact` line or, for a derivative or a member of a family or a vector, just its name.
pub fn exact_markup(builder: &Builder, span: Span, name: &str) -> String {
    let mut copies = builder.statements.iter().filter(|statement| statement.span == span);
    match copies.next() {
        Some(Statement { body: Body::Exact { target, value }, loops, .. })
            if loops.is_empty()
                && copies.next().is_none()
                && name.matches('\'').count() == target.primes as usize =>
        {
            markup(value, &builder.scope)
        }
        _ => name_markup(name),
    }
}

/// The `exact` lines, without that word.
pub fn answer(builder: &Builder) -> Vec<String> {
    let line = |statement: &Statement| {
        let mut pen = Pen::new(&builder.scope, true);
        pen.statement(statement);
        pen.out.replacen("<mtext>exact\u{a0}</mtext>", "", 1)
    };
    builder.statements.iter().filter(|statement| statement.is_answer()).map(line).collect()
}

pub fn echo(builder: &Builder) -> Vec<EchoLine> {
    let line = |statement: &Statement| {
        let mut pen = Pen::new(&builder.scope, true);
        pen.statement(statement);
        let mut notes: Vec<String> =
            statement.label.iter().cloned().chain(delays_in_words(statement, &builder.scope)).collect();
        notes.extend(
            statement.readings.iter().take(MOST_NOTES).map(|reading| readings::note(reading, &builder.text)),
        );
        notes.dedup();
        EchoLine {
            line: builder.line(statement.span),
            mathml: format!(r#"<math displaystyle="true">{}</math>"#, pen.out),
            note: (!notes.is_empty()).then(|| notes.join("; ")),
            kind: EchoKind::of(&statement.body),
        }
    };
    let block = |block: &Block| {
        let mut pen = Pen::new(&builder.scope, true);
        pen.method(block);
        let note = Some(format!("method “{}”", block.name));
        EchoLine { line: builder.line(block.span), mathml: math(&pen.out), note, kind: EchoKind::Method }
    };
    let mut lines: Vec<EchoLine> =
        builder.typed.iter().map(line).chain(builder.methods.iter().map(block)).collect();
    lines.order_by_key(|line| line.line);
    lines
}

/// The first method of a text, typeset.
pub fn block_mathml(text: &str) -> Option<String> {
    let (_, blocks, scope) = crate::syntax::parse(text).ok()?;
    let mut pen = Pen::new(&scope, true);
    pen.method(blocks.first()?);
    Some(math(&pen.out))
}

fn delays_in_words(statement: &Statement, scope: &Scope) -> Vec<String> {
    let mut notes = Vec::new();
    for expr in statement.body.expressions() {
        expr.any(&mut |inner| {
            if let Form::Reference(reference) = &*inner.form
                && let Some(Form::Sum(terms)) = reference.at.as_ref().map(|time| &*time.form)
            {
                let mut pen = Pen::new(scope, false);
                pen.reference(reference);
                pen.out += " is a delay: the value of ";
                pen.name(reference.name, reference.index.as_ref(), reference.primes);
                pen.out += " a time ";
                pen.terms(&terms[1..], true);
                pen.out += " earlier";
                if !notes.contains(&pen.out) {
                    notes.insert(0, pen.out);
                }
            }
            notes.len() >= MOST_NOTES
        });
    }
    notes
}

pub fn plain(builder: &Builder, span: (f64, f64)) -> String {
    let mut pen = Pen::new(&builder.scope, false);
    for statement in builder.typed.iter() {
        pen.statement(statement);
        pen.out += &statement.label.as_ref().map_or("\n".into(), |label| format!("  # {label}\n"));
    }
    builder.methods.iter().for_each(|block| pen.out += &format!("{}\n", block.span.of(&builder.text)));
    // Primes do not name the independent variable as dy/dx does.
    let has_span = builder.statements.iter().any(|statement| matches!(statement.body, Body::Span(_)));
    let variable = builder.scope.spelling(builder.scope.independent());
    if !has_span && variable != "t" {
        pen.out += &format!("{variable} in {}..{}\n", number(span.0), number(span.1));
    }
    pen.out
}
