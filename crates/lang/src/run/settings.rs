//! The settings of a run.

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, shorten};

/// Every field is optional. These are the options of `window.slopewise.solve`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    pub method: Option<String>,
    pub step: Option<f64>,
    pub rtol: Option<f64>,
    pub atol: Option<f64>,
    pub max_steps: Option<u64>,
    /// For `random()`. Default: 0.
    pub seed: Option<u64>,
    pub single_precision: bool,
    pub event_tolerance: Option<f64>,
    pub ignore_zeno: bool,
}

impl Settings {
    pub(crate) fn options(&self) -> Result<ode::Options, Diagnostic> {
        let mut options = ode::Options::default();
        if let Some(name) = &self.method {
            options.method = ode::Method::from_name(&name.to_ascii_lowercase()).ok_or_else(|| {
                let known: Vec<&str> = ode::Method::all().map(ode::Method::name).collect();
                Diagnostic::new(format!(
                    "There is no method called \"{}\". The methods are {}.",
                    shorten(name),
                    known.join(", ")
                ))
            })?;
        }
        if self.max_steps == Some(0) {
            return Err(Diagnostic::new("The limit on steps must be at least 1."));
        }
        options.step = self.step;
        options.rtol = self.rtol.unwrap_or(options.rtol);
        options.atol = self.atol.unwrap_or(options.atol);
        options.max_steps = self.max_steps.unwrap_or(options.max_steps);
        options.single_precision = self.single_precision;
        options.event_tolerance = self.event_tolerance;
        options.ignore_zeno = self.ignore_zeno;
        Ok(options)
    }
}
