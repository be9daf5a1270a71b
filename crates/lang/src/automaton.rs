//! A model's modes and events in the words that they were typed in, for diagrams and tables.

use crate::build::Source;
use crate::model::Model;
use crate::syntax::ast::{Action, Body};

/// One `when`. The members of a family have equal rules.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Rule {
    pub line: usize,
    /// Indices into [`Model::modes`]: where it holds, unless everywhere, and where it leads.
    pub mode: Option<usize>,
    pub goto: Option<usize>,
    /// Such as `y falls to 0`.
    pub condition: String,
    /// All but `goto`, such as `v := -v/2` and `stop`.
    pub actions: Vec<String>,
}

pub fn rule(model: &Model, guard: usize) -> Rule {
    let (event, text) = (&model.shape.events[guard], model.text());
    let builder = model.shape.builder.borrow();
    let statement = match event.source {
        Source::When(statement) => statement,
        Source::Impulse(span) => {
            return Rule {
                line: event.line,
                condition: format!("{} acts", span.quote(text)),
                ..Rule::default()
            };
        }
    };
    let Body::When { guard, level, actions, .. } = &builder.statements[statement].body else {
        return Rule::default();
    };
    let words = |action: &Action| match action {
        Action::Set(target, value) => Some(target.span.to(value.span).quote(text)),
        Action::Stop => Some("stop".into()),
        Action::Goto(..) | Action::Record => None,
    };
    Rule {
        line: event.line,
        mode: event.mode,
        goto: event.goto,
        condition: guard.span.to(level.span).quote(text),
        actions: actions.iter().filter_map(words).collect(),
    }
}

pub fn equations_by_mode(model: &Model) -> Vec<Vec<String>> {
    let (mut modes, mut is_inside) = (Vec::<Vec<String>>::new(), false);
    for statement in model.shape.builder.borrow().typed.iter() {
        match (&statement.body, modes.last_mut()) {
            (Body::Mode(_), _) => {
                modes.push(Vec::new());
                is_inside = true;
            }
            (Body::End, _) => is_inside = false,
            (Body::Equation { left, right }, Some(equations)) if is_inside => {
                equations.push(left.span.to(right.span).quote(model.text()));
            }
            _ => {}
        }
    }
    modes
}
