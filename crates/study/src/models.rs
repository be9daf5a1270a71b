//! Compiled models, and what every analysis asks of one.

use lang::{Diagnostic, Model};
use std::cell::RefCell;

/// About one for each lab on a page.
const MODELS_KEPT: usize = 8;

/// Compiles a text, or recalls it, so that moving a slider compiles nothing. The model may lack initial values.
pub fn compiled(text: &str) -> Result<Model, Vec<Diagnostic>> {
    thread_local!(static RECENT: RefCell<Vec<(String, Model)>> = const { RefCell::new(Vec::new()) });
    RECENT.with_borrow_mut(|recent| {
        let entry = match recent.iter().position(|(known, _)| known == text) {
            Some(index) => recent.remove(index),
            None => (text.into(), lang::compile_open(text, &[])?),
        };
        let model = entry.1.clone();
        recent.insert(0, entry);
        recent.truncate(MODELS_KEPT);
        Ok(model)
    })
}

/// Whether it can be run: it has its initial values, or is a boundary-value problem.
pub fn is_posed(model: &Model) -> bool {
    model.has_start() || model.boundary().is_some()
}

/// Refuses a model that is not.
pub fn posed(model: Model) -> Result<Model, Vec<Diagnostic>> {
    if is_posed(&model) { Ok(model) } else { model.require_start().map(|()| model) }
}

pub fn span_length(model: &Model) -> f64 {
    (model.span().1 - model.span().0).abs()
}

/// The end of the span that a run heads for first.
pub fn far_end(model: &Model) -> f64 {
    let (from, to) = model.span();
    if model.initial_time() == to { from } else { to }
}

/// The model from its initial point to `end` and no further, so that a run of it goes only one way.
pub fn until(model: &Model, end: f64) -> Model {
    let t = model.initial_time();
    model.starting_from(t, model.initial_state(), (t, end))
}
