//! The methods that a lab has chosen, as its text comes to define others.

use crate::share::MOST_METHODS;
use lab::State;
use lang::{Model, READY, Written};
use ode::Method;

/// The names of the methods that a model defines.
pub fn names(model: Option<&Model>) -> Vec<String> {
    model.iter().flat_map(|model| model.method_names()).map(String::from).collect()
}

/// Keeps the choice in step with a text that defined the methods `before`. A method that is renamed stays chosen, and a
/// new one takes the place of the automatic method.
pub fn follow(state: &mut State, before: &[String], model: &Model) {
    let mut new = model.method_names().filter(|name| !before.iter().any(|old| old == name));
    for chosen in state.methods.iter_mut().filter(|chosen| model.method(chosen).is_err()) {
        *chosen = new.next().unwrap_or(Method::AUTO.name()).into();
    }
    if let (Some(name), [only]) = (new.next(), &mut state.methods[..])
        && only == Method::AUTO.name()
    {
        *only = name.into();
    }
}

/// The block for a ready method that the model does not have yet.
pub fn ready(name: &str, model: &Model) -> Option<String> {
    READY.iter().find(|ready| ready.name == name && model.method(name).is_err()).map(|ready| ready.text())
}

/// A copy of a built-in method, under a name that is free, and its block. It goes first among the chosen methods, so
/// that the original stays to compare with.
pub fn copy(state: &mut State, name: &str, model: &Model) -> Option<String> {
    let scheme = Method::from_name(name)?.theory()?.scheme();
    let mut names =
        (1..).map(|count| if count == 1 { format!("my-{name}") } else { format!("my-{name}-{count}") });
    let name = names.find(|name| model.method(name).is_err())?;
    state.methods.retain(|chosen| chosen != Method::AUTO.name());
    state.methods.insert(0, name.clone());
    state.methods.truncate(MOST_METHODS);
    Some(Written::exactly(scheme).text(&name))
}

/// The first that is not chosen yet: one of the model's own, or else a built-in tableau.
pub(crate) fn unused(state: &State, model: Option<&Model>) -> Option<Method> {
    let used = state.methods(model);
    let own = model.into_iter().flat_map(|model| model.methods().unwrap_or_default());
    let mut all = own.chain(Method::all().filter(|method| method.tableau().is_some()));
    all.find(|method| used.iter().all(|used| used.name() != method.name()))
}
