//! The settings of a run.

use serde::{Deserialize, Serialize};

use crate::diagnostic::Diagnostic;
use crate::methods::built_in;
use crate::model::Model;

/// Every field is optional. These are the options of `window.slopewise.solve`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    pub method: Option<String>,
    /// Whether that is the built-in method of the name, even if the model defines one that would hide it.
    #[serde(skip)]
    pub is_built_in: bool,
    pub step: Option<f64>,
    pub rtol: Option<f64>,
    pub atol: Option<f64>,
    pub max_steps: Option<u64>,
    /// For `random()`. Default: 0.
    pub seed: Option<u64>,
    pub single_precision: bool,
    pub event_tolerance: Option<f64>,
    pub ignore_zeno: bool,
    /// Whether the run is solved again to judge it. Default: see [`Settings::is_checked`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub check: Option<bool>,
    /// Whether the right side is bounded over each step. Default: see [`Settings::is_bounded`].
    #[serde(skip)]
    pub bounded: Option<bool>,
}

impl Settings {
    /// A method that the model defines is looked up by its name in each run, so it follows the parameters.
    pub fn by(self, method: ode::Method) -> Settings {
        Settings { method: Some(method.name().into()), is_built_in: method.is_built_in(), ..self }
    }

    /// Unless told otherwise, `auto` with no tolerance given is checked.
    pub fn is_checked(&self) -> bool {
        self.check.unwrap_or(self.leaves_accuracy_open())
    }

    /// Unless told otherwise, a checked run is bounded, and so is `auto` if its check is not turned off.
    pub fn is_bounded(&self) -> bool {
        self.bounded.unwrap_or(self.is_checked() || (self.is_auto() && self.check != Some(false)))
    }

    /// Whether both the method and its steps are left to the solver.
    pub(super) fn is_auto(&self) -> bool {
        let auto = ode::Method::default().name();
        self.step.is_none() && self.method.as_ref().is_none_or(|name| name.eq_ignore_ascii_case(auto))
    }

    /// Whether nothing is asked of the method, the step or the tolerance, so that a check may tighten them.
    pub(super) fn leaves_accuracy_open(&self) -> bool {
        self.is_auto() && !self.has_tolerance()
    }

    fn has_tolerance(&self) -> bool {
        self.rtol.or(self.atol).or(self.event_tolerance).is_some()
    }

    pub(crate) fn options(&self, model: &Model) -> Result<ode::Options, Diagnostic> {
        let mut options = ode::Options::default();
        if let Some(name) = &self.method {
            options.method =
                if self.is_built_in { built_in(name, [].into_iter()) } else { model.method(name) }?;
        }
        if self.max_steps == Some(0) {
            return Err(Diagnostic::new("The limit on steps must be at least 1."));
        }
        options.step = self.step;
        options.rtol = self.rtol.unwrap_or(options.rtol);
        options.atol = self.atol.unwrap_or(options.atol);
        options.scaling = match self.atol {
            Some(_) => ode::Scaling::Absolute,
            None if options.method == ode::Method::AUTO || self.is_bounded() => ode::Scaling::Relative,
            // A named method keeps the textbook's test, whose faults the lessons show.
            None => ode::Scaling::Shrinking,
        };
        options.max_steps = self.max_steps.unwrap_or(options.max_steps);
        options.single_precision = self.single_precision;
        options.event_tolerance = self.event_tolerance;
        options.bounded = self.is_bounded();
        options.ignore_zeno = self.ignore_zeno;
        Ok(options)
    }
}
