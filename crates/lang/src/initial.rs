//! Initial values that are plain numbers, and new numbers written into a model's text.

use numeric::Sort;
use std::ops::Range;

use crate::Model;
use crate::build::Given;
use crate::print::number;

/// An initial value that a slider can change.
#[derive(Clone, Debug, PartialEq)]
pub struct InitialValue {
    /// As [`Model::with`] takes it.
    pub name: String,
    /// The `x'` and the 2 of `x'(2)`, or the `x` and the 1 of `x[1]`.
    pub unknown: String,
    pub time: f64,
    pub value: f64,
    target: Range<usize>,
    value_span: Range<usize>,
}

pub fn initial_values(model: &Model) -> Vec<InitialValue> {
    let (shape, builder) = (&model.shape, model.shape.builder.borrow());
    let loops = builder.statements.iter().filter(|statement| !statement.loops.is_empty());
    let (graph, loops) = (&builder.graph, loops.map(|statement| statement.span.range()).collect::<Vec<_>>());
    let places = |given: &Given| (given.target, given.value.span);
    let mut found = Vec::new();
    for ((given, unknown), &value) in shape.initial.iter().zip(model.unknowns()).zip(model.initial_state()) {
        // The entries of `x(0) = 2[1, 0]` have no number of their own in the text.
        let is_twin = |other: &&Given| places(other) == places(given);
        let is_repeated = loops.iter().any(|span| span.contains(&given.target.range().start))
            || builder.scope.has_lists && shape.initial.iter().filter(is_twin).count() > 1;
        if is_repeated
            || given.is_missing
            || graph.as_number(given.value.node).and(graph.as_number(given.time.node)).is_none()
        {
            continue;
        }
        let (name, unknown, time) = if model.is_discrete() {
            let sequence = unknown.split('[').next().unwrap_or_default();
            let step = model.initial_time() + f64::from(given.order);
            (format!("{sequence}[{}]", number(step)), sequence, step)
        } else {
            (format!("{unknown}({})", number(model.initial_time())), &unknown[..], model.initial_time())
        };
        let (target, value_span) = (given.target.range(), given.value.span.range());
        found.push(InitialValue { name, unknown: unknown.into(), time, value, target, value_span });
    }
    found
}

pub fn written(model: &Model, moved: &dyn Fn(&str) -> Option<String>) -> String {
    let text = model.text();
    let parameters = model.parameters().iter();
    let mut edits: Vec<(Range<usize>, String)> =
        parameters.filter_map(|known| Some((known.value_span.clone(), moved(&known.name)?))).collect();
    let mut initial = initial_values(model);
    initial.order_by_key(|known| known.target.start);
    for chain in initial.chunk_by(|a, b| a.value_span == b.value_span) {
        let shared = chain[0].value_span.clone();
        if let [only] = chain {
            edits.extend(moved(&only.name).map(|value| (shared, value)));
        } else if chain.iter().any(|known| moved(&known.name).is_some()) {
            // x(0) = y(0) = 1 must part for one of them to differ.
            let statements = chain.iter().map(|known| {
                let value = moved(&known.name).unwrap_or_else(|| text[shared.clone()].into());
                format!("{} = {value}", &text[known.target.clone()])
            });
            edits.push((chain[0].target.start..shared.end, statements.collect::<Vec<_>>().join("; ")));
        }
    }
    edits.order_by_key(|(span, _)| std::cmp::Reverse(span.start));
    let mut text = text.to_owned();
    for (span, value) in edits {
        if text.get(span.clone()).is_some() {
            text.replace_range(span, &value);
        }
    }
    text
}
