//! A model's modes and events in the words that they were typed in, for diagrams and tables.

use crate::formula::Formula;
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

impl Model {
    /// The number of guards: one for each `when`, and for each member of a family of them.
    pub fn guards(&self) -> usize {
        self.shape.events.len()
    }

    /// Panics if there is no such guard.
    pub fn rule(&self, guard: usize) -> Rule {
        let (event, text) = (&self.shape.events[guard], self.text());
        let builder = self.shape.builder.borrow();
        let Body::When { guard, level, actions, .. } = &builder.statements[event.statement].body else {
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

    /// The guard less its level, which is zero at the event. Panics if there is no such guard.
    pub fn guard(&self, guard: usize) -> Formula {
        Formula::new(self, self.shape.events[guard].guard, "<mi>g</mi>".into())
    }

    /// The differential equations that hold only in each of [`modes`](Model::modes).
    pub fn equations_by_mode(&self) -> Vec<Vec<String>> {
        let (mut modes, mut is_inside) = (Vec::<Vec<String>>::new(), false);
        for statement in self.shape.builder.borrow().statements.iter() {
            match (&statement.body, modes.last_mut()) {
                (Body::Mode(_), _) => {
                    modes.push(Vec::new());
                    is_inside = true;
                }
                (Body::End, _) => is_inside = false,
                (Body::Equation { left, right }, Some(equations)) if is_inside => {
                    equations.push(left.span.to(right.span).quote(self.text()));
                }
                _ => {}
            }
        }
        modes
    }
}
