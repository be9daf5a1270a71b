//! A lab as its lesson declares it. `docs/labs.md` describes every field.

use crate::State;
use crate::clock::Animation;
use crate::kinds::Kinds;
use crate::section::Section;
use crate::{Html, Track};
use ode::Method;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Spec {
    pub id: String,
    pub title: Html,
    /// What to try, in a sentence or two.
    pub caption: Html,
    pub model: String,
    /// Run side by side. Empty means the default method.
    pub methods: Vec<String>,
    /// Declaring a step puts its slider in front, and makes adaptive methods take it too.
    pub step: Option<Setting>,
    /// Declaring a tolerance puts its slider in front; it is both relative and absolute.
    pub tolerance: Option<Setting>,
    /// Declaring how events are handled puts those controls in front.
    pub events: Option<EventHandling>,
    /// Kinds of warning and outcome that the lesson discusses. While the equations are its own, such a
    /// warning is left out, and such an outcome is told as news rather than as a failure.
    pub expected: Kinds,
    /// Puts the menus of methods in front.
    pub choose_methods: bool,
    /// No second method can be added for comparison.
    pub single_method: bool,
    /// Other models, one button each.
    pub presets: Vec<Preset>,
    /// The equations stand open above the plots.
    pub editor_first: bool,
    /// Parameters that are 0 or 1, and get a tick box by the plots.
    pub switches: Vec<String>,
    /// Parameters that count things, and so take only whole numbers.
    pub counts: Vec<String>,
    /// Offers the solution, the model and each plot as files.
    pub exports: bool,
    pub clock: Option<Animation>,
    /// What has been chosen when it opens, as lines of a saved state.
    pub settings: String,
    /// With any, the lab is a workbench, on which the student chooses the views.
    #[serde(rename = "section")]
    pub sections: Vec<Section>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct EventHandling {
    /// How closely in time events are located. 0 means to the last bits.
    pub tolerance: f64,
    pub ignore_zeno: bool,
}

/// A starting value and the slider that moves it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Setting {
    pub value: f64,
    pub slider: Track,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Preset {
    pub title: Html,
    /// Empty means the lab's own model.
    #[serde(default)]
    pub model: String,
}

impl Spec {
    /// The state before the student has chosen anything.
    pub fn opening(&self) -> State {
        let mut methods = self.methods.clone();
        if methods.is_empty() {
            methods.push(Method::default().name().into());
        }
        State { text: self.text().into(), methods, adapt: self.step.is_none(), ..State::default() }
    }

    pub fn is_workbench(&self) -> bool {
        !self.sections.is_empty()
    }

    /// A lab with no `model` shows records rather than solutions.
    pub fn has_equations(&self) -> bool {
        !self.model.is_empty()
    }

    /// Every lab has a model, even if no view looks at it.
    pub fn text(&self) -> &str {
        if self.has_equations() { &self.model } else { "y' = 0; y(0) = 0" }
    }

    pub fn preset_model<'a>(&'a self, preset: &'a Preset) -> &'a str {
        if preset.model.is_empty() { &self.model } else { &preset.model }
    }
}
