//! The equations as they were last compiled, and what is wrong with them.

use lab::{State, key};
use lang::{Diagnostic, Model};

#[derive(Default)]
pub struct Editor {
    /// Compiled from the last text that could be.
    pub model: Option<Model>,
    pub errors: Vec<Diagnostic>,
}

impl Editor {
    /// Tells whether the model now has other unknowns than it had.
    pub(crate) fn compile(&mut self, text: &str, needs_start: bool) -> bool {
        let checked = |model: Model| if needs_start { study::posed(model) } else { Ok(model) };
        match study::compiled(text).and_then(checked) {
            Ok(model) => {
                let is_other = self.model.as_ref().is_some_and(|old| old.unknowns() != model.unknowns());
                *self = Self { model: Some(model), errors: Vec::new() };
                is_other
            }
            Err(errors) => {
                self.errors = errors;
                false
            }
        }
    }

    /// With the sliders' values written in.
    pub(crate) fn text(&self, state: &State) -> String {
        match &self.model {
            Some(model) if self.errors.is_empty() => state.written(model),
            _ => state.text.clone(),
        }
    }

    /// `text` after one of the fixes on offer.
    pub(crate) fn fixed(&self, text: &str, index: usize) -> Option<String> {
        let fix = self.errors.iter().flat_map(|error| &error.fixes).nth(index)?;
        Some([text.get(..fix.span.start)?, &fix.replacement, text.get(fix.span.end..)?].concat())
    }

    /// The keys of the numbers in the text that a slider can move.
    pub(crate) fn settable(&self) -> Vec<String> {
        let Some(model) = &self.model else { return Vec::new() };
        let parameters = model.parameters().iter().map(|parameter| key::set(&parameter.name));
        parameters.chain(model.initial_values().iter().map(|given| key::set(&given.name))).collect()
    }
}

/// What is left of the equations without their parameters' values and their spacing.
pub(crate) fn skeleton(text: &str) -> Option<String> {
    let model = study::compiled(text).ok()?;
    let zeros = model.parameters().iter().map(|parameter| (key::set(&parameter.name), 0.0));
    let state = State { text: text.into(), numbers: zeros.collect(), ..State::default() };
    Some(state.written(&model).split_whitespace().collect())
}
